#version 450
layout(location = 0) out vec4 oColour;
layout(location = 0) in vec2 vUV;
layout(location = 1) noperspective in vec2 vLinear;
void main() {
    ivec2 p = ivec2(gl_FragCoord.xy);
    oColour = vec4(interpolateAtOffset(vUV, vec2(0.25, 0.0)) - vUV, 0.0, 1.0) * 100.0 + 0.5;
    vec4 c1 = vec4(interpolateAtOffset(vUV, vec2(p.x >> 3, 8.0) / 16.0 - 0.5) - vUV, 0.0, 1.0) * 100.0 + 0.5;
    vec4 c2 = vec4(interpolateAtCentroid(vUV) - vUV, 0.0, 1.0) * 100.0 + 0.5;
    vec4 c3 = vec4(interpolateAtOffset(vLinear, vec2(-0.5, 0.0)) - vLinear, 0.0, 1.0) * 100.0 + 0.5;
    oColour = mix(oColour, c1, bvec4(p.y >= 16));
    oColour = mix(oColour, c2, bvec4(p.y >= 32));
    oColour = mix(oColour, c3, bvec4(p.y >= 48));
}
