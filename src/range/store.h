/* Textures as ranges: making, filling, copying and reading them. Callers have validated every argument.
 * The ends of a channel are in the order of its values: signed for SNORM and SINT, and for floats as in ranges.h. */
#ifndef GR_RANGE_STORE_H
#define GR_RANGE_STORE_H

#include "range/channel.h"
#include "range/ranges.h"
#include "raster/plan.h"

/* As gr_store_create. A format whose decoding may vary is split from the start. */
gr_status gr_range_store_create(const gr_texture_desc *desc, gr_range_store *store, gr_error *error);
gr_status gr_range_store_clone(const gr_range_store *store, gr_range_store *clone, gr_error *error);
/* Leaves the store zeroed, and takes one that is. */
void gr_range_store_destroy(gr_range_store *store);

/* Gives the store a `high` and `reasons` of its own, unless it has them. `low` stays where it is. */
gr_status gr_range_store_split(gr_range_store *store, gr_error *error);

/* A texel of any store as it is sampled. `reasons` is NULL unless the store is split. */
static inline gr_range_texel gr_range_texel_at(const gr_range_store *store, uint32_t level, uint32_t x, uint32_t y,
                                               uint32_t z, uint32_t sample) {
    size_t at = (size_t)x * gr_formats[store->low->texel_format].bytes;
    return (gr_range_texel){gr_level_row(&store->low->levels[level], y, z, sample) + at,
                            gr_level_row(&store->high->levels[level], y, z, sample) + at,
                            store->reasons ? gr_level_row(&store->reasons->levels[level], y, z, sample) + x : NULL};
}

typedef struct gr_range_region {
    gr_range_store *store;
    uint32_t level;
    gr_box box;
} gr_range_region;

/* As gr_store_write and gr_store_blit. A blit splits its destination if need be. */
void gr_range_store_write(const gr_range_region *region, const void *data, gr_pitch pitch);
gr_status gr_range_store_blit(const gr_range_region *source, const gr_range_region *destination, gr_filter filter,
                              bool srgb, gr_error *error);

/* As gr_texture_read_range. A compressed format gives its blocks at both ends, and no reasons. */
void gr_range_store_read(const gr_range_region *region, const gr_texel_ranges *ranges);

/* The attachments of a draw or a clear, all split. */
typedef struct gr_range_targets {
    gr_targets low, high;
    gr_level reasons[GR_ATTACHMENTS];
} gr_range_targets;

/* Splits the store, and sets one attachment and its bit of both masks. The caller sets the sizes and sample counts. */
gr_status gr_range_targets_attach(gr_range_targets *targets, uint32_t attachment, gr_range_store *store, uint32_t level,
                                  uint32_t layer, gr_error *error);

/* A clear at both ends of its rounding. Once made it is only read. */
typedef struct gr_range_clear {
    gr_clear_plan low, high;
} gr_range_clear;

void gr_range_clear_init(gr_range_clear *clear, const gr_clear_desc *desc, const gr_targets *targets);
/* Clears the part that lies within `bounds`. */
void gr_range_clear_apply(const gr_range_clear *clear, const gr_range_targets *targets, gr_bounds bounds);

#endif
