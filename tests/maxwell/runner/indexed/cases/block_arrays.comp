#version 460
// Arrays of blocks with run-time indices, part of which the compiler folds into an offset in the driver's bank.
// Built and run as the samples are. The answer is derived: 8 words of ssbo0, then every fourth word of ubo1.
layout(local_size_x = 8) in;
layout(std140, binding = 0) uniform Uniforms { uvec4 rows[8]; } uniforms[2];
layout(std430, binding = 0) buffer Storage { uint words[]; } storage[2];

void main() {
    uint one = gl_NumWorkGroups.x, i = gl_LocalInvocationIndex;
    storage[one].words[i] = storage[one - 1u].words[i];
    storage[one].words[8u + i] = uniforms[one].rows[i].x;
}
