#include "canvas.h"

#include <math.h>

static void set_up(void) {
    canvas_open();
    canvas_state(D3DRS_FOGENABLE, TRUE);
    canvas_state(D3DRS_FOGCOLOR, 0x000000ff);
    canvas_state(D3DRS_ZFUNC, D3DCMP_ALWAYS);
    canvas_float_state(D3DRS_FOGSTART, 0.1f);
    canvas_float_state(D3DRS_FOGEND, 2.5f);
    canvas_float_state(D3DRS_FOGDENSITY, 0.8f);
}

TestSuite(fixed_fog, .init = set_up, .fini = canvas_close);

static const D3DMATRIX perspective = {.m = {{2, 0, 0, 0}, {0, 2, 0, 0}, {0, 0, 1, 1}, {0, 0, -1, 0}}};

/* Red under blue fog. */
static D3DCOLOR with_factor(double f) { return canvas_pack((double[]){f, 0, 1 - f, 1}); }

static D3DCOLOR fogged(DWORD mode, double d) {
    return with_factor(mode == D3DFOG_LINEAR ? (2.5 - d) / 2.4
                       : mode == D3DFOG_EXP  ? exp(-0.8 * d)
                                             : exp(-0.64 * d * d));
}

static void fill_screen(float z, float rhw) {
    const canvas_screen_vertex corners[] = {{0, 0, z, rhw, RED}, {64, 0, z, rhw, RED}, {0, 64, z, rhw, RED}};
    canvas_draw(D3DPT_TRIANGLELIST, 1, corners);
}

Test(fixed_fog, vertex_fog_goes_by_camera_depth_or_range) {
    canvas_transform(D3DTS_PROJECTION, canvas_translation(0, 0, 1));
    for (DWORD mode = D3DFOG_EXP; mode <= D3DFOG_LINEAR; mode++) {
        canvas_state(D3DRS_FOGVERTEXMODE, mode);
        for (int range = 0; range < 2; range++) {
            canvas_state(D3DRS_RANGEFOGENABLE, range);
            canvas_fill(-0.5f, RED);
            EXPECT_MIDDLE(fogged(mode, range ? 1.5 : 0.5), mode);
        }
    }
}

Test(fixed_fog, table_fog_goes_by_z_or_w_as_the_projection_says) {
    canvas_state(D3DRS_FOGVERTEXMODE, D3DFOG_LINEAR); /* table fog wins */
    for (DWORD mode = D3DFOG_EXP; mode <= D3DFOG_LINEAR; mode++) {
        canvas_state(D3DRS_FOGTABLEMODE, mode);
        canvas_transform(D3DTS_PROJECTION, canvas_translation(0, 0, -1.25f));
        canvas_fill(2, RED);
        EXPECT_MIDDLE(fogged(mode, 0.75), mode);
        fill_screen(0.4f, 0.625f);
        EXPECT_MIDDLE(fogged(mode, 0.4), mode);

        canvas_transform(D3DTS_PROJECTION, perspective);
        canvas_fill(2, RED);
        EXPECT_MIDDLE(fogged(mode, 2), mode);
        fill_screen(0.4f, 0.625f);
        EXPECT_MIDDLE(fogged(mode, 1.6), mode);
    }
}

Test(fixed_fog, table_fog_sees_a_pretransformed_z_beyond_one) {
    canvas_state(D3DRS_FOGTABLEMODE, D3DFOG_LINEAR);
    canvas_state(D3DRS_ZENABLE, D3DZB_FALSE);
    fill_screen(2, 0);
    EXPECT_MIDDLE(fogged(D3DFOG_LINEAR, 2), 0);
}

Test(fixed_fog, with_no_mode_the_factor_is_specular_alpha_or_one) {
    const D3DCOLOR colors[2] = {RED, 0x33000000};
    canvas_fill_with(D3DFVF_XYZ | D3DFVF_DIFFUSE | D3DFVF_SPECULAR, 0.9f, colors, sizeof colors);
    EXPECT_MIDDLE(with_factor(0.2), 0);
    canvas_fill(0.9f, RED);
    EXPECT_MIDDLE(RED, 1);
    canvas_clear();
    canvas_state(D3DRS_FOGVERTEXMODE, D3DFOG_LINEAR); /* not for pretransformed vertices */
    fill_screen(0.9f, 1);
    EXPECT_MIDDLE(RED, 2);
}

Test(fixed_fog, equal_start_and_end) {
    canvas_float_state(D3DRS_FOGSTART, 0.5f);
    canvas_float_state(D3DRS_FOGEND, 0.5f);
    canvas_state(D3DRS_FOGVERTEXMODE, D3DFOG_LINEAR);
    canvas_fill(0.25f, RED);
    EXPECT_MIDDLE(BLUE, 0);
    canvas_state(D3DRS_FOGTABLEMODE, D3DFOG_LINEAR);
    canvas_fill(0.25f, RED);
    EXPECT_MIDDLE(RED, 1);
    canvas_fill(0.75f, RED);
    EXPECT_MIDDLE(BLUE, 2);
}
