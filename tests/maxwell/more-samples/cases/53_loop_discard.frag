#version 450
layout(std430, binding = 0) readonly buffer Source { uint w[512]; float f[512]; } src;
layout(location = 0) out vec4 oColour;
void main() {
    ivec2 p = ivec2(gl_FragCoord.xy);
    uint v = src.w[(p.y >> 3) * 16 + (p.x >> 3)], sum = 0u;
    gl_FragDepth = float(v >> 24) / 200.0;
    for (uint m = 0u; m < (v & 7u); m++) {
        uint d = v >> (m * 4u + 3u) & 15u;
        if (d == 3u) discard;
        if (d == 4u) continue;
        for (uint n = 0u; n < d; n++) {
            if (sum + n == 37u && (p.x & 1) == 0) discard;
            if (sum == 11u) { oColour = vec4(1.0, 0.0, 1.0, 0.5); return; }
        }
        sum += d;
    }
    oColour = vec4(vec3(sum) / vec3(64.0, 128.0, 255.0), 1.0);
}
