/* A compressor for the filtered rows of a PNG file. A search for matches finds little there but runs, so this codes
 * only runs and single bytes, several times faster than zlib does the same. */
#ifndef GR_GOLDEN_DEFLATE_H
#define GR_GOLDEN_DEFLATE_H

#include <stddef.h>
#include <stdint.h>

size_t gr_deflate_room(size_t size);

/* Writes a zlib stream (RFC 1950) to `packed`, which has gr_deflate_room bytes, and gives its size. */
size_t gr_deflate(const uint8_t *bytes, size_t size, uint8_t *packed);

#endif
