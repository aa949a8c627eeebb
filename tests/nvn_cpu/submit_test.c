/* What holds from one submit to the next, and the containers and attributes of programs. */
#include "base/bytes.h"
#include "base/util.h"
#include "stand.h"

#include <criterion/criterion.h>
#include <goldrast/capture.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define RUNS(s) cr_assert_str_eq(stand_run(s), "")

static void *texels_of(const stand *s, const NVNtexture *texture) {
    return s->memory + nvnTextureGetMemoryOffset(texture);
}

/* The stand's next recording goes to other memory, so the handle stays valid. */
static NVNcommandHandle cut(stand *s) {
    NVNcommandHandle handle = nvnCommandBufferEndRecording(&s->commands);
    nvnCommandBufferBeginRecording(&s->commands);
    return handle;
}

static void bind_picture(stand *s, NVNtexture *picture) {
    NVNsamplerBuilder sampler;
    nvnSamplerBuilderSetDefaults(&sampler);
    nvnSamplerBuilderSetDevice(&sampler, &s->device);
    nvnSamplerPoolRegisterSamplerBuilder(&s->samplers, 300, &sampler);
    stand_texture(s, picture, 1, 1, NVN_FORMAT_RGBA8);
    nvnTexturePoolRegisterTexture(&s->textures, 300, picture, NULL);
    nvnCommandBufferBindTexture(&s->commands, NVN_SHADER_STAGE_FRAGMENT, 0,
                                nvnDeviceGetTextureHandle(&s->device, 300, 300));
}

enum { FRAMES = 9 };

/* Each frame after the first changes one channel. */
static uint8_t channel_in(uint32_t frame, uint32_t channel) {
    return (uint8_t)(10 * ((frame + 3 - channel) / 4) + channel);
}

static void expect_frame(const uint8_t *pixel, uint32_t frame, const char *how) {
    for (uint32_t c = 0; c < 4; c++)
        cr_assert_eq(pixel[c], channel_in(frame, c), "%s: channel %u of frame %u is %d", how, c, frame, pixel[c]);
}

static void expect_replay(const char *path) {
    gr_context *context;
    gr_replay *replay;
    gr_step *step;
    cr_assert_eq(gr_context_create(&(gr_context_desc){.threads = 1}, &context, NULL), GR_OK);
    cr_assert_eq(gr_replay_open(context, path, &replay), GR_OK, "%s", gr_context_message(context));
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        uint8_t pixel[4];
        cr_assert(gr_replay_frame(replay, &step) == GR_OK && step->kind == GR_STEP_PRESENT);
        cr_assert_eq(gr_texture_read(context, &(gr_region){.texture = step->presented}, pixel, (gr_pitch){0}), GR_OK);
        expect_frame(pixel, frame, "replayed");
    }
    gr_replay_close(replay);
    gr_context_destroy(context);
}

/* One recording is submitted for every frame. Vertices come with the draw if they are few, and else from the cache. */
Test(submit, cpu_writes_reach_frames_and_captures) {
    static const stand_vertex points[100] = {{{0, 0, 0, 1}, {0}}};
    for (size_t count = 1; count <= 100; count += 99) {
        char path[] = "/tmp/goldrast-nvn-XXXXXX";
        cr_assert_eq(close(mkstemp(path)), 0);
        stand *s = stand_open(1, 1, NVN_FORMAT_RGBA8, NVN_FORMAT_NONE);
        cr_assert_eq(gr_capture_start(gr_nvn_device_context(&s->device), &(gr_capture_desc){.path = path}), GR_OK);
        NVNwindow window;
        stand_window(s, &window);
        stand_program(s, "plain.vert", "sum.frag");
        stand_vertex *vertex = stand_at(s, stand_put(s, NULL, 0));
        stand_vertices(s, points, count);
        NVNtexture picture;
        bind_picture(s, &picture);
        uint64_t uniform = stand_put(s, NULL, 256), storage = stand_put(s, NULL, 16);
        nvnCommandBufferBindUniformBuffer(&s->commands, NVN_SHADER_STAGE_FRAGMENT, 0, uniform, 256);
        nvnCommandBufferBindStorageBuffer(&s->commands, NVN_SHADER_STAGE_FRAGMENT, 0, storage, 16);
        nvnCommandBufferDrawArrays(&s->commands, NVN_DRAW_PRIMITIVE_POINTS, 0, 1);
        NVNcommandHandle handle = cut(s);
        for (uint32_t frame = 0; frame < FRAMES; frame++) {
            vertex->color[0] = channel_in(frame, 0) / 255.0f;
            *(float *)stand_at(s, uniform) = channel_in(frame, 1) / 255.0f;
            *(uint8_t *)texels_of(s, &picture) = channel_in(frame, 2);
            *(float *)stand_at(s, storage) = channel_in(frame, 3) / 255.0f;
            nvnQueueSubmitCommands(&s->queue, 1, &handle);
            nvnQueuePresentTexture(&s->queue, &window, 0);
            expect_frame(gr_nvn_window_frame(&window)->pixels, frame, "live");
        }
        RUNS(s);
        stand_close(s);
        expect_replay(path);
        (void)remove(path);
    }
}

/* The CPU writes what the memory held before the clear, so no comparison could find the change. */
Test(submit, a_cpu_write_to_a_target_needs_no_finish) {
    stand *s = stand_open(3, 1, NVN_FORMAT_R8, NVN_FORMAT_NONE);
    nvnCommandBufferClearColor(&s->commands, 0, (float[4]){1}, NVN_CLEAR_COLOR_MASK_RGBA);
    nvnQueueSubmitCommands(&s->queue, 1, &(NVNcommandHandle){cut(s)});
    uint8_t *texels = texels_of(s, &s->color);
    texels[1] = 0;
    nvnCommandBufferSetScissor(&s->commands, 2, 0, 1, 1);
    nvnCommandBufferClearColor(&s->commands, 0, (float[4]){0.2f}, NVN_CLEAR_COLOR_MASK_RGBA);
    RUNS(s);
    cr_assert_arr_eq(texels, ((uint8_t[]){255, 0, 51}), 3);
    stand_close(s);
}

/* A word is copied along a chain, by each queue in turn. The first waits for the CPU. */
Test(submit, queues_wait_for_each_other) {
    stand *s = stand_open(1, 1, NVN_FORMAT_R8, NVN_FORMAT_NONE);
    NVNqueueBuilder builder;
    NVNqueue other;
    nvnQueueBuilderSetDefaults(&builder);
    nvnQueueBuilderSetDevice(&builder, &s->device);
    cr_assert(nvnQueueInitialize(&other, &builder));
    NVNeventBuilder event_builder;
    NVNevent start;
    nvnEventBuilderSetDefaults(&event_builder);
    nvnEventBuilderSetStorage(&event_builder, &s->pool, (int64_t)(stand_put(s, NULL, 4) - s->address));
    NVNsync sync;
    cr_assert(nvnEventInitialize(&start, &event_builder) && nvnSyncInitialize(&sync, &s->device));
    uint64_t words = stand_put(s, NULL, 12);
    uint32_t *word = stand_at(s, words);

    nvnCommandBufferWaitEvent(&s->commands, &start, NVN_EVENT_WAIT_MODE_EQUAL, 1);
    nvnCommandBufferCopyBufferToBuffer(&s->commands, words, words + 4, 4, NVN_COPY_FLAGS_NONE);
    NVNcommandHandle first = cut(s);
    nvnCommandBufferCopyBufferToBuffer(&s->commands, words + 4, words + 8, 4, NVN_COPY_FLAGS_NONE);
    NVNcommandHandle second = cut(s);
    for (uint32_t round = 1; round <= 3; round++) {
        nvnEventSignal(&start, NVN_EVENT_SIGNAL_MODE_WRITE, 0);
        nvnQueueSubmitCommands(&s->queue, 1, &first);
        nvnQueueFenceSync(&s->queue, &sync, NVN_SYNC_CONDITION_ALL_GPU_COMMANDS_COMPLETE, 0);
        nvnQueueWaitSync(&other, &sync);
        word[1] = 99;
        nvnQueueSubmitCommands(&other, 1, &second);
        cr_assert_eq(word[2], round - 1);
        word[0] = round;
        nvnEventSignal(&start, NVN_EVENT_SIGNAL_MODE_WRITE, 1);
        nvnQueueFinish(&other);
        cr_assert_eq(word[2], round);
    }
    RUNS(s);
    stand_close(s);
}

static void expect_tint(stand *s, const NVNshaderData *shaders, int count) {
    NVNprogram *program = &s->programs[s->program_count++];
    nvnProgramInitialize(program, &s->device);
    cr_assert(nvnProgramSetShaders(program, count, shaders), "%s", gr_nvn_device_message(&s->device));
    nvnCommandBufferBindProgram(&s->commands, program, NVN_SHADER_STAGE_ALL_GRAPHICS_BITS);
    stand_vertices(s, &(stand_vertex){{0, 0, 0, 1}, {1, 0, 0.2f, 1}}, 1);
    nvnCommandBufferDrawArrays(&s->commands, NVN_DRAW_PRIMITIVE_POINTS, 0, 1);
    RUNS(s);
    cr_assert_eq(gr_le32(texels_of(s, &s->color)), 0xff3300ff);
    stand_close(s);
}

/* In words: the DKSH header, and a program's. */
enum { CODE_SIZE = 3, PROGRAM_COUNT = 5, PROGRAMS = 6, PROGRAM_WORDS = 16, ENTRY = 1 };

Test(program, a_dksh_file_may_hold_two_stages) {
    stand *s = stand_open(1, 1, NVN_FORMAT_RGBA8, NVN_FORMAT_NONE);
    NVNshaderData both = stand_shader(s, "plain.vert"), fragment = stand_shader(s, "flat.frag");
    uint32_t *control = (uint32_t *)both.control, *second = control + PROGRAMS + PROGRAM_WORDS;
    const uint32_t *other = fragment.control;
    memcpy(second, other + PROGRAMS, sizeof(uint32_t[PROGRAM_WORDS]));
    memcpy(stand_at(s, both.data + control[CODE_SIZE]), stand_at(s, fragment.data), other[CODE_SIZE]);
    second[ENTRY] += control[CODE_SIZE];
    control[CODE_SIZE] += other[CODE_SIZE];

    NVNprogram bad;
    nvnProgramInitialize(&bad, &s->device);
    control[PROGRAM_COUNT] = UINT32_MAX;
    cr_assert_not(nvnProgramSetShaders(&bad, 1, &both));
    cr_assert_str_neq(stand_run(s), "");
    control[PROGRAM_COUNT] = 2;
    expect_tint(s, &both, 1);
}

Test(program, nvn_blobs_run_and_damaged_ones_are_named) {
    static const struct {
        uint32_t offset, value;
        const char *message;
    } damage[] = {{0, 0, "must start with"},   {0x704, 8, "code section of 8"}, {0x708, 0x28, "multiple of 32"},
                  {0x714, 2, "geometry"},      {0x714, 6, "stages go from"},    {0x714, 1, "header has stage"},
                  {0x6fc, 0x4000, "constants"}};
    stand *s = stand_open(1, 1, NVN_FORMAT_RGBA8, NVN_FORMAT_NONE);
    NVNshaderData shaders[] = {stand_shader(s, "plain.vert"), stand_shader(s, "flat.frag")};
    static uint32_t controls[2][0x768 / 4];
    for (uint32_t i = 0; i < 2; i++) {
        const uint32_t *dksh = shaders[i].control, size = dksh[CODE_SIZE], entry = dksh[PROGRAMS + ENTRY];
        controls[i][0] = 0x98761234;
        memcpy(&controls[i][0x6f8 / 4], (uint32_t[]){size - entry, 0, 0, size, entry, 16, 0, i}, 32);
        *(uint32_t *)stand_at(s, shaders[i].data) = 0x12345678;
        shaders[i].control = controls[i];
    }
    NVNprogram bad;
    nvnProgramInitialize(&bad, &s->device);
    for (size_t i = 0; i < GR_COUNT_OF(damage); i++) {
        uint32_t *word = &controls[0][damage[i].offset / 4], good = *word;
        *word = damage[i].value;
        cr_assert_not(nvnProgramSetShaders(&bad, 2, shaders));
        const char *message = stand_run(s);
        cr_assert(strstr(message, damage[i].message), "%zu: %s", i, message);
        *word = good;
    }
    expect_tint(s, shaders, 2);
}

Test(program, point_coordinates_cross_the_point) {
    stand *s = stand_open(4, 4, NVN_FORMAT_RG32F, NVN_FORMAT_NONE);
    stand_program(s, "plain.vert", "sprite.frag");
    stand_vertices(s, &(stand_vertex){{0, 0, 0, 1}, {0}}, 1);
    nvnCommandBufferSetPointSize(&s->commands, 4);
    nvnCommandBufferDrawArrays(&s->commands, NVN_DRAW_PRIMITIVE_POINTS, 0, 1);
    const float(*got)[4][2] = stand_read(s, &s->color, 8);
    RUNS(s);
    for (int y = 0; y < 4; y++)
        for (int x = 0; x < 4; x++)
            cr_assert(got[y][x][0] == ((float)x + 0.5f) / 4 && got[y][x][1] == ((float)y + 0.5f) / 4,
                      "(%d, %d) has %g, %g", x, y, got[y][x][0], got[y][x][1]);
    stand_close(s);
}

/* uam indexes inputs with ALD, but outputs in local memory. So the second round turns its last store into an AST that
 * R4, which holds 16 times `to`, indexes; the one before has already set output 0. */
Test(program, attributes_are_indexed) {
    const uint64_t last_store = 0xeff1ff800907ff00, index_bits = 0xff00, offset_bits = UINT64_C(0x3ff) << 20;
    stand *s = stand_open(1, 1, NVN_FORMAT_RGBA32F, NVN_FORMAT_NONE);
    const stand_vertex vertex = {{1, 2, 3, 4}, {5, 6, 7, 8}};
    uint64_t *code = stand_at(s, stand_put(s, NULL, 0));
    stand_program(s, "indexed.vert", "flat.frag");
    stand_vertices(s, &vertex, 1);
    for (uint32_t way = 0; way < 8; way++) {
        uint32_t from = way % 2, to = way / 2 % 2;
        if (way == 4) {
            for (int i = 0; *code != last_store; i++, code++) cr_assert_lt(i, 512);
            *code = (last_store & ~index_bits & ~offset_bits) | 4 << 8 | 0x80 << 20;
        }
        nvnCommandBufferBindUniformBuffer(&s->commands, NVN_SHADER_STAGE_VERTEX, 0,
                                          stand_put(s, (uint32_t[]){from, to}, 8), 256);
        nvnCommandBufferDrawArrays(&s->commands, NVN_DRAW_PRIMITIVE_POINTS, 0, 1);
        const float *got = stand_read(s, &s->color, 16), nines[] = {9, 9, 9, 9};
        RUNS(s);
        cr_assert_arr_eq(got, to || way >= 4 ? nines : from ? vertex.color : vertex.position, 16, "way %u", way);
    }
    stand_close(s);
}
