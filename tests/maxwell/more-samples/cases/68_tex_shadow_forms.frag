#version 450
layout(std140, binding = 0) uniform Scene { mat4 mvp; mat4 model; vec4 eye; vec4 k[4]; ivec4 n; uvec4 bits; } u;
layout(binding = 0) uniform sampler2D tex0;
layout(binding = 2) uniform sampler2DArray tex2;
layout(binding = 3) uniform samplerCube tex3;
layout(binding = 4) uniform sampler3D tex4;
layout(binding = 5) uniform sampler2DShadow tex5;
layout(location = 0) out vec4 oColour;
void main() {
    ivec2 p = ivec2(gl_FragCoord.xy);
    vec2 st = vec2(p.x >> 2, p.y >> 2 & 3) / vec2(32.0, 4.0) + 5.0 / 512.0;
    oColour = vec4(textureLodOffset(tex5, vec3(st, 0.5), 0.0, ivec2(3, -2)), textureProjLod(tex5, vec4(st, 0.9, 2.0), 0.0), 0.0, 1.0);
    vec4 c1 = vec4(texture(tex5, vec3(st, st.x), 1.0), textureLod(tex5, vec3(st, 0.4), u.k[0].y), 0.0, 1.0);
    vec4 c2 = vec4(textureProjOffset(tex5, vec4(st, 0.8, 2.0), ivec2(1, 1)), textureOffset(tex5, vec3(st, 0.6), ivec2(-4, 0), 0.5), 0.0, 1.0);
    vec4 c3 = texture(tex3, vec3(1.0, st * 2.0 - 1.0), 1.0);
    vec4 c4 = texture(tex2, vec3(st, st.x * 4.0), 2.0);
    vec4 c5 = textureLod(tex4, vec3(st, 0.55), u.k[0].x);
    vec4 c6 = vec4(textureQueryLod(tex0, gl_FragCoord.xy / 1024.0 * float(1 << (p.x >> 3))) / 16.0 + 0.25, 0.0, 1.0);
    vec4 c7 = vec4(textureQueryLod(tex2, gl_FragCoord.xy / 4.0).y, textureQueryLod(tex4, gl_FragCoord.xyx * vec3(1.0, 1.0, 0.0)).y, 0.0, 8.0) / 8.0;
    oColour = mix(oColour, c1, bvec4(p.y >= 16));
    oColour = mix(oColour, c2, bvec4(p.y >= 32));
    oColour = mix(oColour, c3, bvec4(p.y >= 48));
    oColour = mix(oColour, c4, bvec4(p.y >= 64));
    oColour = mix(oColour, c5, bvec4(p.y >= 80));
    oColour = mix(oColour, c6, bvec4(p.y >= 96));
    oColour = mix(oColour, c7, bvec4(p.y >= 112));
}
