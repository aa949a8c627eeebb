/* Triangle set-up within a tile, and coverage of its 4x4 blocks, all in 32-bit integers. */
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
        gr_store_i(&group->a[e][at], a);
        gr_store_i(&group->b[e][at], b);
        gr_store_i(&group->c[e][at], c >> GR_SUBPIXEL_BITS);
        gr_store_i(&group->rest[e][at], c & (GR_PIXEL - 1));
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
        group->a[e][at] = edges[e].a;
        group->b[e][at] = edges[e].b;
        group->c[e][at] = (int32_t)gr_clamp_i64(c >> GR_SUBPIXEL_BITS, -EDGE_REACH, EDGE_REACH);
        group->rest[e][at] = (int32_t)(c & (GR_PIXEL - 1));
    }
    group->x0[at] = b.x0 - corner.x0;
    group->y0[at] = b.y0 - corner.y0;
    group->x1[at] = b.x1 - corner.x0;
    group->y1[at] = misses ? -GR_TILE_SIZE : b.y1 - corner.y0;
}

static void set_up(gr_tile *tile, const gr_segment *segment, const gr_prim *prims, uint32_t count) {
    const gr_plan *plan = segment->plan;
    gr_bounds bounds = gr_bounds_meet(plan->bounds, tile->job->bounds);
    tile->group.lines = 0;
    for (uint32_t at = 0; at < count; at += GR_LANES) {
        uint32_t present = gr_min_u32(GR_LANES, count - at), lines = 0;
        gr_triangles t =
            gr_triangles_load(segment->vertices, plan->vertex_bytes, prims + at, plan->sample_reach, bounds);
        set_up_edges(tile, plan, &t, at);
        set_up_planes(tile, &t, tile->prim_count + at);
        for (uint32_t lane = 0; !plan->plain && lane < present; lane++)
            lines |= (uint32_t)((prims[at + lane].flags & GR_PRIM_LINE) != 0) << lane;
        tile->group.lines |= (uint64_t)lines << at;
        uint32_t large = ~gr_sign_bits(t.small) | lines;
        GR_EACH_BIT(lane, (plan->biased ? UINT32_MAX : large) & ((1u << present) - 1)) {
            gr_triangle triangle = gr_triangle_of(segment->vertices, plan->vertex_bytes, prims[at + lane]);
            redo_plane(tile, plan, &triangle, tile->prim_count + at + lane);
            if (large >> lane & 1) redo_edges(tile, plan, &triangle, at + lane);
        }
    }
}

/* The pixels of a block whose column (or row) is from `low` up to `high`, both counted from the block's corner. */
GR_INLINE uint32_t between(const uint16_t from[5], int32_t low, int32_t high) {
    return from[gr_max_i32(low, 0)] & ~(uint32_t)from[gr_min_i32(high, 4)];
}

static const uint16_t columns_from[5] = {0xffff, 0xfafa, 0xf0f0, 0xa0a0, 0};
static const uint16_t rows_from[5] = {0xffff, 0xffcc, 0xff00, 0xcc00, 0};

/* One triangle's edge functions over the lanes of a block. */
typedef struct edges {
    gr_vi lanes[3][GR_BLOCK_VECTORS];
} edges;

/* `at` is each function's value at the block's first pixel. */
GR_INLINE uint32_t block_mask(const edges *e, const gr_vi at[3]) {
    uint32_t outside = 0;
    GR_UNROLL
    for (int v = 0; v < GR_BLOCK_VECTORS; v++)
        outside |= gr_sign_bits((e->lanes[0][v] + at[0]) | (e->lanes[1][v] + at[1]) | (e->lanes[2][v] + at[2]))
                   << v * GR_LANES;
    return outside ^ 0xffff;
}

GR_INLINE uint32_t sample_masks(const gr_plan *plan, const edges *e, const gr_vi at[3], int32_t shift[][3],
                                uint32_t allowed, uint16_t *masks) {
    uint32_t any = 0;
    for (uint32_t s = 0; s < plan->samples; s++) {
        gr_vi moved[3] = {at[0] + shift[s][0], at[1] + shift[s][1], at[2] + shift[s][2]};
        uint32_t mask = block_mask(e, moved) & allowed;
        masks[plan->samples + s] = (uint16_t)mask;
        masks[s] = plan->raster.disabled_samples >> s & 1 ? 0 : (uint16_t)mask;
        any |= masks[s];
    }
    return any;
}

/* Appends a record for each block that triangle `i` of the group covers. With `cut`, its bounds matter. */
GR_INLINE uint32_t cover(gr_tile *tile, const gr_plan *plan, uint32_t i, uint32_t record, bool multisampled, bool cut) {
    const gr_group *group = &tile->group;
    int32_t x0 = group->x0[i], y0 = group->y0[i], x1 = group->x1[i], y1 = group->y1[i], shift[GR_MAX_SAMPLES][3];
    uint32_t prim = (tile->prim_count + i) << 8;
    edges e;
    gr_vi row[3], right[3], down[3];
    GR_UNROLL
    for (int k = 0; k < 3; k++) {
        int32_t a = group->a[k][i], b = group->b[k][i];
        row[k] = gr_splat_i(group->c[k][i] + a * (x0 & ~3) + b * (y0 & ~3));
        right[k] = gr_splat_i(a) * 4;
        down[k] = gr_splat_i(b) * 4;
        GR_UNROLL
        for (int v = 0; v < GR_BLOCK_VECTORS; v++) e.lanes[k][v] = gr_block_x(v) * a + gr_block_y(v) * b;
        for (uint32_t s = 0; multisampled && s < plan->samples; s++)
            shift[s][k] =
                (group->rest[k][i] + a * plan->sample_offsets[s].x + b * plan->sample_offsets[s].y) >> GR_SUBPIXEL_BITS;
    }
    for (int32_t y = y0 & ~3; y < y1; y += 4) {
        gr_vi at[3] = {row[0], row[1], row[2]};
        for (int32_t x = x0 & ~3; x < x1; x += 4) {
            uint32_t mask = cut ? between(columns_from, x0 - x, x1 - x) & between(rows_from, y0 - y, y1 - y) : 0xffff;
            if (multisampled) {
                mask = sample_masks(plan, &e, at, shift, mask, &tile->masks[(size_t)record * 2 * plan->samples]);
            } else {
                mask &= block_mask(&e, at);
                tile->masks[record] = (uint16_t)mask;
            }
            tile->place[record] = prim + (uint32_t)(y * (GR_TILE_ROW_BLOCKS / 4)) + (uint32_t)x / 4;
            record += mask != 0;
            GR_UNROLL
            for (int k = 0; k < 3; k++) at[k] += right[k];
        }
        GR_UNROLL
        for (int k = 0; k < 3; k++) row[k] += down[k];
    }
    return record;
}

GR_INLINE uint32_t cover_group(gr_tile *tile, const gr_plan *plan, uint32_t count, bool multisampled, bool cut) {
    uint32_t record = tile->record_count, done = 0;
    for (; done < count && record < GR_TILE_RECORDS - GR_TILE_BLOCKS; done++)
        record = cover(tile, plan, done, record, multisampled, cut);
    tile->record_count = record;
    tile->prim_count += done;
    return done;
}

uint32_t GR_ISA(gr_cover)(gr_tile *tile, const gr_segment *segment, const gr_prim *prims, uint32_t count) {
    const gr_plan *plan = segment->plan;
    set_up(tile, segment, prims, count);
    if (plan->samples > 1) return cover_group(tile, plan, count, true, true);
    /* Bounds that lie between blocks cut nothing that the edges leave. */
    gr_bounds b = gr_bounds_meet(plan->bounds, tile->job->bounds);
    bool cut = tile->group.lines || (b.x0 | b.y0 | b.x1 | b.y1) % 4;
    return cut ? cover_group(tile, plan, count, false, true) : cover_group(tile, plan, count, false, false);
}
