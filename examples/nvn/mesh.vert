#version 460
// Bends a grid into the floor or into rings, and projects it for the eye or for the light.
layout(location = 0) in vec2 grid;
layout(location = 1) in vec4 ring; // x, z, turn, size
layout(location = 2) in vec4 tint;
layout(std140, binding = 0) uniform Pass { float is_ring, for_light; };
layout(location = 0) out vec3 normal;
layout(location = 1) out vec3 in_shadow_map;
layout(location = 2) out vec3 to_eye;
layout(location = 3) out vec2 uv;
layout(location = 4) out vec4 color;

const vec3 eye = vec3(0.0, 3.4, 7.0), to_light = normalize(vec3(-0.6, 0.8, 0.35));

vec3 seen_from(vec3 back, vec3 p) {
    vec3 right = normalize(cross(vec3(0.0, 1.0, 0.0), back));
    return vec3(dot(p, right), dot(p, cross(back, right)), -dot(p, back));
}

void main() {
    vec3 p = vec3(grid.x - 0.5, 0.0, 0.5 - grid.y) * 60.0;
    normal = vec3(0.0, 1.0, 0.0);
    uv = grid * 24.0;
    color = vec4(1.0, 1.0, 1.0, 0.0);
    if (is_ring > 0.5) {
        vec2 angle = grid * 6.2831853;
        vec3 side = vec3(cos(ring.z), 0.0, sin(ring.z));
        vec3 spoke = side * cos(angle.x) + vec3(0.0, sin(angle.x), 0.0);
        normal = spoke * cos(angle.y) + vec3(-side.z, 0.0, side.x) * sin(angle.y);
        p = vec3(ring.x, 0.0, ring.y) + (spoke + normal * 0.36 + vec3(0.0, 1.36, 0.0)) * ring.w;
        uv = grid * vec2(6.0, 2.0);
        color = tint;
    }
    vec3 lit = seen_from(to_light, p) * vec3(0.17, 0.17, 0.02) + vec3(0.0, 0.0, 0.5);
    vec3 seen = seen_from(normalize(eye - vec3(0.0, 0.7, 0.0)), p - eye);
    in_shadow_map = vec3(0.5 + 0.5 * lit.x, 0.5 - 0.5 * lit.y, lit.z);
    to_eye = eye - p;
    gl_Position = for_light > 0.5 ? vec4(lit, 1.0) : vec4(seen.x * 1.575, seen.y * 2.8, seen.z * 1.005 - 0.5, seen.z);
}
