/* The table of objects, and their records and vtables in the guest. One host object has one guest address. */
#include "guest/direct3d.h"

#include <stdlib.h>

enum { FIRST_SLOTS = 256, MOST_METHODS = 160 };

/* The vtable's address is never read back: programs overwrite it. */
typedef struct record {
    uint32_t vtable, slot, generation, unused;
} record;

const gr_guest_class gr_guest_IUnknown = {.name = "IUnknown"};

bool gr_guest_is_a(const gr_guest_class *type, const gr_guest_class *base) {
    while (type && type != base) type = type->base;
    return type;
}

static gr_guest_entry **bucket_of(const gr_guest *guest, const void *host) {
    uint64_t mixed = (uint64_t)(uintptr_t)host * 0x9e3779b97f4a7c15u;
    return &guest->slots[mixed >> 32 & (guest->slot_count - 1)].bucket;
}

static void link_entry(gr_guest *guest, gr_guest_entry *entry) {
    gr_guest_entry **bucket = bucket_of(guest, entry->host);
    entry->next = *bucket;
    *bucket = entry;
}

gr_guest_entry *gr_guest_entry_of(const gr_guest *guest, const void *host) {
    gr_guest_entry *entry = guest->slot_count ? *bucket_of(guest, host) : NULL;
    while (entry && entry->host != host) entry = entry->next;
    return entry;
}

gr_guest_entry *gr_guest_entry_at(const gr_guest *guest, uint32_t address) {
    record seen;
    if (!gr_guest_read(guest, address, &seen, sizeof seen) || seen.slot >= guest->slot_count) return NULL;
    gr_guest_entry *entry = guest->slots[seen.slot].entry;
    return entry && entry->address == address && entry->generation == seen.generation ? entry : NULL;
}

gr_status gr_guest_find(const gr_guest_frame *frame, uint32_t at, uint32_t address, const gr_guest_class *type,
                        gr_guest_entry **entry) {
    *entry = gr_guest_entry_at(frame->guest, address);
    if (*entry && gr_guest_is_a((*entry)->type, type)) return GR_OK;
    if (*entry)
        gr_guest_blame(frame, at, GR_ERR_HANDLE, "0x%08" PRIx32 " is an %s, not an %s", address, (*entry)->type->name,
                       type->name);
    else
        gr_guest_blame(frame, at, GR_ERR_HANDLE, "0x%08" PRIx32 " is not a live %s: it was released or never made",
                       address, type->name);
    return GR_ERR_HANDLE;
}

/* Doubles a table whose slots are all in use. */
static bool grow(gr_guest *guest) {
    uint32_t old = guest->slot_count, count = old ? 2 * old : FIRST_SLOTS;
    gr_guest_slot *slots = calloc(count, sizeof *slots), *before = guest->slots;
    if (!slots) return false;
    guest->slots = slots;
    guest->slot_count = count;
    for (uint32_t i = 0; i < old; i++) {
        slots[i].entry = before[i].entry;
        link_entry(guest, slots[i].entry);
    }
    for (uint32_t i = old; i + 1 < count; i++) slots[i].next_free = i + 2;
    guest->first_free = old + 1;
    free(before);
    return true;
}

/* The address is 0 if there is no room. */
static gr_status find_vtable(const gr_guest_frame *frame, const gr_guest_class *type, uint32_t *address) {
    gr_guest *guest = frame->guest;
    uint32_t index = 0, shims[MOST_METHODS];
    while (gr_guest_classes[index] && gr_guest_classes[index] != type) index++;
    if (!gr_guest_classes[index] || type->method_count > MOST_METHODS)
        return gr_fail(frame->error, GR_ERR_UNSUPPORTED, "%s: the bridge has no class for this %s", frame->method->name,
                       type->name);
    if (!guest->vtables[index]) {
        for (const gr_guest_method *method = type->methods; method < type->methods + type->method_count; method++) {
            shims[method->slot] = guest->desc.resolve(guest->desc.user, method->name);
            if (!shims[method->slot])
                return gr_fail(frame->error, GR_ERR_UNSUPPORTED, "%s: the host has no address for %s",
                               frame->method->name, method->name);
        }
        guest->vtables[index] = gr_guest_allocate(guest, shims, type->method_count * sizeof *shims);
    }
    *address = guest->vtables[index];
    return GR_OK;
}

/* NULL if there is no room. */
static gr_guest_entry *add(gr_guest *guest, void *host, const gr_guest_class *type, uint32_t vtable) {
    if (!guest->first_free && !grow(guest)) return NULL;
    if (++guest->generation == 0) guest->generation = 1;
    record made = {vtable, guest->first_free - 1, guest->generation, 0};
    gr_guest_entry *entry = malloc(sizeof *entry);
    uint32_t address = entry ? gr_guest_allocate(guest, &made, sizeof made) : 0;
    if (!address) {
        free(entry);
        return NULL;
    }
    *entry = (gr_guest_entry){host, type, entry, .address = address, .slot = made.slot, .generation = made.generation};
    guest->first_free = guest->slots[made.slot].next_free;
    guest->slots[made.slot].entry = entry;
    guest->object_count++;
    link_entry(guest, entry);
    return entry;
}

void gr_guest_no_room(gr_guest_frame *frame) {
    frame->result.eax = frame->method->returns == GR_GUEST_STATUS ? (uint32_t)E_OUTOFMEMORY : 0;
}

/* NOLINTNEXTLINE(misc-no-recursion): an owner has no owner */
gr_status gr_guest_enter(gr_guest_frame *frame, void *host, const gr_guest_class *type, gr_guest_entry **entry) {
    *entry = gr_guest_entry_of(frame->guest, host);
    if (*entry) return GR_OK;
    gr_guest_identity identity = gr_guest_identify(frame, host, type);
    gr_guest_entry *owner = NULL;
    if (identity.owner) {
        GR_TRY(gr_guest_enter(frame, identity.owner, &gr_guest_IDirect3DBaseTexture9, &owner));
        if (!owner) return GR_OK;
    }
    uint32_t vtable = 0;
    GR_TRY(find_vtable(frame, identity.type, &vtable));
    *entry = vtable ? add(frame->guest, host, identity.type, vtable) : NULL;
    if (!*entry) {
        gr_guest_no_room(frame);
        return GR_OK;
    }
    if (owner) (*entry)->owner = owner;
    if (identity.is_direct3d) gr_guest_watch(frame->guest, *entry);
    return GR_OK;
}

void gr_guest_forget(gr_guest *guest, gr_guest_entry *entry) {
    gr_guest_entry **link = bucket_of(guest, entry->host);
    while (*link != entry) link = &(*link)->next;
    *link = entry->next;
    for (link = &guest->newest_device; *link && *link != entry;) link = &(*link)->older;
    if (*link) *link = entry->older;
    guest->slots[entry->slot].entry = NULL;
    guest->slots[entry->slot].next_free = guest->first_free;
    guest->first_free = entry->slot + 1;
    guest->object_count--;
    /* The vtable stays in the record, so that a call through a stale pointer still reaches a shim and is reported. */
    gr_guest_write(guest, entry->address + offsetof(record, generation), &(uint32_t){0}, sizeof(uint32_t));
    gr_guest_free(guest, entry->address);
    gr_guest_free(guest, entry->memory);
    gr_guest_free(guest, entry->staging);
    free(entry);
}

static uint32_t call_unknown(void *host, const gr_guest_class *type, uint32_t slot) {
    gr_guest_frame frame = {.host = {host}};
    type->methods[slot].run(&frame);
    return frame.result.eax;
}

void gr_guest_retain(gr_guest_entry *entry) { call_unknown(entry->host, entry->type, GR_GUEST_ADD_REF); }

uint32_t gr_guest_release(gr_guest *guest, gr_guest_entry *entry) {
    bool watched = entry->watched; /* if so, the call may free the entry */
    uint32_t left = call_unknown(entry->host, entry->type, GR_GUEST_RELEASE);
    if (!watched && left == 0) gr_guest_forget(guest, entry);
    return left;
}

gr_status gr_guest_give(gr_guest_frame *frame, void *host, const gr_guest_class *type, uint32_t *address) {
    *address = 0;
    if (!host) return GR_OK;
    gr_guest_entry *entry;
    gr_status status = gr_guest_enter(frame, host, type, &entry);
    if (entry) {
        entry->owner->references++;
        *address = entry->address;
        return GR_OK;
    }
    type = gr_guest_identify(frame, host, type).type;
    if (type->method_count) call_unknown(host, type, GR_GUEST_RELEASE);
    return status;
}

static gr_status enter_taken(gr_guest_frame *frame, uint32_t at) {
    gr_guest_entry *entry;
    GR_TRY(gr_guest_find(frame, at, frame->words[at], frame->method->arguments[at].type, &entry));
    frame->host[at] = entry->host;
    return GR_OK;
}

/* The place starts with its own address, to show whether the method wrote to it. */
static gr_status enter_given(gr_guest_frame *frame, uint32_t at) {
    GR_TRY(gr_guest_check(frame, at, sizeof(uint32_t), true));
    GR_TRY(gr_guest_scratch(frame, at, sizeof(void *)));
    *(void **)frame->host[at] = frame->host[at];
    return GR_OK;
}

static gr_status leave_given(gr_guest_frame *frame, uint32_t at) {
    void *host = *(void **)frame->host[at];
    if (host == frame->host[at]) return GR_OK;
    uint32_t address;
    gr_status status = gr_guest_give(frame, host, frame->method->arguments[at].type, &address);
    gr_guest_write(frame->guest, frame->words[at], &address, sizeof address);
    return status;
}

const gr_guest_kind gr_guest_takes = {enter_taken, NULL};
const gr_guest_kind gr_guest_gives = {enter_given, leave_given};
