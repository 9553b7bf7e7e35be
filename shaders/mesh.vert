#version 330
uniform mat4 to_clip;
uniform mat4 placement;  // from the mesh's own middle to the eye's space
in vec3 in_position;
out vec3 v_position;

void main() {
    v_position = (placement * vec4(in_position, 1.0)).xyz;
    gl_Position = to_clip * vec4(v_position, 1.0);
    gl_PointSize = 3.0;
}
