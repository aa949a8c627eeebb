#version 450
layout(location = 0) out vec4 oColour;
layout(early_fragment_tests) in;
layout(location = 2) out vec4 oOther;
void main() {
    ivec2 p = ivec2(gl_FragCoord.xy);
    oOther = vec4(0.5);
    if ((p.x & 24) == 0) discard;
    oColour = vec4(gl_FrontFacing, gl_FragCoord.z, 0.25, 1.0);
}
