/* The list of shims, and what every call does. */
#include "base/reserved.h"
#include "d3d9/log.h"
#include "guest/direct3d.h"

#include <stdlib.h>

const gr_guest_class *const gr_guest_classes[] = {
    &gr_guest_d3d9,
    &gr_guest_IDirect3D9,
    &gr_guest_IDirect3D9Ex,
    &gr_guest_IDirect3DDevice9,
    &gr_guest_IDirect3DDevice9Ex,
    &gr_guest_IDirect3DSwapChain9,
    &gr_guest_IDirect3DSwapChain9Ex,
    &gr_guest_IDirect3DSurface9,
    &gr_guest_IDirect3DVolume9,
    &gr_guest_IDirect3DTexture9,
    &gr_guest_IDirect3DCubeTexture9,
    &gr_guest_IDirect3DVolumeTexture9,
    &gr_guest_IDirect3DVertexBuffer9,
    &gr_guest_IDirect3DIndexBuffer9,
    &gr_guest_IDirect3DVertexDeclaration9,
    &gr_guest_IDirect3DVertexShader9,
    &gr_guest_IDirect3DPixelShader9,
    &gr_guest_IDirect3DStateBlock9,
    &gr_guest_IDirect3DQuery9,
    &gr_guest_ddraw,
    &gr_guest_IDirectDraw,
    &gr_guest_IDirectDraw7,
    NULL,
};
_Static_assert(GR_COUNT_OF(gr_guest_classes) <= GR_GUEST_CLASSES, "each class needs a place for its vtable");

/* The method is NULL past the last. */
static gr_guest_bound_shim shim_at(uint32_t number) {
    for (const gr_guest_class *const *type = gr_guest_classes; *type; type++) {
        if (number < (*type)->method_count) return (gr_guest_bound_shim){*type, &(*type)->methods[number]};
        number -= (*type)->method_count;
    }
    return (gr_guest_bound_shim){0};
}

static uint32_t argument_bytes(gr_guest_bound_shim shim) { return 4 * (shim.method->words - !shim.type->base); }

uint32_t gr_guest_shim_count(void) {
    uint32_t count = 0;
    for (const gr_guest_class *const *type = gr_guest_classes; *type; type++) count += (*type)->method_count;
    return count;
}

gr_guest_shim gr_guest_get_shim(uint32_t number) {
    gr_guest_bound_shim shim = shim_at(number);
    if (!shim.method) return (gr_guest_shim){0};
    return (gr_guest_shim){
        .name = shim.method->name, .slot = shim.method->slot, .argument_bytes = argument_bytes(shim)};
}

bool gr_guest_find_shim(const char *name, uint32_t *number) {
    uint32_t first = 0;
    for (const gr_guest_class *const *type = gr_guest_classes; name && *type; first += (*type++)->method_count) {
        size_t length = strlen((*type)->name);
        if (strncmp(name, (*type)->name, length) != 0 || name[length] != ':') continue;
        for (uint32_t i = 0; i < (*type)->method_count; i++) {
            if (strcmp(name, (*type)->methods[i].name) != 0) continue;
            if (number) *number = first + i;
            return true;
        }
    }
    return false;
}

gr_status gr_guest_create(const gr_guest_desc *desc, gr_guest **guest, gr_error *error) {
    if (guest) *guest = NULL;
    if (!desc || !guest) return gr_fail(error, GR_ERR_INVALID, "guest: desc or the place for the bridge is NULL");
    GR_CHECK_RESERVED(gr_guest_desc, desc, error);
    GR_CHECK_RESERVED(gr_context_desc, &desc->context, error);
    GR_CHECK_RESERVED(gr_d3d9_trace_desc, &desc->trace, error);
    if (!desc->allocate || !desc->release || !desc->resolve)
        return gr_fail(error, GR_ERR_INVALID, "guest: allocate, release and resolve are required");
    if (!desc->memory == !desc->map) return gr_fail(error, GR_ERR_INVALID, "guest: set one of memory and map");
    if (desc->memory && (desc->memory_size == 0 || desc->memory_size > (uint64_t)1 << 32))
        return gr_fail(error, GR_ERR_INVALID, "guest: memory_size is %" PRIu64 "; use 1 to 2^32", desc->memory_size);
    uint32_t count = gr_guest_shim_count();
    gr_guest *made = calloc(1, sizeof *made + count * sizeof *made->shims);
    if (!made) return gr_fail(error, GR_ERR_MEMORY, "guest: out of memory");
    *made = (gr_guest){.desc = *desc, .shims = (gr_guest_bound_shim *)(made + 1), .shim_count = count};
    for (uint32_t i = 0; i < count; i++) made->shims[i] = shim_at(i);
    gr_status status = desc->trace.topics ? gr_d3d9_log_open(&desc->trace, &made->log, error)
                                          : gr_d3d9_log_from_environment(&made->log, error);
    if (status != GR_OK) {
        free(made);
        return status;
    }
    *guest = made;
    return GR_OK;
}

/* Any release may free the entries of other slots. What outlives the guest's references is the host's. */
void gr_guest_destroy(gr_guest *guest) {
    if (!guest) return;
    const gr_guest_slot *slots = guest->slots;
    for (uint32_t i = 0; i < guest->slot_count; i++)
        if (slots[i].entry) gr_guest_break_cycles(guest, slots[i].entry);
    for (uint32_t i = 0; i < guest->slot_count; i++) {
        while (slots[i].entry && slots[i].entry->references) {
            slots[i].entry->references--;
            gr_guest_release(guest, slots[i].entry);
        }
    }
    for (uint32_t i = 0; i < guest->slot_count; i++) {
        if (!slots[i].entry) continue;
        gr_guest_leave_to_host(slots[i].entry);
        gr_guest_forget(guest, slots[i].entry);
    }
    for (uint32_t i = 0; i < GR_GUEST_CLASSES; i++) gr_guest_free(guest, guest->vtables[i]);
    gr_d3d9_log_close(guest->log);
    gr_arena_free(&guest->scratch);
    free(guest->slots);
    free(guest);
}

void *gr_guest_object(const gr_guest *guest, uint32_t address, const char *interface_name) {
    const gr_guest_entry *entry = guest && interface_name ? gr_guest_entry_at(guest, address) : NULL;
    for (const gr_guest_class *type = entry ? entry->type : NULL; type; type = type->base)
        if (strcmp(type->name, interface_name) == 0) return entry->host;
    return NULL;
}

struct IDirect3DDevice9 *gr_guest_device(const gr_guest *guest) {
    return guest && guest->newest_device ? guest->newest_device->host : NULL;
}

uint32_t gr_guest_object_count(const gr_guest *guest) { return guest ? guest->object_count : 0; }

static gr_status run(gr_guest_frame *frame) {
    const gr_guest_method *method = frame->method;
    for (uint32_t at = 1; at < method->words; at++) {
        const gr_guest_kind *kind = method->arguments[at].kind;
        if (kind && (frame->words[at] || kind == &gr_guest_required)) GR_TRY(kind->enter(frame, at));
    }
    method->run(frame);
    for (uint32_t at = method->words - 1; at > 0; at--) {
        const gr_guest_kind *kind = method->arguments[at].kind;
        gr_status status = kind && kind->leave && frame->words[at] ? kind->leave(frame, at) : GR_OK;
        if (status != GR_OK) frame->status = status;
    }
    return frame->status;
}

/* The guest may release only what it was given. The other references are those of children and of the host. */
static gr_status release(gr_guest_frame *frame) {
    gr_guest_entry *self = frame->self;
    if (self->owner->references == 0)
        return gr_guest_blame(frame, 0, GR_ERR_HANDLE, "0x%08" PRIx32 " was released more often than it was acquired",
                              self->address);
    self->owner->references--;
    frame->result.eax = gr_guest_release(frame->guest, self);
    return GR_OK;
}

static gr_status run_method(gr_guest_frame *frame, const gr_guest_class *type) {
    gr_guest_entry *self;
    GR_TRY(gr_guest_find(frame, 0, frame->words[0], type, &self));
    frame->self = self;
    frame->host[0] = self->host;
    if (frame->method->slot == GR_GUEST_RELEASE) return release(frame);
    if (frame->method->slot == GR_GUEST_ADD_REF) self->owner->references++;
    if (self->owner->references) return run(frame);
    gr_guest_retain(self); /* the method might drop whatever keeps it alive */
    gr_status status = run(frame);
    gr_guest_release(frame->guest, self);
    return status;
}

static gr_status dispatch(gr_guest_frame *frame, gr_guest_bound_shim shim, uint32_t esp) {
    uint32_t bytes = frame->result.pop_bytes;
    if (bytes && !gr_guest_read(frame->guest, (uint64_t)esp + 4, frame->words + !shim.type->base, bytes))
        return gr_fail(frame->error, GR_ERR_INVALID, "%s: esp: the stack at 0x%08" PRIx32 " is outside guest memory",
                       shim.method->name, esp);
    return shim.type->base ? run_method(frame, shim.type) : run(frame);
}

static void trace_refusal(const gr_guest *guest, const char *message) {
    if (guest->newest_device)
        gr_d3d9_trace_refusal(guest->newest_device->host, message);
    else if (guest->log)
        gr_d3d9_log_refusal(guest->log, message);
}

gr_status gr_guest_call(gr_guest *guest, uint32_t shim, uint32_t esp, gr_guest_result *result, gr_error *error) {
    if (result) *result = (gr_guest_result){.eax = (uint32_t)D3DERR_INVALIDCALL};
    if (!guest || !result) return gr_fail(error, GR_ERR_INVALID, "guest: the bridge or the result is NULL");
    if (shim >= guest->shim_count)
        return gr_fail(error, GR_ERR_INVALID, "guest: the shim is %" PRIu32 "; there are %" PRIu32, shim,
                       guest->shim_count);
    gr_guest_bound_shim bound = guest->shims[shim];
    gr_error unwanted; /* a trace needs the message even if the host does not */
    gr_guest_frame frame = {.guest = guest, .method = bound.method, .error = error ? error : &unwanted};
    frame.result.pop_bytes = argument_bytes(bound);
    frame.result.has_float = bound.method->returns == GR_GUEST_REAL;
    guest->depth++;
    gr_status status = dispatch(&frame, bound, esp);
    if (--guest->depth == 0 && guest->scratch.next) gr_arena_reset(&guest->scratch);
    if (status != GR_OK) frame.result.eax = bound.method->returns == GR_GUEST_STATUS ? (uint32_t)D3DERR_INVALIDCALL : 0;
    if (status != GR_OK) trace_refusal(guest, frame.error->message);
    *result = frame.result;
    return status;
}
