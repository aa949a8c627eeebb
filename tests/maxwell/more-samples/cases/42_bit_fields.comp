#version 450
layout(std140, binding = 0) uniform Scene { mat4 mvp; mat4 model; vec4 eye; vec4 k[4]; ivec4 n; uvec4 bits; } u;
layout(std430, binding = 0) readonly buffer Source { uint w[512]; float f[512]; } src;
layout(std430, binding = 1) buffer Result { uint w[]; } dst;
layout(local_size_x = 64) in;
void main() {
    uint g = gl_LocalInvocationIndex, a = src.w[g & 255u], b = src.w[(g & 255u) + 64u], c = src.w[(g & 255u) + 128u];
    int i = int(a), j = int(b);
    int at = int(b & 15u), width = int(c % 17u);
    dst.w[0u + g] = bitfieldExtract(a, at, width);
    dst.w[64u + g] = uint(bitfieldExtract(i, at, width));
    dst.w[128u + g] = bitfieldInsert(a, b, at, width);
    dst.w[192u + g] = bitfieldExtract(a, 0, int(g & 32u));
    dst.w[256u + g] = bitfieldInsert(a, u.bits.x, 4, 20);
    dst.w[320u + g] = uint(findMSB(i >> (g & 31u)));
    dst.w[384u + g] = uint(findMSB(a >> (g & 31u) >> 4));
    dst.w[448u + g] = uint(findLSB(a << (g & 31u) << 4));
    dst.w[512u + g] = uint(bitCount(a & b));
    dst.w[576u + g] = bitfieldReverse(~a);
    dst.w[640u + g] = ~a & ~b | c;
    dst.w[704u + g] = ~(a ^ u.bits.y) & 0x12345678u;
    dst.w[768u + g] = a >> 8 & 255u | (b >> 16) << 16;
    dst.w[832u + g] = uint(i << 8 >> 24) + uint(j << 16 >> 16);
    dst.w[896u + g] = uint(clamp(i, -1000000000, j & 0x7FFFFFFF));
    dst.w[960u + g] = min(a, 0x87654321u) + max(b, u.bits.x);
}
