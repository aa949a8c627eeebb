/* Which vertices a draw reads, and what their attributes become. */
#include "support/rig.h"

#include <string.h>

enum { POINTS = 8 };

/* Puts each vertex on the pixel (vertex id, instance id), coloured with attribute 1. */
static gr_draw_desc plotting(rig *r) {
    gr_ir *ir = gr_ir_create(GR_STAGE_VERTEX);
    for (uint32_t i = 0; i < 2; i++) {
        gr_value id = gr_ir_op1(ir, GR_OP_I2F, gr_ir_input(ir, i ? GR_SLOT_INSTANCE_ID : GR_SLOT_VERTEX_ID));
        gr_ir_output(ir, GR_SLOT_POSITION + i, gr_ir_op2(ir, GR_OP_ADD, id, gr_ir_float(ir, 0.5f)));
    }
    gr_ir_output(ir, GR_SLOT_POSITION + 3, gr_ir_float(ir, 1));
    for (uint32_t i = RIG_VALUE_SLOT; i < RIG_VALUE_SLOT + 4; i++) gr_ir_output(ir, i, gr_ir_input(ir, i));
    return (gr_draw_desc){.framebuffer = r->framebuffer,
                          .topology = GR_POINTS,
                          .count = POINTS,
                          .vertex.shader = rig_shader(r, ir),
                          .fragment.shader = r->copy_value,
                          .raster = {.screen_space = true, .flat_mask = 2},
                          .stream_count = 1,
                          .attribute_count = 1};
}

static void plot(rig *r, gr_draw_desc desc, gr_vertex_stream stream, gr_vertex_attribute attribute) {
    attribute.location = 1;
    desc.streams = &stream;
    desc.attributes = &attribute;
    RIG_CALL(r, gr_clear(r->context, &(gr_clear_desc){.framebuffer = r->framebuffer, .color = rig_grey(-1)}));
    RIG_CALL(r, gr_draw(r->context, &desc));
    rig_read(r);
}

PATH_TEST(vertex, each_attribute_type_has_its_value) {
    static const struct {
        gr_attribute_type type;
        gr_attribute_read read;
        uint32_t components, words[4];
        gr_color expected;
    } cases[] = {
        {GR_ATTRIBUTE_F32, GR_READ_FLOAT, 2, {0x80000001, 0x7f800000}, {.u = {0x80000001, 0x7f800000, 0, 0x3f800000}}},
        {GR_ATTRIBUTE_F16, GR_READ_FLOAT, 4, {0xc0003c00, 0x7bff0001}, {{1, -2, 0x1p-24f, 65504}}},
        {GR_ATTRIBUTE_FIXED, GR_READ_FLOAT, 3, {0x18000, 0xffffffff, 0x80000000}, {{1.5f, -0x1p-16f, -32768, 1}}},
        {GR_ATTRIBUTE_U8, GR_READ_FLOAT, 4, {0xff800100}, {{0, 1, 128, 255}}},
        {GR_ATTRIBUTE_U8, GR_READ_NORMALIZED, 4, {0xff800700}, {{0, 7.0f / 255, 128.0f / 255, 1}}},
        {GR_ATTRIBUTE_I8, GR_READ_NORMALIZED, 4, {0x7f8081ff}, {{-1.0f / 127, -1, -1, 1}}},
        {GR_ATTRIBUTE_I8, GR_READ_INTEGER, 3, {0x007f80ff}, {.i = {-1, -128, 127, 1}}},
        {GR_ATTRIBUTE_U16, GR_READ_NORMALIZED, 2, {0xffff0003}, {{3.0f / 65535, 1, 0, 1}}},
        {GR_ATTRIBUTE_I16, GR_READ_FLOAT, 2, {0x7fff8000}, {{-32768, 32767, 0, 1}}},
        {GR_ATTRIBUTE_I16, GR_READ_NORMALIZED, 2, {0x00058000}, {{-1, 5.0f / 32767, 0, 1}}},
        {GR_ATTRIBUTE_U32, GR_READ_FLOAT, 2, {0xffffffff, 0x01000001}, {{0x1p32f, 0x1p24f, 0, 1}}},
        {GR_ATTRIBUTE_U32, GR_READ_INTEGER, 1, {0xfffffffe}, {.u = {0xfffffffe, 0, 0, 1}}},
        {GR_ATTRIBUTE_I32, GR_READ_NORMALIZED, 2, {0x80000000, 0x7fffffff}, {{-1, 1, 0, 1}}},
        {GR_ATTRIBUTE_U10_10_10_2, GR_READ_NORMALIZED, 4, {0x800ffc05}, {{5.0f / 1023, 1, 0, 2.0f / 3}}},
        {GR_ATTRIBUTE_I10_10_10_2, GR_READ_FLOAT, 4, {0x9ff803ff}, {{-1, -512, 511, -2}}},
        {GR_ATTRIBUTE_I10_10_10_2, GR_READ_NORMALIZED, 3, {0x9ff803ff}, {{-1.0f / 511, -1, 1, 1}}},
    };
    rig r = rig_open(isa, GR_FORMAT_RGBA32F, RIG_NO_DEPTH, 1);
    gr_draw_desc desc = plotting(&r);
    for (size_t i = 0; i < 2 * sizeof cases / sizeof *cases; i++) {
        uint8_t unaligned[17];
        memcpy(unaligned + 1, cases[i / 2].words, 16);
        gr_vertex_attribute attribute = {
            .offset = 1, .components = cases[i / 2].components, .type = cases[i / 2].type, .read = cases[i / 2].read};
        attribute.bgra = i & 1 && attribute.components >= 3;
        plot(&r, desc, (gr_vertex_stream){.source = {.data = unaligned, .size = sizeof unaligned}}, attribute);
        for (int c = 0; c < 4; c++) {
            uint32_t got = r.colors[POINTS - 1].u[c],
                     expected = cases[i / 2].expected.u[attribute.bgra && c % 2 == 0 ? 2 - c : c];
            cr_assert_eq(got, expected, "case %zu, component %d: %08x, not %08x", i / 2, c, got, expected);
        }
    }
    rig_close(&r);
}

static const float ELEMENTS[] = {10, 11, 12, 13, 14, 15, 16, 17, 18, 19};
static const gr_vertex_attribute ONE_FLOAT = {.components = 1};

/* Of the indices, the first is left out. The last four are past the end and so read as 0. */
PATH_TEST(vertex, indices_add_the_base_and_elements_past_the_end_are_zero) {
    static const uint32_t indices[] = {1, 4, 7, 8, 100};
    rig r = rig_open(isa, GR_FORMAT_RGBA32F, RIG_NO_DEPTH, 1);
    gr_draw_desc desc = plotting(&r);
    for (desc.index_type = GR_INDEX_U8; desc.index_type <= GR_INDEX_U32; desc.index_type++) {
        uint8_t packed[4 + sizeof indices] = {0};
        uint32_t bytes = 1u << (desc.index_type - GR_INDEX_U8);
        for (uint32_t i = 0; i < 5; i++) memcpy(packed + 4 + i * bytes, &indices[i], bytes);
        desc.indices = (gr_source){.data = packed, .size = 4 + 5 * bytes, .offset = 4};
        desc.first = desc.base_vertex = 1;
        plot(&r, desc, (gr_vertex_stream){{.data = ELEMENTS, .size = sizeof ELEMENTS, .offset = 4}, .stride = 4},
             ONE_FLOAT);
        for (int x = 0; x < RIG_WIDTH; x++) {
            float expected = x == 1 || x == 5 || x == 8 ? ELEMENTS[x + 1] : x == 9 || x == 101 ? 0 : -1;
            cr_assert_eq(r.colors[x].f[0], expected, "%u-byte indices, vertex %d: %g", bytes, x, r.colors[x].f[0]);
        }
    }
    rig_close(&r);
}

/* As in Direct3D and Vulkan, the first instance is added after dividing. */
PATH_TEST(vertex, instances_step_through_their_streams) {
    rig r = rig_open(isa, GR_FORMAT_RGBA32F, RIG_NO_DEPTH, 1);
    gr_draw_desc desc = plotting(&r);
    desc.first = 2;
    desc.first_instance = 3;
    desc.instance_count = 7;
    for (uint32_t divisor = 0; divisor < 4; divisor++) {
        plot(&r, desc,
             (gr_vertex_stream){.source = {.data = ELEMENTS, .size = sizeof ELEMENTS}, .stride = 4, .divisor = divisor},
             ONE_FLOAT);
        RIG_EACH_PIXEL(x, y) {
            float expected = x < 2 || x >= 2 + POINTS || y >= 7 ? -1 : ELEMENTS[divisor ? 3 + y / (int)divisor : x];
            RIG_ASSERT(rig_color(&r, x, y, 0)[0] == expected, "divisor %u, vertex %d of instance %d: %g", divisor, x, y,
                       rig_color(&r, x, y, 0)[0]);
        }
    }
    rig_close(&r);
}

/* Every triangle of a strip or a fan faces as the first does, so that culling leaves the shape whole. */
PATH_TEST(vertex, strips_and_fans_keep_their_winding) {
    static const double strip[7][2] = {{0, 0}, {0, 90}, {40, 0}, {60, 90}, {110, 0}, {150, 90}, {150, 0}};
    static const double fan[7][2] = {{70, 40}, {0, 0}, {0, 90}, {150, 90}, {150, 0}, {80, 0}, {0, 0}};
    rig r = rig_open(isa, GR_FORMAT_R32F, RIG_NO_DEPTH, 1);
    for (int round = 0; round < 4; round++) {
        const double(*corners)[2] = round & 1 ? fan : strip;
        rig_vertex v[7];
        for (int i = 0; i < 7; i++) v[i] = rig_at(corners[i][0], corners[i][1], 0, 1, rig_grey(1));
        gr_raster_state raster = {.cull = GR_CULL_BACK, .provoking_last = round & 2};
        rig_draw(&r,
                 (gr_draw_desc){
                     .topology = round & 1 ? GR_TRIANGLE_FAN : GR_TRIANGLE_STRIP, .raster = raster, .blend = {RIG_ADD}},
                 v, 7);
    }
    rig_read(&r);
    for (int i = 0; i < RIG_PIXELS; i++) RIG_ASSERT(r.colors[i].f[0] == 4, "pixel %d: %g", i, r.colors[i].f[0]);
    rig_close(&r);
}
