#include "d3d9/device.h"

void gr_d3d9_object_init(gr_d3d9_object *object, const gr_d3d9_class *kind, gr_d3d9_device *device) {
    *object = (gr_d3d9_object){.methods = kind->methods, .kind = kind, .device = device, .owner = object};
    object->number = ++device->objects_made;
}

void *gr_d3d9_share(gr_d3d9_object *object) {
    if (object && object->owner->references++ == 0) {
        object->device->reset_blockers += object->owner->blocks_reset;
        gr_d3d9_device_retain(object->device);
    }
    return object;
}

static void destroy_if_unused(gr_d3d9_object *object) {
    if (object->references || object->holds) return;
    gr_d3d9_announce_end(object->device->direct3d, object);
    gr_d3d9_free_all_private_data(object);
    object->kind->destroy(object);
}

void gr_d3d9_hold(gr_d3d9_object *object) {
    if (object) object->owner->holds++;
}

void gr_d3d9_drop(gr_d3d9_object *object) {
    if (!object) return;
    object->owner->holds--;
    destroy_if_unused(object->owner);
}

HRESULT gr_d3d9_check_device(gr_d3d9_device *device, const void *object) {
    if (!object || ((const gr_d3d9_object *)object)->device == device) return D3D_OK;
    return GR_D3D9_INVALID(device, "the object belongs to another device");
}

HRESULT gr_d3d9_QueryInterface(void *self, REFIID iid, void **out) {
    gr_d3d9_object *object = self;
    GR_D3D9_ENTER(object->device);
    if (!out) return GR_D3D9_REFUSE(object->device, E_POINTER, "out is NULL");
    bool found = IsEqualGUID(iid, &IID_IUnknown);
    for (const IID *const *known = object->kind->interfaces; *known; known++) found |= IsEqualGUID(iid, *known);
    *out = found ? gr_d3d9_share(object) : NULL;
    return found ? S_OK : E_NOINTERFACE;
}

ULONG gr_d3d9_AddRef(void *self) {
    gr_d3d9_object *object = self;
    GR_D3D9_ENTER(object->device);
    gr_d3d9_share(object);
    return object->owner->references;
}

ULONG gr_d3d9_Release(void *self) {
    gr_d3d9_object *object = ((gr_d3d9_object *)self)->owner;
    gr_d3d9_device *device = object->device;
    {
        GR_D3D9_ENTER(device);
        if (object->references == 0) return 0; /* Windows forgives this for an object that is still held */
        if (--object->references > 0) return object->references;
        device->reset_blockers -= object->blocks_reset;
        destroy_if_unused(object);
    }
    gr_d3d9_device_release(device); /* outside the lock, which may go with the device */
    return 0;
}

HRESULT gr_d3d9_GetDevice(void *self, IDirect3DDevice9 **out) {
    gr_d3d9_device *device = ((gr_d3d9_object *)self)->device;
    GR_D3D9_ENTER(device);
    GR_D3D9_REQUIRE(device, out);
    gr_d3d9_device_retain(device);
    *out = (IDirect3DDevice9 *)device;
    return D3D_OK;
}

DWORD gr_d3d9_SetPriority(void *self, DWORD priority) {
    gr_d3d9_object *object = self;
    GR_D3D9_ENTER(object->device);
    DWORD old = object->priority;
    /* Direct3D 9Ex manages the default pool, whose objects are those that would block a Reset. */
    if (object->device->ex ? object->blocks_reset : object->managed) object->priority = priority;
    return old;
}
