/* The bound render targets, and the commands that clear them. */
#include "nvn_cpu/command.h"
#include "nvn_cpu/draw.h"
#include "nvn_cpu/entry.h"

static gr_status attach(gr_nvn_queue *queue, const gr_nvn_texture_ref *ref, gr_attachment *attachment,
                        gr_nvn_image *image) {
    gr_error *error = &queue->device->error;
    gr_status status = gr_nvn_image_get(queue->device->memory, ref, GR_NVN_ATTACH, image, error);
    if (status != GR_OK) return gr_fail(error, status, "a render target: %s", error->message);
    *attachment = (gr_attachment){image->texture, image->level, image->layer};
    return GR_OK;
}

static void limit_area(gr_framebuffer *framebuffer, const gr_nvn_image *image) {
    if (!framebuffer->width || image->width < framebuffer->width) framebuffer->width = image->width;
    if (!framebuffer->height || image->height < framebuffer->height) framebuffer->height = image->height;
}

gr_status gr_nvn_bind_targets(gr_nvn_queue *queue, gr_framebuffer *framebuffer, gr_nvn_lacks *lacks) {
    const gr_nvn_targets *targets = &queue->state.targets;
    gr_nvn_image image;
    for (uint32_t i = 0; i < GR_NVN_TARGETS; i++) {
        if (!targets->color[i].texture) continue;
        GR_TRY(attach(queue, &targets->color[i], &framebuffer->color[i], &image));
        limit_area(framebuffer, &image);
        framebuffer->srgb_mask |= (uint32_t)image.srgb << i;
        lacks->alpha_mask |= (uint32_t)image.opaque << i;
    }
    if (!targets->depth.texture) return GR_OK;
    GR_TRY(attach(queue, &targets->depth, &framebuffer->depth, &image));
    limit_area(framebuffer, &image);
    lacks->depth = !image.has_depth;
    return GR_OK;
}

typedef struct clear {
    uint32_t planes, target, kept_channels;
    gr_color color;
    float depth;
    uint8_t stencil, kept_stencil_bits;
} clear;

/* A clear obeys the first scissor and its own masks. A target that is not bound is no error. */
static gr_status run_clear(gr_nvn_queue *queue, const void *arguments) {
    const clear *c = arguments;
    const gr_nvn_state *state = &queue->state;
    bool color = c->planes == GR_CLEAR_COLOR;
    const gr_nvn_texture_ref *ref = color ? &state->targets.color[c->target] : &state->targets.depth;
    if (state->render_disabled || !ref->texture || !c->planes) return GR_OK;
    const NVNrectangle *scissor = &state->scissors[0];
    gr_rect rect = {scissor->x, scissor->y, (uint32_t)scissor->width, (uint32_t)scissor->height};
    gr_clear_desc desc = {.planes = c->planes,
                          .rect = &rect,
                          .color = c->color,
                          .depth = c->depth,
                          .stencil = c->stencil,
                          .kept_stencil_bits = c->kept_stencil_bits,
                          .kept_channels = c->kept_channels};
    gr_nvn_image image;
    GR_TRY(attach(queue, ref, color ? &desc.framebuffer.color[0] : &desc.framebuffer.depth, &image));
    desc.framebuffer.srgb_mask = color && image.srgb;
    return gr_nvn_core(queue->device, gr_clear(queue->device->context, &desc));
}

static void record_color(const char *entry, NVNcommandBuffer *buffer, int index, const void *color, int mask) {
    gr_nvn_device *device = gr_nvn_buffer_device(buffer);
    if (!gr_nvn_in_range(device, entry, "index", index, 0, GR_NVN_TARGETS - 1) ||
        !gr_nvn_given(device, entry, "color", color))
        return;
    clear c = {.planes = GR_CLEAR_COLOR, .target = (uint32_t)index, .kept_channels = ~(uint32_t)mask & GR_CHANNEL_ALL};
    memcpy(&c.color, color, sizeof c.color);
    gr_nvn_record_copy(entry, buffer, run_clear, &c, sizeof c);
}

static void clear_color(NVNcommandBuffer *buffer, int index, const float *color, int mask) {
    record_color("nvnCommandBufferClearColor", buffer, index, color, mask);
}

static void clear_color_i(NVNcommandBuffer *buffer, int index, const int *color, int mask) {
    record_color("nvnCommandBufferClearColori", buffer, index, color, mask);
}

static void clear_color_ui(NVNcommandBuffer *buffer, int index, const uint32_t *color, int mask) {
    record_color("nvnCommandBufferClearColorui", buffer, index, color, mask);
}

static void clear_depth_stencil(NVNcommandBuffer *buffer, float depth, NVNboolean depth_mask, int stencil,
                                int stencil_mask) {
    clear c = {.planes = (depth_mask ? GR_CLEAR_DEPTH : 0u) | (stencil_mask & 0xff ? GR_CLEAR_STENCIL : 0u),
               .depth = depth,
               .stencil = (uint8_t)stencil,
               .kept_stencil_bits = (uint8_t)~stencil_mask};
    gr_nvn_record_copy("nvnCommandBufferClearDepthStencil", buffer, run_clear, &c, sizeof c);
}

const gr_nvn_entry gr_nvn_target_entries[] = {
    GR_NVN_ENTRY(CommandBufferClearColor, clear_color),
    GR_NVN_ENTRY(CommandBufferClearColori, clear_color_i),
    GR_NVN_ENTRY(CommandBufferClearColorui, clear_color_ui),
    GR_NVN_ENTRY(CommandBufferClearDepthStencil, clear_depth_stencil),
    {0},
};
