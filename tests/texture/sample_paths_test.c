/* Every instruction set gives the oracle's bits. */
#include "sample_cases.h"
#include "texture/sample.h"

#include <criterion/criterion.h>

enum { CASES = 12000 };

static void compare_with_oracle(uint32_t number, const sample_case *c, gr_view *view) {
    static lanes expected[4], got[4];
    run_case(c, GR_ISA_SCALAR, view, expected);
    for (gr_isa isa = GR_ISA_SSE2; isa < GR_ISA_COUNT; isa++) {
        if (!gr_isa_available(isa)) continue;
        run_case(c, isa, view, got);
        if (view->lookup == gr_lookup_scalar) cr_assert_fail("%s has no kernels", gr_isa_name(isa));
        for (int k = 0; k < 4; k++) {
            for (uint32_t lane = 0; lane < c->batch.lanes; lane++) {
                if (got[k].u[lane] == expected[k].u[lane]) continue;
                cr_assert_fail("case %u (%s) on %s: result %d of lane %u is %08x, not %08x", number,
                               gr_format_name(c->store->format), gr_isa_name(isa), k, lane, got[k].u[lane],
                               expected[k].u[lane]);
            }
        }
    }
}

Test(sample_paths, random_lookups_match_the_oracle_on_every_row) {
    static sample_case c;
    uint32_t reached[GR_TEXELS_INTEGER][GR_ADDRESSING_COUNT][2] = {0};
    for (uint32_t number = 0; number < CASES; number++) {
        gr_view view;
        make_case(number, &c);
        compare_with_oracle(number, &c, &view);
        bool one_filter = view.min_linear == view.mag_linear, filtered = c.batch.kind <= GR_LOOKUP_GRADIENT;
        if (filtered && one_filter && view.path != GR_TEXELS_INTEGER && !c.batch.offset[0] && !c.batch.offset[1])
            reached[view.path][view.addressing][view.min_linear]++;
        gr_store_destroy(c.store);
    }
    for (int path = 0; path < GR_TEXELS_INTEGER; path++)
        for (int row = 0; row < 2 * GR_ADDRESSING_COUNT; row++)
            cr_expect_gt(reached[path][row / 2][row % 2], 0, "no case has texel path %d on row %d", path, row);
}

/* Random state seldom meets all the conditions of a row of the quick kernels, so each is set up in turn. */
Test(sample_paths, every_quick_row_matches_the_oracle) {
    static const gr_format formats[] = {GR_FORMAT_A8, GR_FORMAT_RG8, GR_FORMAT_BGRA8, GR_FORMAT_B5G6R5,
                                        GR_FORMAT_BGR5A1};
    static sample_case c;
    for (uint32_t number = 0; number < 24 * 5 * 20; number++) {
        rng r = {number};
        uint32_t row = number / 5;
        c.store = make_store((gr_texture_desc){.width = 24, .height = 16, .format = formats[number % 5], .levels = 5});
        fill_with_noise(c.store, &r);
        gr_sampler sampler = {.mip_filter = row % 3, .max_anisotropy = row / 3 % 2 * 8};
        sampler.address[0] = sampler.address[1] = row / 6 % 2 ? GR_ADDRESS_REPEAT : GR_ADDRESS_CLAMP;
        sampler.mag_filter = row / 12 % 2;
        /* Taps are nearest only where an anisotropic sampler magnifies. */
        sampler.min_filter = sampler.max_anisotropy ? GR_FILTER_LINEAR : sampler.mag_filter;
        c.binding = (gr_texture_binding){.level_count = 5, .sampler = sampler};
        random_batch(&r, &c);
        c.batch = (gr_lookup_batch){.lanes = c.batch.lanes, .coord = {&c.coord[0], &c.coord[1]}};
        gr_view view;
        compare_with_oracle(number, &c, &view);
        gr_store_destroy(c.store);
    }
}

/* Places on a grid of 1/1024 of a texel find the ties of every rounding, the corner that has all the weight, and the
 * margin within which address modes agree. Levels range from one to all. */
Test(sample_paths, lookups_near_edges_and_centres_match_the_oracle) {
    static const gr_format formats[] = {GR_FORMAT_BGRA8, GR_FORMAT_BGRA4, GR_FORMAT_D24S8, GR_FORMAT_D16,
                                        GR_FORMAT_R32F};
    static sample_case c;
    for (uint32_t number = 0; number < 2000; number++) {
        rng r = {number};
        uint32_t width = rng_one_in(&r, 20) ? 1024 : 32, levels = rng_one_in(&r, 3) ? 1 : 6;
        c.store = make_store(
            (gr_texture_desc){.width = width, .height = 20, .format = formats[number % 5], .levels = levels});
        fill_with_noise(c.store, &r);
        gr_sampler sampler = random_sampler(&r, gr_formats[c.store->format].depth);
        c.binding = (gr_texture_binding){.level_count = levels, .sampler = sampler};
        c.batch = (gr_lookup_batch){.kind = GR_LOOKUP_LOD,
                                    .lanes = 32,
                                    .coord = {&c.coord[0], &c.coord[1]},
                                    .lod = &c.lod,
                                    .reference = &c.reference};
        uint32_t lods = 1 + rng_below(&r, 24), nearest = 500 + rng_below(&r, 32);
        for (uint32_t lane = 0; lane < c.batch.lanes; lane++) {
            for (int axis = 0; axis < 2; axis++) {
                float texels = (float)(nearest + rng_below(&r, 4) * rng_below(&r, 2000)) / 1024;
                float inside = texels * (float)(1u << (levels > 1 ? (lods + 2) / 4 : 0)) / (float)(axis ? 20 : width);
                c.coord[axis].f[lane] = rng_one_in(&r, 2) ? inside : 1 - inside;
            }
            c.lod.f[lane] = (float)rng_below(&r, lods) / 4;
            c.reference.f[lane] = rng_float(&r, 0, 1);
        }
        for (int k = 0; k < 4; k++) c.wanted[k] = true;
        gr_view view;
        compare_with_oracle(number, &c, &view);
        gr_store_destroy(c.store);
    }
}

/* A batch that jitters about one place may be filtered once, unless a lane strays into the next 1/256 of a texel. */
Test(sample_paths, lookups_about_one_place_match_the_oracle) {
    static sample_case c;
    for (uint32_t number = 0; number < 1500; number++) {
        rng r = {number};
        c.store = make_store(
            (gr_texture_desc){.width = 20, .height = 8, .format = number % 3 ? GR_FORMAT_BGRA8 : GR_FORMAT_BGRA4});
        fill_with_noise(c.store, &r);
        c.binding = (gr_texture_binding){.level_count = 1, .sampler = random_sampler(&r, false)};
        c.batch = (gr_lookup_batch){.lanes = 64, .coord = {&c.coord[0], &c.coord[1]}};
        for (int axis = 0; axis < 2; axis++) {
            float centre = rng_one_in(&r, 4) ? (float)rng_below(&r, 2) : rng_float(&r, -0.1f, 1.1f);
            random_floats(&r, centre - 2e-5f, centre + 2e-5f, 1, &c.coord[axis]);
            if (rng_one_in(&r, 8)) c.coord[axis].f[rng_below(&r, 64)] = odd_float(&r);
        }
        for (int k = 0; k < 4; k++) c.wanted[k] = !rng_one_in(&r, 4);
        gr_view view;
        compare_with_oracle(number, &c, &view);
        gr_store_destroy(c.store);
    }
}

/* Noise seldom equals a reference, and never lies on a tie. */
Test(sample_paths, every_comparison_agrees_at_equal_depths) {
    static const gr_format formats[] = {GR_FORMAT_D16, GR_FORMAT_D24S8, GR_FORMAT_D32F};
    static const float depths[] = {0.0f, 0.25f, 0.5f, 0x1.fffffep-2f, 1.0f, 2.0f, -1.0f, NAN};
    static sample_case c;
    for (uint32_t number = 0; number < 8 * GR_COUNT_OF(formats); number++) {
        rng r = {number};
        c.store = make_store((gr_texture_desc){.width = 8, .height = 1, .format = formats[number / 8]});
        for (uint32_t x = 0; x < 8; x++)
            gr_texel_pack(&gr_formats[c.store->format], (gr_color){{depths[x]}}, false, texel_at(c.store, 0, x, 0, 0));
        c.binding = (gr_texture_binding){.level_count = 1, .sampler.compare = GR_COMPARE_NEVER + number % 8};
        c.batch = (gr_lookup_batch){.lanes = GR_BATCH, .coord = {c.coord}, .reference = &c.reference};
        c.wanted[0] = true;
        for (uint32_t lane = 0; lane < GR_BATCH; lane++) {
            c.coord[0].f[lane] = rng_float(&r, 0, 1);
            c.reference.f[lane] = depths[lane % 8];
        }
        gr_view view;
        compare_with_oracle(number, &c, &view);
        gr_store_destroy(c.store);
    }
}
