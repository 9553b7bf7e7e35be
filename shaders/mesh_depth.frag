#version 330
// Only how far a triangle is, for the shadow map.
void main() {}
