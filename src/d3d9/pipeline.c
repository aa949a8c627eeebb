#include "d3d9/pipeline.h"

#include "base/error.h"
#include "base/fpmode.h"
#include "base/util.h"
#include "d3d9/bytecode_stage.h"
#include "d3d9/fixed_pixel.h"
#include "d3d9/fixed_vertex.h"
#include "d3d9/scopes.h"
#include "d3d9/translate.h"

#include <stdlib.h>

struct gr_d3d9_pipeline {
    gr_draw_desc desc; /* it points at the arrays below */
    gr_rect scissor;
    gr_vertex_stream streams[GR_D3D9_STREAMS];
    gr_vertex_attribute attributes[GR_D3D9_LOCATIONS];
    gr_uniform_block vertex_blocks[GR_D3D9_BLOCKS], pixel_blocks[GR_D3D9_BLOCKS];
    gr_texture_binding textures[GR_D3D9_SAMPLERS];
    gr_d3d9_texture_shape shapes[GR_D3D9_SAMPLERS];

    const gr_d3d9_variant *vertex, *pixel;
    const gr_d3d9_bytecode *refused; /* the vertex shader that the last draw could not run */
    uint32_t channels;               /* of each colour output, those that have an effect */
    uint32_t instance_count;         /* of an indexed draw */
    bool started;                    /* it has seen its state */
    bool point_list;                 /* the type of the last draw */
    bool targets_usable;
    const gr_d3d9_linkage *outputs; /* of the vertex stage while it runs alone; otherwise NULL */

    gr_d3d9_uniforms uniforms;
    gr_d3d9_shader_cache cache;
};

/* What each step of the translation depends on. Two more bits tell later steps what earlier ones found. */
enum {
    NEW_PIXEL_STAGE = GR_D3D9_DIRTY_ALL + 1,
    NEW_VERTEX_STAGE = NEW_PIXEL_STAGE << 1,

    FOR_TARGETS = GR_D3D9_DIRTY_TARGETS | GR_D3D9_DIRTY_DEPTH_STENCIL,
    FOR_BLEND = GR_D3D9_DIRTY_TARGETS | GR_D3D9_DIRTY_BLEND,
    FOR_VIEWPORT = GR_D3D9_DIRTY_VIEWPORT | GR_D3D9_DIRTY_LAYOUT,
    FOR_EITHER_STAGE = GR_D3D9_DIRTY_SHADERS | GR_D3D9_DIRTY_LAYOUT | GR_D3D9_DIRTY_STAGES,
    FOR_PIXEL_STAGE = FOR_EITHER_STAGE | FOR_BLEND | GR_D3D9_DIRTY_PIXEL_STATES | GR_D3D9_DIRTY_PROJECTION,
    FOR_VERTEX_STAGE = FOR_EITHER_STAGE | NEW_PIXEL_STAGE | GR_D3D9_DIRTY_VERTEX_STATES | GR_D3D9_DIRTY_LIGHTS,
    FOR_RASTER = FOR_EITHER_STAGE | NEW_PIXEL_STAGE | FOR_TARGETS | GR_D3D9_DIRTY_RASTER,
    FOR_STREAMS = GR_D3D9_DIRTY_STREAMS | GR_D3D9_DIRTY_LAYOUT,
    FOR_ATTRIBUTES = NEW_VERTEX_STAGE | GR_D3D9_DIRTY_LAYOUT,
};

gr_d3d9_pipeline *gr_d3d9_pipeline_create(gr_context *context) {
    gr_d3d9_pipeline *pipeline = calloc(1, sizeof *pipeline);
    if (!pipeline) return NULL;
    pipeline->cache.context = context;
    gr_draw_desc *desc = &pipeline->desc;
    desc->streams = pipeline->streams;
    desc->attributes = pipeline->attributes;
    desc->vertex.uniforms = pipeline->vertex_blocks;
    desc->vertex.textures = &pipeline->textures[GR_D3D9_FIRST_VERTEX_SAMPLER];
    desc->fragment.uniforms = pipeline->pixel_blocks;
    desc->fragment.textures = pipeline->textures;
    return pipeline;
}

void gr_d3d9_pipeline_destroy(gr_d3d9_pipeline *pipeline) {
    if (!pipeline) return;
    gr_d3d9_cache_clear(&pipeline->cache);
    free(pipeline);
}

void gr_d3d9_pipeline_forget(gr_d3d9_pipeline *pipeline, gr_d3d9_state *state, const gr_d3d9_bytecode *bytecode) {
    if (pipeline->vertex && pipeline->vertex->owner == bytecode) pipeline->vertex = NULL;
    if (pipeline->pixel && pipeline->pixel->owner == bytecode) pipeline->pixel = NULL;
    if (pipeline->refused == bytecode) pipeline->refused = NULL;
    gr_d3d9_cache_forget(&pipeline->cache, bytecode);
    state->dirty |= GR_D3D9_DIRTY_SHADERS;
}

/* Changing a texture for another of the same shape leaves the shaders as they are. */
static void update_samplers(gr_d3d9_pipeline *pipeline, gr_d3d9_state *state) {
    GR_EACH_BIT(i, state->dirty_samplers & ((1u << GR_D3D9_SAMPLERS) - 1)) {
        gr_d3d9_translate_sampler(&pipeline->textures[i], state, i);
        gr_d3d9_texture_shape shape = gr_d3d9_shape_of(&state->textures[i]);
        if (shape != pipeline->shapes[i]) state->dirty |= GR_D3D9_DIRTY_SHADERS;
        pipeline->shapes[i] = shape;
    }
    state->dirty_samplers = 0;
}

static gr_status choose_pixel_stage(gr_d3d9_pipeline *pipeline, const gr_d3d9_state *state, gr_error *error) {
    const gr_d3d9_bytecode *shader = state->pixel_shader;
    uint32_t channels = shader ? pipeline->channels : pipeline->channels & GR_CHANNEL_ALL;
    GR_TRY((shader ? gr_d3d9_bytecode_pixel : gr_d3d9_fixed_pixel)(&pipeline->cache, state, channels, &pipeline->pixel,
                                                                   error));
    bool needed = channels || (shader && gr_d3d9_affects_depth(shader));
    pipeline->desc.fragment.shader = needed ? pipeline->pixel->shader : (gr_shader){0};
    pipeline->desc.fragment.texture_count = pipeline->pixel->needs.texture_count;
    return GR_OK;
}

/* As on Windows, the first draw with a shader that needs software vertex processing fails in hardware mode, and later
 * ones use fixed function. */
static gr_status check_vertex_shader(gr_d3d9_pipeline *pipeline, const gr_d3d9_state *state, bool *runs,
                                     gr_error *error) {
    const gr_d3d9_bytecode *reported = pipeline->refused;
    *runs = gr_d3d9_runs_vertex_shader(state);
    pipeline->refused =
        *runs && state->vertex_shader->needs_software && !state->software_vertices ? state->vertex_shader : NULL;
    if (!pipeline->refused) return GR_OK;
    *runs = false;
    if (pipeline->refused == reported) return GR_OK;
    return gr_fail(error, GR_ERR_INVALID, "draw: the vertex shader needs software vertex processing");
}

/* User clip planes are in clip space for a vertex shader. Pretransformed vertices have none. */
static gr_status choose_vertex_stage(gr_d3d9_pipeline *pipeline, const gr_d3d9_state *state, gr_error *error) {
    bool programmed;
    GR_TRY(check_vertex_shader(pipeline, state, &programmed, error));
    gr_draw_desc *desc = &pipeline->desc;
    bool points = pipeline->point_list || state->render[D3DRS_FILLMODE] == D3DFILL_POINT;
    bool clipped = state->render[D3DRS_CLIPPING] && !state->layout->transformed;
    desc->clip_mask = clipped ? state->render[D3DRS_CLIPPLANEENABLE] & ((1u << GR_D3D9_CLIP_PLANES) - 1) : 0;
    desc->clip_planes = programmed ? state->clip_planes : NULL;
    const gr_d3d9_linkage *outputs = pipeline->outputs ? pipeline->outputs : &pipeline->pixel->needs.inputs;
    if (programmed)
        GR_TRY(gr_d3d9_bytecode_vertex(&pipeline->cache, state, outputs, points, &pipeline->vertex, error));
    else
        GR_TRY(
            gr_d3d9_fixed_vertex(&pipeline->cache, state, outputs, desc->clip_mask, points, &pipeline->vertex, error));
    desc->vertex.shader = pipeline->vertex->shader;
    desc->vertex.texture_count = pipeline->vertex->needs.texture_count;
    return GR_OK;
}

/* A program that never stops making new states must not grow for ever. */
static void limit_cache(gr_d3d9_pipeline *pipeline, gr_d3d9_state *state) {
    if (pipeline->cache.count < GR_D3D9_CACHE_LIMIT) return;
    gr_d3d9_cache_clear(&pipeline->cache);
    pipeline->vertex = pipeline->pixel = NULL;
    state->dirty |= GR_D3D9_DIRTY_SHADERS;
}

/* On failure the dirty bits stay raised, so the next draw tries again. */
static gr_status update(gr_d3d9_pipeline *pipeline, gr_d3d9_state *state, gr_error *error) {
    gr_draw_desc *desc = &pipeline->desc;
    update_samplers(pipeline, state);
    limit_cache(pipeline, state);
    if (state->dirty & FOR_TARGETS) {
        gr_d3d9_translate_depth_stencil(desc, state);
        pipeline->targets_usable = gr_d3d9_translate_targets(desc, state);
    }
    if (state->dirty & FOR_BLEND) pipeline->channels = gr_d3d9_translate_blend(desc, state);
    if (state->dirty & FOR_VIEWPORT) gr_d3d9_translate_viewport(desc, &pipeline->scissor, state);

    const gr_d3d9_variant *old_pixel = pipeline->pixel, *old_vertex = pipeline->vertex;
    if (state->dirty & FOR_PIXEL_STAGE) GR_TRY(choose_pixel_stage(pipeline, state, error));
    if (pipeline->pixel != old_pixel) state->dirty |= NEW_PIXEL_STAGE;
    if (state->dirty & FOR_VERTEX_STAGE) GR_TRY(choose_vertex_stage(pipeline, state, error));
    if (pipeline->vertex != old_vertex) state->dirty |= NEW_VERTEX_STAGE;

    const gr_d3d9_needs *vertex = &pipeline->vertex->needs, *pixel = &pipeline->pixel->needs;
    if (state->dirty & FOR_RASTER) gr_d3d9_translate_raster(desc, state, &pixel->inputs);
    if (state->dirty & FOR_ATTRIBUTES)
        desc->attribute_count = gr_d3d9_translate_attributes(pipeline->attributes, state->layout, &vertex->inputs);
    if (state->dirty & FOR_STREAMS) {
        uint32_t mask = state->layout->stream_mask;
        desc->stream_count = mask ? 32 - (uint32_t)__builtin_clz(mask) : 0;
        pipeline->instance_count = gr_d3d9_translate_streams(pipeline->streams, state);
    }

    gr_d3d9_uniforms *uniforms = &pipeline->uniforms;
    gr_d3d9_uniforms_invalidate(uniforms, state->dirty);
    desc->vertex.uniform_count =
        gr_d3d9_vertex_uniforms(uniforms, state, vertex->uniform_sizes, pipeline->vertex_blocks);
    desc->fragment.uniform_count =
        gr_d3d9_pixel_uniforms(uniforms, state, pixel->uniform_sizes, pipeline->pixel_blocks);
    state->dirty = 0;
    return GR_OK;
}

static gr_status prepare(gr_d3d9_pipeline *pipeline, gr_d3d9_state *state, bool point_list, gr_error *error) {
    if (!pipeline->started) {
        state->dirty = GR_D3D9_DIRTY_ALL;
        state->dirty_samplers = UINT32_MAX;
        pipeline->started = true;
    }
    if (point_list != pipeline->point_list) state->dirty |= GR_D3D9_DIRTY_VERTEX_STATES;
    pipeline->point_list = point_list;
    if (!state->dirty && !state->dirty_samplers) return GR_OK;

    gr_fpmode saved = gr_fpmode_enter();
    gr_status status = update(pipeline, state, error);
    gr_fpmode_leave(saved);
    return status;
}

/* A draw of N primitives has `each * N + extra` vertices. */
static const struct primitive_type {
    gr_topology topology;
    uint8_t each, extra;
} primitive_types[] = {
    [D3DPT_POINTLIST] = {GR_POINTS, 1, 0},
    [D3DPT_LINELIST] = {GR_LINES, 2, 0},
    [D3DPT_LINESTRIP] = {GR_LINE_STRIP, 1, 1},
    [D3DPT_TRIANGLELIST] = {GR_TRIANGLES, 3, 0},
    [D3DPT_TRIANGLESTRIP] = {GR_TRIANGLE_STRIP, 1, 2},
    [D3DPT_TRIANGLEFAN] = {GR_TRIANGLE_FAN, 1, 2},
};

uint64_t gr_d3d9_element_count(const gr_d3d9_draw_call *call) {
    if ((uint32_t)call->type >= GR_COUNT_OF(primitive_types)) return 0;
    return (uint64_t)call->primitive_count * primitive_types[call->type].each + primitive_types[call->type].extra;
}

static gr_status memory_source(gr_source *source, const void *data, uint64_t count, uint32_t stride, gr_error *error) {
    if (count * stride > UINT32_MAX)
        return gr_fail(error, GR_ERR_LIMIT, "draw: %" PRIu64 " elements of %" PRIu32 " bytes do not fit in 4 GiB",
                       count, stride);
    *source = (gr_source){.data = data, .size = (uint32_t)(count * stride)};
    return GR_OK;
}

/* Only an indexed draw from buffers has instances. */
static gr_status set_elements(gr_d3d9_pipeline *pipeline, gr_d3d9_state *state, const gr_d3d9_draw_call *call,
                              gr_error *error) {
    gr_draw_desc *desc = &pipeline->desc;
    uint64_t count = gr_d3d9_element_count(call);
    if (count > UINT32_MAX)
        return gr_fail(error, GR_ERR_LIMIT, "draw: %" PRIu32 " primitives have 2^32 vertices or more",
                       call->primitive_count);
    desc->topology = primitive_types[call->type].topology;
    desc->first = call->first;
    desc->count = (uint32_t)count;
    desc->base_vertex = call->indexed ? call->base_vertex : 0;
    desc->instance_count = call->indexed && !call->vertices ? pipeline->instance_count : 1;
    desc->index_type = GR_INDEX_NONE;
    desc->indices = (gr_source){0};
    if (call->indexed && call->indices) {
        desc->index_type = call->index_type;
        GR_TRY(memory_source(&desc->indices, call->indices, count, call->index_type == GR_INDEX_U16 ? 2 : 4, error));
    } else if (call->indexed) {
        desc->index_type = state->index_type;
        desc->indices.buffer = state->indices;
    }
    if (!call->vertices) return GR_OK;
    state->dirty |= GR_D3D9_DIRTY_STREAMS;
    pipeline->streams[0] = (gr_vertex_stream){.stride = call->vertex_stride};
    return memory_source(&pipeline->streams[0].source, call->vertices, call->indexed ? call->vertex_count : count,
                         call->vertex_stride, error);
}

gr_status gr_d3d9_pipeline_draw(gr_d3d9_pipeline *pipeline, gr_d3d9_state *state, const gr_d3d9_draw_call *call,
                                gr_error *error) {
    if (call->type < D3DPT_POINTLIST || call->type > D3DPT_TRIANGLEFAN)
        return gr_fail(error, GR_ERR_INVALID, "draw: the primitive type is %d; use 1 to 6", (int)call->type);
    if (!state->layout) return gr_fail(error, GR_ERR_INVALID, "draw: neither a vertex declaration nor an FVF is set");
    if (call->indexed && !call->indices && !state->indices.id)
        return gr_fail(error, GR_ERR_INVALID, "draw: it is indexed, but no index buffer is set");
    if (call->primitive_count == 0 || state->viewport.Width == 0 || state->viewport.Height == 0) return GR_OK;

    GR_TRY(prepare(pipeline, state, call->type == D3DPT_POINTLIST, error));
    if (!pipeline->targets_usable) return GR_OK;
    GR_TRY(set_elements(pipeline, state, call, error));
    pipeline->desc.query = state->query;
    pipeline->desc.fixed_transform = call->fixed_transform;
    pipeline->desc.sorted = call->sorted;
    pipeline->desc.sort_key = call->sort_key;
    gr_status status = gr_d3d9_draw_in_events(pipeline->cache.context, &pipeline->desc);
    if (status != GR_OK) gr_error_set(error, status, "%s", gr_context_message(pipeline->cache.context));
    return status;
}

const gr_draw_desc *gr_d3d9_pipeline_translation(const gr_d3d9_pipeline *pipeline, const gr_d3d9_state *state) {
    return state->dirty & (FOR_PIXEL_STAGE | FOR_VERTEX_STAGE) || state->dirty_samplers ? NULL : &pipeline->desc;
}

gr_status gr_d3d9_pipeline_shade(gr_d3d9_pipeline *pipeline, gr_d3d9_state *state, const gr_d3d9_linkage *outputs,
                                 uint32_t first, uint32_t count, gr_shaded_vertex *vertices, gr_error *error) {
    pipeline->outputs = outputs;
    state->dirty |= GR_D3D9_DIRTY_VERTEX_STATES;
    gr_status status = prepare(pipeline, state, true, error);
    pipeline->outputs = NULL;
    state->dirty |= GR_D3D9_DIRTY_VERTEX_STATES;
    if (status != GR_OK) return status;

    pipeline->desc.first = first;
    pipeline->desc.count = count;
    pipeline->desc.fixed_transform = NULL;
    status = gr_shade_vertices(pipeline->cache.context, &pipeline->desc, vertices);
    if (status != GR_OK) gr_error_set(error, status, "%s", gr_context_message(pipeline->cache.context));
    return status;
}
