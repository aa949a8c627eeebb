/* A program that sets a member of a later release gets an error that names the struct. */
#include "support/rig.h"

#include <goldrast/guest.h>

#include <string.h>

static rig r;
static gr_error error;

static void open_rig(void) { r = rig_open(GR_ISA_DEFAULT, GR_FORMAT_RGBA8, RIG_NO_DEPTH, 1); }
static void close_rig(void) { rig_close(&r); }

TestSuite(reserved, .init = open_rig, .fini = close_rig);

static void expect_named(gr_status status, const char *message, const char *type) {
    cr_expect_eq(status, GR_ERR_UNSUPPORTED, "%s: got %s (%s)", type, gr_status_name(status), message);
    cr_expect_not_null(strstr(message, type), "\"%s\" lacks \"%s\"", message, type);
}

/* Makes the call with the top bit set in each reserved word of `value` in turn. */
#define EXPECT_REFUSED(type, value, call, message)                                                                     \
    for (size_t word = 0; word < sizeof(value).reserved / sizeof(uint64_t); word++) {                                  \
        (value).reserved[word] = (uint64_t)1 << 63;                                                                    \
        gr_status status = call;                                                                                       \
        expect_named(status, message, #type ".reserved");                                                              \
        (value).reserved[word] = 0;                                                                                    \
    }
#define BY_CONTEXT(type, value, call) EXPECT_REFUSED(type, value, call, gr_context_message(r.context))
#define BY_ERROR(type, value, call) EXPECT_REFUSED(type, value, call, error.message)

Test(reserved, objects) {
    gr_context_desc context = {0};
    gr_buffer_desc buffer = {.size = 4};
    gr_texture_desc texture = {.width = 1, .height = 1};
    gr_shader_desc shader = {0};
    BY_ERROR(gr_context_desc, context, gr_context_create(&context, &(gr_context *){NULL}, &error));
    BY_CONTEXT(gr_buffer_desc, buffer, gr_buffer_create(r.context, &buffer, &(gr_buffer){0}));
    BY_CONTEXT(gr_texture_desc, texture, gr_texture_create(r.context, &texture, &(gr_texture){0}));
    BY_CONTEXT(gr_shader_desc, shader, gr_shader_create(r.context, &shader, &(gr_shader){0}));
}

static gr_status create_with(const gr_lookup *lookup) {
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    gr_ir_lookup(ir, lookup, (gr_value[4]){0});
    gr_status status = gr_shader_create(r.context, &(gr_shader_desc){.ir = ir}, &(gr_shader){0});
    gr_ir_destroy(ir);
    return status;
}

Test(reserved, a_lookup_fails_its_shader) {
    gr_lookup lookup = {0};
    BY_CONTEXT(gr_lookup, lookup, create_with(&lookup));
    RIG_CALL(&r, create_with(&lookup));
}

static gr_shader reader_of_a_texture_and_an_image(void) {
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    gr_value texel[4], zero = gr_ir_bits(ir, 0);
    gr_ir_lookup(ir, &(gr_lookup){0}, texel);
    gr_ir_output(ir, 0, texel[0]);
    gr_ir_image_load(ir, 0, (gr_value[]){zero, zero, zero}, texel);
    gr_ir_output(ir, 1, texel[0]);
    return rig_shader(&r, ir);
}

Test(reserved, a_draw_and_all_that_it_holds) {
    gr_vertex_stream stream = {0};
    gr_vertex_attribute attribute = {.components = 4};
    gr_texture_binding texture = {0};
    gr_image_binding image = {0};
    gr_draw_desc draw = {.framebuffer = r.framebuffer, .streams = &stream, .attributes = &attribute};
    draw.stream_count = draw.attribute_count = 1;
    draw.fragment =
        (gr_stage_desc){.shader = reader_of_a_texture_and_an_image(), .textures = &texture, .images = &image};
    draw.fragment.texture_count = draw.fragment.image_count = 1;
    BY_CONTEXT(gr_draw_desc, draw, gr_draw(r.context, &draw));
    BY_CONTEXT(gr_draw_desc, draw, gr_shade_vertices(r.context, &draw, &(gr_shaded_vertex){0}));
    BY_CONTEXT(gr_draw_desc, draw, gr_clip_vertices(r.context, &draw, 0, 0, 0, &(gr_clip_vertex){0}));
    BY_CONTEXT(gr_framebuffer, draw.framebuffer, gr_draw(r.context, &draw));
    BY_CONTEXT(gr_raster_state, draw.raster, gr_draw(r.context, &draw));
    BY_CONTEXT(gr_stage_desc, draw.vertex, gr_draw(r.context, &draw));
    BY_CONTEXT(gr_stage_desc, draw.fragment, gr_draw(r.context, &draw));
    BY_CONTEXT(gr_vertex_stream, stream, gr_draw(r.context, &draw));
    BY_CONTEXT(gr_vertex_attribute, attribute, gr_draw(r.context, &draw));
    BY_CONTEXT(gr_texture_binding, texture, gr_draw(r.context, &draw));
    BY_CONTEXT(gr_sampler, texture.sampler, gr_draw(r.context, &draw));
    BY_CONTEXT(gr_image_binding, image, gr_draw(r.context, &draw));
    RIG_CALL(&r, gr_draw(r.context, &draw));
}

Test(reserved, other_commands) {
    gr_clear_desc clear = {.framebuffer = r.framebuffer};
    gr_blit_desc blit = {0};
    gr_dispatch_desc dispatch = {0};
    gr_polygons_desc polygons = {0};
    gr_palette_desc palette = {.colors = (uint8_t[GR_PALETTE_BYTES]){0}};
    BY_CONTEXT(gr_clear_desc, clear, gr_clear(r.context, &clear));
    BY_CONTEXT(gr_blit_desc, blit, gr_blit(r.context, &blit));
    BY_CONTEXT(gr_dispatch_desc, dispatch, gr_dispatch(r.context, &dispatch));
    BY_CONTEXT(gr_polygons_desc, polygons, gr_draw_polygons(r.context, &polygons));
    BY_CONTEXT(gr_palette_desc, palette, gr_apply_palette(r.context, &palette));
}

static void ignore_event(void *user, const gr_pixel_event *event) { (void)user, (void)event; }

Test(reserved, tools) {
    gr_image image = {.width = 1, .height = 1, .pixels = &(uint32_t){0}};
    gr_capture_desc capture = {.path = "unused.grc"};
    gr_pixel_watch watch = {.report = ignore_event};
    gr_diff_desc diff = {0};
    gr_verify_desc verify = {.path = "unused.grc"};
    BY_CONTEXT(gr_capture_desc, capture, gr_capture_start(r.context, &capture));
    BY_CONTEXT(gr_pixel_watch, watch, gr_watch_pixel(r.context, &watch));
    BY_ERROR(gr_diff_desc, diff, gr_image_diff(&image, &image, &diff, &(gr_diff){0}, &error));
    BY_ERROR(gr_verify_desc, verify, gr_verify(&verify, &(gr_verification){0}, &error));
}

Test(reserved, the_sh_engine) {
    gr_sh_engine_desc desc = {.width = 8, .height = 8};
    gr_sh_view view = {0};
    gr_sh_light light = {0};
    gr_sh_object object = {0};
    gr_sh_engine *engine = NULL;
    BY_ERROR(gr_sh_engine_desc, desc, gr_sh_engine_create(r.context, &desc, &engine, &error));
    cr_assert_eq(gr_sh_engine_create(r.context, &desc, &engine, &error), GR_OK, "%s", error.message);
    BY_ERROR(gr_sh_view, view, gr_sh_set_view(engine, &view, &error));
    BY_ERROR(gr_sh_light, light, gr_sh_set_light(engine, &light, &error));
    BY_ERROR(gr_sh_object, object, gr_sh_add_object(engine, &object, &error));
    BY_ERROR(gr_sh_object, object, gr_sh_execute(engine, &object, &error));
    gr_sh_engine_destroy(engine);
}

Test(reserved, the_guest_bridge) {
    gr_guest_desc desc = {0};
    gr_guest *guest = NULL;
    BY_ERROR(gr_guest_desc, desc, gr_guest_create(&desc, &guest, &error));
    BY_ERROR(gr_context_desc, desc.context, gr_guest_create(&desc, &guest, &error));
    BY_ERROR(gr_d3d9_trace_desc, desc.trace, gr_guest_create(&desc, &guest, &error));
}
