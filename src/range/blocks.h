/* How far the decoding of compressed blocks may vary. */
#ifndef GR_RANGE_BLOCKS_H
#define GR_RANGE_BLOCKS_H

#include "range/store.h"

bool gr_range_blocks_vary(gr_format format);

/* Both ends of the region hold our own decoding of its blocks; this widens them, and sets their reasons.
 * It leaves a format that does not vary alone. */
void gr_range_blocks_widen(const gr_range_region *region);

#endif
