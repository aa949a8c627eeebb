#version 450
layout(location = 0) out vec4 oColour;
void main() {
    ivec2 p = ivec2(gl_FragCoord.xy);
    gl_SampleMask[0] = (p.x >> 3 ^ p.y >> 3) & 3;
    oColour = vec4(float(gl_SampleMaskIn[0]) * 0.5, 0.25, 0.0, 1.0);
}
