/* The fixed-function state of a random draw. Tests lean toward passing, so that most draws show. */
#include "scene_maker.h"

static gr_compare any_compare(maker *m) { return (gr_compare)between(m, GR_COMPARE_NEVER, GR_COMPARE_ALWAYS); }

static void choose_raster(maker *m, gr_raster_state *r) {
    r->cull = one_in(m, 4) ? (gr_cull)between(m, GR_CULL_BACK, GR_CULL_FRONT) : GR_CULL_NONE;
    r->front_clockwise = one_in(m, 2);
    r->integer_centers = one_in(m, 3);
    r->screen_space = one_in(m, 10);
    r->point_size = one_in(m, 3) ? 0 : one_in(m, 2) ? (float)between(m, 1, 9) : real(m, 0.2f, 12);
    if (rarely(m, 10)) r->fill_mode = (gr_fill_mode)between(m, GR_FILL_WIREFRAME, GR_FILL_POINTS);
    if (rarely(m, 2)) r->line_width = real(m, 0.3f, 6);
    if (rarely(m, 6)) r->flat_mask = below(m, 1 << AT_COUNT);
    if (rarely(m, 2)) r->sprite_mask = below(m, 1 << AT_COUNT);
    if (rarely(m, 10)) r->wrap_mask[0] = below(m, 1 << 4 * AT_COUNT);
    if (rarely(m, 10)) r->disabled_samples = below(m, 256);
    r->bottom_left_rule = rarely(m, 3);
    r->provoking_last = rarely(m, 2);
    r->depth_minus_one = rarely(m, 3);
    r->depth_clamp = rarely(m, 5);
    r->last_pixel = rarely(m, 2);
    r->single_sample = rarely(m, 6);
    r->alpha_to_coverage = rarely(m, 8);
}

static void choose_viewport(maker *m, const made_pass *pass, gr_viewport *v) {
    if (one_in(m, 8) || rarely(m, 5)) {
        gr_rect rect = maker_rect(m, pass);
        *v = (gr_viewport){.x = (float)rect.x,
                           .y = (float)rect.y,
                           .width = (float)(rect.width + 1),
                           .height = (float)(rect.height + 1)};
        if (rarely(m, 2)) v->x += real(m, 0, 1);
        if (rarely(m, 2)) v->height += real(m, 0, 1);
        if (rarely(m, 2)) {
            v->y += v->height;
            v->height = -v->height;
        }
    }
    v->has_depth_range = rarely(m, 6);
    v->min_depth = real(m, 0, 0.6f);
    v->max_depth = real(m, 0.4f, 1);
}

static void choose_clipping(maker *m, made_draw *d) {
    if (!rarely(m, 5) && !one_in(m, 30)) return;
    d->desc.clip_mask = 1u << below(m, GR_MAX_CLIP_PLANES);
    if (one_in(m, 2)) d->desc.clip_mask |= below(m, 1 << GR_MAX_CLIP_PLANES);
    if (d->vertex_shader.gives_clip_distances) return;
    for (int i = 0; i < GR_MAX_CLIP_PLANES; i++) {
        maker_floats(m, d->clip_planes[i], 3, -1, 1);
        d->clip_planes[i][3] = real(m, 0.1f, 1.2f);
    }
    d->desc.clip_planes = (const float(*)[4])d->clip_planes;
}

static void choose_depth(maker *m, gr_depth_state *d) {
    d->compare = rarely(m, 4)
                     ? any_compare(m)
                     : (gr_compare)PICK(m, GR_COMPARE_OFF, GR_COMPARE_LESS, GR_COMPARE_LESS, GR_COMPARE_LESS_EQUAL);
    d->write = !one_in(m, 5);
    if (rarely(m, 8)) d->bias = real(m, -0.1f, 0.1f);
    if (rarely(m, 8)) d->bias_units = real(m, -500, 500);
    if (rarely(m, 8)) d->slope_bias = real(m, -3, 3);
    if (rarely(m, 4)) d->bias_clamp = real(m, -0.02f, 0.02f);
    d->test_bounds = rarely(m, 12);
    d->min_bound = real(m, 0, 0.5f);
    d->max_bound = one_in(m, 2) ? 1 : real(m, 0.5f, 1);
}

static void choose_stencil_face(maker *m, gr_stencil_face *face) {
    face->compare = one_in(m, 2) ? GR_COMPARE_ALWAYS : any_compare(m);
    face->fail = (gr_stencil_op)below(m, GR_STENCIL_DECREMENT_WRAP + 1);
    face->depth_fail = (gr_stencil_op)below(m, GR_STENCIL_DECREMENT_WRAP + 1);
    face->pass = (gr_stencil_op)below(m, GR_STENCIL_DECREMENT_WRAP + 1);
    if (one_in(m, 3)) face->fail = face->depth_fail = GR_STENCIL_KEEP;
    face->reference = (uint8_t)PICK(m, 0, 1, 2, 0x7f, 0x80, 0xff);
    if (one_in(m, 4)) face->ignored_bits = (uint8_t)below(m, 256);
    if (one_in(m, 4)) face->kept_bits = (uint8_t)below(m, 256);
}

static void choose_stencil(maker *m, gr_stencil_state *s) {
    if (!rarely(m, 3) && !one_in(m, 12)) return;
    choose_stencil_face(m, &s->front);
    if (one_in(m, 2))
        s->back = s->front;
    else if (!one_in(m, 4))
        choose_stencil_face(m, &s->back);
}

static void choose_alpha_test(maker *m, gr_alpha_test *a) {
    a->compare = rarely(m, 8) ? any_compare(m) : one_in(m, 12) ? GR_COMPARE_GREATER : GR_COMPARE_OFF;
    a->reference = one_in(m, 4) ? (float)below(m, 2) : real(m, 0, 0.6f);
    a->bits = rarely(m, 2) ? below(m, 17) : 8 * below(m, 2);
}

static gr_blend_equation any_equation(maker *m, bool second_source) {
    uint32_t factors = second_source ? GR_BLEND_INV_SRC1_ALPHA + 1 : GR_BLEND_SRC1_COLOR;
    gr_blend_equation e;
    e.op = (gr_blend_op)below(m, GR_BLEND_MAX + 1);
    e.source = (gr_blend_factor)below(m, factors);
    e.destination = (gr_blend_factor)below(m, factors);
    return e;
}

static void choose_blend(maker *m, bool lone_target, gr_blend_state *b) {
    static const gr_blend_equation common[] = {
        {GR_BLEND_ADD, GR_BLEND_SRC_ALPHA, GR_BLEND_INV_SRC_ALPHA},
        {GR_BLEND_ADD, GR_BLEND_ONE, GR_BLEND_INV_SRC_ALPHA},
        {GR_BLEND_ADD, GR_BLEND_ONE, GR_BLEND_ONE},
        {GR_BLEND_ADD, GR_BLEND_SRC_ALPHA, GR_BLEND_ONE},
        {GR_BLEND_ADD, GR_BLEND_DST_COLOR, GR_BLEND_ZERO},
    };
    if (rarely(m, 2)) {
        b->color = any_equation(m, lone_target);
        b->alpha = one_in(m, 2) ? b->color : any_equation(m, lone_target);
    } else if (one_in(m, 3)) {
        b->color = common[PICK(m, 0, 0, 0, 0, 1, 2, 3, 4)];
        b->alpha = one_in(m, 4) ? common[1] : b->color;
    }
    if (rarely(m, 5) || one_in(m, 30)) b->kept_channels = below(m, GR_CHANNEL_ALL + 1);
}

/* Each of these hides much of a draw, and together they would hide nearly all of a wild one. */
static void drop_some_rejections(maker *m, gr_draw_desc *desc) {
    if (one_in(m, 3)) desc->depth.compare = GR_COMPARE_LESS_EQUAL;
    if (one_in(m, 3)) desc->alpha_test.compare = GR_COMPARE_OFF;
    if (one_in(m, 3)) desc->raster.cull = GR_CULL_NONE;
    if (one_in(m, 3)) desc->clip_mask &= -desc->clip_mask;
    if (one_in(m, 3)) desc->viewport.width = 0;
    if (one_in(m, 3)) desc->scissor = NULL;
}

void maker_choose_state(maker *m, made_draw *d) {
    gr_draw_desc *desc = &d->desc;
    choose_raster(m, &desc->raster);
    choose_viewport(m, d->pass, &desc->viewport);
    choose_clipping(m, d);
    d->scissor = maker_rect(m, d->pass);
    if (one_in(m, 6)) desc->scissor = &d->scissor;
    choose_depth(m, &desc->depth);
    choose_stencil(m, &desc->stencil);
    choose_alpha_test(m, &desc->alpha_test);
    if (m->temper != TEMPER_PLAIN) drop_some_rejections(m, desc);
    for (uint32_t i = 0; i < d->pass->color_count; i++) choose_blend(m, d->pass->color_count == 1, &desc->blend[i]);
    maker_floats(m, desc->blend_constant, 4, -0.1f, 1.1f);
    maker_spoil(m, &desc->blend_constant[below(m, 4)], 10);
    if (one_in(m, 4)) desc->query = m->queries[below(m, MAKER_QUERIES)];
    desc->sorted = m->sorted && !one_in(m, 10);
    desc->sort_key = within(m, 2);
    if (one_in(m, 4)) desc->sort_key *= INT64_MAX / 2;
}
