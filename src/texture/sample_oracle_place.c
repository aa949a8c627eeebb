#include "texture/sample_oracle.h"

/* These give `b` if either is NaN, as the vector instructions do. */
static float larger(float a, float b) { return a > b ? a : b; }
static float smaller(float a, float b) { return a < b ? a : b; }
static float magnitude(float x) { return __builtin_fabsf(x); }

static void read_vector(const void *const lanes[3], uint32_t lane, float v[3]) {
    for (int axis = 0; axis < 3; axis++) v[axis] = gr_operand_f(lanes[axis], lane);
}

/* Ties go to z, then to y. */
static int32_t cube_face(const float v[3]) {
    int32_t axis = magnitude(v[0]) > magnitude(v[1]) ? 0 : 1;
    if (!(magnitude(v[axis]) > magnitude(v[2]))) axis = 2;
    return 2 * axis + (v[axis] < 0);
}

static float cube_major(const float v[3]) { return larger(larger(magnitude(v[0]), magnitude(v[1])), magnitude(v[2])); }

/* `v` along the s, t and outward axes of a face. */
static void face_axes(const float v[3], int32_t face, float out[3]) {
    const gr_cube_face *axes = &gr_cube_faces[face];
    out[0] = axes->s_sign < 0 ? -v[axes->s_axis] : v[axes->s_axis];
    out[1] = axes->t_sign < 0 ? -v[axes->t_axis] : v[axes->t_axis];
    out[2] = face % 2 ? -v[face / 2] : v[face / 2];
}

/* To the nearest layer, with ties to even. */
static int32_t choose_layer(float coord, uint32_t count) {
    return (int32_t)((gr_clamp_float(coord, 0.0f, (float)(count - 1)) + 0x1p23f) - 0x1p23f);
}

gr_place gr_oracle_place(const gr_view *view, const gr_lookup_batch *batch, uint32_t lane) {
    gr_place place = {.slice = 0};
    read_vector(batch->coord, lane, place.at);
    if (view->kind == GR_TEXTURE_2D_ARRAY) place.slice = choose_layer(place.at[2], view->levels->depth);
    if (!gr_view_is_cube(view)) return place;

    float on_face[3], scale = 0.5f / cube_major(place.at);
    place.slice = cube_face(place.at);
    face_axes(place.at, place.slice, on_face);
    for (int axis = 0; axis < 2; axis++) place.at[axis] = on_face[axis] * scale + 0.5f;
    if (view->kind == GR_TEXTURE_CUBE_ARRAY)
        place.slice += 6 * choose_layer(gr_operand_f(batch->coord[3], lane), view->levels->depth / 6);
    return place;
}

/* Replaces a direction by its place on the plane of `face`, with the four faces around it unfolded into that plane.
 * Returns whether it lay on another face. */
static bool unfold(float v[3], int32_t face) {
    float on_face[3], major = cube_major(v), scale = 0.5f / major;
    face_axes(v, face, on_face);
    int across = magnitude(on_face[0]) > magnitude(on_face[1]) ? 0 : 1;
    float beyond = major - on_face[2];
    on_face[across] += on_face[across] < 0 ? -beyond : beyond;
    for (int axis = 0; axis < 2; axis++) v[axis] = on_face[axis] * scale;
    return beyond > 0;
}

/* The steps to the next pixel across and down, in texels of the first level. A quad has those of its first pixel.
 * Returns whether either step crosses the edge of a cube. */
static bool derivatives(const gr_view *view, const gr_lookup_batch *batch, uint32_t lane, float dx[3], float dy[3]) {
    bool given = batch->kind == GR_LOOKUP_GRADIENT, cube = gr_view_is_cube(view), crossed = false;
    uint32_t first = given ? lane : lane & ~3u;
    float origin[3];
    read_vector(batch->coord, first, origin);
    read_vector(given ? batch->ddx : batch->coord, given ? lane : first + 1, dx);
    read_vector(given ? batch->ddy : batch->coord, given ? lane : first + 2, dy);
    if (cube) {
        for (int axis = 0; given && axis < 3; axis++) {
            dx[axis] += origin[axis];
            dy[axis] += origin[axis];
        }
        int32_t face = cube_face(origin);
        unfold(origin, face);
        crossed = unfold(dx, face);
        crossed |= unfold(dy, face);
    }
    const uint32_t size[3] = {view->levels->width, view->levels->height, view->levels->depth};
    for (int axis = 0; axis < 3; axis++) {
        float from = given && !cube ? 0.0f : origin[axis];
        dx[axis] = (dx[axis] - from) * (float)size[axis];
        dy[axis] = (dy[axis] - from) * (float)size[axis];
    }
    return crossed;
}

static float rough_length(const float v[3], bool volume) {
    float high = larger(magnitude(v[0]), magnitude(v[1])), low = smaller(magnitude(v[0]), magnitude(v[1]));
    if (!volume) return high + low * GR_LENGTH_SECOND;
    float third = magnitude(v[2]), middle = larger(low, smaller(high, third));
    return larger(high, third) + middle * GR_LENGTH_SECOND + smaller(low, third) * GR_LENGTH_THIRD;
}

/* The longest of the quad's two sides and two scaled diagonals; a tie goes to the earlier. As on NVIDIA, a quad that
 * crosses the edge of a cube has no diagonals. */
static float longest_axis(const float dx[3], const float dy[3], bool volume, bool crossed, float axis[2]) {
    float candidates[4][3], longest = GR_MIN_LENGTH;
    for (int i = 0; i < 3; i++) {
        candidates[0][i] = dx[i];
        candidates[1][i] = dy[i];
        candidates[2][i] = dx[i] + dy[i];
        candidates[3][i] = dx[i] - dy[i];
    }
    axis[0] = 1.0f;
    axis[1] = 0.0f;
    for (int i = 0; i < (crossed ? 2 : 4); i++) {
        float length = rough_length(candidates[i], volume) * (i < 2 ? 1.0f : GR_DIAGONAL);
        if (!(length > longest)) continue;
        longest = length;
        memcpy(axis, candidates[i], 2 * sizeof(float));
    }
    return smaller(longest, GR_MAX_LENGTH);
}

static int32_t log2_fixed(float x) {
    uint32_t bits = gr_float_bits(x);
    float mantissa = gr_bits_float((bits & 0x7fffff) | 0x3f800000) - 1.0f;
    return ((int32_t)(bits >> 23) - 127) * 256 + (int32_t)GR_LOG2_FRACTION(mantissa);
}

gr_detail gr_oracle_detail(const gr_view *view, const gr_lookup_batch *batch, uint32_t lane) {
    gr_detail detail = {.lod = view->lod_bias, .ratio = 1.0f};
    if (batch->kind != GR_LOOKUP_GRADIENT) detail.lod += gr_lod_to_fixed(gr_operand_f(batch->lod, lane));
    if (batch->kind == GR_LOOKUP_LOD) return detail;

    float dx[3], dy[3], axis[2];
    bool crossed = derivatives(view, batch, lane, dx, dy);
    float length = longest_axis(dx, dy, view->kind == GR_TEXTURE_VOLUME, crossed, axis);
    if (gr_is_anisotropic(view, batch)) {
        /* The short axis is the footprint's area over the long one. */
        float area = magnitude(dx[0] * dy[1] - dx[1] * dy[0]);
        detail.ratio = gr_clamp_float(length * length / area, 1.0f, view->anisotropy);
        length /= detail.ratio;
        float scale = 1.0f / __builtin_sqrtf(axis[0] * axis[0] + axis[1] * axis[1]);
        for (int i = 0; i < 2; i++) detail.direction[i] = gr_clamp_float(axis[i] * scale, -1.0f, 1.0f);
    }
    detail.lod += log2_fixed(length);
    return detail;
}
