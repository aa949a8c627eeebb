#version 450
layout(std140, binding = 0) uniform Scene { mat4 mvp; mat4 model; vec4 eye; vec4 k[4]; ivec4 n; uvec4 bits; } u;
layout(std140, binding = 1) uniform Tables { vec4 palette[16]; mat4 bones[4]; ivec4 perm[4]; } t;
layout(location = 0) in vec4 aIn[4];
layout(location = 0) out vec4 vRows[4];
layout(location = 4) flat out vec4 vFlat[2];
layout(location = 6) out mat2 vMatrix;
layout(location = 8, component = 0) out float vOne;
layout(location = 8, component = 2) out vec2 vTwo;
void main() {
    gl_Position = aIn[0];
    for (int n = 0; n <= u.n.x; n++) vRows[(n + u.n.y) & 3] = abs(aIn[n]) * 0.7 + 0.05 * float(n);
    vFlat[gl_VertexID & 1] = t.palette[gl_VertexID];
    vFlat[~gl_VertexID & 1] = t.palette[gl_VertexID + 6];
    vMatrix = mat2(aIn[2].xy, aIn[2].yx);
    vOne = aIn[2].x;
    vTwo = aIn[2].xy;
}
