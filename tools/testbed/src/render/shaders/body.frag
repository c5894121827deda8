in vec3 point;
in vec3 facing;
in vec3 to_edges;
// The fourth component is 1 for scenery, which carries the grid.
flat in vec4 colour;

uniform vec3 eye;
uniform vec3 to_sun;
uniform vec3 sky;
uniform mat4 sun_projection;
uniform sampler2D shadow_map;
uniform float shadow_texel;
uniform vec2 grid_offset;
uniform float grid_spacing;
uniform float line_width;

out vec4 pixel;

// The share of the sun that reaches the point, from a 3 x 3 filter that slides smoothly between texels.
float sunlight(vec3 normal) {
    vec3 place = 0.5 + 0.5 * (sun_projection * vec4(point + 2.0 * shadow_texel * normal, 1.0)).xyz;
    float inside = 1.0 - smoothstep(0.45, 0.5, max(abs(place.x - 0.5), abs(place.y - 0.5)));
    if (inside == 0.0) {
        return 1.0;
    }
    vec2 texel = place.xy * vec2(textureSize(shadow_map, 0));
    vec2 within = fract(texel);
    vec3 across = vec3(1.0 - within.x, 1.0, within.x);
    vec3 along = vec3(1.0 - within.y, 1.0, within.y);
    float lit = 0.0;
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 3; x++) {
            float blocker = texelFetch(shadow_map, ivec2(texel) + ivec2(x - 1, y - 1), 0).r;
            lit += across[x] * along[y] * step(min(place.z, 1.0), blocker);
        }
    }
    return mix(1.0, 0.25 * lit, inside);
}

// Lines fade where they crowd, or they would darken far bodies.
float outline() {
    vec3 rate = max(fwidth(to_edges), 1e-6) * line_width;
    vec3 cover = (1.0 - smoothstep(0.3, 1.3, to_edges / rate)) * (1.0 - smoothstep(0.1, 0.6, rate));
    return max(cover.x, max(cover.y, cover.z));
}

float grid(vec3 normal) {
    vec2 cell = (point.xz + grid_offset) / grid_spacing;
    vec2 rate = max(fwidth(cell), 1e-6) * line_width;
    vec2 cover = (1.0 - smoothstep(0.0, 1.0, abs(fract(cell + 0.5) - 0.5) / rate)) * (1.0 - smoothstep(0.03, 0.25, rate));
    return max(cover.x, cover.y) * step(0.999, normal.y);
}

void main() {
    vec3 to_eye = normalize(eye - point);
    vec3 normal = normalize(facing);
    // Meshes are seen from both sides.
    if (dot(cross(dFdx(point), dFdy(point)), normal) < 0.0) {
        normal = -normal;
    }
    float lines = (0.45 - 0.25 * colour.a) * outline() + 0.2 * colour.a * grid(normal);
    vec3 paint = pow(colour.rgb, vec3(2.2)) * (1.0 - lines);

    float sun = max(dot(normal, to_sun), 0.0) * sunlight(normal);
    vec3 ambient = mix(vec3(0.26, 0.25, 0.25), vec3(0.44, 0.48, 0.56), 0.5 + 0.5 * normal.y);
    float fill = 0.12 * max(dot(normal, to_eye), 0.0);
    float gloss = 0.15 * (1.0 - colour.a) * pow(max(dot(normal, normalize(to_sun + to_eye)), 0.0), 40.0);
    vec3 lit = paint * (ambient + fill + sun * vec3(0.72, 0.67, 0.58)) + gloss * sun;

    float haze = smoothstep(1.5, 9.0, distance(eye, point) / length(eye));
    pixel = vec4(mix(pow(lit, vec3(1.0 / 2.2)), sky, haze), 1.0);
}
