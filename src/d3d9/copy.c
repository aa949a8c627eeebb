/* Copying between surfaces and textures, and filling them. */
#include "base/box.h"
#include "d3d9/texture.h"

static HRESULT check_pair(gr_d3d9_device *device, const void *source, const void *destination) {
    GR_D3D9_REQUIRE(device, source);
    GR_D3D9_REQUIRE(device, destination);
    GR_D3D9_TRY(gr_d3d9_check_device(device, source));
    return gr_d3d9_check_device(device, destination);
}

static HRESULT check_surfaces(gr_d3d9_device *device, const gr_d3d9_surface *from, const gr_d3d9_surface *to) {
    GR_D3D9_TRY(check_pair(device, from, to));
    return from->locked || to->locked ? GR_D3D9_INVALID(device, "a surface is locked") : D3D_OK;
}

static HRESULT check_pools(const gr_d3d9_image *from, D3DPOOL from_pool, const gr_d3d9_image *to, D3DPOOL to_pool) {
    static const char *const names[] = {"DEFAULT", "MANAGED", "SYSTEMMEM", "SCRATCH"};
    if (from->desc.pool == from_pool && to->desc.pool == to_pool) return D3D_OK;
    return GR_D3D9_INVALID(from->device, "it copies from D3DPOOL_%s to D3DPOOL_%s, not from %s to %s", names[from_pool],
                           names[to_pool], names[from->desc.pool], names[to->desc.pool]);
}

static HRESULT check_plain_copy(const gr_d3d9_image *from, const gr_d3d9_image *to) {
    if (from->format != to->format)
        return GR_D3D9_INVALID(from->device, "the formats differ: %s and %s", from->format->name, to->format->name);
    if (from->desc.multisample || to->desc.multisample)
        return GR_D3D9_INVALID(from->device, "a surface is multisampled");
    return D3D_OK;
}

static HRESULT check_box(gr_d3d9_level level, gr_box box, const char *name) {
    if (gr_d3d9_level_has_box(level, box)) return D3D_OK;
    return GR_D3D9_INVALID(level.image->device, "the %s area is empty, leaves the surface or cuts a block", name);
}

static HRESULT copy_from_memory(gr_d3d9_level from, gr_box from_box, gr_d3d9_level to, gr_box to_box) {
    return gr_d3d9_level_store(to, to_box, gr_d3d9_level_address(from, from_box), gr_d3d9_level_pitch(from));
}

static HRESULT blit(gr_region source, gr_d3d9_level to, gr_box box, gr_filter filter) {
    gr_d3d9_image *image = to.image;
    if (!image->texture.id) return D3D_OK; /* the NULL format */
    gr_d3d9_image_expire_mips(image);
    gr_blit_desc desc = {.source = source, .destination = gr_d3d9_level_region(to, box), .filter = filter};
    return gr_d3d9_core(image->device, gr_blit(image->device->context, &desc));
}

static HRESULT WINAPI device_UpdateSurface(IDirect3DDevice9Ex *self, IDirect3DSurface9 *source, const RECT *rect,
                                           IDirect3DSurface9 *destination, const POINT *point) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_TRY(check_surfaces(device, (gr_d3d9_surface *)source, (gr_d3d9_surface *)destination));
    gr_d3d9_level from = ((gr_d3d9_surface *)source)->level, to = ((gr_d3d9_surface *)destination)->level;
    GR_D3D9_TRY(check_pools(from.image, D3DPOOL_SYSTEMMEM, to.image, D3DPOOL_DEFAULT));
    GR_D3D9_TRY(check_plain_copy(from.image, to.image));
    if (to.image->format->flags & GR_D3D9_FORMAT_DEPTH && !to.image->desc.lockable)
        return GR_D3D9_INVALID(device, "the destination holds depth and is not lockable");
    gr_box from_box = gr_d3d9_box_of_rect(from, rect), to_box = from_box;
    to_box.x = point ? (uint32_t)point->x : 0;
    to_box.y = point ? (uint32_t)point->y : 0;
    GR_D3D9_TRY(check_box(from, from_box, "source"));
    GR_D3D9_TRY(check_box(to, to_box, "destination"));
    return copy_from_memory(from, from_box, to, to_box);
}

static uint32_t clip_length(uint32_t start, uint32_t length, uint32_t size) {
    return start < size ? gr_min_u32(length, size - start) : 0;
}

static bool needs_conversion(const gr_d3d9_image *from, const gr_d3d9_image *to) {
    return from->format != to->format && !to->memory && gr_d3d9_format_converts(from->format, to->format);
}

static HRESULT update_box(gr_d3d9_level from, gr_d3d9_level to, gr_box box) {
    if (!needs_conversion(from.image, to.image)) return copy_from_memory(from, box, to, box);
    GR_D3D9_TRY(gr_d3d9_image_prepare(from.image));
    return blit(gr_d3d9_level_region(from, box), to, box, GR_FILTER_NEAREST);
}

static HRESULT update_level(gr_d3d9_level from, gr_d3d9_level to) {
    const gr_d3d9_dirty_region *region = &from.image->dirty[from.face];
    gr_box size = gr_d3d9_level_extent(to);
    for (uint32_t i = 0; i < region->count; i++) {
        gr_box box = gr_d3d9_level_cover(from, region->boxes[i]);
        box.width = clip_length(box.x, box.width, size.width);
        box.height = clip_length(box.y, box.height, size.height);
        box.depth = clip_length(box.z, box.depth, size.depth);
        if (gr_d3d9_level_has_box(to, box)) GR_D3D9_TRY(update_box(from, to, box));
    }
    return D3D_OK;
}

static uint32_t longest_side(gr_d3d9_image *image, uint32_t level) {
    gr_box size = gr_d3d9_level_extent((gr_d3d9_level){image, 0, level});
    return gr_max_u32(gr_max_u32(size.width, size.height), size.depth);
}

/* Windows accepts textures that do not match. It starts at the first source level that is not too large, and
 * copies what fits. Drivers differ over unequal formats; this converts them where it can, as AMD's does. */
static HRESULT WINAPI device_UpdateTexture(IDirect3DDevice9Ex *self, IDirect3DBaseTexture9 *source,
                                           IDirect3DBaseTexture9 *destination) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_TRY(check_pair(device, source, destination));
    gr_d3d9_image *from = &((gr_d3d9_texture *)source)->image, *to = &((gr_d3d9_texture *)destination)->image;
    GR_D3D9_TRY(check_pools(from, D3DPOOL_SYSTEMMEM, to, D3DPOOL_DEFAULT));
    if (from->desc.type != to->desc.type) return GR_D3D9_INVALID(device, "the textures are of different types");
    bool same_blocks =
        from->format->block_bytes == to->format->block_bytes && from->format->block_width == to->format->block_width;
    if (!same_blocks && !needs_conversion(from, to))
        return GR_D3D9_INVALID(device, "%s cannot be converted to %s", from->format->name, to->format->name);
    uint32_t skipped = 0;
    while (skipped + 1 < from->desc.levels && longest_side(from, skipped) > longest_side(to, 0)) skipped++;
    uint32_t levels = gr_min_u32(from->desc.levels - skipped, to->desc.levels);
    for (uint32_t face = 0; face < from->faces; face++) {
        for (uint32_t i = 0; i < levels; i++)
            GR_D3D9_TRY(update_level((gr_d3d9_level){from, face, skipped + i}, (gr_d3d9_level){to, face, i}));
        from->dirty[face].count = 0;
    }
    return D3D_OK;
}

static HRESULT WINAPI device_GetRenderTargetData(IDirect3DDevice9Ex *self, IDirect3DSurface9 *source,
                                                 IDirect3DSurface9 *destination) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_TRY(check_pair(device, source, destination));
    gr_d3d9_level from = ((gr_d3d9_surface *)source)->level, to = ((gr_d3d9_surface *)destination)->level;
    GR_D3D9_TRY(check_pools(from.image, D3DPOOL_DEFAULT, to.image, D3DPOOL_SYSTEMMEM));
    GR_D3D9_TRY(check_plain_copy(from.image, to.image));
    gr_box box = gr_d3d9_level_extent(from);
    if (!gr_same_size(box, gr_d3d9_level_extent(to))) return GR_D3D9_INVALID(device, "the sizes differ");
    if (from.image->format->decode || !from.image->texture.id)
        return GR_D3D9_INVALID(device, "a %s surface cannot be read", from.image->format->name);
    gr_region region = gr_d3d9_level_region(from, box);
    gr_status status =
        gr_texture_read(device->context, &region, gr_d3d9_level_address(to, box), gr_d3d9_level_pitch(to));
    GR_D3D9_TRY(gr_d3d9_core(device, status));
    return gr_d3d9_level_touch(to, box, true);
}

static bool is_offscreen_plain(const gr_d3d9_image *image) {
    return image->desc.type == D3DRTYPE_SURFACE && image->desc.pool == D3DPOOL_DEFAULT &&
           !(image->desc.usage & (D3DUSAGE_RENDERTARGET | D3DUSAGE_DEPTHSTENCIL));
}

static HRESULT check_depth_stretch(gr_d3d9_level from, gr_box from_box, gr_d3d9_level to, gr_box to_box) {
    gr_d3d9_device *device = from.image->device;
    if (from.image->format->stored != to.image->format->stored || to.image->memory)
        return GR_D3D9_INVALID(device, "depth goes only to a depth-stencil surface of the same format");
    if (device->in_scene) return GR_D3D9_INVALID(device, "depth cannot be copied inside a scene");
    if (!gr_same_size(from_box, to_box) || !gr_same_size(from_box, gr_d3d9_level_extent(from)) ||
        !gr_same_size(to_box, gr_d3d9_level_extent(to)))
        return GR_D3D9_INVALID(device, "depth is only copied whole, between surfaces of one size");
    return D3D_OK;
}

static HRESULT check_stretch(gr_d3d9_level from, gr_box from_box, gr_d3d9_level to, gr_box to_box) {
    gr_d3d9_device *device = from.image->device;
    const gr_d3d9_format *from_format = from.image->format, *to_format = to.image->format;
    GR_D3D9_TRY(check_pools(from.image, D3DPOOL_DEFAULT, to.image, D3DPOOL_DEFAULT));
    GR_D3D9_TRY(check_box(from, from_box, "source"));
    GR_D3D9_TRY(check_box(to, to_box, "destination"));
    if ((from_format->flags | to_format->flags) & GR_D3D9_FORMAT_DEPTH)
        return check_depth_stretch(from, from_box, to, to_box);
    bool plain_copy = is_offscreen_plain(from.image) && is_offscreen_plain(to.image) && gr_same_size(from_box, to_box);
    if (!(to.image->desc.usage & D3DUSAGE_RENDERTARGET) && !plain_copy)
        return GR_D3D9_INVALID(device, "the destination must be a render target, unless both surfaces are off-screen "
                                       "plain and nothing is stretched");
    if (!gr_d3d9_format_converts(from_format, to_format))
        return GR_D3D9_INVALID(device, "%s cannot be converted to %s", from_format->name, to_format->name);
    return D3D_OK;
}

static HRESULT WINAPI device_StretchRect(IDirect3DDevice9Ex *self, IDirect3DSurface9 *source, const RECT *source_rect,
                                         IDirect3DSurface9 *destination, const RECT *destination_rect,
                                         D3DTEXTUREFILTERTYPE filter) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_TRY(check_surfaces(device, (gr_d3d9_surface *)source, (gr_d3d9_surface *)destination));
    if (source == destination) return GR_D3D9_INVALID(device, "the source is also the destination");
    if (filter > D3DTEXF_LINEAR) return GR_D3D9_INVALID(device, "the filter is %u; use NONE, POINT or LINEAR", filter);
    gr_d3d9_level from = ((gr_d3d9_surface *)source)->level, to = ((gr_d3d9_surface *)destination)->level;
    gr_box from_box = gr_d3d9_box_of_rect(from, source_rect), to_box = gr_d3d9_box_of_rect(to, destination_rect);
    GR_D3D9_TRY(check_stretch(from, from_box, to, to_box));
    if (to.image->memory && to.image->texture.id) return copy_from_memory(from, from_box, to, to_box);
    if (from.image->format->decode) GR_D3D9_TRY(gr_d3d9_image_prepare(from.image));
    bool linear = filter == D3DTEXF_LINEAR && !gr_same_size(from_box, to_box);
    return blit(gr_d3d9_level_region(from, from_box), to, to_box, linear ? GR_FILTER_LINEAR : GR_FILTER_NEAREST);
}

/* Stretches one texel, which reaches the formats that cannot be cleared. */
static HRESULT fill_by_blit(gr_d3d9_level level, gr_box box, D3DCOLOR color) {
    gr_d3d9_device *device = level.image->device;
    gr_region texel = {0};
    gr_texture_desc desc = {.width = 1, .height = 1, .format = GR_FORMAT_BGRA8};
    GR_D3D9_TRY(gr_d3d9_core(device, gr_texture_create(device->context, &desc, &texel.texture)));
    HRESULT result = gr_d3d9_core(device, gr_texture_write(device->context, &texel, &color, (gr_pitch){0}));
    if (SUCCEEDED(result)) result = blit(texel, level, box, GR_FILTER_NEAREST);
    gr_texture_destroy(device->context, texel.texture);
    return result;
}

static HRESULT WINAPI device_ColorFill(IDirect3DDevice9Ex *self, IDirect3DSurface9 *surface, const RECT *rect,
                                       D3DCOLOR color) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_REQUIRE(device, surface);
    GR_D3D9_TRY(gr_d3d9_check_device(device, surface));
    gr_d3d9_level level = ((gr_d3d9_surface *)surface)->level;
    gr_d3d9_image *image = level.image;
    if (!(image->desc.usage & D3DUSAGE_RENDERTARGET) && !is_offscreen_plain(image))
        return GR_D3D9_INVALID(device, "the surface must be a render target, or off-screen plain in D3DPOOL_DEFAULT");
    if (image->format->flags & GR_D3D9_FORMAT_DEPTH)
        return GR_D3D9_INVALID(device, "%s has no colour", image->format->name);
    gr_box box = gr_d3d9_box_of_rect(level, rect);
    GR_D3D9_TRY(check_box(level, box, "filled"));
    if (!image->texture.id) return D3D_OK; /* the NULL format */
    if (image->memory) return gr_d3d9_level_fill(level, box, color);
    if (!(image->format->flags & GR_D3D9_FORMAT_TARGET)) return fill_by_blit(level, box, color);
    gr_d3d9_image_expire_mips(image);
    gr_clear_desc desc = {.framebuffer.color[0] = {image->texture, level.level, level.face},
                          .rect = &(gr_rect){(int32_t)box.x, (int32_t)box.y, box.width, box.height},
                          .color = gr_d3d9_clear_color(color)};
    return gr_d3d9_core(device, gr_clear(device->context, &desc));
}

void gr_d3d9_add_copy_methods(gr_d3d9_device_methods *methods) {
    methods->UpdateSurface = device_UpdateSurface;
    methods->UpdateTexture = device_UpdateTexture;
    methods->GetRenderTargetData = device_GetRenderTargetData;
    methods->StretchRect = device_StretchRect;
    methods->ColorFill = device_ColorFill;
}
