/* Turning a gr_step into a record and back, by the tables of fields. */
#ifndef GR_CAPTURE_RECORDS_H
#define GR_CAPTURE_RECORDS_H

#include "capture/blobs.h"
#include "capture/fields.h"

typedef struct gr_encoder {
    gr_chunks out;
    gr_blobs blobs;
    uint64_t max_bytes; /* of the file; 0: no limit */
    bool cut;           /* a record did not fit, so only the end marker may follow */
    uint32_t left_out;  /* as in gr_step */
} gr_encoder;

/* Every pointer in the fields of the step's kind must be good. */
void gr_encode_step(gr_encoder *encoder, const gr_step *step);

typedef struct gr_decoder {
    gr_chunks in;
    gr_blobs blobs;
    gr_arena arena;    /* what the last step points to */
    uint64_t *handles; /* the live handle for each object's number, or 0 */
    size_t handle_capacity;
} gr_decoder;

/* Handles become live ones, but `step->object` is left as the object's number. */
void gr_decode_step(gr_decoder *decoder, gr_step *step);

/* Fails, and gives 0, if there is no such object. */
uint64_t gr_decode_handle(gr_decoder *decoder, uint64_t number);

#endif
