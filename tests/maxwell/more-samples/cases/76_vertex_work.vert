#version 450
#extension GL_ARB_shader_draw_parameters : require
layout(std430, binding = 0) readonly buffer Source { uint w[512]; float f[512]; } src;
layout(binding = 0) uniform sampler2D tex0;
layout(binding = 2) uniform sampler2DArray tex2;
layout(binding = 3) uniform samplerCube tex3;
layout(binding = 4) uniform sampler3D tex4;
layout(binding = 5) uniform sampler2DShadow tex5;
layout(binding = 0, rgba8) uniform image2D image0;
layout(location = 0) in vec4 aPos;
layout(location = 4) in uvec4 aBones;
layout(location = 0) flat out vec4 vColour;
void main() {
    int id = gl_InstanceID + gl_BaseInstanceARB + gl_DrawIDARB;
    vec2 cell = vec2(id & 3, id >> 2), st = cell / 4.0 + 0.04;
    gl_Position = vec4(aPos.xy * 0.25 + cell * 0.5 - 0.75, 0.5, 1.0);
    vec4 taps[6];
    taps[0] = texture(tex0, st);
    taps[1] = textureLod(tex3, vec3(st - 0.5, 0.4), 0.0);
    taps[2] = textureGather(tex2, vec3(st, 1.0));
    taps[3] = textureGrad(tex0, st, vec2(0.125, 0.0), vec2(0.0));
    taps[4] = vec4(texture(tex5, vec3(st, 0.5)), texture(tex4, st.xyx).gba);
    taps[5] = imageLoad(image0, ivec2(cell) + ivec2(aBones.xy));
    vColour = taps[id % 6];
    for (int n = 0; n < id; n++) {
        if (src.f[n + id] > 0.9) break;
        vColour = vColour.gbra;
    }
}
