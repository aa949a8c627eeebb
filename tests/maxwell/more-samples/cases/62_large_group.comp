#version 450
layout(std140, binding = 0) uniform Scene { mat4 mvp; mat4 model; vec4 eye; vec4 k[4]; ivec4 n; uvec4 bits; } u;
layout(std430, binding = 0) readonly buffer Source { uint w[512]; float f[512]; } src;
layout(std430, binding = 1) buffer Result { uint w[]; } dst;
layout(local_size_x = 16, local_size_y = 8, local_size_z = 8) in;
shared uint cells[1024];
void main() {
    uint g = gl_LocalInvocationIndex, a = src.w[g & 255u], b = src.w[(g & 255u) + 64u], c = src.w[(g & 255u) + 128u];
    cells[g] = a + g;
    for (uint reach = 1u; reach < 1024u; reach *= uint(u.n.x) - 1u) {
        barrier();
        uint other = g >= reach ? cells[g - reach] : 0u;
        barrier();
        cells[g] += other;
    }
    dst.w[g] = cells[g] ^ gl_LocalInvocationID.x << 8 ^ gl_LocalInvocationID.y << 16 ^ gl_GlobalInvocationID.z << 24;
}
