/* Coarse depth: a triangle need not be covered or tested in a block whose samples are all nearer than it. */
#include "raster/tile_simd.h"

enum {
    WORTH_USING = 64,   /* blocks in the bounds of a group */
    WORTH_FINDING = 192 /* the same, and blocks drawn since the last time */
};

/* A lane for each of the blocks from `words` on. */
GR_INLINE gr_vi farthest_of(const uint32_t *words, gr_vi depth_bits) {
    gr_vi by_pixel[4];
    GR_UNROLL
    for (size_t block = 0; block < 4; block++) {
        GR_UNROLL
        for (size_t word = 0; word < 16; word += 4) {
            gr_quad quads[GR_QUADS];
            GR_UNROLL
            for (size_t q = 0; q < GR_QUADS; q++) quads[q] = gr_quad_load(words + 16 * (4 * q + block) + word);
            gr_vi codes = gr_quads_join(quads) & depth_bits;
            by_pixel[block] = word ? gr_max_i(by_pixel[block], codes) : codes;
        }
    }
    gr_transpose(by_pixel);
    return gr_max_i(gr_max_i(by_pixel[0], by_pixel[1]), gr_max_i(by_pixel[2], by_pixel[3]));
}

static void find_horizon(gr_tile *tile, const gr_plan *plan) {
    const uint32_t *planes = GR_ISA(gr_tile_use)(tile, GR_DEPTH_TARGET, false);
    gr_vi depth_bits = gr_splat_i((int32_t)gr_channel_max(plan->depth_bits));
    for (size_t block = 0; block < GR_TILE_BLOCKS; block += GR_LANES) {
        gr_vi farthest = gr_splat_i(INT32_MIN);
        for (size_t s = 0; s < plan->samples; s++)
            farthest = gr_max_i(farthest,
                                farthest_of(planes + s * tile->sample_words[GR_DEPTH_TARGET] + 16 * block, depth_bits));
        gr_store_i(tile->horizon.farthest + block, farthest);
    }
    tile->horizon.known = true;
    tile->horizon.writes = 0;
}

/* The least of `slope * offset` over the samples of pixels from `low` up to `high`. */
GR_INLINE gr_vf least_term(const float *slopes, const float *origins, const int32_t *low, const int32_t *high) {
    gr_vf slope = gr_load_f(slopes);
    gr_vi side = gr_select_i(slope > 0, gr_load_i(low), gr_load_i(high));
    return slope * (gr_load_f(origins) + gr_to_float(side * GR_PIXEL - GR_HALF_PIXEL));
}

/* Rounding keeps order, so the very steps that give a sample's depth give the least at a corner of the bounds. */
static void find_nearest(gr_tile *tile, const gr_plan *plan, uint32_t count) {
    gr_group *group = &tile->group;
    float depths[GR_GROUP];
    for (uint32_t i = 0, prim = tile->prim_count; i < count; i += GR_LANES, prim += GR_LANES) {
        gr_vf across = least_term(tile->per_x + prim, tile->origin_x + prim, group->x0 + i, group->x1 + i);
        gr_vf down = least_term(tile->per_y + prim, tile->origin_y + prim, group->y0 + i, group->y1 + i);
        gr_store_f(depths + i, gr_load_f(tile->z + prim) + (across + down));
    }
    GR_ISA(gr_depth_codes)(tile, plan, depths, count, group->nearest);
}

bool GR_ISA(gr_horizon_prepare)(gr_tile *tile, const gr_plan *plan, uint32_t count, uint32_t blocks) {
    if (blocks < WORTH_USING || !gr_wants_less(plan) || plan->writes_stencil) return false;
    if (blocks >= WORTH_FINDING && tile->horizon.writes >= WORTH_FINDING) find_horizon(tile, plan);
    if (tile->horizon.known) find_nearest(tile, plan, count);
    return tile->horizon.known;
}
