#version 330
// Only how far a solid is, for the shadow map.
#include "lens.glsl"
#include "depth.glsl"
#include "solid_inputs.glsl"

void main() {
    Ray ray = ray_through(v_ndc);
    Span span = in_shape(ray);
    if (!seen(span)) discard;
    gl_FragDepth = depth_of(ray.origin + ray.direction * span.enter);
    color = vec4(0.0);
}
