#version 450
#extension GL_ARB_gpu_shader_int64 : require
layout(std430, binding = 0) readonly buffer Source { uint w[512]; float f[512]; } src;
layout(std430, binding = 1) buffer Result { uint w[]; } dst;
layout(local_size_x = 64) in;
uint fold(double v) { uvec2 h = unpackDouble2x32(v); return h.x + h.y * 31u; }
void main() {
    uint g = gl_LocalInvocationIndex, a = src.w[g & 255u], b = src.w[(g & 255u) + 64u], c = src.w[(g & 255u) + 128u];
    int i = int(a), j = int(b);
    double d = packDouble2x32(uvec2(a, b & 0x803FFFFFu | 0x40000000u)), e = packDouble2x32(uvec2(b, c & 0x803FFFFFu | 0x3FC00000u));
    dst.w[0u + g] = fold(d + e);
    dst.w[64u + g] = fold(d * e);
    dst.w[128u + g] = fold(fma(d, -e, d));
    dst.w[192u + g] = fold(min(d, -e));
    dst.w[256u + g] = fold(max(abs(d), 2.5lf));
    dst.w[320u + g] = fold(floor(d) + 0.5lf);
    dst.w[384u + g] = fold(ceil(e) + 0.5lf);
    dst.w[448u + g] = fold(roundEven(d) + trunc(e) + 0.5lf);
    dst.w[512u + g] = fold(fract(d));
    dst.w[576u + g] = floatBitsToUint(float(d));
    dst.w[640u + g] = uint(int(d * 1048576.0lf));
    dst.w[704u + g] = uint(abs(e) * 65536.0lf);
    dst.w[768u + g] = fold(double(i) + double(b));
    dst.w[832u + g] = uint(d < e) + 2u * uint(d == -d) + 4u * uint(e >= 1.0lf) + uint(sign(d) + 1.0lf) * 8u;
    dst.w[896u + g] = fold(d * 1.2345678901234567lf);
    dst.w[960u + g] = fold(double(int64_t(d * 1e15lf)));
}
