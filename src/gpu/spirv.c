/* A module: its bindings, its variables, and then its stage. */
#include "base/error.h"
#include "gpu/spirv_emitter.h"

#include <stdlib.h>

static const gr_listing no_listing = {.value_count = 1, .variable_count = 1};

uint32_t gr_spirv_sources(const gr_spirv_shader *shader, const gr_spirv_key *key,
                          gr_spirv_source sources[GR_GPU_MAX_BINDINGS]) {
    uint32_t masks[GR_SPIRV_IMAGE + 1] = {[GR_SPIRV_PARAMS] = 1, [GR_SPIRV_STATUS] = key->reports}, count = 0;
    const gr_shader_info *info = shader ? &shader->listing.info : &no_listing.info;
    for (uint32_t i = 0; i < GR_MAX_LOCATIONS; i++)
        if (key->attributes[i].components) masks[GR_SPIRV_STREAM] |= 1u << key->attributes[i].stream;
    masks[GR_SPIRV_BUFFER] = info->buffer_mask;
    GR_EACH_BIT(slot, info->texture_mask) {
        if (key->textures[slot].type) masks[GR_SPIRV_TEXTURE] |= 1u << slot;
        if (key->textures[slot].own_border) masks[GR_SPIRV_WHITE] |= 1u << slot;
    }
    GR_EACH_BIT(slot, info->image_mask) {
        if (key->images[slot]) masks[GR_SPIRV_IMAGE] |= 1u << slot;
    }
    for (size_t kind = 0; kind < GR_COUNT_OF(masks); kind++) {
        GR_EACH_BIT(slot, masks[kind]) sources[count++] = (gr_spirv_source){(uint8_t)kind, (uint8_t)slot};
    }
    return count;
}

gr_status gr_spirv_status(uint32_t word) {
    return word & GR_SPIRV_TOO_MANY_TURNS ? GR_ERR_LIMIT : gr_fault_status(word);
}

static bool is_written(const gr_spirv_shader *shader, gr_spirv_source source) {
    if (source.kind == GR_SPIRV_BUFFER) return shader->written_buffers >> source.slot & 1;
    return source.kind == GR_SPIRV_IMAGE ? shader->written_images >> source.slot & 1 : source.kind == GR_SPIRV_STATUS;
}

static gr_gpu_binding_kind declare_binding(gr_emitter *e, gr_spirv_source source, uint32_t number) {
    gr_spv_writer *w = &e->w;
    gr_id *variable = &e->bound[source.kind][source.slot];
    gr_gpu_binding_kind kind = GR_GPU_BIND_BUFFER;
    if (source.kind == GR_SPIRV_TEXTURE || source.kind == GR_SPIRV_WHITE) {
        kind = GR_GPU_BIND_TEXTURE;
        *variable = gr_spv_variable(w, SPV_IN_CONSTANTS, gr_spv_texture_type(e, &e->key->textures[source.slot]));
    } else if (source.kind == GR_SPIRV_PARAMS && e->key->param_bytes <= GR_SPV_MAX_UNIFORM_BYTES) {
        kind = GR_GPU_BIND_UNIFORMS;
        *variable = gr_spv_variable(w, SPV_IN_UNIFORM, gr_spv_buffer_type(e, kind));
    } else {
        *variable = gr_spv_variable(w, SPV_IN_BUFFER, gr_spv_buffer_type(e, kind));
        gr_spv_decorate(w, WORDS(*variable, is_written(e->shader, source) ? SPV_COHERENT : SPV_NON_WRITABLE));
    }
    gr_spv_decorate(w, WORDS(*variable, SPV_DESCRIPTOR_SET, e->key->stage == GR_STAGE_FRAGMENT));
    gr_spv_decorate(w, WORDS(*variable, SPV_BINDING, number));
    return kind;
}

static void declare_variables(gr_emitter *e) {
    gr_spv_writer *w = &e->w;
    for (uint32_t i = 0; i < e->listing->variable_count; i++)
        e->variables[i] = gr_spv_variable(w, SPV_IN_FUNCTION, w->uint_type);
    e->turns = gr_spv_variable(w, SPV_IN_FUNCTION, w->uint_type);
    e->cut_short = gr_spv_variable(w, SPV_IN_FUNCTION, w->uint_type);
    e->wait = gr_spv_variable(w, SPV_IN_FUNCTION, w->uint_type);
    if (e->listing->private_words)
        e->private_words =
            gr_spv_variable(w, SPV_IN_FUNCTION, gr_spv_array_type(w, w->uint_type, e->listing->private_words));
    e->hidden_zero = PARAM(zero);
    e->values[0] = e->lane = BITS(0);
    for (uint32_t slot = 0; slot < GR_SLOT_COUNT; slot++) e->inputs[slot] = e->values[0];
}

static void run_stage(gr_emitter *e, gr_gpu_module *module) {
    gr_spirv_source sources[GR_GPU_MAX_BINDINGS];
    module->binding_count = gr_spirv_sources(e->shader, e->key, sources);
    for (uint32_t i = 0; i < module->binding_count; i++) module->kinds[i] = (uint8_t)declare_binding(e, sources[i], i);
    declare_variables(e);
    if (module->stage == GR_STAGE_VERTEX) {
        gr_spv_vertex(e);
    } else if (module->stage == GR_STAGE_FRAGMENT) {
        gr_spv_fragment(e);
    } else {
        memcpy(module->group_size, e->listing->group_size, sizeof module->group_size);
        module->shared_bytes = 4 * gr_spv_begin_group(e);
        gr_spv_run(e);
    }
}

gr_status gr_spirv_emit(const gr_spirv_shader *shader, const gr_spirv_key *key, gr_gpu_module *module,
                        gr_error *error) {
    gr_emitter e = {.shader = shader, .listing = shader ? &shader->listing : &no_listing, .key = key};
    *module = (gr_gpu_module){.stage = (gr_stage)key->stage};
    e.values = calloc((size_t)e.listing->value_count + 2 * (size_t)e.listing->variable_count, sizeof *e.values);
    if (!e.values) return gr_fail(error, GR_ERR_MEMORY, "out of memory");
    e.variables = e.values + e.listing->value_count;
    e.known = e.variables + e.listing->variable_count;
    gr_spv_begin(&e.w);
    run_stage(&e, module);
    free(e.values);
    GR_TRY(gr_spv_end(&e.w, e.refusal ? NULL : module, error));
    return e.refusal ? gr_fail(error, GR_ERR_UNSUPPORTED, "the GPU sinks do not support %s", e.refusal) : GR_OK;
}
