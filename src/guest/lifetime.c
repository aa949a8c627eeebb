/* Which class a Direct3D object has, when it goes, and the references that its private data holds. */
#include "d3d9/device.h"
#include "d3d9/log.h"
#include "guest/direct3d.h"

/* The classes whose objects start with a gr_d3d9_object. */
static const struct {
    const IID *iid;
    const gr_guest_class *type;
} children[] = {
    {&IID_IDirect3DVertexBuffer9, &gr_guest_IDirect3DVertexBuffer9},
    {&IID_IDirect3DIndexBuffer9, &gr_guest_IDirect3DIndexBuffer9},
    {&IID_IDirect3DSurface9, &gr_guest_IDirect3DSurface9},
    {&IID_IDirect3DVolume9, &gr_guest_IDirect3DVolume9},
    {&IID_IDirect3DTexture9, &gr_guest_IDirect3DTexture9},
    {&IID_IDirect3DCubeTexture9, &gr_guest_IDirect3DCubeTexture9},
    {&IID_IDirect3DVolumeTexture9, &gr_guest_IDirect3DVolumeTexture9},
    {&IID_IDirect3DVertexDeclaration9, &gr_guest_IDirect3DVertexDeclaration9},
    {&IID_IDirect3DVertexShader9, &gr_guest_IDirect3DVertexShader9},
    {&IID_IDirect3DPixelShader9, &gr_guest_IDirect3DPixelShader9},
    {&IID_IDirect3DStateBlock9, &gr_guest_IDirect3DStateBlock9},
    {&IID_IDirect3DQuery9, &gr_guest_IDirect3DQuery9},
    {&IID_IDirect3DSwapChain9, &gr_guest_IDirect3DSwapChain9},
    {&IID_IDirect3DSwapChain9Ex, &gr_guest_IDirect3DSwapChain9Ex},
};

static bool is_child(const gr_guest_class *type) {
    for (size_t i = 0; i < GR_COUNT_OF(children); i++)
        if (children[i].type == type) return true;
    return type == &gr_guest_IDirect3DBaseTexture9;
}

/* An object lists its most derived interface last. */
static const gr_guest_class *class_of(const gr_d3d9_object *object) {
    const IID *const *last = object->kind->interfaces;
    while (last[1]) last++;
    for (size_t i = 0; i < GR_COUNT_OF(children); i++)
        if (IsEqualGUID(children[i].iid, *last)) return children[i].type;
    return &gr_guest_IUnknown;
}

gr_guest_identity gr_guest_identify(const gr_guest_frame *frame, void *host, const gr_guest_class *type) {
    if (type == &gr_guest_IUnknown && frame->self && frame->self->watched && is_child(frame->self->type)) {
        const gr_d3d9_object *self = frame->self->host; /* and `host` is its container */
        type = host == self->device ? &gr_guest_IDirect3DDevice9 : &gr_guest_IDirect3DBaseTexture9;
    }
    if (gr_guest_is_a(type, &gr_guest_IDirect3D9))
        return (gr_guest_identity){((gr_d3d9_direct3d *)host)->ex ? &gr_guest_IDirect3D9Ex : &gr_guest_IDirect3D9, NULL,
                                   true};
    if (gr_guest_is_a(type, &gr_guest_IDirect3DDevice9))
        return (gr_guest_identity){
            ((gr_d3d9_device *)host)->ex ? &gr_guest_IDirect3DDevice9Ex : &gr_guest_IDirect3DDevice9, NULL, true};
    if (!is_child(type)) return (gr_guest_identity){type, NULL, false};
    const gr_d3d9_object *object = host;
    return (gr_guest_identity){class_of(object), object->owner == object ? NULL : object->owner, true};
}

static void object_ends(void *user, void *object) {
    gr_guest_entry *entry = gr_guest_entry_of(user, object);
    if (entry) gr_guest_forget(user, entry);
}

void gr_guest_watch(gr_guest *guest, gr_guest_entry *entry) {
    entry->watched = true;
    if (gr_guest_is_a(entry->type, &gr_guest_IDirect3D9)) {
        gr_d3d9_direct3d *direct3d = entry->host;
        gr_d3d9_configure(entry->host, &guest->desc.context);
        if (guest->desc.trace.topics) /* a failure is kept for CreateDevice to report */
            (void)gr_d3d9_set_trace(entry->host, &guest->log->desc, &direct3d->trace_error);
        direct3d->watcher = object_ends;
        direct3d->watcher_user = guest;
    } else if (gr_guest_is_a(entry->type, &gr_guest_IDirect3DDevice9)) {
        entry->older = guest->newest_device;
        guest->newest_device = entry;
    }
}

void gr_guest_break_cycles(gr_guest *guest, gr_guest_entry *entry) {
    gr_d3d9_object *object = entry->host;
    if (!is_child(entry->type) || !object->private_data) return;
    gr_guest_retain(entry);
    gr_d3d9_free_all_private_data(object);
    gr_guest_release(guest, entry);
}

void gr_guest_leave_to_host(gr_guest_entry *entry) {
    if (gr_guest_is_a(entry->type, &gr_guest_IDirect3D9)) ((gr_d3d9_direct3d *)entry->host)->watcher = NULL;
    if (entry->memory) gr_guest_recall_memory(entry);
}

/* SetPrivateData's bytes, or its object. That must be one of the bridge's, since we cannot call the guest's AddRef. */
static gr_status enter_private_data(gr_guest_frame *frame, uint32_t at) {
    uint32_t *size = &frame->words[at + 1], flags = frame->words[at + 2];
    if (!(flags & D3DSPD_IUNKNOWN)) return gr_guest_borrow(frame, at, *size, false);
    if (*size != sizeof(uint32_t)) {
        *size = 0; /* which is not the size of the host's pointers either */
        return GR_OK;
    }
    gr_guest_entry *entry = gr_guest_entry_at(frame->guest, frame->words[at]);
    if (!entry || !entry->watched)
        return gr_guest_blame(frame, at, GR_ERR_HANDLE,
                              "0x%08" PRIx32 " is not a live Direct3D object, and D3DSPD_IUNKNOWN supports no other",
                              frame->words[at]);
    frame->host[at] = entry->host;
    *size = sizeof(void *);
    return GR_OK;
}

enum { PRIVATE_GUID = 1, PRIVATE_DATA, PRIVATE_SIZE };

static gr_status copy_private_data(gr_guest_frame *frame, IUnknown *held, DWORD size) {
    GR_TRY(gr_guest_check(frame, PRIVATE_DATA, size, true));
    if (!held) {
        void *data = gr_guest_map(frame->guest, frame->words[PRIVATE_DATA], size, true);
        frame->result.eax = (uint32_t)gr_d3d9_GetPrivateData(frame->host[0], frame->host[PRIVATE_GUID], data, &size);
        return GR_OK;
    }
    gr_guest_entry *entry = gr_guest_entry_of(frame->guest, held);
    if (!entry) return gr_guest_blame(frame, PRIVATE_DATA, GR_ERR_UNSUPPORTED, "the host stored an object of its own");
    gr_guest_retain(entry);
    entry->owner->references++;
    gr_guest_write(frame->guest, frame->words[PRIVATE_DATA], &entry->address, size);
    return GR_OK;
}

void gr_guest_get_private_data(gr_guest_frame *frame) {
    DWORD *room = frame->host[PRIVATE_SIZE], size = 0;
    HRESULT result = gr_d3d9_GetPrivateData(frame->host[0], frame->host[PRIVATE_GUID], NULL, room ? &size : NULL);
    frame->result.eax = (uint32_t)result;
    if (FAILED(result) || !room) return;
    IUnknown *held = gr_d3d9_private_object(frame->host[0], frame->host[PRIVATE_GUID]);
    if (held) size = sizeof(uint32_t);
    if (frame->words[PRIVATE_DATA] && *room < size)
        frame->result.eax = (uint32_t)D3DERR_MOREDATA;
    else if (frame->words[PRIVATE_DATA])
        frame->status = copy_private_data(frame, held, size);
    if (frame->status == GR_OK) *room = size;
}

/* An array of resources, whose count is the next argument. */
static gr_status enter_resources(gr_guest_frame *frame, uint32_t at) {
    uint32_t count = frame->words[at + 1];
    GR_TRY(gr_guest_borrow(frame, at, (uint64_t)count * sizeof(uint32_t), false));
    const uint32_t *addresses = frame->host[at];
    GR_TRY(gr_guest_scratch(frame, at, count * sizeof(void *)));
    for (uint32_t i = 0; i < count; i++) {
        if (!addresses[i]) continue;
        gr_guest_entry *entry;
        GR_TRY(gr_guest_find(frame, at, addresses[i], &gr_guest_IDirect3DResource9, &entry));
        ((void **)frame->host[at])[i] = entry->host;
    }
    return GR_OK;
}

const gr_guest_kind gr_guest_private_data = {enter_private_data, NULL};
const gr_guest_kind gr_guest_resources = {enter_resources, NULL};
