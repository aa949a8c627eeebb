/* One capture replayed step by step into the range sink and into the subject, and what its steps have written. */
#ifndef GR_VERIFY_PAIR_H
#define GR_VERIFY_PAIR_H

#include "verify/judge.h"

enum { GR_PAIR_RANGES, GR_PAIR_SUBJECT, GR_PAIR_SIDES };

typedef struct gr_pair_object {
    uint64_t ids[GR_PAIR_SIDES];
    uint32_t size; /* of a buffer; 0: a texture or something else */
} gr_pair_object;

/* A whole buffer, or layers of one mip level. */
typedef struct gr_surface {
    uint32_t object; /* its number, from 1 */
    uint32_t level;
    uint32_t first_layer, layer_count; /* count 0: all */
    bool uploaded;                     /* only the program's own bytes have been written */
} gr_surface;

enum { GR_MOST_WRITTEN = GR_MAX_TARGETS + 1 + 2 * (GR_MAX_STORAGE_BUFFERS + GR_MAX_STORAGE_IMAGES) };

typedef struct gr_pair {
    const gr_verify_desc *desc;
    gr_error *error;
    bool refused;
    gr_context *contexts[GR_PAIR_SIDES]; /* there is no subject when an image is judged */
    gr_replay *replays[GR_PAIR_SIDES];
    gr_pair_object *objects;
    size_t object_count, object_capacity;

    /* The step that was last decoded, as the capture has it. */
    gr_step *step;
    uint64_t index;
    gr_surface written[GR_MOST_WRITTEN];
    size_t written_count;
    bool sorting; /* a run of sorted draws is open, which a read would end */

    gr_surface *unjudged; /* in the order of their first writes */
    size_t unjudged_count, unjudged_capacity;
    uint8_t *texels; /* what the last gr_evidence points into */
    size_t texel_capacity;
} gr_pair;

/* Close the pair even after a failure. */
gr_status gr_pair_open(gr_pair *pair, const gr_verify_desc *desc, gr_error *error);
void gr_pair_close(gr_pair *pair);

/* Decodes a step. The end of the capture is a failure, since it lacks the frame. */
gr_status gr_pair_next(gr_pair *pair);
gr_status gr_pair_run(gr_pair *pair);

/* Whether the step presents the frame that is judged. */
bool gr_pair_at_end(const gr_pair *pair);
uint32_t gr_pair_number(const gr_pair *pair, uint64_t id);

/* Passes on the status of a call to one side's context, and takes the message of a failure. */
gr_status gr_pair_check(gr_pair *pair, int side, gr_status status);

/* Takes one off the list of the unjudged. */
gr_surface gr_pair_take(gr_pair *pair, size_t index);

#endif
