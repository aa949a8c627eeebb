#version 460
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 color;
layout(location = 2) in vec2 shift;
layout(location = 0) out vec4 tint;
void main() {
    gl_Position = position + vec4(shift, 0, 0);
    tint = color;
}
