// The corners, planes and edges of general shapes. form_data.py has the layout.
uniform sampler2D form_data;

vec4 texel(int index) { return texelFetch(form_data, ivec2(index & 1023, index >> 10), 0); }
