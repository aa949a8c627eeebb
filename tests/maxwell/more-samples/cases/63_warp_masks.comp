#version 450
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_ARB_shader_ballot : require
#extension GL_ARB_shader_group_vote : require
layout(std140, binding = 0) uniform Scene { mat4 mvp; mat4 model; vec4 eye; vec4 k[4]; ivec4 n; uvec4 bits; } u;
layout(std430, binding = 0) readonly buffer Source { uint w[512]; float f[512]; } src;
layout(std430, binding = 1) buffer Result { uint w[]; } dst;
layout(local_size_x = 8, local_size_y = 8) in;
void main() {
    uint g = gl_LocalInvocationIndex, a = src.w[g & 255u], b = src.w[(g & 255u) + 64u], c = src.w[(g & 255u) + 128u];
    int i = int(a), j = int(b);
    float x = src.f[g] * 16.0 - 8.0, y = src.f[g + 64u] * 4.0 - 2.0;
    uint sum = 0u, rounds = 0u;
    for (uint n = 0u; n < uint(u.n.w); n++) sum += readInvocationARB(a, n * 2u);
    for (uint v = a >> (g >> 5) * 9u; anyInvocationARB(v != 0u); v >>= 2) rounds++;
    dst.w[0u + g] = unpackUint2x32(gl_SubGroupEqMaskARB).x;
    dst.w[64u + g] = unpackUint2x32(gl_SubGroupGeMaskARB).x;
    dst.w[128u + g] = unpackUint2x32(gl_SubGroupGtMaskARB).x;
    dst.w[192u + g] = unpackUint2x32(gl_SubGroupLeMaskARB).x;
    dst.w[256u + g] = gl_SubGroupSizeARB;
    dst.w[320u + g] = readInvocationARB(uvec2(a, b), 31u).y;
    dst.w[384u + g] = floatBitsToUint(readFirstInvocationARB(x));
    dst.w[448u + g] = sum;
    dst.w[512u + g] = rounds;
    dst.w[576u + g] = uint(bitCount(unpackUint2x32(ballotARB(i < j) & gl_SubGroupLtMaskARB).x));
}
