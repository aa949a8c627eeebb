/* Conversions of whole rows of uncompressed texels. Each gives the bits that gr_texel_unpack and gr_texel_pack would,
 * only faster for the common formats. Input and output never overlap. */
#ifndef GR_TEXTURE_FORMAT_ROWS_H
#define GR_TEXTURE_FORMAT_ROWS_H

#include "texture/format.h"

/* How a row is to be read or written. */
typedef struct gr_coding {
    const gr_format_info *format;
    bool srgb;
} gr_coding;

void gr_row_unpack(gr_coding coding, const uint8_t *from, uint32_t width, gr_color *colors);
void gr_row_pack(gr_coding coding, const gr_color *colors, uint32_t width, uint8_t *to);

/* Unpacks and packs; between equal formats it copies the bits. */
void gr_row_convert(const gr_format_info *from_format, const uint8_t *from, const gr_format_info *to_format,
                    uint8_t *to, uint32_t width, bool srgb);

/* The mean of each texel's 2, 4 or 8 samples, which lie `sample_pitch` bytes apart. Depth and integers take the first
 * sample. */
void gr_row_resolve(gr_coding coding, const uint8_t *from, size_t sample_pitch, uint32_t samples, uint32_t width,
                    uint8_t *to);

/* Whether texels are four UNORM bytes, with green second and alpha or padding last. */
bool gr_format_is_8888(const gr_format_info *format);

/* For such a format, without sRGB: `width` means of 2x2 texels, from two rows of twice that width. */
void gr_row_halve_8888(const gr_format_info *format, const uint8_t *upper, const uint8_t *lower, uint32_t width,
                       uint8_t *to);

#endif
