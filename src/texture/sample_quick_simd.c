/* The commonest look-ups in two stages instead of four: flat textures of channels up to 8 bits, and shadow maps, that
 * repeat or clamp on both axes, with one filter and no offsets. */
#include "texture/sample_quick.h"

bool GR_ISA(gr_quick_tabulate)(gr_job *job, int32_t first, int32_t last) {
    bool by_quad = job->batch->kind == GR_LOOKUP_SAMPLE && !job->batch->lod;
    if (GR_LANES == 4 ? !by_quad : last - first >= GR_LANES) return false;
    job->quick_first_level = first;
    job->quick_level_count = last - first + 1;
    for (int32_t number = first; number <= last; number++) {
        int32_t fields[GR_SHAPE_FIELDS];
        gr_describe_level(job->view, number, fields);
        GR_UNROLL
        for (int f = 0; f < GR_SHAPE_FIELDS; f++)
            job->quick_levels[f][number - first] = job->quick_levels[f][number - first + 1] = fields[f];
    }
    return true;
}

GR_INLINE void find_spots(gr_job *job, const gr_pass *shared_pass, gr_quick_spot *spots, bool repeat, bool linear,
                          gr_variety variety) {
    bool varies = variety != GR_ONE_LEVEL;
    const gr_pass pass = *shared_pass;
    const uint8_t *u = job->quick_coords[0], *v = job->quick_coords[1];
    const gr_vi *chosen = varies ? job->chosen : NULL;
    gr_vi level[GR_SHAPE_FIELDS], bias = gr_splat_i(varies ? pass.round - 256 * job->quick_first_level : 0);
    if (!varies) gr_spread_level(job->view, pass.level, level);
    for (const uint8_t *k = pass.active->vectors, *end = k + pass.active->count; k < end; k++) {
        size_t i = *k;
        gr_quick_spot *spot = &spots[i];
        if (varies) gr_pick_levels(job, variety, 0, (chosen[i] + bias) >> 8, level);
        gr_vi x = gr_quick_position(gr_load_f(u + i * sizeof(gr_vf)), (gr_vf)level[GR_SHAPE_SCALE_X], repeat, linear);
        gr_vi y = gr_quick_position(gr_load_f(v + i * sizeof(gr_vf)), (gr_vf)level[GR_SHAPE_SCALE_Y], repeat, linear);
        gr_vi origin =
            pass.slice ? level[GR_SHAPE_OFFSET] + pass.slice[i] * level[GR_SHAPE_SLICE_PITCH] : level[GR_SHAPE_OFFSET];
        gr_vh at = gr_pick_halves((gr_vh)(x >> 8), (gr_vh)(y << 8)), size = (gr_vh)level[GR_SHAPE_SIZE];
        if (!linear) {
            spot->top = origin + gr_dot_halves(at, (gr_vh)level[GR_SHAPE_STRIDES]);
            continue;
        }
        /* At a clamped edge the second texel has no weight, so it may wrap, or lie beyond the row. */
        gr_vh first = repeat ? gr_min_h(at - 1, size - 1) : at - 1, second = at & ~(gr_vh)(at == size);
        spot->top = origin + gr_dot_halves(first, (gr_vh)level[GR_SHAPE_STRIDES]);
        spot->bottom = origin + gr_dot_halves(gr_pick_halves(first, second), (gr_vh)level[GR_SHAPE_STRIDES]);
        spot->fractions = gr_pick_halves((gr_vh)x, (gr_vh)((gr_vu)y << 16));
        spot->step = repeat ? (gr_vi)((gr_vu)(second - first - 1) << 16) : gr_splat_i(0);
    }
}

typedef void spot_kernel(gr_job *job, const gr_pass *pass, gr_quick_spot *spots);

#define SPOT_KERNEL(name, repeat, linear, variety)                                                                     \
    static void name(gr_job *job, const gr_pass *pass, gr_quick_spot *spots) {                                         \
        find_spots(job, pass, spots, repeat, linear, variety);                                                         \
    }
#define SPOT_KERNELS(name, repeat, linear)                                                                             \
    SPOT_KERNEL(name, repeat, linear, GR_ONE_LEVEL)                                                                    \
    SPOT_KERNEL(name##_few, repeat, linear, GR_FEW_LEVELS)                                                             \
    SPOT_KERNEL(name##_many, repeat, linear, GR_MANY_LEVELS)

SPOT_KERNELS(nearest_clamp, false, false)
SPOT_KERNELS(linear_clamp, false, true)
SPOT_KERNELS(nearest_repeat, true, false)
SPOT_KERNELS(linear_repeat, true, true)

static void find_pass(gr_job *job, const gr_pass *pass, gr_quick_spot *spots) {
    static spot_kernel *const kernels[2][2][3] = {
        {{nearest_clamp, nearest_clamp_few, nearest_clamp_many}, {linear_clamp, linear_clamp_few, linear_clamp_many}},
        {{nearest_repeat, nearest_repeat_few, nearest_repeat_many},
         {linear_repeat, linear_repeat_few, linear_repeat_many}},
    };
    kernels[job->addressing == GR_ADDRESSING_REPEAT][job->linear][gr_pass_variety(job, pass)](job, pass, spots);
}

/* Adds a footprint to the sums of bytes 0 and 2, and of bytes 1 and 3. */
GR_INLINE void add_spot(const gr_vi texels[4], size_t bytes, const gr_quick_spot *spot, bool linear, const gr_vh *whole,
                        gr_vh sums[2]) {
    int count = linear ? 4 : 1;
    gr_vh weights[4];
    gr_weigh_spot(spot, linear, whole, weights);
    GR_UNROLL
    for (int c = 0; c < count; c++) {
        sums[0] += ((gr_vh)texels[c] & 255) * weights[c];
        if (bytes > 1) sums[1] += ((gr_vh)texels[c] >> 8) * weights[c];
    }
}

GR_INLINE void filter_tap(gr_job *job, const gr_pass *pass, size_t bytes, bool linear) {
    const uint8_t *base = job->view->levels->texels;
    const gr_vi *tap = pass->tap;
    for (const uint8_t *k = pass->active->vectors, *end = k + pass->active->count; k < end; k++) {
        size_t i = *k;
        gr_vh sums[2] = {gr_splat_h(0), gr_splat_h(0)};
        gr_vi texels[4];
        gr_fetch_spot_ahead(&job->ahead, pass->round != 0, &job->spots[0][i], bytes, linear);
        gr_load_spot(base, bytes, &job->spots[0][i], linear, texels);
        add_spot(texels, bytes, &job->spots[0][i], linear, NULL, sums);
        gr_add_tap(job->sums.totals[i], sums[0], sums[1], tap[i]);
    }
}

GR_BULKY void write_sums(void *const to[4], size_t i, size_t bytes, const gr_vh sums[2]) {
    GR_UNROLL
    for (size_t byte = 0; byte < bytes; byte++) {
        gr_vi sum = byte < 2 ? (gr_vi)sums[byte] & 0xffff : gr_weight_i(sums[byte - 2]);
        if (to[byte]) gr_set_result(to[byte], i, gr_byte_sum_to_unit(sum, GR_WEIGHT_ONE));
    }
}

/* `results` are by byte of the texel. One vector's results are written while the next one's texels are on their way,
 * which keeps the chains of dependent operations short. */
GR_INLINE void filter_levels(gr_job *job, void *const results[4], size_t bytes, bool linear, bool two_levels) {
    const uint8_t *base = job->view->levels->texels;
    const gr_vi *chosen = two_levels ? job->chosen : NULL;
    void *to[4] = {results[0], results[1], results[2], results[3]};
    size_t count = job->vectors;
    gr_vh sums[2] = {gr_splat_h(0), gr_splat_h(0)};
    for (size_t i = 0; i < count; i++) {
        gr_vi texels[2][4];
        gr_vh coarse = two_levels ? gr_byte_twice(chosen[i], 0) : gr_splat_h(0), fine = GR_WEIGHT_ONE - coarse;
        gr_fetch_spot_ahead(&job->ahead, 0, &job->spots[0][i], bytes, linear);
        if (two_levels) gr_fetch_spot_ahead(&job->ahead, 1, &job->spots[1][i], bytes, linear);
        gr_load_spot(base, bytes, &job->spots[0][i], linear, texels[0]);
        if (i > 0) write_sums(to, i - 1, bytes, sums);
        sums[0] = sums[1] = gr_splat_h(0);
        if (two_levels && gr_any((gr_vi)coarse > 0)) {
            gr_load_spot(base, bytes, &job->spots[1][i], linear, texels[1]);
            add_spot(texels[0], bytes, &job->spots[0][i], linear, &fine, sums);
            add_spot(texels[1], bytes, &job->spots[1][i], linear, &coarse, sums);
        } else {
            add_spot(texels[0], bytes, &job->spots[0][i], linear, NULL, sums);
        }
    }
    write_sums(to, count - 1, bytes, sums);
}

typedef struct filter_kernels {
    void (*levels[2][2])(gr_job *job, void *const results[4]); /* by linear, and by whether there are two */
    void (*tap[2])(gr_job *job, const gr_pass *pass);          /* by linear */
} filter_kernels;

#define ONE_LEVEL_KERNELS(name, bytes, linear)                                                                         \
    static void name##_one(gr_job *job, void *const results[4]) { filter_levels(job, results, bytes, linear, false); } \
    static void name##_tap(gr_job *job, const gr_pass *pass) { filter_tap(job, pass, bytes, linear); }
#define FILTER_KERNELS(name, bytes, linear)                                                                            \
    ONE_LEVEL_KERNELS(name, bytes, linear)                                                                             \
    static void name##_two(gr_job *job, void *const results[4]) { filter_levels(job, results, bytes, linear, true); }

FILTER_KERNELS(nearest1, 1, false)
FILTER_KERNELS(linear1, 1, true)
FILTER_KERNELS(nearest2, 2, false)
FILTER_KERNELS(linear2, 2, true)
FILTER_KERNELS(nearest4, 4, false)
#if GR_HAS_TRILINEAR_KERNELS
ONE_LEVEL_KERNELS(linear4, 4, true)
#define linear4_two NULL
#else
FILTER_KERNELS(linear4, 4, true)
#endif

/* By half the bytes of a texel. */
static const filter_kernels filters[3] = {
    {{{nearest1_one, nearest1_two}, {linear1_one, linear1_two}}, {nearest1_tap, linear1_tap}},
    {{{nearest2_one, nearest2_two}, {linear2_one, linear2_two}}, {nearest2_tap, linear2_tap}},
    {{{nearest4_one, nearest4_two}, {linear4_one, linear4_two}}, {nearest4_tap, linear4_tap}},
};

/* Where the filters take a channel's result: by its byte of the texel, if it is one. */
static size_t slot_of(const gr_view *view, uint32_t channel) {
    return view->path <= GR_TEXELS_BYTES ? view->channels[channel].shift / 8u : channel;
}

static void filter(gr_job *job, const gr_pass *fine, const gr_pass *coarse, void *const slots[4]) {
    const gr_view *view = job->view;
#if GR_HAS_TRILINEAR_KERNELS
    if (coarse && job->linear && view->path == GR_TEXELS_BYTES4) {
        GR_ISA(gr_trilinear_sample)(job, fine, slots);
        return;
    }
#endif
    find_pass(job, fine, job->spots[0]);
    if (coarse) find_pass(job, coarse, job->spots[1]);
    if (view->path == GR_TEXELS_SHADOW) {
        GR_ISA(gr_filter_shadow)(job, slots[0]);
    } else if (view->path == GR_TEXELS_PACKED) {
        GR_ISA(gr_filter_packed)(job, coarse != NULL, slots);
    } else {
        filters[view->bytes / 2].levels[job->linear][coarse != NULL](job, slots);
    }
}

/* Whether each vector has the positions of the first. Positions grow with coordinates, so the ends of their range tell.
 * Most batches fail the first test, which compares two lanes. */
static bool stays_put(const gr_job *job, const void *place, uint32_t size) {
    gr_vf scale = gr_splat_f((float)(int32_t)(size * 256)), ends[2];
    float moved = ((gr_vf)gr_operand(place, job->vectors - 1) - (gr_vf)gr_operand(place, 0))[0] * scale[0];
    if (!(__builtin_fabsf(moved) < 1.0f) || !gr_lies_within(job, place, 0.0f, GR_BELOW_ONE, ends)) return false;
    return !gr_any(gr_quick_position(ends[0], scale, true, job->linear) !=
                   gr_quick_position(ends[1], scale, true, job->linear));
}

/* User interfaces fill shapes from one white texel, so a batch often reads a single place. */
static bool is_flat(const gr_job *job, const gr_pass *pass) {
    if (job->vectors < 3 || pass->level == GR_LEVEL_VARIES || pass->slice || job->view->path == GR_TEXELS_SHADOW)
        return false;
    const gr_level *level = &job->view->levels[pass->level];
    return stays_put(job, job->place[0], level->width) && stays_put(job, job->place[1], level->height);
}

static void filter_flat(gr_job *job, const gr_pass *pass, void *const slots[4]) {
    uint32_t count = job->vectors;
    job->vectors = job->all.count = 1;
    filter(job, pass, NULL, slots);
    job->vectors = job->all.count = count;
    for (int slot = 0; slot < 4; slot++) {
        void *result = slots[slot];
        gr_vi first = gr_operand(result, 0);
        for (size_t i = 1; result && i < count; i++) gr_set_result(result, i, first);
    }
}

void GR_ISA(gr_quick_add_tap)(gr_job *job, const gr_pass *pass) {
    job->quick_coords[0] = job->reduced[0];
    job->quick_coords[1] = job->reduced[1];
    if (pass->first) memset(job->sums.totals, 0, job->vectors * sizeof job->sums.totals[0]);
    find_pass(job, pass, job->spots[0]);
    filters[job->view->bytes / 2].tap[job->linear](job, pass);
}

void GR_ISA(gr_quick_sample)(gr_job *job, const gr_pass *fine, const gr_pass *coarse) {
    const gr_view *view = job->view;
    void *const *results = job->batch->result;
    void *slots[4] = {NULL};
    for (int c = 0; c < 4; c++) {
        uint32_t source = view->source[c];
        if (results[c] && source < GR_SOURCE_ZERO) slots[slot_of(view, source)] = results[c];
    }
    job->quick_coords[0] = job->place[0];
    job->quick_coords[1] = job->place[1];
    if (!coarse && is_flat(job, fine)) {
        filter_flat(job, fine, slots);
    } else if (job->channels) {
        filter(job, fine, coarse, slots);
    }
    for (int c = 0; c < 4; c++) {
        uint32_t source = view->source[c];
        if (!results[c]) continue;
        if (source >= GR_SOURCE_ZERO) {
            gr_fill_result(job, results[c], gr_constant_result(view, source));
            continue;
        }
        const void *made = slots[slot_of(view, source)];
        if (made != results[c]) memcpy(results[c], made, job->vectors * sizeof(gr_vi));
    }
}
