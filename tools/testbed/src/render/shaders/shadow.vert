void main() {
    gl_Position = projection * vec4(placed(), 1.0);
    // What lies between the sun and the map still casts a shadow.
    gl_Position.z = max(gl_Position.z, -1.0);
}
