#version 330
#include "flat_quad.glsl"
in vec4 in_box;
in vec3 in_disc_a;
in vec3 in_disc_b;
in vec4 in_fill;
in vec4 in_line;
in vec3 in_style;
flat out vec4 v_box;
flat out vec3 v_disc_a;
flat out vec3 v_disc_b;
flat out vec4 v_fill;
flat out vec4 v_line;
flat out vec3 v_style;
#ifdef GENERAL
in vec3 in_place_a;
in vec3 in_form_a;
in vec3 in_place_b;
in vec3 in_form_b;
flat out vec3 v_place_a;
flat out vec3 v_form_a;
flat out vec3 v_place_b;
flat out vec3 v_form_b;
#endif

void main() {
#ifdef GENERAL
    v_place_a = in_place_a;
    v_form_a = in_form_a;
    v_place_b = in_place_b;
    v_form_b = in_form_b;
#endif
    v_box = in_box;
    v_disc_a = in_disc_a;
    v_disc_b = in_disc_b;
    v_fill = in_fill;
    v_line = in_line;
    v_style = in_style;
    gl_Position = quad_around(in_box, in_style.z);
}
