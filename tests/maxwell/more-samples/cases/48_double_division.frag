#version 450
layout(location = 0) out vec4 oColour;
void main() {
    ivec2 p = ivec2(gl_FragCoord.xy);
    vec2 st = vec2(p.x >> 2, p.y >> 2 & 3) / vec2(32.0, 4.0) + 5.0 / 512.0;
    double d = double(st.x) * 8.0lf + 1.0lf, e = double(st.y) * 3.0lf + 1.0lf;
    oColour = vec4(d / e * 0.1lf, 1.0lf / d, 0.0, 1.0);
    vec4 c1 = vec4(sqrt(d) * 0.25lf, inversesqrt(e), 0.0, 1.0);
    vec4 c2 = vec4(normalize(dvec3(d, e, 2.0lf)), 1.0);
    vec4 c3 = vec4(length(dvec2(d, e)) * 0.1lf, mod(d, 2.3lf) * 0.4lf, ldexp(d, -4), 1.0);
    oColour = mix(oColour, c1, bvec4(p.y >= 16));
    oColour = mix(oColour, c2, bvec4(p.y >= 32));
    oColour = mix(oColour, c3, bvec4(p.y >= 48));
}
