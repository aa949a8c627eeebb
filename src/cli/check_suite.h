/* What `check`, `bless` and `verify` share: a folder's inputs, its goldens, and rendering many inputs at once. */
#ifndef GR_CLI_CHECK_SUITE_H
#define GR_CLI_CHECK_SUITE_H

#include "cli/files.h"
#include "cli/input.h"
#include "cli/report.h"

#include <goldrast/goldens.h>
#include <stdatomic.h>

typedef struct gr_case {
    const char *file; /* relative to the folder */
    char *name;       /* the same without its extension */
    bool selected, done;
    gr_result_status status;
    gr_hash hash;  /* empty unless it was rendered */
    char *message; /* or NULL */
    double seconds;
} gr_case;

typedef struct gr_suite {
    const char *folder, *goldens_folder;
    gr_goldens *goldens;
    gr_files files;
    gr_case *cases; /* in the order of their names; none is selected at first */
    size_t count;
} gr_suite;

/* One thread's contexts, each made when it is first asked for. */
typedef struct gr_worker {
    uint32_t threads;
    gr_context *contexts[GR_SINK_COUNT];
} gr_worker;

gr_status gr_worker_context(gr_worker *worker, gr_sink_kind sink, gr_context **context, gr_error *error);
void gr_worker_reset(gr_worker *worker);

typedef struct gr_suite_task {
    /* Called on several threads at once, for each input that rendered. A failure becomes the case's error. */
    gr_status (*judge)(void *user, gr_case *item, const gr_input_picture *picture, gr_error *error);
    /* Or this is called in its place, and nothing is rendered first. */
    gr_status (*examine)(void *user, gr_case *item, const char *path, gr_worker *worker, gr_error *error);
    /* Called for every selected case, one at a time and in order. */
    void (*finish)(void *user, const gr_case *item);
    void *user;
    const atomic_int *stop; /* optional: once it is not 0, no further case starts */
} gr_suite_task;

/* These print the cause of a failure. `goldens_folder` may be NULL. Close the suite even after a failure. */
bool gr_suite_open(gr_suite *suite, const char *folder, const char *goldens_folder);
bool gr_suite_open_inputs(gr_suite *suite, const char *folder); /* without goldens */
bool gr_suite_run(gr_suite *suite, const gr_suite_task *task);
void gr_suite_close(gr_suite *suite);

gr_case *gr_suite_find(const gr_suite *suite, const char *name);
gr_result_status gr_suite_status(gr_golden_verdict verdict);

#endif
