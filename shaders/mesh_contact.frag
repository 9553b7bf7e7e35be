#version 330
// Triangles that meet another shape, lit only within its bounds: one triangle may be a whole floor.
uniform vec4 ink;
uniform vec3 lo;
uniform vec3 hi;
in vec3 v_position;
out vec4 color;

void main() {
    if (any(lessThan(v_position, lo)) || any(greaterThan(v_position, hi))) discard;
    color = vec4(ink.rgb * ink.a, ink.a);
}
