#version 450
layout(std140, binding = 0) uniform Scene { mat4 mvp; mat4 model; vec4 eye; vec4 k[4]; ivec4 n; uvec4 bits; } u;
layout(std430, binding = 0) readonly buffer Source { uint w[512]; float f[512]; } src;
layout(std430, binding = 1) buffer Result { uint w[]; } dst;
layout(local_size_x = 64) in;
void main() {
    uint g = gl_LocalInvocationIndex, a = src.w[g & 255u], b = src.w[(g & 255u) + 64u], c = src.w[(g & 255u) + 128u];
    int i = int(a), j = int(b);
    dst.w[0u + g] = (a & 0xFFFu) / ((b & 15u) * 2u + 4097u);
    dst.w[64u + g] = uint(i / 7);
    dst.w[128u + g] = uint(i / 9);
    dst.w[192u + g] = uint(i / 16);
    dst.w[256u + g] = a / 7u;
    dst.w[320u + g] = a % 1000u;
    dst.w[384u + g] = a / 0x80000001u;
    dst.w[448u + g] = uint((i & 0x7FFFFFFF) % 13);
    dst.w[512u + g] = (a & 0xFFFFu) / (1u << (b & 7u));
    dst.w[576u + g] = (a & 0xFFFFu) % (1u << (b & 7u));
    dst.w[640u + g] = uint((i >> 18) / (1 << (j & 7)));
    dst.w[704u + g] = a % 64u + a / 64u;
    dst.w[768u + g] = (a & 0xFFFFu) / uint(u.n.y);
    dst.w[832u + g] = (a & 0xFFFFu) % uint(u.n.y);
}
