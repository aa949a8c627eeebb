#include "stand.h"
#include "base/util.h"

#include <stdio.h>
#include <stdlib.h>

enum { POOL_BYTES = 96 << 20, COMMAND_BYTES = 48 << 20, CONTROL_BYTES = 1 << 16, DESCRIPTORS = 512 };

uint64_t stand_put(stand *s, const void *data, size_t size) {
    size_t at = gr_round_up(s->used, 4096);
    s->used = at + size;
    if (s->used > POOL_BYTES) abort();
    if (data) memcpy(s->memory + at, data, size);
    return s->address + at;
}

void *stand_at(const stand *s, uint64_t address) { return s->memory + (address - s->address); }

static ptrdiff_t take(stand *s, size_t size) { return (ptrdiff_t)(stand_put(s, NULL, size) - s->address); }

void stand_texture(stand *s, NVNtexture *texture, int width, int height, NVNformat format) {
    NVNtextureBuilder builder;
    nvnTextureBuilderSetDefaults(&builder);
    nvnTextureBuilderSetDevice(&builder, &s->device);
    nvnTextureBuilderSetTarget(&builder, NVN_TEXTURE_TARGET_2D);
    nvnTextureBuilderSetSize2D(&builder, width, height);
    nvnTextureBuilderSetFormat(&builder, format);
    nvnTextureBuilderSetStorage(&builder, &s->pool, take(s, nvnTextureBuilderGetStorageSize(&builder)));
    if (!nvnTextureInitialize(texture, &builder)) abort();
}

void stand_window(stand *s, NVNwindow *window) {
    NVNwindowBuilder builder = {0};
    NVNtexture *color = &s->color;
    nvnWindowBuilderSetDefaults(&builder);
    nvnWindowBuilderSetDevice(&builder, &s->device);
    nvnWindowBuilderSetTextures(&builder, 1, &color);
    if (!nvnWindowInitialize(window, &builder)) abort();
}

static void open_device(stand *s) {
    NVNdeviceBuilder device;
    nvnDeviceBuilderSetDefaults(&device);
    if (!nvnDeviceInitialize(&s->device, &device)) abort();
    nvnDeviceSetWindowOriginMode(&s->device, NVN_WINDOW_ORIGIN_MODE_UPPER_LEFT);
    nvnDeviceSetDepthMode(&s->device, NVN_DEPTH_MODE_NEAR_IS_ZERO);
    NVNqueueBuilder queue;
    nvnQueueBuilderSetDefaults(&queue);
    nvnQueueBuilderSetDevice(&queue, &s->device);
    NVNmemoryPoolBuilder pool;
    nvnMemoryPoolBuilderSetDefaults(&pool);
    nvnMemoryPoolBuilderSetDevice(&pool, &s->device);
    nvnMemoryPoolBuilderSetFlags(&pool, NVN_MEMORY_POOL_FLAGS_CPU_UNCACHED | NVN_MEMORY_POOL_FLAGS_GPU_CACHED |
                                            NVN_MEMORY_POOL_FLAGS_SHADER_CODE);
    nvnMemoryPoolBuilderSetStorage(&pool, s->memory, POOL_BYTES);
    if (!nvnQueueInitialize(&s->queue, &queue) || !nvnMemoryPoolInitialize(&s->pool, &pool)) abort();
    s->address = nvnMemoryPoolGetBufferAddress(&s->pool);
}

/* Commands run as they are submitted, so their memory is free again at once. */
static void begin(stand *s) {
    nvnCommandBufferAddCommandMemory(&s->commands, &s->pool, 0, COMMAND_BYTES);
    nvnCommandBufferAddControlMemory(&s->commands, s->memory + COMMAND_BYTES, CONTROL_BYTES);
    nvnCommandBufferBeginRecording(&s->commands);
}

stand *stand_open(int width, int height, NVNformat color, NVNformat depth) {
    gr_nvn_load();
    stand *s = calloc(1, sizeof *s + 4096 + POOL_BYTES);
    if (!s) abort();
    s->memory = (uint8_t *)(s + 1) + (0 - (uintptr_t)(s + 1)) % 4096;
    s->used = COMMAND_BYTES + CONTROL_BYTES;
    s->width = width, s->height = height;
    open_device(s);
    nvnTexturePoolInitialize(&s->textures, &s->pool, take(s, (size_t)32 * DESCRIPTORS), DESCRIPTORS);
    nvnSamplerPoolInitialize(&s->samplers, &s->pool, take(s, (size_t)32 * DESCRIPTORS), DESCRIPTORS);
    stand_texture(s, &s->color, width, height, color);
    if (depth) stand_texture(s, &s->depth, width, height, depth);
    nvnCommandBufferInitialize(&s->commands, &s->device);
    begin(s);
    nvnCommandBufferSetTexturePool(&s->commands, &s->textures);
    nvnCommandBufferSetSamplerPool(&s->commands, &s->samplers);
    nvnCommandBufferSetRenderTargets(&s->commands, 1, (const NVNtexture *[]){&s->color}, NULL, depth ? &s->depth : NULL,
                                     NULL);
    nvnCommandBufferSetViewport(&s->commands, 0, 0, width, height);
    nvnCommandBufferSetScissor(&s->commands, 0, 0, width, height);
    return s;
}

void stand_close(stand *s) {
    nvnDeviceFinalize(&s->device);
    free(s);
}

NVNshaderData stand_shader(stand *s, const char *name) {
    enum { MOST_BYTES = 4096 };
    char path[128];
    (void)snprintf(path, sizeof path, "tests/nvn_cpu/shaders/%s.dksh", name);
    uint64_t address = stand_put(s, NULL, MOST_BYTES);
    const uint32_t *header = stand_at(s, address);
    FILE *file = fopen(path, "rb");
    if (!file || !fread(stand_at(s, address), 1, MOST_BYTES, file) || fclose(file)) abort();
    return (NVNshaderData){address + header[2], header};
}

NVNprogram *stand_program(stand *s, const char *first, const char *second) {
    if (s->program_count == GR_COUNT_OF(s->programs)) abort();
    NVNprogram *program = &s->programs[s->program_count++];
    NVNshaderData shaders[2] = {stand_shader(s, first)};
    if (second) shaders[1] = stand_shader(s, second);
    nvnProgramInitialize(program, &s->device);
    nvnProgramSetDebugLabel(program, first);
    if (!nvnProgramSetShaders(program, second ? 2 : 1, shaders)) return program; /* stand_run will give the cause */
    nvnCommandBufferBindProgram(&s->commands, program,
                                NVN_SHADER_STAGE_ALL_GRAPHICS_BITS | NVN_SHADER_STAGE_COMPUTE_BIT);
    return program;
}

void stand_vertices(stand *s, const stand_vertex *vertices, size_t count) {
    NVNvertexAttribState attributes[2];
    for (ptrdiff_t i = 0; i < 2; i++) {
        nvnVertexAttribStateSetDefaults(&attributes[i]);
        nvnVertexAttribStateSetFormat(&attributes[i], NVN_FORMAT_RGBA32F, 16 * i);
    }
    NVNvertexStreamState stream;
    nvnVertexStreamStateSetDefaults(&stream);
    nvnVertexStreamStateSetStride(&stream, sizeof *vertices);
    nvnCommandBufferBindVertexAttribState(&s->commands, 2, attributes);
    nvnCommandBufferBindVertexStreamState(&s->commands, 1, &stream);
    size_t size = count * sizeof *vertices;
    nvnCommandBufferBindVertexBuffer(&s->commands, 0, stand_put(s, vertices, size), size);
}

void stand_depth_test(stand *s, NVNdepthFunc func) {
    NVNdepthStencilState state;
    nvnDepthStencilStateSetDefaults(&state);
    nvnDepthStencilStateSetDepthTestEnable(&state, NVN_TRUE);
    nvnDepthStencilStateSetDepthWriteEnable(&state, NVN_TRUE);
    nvnDepthStencilStateSetDepthFunc(&state, func);
    nvnCommandBufferBindDepthStencilState(&s->commands, &state);
}

const char *stand_run(stand *s) {
    NVNcommandHandle handle = nvnCommandBufferEndRecording(&s->commands);
    nvnQueueSubmitCommands(&s->queue, 1, &handle);
    nvnQueueFinish(&s->queue);
    begin(s);
    uint32_t before = s->error_count;
    s->error_count = gr_nvn_device_error_count(&s->device);
    return s->error_count == before ? "" : gr_nvn_device_message(&s->device);
}

void *stand_read(stand *s, const NVNtexture *texture, size_t texel_bytes) {
    uint64_t address = stand_put(s, NULL, texel_bytes * (size_t)s->width * (size_t)s->height);
    nvnCommandBufferCopyTextureToBuffer(&s->commands, texture, NULL, &(NVNcopyRegion){0, 0, 0, s->width, s->height, 1},
                                        address, NVN_COPY_FLAGS_NONE);
    return stand_at(s, address);
}

float depth_scene_value(uint32_t pixel) {
    uint32_t halves = pixel / 3, bits = gr_float_bits((float)(halves / 131070.0));
    return gr_clamp_float(gr_bits_float(bits + pixel % 3 - (bits != 0)), 0, 1);
}

stand *depth_scene(int rows) {
    stand *s = stand_open(DEPTH_SCENE_WIDTH, rows, NVN_FORMAT_RGBA8, NVN_FORMAT_DEPTH16);
    int count = DEPTH_SCENE_WIDTH * rows;
    stand_vertex *points = malloc((size_t)count * sizeof *points);
    if (!points) abort();
    nvnCommandBufferClearColor(&s->commands, 0, (float[]){1, 0, 0, 1}, NVN_CLEAR_COLOR_MASK_RGBA);
    for (int i = 0; i < count; i++) {
        int x = i % DEPTH_SCENE_WIDTH, y = i / DEPTH_SCENE_WIDTH;
        float z = depth_scene_value((uint32_t)(i * (DEPTH_SCENE_HEIGHT / rows)));
        nvnCommandBufferSetScissor(&s->commands, x, y, 1, 1);
        nvnCommandBufferClearDepthStencil(&s->commands, z, NVN_TRUE, 0, 0);
        points[i] = (stand_vertex){
            {(float)(2 * x + 1) / DEPTH_SCENE_WIDTH - 1, 1 - (float)(2 * y + 1) / (float)rows, z, 1}, {z, 1, 0, 1}};
    }
    nvnCommandBufferSetScissor(&s->commands, 0, 0, DEPTH_SCENE_WIDTH, rows);
    stand_program(s, "plain.vert", "flat.frag");
    stand_vertices(s, points, (size_t)count);
    stand_depth_test(s, NVN_DEPTH_FUNC_EQUAL);
    nvnCommandBufferDrawArrays(&s->commands, NVN_DRAW_PRIMITIVE_POINTS, 0, count);
    free(points);
    return s;
}

stand *unwritten_scene(NVNformat format) {
    static const stand_vertex cover[] = {{{-1, -1, 0, 1}, {0}}, {{3, -1, 0, 1}, {0}}, {{-1, 3, 0, 1}, {0}}};
    stand *s = stand_open(32, 32, format, NVN_FORMAT_NONE);
    stand_program(s, "partial.vert", "partial.frag");
    stand_vertices(s, cover, 3);
    nvnCommandBufferDrawArrays(&s->commands, NVN_DRAW_PRIMITIVE_TRIANGLES, 0, 3);
    return s;
}
