in vec3 position;
in vec3 instance_position;
in vec4 instance_rotation;

uniform mat4 projection;

vec3 turned(vec3 vector) {
    vec3 twice = 2.0 * cross(instance_rotation.xyz, vector);
    return vector + instance_rotation.w * twice + cross(instance_rotation.xyz, twice);
}

vec3 placed() {
    return instance_position + turned(position);
}
