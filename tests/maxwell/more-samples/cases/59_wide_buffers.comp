#version 450
layout(std430, binding = 0) readonly buffer Source { uint w[512]; float f[512]; } src;
layout(local_size_x = 64) in;
struct Item { vec3 v; uint n; double d; };
struct Entry { vec3 v; uint n; };
layout(std430, binding = 0) readonly buffer In { uvec4 v[96]; uvec2 h[64]; Entry items[32]; layout(row_major) mat4 m[4]; float rest[]; } s;
layout(std430, binding = 1) buffer Out { uvec4 v[64]; uvec2 h[64]; Item items[32]; float f[64]; } r;
void main() {
    uint g = gl_LocalInvocationIndex, a = src.w[g & 255u], b = src.w[(g & 255u) + 64u], c = src.w[(g & 255u) + 128u];
    r.v[g] = s.v[63u - g].wzyx + s.v[g + 1u];
    r.h[g] = s.h[g ^ 3u].yx;
    r.items[g & 31u].d = double(s.items[g & 31u].n);
    r.items[g & 31u].v = s.items[g & 31u].v * 2.0;
    r.items[g & 31u].n = uint(s.rest.length()) + g / 32u * 0u;
    r.f[g] = (s.m[g & 3u] * vec4(1.0, 2.0, 0.0, 4.0)).y + s.m[g >> 4][2].z;
}
