#version 450
layout(location = 0) in vec4 aPos;
layout(location = 2) in vec2 aUV;
layout(location = 0) out vec2 vUV;
layout(location = 1) noperspective out vec2 vLinear;
void main() {
    gl_Position = aPos * (1.0 + aUV.x * 0.5);
    vUV = vLinear = aUV;
}
