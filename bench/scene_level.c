/* A walk down a hall of equal bays, as a game of the fixed-function years would draw it: the solid pieces from near
 * to far, and then the plants. */
#include "angles.h"
#include "assets.h"
#include "staging.h"
#include "support.h"

#include <math.h>
#include <string.h>

enum { PANEL, BOX };
enum { FLOOR, CEILING, WALL, PILLAR, CRATE, LIGHT_MAP, PLANT };
enum { BAYS = 22, PLANTS = 8 };
static const float BAY_LENGTH = 4;

/* A row of `count` pieces of each bay, each `step` from the last. */
static const struct row {
    uint32_t mesh, texture, count;
    float x, y, step_x, step_y, size, quarter_yaws, quarter_pitches;
} rows[] = {
    {BOX, CRATE, 2, -3.2f, 0.5f, 6.4f, 0, 0.5f, 0.3f, 0},
    {BOX, PILLAR, 7, -5.5f, 0.6f, 0, 1.2f, 0.6f, 0, 0},
    {BOX, PILLAR, 7, 5.5f, 0.6f, 0, 1.2f, 0.6f, 0, 0},
    {PANEL, FLOOR, 5, -8, 0, 4, 0, 2, 0, -1},
    {PANEL, CEILING, 5, -8, 8, 4, 0, 2, 0, 1},
    {PANEL, WALL, 2, -10, 2, 0, 4, 2, 1, 0},
    {PANEL, WALL, 2, 10, 2, 0, 4, 2, -1, 0},
};

void build_level(scene *s) {
    uint32_t draws = PLANTS;
    for (size_t i = 0; i < COUNT_OF(rows); i++) draws += rows[i].count;
    begin_scene(s, 1920, 1080, BAYS * draws, 1 << PROGRAM_LEVEL | 1 << PROGRAM_CUTOUT);
    add_mesh(s, mesh_grid(4, 4));
    add_mesh(s, mesh_cube());
    add_textures(s, LIGHT_MAP, 512);
    s->textures[s->texture_count++] = texture_light_map(128);
    s->textures[s->texture_count++] = texture_plant(256);
    for (uint32_t i = 0; i < s->texture_count; i++)
        texture_compress(&s->textures[i], i == PLANT ? TEXELS_DXT5 : TEXELS_DXT1);
}

static draw piece(const scene *s, program p, uint32_t shape, uint32_t surface, transform to_eye) {
    draw d = solid_draw(p, surface);
    d.mesh = shape;
    d.textures[0] = surface;
    d.textures[1] = LIGHT_MAP;
    d.cull = p != PROGRAM_CUTOUT;
    memcpy(d.fragment.color, s->clear_color, sizeof s->clear_color);
    set_transform(s, &d, to_eye);
    return d;
}

void animate_level(scene *s, uint32_t frame) {
    float time = 0.03f * (float)frame;
    transform view = seen_from(sine_of(time), 2.6f, -3 + 2 * cosine_of(time), 0.15f * cosine_of(0.7f * time), -0.04f);
    draw *d = s->draws;
    for (uint32_t bay = 0; bay < BAYS; bay++)
        for (const struct row *r = rows; r < rows + COUNT_OF(rows); r++)
            for (uint32_t i = 0; i < r->count; i++) {
                transform at =
                    placed(r->x + (float)i * r->step_x, r->y + (float)i * r->step_y, -BAY_LENGTH * (float)(bay + 1),
                           r->size, r->quarter_yaws * QUARTER_TURN, r->quarter_pitches * QUARTER_TURN);
                *d++ = piece(s, PROGRAM_LEVEL, r->mesh, r->texture, combined(view, at));
            }
    for (uint32_t i = 0; i < BAYS * PLANTS; i++) {
        float size = 0.7f + 0.7f * scatter(i, 0), z = -6 - BAY_LENGTH * (float)i / PLANTS;
        transform at = placed(17 * (scatter(i, 1) - 0.5f), size, z, size, 2 * scatter(i, 2) - 1, 0);
        *d++ = piece(s, PROGRAM_CUTOUT, PANEL, PLANT, combined(view, at));
    }
}
