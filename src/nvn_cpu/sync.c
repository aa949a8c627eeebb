/* Sync objects and events. */
#include "nvn_cpu/sync.h"
#include "nvn_cpu/accessors.h"
#include "nvn_cpu/command.h"
#include "nvn_cpu/memory.h"

static NVNboolean sync_initialize(NVNsync *opaque, NVNdevice *device) {
    const char *entry = "nvnSyncInitialize";
    return gr_nvn_create(entry, gr_nvn_get(entry, GR_NVN_DEVICE, device), GR_NVN_SYNC, opaque, sizeof(gr_nvn_sync)) !=
           NULL;
}

GR_NVN_LIFE(Sync, NVNsync, GR_NVN_SYNC)

static gr_status find_sync(gr_nvn_queue *queue, const void *id, gr_nvn_sync **sync) {
    *sync = gr_nvn_find(GR_NVN_SYNC, *(const gr_nvn_id *)id);
    return *sync ? GR_OK : gr_fail(&queue->device->error, GR_ERR_HANDLE, "the sync has been finalized");
}

static gr_status run_fence(gr_nvn_queue *queue, const void *arguments) {
    gr_nvn_sync *sync = NULL;
    GR_TRY(find_sync(queue, arguments, &sync));
    sync->pending = false;
    sync->signalled = true;
    return gr_nvn_complete(queue->device);
}

static gr_status run_wait_sync(gr_nvn_queue *queue, const void *arguments) {
    gr_nvn_sync *sync = NULL;
    GR_TRY(find_sync(queue, arguments, &sync));
    queue->blocked = sync->pending;
    return GR_OK;
}

static void queue_fence(NVNqueue *opaque, NVNsync *target, NVNsyncCondition condition, int flags) {
    (void)condition, (void)flags;
    const char *entry = "nvnQueueFenceSync";
    gr_nvn_queue *queue = gr_nvn_get(entry, GR_NVN_QUEUE, opaque);
    gr_nvn_sync *sync = gr_nvn_get(entry, GR_NVN_SYNC, target);
    if (!queue || !sync) return;
    gr_nvn_lock(queue->device);
    gr_nvn_resume(queue->device); /* lest a wait for this sync's last fence come to wait for the next */
    sync->pending = true;
    gr_nvn_queue_run(queue, entry, run_fence, &sync->object.id, sizeof(gr_nvn_id));
    gr_nvn_unlock(queue->device);
}

/* A wait is for the fence that the sync has now, so one that has passed is left out. */
static NVNboolean queue_wait(NVNqueue *opaque, const NVNsync *target) {
    const char *entry = "nvnQueueWaitSync";
    gr_nvn_queue *queue = gr_nvn_get(entry, GR_NVN_QUEUE, opaque);
    const gr_nvn_sync *sync = gr_nvn_get(entry, GR_NVN_SYNC, target);
    if (!queue || !sync) return false;
    if (!gr_nvn_await(queue->device, &sync->pending, 0))
        gr_nvn_queue_run(queue, entry, run_wait_sync, &sync->object.id, sizeof(gr_nvn_id));
    return true;
}

static NVNsyncWaitResult sync_wait(const NVNsync *opaque, uint64_t nanoseconds) {
    const gr_nvn_sync *sync = gr_nvn_get("nvnSyncWait", GR_NVN_SYNC, opaque);
    if (!sync) return NVN_SYNC_WAIT_RESULT_FAILED;
    gr_nvn_device *device = sync->object.device;
    gr_nvn_lock(device);
    bool pending = sync->pending, signalled = sync->signalled;
    gr_nvn_unlock(device);
    if (!pending) return signalled ? NVN_SYNC_WAIT_RESULT_ALREADY_SIGNALED : NVN_SYNC_WAIT_RESULT_TIMEOUT_EXPIRED;
    return gr_nvn_await(device, &sync->pending, nanoseconds) ? NVN_SYNC_WAIT_RESULT_CONDITION_SATISFIED
                                                             : NVN_SYNC_WAIT_RESULT_TIMEOUT_EXPIRED;
}

static void record_sync(const char *entry, NVNcommandBuffer *buffer, gr_nvn_run *run, const NVNsync *opaque) {
    const gr_nvn_object *sync = gr_nvn_get(entry, GR_NVN_SYNC, opaque);
    if (sync) gr_nvn_record_copy(entry, buffer, run, &sync->id, sizeof sync->id);
}

static void record_fence(NVNcommandBuffer *buffer, NVNsync *sync, NVNsyncCondition condition, int flags) {
    (void)condition, (void)flags;
    record_sync("nvnCommandBufferFenceSync", buffer, run_fence, sync);
}

static void record_wait(NVNcommandBuffer *buffer, const NVNsync *sync) {
    record_sync("nvnCommandBufferWaitSync", buffer, run_wait_sync, sync);
}

/* An event is a word in a pool. */
typedef struct event {
    gr_nvn_object object;
    uint64_t address;
} event;

typedef struct event_builder {
    const NVNmemoryPool *pool;
    int64_t offset;
} event_builder;

typedef struct event_step {
    uint64_t address;
    uint32_t value;
    uint32_t mode; /* NVNeventSignalMode or NVNeventWaitMode */
} event_step;

static void event_defaults(NVNeventBuilder *opaque) { GR_NVN_STORE(opaque, (event_builder){0}); }

static void event_storage(NVNeventBuilder *opaque, const NVNmemoryPool *pool, int64_t offset) {
    event_builder state = {pool, offset};
    GR_NVN_STORE(opaque, state);
}

static NVNboolean event_initialize(NVNevent *opaque, const NVNeventBuilder *from) {
    const char *entry = "nvnEventInitialize";
    event_builder settings;
    if (!GR_NVN_LOAD(entry, settings, from)) return false;
    const gr_nvn_object *pool = gr_nvn_get(entry, GR_NVN_MEMORY_POOL, settings.pool);
    uint64_t address = 0;
    if (!pool || !gr_nvn_locate(entry, pool->device, settings.pool, (ptrdiff_t)settings.offset, 4, &address))
        return false;
    event *self = gr_nvn_create(entry, pool->device, GR_NVN_EVENT, opaque, sizeof *self);
    if (self) self->address = address;
    return self != NULL;
}

GR_NVN_FINALIZER(Event, NVNevent, GR_NVN_EVENT)

static gr_status read_event(gr_nvn_device *device, uint64_t address, uint32_t *value) {
    return gr_nvn_read(device->memory, address, sizeof *value, value, "the event", &device->error);
}

static gr_status change_event(gr_nvn_device *device, const event_step *step) {
    uint32_t value = 0;
    if (step->mode == NVN_EVENT_SIGNAL_MODE_ADD) GR_TRY(read_event(device, step->address, &value));
    value += step->value;
    return gr_nvn_write(device->memory, step->address, sizeof value, &value, "the event", &device->error);
}

static gr_status run_signal(gr_nvn_queue *queue, const void *arguments) {
    gr_status completed = gr_nvn_complete(queue->device);
    GR_TRY(change_event(queue->device, arguments));
    return completed;
}

static gr_status run_wait_event(gr_nvn_queue *queue, const void *arguments) {
    const event_step *step = arguments;
    uint32_t value = 0;
    GR_TRY(read_event(queue->device, step->address, &value));
    queue->blocked = step->mode == NVN_EVENT_WAIT_MODE_EQUAL ? value != step->value : value - step->value > INT32_MAX;
    return GR_OK;
}

static uint32_t event_value(const NVNevent *opaque) {
    const char *entry = "nvnEventGetValue";
    const event *self = gr_nvn_get(entry, GR_NVN_EVENT, opaque);
    if (!self) return 0;
    gr_nvn_device *device = self->object.device;
    uint32_t value = 0;
    gr_nvn_lock(device);
    gr_nvn_resume(device);
    if (read_event(device, self->address, &value) != GR_OK) gr_nvn_report(device, entry, "%s", device->error.message);
    gr_nvn_unlock(device);
    return value;
}

static const event *get_event(const char *entry, const NVNevent *opaque, uint32_t mode) {
    const event *self = gr_nvn_get(entry, GR_NVN_EVENT, opaque);
    return self && gr_nvn_in_range(self->object.device, entry, "mode", mode, 0, 1) ? self : NULL;
}

static void event_signal(NVNevent *opaque, NVNeventSignalMode mode, uint32_t value) {
    const char *entry = "nvnEventSignal";
    const event *self = get_event(entry, opaque, mode);
    if (!self) return;
    gr_nvn_device *device = self->object.device;
    gr_nvn_lock(device);
    if (change_event(device, &(event_step){self->address, value, mode}) != GR_OK)
        gr_nvn_report(device, entry, "%s", device->error.message);
    gr_nvn_resume(device);
    gr_nvn_unlock(device);
}

static void record_event(const char *entry, NVNcommandBuffer *buffer, gr_nvn_run *run, const NVNevent *opaque,
                         uint32_t mode, uint32_t value) {
    const event *self = get_event(entry, opaque, mode);
    if (self) gr_nvn_record_copy(entry, buffer, run, &(event_step){self->address, value, mode}, sizeof(event_step));
}

static void record_wait_event(NVNcommandBuffer *buffer, const NVNevent *opaque, NVNeventWaitMode mode, uint32_t value) {
    record_event("nvnCommandBufferWaitEvent", buffer, run_wait_event, opaque, mode, value);
}

static void record_signal(NVNcommandBuffer *buffer, const NVNevent *opaque, NVNeventSignalMode mode,
                          NVNeventSignalLocation location, int flags, uint32_t value) {
    (void)location, (void)flags;
    record_event("nvnCommandBufferSignalEvent", buffer, run_signal, opaque, mode, value);
}

const gr_nvn_entry gr_nvn_sync_entries[] = {
    GR_NVN_ENTRY(SyncInitialize, sync_initialize),
    GR_NVN_LIFE_ENTRIES(Sync),
    GR_NVN_ENTRY(SyncWait, sync_wait),
    GR_NVN_ENTRY(QueueFenceSync, queue_fence),
    GR_NVN_ENTRY(QueueWaitSync, queue_wait),
    GR_NVN_ENTRY(CommandBufferFenceSync, record_fence),
    GR_NVN_ENTRY(CommandBufferWaitSync, record_wait),
    GR_NVN_ENTRY(EventBuilderSetDefaults, event_defaults),
    GR_NVN_ENTRY(EventBuilderSetStorage, event_storage),
    GR_NVN_ENTRY(EventInitialize, event_initialize),
    GR_NVN_ENTRY(EventFinalize, finalize_Event),
    GR_NVN_ENTRY(EventGetValue, event_value),
    GR_NVN_ENTRY(EventSignal, event_signal),
    GR_NVN_ENTRY(CommandBufferWaitEvent, record_wait_event),
    GR_NVN_ENTRY(CommandBufferSignalEvent, record_signal),
    {0},
};
