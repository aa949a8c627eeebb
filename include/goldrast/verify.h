/* Could a correct GPU have drawn this? docs/verifying-gpus.md gives the method. Windows builds lack these functions. */
#ifndef GOLDRAST_VERIFY_H
#define GOLDRAST_VERIFY_H

#include "capture.h"
#include "image.h"
#include "range.h"

enum { GR_REASON_COUNT = 8, GR_WIDTH_COUNT = 256 };

/* "rounding" for bit 0 of the GR_REASON_ bits, and so on; "invalid" past the last. */
GR_API const char *gr_reason_name(uint32_t bit);

/* A pixel is exact if it equals the reference, allowed if each channel is in its range, and otherwise wrong. */
typedef struct gr_tally {
    uint64_t exact, allowed, wrong;
    uint64_t reasons[GR_REASON_COUNT]; /* the allowed, each under the highest bit of its reasons */
    uint64_t unbounded;                /* pixels with GR_REASON_UNBOUNDED */
    /* Pixels by the width of their widest channel, in 255ths rounded up. The last also counts wider ones. */
    uint64_t widths[GR_WIDTH_COUNT];
} gr_tally;

GR_API double gr_tally_mean_width(const gr_tally *tally);
/* The least width that `percent` of the pixels do not pass. */
GR_API uint32_t gr_tally_percentile(const gr_tally *tally, uint32_t percent);

/* Of the wrong texels of one mip level or buffer, the furthest from its range. A buffer is a row of 32-bit words. */
typedef struct gr_wrong_texel {
    uint64_t count;  /* of them all; 0: none, and then the rest is zero */
    uint32_t object; /* numbered from 1 in the order of creation */
    bool is_buffer;
    gr_format format; /* of the values; a compressed texture's are the 32-bit words of its rows of blocks */
    uint32_t level, x, y, z;
    uint32_t reasons;
    bool is_float, is_signed; /* which member of the values is set; a UNORM or SNORM is its stored integer */
    gr_color reference, low, high, actual; /* depth is red, and stencil green */
    uint64_t reserved[1];
} gr_wrong_texel;

typedef struct gr_verify_desc {
    const char *path;   /* a capture; required */
    uint32_t frame;     /* as gr_step counts */
    gr_context *ranges; /* whose sink is GR_SINK_RANGE; required */

    /* What is judged: exactly one of these. */
    gr_context *subject;
    const gr_image *image; /* compared at 8 bits a channel, unless it has the frame's own format */

    bool ignore_alpha;
    bool picture_only; /* otherwise all that the subject drew, blitted or computed is judged, depth included */
    bool wants_images;

    /* Optional. Sees each step before the subject does, and may change it, give commands of its own, or return false to
     * leave it out. The capture may be replayed several times; `index` counts its steps from 0. */
    bool (*alter)(void *user, gr_context *subject, uint64_t index, gr_step *step);
    void *user;

    uint64_t reserved[4];
} gr_verify_desc;

typedef struct gr_verification {
    bool passed;
    bool refused;          /* the failure is the subject's GR_ERR_UNSUPPORTED */
    gr_tally picture;      /* of the presented frame */
    gr_wrong_texel worst;  /* of the picture */
    uint64_t other_texels; /* that were judged in other targets, depth buffers and storage */
    uint64_t other_wrong;  /* how many of those were wrong */
    gr_wrong_texel other;  /* of the first of them that had any */

    /* The step after which something is first wrong. Its kind is GR_STEP_END if there is none, if an image was judged,
     * or if the fault is in the order of sorted draws, which cannot be looked at one by one. */
    struct {
        gr_step_kind kind;
        uint64_t index;
        uint32_t frame, draw_index;
        gr_wrong_texel texel; /* just after it */
    } first;

    /* With `wants_images`, as GR_FORMAT_RGBA8. In the map, exact pixels are a dim grey copy of the reference, allowed
     * ones blue, those allowed for want of a bound yellow, and wrong ones red. */
    gr_image reference, actual, map;

    uint64_t reserved[8];
} gr_verification;

/* Wrong pixels are a result, not an error. The contexts are left with no object of the capture's. */
GR_API gr_status gr_verify(const gr_verify_desc *desc, gr_verification *result, gr_error *error);

/* Frees the images. It is not needed after a failure. */
GR_API void gr_verification_free(gr_verification *result);

#endif
