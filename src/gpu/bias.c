/* Depth bias. A device counts it in units of its own, which for a UNORM format is from one step to two. */
#include "gpu/layer.h"

enum { PROBE_UNITS = 4096 };

/* Draws one pixel at a depth of 1/4 with a bias, in the device's units as they are, and reads how far it moved. */
static gr_status measure_unit(gr_gpu *gpu, gr_format held, float *unit) {
    gr_region pixel;
    GR_TRY(gr_gpu_scratch(gpu, (gr_texture_desc){.format = held, .samples = 1}, (gr_box){0, 0, 0, 1, 1, 1}, &pixel));
    float step = *unit = 1 / (float)(1u << gr_formats[held].bits[0]);
    gr_draw_desc desc = {.framebuffer.depth = {pixel.texture},
                         .viewport = {.min_depth = 0.25f, .max_depth = 1},
                         .depth = {.compare = GR_COMPARE_ALWAYS, .write = true, .bias_units = PROBE_UNITS}};
    uint8_t texel[4] = {0};
    gr_status status = gr_gpu_write(gpu, &pixel, texel, (gr_pitch){sizeof texel, sizeof texel});
    if (status == GR_OK) status = gr_gpu_cover(gpu, &desc);
    if (status == GR_OK) status = gr_gpu_read(gpu, &pixel, texel, (gr_pitch){sizeof texel, sizeof texel});
    gr_gpu_destroy(gpu, pixel.texture.id);
    float moved = gr_texel_unpack(&gr_formats[held], texel, false).f[0] - 0.25f;
    float steps = __builtin_floorf(moved / (PROBE_UNITS * step) * 16 + 0.5f) / 16;
    *unit = status != GR_OK ? 0 : steps > 0 ? steps * step : step;
    return status;
}

gr_status gr_gpu_set_bias(gr_gpu *gpu, const gr_draw_desc *desc, const gr_gpu_state *state, gr_gpu_draw *draw,
                          float *offset) {
    const gr_depth_state *depth = &desc->depth;
    if (state->topology != GR_TRIANGLES || !state->depth_compare) return GR_OK;
    const gr_format_info *ours = &gr_formats[gr_gpu_image_of(gpu, desc->framebuffer.depth.texture)->desc.format];
    const gr_format_info *held = &gr_formats[state->depth_format];
    bool floats = ours->bits[0] == 32;
    float constant = depth->bias + (floats ? 0 : depth->bias_units / (float)(1u << ours->bits[0]));
    draw->slope_bias = depth->slope_bias;
    draw->bias_clamp = depth->bias_clamp;
    draw->bias_units = floats ? depth->bias_units : 0;
    if (constant == 0) return GR_OK;
    if (held->bits[0] < 32) {
        float *unit = &gpu->bias_units[state->depth_format - GR_FORMAT_D16];
        if (*unit == 0) GR_TRY(measure_unit(gpu, state->depth_format, unit));
        draw->bias_units = constant / *unit;
        return GR_OK;
    }
    /* The unit of float depth changes with each triangle, so the positions are moved, and the clip planes with them. */
    float range = draw->viewport.max_depth - draw->viewport.min_depth, most = depth->bias_clamp;
    if (most != 0 && (most > 0 ? constant > most : constant < most)) constant = most;
    if (range == 0) return GR_GPU_REFUSE(gpu, "%s", "bias float depth in a depth range of no size");
    *offset = constant / range;
    return GR_OK;
}
