#include "memory_scenes.h"
#include "support/random.h"

#include <stdlib.h>
#include <string.h>

static size_t divide_up(size_t size, size_t unit) { return (size + unit - 1) / unit; }

size_t surface_offset(surface s, size_t x, size_t y, size_t z) {
    size_t across = divide_up(s.row_bytes, 64), down = divide_up(s.rows, 8 * s.high);
    size_t block = (z / s.deep * down + y / (8 * s.high)) * across + x / 64;
    size_t gob = (block * s.deep + z % s.deep) * s.high + y / 8 % s.high;
    return gob * 512 + x / 32 % 2 * 256 + y / 2 % 4 * 64 + x / 16 % 2 * 32 + y % 2 * 16 + x % 16;
}

size_t surface_size(surface s) {
    return divide_up(s.row_bytes, 64) * divide_up(s.rows, 8 * s.high) * divide_up(s.slices, s.deep) * s.high * s.deep *
           512;
}

NVNtextureBuilder texture_builder(stand *s, NVNtextureTarget target, NVNformat format, int width, int height, int depth,
                                  int levels) {
    NVNtextureBuilder builder = {0};
    nvnTextureBuilderSetDevice(&builder, &s->device);
    nvnTextureBuilderSetDefaults(&builder);
    nvnTextureBuilderSetTarget(&builder, target);
    nvnTextureBuilderSetFormat(&builder, format);
    nvnTextureBuilderSetSize3D(&builder, width, height, depth);
    nvnTextureBuilderSetLevels(&builder, levels);
    return builder;
}

uint8_t *texture_make(stand *s, NVNtexture *texture, NVNtextureBuilder *builder, uint64_t address) {
    if (!address) address = stand_put(s, NULL, nvnTextureBuilderGetStorageSize(builder));
    nvnTextureBuilderSetStorage(builder, &s->pool, (ptrdiff_t)(address - s->address));
    if (!nvnTextureInitialize(texture, builder)) abort();
    return stand_at(s, address);
}

NVNtextureView view_of(int level, int layer, int layer_count) {
    NVNtextureView view;
    nvnTextureViewSetDefaults(&view);
    nvnTextureViewSetLevels(&view, level, 1);
    nvnTextureViewSetLayers(&view, layer, layer_count);
    return view;
}

uint64_t pool_make(stand *s, NVNmemoryPool *pool, void *memory, size_t size) {
    NVNmemoryPoolBuilder builder = {0};
    nvnMemoryPoolBuilderSetDefaults(&builder);
    nvnMemoryPoolBuilderSetDevice(&builder, &s->device);
    int kind =
        memory ? NVN_MEMORY_POOL_FLAGS_CPU_CACHED : NVN_MEMORY_POOL_FLAGS_CPU_NO_ACCESS | NVN_MEMORY_POOL_FLAGS_VIRTUAL;
    nvnMemoryPoolBuilderSetFlags(&builder, kind | NVN_MEMORY_POOL_FLAGS_GPU_CACHED);
    nvnMemoryPoolBuilderSetStorage(&builder, memory, size);
    if (!nvnMemoryPoolInitialize(pool, &builder)) abort();
    return nvnMemoryPoolGetBufferAddress(pool);
}

enum { FIRST_ID = 256 };

/* The objects of a scene outlive its function, so they lie in the stand's memory. */
static void *keep(stand *s, size_t size) { return stand_at(s, stand_put(s, NULL, size)); }

void show_begin(stand *s) {
    NVNsamplerBuilder builder = {0};
    NVNsampler *sampler = keep(s, sizeof *sampler);
    nvnSamplerBuilderSetDefaults(&builder);
    nvnSamplerBuilderSetDevice(&builder, &s->device);
    nvnSamplerBuilderSetMinMagFilter(&builder, NVN_MIN_FILTER_NEAREST_MIPMAP_NEAREST, NVN_MAG_FILTER_NEAREST);
    nvnSamplerInitialize(sampler, &builder);
    nvnSamplerPoolRegisterSampler(&s->samplers, FIRST_ID, sampler);
    stand_program(s, "plain.vert", "level.frag");
}

/* Each call takes a page of the pool for its vertices, so the page's number serves as a fresh id. */
void show_level(stand *s, const NVNtexture *texture, const NVNtextureView *view, int level, NVNrectangle where) {
    const float l = (float)level;
    const stand_vertex corners[] = {{{-1, 1, 0, 1}, {0, 0, l}}, {{3, 1, 0, 1}, {2, 0, l}}, {{-1, -3, 0, 1}, {0, 2, l}}};
    stand_vertices(s, corners, 3);
    int id = FIRST_ID + (int)(s->used / 4096 % 256);
    nvnTexturePoolRegisterTexture(&s->textures, id, texture, view);
    nvnCommandBufferBindTexture(&s->commands, NVN_SHADER_STAGE_FRAGMENT, 0,
                                nvnDeviceGetTextureHandle(&s->device, id, FIRST_ID));
    nvnCommandBufferSetViewport(&s->commands, where.x, where.y, where.width, where.height);
    nvnCommandBufferDrawArrays(&s->commands, NVN_DRAW_PRIMITIVE_TRIANGLES, 0, 3);
}

/* An opaque block of one colour: rings over a gradient, by its place among `count` by `count` blocks. */
static void put_block(uint8_t *block, int x, int y, int count) {
    int u = (2 * x + 1) * 16 / count, v = (2 * y + 1) * 16 / count;
    int ring = ((u - 16) * (u - 16) + (v - 16) * (v - 16)) / 48 % 2;
    int color = u << 11 | (ring ? 56 : 12) << 5 | v;
    memcpy(block, (uint8_t[16]){255, 255, [8] = (uint8_t)color, (uint8_t)(color >> 8)}, 16);
}

static void show_chain(stand *s, int row, size_t stored_high, int packaged_log2) {
    enum { SIZE = 160, LEVELS = 8 };
    NVNtextureBuilder builder = texture_builder(s, NVN_TEXTURE_TARGET_2D, NVN_FORMAT_RGBA_DXT5, SIZE, SIZE, 1, LEVELS);
    NVNpackagedTextureLayout layout = {{(unsigned char)packaged_log2}};
    if (packaged_log2) nvnTextureBuilderSetPackagedTextureLayout(&builder, &layout);
    NVNtexture *texture = keep(s, sizeof *texture);
    uint8_t *bytes = texture_make(s, texture, &builder, 0);
    for (int level = 0, left = 2; level < LEVELS; level++) {
        int size = SIZE >> level, count = (size + 3) / 4;
        while (stored_high > 1 && (size_t)count <= stored_high * 4) stored_high /= 2;
        surface stored = {(size_t)count * 16, (size_t)count, 1, stored_high, 1};
        for (int i = 0; i < count * count; i++)
            put_block(bytes + surface_offset(stored, (size_t)(i % count) * 16, (size_t)(i / count), 0), i % count,
                      i / count, count);
        bytes += surface_size(stored);
        show_level(s, texture, NULL, level, (NVNrectangle){left, row * BLOCK_SCENE_ROW + 4, size, size});
        left += size + 2;
    }
}

stand *block_height_scene(void) {
    stand *s = stand_open(BLOCK_SCENE_WIDTH, 3 * BLOCK_SCENE_ROW, NVN_FORMAT_RGBA8, NVN_FORMAT_NONE);
    nvnCommandBufferClearColor(&s->commands, 0, (float[]){0.125f, 0.125f, 0.125f, 1}, NVN_CLEAR_COLOR_MASK_RGBA);
    show_begin(s);
    show_chain(s, 0, 4, 0);
    show_chain(s, 1, 8, 3);
    show_chain(s, 2, 4, 3);
    return s;
}

/* The same 64 KiB through the stand's pool, a second pool, and the second page of a virtual pool. */
static void make_aliases(stand *s, uint64_t bases[3]) {
    NVNmemoryPool *pools = keep(s, 2 * sizeof *pools);
    bases[0] = stand_put(s, NULL, ALIAS_BYTES);
    bases[1] = pool_make(s, &pools[0], stand_at(s, bases[0]), ALIAS_BYTES);
    bases[2] = pool_make(s, &pools[1], NULL, (size_t)3 * ALIAS_BYTES) + ALIAS_BYTES;
    if (!nvnMemoryPoolMapVirtual(&pools[1], 1, &(NVNmappingRequest){&pools[0], 0, ALIAS_BYTES, ALIAS_BYTES, 0}))
        abort();
}

stand *alias_scene(uint64_t seed, uint8_t expected[ALIAS_BYTES], const uint8_t **actual) {
    enum { SIDE = 128, WORDS = ALIAS_BYTES / 4, MOST_WORDS = 512 };
    stand *s = stand_open(2 * SIDE, 2 * SIDE, NVN_FORMAT_RGBA8, NVN_FORMAT_NONE);
    uint64_t bases[3];
    make_aliases(s, bases);
    for (size_t i = 0; i < WORDS; i++)
        memcpy(expected + 4 * i, (uint8_t[]){(uint8_t)(i % SIDE * 2), (uint8_t)(i / SIDE * 2), 96, 255}, 4);
    *actual = memcpy(stand_at(s, bases[0]), expected, ALIAS_BYTES);
    rng r = {seed};
    size_t written = 0;
    for (int step = 0; step < 256; step++) {
        size_t size = 4 * (size_t)(1 + rng_below(&r, MOST_WORDS / 2)),
               to = 4 * (size_t)rng_below(&r, WORDS - MOST_WORDS);
        uint64_t destination = bases[rng_below(&r, 3)] + to;
        if (step % 4 == 0) {
            uint32_t value = rng_bits(&r) | 0xff000000u;
            nvnCommandBufferClearBuffer(&s->commands, destination, size, value);
            for (size_t i = 0; i < size; i += 4) memcpy(expected + to + i, &value, 4);
        } else { /* from where the step before wrote, and on past it */
            nvnCommandBufferCopyBufferToBuffer(&s->commands, bases[rng_below(&r, 3)] + written, destination, size, 0);
            memmove(expected + to, expected + written, size);
        }
        written = to;
    }
    NVNtextureBuilder builder = texture_builder(s, NVN_TEXTURE_TARGET_2D, NVN_FORMAT_RGBA8, SIDE, SIDE, 1, 1);
    nvnTextureBuilderSetFlags(&builder, NVN_TEXTURE_FLAGS_LINEAR);
    nvnTextureBuilderSetStride(&builder, (ptrdiff_t)4 * SIDE);
    NVNtexture *texture = keep(s, sizeof *texture);
    texture_make(s, texture, &builder, bases[0]);
    nvnCommandBufferCopyTextureToTexture(&s->commands, texture, NULL, &(NVNcopyRegion){0, 0, 0, SIDE, SIDE, 1},
                                         &s->color, NULL, &(NVNcopyRegion){0, 0, 0, 2 * SIDE, 2 * SIDE, 1}, 0);
    return s;
}
