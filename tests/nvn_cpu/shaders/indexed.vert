#version 460
// Reads and writes attributes that a uniform chooses.
layout(location = 0) in vec4 inputs[2];
layout(location = 0) out vec4 outputs[2];
layout(std140, binding = 0) uniform Choice { int from; int to; };
void main() {
    gl_Position = vec4(0, 0, 0, 1);
    outputs[0] = outputs[1] = vec4(9);
    outputs[to] = inputs[from];
}
