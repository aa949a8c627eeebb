#version 450
layout(binding = 0) uniform sampler2D tex0;
layout(binding = 2) uniform sampler2DArray tex2;
layout(binding = 3) uniform samplerCube tex3;
layout(binding = 4) uniform sampler3D tex4;
layout(binding = 5) uniform sampler2DShadow tex5;
layout(location = 0) out vec4 oColour;
void main() {
    ivec2 p = ivec2(gl_FragCoord.xy);
    vec2 st = vec2(p.x >> 2, p.y >> 2 & 3) / vec2(32.0, 4.0) + 5.0 / 512.0;
    vec2 dx = vec2(float(1 << (p.x >> 5)) / 64.0, 0.0), dy = vec2(0.0, 1.0 / 64.0);
    oColour = textureGrad(tex3, vec3(st * 2.0 - 1.0, 0.6), dx.xyx, dy.xyy);
    vec4 c1 = textureGrad(tex4, vec3(st, st.x), dx.xyx, dy.xyy);
    vec4 c2 = textureGradOffset(tex4, vec3(st, 0.3), dx.xyx, dy.xyy, ivec3(1, 2, -1));
    vec4 c3 = textureGrad(tex2, vec3(st, p.x >> 5), dx, dy);
    vec4 c4 = textureGradOffset(tex2, vec3(st, p.x & 3), dx, dy, ivec2(-2, 3));
    vec4 c5 = textureGradOffset(tex0, st, dx, dy, ivec2(5, -6));
    vec4 c6 = textureProjGrad(tex0, vec3(st, 2.0), dy, dx);
    vec4 c7 = vec4(textureGrad(tex5, vec3(st, 0.5), dx, dy), textureGradOffset(tex5, vec3(st, st.x), dx, dy, ivec2(1, -2)), 0.0, 1.0);
    oColour = mix(oColour, c1, bvec4(p.y >= 16));
    oColour = mix(oColour, c2, bvec4(p.y >= 32));
    oColour = mix(oColour, c3, bvec4(p.y >= 48));
    oColour = mix(oColour, c4, bvec4(p.y >= 64));
    oColour = mix(oColour, c5, bvec4(p.y >= 80));
    oColour = mix(oColour, c6, bvec4(p.y >= 96));
    oColour = mix(oColour, c7, bvec4(p.y >= 112));
}
