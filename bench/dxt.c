/* A plain DXT encoder: a block's two end points are the corners of the box around its texels. */
#include "assets.h"
#include "support.h"

#include <stdlib.h>

typedef struct block {
    uint8_t texels[16][4], low[4], high[4]; /* blue, green, red, alpha */
} block;

uint32_t level_rows(const texture *t, uint32_t level) {
    return t->format == TEXELS_BGRA8 ? t->size >> level : ((t->size >> level) + 3) / 4;
}

uint32_t level_row_bytes(const texture *t, uint32_t level) {
    static const uint32_t bytes[] = {[TEXELS_BGRA8] = 4, [TEXELS_DXT1] = 8, [TEXELS_DXT5] = 16};
    return level_rows(t, level) * bytes[t->format];
}

/* A level smaller than a block repeats. */
static block read_block(const uint32_t *texels, uint32_t size, uint32_t x, uint32_t y) {
    block b = {.low = {255, 255, 255, 255}};
    for (uint32_t i = 0; i < 16; i++)
        for (uint32_t c = 0; c < 4; c++) {
            uint8_t value = b.texels[i][c] = (uint8_t)(texels[(y + i / 4) % size * size + (x + i % 4) % size] >> 8 * c);
            if (value < b.low[c]) b.low[c] = value;
            if (value > b.high[c]) b.high[c] = value;
        }
    return b;
}

/* The nearest of the steps from high (0) to low (`last`), by the sum of some channels, as DXT numbers them: the two
 * ends, then those between. */
static uint64_t nearest_code(const block *b, uint32_t texel, uint32_t first_channel, uint32_t end_channel, int last) {
    int span = 0, below = 0;
    for (uint32_t c = first_channel; c < end_channel; c++) {
        span += b->high[c] - b->low[c];
        below += b->high[c] - b->texels[texel][c];
    }
    int step = span ? (below * last + span / 2) / span : 0;
    return (uint64_t)(step == 0 ? 0 : step == last ? 1 : step + 1);
}

static uint64_t pack_565(const uint8_t color[4]) {
    return (uint64_t)(color[2] >> 3 << 11 | color[1] >> 2 << 5 | color[0] >> 3);
}

/* With equal ends, code 3 would be transparent. */
static uint64_t encode_color(const block *b) {
    uint64_t high = pack_565(b->high), low = pack_565(b->low), bits = high | low << 16;
    for (uint32_t i = 0; i < 16 && high != low; i++) bits |= nearest_code(b, i, 0, 3, 3) << (32 + 2 * i);
    return bits;
}

static uint64_t encode_alpha(const block *b) {
    uint64_t bits = b->high[3] | (uint64_t)b->low[3] << 8;
    for (uint32_t i = 0; i < 16; i++) bits |= nearest_code(b, i, 3, 4, 7) << (16 + 3 * i);
    return bits;
}

void texture_compress(texture *t, texel_format format) {
    t->format = format;
    for (uint32_t level = 0; level < t->level_count; level++) {
        uint32_t rows = level_rows(t, level);
        uint64_t *blocks = allocate(rows, level_row_bytes(t, level)), *next = blocks;
        for (uint32_t y = 0; y < rows; y++)
            for (uint32_t x = 0; x < rows; x++) {
                block b = read_block(t->levels[level], t->size >> level, 4 * x, 4 * y);
                if (format == TEXELS_DXT5) *next++ = encode_alpha(&b);
                *next++ = encode_color(&b);
            }
        free(t->levels[level]);
        t->levels[level] = (uint32_t *)blocks;
    }
}
