/* Locking surfaces and volumes. */
#include "d3d9/surface.h"

#include "base/memory.h"

/* The offset that a lock reports for a corner, which may lie outside the level. */
static int64_t lock_offset(gr_d3d9_level level, gr_box box) {
    const gr_d3d9_format *format = level.image->format;
    gr_pitch pitch = gr_d3d9_level_lock_pitch(level);
    int64_t x = (int32_t)box.x, y = (int32_t)box.y;
    if (!(format->flags & GR_D3D9_FORMAT_DISGUISED)) {
        x = x / format->block_width * format->block_bytes;
        y /= format->block_height;
    }
    return box.z * (int64_t)pitch.slice + y * (int64_t)pitch.row + x;
}

static HRESULT stage(gr_d3d9_surface *surface, gr_box box) {
    gr_d3d9_device *device = surface->object.device;
    gr_pitch pitch = gr_d3d9_level_pitch(surface->level);
    surface->staging = gr_aligned_calloc(pitch.slice * gr_d3d9_level_extent(surface->level).depth);
    if (!surface->staging) return GR_D3D9_NO_MEMORY(device);
    gr_region region = gr_d3d9_level_region(surface->level, box);
    gr_status status =
        gr_texture_read(device->context, &region, surface->staging + lock_offset(surface->level, box), pitch);
    if (status == GR_OK) return D3D_OK;
    gr_aligned_free(surface->staging);
    surface->staging = NULL;
    return gr_d3d9_core(device, status);
}

/* Without `strict` any box is accepted, as by Windows XP, on which some games rely. */
static HRESULT lock(gr_d3d9_surface *surface, gr_box box, DWORD flags, bool strict, void **bits) {
    gr_d3d9_device *device = surface->object.device;
    gr_d3d9_level level = surface->level;
    if (!level.image->desc.lockable) return GR_D3D9_INVALID(device, "it is in D3DPOOL_DEFAULT and not lockable");
    if (level.image->has_dc) return GR_D3D9_INVALID(device, "it or another level has a device context");
    if (surface->locked) return GR_D3D9_INVALID(device, "it is already locked");
    bool inside = gr_d3d9_level_has_box(level, box);
    if (strict && !inside) return GR_D3D9_INVALID(device, "the area is empty, leaves the level or cuts a block");
    if (!level.image->memory) GR_D3D9_TRY(stage(surface, box));
    uint8_t *start = level.image->memory ? gr_d3d9_level_address(level, (gr_box){0}) : surface->staging;
    *bits = (void *)((uintptr_t)start + (uintptr_t)lock_offset(level, box));
    surface->locked = true;
    level.image->locks++;
    surface->lock_flags = flags;
    surface->lock_box = inside ? box : gr_d3d9_level_extent(level);
    return D3D_OK;
}

HRESULT gr_d3d9_surface_lock(gr_d3d9_surface *surface, D3DLOCKED_RECT *locked, const RECT *rect, DWORD flags) {
    GR_D3D9_REQUIRE(surface->object.device, locked);
    bool strict = surface->level.image->desc.pool == D3DPOOL_DEFAULT;
    GR_D3D9_TRY(lock(surface, gr_d3d9_box_of_rect(surface->level, rect), flags, strict, &locked->pBits));
    locked->Pitch = (INT)gr_d3d9_level_lock_pitch(surface->level).row;
    return D3D_OK;
}

HRESULT gr_d3d9_volume_lock(gr_d3d9_surface *volume, D3DLOCKED_BOX *locked, const D3DBOX *box, DWORD flags) {
    GR_D3D9_REQUIRE(volume->object.device, locked);
    locked->pBits = NULL;
    GR_D3D9_TRY(lock(volume, gr_d3d9_box_of_box(volume->level, box), flags, true, &locked->pBits));
    gr_pitch pitch = gr_d3d9_level_lock_pitch(volume->level);
    locked->RowPitch = (INT)pitch.row;
    locked->SlicePitch = (INT)pitch.slice;
    return D3D_OK;
}

HRESULT gr_d3d9_surface_unlock(gr_d3d9_surface *surface, bool forgiving) {
    gr_d3d9_level level = surface->level;
    if (level.image->has_dc) return D3D_OK; /* only ReleaseDC ends that lock */
    if (!surface->locked)
        return forgiving && level.image->desc.lockable ? D3D_OK
                                                       : GR_D3D9_INVALID(surface->object.device, "it is not locked");
    surface->locked = false;
    level.image->locks--;
    gr_box box = surface->lock_box;
    HRESULT result = D3D_OK;
    if (!(surface->lock_flags & D3DLOCK_READONLY))
        result = surface->staging ? gr_d3d9_level_store(level, box, surface->staging + lock_offset(level, box),
                                                        gr_d3d9_level_pitch(level))
                                  : gr_d3d9_level_touch(level, box, !(surface->lock_flags & D3DLOCK_NO_DIRTY_UPDATE));
    gr_aligned_free(surface->staging);
    surface->staging = NULL;
    return result;
}
