#include "stores.h"
#include "texture/decompress.h"

#include <math.h>

/* The values that the Khronos Data Format Specification gives, in real numbers. */
static void ideal_color(const uint8_t *block, int texel, bool bc1, double rgba[4]) {
    static const double four[4] = {0, 1, 1 / 3.0, 2 / 3.0}, three[3] = {0, 1, 0.5};
    static const int shifts[3] = {11, 5, 0}, masks[3] = {31, 63, 31};
    int first = block[0] | block[1] << 8, second = block[2] | block[3] << 8,
        code = block[4 + texel / 4] >> texel % 4 * 2 & 3;
    const double *shares = bc1 && first <= second ? three : four;
    rgba[3] = shares == four || code != 3;
    for (int c = 0; c < 3 && rgba[3]; c++)
        rgba[c] =
            ((first >> shifts[c] & masks[c]) * (1 - shares[code]) + (second >> shifts[c] & masks[c]) * shares[code]) /
            masks[c];
}

static double ideal_ramp(const uint8_t *block, int texel) {
    uint64_t bits;
    memcpy(&bits, block, sizeof bits);
    int code = bits >> (16 + 3 * texel) & 7, steps = block[0] > block[1] ? 7 : 5;
    if (code < 2) return block[code] / 255.0;
    if (code > steps) return code - 6;
    return (block[0] * (steps + 1 - code) + block[1] * (code - 1)) / (255.0 * steps);
}

static void ideal_texel(gr_format format, const uint8_t *block, int texel, double rgba[4]) {
    if (format <= GR_FORMAT_BC3)
        ideal_color(format == GR_FORMAT_BC1 ? block : block + 8, texel, format == GR_FORMAT_BC1, rgba);
    if (format == GR_FORMAT_BC2) rgba[3] = (block[texel / 2] >> texel % 2 * 4 & 15) / 15.0;
    if (format == GR_FORMAT_BC3) rgba[3] = ideal_ramp(block, texel);
    if (format >= GR_FORMAT_BC4) rgba[0] = ideal_ramp(block, texel);
    if (format == GR_FORMAT_BC5) rgba[1] = ideal_ramp(block + 8, texel);
}

/* Hardware's shares are up to 0.03 of the distance between the ends from the ideal, and it keeps 8 bits. */
Test(bc, random_blocks_are_near_the_ideal) {
    rng r = {1};
    for (gr_format format = GR_FORMAT_BC1; format <= GR_FORMAT_BC5; format++) {
        const gr_format_info *decoded = &gr_formats[gr_formats[format].decoded];
        for (int i = 0; i < 4000; i++) {
            uint8_t block[16], texels[GR_DECODED_BLOCK_BYTES];
            random_bytes(&r, block, sizeof block);
            gr_decompress_block(format, block, texels);
            for (int texel = 0; texel < 16; texel++) {
                double ideal[4] = {0, 0, 0, 1};
                ideal_texel(format, block, texel, ideal);
                gr_color color = gr_texel_unpack(decoded, texels + texel * decoded->bytes, false);
                for (int c = 0; c < 4; c++) {
                    bool coarse = format >= GR_FORMAT_BC4 ? c < 2 : c == 1 || (c == 3 && format == GR_FORMAT_BC3);
                    double allowed = coarse ? 0.03 : c == 3 ? 1e-7 : 1.5 / 255;
                    REQUIRE(fabs(color.f[c] - ideal[c]) <= allowed, "%s block %d, texel %d, channel %d: %g for %g",
                            gr_format_name(format), i, texel, c, color.f[c], ideal[c]);
                }
            }
        }
    }
}

/* What an NVIDIA H200 samples from blocks that use every code, in each mode. */
static const struct {
    gr_format format;
    uint64_t block[2];
    uint32_t texels[16];
} measured[] = {
    {GR_FORMAT_BC1,
     {0xc830dbcedcbe289e},
     {0xfff75384, 0x00000000, 0xfff71029, 0x00000000, 0x00000000, 0xfff75384, 0xfff796de, 0x00000000, 0xfff71029,
      0xfff71029, 0x00000000, 0xfff71029, 0xfff71029, 0xfff75384, 0xfff71029, 0x00000000}},
    {GR_FORMAT_BC1,
     {0x18fd5e46065d62dc},
     {0xffe97d42, 0xffefcb00, 0xffe75963, 0xffefcb00, 0xffe97d42, 0xffeca721, 0xffefcb00, 0xffefcb00, 0xffefcb00,
      0xffeca721, 0xffeca721, 0xffeca721, 0xffe75963, 0xffe97d42, 0xffefcb00, 0xffe75963}},
    {GR_FORMAT_BC2,
     {0xf8aeb8641ba0282d, 0xc1c4920ecfdf46ec},
     {0xdd97e870, 0x22cbf29f, 0x8863df42, 0x2263df42, 0x0097e870, 0xaa63df42, 0xbbfffbce, 0x1197e870, 0x4463df42,
      0x66fffbce, 0x8863df42, 0xbbcbf29f, 0xeefffbce, 0xaa63df42, 0x8863df42, 0xffcbf29f}},
    {GR_FORMAT_BC2,
     {0x99b0af14639045d8, 0xf4fad07005555911},
     {0x888c205a, 0xdd8c205a, 0x55a27f1e, 0x44adaa00, 0x008c205a, 0x998c205a, 0x33adaa00, 0x66a27f1e, 0x44974b3c,
      0x11974b3c, 0xffa27f1e, 0xaaa27f1e, 0x008c205a, 0xbbadaa00, 0x99a27f1e, 0x99a27f1e}},
    {GR_FORMAT_BC3,
     {0x8d9ff0ec1b934407, 0x81274821596e40d5},
     {0x1e732c5a, 0x12ad1842, 0x009a1e4a, 0x39ad1842, 0x44ad1842, 0x079a1e4a, 0x1ead1842, 0xff732c5a, 0x07862652,
      0x00732c5a, 0xff9a1e4a, 0xffad1842, 0x44732c5a, 0x1ead1842, 0x1ead1842, 0x2d9a1e4a}},
    {GR_FORMAT_BC3,
     {0x23a6de5b400dbdd1, 0x3b022fa45814bd96},
     {0xc6b5b2bd, 0xbda5005a, 0xd1b07a9c, 0xd1b07a9c, 0xc8aa387b, 0xc3aa387b, 0xc3b07a9c, 0xceb5b2bd, 0xc3b07a9c,
      0xcbb5b2bd, 0xcbb5b2bd, 0xcbb5b2bd, 0xceaa387b, 0xc0b07a9c, 0xd1aa387b, 0xbdb5b2bd}},
    {GR_FORMAT_BC4,
     {0x1f4f9cecda8e8c6b},
     {0x00000000, 0x00008c8c, 0x0000719b, 0x0000865c, 0x0000865c, 0x00008c8c, 0x000077cb, 0x0000ffff, 0x0000802c,
      0x000077cb, 0x00000000, 0x0000ffff, 0x0000802c, 0x00000000, 0x0000ffff, 0x00006b6b}},
    {GR_FORMAT_BC4,
     {0xe1a7678735483544},
     {0x00004444, 0x00003535, 0x00003bd4, 0x00004228, 0x0000400c, 0x0000396d, 0x00003535, 0x00003da5, 0x00003751,
      0x00003da5, 0x00003bd4, 0x0000400c, 0x00004228, 0x0000400c, 0x00004444, 0x00003751}},
    {GR_FORMAT_BC5,
     {0x5c232033341d3e2f, 0x117ba76d2d3c56f6},
     {0xb0563b6e, 0x6cd634cf, 0xb0562f2f, 0x835631ff, 0xe07634cf, 0xe0760000, 0xc9f6389e, 0xc9f63e3e, 0x6cd62f2f,
      0xb056389e, 0x8356389e, 0x9cf63e3e, 0x6cd631ff, 0xe0762f2f, 0xb056ffff, 0xf6f631ff}},
    {GR_FORMAT_BC5,
     {0xd7e472d18f797eb8, 0x4398b7ea94acea55},
     {0xb30a7e7e, 0xcefa86a6, 0x71459818, 0x714586a6, 0xeaeab8b8, 0xcefaa868, 0x71459f1e, 0xffff8ece, 0xffffb090,
      0x00008ece, 0x71457e7e, 0xb30ab090, 0xeaea8ece, 0xffff86a6, 0x55559818, 0x71458ece}},
};

Test(bc, blocks_decode_as_hardware_does) {
    for (size_t i = 0; i < GR_COUNT_OF(measured); i++) {
        uint8_t texels[GR_DECODED_BLOCK_BYTES];
        gr_decompress_block(measured[i].format, (const uint8_t *)measured[i].block, texels);
        size_t bytes = gr_formats[gr_formats[measured[i].format].decoded].bytes;
        for (size_t texel = 0; texel < 16; texel++)
            cr_assert_arr_eq(texels + texel * bytes, &measured[i].texels[texel], bytes, "block %zu, texel %zu", i,
                             texel);
    }
}

static void check_decoded(const gr_store *store, uint32_t level) {
    const gr_level *blocks = &store->blocks[level], *texels = &store->levels[level];
    size_t bytes = gr_formats[store->texel_format].bytes;
    gr_block block = gr_format_block(store->format);
    for (uint32_t i = 0; i < texels->width * texels->height * texels->depth; i++) {
        uint32_t x = i % texels->width, y = i / texels->width % texels->height, z = i / texels->width / texels->height;
        uint8_t expected[GR_DECODED_BLOCK_BYTES];
        gr_decompress_block(store->format, gr_level_row(blocks, y / block.height, z, 0) + x / block.width * block.bytes,
                            expected);
        REQUIRE(!memcmp(gr_level_row(texels, y, z, 0) + x * bytes,
                        expected + (y % block.height * block.width + x % block.width) * bytes, bytes),
                "%s level %u at %u, %u, %u", gr_format_name(store->format), level, x, y, z);
    }
}

Test(bc, texels_follow_the_blocks_when_new_and_when_written) {
    rng r = {2};
    for (gr_format format = GR_FORMAT_BC1; format < GR_FORMAT_COUNT; format++) {
        if (!gr_formats[format].block) continue;
        gr_block block = gr_format_block(format);
        gr_store *store = new_store((gr_texture_desc){13, 14, 2, GR_TEXTURE_2D_ARRAY, format, .levels = 4});
        for (uint32_t level = 4; level-- > 0;) {
            check_decoded(store, level);
            uint8_t blocks[13 * 14 * 4];
            random_bytes(&r, blocks, sizeof blocks);
            gr_store_region region = whole_level(store, level);
            if (level == 0) region.box = (gr_box){block.width, block.height, 1, 13 - block.width, 14 - block.height, 1};
            gr_store_write(&region, blocks, tight_pitch(&region));
        }
        for (uint32_t level = 0; level < 4; level++) check_decoded(store, level);
        gr_store_destroy(store);
    }
}

Test(bc, an_overlapping_blit_moves_blocks_and_texels) {
    uint64_t before[4], after[4];
    random_bytes(&(rng){3}, before, sizeof before);
    gr_store *store = new_store((gr_texture_desc){16, 4, .format = GR_FORMAT_BC1});
    gr_store_region all = whole_level(store, 0);
    gr_store_write(&all, before, tight_pitch(&all));
    gr_store_region from = {store, 0, {0, 0, 0, 12, 4, 1}}, to = {store, 0, {4, 0, 0, 12, 4, 1}};
    cr_assert_eq(gr_store_blit(&from, &to, GR_FILTER_LINEAR, false, NULL), GR_OK);
    gr_store_read(&all, after, tight_pitch(&all));
    cr_assert(after[0] == before[0] && !memcmp(after + 1, before, 3 * sizeof *before));
    check_decoded(store, 0);
    gr_store_destroy(store);
}
