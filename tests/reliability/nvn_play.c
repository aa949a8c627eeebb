/* NVN. Errors are those that reach the debug callback. */
#include "heap.h"
#include "play.h"

#include <goldrast/nvn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 80, BRIEF_SIDE = 8, PAGE = 4096, ID = 256, DESCRIPTORS = 320, PLACES = 512 };

/* Offsets in the pool. Each frame's data lies at another of the PLACES, so that caches keep meeting new addresses. */
enum {
    SHADERS = 0,
    COMMANDS = 4 * PAGE,
    TEXTURE_POOL = 8 * PAGE,
    SAMPLER_POOL = 11 * PAGE,
    STORAGE = 14 * PAGE,
    SCREENS = 16 * PAGE,
    SAMPLES = 48 * PAGE,
    DATA = 64 * PAGE,
    PLACE_BYTES = 1024,
    POOL_BYTES = DATA + PLACES * PLACE_BYTES,
};
enum { TEXELS = 0, VERTICES = 512, INDICES = 768 }; /* in a place */

enum { PLAIN, LEVEL, SUM, ALIAS, SHADER_COUNT };
static const char *const shader_names[] = {"plain.vert", "level.frag", "sum.frag", "alias.comp"};
static uint32_t shader_files[SHADER_COUNT][PAGE / 4];

typedef struct state {
    NVNdevice device;
    NVNqueue queue;
    NVNmemoryPool pool;
    NVNcommandBuffer commands;
    NVNtexturePool textures;
    NVNsamplerPool samplers;
    NVNtexture screens[2], texture, samples;
    NVNwindow window;
    NVNprogram programs[3];
    NVNbufferAddress address;
    bool has_device, has_program[3];
    uint64_t control[256];
    uint8_t *memory, room[POOL_BYTES + PAGE];
} state;

static void load_once(void) {
    gr_nvn_load();
    for (int i = 0; i < SHADER_COUNT; i++) {
        char path[64];
        (void)snprintf(path, sizeof path, "tests/nvn_cpu/shaders/%s.dksh", shader_names[i]);
        FILE *file = fopen(path, "rb");
        if (!file || !fread(shader_files[i], 1, PAGE, file) || fclose(file)) abort();
    }
}

static void on_error(NVNdebugCallbackSource source, NVNdebugCallbackType type, int id,
                     NVNdebugCallbackSeverity severity, const unsigned char *message, void *user) {
    (void)source, (void)type, (void)id, (void)severity;
    play_check(user, false, (const char *)message);
}

/* A call that gives false must have reported why. */
static bool made(play *p, NVNboolean result) { return play_check(p, result, "a call failed in silence"); }

static int side_of(const play *p) { return p->brief ? BRIEF_SIDE : SIDE; }

static bool make_texture(play *p, NVNtexture *texture, int side, int samples, ptrdiff_t offset) {
    state *s = p->state;
    NVNtextureBuilder builder;
    nvnTextureBuilderSetDefaults(&builder);
    nvnTextureBuilderSetDevice(&builder, &s->device);
    nvnTextureBuilderSetTarget(&builder, samples ? NVN_TEXTURE_TARGET_2D_MULTISAMPLE : NVN_TEXTURE_TARGET_2D);
    nvnTextureBuilderSetFormat(&builder, NVN_FORMAT_RGBA8);
    nvnTextureBuilderSetSize2D(&builder, side, side);
    nvnTextureBuilderSetSamples(&builder, samples);
    nvnTextureBuilderSetStorage(&builder, &s->pool, offset);
    return made(p, nvnTextureInitialize(texture, &builder));
}

static bool open_memory(play *p) {
    state *s = p->state;
    s->memory = s->room + (0 - (uintptr_t)s->room) % PAGE;
    memcpy(s->memory + SHADERS, shader_files, sizeof shader_files);
    NVNmemoryPoolBuilder builder;
    nvnMemoryPoolBuilderSetDefaults(&builder);
    nvnMemoryPoolBuilderSetDevice(&builder, &s->device);
    nvnMemoryPoolBuilderSetFlags(&builder, NVN_MEMORY_POOL_FLAGS_CPU_UNCACHED | NVN_MEMORY_POOL_FLAGS_GPU_CACHED |
                                               NVN_MEMORY_POOL_FLAGS_SHADER_CODE);
    nvnMemoryPoolBuilderSetStorage(&builder, s->memory, POOL_BYTES);
    if (!made(p, nvnMemoryPoolInitialize(&s->pool, &builder))) return false;
    s->address = nvnMemoryPoolGetBufferAddress(&s->pool);
    return made(p, nvnTexturePoolInitialize(&s->textures, &s->pool, TEXTURE_POOL, DESCRIPTORS)) &&
           made(p, nvnSamplerPoolInitialize(&s->samplers, &s->pool, SAMPLER_POOL, DESCRIPTORS));
}

static void open_device(play *p) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    heap_pause(true);
    pthread_once(&once, load_once);
    heap_pause(false);

    state *s = p->state;
    NVNdeviceBuilder device;
    nvnDeviceBuilderSetDefaults(&device);
    s->has_device = nvnDeviceInitialize(&s->device, &device);
    if (!play_check(p, s->has_device, gr_nvn_device_message(&s->device))) return;
    nvnDeviceInstallDebugCallback(&s->device, on_error, p, NVN_TRUE);
    NVNqueueBuilder queue;
    nvnQueueBuilderSetDefaults(&queue);
    nvnQueueBuilderSetDevice(&queue, &s->device);
    if (!made(p, nvnQueueInitialize(&s->queue, &queue)) || !open_memory(p) ||
        !made(p, nvnCommandBufferInitialize(&s->commands, &s->device)) ||
        !make_texture(p, &s->screens[0], side_of(p), 0, SCREENS) ||
        !make_texture(p, &s->screens[1], side_of(p), 0, (SCREENS + SAMPLES) / 2))
        return;
    NVNwindowBuilder window;
    nvnWindowBuilderSetDefaults(&window);
    nvnWindowBuilderSetDevice(&window, &s->device);
    nvnWindowBuilderSetTextures(&window, 2, (NVNtexture *[]){&s->screens[0], &s->screens[1]});
    made(p, nvnWindowInitialize(&s->window, &window));
}

static void close_device(play *p) {
    state *s = p->state;
    if (s->has_device) nvnDeviceFinalize(&s->device);
}

/* Replaces one of the programs. */
static void bind_program(play *p, int index, int count, const int *shaders) {
    state *s = p->state;
    NVNprogram *program = &s->programs[index];
    if (s->has_program[index]) nvnProgramFinalize(program);
    NVNshaderData data[2];
    for (int i = 0; i < count; i++) {
        const uint32_t *file = shader_files[shaders[i]];
        data[i] = (NVNshaderData){s->address + SHADERS + (uint64_t)shaders[i] * PAGE + file[2], file};
    }
    s->has_program[index] = made(p, nvnProgramInitialize(program, &s->device));
    made(p, nvnProgramSetShaders(program, count, data));
    nvnCommandBufferBindProgram(&s->commands, program,
                                count == 1 ? NVN_SHADER_STAGE_COMPUTE_BIT : NVN_SHADER_STAGE_ALL_GRAPHICS_BITS);
}

static void bind_vertices(state *s, ptrdiff_t place, uint32_t number) {
    const float corners[4][8] = {{-0.9f, -0.8f, 0, 1, 1 / (float)(number + 1), 0},
                                 {0.8f, -0.9f, 0, 1, 1, 0},
                                 {0.9f, 1.4f, 0, 1, 1, 1},
                                 {-0.7f, 0.7f, 0, 1, 0, 1}};
    memcpy(s->memory + place + VERTICES, corners, sizeof corners);
    memcpy(s->memory + place + INDICES, (uint16_t[]){0, 1, 2}, sizeof(uint16_t[3]));
    NVNvertexAttribState attributes[2];
    for (ptrdiff_t i = 0; i < 2; i++) {
        nvnVertexAttribStateSetDefaults(&attributes[i]);
        nvnVertexAttribStateSetFormat(&attributes[i], NVN_FORMAT_RGBA32F, 16 * i);
    }
    NVNvertexStreamState stream;
    nvnVertexStreamStateSetDefaults(&stream);
    nvnVertexStreamStateSetStride(&stream, sizeof *corners);
    nvnCommandBufferBindVertexAttribState(&s->commands, 2, attributes);
    nvnCommandBufferBindVertexStreamState(&s->commands, 1, &stream);
    nvnCommandBufferBindVertexBuffer(&s->commands, 0, s->address + (uint64_t)place + VERTICES, sizeof corners);
}

static void bind_texture(state *s, ptrdiff_t place, uint32_t number) {
    for (uint32_t i = 0; i < VERTICES; i++) s->memory[place + TEXELS + i] = (uint8_t)(number + 37 * i);
    memcpy(s->memory + place + TEXELS, &number, sizeof number);
    int id = ID + (int)(number % (DESCRIPTORS - ID));
    NVNsamplerBuilder sampler;
    nvnSamplerBuilderSetDefaults(&sampler);
    nvnSamplerBuilderSetDevice(&sampler, &s->device);
    nvnSamplerBuilderSetMinMagFilter(&sampler, NVN_MIN_FILTER_NEAREST, (NVNmagFilter)(number % 2));
    nvnSamplerPoolRegisterSamplerBuilder(&s->samplers, id, &sampler);
    nvnTexturePoolRegisterTexture(&s->textures, id, &s->texture, NULL);
    nvnCommandBufferSetTexturePool(&s->commands, &s->textures);
    nvnCommandBufferSetSamplerPool(&s->commands, &s->samplers);
    nvnCommandBufferBindTexture(&s->commands, NVN_SHADER_STAGE_FRAGMENT, 0,
                                nvnDeviceGetTextureHandle(&s->device, id, id));
}

static void begin_pass(state *s, const NVNtexture *target, uint32_t number) {
    nvnCommandBufferSetRenderTargets(&s->commands, 1, &target, NULL, NULL, NULL);
    nvnCommandBufferSetViewport(&s->commands, 0, 0, nvnTextureGetWidth(target), nvnTextureGetHeight(target));
    nvnCommandBufferSetScissor(&s->commands, 0, 0, nvnTextureGetWidth(target), nvnTextureGetHeight(target));
    nvnCommandBufferClearColor(&s->commands, 0, (float[]){(float)(number % 256) / 255, 0.5f, 0, 1},
                               NVN_CLEAR_COLOR_MASK_RGBA);
}

/* Storage is written by a dispatch and by a copy, and read by a draw. */
static void record_storage(state *s, uint32_t number) {
    NVNcommandBuffer *c = &s->commands;
    NVNbufferAddress storage = s->address + STORAGE, uniforms = storage + 1024;
    nvnCommandBufferClearBuffer(c, storage, 2048, 0x3e000000 + number);
    nvnCommandBufferUpdateUniformBuffer(c, uniforms, 256, 0, 8, (uint32_t[]){2, 1});
    nvnCommandBufferBindUniformBuffer(c, NVN_SHADER_STAGE_COMPUTE, 9, uniforms, 256);
    nvnCommandBufferBindStorageBuffer(c, NVN_SHADER_STAGE_COMPUTE, 0, storage, 256);
    nvnCommandBufferBindStorageBuffer(c, NVN_SHADER_STAGE_COMPUTE, 1, storage, 256);
    nvnCommandBufferDispatchCompute(c, 1, 1, 1);
    nvnCommandBufferCopyBufferToBuffer(c, storage, storage + 256, 128, 0);
    nvnCommandBufferBindUniformBuffer(c, NVN_SHADER_STAGE_FRAGMENT, 0, uniforms + 256, 256);
    nvnCommandBufferBindStorageBuffer(c, NVN_SHADER_STAGE_FRAGMENT, 0, storage + 256, 256);
}

/* The small texture is replaced by a resolved pass, and then stretched over a corner. */
static void record_copies(state *s, const NVNtexture *screen, uint32_t number) {
    NVNcopyRegion all = {0, 0, 0, 8, 8, 1};
    begin_pass(s, &s->samples, number + 100);
    nvnCommandBufferDownsample(&s->commands, &s->samples, &s->texture);
    nvnCommandBufferCopyBufferToTexture(&s->commands, s->address + STORAGE, &s->texture, NULL,
                                        &(NVNcopyRegion){1, 1, 0, 4, 4, 1}, 0);
    nvnCommandBufferCopyTextureToTexture(&s->commands, &s->texture, NULL, &all, screen, NULL,
                                         &(NVNcopyRegion){0, 0, 0, 21, 19, 1}, NVN_COPY_FLAGS_LINEAR_FILTER_BIT);
    nvnCommandBufferCopyTextureToBuffer(&s->commands, &s->texture, NULL, &all, s->address + STORAGE + 512, 0);
}

static void submit(play *p, int screen) {
    state *s = p->state;
    NVNcommandHandle handle = nvnCommandBufferEndRecording(&s->commands);
    if (made(p, handle != 0)) nvnQueueSubmitCommands(&s->queue, 1, &handle);
    nvnQueuePresentTexture(&s->queue, &s->window, screen);
    nvnQueueFinish(&s->queue);
    const gr_image *image = gr_nvn_window_frame(&s->window);
    if (made(p, image != NULL)) play_hash(p, image->pixels, (size_t)4 * image->width * image->height);
    play_hash(p, s->memory + STORAGE, 1024);
}

static void frame(play *p, uint32_t number) {
    state *s = p->state;
    ptrdiff_t place = DATA + (ptrdiff_t)(play_bits(number) % PLACES) * PLACE_BYTES;
    NVNsync available;
    int screen = 0;
    if (!made(p, nvnSyncInitialize(&available, &s->device))) return;
    nvnWindowAcquireTexture(&s->window, &available, &screen);
    nvnQueueWaitSync(&s->queue, &available);
    nvnSyncFinalize(&available);

    nvnCommandBufferAddCommandMemory(&s->commands, &s->pool, COMMANDS, TEXTURE_POOL - COMMANDS);
    nvnCommandBufferAddControlMemory(&s->commands, s->control, sizeof s->control);
    nvnCommandBufferBeginRecording(&s->commands);
    bool has_texture = make_texture(p, &s->texture, 8, 0, place + TEXELS), has_samples = false;
    if (!p->brief || number % 8 == 0) bind_program(p, 0, 2, (int[]){PLAIN, LEVEL});
    begin_pass(s, &s->screens[screen], number);
    bind_vertices(s, place, number);
    bind_texture(s, place, number);
    nvnCommandBufferDrawArrays(&s->commands, NVN_DRAW_PRIMITIVE_QUADS, 0, 4);
    if (!p->brief) {
        bind_program(p, 1, 1, (int[]){ALIAS});
        record_storage(s, number);
        bind_program(p, 2, 2, (int[]){PLAIN, SUM});
        nvnCommandBufferDrawElements(&s->commands, NVN_DRAW_PRIMITIVE_TRIANGLES, NVN_INDEX_TYPE_UNSIGNED_SHORT, 3,
                                     s->address + (uint64_t)place + INDICES);
        has_samples = make_texture(p, &s->samples, 8, 4, SAMPLES);
        record_copies(s, &s->screens[screen], number);
    }
    submit(p, screen);
    if (has_texture) nvnTextureFinalize(&s->texture);
    if (has_samples) nvnTextureFinalize(&s->samples);
}

const script nvn_script = {"nvn", sizeof(state), open_device, frame, close_device};
