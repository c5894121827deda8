// Each line is a quad of fixed width on the screen. x picks the end, and y the side.
in vec2 corner;
in vec3 start;
in vec3 end;
in vec4 line_colour;

uniform mat4 projection;
uniform vec2 half_width;

flat out vec4 colour;

// Slides an end that lies behind the near plane along the line to that plane.
vec4 clipped(vec4 end, vec4 other) {
    float ahead = end.z + end.w;
    return ahead < 0.0 ? mix(end, other, ahead / (ahead - other.z - other.w)) : end;
}

void main() {
    vec4 first = projection * vec4(start, 1.0);
    vec4 last = projection * vec4(end, 1.0);
    colour = line_colour;
    if (first.z < -first.w && last.z < -last.w) {
        gl_Position = first;
        return;
    }
    vec4 a = clipped(first, last);
    vec4 b = clipped(last, first);
    vec2 along = normalize((b.xy / b.w - a.xy / a.w) / half_width + vec2(1e-4, 0.0));
    gl_Position = mix(a, b, corner.x);
    gl_Position.xy += (corner.y * vec2(-along.y, along.x) + (corner.x - 0.5) * along) * half_width * gl_Position.w;
}
