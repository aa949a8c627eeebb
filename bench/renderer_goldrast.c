/* Draws scenes through goldrast's core API. */
#include "programs.h"
#include "renderer.h"
#include "support.h"

#include <goldrast/goldrast.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct state {
    gr_context *context;
    gr_framebuffer framebuffer;
    gr_buffer vertices[MAX_MESHES], indices[MAX_MESHES];
    gr_texture textures[MAX_TEXTURES];
    gr_shader vertex_shaders[PROGRAM_COUNT], fragment_shaders[PROGRAM_COUNT];
} state;

static void check(const state *r, gr_status status) {
    if (status != GR_OK) die("goldrast: %s", gr_context_message(r->context));
}

static gr_shader make_shader(state *r, gr_stage stage, void (*write)(gr_ir *)) {
    gr_ir *ir = gr_ir_create(stage);
    write(ir);
    gr_shader shader;
    check(r, gr_shader_create(r->context, &(gr_shader_desc){.ir = ir}, &shader));
    gr_ir_destroy(ir);
    return shader;
}

static gr_buffer make_buffer(state *r, const void *data, size_t size) {
    gr_buffer buffer;
    check(r, gr_buffer_create(r->context, &(gr_buffer_desc){.size = (uint32_t)size, .data = data}, &buffer));
    return buffer;
}

static gr_texture make_target(state *r, const scene *s, gr_format format) {
    gr_texture target;
    gr_texture_desc desc = {.width = s->width, .height = s->height, .format = format};
    check(r, gr_texture_create(r->context, &desc, &target));
    return target;
}

static gr_texture make_texture(state *r, const texture *t) {
    gr_region region = {0};
    gr_texture_desc desc = {.width = t->size, .height = t->size, .levels = t->level_count};
    check(r, gr_texture_create(r->context, &desc, &region.texture));
    for (; region.level < t->level_count; region.level++)
        check(r, gr_texture_write(r->context, &region, t->levels[region.level], (gr_pitch){0}));
    return region.texture;
}

static void *open_goldrast(const scene *s, uint32_t threads, char description[DESCRIPTION_SIZE]) {
    state *r = allocate(1, sizeof *r);
    gr_error error;
    if (gr_context_create(&(gr_context_desc){.threads = threads}, &r->context, &error) != GR_OK)
        die("goldrast: %s", error.message);
    (void)snprintf(description, DESCRIPTION_SIZE, "goldrast " GR_VERSION ", %s",
                   gr_isa_name(gr_context_isa(r->context)));

    r->framebuffer.color[0].texture = make_target(r, s, GR_FORMAT_BGRA8);
    if (s->has_depth) r->framebuffer.depth.texture = make_target(r, s, GR_FORMAT_D24S8);
    for (uint32_t i = 0; i < s->mesh_count; i++) {
        const mesh *m = &s->meshes[i];
        r->vertices[i] = make_buffer(r, m->vertices, m->vertex_count * sizeof *m->vertices);
        r->indices[i] = make_buffer(r, m->indices, m->index_count * sizeof *m->indices);
    }
    for (uint32_t i = 0; i < s->texture_count; i++) r->textures[i] = make_texture(r, &s->textures[i]);
    for (uint32_t i = 0; i < PROGRAM_COUNT; i++) {
        if (!(s->program_mask >> i & 1)) continue;
        r->vertex_shaders[i] = make_shader(r, GR_STAGE_VERTEX, ir_programs[i].vertex);
        r->fragment_shaders[i] = make_shader(r, GR_STAGE_FRAGMENT, ir_programs[i].fragment);
    }
    return r;
}

static void submit(state *r, const scene *s, const draw *d) {
    static const gr_vertex_attribute attributes[] = {
        {.location = 0, .offset = offsetof(vertex, position), .components = 3},
        {.location = 1, .offset = offsetof(vertex, normal), .components = 3},
        {.location = 2, .offset = offsetof(vertex, uv), .components = 2},
    };
    static const gr_blend_equation equations[] = {
        [BLEND_NONE] = {GR_BLEND_OFF, GR_BLEND_ONE, GR_BLEND_ZERO},
        [BLEND_ALPHA] = {GR_BLEND_ADD, GR_BLEND_SRC_ALPHA, GR_BLEND_INV_SRC_ALPHA},
        [BLEND_ADD] = {GR_BLEND_ADD, GR_BLEND_SRC_ALPHA, GR_BLEND_ONE},
    };
    gr_texture_binding textures[DRAW_TEXTURES];
    uint32_t texture_count = program_texture_count(d->program);
    for (uint32_t i = 0; i < texture_count; i++)
        textures[i] = (gr_texture_binding){
            .texture = r->textures[d->textures[i]],
            .sampler = {.min_filter = GR_FILTER_LINEAR, .mag_filter = GR_FILTER_LINEAR, .mip_filter = GR_MIP_LINEAR}};
    gr_draw_desc desc = {
        .framebuffer = r->framebuffer,
        .count = s->meshes[d->mesh].index_count,
        .index_type = GR_INDEX_U16,
        .indices = {.buffer = r->indices[d->mesh]},
        .streams = &(gr_vertex_stream){.source = {.buffer = r->vertices[d->mesh]}, .stride = sizeof(vertex)},
        .stream_count = 1,
        .attributes = attributes,
        .attribute_count = COUNT_OF(attributes),
        .vertex = {.shader = r->vertex_shaders[d->program],
                   .uniforms = &(gr_uniform_block){&d->vertex, sizeof d->vertex},
                   .uniform_count = 1},
        .fragment = {.shader = r->fragment_shaders[d->program],
                     .uniforms = &(gr_uniform_block){&d->fragment, sizeof d->fragment},
                     .uniform_count = 1,
                     .textures = textures,
                     .texture_count = texture_count},
        .raster = {.cull = d->cull ? GR_CULL_BACK : GR_CULL_NONE},
        .depth = {.compare = d->depth == DEPTH_NONE ? GR_COMPARE_OFF : GR_COMPARE_LESS,
                  .write = d->depth == DEPTH_TEST_AND_WRITE},
        .blend = {{.color = equations[d->blend], .alpha = equations[d->blend]}},
    };
    check(r, gr_draw(r->context, &desc));
}

static void draw_frame(void *opened, const scene *s, void *pixels) {
    state *r = opened;
    gr_clear_desc clear = {.framebuffer = r->framebuffer, .depth = 1};
    memcpy(clear.color.f, s->clear_color, sizeof clear.color.f);
    check(r, gr_clear(r->context, &clear));
    for (uint32_t i = 0; i < s->draw_count; i++) submit(r, s, &s->draws[i]);
    gr_region whole = {.texture = r->framebuffer.color[0].texture};
    check(r, gr_texture_read(r->context, &whole, pixels, (gr_pitch){0}));
}

/* The present gives a capture its picture. */
static void close_goldrast(void *opened) {
    state *r = opened;
    check(r, gr_present(r->context, r->framebuffer.color[0].texture));
    gr_context_destroy(r->context);
    free(opened);
}

const renderer goldrast_renderer = {"goldrast", open_goldrast, draw_frame, close_goldrast};
