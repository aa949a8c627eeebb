#version 450
layout(std140, binding = 0) uniform Scene { mat4 mvp; mat4 model; vec4 eye; vec4 k[4]; ivec4 n; uvec4 bits; } u;
layout(location = 0) out vec4 oColour;
void main() {
    ivec2 p = ivec2(gl_FragCoord.xy);
    vec2 st = vec2(p.x >> 2, p.y >> 2 & 3) / vec2(32.0, 4.0) + 5.0 / 512.0;
    float x = st.x * 8.0 - 4.0, y = st.y * 2.0 - 1.0;
    oColour = vec4(atan(x) * 0.3 + 0.5, atan(y, x) * 0.15 + 0.5, asin(x * 0.24) * 0.3 + 0.5, acos(x * 0.24) * 0.3);
    vec4 c1 = vec4(sinh(x) * 0.02 + 0.5, cosh(x) * 0.03, tanh(x) * 0.5 + 0.5, tan(x * 0.3) * 0.2 + 0.5);
    vec4 c2 = vec4(asinh(x) * 0.2 + 0.5, acosh(x + 5.0) * 0.3, atanh(x * 0.2) * 0.4 + 0.5, exp(-abs(x)));
    vec4 c3 = vec4(log(x + 5.0) * 0.4, smoothstep(-2.0, 3.0, x), sin(x * 25.0) * 0.5 + 0.5, cos(-abs(x)) * 0.5 + 0.5);
    vec4 c4 = vec4(refract(normalize(vec3(x, y, -2.0)), vec3(0.0, 0.0, 1.0), 0.8) * 0.5 + 0.5, 1.0);
    vec4 c5 = vec4(faceforward(vec3(0.3), reflect(vec3(x, y, 1.0), vec3(0.6, 0.8, 0.0)), vec3(1.0, 0.1, 0.0)) + 0.5, 1.0);
    vec4 c6 = inverse(u.model + mat4(x * 0.1 + 1.0))[1] * 0.5 + 0.5;
    vec4 c7 = vec4(determinant(mat3(u.model) * (1.0 + x * 0.1)) * 0.3, clamp(1.0 / -x, 0.0, 1.0), sqrt(abs(y)), 1.0);
    oColour = mix(oColour, c1, bvec4(p.y >= 16));
    oColour = mix(oColour, c2, bvec4(p.y >= 32));
    oColour = mix(oColour, c3, bvec4(p.y >= 48));
    oColour = mix(oColour, c4, bvec4(p.y >= 64));
    oColour = mix(oColour, c5, bvec4(p.y >= 80));
    oColour = mix(oColour, c6, bvec4(p.y >= 96));
    oColour = mix(oColour, c7, bvec4(p.y >= 112));
}
