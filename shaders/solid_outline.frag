#version 330
// A solid's edges, or the silhouette of a round one, smooth without multisampling.
#include "paint.glsl"
#include "lens.glsl"
#include "solid_inputs.glsl"

const float HIDDEN_EDGE = 0.3;

struct Nearest { float pixels; float along; };
Nearest front = Nearest(1e9, 0.0);
float back = 1e9;

// The four edges along z, once the caller has turned the axes so.
void edges(vec3 origin, vec3 direction, vec3 lo, vec3 hi) {
    Ray ray = Ray(origin, direction);
    float across = max(dot(direction.xy, direction.xy), 1e-20);
    for (int k = 0; k < 4; k++) {
        bvec2 high = bvec2(k & 1, k & 2);
        vec2 corner = mix(lo.xy, hi.xy, high);
        float z = origin.z + direction.z * dot(corner - origin.xy, direction.xy) / across;
        vec3 point = vec3(corner, clamp(z, lo.z, hi.z));
        float t = closest_step(ray, point);
        float pixels = t > 0.0 ? length(origin - point + direction * t) / pixel_size(t) : 1e9;
        vec2 facing = mix(direction.xy, -direction.xy, high);
        if (max(facing.x, facing.y) < 0.0) back = min(back, pixels);
        else if (pixels < front.pixels) front = Nearest(pixels, (point.z - (lo.z + hi.z) * 0.5) / pixel_size(t));
    }
}

#ifdef GENERAL
// A capsule is one edge with a radius.
void general_edges(Ray ray) {
    ray.origin -= v_place_a.xyz;
    bool capsule = v_form_a.y == 0.0;
    for (int k = 0; k < int(v_form_a.z); k++) {
        int first = int(v_form_a.x + v_form_a.y) + 4 * k;
        vec3 start = texel(first).xyz;
        vec3 step = texel(first + 1).xyz - start;
        vec3 across = step - ray.direction * dot(step, ray.direction) / dot(ray.direction, ray.direction);
        float share = clamp(dot(ray.origin - start, across) / max(dot(across, across), 1e-30), 0.0, 1.0);
        vec3 point = start + step * share;
        float t = closest_step(ray, point);
        vec3 arm = ray.origin - point + ray.direction * t;
        float pixels = t > 0.0 ? abs(length(arm) - v_place_a.w) / pixel_size(t) : 1e9;
        if (pixels > (v_style.x + 4.0) * point_size) continue;  // too far for its line or its halo
        float facing = min(dot(texel(first + 2).xyz, ray.direction), dot(texel(first + 3).xyz, ray.direction));
        if (facing > 0.0) back = min(back, pixels);
        else if (pixels < front.pixels) {
            float turned = capsule ? dot(arm, normalize(across + 1e-20)) * 1.5 : 0.0;
            front = Nearest(pixels, (length(step) * (share - 0.5) + turned) / pixel_size(t));
        }
    }
}
#endif

void main() {
    Ray ray = ray_through(v_ndc);
#ifdef GENERAL
    if (is_general(v_form_a)) general_edges(ray);
    else
#endif
    if (v_ball_a.w >= 0.0) {
        float t = closest_step(ray, v_ball_a.xyz);
        if (t <= 0.0) discard;
        vec3 arm = (ray.origin - v_ball_a.xyz + ray.direction * t) / pixel_size(t);
        vec3 right = ray_origins[0] + ray_directions[0];
        vec3 up = ray_origins[1] + ray_directions[1];
        float angle = atan(dot(arm, normalize(up)), dot(arm, normalize(right)) + 1e-6);
        float radius = v_ball_a.w / pixel_size(t);
        front = Nearest(abs(length(arm) - radius), angle * radius);
    } else {
        edges(ray.origin, ray.direction, v_lo, v_hi);
        edges(ray.origin.yzx, ray.direction.yzx, v_lo.yzx, v_hi.yzx);
        edges(ray.origin.zxy, ray.direction.zxy, v_lo.zxy, v_hi.zxy);
    }
    float half_width = v_style.x * point_size * 0.5;
    float line = covered(front.pixels - half_width) * dashes(front.along, v_style.y);
    color = premultiplied(v_line) * max(line, HIDDEN_EDGE * covered(back - 0.5 * point_size));
    if (v_style.z > 0.0 && !seen(in_shape(ray))) {
        color = over(vec4(v_style.z) * covered(abs(front.pixels - half_width - 1.75 * point_size) - 0.7 * point_size), color);
    }
}
