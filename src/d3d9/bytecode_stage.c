#include "base/error.h"
#include "d3d9/bytecode_translator.h"
#include "d3d9/fixed_pixel.h"
#include "shader/program.h"

/* What a vertex shader leaves unwritten is white for the diffuse colour, (0, 0, 0, 1) for a position or texture
 * coordinates, and otherwise zero. */
static gr_value unwritten(const gr_d3d9_emitter *e, uint32_t semantic, uint32_t c) {
    bool homogeneous = semantic == GR_D3D9_POSITION || gr_d3d9_usage_of(semantic) == D3DDECLUSAGE_TEXCOORD;
    return semantic == GR_D3D9_DIFFUSE || (homogeneous && c == 3) ? e->one : e->zero;
}

static void preset_vertex_outputs(gr_d3d9_translator *t) {
    GR_EACH_BIT(i, t->bytecode->written_outputs) {
        for (uint32_t c = 0; c < 4; c++)
            gr_ir_store(t->e->ir, t->outputs[i][c], unwritten(t->e, t->bytecode->outputs.semantics[i][c], c));
    }
}

/* 0 if the shader does not write it. */
static gr_value find_output(const gr_d3d9_translator *t, uint32_t semantic, uint32_t c) {
    GR_EACH_BIT(i, t->bytecode->written_outputs) {
        if (t->bytecode->outputs.semantics[i][c] == semantic) return gr_ir_load(t->e->ir, t->outputs[i][c]);
    }
    return 0;
}

/* The fog factor is held to [0, 1] at the vertex, as colours are before vs_3_0. */
static gr_value vertex_output(const gr_d3d9_translator *t, uint32_t semantic, uint32_t c) {
    bool fog = semantic == GR_D3D9_FOG_FACTOR;
    gr_value value = find_output(t, fog ? GR_D3D9_FOG : semantic, c);
    if (!value) return unwritten(t->e, semantic, c);
    bool old_color = gr_d3d9_usage_of(semantic) == D3DDECLUSAGE_COLOR && t->bytecode->profile != GR_D3D9_VS_3_0;
    return fog || old_color ? gr_d3d9_op1(t, GR_OP_SATURATE, value) : value;
}

static void emit_vertex_outputs(const gr_d3d9_translator *t) {
    gr_ir *ir = t->e->ir;
    const gr_d3d9_linkage *outputs = &t->key->outputs;
    for (uint32_t c = 0; c < 4; c++) gr_ir_output(ir, GR_SLOT_POSITION + c, vertex_output(t, GR_D3D9_POSITION, c));
    for (uint32_t location = 0; location < outputs->count; location++) {
        GR_EACH_BIT(c, outputs->components[location])
            gr_ir_output(ir, 4 * location + c, vertex_output(t, outputs->semantics[location], c));
    }
    if (t->key->points) gr_d3d9_emit_point_size(t->e, find_output(t, GR_D3D9_POINT_SIZE, 0), 0);
}

/* The colour of ps_1_x is r0, held to [0, 1]. Fog applies to the first target alone. */
static void emit_color(const gr_d3d9_translator *t, uint32_t target, uint32_t channels) {
    gr_d3d9_emitter *e = t->e;
    bool old = gr_d3d9_is_ps_1(t->bytecode->profile);
    gr_value color[4] = {e->zero, e->zero, e->zero, e->one};
    GR_EACH_BIT(c, channels)
        color[c] = old ? gr_d3d9_op1(t, GR_OP_SATURATE, gr_ir_load(e->ir, t->temps[0][c]))
                       : gr_ir_load(e->ir, t->outputs[target][c]);
    if (target == 0 && channels != GR_CHANNEL_A) gr_d3d9_emit_pixel_fog(e, t->key->fog, color);
    for (uint32_t c = 0; c < 4; c++) gr_ir_output(e->ir, 4 * target + c, color[c]);
}

static void emit_pixel_outputs(const gr_d3d9_translator *t) {
    gr_ir *ir = t->e->ir;
    GR_EACH_BIT(i, t->bytecode->written_outputs) {
        uint32_t channels = (uint32_t)t->key->channels >> 4 * i & GR_CHANNEL_ALL;
        if (i == GR_D3D9_DEPTH_OUTPUT)
            gr_ir_output(ir, GR_SLOT_DEPTH, gr_ir_load(ir, t->outputs[i][0]));
        else if (channels)
            emit_color(t, i, channels);
    }
}

void gr_d3d9_emit_bytecode(gr_d3d9_emitter *e, const void *key) {
    gr_d3d9_translator t = {.e = e, .key = key};
    t.bytecode = t.key->bytecode;
    bool vertex = gr_d3d9_is_vertex(t.bytecode->profile);
    /* A pixel shader with no effect lists no inputs, which spares the vertex stage of a depth pass. */
    if (!vertex && !t.key->channels && !gr_d3d9_affects_depth(t.bytecode)) return;
    gr_d3d9_make_registers(&t);
    if (vertex) preset_vertex_outputs(&t);
    gr_d3d9_translate_routines(&t);
    if (vertex)
        emit_vertex_outputs(&t);
    else
        emit_pixel_outputs(&t);
}

gr_status gr_d3d9_bytecode_check_size(const gr_d3d9_bytecode *bytecode, gr_error *error) {
    gr_d3d9_bytecode_key key = {.bytecode = bytecode, .channels = UINT16_MAX};
    memset(key.shapes, GR_D3D9_TEXTURE_SOLID, sizeof key.shapes);
    gr_d3d9_emitter e = gr_d3d9_emit_start(gr_d3d9_is_vertex(bytecode->profile) ? GR_STAGE_VERTEX : GR_STAGE_FRAGMENT);
    gr_d3d9_emit_bytecode(&e, &key);
    gr_shader_code code;
    gr_error cause;
    gr_status status = gr_ir_code(e.ir, &code, &cause);
    if (status == GR_OK) status = gr_shader_validate(code, NULL, &cause);
    gr_ir_destroy(e.ir);
    return status == GR_OK ? GR_OK
                           : gr_fail(error, status, "the shader is too large once translated: %s", cause.message);
}

static void start_key(gr_d3d9_bytecode_key *key, const gr_d3d9_bytecode *bytecode,
                      const gr_d3d9_bound_texture *textures) {
    memset(key, 0, sizeof *key);
    key->bytecode = bytecode;
    GR_EACH_BIT(i, bytecode->samplers) key->shapes[i] = (uint8_t)gr_d3d9_shape_of(&textures[i]);
}

/* ps_3_0 does its own fog, and from ps_1_4 on a shader does its own projection. */
gr_status gr_d3d9_bytecode_pixel(gr_d3d9_shader_cache *cache, const gr_d3d9_state *state, uint32_t channels,
                                 const gr_d3d9_variant **variant, gr_error *error) {
    static const gr_d3d9_recipe recipe = {GR_STAGE_FRAGMENT, "pixel shader", gr_d3d9_emit_bytecode};
    const gr_d3d9_bytecode *bytecode = state->pixel_shader;
    gr_d3d9_bytecode_key key;
    start_key(&key, bytecode, state->textures);
    key.channels = (uint16_t)channels;
    key.multisampled = state->targets[0].multisample != D3DMULTISAMPLE_NONE;
    if (bytecode->profile < GR_D3D9_PS_3_0) key.fog = gr_d3d9_choose_pixel_fog(state);
    GR_EACH_BIT(stage, bytecode->profile < GR_D3D9_PS_1_4 ? bytecode->samplers : 0) {
        if (state->stages[stage][D3DTSS_TEXTURETRANSFORMFLAGS] & D3DTTFF_PROJECTED)
            key.projected |= (uint8_t)(1u << stage);
    }
    return gr_d3d9_cache_get_owned(cache, bytecode, &recipe, &key, sizeof key, variant, error);
}

gr_status gr_d3d9_bytecode_vertex(gr_d3d9_shader_cache *cache, const gr_d3d9_state *state,
                                  const gr_d3d9_linkage *outputs, bool points, const gr_d3d9_variant **variant,
                                  gr_error *error) {
    static const gr_d3d9_recipe recipe = {GR_STAGE_VERTEX, "vertex shader", gr_d3d9_emit_bytecode};
    const gr_d3d9_bytecode *bytecode = state->vertex_shader;
    gr_d3d9_bytecode_key key;
    start_key(&key, bytecode, &state->textures[GR_D3D9_FIRST_VERTEX_SAMPLER]);
    key.software = bytecode->indexes_floats && state->software_vertices;
    key.points = points;
    key.outputs = *outputs;
    return gr_d3d9_cache_get_owned(cache, bytecode, &recipe, &key, sizeof key, variant, error);
}
