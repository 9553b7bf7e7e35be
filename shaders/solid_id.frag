#version 330
// The nearest shape's number, which the instance carries as its fill, for the pick map.
#include "lens.glsl"
#include "solid_inputs.glsl"
uniform float typical_depth;

void main() {
    Span span = in_shape(ray_through(v_ndc));
    if (!seen(span)) discard;
    float depth = max(span.enter, 0.0);
    gl_FragDepth = depth / (depth + typical_depth);
    color = v_fill;
}
