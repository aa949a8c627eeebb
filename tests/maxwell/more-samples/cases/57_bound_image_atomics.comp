#version 450
layout(std430, binding = 0) readonly buffer Source { uint w[512]; float f[512]; } src;
layout(std430, binding = 1) buffer Result { uint w[]; } dst;
layout(binding = 1, r32ui) uniform uimage2D image1;
layout(local_size_x = 64) in;
void main() {
    uint g = gl_LocalInvocationIndex, a = src.w[g & 255u], b = src.w[(g & 255u) + 64u], c = src.w[(g & 255u) + 128u];
    ivec2 p = ivec2(g & 31u, g >> 5);
    uint seen = imageAtomicExchange(image1, p, a);
    seen = seen * 3u + imageAtomicMin(image1, p, b);
    seen = seen * 3u + imageAtomicMax(image1, p, c);
    seen = seen * 3u + imageAtomicAnd(image1, p, ~b | a);
    seen = seen * 3u + imageAtomicOr(image1, p, b & c);
    seen = seen * 3u + imageAtomicXor(image1, p, 0x55u);
    seen = seen * 3u + imageAtomicCompSwap(image1, p + ivec2(0, 2), g & 1u, a);
    imageAtomicAdd(image1, ivec2(a & 7u, 8), b);
    dst.w[0u + g] = seen;
}
