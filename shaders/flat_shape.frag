#version 330
// What a box shares with up to two discs: a rectangle, a circle, or the region common to any two.
#include "paint.glsl"
flat in vec4 v_box;
flat in vec3 v_disc_a;  // centre and radius; a negative radius for none
flat in vec3 v_disc_b;
flat in vec4 v_fill;
flat in vec4 v_line;
flat in vec3 v_style;   // line width, pattern, strength of a halo: white, or black if negative
out vec4 color;

void main() {
    vec2 p = pixel_from_top();
    vec2 outside = max(v_box.xy - p, p - v_box.zw);
    float edge = max(outside.x, outside.y);
    float along = outside.x > outside.y ? p.y - v_box.y : p.x - v_box.x;
    if (v_disc_a.z >= 0.0) {
        vec2 arm = p - v_disc_a.xy;
        edge = max(edge, length(arm) - v_disc_a.z);
        along = atan(arm.y, arm.x + 1e-6) * v_disc_a.z;
    }
    if (v_disc_b.z >= 0.0) edge = max(edge, distance(p, v_disc_b.xy) - v_disc_b.z);

    // The line lies inside the shape, so that what is drawn ends where the collider does.
    float line = covered(-edge - v_style.x * point_size) * dashes(along, v_style.y);
    vec4 fill = premultiplied(v_fill);
    fill = over(premultiplied(v_line) * hatching(v_style.y) * 0.5, fill);
    color = over(premultiplied(v_line) * line, fill) * covered(edge);
    color += v_style.z > 0.0 ? vec4(v_style.z) * covered(abs(edge - 2.25 * point_size) - 0.75 * point_size)
                             : vec4(0.0, 0.0, 0.0, -v_style.z) * covered(abs(edge - 0.6 * point_size) - 0.6 * point_size);
}
