#version 330
// The lit, translucent body of a solid.
#include "paint.glsl"
#include "lens.glsl"
#include "light.glsl"
#include "solid_inputs.glsl"

void main() {
    Ray ray = ray_through(v_ndc);
    Span span = in_shape(ray);
    if (!seen(span)) discard;
    color = premultiplied(vec4(v_fill.rgb * brightness(span.normal) * 1.15, v_fill.a));
    bool shiny = v_ball_a.w >= 0.0;
#ifdef GENERAL
    shiny = shiny || (v_form_a.y == 0.0 && v_form_a.z > 0.0);
#endif
    if (shiny) {
        vec3 halfway = normalize(key_light - normalize(ray.direction));
        color += vec4(0.6 * v_fill.a) * pow(max(dot(span.normal, halfway), 0.0), 40.0);
    }
    if (span.enter < 0.0) color *= 0.25;  // from inside, a room must not fog all that is in it
}
