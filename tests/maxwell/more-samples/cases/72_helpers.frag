#version 450
layout(location = 0) out vec4 oColour;
void main() {
    ivec2 p = ivec2(gl_FragCoord.xy);
    float h = float(gl_HelperInvocation), f = float((p.x & 7) * (p.y & 7));
    oColour = vec4(abs(dFdxFine(h)) + 0.5 * abs(dFdyFine(h)), dFdxFine(f) / 16.0, dFdyCoarse(float(p.y * p.y)) / 256.0, 1.0 - fwidthFine(f) / 64.0);
}
