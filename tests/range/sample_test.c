/* Look-ups on ranges hold the reference's results and exact ones, and are narrow enough to show faults. */
#include "range/ranges.h"
#include "texture/sample_cases.h"

#include <criterion/criterion.h>

#ifndef CASES
#define CASES 1500
#endif

typedef struct ranges {
    lanes low[4], high[4], reasons;
} ranges;

static int32_t key(uint32_t word) { return (int32_t)(word ^ (word >> 31 ? 0x7fffffffu : 0)); }

static bool holds(const ranges *r, int c, uint32_t lane, uint32_t word) {
    return key(r->low[c].u[lane]) <= key(word) && key(word) <= key(r->high[c].u[lane]);
}

static void bound(const gr_range_store *store, const sample_case *low, const sample_case *high, gr_isa isa, ranges *r) {
    gr_lookup_batch ends[2] = {low->batch, high->batch};
    memset(r, 0, sizeof *r);
    for (int c = 0; c < 4; c++) {
        ends[0].result[c] = low->wanted[c] ? &r->low[c] : NULL;
        ends[1].result[c] = low->wanted[c] ? &r->high[c] : NULL;
    }
    gr_range_view *view = aligned_alloc(16, gr_range_view_bytes());
    gr_range_view_init(view, store, &low->binding, isa);
    gr_range_lookup(view, &ends[0], &ends[1], r->reasons.u);
    free(view);
}

/* Copies a case, and moves each operand by up to `most` patterns of a float, or by one for an integer. */
static void move_operands(const sample_case *from, sample_case *to, int direction, uint32_t most, rng *r) {
    *to = *from;
    const void **operands[] = {to->batch.coord, &to->batch.lod, &to->batch.reference, to->batch.ddx, to->batch.ddy};
    bool integers = to->batch.kind == GR_LOOKUP_FETCH || to->batch.kind == GR_LOOKUP_SIZE;
    for (int kind = 0; kind < 5; kind++) {
        for (int i = 0; i < (int[]){4, 1, 1, 3, 3}[kind]; i++) {
            if (!operands[kind][i]) continue;
            lanes *own = (lanes *)((char *)to + ((const char *)operands[kind][i] - (const char *)from));
            operands[kind][i] = own;
            for (uint32_t lane = 0; most && lane < to->batch.lanes; lane++) {
                if (!rng_one_in(r, 2) || (integers && (own->i[lane] < 1 || !rng_one_in(r, 4)))) continue;
                int64_t moved = key(own->u[lane]) + (int64_t)direction * (integers ? 1 : rng_below(r, most));
                own->i[lane] = key((uint32_t)gr_clamp_i64(moved, INT32_MIN, INT32_MAX));
            }
        }
    }
}

/* Stores below and above `store`, which differ from it in some texels. */
static gr_range_store blur_store(const gr_store *store, rng *r) {
    gr_range_store s = {gr_store_clone(store), gr_store_clone(store), NULL};
    const gr_level *top = store->levels;
    s.reasons = make_store((gr_texture_desc){top->width, top->height, top->depth, .kind = store->kind,
                                             .format = GR_FORMAT_R8_UINT, .levels = store->level_count,
                                             .samples = store->samples});
    fill_with_noise(s.reasons, r);
    const gr_format_info *format = &gr_formats[store->texel_format];
    for (uint32_t n = 0; n < 200 && (format->type[0] == GR_TYPE_UNORM || format->type[0] == GR_TYPE_SNORM); n++) {
        uint32_t level = rng_below(r, store->level_count), x = rng_below(r, store->levels[level].width);
        uint32_t y = rng_below(r, store->levels[level].height), z = rng_below(r, store->levels[level].depth);
        put_texel(s.low, level, x, y, z, (gr_color){{-1, -1, -1, -1}});
        put_texel(s.high, level, x, y, z, (gr_color){{1, 1, 1, 1}});
    }
    return s;
}

Test(range_sample, random_lookups_hold_the_reference_on_every_instruction_set) {
    static sample_case c, low, high;
    static ranges expected, got;
    static lanes exact[4];
    for (uint32_t number = 0; number < CASES; number++) {
        rng r = {~number};
        make_case(number, &c);
        if (rng_one_in(&r, 8)) c.binding.sampler.address[rng_below(&r, 3)] = GR_ADDRESS_HALF_BORDER + number % 2;
        uint32_t most = number % 3 ? 1u << rng_below(&r, 22) : 0;
        move_operands(&c, &low, -1, most, &r);
        move_operands(&c, &high, 1, most, &r);
        bool blurred = rng_one_in(&r, 4);
        gr_range_store store = blurred ? blur_store(c.store, &r) : (gr_range_store){c.store, c.store, NULL};
        gr_view view;
        run_case(&c, GR_ISA_SCALAR, &view, exact);
        bound(&store, &low, &high, GR_ISA_SCALAR, &expected);
        for (uint32_t i = 0; i < 4 * c.batch.lanes; i++) {
            uint32_t lane = i / 4, k = i % 4;
            bool wide = expected.low[k].u[lane] != expected.high[k].u[lane];
            if (holds(&expected, k, lane, exact[k].u[lane]) && (!wide || expected.reasons.u[lane])) continue;
            cr_expect_fail("case %u (%s, texture kind %d, look-up %d): result %u of lane %u is %.9g, not %.9g to %.9g",
                           number, gr_format_name(c.store->format), c.store->kind, c.batch.kind, k, lane,
                           exact[k].f[lane], expected.low[k].f[lane], expected.high[k].f[lane]);
            break;
        }
        for (gr_isa isa = GR_ISA_SSE2; isa < GR_ISA_COUNT; isa++) {
            if (!gr_isa_available(isa)) continue;
            bound(&store, &low, &high, isa, &got);
            const lanes *a = (const lanes *)&expected, *b = (const lanes *)&got;
            for (int i = 0; i < 9; i++)
                if (memcmp(&a[i], &b[i], sizeof(float) * c.batch.lanes) != 0)
                    cr_expect_fail("case %u differs on %s in array %d", number, gr_isa_name(isa), i);
        }
        if (blurred) gr_store_destroy(store.low), gr_store_destroy(store.high), gr_store_destroy(store.reasons);
        gr_store_destroy(c.store);
    }
}

/* A 64 x 64 texture with a box-filtered chain: waves, with a finer pattern of squares on them. */
static gr_store *patterned_store(void) {
    gr_store *store = make_store((gr_texture_desc){64, 64, .format = GR_FORMAT_RGBA8, .levels = 7});
    for (uint32_t level = 0; level < 7; level++) {
        for (uint32_t n = 0, side = 64 >> level; n < side * side; n++) {
            uint32_t x = n % side, y = n / side;
            uint8_t *texel = texel_at(store, level, x, y, 0);
            texel[3] = 255;
            for (int c = 0; c < 3 && level == 0; c++)
                texel[c] = 88 + 60 * sin((x + c * y) * M_PI / 8) + 80 * ((x / 4 + y / 4) % 2);
            for (int c = 0; c < 3 && level > 0; c++) {
                uint32_t sum = 2;
                for (uint32_t i = 0; i < 4; i++) sum += texel_at(store, level - 1, 2 * x + i % 2, 2 * y + i / 2, 0)[c];
                texel[c] = sum / 4;
            }
        }
    }
    return store;
}

/* A turned square of 16 x 16 pixels, `step` texels apart, moved along its rows by `shift` pixels. */
static void turned_square(sample_case *c, double angle, double step, double shift) {
    c->batch = (gr_lookup_batch){.lanes = GR_BATCH, .coord = {&c->coord[0], &c->coord[1]}};
    for (uint32_t lane = 0; lane < GR_BATCH; lane++) {
        uint32_t column = lane / 4 % 8 * 2 + lane % 2, row = lane / 32 * 2 + lane / 2 % 2;
        double x = column + shift, y = row;
        c->coord[0].f[lane] = 0.3 + (x * cos(angle) + y * sin(angle)) * step / 64;
        c->coord[1].f[lane] = 0.1 + (y * cos(angle) - x * sin(angle)) * step / 64;
    }
    for (int k = 0; k < 4; k++) c->wanted[k] = true;
}

static double ideal_level(const sample_case *c, uint32_t lane, int k, uint32_t level) {
    int side = 64 >> level;
    double x = c->coord[0].f[lane] * (double)side - 0.5, y = c->coord[1].f[lane] * (double)side - 0.5, sum = 0;
    for (int i = 0; i < 4; i++) {
        int column = (int)floor(x) + i % 2, row = (int)floor(y) + i / 2;
        double value = texel_at(c->store, level, column & (side - 1), row & (side - 1), 0)[k] / 255.0;
        if (c->binding.srgb && k < 3) value = value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
        sum += value * (1 - fabs(x - column)) * (1 - fabs(y - row));
    }
    return sum;
}

Test(range_sample, the_specifications_real_numbers_are_inside) {
    static sample_case c;
    static ranges r;
    rng random = {1};
    c.store = patterned_store();
    for (int round = 0; round < 200; round++) {
        double lod = rng_float(&random, -2, 4.9f), angle = rng_float(&random, 0, 7), used = fmax(lod, 0);
        c.binding = trilinear();
        c.binding.level_count = 7;
        c.binding.srgb = round % 2;
        turned_square(&c, angle, exp2(lod), round);
        bound(&(gr_range_store){c.store, c.store, NULL}, &c, &c, GR_ISA_SCALAR, &r);
        for (uint32_t i = 0; i < 4 * GR_BATCH; i++) {
            double share = used - floor(used);
            float ideal =
                ideal_level(&c, i / 4, i % 4, used) * (1 - share) + ideal_level(&c, i / 4, i % 4, used + 1) * share;
            if (!holds(&r, i % 4, i / 4, gr_float_bits(ideal))) cr_assert_fail("round %d, result %u", round, i);
        }
        cr_assert(r.low[3].f[0] == 1 && r.high[3].f[0] == 1, "an opaque texture stays opaque");
        cr_assert_eq(r.reasons.u[0] & GR_REASON_FILTER, GR_REASON_FILTER);
        if (fabs(lod) > 1) cr_assert_eq(r.reasons.u[0] == GR_REASON_FILTER, lod < 0, "round %d", round);
    }
    gr_store_destroy(c.store);
}

Test(range_sample, faults_fall_outside_at_any_angle) {
    static const struct {
        const char *name;
        float bias, shift, tint;
        bool srgb;
    } faults[] = {{"bias +1", .bias = 1},
                  {"bias -1", .bias = -1},
                  {"shift", .shift = 0.5f},
                  {"sRGB", .srgb = true},
                  {"tint", .tint = 0.03f}};
    static sample_case c;
    static ranges r;
    static lanes got[4];
    c.store = patterned_store();
    for (size_t i = 0; i < 4 * GR_COUNT_OF(faults); i++) {
        double angle = i % 4 * M_PI / 12, step = faults[i / 4].tint ? 0.5 : 2.5;
        c.binding = trilinear();
        c.binding.level_count = 7;
        c.binding.srgb = faults[i / 4].srgb;
        turned_square(&c, angle, step, 0);
        bound(&(gr_range_store){c.store, c.store, NULL}, &c, &c, GR_ISA_SCALAR, &r);
        c.binding.srgb = false;
        c.binding.sampler.lod_bias = faults[i / 4].bias;
        turned_square(&c, angle, step, faults[i / 4].shift);
        gr_view view;
        run_case(&c, GR_ISA_SCALAR, &view, got);
        uint32_t outside = 0;
        for (uint32_t lane = 0; lane < GR_BATCH; lane++) {
            bool wrong = false;
            for (int k = 0; k < 3; k++) {
                float value = got[k].f[lane] * (1 + faults[i / 4].tint); /* with a level's room for the target */
                wrong |= value < r.low[k].f[lane] - 1.0f / 255 || value > r.high[k].f[lane] + 1.0f / 255;
            }
            outside += wrong;
        }
        cr_expect_geq(outside, GR_BATCH / 4, "%s at %zu degrees shows in %u", faults[i / 4].name, i % 4 * 15, outside);
    }
    gr_store_destroy(c.store);
}

Test(range_sample, an_uncertain_texel_passes_on_its_range_and_reasons) {
    static sample_case c;
    static ranges r;
    gr_range_store s = {make_store((gr_texture_desc){2, 1, .format = GR_FORMAT_R32F}), NULL,
                        make_store((gr_texture_desc){2, 1, .format = GR_FORMAT_R8_UINT})};
    fill_level(s.low, 0, (gr_color){{2}});
    s.high = gr_store_clone(s.low);
    put_texel(s.high, 0, 1, 0, 0, (gr_color){{5}});
    *texel_at(s.reasons, 0, 1, 0, 0) = GR_REASON_EDGE;
    c = (sample_case){.binding.level_count = 1, .wanted = {true}, .coord = {{.f = {0.25f, 0.75f, 0.5f, 0.4f}}}};
    c.batch = (gr_lookup_batch){.lanes = 4, .coord = {c.coord}};
    bound(&s, &c, &c, GR_ISA_SCALAR, &r);
    for (int lane = 0; lane < 4; lane++) {
        bool touched = lane == 1 || lane == 2;
        cr_expect(r.low[0].f[lane] == 2 && r.high[0].f[lane] == (touched ? 5 : 2), "lane %d", lane);
        cr_expect_eq(r.reasons.u[lane], touched ? GR_REASON_EDGE | GR_REASON_FILTER : 0, "lane %d", lane);
    }
    gr_store_destroy(s.low), gr_store_destroy(s.high), gr_store_destroy(s.reasons);
}

Test(range_sample, a_look_up_with_too_many_cells_on_its_faces_is_unbounded) {
    static sample_case low, high;
    static ranges r;
    gr_store *store = make_store((gr_texture_desc){8, 8, 6, .kind = GR_TEXTURE_CUBE, .format = GR_FORMAT_RGBA8});
    low.binding = trilinear();
    low.binding.level_count = 1;
    low.wanted[0] = true;
    /* Lane 0 may be on three faces, and lane 1 on all. */
    for (int axis = 0; axis < 3; axis++)
        low.coord[axis] = (lanes){.f = {0.001f, -1}}, high.coord[axis] = (lanes){.f = {1, 1}};
    low.batch =
        (gr_lookup_batch){.kind = GR_LOOKUP_LOD, .lanes = 2, .coord = {low.coord, low.coord + 1, low.coord + 2}};
    high.batch = low.batch;
    for (int axis = 0; axis < 3; axis++) high.batch.coord[axis] = high.coord + axis;
    bound(&(gr_range_store){store, store, NULL}, &low, &high, GR_ISA_SCALAR, &r);
    cr_expect(r.high[0].f[0] == 0 && r.high[0].f[1] == 1);
    cr_expect(r.reasons.u[1] & GR_REASON_UNBOUNDED);
    gr_store_destroy(store);
}
