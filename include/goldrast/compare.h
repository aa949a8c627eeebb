/* Reading image files, and comparing images. docs/comparing-images.md gives the rules. */
#ifndef GOLDRAST_COMPARE_H
#define GOLDRAST_COMPARE_H

#include "image.h"

/* Reads a PNG or BMP file, known by its contents, or a TGA file, known by a name that ends in ".tga". The image is
 * tightly packed GR_FORMAT_RGBA8, or GR_FORMAT_RGBA16 from a 16-bit PNG. Colour chunks are ignored. On failure it is
 * all zeros. Windows builds lack this function and the next. */
GR_API gr_status gr_image_read(const char *path, gr_image *image, gr_error *error);

/* Reads a file of exactly width x height BGRA pixels, the top row first, as GR_FORMAT_RGBA8. */
GR_API gr_status gr_image_read_raw(const char *path, uint32_t width, uint32_t height, gr_image *image, gr_error *error);

/* Makes a tightly packed GR_FORMAT_RGBA8 copy: the pixels that gr_image_write_png would write. */
GR_API gr_status gr_image_to_rgba8(const gr_image *image, gr_image *rgba, gr_error *error);

/* Frees an image that a function of this header made, and zeroes it. NULL and all zeros are fine. */
GR_API void gr_image_free(gr_image *image);

/* A pixel's difference is the largest over red, green, blue and alpha, in 255ths, rounded up. GR_FORMAT_RGBA16 is
 * compared in all its bits; every other format as gr_image_to_rgba8 gives it. All zeros, or NULL, asks for equality. */
typedef struct gr_diff_desc {
    uint32_t tolerance;     /* 0 to 255: a pixel fails if its difference is greater */
    uint64_t max_pixels;    /* this many pixels may fail... */
    double max_share;       /* ...or this share, 0 to 1, of those compared, whichever is more */
    const gr_rect *ignored; /* not compared; they may overlap, and reach outside the image */
    size_t ignored_count;
    uint64_t reserved[4];
} gr_diff_desc;

enum { GR_DIFF_THRESHOLDS = 8, GR_DIFF_REGION_SIZE = 32 };

/* If the sizes differ, nothing is compared and every other field is zero. */
typedef struct gr_diff {
    bool passed, sizes_differ;
    uint64_t compared; /* pixels not ignored */
    uint64_t failed;   /* pixels beyond the tolerance */
    uint64_t allowed;  /* how many may fail */
    struct {
        uint32_t threshold; /* 0, 1, 2, 4, 8, 16, 32, 64 */
        uint64_t pixels;    /* with a greater difference; over[0] counts all that differ */
    } over[GR_DIFF_THRESHOLDS];

    /* The rest is zero if no pixel differs. */
    gr_rect bounds; /* around all pixels that differ */
    struct {
        uint32_t x, y, difference;
        uint32_t bits;            /* 16 if either image is GR_FORMAT_RGBA16, else 8 */
        uint16_t a[4], b[4];      /* RGBA, of that many bits */
    } worst_pixel;                /* of equals, the first in reading order */
    gr_rect worst_region;         /* the square of a GR_DIFF_REGION_SIZE grid whose differences have the greatest sum */
    uint32_t worst_region_pixels; /* those in it that differ */

    uint64_t reserved[8];
} gr_diff;

/* A mismatch is a result, not an error: see `diff->passed`. */
GR_API gr_status gr_image_diff(const gr_image *a, const gr_image *b, const gr_diff_desc *desc, gr_diff *diff,
                               gr_error *error);

/* An opaque GR_FORMAT_RGBA8 picture, as wide and as high as the larger image. Equal pixels are a dim grey copy of `a`;
 * tolerated ones blue; failed ones red for the least difference to yellow for the greatest; ignored ones dark green;
 * and those that either image lacks magenta. */
GR_API gr_status gr_image_heat_map(const gr_image *a, const gr_image *b, const gr_diff_desc *desc, gr_image *map,
                                   gr_error *error);

#endif
