#version 460
// A point in column gl_VertexID and row gl_InstanceID of an 8x8 target.
layout(location = 0) out vec4 tint;
void main() {
    gl_Position = vec4((gl_VertexID + 0.5) / 4 - 1, 1 - (gl_InstanceID + 0.5) / 4, 0, 1);
    tint = vec4(gl_BaseVertex, gl_BaseInstance, gl_DrawID, 1);
}
