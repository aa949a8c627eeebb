/* Clipping leaves no gap and no overlap, and cuts where the planes are. */
#include "support/rig_mesh.h"

#include <math.h>

static const double MARGIN = 0.05; /* pixels from a cut, within which a sample may fall either way */

/* A half of the picture: a * x + b * y + c >= 0, in pixels. */
typedef struct half_plane {
    double a, b, c;
} half_plane;

typedef struct cuts {
    half_plane halves[2 + GR_MAX_CLIP_PLANES];
    int count;
} cuts;

static void check_cover(rig *r, const cuts *c, uint32_t round) {
    rig_read(r);
    for (uint32_t sample = 0; sample < r->samples; sample++)
        RIG_EACH_PIXEL(x, y) {
            double at_x = x + rig_sample_offset(r->samples, sample, 0) / 256.0,
                   at_y = y + rig_sample_offset(r->samples, sample, 1) / 256.0;
            double inside = 1;
            for (const half_plane *h = c->halves; h < c->halves + c->count; h++)
                inside = fmin(inside, (h->a * at_x + h->b * at_y + h->c) / sqrt(h->a * h->a + h->b * h->b));
            float count = rig_color(r, x, y, sample)[0];
            RIG_ASSERT((count == 1 && inside > -MARGIN) || (count == 0 && inside < MARGIN),
                       "round %u: sample %u of (%d, %d), %g pixels inside, is covered %g times", round, sample, x, y,
                       inside, count);
        }
}

/* A depth that rises by `slope` a pixel in a random direction, and is 1/2 in the middle of the picture. */
static void random_slope(rng *random, double slope, double depth[3]) {
    double angle = rng_float(random, 0, 6.28f);
    depth[0] = slope * cos(angle);
    depth[1] = slope * sin(angle);
    depth[2] = 0.5 - depth[0] * RIG_WIDTH / 2 - depth[1] * RIG_HEIGHT / 2;
}

/* Passes within 60 pixels of the middle of the picture, and keeps it. */
static half_plane random_plane(rng *random, float plane[4]) {
    double angle = rng_float(random, 0, 6.28f);
    half_plane h = {cos(angle), sin(angle), rng_float(random, 10, 60)};
    h.c -= h.a * RIG_WIDTH / 2 + h.b * RIG_HEIGHT / 2;
    double across = h.a * RIG_VIEW_WIDTH / 2, down = h.b * RIG_VIEW_HEIGHT / 2;
    plane[0] = (float)across;
    plane[1] = (float)-down;
    plane[2] = 0;
    plane[3] = (float)(h.c + across + down);
    return h;
}

/* Gives the position as it is, and its distance to each of the planes in uniform block 0. */
static gr_shader distance_shader(rig *r) {
    gr_ir *ir = gr_ir_create(GR_STAGE_VERTEX);
    for (uint32_t i = 0; i < 4; i++) {
        gr_ir_output(ir, GR_SLOT_POSITION + i, gr_ir_input(ir, i));
        gr_ir_output(ir, RIG_VALUE_SLOT + i, gr_ir_input(ir, RIG_VALUE_SLOT + i));
    }
    for (uint32_t plane = 0; plane < GR_MAX_CLIP_PLANES; plane++) {
        gr_value sum = gr_ir_float(ir, 0);
        for (uint32_t i = 0; i < 4; i++)
            sum = gr_ir_op3(ir, GR_OP_FMA, gr_ir_uniform(ir, 0, 4 * plane + i), gr_ir_input(ir, i), sum);
        gr_ir_output(ir, GR_SLOT_CLIP_DISTANCE + plane, sum);
    }
    return rig_shader(r, ir);
}

enum { NEAR_AND_FAR = 1, USER_PLANES = 2, SHADER_DISTANCES = 4, FIXED_POINT = 8, GUARD_BAND = 16, CLAMP = 32 };

static void check_sheets(gr_isa isa, uint32_t features) {
    static const double cells[] = {5, 12, 30, 90, 300};
    rng random = {features};
    for (uint32_t round = 0; round < 15; round++) {
        rig r = rig_open(isa, GR_FORMAT_R32F, RIG_NO_DEPTH, round % 7 == 6 ? 4 : 1);
        gr_draw_desc desc = {.blend = {RIG_ADD},
                             .raster = {.flat_mask = 2, .depth_minus_one = round & 1, .depth_clamp = features & CLAMP}};
        if (features & FIXED_POINT) desc.fixed_transform = &RIG_IDENTITY;
        cuts c = {0};
        double depth[3];
        random_slope(&random, features & NEAR_AND_FAR ? 0.02 : 0, depth);
        if (features & NEAR_AND_FAR && !(features & CLAMP)) {
            c.halves[c.count++] = (half_plane){depth[0], depth[1], depth[2] + desc.raster.depth_minus_one};
            c.halves[c.count++] = (half_plane){-depth[0], -depth[1], 1 - depth[2]};
        }
        float planes[GR_MAX_CLIP_PLANES][4];
        if (features & (USER_PLANES | SHADER_DISTANCES)) desc.clip_mask = 1 + rng_below(&random, 255);
        for (int i = 0; i < GR_MAX_CLIP_PLANES; i++) {
            half_plane h = random_plane(&random, planes[i]);
            if (desc.clip_mask >> i & 1) c.halves[c.count++] = h;
        }
        gr_uniform_block block = {planes, sizeof planes};
        if (features & USER_PLANES) desc.clip_planes = (const float(*)[4])planes;
        if (features & SHADER_DISTANCES) desc.vertex = (gr_stage_desc){distance_shader(&r), &block, .uniform_count = 1};
        double overhang = features & GUARD_BAND ? 3e5 : 0;
        rig_draw_mesh(&r, desc, rig_sheet(&random, cells[round % 5], overhang, depth, rig_grey(1)));
        check_cover(&r, &c, round);
        rig_close(&r);
    }
}

PATH_TEST(clip, at_near_and_far) { check_sheets(isa, NEAR_AND_FAR); }
PATH_TEST(clip, not_at_near_and_far_when_clamping) { check_sheets(isa, NEAR_AND_FAR | CLAMP); }
PATH_TEST(clip, at_user_planes) { check_sheets(isa, USER_PLANES); }
PATH_TEST(clip, at_shader_distances) { check_sheets(isa, SHADER_DISTANCES); }
PATH_TEST(clip, at_the_guard_band) { check_sheets(isa, GUARD_BAND); }
PATH_TEST(clip, at_everything) { check_sheets(isa, NEAR_AND_FAR | USER_PLANES | GUARD_BAND); }
PATH_TEST(clip, in_the_fixed_point_stage) { check_sheets(isa, NEAR_AND_FAR | USER_PLANES | FIXED_POINT); }

/* Rows of a matrix that turns the world at random and projects it, with the near plane close and no far plane. */
static void random_camera(rng *random, double matrix[4][4]) {
    double a = rng_float(random, 0, 6.28f), b = rng_float(random, 0, 6.28f), focal = rng_float(random, 0.2f, 3);
    const double right[3] = {cos(a), 0, sin(a)}, up[3] = {sin(a) * sin(b), cos(b), -cos(a) * sin(b)};
    const double ahead[3] = {-sin(a) * cos(b), sin(b), cos(a) * cos(b)};
    for (int j = 0; j < 3; j++) {
        matrix[0][j] = focal * right[j];
        matrix[1][j] = focal * up[j];
        matrix[2][j] = ahead[j] / 2;
        matrix[3][j] = ahead[j];
    }
    matrix[0][3] = matrix[1][3] = matrix[3][3] = 0;
    matrix[2][3] = -0.001;
}

/* From inside a closed surface every ray meets one face, though most faces reach behind the eye, through w = 0. */
static void check_enclosure(gr_isa isa, bool fixed, bool clamp) {
    rig r = rig_open(isa, GR_FORMAT_R32F, RIG_NO_DEPTH, 1);
    rng random = {3};
    for (uint32_t round = 0; round < 20; round++) {
        double matrix[4][4];
        random_camera(&random, matrix);
        gr_fixed_transform transform = {0};
        for (int i = 0; i < 16; i++) transform.matrix[i / 4][i % 4] = (int32_t)(matrix[i / 4][i % 4] * 65536);
        rig_vertex tips[6], faces[24]; /* an octahedron, with a tip on each half of each axis */
        for (int i = 0; i < 6; i++) {
            float reach = rng_float(&random, 1, 40) * (i & 1 ? -1.0f : 1.0f);
            tips[i] = (rig_vertex){{{0, 0, 0, 1}}, rig_grey(1)};
            tips[i].position.f[i / 2] = reach;
            for (int k = 0; k < 4 && !fixed; k++)
                tips[i].position.f[k] = (float)(matrix[k][i / 2] * reach + matrix[k][3]);
        }
        if (fixed) rig_to_fixed(tips, 6);
        for (int i = 0; i < 24; i++) faces[i] = tips[2 * (i % 3) + (i / 3 >> i % 3 & 1)];
        rig_clear(&r, 1, 0);
        gr_draw_desc desc = {.blend = {RIG_ADD}, .raster = {.flat_mask = 2, .depth_clamp = clamp}};
        if (fixed) desc.fixed_transform = &transform;
        rig_draw(&r, desc, faces, 24);
        check_cover(&r, &(cuts){0}, round);
    }
    rig_close(&r);
}

PATH_TEST(clip, around_the_eye) { check_enclosure(isa, false, false); }
PATH_TEST(clip, around_the_eye_with_no_near_plane) { check_enclosure(isa, false, true); }
PATH_TEST(clip, around_the_eye_in_the_fixed_point_stage) { check_enclosure(isa, true, false); }

PATH_TEST(clip, drops_what_is_behind_the_eye_or_not_a_number_and_keeps_the_rest) {
    rig r = rig_open(isa, GR_FORMAT_R32F, RIG_NO_DEPTH, 1);
    for (uint32_t round = 0; round < 14; round++) {
        rig_vertex vertices[6];
        for (int i = 0; i < 6; i++) {
            double w = i >= 3 || round < 12 ? 1 : round == 12 ? -1 : 0;
            vertices[i] = rig_at(i % 3 == 1 ? 400 : 0, i % 3 == 2 ? 400 : 0, 0.5, w, rig_grey(1));
        }
        if (round < 12) vertices[round / 4].position.f[round % 4] = NAN;
        rig_clear(&r, 1, 0);
        rig_draw(&r, (gr_draw_desc){.blend = {RIG_ADD}, .raster.flat_mask = 2}, vertices, 6);
        check_cover(&r, &(cuts){0}, round);
    }
    rig_close(&r);
}
