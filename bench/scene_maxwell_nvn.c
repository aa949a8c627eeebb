/* Draws a Maxwell sample through NVN. One recording serves every frame, and the uniforms change in the pool. */
#include "scene_maxwell.h"
#include "support.h"

#include "../tests/maxwell/runner/repackage.h"
#include "../tests/maxwell/runner/rig.h"

#include <stdio.h>
#include <stdlib.h>

/* Of the pool, beside the targets. */
enum { OTHER_BYTES = 2 << 20 };

typedef struct state {
    rig rig;
    NVNprogram program;
    NVNtexture textures[SAMPLE_TEXTURES], color, depth;
    NVNbufferRange uniforms;
    NVNcommandHandle frame;
} state;

static void check(const rig *r) {
    if (rig_failed(r)) die("NVN: %s", r->error.message);
}

static NVNbufferRange load_input(rig *r, const char *name) {
    blob file = read_sample_file("inputs", name, ".bin");
    NVNbufferRange range = rig_buffer(r, file.bytes, file.size);
    free(file.bytes);
    return range;
}

static void fill_texture(rig *r, const sample_texture *t, NVNtexture *made) {
    int faces = t->cube ? 6 : 1;
    NVNtextureTarget target = t->cube ? NVN_TEXTURE_TARGET_CUBEMAP : NVN_TEXTURE_TARGET_2D;
    rig_texture(r, &(texture_shape){target, NVN_FORMAT_RGBA8, t->size, t->size, faces, t->levels, 0}, made);
    blob file = read_sample_file("inputs", t->file, ".bin");
    const uint8_t *texels = file.bytes;
    for (int level = 0, size = t->size; level < t->levels; level++, size /= 2) {
        NVNtextureView view;
        nvnTextureViewSetDefaults(&view);
        nvnTextureViewSetLevels(&view, level, 1);
        nvnTextureWriteTexels(made, &view, &(NVNcopyRegion){0, 0, 0, size, size, faces}, texels);
        texels += 4 * (size_t)(size * size * faces);
    }
    free(file.bytes);
}

static void bind_texture(state *own, int i) {
    rig *r = &own->rig;
    const sample_texture *t = &sample_textures[i];
    fill_texture(r, t, &own->textures[i]);
    nvnTexturePoolRegisterTexture(&r->textures, r->first_texture + i, &own->textures[i], NULL);
    NVNsamplerBuilder sampler;
    NVNwrapMode wrap = t->cube ? NVN_WRAP_MODE_CLAMP_TO_EDGE : NVN_WRAP_MODE_REPEAT;
    nvnSamplerBuilderSetDefaults(&sampler);
    nvnSamplerBuilderSetDevice(&sampler, &r->device);
    nvnSamplerBuilderSetMinMagFilter(
        &sampler, t->levels > 1 ? NVN_MIN_FILTER_LINEAR_MIPMAP_LINEAR : NVN_MIN_FILTER_LINEAR, NVN_MAG_FILTER_LINEAR);
    nvnSamplerBuilderSetWrapMode(&sampler, wrap, wrap, wrap);
    nvnSamplerPoolRegisterSamplerBuilder(&r->samplers, r->first_sampler + i, &sampler);
    NVNtextureHandle handle = nvnDeviceGetTextureHandle(&r->device, r->first_texture + i, r->first_sampler + i);
    nvnCommandBufferBindTextures(&r->commands, NVN_SHADER_STAGE_FRAGMENT, t->binding, 1, &handle);
}

static void bind_program(state *own, const char *name) {
    static const char *const endings[2] = {".vert.dksh", ".frag.dksh"};
    rig *r = &own->rig;
    shader_blobs shaders[2];
    NVNshaderData data[2];
    for (int i = 0; i < 2; i++) {
        blob file = read_sample_file("cases", name, endings[i]);
        if (split_dksh(file, &shaders[i], &r->error) != GR_OK) check(r);
        free(file.bytes);
        data[i] = (NVNshaderData){rig_buffer(r, shaders[i].code.bytes, shaders[i].code.size).address,
                                  shaders[i].control.bytes};
    }
    nvnProgramInitialize(&own->program, &r->device);
    nvnProgramSetShaders(&own->program, 2, data);
    nvnCommandBufferBindProgram(&r->commands, &own->program, NVN_SHADER_STAGE_ALL_GRAPHICS_BITS);
    for (int i = 0; i < 2; i++) {
        free(shaders[i].control.bytes);
        free(shaders[i].code.bytes);
    }
    own->uniforms = rig_buffer(r, NULL, SAMPLE_UNIFORM_BYTES);
    nvnCommandBufferBindUniformBuffers(&r->commands, NVN_SHADER_STAGE_VERTEX, 0, 1, &own->uniforms);
    nvnCommandBufferBindUniformBuffers(&r->commands, NVN_SHADER_STAGE_FRAGMENT, 0, 1, &own->uniforms);
}

static void bind_vertices(rig *r) {
    static const NVNformat floats[] = {[2] = NVN_FORMAT_RG32F, [3] = NVN_FORMAT_RGB32F, [4] = NVN_FORMAT_RGBA32F};
    NVNvertexAttribState attributes[SAMPLE_ATTRIBUTES];
    for (int i = 0; i < SAMPLE_ATTRIBUTES; i++) {
        const sample_attribute *a = &sample_attributes[i];
        nvnVertexAttribStateSetDefaults(&attributes[i]);
        nvnVertexAttribStateSetFormat(&attributes[i], a->bytes ? NVN_FORMAT_RGBA8 : floats[a->components], a->offset);
    }
    nvnCommandBufferBindVertexAttribState(&r->commands, SAMPLE_ATTRIBUTES, attributes);
    NVNvertexStreamState stream;
    nvnVertexStreamStateSetDefaults(&stream);
    nvnVertexStreamStateSetStride(&stream, SAMPLE_STRIDE);
    nvnCommandBufferBindVertexStreamState(&r->commands, 1, &stream);
    NVNbufferRange vertices = load_input(r, "vertices");
    nvnCommandBufferBindVertexBuffers(&r->commands, 0, 1, &vertices);
}

static void bind_targets(state *own, const scene *s) {
    rig *r = &own->rig;
    texture_shape shape = {NVN_TEXTURE_TARGET_2D, NVN_FORMAT_BGRA8, (int)s->width, (int)s->height, 1, 1, 0};
    rig_texture(r, &shape, &own->color);
    shape.format = NVN_FORMAT_DEPTH32F;
    if (s->has_depth) rig_texture(r, &shape, &own->depth);
    const NVNtexture *color = &own->color;
    nvnCommandBufferSetRenderTargets(&r->commands, 1, &color, NULL, s->has_depth ? &own->depth : NULL, NULL);
    nvnCommandBufferSetViewport(&r->commands, 0, 0, shape.width, shape.height);
    nvnCommandBufferSetScissor(&r->commands, 0, 0, shape.width, shape.height);
    nvnCommandBufferClearColor(&r->commands, 0, s->clear_color, NVN_CLEAR_COLOR_MASK_RGBA);
    if (s->has_depth) nvnCommandBufferClearDepthStencil(&r->commands, 1, NVN_TRUE, 0, 0);

    NVNdepthStencilState depth;
    nvnDepthStencilStateSetDefaults(&depth);
    nvnDepthStencilStateSetDepthTestEnable(&depth, s->has_depth);
    nvnDepthStencilStateSetDepthWriteEnable(&depth, s->has_depth);
    nvnDepthStencilStateSetDepthFunc(&depth, NVN_DEPTH_FUNC_LESS);
    nvnCommandBufferBindDepthStencilState(&r->commands, &depth);
    NVNpolygonState polygon;
    nvnPolygonStateSetDefaults(&polygon);
    nvnPolygonStateSetCullFace(&polygon, NVN_FACE_NONE);
    nvnCommandBufferBindPolygonState(&r->commands, &polygon);
}

static void *open_nvn(const scene *s, uint32_t threads, char description[DESCRIPTION_SIZE]) {
    const sample *drawn = s->own;
    state *own = allocate(1, sizeof *own);
    rig *r = &own->rig;
    char count[16];
    (void)snprintf(count, sizeof count, "%u", threads);
    setenv("GOLDRAST_THREADS", count, 1);
    (void)snprintf(description, DESCRIPTION_SIZE, "goldrast, NVN");
    rig_open(r, gr_round_up((size_t)s->width * s->height * (s->has_depth ? 8 : 4) + OTHER_BYTES, 4096));
    check(r);
    for (int i = 0; i < SAMPLE_TEXTURES; i++) bind_texture(own, i);
    bind_program(own, drawn->name);
    bind_vertices(r);
    bind_targets(own, s);
    nvnCommandBufferDrawArrays(&r->commands, NVN_DRAW_PRIMITIVE_TRIANGLES, drawn->first_vertex, drawn->vertex_count);
    own->frame = nvnCommandBufferEndRecording(&r->commands);
    check(r);
    return own;
}

static void draw_frame(void *opened, const scene *s, void *pixels) {
    state *own = opened;
    rig *r = &own->rig;
    memcpy(rig_bytes(r, own->uniforms), ((const sample *)s->own)->uniforms, SAMPLE_UNIFORM_BYTES);
    nvnQueueSubmitCommands(&r->queue, 1, &own->frame);
    nvnQueueFinish(&r->queue);
    nvnTextureReadTexels(&own->color, NULL, &(NVNcopyRegion){0, 0, 0, (int)s->width, (int)s->height, 1}, pixels);
    check(r);
}

static void close_nvn(void *opened) {
    rig_close(&((state *)opened)->rig);
    free(opened);
}

const renderer sample_nvn_renderer = {"goldrast", open_nvn, draw_frame, close_nvn};
