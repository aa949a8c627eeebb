/* BC1 to BC5, and the choice of decoder. The specifications allow a range for the values between a block's ends; those
 * here are NVIDIA's. */
#include "texture/decompress.h"

#include "texture/astc.h"
#include "texture/bptc.h"
#include "texture/convert.h"

enum { TEXELS = 16 };

static uint64_t load_bits(const uint8_t *from, size_t bytes) {
    uint64_t bits = 0;
    memcpy(&bits, from, bytes);
    return bits;
}

/* An end's fields: red and blue as they are stored, and green widened to 8 bits. */
typedef struct color_end {
    int32_t red, green, blue;
} color_end;

static color_end split_565(int32_t color) { return (color_end){color >> 11, (color >> 5 & 63) * 65 >> 4, color & 31}; }

static uint32_t opaque(int32_t red, int32_t green, int32_t blue) {
    return (uint32_t)(red | green << 8 | blue << 16) | 0xff000000;
}

/* `share` 256ths of the way from `a` to `b`, and a little more. */
static int32_t green_between(int32_t a, int32_t b, int32_t share) {
    return (256 * a + (b - a) * share + (b - a) / 4 + 128) >> 8;
}

static uint32_t end_color(color_end a) { return opaque(a.red * 33 >> 2, a.green, a.blue * 33 >> 2); }

static uint32_t third_of_the_way(color_end a, color_end b) {
    return opaque((2 * a.red + b.red) * 22 >> 3, green_between(a.green, b.green, 80), (2 * a.blue + b.blue) * 22 >> 3);
}

static uint32_t half_way(color_end a, color_end b) {
    return opaque((a.red + b.red) * 33 >> 3, green_between(a.green, b.green, 128), (a.blue + b.blue) * 33 >> 3);
}

/* Only BC1 has the mode of three colours and transparent black. */
static void decode_colors(const uint8_t *block, bool has_transparency, uint8_t *texels) {
    int32_t first = (int32_t)load_bits(block, 2), second = (int32_t)load_bits(block + 2, 2);
    color_end a = split_565(first), b = split_565(second);
    bool four = first > second || !has_transparency;
    uint32_t palette[4] = {end_color(a), end_color(b), four ? third_of_the_way(a, b) : half_way(a, b),
                           four ? third_of_the_way(b, a) : 0};
    uint64_t indices = load_bits(block + 4, 4);
    for (size_t i = 0; i < TEXELS; i++) memcpy(texels + 4 * i, &palette[indices >> 2 * i & 3], 4);
}

/* A ramp is one channel: two ends and six values between if the first end is greater, or else four and then 0 and 1.
 * A value is (first * whole + (second - first) * share + half of 2^shift) >> shift. */
typedef struct ramp_rule {
    int32_t whole, shift, shares[2][8];
    size_t bytes;
} ramp_rule;

static const ramp_rule alpha_ramp = {
    2048, 11, {{0, 2048, 385, 770, 1278, 1663}, {0, 2048, 289, 578, 892, 1156, 1470, 1759}}, 1};
static const ramp_rule wide_ramp = {257, 0, {{0, 257, 48, 96, 161, 209}, {0, 257, 36, 72, 113, 144, 185, 221}}, 2};

GR_INLINE void decode_ramp(const uint8_t *block, const ramp_rule *rule, uint8_t *channel, size_t stride) {
    int32_t first = block[0], second = block[1], palette[8];
    for (int i = 0; i < 8; i++)
        palette[i] =
            (first * rule->whole + (second - first) * rule->shares[first > second][i] + (1 << rule->shift) / 2) >>
            rule->shift;
    if (first <= second) {
        palette[6] = 0;
        palette[7] = 0xffff;
    }
    uint64_t indices = load_bits(block + 2, 6);
    for (size_t i = 0; i < TEXELS; i++) memcpy(channel + i * stride, &palette[indices >> 3 * i & 7], rule->bytes);
}

static void decode_bc1(const uint8_t *block, uint8_t *texels) { decode_colors(block, true, texels); }

static void decode_bc2(const uint8_t *block, uint8_t *texels) {
    decode_colors(block + 8, false, texels);
    uint64_t alphas = load_bits(block, 8);
    for (size_t i = 0; i < TEXELS; i++) texels[4 * i + 3] = (uint8_t)((alphas >> 4 * i & 15) * 17);
}

static void decode_bc3(const uint8_t *block, uint8_t *texels) {
    decode_colors(block + 8, false, texels);
    decode_ramp(block, &alpha_ramp, texels + 3, 4);
}

static void decode_bc4(const uint8_t *block, uint8_t *texels) { decode_ramp(block, &wide_ramp, texels, 2); }

static void decode_bc5(const uint8_t *block, uint8_t *texels) {
    decode_ramp(block, &wide_ramp, texels, 4);
    decode_ramp(block + 8, &wide_ramp, texels + 2, 4);
}

/* The ends are the nearest 16-bit codes. A value between them takes the unsigned ramp's share, counted from one end. */
static void decode_signed_ramp(const uint8_t *block, uint8_t *channel, size_t stride) {
    static const uint8_t from_second[2][8] = {{0, 1, 0, 0, 1, 1}, {0, 1, 0, 0, 1, 0, 1, 1}};
    int32_t ends[2], wide[2];
    for (int i = 0; i < 2; i++) {
        ends[i] = gr_max_i32(gr_sign_extend(block[i], 8), -INT8_MAX);
        wide[i] = (ends[i] * INT16_MAX + (ends[i] < 0 ? -INT8_MAX : INT8_MAX) / 2) / INT8_MAX;
    }
    bool eight = ends[0] > ends[1];
    int16_t palette[8] = {[6] = -INT16_MAX, [7] = INT16_MAX};
    for (int code = 0; code < (eight ? 8 : 6); code++) {
        int32_t end = from_second[eight][code], share = wide_ramp.shares[eight][code] - end * wide_ramp.whole;
        palette[code] = (int16_t)(wide[end] + (ends[1] - ends[0]) * share);
    }
    uint64_t indices = load_bits(block + 2, 6);
    for (size_t i = 0; i < TEXELS; i++) memcpy(channel + i * stride, &palette[indices >> 3 * i & 7], sizeof *palette);
}

static void decode_bc4_snorm(const uint8_t *block, uint8_t *texels) { decode_signed_ramp(block, texels, 2); }

static void decode_bc5_snorm(const uint8_t *block, uint8_t *texels) {
    decode_signed_ramp(block, texels, 4);
    decode_signed_ramp(block + 8, texels + 2, 4);
}

/* Each channel is its mantissa times 2^(exponent - 24), which a half holds exactly. */
static void decode_rgb9e5(const uint8_t *block, uint8_t *texels) {
    uint32_t bits = (uint32_t)load_bits(block, 4);
    float scale = gr_bits_float(((bits >> 27) + 127 - 24) << 23);
    uint16_t halves[4] = {[3] = GR_HALF_ONE};
    for (int c = 0; c < 3; c++) halves[c] = (uint16_t)gr_float_to_small((float)(bits >> 9 * c & 511) * scale, 16);
    memcpy(texels, halves, sizeof halves);
}

/* Every compressed format but ASTC, whose decoder also needs the block's size. */
static void (*const decoders[GR_FORMAT_COUNT])(const uint8_t *block, uint8_t *texels) = {
    [GR_FORMAT_BC1] = decode_bc1,
    [GR_FORMAT_BC2] = decode_bc2,
    [GR_FORMAT_BC3] = decode_bc3,
    [GR_FORMAT_BC4] = decode_bc4,
    [GR_FORMAT_BC5] = decode_bc5,
    [GR_FORMAT_BC4_SNORM] = decode_bc4_snorm,
    [GR_FORMAT_BC5_SNORM] = decode_bc5_snorm,
    [GR_FORMAT_BC6H_UFLOAT] = gr_decode_bc6h_unsigned,
    [GR_FORMAT_BC6H_SFLOAT] = gr_decode_bc6h_signed,
    [GR_FORMAT_BC7] = gr_decode_bc7,
    [GR_FORMAT_RGB9E5] = decode_rgb9e5,
};

void gr_decompress_block(gr_format format, const uint8_t *block, uint8_t *texels) {
    const gr_format_info *info = &gr_formats[format];
    if (decoders[format])
        decoders[format](block, texels);
    else
        gr_decode_astc(block, info->block, info->block_height, info->decoded == GR_FORMAT_RGBA8, texels);
}
