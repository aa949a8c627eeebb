#version 460
// Reads any word near its buffer. A stride of 0 never ends.
layout(std430, binding = 0) readonly buffer Words { uint words[]; };
layout(std140, binding = 0) uniform Values { uvec2 pointer; uint index; uint stride; };
layout(location = 0) out uvec4 color;
void main() {
    uint turns = 0u;
    for (uint i = 0u; i < 3u; i += stride) turns++;
    color = uvec4(words[index], turns, pointer);
}
