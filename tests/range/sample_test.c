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
                if (memcmp(&a[i], &b[i], 4 * c.batch.lanes))
                    cr_expect_fail("case %u differs on %s in array %d", number, gr_isa_name(isa), i);
        }
        if (blurred) gr_store_destroy(store.low), gr_store_destroy(store.high);
        gr_store_destroy(c.store);
    }
}
