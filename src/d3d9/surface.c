#include "d3d9/surface.h"

#include "base/memory.h"

#include <stdlib.h>

typedef struct lone_surface {
    gr_d3d9_surface surface;
    gr_d3d9_image image;
} lone_surface;

/* Starts a method: names the object `surface` and takes its device's lock. */
#define ENTER(self)                                                                                                    \
    gr_d3d9_surface *surface = (gr_d3d9_surface *)(self);                                                              \
    GR_D3D9_ENTER(surface->object.device)

HRESULT gr_d3d9_surface_describe(const gr_d3d9_surface *surface, D3DSURFACE_DESC *desc) {
    GR_D3D9_REQUIRE(surface->object.device, desc);
    const gr_d3d9_image_desc *image = &surface->level.image->desc;
    gr_box size = gr_d3d9_level_extent(surface->level);
    *desc = (D3DSURFACE_DESC){image->format,      D3DRTYPE_SURFACE, image->usage, image->pool,
                              image->multisample, image->quality,   size.width,   size.height};
    return D3D_OK;
}

HRESULT gr_d3d9_volume_describe(const gr_d3d9_surface *volume, D3DVOLUME_DESC *desc) {
    GR_D3D9_REQUIRE(volume->object.device, desc);
    const gr_d3d9_image_desc *image = &volume->level.image->desc;
    gr_box size = gr_d3d9_level_extent(volume->level);
    *desc = (D3DVOLUME_DESC){image->format, D3DRTYPE_VOLUME, image->usage, image->pool,
                             size.width,    size.height,     size.depth};
    return D3D_OK;
}

gr_d3d9_bound_target gr_d3d9_surface_as_target(const gr_d3d9_surface *surface) {
    const gr_d3d9_image *image = surface->level.image;
    gr_box size = gr_d3d9_level_extent(surface->level);
    return (gr_d3d9_bound_target){
        .attachment = {image->texture, surface->level.level, surface->level.face},
        .format = image->desc.format,
        .width = size.width,
        .height = size.height,
        .multisample = image->desc.multisample,
        .quality = image->desc.quality,
        .srgb = image->format->flags & GR_D3D9_FORMAT_SRGB_WRITE,
        .stencil = image->format->flags & GR_D3D9_FORMAT_STENCIL,
    };
}

static HRESULT get_container(gr_d3d9_surface *surface, REFIID iid, void **out) {
    if (surface->container) return gr_d3d9_QueryInterface(surface->container, iid, out);
    IDirect3DDevice9Ex *device = &surface->object.device->com;
    return device->lpVtbl->QueryInterface(device, iid, out);
}

static HRESULT WINAPI surface_GetContainer(IDirect3DSurface9 *self, REFIID iid, void **out) {
    ENTER(self);
    return get_container(surface, iid, out);
}

static HRESULT WINAPI surface_GetDesc(IDirect3DSurface9 *self, D3DSURFACE_DESC *desc) {
    ENTER(self);
    return gr_d3d9_surface_describe(surface, desc);
}

static HRESULT WINAPI surface_LockRect(IDirect3DSurface9 *self, D3DLOCKED_RECT *locked, const RECT *rect, DWORD flags) {
    ENTER(self);
    return gr_d3d9_surface_lock(surface, locked, rect, flags);
}

static HRESULT WINAPI surface_UnlockRect(IDirect3DSurface9 *self) {
    ENTER(self);
    return gr_d3d9_surface_unlock(surface, surface->level.image->desc.type == D3DRTYPE_TEXTURE);
}

static HRESULT WINAPI surface_GetDC(IDirect3DSurface9 *self, HDC *dc) {
    ENTER(self);
    return gr_d3d9_surface_get_dc(surface, dc);
}

static HRESULT WINAPI surface_ReleaseDC(IDirect3DSurface9 *self, HDC dc) {
    ENTER(self);
    return gr_d3d9_surface_release_dc(surface, dc);
}

static HRESULT WINAPI volume_GetContainer(IDirect3DVolume9 *self, REFIID iid, void **out) {
    ENTER(self);
    return get_container(surface, iid, out);
}

static HRESULT WINAPI volume_GetDesc(IDirect3DVolume9 *self, D3DVOLUME_DESC *desc) {
    ENTER(self);
    return gr_d3d9_volume_describe(surface, desc);
}

static HRESULT WINAPI volume_LockBox(IDirect3DVolume9 *self, D3DLOCKED_BOX *locked, const D3DBOX *box, DWORD flags) {
    ENTER(self);
    return gr_d3d9_volume_lock(surface, locked, box, flags);
}

static HRESULT WINAPI volume_UnlockBox(IDirect3DVolume9 *self) {
    ENTER(self);
    return gr_d3d9_surface_unlock(surface, false);
}

void gr_d3d9_surface_finish(gr_d3d9_surface *surface) {
    if (surface->object.owner != &surface->object) gr_d3d9_announce_end(surface->object.device->direct3d, surface);
    gr_d3d9_free_all_private_data(&surface->object);
    if (surface->dc.handle) gr_d3d9_platform_destroy_dc(surface->dc);
    gr_aligned_free(surface->staging);
}

static void destroy_lone(gr_d3d9_object *object) {
    lone_surface *lone = (lone_surface *)object;
    gr_d3d9_surface_finish(&lone->surface);
    gr_d3d9_image_free(&lone->image);
    free(lone);
}

GR_D3D9_RESOURCE_METHODS(surface, IDirect3DSurface9)
GR_D3D9_DATA_METHODS(volume, IDirect3DVolume9)

static const IDirect3DSurface9Vtbl surface_methods = {
    GR_D3D9_RESOURCE_SLOTS(surface), .GetContainer = surface_GetContainer, .GetDesc = surface_GetDesc,
    .LockRect = surface_LockRect,    .UnlockRect = surface_UnlockRect,     .GetDC = surface_GetDC,
    .ReleaseDC = surface_ReleaseDC,
};
static const IDirect3DVolume9Vtbl volume_methods = {
    GR_D3D9_DATA_SLOTS(volume), .GetContainer = volume_GetContainer, .GetDesc = volume_GetDesc,
    .LockBox = volume_LockBox,  .UnlockBox = volume_UnlockBox,
};

/* A level of a texture is never destroyed alone. */
static const gr_d3d9_class surface_class = {
    &surface_methods, {&IID_IDirect3DResource9, &IID_IDirect3DSurface9}, D3DRTYPE_SURFACE, destroy_lone};
static const gr_d3d9_class volume_class = {&volume_methods, {&IID_IDirect3DVolume9}, D3DRTYPE_VOLUME, NULL};

void gr_d3d9_surface_init(gr_d3d9_surface *surface, gr_d3d9_object *texture, gr_d3d9_level level) {
    *surface = (gr_d3d9_surface){.level = level, .container = texture};
    bool is_volume = level.image->desc.type == D3DRTYPE_VOLUMETEXTURE;
    gr_d3d9_object_init(&surface->object, is_volume ? &volume_class : &surface_class, texture->device);
    surface->object.owner = texture;
}

HRESULT gr_d3d9_surface_create(gr_d3d9_device *device, const gr_d3d9_image_desc *desc, gr_d3d9_surface **out) {
    lone_surface *lone = calloc(1, sizeof *lone);
    if (!lone) return GR_D3D9_NO_MEMORY(device);
    HRESULT result = gr_d3d9_image_init(&lone->image, device, desc);
    if (FAILED(result)) {
        free(lone);
        return result;
    }
    gr_d3d9_object_init(&lone->surface.object, &surface_class, device);
    lone->surface.object.blocks_reset = desc->pool == D3DPOOL_DEFAULT;
    lone->surface.level.image = &lone->image;
    *out = &lone->surface;
    return D3D_OK;
}

static HRESULT create_for_program(gr_d3d9_device *device, gr_d3d9_image_desc desc, IDirect3DSurface9 **out,
                                  const HANDLE *shared) {
    GR_D3D9_REQUIRE(device, out);
    *out = NULL;
    GR_D3D9_TRY(gr_d3d9_check_handle(device, shared, desc.pool));
    desc.user_memory = shared ? *shared : NULL;
    desc.type = D3DRTYPE_SURFACE;
    desc.depth = desc.levels = 1;
    gr_d3d9_surface *surface = NULL;
    GR_D3D9_TRY(gr_d3d9_surface_create(device, &desc, &surface));
    *out = gr_d3d9_share(&surface->object);
    return D3D_OK;
}

/* The usages that the Ex methods can add. Nothing outside the process can read a surface, so each is met. */
static HRESULT check_extra_usage(gr_d3d9_device *device, DWORD usage) {
    const DWORD allowed = D3DUSAGE_RESTRICTED_CONTENT | D3DUSAGE_RESTRICT_SHARED_RESOURCE |
                          D3DUSAGE_RESTRICT_SHARED_RESOURCE_DRIVER | D3DUSAGE_NONSECURE;
    if (!(usage & ~allowed)) return D3D_OK;
    return GR_D3D9_INVALID(device, "the usage is %#x; only the RESTRICT and NONSECURE flags can be added", (UINT)usage);
}

static gr_d3d9_image_desc attachment_desc(UINT width, UINT height, D3DFORMAT format, D3DMULTISAMPLE_TYPE multisample,
                                          DWORD quality, DWORD usage, bool lockable) {
    return (gr_d3d9_image_desc){.width = width,
                                .height = height,
                                .usage = usage,
                                .format = format,
                                .multisample = multisample,
                                .quality = quality,
                                .lockable = lockable};
}

static HRESULT WINAPI device_CreateRenderTarget(IDirect3DDevice9Ex *self, UINT width, UINT height, D3DFORMAT format,
                                                D3DMULTISAMPLE_TYPE multisample, DWORD quality, BOOL lockable,
                                                IDirect3DSurface9 **out, HANDLE *shared) {
    GR_D3D9_DEVICE_METHOD(self);
    return create_for_program(
        device, attachment_desc(width, height, format, multisample, quality, D3DUSAGE_RENDERTARGET, lockable), out,
        shared);
}

static HRESULT WINAPI device_CreateRenderTargetEx(IDirect3DDevice9Ex *self, UINT width, UINT height, D3DFORMAT format,
                                                  D3DMULTISAMPLE_TYPE multisample, DWORD quality, BOOL lockable,
                                                  IDirect3DSurface9 **out, HANDLE *shared, DWORD usage) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_TRY(check_extra_usage(device, usage));
    usage |= D3DUSAGE_RENDERTARGET;
    return create_for_program(device, attachment_desc(width, height, format, multisample, quality, usage, lockable),
                              out, shared);
}

static HRESULT WINAPI device_CreateDepthStencilSurface(IDirect3DDevice9Ex *self, UINT width, UINT height,
                                                       D3DFORMAT format, D3DMULTISAMPLE_TYPE multisample, DWORD quality,
                                                       BOOL discard, IDirect3DSurface9 **out, HANDLE *shared) {
    GR_D3D9_DEVICE_METHOD(self);
    (void)discard; /* contents that may be lost are kept */
    return create_for_program(
        device, attachment_desc(width, height, format, multisample, quality, D3DUSAGE_DEPTHSTENCIL, false), out,
        shared);
}

static HRESULT WINAPI device_CreateDepthStencilSurfaceEx(IDirect3DDevice9Ex *self, UINT width, UINT height,
                                                         D3DFORMAT format, D3DMULTISAMPLE_TYPE multisample,
                                                         DWORD quality, BOOL discard, IDirect3DSurface9 **out,
                                                         HANDLE *shared, DWORD usage) {
    GR_D3D9_DEVICE_METHOD(self);
    (void)discard;
    GR_D3D9_TRY(check_extra_usage(device, usage));
    usage |= D3DUSAGE_DEPTHSTENCIL;
    return create_for_program(device, attachment_desc(width, height, format, multisample, quality, usage, false), out,
                              shared);
}

static HRESULT WINAPI device_CreateOffscreenPlainSurface(IDirect3DDevice9Ex *self, UINT width, UINT height,
                                                         D3DFORMAT format, D3DPOOL pool, IDirect3DSurface9 **out,
                                                         HANDLE *shared) {
    GR_D3D9_DEVICE_METHOD(self);
    gr_d3d9_image_desc desc = {.width = width, .height = height, .format = format, .pool = pool, .lockable = true};
    return create_for_program(device, desc, out, shared);
}

static HRESULT WINAPI device_CreateOffscreenPlainSurfaceEx(IDirect3DDevice9Ex *self, UINT width, UINT height,
                                                           D3DFORMAT format, D3DPOOL pool, IDirect3DSurface9 **out,
                                                           HANDLE *shared, DWORD usage) {
    GR_D3D9_DEVICE_METHOD(self);
    if (out) *out = NULL; /* unlike the other two, even for a wrong usage */
    GR_D3D9_TRY(check_extra_usage(device, usage));
    gr_d3d9_image_desc desc = {
        .width = width, .height = height, .usage = usage, .format = format, .pool = pool, .lockable = true};
    return create_for_program(device, desc, out, shared);
}

void gr_d3d9_add_surface_methods(gr_d3d9_device_methods *methods) {
    methods->CreateRenderTarget = device_CreateRenderTarget;
    methods->CreateDepthStencilSurface = device_CreateDepthStencilSurface;
    methods->CreateOffscreenPlainSurface = device_CreateOffscreenPlainSurface;
    methods->CreateRenderTargetEx = device_CreateRenderTargetEx;
    methods->CreateDepthStencilSurfaceEx = device_CreateDepthStencilSurfaceEx;
    methods->CreateOffscreenPlainSurfaceEx = device_CreateOffscreenPlainSurfaceEx;
}
