#version 450
layout(std430, binding = 0) readonly buffer Source { uint w[512]; float f[512]; } src;
layout(std430, binding = 1) buffer Result { uint w[]; } dst;
layout(local_size_x = 64) in;
layout(std140, binding = 0) uniform Block { uvec4 v[16]; } blocks[2];
layout(std430, binding = 0) buffer Buffer { uint w[1024]; } buffers[2];
const vec2 table[5] = vec2[](vec2(1.0, 2.0), vec2(3.5, 4.0), vec2(5.0, 6.5), vec2(7.0, 8.0), vec2(9.5, 10.0));
void main() {
    uint g = gl_LocalInvocationIndex, a = src.w[g & 255u], b = src.w[(g & 255u) + 64u], c = src.w[(g & 255u) + 128u];
    int n = int(gl_NumWorkGroups.x) - 1;
    buffers[1 - n].w[512u + g] = b;
    dst.w[0u + g] = blocks[n].v[g & 15u].y;
    dst.w[64u + g] = blocks[1 - n].v[3].x + blocks[n].v[a & 15u].w;
    dst.w[128u + g] = buffers[n].w[g + 7u];
    dst.w[192u + g] = floatBitsToUint(table[a % 5u].y + table[b % 5u].x);
}
