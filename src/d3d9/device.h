/* IDirect3DDevice9. Its methods are spread over files by subject, and each file enters its own in the table. */
#ifndef GR_D3D9_DEVICE_H
#define GR_D3D9_DEVICE_H

#include "base/util.h"
#include "d3d9/direct3d.h"
#include "d3d9/object.h"
#include "d3d9/pipeline.h"

#include <goldrast/d3d9.h>

/* The places where a device holds an object that a state block can also hold. */
enum {
    GR_D3D9_BIND_TEXTURE = 0,
    GR_D3D9_BIND_STREAM = GR_D3D9_BIND_TEXTURE + GR_D3D9_SAMPLERS,
    GR_D3D9_BIND_INDICES = GR_D3D9_BIND_STREAM + GR_D3D9_STREAMS,
    GR_D3D9_BIND_DECLARATION,
    GR_D3D9_BIND_VERTEX_SHADER,
    GR_D3D9_BIND_PIXEL_SHADER,
    GR_D3D9_BINDINGS,
};

/* Where the depth-stencil surface comes in gr_d3d9_device.attachments, after the render targets. */
enum { GR_D3D9_DEPTH_ATTACHMENT = GR_D3D9_TARGETS };

/* Without the const that the Windows headers give it. */
typedef struct IDirect3DDevice9ExVtbl gr_d3d9_device_methods;

typedef struct gr_d3d9_light {
    DWORD index;
    D3DLIGHT9 light;
    bool enabled;
} gr_d3d9_light;

typedef struct gr_d3d9_palette {
    PALETTEENTRY entries[256];
} gr_d3d9_palette;

struct gr_d3d9_device {
    IDirect3DDevice9Ex com;
    atomic_uint references;
    gr_d3d9_monitor monitor;
    gr_d3d9_direct3d *direct3d;
    D3DDEVICE_CREATION_PARAMETERS creation;
    bool ex; /* it was made by an IDirect3D9Ex, and follows the rules of Direct3D 9Ex */
    gr_context *context;
    gr_d3d9_pipeline *pipeline;
    gr_d3d9_options options;
    bool has_sort_key; /* from gr_d3d9_set_sort_depth */
    int64_t sort_key;
    bool has_sorted;             /* this frame has had a draw in painter's order */
    struct gr_d3d9_trace *trace; /* NULL: none */
    uint64_t frame;              /* counts Present, on any swap chain */
    uint32_t objects_made;

    struct gr_d3d9_swap_chain *swap_chain;
    struct gr_d3d9_surface *automatic_depth;
    struct gr_d3d9_surface *attachments[GR_D3D9_TARGETS + 1];
    gr_d3d9_object *bound[GR_D3D9_BINDINGS];
    uint32_t texture_mask; /* the samplers that have a texture */
    struct gr_d3d9_state_block *recording;
    struct gr_d3d9_query *counting; /* the list of occlusion queries that have begun */
    struct gr_d3d9_declaration *fvf_declarations;

    gr_d3d9_light *lights; /* every light that was ever named, by rising index */
    size_t light_count, light_capacity;
    DWORD active_lights[GR_D3D9_LIGHTS]; /* the index of each of state.lights */

    gr_d3d9_palette **palettes; /* by number; NULL if never set */
    size_t palette_capacity;
    UINT current_palette;
    uint64_t palette_version; /* counts changes to the palette in use */
    uint64_t evictions;       /* counts EvictManagedResources */

    uint64_t video_memory;   /* bytes in the default pool */
    uint64_t clock;          /* of timestamp queries */
    uint32_t reset_blockers; /* objects that the program must release before Reset */
    bool needs_reset, in_scene;
    float patch_segments;
    UINT frame_latency; /* 0: the default */
    INT gpu_priority;
    D3DCLIPSTATUS9 clip_status;
    D3DGAMMARAMP gamma;
    gr_d3d9_screen screen;
    struct {
        HANDLE handle;
        bool defined, visible;
    } cursor;

    gr_d3d9_device_methods methods; /* each device has its own, as on Windows */
    gr_d3d9_state state;
};

/* Starts a method of the device: names it `device` and takes its lock. */
#define GR_D3D9_DEVICE_METHOD(self)                                                                                    \
    gr_d3d9_device *device = (gr_d3d9_device *)(self);                                                                 \
    GR_D3D9_ENTER(device)

HRESULT gr_d3d9_device_create(gr_d3d9_direct3d *direct3d, const D3DDEVICE_CREATION_PARAMETERS *creation,
                              D3DPRESENT_PARAMETERS *parameters, IDirect3DDevice9 **out);
ULONG gr_d3d9_device_retain(gr_d3d9_device *device);
ULONG gr_d3d9_device_release(gr_d3d9_device *device);

/* The result of a call to the core. */
static inline HRESULT gr_d3d9_core(gr_d3d9_device *device, gr_status status) {
    if (status == GR_OK) return D3D_OK;
    return gr_d3d9_result_of(&device->monitor, status, gr_context_message(device->context));
}

/* Fails unless `shared` is NULL, or names the program's own memory, as it does in Direct3D 9Ex's D3DPOOL_SYSTEMMEM. */
HRESULT gr_d3d9_check_handle(gr_d3d9_device *device, const HANDLE *shared, D3DPOOL pool);

/* Fails unless a texture or buffer of this usage can be in this pool. */
HRESULT gr_d3d9_check_pool(gr_d3d9_device *device, D3DPOOL pool, DWORD usage);

/* Binds render target `index`, or GR_D3D9_DEPTH_ATTACHMENT. Accepts NULL. */
void gr_d3d9_attach(gr_d3d9_device *device, uint32_t index, struct gr_d3d9_surface *surface);

/* Binds render target 0, which also makes the viewport and the scissor rectangle cover it. */
void gr_d3d9_attach_first(gr_d3d9_device *device, struct gr_d3d9_surface *surface);

/* Brings the bound textures and streams up to date. Fails if there is no declaration. */
HRESULT gr_d3d9_prepare_inputs(gr_d3d9_device *device);

/* AMD's RESZ: copies the first sample of the depth-stencil surface to the texture of sampler 0. */
HRESULT gr_d3d9_resolve_depth(gr_d3d9_device *device);

/* Each channel over 255, whatever floating-point mode the caller has. */
gr_color gr_d3d9_clear_color(D3DCOLOR color);

/* The 256 colours that palettised textures have now. */
const PALETTEENTRY *gr_d3d9_current_palette(const gr_d3d9_device *device);

void gr_d3d9_add_binding_methods(gr_d3d9_device_methods *methods);
void gr_d3d9_add_block_methods(gr_d3d9_device_methods *methods);
void gr_d3d9_add_buffer_methods(gr_d3d9_device_methods *methods);
void gr_d3d9_add_copy_methods(gr_d3d9_device_methods *methods);
void gr_d3d9_add_cursor_methods(gr_d3d9_device_methods *methods);
void gr_d3d9_add_declaration_methods(gr_d3d9_device_methods *methods);
void gr_d3d9_add_display_methods(gr_d3d9_device_methods *methods);
void gr_d3d9_add_draw_methods(gr_d3d9_device_methods *methods);
void gr_d3d9_add_ex_methods(gr_d3d9_device_methods *methods);
void gr_d3d9_add_light_methods(gr_d3d9_device_methods *methods);
void gr_d3d9_add_palette_methods(gr_d3d9_device_methods *methods);
void gr_d3d9_add_patch_methods(gr_d3d9_device_methods *methods);
void gr_d3d9_add_process_methods(gr_d3d9_device_methods *methods);
void gr_d3d9_add_query_methods(gr_d3d9_device_methods *methods);
void gr_d3d9_add_shader_methods(gr_d3d9_device_methods *methods);
void gr_d3d9_add_state_methods(gr_d3d9_device_methods *methods);
void gr_d3d9_add_surface_methods(gr_d3d9_device_methods *methods);
void gr_d3d9_add_target_methods(gr_d3d9_device_methods *methods);
void gr_d3d9_add_texture_methods(gr_d3d9_device_methods *methods);

#endif
