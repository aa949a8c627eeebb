#version 460
// Darkens the corners, and brings the light into the display's range.
layout(location = 0) in vec2 uv;
layout(binding = 0) uniform sampler2D scene;
layout(location = 0) out vec4 result;

void main() {
    vec3 light = texture(scene, uv).rgb * (1.0 - 1.3 * dot(uv - 0.5, uv - 0.5));
    result = vec4(1.0 - exp(-light), 1.0);
}
