/* The passes that make up each kind of look-up. */
#include "texture/sample_job.h"

/* One of the two levels that a look-up blends. */
typedef struct level_share {
    gr_pass pass;
    gr_active active;
    gr_vh weight[GR_VECTORS];
} level_share;

/* A level's row of anisotropic taps. */
typedef struct taps {
    gr_vf per_tap[GR_VECTORS], step[2][GR_VECTORS], distance[GR_VECTORS];
    gr_vi left[GR_VECTORS];      /* of the level's weight */
    gr_vi weight[2][GR_VECTORS]; /* of this pair */
    gr_active active[2];
} taps;

/* Without a branch, which would be hard to predict. Returns the new count. */
GR_INLINE uint32_t keep_if(gr_active *active, uint32_t count, size_t i, gr_vi weight) {
    active->vectors[count] = (uint8_t)i;
    return count + gr_any(weight > 0);
}

static void begin(gr_job *job, const gr_view *view, const gr_lookup_batch *batch) {
    job->view = view;
    job->batch = batch;
    job->all.count = job->vectors = (batch->lanes + GR_LANES - 1) / GR_LANES;
    for (uint32_t i = 0; i < GR_VECTORS; i++) job->all.vectors[i] = (uint8_t)i;
    job->channels = 0;
    for (int c = 0; c < 4; c++) job->channels |= batch->result[c] ? (1u << view->source[c]) & 15 : 0;
    job->addressing = batch->offset[0] || batch->offset[1] ? GR_ADDRESSING_ANY : view->addressing;
    job->linear = job->mixed = false;
    job->anisotropic = gr_is_anisotropic(view, batch);
    job->bordered = gr_address_has_border(view->address[0]) || gr_address_has_border(view->address[1]) ||
                    gr_address_has_border(view->address[2]);
}

static void find_places(gr_job *job) {
    GR_ISA(gr_find_place)(job);
    if (job->bordered) memset(job->border_weight, 0, job->vectors * sizeof(gr_vi));
    if (job->view->path == GR_TEXELS_SHADOW) GR_ISA(gr_find_references)(job);
}

static void reduce_places(gr_job *job) {
    for (int axis = 0; axis < (job->view->kind == GR_TEXTURE_VOLUME ? 3 : 2); axis++)
        GR_ISA(gr_reduce)(job, &job->all, axis, job->place[axis]);
}

static gr_pass first_pass(const gr_job *job) {
    return (gr_pass){.active = &job->all, .slice = job->view->kind == GR_TEXTURE_2D ? NULL : job->slice, .first = true};
}

static void choose_filters(gr_job *job) {
    const gr_view *view = job->view;
    bool low = gr_is_linear(view, job->low_lod), high = gr_is_linear(view, job->high_lod);
    job->linear = low || high;
    job->mixed = low != high;
    if (!job->mixed) return;
    job->addressing = GR_ADDRESSING_ANY;
    /* Both filters occur, so the clamps lie either side of 0. */
    for (size_t i = 0; i < job->vectors; i++) job->nearest[i] = (job->lod[i] > 0) ^ (high ? -1 : 0);
}

/* Sets `chosen`, where that is not simply the level of detail. */
static void clamp_lods(gr_job *job, int32_t low, int32_t high) {
    const gr_view *view = job->view;
    job->chosen = job->lod;
    if (view->mip_filter == GR_MIP_LINEAR && low == job->low_lod && high == job->high_lod) return;
    gr_vi bottom = gr_splat_i(gr_max_i32(view->min_lod, 0)), top = gr_splat_i(gr_view_top_lod(view));
    gr_vi round = gr_splat_i(view->mip_filter == GR_MIP_NEAREST ? 128 : 0);
    for (size_t i = 0, count = job->vectors; i < count; i++)
        job->clamped_lod[i] = gr_clamp_i(job->lod[i], bottom, top) + round;
    job->chosen = job->clamped_lod;
}

static void share_weight(const gr_job *job, level_share shares[2]) {
    const gr_vi *chosen = job->chosen;
    uint32_t count = 0;
    for (size_t i = 0, vectors = job->vectors; i < vectors; i++) {
        gr_vh coarse = gr_byte_twice(chosen[i], 0);
        shares[0].weight[i] = GR_WEIGHT_ONE - coarse;
        shares[1].weight[i] = coarse;
        count = keep_if(&shares[1].active, count, i, (gr_vi)coarse);
    }
    shares[1].active.count = count;
    shares[1].pass.active = &shares[1].active;
    for (int k = 0; k < 2; k++) shares[k].pass.weight = shares[k].weight;
}

/* Returns how many of the shares are in use. The range of the levels of detail often shows that every lane reads the
 * same levels, or only one. */
static int choose_levels(gr_job *job, level_share shares[2]) {
    int32_t low = gr_choose_levels(job->view, job->low_lod), high = gr_choose_levels(job->view, job->high_lod);
    int32_t first = low >> 8, last = (high + 255) >> 8;
    shares[0].pass = shares[1].pass = first_pass(job);
    shares[0].pass.level = high >> 8 == first ? first : GR_LEVEL_VARIES;
    if (first == last) return 1;
    clamp_lods(job, low, high);
    if (shares[0].pass.level == GR_LEVEL_VARIES) {
        job->quick = job->quick && GR_ISA(gr_quick_tabulate)(job, first, last);
        if (!job->quick) GR_ISA(gr_tabulate_levels)(job);
    }
    if (job->view->mip_filter != GR_MIP_LINEAR) return 1;
    shares[1].pass.level = last == first + 1 ? last : GR_LEVEL_VARIES;
    shares[1].pass.round = 255;
    shares[1].pass.first = false;
    /* The quick kernels weigh the levels themselves. */
    if (!job->quick || job->anisotropic) share_weight(job, shares);
    return 2;
}

static void add_footprints(gr_job *job, const gr_pass *pass) {
    GR_ISA(gr_find_corners)(job, pass);
    if (job->view->path == GR_TEXELS_INTEGER) {
        GR_ISA(gr_read_corner)(job, 0, &job->view->border, job->batch->result);
    } else {
        GR_ISA(gr_add_texels)(job, pass);
    }
}

static void add_slices(gr_job *job, gr_pass pass) {
    gr_slices slices;
    GR_ISA(gr_find_slices)(job, &pass, &slices);
    for (int z = 0; z < (job->linear ? 2 : 1); z++) {
        pass.slice = slices.index[z];
        pass.weight = slices.weight[z];
        add_footprints(job, &pass);
        pass.first = false;
    }
}

GR_INLINE gr_vi whole_weight(const gr_pass *level, size_t i) {
    return level->weight ? gr_weight_i(level->weight[i]) : gr_splat_i(GR_WEIGHT_ONE);
}

GR_INLINE gr_vf exp2_fixed(gr_vi lod) {
    gr_vf fraction = gr_to_float(lod & 255) * 0x1p-8f;
    return GR_EXP2_FRACTION(fraction) * (gr_vf)(((lod >> 8) + 127) << 23);
}

static void space_taps(const gr_job *job, const gr_pass *level, taps *t) {
    const gr_level *first = job->view->levels;
    gr_vi top = gr_splat_i(gr_view_top_lod(job->view));
    gr_vf one = gr_splat_f(1.0f);
    for (uint32_t k = 0; k < level->active->count; k++) {
        size_t i = level->active->vectors[k];
        gr_vi number =
            level->level == GR_LEVEL_VARIES ? (job->chosen[i] + level->round) >> 8 : gr_splat_i(level->level);
        gr_vf short_axis = exp2_fixed(gr_max_i(gr_min_i(job->lod[i], top) - (number << 8), gr_splat_i(-2048)));
        gr_vf spacing = gr_max_f(short_axis, one), count = gr_max_f(job->ratio[i] * gr_min_f(short_axis, one), one);
        if (job->mixed) count = gr_select_f(job->nearest[i], one, count);
        t->per_tap[i] = job->linear ? one / count : one;
        t->step[0][i] = job->direction[0][i] * spacing / gr_to_float(gr_halve(first->width, number));
        t->step[1][i] = job->direction[1][i] * spacing / gr_to_float(gr_halve(first->height, number));
        t->left[i] = whole_weight(level, i);
    }
}

/* Also drops from `remaining` the vectors that this pair completes. A lane with one tap gives it both weights. */
static void weigh_pair(const gr_pass *level, int pair, taps *t, gr_active *remaining) {
    uint32_t counts[2] = {0, 0}, unfinished = 0;
    for (uint32_t k = 0, count = remaining->count; k < count; k++) {
        size_t i = remaining->vectors[k];
        gr_vf per_tap = t->per_tap[i], covered = gr_min_f((float)(2 * pair + 2) * per_tap, gr_splat_f(1.0f));
        gr_vi whole = whole_weight(level, i), left = whole - gr_trunc_to_int(gr_to_float(whole) * covered + 0.5f);
        gr_vi weight = t->left[i] - left, single = per_tap == 1.0f;
        t->left[i] = left;
        t->weight[0][i] = weight + (weight & single);
        t->weight[1][i] = weight & ~single;
        t->distance[i] = pair == 0 ? gr_min_f(1.0f - per_tap, gr_splat_f(0.5f)) : gr_splat_f((float)pair + 0.5f);
        counts[0] = keep_if(&t->active[0], counts[0], i, weight);
        counts[1] = keep_if(&t->active[1], counts[1], i, weight & ~single);
        unfinished = keep_if(remaining, unfinished, i, left);
    }
    t->active[0].count = counts[0];
    t->active[1].count = counts[1];
    remaining->count = unfinished;
}

static void place_tap(gr_job *job, const taps *t, const gr_active *active, float side) {
    const void *u = job->place[0], *v = job->place[1];
    for (uint32_t k = 0, count = active->count; k < count; k++) {
        size_t i = active->vectors[k];
        gr_vf distance = t->distance[i] * side;
        job->reduced[0][i] = (gr_vf)gr_operand(u, i) + t->step[0][i] * distance;
        job->reduced[1][i] = (gr_vf)gr_operand(v, i) + t->step[1][i] * distance;
    }
    for (int axis = 0; axis < 2 && !job->quick; axis++) GR_ISA(gr_reduce)(job, active, axis, job->reduced[axis]);
}

static void add_taps(gr_job *job, const gr_pass *level) {
    taps t;
    space_taps(job, level, &t);
    gr_active remaining = *level->active;
    gr_pass pass = *level;
    pass.weight = NULL;
    for (int pair = 0; remaining.count > 0; pair++) {
        weigh_pair(level, pair, &t, &remaining);
        for (int side = 0; side < 2; side++) {
            pass.active = pass.first ? &job->all : &t.active[side];
            pass.tap = t.weight[side];
            place_tap(job, &t, pass.active, side ? 1.0f : -1.0f);
            if (job->quick) {
                GR_ISA(gr_quick_add_tap)(job, &pass);
            } else {
                add_footprints(job, &pass);
            }
            pass.first = false;
        }
    }
}

/* Away from the edges all address modes agree, so the batch may take the kernels of the cheapest. */
static void simplify_addressing(gr_job *job) {
    const gr_view *view = job->view;
    if (job->addressing != GR_ADDRESSING_ANY || job->mixed || job->anisotropic || job->batch->offset[0] ||
        job->batch->offset[1] || view->kind == GR_TEXTURE_VOLUME || view->path == GR_TEXELS_INTEGER)
        return;
    if (!GR_ISA(gr_avoids_edges)(job, (gr_choose_levels(view, job->high_lod) + 255) >> 8)) return;
    job->addressing = GR_ADDRESSING_REPEAT;
    job->bordered = false;
}

static bool has_quick_filter(const gr_job *job) {
    const gr_view *view = job->view;
    if (view->path <= GR_TEXELS_BYTES) return view->bytes != 3;
    if (job->anisotropic) return false;
    if (view->path == GR_TEXELS_PACKED) return view->bytes == 2;
    uint32_t decode = view->channels[0].decode;
    return view->path == GR_TEXELS_SHADOW && (view->bytes == 2 || view->bytes == 4) && gr_view_top_lod(view) == 0 &&
           (decode == GR_DECODE_UNORM || decode == GR_DECODE_FLOAT);
}

static bool suits_quick_kernels(const gr_job *job) {
    return has_quick_filter(job) && job->view->kind != GR_TEXTURE_VOLUME && job->addressing != GR_ADDRESSING_ANY &&
           job->place[0] && job->place[1];
}

/* Wide texels are dear to sum, and one alone needs no sum. */
static bool reads_one_wide_texel(const gr_job *job, int levels) {
    const gr_view *view = job->view;
    return view->path >= GR_TEXELS_SRGB4 && view->path <= GR_TEXELS_FLOAT && levels == 1 && !job->linear &&
           !job->bordered && view->kind != GR_TEXTURE_VOLUME;
}

static void add_levels(gr_job *job, const level_share *shares, int count) {
    for (int k = 0; k < count; k++) {
        if (job->anisotropic) {
            add_taps(job, &shares[k].pass);
        } else if (job->view->kind == GR_TEXTURE_VOLUME) {
            add_slices(job, shares[k].pass);
        } else {
            add_footprints(job, &shares[k].pass);
        }
    }
    if (job->view->path != GR_TEXELS_INTEGER) GR_ISA(gr_finish_sums)(job);
}

static void sample(gr_job *job) {
    const gr_view *view = job->view;
    job->low_lod = job->high_lod = 0;
    if (gr_view_top_lod(view) > 0 || view->min_linear != view->mag_linear || job->anisotropic)
        GR_ISA(gr_find_detail)(job);
    choose_filters(job);
    find_places(job);
    simplify_addressing(job);
    job->quick = suits_quick_kernels(job);
    level_share shares[2];
    int count = choose_levels(job, shares);
    int32_t level = shares[0].pass.level;
    GR_ISA(gr_look_ahead)(job, level == GR_LEVEL_VARIES ? job->chosen[0][0] >> 8 : level);
    if (job->anisotropic) {
        add_levels(job, shares, count);
    } else if (job->quick) {
        GR_ISA(gr_quick_sample)(job, &shares[0].pass, count > 1 ? &shares[1].pass : NULL);
    } else if (reads_one_wide_texel(job, count)) {
        reduce_places(job);
        GR_ISA(gr_find_corners)(job, &shares[0].pass);
        GR_ISA(gr_read_nearest)(job);
    } else {
        reduce_places(job);
        add_levels(job, shares, count);
    }
}

static void gather(gr_job *job) {
    static const int corners[4] = {2, 3, 1, 0};
    job->linear = true;
    job->addressing = GR_ADDRESSING_ANY;
    find_places(job);
    reduce_places(job);
    gr_pass pass = first_pass(job);
    GR_ISA(gr_find_corners)(job, &pass);
    for (int i = 0; i < 4; i++) {
        if (!job->batch->result[i]) continue;
        if (job->view->path == GR_TEXELS_SHADOW) {
            GR_ISA(gr_compare_corner)(job, corners[i], job->batch->result[i]);
        } else {
            void *results[4] = {NULL};
            results[job->batch->component % 4] = job->batch->result[i];
            GR_ISA(gr_read_corner)(job, corners[i], &job->view->border, results);
        }
    }
}

static void fetch(gr_job *job) {
    GR_ISA(gr_tabulate_levels)(job);
    GR_ISA(gr_find_fetched)(job);
    GR_ISA(gr_read_corner)(job, 0, &(const gr_color){.u = {0}}, job->batch->result);
}

void GR_ISA(gr_lookup)(const gr_view *view, const gr_lookup_batch *batch) {
    /* The queries read no texel, and no API gathers from a volume. */
    if (batch->kind == GR_LOOKUP_SIZE || batch->kind == GR_LOOKUP_QUERY_LOD || batch->lanes == 0 ||
        (batch->kind == GR_LOOKUP_GATHER && view->kind == GR_TEXTURE_VOLUME)) {
        gr_lookup_scalar(view, batch);
        return;
    }
    gr_job job;
    begin(&job, view, batch);
    if (batch->kind == GR_LOOKUP_FETCH) {
        fetch(&job);
    } else if (batch->kind == GR_LOOKUP_GATHER) {
        gather(&job);
    } else {
        sample(&job);
    }
}
