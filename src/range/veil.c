#include "range/veil.h"

#include <float.h>

/* Either of two depths may be rounded by a step. */
#define SLACK_STEPS 3.0f

static gr_veil_kind kind_of(const gr_plan *plan) {
    if (plan->tests_stencil || plan->depth.test_bounds) return GR_VEIL_NONE;
    if (plan->depth.compare == GR_COMPARE_OFF) return GR_VEIL_ORDER;
    if (plan->fragment_shader->output_at[GR_SLOT_DEPTH] != GR_NO_PORT) return GR_VEIL_NONE;
    switch (plan->depth.compare) {
    case GR_COMPARE_LESS:
    case GR_COMPARE_LESS_EQUAL: return GR_VEIL_LESS;
    case GR_COMPARE_GREATER:
    case GR_COMPARE_GREATER_EQUAL: return GR_VEIL_GREATER;
    default: return GR_VEIL_NONE;
    }
}

/* Whatever it writes depth to, it also gives a colour that owes nothing to what was there. */
static bool replaces(const gr_plan *plan, const gr_targets *targets) {
    bool early = plan->fragment.program && plan->fragment.program->info.early_tests;
    return gr_plan_replaces(plan, targets) && !(early && plan->drops);
}

bool gr_veil_is_raised_by(const gr_veil *veil, const gr_plan *plan, const gr_targets *targets) {
    if (veil->kind == GR_VEIL_NONE || plan->drops || plan->raster.disabled_samples) return false;
    return veil->kind == GR_VEIL_ORDER ? replaces(plan, targets) : plan->depth.write;
}

static float stored_key(const gr_veil *veil, const gr_range_targets *targets, uint32_t bits, const uint8_t *texel) {
    uint32_t code = 0;
    if (veil->kind == GR_VEIL_LESS)
        texel += targets->high.at[GR_DEPTH_TARGET].level.texels - targets->low.at[GR_DEPTH_TARGET].level.texels;
    memcpy(&code, texel, sizeof code);
    float depth = bits == 32 ? gr_bits_float(code) : (float)(code & gr_channel_max(bits)) / (float)gr_channel_max(bits);
    return !(depth >= 0) ? FLT_MAX : veil->kind == GR_VEIL_LESS ? depth : -depth;
}

static void load_keys(gr_veil *veil, const gr_range_targets *targets, uint32_t bits, gr_bounds box) {
    const gr_target *depth = &targets->low.at[GR_DEPTH_TARGET];
    for (uint32_t s = 0; s < targets->low.samples; s++)
        for (int32_t y = box.y0; y < box.y1; y++) {
            const uint8_t *texel = veil->kind == GR_VEIL_ORDER ? NULL : gr_target_texel(depth, box.x0, y, s);
            for (int32_t x = box.x0; x < box.x1; x++)
                veil->keys[s][gr_veil_place(x, y)] =
                    texel ? stored_key(veil, targets, bits, texel + (size_t)(x - box.x0) * depth->texel_bytes)
                          : FLT_MAX;
        }
}

static void include(gr_bounds *box, const gr_segment *segment, gr_bounds tile) {
    const gr_shape *const *shapes = segment->records;
    for (uint32_t i = 0; i < segment->count && !gr_bounds_equal(*box, tile); i++) {
        gr_bounds b = gr_bounds_meet(shapes[segment->prims[i].v[0]]->bounds, tile);
        *box = gr_range_bounds_join(*box, b);
    }
}

/* A hidden fragment could show through one that writes depth and blends, so those have a veil of their own. */
void gr_veil_begin(gr_veil *veil, const gr_segment *first, const gr_range_targets *targets, gr_bounds tile) {
    const gr_plan *plan = first->plan;
    veil->kind = kind_of(plan);
    veil->end = first->next;
    veil->looks_ahead = veil->kind != GR_VEIL_NONE && (!plan->depth.write || replaces(plan, &targets->low));
    if (veil->kind == GR_VEIL_NONE) return;
    gr_bounds box = {tile.x1, tile.y1, tile.x0, tile.y0};
    bool raised = false;
    const gr_segment *s = first;
    for (; s && s->plan && kind_of(s->plan) == veil->kind; s = s->next) {
        if (s->plan->depth.write && replaces(s->plan, &targets->low) != veil->looks_ahead) break;
        raised |= gr_veil_is_raised_by(veil, s->plan, &targets->low);
        include(&box, s, tile);
    }
    veil->end = s;
    veil->looks_ahead &= raised;
    veil->slack = plan->depth_bits < 32 ? SLACK_STEPS / (float)gr_channel_max(plan->depth_bits) : FLT_MIN;
    if (veil->kind == GR_VEIL_ORDER && !raised)
        veil->kind = GR_VEIL_NONE;
    else
        load_keys(veil, targets, plan->depth_bits, box);
}
