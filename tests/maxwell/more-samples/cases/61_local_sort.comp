#version 450
layout(std140, binding = 0) uniform Scene { mat4 mvp; mat4 model; vec4 eye; vec4 k[4]; ivec4 n; uvec4 bits; } u;
layout(std430, binding = 0) readonly buffer Source { uint w[512]; float f[512]; } src;
layout(std430, binding = 1) buffer Result { uint w[]; } dst;
layout(local_size_x = 64) in;
void main() {
    uint g = gl_LocalInvocationIndex, a = src.w[g & 255u], b = src.w[(g & 255u) + 64u], c = src.w[(g & 255u) + 128u];
    float x = src.f[g] * 16.0 - 8.0, y = src.f[g + 64u] * 4.0 - 2.0;
    uint keys[12];
    uvec4 rows[4];
    for (uint n = 0u; n < 12u; n++) keys[n] = src.w[g + n * 9u];
    for (int n = 1; n < u.n.w; n++) {
        uint key = keys[n];
        int at = n;
        for (; at > 0 && keys[at - 1] > key; at--) keys[at] = keys[at - 1];
        keys[at] = key;
    }
    for (uint n = 0u; n < 4u; n++) rows[(n + g) & 3u] = uvec4(a, b, c, g) + n;
    mat4 m = u.model;
    m[b & 3u] = vec4(x);
    dst.w[0u + g] = keys[0];
    dst.w[64u + g] = keys[b % 12u];
    dst.w[128u + g] = keys[11];
    dst.w[192u + g] = rows[c & 3u].x + rows[a & 3u].w;
    dst.w[256u + g] = floatBitsToUint(m[a & 3u][1]);
}
