/* What all the objects of a device share: identity, lifetime and private data.
 *
 * The caller's references are counted apart from the holds of bindings and state blocks, which Direct3D does not
 * show. An object lives while it has either, and keeps its device alive only while it has references. */
#ifndef GR_D3D9_OBJECT_H
#define GR_D3D9_OBJECT_H

#include "d3d9/monitor.h"

typedef struct gr_d3d9_device gr_d3d9_device;
typedef struct gr_d3d9_object gr_d3d9_object;

typedef struct gr_d3d9_class {
    const void *methods;
    const IID *interfaces[4]; /* besides IUnknown; ends with NULL */
    D3DRESOURCETYPE type;
    void (*destroy)(gr_d3d9_object *object);
} gr_d3d9_class;

/* The first member of each object, so an interface pointer is also a pointer to this and to the object. */
struct gr_d3d9_object {
    const void *methods; /* never read here: programs overwrite it */
    const gr_d3d9_class *kind;
    gr_d3d9_device *device;
    gr_d3d9_object *owner; /* the object whose counts it uses: itself, or the texture that it is a level of */
    struct gr_d3d9_private_data *private_data;
    uint32_t references, holds;
    uint32_t number; /* its name in a trace: a device counts its objects from 1 */
    DWORD priority;
    bool managed;      /* it has a priority */
    bool blocks_reset; /* Reset fails while it has references */
};

/* The object starts with neither references nor holds. */
void gr_d3d9_object_init(gr_d3d9_object *object, const gr_d3d9_class *kind, gr_d3d9_device *device);

/* Adds a reference and gives the interface. Accepts NULL. */
void *gr_d3d9_share(gr_d3d9_object *object);

/* These accept NULL. */
void gr_d3d9_hold(gr_d3d9_object *object);
void gr_d3d9_drop(gr_d3d9_object *object);

/* Fails if `object` was made by another device. Accepts NULL. */
HRESULT gr_d3d9_check_device(gr_d3d9_device *device, const void *object);

void gr_d3d9_free_all_private_data(gr_d3d9_object *object);

/* What was stored with D3DSPD_IUNKNOWN, with no reference added, or NULL. */
IUnknown *gr_d3d9_private_object(gr_d3d9_object *object, REFGUID guid);

/* The methods, for any interface. */
HRESULT gr_d3d9_QueryInterface(void *self, REFIID iid, void **out);
ULONG gr_d3d9_AddRef(void *self);
ULONG gr_d3d9_Release(void *self);
HRESULT gr_d3d9_GetDevice(void *self, IDirect3DDevice9 **out);
HRESULT gr_d3d9_SetPrivateData(void *self, REFGUID guid, const void *data, DWORD size, DWORD flags);
HRESULT gr_d3d9_GetPrivateData(void *self, REFGUID guid, void *data, DWORD *size);
HRESULT gr_d3d9_FreePrivateData(void *self, REFGUID guid);
DWORD gr_d3d9_SetPriority(void *self, DWORD priority);

/* Each _METHODS macro defines the shared methods with one interface's types, and its _SLOTS macro lists them for
 * that interface's table. Each group includes the one before. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#define GR_D3D9_OBJECT_METHODS(name, Interface)                                                                        \
    static HRESULT WINAPI name##_QueryInterface(Interface *self, REFIID iid, void **out) {                             \
        return gr_d3d9_QueryInterface(self, iid, out);                                                                 \
    }                                                                                                                  \
    static ULONG WINAPI name##_AddRef(Interface *self) { return gr_d3d9_AddRef(self); }                                \
    static ULONG WINAPI name##_Release(Interface *self) { return gr_d3d9_Release(self); }                              \
    static HRESULT WINAPI name##_GetDevice(Interface *self, IDirect3DDevice9 **out) {                                  \
        return gr_d3d9_GetDevice(self, out);                                                                           \
    }
#define GR_D3D9_OBJECT_SLOTS(name)                                                                                     \
    .QueryInterface = name##_QueryInterface, .AddRef = name##_AddRef, .Release = name##_Release,                       \
    .GetDevice = name##_GetDevice

#define GR_D3D9_DATA_METHODS(name, Interface)                                                                          \
    GR_D3D9_OBJECT_METHODS(name, Interface)                                                                            \
    static HRESULT WINAPI name##_SetPrivateData(Interface *self, REFGUID guid, const void *data, DWORD size,           \
                                                DWORD flags) {                                                         \
        return gr_d3d9_SetPrivateData(self, guid, data, size, flags);                                                  \
    }                                                                                                                  \
    static HRESULT WINAPI name##_GetPrivateData(Interface *self, REFGUID guid, void *data, DWORD *size) {              \
        return gr_d3d9_GetPrivateData(self, guid, data, size);                                                         \
    }                                                                                                                  \
    static HRESULT WINAPI name##_FreePrivateData(Interface *self, REFGUID guid) {                                      \
        return gr_d3d9_FreePrivateData(self, guid);                                                                    \
    }
#define GR_D3D9_DATA_SLOTS(name)                                                                                       \
    GR_D3D9_OBJECT_SLOTS(name), .SetPrivateData = name##_SetPrivateData, .GetPrivateData = name##_GetPrivateData,      \
                                .FreePrivateData = name##_FreePrivateData

/* PreLoad is a hint: a draw uploads what it needs. */
#define GR_D3D9_RESOURCE_METHODS(name, Interface)                                                                      \
    GR_D3D9_DATA_METHODS(name, Interface)                                                                              \
    static DWORD WINAPI name##_SetPriority(Interface *self, DWORD priority) {                                          \
        return gr_d3d9_SetPriority(self, priority);                                                                    \
    }                                                                                                                  \
    static DWORD WINAPI name##_GetPriority(Interface *self) { return ((gr_d3d9_object *)self)->priority; }             \
    static void WINAPI name##_PreLoad(Interface *self) { (void)self; }                                                 \
    static D3DRESOURCETYPE WINAPI name##_GetType(Interface *self) { return ((gr_d3d9_object *)self)->kind->type; }
#define GR_D3D9_RESOURCE_SLOTS(name)                                                                                   \
    GR_D3D9_DATA_SLOTS(name), .SetPriority = name##_SetPriority, .GetPriority = name##_GetPriority,                    \
                              .PreLoad = name##_PreLoad, .GetType = name##_GetType
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
