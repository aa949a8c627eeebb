/* Modules, pipelines and samplers, each made once for a hash of all that decides it. */
#include "gpu/layer.h"

#include <stdlib.h>

static gr_gpu_hash module_hash(const gr_gpu *gpu, const gr_stage_desc *stage, const gr_spirv_key *key) {
    gr_gpu_hash shader = stage->shader.id ? gr_gpu_object_at(gpu, stage->shader.id)->shader->hash : (gr_gpu_hash){0};
    return gr_gpu_hash_of(key, sizeof *key, shader);
}

static gr_status module_for(gr_gpu *gpu, const gr_stage_desc *stage, const gr_spirv_key *key, gr_gpu_hash hash,
                            const gr_gpu_module **module) {
    *module = gr_gpu_cache_find(&gpu->modules, hash);
    if (*module) return GR_OK;
    gr_gpu_module *made = gr_gpu_cache_reserve(&gpu->modules) ? calloc(1, sizeof *made) : NULL;
    if (!made) return gr_gpu_no_memory(gpu, "a shader");
    gr_status status = gr_spirv_emit(gr_gpu_shader_of(gpu, stage), key, made, gpu->error);
    if (status != GR_OK) {
        free(made);
        return status;
    }
    gr_gpu_cache_add(&gpu->modules, hash, made);
    *module = made;
    return GR_OK;
}

gr_status gr_gpu_pipeline_for(gr_gpu *gpu, const gr_gpu_state *state, const gr_stage_desc *const stages[],
                              const gr_spirv_key *const keys[], gr_gpu_pipeline **pipeline) {
    size_t count = state ? 2 : 1;
    gr_gpu_hash hashes[2] = {{0}};
    for (size_t i = 0; i < count; i++) hashes[i] = module_hash(gpu, stages[i], keys[i]);
    gr_gpu_hash hash = gr_gpu_hash_of(hashes, sizeof hashes, (gr_gpu_hash){0});
    if (state) hash = gr_gpu_hash_of(state, sizeof *state, hash);
    *pipeline = gr_gpu_cache_find(&gpu->pipelines, hash);
    if (*pipeline) return GR_OK;

    const gr_gpu_module *modules[2] = {NULL};
    for (size_t i = 0; i < count; i++) GR_TRY(module_for(gpu, stages[i], keys[i], hashes[i], &modules[i]));
    if (!gr_gpu_cache_reserve(&gpu->pipelines)) return gr_gpu_no_memory(gpu, "a pipeline");
    *pipeline = state ? gpu->api->make_pipeline(gpu->device, state, modules[0], modules[1])
                      : gpu->api->make_compute(gpu->device, modules[0]);
    if (!*pipeline) return gr_gpu_explain(gpu, "a pipeline");
    gr_gpu_cache_add(&gpu->pipelines, hash, *pipeline);
    return GR_OK;
}

gr_status gr_gpu_sampler_for(gr_gpu *gpu, const gr_sampler *desc, gr_gpu_sampler **sampler) {
    const uint32_t fields[] = {desc->min_filter,
                               desc->mag_filter,
                               desc->mip_filter,
                               desc->address[0],
                               desc->address[1],
                               desc->address[2],
                               gr_float_bits(desc->min_lod),
                               desc->has_max_lod ? gr_float_bits(desc->max_lod) : GR_NAN_BITS,
                               desc->max_anisotropy,
                               desc->compare,
                               desc->seamless,
                               desc->border.u[0],
                               desc->border.u[1],
                               desc->border.u[2],
                               desc->border.u[3]};
    gr_gpu_hash hash = gr_gpu_hash_of(fields, sizeof fields, (gr_gpu_hash){0});
    *sampler = gr_gpu_cache_find(&gpu->samplers, hash);
    if (*sampler) return GR_OK;
    if (!gr_gpu_cache_reserve(&gpu->samplers)) return gr_gpu_no_memory(gpu, "a sampler");
    *sampler = gpu->api->make_sampler(gpu->device, desc);
    if (!*sampler) return gr_gpu_explain(gpu, "a sampler");
    gr_gpu_cache_add(&gpu->samplers, hash, *sampler);
    /* Devices have few samplers, so each counts towards the next recycling, which may free them. */
    gpu->spent += 128 << 10;
    return GR_OK;
}

static void free_module(gr_gpu *gpu, void *module) {
    (void)gpu;
    free(((gr_gpu_module *)module)->words);
    free(module);
}

static void free_pipeline(gr_gpu *gpu, void *pipeline) { gpu->api->free_pipeline(gpu->device, pipeline); }
static void free_sampler(gr_gpu *gpu, void *sampler) { gpu->api->free_sampler(gpu->device, sampler); }

void gr_gpu_trim_caches(gr_gpu *gpu, size_t most) {
    if (gpu->pipelines.count >= most) gr_gpu_cache_clear(gpu, &gpu->pipelines, free_pipeline);
    if (gpu->modules.count >= most) gr_gpu_cache_clear(gpu, &gpu->modules, free_module);
    if (gpu->samplers.count >= most) gr_gpu_cache_clear(gpu, &gpu->samplers, free_sampler);
}
