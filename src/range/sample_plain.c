/* Look-ups on ranges for any CPU: the kernel over four lanes of plain C. The other builds must give the same bits. */
#include "range/sample.h"

#define GR_LANES 4
typedef float gr_vf __attribute__((vector_size(16)));
typedef int32_t gr_vi __attribute__((vector_size(16)));

/* As in base/lanes.h and texture/sample_lanes.h. */
#define GR_QUAD_SWIZZLE(x, a, b, c, d) __builtin_shufflevector(x, x, a, b, c, d)
GR_INLINE gr_vf gr_splat_f(float x) { return (gr_vf){x, x, x, x}; }
GR_INLINE gr_vi gr_splat_i(int32_t x) { return (gr_vi){x, x, x, x}; }
GR_INLINE gr_vi gr_lane_numbers(void) { return (gr_vi){0, 1, 2, 3}; }
GR_INLINE bool gr_any(gr_vi mask) { return (mask[0] | mask[1] | mask[2] | mask[3]) != 0; }
GR_INLINE gr_vi gr_select_i(gr_vi mask, gr_vi yes, gr_vi no) { return (mask & yes) | (~mask & no); }
GR_INLINE gr_vf gr_select_f(gr_vi mask, gr_vf yes, gr_vf no) { return (gr_vf)gr_select_i(mask, (gr_vi)yes, (gr_vi)no); }
GR_INLINE gr_vi gr_min_i(gr_vi a, gr_vi b) { return gr_select_i(a < b, a, b); }
GR_INLINE gr_vi gr_max_i(gr_vi a, gr_vi b) { return gr_select_i(a > b, a, b); }
GR_INLINE gr_vf gr_min_f(gr_vf a, gr_vf b) { return gr_select_f(a < b, a, b); }
GR_INLINE gr_vf gr_max_f(gr_vf a, gr_vf b) { return gr_select_f(a > b, a, b); }
GR_INLINE gr_vi gr_clamp_i(gr_vi x, gr_vi low, gr_vi high) { return gr_min_i(gr_max_i(x, low), high); }
GR_INLINE gr_vf gr_clamp_f(gr_vf x, gr_vf low, gr_vf high) { return gr_min_f(gr_max_f(x, low), high); }
GR_INLINE gr_vf gr_abs_f(gr_vf x) { return (gr_vf)((gr_vi)x & INT32_MAX); }
GR_INLINE gr_vf gr_to_float(gr_vi x) { return __builtin_convertvector(x, gr_vf); }

GR_INLINE gr_vi gr_floor_to_int(gr_vf x) {
    gr_vi whole = __builtin_convertvector(x, gr_vi);
    return whole + (gr_to_float(whole) > x);
}

GR_INLINE gr_vf gr_sqrt_f(gr_vf x) {
    return (gr_vf){__builtin_sqrtf(x[0]), __builtin_sqrtf(x[1]), __builtin_sqrtf(x[2]), __builtin_sqrtf(x[3])};
}

GR_INLINE gr_vi gr_table16(const int32_t table[16], gr_vi i) {
    return (gr_vi){table[i[0]], table[i[1]], table[i[2]], table[i[3]]};
}

#include "range/sample_kernel.h"

static void fetch_corner(const gr_view *view, const cell *at, int i, gr_vi words[4]) {
    look_up_exactly(view, GR_LOOKUP_FETCH, (const gr_vi[4]){at->x[i], at->y[i], at->slice[i], at->level}, words);
}

static gr_vi read_reasons(const job *j, const cell *at, int corners) {
    gr_vi reasons = gr_splat_i(0), words[4];
    for (int i = 0; i < corners; i++) {
        fetch_corner(&j->view->reasons, at, i, words);
        reasons |= words[0];
    }
    return reasons;
}

static void read_texels(const job *j, int end, const cell *at, int corners, gr_vf values[4][4]) {
    for (int i = 0; i < corners; i++) {
        gr_vi words[4];
        fetch_corner(&j->view->texels[end], at, i, words);
        for (int c = 0; c < 4; c++) values[c][i] = (gr_vf)words[c];
    }
}

static bool bound_sheet_quickly(const job *j, pass *p, const sheet *s, color_span *out) {
    (void)j, (void)p, (void)s, (void)out;
    return false;
}

void gr_range_lookup_plain(const gr_range_view *view, const gr_lookup_batch *low, const gr_lookup_batch *high,
                           uint32_t *reasons) {
    look_up(view, low, high, reasons);
}
