#include "d3d9/texture.h"

#include <stdlib.h>

/* Starts a method: names the object `texture` and takes its device's lock. */
#define ENTER(self)                                                                                                    \
    gr_d3d9_texture *texture = (gr_d3d9_texture *)(self);                                                              \
    GR_D3D9_ENTER(texture->object.device)

/* Starts a method of one level: also names that `surface`, or returns if there is none. */
#define ENTER_LEVEL(self, face, level)                                                                                 \
    ENTER(self);                                                                                                       \
    gr_d3d9_surface *surface = find_level(texture, face, level);                                                       \
    if (!surface) return D3DERR_INVALIDCALL

static gr_d3d9_surface *find_level(gr_d3d9_texture *texture, UINT face, UINT level) {
    const gr_d3d9_image *image = &texture->image;
    if (face < image->faces && level < image->desc.levels) return &texture->levels[face * image->desc.levels + level];
    gr_d3d9_refuse(&image->device->monitor, "there is no level %u of face %u; the texture has %u levels", level, face,
                   image->desc.levels);
    return NULL;
}

gr_d3d9_bound_texture gr_d3d9_texture_as_bound(const gr_d3d9_texture *texture) {
    const gr_d3d9_image *image = &texture->image;
    if (!image->texture.id) return (gr_d3d9_bound_texture){0};
    gr_d3d9_bound_texture bound = {
        .texture = image->texture,
        .type = image->desc.type,
        .format = image->desc.format,
        .level_count = image->stored_levels,
        .first_level = texture->lod,
        .srgb = image->format->flags & GR_D3D9_FORMAT_SRGB,
        .shadow = image->format->flags & GR_D3D9_FORMAT_SHADOW,
    };
    memcpy(bound.swizzle, image->format->swizzle, sizeof bound.swizzle);
    return bound;
}

static DWORD base_SetLOD(void *self, DWORD lod) {
    ENTER(self);
    DWORD old = texture->lod;
    if (texture->object.managed) texture->lod = gr_min_u32(lod, texture->image.desc.levels - 1);
    return old;
}

static HRESULT base_SetAutoGenFilterType(void *self, D3DTEXTUREFILTERTYPE filter) {
    ENTER(self);
    gr_d3d9_image *image = &texture->image;
    if (filter == D3DTEXF_NONE) return GR_D3D9_INVALID(image->device, "the filter is D3DTEXF_NONE");
    if (filter != image->mip_filter) gr_d3d9_image_expire_mips(image);
    image->mip_filter = filter;
    return D3D_OK;
}

static void base_GenerateMipSubLevels(void *self) {
    ENTER(self);
    gr_d3d9_image_expire_mips(&texture->image);
}

static HRESULT share_level(gr_d3d9_surface *surface, void *out) {
    GR_D3D9_REQUIRE(surface->object.device, out);
    void *shared = gr_d3d9_share(&surface->object);
    memcpy(out, (const void *)&shared, sizeof shared);
    return D3D_OK;
}

static HRESULT add_dirty(gr_d3d9_level level, gr_box box) {
    gr_box whole = gr_d3d9_level_extent(level);
    if (box.x >= whole.width || box.width - 1 >= whole.width - box.x || box.y >= whole.height ||
        box.height - 1 >= whole.height - box.y || box.z >= whole.depth || box.depth - 1 >= whole.depth - box.z)
        return GR_D3D9_INVALID(level.image->device, "the area is empty or leaves the texture");
    return level.image->dirty ? gr_d3d9_level_touch(level, box, true) : D3D_OK;
}

static HRESULT WINAPI flat_GetLevelDesc(IDirect3DTexture9 *self, UINT level, D3DSURFACE_DESC *desc) {
    ENTER_LEVEL(self, 0, level);
    return gr_d3d9_surface_describe(surface, desc);
}

static HRESULT WINAPI flat_GetSurfaceLevel(IDirect3DTexture9 *self, UINT level, IDirect3DSurface9 **out) {
    ENTER_LEVEL(self, 0, level);
    return share_level(surface, (void *)out);
}

static HRESULT WINAPI flat_LockRect(IDirect3DTexture9 *self, UINT level, D3DLOCKED_RECT *locked, const RECT *rect,
                                    DWORD flags) {
    ENTER_LEVEL(self, 0, level);
    return gr_d3d9_surface_lock(surface, locked, rect, flags);
}

static HRESULT WINAPI flat_UnlockRect(IDirect3DTexture9 *self, UINT level) {
    ENTER_LEVEL(self, 0, level);
    return gr_d3d9_surface_unlock(surface, true);
}

static HRESULT WINAPI flat_AddDirtyRect(IDirect3DTexture9 *self, const RECT *rect) {
    ENTER_LEVEL(self, 0, 0);
    return add_dirty(surface->level, gr_d3d9_box_of_rect(surface->level, rect));
}

static HRESULT WINAPI cube_GetLevelDesc(IDirect3DCubeTexture9 *self, UINT level, D3DSURFACE_DESC *desc) {
    ENTER_LEVEL(self, 0, level);
    return gr_d3d9_surface_describe(surface, desc);
}

static HRESULT WINAPI cube_GetCubeMapSurface(IDirect3DCubeTexture9 *self, D3DCUBEMAP_FACES face, UINT level,
                                             IDirect3DSurface9 **out) {
    ENTER_LEVEL(self, face, level);
    return share_level(surface, (void *)out);
}

static HRESULT WINAPI cube_LockRect(IDirect3DCubeTexture9 *self, D3DCUBEMAP_FACES face, UINT level,
                                    D3DLOCKED_RECT *locked, const RECT *rect, DWORD flags) {
    ENTER_LEVEL(self, face, level);
    return gr_d3d9_surface_lock(surface, locked, rect, flags);
}

static HRESULT WINAPI cube_UnlockRect(IDirect3DCubeTexture9 *self, D3DCUBEMAP_FACES face, UINT level) {
    ENTER_LEVEL(self, face, level);
    return gr_d3d9_surface_unlock(surface, true);
}

static HRESULT WINAPI cube_AddDirtyRect(IDirect3DCubeTexture9 *self, D3DCUBEMAP_FACES face, const RECT *rect) {
    ENTER_LEVEL(self, face, 0);
    return add_dirty(surface->level, gr_d3d9_box_of_rect(surface->level, rect));
}

static HRESULT WINAPI volume_GetLevelDesc(IDirect3DVolumeTexture9 *self, UINT level, D3DVOLUME_DESC *desc) {
    ENTER_LEVEL(self, 0, level);
    return gr_d3d9_volume_describe(surface, desc);
}

static HRESULT WINAPI volume_GetVolumeLevel(IDirect3DVolumeTexture9 *self, UINT level, IDirect3DVolume9 **out) {
    ENTER_LEVEL(self, 0, level);
    return share_level(surface, (void *)out);
}

static HRESULT WINAPI volume_LockBox(IDirect3DVolumeTexture9 *self, UINT level, D3DLOCKED_BOX *locked,
                                     const D3DBOX *box, DWORD flags) {
    ENTER_LEVEL(self, 0, level);
    return gr_d3d9_volume_lock(surface, locked, box, flags);
}

static HRESULT WINAPI volume_UnlockBox(IDirect3DVolumeTexture9 *self, UINT level) {
    ENTER_LEVEL(self, 0, level);
    return gr_d3d9_surface_unlock(surface, false);
}

static HRESULT WINAPI volume_AddDirtyBox(IDirect3DVolumeTexture9 *self, const D3DBOX *box) {
    ENTER_LEVEL(self, 0, 0);
    return add_dirty(surface->level, gr_d3d9_box_of_box(surface->level, box));
}

/* The methods of IDirect3DBaseTexture9, as in object.h. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#define TEXTURE_METHODS(name, Interface)                                                                               \
    GR_D3D9_RESOURCE_METHODS(name, Interface)                                                                          \
    static DWORD WINAPI name##_SetLOD(Interface *self, DWORD lod) { return base_SetLOD(self, lod); }                   \
    static DWORD WINAPI name##_GetLOD(Interface *self) { return ((gr_d3d9_texture *)self)->lod; }                      \
    static DWORD WINAPI name##_GetLevelCount(Interface *self) { return ((gr_d3d9_texture *)self)->image.desc.levels; } \
    static HRESULT WINAPI name##_SetAutoGenFilterType(Interface *self, D3DTEXTUREFILTERTYPE filter) {                  \
        return base_SetAutoGenFilterType(self, filter);                                                                \
    }                                                                                                                  \
    static D3DTEXTUREFILTERTYPE WINAPI name##_GetAutoGenFilterType(Interface *self) {                                  \
        return ((gr_d3d9_texture *)self)->image.mip_filter;                                                            \
    }                                                                                                                  \
    static void WINAPI name##_GenerateMipSubLevels(Interface *self) { base_GenerateMipSubLevels(self); }
/* NOLINTEND(bugprone-macro-parentheses) */
#define TEXTURE_SLOTS(name)                                                                                            \
    GR_D3D9_RESOURCE_SLOTS(name),                                                                                      \
        .SetLOD = name##_SetLOD, .GetLOD = name##_GetLOD, .GetLevelCount = name##_GetLevelCount,                       \
        .SetAutoGenFilterType = name##_SetAutoGenFilterType, .GetAutoGenFilterType = name##_GetAutoGenFilterType,      \
        .GenerateMipSubLevels = name##_GenerateMipSubLevels, .GetLevelDesc = name##_GetLevelDesc

TEXTURE_METHODS(flat, IDirect3DTexture9)
TEXTURE_METHODS(cube, IDirect3DCubeTexture9)
TEXTURE_METHODS(volume, IDirect3DVolumeTexture9)

static const IDirect3DTexture9Vtbl flat_methods = {
    TEXTURE_SLOTS(flat),           .GetSurfaceLevel = flat_GetSurfaceLevel, .LockRect = flat_LockRect,
    .UnlockRect = flat_UnlockRect, .AddDirtyRect = flat_AddDirtyRect,
};
static const IDirect3DCubeTexture9Vtbl cube_methods = {
    TEXTURE_SLOTS(cube),           .GetCubeMapSurface = cube_GetCubeMapSurface, .LockRect = cube_LockRect,
    .UnlockRect = cube_UnlockRect, .AddDirtyRect = cube_AddDirtyRect,
};
static const IDirect3DVolumeTexture9Vtbl volume_methods = {
    TEXTURE_SLOTS(volume),         .GetVolumeLevel = volume_GetVolumeLevel, .LockBox = volume_LockBox,
    .UnlockBox = volume_UnlockBox, .AddDirtyBox = volume_AddDirtyBox,
};

static void destroy(gr_d3d9_object *object) {
    gr_d3d9_texture *texture = (gr_d3d9_texture *)object;
    for (uint32_t i = 0; i < texture->image.faces * texture->image.desc.levels; i++)
        gr_d3d9_surface_finish(&texture->levels[i]);
    gr_d3d9_image_free(&texture->image);
    free(texture);
}

#define BASES &IID_IDirect3DResource9, &IID_IDirect3DBaseTexture9
static const gr_d3d9_class flat_class = {&flat_methods, {BASES, &IID_IDirect3DTexture9}, D3DRTYPE_TEXTURE, destroy};
static const gr_d3d9_class cube_class = {
    &cube_methods, {BASES, &IID_IDirect3DCubeTexture9}, D3DRTYPE_CUBETEXTURE, destroy};
static const gr_d3d9_class volume_class = {
    &volume_methods, {BASES, &IID_IDirect3DVolumeTexture9}, D3DRTYPE_VOLUMETEXTURE, destroy};

static HRESULT create(gr_d3d9_device *device, const gr_d3d9_class *kind, gr_d3d9_image_desc desc, void *out,
                      const HANDLE *shared) {
    GR_D3D9_REQUIRE(device, out);
    memset(out, 0, sizeof(void *));
    GR_D3D9_TRY(gr_d3d9_check_handle(device, shared, desc.pool));
    desc.user_memory = shared ? *shared : NULL;
    desc.type = kind->type;
    gr_d3d9_image image;
    GR_D3D9_TRY(gr_d3d9_image_init(&image, device, &desc));
    uint32_t levels = image.desc.levels;
    gr_d3d9_texture *texture = calloc(1, sizeof *texture + sizeof(gr_d3d9_surface) * image.faces * levels);
    if (!texture) {
        gr_d3d9_image_free(&image);
        return GR_D3D9_NO_MEMORY(device);
    }
    gr_d3d9_object_init(&texture->object, kind, device);
    texture->object.managed = desc.pool == D3DPOOL_MANAGED;
    texture->object.blocks_reset = desc.pool == D3DPOOL_DEFAULT;
    texture->image = image;
    for (uint32_t i = 0; i < image.faces * levels; i++)
        gr_d3d9_surface_init(&texture->levels[i], &texture->object,
                             (gr_d3d9_level){&texture->image, i / levels, i % levels});
    void *created = gr_d3d9_share(&texture->object);
    memcpy(out, (const void *)&created, sizeof created);
    return D3D_OK;
}

static gr_d3d9_image_desc describe(UINT width, UINT height, UINT depth, UINT levels, DWORD usage, D3DFORMAT format,
                                   D3DPOOL pool) {
    return (gr_d3d9_image_desc){.width = width,
                                .height = height,
                                .depth = depth,
                                .levels = levels,
                                .usage = usage,
                                .format = format,
                                .pool = pool};
}

static HRESULT WINAPI device_CreateTexture(IDirect3DDevice9Ex *self, UINT width, UINT height, UINT levels, DWORD usage,
                                           D3DFORMAT format, D3DPOOL pool, IDirect3DTexture9 **out, HANDLE *shared) {
    GR_D3D9_DEVICE_METHOD(self);
    return create(device, &flat_class, describe(width, height, 1, levels, usage, format, pool), (void *)out, shared);
}

static HRESULT WINAPI device_CreateCubeTexture(IDirect3DDevice9Ex *self, UINT edge, UINT levels, DWORD usage,
                                               D3DFORMAT format, D3DPOOL pool, IDirect3DCubeTexture9 **out,
                                               HANDLE *shared) {
    GR_D3D9_DEVICE_METHOD(self);
    return create(device, &cube_class, describe(edge, edge, 1, levels, usage, format, pool), (void *)out, shared);
}

static HRESULT WINAPI device_CreateVolumeTexture(IDirect3DDevice9Ex *self, UINT width, UINT height, UINT depth,
                                                 UINT levels, DWORD usage, D3DFORMAT format, D3DPOOL pool,
                                                 IDirect3DVolumeTexture9 **out, HANDLE *shared) {
    GR_D3D9_DEVICE_METHOD(self);
    return create(device, &volume_class, describe(width, height, depth, levels, usage, format, pool), (void *)out,
                  shared);
}

void gr_d3d9_add_texture_methods(gr_d3d9_device_methods *methods) {
    methods->CreateTexture = device_CreateTexture;
    methods->CreateCubeTexture = device_CreateCubeTexture;
    methods->CreateVolumeTexture = device_CreateVolumeTexture;
}
