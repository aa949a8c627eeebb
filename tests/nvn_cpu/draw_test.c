/* Draws and dispatches through the public API. Expected values come from OpenGL's rules and from arithmetic. */
#include "base/util.h"
#include "stand.h"
#include "support/scopes.h"

#include <criterion/criterion.h>
#include <goldrast/capture.h>
#include <stdlib.h>
#include <unistd.h>

#define RUNS(s) cr_assert_str_eq(stand_run(s), "")

static void expect_message(const char *message, const char *part) {
    cr_assert(strstr(message, part), "\"%s\" lacks \"%s\"", message, part);
}

static void clear(stand *s) { nvnCommandBufferClearColor(&s->commands, 0, (float[4]){0}, NVN_CLEAR_COLOR_MASK_RGBA); }

Test(draw, a_d16_clear_stores_what_a_fragment_does) {
    const char *shaders[] = {"flat.frag", "depth.frag"};
    stand *s = depth_scene(DEPTH_SCENE_HEIGHT);
    for (int i = 0; i < 2; i++) {
        if (i) {
            clear(s);
            stand_program(s, "plain.vert", shaders[i]);
            nvnCommandBufferDrawArrays(&s->commands, NVN_DRAW_PRIMITIVE_POINTS, 0,
                                       DEPTH_SCENE_WIDTH * DEPTH_SCENE_HEIGHT);
        }
        const uint8_t(*colors)[4] = stand_read(s, &s->color, 4);
        const uint16_t *depths = stand_read(s, &s->depth, 2);
        RUNS(s);
        for (uint32_t at = 0; at < DEPTH_SCENE_WIDTH * DEPTH_SCENE_HEIGHT; at++) {
            double z = depth_scene_value(at), error = depths[at] - z * 65535;
            bool wrong = at % 6 < 3 ? depths[at] != at / 6 : z == 0.5 ? depths[at] != 32768 : error * error > 0.26;
            if (wrong || colors[at][1] != 255)
                cr_assert_fail("%s: depth %a is stored as %d, and green is %d", shaders[i], z, depths[at],
                               colors[at][1]);
        }
    }
    stand_close(s);
}

Test(draw, unwritten_inputs_are_0_0_0_1) {
    stand *s = unwritten_scene(NVN_FORMAT_RGBA32F);
    const float(*texels)[4] = stand_read(s, &s->color, 16), expected[2][4] = {{0.25f, 0.75f, 0, 1}, {0, 0, 0, 1}};
    RUNS(s);
    for (int i = 0; i < 32 * 32; i++)
        for (int c = 0; c < 4; c++)
            if (__builtin_fabsf(texels[i][c] - expected[i / 4 % 2][c]) > 1e-6f)
                cr_assert_fail("channel %d of pixel %d is %g", c, i, texels[i][c]);
    stand_close(s);
}

static void draw_digits(stand *s, NVNdrawPrimitive primitive, const char *digits) {
    uint16_t indices[32];
    int count = (int)strlen(digits);
    for (int i = 0; i < count; i++) indices[i] = digits[i] == '/' ? 0xffff : (uint16_t)(digits[i] - '0');
    nvnCommandBufferDrawElements(&s->commands, primitive, NVN_INDEX_TYPE_UNSIGNED_SHORT, count,
                                 stand_put(s, indices, sizeof indices));
}

/* Each list ends its primitives with the provoking vertex. Back faces are culled, so windings count too. */
Test(draw, primitives_match_their_lists) {
    static const struct {
        NVNdrawPrimitive primitive;
        bool lines;
        const char *indices, *list; /* a slash restarts; no indices: 8 vertices in order */
    } cases[] = {
        {NVN_DRAW_PRIMITIVE_LINE_LOOP, true, "036/14/7", "0336601441"},
        {NVN_DRAW_PRIMITIVE_LINE_STRIP, true, "036/147", "03361447"},
        {NVN_DRAW_PRIMITIVE_LINES_ADJACENCY, true, NULL, "1256"},
        {NVN_DRAW_PRIMITIVE_LINE_STRIP_ADJACENCY, true, "01357", "1335"},
        {NVN_DRAW_PRIMITIVE_TRIANGLES, false, "0123/456", "012456"},
        {NVN_DRAW_PRIMITIVE_TRIANGLE_STRIP, false, "0132/4576", "013312457756"},
        {NVN_DRAW_PRIMITIVE_TRIANGLE_STRIP, false, "0172", "017712"},
        {NVN_DRAW_PRIMITIVE_TRIANGLE_FAN, false, "0123/4567", "012023456467"},
        {NVN_DRAW_PRIMITIVE_QUADS, false, NULL, "013123457567"},
        {NVN_DRAW_PRIMITIVE_QUAD_STRIP, false, "0172634", "702012673723"},
        {NVN_DRAW_PRIMITIVE_POLYGON, false, "02467", "240460670"},
        {NVN_DRAW_PRIMITIVE_TRIANGLES_ADJACENCY, false, NULL, "024"},
        {NVN_DRAW_PRIMITIVE_TRIANGLE_STRIP_ADJACENCY, false, "00206040", "026624"},
    };
    static const float octagon[8][2] = {{.9f, .4f},   {.4f, .9f},   {-.4f, .9f}, {-.9f, .4f},
                                        {-.9f, -.4f}, {-.4f, -.9f}, {.4f, -.9f}, {.9f, -.4f}};
    static const uint32_t blank[32 * 32];
    stand_vertex vertices[8];
    for (int i = 0; i < 8; i++)
        vertices[i] = (stand_vertex){{octagon[i][0], octagon[i][1], 0, 1}, {(float)i / 8, 0, 0, 1}};
    stand *s = stand_open(32, 32, NVN_FORMAT_RGBA8, NVN_FORMAT_NONE);
    stand_program(s, "plain.vert", "flat.frag");
    stand_vertices(s, vertices, 8);
    NVNpolygonState polygon;
    nvnPolygonStateSetDefaults(&polygon);
    nvnPolygonStateSetCullFace(&polygon, NVN_FACE_BACK);
    nvnCommandBufferBindPolygonState(&s->commands, &polygon);
    nvnCommandBufferSetPrimitiveRestart(&s->commands, NVN_TRUE, 0xffff);
    for (size_t i = 0; i < GR_COUNT_OF(cases); i++) {
        clear(s);
        if (cases[i].indices)
            draw_digits(s, cases[i].primitive, cases[i].indices);
        else
            nvnCommandBufferDrawArrays(&s->commands, cases[i].primitive, 0, 8);
        const void *got = stand_read(s, &s->color, 4);
        clear(s);
        draw_digits(s, cases[i].lines ? NVN_DRAW_PRIMITIVE_LINES : NVN_DRAW_PRIMITIVE_TRIANGLES, cases[i].list);
        const void *expected = stand_read(s, &s->color, 4);
        RUNS(s);
        cr_assert(memcmp(got, expected, sizeof blank) == 0 && memcmp(got, blank, sizeof blank) != 0, "case %zu", i);
    }
    stand_close(s);
}

Test(draw, indirect_draws_give_shaders_their_numbers) {
    static const uint32_t arrays[] = {1, 1, 0, 9};
    static const uint32_t elements[][6] = {{1, 2, 1, 2, 5}, {2, 0, 0, 0, 0}, {1, 1, 0, 6, 7}, {1, 1, 0, 4, 0}};
    static const float expected[64][4] = {[0] = {0, 9, 0, 1},  [2] = {0, 4, 0, 1}, [5] = {2, 5, 0, 1},
                                          [13] = {2, 5, 0, 1}, [7] = {6, 7, 2, 1}, [10] = {0, 4, 0, 1}};
    stand *s = stand_open(8, 8, NVN_FORMAT_RGBA32F, NVN_FORMAT_NONE);
    stand_program(s, "numbers.vert", "flat.frag");
    nvnCommandBufferDrawArraysIndirect(&s->commands, NVN_DRAW_PRIMITIVE_POINTS, stand_put(s, arrays, sizeof arrays));
    nvnCommandBufferDrawArraysInstanced(&s->commands, NVN_DRAW_PRIMITIVE_POINTS, 2, 1, 4, 2);
    uint64_t count = stand_put(s, NULL, 4);
    nvnCommandBufferMultiDrawElementsIndirectCount(&s->commands, NVN_DRAW_PRIMITIVE_POINTS,
                                                   NVN_INDEX_TYPE_UNSIGNED_BYTE, stand_put(s, (uint8_t[]){1, 3}, 2),
                                                   stand_put(s, elements, sizeof elements), count, 4, sizeof *elements);
    *(uint32_t *)stand_at(s, count) = 3;
    const void *got = stand_read(s, &s->color, 16);
    RUNS(s);
    cr_assert_arr_eq(got, expected, sizeof expected);
    stand_close(s);
}

Test(draw, vertex_formats) {
    static const struct {
        NVNformat format;
        uint32_t words[2];
        union {
            float f[4];
            int32_t i[4];
        } expected;
    } cases[] = {
        {NVN_FORMAT_R8SN, {0x81}, {{-1, 0, 0, 1}}},
        {NVN_FORMAT_RG16F, {0xc0003800}, {{0.5f, -2, 0, 1}}},
        {NVN_FORMAT_RGB16, {0xffff, 0xffff}, {{1, 0, 1, 1}}},
        {NVN_FORMAT_RGBA8I, {0x04fd0201}, {.i = {1, 2, -3, 4}}},
        {NVN_FORMAT_RGBA16_I2F, {0xfffe0001, 0x40003}, {{1, -2, 3, 4}}},
        {NVN_FORMAT_RG32_UI2F, {7, 0x80000000}, {{7, 0x1p31f, 0, 1}}},
        {NVN_FORMAT_RGB10A2, {0x3ff00000}, {{0, 0, 1, 0}}},
        {NVN_FORMAT_RGB10A2_I2F, {0x800017ff}, {{-1, 5, 0, -2}}},
        {NVN_FORMAT_R11G11B10F, {0x3c0u | 0x420u << 11 | 0x1c0u << 22}, {{1, 3, 0.5f, 1}}},
        {NVN_FORMAT_RGBX8, {0xff}, {{1, 0, 0, 1}}},
        {NVN_FORMAT_BGRA8, {0xff}, {{0, 0, 1, 0}}},
    };
    stand *s = stand_open(1, 1, NVN_FORMAT_RGBA32UI, NVN_FORMAT_NONE);
    stand_program(s, "plain.vert", "flat.frag");
    NVNvertexStreamState streams[4];
    NVNvertexAttribState attributes[2];
    for (int i = 0; i < 4; i++) nvnVertexStreamStateSetDefaults(&streams[i]);
    for (int i = 0; i < 2; i++) nvnVertexAttribStateSetDefaults(&attributes[i]);
    nvnVertexStreamStateSetStride(&streams[3], 8);
    nvnVertexStreamStateSetDivisor(&streams[3], 1);
    nvnVertexAttribStateSetStreamIndex(&attributes[1], 3);
    nvnCommandBufferBindVertexStreamState(&s->commands, 4, streams);
    for (size_t i = 0; i < GR_COUNT_OF(cases); i++) {
        uint32_t data[] = {0, 0, 0, cases[i].words[0], cases[i].words[1]};
        nvnVertexAttribStateSetFormat(&attributes[1], cases[i].format, 4);
        nvnCommandBufferBindVertexAttribState(&s->commands, 2, attributes);
        nvnCommandBufferBindVertexBuffer(&s->commands, 3, stand_put(s, data, sizeof data), sizeof data);
        nvnCommandBufferDrawArraysInstanced(&s->commands, NVN_DRAW_PRIMITIVE_POINTS, 5, 1, 1, 1);
        const void *got = stand_read(s, &s->color, 16);
        RUNS(s);
        cr_assert_arr_eq(got, &cases[i].expected, 16, "case %zu", i);
    }
    stand_close(s);
}

static const stand_vertex cover[] = {{{-1, -1, 0.5f, 1}, {0}}, {{3, -1, 0.5f, 1}, {0}}, {{-1, 3, 0.5f, 1}, {0}}};

Test(draw, logic_operations) {
    stand *s = stand_open(1, 1, NVN_FORMAT_R8, NVN_FORMAT_NONE);
    stand_program(s, "plain.vert", "flat.frag");
    stand_vertices(s, &(stand_vertex){{0, 0, 0, 1}, {0xcc / 255.0f}}, 1);
    const uint8_t c = 0xcc, a = 0xaa;
    const int expected[] = {0,        c & a,    c & ~a, c,      ~c & a, a,      c ^ a,    c | a,
                            ~(c | a), ~(c ^ a), ~a,     c | ~a, ~c,     ~c | a, ~(c & a), 255};
    for (int op = 0; op < 16; op++) {
        NVNcolorState color;
        nvnColorStateSetDefaults(&color);
        nvnColorStateSetLogicOp(&color, (NVNlogicOp)op);
        nvnCommandBufferBindColorState(&s->commands, &color);
        nvnCommandBufferClearColor(&s->commands, 0, (float[4]){0xaa / 255.0f}, NVN_CLEAR_COLOR_MASK_RGBA);
        nvnCommandBufferDrawArrays(&s->commands, NVN_DRAW_PRIMITIVE_POINTS, 0, 1);
        const uint8_t *got = stand_read(s, &s->color, 1);
        RUNS(s);
        cr_assert_eq(*got, (uint8_t)expected[op], "operation %d", op);
    }
    stand_close(s);
}

/* A point covers the first pixel of a quad. */
Test(draw, uncovered_pixels_are_helpers) {
    stand *s = stand_open(2, 2, NVN_FORMAT_RGBA32F, NVN_FORMAT_NONE);
    stand_program(s, "plain.vert", "helper.frag");
    stand_vertices(s, &(stand_vertex){{-0.5f, 0.5f, 0, 1}, {0}}, 1);
    nvnCommandBufferDrawArrays(&s->commands, NVN_DRAW_PRIMITIVE_POINTS, 0, 1);
    const float *got = stand_read(s, &s->color, 16), expected[] = {0, 1, 0.5f, 0.5f};
    RUNS(s);
    cr_assert_arr_eq(got, expected, sizeof expected, "%g %g %g %g", got[0], got[1], got[2], got[3]);
    stand_close(s);
}

Test(draw, early_tests_keep_hidden_fragments_from_memory) {
    stand *s = stand_open(8, 8, NVN_FORMAT_RGBA8, NVN_FORMAT_DEPTH24_STENCIL8);
    stand_program(s, "plain.vert", "early.frag");
    stand_vertices(s, cover, 3);
    stand_depth_test(s, NVN_DEPTH_FUNC_LESS);
    uint64_t counter = stand_put(s, NULL, 4);
    nvnCommandBufferBindStorageBuffer(&s->commands, NVN_SHADER_STAGE_FRAGMENT, 3, counter, 4);
    nvnCommandBufferSetScissor(&s->commands, 1, 2, 3, 5);
    nvnCommandBufferClearDepthStencil(&s->commands, 1, NVN_TRUE, 0, 0);
    nvnCommandBufferSetScissor(&s->commands, 0, 0, 8, 8);
    for (int i = 0; i < 2; i++) nvnCommandBufferDrawArrays(&s->commands, NVN_DRAW_PRIMITIVE_TRIANGLES, 0, 3);
    RUNS(s);
    cr_assert_eq(*(uint32_t *)stand_at(s, counter), 3 * 5);
    stand_close(s);
}

Test(draw, textures_come_through_handles) {
    stand *s = stand_open(1, 1, NVN_FORMAT_RGBA8, NVN_FORMAT_NONE);
    stand_program(s, "plain.vert", "choose.frag");
    stand_vertices(s, cover, 3);
    NVNsamplerBuilder sampler;
    nvnSamplerBuilderSetDefaults(&sampler);
    nvnSamplerBuilderSetDevice(&sampler, &s->device);
    nvnSamplerPoolRegisterSamplerBuilder(&s->samplers, 300, &sampler);
    NVNtexture pictures[2];
    for (int i = 0; i < 2; i++) {
        stand_texture(s, &pictures[i], 1, 1, NVN_FORMAT_RGBA8);
        *(uint32_t *)stand_at(s, s->address + (uint64_t)nvnTextureGetMemoryOffset(&pictures[i])) = 0x21u << 8 * i;
        nvnTexturePoolRegisterTexture(&s->textures, 400 + i, &pictures[i], NULL);
        nvnCommandBufferBindTexture(&s->commands, NVN_SHADER_STAGE_FRAGMENT, 1 + i,
                                    nvnDeviceGetTextureHandle(&s->device, 400 + i, 300));
    }
    for (uint32_t index = 0; index < 2; index++) {
        nvnCommandBufferBindUniformBuffer(&s->commands, NVN_SHADER_STAGE_FRAGMENT, 2, stand_put(s, &index, 4), 256);
        nvnCommandBufferDrawArrays(&s->commands, NVN_DRAW_PRIMITIVE_TRIANGLES, 0, 3);
        const uint32_t *got = stand_read(s, &s->color, 4);
        RUNS(s);
        cr_assert_eq(*got, index ? 0x2121u : 0x42u);
    }
    const NVNtextureHandle bad[] = {nvnDeviceGetTextureHandle(&s->device, 402, 300),
                                    nvnDeviceGetTextureHandle(&s->device, 400, 301)};
    for (int i = 0; i < 2; i++) {
        nvnCommandBufferBindTexture(&s->commands, NVN_SHADER_STAGE_FRAGMENT, 1, bad[i]);
        nvnCommandBufferDrawArrays(&s->commands, NVN_DRAW_PRIMITIVE_TRIANGLES, 0, 3);
        expect_message(stand_run(s), i ? "texture handle 0x12d00190" : "texture handle 0x12c00192");
    }
    stand_close(s);
}

static uint64_t make_alias(stand *s, NVNmemoryPool *pool, void *page) {
    NVNmemoryPoolBuilder builder;
    nvnMemoryPoolBuilderSetDefaults(&builder);
    nvnMemoryPoolBuilderSetDevice(&builder, &s->device);
    nvnMemoryPoolBuilderSetStorage(&builder, page, 4096);
    cr_assert(nvnMemoryPoolInitialize(pool, &builder));
    return nvnMemoryPoolGetBufferAddress(pool);
}

/* Word 100 is past the bound range, so it is in reach only while a pointer names its pool. */
Test(draw, global_memory_is_the_buffers_and_the_pools_pointed_to) {
    static const struct {
        bool pointer;
        uint32_t index, stride;
        const char *message;
    } cases[] = {{false, 3, 1, ""},
                 {true, 100, 1, ""},
                 {false, 100, 1, "an address outside"},
                 {false, 3, 0, "limit on loop steps"},
                 {false, 2, 1, ""}};
    stand *s = stand_open(4, 4, NVN_FORMAT_RGBA32UI, NVN_FORMAT_NONE);
    stand_program(s, "plain.vert", "wander.frag");
    stand_vertices(s, cover, 3);
    NVNmemoryPool pool;
    uint32_t *words = stand_at(s, stand_put(s, NULL, 4096));
    uint64_t address = make_alias(s, &pool, words);
    for (uint32_t i = 0; i < 1024; i++) words[i] = 7 * i;
    nvnCommandBufferBindStorageBuffer(&s->commands, NVN_SHADER_STAGE_FRAGMENT, 0, address, 16);
    for (size_t i = 0; i < GR_COUNT_OF(cases); i++) {
        uint64_t values[] = {cases[i].pointer ? address + 4000 : 0, cases[i].index | (uint64_t)cases[i].stride << 32};
        nvnCommandBufferBindUniformBuffer(&s->commands, NVN_SHADER_STAGE_FRAGMENT, 0, stand_put(s, values, 16), 256);
        nvnCommandBufferDrawArrays(&s->commands, NVN_DRAW_PRIMITIVE_TRIANGLES, 0, 3);
        const uint32_t *got = stand_read(s, &s->color, 16);
        const char *message = stand_run(s);
        expect_message(message, cases[i].message);
        if (!*cases[i].message)
            cr_assert(!*message && got[0] == 7 * cases[i].index && got[1] == 3, "%zu %s", i, message);
    }
    stand_close(s);
}

static void bind_values(stand *s, uint32_t start, uint32_t stride) {
    nvnCommandBufferBindUniformBuffer(&s->commands, NVN_SHADER_STAGE_COMPUTE, 9,
                                      stand_put(s, (uint32_t[]){start, stride}, 8), 256);
}

/* The second buffer starts four words into the first, in another pool over the same memory. */
Test(dispatch, aliases_agree_and_faults_change_nothing) {
    stand *s = stand_open(1, 1, NVN_FORMAT_RGBA8, NVN_FORMAT_NONE);
    stand_program(s, "alias.comp", NULL);
    uint64_t first = stand_put(s, NULL, 4096);
    uint32_t *words = stand_at(s, first), expected[1024] = {0};
    NVNmemoryPool alias;
    nvnCommandBufferBindStorageBuffer(&s->commands, NVN_SHADER_STAGE_COMPUTE, 0, first, 64);
    nvnCommandBufferBindStorageBuffer(&s->commands, NVN_SHADER_STAGE_COMPUTE, 1, make_alias(s, &alias, words) + 16,
                                      128);
    bind_values(s, 4, 1);
    nvnCommandBufferDispatchComputeIndirect(&s->commands, stand_put(s, (uint32_t[]){2, 1, 1}, 12));
    RUNS(s);
    for (uint32_t id = 0; id < 8; id++) expected[4 + id] = 6 + id, expected[20 + id] = 2 * (6 + id);
    cr_assert_arr_eq(words, expected, sizeof expected);

    bind_values(s, 1u << 27, 1);
    nvnCommandBufferDispatchCompute(&s->commands, 1, 1, 1);
    expect_message(stand_run(s), "program \"alias.comp\": dispatch: the shader used an address outside");
    bind_values(s, 0, 0);
    nvnCommandBufferDispatchCompute(&s->commands, 65535, 1, 1);
    expect_message(stand_run(s), "limit on loop steps");
    bind_values(s, 0, 1);
    nvnMemoryPoolFinalize(&alias);
    nvnCommandBufferDispatchCompute(&s->commands, 1, 1, 1);
    expect_message(stand_run(s), "outside every pool");
    cr_assert_arr_eq(words, expected, sizeof expected);
    stand_close(s);
}

Test(draw, bad_input_is_named) {
    const uint64_t nowhere = 0x1000;
    stand *s = stand_open(1, 1, NVN_FORMAT_RGBA8, NVN_FORMAT_NONE);
    NVNcommandBuffer *c = &s->commands;
    nvnCommandBufferDrawArrays(c, NVN_DRAW_PRIMITIVE_POINTS, 0, 1);
    expect_message(stand_run(s), "no vertex shader");
    nvnCommandBufferDispatchCompute(c, 1, 1, 1);
    expect_message(stand_run(s), "no compute shader");
    NVNprogram *program = stand_program(s, "plain.vert", "flat.frag");
    stand_vertices(s, cover, 3);
    nvnCommandBufferDrawArrays(c, NVN_DRAW_PRIMITIVE_PATCHES, 0, 3);
    expect_message(stand_run(s), "tessellation");
    nvnCommandBufferDrawArrays(c, NVN_DRAW_PRIMITIVE_POINTS, 0, -1);
    expect_message(stand_run(s), "negative");
    nvnCommandBufferDrawElements(c, NVN_DRAW_PRIMITIVE_POINTS, NVN_INDEX_TYPE_UNSIGNED_INT, 1, nowhere);
    expect_message(stand_run(s), "index buffer: 4 bytes at 0x1000");
    nvnCommandBufferDrawArraysIndirect(c, NVN_DRAW_PRIMITIVE_POINTS, nowhere);
    expect_message(stand_run(s), "indirect buffer");
    nvnCommandBufferBindVertexBuffer(c, 0, nowhere, 64);
    nvnCommandBufferDrawArrays(c, NVN_DRAW_PRIMITIVE_POINTS, 0, 1);
    expect_message(stand_run(s), "vertex buffer 0 is at 0x1000");

    /* Code is read when it runs, so damage that comes after nvnProgramSetShaders is seen too. */
    NVNshaderData shader = stand_shader(s, "numbers.vert");
    cr_assert(nvnProgramSetShaders(program, 1, &shader));
    memset(stand_at(s, shader.data + 0x88), 0xff, 8);
    nvnCommandBufferDrawArrays(c, NVN_DRAW_PRIMITIVE_POINTS, 0, 1);
    expect_message(stand_run(s), "ffffffffffffffff");
    uint32_t *header = stand_at(s, shader.data - ((const uint32_t *)shader.control)[2]);
    header[header[4] / 4] = NVN_SHADER_STAGE_GEOMETRY;
    cr_assert_not(nvnProgramSetShaders(program, 1, &shader));
    expect_message(stand_run(s), "geometry shaders are not supported");
    nvnProgramFinalize(program);
    nvnCommandBufferDrawArrays(c, NVN_DRAW_PRIMITIVE_POINTS, 0, 1);
    expect_message(stand_run(s), "finalized");
    stand_close(s);
}

Test(draw, debug_groups_mark_scopes_and_take_no_command_memory) {
    char path[] = "/tmp/goldrast-groups-XXXXXX";
    cr_assert(close(mkstemp(path)) == 0 && setenv("GOLDRAST_CAPTURE", path, 1) == 0);
    stand *s = stand_open(4, 4, NVN_FORMAT_RGBA8, NVN_FORMAT_NONE);
    unsetenv("GOLDRAST_CAPTURE");
    stand_program(s, "plain.vert", "flat.frag");
    stand_vertices(s, (stand_vertex[3]){0}, 3);
    size_t used = nvnCommandBufferGetCommandMemoryUsed(&s->commands);
    nvnCommandBufferPushDebugGroup(&s->commands, 0, "world");
    nvnCommandBufferPushDebugGroupStatic(&s->commands, 0, "jet");
    cr_expect_eq(nvnCommandBufferGetCommandMemoryUsed(&s->commands), used);
    static const char *const paths[] = {"world/jet", "world", ""};
    for (size_t i = 0; i < GR_COUNT_OF(paths); i++) {
        nvnCommandBufferDrawArrays(&s->commands, NVN_DRAW_PRIMITIVE_TRIANGLES, 0, 3);
        nvnCommandBufferPopDebugGroup(&s->commands);
    }
    RUNS(s);
    stand_close(s);

    expect_draw_scopes(path, paths, GR_COUNT_OF(paths));
    unlink(path);
}
