/* The commands that dispatch compute shaders. */
#include "nvn_cpu/command.h"
#include "nvn_cpu/entry.h"
#include "nvn_cpu/stage.h"

static gr_status launch(const gr_nvn_stage *stage, const uint32_t groups[3]) {
    gr_nvn_device *device = stage->queue->device;
    if (!stage->shader) return gr_fail(&device->error, GR_ERR_INVALID, "no compute shader is bound");
    gr_dispatch_desc desc = {.compute = stage->desc, .groups = {groups[0], groups[1], groups[2]}};
    return gr_nvn_stage_blame(stage, gr_nvn_core(device, gr_dispatch(device->context, &desc)));
}

static gr_status run_dispatch(gr_nvn_queue *queue, const void *arguments) {
    const uint32_t *groups = arguments;
    if (!groups[0] || !groups[1] || !groups[2]) return GR_OK;
    gr_nvn_stage stage;
    gr_status status = gr_nvn_stage_open(&stage, queue, NVN_SHADER_STAGE_COMPUTE, groups);
    return gr_nvn_stage_close(&stage, status == GR_OK ? launch(&stage, groups) : status);
}

static gr_status run_indirect(gr_nvn_queue *queue, const void *arguments) {
    const uint64_t *address = arguments;
    uint32_t groups[3];
    GR_TRY(gr_nvn_read(queue->device->memory, *address, sizeof groups, groups, "the indirect buffer",
                       &queue->device->error));
    return run_dispatch(queue, groups);
}

static void dispatch(NVNcommandBuffer *buffer, int x, int y, int z) {
    uint32_t groups[3] = {(uint32_t)x, (uint32_t)y, (uint32_t)z};
    gr_nvn_record_copy("nvnCommandBufferDispatchCompute", buffer, run_dispatch, groups, sizeof groups);
}

static void dispatch_indirect(NVNcommandBuffer *buffer, NVNbufferAddress address) {
    gr_nvn_record_copy("nvnCommandBufferDispatchComputeIndirect", buffer, run_indirect, &address, sizeof address);
}

const gr_nvn_entry gr_nvn_compute_entries[] = {
    GR_NVN_ENTRY(CommandBufferDispatchCompute, dispatch),
    GR_NVN_ENTRY(CommandBufferDispatchComputeIndirect, dispatch_indirect),
    {0},
};
