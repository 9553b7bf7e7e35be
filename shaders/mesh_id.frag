#version 330
// The nearest mesh's number, for the pick map. The depth is on the scale of solid_id.frag.
uniform vec4 code;
uniform vec4 near_plane;
uniform float typical_depth;
in vec3 v_position;
out vec4 color;

void main() {
    float depth = max(dot(near_plane, vec4(v_position, 1.0)), 0.0);
    gl_FragDepth = depth / (depth + typical_depth);
    color = code;
}
