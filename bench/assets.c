#include "assets.h"

#include "angles.h"
#include "support.h"

#include <math.h>
#include <stdlib.h>

static const float TURN = 6.2831853f;

float scatter(uint32_t item, uint32_t property) {
    uint32_t x = item * 0x9e3779b9u + property * 0x85ebca6bu + 1;
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return (float)((x ^ (x >> 16)) >> 8) * 0x1p-24f;
}

/* Seen from outside, u runs to the right and v upward. */
typedef vertex surface(float u, float v, uint32_t patch);

static mesh mesh_of_patches(surface *point, uint32_t patches, uint32_t columns, uint32_t rows) {
    uint32_t stride = columns + 1, vertex_count = patches * stride * (rows + 1);
    if (vertex_count > UINT16_MAX) die("a mesh of %u vertices needs more than 16-bit indices", vertex_count);
    mesh m = {.vertices = allocate(vertex_count, sizeof(vertex)),
              .indices = allocate((size_t)patches * columns * rows * 6, sizeof(uint16_t))};
    const uint32_t corners[6] = {0, 1, stride, stride, 1, stride + 1};
    for (uint32_t patch = 0; patch < patches; patch++)
        for (uint32_t y = 0; y <= rows; y++)
            for (uint32_t x = 0; x <= columns; x++) {
                for (int i = 0; i < 6 && x < columns && y < rows; i++)
                    m.indices[m.index_count++] = (uint16_t)(m.vertex_count + corners[i]);
                m.vertices[m.vertex_count++] = point((float)x / (float)columns, (float)y / (float)rows, patch);
            }
    return m;
}

static vertex square_point(float u, float v, uint32_t patch) {
    (void)patch;
    return (vertex){{2 * u - 1, 2 * v - 1, 0}, {0, 0, 1}, {u, v}};
}

static vertex cube_point(float u, float v, uint32_t patch) {
    uint32_t axis = patch / 2;
    float side = patch % 2 ? -1.0f : 1.0f;
    vertex p = {.uv = {u, v}};
    p.position[axis] = p.normal[axis] = side;
    p.position[(axis + 1) % 3] = (2 * u - 1) * side;
    p.position[(axis + 2) % 3] = 2 * v - 1;
    return p;
}

static vertex sphere_point(float u, float v, uint32_t patch) {
    (void)patch;
    float ring = sine_of(v * TURN / 2), x = ring * sine_of(u * TURN), y = -cosine_of(v * TURN / 2),
          z = ring * cosine_of(u * TURN);
    return (vertex){{x, y, z}, {x, y, z}, {2 * u, v}};
}

static vertex torus_point(float u, float v, uint32_t patch) {
    (void)patch;
    float s = sine_of(u * TURN), c = cosine_of(u * TURN), out = cosine_of(v * TURN), up = sine_of(v * TURN),
          ring = 0.7f + 0.3f * out;
    return (vertex){{ring * s, 0.3f * up, ring * c}, {out * s, up, out * c}, {2 * u, v}};
}

mesh mesh_square(void) { return mesh_of_patches(square_point, 1, 1, 1); }
mesh mesh_grid(uint32_t columns, uint32_t rows) { return mesh_of_patches(square_point, 1, columns, rows); }
mesh mesh_cube(void) { return mesh_of_patches(cube_point, 6, 1, 1); }
mesh mesh_sphere(uint32_t columns, uint32_t rows) { return mesh_of_patches(sphere_point, 1, columns, rows); }
mesh mesh_torus(uint32_t columns, uint32_t rows) { return mesh_of_patches(torus_point, 1, columns, rows); }

static uint32_t pattern_texel(uint32_t x, uint32_t y, uint32_t size, uint32_t seed) {
    float u = (float)x / (float)size, v = (float)y / (float)size;
    uint32_t tile = x * 8 / size * 8 + y * 8 / size + 64 * seed;
    float wave = sine_of(TURN * (u * (float)(3 + seed % 5) + 0.3f * sine_of(TURN * 2 * v)));
    float shade = 0.8f + 0.12f * wave + 0.08f * scatter(y * size + x, seed);
    uint32_t texel = (uint32_t)(150 + 100 * wave * sine_of(TURN * v * 3)) << 24;
    for (uint32_t c = 0; c < 3; c++) texel |= (uint32_t)(shade * (70 + 185 * scatter(tile, c))) << (8 * c);
    return texel;
}

static uint32_t light_texel(uint32_t x, uint32_t y, uint32_t size, uint32_t seed) {
    (void)seed;
    float pool = sine_of(TURN / 2 * (float)x / (float)size) * sine_of(TURN / 2 * (float)y / (float)size);
    return 0xff000000u | 0x010101u * (uint32_t)(80 + 120 * pool);
}

static uint32_t plant_texel(uint32_t x, uint32_t y, uint32_t size, uint32_t seed) {
    float u = 2 * (float)x / (float)size - 1, v = (float)y / (float)size - 0.03f;
    float leaf = fabsf(cosine_of(7 * angle_of(u, v))), reach = 0.3f + 0.6f * leaf - length_of(u, v);
    float alpha = fminf(fmaxf(0.5f + 30 * fminf(reach, v), 0), 1);
    uint32_t green = (uint32_t)(110 + 110 * leaf + 30 * scatter(y * size + x, seed));
    return (uint32_t)(255 * alpha) << 24 | green / 3 << 16 | green << 8 | green / 5;
}

static uint32_t *halve(const uint32_t *texels, size_t size) {
    uint32_t *half = allocate(size * size / 4, sizeof *half);
    for (size_t y = 0; y < size / 2; y++)
        for (size_t x = 0; x < size / 2; x++) {
            const uint32_t *block = &texels[2 * y * size + 2 * x];
            for (uint32_t shift = 0; shift < 32; shift += 8) {
                uint32_t sum = 2;
                for (size_t i = 0; i < 4; i++) sum += block[i / 2 * size + i % 2] >> shift & 255;
                half[y * size / 2 + x] |= sum / 4 << shift;
            }
        }
    return half;
}

typedef uint32_t painter(uint32_t x, uint32_t y, uint32_t size, uint32_t seed);

static texture paint(painter *texel, uint32_t size, uint32_t seed) {
    texture t = {.size = size, .level_count = 1, .levels = {allocate((size_t)size * size, sizeof(uint32_t))}};
    for (uint32_t y = 0; y < size; y++)
        for (uint32_t x = 0; x < size; x++) t.levels[0][y * size + x] = texel(x, y, size, seed);
    for (; size > 1; size /= 2, t.level_count++) t.levels[t.level_count] = halve(t.levels[t.level_count - 1], size);
    return t;
}

texture texture_pattern(uint32_t size, uint32_t seed) { return paint(pattern_texel, size, seed); }
texture texture_light_map(uint32_t size) { return paint(light_texel, size, 0); }
texture texture_plant(uint32_t size) { return paint(plant_texel, size, 0); }

void scene_free_assets(scene *s) {
    for (mesh *m = s->meshes; m < s->meshes + s->mesh_count; m++) {
        free(m->vertices);
        free(m->indices);
        m->vertices = NULL;
        m->indices = NULL;
    }
    for (texture *t = s->textures; t < s->textures + s->texture_count; t++)
        for (uint32_t level = 0; level < t->level_count; level++) {
            free(t->levels[level]);
            t->levels[level] = NULL;
        }
}
