/* Pixel formats. Channels are named from the lowest bit up; without a suffix they are UNORM.
 * X marks padding. A missing colour channel reads as 0 and a missing alpha as 1.
 * sRGB is a property of a binding or a target, not of a format. Values are stored in captures: only append. */
#ifndef GOLDRAST_FORMAT_H
#define GOLDRAST_FORMAT_H

#include "base.h"

typedef enum gr_format {
    GR_FORMAT_BGRA8,
    GR_FORMAT_BGRX8,
    GR_FORMAT_RGBA8,
    GR_FORMAT_RGBX8,
    GR_FORMAT_BGR8,
    GR_FORMAT_RG8,
    GR_FORMAT_R8,
    GR_FORMAT_A8,
    GR_FORMAT_RG4,
    GR_FORMAT_B2G3R3,
    GR_FORMAT_B2G3R3A8,
    GR_FORMAT_B5G6R5,
    GR_FORMAT_BGR5A1,
    GR_FORMAT_BGR5X1,
    GR_FORMAT_BGRA4,
    GR_FORMAT_BGRX4,
    GR_FORMAT_RGB10A2,
    GR_FORMAT_BGR10A2,
    GR_FORMAT_R16,
    GR_FORMAT_RG16,
    GR_FORMAT_RGBA16,

    GR_FORMAT_R8_SNORM,
    GR_FORMAT_RG8_SNORM,
    GR_FORMAT_RGBA8_SNORM,
    GR_FORMAT_R16_SNORM,
    GR_FORMAT_RG16_SNORM,
    GR_FORMAT_RGBA16_SNORM,
    GR_FORMAT_RG5_SNORM_B6,
    GR_FORMAT_RG8_SNORM_B8X8,
    GR_FORMAT_RGB10_SNORM_A2,

    GR_FORMAT_R16F,
    GR_FORMAT_RG16F,
    GR_FORMAT_RGBA16F,
    GR_FORMAT_R32F,
    GR_FORMAT_RG32F,
    GR_FORMAT_RGBA32F,
    GR_FORMAT_RG11B10F,

    GR_FORMAT_R8_UINT,
    GR_FORMAT_RG8_UINT,
    GR_FORMAT_RGBA8_UINT,
    GR_FORMAT_R16_UINT,
    GR_FORMAT_RG16_UINT,
    GR_FORMAT_RGBA16_UINT,
    GR_FORMAT_R32_UINT,
    GR_FORMAT_RG32_UINT,
    GR_FORMAT_RGBA32_UINT,
    GR_FORMAT_R8_SINT,
    GR_FORMAT_RG8_SINT,
    GR_FORMAT_RGBA8_SINT,
    GR_FORMAT_R16_SINT,
    GR_FORMAT_RG16_SINT,
    GR_FORMAT_RGBA16_SINT,
    GR_FORMAT_R32_SINT,
    GR_FORMAT_RG32_SINT,
    GR_FORMAT_RGBA32_SINT,

    GR_FORMAT_D16,
    GR_FORMAT_D24X8,
    GR_FORMAT_D24S8,
    GR_FORMAT_D32F,
    GR_FORMAT_D32F_S8X24,

    GR_FORMAT_BC1,
    GR_FORMAT_BC2,
    GR_FORMAT_BC3,
    GR_FORMAT_BC4,
    GR_FORMAT_BC5,

    GR_FORMAT_R5G6B5,
    GR_FORMAT_RGB5A1,
    GR_FORMAT_RGB5X1,
    GR_FORMAT_A1BGR5,
    GR_FORMAT_RGBA4,
    GR_FORMAT_RGB10A2_UINT,
    GR_FORMAT_RGB32F,
    GR_FORMAT_RGB32_UINT,
    GR_FORMAT_RGB32_SINT,
    GR_FORMAT_S8, /* a depth target that has only stencil; sampled as R8_UINT */

    GR_FORMAT_RGB9E5, /* counts as compressed, in blocks of one texel */
    GR_FORMAT_BC4_SNORM,
    GR_FORMAT_BC5_SNORM,
    GR_FORMAT_BC6H_UFLOAT,
    GR_FORMAT_BC6H_SFLOAT,
    GR_FORMAT_BC7,

    GR_FORMAT_ASTC_4X4,
    GR_FORMAT_ASTC_5X4,
    GR_FORMAT_ASTC_5X5,
    GR_FORMAT_ASTC_6X5,
    GR_FORMAT_ASTC_6X6,
    GR_FORMAT_ASTC_8X5,
    GR_FORMAT_ASTC_8X6,
    GR_FORMAT_ASTC_8X8,
    GR_FORMAT_ASTC_10X5,
    GR_FORMAT_ASTC_10X6,
    GR_FORMAT_ASTC_10X8,
    GR_FORMAT_ASTC_10X10,
    GR_FORMAT_ASTC_12X10,
    GR_FORMAT_ASTC_12X12,

    /* ASTC has a second rule for decoding blocks, which gives 8-bit sRGB codes. Bind these with `srgb`. */
    GR_FORMAT_ASTC_4X4_SRGB,
    GR_FORMAT_ASTC_5X4_SRGB,
    GR_FORMAT_ASTC_5X5_SRGB,
    GR_FORMAT_ASTC_6X5_SRGB,
    GR_FORMAT_ASTC_6X6_SRGB,
    GR_FORMAT_ASTC_8X5_SRGB,
    GR_FORMAT_ASTC_8X6_SRGB,
    GR_FORMAT_ASTC_8X8_SRGB,
    GR_FORMAT_ASTC_10X5_SRGB,
    GR_FORMAT_ASTC_10X6_SRGB,
    GR_FORMAT_ASTC_10X8_SRGB,
    GR_FORMAT_ASTC_10X10_SRGB,
    GR_FORMAT_ASTC_12X10_SRGB,
    GR_FORMAT_ASTC_12X12_SRGB,

    GR_FORMAT_COUNT,
} gr_format;

/* A short lower-case name such as "bgra8"; "invalid" for any other value. */
GR_API const char *gr_format_name(gr_format format);

/* The unit in which a format is stored: one texel, unless it is compressed. */
typedef struct gr_block {
    uint32_t width, height, bytes;
} gr_block;

/* Zeros for a value that is no format. */
GR_API gr_block gr_format_block(gr_format format);

/* Bytes in a tightly packed row of `width` pixels. A row of a compressed format is a row of blocks. */
GR_API size_t gr_format_row_bytes(gr_format format, uint32_t width);

/* Rows (of blocks, if compressed) in `height` pixels. */
GR_API uint32_t gr_format_row_count(gr_format format, uint32_t height);

/* Whether a texture of this format can be a colour or depth target. */
GR_API bool gr_format_is_renderable(gr_format format);

#endif
