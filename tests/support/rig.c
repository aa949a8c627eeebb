#include "rig.h"

#include <stdlib.h>
#include <string.h>

const gr_rect RIG_WHOLE = {0, 0, RIG_WIDTH, RIG_HEIGHT};
const gr_blend_state RIG_ADD = {.color = {GR_BLEND_ADD, GR_BLEND_ONE, GR_BLEND_ONE},
                                .alpha = {GR_BLEND_ADD, GR_BLEND_ONE, GR_BLEND_ONE}};
const gr_fixed_transform RIG_IDENTITY = {.matrix = {{65536}, {0, 65536}, {0, 0, 65536}, {0, 0, 0, 65536}}};

static gr_texture make_target(rig *r, gr_format format, uint32_t samples) {
    gr_texture texture;
    gr_texture_desc desc = {.width = RIG_WIDTH, .height = RIG_HEIGHT, .format = format, .samples = samples};
    RIG_CALL(r, gr_texture_create(r->context, &desc, &texture));
    return texture;
}

gr_texture rig_target(rig *r, gr_format format) { return make_target(r, format, r->samples); }

gr_shader rig_shader(rig *r, gr_ir *ir) {
    gr_shader shader;
    RIG_CALL(r, gr_shader_create(r->context, &(gr_shader_desc){.ir = ir}, &shader));
    gr_ir_destroy(ir);
    return shader;
}

rig rig_open(gr_isa isa, gr_format color, gr_format depth, uint32_t samples) {
    return rig_open_sink(GR_SINK_DEFAULT, isa, color, depth, samples);
}

rig rig_open_sink(gr_sink_kind sink, gr_isa isa, gr_format color, gr_format depth, uint32_t samples) {
    gr_context_desc desc = {.isa = isa, .threads = isa == GR_ISA_SCALAR ? 1 : 3, .sink = sink};
    return rig_open_context(desc, color, depth, samples);
}

rig rig_open_context(gr_context_desc desc, gr_format color, gr_format depth, uint32_t samples) {
    rig r = {.depth_format = depth, .samples = samples};
    gr_error error;
    cr_assert_eq(gr_context_create(&desc, &r.context, &error), GR_OK, "%s", error.message);
    r.framebuffer.color[0].texture = rig_target(&r, color);
    if (depth != RIG_NO_DEPTH) r.framebuffer.depth.texture = rig_target(&r, depth);
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    for (uint32_t i = 0; i < 4; i++) gr_ir_output(ir, i, gr_ir_input(ir, RIG_VALUE_SLOT + i));
    r.copy_value = rig_shader(&r, ir);
    r.colors = calloc((size_t)RIG_PIXELS * samples, sizeof *r.colors);
    r.depths = calloc(RIG_PIXELS, sizeof *r.depths);
    r.stencils = calloc(RIG_PIXELS, sizeof *r.stencils);
    cr_assert(r.colors && r.depths && r.stencils);
    return r;
}

void rig_close(rig *r) {
    gr_context_destroy(r->context);
    free(r->colors);
    free(r->depths);
    free(r->stencils);
}

void rig_clear(rig *r, float depth, uint8_t stencil) {
    RIG_CALL(r,
             gr_clear(r->context, &(gr_clear_desc){.framebuffer = r->framebuffer, .depth = depth, .stencil = stencil}));
}

void rig_draw(rig *r, gr_draw_desc desc, const rig_vertex *vertices, uint32_t count) {
    gr_vertex_stream stream = {.source = {.data = vertices, .size = count * sizeof *vertices},
                               .stride = sizeof *vertices};
    const gr_vertex_attribute attributes[2] = {
        {.components = 4, .type = desc.fixed_transform ? GR_ATTRIBUTE_FIXED : GR_ATTRIBUTE_F32},
        {.location = 1, .offset = offsetof(rig_vertex, value), .components = 4}};
    if (!desc.framebuffer.color[0].texture.id) desc.framebuffer = r->framebuffer;
    if (!desc.count) desc.count = count;
    if (!desc.fragment.shader.id) desc.fragment.shader = r->copy_value;
    if (desc.viewport.width == 0) {
        desc.viewport.width = RIG_VIEW_WIDTH;
        desc.viewport.height = RIG_VIEW_HEIGHT;
    }
    desc.streams = &stream;
    desc.stream_count = 1;
    desc.attributes = attributes;
    desc.attribute_count = 2;
    RIG_CALL(r, gr_draw(r->context, &desc));
}

void rig_draw_rect(rig *r, gr_draw_desc desc, gr_rect rect, float depth, gr_color value) {
    rig_vertex corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] =
            rig_at(rect.x + (i & 2 ? (int)rect.width : 0), rect.y + (i & 1 ? (int)rect.height : 0), depth, 1, value);
    desc.topology = GR_TRIANGLE_STRIP;
    rig_draw(r, desc, corners, 4);
}

static void copy_sample(rig *r, uint32_t sample, gr_texture destination) {
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    gr_lookup fetch = {.kind = GR_LOOKUP_FETCH, .lod = gr_ir_bits(ir, sample)};
    for (uint32_t i = 0; i < 2; i++) fetch.coord[i] = gr_ir_op1(ir, GR_OP_F2I, gr_ir_input(ir, GR_SLOT_POSITION + i));
    gr_value texel[4];
    gr_ir_lookup(ir, &fetch, texel);
    for (uint32_t i = 0; i < 4; i++) gr_ir_output(ir, i, texel[i]);
    gr_draw_desc desc = {.framebuffer.color[0].texture = destination,
                         .fragment = {.shader = rig_shader(r, ir),
                                      .textures = &(gr_texture_binding){.texture = r->framebuffer.color[0].texture},
                                      .texture_count = 1}};
    rig_draw_rect(r, desc, RIG_WHOLE, 0, rig_grey(0));
}

static void read_depth(rig *r) {
    size_t bytes = gr_format_row_bytes(r->depth_format, 1);
    uint8_t *texels = malloc(RIG_PIXELS * bytes);
    cr_assert_not_null(texels);
    RIG_CALL(r,
             gr_texture_read(r->context, &(gr_region){.texture = r->framebuffer.depth.texture}, texels, (gr_pitch){0}));
    int depth_bits = r->depth_format == GR_FORMAT_D16 ? 16 : r->depth_format >= GR_FORMAT_D32F ? 32 : 24;
    if (r->depth_format == GR_FORMAT_S8) depth_bits = 0;
    for (size_t i = 0; i < RIG_PIXELS; i++) {
        uint64_t texel = 0;
        memcpy(&texel, texels + i * bytes, bytes);
        r->depths[i] = (uint32_t)(texel & ((1ull << depth_bits) - 1));
        r->stencils[i] = (uint8_t)(texel >> depth_bits);
    }
    free(texels);
}

void rig_read(rig *r) {
    gr_region floats = {.texture = make_target(r, GR_FORMAT_RGBA32F, 1)};
    for (uint32_t sample = 0; sample < r->samples; sample++) {
        gr_blit_desc blit = {.source.texture = r->framebuffer.color[0].texture, .destination = floats};
        if (r->samples == 1)
            RIG_CALL(r, gr_blit(r->context, &blit));
        else
            copy_sample(r, sample, floats.texture);
        RIG_CALL(r, gr_texture_read(r->context, &floats, r->colors + (size_t)sample * RIG_PIXELS, (gr_pitch){0}));
    }
    RIG_CALL(r, gr_texture_destroy(r->context, floats.texture));
    if (r->depth_format != RIG_NO_DEPTH) read_depth(r);
}

rig_vertex rig_at(double x, double y, double z, double w, gr_color value) {
    double across = 2 * x / RIG_VIEW_WIDTH - 1, up = 1 - 2 * y / RIG_VIEW_HEIGHT;
    return (rig_vertex){{{(float)(across * w), (float)(up * w), (float)(z * w), (float)w}}, value};
}

void rig_to_fixed(rig_vertex *vertices, uint32_t count) {
    for (rig_vertex *v = vertices; v < vertices + count; v++)
        for (int i = 0; i < 4; i++) v->position.i[i] = (int32_t)(v->position.f[i] * 65536);
}

gr_rect rig_random_rect(rng *random) {
    gr_rect rect;
    rect.x = (int32_t)rng_below(random, RIG_WIDTH) - 20;
    rect.y = (int32_t)rng_below(random, RIG_HEIGHT) - 20;
    rect.width = 1 + rng_below(random, 100);
    rect.height = 1 + rng_below(random, 70);
    return rect;
}

int rig_sample_offset(uint32_t samples, uint32_t sample, int axis) {
    /* In sixteenths. The pattern of N samples starts at row N - 1. */
    static const int patterns[15][2] = {{8, 8},  {12, 12}, {4, 4}, {6, 2},  {14, 6}, {2, 10},  {10, 14}, {9, 5},
                                        {7, 11}, {13, 9},  {5, 3}, {3, 13}, {1, 7},  {11, 15}, {15, 1}};
    return 16 * patterns[samples - 1 + sample][axis];
}

bool rig_compare(gr_compare compare, double incoming, double stored) {
    switch (compare) {
    case GR_COMPARE_NEVER: return false;
    case GR_COMPARE_LESS: return incoming < stored;
    case GR_COMPARE_EQUAL: return incoming == stored;
    case GR_COMPARE_LESS_EQUAL: return incoming <= stored;
    case GR_COMPARE_GREATER: return incoming > stored;
    case GR_COMPARE_NOT_EQUAL: return incoming != stored;
    case GR_COMPARE_GREATER_EQUAL: return incoming >= stored;
    default: return true;
    }
}
