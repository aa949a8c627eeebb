/* Queues and their builders. A queue needs none of the memory that it is offered. */
#include "nvn_cpu/queue.h"
#include "nvn_cpu/accessors.h"
#include "nvn_cpu/memory.h"

#include <stdlib.h>

typedef struct builder {
    const NVNdevice *device;
    int flags;
    size_t command_size, compute_size, control_size, flush_threshold;
} builder;

/* The device stays, since programs set it before or after the defaults. */
static void builder_defaults(NVNqueueBuilder *opaque) {
    builder state;
    GR_NVN_LOAD("nvnQueueBuilderSetDefaults", state, opaque);
    state = (builder){.device = state.device, .command_size = 65536, .compute_size = 262144, .control_size = 16384};
    GR_NVN_STORE(opaque, state);
}

#define SETTER(Name, type, member)                                                                                     \
    GR_NVN_SETTER(QueueBuilder, NVNqueueBuilder, builder, Name, type, member, true, value)
SETTER(Device, NVNdevice *, device)
SETTER(Flags, int, flags)
SETTER(CommandMemorySize, size_t, command_size)
SETTER(ComputeMemorySize, size_t, compute_size)
SETTER(ControlMemorySize, size_t, control_size)
SETTER(CommandFlushThreshold, size_t, flush_threshold)

static size_t memory_size(const NVNqueueBuilder *opaque) {
    builder state;
    GR_NVN_LOAD("nvnQueueBuilderGetQueueMemorySize", state, opaque);
    return gr_round_up(state.command_size + state.compute_size + state.control_size, 4096);
}

static void set_memory(NVNqueueBuilder *opaque, void *memory, size_t size) { (void)opaque, (void)memory, (void)size; }

static gr_nvn_queue *get(const char *entry, const NVNqueue *opaque) { return gr_nvn_get(entry, GR_NVN_QUEUE, opaque); }

static void release(void *object) {
    gr_nvn_queue *queue = object;
    if (queue->samples.id) (void)gr_query_destroy(queue->device->context, queue->samples);
    free(queue->waiting.bytes);
}

static NVNboolean initialize(NVNqueue *opaque, const NVNqueueBuilder *from) {
    const char *entry = "nvnQueueInitialize";
    builder settings;
    if (!GR_NVN_LOAD(entry, settings, from)) return false;
    gr_nvn_device *device = gr_nvn_get(entry, GR_NVN_DEVICE, settings.device);
    gr_nvn_queue *queue = gr_nvn_create(entry, device, GR_NVN_QUEUE, opaque, sizeof *queue);
    if (!queue) return false;
    queue->object.release = release;
    queue->device = device;
    gr_nvn_state_reset(&queue->state);
    return true;
}

GR_NVN_LIFE(Queue, NVNqueue, GR_NVN_QUEUE)

static gr_status run_end_of_submit(gr_nvn_queue *queue, const void *arguments) {
    (void)arguments;
    return gr_nvn_memory_publish_mapped(queue->device->memory, &queue->device->error);
}

static void submit(NVNqueue *opaque, int count, const NVNcommandHandle *handles) {
    const char *entry = "nvnQueueSubmitCommands";
    gr_nvn_queue *queue = get(entry, opaque);
    if (!queue || !gr_nvn_is_list(queue->device, entry, 0, count, INT32_MAX, handles)) return;
    for (int i = 0; i < count; i++) gr_nvn_queue_run(queue, entry, gr_nvn_run_call, &handles[i], sizeof *handles);
    gr_nvn_queue_run(queue, entry, run_end_of_submit, NULL, 0);
}

static void flush(NVNqueue *opaque) {
    gr_nvn_queue *queue = get("nvnQueueFlush", opaque);
    if (queue) gr_nvn_await(queue->device, &queue->blocked, 0);
}

static gr_status run_finish(gr_nvn_queue *queue, const void *arguments) {
    (void)arguments;
    return gr_nvn_complete(queue->device);
}

static void finish(NVNqueue *opaque) {
    const char *entry = "nvnQueueFinish";
    gr_nvn_queue *queue = get(entry, opaque);
    if (!queue) return;
    gr_nvn_queue_run(queue, entry, run_finish, NULL, 0);
    if (!gr_nvn_await(queue->device, &queue->blocked, UINT64_MAX))
        gr_nvn_report(queue->device, entry, "queue \"%s\" waits for an event or sync that nothing has signalled",
                      queue->object.label);
}

static NVNqueueGetErrorResult get_error(NVNqueue *opaque, NVNqueueErrorInfo *info) {
    (void)info;
    gr_nvn_queue *queue = get("nvnQueueGetError", opaque);
    if (!queue) return NVN_QUEUE_GET_ERROR_RESULT_GPU_ERROR_UNKNOWN;
    gr_nvn_lock(queue->device);
    NVNqueueGetErrorResult error = queue->error;
    gr_nvn_unlock(queue->device);
    return error;
}

static size_t memory_used(NVNqueue *opaque) {
    (void)opaque;
    return 0;
}

static void reset_usage(NVNqueue *opaque) { get("nvnQueueResetMemoryUsageCounts", opaque); }

const gr_nvn_entry gr_nvn_queue_entries[] = {
    GR_NVN_ENTRY(QueueBuilderSetDefaults, builder_defaults),
    GR_NVN_SET_ENTRY(QueueBuilder, Device),
    GR_NVN_SET_ENTRY(QueueBuilder, Flags),
    GR_NVN_SET_ENTRY(QueueBuilder, CommandMemorySize),
    GR_NVN_SET_ENTRY(QueueBuilder, ComputeMemorySize),
    GR_NVN_SET_ENTRY(QueueBuilder, ControlMemorySize),
    GR_NVN_SET_ENTRY(QueueBuilder, CommandFlushThreshold),
    GR_NVN_ENTRY(QueueBuilderGetQueueMemorySize, memory_size),
    GR_NVN_ENTRY(QueueBuilderSetQueueMemory, set_memory),
    GR_NVN_ENTRY(QueueInitialize, initialize),
    GR_NVN_LIFE_ENTRIES(Queue),
    GR_NVN_ENTRY(QueueSubmitCommands, submit),
    GR_NVN_ENTRY(QueueFlush, flush),
    GR_NVN_ENTRY(QueueFinish, finish),
    GR_NVN_ENTRY(QueueGetError, get_error),
    GR_NVN_ENTRY(QueueGetTotalCommandMemoryUsed, memory_used),
    GR_NVN_ENTRY(QueueGetTotalControlMemoryUsed, memory_used),
    GR_NVN_ENTRY(QueueGetTotalComputeMemoryUsed, memory_used),
    GR_NVN_ENTRY(QueueResetMemoryUsageCounts, reset_usage),
    {0},
};
