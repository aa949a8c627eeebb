#version 450
layout(location = 0) out vec4 oColour;
layout(location = 0) sample in vec2 vUV;
void main() {
    ivec2 p = ivec2(gl_FragCoord.xy);
    oColour = vec4(float(gl_SampleID) + 0.25, gl_SamplePosition, 1.0) + vec4(interpolateAtSample(vUV, 0) - vUV, 0.0, 0.0) * 50.0;
}
