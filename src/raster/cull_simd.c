/* Culling plain triangles a vector at a time. Those that are large or need clipping go to gr_keep_primitive, which is
 * also the oracle. */
#include "raster/triangles_simd.h"
#include "raster/vertex_simd.h"

GR_INLINE uint32_t lanes_to_clip(const gr_geometry *g, const gr_prim *prims) {
    uint32_t lanes = 0;
    for (uint32_t lane = 0; lane < GR_LANES; lane++) {
        const uint16_t *v = prims[lane].v;
        lanes |= (uint32_t)((g->outcodes[v[0]] | g->outcodes[v[1]] | g->outcodes[v[2]]) != 0) << lane;
    }
    return lanes;
}

/* Each lane is a gr_tile_span. */
GR_INLINE gr_vi tile_spans(const gr_triangles *t, uint32_t shift) {
    gr_vu x0 = (gr_vu)t->x0 >> shift, y0 = (gr_vu)t->y0 >> shift;
    gr_vu x1 = (gr_vu)(t->x1 - 1) >> shift, y1 = (gr_vu)(t->y1 - 1) >> shift;
    return (gr_vi)(x0 | y0 << 8 | x1 << 16 | y1 << 24);
}

/* Writes the primitive whether or not it is wanted, so that there is no branch to mispredict. */
GR_INLINE uint32_t keep_if(gr_geometry *g, uint32_t at, gr_prim prim, uint32_t back, gr_tile_span span,
                           uint32_t wanted) {
    uint64_t bits;
    memcpy(&bits, &prim, sizeof bits);
    bits |= (uint64_t)back << 8 * offsetof(gr_prim, flags);
    memcpy(&g->kept[at], &bits, sizeof bits);
    g->spans[at] = span;
    return at + wanted;
}

void GR_ISA(gr_cull_all)(gr_geometry *g) {
    const gr_plan *plan = g->plan;
    uint32_t turned = plan->raster.front_clockwise ? 0 : UINT32_MAX;
    uint32_t keep_back = plan->raster.cull == GR_CULL_BACK ? 0 : UINT32_MAX;
    uint32_t keep_front = plan->raster.cull == GR_CULL_FRONT ? 0 : UINT32_MAX;
    memset(g->prims + g->prim_count, 0, GR_LANES * sizeof(gr_prim));
    for (uint32_t first = 0; first < g->prim_count; first += GR_LANES) {
        const gr_prim *prims = g->prims + first;
        gr_triangles t = gr_triangles_load(g->vertices, plan->vertex_bytes, prims, plan->sample_reach, plan->bounds);
        uint32_t present = (1u << gr_min_u32(GR_LANES, g->prim_count - first)) - 1;
        uint32_t in_view = gr_sign_bits((t.x0 < t.x1) & (t.y0 < t.y1)), back = gr_sign_bits(t.area) ^ turned;
        uint32_t general =
            present & ((in_view & ~gr_sign_bits(t.small)) | (g->any_outcode ? lanes_to_clip(g, prims) : 0));
        uint32_t wanted = present & in_view & gr_sign_bits(t.area != 0) & ((back & keep_back) | (~back & keep_front));
        if (!(wanted | general)) continue;
        gr_tile_span spans[GR_LANES];
        gr_store_i(spans, tile_spans(&t, g->grid.shift));
        if (!general) {
            uint32_t at = g->kept_count;
            GR_UNROLL
            for (uint32_t lane = 0; lane < GR_LANES; lane++)
                at = keep_if(g, at, prims[lane], back >> lane & 1, spans[lane], wanted >> lane & 1);
            g->kept_count = at;
            continue;
        }
        GR_EACH_BIT(lane, wanted | general) {
            if (general >> lane & 1)
                gr_keep_primitive(g, prims[lane]);
            else
                g->kept_count = keep_if(g, g->kept_count, prims[lane], back >> lane & 1, spans[lane], 1);
        }
    }
}
