#version 330
#include "flat_quad.glsl"
uniform vec4 box;

void main() { gl_Position = quad_around(box, 1.0); }
