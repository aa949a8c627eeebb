/* Finding the step after which something is first wrong. */
#ifndef GR_VERIFY_LOCATE_H
#define GR_VERIFY_LOCATE_H

#include <goldrast/verify.h>

/* What a first replay has found. */
typedef struct gr_lead {
    gr_wrong_texel texel;
    uint64_t index; /* of the step that it was seen after */
} gr_lead;

/* Sets `result->first`, and `result->refused` after a failure. */
gr_status gr_locate(const gr_verify_desc *desc, gr_lead lead, gr_verification *result, gr_error *error);

#endif
