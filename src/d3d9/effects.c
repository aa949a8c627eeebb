#include "d3d9/effects.h"

/* Table fog goes by w unless the projection is affine. That holds even when nothing else reads the projection: with
 * pretransformed vertices, or a vertex shader. */
gr_d3d9_pixel_fog gr_d3d9_choose_pixel_fog(const gr_d3d9_state *state) {
    if (!state->render[D3DRS_FOGENABLE]) return (gr_d3d9_pixel_fog){GR_D3D9_FOG_OFF, D3DFOG_NONE};
    uint8_t mode = gr_d3d9_fog_mode(state->render[D3DRS_FOGTABLEMODE]);
    if (mode == D3DFOG_NONE) return (gr_d3d9_pixel_fog){GR_D3D9_FOG_FROM_VERTEX, mode};

    const D3DMATRIX *p = &state->projection;
    bool affine = p->m[0][3] == 0 && p->m[1][3] == 0 && p->m[2][3] == 0 && p->m[3][3] == 1;
    if (!affine) return (gr_d3d9_pixel_fog){GR_D3D9_FOG_FROM_W, mode};
    return (gr_d3d9_pixel_fog){state->layout->transformed ? GR_D3D9_FOG_FROM_SCREEN_Z : GR_D3D9_FOG_FROM_DEPTH, mode};
}

/* `values` is the offset of the stage's gr_d3d9_fog_values. */
static gr_value fog_factor(gr_d3d9_emitter *e, size_t values, uint32_t mode, gr_value distance) {
    if (mode == D3DFOG_LINEAR) {
        gr_value end = gr_d3d9_emit_uniform(e, GR_D3D9_BLOCK_VALUES, values + offsetof(gr_d3d9_fog_values, end), 0);
        gr_value scale = gr_d3d9_emit_uniform(e, GR_D3D9_BLOCK_VALUES, values + offsetof(gr_d3d9_fog_values, scale), 0);
        return gr_d3d9_emit_saturate(e, gr_d3d9_emit_mul(e, gr_d3d9_emit_sub(e, end, distance), scale));
    }
    bool squared = mode == D3DFOG_EXP2;
    size_t field = squared ? offsetof(gr_d3d9_fog_values, squared_scale) : offsetof(gr_d3d9_fog_values, exp_scale);
    gr_value scale = gr_d3d9_emit_uniform(e, GR_D3D9_BLOCK_VALUES, values + field, 0);
    if (squared) distance = gr_d3d9_emit_mul(e, distance, distance);
    return gr_d3d9_emit_saturate(e, gr_ir_op1(e->ir, GR_OP_EXP2, gr_d3d9_emit_mul(e, distance, scale)));
}

gr_value gr_d3d9_emit_vertex_fog(gr_d3d9_emitter *e, uint32_t mode, gr_value distance) {
    return fog_factor(e, offsetof(gr_d3d9_vertex_values, fog), mode, distance);
}

static gr_value table_distance(gr_d3d9_emitter *e, uint32_t source) {
    switch (source) {
    case GR_D3D9_FOG_FROM_DEPTH: return gr_ir_input(e->ir, GR_SLOT_POSITION + 2);
    case GR_D3D9_FOG_FROM_SCREEN_Z: return gr_d3d9_emit_varying(e, GR_D3D9_SCREEN_Z, 0, GR_INTERPOLATE_LINEAR);
    default: return gr_ir_op1(e->ir, GR_OP_RCP, gr_ir_input(e->ir, GR_SLOT_POSITION + 3));
    }
}

void gr_d3d9_emit_pixel_fog(gr_d3d9_emitter *e, gr_d3d9_pixel_fog fog, gr_value color[3]) {
    if (fog.source == GR_D3D9_FOG_OFF) return;
    gr_value factor = fog.source == GR_D3D9_FOG_FROM_VERTEX
                          ? gr_d3d9_emit_varying(e, GR_D3D9_FOG_FACTOR, 0, GR_INTERPOLATE_PERSPECTIVE)
                          : fog_factor(e, offsetof(gr_d3d9_pixel_values, fog), fog.mode, table_distance(e, fog.source));
    for (uint32_t c = 0; c < 3; c++)
        color[c] = gr_d3d9_emit_lerp(e, GR_D3D9_PIXEL_VALUE(e, fog_color, c), color[c], factor);
}

void gr_d3d9_emit_point_size(gr_d3d9_emitter *e, gr_value size, gr_value distance) {
    if (!size) size = GR_D3D9_VERTEX_VALUE(e, point_size, 0);
    if (distance) {
        gr_value divisor = GR_D3D9_VERTEX_VALUE(e, point_scale, 2);
        divisor = gr_d3d9_emit_fma(e, divisor, distance, GR_D3D9_VERTEX_VALUE(e, point_scale, 1));
        divisor = gr_d3d9_emit_fma(e, divisor, distance, GR_D3D9_VERTEX_VALUE(e, point_scale, 0));
        size = gr_d3d9_emit_mul(e, size, GR_D3D9_VERTEX_VALUE(e, viewport_height, 0));
        size = gr_ir_op2(e->ir, GR_OP_MUL_ZERO, size, gr_ir_op1(e->ir, GR_OP_RSQRT, divisor));
    }
    size = gr_ir_op2(e->ir, GR_OP_MAX, size, GR_D3D9_VERTEX_VALUE(e, point_min, 0));
    size = gr_ir_op2(e->ir, GR_OP_MIN, size, GR_D3D9_VERTEX_VALUE(e, point_max, 0));
    gr_ir_output(e->ir, GR_SLOT_POINT_SIZE, size);
}
