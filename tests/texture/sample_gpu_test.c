/* The sampler against values read back from an NVIDIA H200 through OpenGL. */
#include "sample_support.h"

#include <criterion/criterion.h>
#include <math.h>

/* Each texel of a 2x2 block lights one channel, so a result is the four weights. */
static void fill_with_markers(gr_store *store, uint32_t level) {
    for (uint32_t y = 0; y < store->levels[level].height; y++) {
        for (uint32_t x = 0; x < store->levels[level].width; x++) {
            gr_color color = {{0}};
            color.f[y % 2 * 2 + x % 2] = 1;
            put_texel(store, level, x, y, 0, color);
        }
    }
}

Test(sample_gpu, trilinear_weights_are_exact) {
    static const struct {
        float x, y, lod, weights[8]; /* in 256ths; x and y from the first texel's centre */
    } measured[] = {
        {1166, 2959, 72, {46, 57, 36, 45, 37, 1, 33, 1}},  {3058, 1752, 220, {5, 0, 29, 2, 27, 10, 132, 51}},
        {3065, 4053, 18, {192, 6, 39, 1, 9, 3, 4, 2}},     {364, 1270, 79, {3, 4, 72, 98, 33, 28, 10, 8}},
        {3994, 3384, 36, {29, 19, 103, 69, 13, 10, 7, 6}}, {2166, 2260, 59, {18, 16, 88, 75, 48, 1, 10, 0}},
        {1677, 1696, 232, {4, 5, 7, 8, 0, 14, 6, 212}},    {2212, 2040, 140, {41, 72, 1, 2, 95, 7, 35, 3}},
    };
    for (uint32_t level = 0; level < 2; level++) {
        gr_store *store = make_store((gr_texture_desc){16, 16, .format = GR_FORMAT_RGBA32F, .levels = 2});
        fill_with_markers(store, level);
        for (size_t i = 0; i < GR_COUNT_OF(measured); i++) {
            probe p = at_lod((measured[i].x + 128) / 4096, (measured[i].y + 128) / 4096, 0, measured[i].lod / 256);
            gr_color got = look_up(store, trilinear(), p);
            for (uint32_t c = 0; c < 4; c++)
                cr_expect_eq(got.f[c] * 256, measured[i].weights[4 * level + c], "row %zu", i);
        }
        gr_store_destroy(store);
    }
}

typedef struct measured_lod {
    float ddx[3], ddy[3]; /* texels */
    float lod;            /* 256ths */
} measured_lod;

static void check_lods(gr_texture_kind kind, uint32_t anisotropy, const measured_lod *rows, size_t count) {
    gr_store *store = make_store((gr_texture_desc){16, 16, kind == GR_TEXTURE_VOLUME ? 16 : 1, kind, .levels = 5});
    gr_texture_binding binding = trilinear();
    binding.sampler.max_anisotropy = anisotropy;
    for (size_t i = 0; i < count; i++) {
        probe p = {.kind = GR_LOOKUP_QUERY_LOD};
        for (int k = 0; k < 3; k++) {
            p.ddx[k] = rows[i].ddx[k] / 16;
            p.ddy[k] = rows[i].ddy[k] / 16;
        }
        cr_expect_float_eq(look_up(store, binding, p).f[1] * 256, rows[i].lod, 1, "row %zu", i);
    }
    gr_store_destroy(store);
}

Test(sample_gpu, the_level_of_detail_is_within_a_256th) {
    static const measured_lod flat[] = {
        {{-7.1225f, 0.0423f}, {-0.4815f, -1.7899f}, 726}, {{5.4404f, -6.8184f}, {-5.4367f, -5.2599f}, 798},
        {{-0.0645f, 2.6124f}, {-7.0140f, -5.9440f}, 813}, {{-2.4862f, 3.8826f}, {-6.7225f, 3.9955f}, 777},
        {{7.0532f, 3.9624f}, {-7.7028f, -6.1866f}, 933},  {{-4.9113f, -0.1253f}, {-6.3938f, 5.6777f}, 815},
    };
    static const measured_lod anisotropic[] = {
        {{-28.4900f, 0.1691f}, {-1.9261f, -7.1596f}, 727},
        {{21.7616f, -27.2735f}, {-21.7469f, -21.0397f}, 1259},
        {{-0.2578f, 10.4496f}, {-28.0559f, -23.7759f}, 780},
        {{-9.9447f, 15.5304f}, {-26.8901f, 15.9821f}, 763},
    };
    static const measured_lod volume[] = {
        {{-2.3242f, -3.2177f, -1.6554f}, {5.0314f, 5.6198f, -7.8708f}, 887},
        {{-2.0460f, 3.7370f, -0.5363f}, {-5.5329f, 4.1609f, -4.6717f}, 776},
        {{3.3728f, 2.7185f, -5.2747f}, {0.5701f, -3.2597f, -5.2945f}, 781},
        {{7.4450f, -4.5299f, -5.3960f}, {-6.2714f, -1.9471f, 5.2548f}, 930},
    };
    check_lods(GR_TEXTURE_2D, 1, flat, GR_COUNT_OF(flat));
    check_lods(GR_TEXTURE_2D, 16, anisotropic, GR_COUNT_OF(anisotropic));
    check_lods(GR_TEXTURE_VOLUME, 1, volume, GR_COUNT_OF(volume));
}

Test(sample_gpu, the_level_of_detail_across_the_edge_of_a_cube) {
    static const struct {
        float at[3], ddx[3], ddy[3], lod;
    } measured[] = {
        {{0.173526f, 0.908372f, -1.000000f},
         {0.010495f, -0.041444f, -0.060039f},
         {-0.025144f, 0.060849f, 0.044622f},
         986},
        {{-1.000000f, -0.995978f, 0.380626f},
         {0.052136f, 0.039399f, 0.032046f},
         {-0.013614f, 0.026851f, 0.050925f},
         745},
        {{1.000000f, 0.077146f, 0.982065f}, {0.041868f, 0.062013f, 0.055783f}, {0.000752f, -0.039006f, 0.029934f}, 760},
        {{0.944838f, -1.000000f, -0.640533f},
         {0.043125f, 0.016426f, -0.051980f},
         {-0.026616f, 0.020054f, -0.039571f},
         863},
    };
    gr_store *store = make_store((gr_texture_desc){256, 256, .kind = GR_TEXTURE_CUBE, .format = GR_FORMAT_R8});
    for (size_t i = 0; i < GR_COUNT_OF(measured); i++) {
        probe p = {.kind = GR_LOOKUP_QUERY_LOD};
        memcpy(p.at.f, measured[i].at, sizeof p.ddx);
        memcpy(p.ddx, measured[i].ddx, sizeof p.ddx);
        memcpy(p.ddy, measured[i].ddy, sizeof p.ddy);
        cr_expect_float_eq(look_up(store, trilinear(), p).f[1] * 256, measured[i].lod, 2, "row %zu", i);
    }
    gr_store_destroy(store);
}

/* A white column, seen from each quarter texel to its right through a footprint one texel high. */
Test(sample_gpu, anisotropic_taps_are_within_a_256th) {
    static const struct {
        float width, response[15];
    } measured[] = {
        {1.25f, {204, 192, 128, 64, 26}},
        {2.0f, {128, 128, 128, 96, 64, 32}},
        {2.5f, {102, 102, 102, 83, 64, 45, 26, 20, 13, 6}},
        {4.5f, {57, 57, 57, 57, 57, 57, 57, 46, 36, 25, 14, 11, 7, 4}},
    };
    gr_store *store = make_store((gr_texture_desc){32, 32, .format = GR_FORMAT_R32F, .levels = 6});
    for (uint32_t y = 0; y < 32; y++) put_texel(store, 0, 0, y, 0, (gr_color){{1}});
    gr_texture_binding binding = trilinear();
    binding.sampler.max_anisotropy = 16;
    for (size_t i = 0; i < GR_COUNT_OF(measured); i++) {
        for (int k = 0; k < 15; k++) {
            probe p = {.at = {{(0.5f + (float)k / 4) / 32}}, .ddx = {measured[i].width / 32}, .ddy = {0, 1.0f / 32}};
            cr_expect_float_eq(look_up(store, binding, p).f[0] * 256, measured[i].response[k], 1, "row %zu, %d", i, k);
        }
    }
    gr_store_destroy(store);
}

Test(sample_gpu, ties_between_faces_layers_and_levels) {
    gr_store *cube =
        make_store((gr_texture_desc){2, 2, .kind = GR_TEXTURE_CUBE, .format = GR_FORMAT_R32F, .levels = 2});
    gr_store *array = make_store((gr_texture_desc){1, 1, 4, GR_TEXTURE_2D_ARRAY, .format = GR_FORMAT_R32F});
    for (uint32_t i = 0; i < 24; i++) {
        uint32_t face = i / 4;
        put_texel(cube, 0, i % 2, i / 2 % 2, face, (gr_color){{(float)face}});
    }
    fill_level(cube, 1, (gr_color){{9}});
    for (uint32_t layer = 0; layer < 4; layer++) put_texel(array, 0, 0, 0, layer, (gr_color){{(float)layer}});
    gr_texture_binding binding = {.sampler.mip_filter = GR_MIP_NEAREST};
    static const float faces[][4] = {{1, 1, 1, 4},  {-1, 1, -1, 5}, {1, -1, 0, 3},
                                     {-1, 1, 0, 2}, {1, 0, -1, 5},  {0, 0, 0, 4}};
    for (size_t i = 0; i < GR_COUNT_OF(faces); i++)
        cr_expect_eq(look_up(cube, binding, at_lod(faces[i][0], faces[i][1], faces[i][2], 0)).f[0], faces[i][3]);
    static const float layers[] = {0, 0, 0, 0, 1, 2, 2, 2, 3, 3, 3};
    for (size_t i = 0; i < GR_COUNT_OF(layers); i++)
        cr_expect_eq(look_up(array, binding, at_lod(0, 0, (float)i / 2 - 1, 0)).f[0], layers[i]);
    cr_expect_eq(look_up(cube, binding, at_lod(1, 0, 0, 0.499f)).f[0], 0);
    cr_expect_eq(look_up(cube, binding, at_lod(1, 0, 0, 0.5f)).f[0], 9);
    gr_store_destroy(cube);
    gr_store_destroy(array);
}

Test(sample_gpu, coordinates_and_texels_that_are_not_numbers) {
    gr_store *store = make_store((gr_texture_desc){.width = 4, .height = 1, .format = GR_FORMAT_R32F});
    for (uint32_t x = 0; x < 4; x++) put_texel(store, 0, x, 0, 0, (gr_color){{(float)x + 1}});
    static const float coords[] = {NAN, INFINITY, -INFINITY, 1e30f};
    static const float measured[][4] = {
        [GR_ADDRESS_REPEAT] = {2.5f, 2.5f, 2.5f, 2.5f},
        [GR_ADDRESS_MIRROR] = {1, 1, 1, 1},
        [GR_ADDRESS_CLAMP] = {1, 4, 1, 4},
        [GR_ADDRESS_BORDER] = {0.5f, 0, 0, 0},
        [GR_ADDRESS_MIRROR_ONCE] = {1, 4, 4, 4},
    };
    gr_texture_binding binding = trilinear();
    for (gr_address mode = 0; mode < GR_COUNT_OF(measured); mode++) {
        binding.sampler.address[0] = mode;
        for (int i = 0; i < 4; i++)
            cr_expect_eq(look_up(store, binding, at_lod(coords[i], 0.5f, 0, 0)).f[0], measured[mode][i]);
    }
    put_texel(store, 0, 1, 0, 0, (gr_color){{NAN}});
    cr_expect_eq(look_up(store, binding, at_lod(0.125f, 0.5f, 0, 0)).f[0], 1, "a texel of no weight is not read");
    cr_expect(isnan(look_up(store, binding, at_lod(0.25f, 0.5f, 0, 0)).f[0]));
    gr_store_destroy(store);
}
