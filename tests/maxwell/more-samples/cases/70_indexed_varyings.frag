#version 450
layout(std140, binding = 0) uniform Scene { mat4 mvp; mat4 model; vec4 eye; vec4 k[4]; ivec4 n; uvec4 bits; } u;
layout(location = 0) out vec4 oColour;
layout(location = 0) in vec4 vRows[4];
layout(location = 4) flat in vec4 vFlat[2];
layout(location = 6) in mat2 vMatrix;
layout(location = 8, component = 0) in float vOne;
layout(location = 8, component = 2) in vec2 vTwo;
void main() {
    ivec2 p = ivec2(gl_FragCoord.xy);
    oColour = vRows[p.x >> 5];
    vec4 c1 = vFlat[p.x >> 6];
    vec4 c2 = vec4(vMatrix[p.x >> 6], vOne, vTwo.y);
    vec4 c3 = vRows[u.n.x - 1].wzyx;
    oColour = mix(oColour, c1, bvec4(p.y >= 16));
    oColour = mix(oColour, c2, bvec4(p.y >= 32));
    oColour = mix(oColour, c3, bvec4(p.y >= 48));
}
