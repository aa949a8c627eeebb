/* Texels between the CPU and the device, and between our formats and the device's. */
#include "gpu/layer.h"
#include "texture/format_rows.h"

gr_pitch gr_gpu_tight_pitch(gr_format format, gr_box box) {
    size_t row = gr_format_row_bytes(format, box.width);
    return (gr_pitch){row, row * gr_format_row_count(format, box.height)};
}

/* The format in which a copy moves one aspect. */
static gr_format aspect_format(gr_format held, bool stencil) {
    const gr_format_info *info = &gr_formats[held];
    if (!info->depth) return held;
    if (stencil) return GR_FORMAT_S8;
    return info->bits[0] == 16 ? GR_FORMAT_D16 : info->bits[0] == 24 ? GR_FORMAT_D24X8 : GR_FORMAT_D32F;
}

static bool has_aspect(gr_format format, bool stencil) {
    return stencil ? gr_formats[format].stencil : format != GR_FORMAT_S8;
}

static gr_status stage_copy(gr_gpu *gpu, const gr_gpu_image *image, gr_gpu_copy *copy, gr_gpu_span *span,
                            gr_pitch *pitch) {
    *pitch = gr_gpu_tight_pitch(aspect_format(image->held, copy->stencil), copy->box);
    GR_TRY(gr_gpu_take(gpu, (uint64_t)pitch->slice * copy->box.depth, span));
    copy->texture = image->texture;
    copy->buffer = span->buffer;
    copy->offset = span->offset;
    gr_gpu_end_pass(gpu);
    return GR_OK;
}

static void convert_row(gr_format from_format, const uint8_t *from, gr_format to_format, uint8_t *to, uint32_t width,
                        bool srgb) {
    const gr_format_info *source = &gr_formats[from_format], *destination = &gr_formats[to_format];
    if (source == destination && !srgb) {
        memcpy(to, from, gr_format_row_bytes(to_format, width));
    } else if (!srgb && !source->depth && !destination->depth) {
        gr_row_convert(source, from, destination, to, width, false);
    } else {
        for (size_t x = 0; x < width; x++) {
            gr_color color = gr_texel_unpack(source, from + x * source->bytes, srgb);
            if (to_format == GR_FORMAT_R8_UINT) color.u[0] = color.u[1];
            gr_texel_pack(destination, color, false, to + x * destination->bytes);
        }
    }
}

/* Texels on the CPU. Pitches of 0 repeat one row. */
typedef struct texels {
    const uint8_t *bytes;
    gr_format format;
    gr_pitch pitch;
    bool srgb;
} texels;

static gr_status upload(gr_gpu *gpu, const gr_gpu_image *image, uint32_t level, gr_box box, texels from) {
    for (int stencil = 0; stencil < 2; stencil++) {
        if (!has_aspect(image->held, stencil)) continue;
        gr_gpu_copy copy = {.level = level, .box = box, .stencil = stencil};
        gr_gpu_span span;
        gr_pitch pitch;
        GR_TRY(stage_copy(gpu, image, &copy, &span, &pitch));
        gr_format format = aspect_format(image->held, stencil);
        for (size_t z = 0; z < box.depth; z++) {
            for (size_t y = 0; y < gr_format_row_count(format, box.height); y++) {
                uint8_t *to = span.bytes + z * pitch.slice + y * pitch.row;
                if (!from.pitch.row && y + z)
                    memcpy(to, span.bytes, pitch.row);
                else
                    convert_row(from.format, from.bytes + z * from.pitch.slice + y * from.pitch.row, format, to,
                                box.width, from.srgb);
            }
        }
        gpu->api->upload(gpu->device, &copy);
    }
    return GR_OK;
}

static texels decoded_texels(const gr_store *store, uint32_t level, gr_box box) {
    const gr_level *rows = &store->levels[level];
    return (texels){gr_level_row(rows, box.y, box.z, 0) + gr_format_row_bytes(store->texel_format, box.x),
                    store->texel_format,
                    {rows->row_pitch, rows->slice_pitch},
                    false};
}

static gr_status upload_blocks(gr_gpu *gpu, const gr_gpu_image *image, uint32_t level, gr_box box) {
    if (image->held != image->desc.format)
        return upload(gpu, image, level, box, decoded_texels(image->blocks, level, box));
    gr_level window = gr_store_window(&(gr_store_region){image->blocks, level, box});
    texels blocks = {window.texels, image->held, {window.row_pitch, window.slice_pitch}, false};
    return upload(gpu, image, level, box, blocks);
}

gr_status gr_gpu_zero(gr_gpu *gpu, gr_texture texture) {
    const gr_gpu_image *image = gr_gpu_image_of(gpu, texture);
    const gr_texture_desc *desc = &image->desc;
    for (uint32_t layer = 0; desc->samples > 1 && layer < desc->depth; layer++) {
        gr_clear_desc clear = {.framebuffer = {.width = desc->width, .height = desc->height},
                               .planes = GR_CLEAR_COLOR | GR_CLEAR_DEPTH | GR_CLEAR_STENCIL};
        gr_attachment attachment = {texture, 0, layer};
        *(gr_formats[desc->format].depth ? &clear.framebuffer.depth : clear.framebuffer.color) = attachment;
        GR_TRY(gr_gpu_clear(gpu, &clear));
    }
    size_t row = gr_format_row_bytes(desc->format, desc->width);
    uint8_t *zeros = gr_arena_alloc(&gpu->arena, row);
    if (!zeros) return gr_gpu_no_memory(gpu, "a texture");
    texels from = {.bytes = memset(zeros, 0, row), .format = desc->format};
    for (uint32_t level = 0; desc->samples == 1 && level < desc->levels; level++) {
        gr_box box = gr_gpu_level_box(image, level);
        GR_TRY(image->blocks ? upload_blocks(gpu, image, level, box) : upload(gpu, image, level, box, from));
    }
    return GR_OK;
}

static gr_status scratch_of_one_sample(gr_gpu *gpu, const gr_region *region, gr_region *scratch) {
    gr_texture_desc shape = gr_gpu_image_of(gpu, region->texture)->desc;
    shape.samples = 1;
    return gr_gpu_scratch(gpu, shape, region->box, scratch);
}

gr_status gr_gpu_write(gr_gpu *gpu, const gr_region *region, const void *data, gr_pitch pitch) {
    GR_TRY(gr_gpu_make_writable(gpu, region->texture));
    const gr_gpu_image *image = gr_gpu_image_of(gpu, region->texture);
    texels from = {data, image->desc.format, pitch, false};
    if (image->blocks) {
        gr_store_write(&(gr_store_region){image->blocks, region->level, region->box}, data, pitch);
        return upload_blocks(gpu, image, region->level, region->box);
    }
    if (image->desc.samples == 1) return upload(gpu, image, region->level, region->box, from);
    gr_blit_desc spread = {.destination = *region};
    GR_TRY(scratch_of_one_sample(gpu, region, &spread.source));
    gr_status status = upload(gpu, gr_gpu_image_of(gpu, spread.source.texture), 0, spread.source.box, from);
    if (status == GR_OK) status = gr_gpu_blit(gpu, &spread);
    gr_gpu_destroy(gpu, spread.source.texture.id);
    return status;
}

static void join_aspects(const gr_gpu_image *image, const uint8_t *depths, const uint8_t *stencils, uint32_t width,
                         uint8_t *to) {
    const gr_format_info *aspect = &gr_formats[aspect_format(image->held, false)];
    const gr_format_info *format = &gr_formats[image->desc.format];
    for (size_t x = 0; x < width; x++) {
        gr_color color = depths ? gr_texel_unpack(aspect, depths + x * aspect->bytes, false) : (gr_color){{0}};
        color.u[1] = stencils ? stencils[x] : 0;
        gr_texel_pack(format, color, false, to + x * format->bytes);
    }
}

static gr_status download(gr_gpu *gpu, const gr_region *region, uint8_t *data, gr_pitch pitch) {
    const gr_gpu_image *image = gr_gpu_image_of(gpu, region->texture);
    gr_box box = region->box;
    gr_gpu_span spans[2] = {{0}};
    gr_pitch pitches[2] = {{0}};
    GR_TRY(gr_gpu_settle(gpu, image));
    for (int stencil = 0; stencil < 2; stencil++) {
        if (!has_aspect(image->desc.format, stencil)) continue;
        gr_gpu_copy copy = {.level = region->level, .box = box, .stencil = stencil};
        GR_TRY(stage_copy(gpu, image, &copy, &spans[stencil], &pitches[stencil]));
        gpu->api->download(gpu->device, &copy);
    }
    GR_TRY(gr_gpu_wait(gpu));
    for (size_t row = 0; row < (size_t)box.depth * box.height; row++) {
        uint8_t *to = data + row / box.height * pitch.slice + row % box.height * pitch.row;
        const uint8_t *from = spans[0].bytes ? spans[0].bytes + row * pitches[0].row : NULL;
        if (from && !gr_formats[image->held].depth)
            convert_row(image->held, from, image->desc.format, to, box.width, false);
        else
            join_aspects(image, from, spans[1].bytes ? spans[1].bytes + row * pitches[1].row : NULL, box.width, to);
    }
    return GR_OK;
}

gr_status gr_gpu_read(gr_gpu *gpu, const gr_region *region, void *data, gr_pitch pitch) {
    const gr_gpu_image *image = gr_gpu_image_of(gpu, region->texture);
    if (image->blocks) {
        gr_store_read(&(gr_store_region){image->blocks, region->level, region->box}, data, pitch);
        return GR_OK;
    }
    if (image->desc.samples == 1) return download(gpu, region, data, pitch);
    gr_blit_desc resolve = {.source = *region};
    GR_TRY(scratch_of_one_sample(gpu, region, &resolve.destination));
    gr_status status = gr_gpu_blit(gpu, &resolve);
    if (status == GR_OK) status = download(gpu, &resolve.destination, data, pitch);
    gr_gpu_destroy(gpu, resolve.destination.texture.id);
    return status;
}

gr_status gr_gpu_read_level(gr_gpu *gpu, gr_texture texture, uint32_t level, uint8_t **bytes, size_t *size) {
    const gr_gpu_image *image = gr_gpu_image_of(gpu, texture);
    gr_region region = {texture, level, gr_gpu_level_box(image, level)};
    gr_pitch pitch = gr_gpu_tight_pitch(image->desc.format, region.box);
    *size = pitch.slice * region.box.depth;
    *bytes = gr_arena_alloc(&gpu->arena, *size);
    gpu->spent += *size;
    return *bytes ? gr_gpu_read(gpu, &region, *bytes, pitch) : gr_gpu_no_memory(gpu, "a texture's level");
}

static gr_status fill_stand_in(gr_gpu *gpu, gr_texture texture, const gr_gpu_image *stand_in, bool srgb) {
    const gr_gpu_image *image = gr_gpu_image_of(gpu, texture);
    for (uint32_t level = 0; level < image->desc.levels; level++) {
        gr_box box = gr_gpu_level_box(image, level);
        uint8_t *bytes = NULL;
        size_t size = 0;
        if (!image->blocks) GR_TRY(gr_gpu_read_level(gpu, texture, level, &bytes, &size));
        texels from = {bytes, image->desc.format, gr_gpu_tight_pitch(image->desc.format, box), false};
        if (image->blocks) from = decoded_texels(image->blocks, level, box);
        from.srgb = srgb;
        GR_TRY(upload(gpu, stand_in, level, box, from));
    }
    return GR_OK;
}

gr_status gr_gpu_stand_in(gr_gpu *gpu, gr_texture texture, gr_format format, bool srgb, gr_gpu_image **image) {
    gr_gpu_image *original = gr_gpu_image_of(gpu, texture);
    GR_TRY(gr_gpu_settle(gpu, original));
    *image = original->stand_in;
    if (*image && (*image)->desc.format == format) return GR_OK;
    gr_texture_desc desc = original->desc;
    if (desc.samples > 1)
        return GR_GPU_REFUSE(gpu, "sample multisampled %s as %s", gr_format_name(desc.format),
                             srgb ? "sRGB" : gr_format_name(format));
    desc.format = format;
    GR_TRY(gr_gpu_image_create(gpu, &desc, image));
    gr_status status = fill_stand_in(gpu, texture, *image, srgb);
    gr_gpu_image_touch(gpu, original);
    if (status == GR_OK)
        original->stand_in = *image;
    else
        gr_gpu_image_retire(gpu, *image);
    return status;
}
