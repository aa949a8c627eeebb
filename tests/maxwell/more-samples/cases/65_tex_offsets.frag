#version 450
layout(binding = 0) uniform sampler2D tex0;
layout(binding = 1) uniform sampler2D tex1;
layout(binding = 2) uniform sampler2DArray tex2;
layout(binding = 4) uniform sampler3D tex4;
layout(location = 0) out vec4 oColour;
void main() {
    ivec2 p = ivec2(gl_FragCoord.xy);
    vec2 st = vec2(p.x >> 2, p.y >> 2 & 3) / vec2(32.0, 4.0) + 5.0 / 512.0;
    oColour = textureOffset(tex2, vec3(st, p.x >> 5), ivec2(-3, 5));
    vec4 c1 = textureOffset(tex4, vec3(st, st.x), ivec3(1, -2, 3));
    vec4 c2 = textureLodOffset(tex4, vec3(st.yx, 0.4), 0.0, ivec3(-1, 2, -3));
    vec4 c3 = textureProj(tex4, vec4(st, 0.7, 2.0));
    vec4 c4 = textureProjOffset(tex1, vec3(st, 2.0), ivec2(7, -1));
    vec4 c5 = textureProjLodOffset(tex0, vec4(st, 0.0, 0.5), 1.5, ivec2(2, 3));
    vec4 c6 = textureOffset(tex0, vec2(p.x, p.y) / 128.0, ivec2(-8, 7), 3.0);
    vec4 c7 = textureLodOffset(tex2, vec3(st * 3.0 - 1.0, 2.0), 0.0, ivec2(4, -4));
    oColour = mix(oColour, c1, bvec4(p.y >= 16));
    oColour = mix(oColour, c2, bvec4(p.y >= 32));
    oColour = mix(oColour, c3, bvec4(p.y >= 48));
    oColour = mix(oColour, c4, bvec4(p.y >= 64));
    oColour = mix(oColour, c5, bvec4(p.y >= 80));
    oColour = mix(oColour, c6, bvec4(p.y >= 96));
    oColour = mix(oColour, c7, bvec4(p.y >= 112));
}
