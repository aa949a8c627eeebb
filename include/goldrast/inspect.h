/* The history of one pixel: each clear and fragment that reaches it, and what became of them. */
#ifndef GOLDRAST_INSPECT_H
#define GOLDRAST_INSPECT_H

#include "draw.h"

/* A rejected fragment is given the first test that it fails, in this order; disabled samples come before all. */
typedef enum gr_pixel_outcome {
    GR_PIXEL_CLEARED, /* a clear, not a fragment */
    GR_PIXEL_PASSED,
    GR_PIXEL_DISCARD,
    GR_PIXEL_ALPHA_TEST,
    GR_PIXEL_SAMPLE_MASK, /* the draw's disabled samples, the shader's mask, or alpha to coverage */
    GR_PIXEL_DEPTH_BOUNDS,
    GR_PIXEL_STENCIL_TEST,
    GR_PIXEL_DEPTH_TEST,
} gr_pixel_outcome;

/* What one sample holds, with no sRGB decoding. What the framebuffer lacks is zero. */
typedef struct gr_pixel_value {
    gr_color color[GR_MAX_TARGETS];
    float depth;
    uint8_t stencil;
} gr_pixel_value;

/* One clear or fragment, on one sample that it covers. */
typedef struct gr_pixel_event {
    gr_pixel_outcome outcome;
    uint32_t draw; /* how many draws were given since the watch began and before this draw or clear */
    uint32_t sample;
    gr_framebuffer framebuffer;
    gr_pixel_value before, after;

    /* These are zero for a clear. */
    bool back_facing;
    bool shaded; /* false if there is no fragment shader or the sample is disabled; then `output` is zero */
    float depth; /* as tested: biased and clamped, or from the shader */
    gr_color output[GR_MAX_TARGETS];
} gr_pixel_event;

/* `report` gets events in the order that they act, by the time that gr_finish or gr_present returns. It may be
 * called on any of the context's threads, but on one at a time, and must not use the context. */
typedef struct gr_pixel_watch {
    uint32_t x, y; /* in whichever framebuffer is drawn to */
    void (*report)(void *user, const gr_pixel_event *event);
    void *user;
} gr_pixel_watch;

/* Finishes the commands so far, and watches those that follow; NULL ends the watch. It changes no pixel.
 * A primitive that is culled, clipped or scissored away makes no fragment, and so no event. */
GR_API gr_status gr_watch_pixel(gr_context *context, const gr_pixel_watch *watch);

#endif
