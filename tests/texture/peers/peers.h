/* Other people's codecs. Each call is on one column of blocks, so texels lie block after block. */
#ifndef TESTS_TEXTURE_PEERS_H
#define TESTS_TEXTURE_PEERS_H

#include <goldrast/format.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Texels are in the format that goldrast decodes to. */
void astcenc_decode(gr_format format, const uint8_t *blocks, uint32_t count, void *texels);
void mesa_decode(gr_format format, const uint8_t *blocks, uint32_t count, void *texels);

/* From RGBA floats. */
void astcenc_encode(gr_format format, float *picture, uint32_t count, uint8_t *blocks);
void mesa_encode(gr_format format, float *picture, uint32_t count, uint8_t *blocks);

void mesa_open(void);

#ifdef __cplusplus
}
#endif

#endif
