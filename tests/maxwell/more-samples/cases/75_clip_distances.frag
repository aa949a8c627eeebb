#version 450
layout(location = 0) out vec4 oColour;
layout(location = 0) flat in vec2 vUV;
void main() {
    ivec2 p = ivec2(gl_FragCoord.xy);
    oColour = vec4(vUV, 0.5, 1.0);
}
