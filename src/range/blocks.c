#include "range/blocks.h"

#include "texture/convert.h"

/* Direct3D 11.3 (19.5.2) lets a value between a block's ends be off by this share of their distance, and by one 8-bit
 * code. For BC4 and BC5 it asks for a 16-bit code, but Vulkan does not, and Mesa decodes them to bytes. */
static const double BETWEEN_ENDS = 0.03;

/* Mesa decodes ASTC to bytes, as VK_EXT_astc_decode_mode allows. */
static const double ASTC_ERROR = 1.0 / 255;

/* Where a format keeps its colour ends and its ramps, in bytes; -1 if it has none. */
typedef struct layout {
    gr_format format;
    int8_t colors, ramps[4];
} layout;

static const layout layouts[] = {
    {GR_FORMAT_BC1, 0, {-1, -1, -1, -1}},      {GR_FORMAT_BC2, 8, {-1, -1, -1, -1}},
    {GR_FORMAT_BC3, 8, {-1, -1, -1, 0}},       {GR_FORMAT_BC4, -1, {0, -1, -1, -1}},
    {GR_FORMAT_BC5, -1, {0, 8, -1, -1}},       {GR_FORMAT_BC4_SNORM, -1, {0, -1, -1, -1}},
    {GR_FORMAT_BC5_SNORM, -1, {0, 8, -1, -1}},
};

static const layout *layout_of(gr_format format) {
    for (size_t i = 0; i < GR_COUNT_OF(layouts); i++)
        if (layouts[i].format == format) return &layouts[i];
    return NULL;
}

static bool is_astc(gr_format format) { return strncmp(gr_formats[format].name, "astc", 4) == 0; }

bool gr_range_blocks_vary(gr_format format) { return layout_of(format) || is_astc(format); }

/* A value `share` of the way between two ends, which count in codes up to `most`. A share of 0 marks an exact value. */
typedef struct mix {
    double first, second, share, most;
} mix;

static uint32_t color_index(const uint8_t *part, uint32_t texel) { return part[4 + texel / 4] >> texel % 4 * 2 & 3; }

static uint32_t ramp_index(const uint8_t *part, uint32_t texel) {
    uint64_t word = 0;
    memcpy(&word, part, sizeof word);
    return word >> (16 + 3 * texel) & 7;
}

static mix color_mix(const uint8_t *part, bool has_transparency, uint32_t index, int c) {
    uint32_t ends[2] = {part[0] | (uint32_t)part[1] << 8, part[2] | (uint32_t)part[3] << 8};
    uint32_t bits = c == 1 ? 6 : 5;
    static const double shares[2][4] = {{0, 0, 0.5, 0}, {0, 0, 1.0 / 3, 2.0 / 3}};
    double share = shares[ends[0] > ends[1] || !has_transparency][index];
    for (int i = 0; i < 2; i++) {
        uint32_t n = ends[i] >> (c == 0 ? 11 : c == 1 ? 5 : 0) & gr_channel_max(bits);
        ends[i] = n << (8 - bits) | n >> (2 * bits - 8);
    }
    return (mix){ends[0], ends[1], share, 255};
}

static mix ramp_mix(const uint8_t *part, bool is_signed, uint32_t index) {
    int32_t first = is_signed ? gr_sign_extend(part[0], 8) : part[0];
    int32_t second = is_signed ? gr_sign_extend(part[1], 8) : part[1];
    uint32_t steps = first > second ? 7 : 5;
    return (mix){gr_max_i32(first, -127), gr_max_i32(second, -127),
                 index < 2 || index > steps ? 0 : (double)(index - 1) / steps, is_signed ? 127 : 255};
}

static gr_codes widen_mix(const gr_format_info *format, int c, gr_codes own, mix m) {
    if (m.share == 0) return own;
    double value = m.first + (m.second - m.first) * m.share;
    double error = 1 + BETWEEN_ENDS * __builtin_fabs(m.second - m.first);
    gr_reals x = {gr_greater(value - error, gr_lesser(m.first, m.second)) / m.most,
                  gr_lesser(value + error, gr_greater(m.first, m.second)) / m.most};
    return gr_codes_unite(own, gr_codes_of_reals(format, c, false, x, GR_NEAREST_CODE));
}

/* 0 and 1 are exact. Of the bytes of an sRGB format only alpha varies, since it may be widened either way. */
static gr_codes widen_astc(const gr_format_info *format, int c, gr_codes own) {
    double value = gr_reals_of_codes(format, c, false, own).low;
    if (value == 0 || value == 1 || (format->bits[c] == 8 && c < 3)) return own;
    gr_reals x = {gr_greater(value - ASTC_ERROR, 0x1p-30), gr_lesser(value + ASTC_ERROR, 1)};
    return gr_codes_of_reals(format, c, false, x, GR_NEAREST_CODE);
}

/* In one block, a channel's range depends only on the texel's index, so each is worked out once. */
typedef struct block {
    const gr_format_info *format; /* of the decoded texels */
    const layout *bc;             /* NULL: ASTC */
    const uint8_t *bytes;
    uint32_t known[4]; /* a bit for each index */
    gr_codes codes[4][8];
} block;

static gr_codes widen_indexed(block *b, int c, uint32_t place, gr_range_texel texel) {
    bool ramp = b->bc->ramps[c] >= 0;
    if (!ramp && c == 3) return (gr_codes){0};
    const uint8_t *part = b->bytes + (ramp ? b->bc->ramps[c] : b->bc->colors);
    uint32_t index = ramp ? ramp_index(part, place) : color_index(part, place);
    if (b->known[c] >> index & 1) return b->codes[c][index];
    mix m = ramp ? ramp_mix(part, b->format->type[c] == GR_TYPE_SNORM, index)
                 : color_mix(part, b->bc->colors == 0, index, c);
    b->known[c] |= 1u << index;
    return b->codes[c][index] = widen_mix(b->format, c, gr_codes_load(b->format, c, texel.low, texel.high), m);
}

/* A channel whose range is one code is left as it was decoded. */
static void widen_texel(block *b, uint32_t place, gr_range_texel texel) {
    *texel.reasons = 0;
    for (int c = 0; c < 4 && b->format->bits[c]; c++) {
        gr_codes codes = b->bc ? widen_indexed(b, c, place, texel)
                               : widen_astc(b->format, c, gr_codes_load(b->format, c, texel.low, texel.high));
        if (codes.low == codes.high) continue;
        gr_codes_store(b->format, c, codes, texel.low, texel.high);
        *texel.reasons = GR_REASON_FILTER;
    }
}

/* The region starts at a block's corner, and may cut the blocks at its far sides. */
static void widen_block(const gr_range_region *region, block *b, gr_block size, uint32_t left, uint32_t top,
                        uint32_t z) {
    uint32_t right = gr_min_u32(left + size.width, region->box.x + region->box.width);
    uint32_t bottom = gr_min_u32(top + size.height, region->box.y + region->box.height);
    memset(b->known, 0, sizeof b->known);
    for (uint32_t y = top; y < bottom; y++)
        for (uint32_t x = left; x < right; x++)
            widen_texel(b, y % 4 * 4 + x % 4, gr_range_texel_at(region->store, region->level, x, y, z, 0));
}

void gr_range_blocks_widen(const gr_range_region *region) {
    const gr_store *store = region->store->low;
    if (!region->store->reasons || !gr_range_blocks_vary(store->format)) return;
    block b = {.format = &gr_formats[store->texel_format], .bc = layout_of(store->format)};
    gr_block size = gr_format_block(store->format);
    gr_box box = region->box;
    for (uint32_t z = box.z; z < box.z + box.depth; z++) {
        for (uint32_t y = box.y; y < box.y + box.height; y += size.height) {
            const uint8_t *row = gr_level_row(&store->blocks[region->level], y / size.height, z, 0);
            for (uint32_t x = box.x; x < box.x + box.width; x += size.width) {
                b.bytes = row + (size_t)(x / size.width) * size.bytes;
                widen_block(region, &b, size, x, y, z);
            }
        }
    }
}
