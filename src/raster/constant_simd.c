/* Batches whose quads all have the same inputs, such as the flat fills of a user interface. One quad is shaded, and
 * its outputs are copied to the rest. */
#include "raster/tile_simd.h"

/* Whether the shader can tell quads apart by anything but their varyings. */
GR_INLINE bool sees_quads(const gr_cpu_shader *shader) {
    const uint32_t *at = shader->input_at;
    uint32_t all = at[GR_SLOT_FRONT_FACING] & at[GR_SLOT_HELPER];
    for (int i = 0; i < 4; i++) all &= at[GR_SLOT_POSITION + i];
    return all != GR_NO_PORT || shader->program->info.faults;
}

GR_INLINE bool has_values_of(const gr_vertex *v, const gr_vertex *model, uint32_t varyings) {
    if (v->q != model->q) return false;
    for (uint32_t i = 0; i < varyings; i++)
        if (v->varyings[i] != model->varyings[i]) return false;
    return true;
}

/* Between equal values, interpolation adds a zero of either sign, as long as the weights are finite. They are if 1/w
 * is the same throughout and not huge or tiny. Only minus zero would be changed by that. */
GR_INLINE bool survives_interpolation(const gr_vertex *v, uint32_t varyings) {
    for (uint32_t i = 0; i < varyings; i++)
        if (v->varyings[i] == gr_float_bits(-0.0f)) return false;
    return v->q >= 0x1p-60f && v->q <= 0x1p60f;
}

bool GR_ISA(gr_batch_is_constant)(const gr_run *run, const gr_batch *batch) {
    const gr_plan *plan = run->segment->plan;
    uint32_t varyings = plan->fragment_shader->varying_count;
    if (batch->count <= GR_QUADS || sees_quads(plan->fragment_shader)) return false;
    if (!varyings) return true;
    const gr_vertex *model = NULL;
    for (uint32_t q = 0; q < (batch->one_triangle ? 1 : batch->count); q++) {
        if (q && batch->prim[q] == batch->prim[q - 1]) continue;
        gr_prim prim = run->prims[batch->prim[q] - run->first_prim];
        gr_triangle t = gr_triangle_of(run->segment->vertices, plan->vertex_bytes, prim);
        if (!q) model = t.v[0];
        for (int i = 2; i >= 0; i--)
            if (!has_values_of(t.v[i], model, varyings)) return false;
    }
    return survives_interpolation(model, varyings);
}

static void repeat_quad(uint32_t *lanes, uint32_t count) {
    gr_quad quads[GR_QUADS];
    for (int q = 0; q < GR_QUADS; q++) quads[q] = gr_quad_load(lanes);
    gr_vi all = gr_quads_join(quads);
    for (uint32_t lane = 0; lane < count; lane += 16) {
        GR_UNROLL
        for (int v = 0; v < 16; v += GR_LANES) gr_store_i(lanes + lane + v, all);
    }
}

gr_status GR_ISA(gr_shade_constant)(const gr_tile *tile, const gr_run *run, gr_batch *batch) {
    const gr_bound_program *bound = &run->segment->plan->fragment;
    const gr_program *program = bound->program;
    uint32_t *workspace = tile->job->workspace, count = batch->count;
    batch->count = 1;
    GR_ISA(gr_interpolate)(tile, run, batch);
    batch->count = count;
    gr_status status = gr_program_try(bound, workspace, 4, batch->mask);
    for (uint32_t i = 0; i < program->output_count; i++) repeat_quad(workspace + program->outputs[i].offset, 4 * count);
    if (program->info.discards) repeat_quad(workspace + program->discard_offset, 4 * count);
    return status;
}
