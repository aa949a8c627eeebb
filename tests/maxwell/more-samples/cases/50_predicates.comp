#version 450
layout(std140, binding = 0) uniform Scene { mat4 mvp; mat4 model; vec4 eye; vec4 k[4]; ivec4 n; uvec4 bits; } u;
layout(std430, binding = 0) readonly buffer Source { uint w[512]; float f[512]; } src;
layout(std430, binding = 1) buffer Result { uint w[]; } dst;
layout(local_size_x = 64) in;
void main() {
    uint g = gl_LocalInvocationIndex, a = src.w[g & 255u], b = src.w[(g & 255u) + 64u], c = src.w[(g & 255u) + 128u];
    int i = int(a), j = int(b);
    float x = src.f[g] * 16.0 - 8.0, y = src.f[g + 64u] * 4.0 - 2.0;
    bool p = a < b, q = i < int(c), r = x > y;
    uint n = 0u;
    if (p && (q || r)) n = 3u; else if (!q ^^ r) n = a;
    dst.w[0u + g] = uint(p && q || !r);
    dst.w[64u + g] = uint(p ^^ q ^^ r);
    dst.w[128u + g] = p != q ? a : b;
    dst.w[192u + g] = uint(any(bvec3(p, q, r))) + 2u * uint(all(not(bvec2(p, r))));
    dst.w[256u + g] = uint(uvec2(a & 1u, b & 1u) == uvec2(c & 1u, 1u));
    dst.w[320u + g] = uint(i < 0 ? j : i);
    dst.w[384u + g] = (a & 4u) == 0u ? u.bits.x : 5u;
    dst.w[448u + g] = floatBitsToUint(x <= 0.0 ? 1.5 : u.k[1].x);
    dst.w[512u + g] = floatBitsToUint(float(i > j && x < y));
    dst.w[576u + g] = uint(-int(a >= b));
    dst.w[640u + g] = mix(a, b, q && y != 0.0);
    dst.w[704u + g] = n;
}
