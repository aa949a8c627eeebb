#version 460
layout(location = 0) in vec4 half_written;
layout(location = 1) in vec4 unwritten;
layout(location = 0) out vec4 color;
void main() { color = (int(gl_FragCoord.x) & 4) == 0 ? half_written : unwritten; }
