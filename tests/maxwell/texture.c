/* The texture and image forms that the compiled cases lack. A texel holds its own x, y, layer and level. */
#include "support.h"

#include "base/util.h"

typedef union word {
    float f;
    uint32_t u;
} word;

/* Operands are from R0 and from R4 on, and results from R8 on. */
#define LONG(op, shape) (SM_OP(op) | SM_AT(7, 51) | SM_AT(15, 31) | SM_AT(shape, 28) | SM_AT(4, 20) | 8)
#define SHORT(op, target) (SM_OP(op) | SM_AT(target, 53) | SM_AT(4, 50) | SM_AT(10, 28) | SM_AT(4, 20) | 8)
#define SURFACE(op, shape) (SM_OP(op) | SM_AT(shape, 33))
#define BIT(n) SM_AT(1, n)
#define U(n)                                                                                                           \
    { .u = (uint32_t)(n) }

static gr_context *open_context(void) {
    gr_context *context;
    cr_assert_eq(gr_context_create(&(gr_context_desc){.threads = 1}, &context, NULL), GR_OK);
    return context;
}

static gr_texture make_texture(gr_context *context, gr_texture_kind kind, uint32_t height, uint32_t depth) {
    gr_texture texture;
    gr_texture_desc desc = {
        .width = 4, .height = height, .depth = depth, .kind = kind, .format = GR_FORMAT_RGBA32F, .levels = 2};
    cr_assert_eq(gr_texture_create(context, &desc, &texture), GR_OK, "%s", gr_context_message(context));
    for (uint32_t level = 0; level < 2; level++) {
        float texels[4 * 4 * 12][4];
        uint32_t across = 4 >> level, down = gr_max_u32(height >> level, 1);
        for (uint32_t i = 0; i < GR_COUNT_OF(texels); i++) {
            const uint32_t place[4] = {i % across, i / across % down, i / across / down, level};
            for (uint32_t c = 0; c < 4; c++) texels[i][c] = (float)place[c];
        }
        cr_assert_eq(gr_texture_write(context, &(gr_region){.texture = texture, .level = level}, texels, (gr_pitch){0}),
                     GR_OK);
    }
    return texture;
}

/* Four samples, all red. */
static gr_texture make_multisampled(gr_context *context) {
    gr_clear_desc clear = {.color.f = {1, 0, 0, 1}};
    gr_texture *texture = &clear.framebuffer.color[0].texture;
    cr_assert_eq(gr_texture_create(context, &(gr_texture_desc){.width = 4, .height = 4, .samples = 4}, texture), GR_OK);
    cr_assert_eq(gr_clear(context, &clear), GR_OK);
    return *texture;
}

Test(maxwell_texture, forms) {
    enum { FLAT, ROWS, LAYERS, CUBES, RECTANGLE, SAMPLES };
    static const struct {
        const char *name;
        uint64_t code;
        uint32_t texture;
        word in[8], out[4];
    } rows[] = {
        {"TEX.LL 1D array", LONG(0xc000, 1) | SM_AT(3, 55), ROWS, {U(2), {0.8f}, [4] = {1}}, {{1}, {0}, {2}, {1}}},
        {"TEX.LZ cube array",
         LONG(0xc000, 7) | SM_AT(1, 55),
         CUBES,
         {U(1), {-0.7f}, {-0.3f}, {1}},
         {{0}, {2}, {10}, {0}}},
        {"TEX.LLA.AOFFI", LONG(0xc000, 2) | SM_AT(15, 54), FLAT, {{0.1f}, {0.9f}, [4] = {0}, U(0xe3)}, {{3}, {1}}},
        {"TEX in texels", LONG(0xc000, 2), RECTANGLE, {{2.5f}, {1.5f}}, {{2}, {1}}},
        {"TXD 1D array", LONG(0xde00, 1) | BIT(35), ROWS, {{0.1f}, U(0x10002), [4] = {0.5f}}, {{1}, {0}, {2}, {1}}},
        {"TLD.LL.CL",
         LONG(0xdc00, 3) | BIT(55) | BIT(54),
         LAYERS,
         {U(1), U(9), U(-4), [4] = U(1)},
         {{1}, {0}, {1}, {1}}},
        {"TLD outside", LONG(0xdc00, 3), LAYERS, {U(1), U(9), U(1)}, {{0}}},
        {"TLD4 cube array", LONG(0xc800, 7) | SM_AT(2, 56), CUBES, {U(1), {-1}}, {{7}, {7}, {7}, {7}}},
        {"TXQ 1D array", SM_OP(0xdf48) | SM_AT(15, 31) | BIT(22) | 8, ROWS, {U(1)}, {U(2), U(3), U(3), U(2)}},
        {"TLDS 1D, LL", SHORT(0xda00, 1), FLAT, {U(1), [4] = U(1)}, {{1}, {0}, {0}, {1}}},
        {"TLDS.MS", SHORT(0xda00, 6), SAMPLES, {U(1), U(2), [4] = U(3)}, {{1}, {0}, {0}, {1}}},
        {"TLD.MS past the samples", LONG(0xdc00, 2) | BIT(50), SAMPLES, {U(1), U(2), [4] = U(4)}, {{0}}},
        {"TLDS buffer", SHORT(0xda00, 0), FLAT, {U(2 * GR_MAX_SIZE + 3)}, {{3}, {2}}},
        {"TLDS.F16 array", SHORT(0xd200, 8), LAYERS, {U(2), [4] = U(3), U(1)}, {U(0x3c004200), {0}, U(0x4000)}},
        {"TEXS.F16.LL", SHORT(0xd000, 3), FLAT, {{0.9f}, {0.1f}, [4] = {1}}, {U(0x3c00), {0}, U(0x3c000000)}},
        {"TLD4S.F16",
         SM_OP(0xdf80) | SM_AT(10, 28) | SM_AT(4, 20) | 8,
         FLAT,
         {{0.5f}, [4] = {0.5f}},
         {U(0x40003c00), {0}, U(0x3c004000)}},
    };
    gr_context *context = open_context();
    gr_texture flat = make_texture(context, GR_TEXTURE_2D, 4, 1);
    const gr_texture textures[] = {flat,
                                   make_texture(context, GR_TEXTURE_2D_ARRAY, 1, 3),
                                   make_texture(context, GR_TEXTURE_2D_ARRAY, 4, 3),
                                   make_texture(context, GR_TEXTURE_CUBE_ARRAY, 4, 12),
                                   flat,
                                   make_multisampled(context)};
    for (size_t n = 0; n < GR_COUNT_OF(rows); n++) {
        gr_texture_binding binding = {.texture = textures[rows[n].texture], .sampler.mip_filter = GR_MIP_NEAREST};
        gr_maxwell_table table = {.texture_scales = {{0.25f, 0.25f}}, .texture_facts = {{.is_1d_array = 1}}};
        sm_program program = {SM_CODE(rows[n].code),
                              .context = context,
                              .group_size = 1,
                              .textures = &binding,
                              .texture_count = 1,
                              .key.rectangle_mask = rows[n].texture == RECTANGLE,
                              .banks[GR_MAXWELL_BANKS] = {&table, sizeof table}};
        sm_lane lane = {0};
        memcpy(lane.r, rows[n].in, sizeof rows[n].in);
        sm_run(&program, &lane, 1);
        cr_expect_arr_eq(&lane.r[8], rows[n].out, sizeof rows[n].out, "%s: %08x %08x %08x %08x", rows[n].name,
                         lane.r[8], lane.r[9], lane.r[10], lane.r[11]);
    }
    gr_context_destroy(context);
}

#define MOV_CONSTANT(to, bank, word) (SM_OP(0x4c98) | SM_AT(15, 39) | SM_AT(bank, 34) | SM_AT(word, 20) | (to))

Test(maxwell_texture, handles_are_traced_to_their_words) {
    sm_lane lane = {0};
    /* R4 = c[2][8] | c[5][3]; a bindless look-up; then a look-up and a query of one bound texture */
    sm_program program = {
        SM_CODE(MOV_CONSTANT(4, 2, 8), SM_OP(0x4c47) | SM_AT(1, 41) | SM_AT(5, 34) | SM_AT(3, 20) | SM_AT(4, 8) | 4,
                LONG(0xde80, 2), SM_OP(0xdf48) | SM_AT(10, 36) | BIT(31) | BIT(22), SHORT(0xd800, 4) | SM_AT(10, 36))};
    sm_run(&program, &lane, 1);
    const gr_maxwell_binding *traced = &program.needs.textures[0], *bound = &program.needs.textures[1];
    cr_assert_eq(program.needs.texture_count, 2);
    cr_assert(traced->word_count == 2 && !traced->chosen && traced->filtered && !traced->shadow);
    cr_assert(traced->words[0].bank == 2 && traced->words[0].word == 8 && traced->words[1].bank == 5 &&
              traced->words[1].word == 3);
    cr_assert(bound->words[0].bank == 2 && bound->words[0].word == 10 && bound->shadow &&
              bound->shape == GR_MAXWELL_2D);
}

Test(maxwell_texture, each_lane_may_choose_its_handle) {
    gr_context *context = open_context();
    gr_texture texture = make_texture(context, GR_TEXTURE_2D, 4, 1);
    gr_texture_binding bindings[] = {{.texture = texture}, {.texture = texture, .first_level = 1}};
    gr_maxwell_table table = {0};
    memset(table.texture_handles, 0xff, sizeof table.texture_handles);
    table.texture_handles[0] = 0x100005;
    table.texture_handles[1] = 0x200005;
    sm_program program = {SM_CODE(LONG(0xde80, 2)), .context = context, .textures = bindings, .texture_count = 2,
                          .banks[GR_MAXWELL_BANKS] = {&table, sizeof table}};
    sm_lane lanes[] = {{.r[4] = 0x200005}, {.r[4] = 0x100005}, {.r[4] = 7}};
    sm_run(&program, lanes, 2);
    cr_assert(lanes[0].r[11] == 0x3f800000 && lanes[1].r[11] == 0);
    cr_assert(program.needs.textures[1].chosen && program.needs.textures[1].choice == 1);
    cr_assert_neq(sm_try(&program, lanes, 3), GR_OK);
    gr_context_destroy(context);
}

/* The image is one row of two RGBA8 texels, or of two R32UI for atomics. R0 is x, and the data is from R8 on. */
Test(maxwell_texture, images) {
    static const struct {
        const char *name;
        uint64_t code;
        uint32_t x;
        word data[2], out[2];
        uint32_t after[2];
    } rows[] = {
        {"SULD.P.RA", SURFACE(0xeb08, 0) | SM_AT(9, 20) | 8, 1, {{0}}, {{1}, {0}}, {0x84030201, 0x000000ff}},
        {"SULD.D.64", SURFACE(0xeb18, 0) | SM_AT(5, 20) | 8, 0, {{0}}, {U(0x84030201), U(0xff)}, {0x84030201, 0xff}},
        {"SULD.D.BA.S16", SURFACE(0xeb18, 1) | SM_AT(11, 20) | 8, 2, {{0}}, {U(0xffff8403)}, {0x84030201, 0xff}},
        {"SULD.D.128 outside", SURFACE(0xeb18, 0) | SM_AT(6, 20) | 8, 0, {U(5)}, {{0}}, {0x84030201, 0xff}},
        {"SULD.D clamped", SURFACE(0xeb1a, 3) | SM_AT(4, 20) | 8, 9, {{0}}, {U(0xff)}, {0x84030201, 0xff}},
        {"SULD.D.BA.U8 clamped", SURFACE(0xeb1a, 1) | SM_AT(8, 20) | 8, -9u, {{0}}, {U(1)}, {0x84030201, 0xff}},
        {"SULD.D.TRAP inside", SURFACE(0xeb1c, 3) | SM_AT(4, 20) | 8, 1, {{0}}, {U(0xff)}, {0x84030201, 0xff}},
        {"SUST.D.U8 clamped", SURFACE(0xeb3a, 3) | 8, 8, {U(5)}, {U(5)}, {0x84030201, 0x050000ff}},
        {"SUST.P.GA", SURFACE(0xeb28, 2) | SM_AT(10, 20) | 8, 0, {{1}, {0}}, {{1}, {0}}, {0x0003ff01, 0xff}},
        {"SUST.D.U8", SURFACE(0xeb38, 3) | 8, 6, {U(0x1234)}, {U(0x1234)}, {0x84030201, 0x3400ff}},
        {"SUATOM.D.MIN.S32",
         SURFACE(0xea08, 3) | SM_AT(1, 29) | SM_AT(8, 20) | 8,
         1,
         {U(-2)},
         {U(0xff)},
         {0x84030201, 0xfffffffe}},
        {"SUATOM.D.BA.CAS",
         SURFACE(0xea80, 3) | BIT(28) | SM_AT(8, 20) | 8,
         4,
         {U(0xff), U(7)},
         {U(0xff), U(7)},
         {0x84030201, 7}},
        {"SURED.D.DEC", SURFACE(0xeb58, 3) | SM_AT(4, 24) | 8, 1, {U(0x100)}, {U(0x100)}, {0x84030201, 0xfe}},
    };
    static const gr_maxwell_table table = {.image_extents = {{{2, 1, 1}, 8}}};
    gr_context *context = open_context();
    for (size_t n = 0; n < GR_COUNT_OF(rows); n++) {
        bool atomic = rows[n].name[2] == 'A' || rows[n].name[2] == 'R';
        uint32_t texels[2] = {0x84030201, 0xff};
        gr_image_binding image = {0};
        gr_texture_desc desc = {.width = 2, .height = 1, .format = atomic ? GR_FORMAT_R32_UINT : GR_FORMAT_RGBA8};
        cr_assert_eq(gr_texture_create(context, &desc, &image.texture), GR_OK);
        gr_region whole = {.texture = image.texture};
        cr_assert_eq(gr_texture_write(context, &whole, texels, (gr_pitch){0}), GR_OK);
        sm_lane lane = {.r = {rows[n].x, [8] = rows[n].data[0].u, rows[n].data[1].u}};
        sm_program program = {SM_CODE(rows[n].code), .context = context,
                              .group_size = 1,       .images = &image,
                              .image_count = 1,      .banks[GR_MAXWELL_BANKS] = {&table, sizeof table}};
        sm_run(&program, &lane, 1);
        cr_assert_eq(gr_texture_read(context, &whole, texels, (gr_pitch){0}), GR_OK);
        cr_expect_arr_eq(&lane.r[8], rows[n].out, sizeof rows[n].out, "%s gave %08x", rows[n].name, lane.r[8]);
        cr_expect_arr_eq(texels, rows[n].after, sizeof texels, "%s left %08x %08x", rows[n].name, texels[0], texels[1]);
        if (!strstr(rows[n].name, "TRAP")) continue;
        cr_expect_eq(sm_try(&program, &(sm_lane){.r = {2}}, 1), GR_ERR_INVALID);
    }
    gr_context_destroy(context);
}

Test(maxwell_texture, refusals_name_their_cause) {
    static const struct {
        uint64_t code;
        const char *cause;
    } rows[] = {
        {LONG(0xc000, 5), "3D"},
        {LONG(0xc000, 2) | BIT(58), ".LC"},
        {SHORT(0xd800, 15), "target"},
        {SM_OP(0xdf48), "query 0"},
        {SURFACE(0xeb08, 3) | SM_AT(3, 49), "clamp mode"},
        {SURFACE(0xea10, 3), "64-bit"},
    };
    for (size_t n = 0; n < GR_COUNT_OF(rows); n++) {
        sm_program program = {SM_CODE(rows[n].code)};
        cr_assert_eq(sm_try(&program, &(sm_lane){0}, 1), GR_ERR_UNSUPPORTED, "%s", rows[n].cause);
        cr_assert_not_null(strstr(program.error.message, rows[n].cause), "%s", program.error.message);
    }
}
