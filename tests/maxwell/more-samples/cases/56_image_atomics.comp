#version 450
layout(std140, binding = 0) uniform Scene { mat4 mvp; mat4 model; vec4 eye; vec4 k[4]; ivec4 n; uvec4 bits; } u;
layout(std430, binding = 0) readonly buffer Source { uint w[512]; float f[512]; } src;
layout(std430, binding = 1) buffer Result { uint w[]; } dst;
layout(local_size_x = 64) in;
layout(binding = 1, r32ui) uniform uimage2D counts[2];
void main() {
    uint g = gl_LocalInvocationIndex, a = src.w[g & 255u], b = src.w[(g & 255u) + 64u], c = src.w[(g & 255u) + 128u];
    ivec2 p = ivec2(g & 31u, g >> 5);
    uint seen = imageAtomicExchange(counts[u.n.x - 3], p, a);
    seen = seen * 3u + imageAtomicMin(counts[u.n.x - 3], p, b);
    seen = seen * 3u + imageAtomicMax(counts[u.n.x - 3], p, c);
    seen = seen * 3u + imageAtomicAnd(counts[u.n.x - 3], p, ~b | a);
    seen = seen * 3u + imageAtomicOr(counts[u.n.x - 3], p, b & c);
    seen = seen * 3u + imageAtomicXor(counts[u.n.x - 3], p, 0x55u);
    seen = seen * 3u + imageAtomicCompSwap(counts[u.n.x - 3], p + ivec2(0, 2), g & 1u, a);
    imageAtomicAdd(counts[u.n.x - 3], ivec2(a & 7u, 8), b);
    dst.w[0u + g] = seen;
    dst.w[64u + g] = uint(imageSize(counts[u.n.x - 3]).y);
}
