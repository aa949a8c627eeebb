/* Counters, timestamps and conditional rendering. The clock counts commands, so it is the same in every run. */
#include "nvn_cpu/command.h"
#include "nvn_cpu/entry.h"
#include "nvn_cpu/memory.h"

/* Those of stages that never run stay at zero. */
static const char *const missing_counters[NVN_COUNTER_TYPE_TIMESTAMP_TOP + 1] = {
    [NVN_COUNTER_TYPE_VERTEX_SHADER_INVOCATIONS] = "VERTEX_SHADER_INVOCATIONS",
    [NVN_COUNTER_TYPE_FRAGMENT_SHADER_INVOCATIONS] = "FRAGMENT_SHADER_INVOCATIONS",
    [NVN_COUNTER_TYPE_CLIPPER_INPUT_PRIMITIVES] = "CLIPPER_INPUT_PRIMITIVES",
    [NVN_COUNTER_TYPE_CLIPPER_OUTPUT_PRIMITIVES] = "CLIPPER_OUTPUT_PRIMITIVES",
    [NVN_COUNTER_TYPE_PRIMITIVES_GENERATED] = "PRIMITIVES_GENERATED",
    [NVN_COUNTER_TYPE_ZCULL_STATS] = "ZCULL_STATS",
};

typedef struct step {
    uint64_t address;
    uint32_t operand; /* a counter's type, a value or a mode */
} step;

static gr_status run_reset(gr_nvn_queue *queue, const void *arguments) {
    const step *s = arguments;
    gr_nvn_device *device = queue->device;
    queue->counters[s->operand] = 0;
    if (s->operand != NVN_COUNTER_TYPE_SAMPLES_PASSED) return GR_OK;
    if (queue->samples.id) GR_TRY(gr_nvn_core(device, gr_query_destroy(device->context, queue->samples)));
    queue->samples = (gr_query){0};
    return gr_nvn_core(device, gr_query_create(device->context, &queue->samples));
}

static gr_status write_report(gr_nvn_device *device, uint64_t address, uint64_t value) {
    NVNcounterData data = {value, device->ticks};
    return gr_nvn_write(device->memory, address, sizeof data, &data, "the report", &device->error);
}

static gr_status run_report(gr_nvn_queue *queue, const void *arguments) {
    const step *s = arguments;
    gr_nvn_device *device = queue->device;
    uint64_t value = queue->counters[s->operand];
    if (s->operand == NVN_COUNTER_TYPE_SAMPLES_PASSED) {
        if (!queue->samples.id) GR_TRY(run_reset(queue, s));
        GR_TRY(gr_nvn_core(device, gr_query_read(device->context, queue->samples, &value)));
    }
    return write_report(device, s->address, value);
}

/* Programs poll for the value as they would for a fence. */
static gr_status run_report_value(gr_nvn_queue *queue, const void *arguments) {
    const step *s = arguments;
    gr_status completed = gr_nvn_complete(queue->device);
    GR_TRY(write_report(queue->device, s->address, s->operand));
    return completed;
}

static gr_status run_condition(gr_nvn_queue *queue, const void *arguments) {
    const step *s = arguments;
    NVNcounterData pair[2];
    GR_TRY(gr_nvn_read(queue->device->memory, s->address, sizeof pair, pair, "the pair of reports",
                       &queue->device->error));
    bool equal = pair[0].counter == pair[1].counter;
    queue->state.render_disabled = equal != (s->operand == NVN_CONDITIONAL_RENDER_MODE_RENDER_IF_EQUAL);
    return GR_OK;
}

static void record_counter(const char *entry, NVNcommandBuffer *buffer, gr_nvn_run *run, step s) {
    gr_nvn_device *device = gr_nvn_buffer_device(buffer);
    if (!gr_nvn_in_range(device, entry, "the counter", s.operand, 0, NVN_COUNTER_TYPE_TIMESTAMP_TOP)) return;
    if (missing_counters[s.operand])
        gr_nvn_report(device, entry, "the counter %s is not supported", missing_counters[s.operand]);
    else
        gr_nvn_record_copy(entry, buffer, run, &s, sizeof s);
}

static void reset_counter(NVNcommandBuffer *buffer, NVNcounterType type) {
    record_counter("nvnCommandBufferResetCounter", buffer, run_reset, (step){.operand = type});
}

static void report_counter(NVNcommandBuffer *buffer, NVNcounterType type, NVNbufferAddress address) {
    record_counter("nvnCommandBufferReportCounter", buffer, run_report, (step){address, type});
}

static void report_value(NVNcommandBuffer *buffer, uint32_t value, NVNbufferAddress address) {
    gr_nvn_record_copy("nvnCommandBufferReportValue", buffer, run_report_value, &(step){address, value}, sizeof(step));
}

static void set_condition(NVNcommandBuffer *buffer, NVNconditionalRenderMode mode, NVNbufferAddress address) {
    const char *entry = "nvnCommandBufferSetRenderEnableConditional";
    if (gr_nvn_in_range(gr_nvn_buffer_device(buffer), entry, "mode", mode, 0, 1))
        gr_nvn_record_copy(entry, buffer, run_condition, &(step){address, mode}, sizeof(step));
}

/* The console's GPU clock has 384 ticks in 625 nanoseconds. */
static uint64_t nanoseconds(uint64_t ticks) { return ticks / 384 * 625 + ticks % 384 * 625 / 384; }

static uint64_t report_time(const NVNdevice *opaque, const NVNcounterData *data) {
    const char *entry = "nvnDeviceGetTimestampInNanoseconds";
    gr_nvn_device *device = gr_nvn_get(entry, GR_NVN_DEVICE, opaque);
    return device && gr_nvn_given(device, entry, "the report", data) ? nanoseconds(data->timestamp) : 0;
}

static uint64_t current_time(const NVNdevice *opaque) {
    gr_nvn_device *device = gr_nvn_get("nvnDeviceGetCurrentTimestampInNanoseconds", GR_NVN_DEVICE, opaque);
    if (!device) return 0;
    gr_nvn_lock(device);
    uint64_t ticks = device->ticks;
    gr_nvn_unlock(device);
    return nanoseconds(ticks);
}

const gr_nvn_entry gr_nvn_counters_entries[] = {
    GR_NVN_ENTRY(CommandBufferResetCounter, reset_counter),
    GR_NVN_ENTRY(CommandBufferReportCounter, report_counter),
    GR_NVN_ENTRY(CommandBufferReportValue, report_value),
    GR_NVN_ENTRY(CommandBufferSetRenderEnableConditional, set_condition),
    GR_NVN_ENTRY(DeviceGetTimestampInNanoseconds, report_time),
    GR_NVN_ENTRY(DeviceGetCurrentTimestampInNanoseconds, current_time),
    {0},
};
