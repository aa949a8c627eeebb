#version 460
layout(location = 0) out vec4 color;
void main() {
    float helper = float(gl_HelperInvocation);
    color = vec4(helper, dFdxFine(helper), gl_PointCoord);
}
