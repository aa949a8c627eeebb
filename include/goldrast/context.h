/* A context owns objects and takes commands. Commands act in the order given, though the work may be put off
 * until a result is read. Memory passed to a call is not used after it returns.
 * One thread at a time may use a context; separate contexts share nothing. */
#ifndef GOLDRAST_CONTEXT_H
#define GOLDRAST_CONTEXT_H

#include "base.h"

typedef struct gr_context gr_context;

typedef struct gr_context_desc {
    uint32_t threads;       /* 0: GOLDRAST_THREADS, or else every usable core */
    gr_isa isa;             /* 0: GOLDRAST_ISA, or else the widest */
    const char *frames_dir; /* NULL: GOLDRAST_FRAMES, or else none; gr_present writes PNG files here */
} gr_context_desc;

/* `desc` may be NULL for all defaults. */
GR_API gr_status gr_context_create(const gr_context_desc *desc, gr_context **context, gr_error *error);

/* Also destroys every object of the context. Accepts NULL. */
GR_API void gr_context_destroy(gr_context *context);

/* The message of the last call that failed, or "". */
GR_API const char *gr_context_message(const gr_context *context);

GR_API uint32_t gr_context_threads(const gr_context *context);
GR_API gr_isa gr_context_isa(const gr_context *context);

/* Completes every command so far. This, like any read, reports a failure of work that was put off. */
GR_API gr_status gr_finish(gr_context *context);

#endif
