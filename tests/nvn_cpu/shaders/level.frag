#version 450
// The input is a coordinate and a level.
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) in vec4 place;
layout(location = 0) out vec4 color;
void main() { color = textureLod(picture, place.xy, place.z); }
