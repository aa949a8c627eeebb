/* Triangle set-up within a tile: edges in 32-bit integers, and depth planes. */
#include "raster/tile_simd.h"
#include "raster/triangles_simd.h"

/* Across a tile and its samples an edge function changes by less than this, so clamping to it keeps every sign. */
enum { EDGE_REACH = (1 << 30) - (1 << 23) };

GR_INLINE int32_t first_center(int32_t pixel) { return pixel * GR_PIXEL + GR_HALF_PIXEL; }

/* The same as gr_triangle_edges, for small triangles. */
GR_INLINE void set_up_edges(gr_tile *tile, const gr_plan *plan, const gr_triangles *t, uint32_t at) {
    gr_group *group = &tile->group;
    gr_bounds corner = tile->job->bounds;
    gr_vi turned = t->area >> 31, bottom_rule = gr_splat_i(plan->raster.bottom_left_rule ? -1 : 0);
    GR_UNROLL
    for (int e = 0; e < 3; e++) {
        int next = (e + 1) % 3;
        gr_vi a = ((t->y[e] - t->y[next]) ^ turned) - turned, b = ((t->x[next] - t->x[e]) ^ turned) - turned;
        gr_vi owns = (a > 0) | ((a == 0) & ((b > 0) ^ bottom_rule));
        gr_vi c = gr_wrapping_sub(gr_wrapping_mul(a, first_center(corner.x0) - t->x[e]),
                                  gr_wrapping_mul(b, t->y[e] - first_center(corner.y0)));
        c = gr_wrapping_sub(c, owns + 1);
        gr_vi edge[4] = {a, b, c >> GR_SUBPIXEL_BITS, c & (GR_PIXEL - 1)};
        gr_scatter4(&group->edges[at][e], sizeof group->edges[at], edge);
    }
    gr_store_i(&group->x0[at], t->x0 - corner.x0);
    gr_store_i(&group->y0[at], t->y0 - corner.y0);
    gr_store_i(&group->x1[at], t->x1 - corner.x0);
    gr_store_i(&group->y1[at], t->y1 - corner.y0);
}

/* The same as gr_triangle_plane, for small triangles without a bias. */
GR_INLINE void set_up_planes(gr_tile *tile, const gr_triangles *t, uint32_t prim) {
    const gr_vf *v0 = t->at[0], *v1 = t->at[1], *v2 = t->at[2];
    gr_vf dz1 = v1[2] - v0[2], dz2 = v2[2] - v0[2], inverse_area = 1 / gr_to_float(t->area);
    gr_store_f(&tile->z[prim], v0[2]);
    gr_store_f(&tile->per_x[prim], (dz1 * (v2[1] - v0[1]) - dz2 * (v1[1] - v0[1])) * inverse_area);
    gr_store_f(&tile->per_y[prim], (dz2 * (v1[0] - v0[0]) - dz1 * (v2[0] - v0[0])) * inverse_area);
    gr_store_f(&tile->inverse_area[prim], inverse_area);
    gr_store_f(&tile->origin_x[prim], (float)first_center(tile->job->bounds.x0) - v0[0]);
    gr_store_f(&tile->origin_y[prim], (float)first_center(tile->job->bounds.y0) - v0[1]);
}

static void redo_plane(gr_tile *tile, const gr_plan *plan, const gr_triangle *triangle, uint32_t prim) {
    gr_depth_plane plane = gr_triangle_plane(plan, triangle);
    tile->z[prim] = plane.z;
    tile->per_x[prim] = plane.per_x;
    tile->per_y[prim] = plane.per_y;
    tile->inverse_area[prim] = plane.inverse_area;
}

/* For large triangles and lines. One that misses the tile gets empty bounds. */
static void redo_edges(gr_tile *tile, const gr_plan *plan, const gr_triangle *triangle, uint32_t at) {
    gr_group *group = &tile->group;
    gr_bounds corner = tile->job->bounds, b = gr_bounds_meet(gr_triangle_bounds(plan, triangle), corner);
    gr_edge edges[3];
    gr_triangle_edges(plan, triangle, edges);
    bool misses = false;
    for (int e = 0; e < 3; e++) {
        int64_t a = edges[e].a, b_step = edges[e].b;
        int64_t c = edges[e].c + a * first_center(corner.x0) + b_step * first_center(corner.y0);
        misses |= edges[e].c + (a * (a > 0 ? b.x1 : b.x0) + b_step * (b_step > 0 ? b.y1 : b.y0)) * GR_PIXEL < 0;
        int32_t whole = (int32_t)gr_clamp_i64(c >> GR_SUBPIXEL_BITS, -EDGE_REACH, EDGE_REACH);
        group->edges[at][e] = (gr_tile_edge){edges[e].a, edges[e].b, whole, (int32_t)(c & (GR_PIXEL - 1))};
    }
    group->x0[at] = b.x0 - corner.x0;
    group->y0[at] = b.y0 - corner.y0;
    group->x1[at] = b.x1 - corner.x0;
    group->y1[at] = misses ? -GR_TILE_SIZE : b.y1 - corner.y0;
}

void GR_ISA(gr_set_up)(gr_tile *tile, const gr_segment *segment, const gr_prim *prims, uint32_t count) {
    const gr_plan *plan = segment->plan;
    gr_bounds bounds = gr_bounds_meet(plan->bounds, tile->job->bounds);
    tile->group.has_lines = false;
    for (uint32_t at = 0; at < count; at += GR_LANES) {
        uint32_t present = gr_min_u32(GR_LANES, count - at), lines = 0;
        gr_triangles t =
            gr_triangles_load(segment->vertices, plan->vertex_bytes, prims + at, plan->sample_reach, bounds);
        set_up_edges(tile, plan, &t, at);
        set_up_planes(tile, &t, tile->prim_count + at);
        for (uint32_t lane = 0; !plan->plain && lane < present; lane++)
            lines |= (uint32_t)((prims[at + lane].flags & GR_PRIM_LINE) != 0) << lane;
        tile->group.has_lines |= lines != 0;
        uint32_t large = ~gr_sign_bits(t.small) | lines;
        GR_EACH_BIT(lane, (plan->biased ? UINT32_MAX : large) & ((1u << present) - 1)) {
            gr_triangle triangle = gr_triangle_of(segment->vertices, plan->vertex_bytes, prims[at + lane]);
            redo_plane(tile, plan, &triangle, tile->prim_count + at + lane);
            if (large >> lane & 1) redo_edges(tile, plan, &triangle, at + lane);
        }
    }
}
