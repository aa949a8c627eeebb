#version 450
layout(std140, binding = 0) uniform Scene { mat4 mvp; mat4 model; vec4 eye; vec4 k[4]; ivec4 n; uvec4 bits; } u;
layout(std430, binding = 0) readonly buffer Source { uint w[512]; float f[512]; } src;
layout(std430, binding = 1) buffer Result { uint w[]; } dst;
layout(local_size_x = 64) in;
void main() {
    uint g = gl_LocalInvocationIndex, a = src.w[g & 255u], b = src.w[(g & 255u) + 64u], c = src.w[(g & 255u) + 128u];
    int i = int(a), j = int(b);
    float x = src.f[g] * 16.0 - 8.0, y = src.f[g + 64u] * 4.0 - 2.0;
    float whole;
    int e;
    dst.w[0u + g] = floatBitsToUint(fma(-x, y, -u.k[0].y) + 64.0);
    dst.w[64u + g] = floatBitsToUint(fma(x, u.k[0].z, 100.0));
    dst.w[128u + g] = floatBitsToUint(-abs(x) * y * 4.0 + 128.0);
    dst.w[192u + g] = floatBitsToUint(clamp(x * y, 0.0, 1.0) + 1.0);
    dst.w[256u + g] = floatBitsToUint(x * 1.00000012 + 0.0 * y);
    dst.w[320u + g] = floatBitsToUint(y + 3.14159274);
    dst.w[384u + g] = floatBitsToUint(min(-x, abs(y)) + max(-abs(x), u.k[1].y));
    dst.w[448u + g] = floatBitsToUint(modf(x, whole) + 2.0);
    dst.w[512u + g] = floatBitsToUint(whole + 16.0);
    dst.w[576u + g] = floatBitsToUint(frexp(x + 9.0, e));
    dst.w[640u + g] = uint(e);
    dst.w[704u + g] = floatBitsToUint(ldexp(x + 9.0, j >> 27));
    dst.w[768u + g] = floatBitsToUint(mix(x, y, 0.25) + 16.0);
    dst.w[832u + g] = floatBitsToUint(dot(vec3(x, y, 1.0), vec3(y, 2.0, x)) + 64.0);
    dst.w[896u + g] = floatBitsToUint(float(x < y) + 2.0 * float(x >= 0.5) + 4.0 * step(y, 1.0) + sign(x) * 8.0);
    dst.w[960u + g] = floatBitsToUint(x > 0.0 ? y + 4.0 : float(a == b));
}
