#version 450
layout(location = 0) in vec4 aPos;
void main() { gl_Position = aPos; }
