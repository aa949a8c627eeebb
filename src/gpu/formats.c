/* Which of the device's formats holds each of ours. */
#include "gpu/layer.h"

#define F(name) GR_FORMAT_##name

/* Formats that hold another exactly, with the same precision. */
static const gr_format twins[][2] = {
    {F(BGRX8), F(BGRA8)},   {F(RGBX8), F(RGBA8)},   {F(BGR5X1), F(BGR5A1)},   {F(RGB5X1), F(BGR5A1)},
    {F(RGB5A1), F(BGR5A1)}, {F(A1BGR5), F(BGR5A1)}, {F(R5G6B5), F(B5G6R5)},   {F(BGRX4), F(BGRA4)},
    {F(BGRX4), F(RGBA4)},   {F(BGRA4), F(RGBA4)},   {F(RGBA4), F(BGRA4)},     {F(RG4), F(BGRA4)},
    {F(D24X8), F(D24S8)},   {F(S8), F(D24S8)},      {F(BGR10A2), F(RGB10A2)},
};

/* From the narrowest. */
static const gr_format wide[] = {
    F(RGBA8),       F(RGBA16),      F(RGBA8_SNORM), F(RGBA16F), F(RGBA32F),    F(RGBA16_UINT),
    F(RGBA32_UINT), F(RGBA32_SINT), F(D16),         F(D32F),    F(D32F_S8X24),
};

static bool holds_channel(const gr_format_info *wider, const gr_format_info *format, int c) {
    if (!format->bits[c]) return true;
    bool normalized = format->type[c] == GR_TYPE_UNORM || format->type[c] == GR_TYPE_SNORM;
    if (normalized && wider->type[c] == GR_TYPE_FLOAT) return wider->bits[c] == 32;
    if (format->type[c] == GR_TYPE_SNORM && wider->type[c] == GR_TYPE_SNORM) return wider->bits[c] == format->bits[c];
    return wider->type[c] == format->type[c] && wider->bits[c] >= format->bits[c];
}

static bool holds(const gr_format_info *wider, const gr_format_info *format) {
    bool all = wider->depth == format->depth;
    for (int c = 0; c < 4; c++) all &= holds_channel(wider, format, c);
    return all;
}

static bool find(const gr_gpu *gpu, gr_format format, uint32_t uses, gr_format *held) {
    *held = format;
    if ((gpu->limits.formats[format][0] & uses) == uses) return true;
    for (size_t i = 0; i < GR_COUNT_OF(twins); i++) {
        *held = twins[i][1];
        if (twins[i][0] == format && (gpu->limits.formats[*held][0] & uses) == uses) return true;
    }
    for (size_t i = 0; i < GR_COUNT_OF(wide); i++) {
        *held = wide[i];
        if (holds(&gr_formats[*held], &gr_formats[format]) && (gpu->limits.formats[*held][0] & uses) == uses)
            return true;
    }
    return false;
}

/* Devices differ on volumes of blocks, on sizes that cut a block, and on ASTC's two rules, so those are decoded. */
static bool keeps_blocks(const gr_gpu *gpu, const gr_texture_desc *desc) {
    const uint32_t uses = GR_GPU_SAMPLED | GR_GPU_FILTERED;
    gr_block block = gr_format_block(desc->format);
    return desc->format < GR_FORMAT_ASTC_4X4 && desc->kind != GR_TEXTURE_VOLUME && desc->width % block.width == 0 &&
           desc->height % block.height == 0 && (gpu->limits.formats[desc->format][0] & uses) == uses;
}

gr_status gr_gpu_choose_format(gr_gpu *gpu, const gr_texture_desc *desc, gr_format *held) {
    gr_format format = *held = desc->format;
    if (gr_formats[format].block && keeps_blocks(gpu, desc)) return GR_OK;
    if (gr_formats[format].block) format = gr_formats[format].decoded;
    const gr_format_info *info = &gr_formats[format];
    if (info->depth && desc->kind == GR_TEXTURE_VOLUME) return GR_GPU_REFUSE(gpu, "make a volume of %s", info->name);
    uint32_t least = format == GR_FORMAT_S8 ? GR_GPU_TARGET : GR_GPU_SAMPLED | GR_GPU_TARGET;
    uint32_t more = info->depth || gr_format_is_integer(info) ? 0 : GR_GPU_FILTERED | GR_GPU_BLENDED;
    if (find(gpu, format, least | more, held) || find(gpu, format, least, held)) return GR_OK;
    return GR_GPU_REFUSE(gpu, "hold the format %s on this device", gr_format_name(desc->format));
}

uint32_t gr_gpu_spare_channels(const gr_gpu_image *image) {
    uint32_t spare = 0;
    for (int c = 0; c < 4; c++)
        if (gr_formats[image->held].bits[c] && !gr_formats[image->desc.format].bits[c]) spare |= 1u << c;
    return spare;
}
