/* Look-ups one lane at a time, written to be read beside docs/rules.md. The kernels must give the same bits. */
#include "texture/sample_oracle.h"

#include "texture/convert.h"

enum { OUTSIDE = INT32_MIN }; /* the index of a border texel */

/* One lane's look-up, and its sums so deeper. */
typedef struct lookup {
    const gr_view *view;
    gr_place place;
    int32_t offset[3];
    float reference;
    bool linear, gather;
    double sum[4];
    int32_t border_weight;
} lookup;

/* Two neighbouring texels along one axis, and the share of the second. */
typedef struct span {
    int32_t index[2], fraction;
} span;

/* Texels */

static uint32_t decode(const gr_view_channel *channel, const uint8_t *texel) {
    if (channel->decode == GR_DECODE_NONE) return 0;
    uint32_t word, bits = channel->bits;
    memcpy(&word, texel + (size_t)channel->shift / 32 * 4, 4);
    uint32_t n = word >> channel->shift % 32 & gr_channel_max(bits);
    switch (channel->decode) {
    case GR_DECODE_BYTE: return gr_float_bits((float)(n * gr_byte_multiplier(bits) >> 8));
    case GR_DECODE_BYTE_SRGB: return gr_float_bits(gr_srgb_decode_table[n * gr_byte_multiplier(bits) >> 8]);
    case GR_DECODE_UNORM: return gr_float_bits((float)n);
    case GR_DECODE_UNORM_SRGB: return gr_float_bits(gr_decode_wide_srgb(n, bits));
    case GR_DECODE_SNORM: return gr_float_bits((float)gr_max_i32(gr_sign_extend(n, bits), -(int32_t)channel->one));
    case GR_DECODE_SMALL_FLOAT: return gr_float_bits(gr_small_to_float(n, bits));
    case GR_DECODE_SINT: return (uint32_t)gr_sign_extend(n, bits);
    default: return n;
    }
}

/* `texel` is NULL for the border. */
static float compare(const lookup *l, const uint8_t *texel) {
    const gr_view *view = l->view;
    float depth = texel ? gr_bits_float(decode(&view->channels[0], texel)) : gr_depth_units(view, view->border.f[0]);
    int outcome = l->reference < depth ? 1 : l->reference == depth ? 2 : l->reference > depth ? 4 : 8;
    return view->outcomes & outcome ? 1.0f : 0.0f;
}

/* One component of an unfiltered texel, which keeps the bits of floats and integers. */
static uint32_t read_component(const gr_view *view, const uint8_t *texel, uint32_t component) {
    if (!texel) return view->border.u[component];
    uint32_t source = view->source[component];
    if (source >= GR_SOURCE_ZERO) return gr_constant_result(view, source);
    const gr_view_channel *channel = &view->channels[source];
    uint32_t value = decode(channel, texel);
    return gr_is_fixed_point(channel) ? gr_float_bits(gr_bits_float(value) / channel->one) : value;
}

/* Addresses */

/* In [0, 1); 0 for NaN and the infinities. */
static float fraction_of(float x) {
    if (!(__builtin_fabsf(x) < 0x1p23f)) return 0.0f;
    return gr_clamp_float(x - (float)gr_floor_to_i32(x), 0.0f, GR_BELOW_ONE);
}

static float reduce(float coord, uint32_t mode) {
    switch (mode) {
    case GR_ADDRESS_REPEAT: return fraction_of(coord);
    case GR_ADDRESS_MIRROR: return fraction_of(coord * 0.5f) * 2.0f;
    case GR_ADDRESS_SEAM: return gr_clamp_float(coord, 0.0f, GR_BELOW_ONE);
    default: return gr_limit(coord, GR_COORD_LIMIT);
    }
}

static int32_t modulo(int32_t i, int32_t period) { return (i % period + period) % period; }

static int32_t wrap(int32_t i, int32_t size, uint32_t mode) {
    switch (mode) {
    case GR_ADDRESS_REPEAT: return modulo(i, size);
    case GR_ADDRESS_MIRROR: return gr_min_i32(modulo(i, 2 * size), modulo(-1 - i, 2 * size));
    case GR_ADDRESS_CLAMP: return gr_max_i32(gr_min_i32(i, size - 1), 0);
    case GR_ADDRESS_BORDER:
    case GR_ADDRESS_HALF_BORDER: return i >= 0 && i < size ? i : OUTSIDE;
    case GR_ADDRESS_MIRROR_HALF_BORDER: return i < -size || i >= size ? OUTSIDE : i < 0 ? -1 - i : i;
    case GR_ADDRESS_MIRROR_ONCE: return gr_min_i32(i < 0 ? -1 - i : i, size - 1);
    default: return i;
    }
}

static span locate(const lookup *l, int axis, float coord, uint32_t texels) {
    uint32_t mode = l->view->address[axis];
    int32_t size = (int32_t)texels;
    float scaled = reduce(coord, mode) * (float)(size * 256);
    /* From the first texel's centre, in 1/256 of a texel. */
    int32_t position = l->linear ? gr_floor_to_i32(scaled + 128.5f) - 256 : gr_floor_to_i32(scaled) & ~255;
    position += l->offset[axis] * 256;
    if (mode == GR_ADDRESS_CLAMP && !l->gather) position = gr_max_i32(gr_min_i32(position, (size - 1) * 256), 0);
    if (gr_address_halves(mode)) {
        int32_t half = l->linear ? 128 : 0, most = (size - 1) * 256 + half;
        position = gr_max_i32(gr_min_i32(position, most), mode == GR_ADDRESS_HALF_BORDER ? -half : -256 - most);
    }
    return (span){{wrap(position >> 8, size, mode), wrap((position >> 8) + 1, size, mode)}, position & 255};
}

/* Splits `weight` between the columns, then each column between the rows. Nothing is lost to rounding. */
static gr_footprint find_footprint(const lookup *l, const gr_level *level, const float at[2], int32_t slice,
                                   int32_t weight) {
    span x = locate(l, 0, at[0], level->width), y = locate(l, 1, at[1], level->height);
    int32_t right = (weight * x.fraction + 128) >> 8, left = weight - right;
    int32_t lower_left = (left * y.fraction + 127) >> 8, lower_right = (right * y.fraction + 128) >> 8;
    gr_footprint footprint = {
        .x = {x.index[0], x.index[1], x.index[0], x.index[1]},
        .y = {y.index[0], y.index[0], y.index[1], y.index[1]},
        .slice = {slice, slice, slice, slice},
        .weight = {left - lower_left, right - lower_right, lower_left, lower_right},
    };
    if (l->view->address[0] == GR_ADDRESS_SEAM) gr_cube_cross_seams(&footprint, (int32_t)level->width);
    return footprint;
}

/* NULL for the border. */
static const uint8_t *texel_of(const gr_view *view, const gr_level *level, const gr_footprint *footprint, int i) {
    if (footprint->x[i] == OUTSIDE || footprint->y[i] == OUTSIDE || footprint->slice[i] == OUTSIDE) return NULL;
    return gr_level_row(level, (uint32_t)footprint->y[i], (uint32_t)footprint->slice[i], 0) +
           (size_t)footprint->x[i] * view->bytes;
}

/* Filtering */

/* A texel of no weight is not read, so it cannot bring in a NaN. Sums are doubles, but for a footprint of small floats.
 */
static void add_footprint(lookup *l, const gr_level *level, const float at[2], int32_t slice, int32_t weight,
                          int32_t tap_weight) {
    gr_footprint footprint = find_footprint(l, level, at, slice, weight);
    float small[4] = {-0.0f, -0.0f, -0.0f, -0.0f};
    for (int i = 0; i < 4; i++) {
        int32_t share = footprint.weight[i] * tap_weight;
        if (share == 0) continue;
        const uint8_t *texel = texel_of(l->view, level, &footprint, i);
        if (l->view->path == GR_TEXELS_SHADOW) {
            l->sum[0] += (double)compare(l, texel) * share;
        } else if (!texel) {
            l->border_weight += share;
        } else {
            for (int c = 0; c < 4; c++) {
                float value = gr_bits_float(decode(&l->view->channels[c], texel));
                if (l->view->path == GR_TEXELS_SMALL_FLOAT) {
                    small[c] += value * (float)footprint.weight[i];
                } else {
                    l->sum[c] += (double)value * share;
                }
            }
        }
    }
    for (int c = 0; c < 4; c++) l->sum[c] += (double)small[c] * tap_weight;
}

static void add_level(lookup *l, const gr_level *level, int32_t weight) {
    if (l->view->kind != GR_TEXTURE_VOLUME) {
        add_footprint(l, level, l->place.at, l->place.slice, weight, GR_TAPS_ONE);
        return;
    }
    span z = locate(l, 2, l->place.at[2], level->depth);
    int32_t deeper = (weight * z.fraction + 128) >> 8;
    add_footprint(l, level, l->place.at, z.index[0], weight - deeper, GR_TAPS_ONE);
    add_footprint(l, level, l->place.at, z.index[1], deeper, GR_TAPS_ONE);
}

static float exp2_fixed(int32_t lod) {
    float fraction = (float)(lod & 255) * 0x1p-8f;
    return GR_EXP2_FRACTION(fraction) * gr_bits_float((uint32_t)((lod >> 8) + 127) << 23);
}

/* A box filter along the long axis: pairs of taps either side of the centre, the outermost with what weight is left.
 * Taps are as deeper apart as the short axis is long, but no closer than a texel. */
static void add_taps(lookup *l, const gr_detail *detail, int32_t level_number, int32_t weight) {
    const gr_level *level = &l->view->levels[level_number];
    int32_t above_level = gr_min_i32(detail->lod, gr_view_top_lod(l->view)) - level_number * 256;
    float short_axis = exp2_fixed(gr_max_i32(above_level, -2048));
    float spacing = short_axis > 1.0f ? short_axis : 1.0f;
    float taps = detail->ratio * (short_axis < 1.0f ? short_axis : 1.0f);
    if (taps <= 1.0f || !l->linear) {
        add_footprint(l, level, l->place.at, l->place.slice, GR_WEIGHT_ONE, 2 * weight);
        return;
    }
    float per_tap = 1.0f / taps;
    float step[2] = {detail->direction[0] * spacing / (float)level->width,
                     detail->direction[1] * spacing / (float)level->height};
    for (int32_t pair = 0, given = 0; given < weight; pair++) {
        float covered = gr_clamp_float((float)(2 * pair + 2) * per_tap, 0.0f, 1.0f);
        int32_t tap_weight = (int32_t)((float)weight * covered + 0.5f) - given;
        float distance = pair == 0 && per_tap > 0.5f ? 1.0f - per_tap : (float)pair + 0.5f;
        for (int side = -1; side <= 1; side += 2) {
            float at[2];
            for (int axis = 0; axis < 2; axis++) at[axis] = l->place.at[axis] + step[axis] * (distance * (float)side);
            add_footprint(l, level, at, l->place.slice, GR_WEIGHT_ONE, tap_weight);
        }
        given += tap_weight;
    }
}

static uint32_t finish_component(const lookup *l, int component) {
    const gr_view *view = l->view;
    uint32_t source = view->source[component];
    float border_share = (float)l->border_weight / GR_TOTAL_ONE, value;
    if (source >= GR_SOURCE_ZERO) {
        value = source == GR_SOURCE_ONE ? 1.0f - border_share : 0.0f;
    } else if (view->path <= GR_TEXELS_PACKED) {
        value = (float)l->sum[source] * 3.0f * (GR_THIRD_OF_255TH / GR_TOTAL_ONE);
    } else {
        double one = view->path == GR_TEXELS_SHADOW ? 1.0 : (double)view->channels[source].one;
        value = (float)(l->sum[source] * (1.0 / (one * GR_TOTAL_ONE)));
    }
    if (l->border_weight) value += view->border.f[component] * border_share;
    return __builtin_isnan(value) ? GR_NAN_BITS : gr_float_bits(value);
}

/* The kinds of look-up */

static lookup begin(const gr_view *view, const gr_lookup_batch *batch, uint32_t lane) {
    lookup l = {.view = view, .place = gr_oracle_place(view, batch, lane)};
    /* Adding to -0 changes nothing, not even a zero's sign. */
    for (int c = 0; c < 4 && gr_view_sums_floats(view); c++) l.sum[c] = -0.0;
    for (int axis = 0; axis < 3 && !gr_view_is_cube(view); axis++)
        l.offset[axis] = (int32_t)gr_clamp_i64(gr_operand_i(batch->offset[axis], lane), GR_MIN_OFFSET, GR_MAX_OFFSET);
    if (view->path == GR_TEXELS_SHADOW) l.reference = gr_depth_units(view, gr_operand_f(batch->reference, lane));
    return l;
}

/* The footprint in one level; in a volume, that of the nearest slice. */
static gr_footprint flat_footprint(const lookup *l, const gr_level *level) {
    lookup nearest = *l;
    nearest.linear = false;
    bool volume = l->view->kind == GR_TEXTURE_VOLUME;
    int32_t slice = volume ? locate(&nearest, 2, l->place.at[2], level->depth).index[0] : l->place.slice;
    return find_footprint(l, level, l->place.at, slice, GR_WEIGHT_ONE);
}

static gr_color sample(const gr_view *view, const gr_lookup_batch *batch, uint32_t lane) {
    lookup l = begin(view, batch, lane);
    gr_detail detail = gr_oracle_detail(view, batch, lane);
    int32_t chosen = gr_choose_levels(view, detail.lod), first = chosen >> 8;
    l.linear = gr_is_linear(view, detail.lod);
    gr_color color;
    if (view->path == GR_TEXELS_INTEGER) {
        gr_footprint footprint = flat_footprint(&l, &view->levels[first]);
        const uint8_t *texel = texel_of(view, &view->levels[first], &footprint, 0);
        for (uint32_t c = 0; c < 4; c++) color.u[c] = read_component(view, texel, c);
        return color;
    }
    const int32_t weights[2] = {GR_WEIGHT_ONE - (chosen & 255), chosen & 255};
    for (int32_t i = 0; i < 2 && weights[i]; i++) {
        if (gr_is_anisotropic(view, batch)) {
            add_taps(&l, &detail, first + i, weights[i]);
        } else {
            add_level(&l, &view->levels[first + i], weights[i]);
        }
    }
    for (int c = 0; c < 4; c++) color.u[c] = finish_component(&l, c);
    return color;
}

static gr_color gather(const gr_view *view, const gr_lookup_batch *batch, uint32_t lane) {
    static const int corners[4] = {2, 3, 1, 0};
    lookup l = begin(view, batch, lane);
    l.linear = l.gather = true;
    gr_footprint footprint = flat_footprint(&l, view->levels);
    gr_color color;
    for (int i = 0; i < 4; i++) {
        const uint8_t *texel = texel_of(view, view->levels, &footprint, corners[i]);
        bool shadow = view->path == GR_TEXELS_SHADOW;
        color.u[i] = shadow ? gr_float_bits(compare(&l, texel)) : read_component(view, texel, batch->component % 4);
    }
    return color;
}

/* Anything out of range gives four zeros. */
static gr_color fetch(const gr_view *view, const gr_lookup_batch *batch, uint32_t lane) {
    gr_color color = {.u = {0}};
    uint32_t number = (uint32_t)gr_operand_i(batch->lod, lane), at[3];
    bool multisampled = view->store->samples > 1;
    if (number >= (multisampled ? view->store->samples : view->level_count)) return color;
    const gr_level *level = &view->levels[multisampled ? 0 : number];
    for (int axis = 0; axis < 3; axis++) {
        at[axis] = (uint32_t)gr_operand_i(batch->coord[axis], lane);
        if (axis < 2 || view->kind == GR_TEXTURE_VOLUME) at[axis] += (uint32_t)gr_operand_i(batch->offset[axis], lane);
    }
    if (view->kind == GR_TEXTURE_2D) at[2] = 0;
    if (at[0] >= level->width || at[1] >= level->height || at[2] >= level->depth) return color;
    const uint8_t *texel = gr_level_row(level, at[1], at[2], multisampled ? number : 0) + (size_t)at[0] * view->bytes;
    for (uint32_t c = 0; c < 4; c++) color.u[c] = read_component(view, texel, c);
    return color;
}

static gr_color query_size(const gr_view *view, const gr_lookup_batch *batch, uint32_t lane) {
    uint32_t number = view->store->samples > 1 ? 0 : (uint32_t)gr_operand_i(batch->lod, lane);
    if (number >= view->level_count) return (gr_color){.u = {0, 0, 0, view->level_count}};
    const gr_level *level = &view->levels[number];
    uint32_t depth = gr_view_is_cube(view) ? level->depth / 6 : level->depth;
    return (gr_color){.u = {level->width, level->height, depth, view->level_count}};
}

static gr_color query_lod(const gr_view *view, const gr_lookup_batch *batch, uint32_t lane) {
    int32_t lod = gr_oracle_detail(view, batch, lane).lod;
    return (gr_color){.f = {(float)gr_choose_levels(view, lod) / 256, (float)lod / 256}};
}

void gr_lookup_scalar(const gr_view *view, const gr_lookup_batch *batch) {
    static gr_color (*const kinds[])(const gr_view *, const gr_lookup_batch *, uint32_t) = {
        [GR_LOOKUP_SAMPLE] = sample,       [GR_LOOKUP_LOD] = sample,  [GR_LOOKUP_GRADIENT] = sample,
        [GR_LOOKUP_GATHER] = gather,       [GR_LOOKUP_FETCH] = fetch, [GR_LOOKUP_SIZE] = query_size,
        [GR_LOOKUP_QUERY_LOD] = query_lod,
    };
    for (uint32_t lane = 0; lane < batch->lanes; lane++) {
        gr_color color = kinds[batch->kind](view, batch, lane);
        for (int c = 0; c < 4; c++)
            if (batch->result[c]) memcpy((uint8_t *)batch->result[c] + 4 * (size_t)lane, &color.u[c], 4);
    }
}
