/* Reaching the guest's memory. Every address is checked here. */
#include "guest/bridge.h"

#include <stdarg.h>
#include <stdio.h>

void *gr_guest_map(const gr_guest *guest, uint64_t address, uint64_t size, bool writing) {
    const gr_guest_desc *desc = &guest->desc;
    uint64_t end = desc->map ? (uint64_t)1 << 32 : desc->memory_size;
    if (address == 0 || address >= end || size > end - address) return NULL;
    if (desc->map) return desc->map(desc->user, (uint32_t)address, (uint32_t)size, writing);
    return (uint8_t *)desc->memory + address;
}

bool gr_guest_read(const gr_guest *guest, uint64_t address, void *to, uint32_t size) {
    const void *from = gr_guest_map(guest, address, size, false);
    if (from) memcpy(to, from, size);
    return from;
}

bool gr_guest_write(const gr_guest *guest, uint64_t address, const void *from, uint32_t size) {
    void *to = gr_guest_map(guest, address, size, true);
    if (to) memcpy(to, from, size);
    return to;
}

uint32_t gr_guest_allocate(gr_guest *guest, const void *bytes, uint64_t size) {
    uint32_t address = size <= UINT32_MAX ? guest->desc.allocate(guest->desc.user, (uint32_t)size) : 0;
    if (gr_guest_write(guest, address, bytes, (uint32_t)size)) return address;
    gr_guest_free(guest, address);
    return 0;
}

void gr_guest_free(gr_guest *guest, uint32_t address) {
    if (address) guest->desc.release(guest->desc.user, address);
}

gr_status gr_guest_blame(const gr_guest_frame *frame, uint32_t at, gr_status status, const char *format, ...) {
    char cause[256];
    va_list values;
    va_start(values, format);
    vsnprintf(cause, sizeof cause, format, values);
    va_end(values);
    return gr_fail(frame->error, status, "%s: %s: %s", frame->method->name, frame->method->arguments[at].name, cause);
}

gr_status gr_guest_check(const gr_guest_frame *frame, uint32_t at, uint64_t size, bool writing) {
    if (gr_guest_map(frame->guest, frame->words[at], size, writing)) return GR_OK;
    return gr_guest_blame(frame, at, GR_ERR_INVALID, "%" PRIu64 " bytes at 0x%08" PRIx32 " are outside %sguest memory",
                          size, frame->words[at], writing ? "writable " : "");
}

gr_status gr_guest_scratch(gr_guest_frame *frame, uint32_t at, size_t size) {
    frame->host[at] = gr_arena_alloc(&frame->guest->scratch, size);
    if (!frame->host[at]) return gr_guest_blame(frame, at, GR_ERR_MEMORY, "the host is out of memory");
    memset(frame->host[at], 0, size);
    return GR_OK;
}

gr_status gr_guest_borrow(gr_guest_frame *frame, uint32_t at, uint64_t size, bool writing) {
    if (size == 0) return gr_guest_scratch(frame, at, 0);
    void *bytes = gr_guest_map(frame->guest, frame->words[at], size, writing);
    if (!bytes) return gr_guest_check(frame, at, size, writing);
    frame->host[at] = bytes;
    if ((uintptr_t)bytes % sizeof(uint32_t) == 0) return GR_OK;
    GR_TRY(gr_guest_scratch(frame, at, (size_t)size));
    memcpy(frame->host[at], bytes, (size_t)size);
    frame->copied[at] = (uint32_t)size;
    return GR_OK;
}

gr_status gr_guest_give_back(gr_guest_frame *frame, uint32_t at) {
    if (frame->copied[at]) gr_guest_write(frame->guest, frame->words[at], frame->host[at], frame->copied[at]);
    return GR_OK;
}

static uint64_t size_of(const gr_guest_frame *frame, uint32_t at) {
    const gr_guest_argument *argument = &frame->method->arguments[at];
    return (uint64_t)argument->size * (argument->count ? frame->words[argument->count] : 1);
}

static gr_status enter_read(gr_guest_frame *frame, uint32_t at) {
    return gr_guest_borrow(frame, at, size_of(frame, at), false);
}

static gr_status enter_written(gr_guest_frame *frame, uint32_t at) {
    return gr_guest_borrow(frame, at, size_of(frame, at), true);
}

static gr_status enter_handle(gr_guest_frame *frame, uint32_t at) {
    frame->host[at] = NULL;
    return GR_OK;
}

const gr_guest_kind gr_guest_reads = {enter_read, NULL};
const gr_guest_kind gr_guest_required = {enter_read, NULL};
const gr_guest_kind gr_guest_writes = {enter_written, gr_guest_give_back};
const gr_guest_kind gr_guest_handle = {enter_handle, NULL};
