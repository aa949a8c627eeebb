/* The API takes input at each limit of docs/limits.md, and refuses one more by name, with little memory and time. */
#include "support/confine.h"

#include <criterion/criterion.h>
#include <goldrast/goldrast.h>
#include <stdio.h>
#include <string.h>

static gr_context *context;
static gr_texture target;

static void open_context(void) {
    cr_assert_eq(gr_context_create(&(gr_context_desc){.threads = 1}, &context, NULL), GR_OK);
    cr_assert_eq(gr_texture_create(context, &(gr_texture_desc){.width = 8, .height = 8}, &target), GR_OK);
    cr_assert(confine());
}

static void close_context(void) { gr_context_destroy(context); }

TestSuite(limits, .init = open_context, .fini = close_context);

static gr_status create_texture(gr_texture_desc desc) { return gr_texture_create(context, &desc, &(gr_texture){0}); }
static gr_status width(uint32_t n) { return create_texture((gr_texture_desc){.width = n, .height = 1}); }

static gr_status layers(uint32_t n) {
    return create_texture((gr_texture_desc){.width = 1, .height = 1, .depth = n, .kind = GR_TEXTURE_2D_ARRAY});
}

static gr_status draw(gr_draw_desc desc) {
    desc.framebuffer.color[0].texture = target;
    desc.scissor = &(gr_rect){0}; /* so that a draw that is taken costs nothing */
    return gr_draw(context, &desc);
}

static gr_status instances(uint32_t n) { return draw((gr_draw_desc){.count = 3, .instance_count = n}); }
static gr_status primitives(uint32_t n) { return draw((gr_draw_desc){.topology = GR_POINTS, .count = n}); }
static gr_status viewport(uint32_t n) { return draw((gr_draw_desc){.viewport = {.width = (float)n, .height = 1}}); }

static gr_status create_shader(gr_ir *ir) {
    gr_status status = gr_shader_create(context, &(gr_shader_desc){.ir = ir}, &(gr_shader){0});
    gr_ir_destroy(ir);
    return status;
}

static gr_status nesting(uint32_t n) {
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    for (uint32_t i = 0; i < n; i++) gr_ir_if(ir, gr_ir_input(ir, 0));
    for (uint32_t i = 0; i < n; i++) gr_ir_end_if(ir);
    return create_shader(ir);
}

static gr_status variables(uint32_t n) {
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    for (uint32_t i = 0; i < n; i++) gr_ir_variable(ir);
    return create_shader(ir);
}

static gr_status array_words(uint32_t n) {
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    gr_ir_array(ir, n, false);
    return create_shader(ir);
}

static gr_status group_size(uint32_t n) {
    gr_ir *ir = gr_ir_create(GR_STAGE_COMPUTE);
    gr_ir_group_size(ir, n, 1, 1);
    return create_shader(ir);
}

static gr_status loop_turns(uint32_t n) {
    gr_ir *ir = gr_ir_create(GR_STAGE_COMPUTE);
    gr_variable turns = gr_ir_variable(ir);
    gr_ir_loop(ir);
    gr_ir_store(ir, turns, gr_ir_op2(ir, GR_OP_ADD, gr_ir_load(ir, turns), gr_ir_float(ir, 1)));
    gr_ir_break_if(ir, gr_ir_op2(ir, GR_OP_LT, gr_ir_float(ir, (float)(n - 1)), gr_ir_load(ir, turns)));
    gr_ir_end_loop(ir);
    uint32_t side = n == UINT32_MAX ? 4096 : 1; /* the first group that fails must end the dispatch */
    gr_dispatch_desc desc = {.groups = {side, side, 1}};
    cr_assert_eq(gr_shader_create(context, &(gr_shader_desc){.ir = ir}, &desc.compute.shader), GR_OK);
    gr_ir_destroy(ir);
    return gr_dispatch(context, &desc);
}

Test(limits, each_is_exact_and_named) {
    static const struct {
        gr_status (*call)(uint32_t n);
        uint32_t most, huge;
    } rows[] = {
        {width, 16384, UINT32_MAX},        {layers, 2048, UINT32_MAX},       {instances, 1 << 24, UINT32_MAX},
        {primitives, 1 << 28, UINT32_MAX}, {viewport, 65536, UINT32_MAX},    {nesting, 64, 100000},
        {variables, 4096, 100000},         {array_words, 16384, UINT32_MAX}, {group_size, 1536, UINT32_MAX},
        {loop_turns, 65536, UINT32_MAX},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        char most[16];
        snprintf(most, sizeof most, "%u", rows[i].most);
        cr_expect_eq(rows[i].call(rows[i].most), GR_OK, "row %zu: %s", i, gr_context_message(context));
        for (int huge = 0; huge < 2; huge++) {
            gr_status status = rows[i].call(huge ? rows[i].huge : rows[i].most + 1);
            const char *message = gr_context_message(context);
            cr_expect(status != GR_OK && strstr(message, most), "row %zu: %s", i, message);
        }
    }
}
