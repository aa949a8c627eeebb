#version 460
// Each channel comes from another kind of memory.
layout(location = 0) flat in vec4 tint;
layout(std140, binding = 0) uniform Values { float value; };
layout(binding = 0) uniform sampler2D picture;
layout(std430, binding = 0) readonly buffer Stored { float stored; };
layout(location = 0) out vec4 color;
void main() { color = vec4(tint.r, value, texelFetch(picture, ivec2(0), 0).r, stored); }
