/* Where the text of a trace goes, and the tally of refusals. An IDirect3D9 and each device have their own. */
#ifndef GR_D3D9_LOG_H
#define GR_D3D9_LOG_H

#include "d3d9/text.h"

#include <goldrast/d3d9.h>

#include <stdio.h>

typedef struct gr_d3d9_log {
    gr_d3d9_trace_desc desc;
    FILE *file;
    bool lost;             /* a write to the file has failed */
    const uint64_t *frame; /* its device's count of frames; NULL if it has no device */
    gr_d3d9_tally refusals;
    uint64_t reported;        /* their total when the tally was last written */
    struct gr_d3d9_log *next; /* in the list of those that have a file */
    char path[];
} gr_d3d9_log;

/* These give a NULL log where no trace is asked for. */
gr_status gr_d3d9_log_open(const gr_d3d9_trace_desc *desc, gr_d3d9_log **log, gr_error *error);
gr_status gr_d3d9_log_from_environment(gr_d3d9_log **log, gr_error *error);

/* Writes the tally first. Accepts NULL. */
void gr_d3d9_log_close(gr_d3d9_log *log);

/* One line, which comes without its newline. */
void gr_d3d9_log_write(gr_d3d9_log *log, const char *line);
GR_PRINTF(2, 3) void gr_d3d9_log_print(gr_d3d9_log *log, const char *format, ...);

/* Counts a refusal, and writes it if it is new. */
void gr_d3d9_log_refusal(gr_d3d9_log *log, const char *message);

/* Writes the tally, unless nothing was refused since the last one. */
void gr_d3d9_log_tally(gr_d3d9_log *log);

/* Writes the tally of every log that has a file. It runs by itself when the process exits. */
void gr_d3d9_log_before_exit(void);

static inline const char *gr_d3d9_plural(uint64_t count) { return count == 1 ? "" : "s"; }

#endif
