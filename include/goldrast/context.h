/* A context owns objects and takes commands. Commands act in the order given, though the work may be put off
 * until a result is read. Memory passed to a call is not used after it returns.
 * One thread at a time may use a context; separate contexts share nothing. */
#ifndef GOLDRAST_CONTEXT_H
#define GOLDRAST_CONTEXT_H

#include "base.h"

typedef struct gr_context gr_context;

/* What draws. Only the CPU gives the same bytes everywhere; docs/verifying-gpus.md describes the others. */
typedef enum gr_sink_kind {
    GR_SINK_DEFAULT, /* GOLDRAST_SINK, or else the CPU */
    GR_SINK_CPU,
    GR_SINK_VULKAN,
    GR_SINK_METAL,
    GR_SINK_RANGE, /* see range.h */
    GR_SINK_COUNT,
} gr_sink_kind;

GR_API const char *gr_sink_name(gr_sink_kind sink);

typedef struct gr_context_desc {
    uint32_t threads;       /* 0: GOLDRAST_THREADS, or else every usable core */
    gr_isa isa;             /* 0: GOLDRAST_ISA, or else the widest */
    const char *frames_dir; /* NULL: GOLDRAST_FRAMES, or else none; gr_present writes PNG files here */
    uint32_t frames_every;  /* 0: GOLDRAST_FRAMES_EVERY, or else 1; only frames 0, N, 2N and so on are written */
    /* 0: GOLDRAST_FRAME_LIMIT, or else none. The gr_present that ends this many frames completes the capture, and then
     * ENDS THE PROCESS without running its exit handlers. The status is 0; or 2, with the cause on the standard error,
     * if that present failed or any frame could not be written. */
    uint32_t frame_limit;
    /* If given, this is called once in place of ending the process, and must not use the context. The program may go
     * on drawing, but nothing more is captured or written. */
    void (*on_frame_limit)(void *user);
    void *user;
    gr_sink_kind sink;
    uint64_t reserved[8];
} gr_context_desc;

/* `desc` may be NULL for all defaults. */
GR_API gr_status gr_context_create(const gr_context_desc *desc, gr_context **context, gr_error *error);

/* Also destroys every object of the context. Accepts NULL. */
GR_API void gr_context_destroy(gr_context *context);

/* The message of the last call that failed, or "". */
GR_API const char *gr_context_message(const gr_context *context);

GR_API uint32_t gr_context_threads(const gr_context *context);
GR_API gr_isa gr_context_isa(const gr_context *context);
GR_API gr_sink_kind gr_context_sink(const gr_context *context);

/* The name of a GPU sink's device and driver, or else that of the sink. */
GR_API const char *gr_context_device(const gr_context *context);

/* Has `hook` called just before the frame limit ends the process, so that a front end can complete its own output.
 * A context has one; NULL removes it. */
GR_API void gr_context_before_exit(gr_context *context, void (*hook)(void *user), void *user);

/* Completes every command so far. This, like any read, reports a failure of work that was put off. */
GR_API gr_status gr_finish(gr_context *context);

#endif
