/* The memory of a texture on the CPU, and copies in and out of it. Callers have validated every argument. */
#ifndef GR_TEXTURE_STORE_H
#define GR_TEXTURE_STORE_H

#include "texture/format.h"

#include <goldrast/resource.h>

/* Bytes that may be read before and after a level's texels, so that wide loads need no care at the ends. */
enum { GR_STORE_SLACK = 64 };

/* Texels are rows in the store's `texel_format`. Slices follow each other, and each sample has slices of its own. */
typedef struct gr_level {
    uint8_t *texels;
    uint32_t width, height, depth; /* depth counts slices, or layers and faces */
    uint32_t row_pitch;
    size_t slice_pitch, sample_pitch;
} gr_level;

typedef struct gr_store {
    gr_texture_kind kind;
    gr_format format;       /* as created */
    gr_format texel_format; /* the same, or what a compressed format is decoded to when written */
    uint32_t level_count, samples;
    gr_level levels[GR_MAX_LEVELS]; /* all in one block of less than 2 GiB, so 32-bit offsets reach any texel */
    gr_level blocks[GR_MAX_LEVELS]; /* a compressed format as it was written; the rows are rows of blocks */
    uint8_t *memory;
    size_t size; /* bytes at `memory` */
} gr_store;

/* `desc` has its defaults filled in. Fails with GR_ERR_LIMIT or GR_ERR_MEMORY. */
gr_status gr_store_create(const gr_texture_desc *desc, gr_store **store, gr_error *error);
/* A copy of the texels; NULL if out of memory. */
gr_store *gr_store_clone(const gr_store *store);
void gr_store_destroy(gr_store *store);

/* A gr_region with its defaults filled in. */
typedef struct gr_store_region {
    gr_store *store;
    uint32_t level;
    gr_box box;
} gr_store_region;

/* These do what gr_texture_write, gr_texture_read and gr_blit promise. Both pitches are given. */
void gr_store_write(const gr_store_region *region, const void *data, gr_pitch pitch);
void gr_store_read(const gr_store_region *region, void *data, gr_pitch pitch);
gr_status gr_store_blit(const gr_store_region *source, const gr_store_region *destination, gr_filter filter, bool srgb,
                        gr_error *error);

/* Refuses what gr_blit does not allow. Only the format, kind and samples of each texture are read. */
gr_status gr_store_blit_check(const gr_texture_desc *source, gr_box source_box, const gr_texture_desc *destination,
                              gr_box destination_box, gr_error *error);

/* The region as a level of its own, in the format that the store was created with. `height` counts rows of blocks. */
gr_level gr_store_window(const gr_store_region *region);

static inline uint8_t *gr_level_row(const gr_level *level, uint32_t y, uint32_t z, uint32_t sample) {
    return level->texels + sample * level->sample_pitch + z * level->slice_pitch + (size_t)y * level->row_pitch;
}

#endif
