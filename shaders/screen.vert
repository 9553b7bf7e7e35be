#version 330
// One quad over the whole target.
out vec2 v_ndc;

void main() {
    v_ndc = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    gl_Position = vec4(v_ndc, 0.0, 1.0);
}
