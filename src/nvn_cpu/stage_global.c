/* A stage's global memory. The ranges that it can name are gathered into one storage buffer, in which aliases share
 * their bytes, and what it changes there is written back. */
#include "nvn_cpu/stage.h"

#include <stdlib.h>

enum {
    ALIGNMENT = 16,
    POINTER_REACH = 1 << 26, /* bytes after a pointer from a uniform buffer */
    MAX_GLOBAL_BYTES = 1 << 30,
    CHANGE_BYTES = 256, /* changes are looked for, and written, in pieces of this size */
};

static const char name[] = "global memory";

static uint64_t address_of(const gr_maxwell_window *window) {
    return (uint64_t)window->address_high << 32 | window->address_low;
}

/* The range is cut at the end of its pool, and dropped if it is in none: using it is then the shader's fault. It takes
 * the place of the windows that it overlaps, and covers them. */
static gr_status add_window(gr_nvn_stage *stage, NVNbufferRange range) {
    gr_nvn_device *device = stage->queue->device;
    gr_maxwell_window *windows = stage->table.windows;
    uint64_t left = gr_nvn_bytes_left(device->memory, range.address);
    uint64_t size = range.size < left ? (range.size + 3) / 4 * 4 : left;
    uint64_t start = range.address, end = start + (size < left ? size : left);
    if (start == end) return GR_OK;
    uint32_t first = 0, count = stage->table.window_count;
    while (first < count && address_of(&windows[first]) + windows[first].size <= start) first++;
    uint32_t next = first;
    for (; next < count && address_of(&windows[next]) < end; next++) {
        uint64_t other = address_of(&windows[next]);
        if (other < start) start = other;
        if (other + windows[next].size > end) end = other + windows[next].size;
    }
    if ((first == next && count == GR_MAXWELL_WINDOWS) || end - start > MAX_GLOBAL_BYTES)
        return gr_fail(&device->error, GR_ERR_LIMIT, "%s: the most is %d ranges, of %d bytes", name, GR_MAXWELL_WINDOWS,
                       MAX_GLOBAL_BYTES);
    memmove(windows + first + 1, windows + next, (count - next) * sizeof *windows);
    windows[first] = (gr_maxwell_window){(uint32_t)start, (uint32_t)(start >> 32), (uint32_t)(end - start), 0};
    stage->table.window_count = first + 1 + count - next;
    return GR_OK;
}

/* A pointer's window is its whole pool, or as much as is within reach on both sides. */
static gr_status add_pointers(gr_nvn_stage *stage, const gr_uniform_block *bank) {
    const gr_nvn_memory *memory = stage->queue->device->memory;
    for (uint32_t at = 0; at + sizeof(uint64_t) <= bank->size; at += sizeof(uint64_t)) {
        uint64_t address = 0, before = 0;
        memcpy(&address, (const uint8_t *)bank->data + at, sizeof address);
        uint64_t left = address ? gr_nvn_bytes_left(memory, address) : 0;
        if (!left) continue;
        for (uint64_t step = POINTER_REACH / 2; step; step /= 2)
            if (gr_nvn_bytes_left(memory, address - before - step) == left + before + step) before += step;
        GR_TRY(add_window(stage, (NVNbufferRange){address - before, before + POINTER_REACH}));
    }
    return GR_OK;
}

static gr_status find_windows(gr_nvn_stage *stage) {
    NVNbufferRange ranges[GR_NVN_ADDRESSED_BUFFERS];
    for (uint32_t i = 0, count = gr_nvn_addressed_buffers(stage, ranges); i < count; i++) {
        if (!ranges[i].address) continue;
        if (!gr_nvn_bytes_left(stage->queue->device->memory, ranges[i].address)) stage->stray = ranges[i].address;
        GR_TRY(add_window(stage, ranges[i]));
    }
    for (uint32_t bank = gr_nvn_first_uniform_bank(stage); bank < GR_MAXWELL_BANKS; bank++)
        GR_TRY(add_pointers(stage, &stage->banks[bank]));
    return GR_OK;
}

typedef struct host_range {
    const void *bytes;
    gr_maxwell_window *window;
} host_range;

static int by_host_address(const void *left, const void *right) {
    uintptr_t a = (uintptr_t)((const host_range *)left)->bytes, b = (uintptr_t)((const host_range *)right)->bytes;
    return (a > b) - (a < b);
}

/* Windows that overlap in the host's memory form a span, which has one place in the buffer. Spans lie in the order of
 * their first windows, so that no capture depends on where the host put things. Gives the buffer's size. */
static uint64_t place_windows(gr_maxwell_table *table, host_range *ranges) {
    struct span {
        uintptr_t start, end;
        uint64_t address, offset;
        bool placed;
    } spans[GR_MAXWELL_WINDOWS] = {0}, *last = NULL;
    uint8_t span_of[GR_MAXWELL_WINDOWS] = {0};
    qsort(ranges, table->window_count, sizeof *ranges, by_host_address);
    for (uint32_t i = 0; i < table->window_count; i++) {
        gr_maxwell_window *window = ranges[i].window;
        uintptr_t start = (uintptr_t)ranges[i].bytes, end = start + window->size;
        if (!last || start >= last->end) *(last = &spans[i]) = (struct span){start, end, address_of(window), 0, false};
        if (end > last->end) last->end = end;
        window->offset = (uint32_t)(start - last->start);
        span_of[window - table->windows] = (uint8_t)(last - spans);
    }
    uint64_t size = 0;
    for (uint32_t i = 0; i < table->window_count; i++) {
        struct span *span = &spans[span_of[i]];
        if (!span->placed) {
            span->placed = true;
            span->offset = size + span->address % ALIGNMENT;
            size = (span->offset + (span->end - span->start) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
        }
        table->windows[i].offset += (uint32_t)span->offset;
    }
    return size;
}

static gr_status gather(gr_nvn_stage *stage) {
    gr_nvn_device *device = stage->queue->device;
    gr_maxwell_table *table = &stage->table;
    host_range ranges[GR_MAXWELL_WINDOWS];
    for (uint32_t i = 0; i < table->window_count; i++) {
        gr_maxwell_window *window = ranges[i].window = &table->windows[i];
        GR_TRY(gr_nvn_bytes(device->memory, address_of(window), window->size, &ranges[i].bytes, name, &device->error));
    }
    uint64_t size = place_windows(table, ranges);
    if (size > MAX_GLOBAL_BYTES)
        return gr_fail(&device->error, GR_ERR_LIMIT, "%s has %" PRIu64 " bytes; the most is %d", name, size,
                       MAX_GLOBAL_BYTES);
    stage->global_size = (uint32_t)size;
    stage->before = calloc(2, gr_max_u32(stage->global_size, 1)); /* the second half takes the results */
    if (!stage->before)
        return gr_fail(&device->error, GR_ERR_MEMORY, "no memory for %" PRIu64 " bytes of %s", size, name);
    for (uint32_t i = 0; i < table->window_count; i++)
        memcpy(stage->before + ranges[i].window->offset, ranges[i].bytes, ranges[i].window->size);
    gr_buffer_desc desc = {.size = stage->global_size, .data = stage->before, .label = name};
    return gr_nvn_core(device, gr_buffer_create(device->context, &desc, &stage->global.buffer));
}

/* A lone window that is only read needs no copy, if the cache of vertex data has a buffer for it. */
gr_status gr_nvn_bind_global(gr_nvn_stage *stage) {
    gr_nvn_device *device = stage->queue->device;
    const gr_maxwell_window *first = stage->table.windows;
    GR_TRY(find_windows(stage));
    if (!stage->table.window_count) return GR_OK;
    if (stage->table.window_count == 1 && !stage->shader->needs.writes_global && first->address_low % ALIGNMENT == 0) {
        gr_source source;
        GR_TRY(gr_nvn_source(device->memory, address_of(first), first->size, &source, name, &device->error));
        if (source.buffer.id && source.offset % 4 == 0) {
            stage->global = (gr_buffer_binding){source.buffer, source.offset, first->size};
            return GR_OK;
        }
    }
    return gather(stage);
}

static gr_status store_window(const gr_nvn_stage *stage, const gr_maxwell_window *window) {
    gr_nvn_device *device = stage->queue->device;
    const uint8_t *before = stage->before + window->offset, *after = before + stage->global_size;
    for (uint32_t at = 0; at < window->size; at += CHANGE_BYTES) {
        uint32_t start = at;
        while (at < window->size && memcmp(before + at, after + at, gr_min_u32(CHANGE_BYTES, window->size - at)) != 0)
            at += CHANGE_BYTES;
        if (at > start)
            GR_TRY(gr_nvn_write(device->memory, address_of(window) + start, gr_min_u32(at, window->size) - start,
                                after + start, name, &device->error));
    }
    return GR_OK;
}

gr_status gr_nvn_store_global(gr_nvn_stage *stage) {
    gr_nvn_device *device = stage->queue->device;
    GR_TRY(gr_nvn_core(device, gr_buffer_read(device->context, stage->global.buffer, 0, stage->global_size,
                                              stage->before + stage->global_size)));
    for (uint32_t i = 0; i < stage->table.window_count; i++) GR_TRY(store_window(stage, &stage->table.windows[i]));
    return GR_OK;
}
