/* An ASTC block: its layout, its partitions, and the mixing of its ends by a grid of weights. */
#include "texture/astc.h"

#include "texture/convert.h"

enum { BLOCK_BITS = 128, MOST_WEIGHTS = 64, MOST_COLORS = 18, MOST_PARTITIONS = 4, ONE = 0xffff };

static const uint16_t error_color[4] = {ONE, 0, ONE, ONE};

typedef struct layout {
    uint32_t columns, rows, planes; /* of the grid of weights */
    gr_astc_range weight_range, color_range;
    uint32_t partitions, seed, end_modes[MOST_PARTITIONS];
    uint32_t second_plane_channel; /* 4 if there is one plane */
    uint32_t color_start, color_count;
} layout;

static uint32_t field(gr_block_bits bits, uint32_t start, uint32_t count) {
    bits = gr_block_skip(bits, start);
    return gr_block_take(&bits, count);
}

static uint32_t weight_count(const layout *l) { return l->columns * l->rows * l->planes; }

/* The first 11 bits; false if they are reserved. */
static bool read_grid(uint32_t mode, layout *l) {
    uint32_t a = mode >> 5 & 3, b = mode >> 7 & 3, kind = mode >> 2 & 3, high = mode >> 9;
    uint32_t range = (mode & 3 ? mode & 3 : kind) << 1 | (mode >> 4 & 1);
    const uint32_t small[5][2] = {{b + 4, a + 2}, {b + 8, a + 2}, {a + 2, b + 8}, {a + 2, b + 6}, {b, a + 2}};
    const uint32_t large[5][2] = {{12, a + 2}, {a + 2, 12}, {a + 6, high + 6}, {6, 10}, {10, 6}};
    if (range < 2 || (!(mode & 3) && b == 3 && a > 1)) return false;
    const uint32_t *size = mode & 3 ? small[kind + (kind == 3 && b > 1)] : large[b + (b == 3 && a)];
    if (size == large[2]) high = 0;
    l->columns = size[0];
    l->rows = size[1];
    l->planes = 1 + (high >> 1);
    l->weight_range = gr_astc_ranges[range - 2 + 6 * (high & 1)];
    return true;
}

/* Modes that differ between partitions go on below the weights, which start at `top`. Gives where they start. */
static uint32_t read_end_modes(gr_block_bits bits, uint32_t top, layout *l) {
    bool single = l->partitions == 1;
    uint32_t selector = single ? 0 : field(bits, 23, 2), modes = field(bits, single ? 13 : 25, 4);
    uint32_t more = selector ? 3 * l->partitions - 4 : 0;
    modes |= field(bits, top - more, more) << 4;
    l->color_start = single ? 17 : 29;
    for (uint32_t i = 0; i < l->partitions; i++) {
        l->end_modes[i] =
            selector ? (selector - 1 + (modes >> i & 1)) << 2 | (modes >> (l->partitions + 2 * i) & 3) : modes;
        l->color_count += gr_astc_color_count(l->end_modes[i]);
    }
    return top - more;
}

/* False if the block is illegal. Colours take the widest range that fits in the bits left. */
static bool read_layout(gr_block_bits bits, uint32_t width, uint32_t height, layout *l) {
    if (!read_grid(field(bits, 0, 11), l) || l->columns > width || l->rows > height) return false;
    uint32_t weight_bits = gr_astc_sequence_bits(l->weight_range, weight_count(l));
    l->partitions = field(bits, 11, 2) + 1;
    l->seed = field(bits, 13, 10);
    if (weight_count(l) > MOST_WEIGHTS || weight_bits < 24 || weight_bits > 96) return false;
    if (l->planes == 2 && l->partitions == MOST_PARTITIONS) return false;
    uint32_t top = read_end_modes(bits, BLOCK_BITS - weight_bits, l) - (l->planes == 2 ? 2 : 0);
    l->second_plane_channel = l->planes == 2 ? field(bits, top, 2) : 4;
    if (l->color_count > MOST_COLORS) return false;
    for (uint32_t range = GR_ASTC_RANGES; range-- > GR_ASTC_FIRST_COLOR_RANGE;) {
        l->color_range = gr_astc_ranges[range];
        if (l->color_start + gr_astc_sequence_bits(l->color_range, l->color_count) <= top) return true;
    }
    return false;
}

/* Each partition has a ramp that wraps at 64, and a texel belongs to the first of those that are highest there. */
typedef struct ramp {
    uint32_t per_x, per_y, start;
} ramp;

static uint32_t scramble(uint32_t n) {
    n = (n ^ n >> 15) * 0xeede0891u;
    n ^= n >> 5;
    n += n << 16;
    n ^= n >> 7;
    n ^= n >> 3;
    n ^= n << 6;
    return n ^ n >> 17;
}

static void make_ramps(const layout *l, bool small_block, ramp ramps[MOST_PARTITIONS]) {
    uint32_t random = scramble(l->seed + 1024 * (l->partitions - 1)), odd = l->seed & 1;
    const uint32_t shifts[2] = {l->partitions == 3 ? 6 : 5, l->seed & 2 ? 4 : 5};
    for (uint32_t i = 0; i < MOST_PARTITIONS; i++) {
        uint32_t x = random >> 8 * i & 15, y = random >> (8 * i + 4) & 15;
        ramps[i] =
            (ramp){x * x >> shifts[odd] << small_block, y * y >> shifts[!odd] << small_block, random >> (14 - 4 * i)};
    }
}

static uint32_t partition_at(const ramp *ramps, uint32_t count, uint32_t x, uint32_t y) {
    uint32_t best = 0, highest = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t level = (ramps[i].per_x * x + ramps[i].per_y * y + ramps[i].start) & 63;
        if (level > highest) best = i, highest = level;
    }
    return best;
}

/* Where a texel lies along one axis of the grid, in sixteenths. */
static uint32_t grid_place(uint32_t texel, uint32_t texels, uint32_t points) {
    return ((1024 + texels / 2) / (texels - 1) * texel * (points - 1) + 32) >> 6;
}

/* Points beyond the grid's end are read, but have no share. */
static int32_t weight_at(const layout *l, const uint8_t *plane, uint32_t s, uint32_t t) {
    uint32_t right = s & 15, down = t & 15, both = (right * down + 8) >> 4, step = l->planes, row = l->columns * step;
    const uint8_t *at = &plane[(t >> 4) * row + (s >> 4) * step];
    uint32_t sum = at[0] * (16 + both - right - down) + at[step] * (right - both) + at[row] * (down - both) +
                   at[row + step] * both;
    return (int32_t)((sum + 8) >> 4);
}

static uint64_t reverse_bits(uint64_t n) {
    n = __builtin_bswap64(n);
    n = (n & 0x0f0f0f0f0f0f0f0f) << 4 | (n >> 4 & 0x0f0f0f0f0f0f0f0f);
    n = (n & 0x3333333333333333) << 2 | (n >> 2 & 0x3333333333333333);
    return (n & 0x5555555555555555) << 1 | (n >> 1 & 0x5555555555555555);
}

/* Gives the next texel's place. A half is the colour over 65536, rounded towards zero, except that 65535 is 1. */
static uint8_t *put_texel(const uint16_t color[4], bool srgb, uint8_t *texel) {
    if (srgb) {
        for (int c = 0; c < 4; c++) texel[c] = (uint8_t)(color[c] >> 8);
        return texel + 4;
    }
    uint16_t halves[4];
    for (int c = 0; c < 4; c++)
        halves[c] = (uint16_t)(color[c] == ONE ? GR_HALF_ONE : gr_float_to_small((float)color[c] * 0x1p-16f, 16));
    memcpy(texel, halves, sizeof halves);
    return texel + sizeof halves;
}

/* Each partition's ends in 16 bits. Both ends of an HDR partition are the error colour. Under sRGB, alpha
 * is widened as the other channels are: astcenc and Mesa both do so, though the specification exempts it. */
static void read_ends(gr_block_bits bits, const layout *l, bool srgb, gr_astc_ends ends[MOST_PARTITIONS]) {
    uint8_t colors[MOST_COLORS];
    gr_astc_read_colors(gr_block_skip(bits, l->color_start), l->color_range, l->color_count, colors);
    for (uint32_t i = 0, first = 0; i < l->partitions; first += gr_astc_color_count(l->end_modes[i++])) {
        bool ldr = gr_astc_make_ends(l->end_modes[i], colors + first, &ends[i]);
        for (int k = 0; k < 8; k++) {
            int32_t c = k % 4, *end = &ends[i].rgba[k / 4][c];
            *end = ldr ? *end << 8 | (srgb ? 0x80 : *end) : error_color[c];
        }
    }
}

static void mix_texels(gr_block_bits bits, const layout *l, uint32_t width, uint32_t height, bool srgb,
                       uint8_t *texels) {
    gr_astc_ends ends[MOST_PARTITIONS] = {0};
    read_ends(bits, l, srgb, ends);
    uint8_t weights[2 * MOST_WEIGHTS] = {0};
    gr_block_bits from_top = {reverse_bits(bits.high), reverse_bits(bits.low)};
    gr_astc_read_weights(from_top, l->weight_range, weight_count(l), weights);
    ramp ramps[MOST_PARTITIONS];
    make_ramps(l, width * height < 31, ramps);
    for (uint32_t y = 0; y < height; y++) {
        for (uint32_t x = 0; x < width; x++) {
            const gr_astc_ends *pair = &ends[partition_at(ramps, l->partitions, x, y)];
            uint32_t s = grid_place(x, width, l->columns), t = grid_place(y, height, l->rows);
            int32_t first = weight_at(l, weights, s, t), second = l->planes == 2 ? weight_at(l, weights + 1, s, t) : 0;
            uint16_t color[4];
            for (uint32_t c = 0; c < 4; c++)
                color[c] = (uint16_t)gr_mix_64ths(pair->rgba[0][c], pair->rgba[1][c],
                                                  c == l->second_plane_channel ? second : first);
            texels = put_texel(color, srgb, texels);
        }
    }
}

/* A block of one colour names the area around it that has the same, or sets all those bits. */
static bool is_legal_void_extent(gr_block_bits bits) {
    if (gr_block_take(&bits, 12) != 0xdfc) return false;
    uint32_t extent[4];
    for (int i = 0; i < 4; i++) extent[i] = gr_block_take(&bits, 13);
    return (extent[0] & extent[1] & extent[2] & extent[3]) == 0x1fff ||
           (extent[0] < extent[1] && extent[2] < extent[3]);
}

void gr_decode_astc(const uint8_t *block, uint32_t width, uint32_t height, bool srgb, uint8_t *texels) {
    gr_block_bits bits = gr_block_load(block);
    layout l = {0};
    if (read_layout(bits, width, height, &l)) {
        mix_texels(bits, &l, width, height, srgb, texels);
        return;
    }
    uint16_t color[4];
    memcpy(color, is_legal_void_extent(bits) ? (const void *)&bits.high : error_color, sizeof color);
    for (uint32_t i = 0; i < width * height; i++) texels = put_texel(color, srgb, texels);
}
