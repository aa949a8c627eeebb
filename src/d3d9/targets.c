/* Binding and clearing render targets and the depth-stencil surface. State blocks cover neither. */
#include "base/fpmode.h"
#include "d3d9/surface.h"
#include "d3d9/texture.h"

static gr_d3d9_bound_target *bound_target(gr_d3d9_state *state, uint32_t index) {
    return index == GR_D3D9_DEPTH_ATTACHMENT ? &state->depth : &state->targets[index];
}

void gr_d3d9_attach(gr_d3d9_device *device, uint32_t index, gr_d3d9_surface *surface) {
    gr_d3d9_surface *old = device->attachments[index];
    if (old) gr_d3d9_image_expire_mips(old->level.image); /* they catch up with the drawing when it ends */
    device->attachments[index] = surface;
    *bound_target(&device->state, index) = surface ? gr_d3d9_surface_as_target(surface) : (gr_d3d9_bound_target){0};
    device->state.dirty |= GR_D3D9_DIRTY_TARGETS;
    gr_d3d9_hold((gr_d3d9_object *)surface);
    gr_d3d9_drop((gr_d3d9_object *)old);
}

void gr_d3d9_attach_first(gr_d3d9_device *device, gr_d3d9_surface *surface) {
    gr_d3d9_state *state = &device->state;
    gr_d3d9_attach(device, 0, surface);
    uint32_t width = state->targets[0].width, height = state->targets[0].height;
    state->viewport = (D3DVIEWPORT9){0, 0, width, height, 0.0f, 1.0f};
    state->scissor = (RECT){0, 0, (LONG)width, (LONG)height};
    state->dirty |= GR_D3D9_DIRTY_VIEWPORT;
}

static HRESULT check_index(gr_d3d9_device *device, DWORD index) {
    if (index < GR_D3D9_TARGETS) return D3D_OK;
    return GR_D3D9_INVALID(device, "the index is %u; use 0 to %d", (UINT)index, GR_D3D9_TARGETS - 1);
}

static HRESULT check_usage(gr_d3d9_device *device, const gr_d3d9_surface *surface, DWORD usage, const char *name) {
    GR_D3D9_TRY(gr_d3d9_check_device(device, surface));
    if (!surface || surface->level.image->desc.usage & usage) return D3D_OK;
    return GR_D3D9_INVALID(device, "the surface was made without %s", name);
}

static HRESULT WINAPI device_SetRenderTarget(IDirect3DDevice9Ex *self, DWORD index, IDirect3DSurface9 *target) {
    GR_D3D9_DEVICE_METHOD(self);
    gr_d3d9_surface *surface = (gr_d3d9_surface *)target;
    GR_D3D9_TRY(check_index(device, index));
    GR_D3D9_TRY(check_usage(device, surface, D3DUSAGE_RENDERTARGET, "D3DUSAGE_RENDERTARGET"));
    if (index == 0 && !surface) return GR_D3D9_INVALID(device, "render target 0 cannot be NULL");
    if (index == 0)
        gr_d3d9_attach_first(device, surface);
    else
        gr_d3d9_attach(device, index, surface);
    return D3D_OK;
}

static HRESULT WINAPI device_SetDepthStencilSurface(IDirect3DDevice9Ex *self, IDirect3DSurface9 *depth) {
    GR_D3D9_DEVICE_METHOD(self);
    gr_d3d9_surface *surface = (gr_d3d9_surface *)depth;
    GR_D3D9_TRY(check_usage(device, surface, D3DUSAGE_DEPTHSTENCIL, "D3DUSAGE_DEPTHSTENCIL"));
    gr_d3d9_attach(device, GR_D3D9_DEPTH_ATTACHMENT, surface);
    return D3D_OK;
}

static HRESULT get_attachment(gr_d3d9_device *device, uint32_t index, IDirect3DSurface9 **out) {
    GR_D3D9_REQUIRE(device, out);
    *out = gr_d3d9_share((gr_d3d9_object *)device->attachments[index]);
    return *out ? D3D_OK : D3DERR_NOTFOUND;
}

static HRESULT WINAPI device_GetRenderTarget(IDirect3DDevice9Ex *self, DWORD index, IDirect3DSurface9 **out) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_TRY(check_index(device, index));
    return get_attachment(device, index, out);
}

static HRESULT WINAPI device_GetDepthStencilSurface(IDirect3DDevice9Ex *self, IDirect3DSurface9 **out) {
    GR_D3D9_DEVICE_METHOD(self);
    return get_attachment(device, GR_D3D9_DEPTH_ATTACHMENT, out);
}

gr_color gr_d3d9_clear_color(D3DCOLOR color) {
    gr_fpmode mode = gr_fpmode_enter();
    volatile D3DCOLOR packed = color; /* with `unpacked`, keeps the divisions between the two calls */
    gr_color channels;
    gr_d3d9_unpack_color(packed, channels.f);
    volatile gr_color unpacked = channels;
    gr_fpmode_leave(mode);
    return unpacked;
}

typedef struct area {
    int64_t left, top, right, bottom;
} area;

static area intersect(area a, area b) {
    return (area){a.left > b.left ? a.left : b.left, a.top > b.top ? a.top : b.top,
                  a.right < b.right ? a.right : b.right, a.bottom < b.bottom ? a.bottom : b.bottom};
}

/* One at a time, since attachments may differ in size. */
static HRESULT clear_attachment(gr_d3d9_device *device, const gr_d3d9_bound_target *target, gr_clear_desc desc,
                                area limit) {
    area part = intersect(limit, (area){0, 0, target->width, target->height});
    if (!target->attachment.texture.id || part.left >= part.right || part.top >= part.bottom) return D3D_OK;
    gr_rect rect = {(int32_t)part.left, (int32_t)part.top, (uint32_t)(part.right - part.left),
                    (uint32_t)(part.bottom - part.top)};
    desc.rect = rect.width == target->width && rect.height == target->height ? NULL : &rect;
    if (desc.planes == GR_CLEAR_COLOR) {
        desc.framebuffer.color[0] = target->attachment;
        desc.framebuffer.srgb_mask = target->srgb && device->state.render[D3DRS_SRGBWRITEENABLE];
    } else {
        desc.framebuffer.depth = target->attachment;
    }
    return gr_d3d9_core(device, gr_clear(device->context, &desc));
}

static HRESULT clear_area(gr_d3d9_device *device, DWORD flags, gr_clear_desc desc, area limit) {
    const gr_d3d9_state *state = &device->state;
    desc.planes = GR_CLEAR_COLOR;
    for (uint32_t i = 0; flags & D3DCLEAR_TARGET && i < GR_D3D9_TARGETS; i++)
        GR_D3D9_TRY(clear_attachment(device, &state->targets[i], desc, limit));
    desc.planes = (flags & D3DCLEAR_ZBUFFER ? GR_CLEAR_DEPTH : 0) |
                  (flags & D3DCLEAR_STENCIL && state->depth.stencil ? GR_CLEAR_STENCIL : 0);
    if (!desc.planes) return D3D_OK;
    const gr_d3d9_bound_target *first = &state->targets[0];
    if (first->attachment.texture.id && gr_d3d9_sample_count(first) != gr_d3d9_sample_count(&state->depth))
        return GR_D3D9_REFUSE(device, D3D_OK, "depth was left alone: it has %u samples, and render target 0 has %u",
                              gr_d3d9_sample_count(&state->depth), gr_d3d9_sample_count(first));
    return clear_attachment(device, &state->depth, desc, limit);
}

/* The viewport and the scissor test limit a clear; write masks do not. */
static HRESULT WINAPI device_Clear(IDirect3DDevice9Ex *self, DWORD count, const D3DRECT *rects, DWORD flags,
                                   D3DCOLOR color, float depth, DWORD stencil) {
    GR_D3D9_DEVICE_METHOD(self);
    const gr_d3d9_state *state = &device->state;
    if (flags & (D3DCLEAR_ZBUFFER | D3DCLEAR_STENCIL) && !device->attachments[GR_D3D9_DEPTH_ATTACHMENT])
        return GR_D3D9_INVALID(device, "there is no depth-stencil surface");
    const D3DVIEWPORT9 *viewport = &state->viewport;
    area limit = {viewport->X, viewport->Y, (int64_t)viewport->X + viewport->Width,
                  (int64_t)viewport->Y + viewport->Height};
    const RECT *scissor = &state->scissor;
    if (state->render[D3DRS_SCISSORTESTENABLE])
        limit = intersect(limit, (area){scissor->left, scissor->top, scissor->right, scissor->bottom});
    gr_clear_desc desc = {.color = gr_d3d9_clear_color(color), .depth = depth, .stencil = (uint8_t)stencil};
    if (!rects) return clear_area(device, flags, desc, limit);
    for (const D3DRECT *rect = rects; rect < rects + count; rect++)
        GR_D3D9_TRY(clear_area(device, flags, desc, intersect(limit, (area){rect->x1, rect->y1, rect->x2, rect->y2})));
    return D3D_OK;
}

/* Drivers report no error, so each failure only leaves a message. */
HRESULT gr_d3d9_resolve_depth(gr_d3d9_device *device) {
    const gr_d3d9_surface *depth = device->attachments[GR_D3D9_DEPTH_ATTACHMENT];
    gr_d3d9_texture *texture = (gr_d3d9_texture *)device->bound[GR_D3D9_BIND_TEXTURE];
    if (!depth) return GR_D3D9_REFUSE(device, D3D_OK, "RESZ: there is no depth-stencil surface");
    if (!texture || !(texture->image.desc.usage & D3DUSAGE_DEPTHSTENCIL))
        return GR_D3D9_REFUSE(device, D3D_OK, "RESZ: sampler 0 has no depth texture");
    gr_d3d9_level to = {.image = &texture->image};
    gr_box box = gr_d3d9_level_extent(depth->level), room = gr_d3d9_level_extent(to);
    if (box.width != room.width || box.height != room.height)
        return GR_D3D9_REFUSE(device, D3D_OK, "RESZ: the depth-stencil surface is %ux%u, and the texture %ux%u",
                              box.width, box.height, room.width, room.height);
    gr_blit_desc desc = {.source = gr_d3d9_level_region(depth->level, box),
                         .destination = gr_d3d9_level_region(to, box)};
    return gr_d3d9_core(device, gr_blit(device->context, &desc));
}

void gr_d3d9_add_target_methods(gr_d3d9_device_methods *methods) {
    methods->SetRenderTarget = device_SetRenderTarget;
    methods->SetDepthStencilSurface = device_SetDepthStencilSurface;
    methods->GetRenderTarget = device_GetRenderTarget;
    methods->GetDepthStencilSurface = device_GetDepthStencilSurface;
    methods->Clear = device_Clear;
}
