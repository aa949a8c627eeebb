/* The loader, objects, state objects, command buffers, queues and the window. */
#include "nvn_cpu/script.h"
#include "stand.h"

#include <criterion/criterion.h>
#include <stdio.h>

#define EXPECT_MESSAGE(s, text)                                                                                        \
    cr_expect(strstr(gr_nvn_device_message(&(s)->device), text), "%s", gr_nvn_device_message(&(s)->device))

static stand *open_small(void) { return stand_open(4, 4, NVN_FORMAT_RGBA8, NVN_FORMAT_NONE); }

static void hear(NVNdebugCallbackSource source, NVNdebugCallbackType type, int id, NVNdebugCallbackSeverity severity,
                 const unsigned char *message, void *user) {
    (void)source, (void)type, (void)id, (void)severity;
    (void)snprintf(user, 256, "%s", (const char *)message);
}

Test(api, errors_name_their_cause) {
    stand *s = open_small();
    char heard[256] = "";
    nvnDeviceInstallDebugCallback(&s->device, hear, heard, NVN_TRUE);
    nvnCommandBufferBeginTransformFeedback(&s->commands, 0);
    cr_expect_str_eq(heard, "nvnCommandBufferBeginTransformFeedback: this entry point is not supported");
    nvnDeviceInstallDebugCallback(&s->device, hear, heard, NVN_FALSE);
    cr_expect(!nvnDeviceGetProcAddress(&s->device, "nvnNoSuchThing"));
    EXPECT_MESSAGE(s, "nvnNoSuchThing");
    cr_expect(!strstr(heard, "nvnNoSuchThing"));

    NVNsync sync = {0};
    cr_expect_eq(nvnSyncWait(&sync, 0), NVN_SYNC_WAIT_RESULT_FAILED);
    EXPECT_MESSAGE(s, "the sync is not initialised");
    nvnCommandBufferBindUniformBuffer(&s->commands, NVN_SHADER_STAGE_VERTEX, 14, 0, 0);
    EXPECT_MESSAGE(s, "the index is 14; use 0 to 13");
    nvnCommandBufferReportCounter(&s->commands, NVN_COUNTER_TYPE_ZCULL_STATS, 0);
    EXPECT_MESSAGE(s, "ZCULL_STATS is not supported");
    cr_expect_eq(nvnQueueGetError(&s->queue, NULL), NVN_QUEUE_GET_ERROR_RESULT_GPU_NO_ERROR);
    nvnQueueSubmitCommands(&s->queue, 1, &(NVNcommandHandle){0x1234});
    EXPECT_MESSAGE(s, "command handle 0x1234");
    cr_expect_neq(nvnQueueGetError(&s->queue, NULL), NVN_QUEUE_GET_ERROR_RESULT_GPU_NO_ERROR);

    nvnSyncInitialize(&sync, &s->device);
    nvnCommandBufferFenceSync(&s->commands, &sync, NVN_SYNC_CONDITION_ALL_GPU_COMMANDS_COMPLETE, 0);
    nvnSyncFinalize(&sync);
    cr_expect_str_eq(stand_run(s), "nvnCommandBufferFenceSync: the sync has been finalized");
    stand_close(s);
}

Test(api, state_objects_keep_their_settings_at_any_alignment) {
    stand *s = open_small();
    char odd[1 + sizeof(NVNsamplerBuilder)] = {0};
    NVNblendState *blend = (NVNblendState *)(odd + 1);
    NVNblendFunc funcs[4];
    nvnBlendStateSetDefaults(blend);
    nvnBlendStateSetBlendTarget(blend, 7);
    nvnBlendStateSetBlendFunc(blend, 0x64, 0x13, 1, 0x61);
    nvnBlendStateSetBlendFunc(blend, 2, 2, 2, 0x20);
    EXPECT_MESSAGE(s, "32 is no NVNblendFunc");
    nvnBlendStateGetBlendFunc(blend, &funcs[0], &funcs[1], &funcs[2], &funcs[3]);
    cr_expect_arr_eq(funcs, ((NVNblendFunc[]){0x64, 0x13, 1, 0x61}), sizeof funcs);
    cr_expect_eq(nvnBlendStateGetBlendTarget(blend), 7);

    NVNdepthStencilState *depth = (NVNdepthStencilState *)(odd + 1);
    nvnDepthStencilStateSetDefaults(depth);
    nvnDepthStencilStateSetStencilFunc(depth, NVN_FACE_BACK, NVN_STENCIL_FUNC_GEQUAL);
    cr_expect_eq(nvnDepthStencilStateGetStencilFunc(depth, NVN_FACE_BACK), NVN_STENCIL_FUNC_GEQUAL);
    cr_expect_eq(nvnDepthStencilStateGetStencilFunc(depth, NVN_FACE_FRONT), NVN_STENCIL_FUNC_ALWAYS);

    NVNsamplerBuilder *builder = (NVNsamplerBuilder *)(odd + 1);
    NVNsampler sampler;
    nvnSamplerBuilderSetDevice(builder, &s->device);
    nvnSamplerBuilderSetDefaults(builder);
    nvnSamplerBuilderSetLodBias(builder, 1.5f);
    cr_expect(nvnSamplerInitialize(&sampler, builder));
    cr_expect_eq(nvnSamplerGetLodBias(&sampler), 1.5f);
    nvnSamplerBuilderSetReductionFilter(builder, NVN_SAMPLER_REDUCTION_MIN);
    cr_expect(!nvnSamplerInitialize(&sampler, builder));
    EXPECT_MESSAGE(s, "reduction filter is not supported");
    stand_close(s);
}

/* A command buffer with memory of its own, and an event that counts how often its commands run. */
typedef struct counter {
    stand *s;
    NVNcommandBuffer buffer;
    NVNevent event;
    ptrdiff_t offset;
    uint64_t control[32];
    int refills;
} counter;

static ptrdiff_t take(stand *s, size_t size) { return (ptrdiff_t)(stand_put(s, NULL, size) - s->address); }

static void rewind_memory(counter *c) {
    nvnCommandBufferAddCommandMemory(&c->buffer, &c->s->pool, c->offset, 512);
    nvnCommandBufferAddControlMemory(&c->buffer, c->control, sizeof c->control);
}

static void start_counter(counter *c, stand *s) {
    *c = (counter){.s = s, .offset = take(s, 512)};
    NVNeventBuilder builder;
    nvnEventBuilderSetDefaults(&builder);
    nvnEventBuilderSetStorage(&builder, &s->pool, take(s, 4));
    cr_assert(nvnEventInitialize(&c->event, &builder) && nvnCommandBufferInitialize(&c->buffer, &s->device));
    rewind_memory(c);
}

static NVNcommandHandle record_adds(counter *c, int count) {
    nvnCommandBufferBeginRecording(&c->buffer);
    for (int i = 0; i < count; i++)
        nvnCommandBufferSignalEvent(&c->buffer, &c->event, NVN_EVENT_SIGNAL_MODE_ADD, NVN_EVENT_SIGNAL_LOCATION_TOP, 0,
                                    1);
    return nvnCommandBufferEndRecording(&c->buffer);
}

static void refill(NVNcommandBuffer *buffer, NVNcommandBufferMemoryEvent event, size_t least, void *user) {
    counter *c = user;
    c->refills += event == NVN_COMMAND_BUFFER_MEMORY_EVENT_OUT_OF_COMMAND_MEMORY;
    nvnCommandBufferAddCommandMemory(buffer, &c->s->pool, take(c->s, least), least);
}

Test(api, commands_live_as_long_as_their_memory) {
    stand *s = open_small();
    counter c;
    start_counter(&c, s);
    NVNcommandHandle handle = record_adds(&c, 3);
    nvnCommandBufferCallCommands(&s->commands, 2, (NVNcommandHandle[]){handle, handle});
    cr_expect_str_eq(stand_run(s), "");
    cr_expect_eq(nvnEventGetValue(&c.event), 6);

    nvnCommandBufferCopyCommands(&s->commands, 1, &handle);
    nvnCommandBufferCallCommands(&s->commands, 1, &handle);
    for (int frame = 0; frame < 100; frame++) {
        rewind_memory(&c);
        record_adds(&c, 1 + frame % 7);
    }
    cr_expect(strstr(stand_run(s), "recorded over"));
    cr_expect_eq(nvnEventGetValue(&c.event), 9, "the copy runs, and the call does not");
    const gr_nvn_device *device = gr_nvn_held(GR_NVN_DEVICE, &s->device);
    int live = 0;
    for (size_t cursor = 0; gr_nvn_next(device, GR_NVN_COMMANDS, &cursor);) live++;
    cr_expect(live <= 3 && device->claim_count <= 6);

    cr_expect_eq(record_adds(&c, 300), 0);
    EXPECT_MESSAGE(s, "out of command memory");
    rewind_memory(&c);
    nvnCommandBufferSetMemoryCallback(&c.buffer, refill);
    nvnCommandBufferSetMemoryCallbackData(&c.buffer, &c);
    handle = record_adds(&c, 300);
    cr_expect_eq(c.refills, 2);
    nvnCommandBufferFinalize(&c.buffer);
    nvnQueueSubmitCommands(&s->queue, 1, &handle);
    cr_expect_eq(nvnEventGetValue(&c.event), 309);
    stand_close(s);
}

static void *record_frames(void *argument) {
    counter *c = argument;
    for (int frame = 0; frame < 50; frame++) {
        rewind_memory(c);
        nvnQueueSubmitCommands(&c->s->queue, 1, &(NVNcommandHandle){record_adds(c, 10)});
    }
    return NULL;
}

Test(api, threads_record_at_once) {
    stand *s = open_small();
    counter counters[3];
    pthread_t threads[3];
    for (int i = 0; i < 3; i++) start_counter(&counters[i], s);
    for (int i = 0; i < 3; i++) cr_assert(!pthread_create(&threads[i], NULL, record_frames, &counters[i]));
    for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
    for (int i = 0; i < 3; i++) cr_expect_eq(nvnEventGetValue(&counters[i].event), 500);
    cr_expect_eq(gr_nvn_device_error_count(&s->device), 0);
    stand_close(s);
}

Test(api, a_wait_holds_back_what_follows) {
    stand *s = open_small();
    counter c;
    start_counter(&c, s);
    NVNsync sync;
    nvnSyncInitialize(&sync, &s->device);
    nvnCommandBufferBeginRecording(&c.buffer);
    nvnCommandBufferWaitEvent(&c.buffer, &c.event, NVN_EVENT_WAIT_MODE_GEQUAL_WRAP, 10);
    NVNcommandHandle wait = nvnCommandBufferEndRecording(&c.buffer);
    nvnQueueSubmitCommands(&s->queue, 2, (NVNcommandHandle[]){wait, record_adds(&c, 2)});
    nvnQueueFenceSync(&s->queue, &sync, NVN_SYNC_CONDITION_ALL_GPU_COMMANDS_COMPLETE, 0);
    nvnEventSignal(&c.event, NVN_EVENT_SIGNAL_MODE_WRITE, 9);
    cr_expect_eq(nvnSyncWait(&sync, 0), NVN_SYNC_WAIT_RESULT_TIMEOUT_EXPIRED);
    cr_expect_eq(nvnEventGetValue(&c.event), 9);
    nvnEventSignal(&c.event, NVN_EVENT_SIGNAL_MODE_ADD, 1);
    cr_expect_eq(nvnSyncWait(&sync, 0), NVN_SYNC_WAIT_RESULT_ALREADY_SIGNALED);
    cr_expect_eq(nvnEventGetValue(&c.event), 12);
    stand_close(s);
}

/* Counter-clockwise, with y up; it covers the upper half of clip space. */
static void draw_upper_half(stand *s) {
    static const stand_vertex corners[] = {
        {{-1, 0, 0, 1}, {1, 1, 1, 1}}, {{3, 0, 0, 1}, {1, 1, 1, 1}}, {{-1, 2, 0, 1}, {1, 1, 1, 1}}};
    NVNpolygonState polygon;
    nvnPolygonStateSetDefaults(&polygon);
    nvnPolygonStateSetCullFace(&polygon, NVN_FACE_BACK);
    nvnCommandBufferBindPolygonState(&s->commands, &polygon);
    stand_program(s, "plain.vert", "flat.frag");
    stand_vertices(s, corners, 3);
    nvnCommandBufferDrawArrays(&s->commands, NVN_DRAW_PRIMITIVE_TRIANGLES, 0, 3);
}

Test(api, counters_decide_what_is_drawn) {
    stand *s = open_small();
    uint64_t address = stand_put(s, NULL, 3 * sizeof(NVNcounterData));
    for (uint64_t i = 0; i < 3; i++) {
        nvnCommandBufferReportCounter(&s->commands, NVN_COUNTER_TYPE_SAMPLES_PASSED, address + 16 * i);
        if (i == 1)
            nvnCommandBufferSetRenderEnableConditional(&s->commands, NVN_CONDITIONAL_RENDER_MODE_RENDER_IF_EQUAL,
                                                       address);
        draw_upper_half(s);
    }
    cr_expect_str_eq(stand_run(s), "");
    const NVNcounterData *reports = stand_at(s, address);
    cr_expect(reports[0].counter == 0 && reports[1].counter == 8 && reports[2].counter == 8);
    cr_expect(reports[0].timestamp < reports[1].timestamp);
    cr_expect(nvnDeviceGetTimestampInNanoseconds(&s->device, &reports[2]) <
              nvnDeviceGetCurrentTimestampInNanoseconds(&s->device));
    stand_close(s);
}

Test(api, both_origins_show_the_same_frame) {
    for (int upper = 0; upper < 2; upper++) {
        stand *s = open_small();
        nvnDeviceSetWindowOriginMode(&s->device, (NVNwindowOriginMode)upper);
        NVNwindow window;
        stand_window(s, &window);
        draw_upper_half(s);
        const uint32_t *rows = stand_read(s, &s->color, 4);
        cr_expect_str_eq(stand_run(s), "");
        cr_expect_eq(rows[0], upper ? UINT32_MAX : 0);

        nvnWindowSetCrop(&window, 1, 1, 1, 2);
        nvnQueuePresentTexture(&s->queue, &window, 0);
        const gr_image *frame = gr_nvn_window_frame(&window);
        cr_assert(frame && frame->width == 1 && frame->height == 2);
        cr_expect_arr_eq(frame->pixels, ((uint32_t[]){UINT32_MAX, 0}), 8);
        nvnWindowSetCrop(&window, 1, 1, 4, 4);
        nvnQueuePresentTexture(&s->queue, &window, 0);
        EXPECT_MESSAGE(s, "the crop passes the edge");
        stand_close(s);
    }
}

/* The first draw marks the stencil of one column. The second passes only there, and adds the blend colour. */
Test(api, bound_state_reaches_the_pixels) {
    stand *s = stand_open(4, 4, NVN_FORMAT_RGBA8, NVN_FORMAT_DEPTH24_STENCIL8);
    NVNcommandBuffer *commands = &s->commands;
    NVNdepthStencilState stencil;
    nvnDepthStencilStateSetDefaults(&stencil);
    nvnDepthStencilStateSetStencilTestEnable(&stencil, NVN_TRUE);
    nvnDepthStencilStateSetStencilOp(&stencil, NVN_FACE_FRONT, NVN_STENCIL_OP_KEEP, NVN_STENCIL_OP_KEEP,
                                     NVN_STENCIL_OP_REPLACE);
    nvnCommandBufferBindDepthStencilState(commands, &stencil);
    nvnCommandBufferSetStencilRef(commands, NVN_FACE_FRONT, 0x35);
    nvnCommandBufferSetStencilMask(commands, NVN_FACE_FRONT_AND_BACK, 0x0f);
    nvnCommandBufferSetScissor(commands, -3, 0, 4, 4);
    draw_upper_half(s);
    nvnCommandBufferSetScissor(commands, 0, 0, 4, 4);
    nvnCommandBufferClearColor(commands, 0, (float[]){0.2f, 0.2f, 0.2f, 0.2f}, NVN_CLEAR_COLOR_MASK_RGBA);

    NVNblendState blend;
    NVNcolorState color;
    NVNchannelMaskState mask;
    nvnBlendStateSetDefaults(&blend);
    nvnBlendStateSetBlendFunc(&blend, NVN_BLEND_FUNC_CONSTANT_COLOR, NVN_BLEND_FUNC_ONE, NVN_BLEND_FUNC_ONE,
                              NVN_BLEND_FUNC_ONE);
    nvnBlendStateSetBlendEquation(&blend, NVN_BLEND_EQUATION_ADD, NVN_BLEND_EQUATION_SUB);
    nvnColorStateSetDefaults(&color);
    nvnColorStateSetBlendEnable(&color, 0, NVN_TRUE);
    nvnChannelMaskStateSetDefaults(&mask);
    nvnChannelMaskStateSetChannelMask(&mask, 0, NVN_TRUE, NVN_FALSE, NVN_TRUE, NVN_TRUE);
    nvnDepthStencilStateSetStencilFunc(&stencil, NVN_FACE_FRONT, NVN_STENCIL_FUNC_EQUAL);
    nvnCommandBufferBindBlendState(commands, &blend);
    nvnCommandBufferBindColorState(commands, &color);
    nvnCommandBufferBindChannelMaskState(commands, &mask);
    nvnCommandBufferBindDepthStencilState(commands, &stencil);
    nvnCommandBufferSetBlendColor(commands, (float[]){0.2f, 0.4f, 0.4f, 0});
    nvnCommandBufferSetStencilRef(commands, NVN_FACE_FRONT, 0x85);
    nvnCommandBufferSetStencilValueMask(commands, NVN_FACE_FRONT, 0x7f);
    draw_upper_half(s);
    const uint32_t *pixels = stand_read(s, &s->color, 4);
    cr_expect_str_eq(stand_run(s), "");
    cr_expect_arr_eq(pixels, ((uint32_t[]){0xcc993366, 0x33333333}), 8);

    nvnBlendStateSetAdvancedMode(&blend, NVN_BLEND_ADVANCED_MODE_MULTIPLY);
    nvnCommandBufferBindBlendState(commands, &blend);
    draw_upper_half(s);
    cr_expect(strstr(stand_run(s), "advanced blending is not supported"));
    stand_close(s);
}
