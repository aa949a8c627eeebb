/* Decoding compressed blocks. A new format is a row in gr_formats and a row in decompress.c. */
#ifndef GR_TEXTURE_DECOMPRESS_H
#define GR_TEXTURE_DECOMPRESS_H

#include "texture/format.h"

/* Enough for the texels of any block. */
enum { GR_DECODED_BLOCK_BYTES = 12 * 12 * 8 };

/* Gives the block's texels in the format's `decoded` format, in tightly packed rows. */
void gr_decompress_block(gr_format format, const uint8_t *block, uint8_t *texels);

#endif
