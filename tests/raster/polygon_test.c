/* The second fill rule. The recorded samples come from another rasterizer; the rest is checked against arithmetic. */
#include "support/polygon_scene.h"
#include "support/rig.h"

#include <glob.h>
#include <math.h>
#include <stdio.h>

/* The tables leave out what is zero. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

enum { ONE = 1 << 16 };

typedef struct sheet {
    gr_context *context;
    gr_polygons_desc desc;
    gr_texture texture;
    uint32_t width;
    uint8_t pixels[RIG_PIXELS];
} sheet;

static gr_texture indices(sheet *s, uint32_t width, uint32_t height, const uint8_t *texels) {
    gr_texture texture;
    gr_texture_desc desc = {.width = width, .height = height, .format = GR_FORMAT_R8_UINT, .label = "indices"};
    RIG_CALL(s, gr_texture_create(s->context, &desc, &texture));
    if (texels) RIG_CALL(s, gr_texture_write(s->context, &(gr_region){.texture = texture}, texels, (gr_pitch){0}));
    return texture;
}

/* The texture's texel is its column. Table row 0 adds 1, and row 1 doubles. */
static void open_sheet(sheet *s, gr_isa isa, uint32_t width, uint32_t height) {
    *s = (sheet){.width = width};
    cr_assert_eq(gr_context_create(&(gr_context_desc){.isa = isa}, &s->context, NULL), GR_OK);
    uint8_t columns[256], tables[2][256];
    for (int i = 0; i < 256; i++) columns[i] = i, tables[0][i] = i + 1, tables[1][i] = 2 * i;
    s->texture = indices(s, 256, 1, columns);
    s->desc = (gr_polygons_desc){.textures = &s->texture, .texture_count = 1, .polygon_count = 1};
    s->desc.target.texture = indices(s, width, height, NULL);
    s->desc.tables = indices(s, 256, 2, tables[0]);
}

static gr_status try_draw(sheet *s, gr_polygon polygon, const gr_corner *corners, uint32_t count) {
    gr_polygons_desc desc = s->desc;
    desc.polygons = &polygon, desc.corners = corners, desc.corner_count = count;
    return gr_draw_polygons(s->context, &desc);
}

static void draw(sheet *s, gr_polygon polygon, const gr_corner *corners) {
    RIG_CALL(s, try_draw(s, polygon, corners, polygon.corner_count));
}

static void read_sheet(sheet *s) {
    RIG_CALL(s, gr_texture_read(s->context, &(gr_region){.texture = s->desc.target.texture}, s->pixels, (gr_pitch){0}));
}

static void wipe(sheet *s, uint32_t index) {
    RIG_CALL(s, gr_clear(s->context, &(gr_clear_desc){.framebuffer.color = {s->desc.target}, .color.u = {index}}));
}

/* Steps over any words before it. */
static int number(FILE *file, int base) {
    for (char word[16], *end; fscanf(file, "%15s", word) == 1;) {
        long value = strtol(word, &end, base);
        if (!*end) return (int)value;
    }
    cr_assert_fail("a sample lacks a number");
    return 0;
}

/* In the samples a clear texel shows the corners' index, unless that is 0. */
static void draw_sample_polygon(sheet *s, FILE *file) {
    char fill[16], entry[16];
    gr_corner corners[8];
    cr_assert_eq(fscanf(file, "%15s %15s", fill, entry), 2);
    gr_polygon p = {.flags = (number(file, 10) ? GR_POLYGON_NO_OVERLAP : 0) | (*entry == 'd' ? GR_POLYGON_UNCUT : 0)};
    p.color = number(file, 10);
    p.corner_count = number(file, 10);
    for (gr_corner *c = corners; c < corners + p.corner_count; c++) {
        c->x = number(file, 10), c->y = number(file, 10);
        c->u = number(file, 10), c->v = number(file, 10), c->index = number(file, 10);
    }
    if (*fill == 't') p.mapping = GR_MAPPING_AFFINE;
    if (*fill != 'f') p.fill = p.mapping && !corners->index ? GR_POLYGON_UNFILLED : GR_POLYGON_GOURAUD;
    draw(s, p, corners);
}

static void draw_sample(sheet *s, FILE *file) {
    cr_assert_eq(number(file, 10), 32);
    cr_assert_eq(number(file, 10), 24);
    int left = number(file, 10), top = number(file, 10), right = number(file, 10), bottom = number(file, 10);
    gr_rect clip = {left, top, right - left + 1, bottom - top + 1};
    s->desc.clip = &clip;
    for (char word[16]; fscanf(file, "%15s", word) == 1;) {
        if (*word == 'p') {
            draw_sample_polygon(s, file);
            continue;
        }
        int width = number(file, 10), height = number(file, 10);
        for (int i = 0; i < width * height; i++) s->pixels[i] = number(file, 10);
        s->texture = indices(s, width, height, s->pixels);
    }
    s->desc.clip = NULL;
}

static void check_samples(gr_isa isa) {
    glob_t found;
    cr_assert(glob("tests/sh/samples/raster/*.{in,out}", GLOB_BRACE, NULL, &found) == 0 && found.gl_pathc == 24);
    sheet s;
    open_sheet(&s, isa, 32, 24);
    for (int i = 0; i < 12; i++) {
        FILE *in = fopen(found.gl_pathv[i], "r"), *out = fopen(found.gl_pathv[12 + i], "r");
        wipe(&s, 0);
        draw_sample(&s, in);
        read_sheet(&s);
        for (int at = 0; at < 32 * 24; at++)
            RIG_ASSERT(s.pixels[at] == number(out, 16), "%s: (%d, %d)", found.gl_pathv[i], at % 32, at / 32);
        fclose(in);
        fclose(out);
    }
    globfree(&found);
    gr_context_destroy(s.context);
}

/* A wall that recedes to four times its distance, and is cut by three sides. */
static void check_perspective(sheet *s) {
    gr_corner wall[] = {{-50 * ONE, -9 * ONE, .depth = 1},
                        {150 * ONE, 20 * ONE, .u = 200 * ONE, .depth = 4},
                        {150 * ONE, 70 * ONE, .u = 200 * ONE, .depth = 4},
                        {-50 * ONE, 99 * ONE, .depth = 1}};
    draw(s, (gr_polygon){4, .mapping = GR_MAPPING_PERSPECTIVE}, wall);
    read_sheet(s);
    for (int y = 20; y < 70; y++)
        for (int x = 0; x < RIG_WIDTH; x++) {
            double t = (x + 50) / 200.0, u = 200 * t / (t + 4 * (1 - t)), error = s->pixels[y * RIG_WIDTH + x] - u;
            RIG_ASSERT(error > -1.01 && error < (x % 16 ? 2.5 : 0.01), "(%d, %d) is %g from %g", x, y, error, u);
        }
}

/* Each step along the longer axis has one pixel, and it is the nearest to the line. */
static void check_lines(sheet *s) {
    rng random = {1};
    for (int n = 0; n < 60; n++) {
        int at[4], reach = n % 2 ? 80 : 3, count = 0;
        for (int i = 0; i < 4; i++) at[i] = rng_below(&random, reach);
        gr_corner ends[] = {{at[0] * ONE + n, at[1] * ONE + 999 * n}, {at[2] * ONE + 999 * n, at[3] * ONE}};
        wipe(s, 0);
        draw(s, (gr_polygon){2, GR_POLYGON_TINT}, ends);
        read_sheet(s);
        int dx = at[2] - at[0], dy = at[3] - at[1], steps = fmax(abs(dx), abs(dy));
        RIG_EACH_PIXEL(x, y) {
            count += s->pixels[y * RIG_WIDTH + x];
            RIG_ASSERT(!s->pixels[y * RIG_WIDTH + x] || 2 * abs((x - at[0]) * dy - (y - at[1]) * dx) <= steps, "%d", n);
        }
        RIG_ASSERT(count == steps + 1, "line %d has %d pixels", n, count);
        RIG_ASSERT(s->pixels[at[1] * RIG_WIDTH + at[0]] && s->pixels[at[3] * RIG_WIDTH + at[2]], "line %d's ends", n);
    }
}

static void check_fills(sheet *s) {
    static const struct {
        gr_polygon polygon;
        int texel, wanted;
    } cases[] = {
        {{1, GR_POLYGON_FLAT, .color = 9}, 0, 9},
        {{1, GR_POLYGON_TINT, .color = 1}, 0, 10},
        {{1, GR_POLYGON_UNFILLED}, 0, 5},
        {{1, GR_POLYGON_GOURAUD}, 0, 77},
        {{1, GR_POLYGON_FLAT, GR_MAPPING_AFFINE, .shade = 2}, 30, 60},
        {{1, GR_POLYGON_FLAT, GR_MAPPING_PERSPECTIVE, .shade = 1}, 254, 255},
        {{1, GR_POLYGON_FLAT, GR_MAPPING_AFFINE, .color = 9, .shade = 2}, 255, 9},
        {{1, GR_POLYGON_TINT, GR_MAPPING_AFFINE}, 999, 6},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        wipe(s, 5);
        draw(s, cases[i].polygon, &(gr_corner){70 * ONE + 9, 66 * ONE - 1, cases[i].texel * ONE, 0, 77 * ONE, 1});
        read_sheet(s);
        RIG_EACH_PIXEL(x, y)
            RIG_ASSERT(s->pixels[y * RIG_WIDTH + x] == (x == 70 && y == 65 ? cases[i].wanted : 5), "case %zu", i);
    }
}

/* The first pixel lies half a pixel left of the edge, where the index would be 12. */
static void check_held(sheet *s) {
    gr_corner sliver[] = {{ONE / 2, 0, .index = 16 * ONE},
                          {3 * ONE / 2, 0, .index = 24 * ONE},
                          {3 * ONE / 2, ONE, .index = 24 * ONE},
                          {ONE / 2, ONE, .index = 16 * ONE}};
    for (int held = 0; held < 2; held++) {
        draw(s, (gr_polygon){4, GR_POLYGON_GOURAUD, .flags = held ? GR_POLYGON_HELD : 0}, sliver);
        read_sheet(s);
        cr_assert(s->pixels[0] == (held ? 16 : 12) && s->pixels[1] == 20);
    }
}

static void note_draw(void *user, const gr_pixel_event *event) {
    *(uint32_t *)user = *(uint32_t *)user * 10 + event->draw + 1;
}

/* Adding 1 and doubling do not commute. The corners are the extremes of 16.16. */
static void check_order(sheet *s) {
    gr_corner all[] = {{INT32_MIN, INT32_MIN}, {INT32_MAX, INT32_MIN}, {INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MAX}};
    const int keys[] = {1, 3, 1, 2}, rows[] = {1, 0, 0, 1};
    uint32_t order = 0;
    wipe(s, 2);
    RIG_CALL(s, gr_watch_pixel(s->context, &(gr_pixel_watch){3, 3, note_draw, &order}));
    for (int i = 0; i < 4; i++) {
        s->desc.sorted = true, s->desc.sort_key = keys[i];
        draw(s, (gr_polygon){4, GR_POLYGON_TINT, .flags = i % 2 ? GR_POLYGON_UNCUT : 0, .color = rows[i]}, all);
    }
    read_sheet(s);
    for (int i = 0; i < RIG_PIXELS; i++) RIG_ASSERT(s->pixels[i] == (2 + 1) * 2 * 2 + 1, "pixel %d", i);
    cr_assert_eq(order, 2413);
}

static void check_palette(sheet *s) {
    static uint32_t colors[256], read[RIG_PIXELS];
    gr_palette_desc desc = {.colors = colors};
    for (uint32_t i = 0; i < 256; i++) colors[i] = i * 0x9e3779b1u;
    for (int i = 0; i < RIG_PIXELS; i++) s->pixels[i] = i < RIG_PIXELS / 2 ? i * 7 : i / 200;
    desc.indices = indices(s, RIG_WIDTH, RIG_HEIGHT, s->pixels);
    RIG_CALL(
        s, gr_texture_create(s->context, &(gr_texture_desc){.width = RIG_WIDTH, .height = RIG_HEIGHT}, &desc.picture));
    RIG_CALL(s, gr_apply_palette(s->context, &desc));
    RIG_CALL(s, gr_texture_read(s->context, &(gr_region){.texture = desc.picture}, read, (gr_pitch){0}));
    for (int i = 0; i < RIG_PIXELS; i++) RIG_ASSERT(read[i] == colors[s->pixels[i]], "pixel %d", i);
}

PATH_TEST(polygons, follow_the_rules) {
    check_samples(isa);
    sheet s;
    open_sheet(&s, isa, RIG_WIDTH, RIG_HEIGHT);
    void (*const checks[])(sheet *) = {check_perspective, check_lines, check_fills,
                                       check_held,        check_order, check_palette};
    for (size_t i = 0; i < sizeof checks / sizeof *checks; i++) checks[i](&s);
    gr_context_destroy(s.context);
}

/* POLYGON_SCENES=N runs more. */
Test(polygons, random_scenes_are_the_same_on_every_path) {
    const char *wanted = getenv("POLYGON_SCENES");
    for (uint32_t seed = 0; seed < (wanted ? strtoul(wanted, NULL, 10) : 48); seed++) {
        gr_hash first = {0};
        for (gr_isa isa = GR_ISA_SCALAR; isa < GR_ISA_COUNT; isa++) {
            if (!gr_isa_available(isa)) continue;
            gr_context *context = NULL;
            gr_context_desc desc = {.isa = isa, .threads = isa == GR_ISA_SCALAR ? 1 : 1 + (seed + isa) % 4};
            RIG_ASSERT(gr_context_create(&desc, &context, NULL) == GR_OK, "no context");
            gr_hash hash = polygon_scene(context, seed);
            if (isa == GR_ISA_SCALAR) first = hash;
            RIG_ASSERT(strcmp(hash.text, first.text) == 0, "scene %u differs on %s", seed, gr_isa_name(isa));
            gr_context_destroy(context);
        }
    }
}

static void expect_refusal(const sheet *s, gr_status status, const char *words) {
    cr_assert(status == GR_ERR_INVALID && strstr(gr_context_message(s->context), words), "%s", words);
}

Test(polygons, refusals_name_the_cause) {
    static const struct {
        gr_polygon polygon;
        const char *words;
    } cases[] = {
        {{0}, "polygon 0: corner_count is 0"},
        {{4}, "only 3 of the draw's are left"},
        {{3, .fill = 4}, "fill is 4"},
        {{3, .mapping = 3}, "mapping is 3"},
        {{3, .flags = 8}, "flags is 8"},
        {{3, GR_POLYGON_TINT, .color = 2}, "row 2, but the tables have 2"},
        {{3, .mapping = GR_MAPPING_AFFINE, .texture = 1}, "texture is 1"},
        {{3, .mapping = GR_MAPPING_AFFINE, .shade = 3}, "shade is 3"},
        {{3, .mapping = GR_MAPPING_PERSPECTIVE}, "corner 1 has the depth 0"},
    };
    const gr_corner corners[3] = {{.depth = 1}};
    sheet s;
    open_sheet(&s, GR_ISA_DEFAULT, 8, 8);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_refusal(&s, try_draw(&s, cases[i].polygon, corners, 3), cases[i].words);
    gr_texture target = s.desc.target.texture, picture;
    RIG_CALL(&s, gr_texture_create(s.context, &(gr_texture_desc){.width = 8, .height = 9}, &picture));
    expect_refusal(&s, gr_apply_palette(s.context, &(gr_palette_desc){target, picture, s.pixels}), "it is 8x9");
    expect_refusal(&s, gr_apply_palette(s.context, &(gr_palette_desc){target, target, s.pixels}), "four bytes");
    expect_refusal(&s, try_draw(&s, (gr_polygon){3}, NULL, 3), "NULL");
    s.desc.tables = indices(&s, 255, 1, NULL);
    expect_refusal(&s, try_draw(&s, (gr_polygon){3}, corners, 3), "the width is 255");
    s.texture = target;
    expect_refusal(&s, try_draw(&s, (gr_polygon){3}, corners, 3), "also the target");
    s.desc.target.texture = picture;
    expect_refusal(&s, try_draw(&s, (gr_polygon){3}, corners, 3), "the format is");
    gr_context_destroy(s.context);
}
