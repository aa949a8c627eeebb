/* Copies from one texture to another. */
#include "base/box.h"
#include "nvn_cpu/texture.h"
#include "texture/format.h"

enum { MIRRORS = NVN_COPY_FLAGS_MIRROR_X_BIT | NVN_COPY_FLAGS_MIRROR_Y_BIT | NVN_COPY_FLAGS_MIRROR_Z_BIT };

static uint64_t volume_of(gr_box box) { return (uint64_t)box.width * box.height * box.depth; }

/* Elements go as they are, so a compressed block may become one texel of as many bytes. */
static gr_status copy_elements(gr_nvn_memory *memory, const gr_nvn_area *from, const gr_nvn_area *to, gr_error *error) {
    gr_nvn_rows rows, unused;
    uint8_t *bytes = NULL;
    GR_TRY(gr_nvn_area_rows(from, 0, 0, &rows, error));
    GR_TRY(gr_nvn_area_rows(to, 0, 0, &unused, error));
    GR_TRY(gr_nvn_temporary(memory, rows.span, &bytes, error));
    GR_TRY(gr_nvn_area_read(memory, from, bytes, rows.pitch, error));
    return gr_nvn_area_write(memory, to, bytes, rows.pitch, error);
}

/* A blit that the core cannot do at once: it has no mirror, and one sRGB switch for both sides. */
typedef struct staged {
    gr_nvn_memory *memory;
    gr_error *error;
    gr_texture made[2];
    uint32_t made_count;
} staged;

static gr_status make_stage(staged *s, const gr_nvn_area *like, gr_format format, gr_region *region) {
    gr_texture_desc desc = {.width = like->pixels.width,
                            .height = like->pixels.height,
                            .depth = like->pixels.depth,
                            .kind = like->view.volume ? GR_TEXTURE_VOLUME : GR_TEXTURE_2D_ARRAY,
                            .format = format,
                            .label = "copy"};
    *region = (gr_region){0};
    GR_TRY(gr_nvn_memory_core(s->memory, gr_texture_create(s->memory->context, &desc, &region->texture), s->error));
    s->made[s->made_count++] = region->texture;
    return GR_OK;
}

static gr_status read_region(staged *s, const gr_region *region, uint64_t size, uint8_t **texels) {
    GR_TRY(gr_nvn_temporary(s->memory, size, texels, s->error));
    return gr_nvn_memory_core(s->memory, gr_texture_read(s->memory->context, region, *texels, (gr_pitch){0}), s->error);
}

static gr_status write_region(staged *s, const gr_region *region, const uint8_t *texels) {
    return gr_nvn_memory_core(s->memory, gr_texture_write(s->memory->context, region, texels, (gr_pitch){0}), s->error);
}

static size_t mirrored(size_t index, gr_box box, int flags) {
    size_t x = index % box.width, y = index / box.width % box.height, z = index / box.width / box.height;
    if (flags & NVN_COPY_FLAGS_MIRROR_X_BIT) x = box.width - 1 - x;
    if (flags & NVN_COPY_FLAGS_MIRROR_Y_BIT) y = box.height - 1 - y;
    if (flags & NVN_COPY_FLAGS_MIRROR_Z_BIT) z = box.depth - 1 - z;
    return (z * box.height + y) * box.width + x;
}

/* Replaces `source` by a copy that is mirrored and, if `decode`, holds the values that a shader would read. */
static gr_status stage_source(staged *s, const gr_nvn_area *from, int flags, bool decode, gr_region *source) {
    const gr_nvn_format *format = from->view.format;
    const gr_format_info *info = &gr_formats[format->core];
    gr_format wide = info->type[0] == GR_TYPE_UINT   ? GR_FORMAT_RGBA32_UINT
                     : info->type[0] == GR_TYPE_SINT ? GR_FORMAT_RGBA32_SINT
                                                     : GR_FORMAT_RGBA32F;
    size_t size = decode ? sizeof(gr_color) : info->bytes;
    uint64_t count = volume_of(from->pixels);
    uint8_t *texels = NULL, *result = NULL;
    GR_TRY(read_region(s, source, count * info->bytes, &texels));
    GR_TRY(gr_nvn_temporary(s->memory, count * size, &result, s->error));
    for (size_t i = 0; i < count; i++) {
        const uint8_t *texel = texels + mirrored(i, from->pixels, flags) * info->bytes;
        gr_color color = decode ? gr_texel_unpack(info, texel, format->srgb) : (gr_color){0};
        if (format->opaque) color.u[3] = gr_format_is_integer(info) ? 1 : gr_float_bits(1);
        gr_texel_copy(result + i * size, decode ? (const void *)&color : texel, size);
    }
    GR_TRY(make_stage(s, from, decode ? wide : format->core, source));
    return write_region(s, source, result);
}

static gr_status blit_encoding(staged *s, gr_blit_desc blit, const gr_nvn_area *to) {
    const gr_format_info *info = &gr_formats[to->view.format->core];
    gr_region destination = blit.destination;
    uint64_t count = volume_of(to->pixels);
    uint8_t *texels = NULL;
    GR_TRY(make_stage(s, to, GR_FORMAT_RGBA32F, &blit.destination));
    GR_TRY(gr_nvn_memory_core(s->memory, gr_blit(s->memory->context, &blit), s->error));
    GR_TRY(read_region(s, &blit.destination, count * sizeof(gr_color), &texels));
    for (size_t i = 0; i < count; i++) {
        gr_color color;
        memcpy(&color, texels + i * sizeof color, sizeof color);
        gr_texel_pack(info, color, true, texels + i * info->bytes);
    }
    return write_region(s, &destination, texels);
}

static gr_status blit_areas(staged *s, const gr_nvn_area *from, const gr_nvn_area *to, int flags) {
    const gr_nvn_format *in = from->view.format, *out = to->view.format;
    bool linear = flags & NVN_COPY_FLAGS_LINEAR_FILTER_BIT;
    bool decode = (in->srgb && !out->srgb) || (in->opaque && !out->opaque);
    gr_blit_desc blit = {.filter = linear ? GR_FILTER_LINEAR : GR_FILTER_NEAREST, .srgb = in->srgb && !decode};
    GR_TRY(gr_nvn_area_region(s->memory, from, false, &blit.source, s->error));
    GR_TRY(gr_nvn_area_region(s->memory, to, true, &blit.destination, s->error));
    if (decode || flags & MIRRORS) GR_TRY(stage_source(s, from, flags, decode, &blit.source));
    if (out->srgb && !blit.srgb) return blit_encoding(s, blit, to);
    return gr_nvn_memory_core(s->memory, gr_blit(s->memory->context, &blit), s->error);
}

/* What a texel holds, as far as converting goes. */
static int class_of(const gr_nvn_area *area) {
    const gr_format_info *info = &gr_formats[area->view.format->core];
    if (!info->renderable || area->view.target == NVN_TEXTURE_TARGET_BUFFER) return 0;
    return info->depth ? -1 : gr_format_is_integer(info) ? info->type[0] : GR_TYPE_FLOAT;
}

/* Values are converted where they can be. Otherwise, elements of one size are copied as bits. */
gr_status gr_nvn_area_copy(gr_nvn_memory *memory, const gr_nvn_area *from, const gr_nvn_area *to, int flags,
                           gr_error *error) {
    bool converts = class_of(from) && class_of(from) == class_of(to);
    if (!converts) {
        if (from->view.layout.element_bytes == to->view.layout.element_bytes &&
            gr_same_size(from->elements, to->elements) && !(flags & MIRRORS))
            return copy_elements(memory, from, to, error);
        return gr_fail(
            error, GR_ERR_UNSUPPORTED,
            "a copy from %s to %s cannot convert, scale or mirror; it needs as many elements, of as many bytes",
            from->view.format->name, to->view.format->name);
    }
    staged s = {.memory = memory, .error = error};
    gr_status status = blit_areas(&s, from, to, flags);
    for (uint32_t i = 0; i < s.made_count; i++) gr_texture_destroy(memory->context, s.made[i]);
    return status;
}
