#include "shader/routine.h"
#include "base/memory.h"

#include <stdlib.h>

void gr_routine_begin(gr_routine *r) {
    r->operation_count = r->temp_count = r->frame_bytes = 0;
    gr_routine_temp(r, GR_HOME_NONE, 0);
    r->operation_count = 1;
}

void gr_routine_free(gr_routine *r) {
    free(r->operations);
    free(r->temps);
    free(r->constants.bits);
}

gr_temp gr_routine_temp(gr_routine *r, gr_home home, uint32_t offset) {
    r->failed = r->failed || !gr_reserve(&r->temps, &r->temp_capacity, r->temp_count + 1, sizeof *r->temps);
    if (r->failed) return 0;
    r->temps[r->temp_count] = (gr_temp_info){.home = home, .offset = offset};
    return r->temp_count++;
}

static gr_temp fixed_temp(gr_routine *r, gr_home home, uint32_t offset, uint32_t source) {
    gr_temp temp = gr_routine_temp(r, home, offset);
    if (temp) r->temps[temp].source = source;
    return temp;
}

gr_temp gr_routine_bits(gr_routine *r, uint32_t bits) {
    gr_constants *all = &r->constants;
    uint32_t at = 0;
    while (at < all->count && all->bits[at] != bits) at++;
    if (at == all->count) {
        r->failed = r->failed || !gr_reserve(&all->bits, &all->capacity, at + 1, sizeof bits);
        if (!r->failed) all->bits[all->count++] = bits;
    }
    return fixed_temp(r, GR_HOME_CONSTANT, at * GR_X86_VECTOR_BYTES, bits);
}

gr_temp gr_routine_uniform(gr_routine *r, uint32_t scalar_offset) {
    r->frame_bytes += GR_X86_VECTOR_BYTES;
    return fixed_temp(r, GR_HOME_UNIFORM, r->frame_bytes - GR_X86_VECTOR_BYTES, scalar_offset);
}

gr_temp gr_routine_add(gr_routine *r, gr_operation operation) {
    if (!operation.to && operation.op < GR_DO_LABEL) operation.to = gr_routine_temp(r, GR_HOME_NONE, 0);
    r->failed =
        r->failed || !gr_reserve(&r->operations, &r->operation_capacity, r->operation_count + 1, sizeof operation);
    if (r->failed) return 0;
    r->operations[r->operation_count++] = operation;
    return operation.to;
}
