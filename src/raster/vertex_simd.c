/* Fetching and projecting vertices a vector at a time. fetch.c and project.c are the oracles. */
#include "raster/vertex_simd.h"
#include "raster/clip.h"

#include <float.h>

/* The first four words of each lane's element; zeros for one out of range. */
GR_INLINE void load_elements(const gr_fetch *fetch, const uint32_t *elements, gr_vi words[4]) {
    gr_vu element = (gr_vu)gr_load_i(elements);
    gr_vi in_range = element <= fetch->last;
    uint32_t offsets[GR_LANES];
    gr_store_i(offsets, (gr_vi)(element * fetch->stride) & in_range);
    GR_IN_MEMORY(offsets);
    gr_gather4(fetch->bytes, offsets, words);
    GR_UNROLL
    for (int i = 0; i < 4; i++) words[i] &= in_range;
}

/* Component `c` of an 8-bit or 16-bit integer attribute. */
GR_INLINE gr_vi small_integer(const gr_fetch *fetch, const gr_vi words[4], int c, int bits) {
    bool is_signed = fetch->type == GR_ATTRIBUTE_I8 || fetch->type == GR_ATTRIBUTE_I16;
    gr_vu top = (gr_vu)words[c * bits / 32] << (32 - bits - c * bits % 32);
    gr_vi n = is_signed ? (gr_vi)top >> (32 - bits) : (gr_vi)(top >> (32 - bits));
    if (fetch->read == GR_READ_INTEGER) return n;
    if (fetch->read == GR_READ_FLOAT) return (gr_vi)gr_to_float(n);
    return (gr_vi)gr_max_f(gr_to_float(n) / (float)((1 << (bits - is_signed)) - 1), gr_splat_f(-1));
}

/* `out` is by stored component. With 32 bits the words are taken as they are. */
GR_INLINE void fetch_all(const gr_fetch *shared, const uint32_t *elements, uint32_t count, uint32_t *const out[4],
                         int bits) {
    const gr_fetch fetch = *shared;
    for (uint32_t lane = 0; lane < count; lane += GR_LANES) {
        gr_vi words[4];
        load_elements(&fetch, elements + lane, words);
        GR_UNROLL
        for (int c = 0; c < 4; c++)
            if (out[c]) gr_store_i(out[c] + lane, bits == 32 ? words[c] : small_integer(&fetch, words, c, bits));
    }
}

void GR_ISA(gr_fetch_lanes)(const gr_fetch *fetch, const uint32_t *elements, uint32_t count, uint32_t *const out[4]) {
    bool small = fetch->type >= GR_ATTRIBUTE_U8 && fetch->type <= GR_ATTRIBUTE_I16;
    bool whole = fetch->type == GR_ATTRIBUTE_U32 || fetch->type == GR_ATTRIBUTE_I32;
    if (!small && fetch->type != GR_ATTRIBUTE_F32 && !(whole && fetch->read == GR_READ_INTEGER)) {
        gr_fetch_lanes(fetch, elements, count, out);
        return;
    }
    uint32_t *stored[4] = {out[fetch->bgra ? 2 : 0], out[1], out[fetch->bgra ? 0 : 2], out[3]};
    for (uint32_t c = fetch->components; c < 4; c++) {
        for (uint32_t lane = 0; stored[c] && lane < count; lane += GR_LANES)
            gr_store_i(stored[c] + lane, gr_splat_i((int32_t)gr_fetch_default(fetch, c)));
        stored[c] = NULL;
    }
    if (!small)
        fetch_all(fetch, elements, count, stored, 32);
    else if (fetch->type <= GR_ATTRIBUTE_I8)
        fetch_all(fetch, elements, count, stored, 8);
    else
        fetch_all(fetch, elements, count, stored, 16);
}

/* Four outputs of the vertex shader. One that it lacks is a single vector, read with a step of zero. */
typedef struct outputs {
    const uint32_t *lanes[4];
    uint32_t step[4];
} outputs;

GR_INLINE void find_output(const gr_geometry *g, uint32_t slot, outputs *found, uint32_t i) {
    static const gr_vf unwritten[2] = {{0}, {GR_QUAD_REPEAT(1, 1, 1, 1)}};
    const uint32_t *lanes = gr_output(g->plan->vertex_shader, g->workspace, slot);
    found->lanes[i] = lanes ? lanes : (const uint32_t *)&unwritten[gr_unwritten(slot) != 0];
    found->step[i] = lanes != NULL;
}

GR_INLINE void load_outputs(const outputs *from, uint32_t lane, gr_vi values[4]) {
    GR_UNROLL
    for (int i = 0; i < 4; i++) values[i] = gr_load_i(from->lanes[i] + (size_t)lane * from->step[i]);
}

GR_INLINE gr_vi is_finite(gr_vf x) { return gr_abs_f(x) <= FLT_MAX; }
GR_INLINE gr_vi is_safe(gr_vf at) { return (at >= (float)GR_SAFE_MIN) & (at <= (float)GR_SAFE_MAX); }

GR_INLINE gr_vf screen_q(gr_vf given) {
    gr_vf q = gr_abs_f(given);
    return gr_select_f((q >= GR_MIN_W) & (q <= 1 / GR_MIN_W), q, gr_splat_f(1));
}

/* Turns a position into the first four words of a gr_vertex, and gives its outcode. */
GR_INLINE gr_vi project(const gr_raster_state *raster, const gr_projection *projection, gr_vi words[4]) {
    gr_vf p[4] = {(gr_vf)words[0], (gr_vf)words[1], (gr_vf)words[2], (gr_vf)words[3]}, screen[3];
    gr_vf w = raster->screen_space ? gr_splat_f(1) : p[3], divide = 1 / w;
    GR_UNROLL
    for (int i = 0; i < 3; i++) screen[i] = p[i] * divide * projection->scale[i] + projection->offset[i];
    gr_vi code = ~((w >= GR_MIN_W) & is_safe(screen[0]) & is_safe(screen[1])) & GR_OUT_GUARD;
    code |= ~(is_finite(p[0]) & is_finite(p[1]) & is_finite(p[2]) & is_finite(w)) & GR_OUT_INVALID;
    if (!raster->depth_clamp)
        code |= ((p[2] < (raster->depth_minus_one ? -w : gr_splat_f(0))) & GR_OUT_NEAR) | ((p[2] > w) & GR_OUT_FAR);
    GR_UNROLL
    for (int i = 0; i < 2; i++) words[i] = (gr_vi)gr_to_float(gr_round_to_int((gr_vf)((gr_vi)screen[i] & (code == 0))));
    words[2] = (gr_vi)screen[2];
    words[3] = (gr_vi)(raster->screen_space ? screen_q(p[3]) : divide);
    return code;
}

static void project_positions(gr_geometry *g, uint32_t first, uint32_t count) {
    const gr_raster_state raster = g->plan->raster;
    const gr_projection projection = g->plan->projection;
    size_t stride = g->plan->vertex_bytes;
    uint8_t *records = (uint8_t *)gr_geometry_vertex(g, first);
    outputs from;
    for (uint32_t i = 0; i < 4; i++) find_output(g, GR_SLOT_POSITION + i, &from, i);
    gr_vi any = {0};
    for (uint32_t lane = 0; lane < count; lane += GR_LANES) {
        gr_vi words[4];
        load_outputs(&from, lane, words);
        GR_UNROLL
        for (int i = 0; i < 4; i++) gr_store_i(&g->position[i][first + lane], words[i]);
        gr_vi code = project(&raster, &projection, words);
        gr_store_i(&g->outcodes[first + lane], code);
        any |= code & (gr_lane_numbers() < (int32_t)(count - lane));
        gr_scatter4(records + lane * stride, stride, words);
    }
    g->any_outcode |= gr_sign_bits(any != 0) != 0;
}

void GR_ISA(gr_project_float)(gr_geometry *g, uint32_t first, uint32_t count) {
    const gr_cpu_shader *fragment = g->plan->fragment_shader;
    size_t stride = g->plan->vertex_bytes;
    project_positions(g, first, count);
    for (uint32_t group = 0; group < fragment->varying_count; group += 4) {
        uint8_t *records = (uint8_t *)&gr_geometry_vertex(g, first)->varyings[group];
        outputs from;
        for (uint32_t i = 0; i < 4; i++)
            find_output(g, fragment->varying_slot[gr_min_u32(group + i, fragment->varying_count - 1)], &from, i);
        for (uint32_t lane = 0; lane < count; lane += GR_LANES) {
            gr_vi words[4];
            load_outputs(&from, lane, words);
            gr_scatter4(records + lane * stride, stride, words);
        }
    }
}
