#version 450
layout(binding = 0) uniform sampler2D tex0;
layout(binding = 2) uniform sampler2DArray tex2;
layout(binding = 3) uniform samplerCube tex3;
layout(binding = 5) uniform sampler2DShadow tex5;
layout(binding = 6) uniform usampler2D tex6;
layout(location = 0) out vec4 oColour;
const ivec2 offsets[4] = ivec2[](ivec2(-7, 2), ivec2(3, 30), ivec2(0, -5), ivec2(-32, 1));
void main() {
    ivec2 p = ivec2(gl_FragCoord.xy);
    vec2 st = vec2(p.x >> 2, p.y >> 2 & 3) / vec2(32.0, 4.0) + 5.0 / 512.0;
    oColour = textureGather(tex2, vec3(st, p.x >> 5), 2);
    vec4 c1 = textureGather(tex3, vec3(st * 1.6 - 0.8, -1.0), 1);
    vec4 c2 = textureGatherOffsets(tex0, st, offsets, 1);
    vec4 c3 = textureGatherOffsets(tex2, vec3(st, 1.0), offsets, 3);
    vec4 c4 = textureGatherOffsets(tex5, st, 0.5, offsets);
    vec4 c5 = textureGatherOffset(tex5, st, st.x, ivec2(p.x >> 4, -3));
    vec4 c6 = textureGatherOffset(tex2, vec3(st, 3.0), ivec2((p.x >> 2) * 2 - 32, 9));
    vec4 c7 = vec4(textureGatherOffset(tex6, st, ivec2(1, -1)) & 255u) / 255.0;
    oColour = mix(oColour, c1, bvec4(p.y >= 16));
    oColour = mix(oColour, c2, bvec4(p.y >= 32));
    oColour = mix(oColour, c3, bvec4(p.y >= 48));
    oColour = mix(oColour, c4, bvec4(p.y >= 64));
    oColour = mix(oColour, c5, bvec4(p.y >= 80));
    oColour = mix(oColour, c6, bvec4(p.y >= 96));
    oColour = mix(oColour, c7, bvec4(p.y >= 112));
}
