#version 450
layout(location = 0) out vec4 oColour;
layout(location = 0) flat in vec4 vColour;
void main() {
    ivec2 p = ivec2(gl_FragCoord.xy);
    oColour = vColour;
}
