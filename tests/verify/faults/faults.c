#include "faults.h"

#include <math.h>
#include <string.h>

/* Defines a fault. Its body changes `step`. */
#define FAULT(name, step_kind)                                                                                         \
    static bool inject_##name(injection *in, gr_step *step);                                                           \
    const fault name = {#name, step_kind, inject_##name};                                                              \
    static bool inject_##name(__attribute__((unused)) injection *in, gr_step *step)

/* One that is a statement about the draw `d`, or about each of its fragment shader's textures `t`. */
#define DRAW_FAULT(name, change)                                                                                       \
    FAULT(name, GR_STEP_DRAW) {                                                                                        \
        gr_draw_desc *d = &step->draw;                                                                                 \
        change;                                                                                                        \
        return true;                                                                                                   \
    }
#define TEXTURE_FAULT(name, change)                                                                                    \
    FAULT(name, GR_STEP_DRAW) {                                                                                        \
        gr_stage_desc *stage = &step->draw.fragment;                                                                   \
        for (uint32_t i = 0; i < stage->texture_count; i++) {                                                          \
            gr_texture_binding *t = &in->textures[i];                                                                  \
            *t = stage->textures[i];                                                                                   \
            change;                                                                                                    \
        }                                                                                                              \
        stage->textures = in->textures;                                                                                \
        return true;                                                                                                   \
    }

static gr_blend_equation swapped(gr_blend_equation e) { return (gr_blend_equation){e.op, e.destination, e.source}; }

DRAW_FAULT(half_pixel_shift, d->raster.integer_centers ^= 1)
DRAW_FAULT(wrong_fill_rule, d->raster.bottom_left_rule ^= 1)
DRAW_FAULT(no_srgb_encoding, d->framebuffer.srgb_mask = 0)
DRAW_FAULT(swapped_blend_factors, d->blend[0].color = swapped(d->blend[0].color))
DRAW_FAULT(wrong_culling, d->raster.front_clockwise ^= 1)
DRAW_FAULT(no_depth_write, d->depth.write = false)
DRAW_FAULT(no_depth_bias, d->depth.bias = d->depth.bias_units = d->depth.slope_bias = 0)
DRAW_FAULT(wrong_depth_range, d->raster.depth_minus_one ^= 1)
DRAW_FAULT(wrong_stencil_reference, d->stencil.front.reference = ++d->stencil.back.reference)
DRAW_FAULT(no_clip_planes, d->clip_mask &= d->clip_mask - 1)
DRAW_FAULT(wrong_provoking_vertex, d->raster.provoking_last ^= 1)
DRAW_FAULT(missing_instance, d->instance_count--)
DRAW_FAULT(no_alpha_test, d->alpha_test.compare = GR_COMPARE_OFF)
TEXTURE_FAULT(mip_bias_up, t->sampler.lod_bias += 1)
TEXTURE_FAULT(mip_bias_down, t->sampler.lod_bias -= 1)
TEXTURE_FAULT(no_srgb_decoding, t->srgb = false)
TEXTURE_FAULT(nearest_filter, t->sampler.min_filter = t->sampler.mag_filter = GR_FILTER_NEAREST)
TEXTURE_FAULT(no_trilinear, t->sampler.mip_filter = GR_MIP_NEAREST)
TEXTURE_FAULT(wrong_address_mode, t->sampler.address[0] ^= GR_ADDRESS_MIRROR)

/* Green and blue lose 3%. The draw must not blend. */
FAULT(tint, GR_STEP_DRAW) {
    step->draw.blend[0].color = (gr_blend_equation){GR_BLEND_ADD, GR_BLEND_CONSTANT_COLOR, GR_BLEND_ZERO};
    memcpy(step->draw.blend_constant, (float[]){1, 0.97f, 0.97f, 1}, sizeof step->draw.blend_constant);
    return true;
}

FAULT(missing_triangle, GR_STEP_DRAW) {
    gr_draw_desc before = step->draw;
    before.count = 3 * in->triangle;
    in->failed |= gr_draw(in->subject, &before) != GR_OK;
    step->draw.first += before.count + 3;
    step->draw.count -= before.count + 3;
    return true;
}

FAULT(scissor_off_by_one, GR_STEP_DRAW) {
    in->rect = *step->draw.scissor;
    in->rect.x++, in->rect.y++;
    step->draw.scissor = &in->rect;
    return true;
}

FAULT(nearest_blit, GR_STEP_BLIT) {
    step->blit.filter = GR_FILTER_NEAREST;
    return true;
}

FAULT(polygons_shifted, GR_STEP_DRAW_POLYGONS) {
    gr_corner corners[256];
    gr_polygons_desc moved = step->polygons;
    for (uint32_t i = 0; i < moved.corner_count && i < sizeof corners / sizeof *corners; i++) {
        corners[i] = moved.corners[i];
        corners[i].x += 1 << 15;
    }
    moved.corners = corners;
    in->failed |=
        moved.corner_count > sizeof corners / sizeof *corners || gr_draw_polygons(in->subject, &moved) != GR_OK;
    return false;
}

/* The number of a GOB, which is 64 bytes by 8 rows, in a surface whose blocks are `high` GOBs. */
static size_t gob_number(size_t x, size_t y, size_t across, size_t high) {
    return (y / high * across + x) * high + y % high;
}

/* A 160x160 BC3 texture that is stored in blocks of 4 GOBs is read as if they had 8. */
FAULT(nvn_block_height, GR_STEP_WRITE_TEXTURE) {
    enum { ACROSS = 10, DOWN = 5, ROW = 64 * ACROSS };
    in->failed |= step->size != 8 * DOWN * ROW;
    memset(in->bytes, 0, sizeof in->bytes);
    for (size_t to = 0; to < (size_t)ACROSS * DOWN && !in->failed; to++)
        for (size_t from = 0; from < (size_t)ACROSS * DOWN; from++) {
            if (gob_number(from % ACROSS, from / ACROSS, ACROSS, 4) != gob_number(to % ACROSS, to / ACROSS, ACROSS, 8))
                continue;
            for (size_t row = 0; row < 8; row++)
                memcpy(in->bytes + (to / ACROSS * 8 + row) * ROW + to % ACROSS * 64,
                       (const uint8_t *)step->data + (from / ACROSS * 8 + row) * ROW + from % ACROSS * 64, 64);
        }
    step->data = in->bytes;
    return true;
}

/* Clears truncate where fragments round. */
FAULT(nvn_d16_clear, GR_STEP_CLEAR) {
    step->clear.depth = (float)((floor((double)step->clear.depth * 65535) + 0.25) / 65535);
    return true;
}

/* What tests/nvn_cpu/shaders/partial.vert leaves unwritten reads as zeros. */
FAULT(nvn_unwritten_inputs, GR_STEP_DRAW) {
    static const float varyings[8] = {0.25f, 0.75f};
    gr_ir *ir = gr_ir_create(GR_STAGE_VERTEX);
    for (uint32_t i = 0; i < 4; i++) gr_ir_output(ir, GR_SLOT_POSITION + i, gr_ir_input(ir, i));
    for (uint32_t i = 0; i < 8; i++) gr_ir_output(ir, i, gr_ir_float(ir, varyings[i]));
    gr_draw_desc draw = step->draw;
    in->failed |= gr_shader_create(in->subject, &(gr_shader_desc){.ir = ir}, &draw.vertex.shader) != GR_OK ||
                  gr_draw(in->subject, &draw) != GR_OK || gr_shader_destroy(in->subject, draw.vertex.shader) != GR_OK;
    gr_ir_destroy(ir);
    return false;
}

/* One page of 4 KiB misses the writes made through other pools, and keeps the gradient that it began with. */
FAULT(nvn_stale_alias, GR_STEP_WRITE_TEXTURE) {
    enum { SIDE = 128, PAGE_WORDS = 1024, PAGE = 5 };
    in->failed |= step->size != sizeof in->bytes;
    if (in->failed) return true;
    step->data = memcpy(in->bytes, step->data, step->size);
    for (size_t i = (size_t)PAGE * PAGE_WORDS; i < (size_t)(PAGE + 1) * PAGE_WORDS; i++)
        memcpy(in->bytes + 4 * i, (uint8_t[]){(uint8_t)(i % SIDE * 2), (uint8_t)(i / SIDE * 2), 96, 255}, 4);
    return true;
}

bool inject(void *user, gr_context *subject, uint64_t index, gr_step *step) {
    injection *in = user;
    const seed *s = in->seed;
    if (index == 0) in->seen = 0;
    if (step->kind != s->fault->kind || (in->seen++ != s->at && s->at != EVERY_STEP)) return true;
    if (!in->first_step) in->first_step = index;
    if (index > in->last_step) in->last_step = index;
    in->subject = subject;
    return s->fault->inject(in, step);
}
