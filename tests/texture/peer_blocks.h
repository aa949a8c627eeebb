/* The seeded random blocks on which goldrast is compared with other decoders. */
#ifndef TESTS_TEXTURE_PEER_BLOCKS_H
#define TESTS_TEXTURE_PEER_BLOCKS_H

#include "support/random.h"
#include "texture/decompress.h"

/* The first so many blocks of each format are behind the checksums of peers_test.c. */
enum { CHECKSUMMED_BLOCKS = 2000 };

static inline bool is_astc(gr_format format) {
    return format >= GR_FORMAT_ASTC_4X4 && format <= GR_FORMAT_ASTC_12X12_SRGB;
}

/* Plain noise would seldom give BC7's later modes, or a legal ASTC block of one colour. */
static inline void peer_block(gr_format format, uint32_t number, uint8_t *block) {
    rng r = {(uint64_t)format << 32 | number};
    for (size_t i = 0; i < gr_formats[format].bytes; i++) block[i] = (uint8_t)rng_bits(&r);
    if (format == GR_FORMAT_BC7) block[0] = (uint8_t)((block[0] | 1) << number % 9);
    if (!is_astc(format) || number % 16) return;
    block[0] = 0xfc;
    block[1] |= number % 64 ? 0x0d : 0x01;
    if (number % 48 == 0) memset(block + 2, 0xff, 6), block[1] |= 0xf0;
}

static inline size_t decoded_bytes(gr_format format) {
    gr_block block = gr_format_block(format);
    return (size_t)block.width * block.height * gr_formats[gr_formats[format].decoded].bytes;
}

/* FNV-1a, to be started from 0. */
static inline uint32_t add_to_checksum(uint32_t sum, const uint8_t *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) sum = (sum ^ bytes[i]) * 16777619u;
    return sum;
}

#endif
