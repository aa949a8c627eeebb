/* From the fixed-function state of a draw to a pipeline's, and what comes with each draw. State that has no effect is
 * left at zero, so that it makes no further pipeline. */
#include "gpu/backend_rules.h"
#include "gpu/layer.h"

/* Every device takes a viewport of this size. */
enum { GUARD_BAND = 8192, MAX_LINE_WIDTH = 256 };

/* The first pixel whose middle is at or after `at`. */
static int32_t pixel_from(float at) { return (int32_t)__builtin_ceilf(at - 0.5f); }

static gr_rect covered_area(const gr_draw_desc *desc, const gr_gpu_aim *aim) {
    const gr_viewport *v = &desc->viewport;
    gr_rect area = gr_gpu_rect_within(desc->scissor, aim->width, aim->height);
    int32_t xs[] = {pixel_from(v->x), pixel_from(v->x + v->width)};
    int32_t ys[] = {pixel_from(v->y), pixel_from(v->y + v->height)};
    int32_t left = gr_max_i32(gr_min_i32(xs[0], xs[1]), area.x), top = gr_max_i32(gr_min_i32(ys[0], ys[1]), area.y);
    int32_t right = gr_min_i32(gr_max_i32(xs[0], xs[1]), area.x + (int32_t)area.width);
    int32_t bottom = gr_min_i32(gr_max_i32(ys[0], ys[1]), area.y + (int32_t)area.height);
    if (right <= left || bottom <= top) return (gr_rect){0};
    return (gr_rect){left, aim->upside_down ? (int32_t)gr_gpu_turned_height(aim) - bottom : top,
                     (uint32_t)(right - left), (uint32_t)(bottom - top)};
}

/* A device clips to its viewport, and our sides do not clip. So its viewport has the same centre as ours, and is wider
 * by a power of two, which costs positions no precision. Failing that, it starts at the target's corner. */
static void widen(float centre, float size, uint32_t target, float *start, float *extent) {
    if (size < 1 || size > GUARD_BAND) size = GUARD_BAND;
    while (2 * size <= GUARD_BAND) size *= 2;
    bool covers = centre - size / 2 <= 0 && centre + size / 2 >= (float)target;
    *start = covers ? centre - size / 2 : 0;
    *extent = covers ? size : target > GUARD_BAND ? 2 * GUARD_BAND : GUARD_BAND;
}

static gr_status place(gr_gpu *gpu, const gr_draw_desc *desc, const gr_gpu_aim *aim, gr_gpu_draw *draw) {
    gr_viewport v = desc->raster.screen_space ? (gr_viewport){.max_depth = 1} : desc->viewport;
    if (!(v.min_depth >= 0 && v.min_depth <= 1 && v.max_depth >= 0 && v.max_depth <= 1))
        return GR_GPU_REFUSE(gpu, "use a depth range from %g to %g; use 0 to 1", (double)v.min_depth,
                             (double)v.max_depth);
    float shift = desc->raster.integer_centers ? 0.5f : 0, x = v.x + v.width / 2 + shift,
          y = v.y + v.height / 2 + shift;
    widen(x, __builtin_fabsf(v.width), aim->width, &v.x, &v.width);
    uint32_t turned = gr_gpu_turned_height(aim);
    widen(turned ? (float)turned - y : y, __builtin_fabsf(v.height), turned ? turned : aim->height, &v.y, &v.height);
    v.has_depth_range = true;
    draw->viewport = v;
    draw->scissor = covered_area(desc, aim);
    return GR_OK;
}

/* Devices need not do alpha to coverage for an integer target, and some do not for one sample. The module does those.
 */
static bool device_covers_by_alpha(const gr_gpu_aim *aim) {
    const gr_gpu_image *first = aim->targets[0].image;
    return gr_gpu_aim_samples(aim) > 1 && !(first && gr_format_is_integer(&gr_formats[first->held]));
}

static gr_status set_coverage(gr_gpu *gpu, const gr_draw_desc *desc, const gr_gpu_aim *aim, gr_gpu_state *state,
                              gr_gpu_draw *draw) {
    const gr_raster_state *raster = &desc->raster;
    const gr_spirv_shader *fragment = gr_gpu_shader_of(gpu, &desc->fragment);
    state->topology = desc->topology <= GR_TRIANGLE_FAN ? GR_TRIANGLES
                      : desc->topology == GR_POINTS     ? GR_POINTS
                                                        : GR_LINES;
    state->samples = gr_gpu_aim_samples(aim);
    state->disabled_samples = raster->disabled_samples & ((1u << state->samples) - 1);
    if (state->disabled_samples == (1u << state->samples) - 1) draw->scissor = (gr_rect){0};
    state->alpha_to_coverage =
        raster->alpha_to_coverage && fragment && fragment->listing.output[3] && device_covers_by_alpha(aim);
    state->depth_clamp = raster->depth_clamp;
    if (state->topology == GR_TRIANGLES) {
        state->cull = raster->cull;
        state->front_clockwise = raster->front_clockwise != (bool)aim->upside_down;
        state->wireframe = raster->fill_mode == GR_FILL_WIREFRAME;
    }
    draw->line_width = 1;
    if (state->topology == GR_LINES || state->wireframe) {
        float width = gr_clamp_float(raster->line_width, state->samples > 1 ? 0 : 1, MAX_LINE_WIDTH);
        draw->line_width = state->samples > 1 ? width : (width + 0x1.8p23f) - 0x1.8p23f;
    }
    if (draw->line_width > 1 && draw->line_width > gpu->limits.max_line_width)
        return GR_GPU_REFUSE(gpu, "draw lines %g pixels wide on this device", (double)draw->line_width);
    if (state->depth_clamp && !gpu->limits.depth_clamp) return GR_GPU_REFUSE(gpu, "%s", "clamp depth on this device");
    if (raster->single_sample && state->samples > 1)
        return GR_GPU_REFUSE(gpu, "%s", "turn multisampling off in a multisampled target");
    /* Turning such a target over would mirror its sample positions. */
    if (raster->bottom_left_rule && state->samples > 1)
        return GR_GPU_REFUSE(gpu, "%s", "use the bottom-left rule in a multisampled target");
    return GR_OK;
}

static gr_blend_equation plain_equation(gr_blend_equation equation) {
    return equation.op >= GR_BLEND_MIN ? (gr_blend_equation){equation.op, GR_BLEND_ONE, GR_BLEND_ONE}
                                       : gr_gpu_equation(equation);
}

static gr_status set_target(gr_gpu *gpu, const gr_draw_desc *desc, const gr_gpu_image *image, uint32_t i,
                            gr_gpu_state *state) {
    const gr_spirv_shader *fragment = gr_gpu_shader_of(gpu, &desc->fragment);
    const gr_format_info *format = &gr_formats[image->desc.format];
    const gr_blend_state *wanted = &desc->blend[i];
    gr_blend_state *blend = &state->blend[i];
    bool srgb = state->srgb_mask >> i & 1;
    uint32_t uses = gpu->limits.formats[image->held][srgb];
    if (!(uses & GR_GPU_TARGET)) return GR_GPU_REFUSE(gpu, "write %s as sRGB on this device", format->name);
    state->color_mask |= 1u << i;
    state->color_formats[i] = image->held;
    bool written = fragment && (fragment->written_targets >> i & 1);
    blend->kept_channels = written ? wanted->kept_channels | gr_gpu_spare_channels(image) : GR_CHANNEL_ALL;
    if (blend->kept_channels == GR_CHANNEL_ALL) return GR_OK;
    if (wanted->logic_op && !srgb && format->type[0] != GR_TYPE_FLOAT) blend->logic_op = wanted->logic_op;
    if (wanted->logic_op || gr_format_is_integer(format) || (!wanted->color.op && !wanted->alpha.op)) return GR_OK;
    if (!(uses & GR_GPU_BLENDED)) return GR_GPU_REFUSE(gpu, "blend %s on this device", format->name);
    blend->color = plain_equation(wanted->color);
    blend->alpha = plain_equation(wanted->alpha);
    return GR_OK;
}

/* Field by field, since the state's padding is hashed. */
static void set_face(gr_stencil_face wanted, gr_stencil_face *face, uint8_t *reference) {
    face->compare = wanted.compare;
    face->fail = wanted.fail;
    face->depth_fail = wanted.depth_fail;
    face->pass = wanted.pass;
    face->ignored_bits = wanted.ignored_bits;
    face->kept_bits = wanted.kept_bits;
    *reference = wanted.reference;
}

static gr_status set_depth(gr_gpu *gpu, const gr_draw_desc *desc, const gr_gpu_image *image, gr_gpu_state *state,
                           gr_gpu_draw *draw) {
    const gr_format_info *format = &gr_formats[image->desc.format];
    const gr_depth_state *depth = &desc->depth;
    state->has_depth = true;
    state->depth_format = image->held;
    if (format->stencil && (desc->stencil.front.compare || desc->stencil.back.compare)) {
        bool faces = state->topology == GR_TRIANGLES;
        set_face(gr_gpu_stencil_face(desc->stencil.front), &state->stencil.front, &draw->stencil_reference[0]);
        set_face(gr_gpu_stencil_face(faces ? desc->stencil.back : desc->stencil.front), &state->stencil.back,
                 &draw->stencil_reference[1]);
    }
    if (!format->bits[0]) return GR_OK;
    state->depth_compare = depth->compare;
    state->depth_write = depth->write && depth->compare;
    state->depth_bounds = depth->test_bounds;
    draw->min_bound = gr_clamp_float(depth->min_bound, 0, 1);
    draw->max_bound = gr_clamp_float(depth->max_bound, 0, 1);
    if (depth->test_bounds && !gpu->limits.depth_bounds)
        return GR_GPU_REFUSE(gpu, "%s", "test depth bounds on this device");
    return GR_OK;
}

gr_status gr_gpu_state_for(gr_gpu *gpu, const gr_draw_desc *desc, const gr_gpu_aim *aim, gr_gpu_state *state,
                           gr_gpu_draw *draw) {
    memset(state, 0, sizeof *state);
    state->srgb_mask = aim->srgb_mask;
    memcpy(draw->blend_constant, desc->blend_constant, sizeof draw->blend_constant);
    draw->instance_count = desc->instance_count;
    GR_TRY(place(gpu, desc, aim, draw));
    GR_TRY(set_coverage(gpu, desc, aim, state, draw));
    for (uint32_t i = 0; i < GR_MAX_TARGETS; i++)
        if (aim->targets[i].image) GR_TRY(set_target(gpu, desc, aim->targets[i].image, i, state));
    const gr_gpu_image *depth = aim->targets[GR_GPU_DEPTH].image;
    return depth ? set_depth(gpu, desc, depth, state, draw) : GR_OK;
}
