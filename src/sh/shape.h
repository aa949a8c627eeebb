/* A loaded shape, and the survey of its records that needs no state. */
#ifndef GR_SH_SHAPE_H
#define GR_SH_SHAPE_H

#include "base/memory.h"
#include "sh/module.h"
#include "sh/record.h"

#include <stdatomic.h>

/* Bits that say what some state finds at a byte of CODE. */
enum {
    GR_SH_MARK_RECORD = 1, /* a record starts here, or should */
    GR_SH_MARK_X86 = 2,    /* an x86 block starts here */
};

enum { GR_SH_SPARE_COUNT = 16 };

/* x86 writes to CODE, so each run that has some borrows a copy. */
typedef struct gr_sh_spares {
    _Atomic(uint8_t *) copies[GR_SH_SPARE_COUNT]; /* that no run is using, or NULL */
} gr_sh_spares;

struct gr_sh_shape {
    gr_sh_module module;
    gr_sh_shape_info info;
    uint8_t *marks; /* for each byte of CODE, and one more for its end */
    gr_arena arena; /* holds the arrays of `info` */
    gr_sh_spares *spares;
};

/* Fills `marks`, and what `info` says of the records. */
gr_status gr_sh_survey(gr_sh_shape *shape, gr_error *error);

/* A writable copy of CODE; NULL if out of memory. Any thread may call these two. */
uint8_t *gr_sh_borrow_code(const gr_sh_shape *shape);

/* Only the bytes from `written_from` up to `written_to` may have changed. */
void gr_sh_return_code(const gr_sh_shape *shape, uint8_t *code, uint32_t written_from, uint32_t written_to);

#endif
