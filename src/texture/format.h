/* The one table of formats, and the conversion of single texels. */
#ifndef GR_TEXTURE_FORMAT_H
#define GR_TEXTURE_FORMAT_H

#include "base/util.h"

#include <goldrast/format.h>

typedef enum gr_channel_type {
    GR_TYPE_NONE,
    GR_TYPE_UNORM,
    GR_TYPE_SNORM,
    GR_TYPE_FLOAT, /* 32 or 16 bits, or unsigned in 11 or 10 */
    GR_TYPE_UINT,
    GR_TYPE_SINT,
} gr_channel_type;

/* Channels are in R, G, B, A order. A depth format has depth as R and stencil as G. */
typedef struct gr_format_info {
    const char *name;
    uint8_t bytes; /* of a texel, or of a compressed block */
    uint8_t block; /* width of a compressed block; 0 if not compressed */
    uint8_t bits[4];
    uint8_t shift[4]; /* from the texel's lowest bit; no channel crosses a 32-bit word */
    uint8_t type[4];  /* gr_channel_type */
    bool depth, stencil;
    bool renderable; /* such formats have 1, 2, 4, 8 or 16 bytes */
    uint8_t block_height;
    gr_format decoded; /* what a compressed format is sampled as */
} gr_format_info;

extern const gr_format_info gr_formats[GR_FORMAT_COUNT];

static inline bool gr_format_is_integer(const gr_format_info *format) {
    return format->type[0] == GR_TYPE_UINT || format->type[0] == GR_TYPE_SINT;
}

/* As on NVIDIA, the narrow channels of 565 and its kin are the top bits of an 8-bit UNORM, and are read by repeating
 * their bits. Gives how many bits channel `c` lacks; 0 for any other kind. */
static inline uint32_t gr_format_dropped_bits(const gr_format_info *format, int c) {
    bool narrow = format->type[c] == GR_TYPE_UNORM && format->bits[c] < 8 && format->bytes <= 2;
    return narrow ? 8u - format->bits[c] : 0;
}

/* memcpy, without a call for the usual sizes. */
GR_INLINE void gr_texel_copy(void *to, const void *from, size_t bytes) {
    switch (bytes) {
    case 1: memcpy(to, from, 1); break;
    case 2: memcpy(to, from, 2); break;
    case 4: memcpy(to, from, 4); break;
    case 8: memcpy(to, from, 8); break;
    default: memcpy(to, from, bytes);
    }
}

/* These two are for uncompressed formats, and are the rule for every conversion. `srgb` applies to the red, green
 * and blue of UNORM formats. Packing sets padding bits to one. */
gr_color gr_texel_unpack(const gr_format_info *format, const void *texel, bool srgb);
void gr_texel_pack(const gr_format_info *format, gr_color color, bool srgb, void *texel);

/* Half floats. Denormals are kept, and rounding is to nearest with ties to even. This is for arithmetic:
 * gr_texel_pack rounds towards zero. */
float gr_half_to_float(uint16_t half);
uint16_t gr_float_to_half(float x);

#endif
