#version 450
layout(std430, binding = 0) readonly buffer Source { uint w[512]; float f[512]; } src;
layout(std430, binding = 1) buffer Result { uint w[]; } dst;
layout(local_size_x = 64) in;
const uint special[8] = uint[](0u, 0x80000000u, 0x7F800000u, 0xFF800000u, 0x7FC00000u, 0x3FC00000u, 0xCF800000u, 0x4F400000u);
void main() {
    uint g = gl_LocalInvocationIndex, a = src.w[g & 255u], b = src.w[(g & 255u) + 64u], c = src.w[(g & 255u) + 128u];
    float s = uintBitsToFloat(special[g & 7u]), r = uintBitsToFloat(special[g >> 3]);
    dst.w[0u + g] = uint(s < r) + 2u * uint(s <= r) + 4u * uint(s == r) + 8u * uint(s != r);
    dst.w[64u + g] = uint(isnan(s)) + 2u * uint(isinf(r));
    dst.w[128u + g] = uint(isnan(s + r)) + 2u * uint(isnan(s * r)) + 4u * uint(isinf(s - r));
    dst.w[192u + g] = isnan(s) && isnan(r) ? 1u : floatBitsToUint(abs(min(s, r)));
    dst.w[256u + g] = isnan(s) && isnan(r) ? 1u : floatBitsToUint(abs(max(s, r)));
    dst.w[320u + g] = floatBitsToUint(abs(clamp(s, 0.0, 1.0)));
    dst.w[384u + g] = uint(int(s));
    dst.w[448u + g] = uint(s);
    dst.w[512u + g] = isnan(s) ? 0u : packHalf2x16(vec2(s, -s));
    dst.w[576u + g] = isnan(s) ? 0u : floatBitsToUint(floor(s));
    dst.w[640u + g] = isnan(s) ? 0u : floatBitsToUint(trunc(s));
}
