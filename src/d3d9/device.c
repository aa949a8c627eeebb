/* The life of a device: creation, Reset and destruction. */
#include "d3d9/device.h"

#include "d3d9/block.h"
#include "d3d9/declaration.h"
#include "d3d9/log.h"
#include "d3d9/options.h"
#include "d3d9/swap_chain.h"
#include "d3d9/trace.h"

#include <goldrast/d3d9.h>

#include <stdlib.h>

/* What GetAvailableTextureMem starts from. It limits nothing, and fits a signed 32-bit number. */
enum { MEBIBYTE = 1 << 20, VIDEO_MEMORY = GR_D3D9_VIDEO_MEMORY };

static void unbind_all(gr_d3d9_device *device) {
    gr_d3d9_state_block_abandon(device);
    for (uint32_t i = 0; i < GR_D3D9_BINDINGS; i++) gr_d3d9_bind(device, i, &(gr_d3d9_binding){0});
}

static void detach_all(gr_d3d9_device *device) {
    for (uint32_t i = 0; i < GR_COUNT_OF(device->attachments); i++) gr_d3d9_attach(device, i, NULL);
    gr_d3d9_drop((gr_d3d9_object *)device->automatic_depth);
    device->automatic_depth = NULL;
}

static void destroy(gr_d3d9_device *device) {
    gr_d3d9_announce_end(device->direct3d, device);
    gr_d3d9_trace_end(device);
    gr_d3d9_screen_leave(&device->screen);
    gr_d3d9_platform_destroy_cursor(device->cursor.handle);
    unbind_all(device);
    detach_all(device);
    gr_d3d9_drop((gr_d3d9_object *)device->swap_chain);
    gr_d3d9_drop_fvf_declarations(device);
    for (size_t i = 0; i < device->palette_capacity; i++) free(device->palettes[i]);
    free((void *)device->palettes);
    free(device->lights);
    gr_d3d9_pipeline_destroy(device->pipeline);
    gr_context_destroy(device->context);
    gr_d3d9_monitor_destroy(&device->monitor);
    free(device);
}

ULONG gr_d3d9_device_retain(gr_d3d9_device *device) { return ++device->references; }

ULONG gr_d3d9_device_release(gr_d3d9_device *device) {
    ULONG left = --device->references;
    if (left == 0 && !gr_d3d9_platform_exiting()) {
        IDirect3D9Ex *direct3d = &device->direct3d->com;
        destroy(device);
        direct3d->lpVtbl->Release(direct3d);
    }
    return left;
}

/* Binds the new buffers. Direct3D 9Ex keeps the other state through a Reset, even the viewport's depth range. */
static void start_over(gr_d3d9_device *device, gr_d3d9_surface *depth) {
    if (!device->ex || !device->attachments[0]) {
        unbind_all(device);
        gr_d3d9_set_defaults(device, depth != NULL);
    }
    D3DVIEWPORT9 old = device->state.viewport;
    detach_all(device);
    device->automatic_depth = depth;
    device->in_scene = false;
    gr_d3d9_attach_first(device, device->swap_chain->buffers[0]);
    gr_d3d9_attach(device, GR_D3D9_DEPTH_ATTACHMENT, depth);
    device->state.viewport.MinZ = old.MinZ;
    device->state.viewport.MaxZ = old.MaxZ;
}

/* Gives the device new buffers and default state. A failure changes nothing. */
static HRESULT reset(gr_d3d9_device *device, D3DPRESENT_PARAMETERS *parameters) {
    D3DPRESENT_PARAMETERS complete = *parameters;
    GR_D3D9_TRY(gr_d3d9_complete_parameters(device, &complete));
    gr_d3d9_surface *depth = NULL;
    if (complete.EnableAutoDepthStencil) {
        gr_d3d9_image_desc desc =
            gr_d3d9_buffer_desc(&complete, complete.AutoDepthStencilFormat, D3DUSAGE_DEPTHSTENCIL);
        GR_D3D9_TRY(gr_d3d9_surface_create(device, &desc, &depth));
        gr_d3d9_hold(&depth->object);
    }
    HRESULT result = gr_d3d9_swap_chain_configure(device->swap_chain, &complete);
    if (FAILED(result)) {
        gr_d3d9_drop((gr_d3d9_object *)depth);
        return result;
    }
    *parameters = complete;
    start_over(device, depth);
    gr_d3d9_update_screen(device);
    return D3D_OK;
}

static HRESULT WINAPI device_Reset(IDirect3DDevice9Ex *self, D3DPRESENT_PARAMETERS *parameters) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_REQUIRE(device, parameters);
    GR_D3D9_TRY(gr_d3d9_check_can_reset(device));
    if (device->ex) return reset(device, parameters); /* which loses no resource */
    device->needs_reset = true;
    if (device->reset_blockers)
        return GR_D3D9_INVALID(device, "%u default-pool resources or additional swap chains have not been released",
                               device->reset_blockers);
    GR_D3D9_TRY(reset(device, parameters));
    device->needs_reset = false;
    return D3D_OK;
}

static ULONG WINAPI device_AddRef(IDirect3DDevice9Ex *self) { return gr_d3d9_device_retain((gr_d3d9_device *)self); }
static ULONG WINAPI device_Release(IDirect3DDevice9Ex *self) { return gr_d3d9_device_release((gr_d3d9_device *)self); }

static HRESULT WINAPI device_QueryInterface(IDirect3DDevice9Ex *self, REFIID iid, void **out) {
    if (!out) return E_POINTER;
    bool ex = ((gr_d3d9_device *)self)->ex && IsEqualGUID(iid, &IID_IDirect3DDevice9Ex);
    *out = ex || IsEqualGUID(iid, &IID_IUnknown) || IsEqualGUID(iid, &IID_IDirect3DDevice9) ? self : NULL;
    if (!*out) return E_NOINTERFACE;
    device_AddRef(self);
    return S_OK;
}

static HRESULT WINAPI device_TestCooperativeLevel(IDirect3DDevice9Ex *self) {
    GR_D3D9_DEVICE_METHOD(self);
    return gr_d3d9_cooperative_level(device);
}

static UINT WINAPI device_GetAvailableTextureMem(IDirect3DDevice9Ex *self) {
    GR_D3D9_DEVICE_METHOD(self);
    if (device->ex) return VIDEO_MEMORY; /* its video memory is virtual, so resources use none up */
    if (device->video_memory > VIDEO_MEMORY) return 0;
    return (UINT)(VIDEO_MEMORY - device->video_memory) / MEBIBYTE * MEBIBYTE;
}

static HRESULT WINAPI device_EvictManagedResources(IDirect3DDevice9Ex *self) {
    GR_D3D9_DEVICE_METHOD(self);
    device->evictions++;
    return D3D_OK;
}

static HRESULT WINAPI device_GetDirect3D(IDirect3DDevice9Ex *self, IDirect3D9 **out) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_REQUIRE(device, out);
    device->direct3d->references++;
    *out = (IDirect3D9 *)device->direct3d;
    return D3D_OK;
}

static HRESULT WINAPI device_GetDeviceCaps(IDirect3DDevice9Ex *self, D3DCAPS9 *caps) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_REQUIRE(device, caps);
    gr_d3d9_fill_caps(caps, device->creation.DeviceType);
    if (device->state.software_vertices) caps->MaxVertexShaderConst = GR_D3D9_VERTEX_FLOATS;
    return D3D_OK;
}

static HRESULT WINAPI device_GetCreationParameters(IDirect3DDevice9Ex *self, D3DDEVICE_CREATION_PARAMETERS *out) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_REQUIRE(device, out);
    *out = device->creation;
    return D3D_OK;
}

static void add_methods(gr_d3d9_device_methods *methods) {
    methods->QueryInterface = device_QueryInterface;
    methods->AddRef = device_AddRef;
    methods->Release = device_Release;
    methods->TestCooperativeLevel = device_TestCooperativeLevel;
    methods->GetAvailableTextureMem = device_GetAvailableTextureMem;
    methods->EvictManagedResources = device_EvictManagedResources;
    methods->GetDirect3D = device_GetDirect3D;
    methods->GetDeviceCaps = device_GetDeviceCaps;
    methods->GetCreationParameters = device_GetCreationParameters;
    methods->Reset = device_Reset;
    gr_d3d9_add_binding_methods(methods);
    gr_d3d9_add_block_methods(methods);
    gr_d3d9_add_buffer_methods(methods);
    gr_d3d9_add_copy_methods(methods);
    gr_d3d9_add_cursor_methods(methods);
    gr_d3d9_add_declaration_methods(methods);
    gr_d3d9_add_display_methods(methods);
    gr_d3d9_add_draw_methods(methods);
    gr_d3d9_add_ex_methods(methods);
    gr_d3d9_add_light_methods(methods);
    gr_d3d9_add_palette_methods(methods);
    gr_d3d9_add_patch_methods(methods);
    gr_d3d9_add_process_methods(methods);
    gr_d3d9_add_query_methods(methods);
    gr_d3d9_add_shader_methods(methods);
    gr_d3d9_add_state_methods(methods);
    gr_d3d9_add_surface_methods(methods);
    gr_d3d9_add_target_methods(methods);
    gr_d3d9_add_texture_methods(methods);
}

static HRESULT start(gr_d3d9_device *device, D3DPRESENT_PARAMETERS *parameters) {
    GR_D3D9_TRY(gr_d3d9_read_options(device));
    gr_d3d9_platform_start(device->creation.BehaviorFlags);
    gr_error error = {0};
    gr_status status = gr_context_create(&device->direct3d->context_desc, &device->context, &error);
    GR_D3D9_TRY(gr_d3d9_result_of(&device->monitor, status, error.message));
    device->pipeline = gr_d3d9_pipeline_create(device->context);
    device->swap_chain = gr_d3d9_swap_chain_create(device);
    gr_d3d9_hold((gr_d3d9_object *)device->swap_chain);
    if (!device->pipeline || !device->swap_chain) return GR_D3D9_NO_MEMORY(device);
    for (uint32_t i = 0; i < 256; i++)
        device->gamma.red[i] = device->gamma.green[i] = device->gamma.blue[i] = (WORD)(i * 257);
    return reset(device, parameters);
}

HRESULT gr_d3d9_device_create(gr_d3d9_direct3d *direct3d, const D3DDEVICE_CREATION_PARAMETERS *creation,
                              D3DPRESENT_PARAMETERS *parameters, IDirect3DDevice9 **out) {
    gr_d3d9_device *device = calloc(1, sizeof *device);
    if (!device || !gr_d3d9_monitor_init(&device->monitor, creation->BehaviorFlags & D3DCREATE_MULTITHREADED)) {
        free(device);
        return GR_D3D9_NO_MEMORY(direct3d);
    }
    add_methods(&device->methods);
    device->com.lpVtbl = &device->methods;
    atomic_init(&device->references, 1);
    device->monitor.function = direct3d->monitor.function;
    device->direct3d = direct3d;
    device->creation = *creation;
    device->ex = direct3d->ex;
    HRESULT result = start(device, parameters);
    if (SUCCEEDED(result)) result = gr_d3d9_trace_inherit(device);
    if (FAILED(result)) {
        memcpy(direct3d->monitor.message, device->monitor.message, sizeof device->monitor.message);
        if (direct3d->monitor.log) gr_d3d9_log_refusal(direct3d->monitor.log, device->monitor.message);
        destroy(device);
        return result;
    }
    direct3d->references++;
    *out = (IDirect3DDevice9 *)device;
    return D3D_OK;
}

HRESULT gr_d3d9_check_handle(gr_d3d9_device *device, const HANDLE *shared, D3DPOOL pool) {
    if (!shared) return D3D_OK;
    if (!device->ex) return GR_D3D9_REFUSE(device, E_NOTIMPL, "shared handles need Direct3D 9Ex");
    if (pool == D3DPOOL_DEFAULT) return GR_D3D9_MISSING(device, "sharing resources between devices");
    if (pool == D3DPOOL_SYSTEMMEM) return D3D_OK;
    return GR_D3D9_INVALID(device, "a shared handle needs D3DPOOL_SYSTEMMEM");
}

HRESULT gr_d3d9_check_pool(gr_d3d9_device *device, D3DPOOL pool, DWORD usage) {
    if (pool > D3DPOOL_SCRATCH) return GR_D3D9_INVALID(device, "%u is not a pool", pool);
    if (device->ex && pool == D3DPOOL_MANAGED) return GR_D3D9_INVALID(device, "Direct3D 9Ex has no D3DPOOL_MANAGED");
    if (usage & D3DUSAGE_DYNAMIC && (pool == D3DPOOL_MANAGED || pool == D3DPOOL_SCRATCH))
        return GR_D3D9_INVALID(device, "D3DUSAGE_DYNAMIC needs D3DPOOL_DEFAULT or D3DPOOL_SYSTEMMEM");
    return D3D_OK;
}

const char *gr_d3d9_device_message(IDirect3DDevice9 *device) { return ((gr_d3d9_device *)device)->monitor.message; }
gr_context *gr_d3d9_device_context(IDirect3DDevice9 *device) { return ((gr_d3d9_device *)device)->context; }
