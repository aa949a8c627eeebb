/* Direct3D 9, and enough of DirectDraw 7 to start up, for a 32-bit Windows program that a host runs in an address space
 * of its own. See docs/guest-bridge.md. */
#ifndef GOLDRAST_GUEST_H
#define GOLDRAST_GUEST_H

#include "context.h"
#include "d3d9.h"

/* One thread at a time may use a bridge. */
typedef struct gr_guest gr_guest;

/* Addresses are the guest's, and 0 is never a valid one. */
typedef struct gr_guest_desc {
    /* Guest address A is `memory[A]`. All `memory_size` bytes, up to 4 GiB, can be read and written. */
    void *memory;
    uint64_t memory_size;
    /* For a guest with holes, in place of `memory`: where these bytes lie, in one piece, or NULL if they do not. */
    void *(*map)(void *user, uint32_t address, uint32_t size, bool writing);

    /* Required. A block is aligned to 16 bytes; 0 if there is no room. It stays at one place in the host until it is
     * released. */
    uint32_t (*allocate)(void *user, uint32_t size);
    void (*release)(void *user, uint32_t address);
    /* Required. The address at which the guest calls the shim named "Interface::Method"; 0 if there is none. */
    uint32_t (*resolve)(void *user, const char *name);
    /* The size of a guest window's client area, for back buffers of size 0. NULL, or false: 640x480. */
    bool (*window_size)(void *user, uint32_t window, uint32_t *width, uint32_t *height);
    /* Runs the guest's stdcall `function` to its return, for DirectDraw's enumerations; false if it could not. The
     * guest may call shims meanwhile. NULL: enumerations fail with GR_ERR_UNSUPPORTED. */
    bool (*call)(void *user, uint32_t function, const uint32_t *arguments, uint32_t count, uint32_t *eax);
    void *user;

    gr_context_desc context;  /* of each device; its strings must outlive the bridge */
    gr_d3d9_trace_desc trace; /* of the bridge and each device; no topics: as GOLDRAST_D3D9_TRACE asks */

    uint64_t reserved[8];
} gr_guest_desc;

GR_API gr_status gr_guest_create(const gr_guest_desc *desc, gr_guest **guest, gr_error *error);

/* Releases every object that the guest left, and gives back all guest memory. Accepts NULL. */
GR_API void gr_guest_destroy(gr_guest *guest);

/* A function that the guest can call: a method, or an export such as "d3d9.dll::Direct3DCreate9". */
typedef struct gr_guest_shim {
    const char *name;
    uint32_t slot;           /* in its interface's vtable; 0 for an export */
    uint32_t argument_bytes; /* which it pops; `this` is among them */
    uint64_t reserved[1];
} gr_guest_shim;

/* Shims are numbered from 0. Their numbers may differ between releases, and their names do not. */
GR_API uint32_t gr_guest_shim_count(void);
GR_API gr_guest_shim gr_guest_get_shim(uint32_t number);
GR_API bool gr_guest_find_shim(const char *name, uint32_t *number);

/* To return, the host sets EAX, pushes `st0` on the x87 stack if `has_float`, and does a `ret pop_bytes`. */
typedef struct gr_guest_result {
    uint32_t eax;
    uint32_t pop_bytes;
    bool has_float;
    float st0;
    uint64_t reserved[1];
} gr_guest_result;

/* Runs a shim. `esp` points at the return address, as at the start of a function. A call that Direct3D refuses is
 * GR_OK, with its HRESULT in EAX. Any other status means that the guest passed a bad pointer or object: `error` names
 * the method and the argument, nothing was done, and `result` is a refusal that lets the guest go on. */
GR_API gr_status gr_guest_call(gr_guest *guest, uint32_t shim, uint32_t esp, gr_guest_result *result, gr_error *error);

/* The host's interface behind a guest's object, such as the IDirect3DDevice9 that goldrast/d3d9.h takes, with no
 * reference added. NULL if the address is not a live object with that interface. */
GR_API void *gr_guest_object(const gr_guest *guest, uint32_t address, const char *interface_name);

/* The device that was made last and still lives, or NULL. */
GR_API struct IDirect3DDevice9 *gr_guest_device(const gr_guest *guest);

GR_API uint32_t gr_guest_object_count(const gr_guest *guest);

#endif
