/* Little-endian numbers at any alignment, and bounds, for the readers of files. */
#ifndef GR_BASE_BYTES_H
#define GR_BASE_BYTES_H

#include "base/util.h"

GR_INLINE uint32_t gr_le16(const uint8_t *at) { return at[0] | (uint32_t)at[1] << 8; }
GR_INLINE uint32_t gr_le32(const uint8_t *at) { return gr_le16(at) | gr_le16(at + 2) << 16; }

/* Whether `count` bytes at `offset` lie within `size`. */
GR_INLINE bool gr_fits(uint64_t offset, uint64_t count, uint64_t size) {
    return offset <= size && count <= size - offset;
}

#endif
