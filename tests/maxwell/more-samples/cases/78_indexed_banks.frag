#version 450
layout(std430, binding = 0) readonly buffer Source { uint w[512]; float f[512]; } src;
layout(location = 0) out vec4 oColour;
layout(std140, binding = 0) uniform Block { vec4 v[16]; } blocks[2];
void main() {
    ivec2 p = ivec2(gl_FragCoord.xy);
    int n = int(src.f[0] + 0.5);
    oColour = blocks[n].v[p.x >> 3];
    vec4 c1 = abs(blocks[1 - n].v[p.x >> 4]) * 0.4;
    vec4 c2 = blocks[n].v[5].wzyx;
    oColour = mix(oColour, c1, bvec4(p.y >= 16));
    oColour = mix(oColour, c2, bvec4(p.y >= 32));
}
