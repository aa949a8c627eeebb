#version 450
#extension GL_ARB_gpu_shader_int64 : require
layout(std430, binding = 0) readonly buffer Source { uint w[512]; float f[512]; } src;
layout(std430, binding = 1) buffer Result { uint w[]; } dst;
layout(local_size_x = 64) in;
uint fold(uint64_t v) { uvec2 h = unpackUint2x32(v); return h.x + h.y * 31u; }
void main() {
    uint g = gl_LocalInvocationIndex, a = src.w[g & 255u], b = src.w[(g & 255u) + 64u], c = src.w[(g & 255u) + 128u];
    int i = int(a), j = int(b);
    float x = src.f[g] * 16.0 - 8.0, y = src.f[g + 64u] * 4.0 - 2.0;
    uint64_t m = packUint2x32(uvec2(a, b)), n = packUint2x32(uvec2((g & 7u) == 0u ? a : c, (g & 3u) == 0u ? b : a));
    int64_t sm = int64_t(m), sn = int64_t(n);
    dst.w[0u + g] = fold(m + n);
    dst.w[64u + g] = fold(m - n);
    dst.w[128u + g] = fold(m * n);
    dst.w[192u + g] = fold(m << (c & 63u));
    dst.w[256u + g] = fold(m >> (c & 63u));
    dst.w[320u + g] = fold(uint64_t(sm >> (c & 63u)));
    dst.w[384u + g] = fold(m << 40 | n >> 7);
    dst.w[448u + g] = fold(uint64_t(-sm));
    dst.w[512u + g] = fold(uint64_t(abs(sm)));
    dst.w[576u + g] = fold(uint64_t(min(sm, sn)));
    dst.w[640u + g] = fold(max(m, n));
    dst.w[704u + g] = uint(sm < sn) + 2u * uint(m >= n) + 4u * uint(m == n) + 8u * uint(sm > 0l);
    dst.w[768u + g] = floatBitsToUint(float(sm));
    dst.w[832u + g] = floatBitsToUint(float(n ^ 0x1234ul));
    dst.w[896u + g] = fold(uint64_t(abs(x) * 1099511627776.0));
    dst.w[960u + g] = fold(uint64_t(int64_t(i)) ^ ~n);
}
