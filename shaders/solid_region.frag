#version 330
// The exact volume that a box shares with up to two spheres or general solids: where the ray is inside all of them.
#include "paint.glsl"
#include "lens.glsl"
#include "light.glsl"
#include "solid_inputs.glsl"

Span shared_by(Span a, Span b) {
    return Span(max(a.enter, b.enter), min(a.leave, b.leave), a.enter > b.enter ? a.normal : b.normal);
}

vec4 shade(vec2 ndc) {
    Ray ray = ray_through(ndc);
    Span span = in_box(ray, v_lo, v_hi);
    if (v_ball_a.w >= 0.0) span = shared_by(span, in_ball(ray, v_ball_a));
    if (v_ball_b.w >= 0.0) span = shared_by(span, in_ball(ray, v_ball_b));
#ifdef GENERAL
    if (is_general(v_form_a)) span = shared_by(span, in_general(ray, v_place_a, v_form_a));
    if (is_general(v_form_b)) span = shared_by(span, in_general(ray, v_place_b, v_form_b));
#endif
    if (!seen(span) || span.enter < 0.0) return vec4(0.0);
    vec3 lit = v_fill.rgb * (0.3 + 0.8 * brightness(span.normal));
    return premultiplied(vec4(mix(lit, v_line.rgb, 0.45 * hatching(v_style.y)), v_fill.a));
}

void main() {
    // Four rays on a rotated grid smooth the creases as well as the outline.
    vec2 a = vec2(0.25, 0.75) / target_size;
    vec2 b = vec2(0.75, -0.25) / target_size;
    color = (shade(v_ndc + a) + shade(v_ndc - a) + shade(v_ndc + b) + shade(v_ndc - b)) * 0.25;
}
