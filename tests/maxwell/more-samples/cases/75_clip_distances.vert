#version 450
layout(std140, binding = 0) uniform Scene { mat4 mvp; mat4 model; vec4 eye; vec4 k[4]; ivec4 n; uvec4 bits; } u;
layout(location = 0) in vec4 aPos;
layout(location = 2) in vec2 aUV;
layout(location = 0) flat out vec2 vUV;
out float gl_ClipDistance[3];
void main() {
    gl_Position = aPos;
    gl_PointSize = 3.0;
    for (int n = 0; n < u.n.x; n++) gl_ClipDistance[n] = aUV.x + float(n) + 1.0;
    vUV = aUV;
}
