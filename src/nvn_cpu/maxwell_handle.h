/* From the handle that a texture or image instruction names to the slots of the IR. */
#ifndef GR_MAXWELL_HANDLE_H
#define GR_MAXWELL_HANDLE_H

#include "nvn_cpu/maxwell_translate.h"

typedef struct gr_sm_handle {
    bool is_image;
    bool bindless; /* it is in register `number`; otherwise in word `number` of the driver's bank */
    uint32_t number;
    gr_maxwell_binding use; /* its shape and what follows */
} gr_sm_handle;

/* Emits an access to one slot, and gives its four results, or 0 for those that it lacks. */
typedef void gr_sm_access(gr_sm_translator *t, uint32_t slot, const void *operands, gr_value result[4]);

/* Notes the handle in `needs` and emits `access`: once, or for each slot that it may turn out to be at run time. */
void gr_sm_with_handle(gr_sm_translator *t, const gr_sm_handle *handle, gr_sm_access *access, const void *operands,
                       gr_value result[4]);

/* Sets the registers from bit 0's on to the results that `mask` has. */
void gr_sm_set_masked(gr_sm_translator *t, uint32_t mask, const gr_value result[4]);

/* A buffer's texel `x`, as a column and a row. */
void gr_sm_fold_buffer(gr_sm_translator *t, gr_value coord[2]);

#endif
