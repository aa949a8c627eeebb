/* Bytes, or a reference to a COM object, that a program attaches to a resource under a GUID. */
#include "d3d9/device.h"

#include <stdlib.h>

typedef struct gr_d3d9_private_data {
    struct gr_d3d9_private_data *next;
    GUID guid;
    IUnknown *object; /* if not NULL, `bytes` holds this pointer */
    DWORD size;
    uint8_t bytes[];
} entry;

/* The link that points to the entry, or the NULL at the end of the list. */
static entry **find(gr_d3d9_object *object, REFGUID guid) {
    entry **link = &object->private_data;
    while (*link && !IsEqualGUID(&(*link)->guid, guid)) link = &(*link)->next;
    return link;
}

static void discard(entry *old) {
    if (old->object) old->object->lpVtbl->Release(old->object);
    free(old);
}

static void unlink_entry(entry **link) {
    entry *old = *link;
    *link = old->next;
    discard(old);
}

void gr_d3d9_free_all_private_data(gr_d3d9_object *object) {
    while (object->private_data) unlink_entry(&object->private_data);
}

IUnknown *gr_d3d9_private_object(gr_d3d9_object *object, REFGUID guid) {
    const entry *found = *find(object, guid);
    return found ? found->object : NULL;
}

HRESULT gr_d3d9_SetPrivateData(void *self, REFGUID guid, const void *data, DWORD size, DWORD flags) {
    gr_d3d9_object *object = self;
    GR_D3D9_ENTER(object->device);
    GR_D3D9_REQUIRE(object->device, guid);
    if (size) GR_D3D9_REQUIRE(object->device, data);
    bool is_object = flags & D3DSPD_IUNKNOWN;
    if (is_object && size != sizeof(void *))
        return GR_D3D9_INVALID(object->device, "with D3DSPD_IUNKNOWN the size must be that of a pointer");
    entry *added = size < INT32_MAX ? calloc(1, sizeof *added + size) : NULL;
    if (!added) return GR_D3D9_NO_MEMORY(object->device);
    added->guid = *guid;
    added->size = size;
    if (size) memcpy(added->bytes, is_object ? (const void *)&data : data, size);
    if (is_object) {
        memcpy((void *)&added->object, added->bytes, size);
        added->object->lpVtbl->AddRef(added->object);
    }
    entry **link = find(object, guid), *old = *link;
    added->next = old ? old->next : NULL;
    *link = added;
    if (old) discard(old);
    return D3D_OK;
}

HRESULT gr_d3d9_GetPrivateData(void *self, REFGUID guid, void *data, DWORD *size) {
    gr_d3d9_object *object = self;
    GR_D3D9_ENTER(object->device);
    GR_D3D9_REQUIRE(object->device, guid);
    const entry *found = *find(object, guid);
    if (!found) return D3DERR_NOTFOUND;
    GR_D3D9_REQUIRE(object->device, size);
    DWORD room = *size;
    *size = found->size;
    if (!data) return D3D_OK;
    if (room < found->size) return D3DERR_MOREDATA;
    if (found->object) found->object->lpVtbl->AddRef(found->object);
    memcpy(data, found->bytes, found->size);
    return D3D_OK;
}

HRESULT gr_d3d9_FreePrivateData(void *self, REFGUID guid) {
    gr_d3d9_object *object = self;
    GR_D3D9_ENTER(object->device);
    GR_D3D9_REQUIRE(object->device, guid);
    entry **link = find(object, guid);
    if (!*link) return D3DERR_NOTFOUND;
    unlink_entry(link);
    return D3D_OK;
}
