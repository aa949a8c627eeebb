#include "d3d9/trace.h"

#include "d3d9/describe.h"
#include "d3d9/log.h"

#include <goldrast/inspect.h>

#include <stdlib.h>
#include <time.h>

/* A program that is killed writes no last tally, so one follows this many frames, and each doubling of them. */
enum { FIRST_TALLY_FRAMES = 64 };

typedef struct gr_d3d9_trace {
    gr_d3d9_log *log; /* the monitor's */
    gr_d3d9_tally groups, samplers;
    uint64_t draws, primitives; /* of this frame */
    gr_error put_off;           /* the first failure that a wait found */
    gr_d3d9_text text;
} gr_d3d9_trace;

/* The topics of the frame in progress. */
static uint32_t topics_now(const gr_d3d9_device *device) {
    const gr_d3d9_trace_desc *desc = &device->trace->log->desc;
    if (device->frame < desc->first_frame) return 0;
    uint64_t offset = device->frame - desc->first_frame;
    if (desc->frame_count && offset >= desc->frame_count) return 0;
    return desc->interval && offset % desc->interval ? 0 : desc->topics;
}

static uint64_t nanoseconds(void) {
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static void append_time(gr_d3d9_text *text, uint64_t time) {
    gr_d3d9_append(text, ", %" PRIu64 ".%" PRIu64 " us", time / 1000, time / 100 % 10);
}

static void append_count(gr_d3d9_text *text, const char *before, uint64_t count, const char *noun) {
    gr_d3d9_append(text, "%s%" PRIu64 " %s%s", before, count, noun, gr_d3d9_plural(count));
}

static void append_call(gr_d3d9_text *text, const gr_d3d9_device *device, const gr_d3d9_draw_call *call,
                        HRESULT result) {
    gr_d3d9_append(text, "%s%s ", FAILED(result) ? "refused " : "", gr_d3d9_method_name(&device->monitor));
    gr_d3d9_append_primitive(text, call->type);
}

/* Completes the work so far, unless that could cut a run of sorted draws in two and so change their order. */
static bool wait_for_work(gr_d3d9_device *device) {
    if (device->has_sorted) return false;
    gr_status status = gr_finish(device->context);
    gr_error *kept = &device->trace->put_off;
    if (status != GR_OK && kept->status == GR_OK) gr_error_set(kept, status, "%s", gr_context_message(device->context));
    return true;
}

static void note_samplers(gr_d3d9_device *device) {
    gr_d3d9_trace *trace = device->trace;
    GR_EACH_BIT(sampler, gr_d3d9_samplers_in_use(device)) {
        gr_d3d9_describe_sampler(gr_d3d9_text_clear(&trace->text), device, sampler);
        const gr_d3d9_count *row = gr_d3d9_tally_add(&trace->samplers, trace->text.chars);
        if (!row && trace->samplers.unlisted == 1)
            gr_d3d9_log_print(trace->log, "frame %" PRIu64 ": no room for more sampler states", device->frame);
        if (!row || row->count > 1) continue;
        gr_d3d9_name_sampler(gr_d3d9_text_clear(&trace->text), sampler);
        gr_d3d9_log_print(trace->log, "frame %" PRIu64 " draw %" PRIu64 ": new state on %s:%s", device->frame,
                          trace->draws, trace->text.chars, row->text);
    }
}

/* What a capture can select the draw by. */
static void describe_selectors(gr_d3d9_text *text, const gr_d3d9_device *device, bool submitted) {
    const char *scope = gr_scope_path(device->context);
    if (*scope) gr_d3d9_append(text, "    scope: %s\n", scope);
    const gr_draw_desc *desc = submitted ? gr_d3d9_pipeline_translation(device->pipeline, &device->state) : NULL;
    if (!desc) return;
    gr_d3d9_append(text, "    capture hashes: vertex %016" PRIx64,
                   gr_shader_hash(device->context, desc->vertex.shader));
    if (desc->fragment.shader.id)
        gr_d3d9_append(text, " pixel %016" PRIx64, gr_shader_hash(device->context, desc->fragment.shader));
    gr_d3d9_append(text, "\n");
}

/* NULL if there is no room for a new group. */
static gr_d3d9_count *add_to_group(gr_d3d9_device *device, const gr_d3d9_draw_call *call, HRESULT result) {
    gr_d3d9_trace *trace = device->trace;
    gr_d3d9_text *text = gr_d3d9_text_clear(&trace->text);
    gr_d3d9_append(text, "    ");
    append_call(text, device, call, result);
    gr_d3d9_append(text, "\n");
    gr_d3d9_describe_draw(text, device, call);
    describe_selectors(text, device, SUCCEEDED(result) && call->primitive_count);
    gr_d3d9_count *group = gr_d3d9_tally_add(&trace->groups, text->chars);
    trace->primitives += call->primitive_count;
    if (group && group->count == 1) group->first = trace->draws;
    if (group) group->primitives += call->primitive_count;
    return group;
}

HRESULT gr_d3d9_trace_draw(gr_d3d9_device *device, const gr_d3d9_draw_call *call,
                           HRESULT (*draw)(gr_d3d9_device *, const gr_d3d9_draw_call *)) {
    gr_d3d9_trace *trace = device->trace;
    uint32_t topics = topics_now(device);
    bool timed = topics & GR_D3D9_TRACE_TIMES;
    if (timed) (void)wait_for_work(device);
    uint64_t start = timed ? nanoseconds() : 0;
    HRESULT result = draw(device, call);
    bool drawn = timed && wait_for_work(device);
    uint64_t time = timed ? nanoseconds() - start : 0;

    if (topics & GR_D3D9_TRACE_SAMPLERS && SUCCEEDED(result)) note_samplers(device);
    gr_d3d9_count *group = topics & GR_D3D9_TRACE_DRAWS ? add_to_group(device, call, result) : NULL;
    if (group) group->nanoseconds += time;
    if (timed) {
        gr_d3d9_text *text = gr_d3d9_text_clear(&trace->text);
        gr_d3d9_append(text, "frame %" PRIu64 " draw %" PRIu64 ": ", device->frame, trace->draws);
        append_call(text, device, call, result);
        append_count(text, ", ", call->primitive_count, "primitive");
        if (group) gr_d3d9_append(text, ", group %u", (unsigned)(group - trace->groups.rows));
        append_time(text, time);
        if (!drawn) gr_d3d9_append(text, " to submit");
        gr_d3d9_log_write(trace->log, text->chars);
    }
    trace->draws++;
    return result;
}

static void write_group(gr_d3d9_trace *trace, size_t number) {
    const gr_d3d9_count *group = &trace->groups.rows[number];
    gr_d3d9_text *text = gr_d3d9_text_clear(&trace->text);
    gr_d3d9_append(text, "  group %u", (unsigned)number);
    append_count(text, ": ", group->count, "draw");
    gr_d3d9_append(text, " from draw %" PRIu64, group->first);
    append_count(text, ", ", group->primitives, "primitive");
    if (trace->log->desc.topics & GR_D3D9_TRACE_TIMES) append_time(text, group->nanoseconds);
    gr_d3d9_append(text, "\n%s", group->text);
    for (char *line = text->chars, *end; (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        gr_d3d9_log_write(trace->log, line);
    }
}

static void write_frame(gr_d3d9_device *device, const char *suffix) {
    gr_d3d9_trace *trace = device->trace;
    gr_d3d9_text *text = gr_d3d9_text_clear(&trace->text);
    gr_d3d9_append(text, "frame %" PRIu64 "%s", device->frame, suffix);
    append_count(text, ": ", trace->groups.total, "draw");
    append_count(text, ", ", trace->primitives, "primitive");
    append_count(text, ", ", trace->groups.row_count, "group");
    gr_d3d9_log_write(trace->log, text->chars);
    for (size_t i = 0; i < trace->groups.row_count; i++) write_group(trace, i);
    if (trace->groups.unlisted)
        gr_d3d9_log_print(trace->log, "  no room for the groups of %" PRIu64 " more", trace->groups.unlisted);
}

HRESULT gr_d3d9_trace_present(gr_d3d9_device *device) {
    gr_d3d9_trace *trace = device->trace;
    if (topics_now(device) & GR_D3D9_TRACE_DRAWS) write_frame(device, "");
    gr_d3d9_tally_clear(&trace->groups);
    trace->draws = trace->primitives = 0;
    uint64_t frames = device->frame + 1;
    if (frames >= FIRST_TALLY_FRAMES && !(frames & (frames - 1))) gr_d3d9_log_tally(trace->log);
    gr_status status = trace->put_off.status;
    trace->put_off.status = GR_OK;
    return gr_d3d9_result_of(&device->monitor, status, trace->put_off.message);
}

bool gr_d3d9_trace_block(const gr_d3d9_object *block, const char *suffix) {
    const gr_d3d9_device *device = block->device;
    if (!(topics_now(device) & GR_D3D9_TRACE_BLOCKS)) return false;
    gr_d3d9_log_print(device->trace->log, "frame %" PRIu64 " before draw %" PRIu64 ": block #%" PRIu32 " %s%s",
                      device->frame, device->trace->draws, block->number, gr_d3d9_method_name(&device->monitor),
                      suffix);
    return true;
}

typedef union slot_value {
    gr_d3d9_binding binding;
    D3DLIGHT9 light; /* the largest */
} slot_value;

static bool device_differs(const gr_d3d9_device *device, gr_d3d9_slots slot, const void *value) {
    slot_value current;
    gr_d3d9_read(device, slot, &current);
    return memcmp(&current, value, gr_d3d9_slots_size(slot)) != 0;
}

void gr_d3d9_trace_slots(gr_d3d9_device *device, gr_d3d9_slots slots, const void *values, gr_d3d9_listing listing) {
    size_t size = gr_d3d9_slots_size(gr_d3d9_slot(slots.array, 0));
    uint32_t longest = gr_d3d9_is_state_array(slots.array) ? 1 : slots.count;
    for (uint32_t i = 0; i < slots.count;) {
        const uint8_t *first = (const uint8_t *)values + i * size;
        gr_d3d9_slots run = {slots.array, slots.first + i, 0};
        while (run.count < longest && i + run.count < slots.count &&
               (listing == GR_D3D9_LIST_RECORDED ||
                device_differs(device, gr_d3d9_slot(run.array, run.first + run.count), first + run.count * size)))
            run.count++;
        i += gr_max_u32(run.count, 1);
        if (!run.count) continue;
        slot_value current;
        gr_d3d9_read(device, gr_d3d9_slot(run.array, run.first), &current);
        gr_d3d9_text *text = gr_d3d9_text_clear(&device->trace->text);
        gr_d3d9_append(text, "  ");
        gr_d3d9_describe_slots(text, run, listing == GR_D3D9_LIST_CAPTURED ? (const void *)&current : first);
        gr_d3d9_log_write(device->trace->log, text->chars);
    }
}

static void report(gr_d3d9_device *device) {
    if (device->trace->groups.total) write_frame(device, " so far");
    gr_d3d9_log_tally(device->trace->log);
}

void gr_d3d9_trace_end(gr_d3d9_device *device) {
    gr_d3d9_trace *trace = device->trace;
    if (!trace) return;
    report(device);
    gr_d3d9_log_close(trace->log);
    gr_d3d9_tally_clear(&trace->groups);
    gr_d3d9_tally_clear(&trace->samplers);
    free(trace);
    device->trace = NULL;
    device->monitor.log = NULL;
}

static void at_frame_limit(void *user) {
    const gr_d3d9_device *device = user;
    if (device->trace) gr_d3d9_log_tally(device->trace->log);
    gr_d3d9_log_before_exit();
}

static gr_status start(gr_d3d9_device *device, const gr_d3d9_trace_desc *desc, gr_error *error) {
    gr_d3d9_log *log;
    GR_TRY(gr_d3d9_log_open(desc, &log, error));
    gr_d3d9_trace *trace = log ? calloc(1, sizeof *trace) : NULL;
    if (log && !trace) {
        gr_d3d9_log_close(log);
        return gr_fail(error, GR_ERR_MEMORY, "trace: out of memory");
    }
    gr_d3d9_trace_end(device);
    if (!trace) return GR_OK;
    gr_context_before_exit(device->context, at_frame_limit, device);
    log->frame = &device->frame;
    trace->log = device->monitor.log = log;
    device->trace = trace;
    return GR_OK;
}

HRESULT gr_d3d9_trace_inherit(gr_d3d9_device *device) {
    const gr_d3d9_log *log = device->direct3d->monitor.log;
    gr_error error = device->direct3d->trace_error;
    gr_status status = log && error.status == GR_OK ? start(device, &log->desc, &error) : error.status;
    return gr_d3d9_result_of(&device->monitor, status, error.message);
}

gr_status gr_d3d9_set_trace(IDirect3D9 *self, const gr_d3d9_trace_desc *desc, gr_error *error) {
    gr_d3d9_direct3d *direct3d = (gr_d3d9_direct3d *)self;
    GR_D3D9_ENTER(direct3d);
    gr_d3d9_log *log;
    GR_TRY(gr_d3d9_log_open(desc, &log, error));
    gr_d3d9_log_close(direct3d->monitor.log);
    direct3d->monitor.log = log;
    direct3d->trace_error.status = GR_OK;
    return GR_OK;
}

gr_status gr_d3d9_set_device_trace(IDirect3DDevice9 *self, const gr_d3d9_trace_desc *desc, gr_error *error) {
    GR_D3D9_DEVICE_METHOD(self);
    return start(device, desc, error);
}

void gr_d3d9_trace_refusal(IDirect3DDevice9 *self, const char *message) {
    GR_D3D9_DEVICE_METHOD(self);
    if (device->trace) gr_d3d9_log_refusal(device->trace->log, message);
}

gr_status gr_d3d9_report_trace(IDirect3DDevice9 *self, gr_error *error) {
    GR_D3D9_DEVICE_METHOD(self);
    if (!device->trace) return GR_OK;
    report(device);
    const gr_d3d9_log *log = device->trace->log;
    return log->lost ? gr_fail(error, GR_ERR_IO, "trace: a write to \"%s\" failed", log->path) : GR_OK;
}
