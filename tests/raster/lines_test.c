/* Lines by Direct3D 10's diamond rule, and points as squares, against integer arithmetic in 1/256 pixel. */
#include "base/util.h"
#include "support/rig.h"

#include <math.h>
#include <stdlib.h>

enum { BATCH = 24 }; /* primitives, each of which adds its own bit to a float */

typedef struct line {
    int64_t a[2], b[2];
} line;

/* A diamond has its lower edges and lower corner, and for a steep line also its right corner. */
static bool in_diamond(const int64_t point[2], const int64_t centre[2], bool steep) {
    int64_t x = point[0] - centre[0], y = point[1] - centre[1], distance = llabs(x) + llabs(y);
    return distance < 128 || (distance == 128 && (y > 0 || (steep && y == 0 && x > 0)));
}

/* A line lights the pixels whose diamonds it leaves. */
static bool lights(const line *l, int x, int y) {
    const int64_t centre[2] = {256 * x + 128, 256 * y + 128};
    bool steep = llabs(l->b[1] - l->a[1]) > llabs(l->b[0] - l->a[0]);
    int u = steep, v = !steep;
    int64_t sign = l->b[u] > l->a[u] ? 1 : -1, length = (l->b[u] - l->a[u]) * sign,
            along = (centre[u] - l->a[u]) * sign;
    /* How far the line passes from the centre, times its length. A tie goes to the upper or left pixel. */
    int64_t off = (l->a[v] - centre[v]) * length + along * (l->b[v] - l->a[v]);
    if (length == 0 || off <= -128 * length || off > 128 * length) return false;
    return (along > 0 || in_diamond(l->a, centre, steep)) && along < length && !in_diamond(l->b, centre, steep);
}

static int64_t on_grid(rng *random, int64_t centre, int reach, int grid) {
    return centre + ((int64_t)rng_below(random, 512 * reach) - 256 * reach) / grid * grid;
}

static line random_line(rng *random) {
    static const int grids[] = {1, 16, 64, 128}, reaches[] = {1, 3, 20, 150};
    int grid = grids[rng_below(random, 4)], reach = reaches[rng_below(random, 4)];
    line l;
    for (int axis = 0; axis < 2; axis++) {
        int64_t centre = 256 * (int64_t)rng_below(random, axis ? RIG_HEIGHT : RIG_WIDTH);
        l.a[axis] = on_grid(random, centre, reach, grid);
        l.b[axis] = rng_one_in(random, 6) ? l.a[axis] : on_grid(random, centre, reach, grid);
    }
    if (rng_one_in(random, 6)) l.b[1] = l.a[1] + (l.b[0] - l.a[0]) * (rng_one_in(random, 2) ? 1 : -1);
    return l;
}

static rig_vertex vertex_at(const int64_t point[2], double shift, float value) {
    return rig_at((double)point[0] / 256 + shift, (double)point[1] / 256 + shift, 0.5, 1, rig_grey(value));
}

static void draw_adding(rig *r, gr_draw_desc desc, const rig_vertex *vertices, uint32_t count) {
    desc.blend[0] = RIG_ADD;
    desc.raster.flat_mask = 2;
    rig_clear(r, 1, 0);
    rig_draw(r, desc, vertices, count);
    rig_read(r);
}

PATH_TEST(lines, follow_the_diamond_rule) {
    rig r = rig_open(isa, GR_FORMAT_R32F, RIG_NO_DEPTH, 1);
    rng random = {1};
    for (int round = 0; round < 40; round++) {
        gr_draw_desc desc = {.topology = GR_LINES, .raster.integer_centers = round & 1};
        line lines[BATCH];
        rig_vertex vertices[BATCH][2];
        for (int i = 0; i < BATCH; i++) {
            lines[i] = random_line(&random);
            vertices[i][0] = vertex_at(lines[i].a, round & 1 ? -0.5 : 0, (float)(1 << i));
            vertices[i][1] = vertex_at(lines[i].b, round & 1 ? -0.5 : 0, (float)(1 << i));
        }
        draw_adding(&r, desc, vertices[0], 2 * BATCH);
        RIG_EACH_PIXEL(x, y) {
            uint32_t got = (uint32_t)rig_color(&r, x, y, 0)[0];
            for (const line *l = lines; l < lines + BATCH; l++, got >>= 1)
                RIG_ASSERT((got & 1) == lights(l, x, y),
                           "round %d: (%d, %d) to (%d, %d) in 1/256 gives %u at pixel (%d, %d)", round, (int)l->a[0],
                           (int)l->a[1], (int)l->b[0], (int)l->b[1], got & 1, x, y);
        }
    }
    rig_close(&r);
}

static void check_rect(const rig *r, gr_rect rect, const char *what) {
    RIG_EACH_PIXEL(x, y) {
        RIG_ASSERT(rig_color(r, x, y, 0)[0] == (float)rig_in_rect(rect, x, y), "%s: pixel (%d, %d)", what, x, y);
    }
}

PATH_TEST(lines, may_be_wide_keep_their_last_pixel_or_be_clipped) {
    rig r = rig_open(isa, GR_FORMAT_R32F, RIG_NO_DEPTH, 1);
    rig_vertex v[2] = {rig_at(10.5, 63.5, 0.5, 1, rig_grey(1)), rig_at(110.5, 63.5, 0.5, 1, rig_grey(1))};
    draw_adding(&r, (gr_draw_desc){.topology = GR_LINES}, v, 2);
    check_rect(&r, (gr_rect){10, 63, 100, 1}, "plain");
    draw_adding(&r, (gr_draw_desc){.topology = GR_LINES, .raster.last_pixel = true}, v, 2);
    check_rect(&r, (gr_rect){10, 63, 101, 1}, "with the last pixel");
    draw_adding(&r, (gr_draw_desc){.topology = GR_LINES, .raster.line_width = 3}, v, 2);
    check_rect(&r, (gr_rect){10, 62, 100, 3}, "wide");
    v[1].position.f[2] = -0.5f;
    draw_adding(&r, (gr_draw_desc){.topology = GR_LINES}, v, 2);
    check_rect(&r, (gr_rect){10, 63, 50, 1}, "through the near plane");
    v[1] = rig_at(1e7, 63.5, 0.5, 1, rig_grey(1));
    draw_adding(&r, (gr_draw_desc){.topology = GR_LINES}, v, 2);
    check_rect(&r, (gr_rect){10, 63, RIG_WIDTH, 1}, "through the guard band");
    rig_close(&r);
}

PATH_TEST(lines, a_strip_lights_each_joint_once) {
    rig r = rig_open(isa, GR_FORMAT_R32F, RIG_NO_DEPTH, 1);
    rng random = {2};
    rig_vertex v[40];
    for (int i = 0; i < 40; i++) {
        double x = 5 * i - 10 + rng_float(&random, 0, 1);
        v[i] = rig_at(x, 62 + rng_float(&random, 0, 3), 0.5, 1, rig_grey(1));
    }
    draw_adding(&r, (gr_draw_desc){.topology = GR_LINE_STRIP}, v, 40);
    for (int x = 0; x < RIG_WIDTH; x++) {
        float count = 0;
        for (int y = 0; y < RIG_HEIGHT; y++) count += rig_color(&r, x, y, 0)[0];
        cr_assert_eq(count, 1, "column %d has %g pixels", x, count);
    }
    rig_close(&r);
}

PATH_TEST(lines, interpolate_with_perspective_along_their_major_axis) {
    rig r = rig_open(isa, GR_FORMAT_RGBA32F, RIG_NO_DEPTH, 1);
    const rig_vertex v[2] = {rig_at(5, 10, 0.5, 1, (gr_color){{0, 0, 0, 1}}), rig_at(133, 77, 0.5, 4, rig_grey(1))};
    rig_draw(&r, (gr_draw_desc){.topology = GR_LINES}, v, 2);
    rig_read(&r);
    int lit = 0;
    RIG_EACH_PIXEL(x, y) {
        const float *got = rig_color(&r, x, y, 0);
        double t = (x + 0.5 - 5) / 128, expected = t / 4 / (1 - t + t / 4);
        lit += got[3] != 0;
        RIG_ASSERT(got[3] == 0 || fabs(got[0] - expected) < 1e-5, "pixel (%d, %d): %.9g, not %.9g", x, y, got[0],
                   expected);
    }
    cr_assert_eq(lit, 128);
    rig_close(&r);
}

PATH_TEST(lines, fill_modes_draw_a_triangles_edges_or_corners) {
    static const int64_t corners[3][2] = {{2700, 1900}, {9000, 21000}, {35000, 5100}};
    rig r = rig_open(isa, GR_FORMAT_R32F, RIG_NO_DEPTH, 1);
    const rig_vertex v[3] = {vertex_at(corners[0], 0, 1), vertex_at(corners[1], 0, 1), vertex_at(corners[2], 0, 1)};
    for (gr_fill_mode mode = GR_FILL_WIREFRAME; mode <= GR_FILL_POINTS; mode++) {
        draw_adding(&r, (gr_draw_desc){.raster = {.fill_mode = mode, .cull = GR_CULL_BACK}}, v, 3);
        RIG_EACH_PIXEL(x, y) {
            int count = 0;
            for (int i = 0; i < 3; i++) {
                const int64_t *a = corners[i], *b = corners[(i + 1) % 3];
                count += mode == GR_FILL_POINTS ? a[0] / 256 == x && a[1] / 256 == y
                                                : lights(&(line){{a[0], a[1]}, {b[0], b[1]}}, x, y);
            }
            RIG_ASSERT(rig_color(&r, x, y, 0)[0] == (float)count, "mode %d, pixel (%d, %d)", mode, x, y);
        }
        draw_adding(&r, (gr_draw_desc){.raster = {.fill_mode = mode, .cull = GR_CULL_FRONT}}, v, 3);
        check_rect(&r, (gr_rect){0}, "culled");
    }
    rig_close(&r);
}

/* A square has the samples on its top and left sides. */
PATH_TEST(points, cover_a_square) {
    static const int sizes[] = {256, 384, 512, 768, 1856, 17920};
    rng random = {3};
    for (int round = 0; round < 9; round++) {
        rig r = rig_open(isa, GR_FORMAT_R32F, RIG_NO_DEPTH, round < 6 ? 1 : 4);
        int64_t half = sizes[round % 6] / 2, centres[BATCH][2];
        rig_vertex vertices[BATCH];
        for (int i = 0; i < BATCH; i++) {
            centres[i][0] = on_grid(&random, 128 * RIG_WIDTH, RIG_WIDTH / 2, i & 1 ? 64 : 1);
            centres[i][1] = on_grid(&random, 128 * RIG_HEIGHT, RIG_HEIGHT / 2, i & 1 ? 64 : 1);
            vertices[i] = vertex_at(centres[i], 0, (float)(1 << i));
        }
        draw_adding(&r, (gr_draw_desc){.topology = GR_POINTS, .raster.point_size = (float)half / 128}, vertices, BATCH);
        for (uint32_t sample = 0; sample < r.samples; sample++)
            RIG_EACH_PIXEL(x, y) {
                uint32_t expected = 0;
                for (int i = 0; i < BATCH; i++) {
                    int64_t dx = 256 * x + rig_sample_offset(r.samples, sample, 0) - centres[i][0];
                    int64_t dy = 256 * y + rig_sample_offset(r.samples, sample, 1) - centres[i][1];
                    expected |= (uint32_t)(dx >= -half && dx < half && dy >= -half && dy < half) << i;
                }
                RIG_ASSERT(rig_color(&r, x, y, sample)[0] == (float)expected, "round %d: sample %u of (%d, %d)", round,
                           sample, x, y);
            }
        rig_close(&r);
    }
}

PATH_TEST(points, take_the_shaders_size_and_give_sprite_coordinates) {
    rig r = rig_open(isa, GR_FORMAT_RGBA32F, RIG_NO_DEPTH, 1);
    gr_ir *ir = gr_ir_create(GR_STAGE_VERTEX);
    for (uint32_t i = 0; i < 4; i++) gr_ir_output(ir, GR_SLOT_POSITION + i, gr_ir_input(ir, i));
    gr_ir_output(ir, GR_SLOT_POINT_SIZE, gr_ir_input(ir, RIG_VALUE_SLOT));
    const rig_vertex v = rig_at(60, 60, 0.5, 2, rig_grey(20));
    rig_draw(&r,
             (gr_draw_desc){.topology = GR_POINTS,
                            .vertex.shader = rig_shader(&r, ir),
                            .raster = {.point_size = 3, .sprite_mask = 2}},
             &v, 1);
    rig_read(&r);
    RIG_EACH_PIXEL(x, y) {
        const float *got = rig_color(&r, x, y, 0);
        bool right = rig_in_rect((gr_rect){50, 50, 20, 20}, x, y)
                         ? fabs(got[0] - (x - 49.5) / 20) < 1e-6 && fabs(got[1] - (y - 49.5) / 20) < 1e-6 &&
                               got[2] == 0 && got[3] == 1
                         : got[3] == 0;
        RIG_ASSERT(right, "pixel (%d, %d): (%g, %g, %g, %g)", x, y, got[0], got[1], got[2], got[3]);
    }
    rig_close(&r);
}

/* Read back from an NVIDIA H200 through OpenGL. The ends lie on quarters of a pixel, where the rules have ties. */
Test(lines, cover_what_a_gpu_does) {
    static const struct {
        gr_topology topology;
        uint32_t samples;
        float width;
        line at;
        uint32_t count, checksum; /* of the covered samples */
    } measured[] = {
        {GR_LINES, 1, 1, {{2112, 1856}, {2240, 1856}}, 1, 0x000003c0},
        {GR_LINES, 1, 1, {{1664, 2432}, {1920, 2176}}, 1, 0x000004b0},
        {GR_LINES, 1, 1, {{2176, 1536}, {1792, 1792}}, 2, 0x00005878},
        {GR_LINES, 1, 1, {{2432, 1856}, {1920, 2368}}, 2, 0x00007978},
        {GR_LINES, 1, 1, {{2176, 3008}, {1728, 2752}}, 2, 0x0000b708},
        {GR_LINES, 1, 1, {{2048, 2048}, {1856, 2112}}, 1, 0x00000438},
        {GR_LINES, 1, 1, {{2304, 1664}, {2048, 2176}}, 2, 0x00006880},
        {GR_LINES, 1, 1, {{1536, 2816}, {2560, 2176}}, 4, 0x0204b180},
        {GR_LINES, 1, 1, {{1664, 2112}, {1984, 1600}}, 3, 0x000c8bb8},
        {GR_LINES, 1, 1, {{1664, 2048}, {2432, 1280}}, 3, 0x000aba38},
        {GR_LINES, 1, 1.5, {{1984, 2240}, {1728, 2368}}, 2, 0x00008780},
        {GR_LINES, 1, 1.5, {{1792, 2432}, {2432, 1920}}, 4, 0x01c4c2f0},
        {GR_LINES, 1, 2.5, {{1664, 1664}, {2304, 2304}}, 6, 0xc4761680},
        {GR_LINES, 1, 2.5, {{1920, 2816}, {2048, 1152}}, 12, 0xa87c7c30},
        {GR_LINES, 1, 3, {{1600, 1728}, {1600, 2112}}, 6, 0x913b6280},
        {GR_LINES, 1, 3, {{1920, 2048}, {1792, 2176}}, 3, 0x000c8cb8},
        {GR_LINES, 4, 1, {{2688, 1152}, {1664, 1024}}, 16, 0xdc6d1602},
        {GR_LINES, 4, 1, {{1856, 2048}, {2112, 2048}}, 4, 0x01c0c0a8},
        {GR_LINES, 8, 1.3, {{1344, 2432}, {1920, 1792}}, 33, 0x97467ee2},
        {GR_LINES, 8, 1.3, {{2432, 2304}, {1792, 2048}}, 26, 0xd59cd040},
        {GR_LINES, 8, 1.3, {{2240, 1664}, {2176, 2048}}, 15, 0xd34dfd27},
        {GR_POINTS, 1, 2.25, {{2432, 2304}, {2432, 2304}}, 6, 0x7ef58b80},
        {GR_POINTS, 1, 1.75, {{1536, 2944}, {1536, 2944}}, 2, 0x0000b508},
        {GR_POINTS, 1, 0.535606563, {{1152, 2048}, {1152, 2048}}, 1, 0x000003a0},
        {GR_POINTS, 4, 5.58035564, {{2176, 1792}, {2176, 1792}}, 122, 0x27657985},
        {GR_POINTS, 4, 0.25, {{1920, 1920}, {1920, 1920}}, 4, 0x01bf3202},
    };
    for (size_t i = 0; i < GR_COUNT_OF(measured); i++) {
        rig r = rig_open(GR_ISA_DEFAULT, GR_FORMAT_R32F, RIG_NO_DEPTH, measured[i].samples);
        const rig_vertex v[2] = {vertex_at(measured[i].at.a, 0, 1), vertex_at(measured[i].at.b, 0, 1)};
        gr_draw_desc desc = {.topology = measured[i].topology};
        desc.raster.line_width = desc.raster.point_size = measured[i].width;
        draw_adding(&r, desc, v, desc.topology == GR_LINES ? 2 : 1);
        uint32_t count = 0, checksum = 0;
        for (uint32_t n = 0; n < 16 * 16 * 8; n++) {
            if (n % 8 >= r.samples || rig_color(&r, n / 8 % 16, n / 128, n % 8)[0] == 0) continue;
            count++;
            checksum = checksum * 31 + n;
        }
        cr_expect(count == measured[i].count && checksum == measured[i].checksum, "row %zu covers %u", i, count);
        rig_close(&r);
    }
}
