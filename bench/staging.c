#include "staging.h"

#include "angles.h"
#include "assets.h"
#include "support.h"

#include <math.h>
#include <string.h>

static const float NEAR = 1.0f, FAR = 100.0f;

void project(const scene *s, vertex_uniforms *v) {
    float aspect = (float)s->width / (float)s->height;
    for (int j = 0; j < 4; j++) {
        v->to_clip[0][j] = v->to_world[0][j] * FOCAL / aspect;
        v->to_clip[1][j] = v->to_world[1][j] * FOCAL;
        v->to_clip[2][j] = (-v->to_world[2][j] - (j == 3 ? NEAR : 0)) * FAR / (FAR - NEAR);
        v->to_clip[3][j] = -v->to_world[2][j];
    }
}

draw solid_draw(program p, uint32_t item) {
    draw d = {.program = p,
              .depth = DEPTH_TEST_AND_WRITE,
              .cull = true,
              .vertex = {.uv_transform = {1, 1, 0, 0}, .light = {-0.48f, 0.6f, 0.64f}},
              .fragment = {.light = {-0.48f, 0.6f, 0.64f}, .eye = {0, 0, 0, 24}}};
    for (uint32_t c = 0; c < 4; c++)
        d.vertex.color[c] = d.fragment.color[c] = c == 3 ? 1 : 0.5f + 0.5f * scatter(item, 20 + c);
    return d;
}

void begin_scene(scene *s, uint32_t width, uint32_t height, uint32_t draws, uint32_t program_mask) {
    *s = (scene){.width = width,
                 .height = height,
                 .has_depth = true,
                 .clear_color = {20 / 255.0f, 31 / 255.0f, 51 / 255.0f, 1},
                 .program_mask = program_mask,
                 .draws = allocate(draws, sizeof(draw)),
                 .draw_count = draws};
    vertex_uniforms unmoved = {.to_world = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    project(s, &unmoved);
    memcpy(s->projection, unmoved.to_clip, sizeof s->projection);
}

void add_mesh(scene *s, mesh m) { s->meshes[s->mesh_count++] = m; }

void add_textures(scene *s, uint32_t count, uint32_t size) {
    for (; count--; s->texture_count++) s->textures[s->texture_count] = texture_pattern(size, s->texture_count);
}

transform placed(float x, float y, float z, float size, float yaw, float pitch) {
    float sy = size * sine_of(yaw), cy = size * cosine_of(yaw), sp = sine_of(pitch), cp = cosine_of(pitch);
    return (transform){{{cy, sy * sp, sy * cp, x}, {0, size * cp, -size * sp, y}, {-sy, cy * sp, cy * cp, z}}};
}

transform seen_from(float x, float y, float z, float yaw, float pitch) {
    transform eye = placed(x, y, z, 1, yaw, pitch), view = {0};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            view.rows[i][j] = eye.rows[j][i];
            view.rows[i][3] -= eye.rows[j][i] * eye.rows[j][3];
        }
    return view;
}

transform combined(transform outer, transform inner) {
    transform t = {0};
    for (int i = 0; i < 3; i++) {
        t.rows[i][3] = outer.rows[i][3];
        for (int j = 0; j < 4; j++)
            for (int k = 0; k < 3; k++) t.rows[i][j] += outer.rows[i][k] * inner.rows[k][j];
    }
    return t;
}

void set_transform(const scene *s, draw *d, transform to_eye) {
    memcpy(d->vertex.to_world, to_eye.rows, sizeof to_eye.rows);
    project(s, &d->vertex);
}
