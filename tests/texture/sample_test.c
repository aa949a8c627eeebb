/* The sampler against exact arithmetic and the tables of the OpenGL specification. */
#include "sample_support.h"

#include <criterion/criterion.h>
#include <math.h>

static bool is_filtered(gr_format format) {
    return format != GR_FORMAT_S8 && !gr_formats[format].block && !gr_format_is_integer(&gr_formats[format]);
}

static gr_color random_color(rng *r) {
    gr_color color;
    for (int c = 0; c < 4; c++) color.f[c] = rng_float(r, 0, 1);
    return color;
}

static void fill_with_colors(gr_store *store, rng *r) {
    for (uint32_t i = 0; i < store->level_count; i++)
        for (uint32_t z = 0; z < store->levels[i].depth; z++)
            for (uint32_t y = 0; y < store->levels[i].height; y++)
                for (uint32_t x = 0; x < store->levels[i].width; x++) put_texel(store, i, x, y, z, random_color(r));
}

static gr_color stored(const gr_store *store, uint32_t level, const uint32_t at[3], bool srgb) {
    const gr_format_info *format = &gr_formats[store->texel_format];
    gr_color color = gr_texel_unpack(format, texel_at(store, level, at[0], at[1], at[2]), srgb);
    if (format->depth) color.f[1] = 0;
    return color;
}

/* Adds one level's exact linear filter, with repeating coordinates. */
static void add_exact(const gr_store *store, uint32_t number, const float at[3], double share, bool srgb,
                      double sum[4]) {
    const gr_level *level = &store->levels[number];
    const uint32_t size[3] = {level->width, level->height, level->depth};
    for (int corner = 0; corner < 8; corner++) {
        uint32_t index[3];
        double weight = share;
        for (int axis = 0; axis < 3; axis++) {
            double position = (double)at[axis] * size[axis] - 0.5, fraction = position - floor(position);
            int second = corner >> axis & 1;
            weight *= second ? fraction : 1 - fraction;
            index[axis] = (uint32_t)(floor(position) + second + 8 * size[axis]) % size[axis];
        }
        gr_color texel = stored(store, number, index, srgb);
        for (int c = 0; c < 4; c++) sum[c] += weight * texel.f[c];
    }
}

/* Rounding the position and then the weights moves less than 1/256 of the weight for each axis and for the level. */
Test(sample, filtering_is_within_a_256th_per_axis_of_exact) {
    rng r = {1};
    for (uint32_t number = 0; number < 4 * GR_FORMAT_COUNT; number++) {
        bool volume = number % 2;
        gr_texture_desc desc = {13,         8,          volume ? 5 : 1, volume ? GR_TEXTURE_VOLUME : GR_TEXTURE_2D,
                                number / 4, .levels = 4};
        if (!is_filtered(desc.format)) continue;
        gr_store *store = make_store(desc);
        fill_with_colors(store, &r);
        gr_texture_binding binding = trilinear();
        binding.srgb = number / 2 % 2;
        double worst = 0;
        for (int i = 0; i < 100; i++) {
            gr_color p = random_color(&r);
            float at[3] = {p.f[0] * 5 - 2, p.f[1] * 5 - 2, p.f[2] * 5 - 2}, lod = p.f[3] * 2.99f;
            double exact[4] = {0}, coarse = lod - floorf(lod);
            add_exact(store, (uint32_t)lod, at, 1 - coarse, binding.srgb, exact);
            add_exact(store, (uint32_t)lod + 1, at, coarse, binding.srgb, exact);
            gr_color got = look_up(store, binding, at_lod(at[0], at[1], at[2], lod));
            for (int c = 0; c < 4; c++) worst = fmax(worst, isnan(got.f[c]) ? 1 : fabs(got.f[c] - exact[c]));
        }
        cr_expect_lt(worst * 256, volume ? 4 : 3, "%s: off by %g/256", gr_format_name(desc.format), worst * 256);
        gr_store_destroy(store);
    }
}

Test(sample, a_texel_centre_gives_the_texel) {
    rng r = {2};
    for (gr_format format = 0; format < GR_FORMAT_COUNT; format++) {
        if (!is_filtered(format)) continue;
        gr_store *store = make_store((gr_texture_desc){.width = 37, .height = 16, .format = format});
        fill_with_colors(store, &r);
        gr_texture_binding binding = trilinear();
        for (uint32_t i = 0; i < 37 * 16; i++) {
            uint32_t at[3] = {i % 37, i / 37, 0};
            binding.srgb = i % 4 == 0 && gr_formats[format].bits[0] == 8 && gr_formats[format].type[0] == GR_TYPE_UNORM;
            gr_color want = stored(store, 0, at, binding.srgb);
            gr_color got = look_up(store, binding, at_lod((at[0] + 0.5f) / 37, (at[1] + 0.5f) / 16, 0, 0));
            gr_color fetched = look_up(store, binding, (probe){.kind = GR_LOOKUP_FETCH, .at.u = {at[0], at[1]}});
            if (memcmp(got.u, want.u, 16) != 0 || memcmp(fetched.u, want.u, 16) != 0)
                cr_assert_fail("%s: texel %u", gr_format_name(format), i);
        }
        gr_store_destroy(store);
    }
}

Test(sample, every_byte_reads_as_its_255th) {
    gr_store *store = make_store((gr_texture_desc){.width = 1, .height = 1, .format = GR_FORMAT_R8});
    for (int n = 0; n < 256; n++) {
        *texel_at(store, 0, 0, 0, 0) = (uint8_t)n;
        cr_assert_eq(look_up(store, trilinear(), at_lod(0.3f, 0.9f, 0, 0)).f[0], (float)n / 255.0f);
    }
    gr_store_destroy(store);
}

Test(sample, stencil_alone_reads_as_an_integer) {
    gr_store *store = make_store((gr_texture_desc){.width = 1, .height = 1, .format = GR_FORMAT_S8});
    *texel_at(store, 0, 0, 0, 0) = 200;
    cr_assert_eq(look_up(store, trilinear(), at_lod(0.3f, 0.9f, 0, 0)).u[0], 200);
    gr_store_destroy(store);
}

Test(sample, a_constant_texture_stays_constant_under_every_filter) {
    rng r = {3};
    for (uint32_t number = 0; number < 5 * GR_FORMAT_COUNT; number++) {
        gr_texture_desc desc = {12, 12, number % 5 ? 6 : 1, number % 5, number / 5, .levels = 4};
        if (!is_filtered(desc.format)) continue;
        gr_store *store = make_store(desc);
        gr_color color = random_color(&r);
        color.f[1] = 1;
        for (uint32_t level = 0; level < 4; level++) fill_level(store, level, color);
        gr_color want = stored(store, 0, (uint32_t[3]){0}, false);
        gr_texture_binding binding = trilinear();
        binding.sampler.seamless = true;
        for (uint32_t i = 0; i < 40; i++) {
            probe p = {.at = random_color(&r)};
            for (int k = 0; k < 6; k++) (k < 3 ? p.ddx : p.ddy)[k % 3] = rng_float(&r, -0.3f, 0.3f);
            binding.sampler.max_anisotropy = i % 2 * 16;
            gr_color got = look_up(store, binding, p);
            if (memcmp(got.u, want.u, 16) != 0) cr_assert_fail("%s, kind %d", gr_format_name(desc.format), desc.kind);
        }
        gr_store_destroy(store);
    }
}

Test(sample, address_modes_follow_the_table) {
    /* Texels -7 to 7 of a row of three; 9 is the border. */
    static const char *const rows[] = {
        [GR_ADDRESS_REPEAT] = "201201201201201",      [GR_ADDRESS_MIRROR] = "001221001221001",
        [GR_ADDRESS_CLAMP] = "000000001222222",       [GR_ADDRESS_BORDER] = "999999901299999",
        [GR_ADDRESS_MIRROR_ONCE] = "222221001222222",
    };
    for (int axis = 0; axis < 3; axis++) {
        gr_store *store = make_store((gr_texture_desc){3, 3, 3, GR_TEXTURE_VOLUME, .format = GR_FORMAT_R32F});
        for (uint32_t i = 0; i < 27; i++) {
            uint32_t at[3] = {i % 3, i / 3 % 3, i / 9};
            put_texel(store, 0, at[0], at[1], at[2], (gr_color){{(float)at[axis]}});
        }
        for (gr_address mode = 0; mode < GR_COUNT_OF(rows); mode++) {
            gr_texture_binding nearest = {.sampler.border = {{9}}}, linear = trilinear();
            linear.sampler.border = nearest.sampler.border;
            nearest.sampler.address[axis] = linear.sampler.address[axis] = mode;
            for (int i = -7; i < 7; i++) {
                float here = (float)(rows[mode][i + 7] - '0'), next = (float)(rows[mode][i + 8] - '0');
                probe p = at_lod(0.5f, 0.5f, 0.5f, 0), moved = p;
                p.at.f[axis] = ((float)i + 0.75f) / 3;
                moved.offset[axis] = i - 1;
                cr_expect_eq(look_up(store, nearest, p).f[0], here, "mode %d, texel %d", mode, i);
                cr_expect_eq(look_up(store, linear, moved).f[0], here, "mode %d, offset %d", mode, i - 1);
                cr_expect_eq(look_up(store, linear, p).f[0], here * 0.75f + next * 0.25f, "mode %d at %d", mode, i);
            }
        }
        gr_store_destroy(store);
    }
}

/* A row of 2 and 4, with a border of 8, at coordinates from -1.5 to 1.5 by quarters. */
Test(sample, half_borders_stop_at_the_edge) {
    static const char *const rows[2][2] = {{"2222222244444", "5555555234666"}, {"4444222244444", "6664322234666"}};
    gr_store *store = make_store((gr_texture_desc){.width = 2, .height = 1, .format = GR_FORMAT_R32F});
    for (uint32_t x = 0; x < 2; x++) put_texel(store, 0, x, 0, 0, (gr_color){{x ? 4.0f : 2.0f}});
    for (int way = 0; way < 4; way++) {
        gr_texture_binding binding = way % 2 ? trilinear() : (gr_texture_binding){0};
        binding.sampler.border = (gr_color){{8}};
        binding.sampler.address[0] = way / 2 ? GR_ADDRESS_MIRROR_HALF_BORDER : GR_ADDRESS_HALF_BORDER;
        for (int i = 0; i <= 12; i++) {
            float got = look_up(store, binding, at_lod((float)(i - 6) / 4, 0.5f, 0, 0)).f[0];
            int expected = rows[way / 2][way % 2][i] - '0';
            cr_expect_eq(got, (float)expected, "way %d, place %d: %g", way, i, got);
        }
    }
    gr_store_destroy(store);
}

Test(sample, the_swizzle_applies_to_texels_but_not_to_the_border) {
    gr_store *store = make_store((gr_texture_desc){.width = 1, .height = 1, .format = GR_FORMAT_RG16F});
    put_texel(store, 0, 0, 0, 0, (gr_color){{2, 4}});
    gr_texture_binding binding = trilinear();
    cr_expect(color_is(look_up(store, binding, at_lod(0, 0, 0, 0)), 2, 4, 0, 1));
    memcpy(binding.swizzle, (gr_swizzle[]){GR_SWIZZLE_G, GR_SWIZZLE_ONE, GR_SWIZZLE_R, GR_SWIZZLE_ZERO}, 16);
    binding.sampler.address[0] = GR_ADDRESS_BORDER;
    binding.sampler.border = (gr_color){{10, 21, 30, 40}};
    cr_expect(color_is(look_up(store, binding, at_lod(0.5f, 0, 0, 0)), 4, 1, 2, 0));
    cr_expect(color_is(look_up(store, binding, at_lod(1, 0, 0, 0)), 7, 11, 16, 20));
    cr_expect(color_is(look_up(store, binding, at_lod(5, 0, 0, 0)), 10, 21, 30, 40));
    gr_store_destroy(store);
}

Test(sample, biases_and_clamps_choose_the_level) {
    gr_store *store = make_store((gr_texture_desc){.width = 64, .height = 32, .format = GR_FORMAT_R32F, .levels = 7});
    for (uint32_t level = 0; level < 7; level++) fill_level(store, level, (gr_color){{(float)level}});
    probe p = {.ddx = {4.0f / 64}, .ddy = {0, 1.0f / 32}};
    gr_texture_binding b = trilinear();
    cr_expect_eq(look_up(store, b, p).f[0], 2);
    b.sampler.lod_bias = 0.25f;
    p.lod.f[0] = 1;
    cr_expect_eq(look_up(store, b, p).f[0], 3.25f);
    cr_expect_eq(look_up(store, b, at_lod(0, 0, 0, 1)).f[0], 1.25f);
    b.first_level = 1;
    cr_expect_eq(look_up(store, b, p).f[0], 3.25f, "a smaller first level has a lower level of detail");
    b.sampler.min_lod = 3.5f;
    cr_expect_eq(look_up(store, b, p).f[0], 4.5f);
    b.sampler.has_max_lod = true;
    b.sampler.max_lod = 1.5f;
    b.sampler.min_lod = 0;
    cr_expect_eq(look_up(store, b, p).f[0], 2.5f);
    b.level_count = 2;
    cr_expect_eq(look_up(store, b, p).f[0], 2);
    p.kind = GR_LOOKUP_QUERY_LOD;
    cr_expect(color_is(look_up(store, b, p), 1, 2.25f, 0, 0));
    b.sampler.mip_filter = GR_MIP_NONE;
    cr_expect_eq(look_up(store, b, at_lod(0, 0, 0, 1)).f[0], 1);
    gr_store_destroy(store);
}

/* Each texel holds its own direction, so a wrong face, flip or neighbour shows as a wrong direction. */
Test(sample, a_cube_is_oriented_as_specified_and_continuous_at_seams) {
    gr_store *store = make_store((gr_texture_desc){16, 16, 12, GR_TEXTURE_CUBE_ARRAY, .format = GR_FORMAT_RGBA32F});
    for (uint32_t i = 0; i < 12 * 256; i++) {
        uint32_t x = i % 16, y = i / 16 % 16, slice = i / 256, cube = slice / 6;
        float s = (x + 0.5f) / 8 - 1, t = (y + 0.5f) / 8 - 1;
        const float faces[6][3] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}};
        const float *v = faces[slice % 6];
        put_texel(store, 0, x, y, slice, (gr_color){{v[0], v[1], v[2], (float)cube}});
    }
    gr_texture_binding binding = trilinear();
    binding.sampler.seamless = true;
    rng r = {4};
    for (int i = 0; i < 3000; i++) {
        probe p = {.kind = GR_LOOKUP_LOD, .at.f[3] = (float)(i % 2)};
        for (int k = 0; k < 3; k++) p.at.f[k] = gr_clamp_float(rng_float(&r, -1.5f, 1.5f), -1, 1);
        p.at.f[i % 3] = p.at.f[i % 3] < 0 ? -1 : 1;
        gr_color got = look_up(store, binding, p);
        /* On an edge the texels either side are 1/16 short of it in turn; at a corner, two of three are. */
        for (int c = 0; c < 4; c++)
            if (!(fabsf(got.f[c] - p.at.f[c]) < 0.044f)) cr_assert_fail("%d: %g for %g", i, got.f[c], p.at.f[c]);
    }
    cr_expect(color_is(look_up(store, binding, at_lod(1, 0, 1, 0)), 31.0f / 32, 0, 31.0f / 32, 0));
    binding.sampler.seamless = false;
    cr_expect(color_is(look_up(store, binding, at_lod(1, 0, 1, 0)), 15.0f / 16, 0, 1, 0));
    gr_store_destroy(store);
}

Test(sample, comparisons_are_reference_op_texel_and_are_filtered) {
    gr_store *store = make_store((gr_texture_desc){.width = 2, .height = 1, .format = GR_FORMAT_D24S8});
    put_texel(store, 0, 0, 0, 0, (gr_color){{0.5f}});
    put_texel(store, 0, 1, 0, 0, (gr_color){{0.75f}});
    gr_texture_binding binding = trilinear();
    for (uint32_t outcomes = 0; outcomes < 8; outcomes++) {
        binding.sampler.compare = GR_COMPARE_NEVER + outcomes;
        for (uint32_t k = 0; k < 3; k++) {
            probe p = {.kind = GR_LOOKUP_LOD, .at = {{0.25f}}, .reference = 0.25f * (float)(k + 1)};
            cr_expect(color_is(look_up(store, binding, p), (float)(outcomes >> k & 1), 0, 0, 1));
        }
    }
    binding.sampler.compare = GR_COMPARE_LESS_EQUAL;
    cr_expect_eq(look_up(store, binding, (probe){.kind = GR_LOOKUP_LOD, .at = {{0.375f}}, .reference = 0.6f}).f[0],
                 0.25f);
    cr_expect(color_is(look_up(store, binding, (probe){.kind = GR_LOOKUP_GATHER, .at = {{0.5f}}, .reference = 0.6f}), 0,
                       1, 1, 0));
    binding.sampler.address[0] = GR_ADDRESS_BORDER;
    binding.sampler.border.f[0] = 1;
    cr_expect_eq(look_up(store, binding, (probe){.kind = GR_LOOKUP_LOD, .at = {{0}}, .reference = 0.6f}).f[0], 0.5f);
    gr_store_destroy(store);
}

static bool integers_are(gr_color c, int32_t r, int32_t g, int32_t b, int32_t a) {
    return c.i[0] == r && c.i[1] == g && c.i[2] == b && c.i[3] == a;
}

Test(sample, gather_fetch_and_size) {
    gr_store *store =
        make_store((gr_texture_desc){4, 2, 3, GR_TEXTURE_2D_ARRAY, .format = GR_FORMAT_RG16_SINT, .levels = 2});
    for (int32_t i = 0; i < 24; i++) put_texel(store, 0, i % 4, i / 4 % 2, i / 8, (gr_color){.i = {i, -i}});
    put_texel(store, 1, 1, 0, 2, (gr_color){.i = {70, 80}});
    gr_texture_binding b = trilinear();
    cr_expect(
        integers_are(look_up(store, b, (probe){.kind = GR_LOOKUP_GATHER, .at = {{0.5f, 0.5f, 1}}, .component = 1}), -13,
                     -14, -10, -9));
    cr_expect(integers_are(look_up(store, b, at_lod(0.45f, 0.55f, 9, 0)), 21, -21, 0, 1), "integers are not filtered");
    cr_expect(integers_are(
        look_up(store, b, (probe){.kind = GR_LOOKUP_FETCH, .at.i = {2, 0, 2}, .lod.i = {1}, .offset = {-1}}), 70, 80, 0,
        1));
    static const int32_t outside[][4] = {{4, 0, 0, 0}, {-1, 0, 0, 0}, {0, 1, 0, 1}, {0, 0, 3, 0}, {0, 0, 0, 2}};
    for (size_t i = 0; i < GR_COUNT_OF(outside); i++) {
        probe p = {
            .kind = GR_LOOKUP_FETCH, .at.i = {outside[i][0], outside[i][1], outside[i][2]}, .lod.i = {outside[i][3]}};
        cr_expect(integers_are(look_up(store, b, p), 0, 0, 0, 0));
    }
    cr_expect(integers_are(look_up(store, b, (probe){.kind = GR_LOOKUP_SIZE, .lod.i = {1}}), 2, 1, 3, 2));
    cr_expect(integers_are(look_up(store, b, (probe){.kind = GR_LOOKUP_SIZE, .lod.i = {2}}), 0, 0, 0, 2));
    gr_store_destroy(store);
}

Test(sample, fetch_reads_one_sample_of_a_multisampled_texture) {
    gr_store *store = make_store((gr_texture_desc){.width = 2, .height = 2, .format = GR_FORMAT_R8_UINT, .samples = 4});
    for (uint8_t sample = 0; sample < 4; sample++) gr_level_row(store->levels, 1, 0, sample)[1] = 10 + sample;
    for (int32_t sample = 0; sample < 5; sample++) {
        probe p = {.kind = GR_LOOKUP_FETCH, .at.i = {1, 1}, .lod.i = {sample}};
        cr_expect_eq(look_up(store, trilinear(), p).i[0], sample < 4 ? 10 + sample : 0);
    }
    gr_store_destroy(store);
}

Test(sample, an_empty_slot_is_opaque_black_of_no_size) {
    cr_expect(color_is(look_up(NULL, trilinear(), (probe){.kind = GR_LOOKUP_SAMPLE}), 0, 0, 0, 1));
    cr_expect(integers_are(look_up(NULL, trilinear(), (probe){.kind = GR_LOOKUP_SIZE}), 0, 0, 0, 0));
}
