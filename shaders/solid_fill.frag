#version 330
// The lit body of a solid: opaque where its fill is, and else translucent.
#include "paint.glsl"
#include "lens.glsl"
#include "light.glsl"
#include "depth.glsl"
#include "solid_inputs.glsl"
uniform vec3 floor_grid;  // a crossing of the ground's lines in x and z, from the eye, and their spacing

// A floor hides the ground's grid, so it carries the lines itself.
float grid_lines(vec3 position, Ray ray, float pixel) {
    vec2 per_pixel = pixel * sqrt(1.0 + ray.direction.xz * ray.direction.xz / max(ray.direction.y * ray.direction.y, 1e-9));
    vec2 away = abs(fract((position.xz - floor_grid.xy) / floor_grid.z + 0.5) - 0.5) * floor_grid.z / per_pixel;
    vec2 lines = clamp(0.5 + 0.5 * point_size - away, 0.0, 1.0) * smoothstep(3.0, 16.0, floor_grid.z / per_pixel / point_size);
    return max(lines.x, lines.y);
}

void main() {
    Ray ray = ray_through(v_ndc);
    Span span = in_shape(ray);
    if (!seen(span)) discard;
    bool inside = span.enter < 0.0;
    vec3 position = ray.origin + ray.direction * (inside && v_fill.a == 1.0 ? span.leave : max(span.enter, 0.0));
#ifndef SMALL
    gl_FragDepth = depth_of(position);
#endif
    float sunlit = 1.0;
#ifdef SHADOWS
    sunlit = sunlight(position, span.normal);
#endif
    vec3 lit = v_fill.rgb * brightness(span.normal, sunlit) * 1.08;
#ifdef SHADOWS
    if (span.normal.y > 0.9999 && v_hi.x - v_lo.x > 4.0 * floor_grid.z && v_hi.z - v_lo.z > 4.0 * floor_grid.z)
        lit *= 1.0 + 0.11 * grid_lines(position, ray, pixel_size(span.enter));
#endif
    if (is_round()) {
        float gloss = max(dot(span.normal, normalize(key_light - normalize(ray.direction))), 0.0);
        gloss *= gloss; gloss *= gloss; gloss *= gloss; gloss *= gloss;
        lit += 0.22 * gloss * gloss;
    }
    color = premultiplied(vec4(lit, v_fill.a));
    // From inside, a room must not fog all that is in it.
    if (inside) color = v_fill.a == 1.0 ? vec4(v_fill.rgb * 0.25, 1.0) : color * 0.25;
}
