#version 450
layout(std140, binding = 0) uniform Scene { mat4 mvp; mat4 model; vec4 eye; vec4 k[4]; ivec4 n; uvec4 bits; } u;
layout(std430, binding = 0) readonly buffer Source { uint w[512]; float f[512]; } src;
layout(std430, binding = 1) buffer Result { uint w[]; } dst;
layout(local_size_x = 64) in;
void main() {
    uint g = gl_LocalInvocationIndex, a = src.w[g & 255u], b = src.w[(g & 255u) + 64u], c = src.w[(g & 255u) + 128u];
    int i = int(a), j = int(b);
    uint carry, borrow, high, low, khigh, klow;
    int ihigh, ilow;
    uint sum = uaddCarry(a, b, carry), difference = usubBorrow(a, b, borrow);
    umulExtended(a, b, high, low);
    umulExtended(a, u.bits.x, khigh, klow);
    imulExtended(i, j, ihigh, ilow);
    dst.w[0u + g] = sum;
    dst.w[64u + g] = carry;
    dst.w[128u + g] = difference;
    dst.w[192u + g] = borrow;
    dst.w[256u + g] = high;
    dst.w[320u + g] = low;
    dst.w[384u + g] = uint(ihigh);
    dst.w[448u + g] = uint(ilow);
    dst.w[512u + g] = a * b + c;
    dst.w[576u + g] = a * 0x10001u - b;
    dst.w[640u + g] = (a & 0xFFFFu) * (b >> 16);
    dst.w[704u + g] = (a << 3) + b;
    dst.w[768u + g] = uint(-i - j);
    dst.w[832u + g] = uint(i * -11 + j * 65537);
    dst.w[896u + g] = uint(abs(i - j) + sign(j));
    dst.w[960u + g] = khigh ^ klow;
}
