/* `make check-decoders`: every compressed format against Mesa and astcenc, on random blocks and on their own
 * encodings. It prints the checksums of their answers that peers_test.c keeps. */
#include "peers.h"
#include "texture/peer_blocks.h"

#include <math.h>
#include <stdio.h>

enum { RANDOM_BLOCKS = 20000, ENCODED_BLOCKS = 300, ALL_BLOCKS = RANDOM_BLOCKS + ENCODED_BLOCKS };

static uint8_t blocks[ALL_BLOCKS * 16], answers[ALL_BLOCKS * GR_DECODED_BLOCK_BYTES];

/* Waves whose frequency grows down the column, with an edge in some blocks; others are grey, opaque or flat. */
static void encode_picture(gr_format format, uint8_t *encoded) {
    static float picture[ENCODED_BLOCKS * 12 * 12 * 4];
    gr_block size = gr_format_block(format);
    float *at = picture;
    for (uint32_t y = 0; y < ENCODED_BLOCKS * size.height; y++) {
        uint32_t block = y / size.height;
        float pace = block % 17 ? (float)block / 400 : 0;
        for (uint32_t i = 0; i < 4 * size.width; i++) {
            uint32_t x = i / 4, c = block % 5 == 0 && i % 4 < 3 ? 0 : i % 4;
            uint32_t side = block % 3 * (2 * x + y % size.height) / (size.width + size.height);
            *at++ = c == 3 && block % 2
                        ? 1
                        : 0.5f + 0.5f * sinf(pace * (float)(x * c + y) + (float)(block + 2 * side * (c + 1)));
        }
    }
    (is_astc(format) ? astcenc_encode : mesa_encode)(format, picture, ENCODED_BLOCKS, encoded);
}

/* In 255ths. Bits that differ count for something, even between zeros or NaNs. */
static float distance(const gr_format_info *decoded, const uint8_t *ours, const uint8_t *theirs) {
    gr_color a = gr_texel_unpack(decoded, ours, false), b = gr_texel_unpack(decoded, theirs, false);
    float most = 0;
    for (int c = 0; c < 4; c++) {
        float gap = fabsf(a.f[c] - b.f[c]) * 255;
        if (a.u[c] != b.u[c]) most = fmaxf(most, gap > 0 ? gap : INFINITY);
    }
    return most;
}

/* The specification lets a linear error colour be NaNs, as astcenc's is. For an HDR partition it gives 255/256 for 1.
 */
static void unify_astcenc_errors(gr_format format) {
    static const uint64_t nans = UINT64_MAX, dim_magenta = 0x3bf83bf800003bf8, magenta = 0x3c003c0000003c00;
    if (gr_formats[format].decoded != GR_FORMAT_RGBA16F) return;
    for (uint8_t *texel = answers; texel < answers + ALL_BLOCKS * decoded_bytes(format); texel += sizeof magenta)
        if (!memcmp(texel, &nans, sizeof nans) || !memcmp(texel, &dim_magenta, sizeof nans))
            memcpy(texel, &magenta, sizeof magenta);
}

/* Mesa does not look at the two reserved bits of a block of one colour, so they are set for it. */
static void set_reserved_bits(void) {
    for (uint8_t *block = blocks; block < blocks + sizeof blocks; block += 16)
        if (block[0] == 0xfc && block[1] & 1) block[1] |= 0x0c;
}

static bool agrees(const char *peer, gr_format format, float allowed) {
    const gr_format_info *decoded = &gr_formats[gr_formats[format].decoded];
    size_t bytes = decoded_bytes(format);
    float worst = 0;
    for (size_t i = 0; i < ALL_BLOCKS; i++) {
        uint8_t ours[GR_DECODED_BLOCK_BYTES];
        gr_decompress_block(format, blocks + i * gr_formats[format].bytes, ours);
        if (memcmp(ours, answers + i * bytes, bytes) == 0) continue;
        for (size_t at = 0; at < bytes; at += decoded->bytes) {
            worst = fmaxf(worst, distance(decoded, ours + at, answers + i * bytes + at));
        }
    }
    printf("%-16s %-8s checksum 0x%08x, off by %.3g/255%s\n", gr_format_name(format), peer,
           add_to_checksum(0, answers, CHECKSUMMED_BLOCKS * bytes), worst, worst > allowed ? ": FAILED" : "");
    return worst <= allowed;
}

/* In 255ths. Mesa keeps 8 bits of ASTC and of signed BC4 and BC5, and truncates. All of BC1 to BC5 are NVIDIA's here.
 */
static float allowed_from_mesa(gr_format format) {
    if (format <= GR_FORMAT_BC5) return 8.01f;
    if (format == GR_FORMAT_BC4_SNORM || format == GR_FORMAT_BC5_SNORM) return 14.5f + 4;
    return is_astc(format) && gr_formats[format].decoded == GR_FORMAT_RGBA16F ? 1 : 0;
}

int main(void) {
    mesa_open();
    bool passed = true;
    for (gr_format format = 0; format < GR_FORMAT_COUNT; format++) {
        if (!gr_formats[format].block) continue;
        size_t bytes = gr_formats[format].bytes;
        for (uint32_t i = 0; i < RANDOM_BLOCKS; i++) peer_block(format, i, blocks + i * bytes);
        encode_picture(format, blocks + RANDOM_BLOCKS * bytes);
        if (is_astc(format)) {
            astcenc_decode(format, blocks, ALL_BLOCKS, answers);
            unify_astcenc_errors(format);
            passed &= agrees("astcenc", format, 0);
            set_reserved_bits();
        }
        mesa_decode(format, blocks, ALL_BLOCKS, answers);
        passed &= agrees("Mesa", format, allowed_from_mesa(format));
    }
    return !passed;
}
