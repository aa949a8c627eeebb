/* Turning shapes over a floor, under a sun that moves. */
#include "angles.h"
#include "assets.h"
#include "staging.h"

#include <math.h>
#include <string.h>

enum { SHAPES = 3, SIDE = 10, CASTERS = SIDE * SIDE };

void build_shadows(scene *s) {
    begin_scene(s, 1920, 1080, 2 * CASTERS + 1, 1 << PROGRAM_CASTER | 1 << PROGRAM_SHADOWED);
    s->samples = 4;
    s->shadow_size = 2048;
    s->shadow_draw_count = CASTERS;
    add_mesh(s, mesh_cube());
    add_mesh(s, mesh_sphere(32, 16));
    add_mesh(s, mesh_torus(32, 16));
    add_mesh(s, mesh_grid(8, 8));
    add_textures(s, SHAPES + 1, 512);
}

/* From near to far. The item after the casters is the floor. */
static transform place_item(uint32_t i, float time) {
    if (i == CASTERS) return placed(0, 0, 0, 20, 0, -QUARTER_TURN);
    uint32_t column = i % SIDE, row = i / SIDE;
    float phase = 6.28f * scatter(i, 0) + time;
    return placed(3.4f * ((float)column - 4.5f), 1.5f + scatter(i, 1), 3.4f * (4.5f - (float)row),
                  i % SHAPES ? 1.1f : 0.7f, phase, 0.7f * phase);
}

void animate_shadows(scene *s, uint32_t frame) {
    /* The sun sees a box 56 units wide and 80 deep. The look-up is moved towards it, so that no face shades itself. */
    static const transform sun_to_clip = {{{1 / 28.0f, 0, 0, 0}, {0, 1 / 28.0f, 0, 0}, {0, 0, -1 / 80.0f, 0.5f}}};
    static const transform clip_to_map = {{{0.5f, 0, 0, 0.5f}, {0, -0.5f, 0, 0.5f}, {0, 0, 1, -0.002f}}};
    float time = 0.03f * (float)frame, sun_yaw = 1 + 0.3f * sine_of(time), sun_pitch = -0.9f;
    transform view = seen_from(0, 17, 22, 0, -0.72f);
    transform sun = combined(sun_to_clip, seen_from(0, 0, 0, sun_yaw, sun_pitch));
    transform sun_to_eye = combined(view, placed(0, 0, 0, 1, sun_yaw, sun_pitch));
    for (uint32_t i = 0; i <= CASTERS; i++) {
        transform at = place_item(i, time), to_sun = combined(sun, at), to_map = combined(clip_to_map, to_sun);
        draw *d = &s->draws[CASTERS + i];
        *d = solid_draw(PROGRAM_SHADOWED, i);
        d->mesh = d->textures[0] = i == CASTERS ? SHAPES : i % SHAPES;
        set_transform(s, d, combined(view, at));
        memcpy(d->vertex.to_shadow, to_map.rows, sizeof to_map.rows);
        for (int c = 0; c < 3; c++) d->fragment.light[c] = sun_to_eye.rows[c][2];
        if (i == CASTERS) {
            d->vertex.uv_transform[0] = d->vertex.uv_transform[1] = 4;
            continue;
        }
        draw *caster = &s->draws[i];
        *caster = solid_draw(PROGRAM_CASTER, i);
        caster->mesh = d->mesh;
        memcpy(caster->vertex.to_clip, to_sun.rows, sizeof to_sun.rows);
        caster->vertex.to_clip[3][3] = 1;
    }
}
