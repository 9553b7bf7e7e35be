#version 330
#include "paint.glsl"
noperspective in vec2 v_pixels;
flat in vec4 v_line;
flat in vec3 v_style;  // line width, pattern, strength of the selection's halo
out vec4 color;

void main() {
    float half_width = v_style.x * point_size * 0.5;
    color = premultiplied(v_line) * covered(abs(v_pixels.y) - half_width) * dashes(v_pixels.x, v_style.y);
    color = over(vec4(v_style.z) * covered(abs(v_pixels.y - half_width - 1.0 * point_size) - 0.8 * point_size), color);
}
