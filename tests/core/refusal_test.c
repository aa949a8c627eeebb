/* Bad calls get a status and a message that names the cause, and leave the context usable. */
#include "support/rig.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static rig r;

static void open_rig(void) { r = rig_open(GR_ISA_DEFAULT, GR_FORMAT_RGBA8, GR_FORMAT_D24S8, 1); }

static void draw_and_close(void) {
    rig_draw_rect(&r, (gr_draw_desc){0}, RIG_WHOLE, 0.5f, rig_grey(1));
    rig_read(&r);
    cr_expect_eq(rig_color(&r, 70, 70, 0)[0], 1.0f);
    rig_close(&r);
}

TestSuite(refusal, .init = open_rig, .fini = draw_and_close);

static void expect(gr_status got, gr_status wanted, const char *words) {
    const char *message = gr_context_message(r.context);
    cr_expect_eq(got, wanted, "%s: got %s (%s)", words, gr_status_name(got), message);
    cr_expect_not_null(strstr(message, words), "\"%s\" lacks \"%s\"", message, words);
}

static gr_texture texture_of(gr_texture_desc desc) {
    gr_texture texture;
    RIG_CALL(&r, gr_texture_create(r.context, &desc, &texture));
    return texture;
}

Test(refusal, textures) {
    static const struct {
        gr_texture_desc desc;
        gr_status status;
        const char *words;
    } cases[] = {
        {{.width = 4, .label = "sky"}, GR_ERR_INVALID, "\"sky\": the size is 4x0"},
        {{.width = 16385, .height = 1}, GR_ERR_LIMIT, "the most is 16384"},
        {{.width = 16384, .height = 16384, .format = GR_FORMAT_RGBA32F}, GR_ERR_LIMIT, "unnamed"},
        {{.width = 4, .height = 4, .depth = 2}, GR_ERR_INVALID, "depth is 2"},
        {{.width = 4, .height = 8, .kind = GR_TEXTURE_CUBE}, GR_ERR_INVALID, "square"},
        {{.width = 4, .height = 4, .depth = 8, .kind = GR_TEXTURE_CUBE_ARRAY}, GR_ERR_INVALID, "multiple of 6"},
        {{.width = 7, .height = 4, .levels = 4}, GR_ERR_INVALID, "at most 3"},
        {{.width = 4, .height = 4, .samples = 3}, GR_ERR_UNSUPPORTED, "samples is 3; use 1, 2, 4 or 8"},
        {{.width = 4, .height = 4, .samples = 4, .levels = 2}, GR_ERR_INVALID, "multisampling"},
        {{.width = 4, .height = 4, .format = 999}, GR_ERR_INVALID, "format is 999"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        gr_texture texture = {1};
        expect(gr_texture_create(r.context, &cases[i].desc, &texture), cases[i].status, cases[i].words);
        cr_expect_eq(texture.id, 0);
    }
}

Test(refusal, regions) {
    gr_texture blocks = texture_of((gr_texture_desc){.width = 10, .height = 10, .format = GR_FORMAT_BC1});
    uint8_t data[256] = {0};
    gr_region region = {blocks, 1, {0}};
    expect(gr_texture_write(r.context, &region, data, (gr_pitch){0}), GR_ERR_INVALID, "the level is 1");
    region = (gr_region){blocks, 0, {2, 0, 0, 4, 4, 1}};
    expect(gr_texture_write(r.context, &region, data, (gr_pitch){0}), GR_ERR_INVALID, "cuts a compressed block");
    gr_region oblong = {texture_of((gr_texture_desc){20, 20, .format = GR_FORMAT_ASTC_8X5}), 0, {8, 5, 0, 8, 5, 1}};
    cr_expect_eq(gr_texture_write(r.context, &oblong, data, (gr_pitch){0}), GR_OK);
    oblong.box.y = 8;
    expect(gr_texture_write(r.context, &oblong, data, (gr_pitch){0}), GR_ERR_INVALID, "cuts a compressed block");
    region.box = (gr_box){UINT32_MAX - 3, 0, 0, 8, 4, 1};
    expect(gr_texture_read(r.context, &region, data, (gr_pitch){0}), GR_ERR_INVALID, "outside");
    region.box = (gr_box){0};
    expect(gr_texture_read(r.context, &region, data, (gr_pitch){8, 0}), GR_ERR_INVALID, "pitch.row is 8");
    expect(gr_texture_read(r.context, &region, NULL, (gr_pitch){0}), GR_ERR_INVALID, "NULL");
    region.box = (gr_box){8, 8, 0, 2, 2, 1};
    RIG_CALL(&r, gr_texture_write(r.context, &region, data, (gr_pitch){0}));
}

Test(refusal, handles) {
    gr_buffer old, reused;
    uint8_t data[8] = {0};
    RIG_CALL(&r, gr_buffer_create(r.context, &(gr_buffer_desc){.size = 8}, &old));
    RIG_CALL(&r, gr_buffer_destroy(r.context, old));
    RIG_CALL(&r, gr_buffer_create(r.context, &(gr_buffer_desc){.size = 8, .label = "mesh"}, &reused));
    expect(gr_buffer_write(r.context, old, 0, 8, data), GR_ERR_HANDLE, "has been destroyed");
    expect(gr_buffer_destroy(r.context, old), GR_ERR_HANDLE, "has been destroyed");
    expect(gr_buffer_read(r.context, (gr_buffer){0}, 0, 8, data), GR_ERR_HANDLE, "is null");
    expect(gr_buffer_read(r.context, (gr_buffer){123456}, 0, 8, data), GR_ERR_HANDLE, "not made by this context");
    expect(gr_present(r.context, (gr_texture){reused.id}), GR_ERR_HANDLE, "another kind");
    expect(gr_buffer_write(r.context, reused, UINT32_MAX, 2, data), GR_ERR_INVALID, "pass the end of \"mesh\"");
    RIG_CALL(&r, gr_buffer_destroy(r.context, (gr_buffer){0}));
}

static void expect_draw(gr_draw_desc desc, gr_status status, const char *words) {
    if (!desc.framebuffer.color[0].texture.id) desc.framebuffer = r.framebuffer;
    expect(gr_draw(r.context, &desc), status, words);
}

Test(refusal, draws) {
    static const gr_vertex_attribute twice[] = {{.components = 4}, {.components = 4}}, empty = {0};
    static const gr_vertex_stream stream = {.stride = 0};
    expect_draw((gr_draw_desc){.topology = 9}, GR_ERR_INVALID, "topology is 9; use 0 to 5");
    expect_draw((gr_draw_desc){.blend[0].alpha.source = 77}, GR_ERR_INVALID, "source is 77");
    expect_draw((gr_draw_desc){.stencil.back.pass = 8}, GR_ERR_INVALID, "pass is 8");
    expect_draw((gr_draw_desc){.viewport = {.width = NAN}}, GR_ERR_INVALID, "viewport.width");
    expect_draw((gr_draw_desc){.count = 3000000, .instance_count = 1000000}, GR_ERR_LIMIT, "primitives");
    expect_draw((gr_draw_desc){.vertex.shader = r.copy_value}, GR_ERR_INVALID, "is for the fragment stage");
    expect_draw((gr_draw_desc){.attributes = twice, .attribute_count = 1}, GR_ERR_INVALID, "stream_count is 0");
    expect_draw((gr_draw_desc){.streams = &stream, .stream_count = 1, .attributes = twice, .attribute_count = 2},
                GR_ERR_INVALID, "two attributes");
    expect_draw((gr_draw_desc){.attributes = &empty, .attribute_count = 1}, GR_ERR_INVALID, "components is 0");
    expect(gr_draw(r.context, &(gr_draw_desc){0}), GR_ERR_INVALID, "give it an attachment");
}

Test(refusal, framebuffers) {
    gr_attachment color = r.framebuffer.color[0], depth = r.framebuffer.depth;
    gr_attachment fine = {.texture = texture_of((gr_texture_desc){.width = 8, .height = 8, .samples = 4})};
    expect_draw((gr_draw_desc){.framebuffer.color = {depth}}, GR_ERR_INVALID, "d24s8 cannot be one");
    expect_draw((gr_draw_desc){.framebuffer.color = {color, color}}, GR_ERR_INVALID, "are the same");
    expect_draw((gr_draw_desc){.framebuffer.color = {color, fine}}, GR_ERR_INVALID, "it has 4 samples");
    color.layer = 1;
    expect_draw((gr_draw_desc){.framebuffer.color = {color}}, GR_ERR_INVALID, "layer is 1");
}

Test(refusal, a_shader_that_never_ends_is_reported_once) {
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    gr_value value = gr_ir_input(ir, RIG_VALUE_SLOT);
    gr_variable sum = gr_ir_variable(ir);
    gr_ir_loop(ir);
    gr_ir_store(ir, sum, gr_ir_op2(ir, GR_OP_ADD, gr_ir_load(ir, sum), value));
    gr_ir_break_if(ir, gr_ir_op2(ir, GR_OP_LT, gr_ir_load(ir, sum), gr_ir_float(ir, 0)));
    gr_ir_end_loop(ir);
    gr_ir_output(ir, 0, gr_ir_load(ir, sum));
    rig_draw_rect(&r, (gr_draw_desc){.fragment.shader = rig_shader(&r, ir)}, (gr_rect){0, 0, 2, 2}, 0, rig_grey(1));
    expect(gr_finish(r.context), GR_ERR_LIMIT, "loop steps");
    RIG_CALL(&r, gr_finish(r.context));
}

Test(environment, an_absent_instruction_set_names_the_variable) {
    gr_context *context;
    gr_error error;
    setenv("GOLDRAST_ISA", gr_isa_available(GR_ISA_NEON) ? "sse2" : "neon", 1);
    cr_expect_eq(gr_context_create(NULL, &context, &error), GR_ERR_UNSUPPORTED);
    cr_expect_not_null(strstr(error.message, "GOLDRAST_ISA"), "%s", error.message);
}

Test(environment, bad_values_are_named) {
    static const char *const cases[][2] = {{"GOLDRAST_THREADS", "0"},
                                           {"GOLDRAST_THREADS", "2x"},
                                           {"GOLDRAST_THREADS", "999"},
                                           {"GOLDRAST_ISA", "mmx"},
                                           {"GOLDRAST_SINK", "glide"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        gr_context *context;
        gr_error error;
        setenv(cases[i][0], cases[i][1], 1);
        cr_expect_eq(gr_context_create(NULL, &context, &error), GR_ERR_INVALID);
        cr_expect(!context && strstr(error.message, cases[i][0]) && strstr(error.message, cases[i][1]));
        unsetenv(cases[i][0]);
    }
}
