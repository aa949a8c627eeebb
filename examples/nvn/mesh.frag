#version 460
// Sunlight with a shadow, light from the sky, a highlight and haze.
layout(location = 0) in vec3 normal;
layout(location = 1) in vec3 in_shadow_map;
layout(location = 2) in vec3 to_eye;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec4 color;
layout(binding = 0) uniform sampler2D tiles;
layout(binding = 1) uniform sampler2DShadow shadow_map;
layout(location = 0) out vec4 result;

const vec3 to_light = normalize(vec3(-0.6, 0.8, 0.35)), haze = vec3(0.35, 0.5, 0.8);

void main() {
    vec3 n = normalize(normal);
    vec3 surface = mix(texture(tiles, uv).rgb, vec3(1.0), 0.6 * color.a) * color.rgb;
    float sun = max(dot(n, to_light), 0.0) * texture(shadow_map, in_shadow_map);
    float highlight = pow(max(dot(n, normalize(to_light + normalize(to_eye))), 0.0), 60.0) * color.a;
    vec3 light = surface * (haze * (0.4 + 0.25 * n.y) + vec3(2.4, 2.0, 1.5) * sun) + 5.0 * highlight * sun;
    result = vec4(mix(light, haze, smoothstep(9.0, 28.0, length(to_eye))), 1.0);
}
