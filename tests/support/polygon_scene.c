#include "polygon_scene.h"
#include "random.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ONE = 1 << 16, TEXTURES = 3, TABLE_ROWS = 4, MOST_POLYGONS = 1500, MOST_CORNERS = 8 * MOST_POLYGONS };

typedef struct maker {
    gr_context *context;
    rng random;
    uint32_t width, height;
    gr_texture textures[TEXTURES];
    gr_polygons_desc desc;
    gr_shader shader; /* of triangles; 0: there are none */
} maker;

/* Without Criterion, so that cross builds can run these scenes. */
static void check(const gr_context *context, gr_status status) {
    if (status == GR_OK) return;
    fprintf(stderr, "a scene of polygons failed: %s\n", gr_context_message(context));
    abort();
}

static int32_t between(maker *m, int32_t low, int32_t high) {
    return (int32_t)(low + (int64_t)rng_below(&m->random, (uint32_t)high - (uint32_t)low));
}

static void scribble(maker *m, gr_texture texture, size_t size) {
    uint8_t *texels = malloc(size);
    for (size_t i = 0; i < size; i++) texels[i] = rng_one_in(&m->random, 8) ? GR_CLEAR_TEXEL : rng_bits(&m->random);
    check(m->context, gr_texture_write(m->context, &(gr_region){.texture = texture}, texels, (gr_pitch){0}));
    free(texels);
}

static gr_texture noise(maker *m, uint32_t width, uint32_t height) {
    gr_texture texture;
    gr_texture_desc desc = {.width = width, .height = height, .format = GR_FORMAT_R8_UINT};
    check(m->context, gr_texture_create(m->context, &desc, &texture));
    scribble(m, texture, (size_t)width * height);
    return texture;
}

/* Within 2^bits of `middle`, and often whole, so that there are ties. From 31 bits on, the extremes are common. */
static int32_t near(maker *m, int32_t middle, int bits) {
    static const int32_t extremes[] = {INT32_MIN, INT32_MAX, 0, 1};
    if (bits < 31) middle += between(m, -(1 << bits), 1 << bits);
    if (bits >= 31) middle = rng_one_in(&m->random, 2) ? extremes[between(m, 0, 4)] : (int32_t)rng_bits(&m->random);
    return rng_one_in(&m->random, 4) ? middle & -ONE : middle;
}

/* Corners lie anywhere, so many polygons are not convex. */
static gr_polygon make_polygon(maker *m, gr_corner *corners, bool tiny) {
    gr_polygon p = {.corner_count = between(m, 1, !tiny && rng_one_in(&m->random, 20) ? GR_MAX_CORNERS + 1 : 7)};
    p.fill = between(m, 0, GR_POLYGON_UNFILLED + 1);
    p.mapping = between(m, 0, GR_MAPPING_PERSPECTIVE + 1);
    p.flags = between(m, 0, 8);
    p.color = between(m, 0, p.fill == GR_POLYGON_TINT ? TABLE_ROWS : 256);
    p.texture = between(m, 0, TEXTURES);
    p.shade = between(m, 0, TABLE_ROWS + 1);
    int size = !tiny && rng_one_in(&m->random, 6) ? between(m, 23, 33) : between(m, 14, tiny ? 19 : 23);
    int width = rng_one_in(&m->random, 8) ? between(m, 0, size) : size;
    int values = rng_one_in(&m->random, 4) ? between(m, 23, 33) : 21, depths = between(m, 1, 32);
    int32_t x = between(m, 0, (int32_t)m->width * ONE), y = between(m, 0, (int32_t)m->height * ONE);
    for (gr_corner *c = corners; c < corners + p.corner_count; c++) {
        c->x = near(m, x, width);
        c->y = near(m, y, size);
        c->u = near(m, 20 * ONE, values);
        c->v = near(m, 20 * ONE, values);
        c->index = near(m, 128 * ONE, values);
        c->depth = between(m, 0, INT32_MAX >> (31 - depths)) + 1;
    }
    return p;
}

static gr_rect make_rect(maker *m) {
    gr_rect rect = {.x = between(m, -9, (int32_t)m->width / 2)};
    rect.y = between(m, -9, (int32_t)m->height / 2);
    rect.width = between(m, 0, (int32_t)m->width + 20);
    rect.height = between(m, 0, (int32_t)m->height + 20);
    return rect;
}

static void draw_polygons(maker *m) {
    static gr_polygon polygons[MOST_POLYGONS];
    static gr_corner corners[MOST_CORNERS];
    gr_polygons_desc desc = m->desc;
    bool tiny = rng_one_in(&m->random, 24);
    gr_rect clip = make_rect(m);
    desc.polygons = polygons, desc.corners = corners, desc.clip = rng_one_in(&m->random, 2) ? &clip : NULL;
    desc.polygon_count = between(m, 0, tiny ? MOST_POLYGONS : 12);
    for (uint32_t i = 0; i < desc.polygon_count; desc.corner_count += polygons[i++].corner_count)
        polygons[i] = make_polygon(m, corners + desc.corner_count, tiny);
    check(m->context, gr_draw_polygons(m->context, &desc));
}

static void draw_triangle(maker *m) {
    if (!m->shader.id) return;
    float points[3][2];
    for (int i = 0; i < 6; i++) points[i / 2][i % 2] = rng_float(&m->random, -1, 1);
    gr_draw_desc desc = {
        .framebuffer.color = {m->desc.target},
        .count = 3,
        .streams = &(gr_vertex_stream){.source = {.data = points, .size = sizeof points}, .stride = sizeof *points},
        .attributes = &(gr_vertex_attribute){.components = 2},
        .stream_count = 1,
        .attribute_count = 1,
        .fragment.shader = m->shader,
        .sorted = m->desc.sorted,
        .sort_key = m->desc.sort_key};
    check(m->context, gr_draw(m->context, &desc));
}

static void clear(maker *m) {
    gr_rect rect = make_rect(m);
    gr_clear_desc desc = {.framebuffer.color = {m->desc.target}, .rect = rng_one_in(&m->random, 4) ? NULL : &rect};
    desc.color.u[0] = between(m, 0, 256);
    desc.kept_channels = between(m, 0, 4);
    check(m->context, gr_clear(m->context, &desc));
}

static void take_step(maker *m) {
    if (rng_one_in(&m->random, 4)) m->desc.sorted = !m->desc.sorted;
    m->desc.sort_key = between(m, -2, 3);
    switch (between(m, 0, 12)) {
    case 0: clear(m); break;
    case 1: draw_triangle(m); break;
    case 2: scribble(m, m->desc.tables, (size_t)256 * TABLE_ROWS); break;
    case 3: check(m->context, gr_finish(m->context)); break;
    default: draw_polygons(m); break;
    }
}

static gr_hash hash_picture(gr_context *context, gr_texture picture, uint32_t width, uint32_t height) {
    gr_image image = {.width = width, .height = height, .pixels = malloc((size_t)4 * width * height)};
    gr_hash hash;
    check(context, gr_texture_read(context, &(gr_region){.texture = picture}, image.pixels, (gr_pitch){0}));
    check(context, gr_image_hash(&image, &hash, NULL));
    free(image.pixels);
    return hash;
}

static gr_hash present(maker *m) {
    uint32_t colors[256];
    for (int i = 0; i < 256; i++) colors[i] = rng_bits(&m->random);
    gr_palette_desc desc = {.indices = m->desc.target.texture, .colors = colors};
    check(m->context,
          gr_texture_create(m->context, &(gr_texture_desc){.width = m->width, .height = m->height}, &desc.picture));
    check(m->context, gr_apply_palette(m->context, &desc));
    check(m->context, gr_present(m->context, desc.picture));
    return hash_picture(m->context, desc.picture, m->width, m->height);
}

static gr_hash draw_scene(gr_context *context, uint32_t seed, bool triangles) {
    maker m = {.context = context, .random = {seed}};
    m.width = between(&m, 1, 200);
    m.height = between(&m, 1, 140);
    if (seed % 32 == 1) m.width = GR_MAX_SIZE, m.height = 17;
    if (seed % 32 == 2) m.width = 3, m.height = GR_MAX_SIZE;
    for (uint32_t i = 0; i < TEXTURES; i++) m.textures[i] = noise(&m, 1 + 37 * i, between(&m, 1, 50));
    m.desc =
        (gr_polygons_desc){.textures = m.textures, .texture_count = TEXTURES, .tables = noise(&m, 256, TABLE_ROWS)};
    m.desc.target.texture = noise(&m, m.width, m.height);
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    gr_ir_output(ir, 0, gr_ir_input(ir, 0));
    if (triangles) check(context, gr_shader_create(context, &(gr_shader_desc){.ir = ir}, &m.shader));
    gr_ir_destroy(ir);
    for (int step = 0; step < 16; step++) take_step(&m);
    return present(&m);
}

gr_hash polygon_scene(gr_context *context, uint32_t seed) { return draw_scene(context, seed, true); }

gr_hash polygon_scene_without_triangles(gr_context *context, uint32_t seed) { return draw_scene(context, seed, false); }
