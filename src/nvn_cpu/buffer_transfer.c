/* Commands that copy, clear and update buffers. */
#include "nvn_cpu/cache.h"
#include "nvn_cpu/command.h"
#include "nvn_cpu/entry.h"

typedef struct buffer_command {
    uint64_t from, to, size;
    uint32_t value;
} buffer_command;

/* The source is read whole before anything is written, so the two may overlap. */
static gr_status run_buffer_copy(gr_nvn_queue *queue, const void *arguments) {
    const buffer_command *c = arguments;
    gr_nvn_memory *memory = queue->device->memory;
    gr_error *error = &queue->device->error;
    gr_nvn_range from, to;
    GR_TRY(gr_nvn_range_at(&memory->space, c->from, c->size, "source", &from, error));
    GR_TRY(gr_nvn_range_at(&memory->space, c->to, c->size, "destination", &to, error));
    const void *data = NULL;
    if (gr_nvn_range_host(to)) {
        GR_TRY(gr_nvn_bytes(memory, c->from, (size_t)c->size, &data, "source", error));
    } else {
        uint8_t *copy = NULL;
        GR_TRY(gr_nvn_temporary(memory, c->size, &copy, error));
        GR_TRY(gr_nvn_read(memory, c->from, (size_t)c->size, copy, "source", error));
        data = copy;
    }
    return gr_nvn_write(memory, c->to, (size_t)c->size, data, "destination", error);
}

static void copy_buffer(NVNcommandBuffer *buffer, NVNbufferAddress from, NVNbufferAddress to, size_t size, int flags) {
    (void)flags; /* they choose an engine, or concern textures */
    buffer_command c = {.from = from, .to = to, .size = size};
    gr_nvn_record_copy("nvnCommandBufferCopyBufferToBuffer", buffer, run_buffer_copy, &c, sizeof c);
}

static gr_status run_buffer_clear(gr_nvn_queue *queue, const void *arguments) {
    const buffer_command *c = arguments;
    gr_nvn_memory *memory = queue->device->memory;
    gr_error *error = &queue->device->error;
    if ((c->to | c->size) % sizeof c->value)
        return gr_fail(error, GR_ERR_INVALID,
                       "the address is 0x%" PRIx64 " and the size %" PRIu64 "; use multiples of 4", c->to, c->size);
    gr_nvn_range range;
    GR_TRY(gr_nvn_range_at(&memory->space, c->to, c->size, "destination", &range, error));
    GR_TRY(gr_nvn_cache_settle(memory, range, error));
    uint32_t words[1024];
    for (size_t i = 0; i < GR_COUNT_OF(words); i++) words[i] = c->value;
    for (uint64_t at = 0; at < c->size; at += sizeof words) {
        uint64_t size = c->size - at < sizeof words ? c->size - at : sizeof words;
        gr_nvn_range_write((gr_nvn_range){range.pool, range.offset + at, size}, words);
    }
    gr_nvn_cache_outdate(memory, range);
    return GR_OK;
}

static void clear_buffer(NVNcommandBuffer *buffer, NVNbufferAddress address, size_t size, uint32_t value) {
    buffer_command c = {.to = address, .size = size, .value = value};
    gr_nvn_record_copy("nvnCommandBufferClearBuffer", buffer, run_buffer_clear, &c, sizeof c);
}

/* The bytes follow the arguments. */
static gr_status run_update(gr_nvn_queue *queue, const void *arguments) {
    const buffer_command *c = arguments;
    return gr_nvn_write(queue->device->memory, c->to, (size_t)c->size, c + 1, "uniform buffer", &queue->device->error);
}

static void update_uniforms(NVNcommandBuffer *buffer, NVNbufferAddress address, size_t buffer_size, ptrdiff_t offset,
                            size_t size, const void *data) {
    enum { LARGEST = 65536 };
    const char *entry = "nvnCommandBufferUpdateUniformBuffer";
    gr_nvn_device *device = gr_nvn_buffer_device(buffer);
    if (offset < 0 || (size_t)offset > buffer_size || size > buffer_size - (size_t)offset || size > LARGEST) {
        gr_nvn_report(device, entry, "%zu bytes at offset %td are outside the buffer of %zu, or more than %d", size,
                      offset, buffer_size, LARGEST);
        return;
    }
    if (!size || !gr_nvn_given(device, entry, "the data", data)) return;
    buffer_command *c = gr_nvn_record(entry, buffer, run_update, sizeof *c + size);
    if (!c) return;
    *c = (buffer_command){.to = address + (uint64_t)offset, .size = size};
    memcpy(c + 1, data, size);
}

const gr_nvn_entry gr_nvn_buffer_transfer_entries[] = {
    GR_NVN_ENTRY(CommandBufferCopyBufferToBuffer, copy_buffer),
    GR_NVN_ENTRY(CommandBufferClearBuffer, clear_buffer),
    GR_NVN_ENTRY(CommandBufferUpdateUniformBuffer, update_uniforms),
    {0},
};
