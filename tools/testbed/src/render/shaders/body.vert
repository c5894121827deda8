in vec3 normal;
in vec3 edge;
in vec4 instance_colour;

out vec3 point;
out vec3 facing;
out vec3 to_edges;
flat out vec4 colour;

void main() {
    point = placed();
    facing = turned(normal);
    to_edges = edge;
    colour = instance_colour;
    gl_Position = projection * vec4(point, 1.0);
}
