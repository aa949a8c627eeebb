/* From the fixed-function state of a draw or a clear to what the later stages need. */
#include "raster/plan.h"
#include "texture/convert.h"

enum { MAX_LINE_WIDTH = 256 };

static int32_t clamp_pixel(int64_t at) { return (int32_t)gr_clamp_i64(at, 0, GR_MAX_SIZE); }

gr_bounds gr_rect_bounds(const gr_rect *rect, const gr_targets *targets) {
    gr_bounds all = {0, 0, (int32_t)targets->width, (int32_t)targets->height};
    if (!rect) return all;
    gr_bounds bounds = {clamp_pixel(rect->x), clamp_pixel(rect->y), clamp_pixel((int64_t)rect->x + rect->width),
                        clamp_pixel((int64_t)rect->y + rect->height)};
    return gr_bounds_meet(bounds, all);
}

/* The first pixel whose middle is at or after `at`. */
static int32_t pixel_from(float at) {
    int32_t whole = (int32_t)(at - 0.5f);
    return whole + ((float)whole < at - 0.5f);
}

static gr_bounds viewport_bounds(const gr_viewport *v) {
    int32_t x0 = pixel_from(v->x), x1 = pixel_from(v->x + v->width);
    int32_t y0 = pixel_from(v->y), y1 = pixel_from(v->y + v->height);
    return (gr_bounds){gr_min_i32(x0, x1), gr_min_i32(y0, y1), gr_max_i32(x0, x1), gr_max_i32(y0, y1)};
}

/* Integer pixel centres are had by moving the geometry half a pixel right and down. */
static gr_projection projection_of(const gr_viewport *v, const gr_raster_state *raster) {
    float center = raster->integer_centers ? GR_HALF_PIXEL : 0;
    if (raster->screen_space) return (gr_projection){{GR_PIXEL, GR_PIXEL, 1}, {center, center, 0}};
    float x = v->width * GR_HALF_PIXEL, y = v->height * GR_HALF_PIXEL;
    float z = (v->max_depth - v->min_depth) * (raster->depth_minus_one ? 0.5f : 1.0f);
    return (gr_projection){{x, -y, z},
                           {v->x * GR_PIXEL + x + center, v->y * GR_PIXEL + y + center,
                            raster->depth_minus_one ? v->min_depth + z : v->min_depth}};
}

/* An aliased line is a whole number of pixels wide, and at least one; ties go to the even width. A multisampled
 * one is cut to sixteenths of a pixel. */
static int32_t half_line_width(float width, bool multisampled) {
    if (multisampled) return (int32_t)(gr_clamp_float(width, 0x1p-4f, MAX_LINE_WIDTH) * 16) * (GR_HALF_PIXEL / 16);
    return (int32_t)((gr_clamp_float(width, 1, MAX_LINE_WIDTH) + 0x1.8p23f) - 0x1.8p23f) * GR_HALF_PIXEL;
}

static void plan_coverage(gr_plan *plan, const gr_draw_desc *desc, const gr_targets *targets) {
    const gr_raster_state *raster = &desc->raster;
    plan->raster = *raster;
    plan->projection = projection_of(&desc->viewport, raster);
    plan->bounds = gr_bounds_meet(gr_rect_bounds(desc->scissor, targets), viewport_bounds(&desc->viewport));
    plan->samples = targets->samples;
    plan->sample_offsets = gr_sample_pattern(targets->samples, raster->single_sample);
    for (uint32_t s = 0; s < targets->samples; s++)
        plan->sample_reach = gr_max_i32(plan->sample_reach, __builtin_abs(plan->sample_offsets[s].x));
    plan->half_line_width = half_line_width(raster->line_width, plan->sample_reach > 0);
    bool wraps = raster->wrap_mask[0] | raster->wrap_mask[1] | raster->wrap_mask[2] | raster->wrap_mask[3];
    plan->plain = desc->topology <= GR_TRIANGLE_FAN && raster->fill_mode == GR_FILL_SOLID && !wraps;
}

uint32_t gr_depth_code(float z, uint32_t bits) {
    return bits < 32 ? gr_float_to_depth(z, bits) : gr_float_bits(gr_clamp_float(z, 0, 1));
}

static void plan_depth(gr_plan *plan, const gr_draw_desc *desc, const gr_format_info *format) {
    gr_depth_state *depth = &plan->depth;
    *depth = desc->depth;
    bool has_depth = format && format->bits[0];
    if (!has_depth) depth->compare = GR_COMPARE_OFF, depth->test_bounds = false;
    if (depth->compare == GR_COMPARE_OFF) depth->write = false;
    plan->depth_bits = has_depth ? format->bits[0] : 32;
    plan->stencil_bit = format ? format->shift[1] : 0;
    plan->biased = depth->bias != 0 || depth->bias_units != 0 || depth->slope_bias != 0;
    plan->bound_codes[0] = depth->test_bounds ? gr_depth_code(depth->min_bound, plan->depth_bits) : 0;
    plan->bound_codes[1] = depth->test_bounds ? gr_depth_code(depth->max_bound, plan->depth_bits) : 0;
    plan->max_depth = 1;
    if (!desc->raster.depth_clamp) return;
    float near = gr_clamp_float(desc->viewport.min_depth, 0, 1), far = gr_clamp_float(desc->viewport.max_depth, 0, 1);
    plan->min_depth = near < far ? near : far;
    plan->max_depth = near < far ? far : near;
}

static void plan_stencil(gr_plan *plan, const gr_stencil_state *stencil) {
    for (int side = 0; side < 2; side++) {
        const gr_stencil_face *face = side ? &stencil->back : &stencil->front;
        if (face->compare == GR_COMPARE_OFF) continue;
        plan->stencil[side] = *face;
        plan->tests_stencil = true;
        plan->writes_stencil |= face->kept_bits != 0xff && (face->fail || face->depth_fail || face->pass);
    }
}

static void plan_fragments(gr_plan *plan, const gr_draw_desc *desc) {
    const gr_cpu_shader *shader = plan->fragment_shader;
    plan->alpha_test = desc->alpha_test;
    plan->alpha_test.reference = gr_alpha_level(desc->alpha_test.reference, desc->alpha_test.bits);
    /* A shader that gives no alpha has none to be judged by. */
    if (shader->output_at[3] == GR_NO_PORT) plan->raster.alpha_to_coverage = false;
    if (shader->output_at[3] == GR_NO_PORT || plan->alpha_test.compare == GR_COMPARE_ALWAYS)
        plan->alpha_test.compare = GR_COMPARE_OFF;
    plan->drops = (shader->program && shader->program->info.discards) || plan->alpha_test.compare != GR_COMPARE_OFF ||
                  plan->raster.alpha_to_coverage || shader->output_at[GR_SLOT_SAMPLE_MASK] != GR_NO_PORT;
    plan->vertex_bytes = (uint32_t)(sizeof(gr_vertex) + sizeof(uint32_t) * gr_round_up(shader->varying_count, 4));
}

void gr_plan_state(gr_plan *plan, const gr_draw_desc *desc, const gr_targets *targets) {
    bool has_depth = targets->mask >> GR_DEPTH_TARGET;
    const gr_format_info *depth_format = has_depth ? &gr_formats[targets->at[GR_DEPTH_TARGET].format] : NULL;
    plan_coverage(plan, desc, targets);
    plan_depth(plan, desc, depth_format);
    if (depth_format && depth_format->stencil) plan_stencil(plan, &desc->stencil);
    plan_fragments(plan, desc);
}

/* Makes a clear leave `bits` of a channel alone. */
static void keep(gr_clear_plan *plan, uint32_t attachment, const gr_format_info *format, uint32_t channel,
                 uint32_t bits) {
    if (!format->bits[channel]) return;
    uint32_t word = format->shift[channel] / 32;
    uint32_t mask = (bits & gr_channel_max(format->bits[channel])) << format->shift[channel] % 32;
    plan->kept[attachment][word] |= mask;
    plan->value[attachment][word] &= ~mask;
}

static void clear_depth(gr_clear_plan *plan, const gr_clear_desc *desc, const gr_format_info *format) {
    bool depth = desc->planes & GR_CLEAR_DEPTH, stencil = format->stencil && (desc->planes & GR_CLEAR_STENCIL);
    if (!depth && !stencil) return;
    plan->mask |= 1u << GR_DEPTH_TARGET;
    gr_color value = {.f = {gr_clamp_float(desc->depth, 0, 1)}};
    value.u[1] = desc->stencil;
    gr_texel_pack(format, value, false, plan->value[GR_DEPTH_TARGET]);
    keep(plan, GR_DEPTH_TARGET, format, 0, depth ? 0 : UINT32_MAX);
    keep(plan, GR_DEPTH_TARGET, format, 1, stencil ? desc->kept_stencil_bits : UINT32_MAX);
}

void gr_clear_plan_init(gr_clear_plan *plan, const gr_clear_desc *desc, const gr_targets *targets) {
    *plan = (gr_clear_plan){.bounds = gr_rect_bounds(desc->rect, targets)};
    GR_EACH_BIT(i, targets->mask) {
        const gr_format_info *format = &gr_formats[targets->at[i].format];
        if (i == GR_DEPTH_TARGET) {
            clear_depth(plan, desc, format);
        } else if ((desc->planes & GR_CLEAR_COLOR) && desc->kept_channels != GR_CHANNEL_ALL) {
            plan->mask |= 1u << i;
            gr_texel_pack(format, desc->color, desc->framebuffer.srgb_mask >> i & 1, plan->value[i]);
            GR_EACH_BIT(channel, desc->kept_channels) keep(plan, i, format, channel, UINT32_MAX);
        }
    }
}
