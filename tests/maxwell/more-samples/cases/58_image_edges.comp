#version 450
layout(std430, binding = 0) readonly buffer Source { uint w[512]; float f[512]; } src;
layout(std430, binding = 1) buffer Result { uint w[]; } dst;
layout(binding = 0, rgba8) uniform image2D image0;
layout(binding = 1, r32ui) uniform uimage2D image1;
layout(local_size_x = 64) in;
void main() {
    uint g = gl_LocalInvocationIndex, a = src.w[g & 255u], b = src.w[(g & 255u) + 64u], c = src.w[(g & 255u) + 128u];
    int i = int(a), j = int(b);
    float x = src.f[g] * 16.0 - 8.0, y = src.f[g + 64u] * 4.0 - 2.0;
    imageStore(image0, ivec2(int(g) - 16, 20), vec4(x, y, y * 0.25, 0.5));
    imageStore(image1, ivec2(3, int(g) - 40), uvec4(a));
    dst.w[0u + g] = packUnorm4x8(imageLoad(image0, ivec2(i >> 26, (j >> 28) + 7))) & 0xFFFFFFu;
    dst.w[64u + g] = imageLoad(image1, ivec2(g, 31)).r;
    dst.w[128u + g] = uint(imageSize(image1).x + imageSize(image0).y);
}
