/* Users commit these hashes, so the byte stream that goldrast/image.h describes can never change. */
#include "base/error.h"
#include "golden/image.h"
#include "texture/format.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Every format that has padding has texels of 2, 4 or 8 bytes, so one word of 8 holds a whole number of them. */
static uint64_t padding_bits(const gr_format_info *format) {
    if (format->block || sizeof(uint64_t) % format->bytes) return 0;
    uint64_t used = 0;
    for (uint32_t at = 0; at < 64; at += 8u * format->bytes) {
        for (int c = 0; c < 4; c++) used |= ((UINT64_C(1) << format->bits[c]) - 1) << (at + format->shift[c]);
    }
    return ~used;
}

static void add_padded_row(XXH3_state_t *state, const uint8_t *row, size_t bytes, uint64_t padding) {
    uint64_t words[256] = {0};
    for (size_t at = 0; at < bytes; at += sizeof words) {
        size_t count = bytes - at < sizeof words ? bytes - at : sizeof words;
        memcpy(words, row + at, count);
        for (size_t i = 0; i < GR_COUNT_OF(words); i++) words[i] |= padding;
        XXH3_128bits_update(state, words, count);
    }
}

static gr_hash to_text(XXH128_hash_t digest) {
    XXH128_canonical_t bytes;
    XXH128_canonicalFromHash(&bytes, digest);
    gr_hash hash = {{0}};
    for (size_t i = 0; i < sizeof bytes.digest; i++) {
        hash.text[2 * i] = "0123456789abcdef"[bytes.digest[i] >> 4];
        hash.text[2 * i + 1] = "0123456789abcdef"[bytes.digest[i] & 15];
    }
    return hash;
}

gr_status gr_image_hash(const gr_image *image, gr_hash *hash, gr_error *error) {
    if (!hash) return gr_fail(error, GR_ERR_INVALID, "hash is NULL");
    *hash = (gr_hash){{0}};
    gr_image valid;
    GR_TRY(gr_image_validate(image, &valid, error));

    XXH3_state_t state = {0};
    XXH3_128bits_reset(&state);
    uint32_t header[3] = {valid.width, valid.height, (uint32_t)valid.format};
    XXH3_128bits_update(&state, header, sizeof header);
    uint64_t padding = padding_bits(&gr_formats[valid.format]);
    size_t bytes = gr_format_row_bytes(valid.format, valid.width);
    for (uint32_t y = 0; y < gr_format_row_count(valid.format, valid.height); y++) {
        if (padding)
            add_padded_row(&state, gr_image_row(&valid, y), bytes, padding);
        else
            XXH3_128bits_update(&state, gr_image_row(&valid, y), bytes);
    }
    *hash = to_text(XXH3_128bits_digest(&state));
    return GR_OK;
}
