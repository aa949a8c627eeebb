#version 460
// Writes half of location 0, and nothing of location 1.
layout(location = 0) in vec4 position;
layout(location = 0) out vec2 half_written;
void main() {
    gl_Position = position;
    half_written = vec2(0.25, 0.75);
}
