/* Texture objects, and what a view makes of one. */
#ifndef GR_NVN_TEXTURE_H
#define GR_NVN_TEXTURE_H

#include "nvn_cpu/cache.h"

typedef struct gr_nvn_format {
    const char *name; /* NULL: no texture can have it */
    gr_format core;
    bool srgb;
    bool opaque; /* alpha reads as 1, though the core's format stores one */
} gr_nvn_format;

/* Fails for a value that is no texture format. */
gr_status gr_nvn_format_find(int format, const gr_nvn_format **found, gr_error *error);

/* A builder as it lies in the application's memory. Nothing is checked until it is used. */
typedef struct gr_nvn_texture_builder {
    gr_nvn_id device;
    NVNmemoryPool *pool;
    ptrdiff_t offset, stride;
    const void *packaged_data;
    int flags, target, width, height, depth, levels, format, samples, depth_stencil_mode, swizzle[4];
    uint32_t gl_name;
    NVNpackagedTextureLayout packaged_layout;
    uint8_t has_packaged_layout;
} gr_nvn_texture_builder;

typedef struct gr_nvn_storage {
    gr_nvn_layout layout;
    uint64_t size;
    uint32_t alignment;
    NVNstorageClass storage_class;
    uint32_t zcull_size;
} gr_nvn_storage;

/* Checks all of a builder but its pool and offset. */
gr_status gr_nvn_texture_plan(const gr_nvn_texture_builder *builder, gr_nvn_storage *storage, gr_error *error);

typedef struct gr_nvn_texture {
    gr_nvn_object object;
    gr_nvn_texture_builder built;
    gr_nvn_storage storage;
    gr_nvn_id pool;
    uint64_t address;
} gr_nvn_texture;

/* Stores each of the four where its pointer is not NULL. */
void gr_nvn_swizzle_give(const int swizzle[4], NVNtextureSwizzle *r, NVNtextureSwizzle *g, NVNtextureSwizzle *b,
                         NVNtextureSwizzle *a);

/* A checked view, with the texture's own values where it sets none. */
typedef struct gr_nvn_view {
    const gr_nvn_texture *texture;
    const gr_nvn_format *format;
    NVNtextureTarget target;
    /* Every layer of the texture. In a format of another block size it is the view's one level, as level 0. */
    gr_nvn_layout layout;
    gr_nvn_range range; /* of `layout` */
    uint32_t level, level_count;
    uint32_t layer, layer_count; /* slices, for a volume */
    NVNtextureSwizzle swizzle[4];
    bool stencil, volume;
} gr_nvn_view;

/* Fails if the texture or its pool is gone, or the view does not fit it. */
gr_status gr_nvn_view_resolve(const gr_nvn_memory *memory, const gr_nvn_texture_ref *ref, gr_nvn_view *view,
                              gr_error *error);

/* Part of a view's first level. `z` counts the layers or slices of the whole texture. */
typedef struct gr_nvn_area {
    gr_nvn_view view;
    gr_box pixels, elements;
} gr_nvn_area;

/* A NULL `region` is all of the level. */
gr_status gr_nvn_area_resolve(const gr_nvn_memory *memory, const gr_nvn_texture_ref *ref, const NVNcopyRegion *region,
                              gr_nvn_area *area, gr_error *error);

/* How an area's elements lie outside the texture. */
typedef struct gr_nvn_rows {
    gr_pitch pitch;
    size_t row_bytes; /* of each row, without what follows it */
    uint64_t span;    /* from the first byte to after the last */
} gr_nvn_rows;

/* A stride of 0 packs tightly. It refuses a multisampled area. */
gr_status gr_nvn_area_rows(const gr_nvn_area *area, ptrdiff_t row_stride, ptrdiff_t image_stride, gr_nvn_rows *rows,
                           gr_error *error);

/* These go through pool memory. */
gr_status gr_nvn_area_write(gr_nvn_memory *memory, const gr_nvn_area *area, const uint8_t *data, gr_pitch pitch,
                            gr_error *error);
gr_status gr_nvn_area_read(gr_nvn_memory *memory, const gr_nvn_area *area, uint8_t *data, gr_pitch pitch,
                           gr_error *error);

/* The area in an up-to-date core texture, until the command ends. */
gr_status gr_nvn_area_region(gr_nvn_memory *memory, const gr_nvn_area *area, bool written, gr_region *region,
                             gr_error *error);

/* Copies one area to another with NVNcopyFlags, scaling, converting and resolving samples as needed. */
gr_status gr_nvn_area_copy(gr_nvn_memory *memory, const gr_nvn_area *from, const gr_nvn_area *to, int flags,
                           gr_error *error);

#endif
