/* A queue's fixed-function state in the core's terms. */
#include "nvn_cpu/queue.h"

/* NVN numbers comparisons as the core does, and stencil operations and blend equations in the same order. */
_Static_assert((int)NVN_DEPTH_FUNC_GEQUAL == (int)GR_COMPARE_GREATER_EQUAL, "comparisons");
_Static_assert((int)NVN_STENCIL_OP_DECR_WRAP - 1 == (int)GR_STENCIL_DECREMENT_WRAP, "stencil operations");
_Static_assert((int)NVN_BLEND_EQUATION_MAX == (int)GR_BLEND_MAX, "blend equations");

static const uint8_t factors[128] = {
    [NVN_BLEND_FUNC_ONE] = GR_BLEND_ONE,
    [NVN_BLEND_FUNC_SRC_COLOR] = GR_BLEND_SRC_COLOR,
    [NVN_BLEND_FUNC_ONE_MINUS_SRC_COLOR] = GR_BLEND_INV_SRC_COLOR,
    [NVN_BLEND_FUNC_SRC_ALPHA] = GR_BLEND_SRC_ALPHA,
    [NVN_BLEND_FUNC_ONE_MINUS_SRC_ALPHA] = GR_BLEND_INV_SRC_ALPHA,
    [NVN_BLEND_FUNC_DST_ALPHA] = GR_BLEND_DST_ALPHA,
    [NVN_BLEND_FUNC_ONE_MINUS_DST_ALPHA] = GR_BLEND_INV_DST_ALPHA,
    [NVN_BLEND_FUNC_DST_COLOR] = GR_BLEND_DST_COLOR,
    [NVN_BLEND_FUNC_ONE_MINUS_DST_COLOR] = GR_BLEND_INV_DST_COLOR,
    [NVN_BLEND_FUNC_SRC_ALPHA_SATURATE] = GR_BLEND_SRC_ALPHA_SATURATE,
    [NVN_BLEND_FUNC_SRC1_COLOR] = GR_BLEND_SRC1_COLOR,
    [NVN_BLEND_FUNC_ONE_MINUS_SRC1_COLOR] = GR_BLEND_INV_SRC1_COLOR,
    [NVN_BLEND_FUNC_SRC1_ALPHA] = GR_BLEND_SRC1_ALPHA,
    [NVN_BLEND_FUNC_ONE_MINUS_SRC1_ALPHA] = GR_BLEND_INV_SRC1_ALPHA,
    [NVN_BLEND_FUNC_CONSTANT_COLOR] = GR_BLEND_CONSTANT_COLOR,
    [NVN_BLEND_FUNC_ONE_MINUS_CONSTANT_COLOR] = GR_BLEND_INV_CONSTANT_COLOR,
    [NVN_BLEND_FUNC_CONSTANT_ALPHA] = GR_BLEND_CONSTANT_ALPHA,
    [NVN_BLEND_FUNC_ONE_MINUS_CONSTANT_ALPHA] = GR_BLEND_INV_CONSTANT_ALPHA,
};

bool gr_nvn_is_blend_func(NVNblendFunc func) {
    return func == NVN_BLEND_FUNC_ZERO || ((size_t)func < GR_COUNT_OF(factors) && factors[func]);
}

static const char *missing_feature(const gr_nvn_state *state) {
    const gr_nvn_multisample *multisample = &state->multisample;
    const NVNviewportSwizzle *swizzle = state->swizzles[0];
    GR_EACH_BIT(i, state->color.blended) {
        if (state->blend[i].advanced) return "advanced blending";
    }
    if (state->conservative) return "conservative rasterization";
    if (multisample->raster_samples) return "target-independent rasterization";
    if (multisample->modulation) return "coverage modulation";
    if (multisample->coverage_to_color) return "coverage to colour";
    if (multisample->locations) return "setting sample locations";
    if (swizzle[0] != NVN_VIEWPORT_SWIZZLE_POSITIVE_X || (swizzle[1] | 1) != NVN_VIEWPORT_SWIZZLE_NEGATIVE_Y ||
        swizzle[2] != NVN_VIEWPORT_SWIZZLE_POSITIVE_Z || swizzle[3] != NVN_VIEWPORT_SWIZZLE_POSITIVE_W)
        return "a viewport swizzle that does more than negate y";
    return NULL;
}

/* With a lower-left origin, clip-space y of -1 is the first row in memory. */
static gr_viewport viewport_of(const gr_nvn_state *state, const gr_framebuffer *framebuffer, bool lower_left) {
    const float whole[4] = {0, 0, (float)framebuffer->width, (float)framebuffer->height};
    const float *v = state->has_viewport ? state->viewports[0] : whole;
    bool over = lower_left != (state->swizzles[0][1] == NVN_VIEWPORT_SWIZZLE_NEGATIVE_Y);
    return (gr_viewport){
        .x = v[0],
        .y = over ? v[1] + v[3] : v[1],
        .width = v[2],
        .height = over ? -v[3] : v[3],
        .min_depth = state->depth_ranges[0][0],
        .max_depth = state->depth_ranges[0][1],
        .has_depth_range = true,
    };
}

static void set_raster(const gr_nvn_state *state, const gr_nvn_device *device, gr_raster_state *raster) {
    static const gr_cull culls[4] = {[NVN_FACE_FRONT] = GR_CULL_FRONT, [NVN_FACE_BACK] = GR_CULL_BACK};
    static const gr_fill_mode modes[4] = {
        [NVN_POLYGON_MODE_POINT] = GR_FILL_POINTS, [NVN_POLYGON_MODE_LINE] = GR_FILL_WIREFRAME};
    bool multisample = state->multisample.enable && state->multisample.samples > 1;
    raster->cull = culls[state->polygon.cull];
    raster->fill_mode = modes[state->polygon.mode];
    raster->point_size = state->point_size;
    raster->line_width = state->line_width;
    /* Winding is as seen in the window, which for a lower-left origin is memory turned over. */
    raster->front_clockwise =
        (state->polygon.front == NVN_FRONT_FACE_CW) != (device->origin == NVN_WINDOW_ORIGIN_MODE_LOWER_LEFT);
    raster->provoking_last = true;
    raster->depth_minus_one = device->depth_mode == NVN_DEPTH_MODE_NEAR_IS_MINUS_W;
    raster->depth_clamp = state->depth_clamp;
    raster->single_sample = !state->multisample.enable;
    raster->disabled_samples = multisample ? ~state->sample_mask & ((1u << GR_MAX_SAMPLES) - 1) : 0;
    raster->alpha_to_coverage = multisample && state->multisample.alpha_to_coverage;
}

static gr_depth_state depth_of(const gr_nvn_state *state) {
    bool offset = state->polygon.offsets >> state->polygon.mode & 1;
    return (gr_depth_state){
        .compare = state->depth_stencil.depth_test ? (gr_compare)state->depth_stencil.depth_func : GR_COMPARE_OFF,
        .write = state->depth_stencil.depth_test && state->depth_stencil.depth_write,
        .slope_bias = offset ? state->polygon_offset[0] : 0,
        .bias_units = offset ? state->polygon_offset[1] : 0,
        .bias_clamp = offset ? state->polygon_offset[2] : 0,
        .test_bounds = state->test_depth_bounds,
        .min_bound = state->depth_bounds[0],
        .max_bound = state->depth_bounds[1],
    };
}

static gr_stencil_face stencil_of(const gr_nvn_state *state, size_t side) {
    gr_nvn_stencil_face face = state->depth_stencil.faces[side];
    if (!state->depth_stencil.stencil_test) return (gr_stencil_face){0};
    return (gr_stencil_face){
        .compare = (gr_compare)face.func,
        .fail = (gr_stencil_op)(face.fail - 1),
        .depth_fail = (gr_stencil_op)(face.depth_fail - 1),
        .pass = (gr_stencil_op)(face.pass - 1),
        .reference = state->stencil_reference[side],
        .ignored_bits = (uint8_t)~state->stencil_value_mask[side],
        .kept_bits = (uint8_t)~state->stencil_write_mask[side],
    };
}

static gr_blend_equation equation_of(uint32_t op, uint32_t source, uint32_t destination) {
    return (gr_blend_equation){(gr_blend_op)op, (gr_blend_factor)factors[source],
                               (gr_blend_factor)factors[destination]};
}

static gr_blend_state blend_of(const gr_nvn_state *state, uint32_t target) {
    gr_nvn_blend b = state->blend[target];
    gr_blend_state blend = {.kept_channels = ~state->channels >> 4 * target & GR_CHANNEL_ALL};
    if (state->color.logic_op != NVN_LOGIC_OP_COPY) blend.logic_op = (gr_logic_op)(state->color.logic_op + 1);
    if (state->color.blended >> target & 1) {
        blend.color = equation_of(b.equation, b.source, b.destination);
        blend.alpha = equation_of(b.equation_alpha, b.source_alpha, b.destination_alpha);
    }
    return blend;
}

gr_status gr_nvn_fixed_state(gr_nvn_queue *queue, gr_draw_desc *desc, gr_rect *scissor, bool *visible) {
    const gr_nvn_state *state = &queue->state;
    gr_nvn_device *device = queue->device;
    const char *missing = missing_feature(state);
    if (missing) return gr_fail(&device->error, GR_ERR_UNSUPPORTED, "%s is not supported", missing);
    if (!state->has_viewport && !desc->framebuffer.width)
        return gr_fail(&device->error, GR_ERR_INVALID, "no viewport has been set");

    NVNrectangle box = state->scissors[0];
    *scissor = (gr_rect){box.x, box.y, (uint32_t)box.width, (uint32_t)box.height};
    desc->scissor = scissor;
    desc->viewport = viewport_of(state, &desc->framebuffer, device->origin == NVN_WINDOW_ORIGIN_MODE_LOWER_LEFT);
    set_raster(state, device, &desc->raster);
    if (state->color.alpha_test != NVN_ALPHA_FUNC_ALWAYS)
        desc->alpha_test = (gr_alpha_test){(gr_compare)state->color.alpha_test, state->alpha_reference, 0};
    desc->depth = depth_of(state);
    desc->stencil = (gr_stencil_state){stencil_of(state, 0), stencil_of(state, 1)};
    for (uint32_t i = 0; i < GR_NVN_TARGETS; i++) desc->blend[i] = blend_of(state, i);
    memcpy(desc->blend_constant, state->blend_color, sizeof desc->blend_constant);
    desc->query = queue->samples;

    bool culled = state->polygon.cull == NVN_FACE_FRONT_AND_BACK && desc->topology <= GR_TRIANGLE_FAN;
    bool empty = !box.width || !box.height || desc->viewport.width == 0 || desc->viewport.height == 0;
    *visible = !(culled || empty || state->rasterizer_discard);
    return GR_OK;
}
