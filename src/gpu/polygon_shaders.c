/* The pixels of polygons, as src/raster/polygon_oracle.c paints them. */
#include "gpu/polygon_shaders.h"

#define SLOT(field) ((uint32_t)(offsetof(gr_gpu_piece, field) / sizeof(uint32_t)))

static gr_value with_constant(gr_ir *ir, gr_op op, gr_value a, uint32_t b) {
    return gr_ir_op2(ir, op, a, gr_ir_bits(ir, b));
}

static gr_value choose(gr_ir *ir, gr_value condition, gr_value yes, gr_value no) {
    return gr_ir_op3(ir, GR_OP_SELECT, condition, yes, no);
}

/* The corners lie between pixels, half a pixel from any centre, so no rule of rounding or ties can matter. */
void gr_gpu_build_piece_corners(gr_ir *ir, const void *key) {
    (void)key;
    gr_value corner = gr_ir_input(ir, GR_SLOT_VERTEX_ID);
    gr_value right = with_constant(ir, GR_OP_AND, corner, 1), lower = with_constant(ir, GR_OP_SHR, corner, 1);
    gr_value x = choose(ir, right, gr_ir_input(ir, SLOT(end)), gr_ir_input(ir, SLOT(first)));
    gr_value y = gr_ir_op2(ir, GR_OP_IADD, gr_ir_input(ir, SLOT(y)), lower);
    gr_ir_output(ir, GR_SLOT_POSITION, gr_ir_op1(ir, GR_OP_I2F, x));
    gr_ir_output(ir, GR_SLOT_POSITION + 1, gr_ir_op1(ir, GR_OP_I2F, y));
    gr_ir_output(ir, GR_SLOT_POSITION + 2, gr_ir_float(ir, 0.5f));
    gr_ir_output(ir, GR_SLOT_POSITION + 3, gr_ir_float(ir, 1.0f));
    for (uint32_t slot = 0; slot < SLOT(first); slot++) gr_ir_output(ir, slot, gr_ir_input(ir, slot));
}

static gr_value field(gr_ir *ir, uint32_t slot) { return gr_ir_varying(ir, slot, GR_INTERPOLATE_FLAT); }

static gr_value pixel(gr_ir *ir, uint32_t axis) {
    return gr_ir_op1(ir, GR_OP_F2I, gr_ir_input(ir, GR_SLOT_POSITION + axis));
}

static gr_value value_at(gr_ir *ir, uint32_t ramp, uint32_t limits, gr_value x) {
    gr_value value = gr_ir_op2(ir, GR_OP_IADD, field(ir, ramp), gr_ir_op2(ir, GR_OP_IMUL, x, field(ir, ramp + 1)));
    gr_value low = with_constant(ir, GR_OP_AND, field(ir, limits), UINT16_MAX);
    gr_value high = with_constant(ir, GR_OP_SHR, field(ir, limits), 16);
    value = with_constant(ir, GR_OP_SAR, value, GR_CORNER_BITS);
    return gr_ir_op2(ir, GR_OP_IMIN, gr_ir_op2(ir, GR_OP_IMAX, value, low), high);
}

static gr_value fetch(gr_ir *ir, uint32_t slot, gr_value x, gr_value y) {
    gr_value texel[4];
    gr_ir_lookup(ir, &(gr_lookup){.kind = GR_LOOKUP_FETCH, .slot = slot, .coord = {x, y}}, texel);
    return texel[0];
}

static gr_value has_fill(gr_ir *ir, gr_polygon_fill fill) {
    return with_constant(ir, GR_OP_IEQ, field(ir, SLOT(fill)), fill);
}

/* Every case is worked out, and one is chosen. A fetch that is out of range, or of an empty slot, is harmless. */
void gr_gpu_build_piece_pixels(gr_ir *ir, const void *key) {
    (void)key;
    gr_value x = pixel(ir, 0), y = pixel(ir, 1), color = field(ir, SLOT(color)), shade = field(ir, SLOT(shade));
    gr_value tinted = fetch(ir, GR_GPU_SLOT_TABLES, fetch(ir, GR_GPU_SLOT_BACKDROP, x, y), color);
    gr_value fill = choose(ir, has_fill(ir, GR_POLYGON_TINT), tinted, color);
    fill = choose(ir, has_fill(ir, GR_POLYGON_GOURAUD), value_at(ir, SLOT(ramps.index), SLOT(index), x), fill);

    gr_value u = value_at(ir, SLOT(ramps.u), SLOT(u), x), v = value_at(ir, SLOT(ramps.v), SLOT(v), x);
    gr_value texel = fetch(ir, GR_GPU_SLOT_TEXTURE, u, v);
    texel = choose(ir, field(ir, SLOT(mapping)), texel, gr_ir_bits(ir, GR_CLEAR_TEXEL));
    gr_value clear = with_constant(ir, GR_OP_IEQ, texel, GR_CLEAR_TEXEL);
    gr_value shaded = fetch(ir, GR_GPU_SLOT_TABLES, texel, with_constant(ir, GR_OP_ISUB, shade, 1));

    gr_ir_discard_if(ir, gr_ir_op2(ir, GR_OP_AND, clear, has_fill(ir, GR_POLYGON_UNFILLED)));
    gr_ir_output(ir, 0, choose(ir, clear, fill, choose(ir, shade, shaded, texel)));
}

void gr_gpu_build_palette(gr_ir *ir, const void *key) {
    (void)key;
    gr_value index = fetch(ir, GR_GPU_SLOT_TEXTURE, pixel(ir, 0), pixel(ir, 1)), color[4];
    gr_ir_lookup(ir, &(gr_lookup){.kind = GR_LOOKUP_FETCH, .slot = GR_GPU_SLOT_TABLES, .coord = {index}}, color);
    for (uint32_t c = 0; c < 4; c++) gr_ir_output(ir, c, color[c]);
}
