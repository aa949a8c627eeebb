#version 460
layout(binding = 1) uniform sampler2D pictures[2];
layout(std140, binding = 2) uniform Choice { int index; };
layout(location = 0) out vec4 color;
void main() { color = texture(pictures[index], vec2(0.5)) + texture(pictures[0], vec2(0.5)); }
