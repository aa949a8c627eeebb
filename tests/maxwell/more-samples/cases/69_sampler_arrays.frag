#version 450
layout(std140, binding = 0) uniform Scene { mat4 mvp; mat4 model; vec4 eye; vec4 k[4]; ivec4 n; uvec4 bits; } u;
layout(location = 0) out vec4 oColour;
layout(binding = 0) uniform sampler2D maps[2];
void main() {
    ivec2 p = ivec2(gl_FragCoord.xy);
    vec2 st = vec2(p.x >> 2, p.y >> 2 & 3) / vec2(32.0, 4.0) + 5.0 / 512.0;
    int n = u.n.x - 2;
    vec4 sum = vec4(0.0);
    for (int m = 0; m <= n; m++) sum += 0.5 * textureLodOffset(maps[m], st, 0.0, ivec2(2, 1));
    oColour = texture(maps[n], st);
    vec4 c1 = textureLod(maps[1 - n], st, 2.0);
    vec4 c2 = texelFetch(maps[n], ivec2(st * 16.0), 0);
    vec4 c3 = textureGather(maps[1 - n], st, 2);
    vec4 c4 = textureGrad(maps[1 - n], st, vec2(0.0625, 0.0), vec2(0.0));
    vec4 c5 = textureGatherOffsets(maps[n], st, ivec2[](ivec2(1, 2), ivec2(-3, 0), ivec2(0, 4), ivec2(2, -1)));
    vec4 c6 = vec4(textureQueryLod(maps[1 - n], gl_FragCoord.xy / 16.0).y / 4.0, 0.0, 0.0, 1.0);
    vec4 c7 = sum;
    oColour = mix(oColour, c1, bvec4(p.y >= 16));
    oColour = mix(oColour, c2, bvec4(p.y >= 32));
    oColour = mix(oColour, c3, bvec4(p.y >= 48));
    oColour = mix(oColour, c4, bvec4(p.y >= 64));
    oColour = mix(oColour, c5, bvec4(p.y >= 80));
    oColour = mix(oColour, c6, bvec4(p.y >= 96));
    oColour = mix(oColour, c7, bvec4(p.y >= 112));
}
