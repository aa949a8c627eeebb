/* Where texels lie in a pool, against the published rule. */
#include "base/util.h"
#include "memory_scenes.h"
#include "support/random.h"

#include <criterion/criterion.h>

typedef struct shape {
    NVNtextureTarget target;
    NVNformat format;
    int block, bytes; /* the pixels across an element, and its size */
    int width, height, depth, levels;
    size_t high, deep; /* the expected block */
    int packaged;      /* one more than the log2 of a packaged block height; 0: none */
} shape;

static int mip(int size, int level) { return size >> level ? size >> level : 1; }

static surface level_of(const shape *t, int level) {
    int columns = (mip(t->width, level) + t->block - 1) / t->block,
        rows = (mip(t->height, level) + t->block - 1) / t->block;
    surface s = {(size_t)columns * t->bytes, rows, t->target == NVN_TEXTURE_TARGET_3D ? mip(t->depth, level) : 1,
                 t->high, t->deep};
    while (s.high > 1 && s.rows <= s.high / 2 * 8) s.high /= 2;
    while (s.deep > 1 && s.slices <= s.deep / 2) s.deep /= 2;
    return s;
}

/* Writes noise to a level, finds each byte where the formula puts it, and reads it back. */
static void check_level(const shape *t, const NVNtexture *texture, int level, int layer, const uint8_t *stored,
                        rng *r) {
    surface s = level_of(t, level);
    size_t size = s.row_bytes * s.rows * s.slices, misplaced = 0;
    uint8_t *noise = malloc(2 * size);
    cr_assert(noise);
    for (size_t i = 0; i < size; i++) noise[i] = (uint8_t)rng_bits(r);
    NVNtextureView view = view_of(level, layer, (int)s.slices);
    NVNcopyRegion all = {0, 0, 0, mip(t->width, level), mip(t->height, level), (int)s.slices};
    nvnTextureWriteTexels(texture, &view, &all, noise);
    nvnTextureReadTexels(texture, &view, &all, noise + size);
    for (size_t i = 0; i < size; i++)
        misplaced +=
            stored[surface_offset(s, i % s.row_bytes, i / s.row_bytes % s.rows, i / s.row_bytes / s.rows)] != noise[i];
    misplaced += memcmp(noise, noise + size, size) != 0;
    free(noise);
    cr_assert(!misplaced, "%dx%dx%d, level %d, layer %d", t->width, t->height, t->depth, level, layer);
}

/* Gives the storage size. */
static size_t check_shape(stand *s, shape t) {
    NVNtextureBuilder builder = texture_builder(s, t.target, t.format, t.width, t.height, t.depth, t.levels);
    if (t.packaged) nvnTextureBuilderSetPackagedTextureLayout(&builder, &(NVNpackagedTextureLayout){{t.packaged - 1}});
    NVNtexture texture;
    const uint8_t *bytes = texture_make(s, &texture, &builder, 0);
    int layers = t.target == NVN_TEXTURE_TARGET_3D ? 1 : t.depth;
    size_t offset = 0;
    rng r = {1};
    for (int layer = 0; layer < layers; layer++) {
        for (int level = 0; level < t.levels; level++) {
            NVNtextureView view = view_of(level, layer, 1);
            cr_assert((size_t)nvnTextureGetViewOffset(&texture, &view) == offset, "%dx%d, level %d", t.width, t.height,
                      level);
            check_level(&t, &texture, level, layer, bytes + offset, &r);
            offset += surface_size(level_of(&t, level));
        }
        if (layers > 1) offset = gr_round_up(offset, 512 * level_of(&t, 0).high);
    }
    cr_assert(nvnTextureBuilderGetStorageSize(&builder) == offset);
    nvnTextureFinalize(&texture);
    return offset;
}

static int all_levels(int size) { return 32 - __builtin_clz((unsigned)size); }

Test(nvn_layout, block_heights_offsets_and_sizes) {
    /* Rows, and floor(rows * 1.5 / 8) as a power of two: each step, the rows where rounding up differs, and the rows
     * where a level halves its block. */
    static const int steps[][2] = {{1, 1},  {5, 1},  {6, 1},  {8, 1},   {9, 1},   {10, 1},   {11, 2},   {12, 2},
                                   {16, 2}, {17, 2}, {18, 2}, {21, 2},  {22, 4},  {23, 4},   {32, 4},   {33, 4},
                                   {37, 4}, {38, 4}, {40, 4}, {42, 4},  {43, 8},  {44, 8},   {64, 8},   {65, 8},
                                   {80, 8}, {81, 8}, {85, 8}, {86, 16}, {87, 16}, {128, 16}, {129, 16}, {171, 16}};
    stand *s = stand_open(8, 8, NVN_FORMAT_RGBA8, NVN_FORMAT_NONE);
    for (size_t i = 0; i < GR_COUNT_OF(steps); i++) {
        int rows = steps[i][0], pixels = 4 * rows - (int)(i % 4);
        size_t high = steps[i][1];
        check_shape(
            s, (shape){NVN_TEXTURE_TARGET_2D, NVN_FORMAT_RGBA8, 1, 4, 37, rows, 1, all_levels(37 | rows), high, 1, 0});
        check_shape(s, (shape){NVN_TEXTURE_TARGET_2D, NVN_FORMAT_RGBA_DXT5, 4, 16, 50, pixels, 1,
                               all_levels(50 | pixels), high, 1, 0});
    }
    shape bc3 = {NVN_TEXTURE_TARGET_2D, NVN_FORMAT_RGBA_DXT5, 4, 16, 160, 160, 1, 8, 4, 1, 0};
    cr_assert(check_shape(s, bc3) == 57344);
    for (bc3.packaged = 1, bc3.high = 1; bc3.packaged <= 6; bc3.packaged++, bc3.high *= 2) {
        size_t size = check_shape(s, bc3);
        cr_assert(bc3.high != 8 || size == 57344);
    }
    /* tegra_swizzle gives these two sizes, from a game's files. */
    cr_assert(check_shape(s, (shape){NVN_TEXTURE_TARGET_CUBEMAP, NVN_FORMAT_BPTC_UNORM, 4, 16, 128, 128, 6, 8, 4, 1,
                                     0}) == 147456);
    cr_assert(check_shape(s, (shape){NVN_TEXTURE_TARGET_CUBEMAP, NVN_FORMAT_BPTC_UNORM, 4, 16, 288, 288, 6, 9, 8, 1,
                                     0}) == 1204224);
    check_shape(s, (shape){NVN_TEXTURE_TARGET_3D, NVN_FORMAT_RGBA8, 1, 4, 33, 33, 33, 6, 1, 16, 0});
    check_shape(s, (shape){NVN_TEXTURE_TARGET_3D, NVN_FORMAT_R8, 1, 1, 70, 9, 5, 4, 1, 4, 0});
    check_shape(s, (shape){NVN_TEXTURE_TARGET_2D_ARRAY, NVN_FORMAT_RG16F, 1, 4, 19, 45, 3, 5, 8, 1, 0});
    check_shape(s, (shape){NVN_TEXTURE_TARGET_CUBEMAP_ARRAY, NVN_FORMAT_RGBA_ASTC_5x5, 5, 16, 58, 58, 12, 3, 2, 1, 0});
    check_shape(s, (shape){NVN_TEXTURE_TARGET_1D, NVN_FORMAT_RGBA32F, 1, 16, 100, 1, 1, 7, 1, 1, 0});
    cr_assert_str_eq(stand_run(s), "");
    stand_close(s);
}

Test(nvn_layout, a_sampler_sees_the_block_height) {
    stand *s = block_height_scene();
    const uint8_t *pixels = stand_read(s, &s->color, 4);
    cr_assert_str_eq(stand_run(s), "");
    size_t row = (size_t)4 * BLOCK_SCENE_WIDTH * BLOCK_SCENE_ROW;
    cr_assert(memcmp(pixels, pixels + row, row) == 0 && memcmp(pixels, pixels + 2 * row, row) != 0);
    stand_close(s);
}
