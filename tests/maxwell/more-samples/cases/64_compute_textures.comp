#version 450
layout(std140, binding = 0) uniform Scene { mat4 mvp; mat4 model; vec4 eye; vec4 k[4]; ivec4 n; uvec4 bits; } u;
layout(std430, binding = 0) readonly buffer Source { uint w[512]; float f[512]; } src;
layout(std430, binding = 1) buffer Result { uint w[]; } dst;
layout(binding = 0) uniform sampler2D tex0;
layout(binding = 1) uniform sampler2D tex1;
layout(binding = 2) uniform sampler2DArray tex2;
layout(binding = 3) uniform samplerCube tex3;
layout(binding = 4) uniform sampler3D tex4;
layout(binding = 5) uniform sampler2DShadow tex5;
layout(binding = 6) uniform usampler2D tex6;
layout(local_size_x = 64) in;
void main() {
    uint g = gl_LocalInvocationIndex, a = src.w[g & 255u], b = src.w[(g & 255u) + 64u], c = src.w[(g & 255u) + 128u];
    float x = src.f[g] * 16.0 - 8.0, y = src.f[g + 64u] * 4.0 - 2.0;
    ivec2 p = ivec2(g & 7u, g >> 3);
    dst.w[0u + g] = packUnorm4x8(texture(tex1, vec2(x, y) * 0.125 + 0.501));
    dst.w[64u + g] = packUnorm4x8(textureLod(tex0, (vec2(p) + 0.5) / 16.0, 2.0));
    dst.w[128u + g] = packUnorm4x8(textureLodOffset(tex0, (vec2(p) + 0.5) / 32.0, 1.0, ivec2(-8, 7)));
    dst.w[192u + g] = packUnorm4x8(texelFetchOffset(tex0, p, 1, ivec2(7, 2)));
    dst.w[256u + g] = packUnorm4x8(texelFetchOffset(tex2, ivec3(p + 1, g & 3u), 0, ivec2(-1, 3)));
    dst.w[320u + g] = packUnorm4x8(texelFetchOffset(tex4, ivec3(p >> 1, g & 3u), 0, ivec3(1, 2, 3)));
    dst.w[384u + g] = packUnorm4x8(texelFetch(tex4, ivec3(p, g & 7u), u.n.x - 3));
    dst.w[448u + g] = packUnorm4x8(texelFetch(tex2, ivec3(p, g & 3u), u.n.x - 3));
    dst.w[512u + g] = textureLod(tex6, (vec2(p) + 0.5) / 8.0 + 0.01, 0.0).r;
    dst.w[576u + g] = textureGather(tex6, vec2(p) / 8.0).z;
    dst.w[640u + g] = packUnorm4x8(textureGrad(tex0, (vec2(p) + 0.5) / 16.0, vec2(0.0625, 0.0), vec2(0.0, 0.0625)));
    dst.w[704u + g] = uint(textureSize(tex3, 0).x + textureSize(tex5, 0).y * 256 + textureSize(tex0, int(g % 7u)).y * 65536);
    dst.w[768u + g] = uint(textureQueryLevels(tex4) + textureSize(tex2, 0).z * 16);
    dst.w[832u + g] = packUnorm4x8(textureLod(tex2, vec3((vec2(p) + 0.5) / 16.0, x), 0.0));
    dst.w[896u + g] = packUnorm4x8(vec4(texelFetch(tex1, p, 0).ga, texelFetch(tex0, p, 0).rb));
    dst.w[960u + g] = packUnorm4x8(vec4(texelFetch(tex1, p.yx, 0).rba, texelFetch(tex0, p, 3).a));
}
