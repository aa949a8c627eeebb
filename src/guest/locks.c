/* Locks. The first one moves a resource's memory into the guest, where it stays. Later locks copy nothing, and
 * whatever a program can do with the native pointer, such as write a whole mip chain, it can do with this one.
 *
 * A surface that lives only in the core has staging memory while it is locked. That is copied in and out. */
#include "d3d9/buffer.h"
#include "d3d9/texture.h"
#include "guest/direct3d.h"

enum { LOCKED_BOX_WORDS = 3 };

typedef struct storage {
    uint8_t **memory;
    bool *borrowed;
    size_t size;
} storage;

static bool is_texture(const gr_guest_class *type) { return gr_guest_is_a(type, &gr_guest_IDirect3DBaseTexture9); }

static gr_d3d9_image *image_of(void *host, const gr_guest_class *type) {
    return is_texture(type) ? &((gr_d3d9_texture *)host)->image : ((gr_d3d9_surface *)host)->level.image;
}

static storage storage_of(const gr_guest_entry *entry) {
    if (entry->type == &gr_guest_IDirect3DVertexBuffer9 || entry->type == &gr_guest_IDirect3DIndexBuffer9) {
        gr_d3d9_buffer *buffer = entry->host;
        return (storage){&buffer->memory, &buffer->borrowed, buffer->size};
    }
    gr_d3d9_image *image = image_of(entry->host, entry->type);
    return (storage){&image->memory, &image->borrowed, image->memory_size};
}

/* The guest address of the resource's first byte; 0 if there is no room. */
static uint32_t move_to_guest(gr_guest *guest, gr_guest_entry *entry) {
    if (entry->memory) return entry->memory;
    storage bytes = storage_of(entry);
    if (*bytes.borrowed) { /* it was made on the program's memory */
        uintptr_t offset = (uintptr_t)*bytes.memory - (uintptr_t)guest->desc.memory;
        return guest->desc.memory && offset < guest->desc.memory_size ? (uint32_t)offset : 0;
    }
    entry->memory = gr_guest_allocate(guest, *bytes.memory, bytes.size);
    if (!entry->memory) return 0;
    gr_aligned_free(*bytes.memory);
    *bytes.memory = gr_guest_map(guest, entry->memory, bytes.size, true);
    *bytes.borrowed = true;
    return entry->memory;
}

/* If the host has no room, the block stays where it is and is never given back. */
void gr_guest_recall_memory(gr_guest_entry *entry) {
    storage bytes = storage_of(entry);
    uint8_t *copy = gr_aligned_calloc(bytes.size);
    if (!copy) {
        entry->memory = 0;
        return;
    }
    *bytes.memory = memcpy(copy, *bytes.memory, bytes.size);
    *bytes.borrowed = false;
}

/* The surface or volume that a call to lock or unlock names, or NULL. */
static gr_d3d9_surface *level_of(const gr_guest_frame *frame) {
    if (!is_texture(frame->self->type)) return frame->host[0];
    gr_d3d9_texture *texture = frame->host[0];
    bool cube = frame->self->type == &gr_guest_IDirect3DCubeTexture9;
    uint32_t face = cube ? frame->words[1] : 0, level = frame->words[1 + cube], levels = texture->image.desc.levels;
    return face < texture->image.faces && level < levels ? &texture->levels[face * levels + level] : NULL;
}

static size_t staging_size(const gr_d3d9_surface *surface) {
    return gr_d3d9_level_pitch(surface->level).slice * gr_d3d9_level_extent(surface->level).depth;
}

/* The guest's address for `bits`, which a level's lock gave. If there is no room, the lock is undone. */
static gr_status place_level(gr_guest_frame *frame, const void *bits, uint32_t *address) {
    gr_d3d9_surface *surface = level_of(frame);
    uintptr_t start = (uintptr_t)(surface->staging ? surface->staging : surface->level.image->memory);
    uint32_t block = 0;
    gr_status status = GR_OK;
    if (surface->staging) {
        gr_guest_entry *entry;
        status = gr_guest_enter(frame, surface, &gr_guest_IDirect3DSurface9, &entry);
        if (entry) {
            gr_guest_free(frame->guest, entry->staging); /* left if the host ended the last lock */
            block = entry->staging = gr_guest_allocate(frame->guest, surface->staging, staging_size(surface));
        }
    } else {
        block = move_to_guest(frame->guest, frame->self->owner);
    }
    *address = block ? block + (uint32_t)((uintptr_t)bits - start) : 0;
    if (block) return GR_OK;
    surface->lock_flags = D3DLOCK_READONLY;
    gr_d3d9_surface_unlock(surface, true);
    gr_guest_no_room(frame);
    return status;
}

void gr_guest_before_unlock(gr_guest_frame *frame) {
    gr_d3d9_surface *surface = level_of(frame);
    gr_guest_entry *entry = surface && surface->staging ? gr_guest_entry_of(frame->guest, surface) : NULL;
    if (!entry || !entry->staging) return;
    gr_guest_read(frame->guest, entry->staging, surface->staging, (uint32_t)staging_size(surface));
    gr_guest_free(frame->guest, entry->staging);
    entry->staging = 0;
}

static gr_status enter_bytes(gr_guest_frame *frame, uint32_t at) {
    GR_TRY(gr_guest_check(frame, at, sizeof(uint32_t), true));
    return gr_guest_scratch(frame, at, sizeof(void *));
}

static gr_status leave_bytes(gr_guest_frame *frame, uint32_t at) {
    uint32_t address = 0;
    if (SUCCEEDED((HRESULT)frame->result.eax)) {
        gr_d3d9_buffer *buffer = frame->host[0];
        uint32_t offset = (uint32_t)(*(uint8_t **)frame->host[at] - buffer->memory);
        address = move_to_guest(frame->guest, frame->self);
        if (address) {
            address += offset;
        } else {
            buffer->locks--;
            gr_guest_no_room(frame);
        }
    }
    gr_guest_write(frame->guest, frame->words[at], &address, sizeof address);
    return GR_OK;
}

static gr_status enter_rect(gr_guest_frame *frame, uint32_t at) {
    GR_TRY(gr_guest_check(frame, at, 2 * sizeof(uint32_t), true));
    return gr_guest_scratch(frame, at, sizeof(D3DLOCKED_RECT));
}

static gr_status leave_rect(gr_guest_frame *frame, uint32_t at) {
    if (FAILED((HRESULT)frame->result.eax)) return GR_OK;
    const D3DLOCKED_RECT *locked = frame->host[at];
    uint32_t words[2] = {(uint32_t)locked->Pitch};
    GR_TRY(place_level(frame, locked->pBits, &words[1]));
    gr_guest_write(frame->guest, frame->words[at], words, sizeof words);
    return GR_OK;
}

/* pBits starts as the structure's address, to show whether a refusal cleared it. */
static gr_status enter_box(gr_guest_frame *frame, uint32_t at) {
    GR_TRY(gr_guest_check(frame, at, LOCKED_BOX_WORDS * sizeof(uint32_t), true));
    GR_TRY(gr_guest_scratch(frame, at, sizeof(D3DLOCKED_BOX)));
    D3DLOCKED_BOX *locked = frame->host[at];
    locked->pBits = locked;
    return GR_OK;
}

static gr_status leave_box(gr_guest_frame *frame, uint32_t at) {
    const D3DLOCKED_BOX *locked = frame->host[at];
    if (locked->pBits == locked) return GR_OK;
    uint32_t words[LOCKED_BOX_WORDS] = {(uint32_t)locked->RowPitch, (uint32_t)locked->SlicePitch};
    if (SUCCEEDED((HRESULT)frame->result.eax))
        GR_TRY(place_level(frame, locked->pBits, &words[2]));
    else
        gr_guest_read(frame->guest, frame->words[at], words, 2 * sizeof *words);
    gr_guest_write(frame->guest, frame->words[at], words, sizeof words);
    return GR_OK;
}

/* Direct3D refuses every shared handle but one that is the address of a system-memory image's pixels. Their size is
 * known only once it is made, and making it reads none, so until then any pointer stands for them. */
static gr_status enter_shared(gr_guest_frame *frame, uint32_t at) {
    uint32_t handle = 0;
    GR_TRY(gr_guest_check(frame, at, sizeof handle, false));
    gr_guest_read(frame->guest, frame->words[at], &handle, sizeof handle);
    GR_TRY(gr_guest_scratch(frame, at, sizeof(HANDLE)));
    if (handle) *(HANDLE *)frame->host[at] = frame->host[at];
    return GR_OK;
}

/* The new object is in the argument before. */
static gr_status leave_shared(gr_guest_frame *frame, uint32_t at) {
    if (FAILED((HRESULT)frame->result.eax) || !*(HANDLE *)frame->host[at]) return GR_OK;
    void **made = (void **)frame->host[at - 1];
    gr_d3d9_image *image = image_of(*made, frame->method->arguments[at - 1].type);
    gr_d3d9_level level = {.image = image};
    size_t real = gr_d3d9_level_pitch(level).slice, reported = gr_d3d9_level_lock_pitch(level).slice;
    uint64_t size = real > reported ? real : reported;
    uint32_t address = 0;
    gr_guest_read(frame->guest, frame->words[at], &address, sizeof address);
    bool flat = frame->guest->desc.memory; /* a guest with holes could unmap the pixels at any time */
    image->memory = image->desc.user_memory = flat ? gr_guest_map(frame->guest, address, size, true) : NULL;
    if (image->memory) return GR_OK;
    gr_d3d9_Release(*made);
    *made = NULL;
    if (!flat)
        return gr_guest_blame(frame, at, GR_ERR_UNSUPPORTED, "an image on the program's memory needs flat memory");
    return gr_guest_blame(frame, at, GR_ERR_INVALID, "%" PRIu64 " bytes at 0x%08" PRIx32 " are outside guest memory",
                          size, address);
}

const gr_guest_kind gr_guest_locked_bytes = {enter_bytes, leave_bytes};
const gr_guest_kind gr_guest_locked_rect = {enter_rect, leave_rect};
const gr_guest_kind gr_guest_locked_box = {enter_box, leave_box};
const gr_guest_kind gr_guest_shared_handle = {enter_shared, leave_shared};
