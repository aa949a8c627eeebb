#version 450
layout(std430, binding = 0) readonly buffer Source { uint w[512]; float f[512]; } src;
layout(local_size_x = 64) in;
layout(std430, binding = 1) coherent buffer Result { int s[64]; uint w[]; } r;
void main() {
    uint g = gl_LocalInvocationIndex, a = src.w[g & 255u], b = src.w[(g & 255u) + 64u], c = src.w[(g & 255u) + 128u];
    int i = int(a), j = int(b);
    atomicMin(r.s[g & 7u], i);
    atomicMax(r.s[8u + (g & 7u)], i);
    atomicAdd(r.s[16u + (a & 7u)], -j);
    r.w[g] = a;
    memoryBarrierBuffer();
    uint seen = atomicMin(r.w[g], b);
    seen = seen * 3u + atomicMax(r.w[g], c);
    seen = seen * 3u + atomicAnd(r.w[g], ~b | a);
    seen = seen * 3u + atomicOr(r.w[g], b & c);
    seen = seen * 3u + atomicXor(r.w[g], 0x55u);
    seen = seen * 3u + atomicCompSwap(r.w[g], 0u, 1u);
    seen = seen * 3u + atomicExchange(r.w[g], 0u);
    r.w[64u + g] = seen + atomicCompSwap(r.w[g], 0u, a);
    r.w[128u + atomicAdd(r.w[256], 1u)] = 7u;
    uint old = 0u, was;
    while ((was = atomicCompSwap(r.w[260u + (g & 3u)], old, old + (a & 255u))) != old) old = was;
}
