#version 330
#include "level_art.glsl"
in vec2 v_share;
flat in vec4 v_source;
flat in vec2 v_zoom_opacity;
out vec4 color;

void main() { color = picture(v_source, v_share, v_zoom_opacity.x) * v_zoom_opacity.y; }
