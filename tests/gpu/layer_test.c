/* The GPU sink against the CPU sink. Each exercise runs on both, and what it reads back must agree. Geometry is on
 * whole subpixels and colours on whole codes, so that a correct device has little to choose. */
#include "gpu/sink.h"
#include "support/random.h"
#include "texture/format.h"

#include <criterion/criterion.h>
#include <goldrast/goldrast.h>
#include <goldrast/inspect.h>
#include <math.h>
#include <stdlib.h>

enum { SIDE = 16, MAX_VALUES = 1 << 18 };

#ifdef GR_WITH_METAL
static const gr_sink_kind gpu_kind = GR_SINK_METAL;
#else
static const gr_sink_kind gpu_kind = GR_SINK_VULKAN;
#endif

static gr_context *contexts[2], *context;
static double noted[MAX_VALUES];
static size_t noted_count;
static const char *what;

#define CALL(call)                                                                                                     \
    do {                                                                                                               \
        if ((call) != GR_OK) cr_assert_fail("%s: %s", what, gr_context_message(context));                              \
    } while (0)

static void open_both(void) {
    gr_error error;
    gr_status status = gr_context_create(&(gr_context_desc){.sink = gpu_kind}, &contexts[1], &error);
    if (status == GR_ERR_UNSUPPORTED) cr_skip_test("%s", error.message);
    cr_assert_eq(status, GR_OK, "%s", error.message);
    cr_assert_eq(gr_context_create(&(gr_context_desc){.sink = GR_SINK_CPU, .threads = 1}, contexts, NULL), GR_OK);
}

static void close_both(void) {
    gr_context_destroy(contexts[0]);
    gr_context_destroy(contexts[1]);
}

/* Keeps the CPU's value, and compares the GPU's with it. */
static void note(double value, double slack) {
    if (noted_count == MAX_VALUES) cr_assert_fail("too many values");
    size_t at = noted_count++;
    if (context == contexts[0]) noted[at] = value;
    if (!(fabs(noted[at] - value) <= slack) && !(isnan(value) && isnan(noted[at])) && value != noted[at])
        cr_assert_fail("%s: value %zu is %.9g on the GPU and %.9g on the CPU", what, at, value, noted[at]);
}

static void compare(const char *name, void (*exercise)(const void *row), const void *row) {
    what = name;
    for (int i = 0; i < 2; i++) {
        context = contexts[i];
        noted_count = 0;
        exercise(row);
    }
    cr_assert(noted_count, "%s read nothing", name);
}

static gr_texture make_texture(gr_texture_desc desc) {
    gr_texture texture;
    if (!desc.width) desc.width = desc.height = SIDE;
    CALL(gr_texture_create(context, &desc, &texture));
    return texture;
}

static uint8_t texels[SIDE * SIDE * 6 * 16];

/* The first `count` texels of a level. Integers, stencil among them, must be equal. */
static void note_texels(gr_texture texture, uint32_t level, gr_format format, size_t count, double slack) {
    const gr_format_info *info = &gr_formats[format];
    CALL(gr_texture_read(context, &(gr_region){texture, level, {0}}, texels, (gr_pitch){0}));
    for (size_t i = 0; i < count; i++) {
        gr_color color = gr_texel_unpack(info, texels + i * info->bytes, false);
        for (int c = 0; c < 4; c++) {
            bool integer = info->type[c] >= GR_TYPE_UINT;
            if (info->bits[c]) note(integer ? (double)color.u[c] : (double)color.f[c], integer ? 0 : slack);
        }
    }
}

static void write_noise(gr_texture texture, gr_format format) {
    const gr_format_info *info = &gr_formats[format];
    rng random = {format};
    for (size_t i = 0; i < sizeof texels; i++) texels[i] = (uint8_t)rng_bits(&random);
    for (size_t i = 0; i < sizeof texels / 16 && info->type[0] == GR_TYPE_FLOAT; i++) {
        gr_color color = gr_texel_unpack(info, texels + i * info->bytes, false);
        for (int c = 0; c < (info->depth ? 1 : 4); c++) color.f[c] = (float)(rng_bits(&random) % 64) / 64;
        gr_texel_pack(info, color, false, texels + i * info->bytes);
    }
    CALL(gr_texture_write(context, &(gr_region){.texture = texture}, texels, (gr_pitch){0}));
}

/* Starts as zero, keeps what is written, and gives a shader the same values. */
static void hold_format(const void *row) {
    gr_format format = *(const gr_format *)row;
    const gr_format_info *info = &gr_formats[format];
    gr_format wide = info->depth                     ? GR_FORMAT_D32F
                     : info->type[0] == GR_TYPE_UINT ? GR_FORMAT_RGBA32_UINT
                     : info->type[0] == GR_TYPE_SINT ? GR_FORMAT_RGBA32_SINT
                                                     : GR_FORMAT_RGBA32F;
    gr_texture texture = make_texture((gr_texture_desc){.format = format}),
               copy = make_texture((gr_texture_desc){.format = wide});
    for (int round = 0; round < 2; round++) {
        if (!info->block) note_texels(texture, 0, format, SIDE * SIDE, 0);
        CALL(gr_blit(context, &(gr_blit_desc){.source.texture = texture, .destination.texture = copy}));
        /* Devices decode blocks, and widen narrow channels, in ways of their own. */
        note_texels(copy, 0, wide, SIDE * SIDE, info->block ? 0.07 : info->bytes <= 2 && !info->depth ? 0.004 : 1e-6);
        write_noise(texture, format);
    }
    CALL(gr_texture_destroy(context, texture));
    CALL(gr_texture_destroy(context, copy));
}

typedef struct blit_row {
    const char *name;
    gr_texture_desc from, to; /* no format for `to`: the same texture */
    gr_box from_box, to_box;
    gr_filter filter;
    bool srgb;
} blit_row;

#define SHAPE(f, ...)                                                                                                  \
    { .format = GR_FORMAT_##f, __VA_ARGS__ }

static const blit_row blits[] = {
    {"nearest", SHAPE(RGBA8), SHAPE(RGBX8), {1, 2, 0, 7, 9, 1}, {3, 0, 0, 12, 5, 1}, GR_FILTER_NEAREST, false},
    {"linear", SHAPE(RGBA8), SHAPE(RGBA8), {1, 2, 0, 7, 9, 1}, {3, 0, 0, 12, 5, 1}, GR_FILTER_LINEAR, false},
    {"sRGB", SHAPE(B5G6R5), SHAPE(RGBA8), {0}, {0, 0, 0, 8, 8, 1}, GR_FILTER_LINEAR, true},
    {"overlap", SHAPE(RGBA8), {0}, {0, 0, 0, 9, 9, 1}, {2, 3, 0, 9, 9, 1}, GR_FILTER_NEAREST, false},
    {"face", SHAPE(RGBA8, .kind = GR_TEXTURE_CUBE), SHAPE(RGBA8), {0, 0, 4, 8, 8, 1}, {0}, GR_FILTER_NEAREST, false},
    {"volume",
     SHAPE(RGBA8, .kind = GR_TEXTURE_VOLUME, .depth = 4),
     SHAPE(RGBA8, .kind = GR_TEXTURE_VOLUME, .depth = 3),
     {0},
     {0},
     GR_FILTER_LINEAR,
     false},
    {"resolve", SHAPE(RGBA8, .samples = 4), SHAPE(RGBA8), {0}, {0, 0, 0, 8, 8, 1}, GR_FILTER_LINEAR, false},
    {"stencil",
     SHAPE(D24S8),
     SHAPE(D24S8, .samples = 4),
     {2, 2, 0, 5, 5, 1},
     {1, 1, 0, 10, 10, 1},
     GR_FILTER_NEAREST,
     false},
};

static void blit(const void *data) {
    const blit_row *row = data;
    gr_texture from = make_texture(row->from), to = row->to.format ? make_texture(row->to) : from;
    write_noise(from, row->from.format);
    CALL(gr_blit(context, &(gr_blit_desc){.source = {from, 0, row->from_box},
                                          .destination = {to, 0, row->to_box},
                                          .filter = row->filter,
                                          .srgb = row->srgb}));
    gr_format format = row->to.format ? row->to.format : row->from.format;
    double slack = row->srgb ? 0.012 : row->filter ? 0.004 : gr_formats[format].depth ? 2e-7 : 0;
    note_texels(to, 0, format, (size_t)SIDE * SIDE * gr_max_u32(row->to.depth, 1), slack);
}

static void clear_parts(const void *row) {
    (void)row;
    gr_framebuffer both = {
        .color = {{make_texture((gr_texture_desc)SHAPE(BGRA8))}, {make_texture((gr_texture_desc)SHAPE(A8))}},
        .depth = {make_texture((gr_texture_desc)SHAPE(D24S8))},
        .srgb_mask = 1};
    CALL(gr_clear(context, &(gr_clear_desc){both, .color = {{0.2f, 0.5f, 0.7f, 0.5f}}, .depth = 1, .stencil = 0x55}));
    CALL(gr_clear(context, &(gr_clear_desc){both, .rect = &(gr_rect){-3, 4, 9, 40}, .color = {{1, 2, NAN, 0.25f}},
                                            .depth = 0.25f, .stencil = 0xff, .kept_stencil_bits = 0x0f,
                                            .kept_channels = GR_CHANNEL_G}));
    CALL(gr_clear(context, &(gr_clear_desc){both, .planes = GR_CLEAR_DEPTH, .rect = &(gr_rect){2, 2, 9, 3}}));
    note_texels(both.color[0].texture, 0, GR_FORMAT_BGRA8, SIDE * SIDE, 0);
    note_texels(both.color[1].texture, 0, GR_FORMAT_A8, SIDE * SIDE, 0);
    note_texels(both.depth.texture, 0, GR_FORMAT_D24S8, SIDE * SIDE, 1e-7);
}

/* By a pass, and then by a draw. The depths lie on and about the ties between codes. */
static void clear_d16(const void *row) {
    (void)row;
    gr_framebuffer depth = {.depth = {make_texture((gr_texture_desc)SHAPE(D16))}};
    for (int i = 0; i < SIDE * SIDE; i++) {
        gr_rect pixel = {i % SIDE, i / SIDE, 1, 1};
        float z = i % 2 ? (float)i / 256 : ((float)i * 257 + 0.5f) / 65535;
        CALL(gr_clear(context, &(gr_clear_desc){depth, .rect = i < 16 ? NULL : &pixel, .depth = i ? z : 0.5f}));
        if (i < 16) note_texels(depth.depth.texture, 0, GR_FORMAT_D16, 1, 0);
    }
    note_texels(depth.depth.texture, 0, GR_FORMAT_D16, SIDE * SIDE, 0);
}

Test(layer, holds_clears_and_blits_textures, .init = open_both, .fini = close_both) {
    for (gr_format format = 0; format <= GR_FORMAT_ASTC_5X4; format++)
        if (format != GR_FORMAT_BC6H_UFLOAT && format != GR_FORMAT_BC6H_SFLOAT)
            compare(gr_format_name(format), hold_format, &format);
    for (size_t i = 0; i < GR_COUNT_OF(blits); i++) compare(blits[i].name, blit, &blits[i]);
    compare("partial clears", clear_parts, NULL);
    compare("D16 clears", clear_d16, NULL);
}

Test(layer, a_d16_clear_is_inside_the_truncating_and_the_rounding_bin) {
    for (uint32_t code = 0; code <= UINT16_MAX; code++) {
        float z = gr_gpu_d16_clear_value(code), rounded = z * 65535.0f;
        double exact = (double)z * 65535, coarse = floor((double)z * 0x1p20) * 0x1p-20 * 65535;
        if (floor(exact) != code || floor(exact + 0.5) != code || floorf(rounded) != code ||
            nearbyintf(rounded) != code || floor(coarse) != code)
            cr_assert_fail("%u is cleared with %a", code, (double)z);
    }
}

/* Pixels, depth and 1/w, and then a colour. */
static const float vertices[][8] = {
    {1.5f, 1.5f, 0.25f, 1, 0.2f, 0, 0, 1},    {1.5f, 9.5f, 0.25f, 1, 0, 0.4f, 0, 0.6f},
    {7.5f, 1.5f, 0.25f, 1, 0.8f, 0, 0.6f, 1}, {7.5f, 9.5f, 0.25f, 1, 0.8f, 0.8f, 0, 1},
    {13.5f, 3.5f, 0.25f, 1, 0, 1, 1, 0.2f},   {14.5f, 14.5f, 0.25f, 1, 1, 0, 1, 1},
};
static const gr_vertex_stream stream = {{.data = vertices, .size = sizeof vertices}, .stride = sizeof *vertices};
static const gr_vertex_attribute attributes[] = {{.components = 4}, {.location = 1, .offset = 16, .components = 4}};
static const uint8_t indices[] = {9, 2, 3, 4, 3, 5, 4, 2, 200};

static gr_shader make_shader(gr_ir *ir) {
    gr_shader shader;
    CALL(gr_shader_create(context, &(gr_shader_desc){.ir = ir}, &shader));
    gr_ir_destroy(ir);
    return shader;
}

/* The colour, or else the texel one pixel to the left. */
static gr_shader make_fragment(bool textured) {
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    gr_value color[4];
    gr_lookup lookup = {.kind = GR_LOOKUP_FETCH};
    for (uint32_t c = 0; c < 2; c++) lookup.coord[c] = gr_ir_op1(ir, GR_OP_F2I, gr_ir_input(ir, GR_SLOT_POSITION + c));
    lookup.coord[0] = gr_ir_op2(ir, GR_OP_ISUB, lookup.coord[0], gr_ir_bits(ir, 1));
    if (textured) gr_ir_lookup(ir, &lookup, color);
    for (uint32_t c = 0; c < 4; c++) gr_ir_output(ir, c, textured ? color[c] : gr_ir_input(ir, 4 + c));
    return make_shader(ir);
}

static gr_draw_desc complete(gr_draw_desc desc, gr_format format) {
    desc.framebuffer.color[0].texture = make_texture((gr_texture_desc){.format = format});
    desc.streams = &stream;
    desc.attributes = attributes;
    desc.stream_count = 1;
    desc.attribute_count = 2;
    desc.raster.screen_space = desc.viewport.width == 0;
    desc.fragment.shader = make_fragment(false);
    if (!desc.count) desc.count = GR_COUNT_OF(vertices);
    return desc;
}

typedef struct draw_row {
    const char *name;
    gr_draw_desc desc;
} draw_row;

static const gr_fixed_transform shrink = {
    .matrix = {{1 << 13, 0, 0, -65536}, {0, 1 << 13, 0, -65536}, {0, 0, 65536}, {0, 0, 0, 65536}}};

static const draw_row draws[] = {
    {"strip", {.topology = GR_TRIANGLE_STRIP, .raster = {.flat_mask = 2, .cull = GR_CULL_BACK}}},
    {"strip, last provoking",
     {.topology = GR_TRIANGLE_STRIP, .raster = {.flat_mask = 2, .provoking_last = true, .cull = GR_CULL_BACK}}},
    {"fan", {.topology = GR_TRIANGLE_FAN, .raster.flat_mask = 2}},
    {"fan, last provoking", {.topology = GR_TRIANGLE_FAN, .raster = {.flat_mask = 2, .provoking_last = true}}},
    {"bytes for indices",
     {.first = 1,
      .count = 9,
      .base_vertex = -1,
      .index_type = GR_INDEX_U8,
      .indices = {.data = indices, .size = sizeof indices}}},
    {"bottom-left rule",
     {.topology = GR_TRIANGLE_STRIP,
      .scissor = &(gr_rect){0, 0, 12, 11},
      .raster = {.bottom_left_rule = true, .cull = GR_CULL_BACK}}},
    {"integer centres", {.raster.integer_centers = true}},
    {"negative viewport",
     {.fixed_transform = &shrink, .viewport = {0, SIDE, SIDE, -SIDE, 0.5f, 1, true}, .raster.depth_minus_one = true}},
    {"wrapping", {.raster.wrap_mask = {0x70}}},
    {"last pixel", {.topology = GR_LINES, .count = 4, .raster.last_pixel = true}},
    {"lines, last provoking", {.topology = GR_LINES, .count = 4, .raster = {.flat_mask = 2, .provoking_last = true}}},
    {"point fill",
     {.topology = GR_TRIANGLE_STRIP,
      .raster = {.fill_mode = GR_FILL_POINTS, .cull = GR_CULL_BACK},
      .depth.bias = 0.125f}},
    {"bias", {.depth = {.bias = 0.01f, .bias_units = -100}}},
    {"missing alpha", {.blend = {{.color = {GR_BLEND_ADD, GR_BLEND_DST_ALPHA, GR_BLEND_INV_DST_ALPHA}}}}},
};

static void draw(const void *data) {
    gr_draw_desc desc = complete(((const draw_row *)data)->desc, GR_FORMAT_BGRX8);
    desc.framebuffer.depth.texture = make_texture((gr_texture_desc)SHAPE(D16));
    desc.depth.compare = GR_COMPARE_ALWAYS;
    desc.depth.write = true;
    uint64_t samples = 0;
    CALL(gr_query_create(context, &desc.query));
    CALL(gr_draw(context, &desc));
    CALL(gr_draw(context, &desc));
    CALL(gr_query_read(context, desc.query, &samples));
    cr_assert(samples, "%s draws nothing", what);
    note((double)samples, 0);
    note_texels(desc.framebuffer.color[0].texture, 0, GR_FORMAT_BGRX8, SIDE * SIDE, 0.004);
    note_texels(desc.framebuffer.depth.texture, 0, GR_FORMAT_D16, SIDE * SIDE, 1.6e-5);
}

/* A constant stays one where an edge crosses a pixel under perspective. */
static void draw_centroids(const void *row) {
    (void)row;
    static const float leaning[][8] = {{1, 1, 0, 1, 0.5f}, {14, 3, 0, 0.25f, 0.5f}, {4, 15, 0, 0.5f, 0.5f}};
    gr_draw_desc desc = complete((gr_draw_desc){.count = 3}, GR_FORMAT_RGBA8);
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    gr_ir_output(ir, 0, gr_ir_varying(ir, 4, GR_INTERPOLATE_PERSPECTIVE_CENTROID));
    desc.fragment.shader = make_shader(ir);
    desc.streams = &(gr_vertex_stream){{.data = leaning, .size = sizeof leaning}, .stride = sizeof *leaning};
    desc.framebuffer.color[0].texture = make_texture((gr_texture_desc)SHAPE(R16, .samples = 4));
    CALL(gr_draw(context, &desc));
    note_texels(desc.framebuffer.color[0].texture, 0, GR_FORMAT_R16, SIDE * SIDE, 1e-4);
}

typedef struct mask_row {
    const char *name;
    gr_texture_desc target;
    gr_raster_state raster;
    bool own_mask;
} mask_row;

static const mask_row masks[] = {
    {"one sample, disabled", SHAPE(RGBA8), {.disabled_samples = 1}, false},
    {"one sample, the shader's mask", SHAPE(RGBA8), {0}, true},
    {"one sample, by alpha", SHAPE(RGBA8), {.alpha_to_coverage = true}, false},
    {"integers, by alpha", SHAPE(RG32_UINT), {.alpha_to_coverage = true}, false},
    {"integer samples, both", SHAPE(RGBA8_SINT, .samples = 4), {.alpha_to_coverage = true}, true},
    {"odd height, turned over",
     SHAPE(RGBA8, .width = SIDE, .height = SIDE - 1),
     {.alpha_to_coverage = true, .bottom_left_rule = true},
     false},
};

/* Alpha grows with x, the mask is the row, and red shows which rows share a quad. */
static void mask_samples(const void *data) {
    const mask_row *row = data;
    gr_draw_desc desc = complete((gr_draw_desc){.topology = GR_TRIANGLE_STRIP, .raster = row->raster}, GR_FORMAT_R8);
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    gr_value x = gr_ir_input(ir, GR_SLOT_POSITION), y = gr_ir_input(ir, GR_SLOT_POSITION + 1);
    gr_value height = gr_ir_op2(ir, GR_OP_MUL, y, gr_ir_float(ir, 1.0f / SIDE));
    gr_value slope = gr_ir_op1(ir, GR_OP_DDY, gr_ir_op2(ir, GR_OP_MUL, height, height));
    gr_ir_output(ir, 0, slope);
    gr_ir_output(ir, 3, gr_ir_op2(ir, GR_OP_MUL, x, gr_ir_float(ir, 1.0f / SIDE)));
    if (row->own_mask) gr_ir_output(ir, GR_SLOT_SAMPLE_MASK, gr_ir_op1(ir, GR_OP_F2U, y));
    desc.fragment.shader = make_shader(ir);
    desc.framebuffer.color[0].texture = make_texture(row->target);
    uint64_t samples = 0;
    CALL(gr_query_create(context, &desc.query));
    CALL(gr_draw(context, &desc));
    CALL(gr_query_read(context, desc.query, &samples));
    note((double)samples, 0);
    note_texels(desc.framebuffer.color[0].texture, 0, row->target.format, SIDE * (SIDE - 1), 0.004);
}

/* Integers are neither filtered nor compared. */
static void sample_integers(const void *row) {
    gr_draw_desc desc = complete((gr_draw_desc){0}, GR_FORMAT_RGBA8_UINT);
    gr_texture_binding binding = {make_texture((gr_texture_desc)SHAPE(RGBA8_UINT)),
                                  .sampler = {.min_filter = GR_FILTER_LINEAR,
                                              .mag_filter = GR_FILTER_LINEAR,
                                              .mip_filter = GR_MIP_LINEAR,
                                              .compare = *(const gr_compare *)row}};
    write_noise(binding.texture, GR_FORMAT_RGBA8_UINT);
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    gr_lookup lookup = {0};
    gr_value color[4];
    for (uint32_t c = 0; c < 2; c++)
        lookup.coord[c] = gr_ir_op2(ir, GR_OP_MUL, gr_ir_input(ir, GR_SLOT_POSITION + c), gr_ir_float(ir, 0.5f / SIDE));
    gr_ir_lookup(ir, &lookup, color);
    for (uint32_t c = 0; c < 4; c++) gr_ir_output(ir, c, color[c]);
    desc.fragment = (gr_stage_desc){make_shader(ir), .textures = &binding, .texture_count = 1};
    CALL(gr_draw(context, &desc));
    note_texels(desc.framebuffer.color[0].texture, 0, GR_FORMAT_RGBA8_UINT, SIDE * SIDE, 0);
}

/* Draws that wait keep the buffer and the texture that they were given. The last one reads its own target. */
static void sort_and_feed_back(const void *row) {
    (void)row;
    gr_draw_desc desc = complete((gr_draw_desc){.count = 3, .sorted = true}, GR_FORMAT_RGBA8);
    gr_texture_binding binding = {.texture = make_texture((gr_texture_desc)SHAPE(RGBA8))};
    gr_vertex_stream buffered = {.stride = sizeof *vertices};
    CALL(gr_buffer_create(context, &(gr_buffer_desc){.size = sizeof vertices}, &buffered.source.buffer));
    desc.streams = &buffered;
    desc.fragment = (gr_stage_desc){make_fragment(true), .textures = &binding, .texture_count = 1};
    for (uint32_t i = 0; i < 4; i++) {
        CALL(gr_buffer_write(context, buffered.source.buffer, 0, sizeof *vertices, vertices[i % 2 * 5]));
        CALL(gr_buffer_write(context, buffered.source.buffer, sizeof *vertices, 2 * sizeof *vertices, vertices[1 + i]));
        write_noise(binding.texture, (gr_format)i);
        desc.sort_key = i % 3;
        CALL(gr_draw(context, &desc));
    }
    binding.texture = desc.framebuffer.color[0].texture;
    CALL(gr_draw(context, &desc));
    note_texels(binding.texture, 0, GR_FORMAT_RGBA8, SIDE * SIDE, 0);
}

static void dispatch(const void *row) {
    (void)row;
    gr_ir *ir = gr_ir_create(GR_STAGE_COMPUTE);
    gr_ir_group_size(ir, SIDE, 1, 1);
    gr_value at[3] = {gr_ir_input(ir, GR_SLOT_LOCAL_ID), gr_ir_input(ir, GR_SLOT_GROUP_ID + 1)}, color[4];
    gr_ir_image_load(ir, 0, at, color);
    gr_ir_array_atomic(ir, gr_ir_storage_buffer(ir, 0), at[1], GR_ATOMIC_ADD, color[0], 0);
    gr_ir_image_store(ir, 0, at, (gr_value[]){color[1], at[0], at[1], color[0]});
    gr_image_binding image = {.texture = make_texture((gr_texture_desc)SHAPE(RGBA8_UINT))};
    gr_buffer_binding sums = {.offset = 8, .size = 4 * 5};
    uint32_t words[SIDE] = {1, 2, 3};
    CALL(gr_buffer_create(context, &(gr_buffer_desc){.size = sizeof words, .data = words}, &sums.buffer));
    write_noise(image.texture, GR_FORMAT_RGBA8_UINT);
    gr_stage_desc stage = {make_shader(ir), .buffers = &sums, .images = &image, .buffer_count = 1, .image_count = 1};
    for (int i = 0; i < 2; i++) CALL(gr_dispatch(context, &(gr_dispatch_desc){.compute = stage, .groups = {1, 9}}));
    CALL(gr_buffer_read(context, sums.buffer, 0, sizeof words, words));
    for (int i = 0; i < SIDE; i++) note(words[i], 0);
    note_texels(image.texture, 0, GR_FORMAT_RGBA8_UINT, SIDE * SIDE, 0);
}

static void shade_vertices(const void *row) {
    (void)row;
    gr_draw_desc desc = complete((gr_draw_desc){.first = 2, .count = 3}, GR_FORMAT_RGBA8);
    gr_shaded_vertex shaded[3];
    CALL(gr_shade_vertices(context, &desc, shaded));
    for (int i = 0; i < 3; i++) note(shaded[i].slots[5] + shaded[i].slots[GR_SLOT_POSITION], 0);
}

static void expect_refusal(gr_status status, const char *words) {
    cr_expect_eq(status, GR_ERR_UNSUPPORTED, "%s", words);
    cr_expect(strstr(gr_context_message(context), words), "%s", gr_context_message(context));
}

static void ignore_event(void *user, const gr_pixel_event *event) { (void)user, (void)event; }

Test(layer, draws_as_the_cpu_does, .init = open_both, .fini = close_both) {
    for (size_t i = 0; i < GR_COUNT_OF(draws); i++) compare(draws[i].name, draw, &draws[i]);
    for (size_t i = 0; i < GR_COUNT_OF(masks); i++) compare(masks[i].name, mask_samples, &masks[i]);
    compare("filtered integers", sample_integers, &(gr_compare){GR_COMPARE_OFF});
    compare("compared integers", sample_integers, &(gr_compare){GR_COMPARE_LESS});
    compare("painter's order", sort_and_feed_back, NULL);
    compare("centroids", draw_centroids, NULL);
    compare("dispatch", dispatch, NULL);
    compare("shading vertices", shade_vertices, NULL);

    cr_expect_eq(gr_context_sink(context), gpu_kind);
    cr_expect_str_neq(gr_context_device(context), gr_sink_name(gpu_kind));
    gr_draw_desc desc = complete((gr_draw_desc){.viewport = {0, 0, SIDE, SIDE, -1, 2, true}}, GR_FORMAT_RGBA8);
    expect_refusal(gr_draw(context, &desc), "cannot use a depth range from -1 to 2");
    desc = complete((gr_draw_desc){.raster.bottom_left_rule = true}, GR_FORMAT_RGBA8);
    desc.framebuffer.color[0].texture = make_texture((gr_texture_desc)SHAPE(RGBA8, .samples = 4));
    expect_refusal(gr_draw(context, &desc), "cannot use the bottom-left rule in a multisampled target");
    expect_refusal(gr_watch_pixel(context, &(gr_pixel_watch){.report = ignore_event}), "cannot watch a pixel");
    CALL(gr_finish(context));
}
