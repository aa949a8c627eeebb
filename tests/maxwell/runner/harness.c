#include "harness.h"

#include "rig.h"

#include <stdlib.h>

enum { TEXTURES = 7, IMAGES = 2, IMAGE_SIZE = 32, TEXEL_BYTES = 4, VERTEX_STRIDE = 48, POOL_BYTES = 2 << 20 };

static const struct {
    texture_shape shape;
    NVNminFilter filter;
    NVNwrapMode wrap;
} sampled[TEXTURES] = {
    {{NVN_TEXTURE_TARGET_2D, NVN_FORMAT_RGBA8, 64, 64, 1, 7, 0},
     NVN_MIN_FILTER_LINEAR_MIPMAP_LINEAR,
     NVN_WRAP_MODE_REPEAT},
    {{NVN_TEXTURE_TARGET_2D, NVN_FORMAT_RGBA8, 16, 16, 1, 1, 0}, NVN_MIN_FILTER_NEAREST, NVN_WRAP_MODE_CLAMP_TO_EDGE},
    {{NVN_TEXTURE_TARGET_2D_ARRAY, NVN_FORMAT_RGBA8, 16, 16, 4, 1, 0},
     NVN_MIN_FILTER_LINEAR,
     NVN_WRAP_MODE_MIRRORED_REPEAT},
    {{NVN_TEXTURE_TARGET_CUBEMAP, NVN_FORMAT_RGBA8, 16, 16, 6, 1, 0},
     NVN_MIN_FILTER_LINEAR,
     NVN_WRAP_MODE_CLAMP_TO_EDGE},
    {{NVN_TEXTURE_TARGET_3D, NVN_FORMAT_RGBA8, 8, 8, 8, 1, 0}, NVN_MIN_FILTER_LINEAR, NVN_WRAP_MODE_CLAMP_TO_EDGE},
    {{NVN_TEXTURE_TARGET_2D, NVN_FORMAT_DEPTH32F, 32, 32, 1, 1, 0}, NVN_MIN_FILTER_LINEAR, NVN_WRAP_MODE_CLAMP_TO_EDGE},
    {{NVN_TEXTURE_TARGET_2D, NVN_FORMAT_R32UI, 16, 8, 1, 1, 0}, NVN_MIN_FILTER_NEAREST, NVN_WRAP_MODE_CLAMP_TO_EDGE},
};

static const struct {
    NVNformat format;
    ptrdiff_t offset;
} attributes[] = {
    {NVN_FORMAT_RGBA32F, 0}, {NVN_FORMAT_RGB32F, 16},  {NVN_FORMAT_RG32F, 28},
    {NVN_FORMAT_RGBA8, 36},  {NVN_FORMAT_RGBA8UI, 40}, {NVN_FORMAT_RGBA8, 44},
};

typedef struct harness {
    rig rig;
    const harness_job *job;
    NVNprogram program;
    NVNtexture textures[TEXTURES], images[IMAGES], colors[2], depth;
    NVNwindow window;
    NVNbufferRange uniforms[2], storage[2], table;
    NVNtextureHandle texture_handles[TEXTURES];
    NVNimageHandle image_handles[IMAGES];
} harness;

static NVNbufferRange load_input(harness *h, const char *name) {
    char path[PATH_SIZE];
    blob file = {0};
    if (!rig_failed(&h->rig))
        (void)read_file(make_path(path, "%s/inputs/%s.bin", h->job->folder, name), &file, &h->rig.error);
    NVNbufferRange range = rig_buffer(&h->rig, file.bytes, file.size);
    free(file.bytes);
    return range;
}

/* Makes the texture, and records copies into it from the input `name`. Only 2D textures have levels here. */
static void load_texture(harness *h, const char *name, const texture_shape *shape, NVNtexture *texture) {
    NVNbufferRange texels = load_input(h, name);
    rig_texture(&h->rig, shape, texture);
    size_t at = 0;
    for (int level = 0; level < shape->levels; level++) {
        NVNtextureView view;
        nvnTextureViewSetDefaults(&view);
        nvnTextureViewSetLevels(&view, level, 1);
        NVNcopyRegion region = {0, 0, 0, shape->width >> level, shape->height >> level, shape->depth};
        nvnCommandBufferCopyBufferToTexture(&h->rig.commands, texels.address + at, texture, &view, &region,
                                            NVN_COPY_FLAGS_NONE);
        at += (size_t)region.width * (size_t)region.height * (size_t)region.depth * TEXEL_BYTES;
    }
    if (!rig_failed(&h->rig) && at != texels.size)
        gr_error_set(&h->rig.error, GR_ERR_CORRUPT, "inputs/%s.bin has %" PRIu64 " bytes, and its texture %zu", name,
                     texels.size, at);
}

static void load_sampled(harness *h, int i) {
    rig *r = &h->rig;
    char name[] = {'t', 'e', 'x', (char)('0' + i), 0};
    load_texture(h, name, &sampled[i].shape, &h->textures[i]);
    nvnTexturePoolRegisterTexture(&r->textures, r->first_texture + i, &h->textures[i], NULL);

    NVNsamplerBuilder sampler;
    bool nearest = sampled[i].filter == NVN_MIN_FILTER_NEAREST;
    nvnSamplerBuilderSetDefaults(&sampler);
    nvnSamplerBuilderSetDevice(&sampler, &r->device);
    nvnSamplerBuilderSetMinMagFilter(&sampler, sampled[i].filter,
                                     nearest ? NVN_MAG_FILTER_NEAREST : NVN_MAG_FILTER_LINEAR);
    nvnSamplerBuilderSetWrapMode(&sampler, sampled[i].wrap, sampled[i].wrap, sampled[i].wrap);
    if (sampled[i].shape.format == NVN_FORMAT_DEPTH32F)
        nvnSamplerBuilderSetCompare(&sampler, NVN_COMPARE_MODE_COMPARE_R_TO_TEXTURE, NVN_COMPARE_FUNC_LEQUAL);
    nvnSamplerPoolRegisterSamplerBuilder(&r->samplers, r->first_sampler + i, &sampler);
    h->texture_handles[i] = nvnDeviceGetTextureHandle(&r->device, r->first_texture + i, r->first_sampler + i);
}

static void load_images(harness *h) {
    rig *r = &h->rig;
    texture_shape shape = {NVN_TEXTURE_TARGET_2D,  NVN_FORMAT_RGBA8, IMAGE_SIZE, IMAGE_SIZE, 1, 1,
                           NVN_TEXTURE_FLAGS_IMAGE};
    load_texture(h, "image0", &shape, &h->images[0]);
    shape.format = NVN_FORMAT_R32UI;
    rig_texture(r, &shape, &h->images[1]);
    for (int i = 0; i < IMAGES; i++) {
        nvnTexturePoolRegisterImage(&r->textures, r->first_texture + TEXTURES + i, &h->images[i], NULL);
        h->image_handles[i] = nvnDeviceGetImageHandle(&r->device, r->first_texture + TEXTURES + i);
    }
}

static void load_inputs(harness *h) {
    h->uniforms[0] = load_input(h, "ubo0");
    h->uniforms[1] = load_input(h, "ubo1");
    h->storage[0] = load_input(h, "ssbo0");
    h->storage[1] = rig_buffer(&h->rig, NULL, ANSWER_PART);
    for (int i = 0; i < TEXTURES; i++) load_sampled(h, i);
    load_images(h);
    binding_table table = {.uniform_addresses = {h->uniforms[0].address, h->uniforms[1].address}};
    for (int i = 0; i < TEXTURES; i++) table.textures[i] = (uint32_t)h->texture_handles[i];
    for (int i = 0; i < IMAGES; i++) table.images[i] = (uint32_t)h->image_handles[i];
    h->table = rig_buffer(&h->rig, &table, sizeof table);
    nvnCommandBufferBarrier(&h->rig.commands, NVN_BARRIER_ORDER_PRIMITIVES_BIT | NVN_BARRIER_INVALIDATE_TEXTURE_BIT);
}

static void bind_stage(harness *h, NVNshaderStage stage) {
    NVNcommandBuffer *commands = &h->rig.commands;
    nvnCommandBufferBindUniformBuffers(commands, stage, 0, 2, h->uniforms);
    nvnCommandBufferBindStorageBuffers(commands, stage, 0, 2, h->storage);
    nvnCommandBufferBindTextures(commands, stage, 0, TEXTURES, h->texture_handles);
    nvnCommandBufferBindImages(commands, stage, 0, IMAGES, h->image_handles);
    if (h->job->bind_table) nvnCommandBufferBindUniformBuffers(commands, stage, TABLE_BUFFER, 1, &h->table);
}

static void bind_program(harness *h, int count, int stages) {
    NVNshaderData data[2];
    for (int i = 0; i < count; i++) {
        const shader_blobs *shader = &h->job->shaders[i];
        data[i] =
            (NVNshaderData){rig_buffer(&h->rig, shader->code.bytes, shader->code.size).address, shader->control.bytes};
    }
    nvnProgramInitialize(&h->program, &h->rig.device);
    nvnProgramSetShaders(&h->program, count, data);
    nvnCommandBufferBindProgram(&h->rig.commands, &h->program, stages);
}

static void dispatch(harness *h, uint8_t *answer) {
    rig *r = &h->rig;
    const int *groups = h->job->what->counts;
    bind_program(h, 1, NVN_SHADER_STAGE_COMPUTE_BIT);
    bind_stage(h, NVN_SHADER_STAGE_COMPUTE);
    nvnCommandBufferDispatchCompute(&r->commands, groups[0], groups[1], groups[2]);
    rig_submit(r);
    if (rig_failed(r)) return;
    memcpy(answer, rig_bytes(r, h->storage[1]), ANSWER_PART);
    for (size_t i = 0; i < IMAGES; i++)
        nvnTextureReadTexels(&h->images[i], NULL, &(NVNcopyRegion){0, 0, 0, IMAGE_SIZE, IMAGE_SIZE, 1},
                             answer + (i + 1) * ANSWER_PART);
}

/* Gives the number of the window's texture that is drawn to. */
static int bind_targets(harness *h) {
    rig *r = &h->rig;
    texture_shape shape = {NVN_TEXTURE_TARGET_2D, NVN_FORMAT_DEPTH32F, TARGET_SIZE, TARGET_SIZE, 1, 1, 0};
    rig_texture(r, &shape, &h->depth);
    shape.format = NVN_FORMAT_RGBA8;
    shape.flags = NVN_TEXTURE_FLAGS_DISPLAY;
    NVNtexture *const colors[2] = {&h->colors[0], &h->colors[1]};
    for (int i = 0; i < 2; i++) rig_texture(r, &shape, colors[i]);

    NVNwindowBuilder window;
    int index = 0;
    nvnWindowBuilderSetDefaults(&window);
    nvnWindowBuilderSetDevice(&window, &r->device);
    nvnWindowBuilderSetTextures(&window, 2, colors);
    if (nvnWindowInitialize(&h->window, &window)) nvnQueueAcquireTexture(&r->queue, &h->window, &index);

    const NVNtexture *color = colors[index == 1];
    const float background[4] = {32 / 255.0f, 40 / 255.0f, 48 / 255.0f, 1};
    nvnCommandBufferSetRenderTargets(&r->commands, 1, &color, NULL, &h->depth, NULL);
    nvnCommandBufferSetViewport(&r->commands, 0, 0, TARGET_SIZE, TARGET_SIZE);
    nvnCommandBufferSetScissor(&r->commands, 0, 0, TARGET_SIZE, TARGET_SIZE);
    nvnCommandBufferClearColor(&r->commands, 0, background, NVN_CLEAR_COLOR_MASK_RGBA);
    nvnCommandBufferClearDepthStencil(&r->commands, 1, NVN_TRUE, 0, 0);
    return index;
}

static void bind_fixed_state(NVNcommandBuffer *commands) {
    NVNdepthStencilState depth;
    nvnDepthStencilStateSetDefaults(&depth);
    nvnDepthStencilStateSetDepthTestEnable(&depth, NVN_TRUE);
    nvnDepthStencilStateSetDepthWriteEnable(&depth, NVN_TRUE);
    nvnDepthStencilStateSetDepthFunc(&depth, NVN_DEPTH_FUNC_LESS);
    nvnCommandBufferBindDepthStencilState(commands, &depth);

    NVNpolygonState polygon;
    nvnPolygonStateSetDefaults(&polygon);
    nvnPolygonStateSetCullFace(&polygon, NVN_FACE_NONE);
    nvnPolygonStateSetFrontFace(&polygon, NVN_FRONT_FACE_CCW);
    nvnCommandBufferBindPolygonState(commands, &polygon);
}

static void bind_vertices(NVNcommandBuffer *commands, NVNbufferRange vertices) {
    NVNvertexAttribState states[GR_COUNT_OF(attributes)];
    for (size_t i = 0; i < GR_COUNT_OF(attributes); i++) {
        nvnVertexAttribStateSetDefaults(&states[i]);
        nvnVertexAttribStateSetFormat(&states[i], attributes[i].format, attributes[i].offset);
    }
    nvnCommandBufferBindVertexAttribState(commands, GR_COUNT_OF(states), states);

    NVNvertexStreamState stream;
    nvnVertexStreamStateSetDefaults(&stream);
    nvnVertexStreamStateSetStride(&stream, VERTEX_STRIDE);
    nvnCommandBufferBindVertexStreamState(commands, 1, &stream);
    nvnCommandBufferBindVertexBuffers(commands, 0, 1, &vertices);
}

static void draw(harness *h, uint8_t *answer) {
    rig *r = &h->rig;
    const int *counts = h->job->what->counts;
    int index = bind_targets(h);
    bind_fixed_state(&r->commands);
    bind_vertices(&r->commands, load_input(h, "vertices"));
    bind_program(h, 2, NVN_SHADER_STAGE_ALL_GRAPHICS_BITS);
    bind_stage(h, NVN_SHADER_STAGE_VERTEX);
    bind_stage(h, NVN_SHADER_STAGE_FRAGMENT);
    nvnCommandBufferDrawArraysInstanced(&r->commands, NVN_DRAW_PRIMITIVE_TRIANGLES, counts[0], counts[1], 0, counts[2]);
    rig_submit(r);
    if (!rig_failed(r)) nvnQueuePresentTexture(&r->queue, &h->window, index);
    if (rig_failed(r)) return;
    const gr_image *frame = gr_nvn_window_frame(&h->window);
    size_t row = (size_t)TARGET_SIZE * TEXEL_BYTES, pitch = frame->pitch ? frame->pitch : row;
    for (size_t y = 0; y < TARGET_SIZE; y++) memcpy(answer + y * row, (const uint8_t *)frame->pixels + y * pitch, row);
}

gr_status harness_run(const harness_job *job, uint8_t answer[PICTURE_BYTES], gr_error *error) {
    harness *h = calloc(1, sizeof *h);
    if (!h) return gr_fail(error, GR_ERR_MEMORY, "out of memory");
    h->job = job;
    rig_open(&h->rig, POOL_BYTES);
    if (!rig_failed(&h->rig)) load_inputs(h);
    if (!rig_failed(&h->rig)) (job->what->compute ? dispatch : draw)(h, answer);
    rig_close(&h->rig);
    *error = h->rig.error;
    free(h);
    return error->status;
}
