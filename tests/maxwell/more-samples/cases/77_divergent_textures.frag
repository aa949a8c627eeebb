#version 450
layout(binding = 0) uniform sampler2D tex0;
layout(binding = 1) uniform sampler2D tex1;
layout(location = 0) out vec4 oColour;
void main() {
    ivec2 p = ivec2(gl_FragCoord.xy);
    vec4 sum = vec4(0.0);
    int turns = 0;
    for (; turns < ((p.x >> 4) + (p.x & 1) & 3); turns++) {
        if ((p.y >> 4 & 1) == (turns & 1)) sum += textureLod(tex0, vec2(p >> 4) / 8.0, float(turns));
        else sum += texelFetch(tex1, (p >> 4) + turns, 0);
    }
    oColour = sum * 0.25 + texture(tex0, gl_FragCoord.xy / 8.0) * 0.25 + dFdx(float(turns)) / 32.0;
}
