#include "d3d9/fetch4.h"

/* It gathers round the lower right corner of the nearest texel. */
void gr_d3d9_emit_fetch4(gr_d3d9_emitter *e, const gr_lookup *lookup, gr_value result[4]) {
    enum { LOWER_LEFT, LOWER_RIGHT, UPPER_RIGHT, UPPER_LEFT };
    gr_value size[4], texels[4];
    gr_d3d9_emit_lookup(e, &(gr_lookup){.kind = GR_LOOKUP_SIZE, .slot = lookup->slot, .lod = e->zero}, size);
    gr_lookup gather = {.kind = GR_LOOKUP_GATHER, .slot = lookup->slot};
    for (int i = 0; i < 2; i++) {
        gr_value length = gr_ir_op1(e->ir, GR_OP_U2F, size[i]);
        gr_value nearest = gr_ir_op1(e->ir, GR_OP_FLOOR, gr_d3d9_emit_mul(e, lookup->coord[i], length));
        gather.coord[i] = gr_ir_op2(e->ir, GR_OP_DIV, gr_d3d9_emit_add(e, nearest, e->one), length);
    }
    gr_d3d9_emit_lookup(e, &gather, texels);
    result[0] = texels[UPPER_RIGHT];
    result[1] = texels[LOWER_LEFT];
    result[2] = texels[LOWER_RIGHT];
    result[3] = texels[UPPER_LEFT];
}
