/* NVNprogram: at most one shader for each stage. */
#include "nvn_cpu/entry.h"
#include "nvn_cpu/shader.h"

typedef struct program_stages {
    gr_nvn_shader *shaders[GR_NVN_STAGES];
    uint64_t addresses[GR_NVN_STAGES]; /* of their code */
} program_stages;

typedef struct program {
    gr_nvn_object object;
    program_stages stages;
} program;

static void release_stages(gr_nvn_device *device, const program_stages *stages) {
    for (int i = 0; i < GR_NVN_STAGES; i++) gr_nvn_shader_release(device, stages->shaders[i]);
}

static void release(void *object) {
    const program *p = object;
    release_stages(p->object.device, &p->stages);
}

static NVNboolean initialize(NVNprogram *opaque, NVNdevice *device_opaque) {
    static const char entry[] = "nvnProgramInitialize";
    gr_nvn_device *device = gr_nvn_get(entry, GR_NVN_DEVICE, device_opaque);
    program *p = device ? gr_nvn_create(entry, device, GR_NVN_PROGRAM, opaque, sizeof *p) : NULL;
    if (p) p->object.release = release;
    return p != NULL;
}

static void finalize(NVNprogram *opaque) { gr_nvn_finalize("nvnProgramFinalize", GR_NVN_PROGRAM, opaque); }

static void set_label(NVNprogram *opaque, const char *label) {
    gr_nvn_set_label("nvnProgramSetDebugLabel", GR_NVN_PROGRAM, opaque, label);
}

static gr_status add_shader(gr_nvn_device *device, const NVNshaderData *data, uint32_t index, program_stages *stages) {
    static const NVNshaderStage numbers[] = {[GR_STAGE_VERTEX] = NVN_SHADER_STAGE_VERTEX,
                                             [GR_STAGE_FRAGMENT] = NVN_SHADER_STAGE_FRAGMENT,
                                             [GR_STAGE_COMPUTE] = NVN_SHADER_STAGE_COMPUTE};
    gr_nvn_shader *shader = NULL;
    GR_TRY(gr_nvn_shader_acquire(device, data, index, &shader));
    NVNshaderStage stage = numbers[shader->source.stage];
    if (stages->shaders[stage]) {
        gr_nvn_shader_release(device, shader);
        return gr_fail(&device->error, GR_ERR_INVALID, "an earlier shader has the same stage");
    }
    stages->shaders[stage] = shader;
    stages->addresses[stage] = data->data;
    return GR_OK;
}

/* Adding the first checks the control section. A long list soon fails, on a stage that it repeats. */
static gr_status add_container(gr_nvn_device *device, const NVNshaderData *data, program_stages *stages) {
    GR_TRY(add_shader(device, data, 0, stages));
    for (uint32_t i = 1; i < gr_maxwell_program_count(data->control); i++) GR_TRY(add_shader(device, data, i, stages));
    return GR_OK;
}

/* After a failure the program keeps the shaders that it had. */
static NVNboolean set_shaders(NVNprogram *opaque, int count, const NVNshaderData *shaders) {
    static const char entry[] = "nvnProgramSetShaders";
    program *p = gr_nvn_get(entry, GR_NVN_PROGRAM, opaque);
    if (!p) return NVN_FALSE;
    gr_nvn_device *device = p->object.device;
    if (!gr_nvn_in_range(device, entry, "count", count, 1, GR_NVN_STAGES) ||
        !gr_nvn_given(device, entry, "shaders", shaders))
        return NVN_FALSE;
    gr_nvn_lock(device);
    program_stages stages = {0};
    int done = 0;
    while (done < count && add_container(device, &shaders[done], &stages) == GR_OK) done++;
    if (done == count) {
        release(p);
        p->stages = stages;
    } else {
        release_stages(device, &stages);
        gr_nvn_report(device, entry, "program \"%s\", shader %d: %s", p->object.label, done, device->error.message);
    }
    gr_nvn_unlock(device);
    return done == count;
}

gr_status gr_nvn_bound_shader(gr_nvn_queue *queue, NVNshaderStage stage, gr_nvn_shader **shader, const char **label) {
    gr_nvn_id id = queue->state.stages[stage].program;
    *shader = NULL;
    if (!id) return GR_OK;
    program *p = gr_nvn_find(GR_NVN_PROGRAM, id);
    if (!p || p->object.device != queue->device)
        return gr_fail(&queue->device->error, GR_ERR_HANDLE, "the bound program was finalized, or is another device's");
    *label = p->object.label;
    if (!p->stages.shaders[stage]) return GR_OK;
    GR_TRY(gr_nvn_shader_refresh(queue->device, p->stages.addresses[stage], &p->stages.shaders[stage]));
    *shader = p->stages.shaders[stage];
    return GR_OK;
}

const gr_nvn_entry gr_nvn_program_entries[] = {
    GR_NVN_ENTRY(ProgramInitialize, initialize),
    GR_NVN_ENTRY(ProgramFinalize, finalize),
    GR_NVN_ENTRY(ProgramSetDebugLabel, set_label),
    GR_NVN_ENTRY(ProgramSetShaders, set_shaders),
    {0},
};
