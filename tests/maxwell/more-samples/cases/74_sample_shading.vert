#version 450
layout(location = 0) in vec4 aPos;
layout(location = 2) in vec2 aUV;
layout(location = 0) sample out vec2 vUV;
void main() {
    gl_Position = aPos;
    vUV = aUV;
}
