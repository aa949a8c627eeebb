/* Commands that copy, downsample and clear textures. */
#include "nvn_cpu/command.h"
#include "nvn_cpu/entry.h"
#include "nvn_cpu/texture.h"
#include "texture/format.h"

/* A region as it was recorded. */
typedef struct place {
    gr_nvn_texture_ref ref;
    NVNcopyRegion region;
    bool whole;
} place;

static bool take_place(const char *entry, NVNcommandBuffer *buffer, const NVNtexture *texture,
                       const NVNtextureView *view, const NVNcopyRegion *region, place *p) {
    if (!gr_nvn_given(gr_nvn_buffer_device(buffer), entry, "the region", region)) return false;
    p->region = *region;
    return gr_nvn_texture_ref_set(entry, &p->ref, texture, view);
}

static gr_status resolve(gr_nvn_device *device, const place *p, gr_nvn_area *area) {
    return gr_nvn_area_resolve(device->memory, &p->ref, p->whole ? NULL : &p->region, area, &device->error);
}

typedef struct texel_command {
    place place;
    uint64_t address;
    ptrdiff_t row_stride, image_stride;
    int flags;
} texel_command;

/* Checks both sides, and gives room for the buffer's rows, which the texture may overlap. */
static gr_status begin_texels(gr_nvn_device *device, const texel_command *c, gr_nvn_area *area, gr_nvn_rows *rows,
                              uint8_t **bytes) {
    gr_error *error = &device->error;
    gr_nvn_range range;
    if (c->flags & ~(NVN_COPY_FLAGS_LINEAR_FILTER_BIT | NVN_COPY_FLAGS_ENGINE_2D_BIT))
        return gr_fail(error, GR_ERR_UNSUPPORTED, "the flags are 0x%x; only a copy between textures can mirror",
                       (unsigned)c->flags);
    GR_TRY(resolve(device, &c->place, area));
    GR_TRY(gr_nvn_area_rows(area, c->row_stride, c->image_stride, rows, error));
    GR_TRY(gr_nvn_range_at(&device->memory->space, c->address, rows->span, "buffer", &range, error));
    return gr_nvn_temporary(device->memory, rows->span, bytes, error);
}

static gr_status run_upload(gr_nvn_queue *queue, const void *arguments) {
    const texel_command *c = arguments;
    gr_nvn_device *device = queue->device;
    gr_nvn_area area;
    gr_nvn_rows rows;
    uint8_t *bytes = NULL;
    GR_TRY(begin_texels(device, c, &area, &rows, &bytes));
    GR_TRY(gr_nvn_read(device->memory, c->address, (size_t)rows.span, bytes, "buffer", &device->error));
    return gr_nvn_area_write(device->memory, &area, bytes, rows.pitch, &device->error);
}

/* The bytes between rows are read first, so that they stay as they are. */
static gr_status run_download(gr_nvn_queue *queue, const void *arguments) {
    const texel_command *c = arguments;
    gr_nvn_device *device = queue->device;
    gr_nvn_area area;
    gr_nvn_rows rows;
    uint8_t *bytes = NULL;
    GR_TRY(begin_texels(device, c, &area, &rows, &bytes));
    if (rows.span != (uint64_t)rows.row_bytes * area.elements.height * area.elements.depth)
        GR_TRY(gr_nvn_read(device->memory, c->address, (size_t)rows.span, bytes, "buffer", &device->error));
    GR_TRY(gr_nvn_area_read(device->memory, &area, bytes, rows.pitch, &device->error));
    return gr_nvn_write(device->memory, c->address, (size_t)rows.span, bytes, "buffer", &device->error);
}

static void record_texels(const char *entry, NVNcommandBuffer *buffer, gr_nvn_run *run, texel_command *c) {
    const gr_nvn_command_buffer *recording = gr_nvn_get(entry, GR_NVN_COMMAND_BUFFER, buffer);
    if (!recording) return;
    c->row_stride = recording->copy_row_stride;
    c->image_stride = recording->copy_image_stride;
    gr_nvn_record_copy(entry, buffer, run, c, sizeof *c);
}

static void upload(NVNcommandBuffer *buffer, NVNbufferAddress address, const NVNtexture *texture,
                   const NVNtextureView *view, const NVNcopyRegion *region, int flags) {
    const char *entry = "nvnCommandBufferCopyBufferToTexture";
    texel_command c = {.address = address, .flags = flags};
    if (take_place(entry, buffer, texture, view, region, &c.place)) record_texels(entry, buffer, run_upload, &c);
}

static void download(NVNcommandBuffer *buffer, const NVNtexture *texture, const NVNtextureView *view,
                     const NVNcopyRegion *region, NVNbufferAddress address, int flags) {
    const char *entry = "nvnCommandBufferCopyTextureToBuffer";
    texel_command c = {.address = address, .flags = flags};
    if (take_place(entry, buffer, texture, view, region, &c.place)) record_texels(entry, buffer, run_download, &c);
}

static void set_row_stride(NVNcommandBuffer *buffer, ptrdiff_t stride) {
    gr_nvn_command_buffer *found = gr_nvn_get("nvnCommandBufferSetCopyRowStride", GR_NVN_COMMAND_BUFFER, buffer);
    if (found) found->copy_row_stride = stride;
}

static void set_image_stride(NVNcommandBuffer *buffer, ptrdiff_t stride) {
    gr_nvn_command_buffer *found = gr_nvn_get("nvnCommandBufferSetCopyImageStride", GR_NVN_COMMAND_BUFFER, buffer);
    if (found) found->copy_image_stride = stride;
}

static ptrdiff_t get_row_stride(const NVNcommandBuffer *buffer) {
    const gr_nvn_command_buffer *found = gr_nvn_get("nvnCommandBufferGetCopyRowStride", GR_NVN_COMMAND_BUFFER, buffer);
    return found ? found->copy_row_stride : 0;
}

static ptrdiff_t get_image_stride(const NVNcommandBuffer *buffer) {
    const gr_nvn_command_buffer *found =
        gr_nvn_get("nvnCommandBufferGetCopyImageStride", GR_NVN_COMMAND_BUFFER, buffer);
    return found ? found->copy_image_stride : 0;
}

typedef struct texture_command {
    place from, to;
    int flags;
} texture_command;

static gr_status run_texture_copy(gr_nvn_queue *queue, const void *arguments) {
    const texture_command *c = arguments;
    gr_nvn_area from, to;
    GR_TRY(resolve(queue->device, &c->from, &from));
    GR_TRY(resolve(queue->device, &c->to, &to));
    if (c->from.whole) from.pixels.depth = to.pixels.depth = gr_min_u32(from.pixels.depth, to.pixels.depth);
    return gr_nvn_area_copy(queue->device->memory, &from, &to, c->flags, &queue->device->error);
}

static void copy_texture(NVNcommandBuffer *buffer, const NVNtexture *from, const NVNtextureView *from_view,
                         const NVNcopyRegion *from_region, const NVNtexture *to, const NVNtextureView *to_view,
                         const NVNcopyRegion *to_region, int flags) {
    const char *entry = "nvnCommandBufferCopyTextureToTexture";
    texture_command c = {.flags = flags};
    if (take_place(entry, buffer, from, from_view, from_region, &c.from) &&
        take_place(entry, buffer, to, to_view, to_region, &c.to))
        gr_nvn_record_copy(entry, buffer, run_texture_copy, &c, sizeof c);
}

static void record_downsample(const char *entry, NVNcommandBuffer *buffer, const NVNtexture *from,
                              const NVNtextureView *from_view, const NVNtexture *to, const NVNtextureView *to_view) {
    texture_command c = {.from.whole = true, .to.whole = true, .flags = NVN_COPY_FLAGS_LINEAR_FILTER_BIT};
    if (gr_nvn_texture_ref_set(entry, &c.from.ref, from, from_view) &&
        gr_nvn_texture_ref_set(entry, &c.to.ref, to, to_view))
        gr_nvn_record_copy(entry, buffer, run_texture_copy, &c, sizeof c);
}

static void downsample(NVNcommandBuffer *buffer, const NVNtexture *from, const NVNtexture *to) {
    record_downsample("nvnCommandBufferDownsample", buffer, from, NULL, to, NULL);
}

static void tiled_downsample(NVNcommandBuffer *buffer, const NVNtexture *from, const NVNtexture *to) {
    record_downsample("nvnCommandBufferTiledDownsample", buffer, from, NULL, to, NULL);
}

static void downsample_view(NVNcommandBuffer *buffer, const NVNtexture *from, const NVNtextureView *from_view,
                            const NVNtexture *to, const NVNtextureView *to_view) {
    record_downsample("nvnCommandBufferDownsampleTextureView", buffer, from, from_view, to, to_view);
}

static void tiled_downsample_view(NVNcommandBuffer *buffer, const NVNtexture *from, const NVNtextureView *from_view,
                                  const NVNtexture *to, const NVNtextureView *to_view) {
    record_downsample("nvnCommandBufferTiledDownsampleTextureView", buffer, from, from_view, to, to_view);
}

typedef struct clear_command {
    place place;
    gr_color color;
    uint32_t mask;
    bool integers;
} clear_command;

/* A depth-stencil texture takes the first value: as depth if it is a float, and as stencil if it is an integer. */
static gr_status describe_clear(const clear_command *c, const gr_nvn_view *view, gr_clear_desc *desc, gr_error *error) {
    const gr_format_info *info = &gr_formats[view->format->core];
    bool takes_integers = info->depth ? info->stencil : gr_format_is_integer(info);
    bool takes_floats = info->depth ? view->format->core != GR_FORMAT_S8 : !takes_integers;
    if (c->integers ? !takes_integers : !takes_floats)
        return gr_fail(error, GR_ERR_INVALID, "\"%s\" is %s; clear it with %s", view->texture->object.label,
                       view->format->name, c->integers ? "floats" : "integers");
    *desc = (gr_clear_desc){.framebuffer.srgb_mask = view->format->srgb,
                            .planes = !info->depth  ? GR_CLEAR_COLOR
                                      : c->integers ? GR_CLEAR_STENCIL
                                                    : GR_CLEAR_DEPTH,
                            .color = c->color,
                            .depth = c->integers ? 0 : c->color.f[0],
                            .stencil = (uint8_t)c->color.u[0],
                            .kept_channels = ~c->mask & GR_CHANNEL_ALL};
    return GR_OK;
}

static gr_status run_texture_clear(gr_nvn_queue *queue, const void *arguments) {
    const clear_command *c = arguments;
    gr_nvn_device *device = queue->device;
    gr_nvn_area area;
    gr_clear_desc desc;
    gr_region region;
    GR_TRY(resolve(device, &c->place, &area));
    GR_TRY(describe_clear(c, &area.view, &desc, &device->error));
    if (!c->mask) return GR_OK;
    GR_TRY(gr_nvn_area_region(device->memory, &area, true, &region, &device->error));
    gr_rect rect = {(int32_t)region.box.x, (int32_t)region.box.y, region.box.width, region.box.height};
    desc.rect = &rect;
    gr_attachment *attachment = desc.planes == GR_CLEAR_COLOR ? &desc.framebuffer.color[0] : &desc.framebuffer.depth;
    for (uint32_t z = 0; z < region.box.depth; z++) {
        *attachment = (gr_attachment){region.texture, region.level, region.box.z + z};
        GR_TRY(gr_nvn_core(device, gr_clear(device->context, &desc)));
    }
    return GR_OK;
}

/* Only the values that the mask names are read. */
static void record_clear(const char *entry, NVNcommandBuffer *buffer, const NVNtexture *texture,
                         const NVNtextureView *view, const NVNcopyRegion *region, const void *values, int mask,
                         bool integers) {
    clear_command c = {.mask = (uint32_t)mask & GR_CHANNEL_ALL, .integers = integers};
    if (!take_place(entry, buffer, texture, view, region, &c.place)) return;
    if (!gr_nvn_given(gr_nvn_buffer_device(buffer), entry, "the colour", values)) return;
    GR_EACH_BIT(i, c.mask) memcpy(&c.color.u[i], (const uint8_t *)values + i * sizeof(uint32_t), sizeof(uint32_t));
    gr_nvn_record_copy(entry, buffer, run_texture_clear, &c, sizeof c);
}

static void clear_floats(NVNcommandBuffer *buffer, const NVNtexture *texture, const NVNtextureView *view,
                         const NVNcopyRegion *region, const float *color, int mask) {
    record_clear("nvnCommandBufferClearTexture", buffer, texture, view, region, color, mask, false);
}

static void clear_signed(NVNcommandBuffer *buffer, const NVNtexture *texture, const NVNtextureView *view,
                         const NVNcopyRegion *region, const int *color, int mask) {
    record_clear("nvnCommandBufferClearTexturei", buffer, texture, view, region, color, mask, true);
}

static void clear_unsigned(NVNcommandBuffer *buffer, const NVNtexture *texture, const NVNtextureView *view,
                           const NVNcopyRegion *region, const uint32_t *color, int mask) {
    record_clear("nvnCommandBufferClearTextureui", buffer, texture, view, region, color, mask, true);
}

const gr_nvn_entry gr_nvn_texture_transfer_entries[] = {
    GR_NVN_ENTRY(CommandBufferCopyBufferToTexture, upload),
    GR_NVN_ENTRY(CommandBufferCopyTextureToBuffer, download),
    GR_NVN_ENTRY(CommandBufferSetCopyRowStride, set_row_stride),
    GR_NVN_ENTRY(CommandBufferSetCopyImageStride, set_image_stride),
    GR_NVN_ENTRY(CommandBufferGetCopyRowStride, get_row_stride),
    GR_NVN_ENTRY(CommandBufferGetCopyImageStride, get_image_stride),
    GR_NVN_ENTRY(CommandBufferCopyTextureToTexture, copy_texture),
    GR_NVN_ENTRY(CommandBufferDownsample, downsample),
    GR_NVN_ENTRY(CommandBufferTiledDownsample, tiled_downsample),
    GR_NVN_ENTRY(CommandBufferDownsampleTextureView, downsample_view),
    GR_NVN_ENTRY(CommandBufferTiledDownsampleTextureView, tiled_downsample_view),
    GR_NVN_ENTRY(CommandBufferClearTexture, clear_floats),
    GR_NVN_ENTRY(CommandBufferClearTexturei, clear_signed),
    GR_NVN_ENTRY(CommandBufferClearTextureui, clear_unsigned),
    {0},
};
