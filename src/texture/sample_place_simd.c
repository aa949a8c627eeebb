/* Where each lane's look-up lands, and at what level of detail. Mirrors sample_oracle_place.c. */
#include "texture/sample_job.h"

/* Masks of the lanes whose major axis is x or y and not z, and of those where it points backwards. */
typedef struct face {
    gr_vi is_x, is_y, negative;
} face;

typedef struct detail {
    gr_vf length, ratio, direction[2];
} detail;

/* A pixel's coordinates, and its neighbours' across and down or the steps to them. */
typedef struct neighbourhood {
    gr_vf origin[3], dx[3], dy[3];
    gr_vi crossed; /* a neighbour is on another face of a cube */
} neighbourhood;

GR_INLINE face cube_face(const gr_vf v[3]) {
    gr_vi x_over_y = gr_abs_f(v[0]) > gr_abs_f(v[1]);
    gr_vf flat = gr_select_f(x_over_y, v[0], v[1]);
    gr_vi not_z = gr_abs_f(flat) > gr_abs_f(v[2]);
    return (face){not_z & x_over_y, not_z & ~x_over_y, gr_select_f(not_z, flat, v[2]) < 0.0f};
}

GR_INLINE gr_vf cube_major(const gr_vf v[3]) {
    return gr_max_f(gr_max_f(gr_abs_f(v[0]), gr_abs_f(v[1])), gr_abs_f(v[2]));
}

GR_INLINE void face_axes(const gr_vf v[3], face f, gr_vf out[3]) {
    out[0] = gr_negate_if(f.is_x ^ (f.negative & ~f.is_y), gr_select_f(f.is_x, v[2], v[0]));
    out[1] = gr_negate_if(f.negative | ~f.is_y, gr_select_f(f.is_y, v[2], v[1]));
    out[2] = gr_negate_if(f.negative, gr_select_f(f.is_x, v[0], gr_select_f(f.is_y, v[1], v[2])));
}

GR_INLINE gr_vi choose_layer(gr_vi coord, uint32_t count) {
    return gr_round_to_int(gr_clamp_f((gr_vf)coord, gr_splat_f(0.0f), gr_splat_f((float)(count - 1))));
}

static void place_on_cube(gr_job *job) {
    const void *const *coord = job->batch->coord;
    uint32_t cubes = job->view->levels->depth / 6;
    for (size_t i = 0; i < job->vectors; i++) {
        gr_vf v[3] = {(gr_vf)gr_operand(coord[0], i), (gr_vf)gr_operand(coord[1], i), (gr_vf)gr_operand(coord[2], i)};
        gr_vf on_face[3], scale = 0.5f / cube_major(v);
        face f = cube_face(v);
        face_axes(v, f, on_face);
        job->on_face[0][i] = on_face[0] * scale + 0.5f;
        job->on_face[1][i] = on_face[1] * scale + 0.5f;
        job->slice[i] = 4 - (f.is_x & 4) - (f.is_y & 2) - f.negative;
        if (cubes > 1) job->slice[i] += choose_layer(gr_operand(coord[3], i), cubes) * 6;
    }
    job->place[0] = job->on_face[0];
    job->place[1] = job->on_face[1];
}

void GR_ISA(gr_find_place)(gr_job *job) {
    for (int axis = 0; axis < 3; axis++) job->place[axis] = job->batch->coord[axis];
    if (gr_view_is_cube(job->view)) place_on_cube(job);
    if (job->view->kind != GR_TEXTURE_2D_ARRAY) return;
    for (size_t i = 0; i < job->vectors; i++)
        job->slice[i] = choose_layer(gr_operand(job->place[2], i), job->view->levels->depth);
}

/* A full batch is four rows of a tile, so this reaches into the next two. Smaller levels stay in the caches. */
enum { ROWS_AHEAD = 6, CACHED_BYTES = 64 * 1024 };

static float step_ahead(const void *place) {
    float quad[4];
    memcpy(quad, place, sizeof quad);
    return gr_clamp_float((quad[2] - quad[0]) * ROWS_AHEAD, -1.0f, 1.0f);
}

void GR_ISA(gr_look_ahead)(gr_job *job, int32_t level) {
    const gr_view *view = job->view;
    const gr_level *fine = &view->levels[level];
    job->ahead = (gr_ahead){.wanted = fine->slice_pitch > CACHED_BYTES && job->place[0] && job->place[1]};
    if (!job->ahead.wanted) return;
    int32_t x = (int32_t)(step_ahead(job->place[0]) * (float)(int32_t)fine->width);
    int32_t y = (int32_t)(step_ahead(job->place[1]) * (float)(int32_t)fine->height);
    for (int32_t k = 0; k < 2; k++) {
        intptr_t pitch = (intptr_t)view->levels[gr_min_i32(level + k, view->level_count - 1)].row_pitch;
        intptr_t step = (intptr_t)(y >> k) * pitch + (intptr_t)(x >> k) * view->bytes;
        job->ahead.base[k] = (uintptr_t)view->levels->texels + (uintptr_t)step;
    }
}

static bool stays_inside(const gr_job *job, const void *place, uint32_t size) {
    float margin = 0.51f / (float)(int32_t)size;
    gr_vf ends[2];
    return gr_lies_within(job, place, margin, 1.0f - margin, ends);
}

bool GR_ISA(gr_avoids_edges)(const gr_job *job, int32_t level) {
    const gr_view *view = job->view;
    uint32_t sizes[2] = {view->levels[level].width, view->levels[level].height};
    for (int axis = 0; axis < 2; axis++) {
        if (view->address[axis] != GR_ADDRESS_REPEAT && !stays_inside(job, job->place[axis], sizes[axis])) return false;
    }
    return true;
}

GR_INLINE gr_vi unfold(gr_vf v[3], face f) {
    gr_vf on_face[3], major = cube_major(v), scale = 0.5f / major;
    face_axes(v, f, on_face);
    gr_vi across_s = gr_abs_f(on_face[0]) > gr_abs_f(on_face[1]);
    gr_vf across = gr_select_f(across_s, on_face[0], on_face[1]);
    across += gr_negate_if(across < 0.0f, major - on_face[2]);
    v[0] = gr_select_f(across_s, across, on_face[0]) * scale;
    v[1] = gr_select_f(across_s, on_face[1], across) * scale;
    return major - on_face[2] > 0.0f;
}

static void unfold_neighbours(neighbourhood *n) {
    face f = cube_face(n->origin);
    unfold(n->origin, f);
    n->crossed = unfold(n->dx, f) | unfold(n->dy, f);
}

GR_INLINE gr_vf rough_length(const gr_vf v[3], bool volume) {
    gr_vf high = gr_max_f(gr_abs_f(v[0]), gr_abs_f(v[1])), low = gr_min_f(gr_abs_f(v[0]), gr_abs_f(v[1]));
    if (!volume) return high + low * GR_LENGTH_SECOND;
    gr_vf third = gr_abs_f(v[2]), middle = gr_max_f(low, gr_min_f(high, third));
    return gr_max_f(high, third) + middle * GR_LENGTH_SECOND + gr_min_f(low, third) * GR_LENGTH_THIRD;
}

GR_INLINE gr_vf longest_axis(const gr_vf dx[3], const gr_vf dy[3], bool volume, gr_vi crossed, gr_vf axis[2]) {
    gr_vf diagonal = (gr_vf)((gr_vi)gr_splat_f(GR_DIAGONAL) & ~crossed);
    gr_vf longest = gr_splat_f(GR_MIN_LENGTH);
    axis[0] = gr_splat_f(1.0f);
    axis[1] = gr_splat_f(0.0f);
    GR_UNROLL
    for (int i = 0; i < 4; i++) {
        gr_vf v[3];
        GR_UNROLL
        for (int k = 0; k < 3; k++) v[k] = i == 0 ? dx[k] : i == 1 ? dy[k] : i == 2 ? dx[k] + dy[k] : dx[k] - dy[k];
        gr_vf length = i < 2 ? rough_length(v, volume) : rough_length(v, volume) * diagonal;
        axis[0] = gr_select_f(length > longest, v[0], axis[0]);
        axis[1] = gr_select_f(length > longest, v[1], axis[1]);
        longest = gr_max_f(length, longest);
    }
    return gr_min_f(longest, gr_splat_f(GR_MAX_LENGTH));
}

GR_INLINE gr_vi log2_fixed(gr_vf x) {
    gr_vf mantissa = (gr_vf)(((gr_vi)x & 0x7fffff) | 0x3f800000) - 1.0f;
    return (((gr_vi)x >> 23) << 8) + gr_trunc_to_int(GR_LOG2_FRACTION(mantissa)) - 127 * 256;
}

/* `plain` promises a flat texture without anisotropy. */
GR_INLINE detail measure(const gr_job *job, const neighbourhood *n, const gr_vf size[3], bool plain) {
    gr_vf dx[3], dy[3], axis[2], length;
    GR_UNROLL
    for (int k = 0; k < 3; k++) {
        dx[k] = (n->dx[k] - n->origin[k]) * size[k];
        dy[k] = (n->dy[k] - n->origin[k]) * size[k];
    }
    detail d = {.ratio = gr_splat_f(1.0f)};
    if (!plain && job->anisotropic) {
        length = longest_axis(dx, dy, false, n->crossed, axis);
        gr_vf area = gr_abs_f(dx[0] * dy[1] - dx[1] * dy[0]);
        d.ratio = gr_clamp_f(length * length / area, gr_splat_f(1.0f), gr_splat_f(job->view->anisotropy));
        length /= d.ratio;
        gr_vf scale = 1.0f / gr_sqrt_f(axis[0] * axis[0] + axis[1] * axis[1]);
        for (int k = 0; k < 2; k++) d.direction[k] = gr_clamp_f(axis[k] * scale, gr_splat_f(-1.0f), gr_splat_f(1.0f));
    } else {
        length = longest_axis(dx, dy, !plain && job->view->kind == GR_TEXTURE_VOLUME, n->crossed, axis);
    }
    d.length = length;
    return d;
}

GR_INLINE void first_level_size(const gr_view *view, gr_vf size[3]) {
    size[0] = gr_splat_f((float)(int32_t)view->levels->width);
    size[1] = gr_splat_f((float)(int32_t)view->levels->height);
    size[2] = gr_splat_f((float)(int32_t)view->levels->depth);
}

GR_INLINE void set_range(gr_job *job, gr_vi low, gr_vi high) {
    gr_quad lows[GR_QUADS], highs[GR_QUADS];
    low = gr_min_i(low, GR_QUAD_SWIZZLE(low, 2, 3, 0, 1));
    high = gr_max_i(high, GR_QUAD_SWIZZLE(high, 2, 3, 0, 1));
    gr_quads_split(gr_min_i(low, GR_QUAD_SWIZZLE(low, 1, 0, 3, 2)), lows);
    gr_quads_split(gr_max_i(high, GR_QUAD_SWIZZLE(high, 1, 0, 3, 2)), highs);
    int32_t lowest = lows[0][0], highest = highs[0][0];
    GR_UNROLL
    for (int q = 1; q < GR_QUADS; q++) {
        lowest = gr_min_i32(lowest, lows[q][0]);
        highest = gr_max_i32(highest, highs[q][0]);
    }
    job->low_lod = lowest;
    job->high_lod = highest;
}

/* Beyond the batch's end, its last vector is repeated. */
GR_INLINE void load_four(const void *lanes, uint32_t first, uint32_t vectors, gr_vi v[4]) {
    if (lanes && first + 4 <= vectors) {
        GR_UNROLL
        for (size_t k = 0; k < 4; k++) v[k] = gr_operand(lanes, first + k);
    } else {
        GR_UNROLL
        for (uint32_t k = 0; k < 4; k++) v[k] = gr_operand(lanes, gr_min_u32(first + k, vectors - 1));
    }
}

GR_INLINE void spread_quads(void *to, gr_vi v) {
    gr_set_result(to, 0, GR_QUAD_SPREAD(v, 0));
    gr_set_result(to, 1, GR_QUAD_SPREAD(v, 1));
    gr_set_result(to, 2, GR_QUAD_SPREAD(v, 2));
    gr_set_result(to, 3, GR_QUAD_SPREAD(v, 3));
}

/* A loop of its own, or the chain of dependent operations would be too long to overlap with the next. */
GR_INLINE void lods_of_quads(gr_job *job, const gr_vf *lengths) {
    gr_vi low = gr_splat_i(INT32_MAX), high = gr_splat_i(INT32_MIN), bias = gr_splat_i(job->view->lod_bias);
    for (size_t i = 0, count = job->vectors; i < count; i += 4) {
        gr_vi lod = log2_fixed(lengths[i / 4]) + bias;
        low = gr_min_i(low, lod);
        high = gr_max_i(high, lod);
        spread_quads(&job->lod[i], lod);
    }
    set_range(job, low, high);
}

/* Four vectors are transposed so that each lane works for one whole quad. */
GR_INLINE void detail_of_quads(gr_job *job, bool plain) {
    gr_vf size[3], lengths[GR_VECTORS / 4];
    first_level_size(job->view, size);
    const void *coord[3] = {job->batch->coord[0], job->batch->coord[1], plain ? NULL : job->batch->coord[2]};
    uint32_t vectors = job->vectors;
    for (uint32_t i = 0; i < vectors; i += 4) {
        neighbourhood n;
        n.crossed = gr_splat_i(0);
        GR_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            gr_vi v[4];
            load_four(coord[axis], i, vectors, v);
            gr_transpose(v);
            n.origin[axis] = (gr_vf)v[0];
            n.dx[axis] = (gr_vf)v[1];
            n.dy[axis] = (gr_vf)v[2];
        }
        if (!plain && gr_view_is_cube(job->view)) unfold_neighbours(&n);
        detail d = measure(job, &n, size, plain);
        lengths[i / 4] = d.length;
        if (plain || !job->anisotropic) continue;
        spread_quads(&job->ratio[i], (gr_vi)d.ratio);
        spread_quads(&job->direction[0][i], (gr_vi)d.direction[0]);
        spread_quads(&job->direction[1][i], (gr_vi)d.direction[1]);
    }
    lods_of_quads(job, lengths);
}

static void detail_of_gradients(gr_job *job) {
    const gr_lookup_batch *batch = job->batch;
    bool cube = gr_view_is_cube(job->view);
    gr_vf size[3];
    first_level_size(job->view, size);
    for (size_t i = 0; i < job->vectors; i++) {
        neighbourhood n;
        n.crossed = gr_splat_i(0);
        GR_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            n.origin[axis] = (gr_vf)gr_operand(cube ? batch->coord[axis] : NULL, i);
            n.dx[axis] = (gr_vf)gr_operand(batch->ddx[axis], i);
            n.dy[axis] = (gr_vf)gr_operand(batch->ddy[axis], i);
            if (!cube) continue;
            n.dx[axis] += n.origin[axis];
            n.dy[axis] += n.origin[axis];
        }
        if (cube) unfold_neighbours(&n);
        detail d = measure(job, &n, size, false);
        job->lod[i] = log2_fixed(d.length) + job->view->lod_bias;
        job->ratio[i] = d.ratio;
        job->direction[0][i] = d.direction[0];
        job->direction[1][i] = d.direction[1];
    }
}

/* Adds each lane's own level or bias. */
static void add_lods(gr_job *job, const void *lods) {
    gr_vi low = gr_splat_i(INT32_MAX), high = gr_splat_i(INT32_MIN);
    bool measured = job->batch->kind != GR_LOOKUP_LOD;
    gr_vi bias = gr_splat_i(job->view->lod_bias);
    for (size_t i = 0, count = job->vectors; i < count; i++) {
        gr_vi lod = gr_floor_to_int(gr_limit_f((gr_vf)gr_operand(lods, i), GR_LOD_LIMIT) * 256.0f);
        job->lod[i] = lod += measured ? job->lod[i] : bias;
        low = gr_min_i(low, lod);
        high = gr_max_i(high, lod);
    }
    set_range(job, low, high);
}

void GR_ISA(gr_find_detail)(gr_job *job) {
    const gr_lookup_batch *batch = job->batch;
    if (batch->kind == GR_LOOKUP_GRADIENT) {
        detail_of_gradients(job);
        add_lods(job, NULL);
        return;
    }
    if (batch->kind != GR_LOOKUP_LOD) {
        if (job->view->kind <= GR_TEXTURE_2D_ARRAY && !job->anisotropic) {
            detail_of_quads(job, true);
        } else {
            detail_of_quads(job, false);
        }
    }
    if (batch->lod || batch->kind == GR_LOOKUP_LOD) add_lods(job, batch->lod);
}
