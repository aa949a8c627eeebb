/* gr_store_write, gr_store_read and gr_store_blit, with large regions cut into bands of rows that any thread takes. */
#ifndef GR_RASTER_TRANSFER_H
#define GR_RASTER_TRANSFER_H

#include "base/pool.h"
#include "texture/store.h"

void gr_transfer_write(gr_pool *pool, const gr_store_region *region, const void *data, gr_pitch pitch);
void gr_transfer_read(gr_pool *pool, const gr_store_region *region, void *data, gr_pitch pitch);
gr_status gr_transfer_blit(gr_pool *pool, const gr_store_region *source, const gr_store_region *destination,
                           gr_filter filter, bool srgb, gr_error *error);

#endif
