/* Pictures in the caller's memory: their hash, and PNG files. */
#ifndef GOLDRAST_IMAGE_H
#define GOLDRAST_IMAGE_H

#include "format.h"

typedef struct gr_image {
    uint32_t width, height;
    gr_format format;
    size_t pitch; /* bytes from one row to the next; 0: tightly packed */
    void *pixels; /* the top row first */
} gr_image;

/* 32 lower-case hexadecimal digits. */
typedef struct gr_hash {
    char text[33];
} gr_hash;

/* XXH3-128, unseeded and written as xxhsum writes it, over: the width, the height and the gr_format's value, each as
 * four little-endian bytes; then the tightly packed rows from the top, with every padding (X) bit set to one. */
GR_API gr_status gr_image_hash(const gr_image *image, gr_hash *hash, gr_error *error);

/* Writes any uncompressed format as 8-bit RGBA: colour as a blit converts it, depth as grey, and integers clamped to
 * 0..255. The file appears whole or not at all. */
GR_API gr_status gr_image_write_png(const gr_image *image, const char *path, gr_error *error);

#endif
