/* The fixed-point transform, painter's order and scopes. */
#include "canvas.h"
#include "support/scopes.h"

#include <goldrast/capture.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

TestSuite(options, .init = canvas_open, .fini = canvas_close);

static bool said(const char *text) { return strstr(gr_d3d9_device_message(canvas), text); }

static void use_painter(void) {
    gr_d3d9_set_options(canvas, &(gr_d3d9_options){.painter_order = true});
    canvas_state(D3DRS_ZENABLE, FALSE);
}

static void fill_at(float z, D3DCOLOR color) {
    canvas_transform(D3DTS_WORLD, canvas_translation(0, 0, z));
    canvas_fill(0, color);
}

static void fill_screen(D3DCOLOR color) {
    const canvas_screen_vertex corners[] = {{-1, -1, 0, 1, color}, {99, -1, 0, 1, color}, {-1, 99, 0, 1, color}};
    canvas_draw(D3DPT_TRIANGLELIST, 1, corners);
}

Test(options, the_nearest_origin_is_drawn_last_and_equals_keep_their_order) {
    use_painter();
    fill_at(0.25f, RED);
    fill_at(0.25f, GREEN);
    fill_at(0.5f, BLUE);
    EXPECT_MIDDLE(GREEN, 0);
}

Test(options, a_right_handed_camera_looks_along_minus_z) {
    use_painter();
    canvas_transform(D3DTS_PROJECTION, (D3DMATRIX){.m = {{1}, {0, 1}, {0, 0, -0.5f, -1}, {0}}});
    canvas_transform(D3DTS_VIEW, canvas_translation(0, 0, -5));
    fill_at(3, GREEN);
    fill_at(-3, RED);
    EXPECT_MIDDLE(GREEN, 0);
}

Test(options, the_first_use_of_a_texture_does_not_end_a_run) {
    use_painter();
    fill_at(0.25f, GREEN);
    canvas_texture(0, D3DFMT_A8R8G8B8, 1, 1, &(D3DCOLOR){RED}, sizeof(D3DCOLOR));
    fill_at(0.5f, WHITE);
    EXPECT_MIDDLE(GREEN, 0);
}

Test(options, a_pretransformed_draw_keeps_its_place_unless_it_is_given_a_depth) {
    use_painter();
    fill_at(0.25f, RED);
    fill_screen(BLUE);
    fill_at(0.5f, GREEN);
    EXPECT_MIDDLE(GREEN, 0);

    fill_at(0.25f, RED);
    gr_d3d9_set_sort_depth(canvas, &(float){0.3f});
    fill_screen(BLUE);
    gr_d3d9_set_sort_depth(canvas, NULL);
    fill_at(0.5f, GREEN);
    EXPECT_MIDDLE(RED, 1);
}

/* A scale of 1.4 steps of 16.16 rounds to 1, so 16,384 lands on 0.25, where floats give 0.35. */
static int covered_by_coarse_scale(float right) {
    const canvas_vertex corners[] = {{0, -1, 0, RED}, {0, 1, 0, RED}, {right, -1, 0, RED}, {right, 1, 0, RED}};
    IDirect3DVertexBuffer9 *buffer;
    void *data;
    CANVAS(CreateVertexBuffer, sizeof corners, 0, 0, D3DPOOL_MANAGED, &buffer, NULL);
    cr_assert(SUCCEEDED(IDirect3DVertexBuffer9_Lock(buffer, 0, 0, &data, 0)));
    memcpy(data, corners, sizeof corners);
    IDirect3DVertexBuffer9_Unlock(buffer);
    canvas_clear();
    canvas_transform(D3DTS_WORLD, (D3DMATRIX){.m = {{1.4f / 65536}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}}});
    CANVAS(SetFVF, D3DFVF_XYZ | D3DFVF_DIFFUSE);
    CANVAS(SetStreamSource, 0, buffer, 0, sizeof *corners);
    CANVAS(DrawPrimitive, D3DPT_TRIANGLESTRIP, 0, 2);
    IDirect3DVertexBuffer9_Release(buffer);
    return canvas_count(RED) / CANVAS_SIZE;
}

Test(options, the_fixed_transform_has_sixteen_fraction_bits) {
    cr_expect_eq(covered_by_coarse_scale(16384), 6);
    gr_d3d9_set_options(canvas, &(gr_d3d9_options){.fixed_transform = true});
    cr_expect_eq(covered_by_coarse_scale(16384), 4);
    cr_expect_str_empty(gr_d3d9_device_message(canvas));
    cr_expect_eq(covered_by_coarse_scale(40000), 14);
    cr_expect(said("a position reaches 32768"));
}

Test(options, the_fixed_transform_applies_world_then_view_then_projection) {
    canvas_transform(D3DTS_WORLD, (D3DMATRIX){.m = {{0.5f, 0.25f}, {0, 0.5f}, {0, 0, 1}, {0.25f, 0, 1, 1}}});
    canvas_transform(D3DTS_VIEW, (D3DMATRIX){.m = {{0, 1}, {-1}, {0, 0, 1}, {0, 0.125f, 1, 1}}});
    canvas_transform(D3DTS_PROJECTION, (D3DMATRIX){.m = {{2}, {0, 1}, {0, 0, 1, 1}, {0, 0, -1, 0}}});
    canvas_fill(0, RED);
    cr_assert_gt(canvas_count(RED), 100);
    uint32_t in_floats = canvas_checksum();
    gr_d3d9_set_options(canvas, &(gr_d3d9_options){.fixed_transform = true});
    canvas_clear();
    canvas_fill(0, RED);
    cr_expect_eq(canvas_checksum(), in_floats);
    cr_expect_str_empty(gr_d3d9_device_message(canvas));
}

Test(options, a_draw_that_cannot_use_the_fixed_transform_says_why) {
    gr_d3d9_set_options(canvas, &(gr_d3d9_options){.fixed_transform = true});
    fill_screen(BLUE);
    cr_expect(said("pretransformed"));
    EXPECT_MIDDLE(BLUE, 0);

    const canvas_vertex corners[] = {{0}, {.x = -1, .y = -1}, {.x = -1, .y = 1}, {.x = 20000}};
    canvas_transform(D3DTS_VIEW, (D3DMATRIX){.m = {{2}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}}});
    CANVAS(SetFVF, D3DFVF_XYZ | D3DFVF_DIFFUSE);
    for (uint16_t last = 0; last <= 3; last += 3) {
        CANVAS(DrawIndexedPrimitiveUP, D3DPT_TRIANGLELIST, 0, 4, 1, (uint16_t[]){1, 2, last}, D3DFMT_INDEX16, corners,
               sizeof *corners);
        cr_expect_eq(said("clip space"), last == 3);
    }
    canvas_transform(D3DTS_WORLD, canvas_translation(20000, 0, 0));
    canvas_fill(0, RED);
    cr_expect(said("their product"));
    canvas_state(D3DRS_VERTEXBLEND, D3DVBF_0WEIGHTS);
    canvas_fill(0, RED);
    cr_expect(said("D3DRS_VERTEXBLEND"));
}

Test(options, those_of_a_later_release_are_refused) {
    gr_d3d9_options options = {.painter_order = true, .reserved = {1}};
    cr_expect_eq(gr_d3d9_set_options(canvas, &options), GR_ERR_UNSUPPORTED);
    cr_expect(strstr(gr_d3d9_device_message(canvas), "gr_d3d9_options.reserved"));
    gr_d3d9_get_options(canvas, &options);
    cr_expect_not(options.painter_order);

    gr_error error;
    cr_expect_eq(gr_d3d9_set_device_trace(canvas, &(gr_d3d9_trace_desc){.reserved = {1}}, &error), GR_ERR_UNSUPPORTED);
    cr_expect(strstr(error.message, "gr_d3d9_trace_desc.reserved"));
}

Test(options, the_environment_sets_those_of_a_new_device) {
    setenv("GOLDRAST_D3D9_TRANSFORM", "fixed", 1);
    setenv("GOLDRAST_D3D9_ORDER", "painter", 1);
    canvas_close();
    canvas_open();
    gr_d3d9_options options;
    gr_d3d9_get_options(canvas, &options);
    cr_expect(options.fixed_transform && options.painter_order);

    setenv("GOLDRAST_D3D9_ORDER", "yes", 1);
    IDirect3D9 *direct3d = Direct3DCreate9(D3D_SDK_VERSION);
    IDirect3DDevice9 *device;
    D3DPRESENT_PARAMETERS parameters = {.SwapEffect = D3DSWAPEFFECT_COPY, .Windowed = TRUE};
    cr_expect_eq(IDirect3D9_CreateDevice(direct3d, 0, D3DDEVTYPE_HAL, NULL, D3DCREATE_HARDWARE_VERTEXPROCESSING,
                                         &parameters, &device),
                 D3DERR_INVALIDCALL);
    cr_expect(strstr(gr_d3d9_message(direct3d), "GOLDRAST_D3D9_ORDER is \"yes\"; use submission or painter"));
    IDirect3D9_Release(direct3d);
}

Test(scopes, events_nest_in_the_device_scope_and_keep_a_sorted_run) {
    char path[] = "/tmp/goldrast-scopes-XXXXXX";
    cr_assert(close(mkstemp(path)) == 0 && setenv("GOLDRAST_CAPTURE", path, 1) == 0);
    canvas_open();
    unsetenv("GOLDRAST_CAPTURE");
    use_painter();
    cr_expect_eq(gr_d3d9_scope_begin(canvas, "world"), GR_OK);
    cr_expect_eq(D3DPERF_BeginEvent(0, (const WCHAR[]){'j', 0xe9, 0x20ac, 0xd83d, 0xde80, 0xd800, 0}), 0);
    fill_at(0.25f, GREEN);
    cr_expect(D3DPERF_EndEvent() == 0 && D3DPERF_EndEvent() == 0);
    fill_at(0.5f, RED);
    cr_expect_eq(gr_d3d9_scope_end(canvas), GR_OK);
    cr_expect_eq(gr_d3d9_scope_end(canvas), GR_ERR_INVALID);
    fill_at(0.75f, BLUE);
    EXPECT_MIDDLE(GREEN, 0);
    canvas_close();

    static const char *const paths[] = {"world/j\xc3\xa9\xe2\x82\xac\xf0\x9f\x9a\x80\xef\xbf\xbd", "world", ""};
    expect_draw_scopes(path, paths, 3);
    unlink(path);
}
