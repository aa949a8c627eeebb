/* An NVN application: rings on a tiled floor, in a shadow pass, a multisampled pass and a pass to the window.
 * Usage, from the root of the repository: nvn_scene OUT.png
 * The shaders in examples/nvn are compiled with devkitPro's uam: uam -s vert -o mesh.vert.dksh mesh.vert */
#include <goldrast/nvn.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 640, HEIGHT = 360, SHADOW_SIZE = 1024, TILES_SIZE = 128, TILES_LEVELS = 8, SAMPLES = 4, FRAMES = 2 };
enum { CELLS = 40, INDICES = CELLS * CELLS * 6, POOL_SIZE = 32 << 20, COMMAND_SIZE = 65536, DESCRIPTORS = 272 };
enum { TILES_ID = 256, SHADOW_ID, SCENE_ID }; /* of textures and their samplers; the driver keeps the first 256 */

typedef struct ring {
    float x, z, turn, size;
    uint8_t tint[4];
} ring;

static const ring rings[] = {
    {0, 0.4f, 0.35f, 0.85f, {255, 110, 20, 255}},   {-2.7f, -0.6f, -0.7f, 0.7f, {20, 150, 170, 255}},
    {2.8f, -0.9f, 0.9f, 0.75f, {200, 25, 45, 255}}, {-1.5f, 2.3f, 0.5f, 0.33f, {120, 60, 220, 255}},
    {1.9f, 2.1f, -0.4f, 0.38f, {70, 180, 40, 255}},
};

static NVNdevice device;
static NVNqueue queue;
static NVNmemoryPool pool;
static NVNcommandBuffer commands;
static NVNwindow window;
static NVNtexturePool texture_pool;
static NVNsamplerPool sampler_pool;
static NVNtexture tiles, shadow_map, samples, depth, scene, screens[FRAMES];
static NVNprogram mesh_program, finish_program;
static NVNbufferAddress vertices, instances, indices, uniforms;
static _Alignas(4096) uint8_t memory[POOL_SIZE];
static uint64_t control[512];

static void die(const char *why, const char *what) {
    fprintf(stderr, "%s%s\n", why, what);
    exit(2);
}

static void on_error(NVNdebugCallbackSource source, NVNdebugCallbackType type, int id,
                     NVNdebugCallbackSeverity severity, const unsigned char *message, void *user) {
    (void)source, (void)type, (void)id, (void)severity, (void)user;
    die((const char *)message, "");
}

/* Gives an offset into the pool. */
static ptrdiff_t take(size_t size, size_t alignment) {
    static size_t used;
    size_t start = (used + alignment - 1) / alignment * alignment;
    used = start + size;
    if (used > POOL_SIZE) die("the pool is full", "");
    return (ptrdiff_t)start;
}

static NVNbufferAddress upload(const void *data, size_t size) {
    ptrdiff_t offset = take(size, 256);
    memcpy((uint8_t *)nvnMemoryPoolMap(&pool) + offset, data, size);
    return nvnMemoryPoolGetBufferAddress(&pool) + (uint64_t)offset;
}

static void start_device(void) {
    nvnLoadCProcs(NULL, (PFNNVNDEVICEGETPROCADDRESSPROC)nvnBootstrapLoader("nvnDeviceGetProcAddress"));
    NVNdeviceBuilder device_builder;
    nvnDeviceBuilderSetDefaults(&device_builder);
    if (!nvnDeviceInitialize(&device, &device_builder)) die(gr_nvn_device_message(&device), "");
    nvnDeviceInstallDebugCallback(&device, on_error, NULL, NVN_TRUE);
    nvnDeviceSetWindowOriginMode(&device, NVN_WINDOW_ORIGIN_MODE_UPPER_LEFT);
    nvnDeviceSetDepthMode(&device, NVN_DEPTH_MODE_NEAR_IS_ZERO);

    NVNqueueBuilder queue_builder;
    nvnQueueBuilderSetDefaults(&queue_builder);
    nvnQueueBuilderSetDevice(&queue_builder, &device);
    nvnQueueInitialize(&queue, &queue_builder);

    NVNmemoryPoolBuilder builder;
    nvnMemoryPoolBuilderSetDefaults(&builder);
    nvnMemoryPoolBuilderSetDevice(&builder, &device);
    nvnMemoryPoolBuilderSetFlags(&builder, NVN_MEMORY_POOL_FLAGS_CPU_UNCACHED | NVN_MEMORY_POOL_FLAGS_GPU_CACHED |
                                               NVN_MEMORY_POOL_FLAGS_SHADER_CODE);
    nvnMemoryPoolBuilderSetStorage(&builder, memory, sizeof memory);
    nvnMemoryPoolInitialize(&pool, &builder);

    nvnTexturePoolInitialize(&texture_pool, &pool, take((size_t)32 * DESCRIPTORS, 32), DESCRIPTORS);
    nvnSamplerPoolInitialize(&sampler_pool, &pool, take((size_t)32 * DESCRIPTORS, 32), DESCRIPTORS);
    nvnCommandBufferInitialize(&commands, &device);
    nvnCommandBufferAddCommandMemory(&commands, &pool, take(COMMAND_SIZE, 4), COMMAND_SIZE);
    nvnCommandBufferAddControlMemory(&commands, control, sizeof control);
}

/* Block-linear, since it lacks NVN_TEXTURE_FLAGS_LINEAR. */
static void make_texture(NVNtexture *texture, NVNformat format, int width, int height, int levels, int sample_count) {
    NVNtextureBuilder builder;
    nvnTextureBuilderSetDefaults(&builder);
    nvnTextureBuilderSetDevice(&builder, &device);
    nvnTextureBuilderSetTarget(&builder, sample_count ? NVN_TEXTURE_TARGET_2D_MULTISAMPLE : NVN_TEXTURE_TARGET_2D);
    nvnTextureBuilderSetFormat(&builder, format);
    nvnTextureBuilderSetSize2D(&builder, width, height);
    nvnTextureBuilderSetLevels(&builder, levels);
    nvnTextureBuilderSetSamples(&builder, sample_count);
    size_t size = nvnTextureBuilderGetStorageSize(&builder);
    nvnTextureBuilderSetStorage(&builder, &pool, take(size, nvnTextureBuilderGetStorageAlignment(&builder)));
    nvnTextureInitialize(texture, &builder);
}

static void describe(int id, const NVNtexture *texture, NVNminFilter filter, NVNwrapMode wrap, NVNcompareMode compare) {
    NVNsamplerBuilder builder;
    nvnSamplerBuilderSetDefaults(&builder);
    nvnSamplerBuilderSetDevice(&builder, &device);
    nvnSamplerBuilderSetMinMagFilter(&builder, filter, NVN_MAG_FILTER_LINEAR);
    nvnSamplerBuilderSetWrapMode(&builder, wrap, wrap, wrap);
    nvnSamplerBuilderSetCompare(&builder, compare, NVN_COMPARE_FUNC_LEQUAL);
    nvnSamplerBuilderSetBorderColor(&builder, (float[]){1, 1, 1, 1});
    nvnSamplerPoolRegisterSamplerBuilder(&sampler_pool, id, &builder);
    nvnTexturePoolRegisterTexture(&texture_pool, id, texture, NULL);
}

static void make_textures(void) {
    make_texture(&tiles, NVN_FORMAT_RGBA8, TILES_SIZE, TILES_SIZE, TILES_LEVELS, 0);
    make_texture(&shadow_map, NVN_FORMAT_DEPTH16, SHADOW_SIZE, SHADOW_SIZE, 1, 0);
    make_texture(&samples, NVN_FORMAT_RGBA16F, WIDTH, HEIGHT, 1, SAMPLES);
    make_texture(&depth, NVN_FORMAT_DEPTH24_STENCIL8, WIDTH, HEIGHT, 1, SAMPLES);
    make_texture(&scene, NVN_FORMAT_RGBA16F, WIDTH, HEIGHT, 1, 0);
    for (int i = 0; i < FRAMES; i++) make_texture(&screens[i], NVN_FORMAT_RGBA8_SRGB, WIDTH, HEIGHT, 1, 0);
    describe(TILES_ID, &tiles, NVN_MIN_FILTER_LINEAR_MIPMAP_LINEAR, NVN_WRAP_MODE_REPEAT, NVN_COMPARE_MODE_NONE);
    describe(SHADOW_ID, &shadow_map, NVN_MIN_FILTER_LINEAR, NVN_WRAP_MODE_CLAMP_TO_BORDER,
             NVN_COMPARE_MODE_COMPARE_R_TO_TEXTURE);
    describe(SCENE_ID, &scene, NVN_MIN_FILTER_LINEAR, NVN_WRAP_MODE_CLAMP_TO_EDGE, NVN_COMPARE_MODE_NONE);

    NVNwindowBuilder builder;
    nvnWindowBuilderSetDefaults(&builder);
    nvnWindowBuilderSetDevice(&builder, &device);
    nvnWindowBuilderSetTextures(&builder, FRAMES, (NVNtexture *[]){&screens[0], &screens[1]});
    nvnWindowInitialize(&window, &builder);
}

/* A DKSH file is a control section, whose size is its third word, and then the code. */
static NVNshaderData load_shader(const char *path, uint32_t *words, size_t capacity) {
    FILE *file = fopen(path, "rb");
    if (!file) die("cannot open ", path);
    size_t size = fread(words, 1, capacity, file);
    fclose(file);
    if (size < 12 || size == capacity || words[2] > size) die("not a small DKSH file: ", path);
    return (NVNshaderData){upload((uint8_t *)words + words[2], size - words[2]), words};
}

static void make_program(NVNprogram *program, const char *vertex, const char *fragment) {
    uint32_t files[2][4096];
    NVNshaderData stages[] = {load_shader(vertex, files[0], sizeof *files),
                              load_shader(fragment, files[1], sizeof *files)};
    nvnProgramInitialize(program, &device);
    nvnProgramSetShaders(program, 2, stages);
}

static void make_buffers(void) {
    static float grid[CELLS + 1][CELLS + 1][2];
    static uint16_t corners[INDICES];
    static const int steps[6] = {0, 1, CELLS + 2, 0, CELLS + 2, CELLS + 1};
    for (int y = 0; y <= CELLS; y++)
        for (int x = 0; x <= CELLS; x++) {
            grid[y][x][0] = (float)x / CELLS;
            grid[y][x][1] = (float)y / CELLS;
        }
    for (int i = 0; i < INDICES; i++) corners[i] = (uint16_t)(i / 6 + i / 6 / CELLS + steps[i % 6]);
    vertices = upload(grid, sizeof grid);
    indices = upload(corners, sizeof corners);
    instances = upload(rings, sizeof rings);
    uniforms = upload((float[64]){0}, 256);
}

/* Copies the first level from a buffer, and filters each of the others from the one before. */
static NVNcommandHandle record_tiles(void) {
    static const uint8_t colors[3][4] = {{170, 160, 140, 255}, {70, 76, 88, 255}, {25, 22, 20, 255}};
    static uint8_t texels[TILES_SIZE][TILES_SIZE][4];
    for (int y = 0; y < TILES_SIZE; y++)
        for (int x = 0; x < TILES_SIZE; x++)
            memcpy(texels[y][x], colors[x % 64 < 2 || y % 64 < 2 ? 2 : (x ^ y) / 64], 4);
    nvnCommandBufferBeginRecording(&commands);
    NVNcopyRegion from = {.width = TILES_SIZE, .height = TILES_SIZE, .depth = 1};
    nvnCommandBufferCopyBufferToTexture(&commands, upload(texels, sizeof texels), &tiles, NULL, &from, 0);
    for (int level = 1; level < TILES_LEVELS; level++) {
        NVNtextureView views[2];
        for (int i = 0; i < 2; i++) {
            nvnTextureViewSetDefaults(&views[i]);
            nvnTextureViewSetLevels(&views[i], level - 1 + i, 1);
        }
        NVNcopyRegion to = {.width = from.width / 2, .height = from.height / 2, .depth = 1};
        nvnCommandBufferCopyTextureToTexture(&commands, &tiles, &views[0], &from, &tiles, &views[1], &to,
                                             NVN_COPY_FLAGS_LINEAR_FILTER_BIT);
        from = to;
    }
    return nvnCommandBufferEndRecording(&commands);
}

static void bind_meshes(void) {
    static const struct {
        NVNformat format;
        int stream, offset;
    } layout[3] = {{NVN_FORMAT_RG32F, 0, 0}, {NVN_FORMAT_RGBA32F, 1, 0}, {NVN_FORMAT_RGBA8, 1, offsetof(ring, tint)}};
    NVNvertexAttribState attributes[3];
    for (int i = 0; i < 3; i++) {
        nvnVertexAttribStateSetDefaults(&attributes[i]);
        nvnVertexAttribStateSetFormat(&attributes[i], layout[i].format, layout[i].offset);
        nvnVertexAttribStateSetStreamIndex(&attributes[i], layout[i].stream);
    }
    NVNvertexStreamState streams[2];
    for (int i = 0; i < 2; i++) {
        nvnVertexStreamStateSetDefaults(&streams[i]);
        nvnVertexStreamStateSetStride(&streams[i], i ? sizeof(ring) : sizeof(float[2]));
        nvnVertexStreamStateSetDivisor(&streams[i], i);
    }
    NVNdepthStencilState test;
    nvnDepthStencilStateSetDefaults(&test);
    nvnDepthStencilStateSetDepthTestEnable(&test, NVN_TRUE);
    nvnDepthStencilStateSetDepthWriteEnable(&test, NVN_TRUE);
    nvnCommandBufferBindDepthStencilState(&commands, &test);
    nvnCommandBufferBindVertexAttribState(&commands, 3, attributes);
    nvnCommandBufferBindVertexStreamState(&commands, 2, streams);
    nvnCommandBufferBindVertexBuffer(&commands, 0, vertices, sizeof(float[CELLS + 1][CELLS + 1][2]));
    nvnCommandBufferBindVertexBuffer(&commands, 1, instances, sizeof rings);
    nvnCommandBufferBindUniformBuffer(&commands, NVN_SHADER_STAGE_VERTEX, 0, uniforms, 256);
}

static void begin_pass(const NVNtexture *color, const NVNtexture *depth_target, bool offset) {
    const NVNtexture *target = color ? color : depth_target;
    NVNmultisampleState multisample;
    nvnMultisampleStateSetDefaults(&multisample);
    nvnMultisampleStateSetSamples(&multisample, nvnTextureGetSamples(target));
    NVNpolygonState polygon;
    nvnPolygonStateSetDefaults(&polygon);
    nvnPolygonStateSetPolygonOffsetEnables(&polygon, offset ? NVN_POLYGON_OFFSET_ENABLE_FILL : 0);
    nvnCommandBufferBarrier(&commands, NVN_BARRIER_ORDER_FRAGMENTS_BIT | NVN_BARRIER_INVALIDATE_TEXTURE_BIT);
    nvnCommandBufferSetRenderTargets(&commands, color ? 1 : 0, &color, NULL, depth_target, NULL);
    nvnCommandBufferBindMultisampleState(&commands, &multisample);
    nvnCommandBufferBindPolygonState(&commands, &polygon);
    nvnCommandBufferSetPolygonOffsetClamp(&commands, 3, 16, 0);
    nvnCommandBufferSetViewport(&commands, 0, 0, nvnTextureGetWidth(target), nvnTextureGetHeight(target));
    nvnCommandBufferSetScissor(&commands, 0, 0, nvnTextureGetWidth(target), nvnTextureGetHeight(target));
    if (depth_target) nvnCommandBufferClearDepthStencil(&commands, 1, NVN_TRUE, 0, 0);
}

static void draw_mesh(bool is_ring, bool for_light) {
    nvnCommandBufferUpdateUniformBuffer(&commands, uniforms, 256, 0, sizeof(float[2]), (float[]){is_ring, for_light});
    nvnCommandBufferDrawElementsInstanced(&commands, NVN_DRAW_PRIMITIVE_TRIANGLES, NVN_INDEX_TYPE_UNSIGNED_SHORT,
                                          INDICES, indices, 0, 0, is_ring ? sizeof rings / sizeof *rings : 1);
}

static void bind_texture(int slot, int id) {
    nvnCommandBufferBindTexture(&commands, NVN_SHADER_STAGE_FRAGMENT, slot, nvnDeviceGetTextureHandle(&device, id, id));
}

static NVNcommandHandle record_scene(void) {
    nvnCommandBufferBeginRecording(&commands);
    nvnCommandBufferSetTexturePool(&commands, &texture_pool);
    nvnCommandBufferSetSamplerPool(&commands, &sampler_pool);
    bind_meshes();

    begin_pass(NULL, &shadow_map, true);
    nvnCommandBufferBindProgram(&commands, NULL, NVN_SHADER_STAGE_FRAGMENT_BIT);
    nvnCommandBufferBindProgram(&commands, &mesh_program, NVN_SHADER_STAGE_VERTEX_BIT);
    draw_mesh(true, true);

    begin_pass(&samples, &depth, false);
    nvnCommandBufferClearColor(&commands, 0, (float[]){0.35f, 0.5f, 0.8f, 1}, NVN_CLEAR_COLOR_MASK_RGBA);
    nvnCommandBufferBindProgram(&commands, &mesh_program, NVN_SHADER_STAGE_ALL_GRAPHICS_BITS);
    bind_texture(0, TILES_ID);
    bind_texture(1, SHADOW_ID);
    draw_mesh(true, false);
    draw_mesh(false, false);
    nvnCommandBufferDownsample(&commands, &samples, &scene);
    return nvnCommandBufferEndRecording(&commands);
}

static NVNcommandHandle record_finish(const NVNtexture *screen) {
    nvnCommandBufferBeginRecording(&commands);
    begin_pass(screen, NULL, false);
    nvnCommandBufferBindProgram(&commands, &finish_program, NVN_SHADER_STAGE_ALL_GRAPHICS_BITS);
    bind_texture(0, SCENE_ID);
    nvnCommandBufferDrawArrays(&commands, NVN_DRAW_PRIMITIVE_TRIANGLES, 0, 3);
    return nvnCommandBufferEndRecording(&commands);
}

static void save_frame(const char *path) {
    gr_hash hash;
    gr_error error;
    const gr_image *frame = gr_nvn_window_frame(&window);
    if (gr_image_hash(frame, &hash, &error) || gr_image_write_png(frame, path, &error)) die(error.message, "");
    printf("%s  %s\n", hash.text, path);
}

int main(int argc, char **argv) {
    if (argc != 2) die("usage: nvn_scene OUT.png", "");
    start_device();
    make_textures();
    make_buffers();
    make_program(&mesh_program, "examples/nvn/mesh.vert.dksh", "examples/nvn/mesh.frag.dksh");
    make_program(&finish_program, "examples/nvn/finish.vert.dksh", "examples/nvn/finish.frag.dksh");
    NVNcommandHandle setup = record_tiles(), passes = record_scene(), finishes[FRAMES];
    for (int i = 0; i < FRAMES; i++) finishes[i] = record_finish(&screens[i]);
    nvnQueueSubmitCommands(&queue, 1, &setup);

    /* A game would repeat these steps for each frame. */
    NVNsync available;
    int index = 0;
    nvnSyncInitialize(&available, &device);
    nvnWindowAcquireTexture(&window, &available, &index);
    nvnQueueWaitSync(&queue, &available);
    nvnQueueSubmitCommands(&queue, 2, (NVNcommandHandle[]){passes, finishes[index]});
    nvnQueuePresentTexture(&queue, &window, index);

    nvnQueueFinish(&queue);
    save_frame(argv[1]);
    nvnDeviceFinalize(&device); /* here that also frees its objects */
    return 0;
}
