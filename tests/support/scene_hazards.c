/* Counts the hazards of a random draw. It reads what the draw is given, not what the generator meant to give. */
#include "scene_maker.h"

enum { MAGNITUDE = 0x7fffffff, INFINITE = 0x7f800000, LEAST_NORMAL = 0x00800000, TWO_TO_20 = 0x49800000 };

static uint32_t magnitude(const void *words, size_t index) {
    uint32_t bits;
    memcpy(&bits, (const uint8_t *)words + 4 * index, sizeof bits);
    return bits & MAGNITUDE;
}

static void look_at_floats(const void *words, size_t count, bool found[HAZARD_COUNT]) {
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = magnitude(words, i);
        found[HAZARD_NAN] |= bits > INFINITE;
        found[HAZARD_INFINITY] |= bits == INFINITE;
        found[HAZARD_DENORMAL] |= bits && bits < LEAST_NORMAL;
    }
}

static void look_at_vertices(const made_draw *d, bool found[HAZARD_COUNT]) {
    size_t stride = d->streams[0].stride;
    for (size_t i = 0; i < d->vertex_count; i++) {
        const uint8_t *v = (const uint8_t *)d->vertices + i * stride;
        for (const gr_vertex_attribute *a = d->attributes; a <= d->attributes + AT_UV; a++)
            if (a->type == GR_ATTRIBUTE_F32) look_at_floats(v + a->offset, a->components, found);
        if (d->desc.fixed_transform) continue;
        for (size_t axis = 0; axis < 2; axis++)
            found[HAZARD_HUGE] |= magnitude(v, axis) >= TWO_TO_20 && magnitude(v, axis) < INFINITE;
        found[HAZARD_DEGENERATE] |= magnitude(v, 3) == 0 || (i && memcmp(v, v - stride, 4 * sizeof(float)) == 0);
    }
}

static bool is_target(const gr_framebuffer *framebuffer, gr_texture texture) {
    bool found = framebuffer->depth.texture.id == texture.id;
    for (size_t i = 0; i < GR_MAX_TARGETS; i++) found |= framebuffer->color[i].texture.id == texture.id;
    return found && texture.id;
}

static void look_at_stage(const made_draw *d, const gr_stage_desc *stage, bool found[HAZARD_COUNT]) {
    for (size_t i = 0; i < stage->texture_count; i++)
        found[HAZARD_FEEDBACK] |= is_target(&d->desc.framebuffer, stage->textures[i].texture);
}

void maker_count_hazards(maker *m, const made_draw *d) {
    bool found[HAZARD_COUNT] = {[HAZARD_ATOMIC] = d->fragment_shader.shares_atomics};
    look_at_vertices(d, found);
    look_at_stage(d, &d->desc.vertex, found);
    look_at_stage(d, &d->desc.fragment, found);
    for (size_t i = 0; i < HAZARD_COUNT; i++) m->result.hazards[i] += found[i];
}
