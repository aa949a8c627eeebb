#version 460
layout(early_fragment_tests) in;
layout(std430, binding = 3) buffer Counts { uint fragments; };
layout(location = 0) out vec4 color;
void main() {
    atomicAdd(fragments, 1u);
    color = vec4(1);
}
