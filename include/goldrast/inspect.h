/* Looking into a frame: the history of one pixel, named scopes of draws, shader hashes and clip-space vertices. */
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

    uint64_t reserved[2];
} gr_pixel_event;

/* `report` gets events in the order that they act, by the time that gr_finish or gr_present returns. It may be
 * called on any of the context's threads, but on one at a time, and must not use the context. */
typedef struct gr_pixel_watch {
    uint32_t x, y; /* in whichever framebuffer is drawn to */
    void (*report)(void *user, const gr_pixel_event *event);
    void *user;
    uint64_t reserved[2];
} gr_pixel_watch;

/* Finishes the commands so far, and watches those that follow; NULL ends the watch. It changes no pixel.
 * A primitive that is culled, clipped or scissored away makes no fragment, and so no event. */
GR_API gr_status gr_watch_pixel(gr_context *context, const gr_pixel_watch *watch);

enum { GR_MAX_SCOPE_DEPTH = 64, GR_MAX_SCOPE_PATH = 1023 };

/* A scope names the draws that are given while it is open, such as one model's, for captures to record and select.
 * Scopes nest, may span frames, and change nothing that is drawn: a run of sorted draws goes on through them.
 * Past the limits above this gives GR_ERR_LIMIT; the scope then has no name, but must still be ended. */
GR_API gr_status gr_scope_begin(gr_context *context, const char *name);
GR_API gr_status gr_scope_end(gr_context *context);

/* The open scopes from the outermost in, as "world/jet/wing", or "". It changes with them. */
GR_API const char *gr_scope_path(const gr_context *context);

/* Whether `name` is one or more whole parts of `path`, as "jet" and "jet/wing" are of "world/jet/wing". */
GR_API bool gr_scope_matches(const char *path, const char *name);

/* XXH3-64 of a shader's IR, the same on every machine; 0 if there is no such shader. It is shown as 16 hex digits. */
GR_API uint64_t gr_shader_hash(const gr_context *context, gr_shader shader);

typedef struct gr_clip_vertex {
    uint32_t id;       /* in the streams: the index plus the base vertex */
    float position[4]; /* before clipping; the nearest floats, if the draw has a fixed transform */
} gr_clip_vertex;

/* The positions that one instance of a draw gives its vertices, or indices, `first` to `first + count - 1`, counted
 * from the draw's own first. It draws nothing but, like a read, ends a run of sorted draws. */
GR_API gr_status gr_clip_vertices(gr_context *context, const gr_draw_desc *desc, uint32_t instance, uint32_t first,
                                  uint32_t count, gr_clip_vertex *vertices);

#endif
