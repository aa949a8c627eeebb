/* Going through the steps of a capture, for the commands that look inside one. */
#ifndef GR_CLI_WALK_H
#define GR_CLI_WALK_H

#include "cli/input.h"

#include <goldrast/capture.h>
#include <goldrast/inspect.h>

typedef struct gr_walk gr_walk;

/* The caller sets the first group of members. */
struct gr_walk {
    gr_context *context;
    const char *path;
    gr_error *error;
    bool skims;    /* objects are made and destroyed, but nothing is written or drawn */
    bool numbered; /* gr_walk_number will be used */
    gr_status (*visit)(gr_walk *walk, const gr_step *step); /* after each step has run; may be NULL */
    void *user;
    const char *scope; /* draws outside it are visited but not run; NULL: none */

    bool stop; /* `visit` sets this to end the walk early */
    gr_replay *replay;
    uint64_t *objects; /* in the order of their creation */
    size_t object_count, object_capacity;

    /* These hold for the steps so far, and stay after the walk. */
    gr_replay_info info;
    uint32_t frames, last_frame; /* that were presented */
    bool unfinished, cut;
    bool met_scope; /* a draw was in `scope` */
};

gr_status gr_walk_run(gr_walk *walk);

/* Passes on the status of a call to the context, and copies the message of a failure to `error`. */
gr_status gr_walk_check(const gr_walk *walk, gr_status status);

/* Objects are numbered from 1 in the order of their creation; 0 is none. */
uint32_t gr_walk_number(const gr_walk *walk, uint64_t id);

/* Skims a capture for the frame of a request. Fails, naming the range there is, if it lacks that frame or draw,
 * or if none of the frame's draws is in the request's scope. */
gr_status gr_walk_find(gr_context *context, const char *path, const gr_input_request *request, uint32_t *frame,
                       bool *unfinished, gr_error *error);

/* The failure for a capture in which a whole walk met no present. */
gr_status gr_walk_need_frames(const gr_walk *walk);

#endif
