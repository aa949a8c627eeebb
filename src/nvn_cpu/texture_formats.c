/* The one table from NVN's texture formats to the core's. Both keep a texel in the same bits. */
#include "nvn_cpu/texture.h"

/* clang-format off */
#define ROW(nvn, gr, ...) [NVN_FORMAT_##nvn] = {#nvn, GR_FORMAT_##gr, __VA_ARGS__}
#define PLAIN(nvn, gr) ROW(nvn, gr, .srgb = false)
#define ASTC(w, h) PLAIN(RGBA_ASTC_##w##x##h, ASTC_##w##X##h), \
    ROW(RGBA_ASTC_##w##x##h##_SRGB, ASTC_##w##X##h##_SRGB, .srgb = true)

static const gr_nvn_format formats[] = {
    PLAIN(R8, R8), PLAIN(R8SN, R8_SNORM), PLAIN(R8UI, R8_UINT), PLAIN(R8I, R8_SINT), PLAIN(R16F, R16F),
    PLAIN(R16, R16), PLAIN(R16SN, R16_SNORM), PLAIN(R16UI, R16_UINT), PLAIN(R16I, R16_SINT), PLAIN(R32F, R32F),
    PLAIN(R32UI, R32_UINT), PLAIN(R32I, R32_SINT), PLAIN(RG8, RG8), PLAIN(RG8SN, RG8_SNORM), PLAIN(RG8UI, RG8_UINT),
    PLAIN(RG8I, RG8_SINT), PLAIN(RG16F, RG16F), PLAIN(RG16, RG16), PLAIN(RG16SN, RG16_SNORM),
    PLAIN(RG16UI, RG16_UINT), PLAIN(RG16I, RG16_SINT), PLAIN(RG32F, RG32F), PLAIN(RG32UI, RG32_UINT),
    PLAIN(RG32I, RG32_SINT), PLAIN(RGBA8, RGBA8), PLAIN(RGBA8SN, RGBA8_SNORM), PLAIN(RGBA8UI, RGBA8_UINT),
    PLAIN(RGBA8I, RGBA8_SINT), PLAIN(RGBA16F, RGBA16F), PLAIN(RGBA16, RGBA16), PLAIN(RGBA16SN, RGBA16_SNORM),
    PLAIN(RGBA16UI, RGBA16_UINT), PLAIN(RGBA16I, RGBA16_SINT), PLAIN(RGBA32F, RGBA32F), PLAIN(RGBA32UI, RGBA32_UINT),
    PLAIN(RGBA32I, RGBA32_SINT), PLAIN(RGBX8, RGBX8), ROW(RGBX8SN, RGBA8_SNORM, .opaque = true),
    ROW(RGBX8UI, RGBA8_UINT, .opaque = true), ROW(RGBX8I, RGBA8_SINT, .opaque = true),
    ROW(RGBX16F, RGBA16F, .opaque = true), ROW(RGBX16, RGBA16, .opaque = true),
    ROW(RGBX16SN, RGBA16_SNORM, .opaque = true), ROW(RGBX16UI, RGBA16_UINT, .opaque = true),
    ROW(RGBX16I, RGBA16_SINT, .opaque = true), ROW(RGBX32F, RGBA32F, .opaque = true),
    ROW(RGBX32UI, RGBA32_UINT, .opaque = true), ROW(RGBX32I, RGBA32_SINT, .opaque = true), PLAIN(RGB32F, RGB32F),
    PLAIN(RGB32UI, RGB32_UINT), PLAIN(RGB32I, RGB32_SINT), PLAIN(BGRX8, BGRX8), PLAIN(BGRA8, BGRA8),
    PLAIN(RGBA4, RGBA4), PLAIN(RGB5, RGB5X1), PLAIN(RGB5A1, RGB5A1), PLAIN(RGB565, R5G6B5), PLAIN(BGR565, B5G6R5),
    PLAIN(BGR5, BGR5X1), PLAIN(BGR5A1, BGR5A1), PLAIN(A1BGR5, A1BGR5), PLAIN(RGB10A2, RGB10A2),
    PLAIN(RGB10A2UI, RGB10A2_UINT), PLAIN(R11G11B10F, RG11B10F), PLAIN(RGB9E5F, RGB9E5), PLAIN(STENCIL8, S8),
    PLAIN(DEPTH16, D16), PLAIN(DEPTH24, D24X8), PLAIN(DEPTH32F, D32F), PLAIN(DEPTH24_STENCIL8, D24S8),
    PLAIN(DEPTH32F_STENCIL8, D32F_S8X24), PLAIN(RGBA_DXT1, BC1), PLAIN(RGBA_DXT3, BC2), PLAIN(RGBA_DXT5, BC3),
    PLAIN(RGTC1_UNORM, BC4), PLAIN(RGTC1_SNORM, BC4_SNORM), PLAIN(RGTC2_UNORM, BC5), PLAIN(RGTC2_SNORM, BC5_SNORM),
    PLAIN(BPTC_UNORM, BC7), PLAIN(BPTC_SFLOAT, BC6H_SFLOAT), PLAIN(BPTC_UFLOAT, BC6H_UFLOAT),
    ROW(RGBX8_SRGB, RGBX8, .srgb = true), ROW(RGBA8_SRGB, RGBA8, .srgb = true), ROW(BGRX8_SRGB, BGRX8, .srgb = true),
    ROW(BGRA8_SRGB, BGRA8, .srgb = true), ROW(RGBA_DXT1_SRGB, BC1, .srgb = true),
    ROW(RGBA_DXT3_SRGB, BC2, .srgb = true), ROW(RGBA_DXT5_SRGB, BC3, .srgb = true),
    ROW(BPTC_UNORM_SRGB, BC7, .srgb = true), ROW(RGB_DXT1, BC1, .opaque = true),
    ROW(RGB_DXT1_SRGB, BC1, .srgb = true, .opaque = true), ASTC(4, 4), ASTC(5, 4), ASTC(5, 5), ASTC(6, 5), ASTC(6, 6),
    ASTC(8, 5), ASTC(8, 6), ASTC(8, 8), ASTC(10, 5), ASTC(10, 6), ASTC(10, 8), ASTC(10, 10), ASTC(12, 10),
    ASTC(12, 12),
};
/* clang-format on */

gr_status gr_nvn_format_find(int format, const gr_nvn_format **found, gr_error *error) {
    if (format <= NVN_FORMAT_NONE || format >= (int)GR_COUNT_OF(formats))
        return gr_fail(error, GR_ERR_INVALID, "the format is 0x%x, which names no format", (unsigned)format);
    *found = &formats[format];
    if ((*found)->name && gr_format_block((*found)->core).bytes) return GR_OK;
    return gr_fail(error, GR_ERR_UNSUPPORTED, "the format is 0x%x, which is only for vertex attributes",
                   (unsigned)format);
}
