/* A vector of screen triangles, one in each lane: what culling and set-up both start from. */
#ifndef GR_RASTER_TRIANGLES_SIMD_H
#define GR_RASTER_TRIANGLES_SIMD_H

#include "base/lanes.h"
#include "raster/plan.h"

/* A triangle that is smaller than this each way has its area and its edge functions in 32 bits. */
enum { GR_SMALL_TRIANGLE = 64 * GR_PIXEL };

typedef struct gr_triangles {
    gr_vf at[3][3]; /* by vertex: x, y and depth */
    gr_vi x[3], y[3];
    gr_vi x0, y0, x1, y1; /* as gr_triangle_bounds gives them */
    gr_vi small;
    gr_vi area; /* as gr_triangle_area gives it, if small */
} gr_triangles;

GR_INLINE gr_vi gr_wrapping_mul(gr_vi a, gr_vi b) { return (gr_vi)((gr_vu)a * (gr_vu)b); }
GR_INLINE gr_vi gr_wrapping_sub(gr_vi a, gr_vi b) { return (gr_vi)((gr_vu)a - (gr_vu)b); }

/* Reads GR_LANES primitives. `bounds` are the draw's, or a part of them. */
GR_INLINE gr_triangles gr_triangles_load(const uint8_t *vertices, uint32_t stride, const gr_prim *prims,
                                         int32_t sample_reach, gr_bounds bounds) {
    gr_triangles t;
    GR_UNROLL
    for (int v = 0; v < 3; v++) {
        uint32_t offsets[GR_LANES];
        gr_vi words[4];
        GR_UNROLL
        for (int lane = 0; lane < GR_LANES; lane++) offsets[lane] = prims[lane].v[v] * stride;
        gr_gather4(vertices, offsets, words);
        GR_UNROLL
        for (int i = 0; i < 3; i++) t.at[v][i] = (gr_vf)words[i];
        t.x[v] = gr_trunc_to_int(t.at[v][0]);
        t.y[v] = gr_trunc_to_int(t.at[v][1]);
    }
    gr_vi left = gr_min_i(t.x[0], gr_min_i(t.x[1], t.x[2])), right = gr_max_i(t.x[0], gr_max_i(t.x[1], t.x[2]));
    gr_vi top = gr_min_i(t.y[0], gr_min_i(t.y[1], t.y[2])), bottom = gr_max_i(t.y[0], gr_max_i(t.y[1], t.y[2]));
    t.x0 = gr_max_i((left + (GR_HALF_PIXEL - 1 - sample_reach)) >> GR_SUBPIXEL_BITS, gr_splat_i(bounds.x0));
    t.y0 = gr_max_i((top + (GR_HALF_PIXEL - 1 - sample_reach)) >> GR_SUBPIXEL_BITS, gr_splat_i(bounds.y0));
    t.x1 = gr_min_i((right + (GR_HALF_PIXEL + sample_reach)) >> GR_SUBPIXEL_BITS, gr_splat_i(bounds.x1));
    t.y1 = gr_min_i((bottom + (GR_HALF_PIXEL + sample_reach)) >> GR_SUBPIXEL_BITS, gr_splat_i(bounds.y1));
    t.small = ((right - left) | (bottom - top)) < GR_SMALL_TRIANGLE;
    t.area = gr_wrapping_sub(gr_wrapping_mul(t.x[1] - t.x[0], t.y[2] - t.y[0]),
                             gr_wrapping_mul(t.x[2] - t.x[0], t.y[1] - t.y[0]));
    return t;
}

#endif
