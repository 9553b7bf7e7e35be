// A key light over the viewer's left shoulder, and a sky that keeps top faces the brightest.
uniform vec3 key_light;

float brightness(vec3 normal) {
    return 0.46 + 0.42 * max(dot(normal, key_light), 0.0) + 0.16 * normal.y;
}
