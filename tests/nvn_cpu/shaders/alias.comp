#version 460
// Stores through one buffer and then loads through another. A step of 0 never ends.
layout(local_size_x = 4) in;
layout(std430, binding = 0) coherent volatile buffer First { uint first[]; };
layout(std430, binding = 1) coherent volatile buffer Second { uint second[]; };
layout(std140, binding = 9) uniform Values { uint start; uint stride; };
void main() {
    uint id = gl_GlobalInvocationID.x, sum = 0u;
    for (uint i = 0u; i < 3u; i += stride) sum += gl_NumWorkGroups.x;
    first[start + id] = sum + id;
    second[16u + id] = second[id] * 2u;
}
