#version 330
// A quad around a box as the camera sees it. The fragment shader casts rays to find the real outline.
uniform mat4 to_clip;
uniform vec2 target_size;
uniform float point_size;
in vec3 in_lo;
in vec3 in_hi;
in vec4 in_ball_a;
in vec4 in_ball_b;
in vec4 in_fill;
in vec4 in_line;
in vec3 in_style;
out vec2 v_ndc;
flat out vec3 v_lo;
flat out vec3 v_hi;
flat out vec4 v_ball_a;
flat out vec4 v_ball_b;
flat out vec4 v_fill;
flat out vec4 v_line;
flat out vec3 v_style;
#ifdef GENERAL
in vec4 in_place_a;
in vec3 in_form_a;
in vec4 in_place_b;
in vec3 in_form_b;
flat out vec4 v_place_a;
flat out vec3 v_form_a;
flat out vec4 v_place_b;
flat out vec3 v_form_b;
#endif

#ifdef PAIR
in vec4 in_a_lo;
in vec4 in_a_hi;
in vec4 in_b_lo;
in vec4 in_b_hi;
flat out vec4 v_a_lo;
flat out vec4 v_a_hi;
flat out vec4 v_b_lo;
flat out vec4 v_b_hi;
#endif

void main() {
#ifdef PAIR
    v_a_lo = in_a_lo;
    v_a_hi = in_a_hi;
    v_b_lo = in_b_lo;
    v_b_hi = in_b_hi;
#endif
#ifdef GENERAL
    v_place_a = in_place_a;
    v_form_a = in_form_a;
    v_place_b = in_place_b;
    v_form_b = in_form_b;
#endif
    v_lo = in_lo;
    v_hi = in_hi;
    v_ball_a = in_ball_a;
    v_ball_b = in_ball_b;
    v_fill = in_fill;
    v_line = in_line;
    v_style = in_style;

    vec2 low = vec2(1e30);
    vec2 high = vec2(-1e30);
    int behind = 0;
    for (int k = 0; k < 8; k++) {
        vec4 clip = to_clip * vec4(mix(in_lo, in_hi, bvec3(k & 1, k & 2, k & 4)), 1.0);
        behind += int(clip.w <= 0.0);
        low = min(low, clip.xy / max(clip.w, 1e-20));
        high = max(high, clip.xy / max(clip.w, 1e-20));
    }
    if (behind > 0) {
        low = vec2(behind == 8 ? 9.0 : -1.0);
        high = vec2(behind == 8 ? 9.0 : 1.0);
    }
    vec2 room = (1.0 + (in_style.x * 0.5 + step(0.01, in_style.z) * 3.0) * point_size) * 2.0 / target_size;
    v_ndc = clamp(mix(low - room, high + room, bvec2(gl_VertexID & 1, gl_VertexID & 2)), -1.0, 1.0);
    gl_Position = vec4(v_ndc, 0.0, 1.0);
#ifdef SMALL
    // One depth for the whole quad, so that what is hidden in a crowd is never shaded.
#ifdef PAIR
    vec3 forward = vec3(to_clip[0].z, to_clip[1].z, to_clip[2].z);
    vec3 at = mix(max(in_a_hi.xyz, in_b_hi.xyz), min(in_a_lo.xyz, in_b_lo.xyz), greaterThan(forward, vec3(0.0)));
#else
    vec3 at = (in_lo + in_hi) * 0.5;
#endif
    vec4 clip = to_clip * vec4(at, 1.0);
    gl_Position.z = clip.w > 0.0 ? clamp(clip.z / clip.w, -1.0, 1.0) : -1.0;
#endif
}
