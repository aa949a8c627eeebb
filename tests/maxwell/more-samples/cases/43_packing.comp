#version 450
layout(std430, binding = 0) readonly buffer Source { uint w[512]; float f[512]; } src;
layout(std430, binding = 1) buffer Result { uint w[]; } dst;
layout(local_size_x = 64) in;
void main() {
    uint g = gl_LocalInvocationIndex, a = src.w[g & 255u], b = src.w[(g & 255u) + 64u], c = src.w[(g & 255u) + 128u];
    int i = int(a), j = int(b);
    float x = src.f[g] * 16.0 - 8.0, y = src.f[g + 64u] * 4.0 - 2.0;
    dst.w[0u + g] = packHalf2x16(vec2(x, y));
    dst.w[64u + g] = floatBitsToUint(unpackHalf2x16(a & 0xBFFFBFFFu).x);
    dst.w[128u + g] = floatBitsToUint(unpackHalf2x16(a & 0x83FF83FFu).y);
    dst.w[192u + g] = packUnorm2x16(vec2(x, y));
    dst.w[256u + g] = packSnorm2x16(vec2(x, y));
    dst.w[320u + g] = packUnorm4x8(vec4(x, y, -y, y * 0.25));
    dst.w[384u + g] = packSnorm4x8(vec4(x, y, -y, y * 0.25));
    dst.w[448u + g] = packUnorm4x8(unpackUnorm4x8(a).wzyx);
    dst.w[512u + g] = packSnorm4x8(unpackSnorm4x8(a).yxwz);
    dst.w[576u + g] = packUnorm2x16(unpackUnorm2x16(a).yx);
    dst.w[640u + g] = packSnorm2x16(unpackSnorm2x16(a).yx);
    dst.w[704u + g] = floatBitsToUint(float(a >> 8 & 255u) + float(b >> 16));
    dst.w[768u + g] = floatBitsToUint(float(i << 8 >> 24) - float(j >> 16));
    dst.w[832u + g] = floatBitsToUint(float(a));
    dst.w[896u + g] = floatBitsToUint(float(-abs(j)));
    dst.w[960u + g] = uint(int(floor(x))) + uint(int(ceil(y))) * 256u + uint(roundEven(abs(x))) * 65536u;
}
