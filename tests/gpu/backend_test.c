/* The back end of this machine, below the shared layer. */
#include "gpu/backend.h"
#include "texture/format.h"

#include <criterion/criterion.h>
#include <stdlib.h>

#ifdef GR_WITH_METAL
static const gr_gpu_backend *const api = &gr_metal_backend;
#else
static const gr_gpu_backend *const api = &gr_vulkan_backend;
#endif

static gr_gpu_device *device;
static gr_gpu_limits limits;
static gr_error error;

static void finish(void) { cr_assert_eq(api->finish(device, NULL, 0, &error), GR_OK, "%s", error.message); }

static gr_gpu_texture *make_texture(gr_format format, gr_texture_kind kind, uint32_t side, uint32_t depth) {
    gr_gpu_texture *texture = api->make_texture(
        device,
        &(gr_texture_desc){
            .width = side, .height = side, .depth = depth, .kind = kind, .format = format, .levels = 1, .samples = 1});
    if (!texture) finish();
    return texture;
}

/* A clear of each channel must give the bytes that our own table gives, which shows any channel out of place. */
static void check_layout(gr_format format, gr_gpu_buffer *buffer, const uint8_t *bytes) {
    const gr_format_info *info = &gr_formats[format];
    gr_gpu_texture *texture = make_texture(format, GR_TEXTURE_2D, 4, 1);
    gr_gpu_view *view =
        api->make_view(device, &(gr_gpu_view_desc){texture, GR_TEXTURE_2D, 0, 1, 0, 1, GR_GPU_TARGET, false});
    for (int c = 0; c < 4; c++) {
        gr_color color = {0};
        color.u[c] = gr_format_is_integer(info) ? 1 : gr_float_bits(1.0f);
        api->begin_pass(
            device, &(gr_gpu_pass){
                        .color = {view}, .width = 4, .height = 4, .samples = 1, .cleared = 1, .clear_color = {color}});
        api->end_pass(device);
        api->download(device, &(gr_gpu_copy){.texture = texture, .box = {1, 2, 0, 1, 1, 1}, .buffer = buffer});
        finish();
        uint8_t expected[16];
        gr_texel_pack(info, color, false, expected);
        cr_expect_arr_eq(bytes, expected, info->bytes, "%s, channel %d", info->name, c);
    }
    api->free_view(device, view);
    api->free_texture(device, texture);
}

static void check_layouts(void) {
    void *bytes;
    gr_gpu_buffer *buffer = api->make_buffer(device, 16, &bytes);
    cr_assert(limits.formats[GR_FORMAT_BGRA8][1] & GR_GPU_TARGET);
    for (gr_format format = 0; format < GR_FORMAT_COUNT; format++)
        if (limits.formats[format][0] & GR_GPU_TARGET && !gr_formats[format].depth) check_layout(format, buffer, bytes);
    api->free_buffer(device, buffer);
}

static void check_slices_become_layers(void) {
    uint8_t *bytes;
    gr_gpu_buffer *buffer = api->make_buffer(device, 128, (void **)&bytes);
    gr_gpu_texture *volume = make_texture(GR_FORMAT_R8, GR_TEXTURE_VOLUME, 4, 4);
    gr_gpu_texture *array = make_texture(GR_FORMAT_R8, GR_TEXTURE_2D_ARRAY, 4, 3);
    for (int i = 0; i < 64; i++) bytes[i] = (uint8_t)i;
    api->upload(device, &(gr_gpu_copy){.texture = volume, .box = {0, 0, 0, 4, 4, 4}, .buffer = buffer});
    api->copy_texture(device, volume, 0, (gr_box){1, 2, 2, 2, 1, 2}, array, 0, (uint32_t[]){2, 3, 1});
    api->download(device, &(gr_gpu_copy){.texture = array, .box = {2, 3, 1, 2, 1, 2}, .buffer = buffer, .offset = 64});
    finish();
    cr_expect_arr_eq(bytes + 64, ((uint8_t[]){41, 42, 57, 58}), 4);
    api->free_texture(device, volume);
    api->free_texture(device, array);
    api->free_buffer(device, buffer);
}

/* More than the 4,096 allocations that a driver need allow; half are made again in the holes of the others. */
static void check_many_buffers(void) {
    enum { COUNT = 5000 };
    static gr_gpu_buffer *buffers[COUNT];
    static uint8_t *bytes[COUNT];
    for (int step = 1; step <= 2; step++) {
        for (int i = 0; i < COUNT && step == 2; i += step) api->free_buffer(device, buffers[i]);
        for (int i = 0; i < COUNT; i += step) {
            if (!(buffers[i] = api->make_buffer(device, 1 + i, (void **)&bytes[i]))) finish();
            memset(bytes[i], i, 1 + i);
        }
    }
    int spoiled = 0;
    for (int i = 0; i < COUNT; i++) {
        spoiled += bytes[i][0] != (uint8_t)i || bytes[i][i] != (uint8_t)i;
        api->free_buffer(device, buffers[i]);
    }
    cr_expect_eq(spoiled, 0);
}

static void check_refusal(void) {
    cr_expect_null(api->make_texture(device, &(gr_texture_desc){.width = 4,
                                                                .height = 4,
                                                                .depth = 1,
                                                                .kind = GR_TEXTURE_2D,
                                                                .format = GR_FORMAT_B2G3R3,
                                                                .levels = 1,
                                                                .samples = 1}));
    cr_expect_eq(api->finish(device, NULL, 0, &error), GR_ERR_UNSUPPORTED);
    cr_expect(strstr(error.message, "b2g3r3"), "%s", error.message);
    finish();
}

Test(backend, keeps_and_moves_texels) {
    if (api->open(&device, &limits, &error) != GR_OK) cr_skip_test("%s", error.message);
    check_layouts();
    check_slices_become_layers();
    check_many_buffers();
    check_refusal();
    api->close(device);
}

#if defined(GR_WITH_VULKAN) && !defined(GR_WITH_METAL)
Test(backend, vulkan_obeys_its_variables) {
    setenv("GOLDRAST_VULKAN_VALIDATE", "yes", 1);
    cr_expect_eq(api->open(&device, &limits, &error), GR_ERR_INVALID);
    setenv("GOLDRAST_VULKAN_VALIDATE", "1", 1);
    if (api->open(&device, &limits, &error) != GR_OK) cr_skip_test("%s", error.message);

    /* Vulkan forbids a view of more levels than there are. */
    gr_gpu_texture *texture = make_texture(GR_FORMAT_R8, GR_TEXTURE_2D, 4, 1);
    finish();
    api->free_view(
        device, api->make_view(device, &(gr_gpu_view_desc){texture, GR_TEXTURE_2D, 0, 2, 0, 1, GR_GPU_SAMPLED, false}));
    cr_expect_eq(api->finish(device, NULL, 0, &error), GR_ERR_INVALID);
    cr_expect(strstr(error.message, "VUID-"), "%s", error.message);
    api->free_texture(device, texture);
    api->close(device);

    setenv("GOLDRAST_VULKAN_VALIDATE", "0", 1);
    setenv("GOLDRAST_VULKAN_DEVICE", "no such GPU", 1);
    cr_expect_eq(api->open(&device, &limits, &error), GR_ERR_INVALID);
    cr_expect(strstr(error.message, "0 is "), "%s", error.message);
}
#endif
