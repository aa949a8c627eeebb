/* The pixels of a texture, or of a surface that stands alone.
 *
 * An image that the program can lock at any time lives in `memory`, laid out as on Windows, and the core's texture
 * is a copy. Any other image lives only in the core's texture. */
#ifndef GR_D3D9_IMAGE_H
#define GR_D3D9_IMAGE_H

#include "d3d9/device.h"
#include "d3d9/formats.h"

typedef struct gr_d3d9_image_desc {
    D3DRESOURCETYPE type; /* D3DRTYPE_SURFACE or a kind of texture */
    UINT width, height, depth;
    UINT levels; /* 0: all */
    DWORD usage;
    D3DFORMAT format;
    D3DPOOL pool;
    D3DMULTISAMPLE_TYPE multisample;
    DWORD quality;
    bool lockable;     /* even if its pool and usage do not make it so */
    void *user_memory; /* the program's, with no gap between rows; NULL: the image has its own */
} gr_d3d9_image_desc;

enum { GR_D3D9_FACES = 6, GR_D3D9_DIRTY_BOXES = 6 };

/* What has changed in a face, in the coordinates of its first level. */
typedef struct gr_d3d9_dirty_region {
    gr_box boxes[GR_D3D9_DIRTY_BOXES];
    uint32_t count;
} gr_d3d9_dirty_region;

typedef struct gr_d3d9_image {
    gr_d3d9_device *device;
    gr_d3d9_image_desc desc; /* `levels` is the number that the program sees, and `lockable` is settled */
    const gr_d3d9_format *format;
    uint32_t faces;
    uint32_t stored_levels; /* with those that are generated */
    gr_texture texture;     /* outside the default pool, made at the first draw that needs it */
    uint8_t *memory;
    bool borrowed; /* `memory` is the program's or a guest's, and not ours to free */
    size_t memory_size, face_size, level_offsets[GR_MAX_LEVELS];
    uint64_t video_memory;
    uint32_t locks; /* how many levels are locked */
    bool has_dc;    /* the one lock is GDI's */

    gr_d3d9_dirty_region *dirty; /* for each face of a managed or system-memory texture; otherwise NULL */
    bool changed;                /* the copy lacks the dirty region */
    bool stale;                  /* the copy must be made afresh */
    bool stale_mips;
    uint64_t version; /* of the palette and evictions that the copy reflects */
    D3DTEXTUREFILTERTYPE mip_filter;
} gr_d3d9_image;

/* One level of one face. */
typedef struct gr_d3d9_level {
    gr_d3d9_image *image;
    uint32_t face, level;
} gr_d3d9_level;

/* Validates as Direct3D does. A failure leaves nothing to free. */
HRESULT gr_d3d9_image_init(gr_d3d9_image *image, gr_d3d9_device *device, const gr_d3d9_image_desc *desc);
void gr_d3d9_image_free(gr_d3d9_image *image);

gr_box gr_d3d9_level_extent(gr_d3d9_level level);
gr_region gr_d3d9_level_region(gr_d3d9_level level, gr_box box);

/* Whether the box is inside the level and not empty, and cuts no block. */
bool gr_d3d9_level_has_box(gr_d3d9_level level, gr_box box);

/* Negative or reversed rectangles give boxes that no level has. NULL gives the whole level. */
gr_box gr_d3d9_box_of_rect(gr_d3d9_level level, const RECT *rect);
gr_box gr_d3d9_box_of_box(gr_d3d9_level level, const D3DBOX *box);

/* The pitch that a lock reports, and the one that the texels really have. They differ in disguised formats. */
gr_pitch gr_d3d9_level_lock_pitch(gr_d3d9_level level);
gr_pitch gr_d3d9_level_pitch(gr_d3d9_level level);

/* Where a box starts in `memory`. */
uint8_t *gr_d3d9_level_address(gr_d3d9_level level, gr_box box);

/* fill.c */

/* Fills a box of an image that has memory, in a format that is compressed or has a decoder. */
HRESULT gr_d3d9_level_fill(gr_d3d9_level level, gr_box box, D3DCOLOR color);

/* upload.c */

/* Tells the image that a box of its memory has changed. `mark` also adds the box to the dirty region. */
HRESULT gr_d3d9_level_touch(gr_d3d9_level level, gr_box box, bool mark);

/* Copies texels of its own format into a level of the default pool. */
HRESULT gr_d3d9_level_store(gr_d3d9_level level, gr_box box, const uint8_t *texels, gr_pitch pitch);

/* The box at `level` that covers a box of the first level: whole blocks, inside the level, and perhaps empty. */
gr_box gr_d3d9_level_cover(gr_d3d9_level level, gr_box box);

void gr_d3d9_image_mark_dirty(gr_d3d9_image *image, uint32_t face, gr_box box);

HRESULT gr_d3d9_image_create_texture(gr_d3d9_image *image);
HRESULT gr_d3d9_image_refresh(gr_d3d9_image *image);

/* Has the generated levels, if there are any, made again before they are read. */
static inline void gr_d3d9_image_expire_mips(gr_d3d9_image *image) {
    image->stale_mips = image->stored_levels > image->desc.levels;
}

static inline uint64_t gr_d3d9_image_wanted_version(const gr_d3d9_image *image) {
    return (image->desc.pool == D3DPOOL_MANAGED ? image->device->evictions : 0) +
           (image->format->flags & GR_D3D9_FORMAT_PALETTE ? image->device->palette_version : 0);
}

/* Brings the core's texture up to date, before it is read. */
static inline HRESULT gr_d3d9_image_prepare(gr_d3d9_image *image) {
    bool behind = image->changed || image->stale || image->stale_mips;
    return behind || image->version != gr_d3d9_image_wanted_version(image) ? gr_d3d9_image_refresh(image) : D3D_OK;
}

#endif
