/* Pools, aliases, copies and clears. */
#include "memory_scenes.h"
#include "nvn_cpu/cache.h"
#include "nvn_cpu/device.h"
#include "support/random.h"

#include <criterion/criterion.h>

enum { RGBA = NVN_CLEAR_COLOR_MASK_RGBA };

static stand *open_stand(void) { return stand_open(4, 4, NVN_FORMAT_RGBA8, NVN_FORMAT_NONE); }
static void run(stand *s) {
    const char *message = stand_run(s);
    cr_assert(!*message, "%s", message);
}

static gr_nvn_memory *memory_of(const stand *s) {
    return ((gr_nvn_device *)gr_nvn_held(GR_NVN_DEVICE, &s->device))->memory;
}

static void refused(stand *s, const char *cause) {
    const char *message = stand_run(s);
    cr_assert(strstr(message, cause), "\"%s\" lacks \"%s\"", message, cause);
}

static uint8_t *make_2d(stand *s, NVNtexture *texture, NVNformat format, int width, int height, uint64_t address) {
    NVNtextureBuilder builder = texture_builder(s, NVN_TEXTURE_TARGET_2D, format, width, height, 1, 1);
    return texture_make(s, texture, &builder, address);
}

Test(nvn_memory, copies_and_fills_through_aliases) {
    static uint8_t expected[ALIAS_BYTES];
    for (uint64_t seed = 1; seed <= 4; seed++) {
        const uint8_t *actual = NULL;
        stand *s = alias_scene(seed, expected, &actual);
        run(s);
        cr_assert(memcmp(actual, expected, ALIAS_BYTES) == 0, "seed %d", (int)seed);
        stand_close(s);
    }
}

/* 128x128 words in each of two layouts, through each of three pools. The virtual one shows the halves exchanged. */
enum { SIDE = 128, HALF = ALIAS_BYTES / 2, WAYS = 6 };

static uint32_t *word_of(uint32_t *model, int way, int x, int y) {
    size_t at = way % 2 ? 4 * ((size_t)y * SIDE + x)
                        : surface_offset((surface){(size_t)4 * SIDE, SIDE, 1, 16, 1}, 4 * (size_t)x, y, 0);
    return model + (way / 2 == 2 ? at ^ HALF : at) / 4;
}

static NVNcopyRegion place_region(rng *r, int width, int height) {
    int x = (int)rng_below(r, SIDE - width + 1), y = (int)rng_below(r, SIDE - height + 1);
    return (NVNcopyRegion){x, y, 0, width, height, 1};
}

static void random_step(stand *s, rng *r, const NVNtexture *textures, uint64_t address, uint32_t *model) {
    static uint32_t moved[SIDE * SIDE];
    int from = (int)rng_below(r, WAYS), to = (int)rng_below(r, WAYS), kind = (int)rng_below(r, 4);
    int width = 1 + (int)rng_below(r, 48), height = 1 + (int)rng_below(r, 48), count = width * height;
    NVNcopyRegion source = place_region(r, width, height), destination = place_region(r, width, height);
    uint32_t value = rng_bits(r), first = rng_below(r, SIDE * SIDE - count);
    for (int i = 0; i < count; i++) {
        uint32_t texel = *word_of(model, from, source.xoffset + i % width, source.yoffset + i / width);
        moved[i] = kind == 0 ? value : kind == 1 ? model[first + i] : texel;
    }
    for (int i = 0; i < count; i++)
        *(kind == 3 ? &model[first + i]
                    : word_of(model, to, destination.xoffset + i % width, destination.yoffset + i / width)) = moved[i];
    NVNcommandBuffer *c = &s->commands;
    address += 4 * (uint64_t)first;
    if (kind == 0) nvnCommandBufferClearTextureui(c, &textures[to], NULL, &destination, &value, 1);
    if (kind == 1) nvnCommandBufferCopyBufferToTexture(c, address, &textures[to], NULL, &destination, 0);
    if (kind == 2)
        nvnCommandBufferCopyTextureToTexture(c, &textures[from], NULL, &source, &textures[to], NULL, &destination, 0);
    if (kind == 3) nvnCommandBufferCopyTextureToBuffer(c, &textures[from], NULL, &source, address, 0);
}

Test(nvn_memory, textures_and_buffers_over_the_same_bytes) {
    static uint32_t model[SIDE * SIDE];
    stand *s = open_stand();
    uint64_t address = stand_put(s, NULL, ALIAS_BYTES);
    uint32_t *words = stand_at(s, address);
    NVNmemoryPool pools[3];
    NVNtexture textures[WAYS];
    for (int i = 0; i < 3; i++) pool_make(s, &pools[i], i < 2 ? words : NULL, ALIAS_BYTES);
    cr_assert(nvnMemoryPoolMapVirtual(
        &pools[2], 2, (NVNmappingRequest[]){{&pools[0], HALF, 0, HALF, 0}, {&pools[1], 0, HALF, HALF, 0}}));
    for (int way = 0; way < WAYS; way++) {
        NVNtextureBuilder builder = texture_builder(s, NVN_TEXTURE_TARGET_2D, NVN_FORMAT_R32UI, SIDE, SIDE, 1, 1);
        nvnTextureBuilderSetFlags(&builder, way % 2 ? NVN_TEXTURE_FLAGS_LINEAR_RENDER_TARGET : 0);
        nvnTextureBuilderSetStride(&builder, (ptrdiff_t)4 * SIDE);
        nvnTextureBuilderSetStorage(&builder, &pools[way / 2], 0);
        cr_assert(nvnTextureInitialize(&textures[way], &builder));
    }
    gr_nvn_memory *memory = memory_of(s);
    rng r = {7};
    for (int submit = 0; submit < 24; submit++) {
        if (submit == 16) memory->budget = (uint64_t)3 * ALIAS_BYTES;
        for (size_t i = rng_below(&r, 7); i < GR_COUNT_OF(model); i += 7) words[i] = model[i] = rng_bits(&r);
        for (int step = 0; step < 24; step++) random_step(s, &r, textures, address, model);
        run(s);
        cr_assert(memcmp(words, model, ALIAS_BYTES) == 0, "submit %d", submit);
    }
    cr_assert(memory->all.count < WAYS);
    stand_close(s);
}

static uint32_t shown(stand *s, const NVNtexture *texture, const NVNtextureView *view) {
    show_level(s, texture, view, 0, (NVNrectangle){0, 0, 4, 4});
    const uint32_t *pixels = stand_read(s, &s->color, 4);
    run(s);
    return pixels[5];
}

Test(nvn_memory, views_show_what_was_rendered) {
    stand *s = open_stand();
    show_begin(s);
    NVNtexture array, packed;
    NVNtextureBuilder builder = texture_builder(s, NVN_TEXTURE_TARGET_2D_ARRAY, NVN_FORMAT_RGBA8, 16, 16, 3, 3);
    uint8_t *bytes = texture_make(s, &array, &builder, 0);
    NVNtextureView view = view_of(1, 2, 1);
    nvnCommandBufferClearTexture(&s->commands, &array, &view, &(NVNcopyRegion){0, 0, 0, 8, 8, 1},
                                 (float[]){1, 0.2f, 0, 0.4f}, RGBA);
    nvnTextureViewSetTarget(&view, NVN_TEXTURE_TARGET_2D);
    cr_assert(shown(s, &array, &view) == 0x660033ff);
    nvnTextureViewSetFormat(&view, NVN_FORMAT_BGRX8);
    cr_assert(shown(s, &array, &view) == 0xffff3300);
    nvnTextureViewSetSwizzle(&view, NVN_TEXTURE_SWIZZLE_G, NVN_TEXTURE_SWIZZLE_ONE, NVN_TEXTURE_SWIZZLE_ZERO,
                             NVN_TEXTURE_SWIZZLE_G);
    cr_assert(shown(s, &array, &view) == 0x3300ff33);
    memset(bytes + nvnTextureGetViewOffset(&array, &view), 0x44, 512);
    cr_assert(shown(s, &array, &view) == 0x4400ff44);

    /* A block that is cleared as two words is then sampled as BC1: index 3 of this one is transparent black. */
    builder = texture_builder(s, NVN_TEXTURE_TARGET_2D, NVN_FORMAT_RGB_DXT1, 16, 16, 1, 3);
    texture_make(s, &packed, &builder, 0);
    NVNtextureView level = view_of(2, 0, 1), words = level;
    nvnTextureViewSetFormat(&words, NVN_FORMAT_RG32UI);
    const NVNcopyRegion block = {0, 0, 0, 1, 1, 1};
    nvnCommandBufferClearTextureui(&s->commands, &packed, &words, &block, (uint32_t[]){0xf800, 0}, 3);
    cr_assert(shown(s, &packed, &level) == 0xff0000ff);
    nvnCommandBufferClearTextureui(&s->commands, &packed, &words, &block, (uint32_t[]){0xffff0000, ~0u}, 3);
    cr_assert(shown(s, &packed, &level) == 0xff000000);
    stand_close(s);
}

Test(nvn_memory, copies_convert_mirror_resolve_and_stride) {
    stand *s = open_stand();
    NVNcommandBuffer *c = &s->commands;
    NVNtexture srgb, halves, samples;
    const NVNcopyRegion two = {0, 0, 0, 2, 1, 1}, all = {0, 0, 0, 4, 4, 1};
    const uint32_t *codes = (void *)make_2d(s, &srgb, NVN_FORMAT_RGBA8_SRGB, 2, 1, 0);
    make_2d(s, &halves, NVN_FORMAT_RGBA16F, 2, 1, 0);
    nvnTextureWriteTexels(&halves, NULL, &two, (uint16_t[]){0x3800, 0, 0x3c00, 0x3c00, 0, 0x3400, 0, 0});
    nvnCommandBufferCopyTextureToTexture(c, &halves, NULL, &two, &srgb, NULL, &two, NVN_COPY_FLAGS_MIRROR_X_BIT);
    nvnCommandBufferCopyTextureToTexture(c, &srgb, NULL, &two, &s->color, NULL, &all, 0);
    const uint32_t *pixels = stand_read(s, &s->color, 4);
    run(s);
    cr_assert(codes[0] == 0x00008900 && codes[1] == 0xffff00bc); /* 0.25 is code 137, and 0.5 is 188 */
    cr_assert(pixels[13] == 0x00004000 && pixels[14] == 0xffff0080);

    NVNtextureBuilder builder = texture_builder(s, NVN_TEXTURE_TARGET_2D_MULTISAMPLE, NVN_FORMAT_RGBA8, 4, 4, 1, 1);
    nvnTextureBuilderSetSamples(&builder, 4);
    texture_make(s, &samples, &builder, 0);
    nvnCommandBufferClearTexture(c, &samples, NULL, &(NVNcopyRegion){1, 1, 0, 1, 2, 1}, (float[]){1, 1, 1, 1}, 5);
    nvnCommandBufferDownsample(c, &samples, &s->color);
    uint64_t rows = stand_put(s, (uint32_t[]){1, 2, 3, 4, 5, 6}, 24);
    nvnCommandBufferSetCopyRowStride(c, 12);
    nvnCommandBufferCopyTextureToBuffer(c, &s->color, NULL, &(NVNcopyRegion){0, 2, 0, 2, 2, 1}, rows, 0);
    nvnCommandBufferUpdateUniformBuffer(c, rows, 24, 20, 4, &(uint32_t){9});
    run(s);
    cr_assert(memcmp(stand_at(s, rows), (uint32_t[]){0, 0xff00ff, 3, 0, 0, 9}, 24) == 0);
    stand_close(s);
}

/* The buffer is large enough to be cached, and the triangle lies in its second part. */
Test(nvn_memory, cached_vertices_follow_the_cpu_and_copies) {
    enum { FIRST = 3000, BYTES = (FIRST + 3) * sizeof(stand_vertex) };
    stand *s = open_stand();
    NVNcommandBuffer *c = &s->commands;
    stand_vertex cover[] = {{{-1, 1, 0, 1}, {1}}, {{3, 1, 0, 1}, {1}}, {{-1, -3, 0, 1}, {1}}};
    stand_program(s, "plain.vert", "flat.frag");
    stand_vertices(s, cover, 3);
    uint64_t buffer = stand_put(s, NULL, BYTES), triangle = buffer + FIRST * sizeof *cover;
    nvnCommandBufferBindVertexBuffer(c, 0, buffer, BYTES);
    for (int channel = 0; channel < 2; channel++) {
        for (int i = 0; i < 3; i++)
            memcpy(cover[i].color, (float[]){channel == 0, channel == 1, 0, 0}, sizeof cover->color);
        memcpy(stand_at(s, triangle), cover, sizeof cover);
        nvnCommandBufferDrawArrays(c, NVN_DRAW_PRIMITIVE_TRIANGLES, FIRST, 3);
        const uint32_t *before = stand_read(s, &s->color, 4);
        for (int i = 0; i < 3; i++) cover[i].color[2] = 1;
        nvnCommandBufferCopyBufferToBuffer(c, stand_put(s, cover, sizeof cover), triangle, sizeof cover, 0);
        nvnCommandBufferDrawArrays(c, NVN_DRAW_PRIMITIVE_TRIANGLES, FIRST, 3);
        const uint32_t *after = stand_read(s, &s->color, 4);
        run(s);
        cr_assert(before[5] == 0xffu << 8 * channel && after[5] == (before[5] | 0xff0000), "%x, %x", before[5],
                  after[5]);
    }
    stand_close(s);
}

/* Reads what a shader would be given. */
static gr_nvn_image read_image(stand *s, const NVNtexture *texture, const NVNtextureView *view, void *texels) {
    gr_nvn_texture_ref ref;
    gr_nvn_image image;
    gr_error error = {0};
    cr_assert(gr_nvn_texture_ref_set("test", &ref, texture, view));
    cr_assert(gr_nvn_image_get(memory_of(s), &ref, GR_NVN_SAMPLE, &image, &error) == GR_OK, "%s", error.message);
    gr_region region = {.texture = image.texture, .level = image.level};
    cr_assert(gr_texture_read(memory_of(s)->context, &region, texels, (gr_pitch){0}) == GR_OK);
    return image;
}

Test(nvn_memory, stencil_views_buffer_textures_and_rows_of_arrays) {
    static uint8_t texels[2 * GR_MAX_SIZE];
    stand *s = open_stand();
    NVNtexture depth, buffer, rows;
    const uint32_t *words = (void *)make_2d(s, &depth, NVN_FORMAT_DEPTH24_STENCIL8, 2, 1, 0);
    nvnCommandBufferClearTexture(&s->commands, &depth, NULL, &(NVNcopyRegion){0, 0, 0, 2, 1, 1}, (float[]){1}, 1);
    nvnCommandBufferClearTextureui(&s->commands, &depth, NULL, &(NVNcopyRegion){1, 0, 0, 1, 1, 1}, (uint32_t[]){7}, 1);
    run(s);
    NVNtextureView view = view_of(0, 0, 1);
    nvnTextureViewSetDepthStencilMode(&view, NVN_TEXTURE_DEPTH_STENCIL_MODE_STENCIL);
    cr_assert(read_image(s, &depth, &view, texels).integer && texels[0] == 0 && texels[1] == 7 &&
              words[1] == 0x07ffffff);

    NVNtextureBuilder builder = texture_builder(s, NVN_TEXTURE_TARGET_BUFFER, NVN_FORMAT_R8, GR_MAX_SIZE + 2, 1, 1, 1);
    memset(texture_make(s, &buffer, &builder, 0) + GR_MAX_SIZE, 9, 3);
    cr_assert(read_image(s, &buffer, NULL, texels).buffer_texels == GR_MAX_SIZE + 2);
    cr_assert(memcmp(texels + GR_MAX_SIZE - 1, (uint8_t[]){0, 9, 9, 0}, 4) == 0);

    builder = texture_builder(s, NVN_TEXTURE_TARGET_1D_ARRAY, NVN_FORMAT_R8, 2, 3, 1, 1);
    texture_make(s, &rows, &builder, 0);
    nvnTextureWriteTexelsStrided(&rows, NULL, &(NVNcopyRegion){1, 1, 0, 1, 2, 1}, (uint8_t[]){1, 2, 3, 4}, 3, 0);
    cr_assert(read_image(s, &rows, NULL, texels).depth == 3 && memcmp(texels, (uint8_t[]){0, 0, 0, 1, 0, 4}, 6) == 0);
    run(s);
    stand_close(s);
}

Test(nvn_memory, virtual_pages) {
    const size_t page = 1 << 16;
    stand *s = open_stand();
    NVNmemoryPool physical, virtual;
    uint8_t *bytes = stand_at(s, stand_put(s, NULL, 3 * page));
    for (size_t i = 0; i < 3; i++) memset(bytes + i * page, (int)i + 1, page);
    pool_make(s, &physical, bytes, 3 * page);
    uint64_t address = pool_make(s, &virtual, NULL, 4 * page), result = stand_put(s, NULL, 4 * page);
    const uint8_t *seen = stand_at(s, result);
    NVNmappingRequest requests[] = {{&physical, 0, (ptrdiff_t)page, 3 * page, 0},
                                    {NULL, 0, 2 * (ptrdiff_t)page, page, 0}};
    cr_assert(nvnMemoryPoolMapVirtual(&virtual, 2, requests));
    requests[0].physicalPool = NULL;
    requests[1].size = 3 * page;
    cr_assert(!nvnMemoryPoolMapVirtual(&virtual, 2, requests));
    refused(s, "request 1");
    for (int finalized = 0; finalized < 2; finalized++) {
        nvnCommandBufferClearBuffer(&s->commands, address + 2 * page, page, ~0u);
        nvnCommandBufferCopyBufferToBuffer(&s->commands, address, result, 4 * page, 0);
        run(s);
        for (size_t i = 0; i < 4 * page; i += page / 4)
            cr_assert(seen[i] == (finalized || i / page % 2 == 0 ? 0 : i / page));
        if (!finalized) nvnMemoryPoolFinalize(&physical);
    }
    cr_assert(bytes[page] == 2);
    stand_close(s);
}

Test(nvn_memory, bad_input_names_its_cause_and_writes_nothing) {
    stand *s = open_stand();
    NVNcommandBuffer *c = &s->commands;
    static const uint8_t zeros[8192];
    uint8_t *bytes = stand_at(s, stand_put(s, NULL, sizeof zeros));
    NVNmemoryPool pool;
    uint64_t address = pool_make(s, &pool, bytes, 4096), ones = stand_put(s, NULL, 8192);
    memset(stand_at(s, ones), 255, 8192);
    cr_assert(address >> 32);
    const uint64_t outside[][2] = {{0, 4},
                                   {(uint32_t)address, 4},
                                   {address - 4, 8},
                                   {address + 4092, 8},
                                   {address + 4096, 4},
                                   {address + 8, SIZE_MAX - 3}};
    for (size_t i = 0; i < GR_COUNT_OF(outside); i++) {
        nvnCommandBufferClearBuffer(c, outside[i][0], (size_t)outside[i][1], 1);
        refused(s, "outside every memory pool");
        nvnCommandBufferCopyBufferToBuffer(c, ones, outside[i][0], (size_t)outside[i][1], 0);
        refused(s, "outside every memory pool");
    }
    NVNtexture texture;
    NVNtextureBuilder builder = texture_builder(s, NVN_TEXTURE_TARGET_2D, NVN_FORMAT_RGBA_DXT5, 32, 32, 1, 1);
    nvnTextureBuilderSetStorage(&builder, &pool, 3584);
    cr_assert(!nvnTextureInitialize(&texture, &builder));
    refused(s, "outside the memory pool");
    nvnTextureBuilderSetStorage(&builder, &pool, 0);
    cr_assert(nvnTextureInitialize(&texture, &builder));
    const NVNcopyRegion regions[] = {
        {-4, 0, 0, 8, 4, 1}, {0, 0, 0, 36, 4, 1}, {2, 0, 0, 4, 4, 1}, {0, 0, 1, 4, 4, 1}, {4, 0, 0, INT32_MAX, 4, 1}};
    for (size_t i = 0; i < GR_COUNT_OF(regions); i++) {
        nvnCommandBufferCopyBufferToTexture(c, ones, &texture, NULL, &regions[i], 0);
        refused(s, "outside the view");
    }
    const NVNcopyRegion block = {0, 0, 0, 4, 4, 1};
    NVNtextureView view = view_of(1, 0, 1);
    nvnTextureWriteTexels(&texture, &view, &block, stand_at(s, ones));
    refused(s, "levels from 1");
    nvnCommandBufferClearTexture(c, &texture, NULL, &block, (float[]){1, 1, 1, 1}, RGBA);
    refused(s, "cannot be rendered to");
    nvnCommandBufferCopyBufferToTexture(c, ones, &texture, NULL, &block, 0);
    nvnMemoryPoolFinalize(&pool);
    refused(s, "memory pool of the texture");
    nvnCommandBufferCopyBufferToTexture(c, ones, &texture, NULL, &block, 0);
    nvnTextureFinalize(&texture);
    refused(s, "texture was finalized");
    pool_make(s, &pool, bytes, 4096);
    nvnCommandBufferClearBuffer(c, address, 4, 1);
    refused(s, "outside every memory pool");
    cr_assert(memcmp(bytes, zeros, sizeof zeros) == 0);
    stand_close(s);
}
