/* Copies, resolves and scaling on ranges. */
#include "base/box.h"
#include "range/store.h"

#include "base/error.h"
#include "range/blocks.h"
#include "texture/convert.h"

/* Vulkan's least subTexelPrecisionBits on a Direct3D 11 class GPU: a place is known to 1/256 of a texel. */
enum { TEXEL_STEPS = 256 };

/* The error of a few sums and products of floats, over the largest operand. */
static const double FLOAT_ERROR = 0x1p-21;

static bool is_filtered(const gr_format_info *format) { return !format->depth && !gr_format_is_integer(format); }

static uint32_t reasons_of(gr_range_texel texel) { return texel.reasons ? *texel.reasons : 0; }

static gr_reals texel_values(const gr_format_info *format, int c, bool srgb, gr_range_texel texel) {
    return gr_reals_of_codes(format, c, srgb, gr_codes_load(format, c, texel.low, texel.high));
}

static gr_reals with_float_error(gr_reals x, double largest) {
    if (!__builtin_isfinite(largest)) return (gr_reals){__builtin_nan(""), __builtin_nan("")};
    double error = largest * FLOAT_ERROR + 0x1p-126;
    return (gr_reals){x.low - error, x.high + error};
}

static double size_of(gr_reals x) { return gr_reals_are_finite(x) ? gr_reals_size(x) : __builtin_inf(); }

static gr_codes average(const gr_format_info *format, int c, bool srgb, const gr_range_texel *samples, uint32_t count) {
    gr_reals sum = {0, 0};
    double largest = 0;
    for (uint32_t i = 0; i < count; i++) {
        gr_reals x = texel_values(format, c, srgb, samples[i]);
        sum = (gr_reals){sum.low + x.low / count, sum.high + x.high / count};
        largest = gr_greater(largest, size_of(x));
    }
    /* A sum of floats can overflow before it is divided. */
    if (format->type[c] == GR_TYPE_FLOAT) sum = with_float_error(sum, largest > 0x1p124 ? __builtin_inf() : largest);
    return gr_codes_of_reals(format, c, srgb, sum, GR_EITHER_CODE);
}

/* Colour is the mean, which Vulkan lets a GPU take with or without decoding sRGB. Integers, depth and stencil are
 * anything from the least sample to the greatest, as OpenGL says. */
static gr_codes resolve_channel(const gr_format_info *format, int c, bool srgb, const gr_range_texel *samples,
                                uint32_t count) {
    gr_codes first = gr_codes_load(format, c, samples->low, samples->high), all = first;
    bool alike = true;
    for (uint32_t i = 1; i < count; i++) {
        gr_codes codes = gr_codes_load(format, c, samples[i].low, samples[i].high);
        alike &= codes.low == first.low && codes.high == first.high;
        all = gr_codes_unite(all, codes);
    }
    bool comes_back = format->type[c] == GR_TYPE_UNORM && (!srgb || format->bits[c] == 8);
    if (!is_filtered(format) || (alike && comes_back)) return all;
    gr_codes mean = average(format, c, false, samples, count);
    if (srgb) mean = gr_codes_unite(mean, average(format, c, true, samples, count));
    return alike ? gr_codes_unite(mean, all) : mean;
}

static void set_reasons(const gr_format_info *format, gr_range_texel texel, uint32_t reasons) {
    *texel.reasons = memcmp(texel.low, texel.high, format->bytes) ? (uint8_t)reasons : 0;
}

static void resolve_texel(const gr_range_region *from, uint32_t x, uint32_t y, uint32_t z, bool srgb,
                          gr_range_texel to) {
    const gr_format_info *format = &gr_formats[from->store->low->format];
    gr_range_texel samples[GR_MAX_SAMPLES];
    uint32_t count = from->store->low->samples, reasons = GR_REASON_ROUNDING;
    for (uint32_t i = 0; i < count; i++) {
        samples[i] = gr_range_texel_at(from->store, from->level, from->box.x + x, from->box.y + y, from->box.z + z, i);
        reasons |= reasons_of(samples[i]);
    }
    memset(to.low, 0xff, format->bytes);
    memset(to.high, 0xff, format->bytes);
    for (int c = 0; c < 4; c++)
        if (format->bits[c])
            gr_codes_store(format, c, resolve_channel(format, c, srgb, samples, count), to.low, to.high);
    set_reasons(format, to, reasons);
}

static gr_store_region part(const gr_range_region *region, gr_store *store) {
    return (gr_store_region){store, region->level, region->box};
}

void gr_range_store_read(const gr_range_region *region, const gr_texel_ranges *ranges) {
    const gr_range_store *store = region->store;
    gr_box box = region->box;
    gr_format format = store->low->format;
    if (store->low->samples > 1) {
        size_t i = 0, bytes = gr_formats[format].bytes;
        for (uint32_t z = 0; z < box.depth; z++)
            for (uint32_t y = 0; y < box.height; y++)
                for (uint32_t x = 0; x < box.width; x++, i++)
                    resolve_texel(region, x, y, z, false,
                                  (gr_range_texel){(uint8_t *)ranges->low + i * bytes,
                                                   (uint8_t *)ranges->high + i * bytes, ranges->reasons + i});
        return;
    }
    size_t row = gr_format_row_bytes(format, box.width), slice = (size_t)box.width * box.height;
    gr_pitch pitch = {row, row * gr_format_row_count(format, box.height)};
    gr_store_region low = part(region, store->low), high = part(region, store->high);
    gr_store_read(&low, ranges->low, pitch);
    gr_store_read(&high, ranges->high, pitch);
    gr_store_region reasons = part(region, store->reasons);
    if (store->reasons && !gr_formats[format].block)
        gr_store_read(&reasons, ranges->reasons, (gr_pitch){box.width, slice});
    else
        memset(ranges->reasons, 0, slice * box.depth);
}

/* Between regions of one format and size, from one sample or as many. Nothing is lost. */
static gr_status copy(const gr_range_region *source, const gr_range_region *destination, gr_error *error) {
    if (source->store->reasons) GR_TRY(gr_range_store_split(destination->store, error));
    if (destination->store->reasons) GR_TRY(gr_range_store_split(source->store, error));
    gr_store *const from[] = {source->store->low, source->store->high, source->store->reasons};
    gr_store *const to[] = {destination->store->low, destination->store->high, destination->store->reasons};
    for (int i = 0; i < (to[2] ? 3 : 1); i++) {
        gr_store_region a = part(source, from[i]), b = part(destination, to[i]);
        GR_TRY(gr_store_blit(&a, &b, GR_FILTER_NEAREST, false, error));
    }
    gr_range_blocks_widen(destination);
    return GR_OK;
}

/* The texels that an axis may read, and the range of the second one's share. */
typedef struct taps {
    uint32_t first, second;
    gr_reals share;
} taps;

/* Texel i has its centre at (2 i + 1) * from_size / (2 * to_size). A nearest texel near a tie may be either. */
static taps taps_of(uint32_t i, uint32_t from_size, uint32_t to_size, bool linear) {
    uint32_t unit = 2 * to_size, centre = (2 * i + 1) * from_size;
    if (!linear) {
        uint32_t reach = unit / TEXEL_STEPS;
        return (taps){(centre - gr_min_u32(reach + 1, centre)) / unit,
                      gr_min_u32((centre + reach) / unit, from_size - 1),
                      {0, 1}};
    }
    uint32_t position = gr_max_u32(centre, to_size) - to_size, first = position / unit, rest = position % unit;
    uint32_t below = rest * TEXEL_STEPS / unit, above = (rest * TEXEL_STEPS + unit - 1) / unit;
    return (taps){first,
                  gr_min_u32(first + (rest != 0), from_size - 1),
                  {(double)below / TEXEL_STEPS, (double)above / TEXEL_STEPS}};
}

typedef struct scaling {
    const gr_range_region *source;
    const gr_format_info *from, *to;
    bool linear, srgb;
    taps along[3];
    gr_range_texel corners[8]; /* bit N of the index: the second texel along axis N */
} scaling;

static gr_reals mix(const scaling *job, int c, gr_reals a, gr_reals b, gr_reals share) {
    gr_reals x = {gr_lesser(a.low + (b.low - a.low) * share.low, a.low + (b.low - a.low) * share.high),
                  gr_greater(a.high + (b.high - a.high) * share.low, a.high + (b.high - a.high) * share.high)};
    if (!gr_reals_are_finite(a) || !gr_reals_are_finite(b)) return with_float_error(x, __builtin_inf());
    if (!job->linear || (a.low == b.high && a.high == b.low)) return gr_reals_unite(a, b);
    x = with_float_error(x, gr_greater(size_of(a), size_of(b)));
    if (job->from->type[c] == GR_TYPE_FLOAT) return gr_reals_round_out(x, gr_max_u32(job->from->bits[c], 16));
    if (job->from->type[c] != GR_TYPE_UNORM || (job->srgb && c < 3)) return x;
    /* A filter may work at the texels' own precision, and round after each axis. */
    uint32_t most = gr_channel_max(gr_max_u32(job->from->bits[c], 8));
    x = (gr_reals){gr_greater(x.low, 0), gr_lesser(x.high, 1)};
    gr_codes codes = gr_unorm_codes(x, most, GR_EITHER_CODE);
    return gr_reals_unite(x, (gr_reals){(double)codes.low / most, (double)codes.high / most});
}

static gr_codes scale_channel(const scaling *job, int c, uint32_t axes) {
    gr_channel_type type = (gr_channel_type)job->to->type[c];
    bool integer = type == GR_TYPE_UINT || type == GR_TYPE_SINT;
    if (integer || (job->from == job->to && !job->linear)) {
        if (!job->from->bits[c]) return (gr_codes){c == 3, c == 3};
        gr_codes codes = {INT64_MAX, INT64_MIN};
        for (uint32_t i = 0; i < 8; i++)
            if (!(i & ~axes))
                codes = gr_codes_unite(codes, gr_codes_load(job->from, c, job->corners[i].low, job->corners[i].high));
        if (!integer) return codes;
        int64_t most = gr_channel_max(job->to->bits[c] - (uint32_t)(type == GR_TYPE_SINT)),
                least = type == GR_TYPE_SINT ? -1 - most : 0;
        return (gr_codes){gr_clamp_i64(codes.low, least, most), gr_clamp_i64(codes.high, least, most)};
    }
    gr_reals x[8] = {{0, 0}};
    for (uint32_t i = 0; i < 8; i++)
        if (!(i & ~axes)) x[i] = texel_values(job->from, c, job->srgb, job->corners[i]);
    GR_EACH_BIT(axis, axes) {
        for (uint32_t i = 0; i < 8; i += 2u << axis)
            if (!(i & ~axes)) x[i] = mix(job, c, x[i], x[i + (1u << axis)], job->along[axis].share);
    }
    /* A value passes through a float on its way. */
    return gr_codes_of_reals(job->to, c, job->srgb, gr_reals_round_out(x[0], 32), GR_NEAREST_CODE);
}

static void scale_texel(scaling *job, uint32_t sample, gr_range_texel to) {
    const gr_range_region *source = job->source;
    uint32_t axes = 0, reasons = GR_REASON_ROUNDING;
    for (uint32_t axis = 0; axis < 3; axis++)
        axes |= (uint32_t)(job->along[axis].first != job->along[axis].second) << axis;
    for (uint32_t i = 0; i < 8; i++) {
        if (i & ~axes) continue;
        job->corners[i] = gr_range_texel_at(source->store, source->level, source->box.x + job->along[0].first + (i & 1),
                                            source->box.y + job->along[1].first + (i >> 1 & 1),
                                            source->box.z + job->along[2].first + (i >> 2), sample);
        reasons |= reasons_of(job->corners[i]);
    }
    memset(to.low, 0xff, job->to->bytes);
    memset(to.high, 0xff, job->to->bytes);
    for (int c = 0; c < 4; c++)
        if (job->to->bits[c]) gr_codes_store(job->to, c, scale_channel(job, c, axes), to.low, to.high);
    set_reasons(job->to, to, reasons | (axes ? GR_REASON_FILTER : 0));
}

/* Fills a store of its own, which has as many samples as the source. */
static void scale(const gr_range_region *source, const gr_range_region *to, gr_filter filter, bool srgb) {
    scaling job = {.source = source,
                   .from = &gr_formats[source->store->low->texel_format],
                   .to = &gr_formats[to->store->low->format],
                   .srgb = srgb};
    job.linear = filter == GR_FILTER_LINEAR && !gr_same_size(source->box, to->box) && is_filtered(job.to);
    for (uint32_t z = 0; z < to->box.depth; z++) {
        job.along[2] = taps_of(z, source->box.depth, to->box.depth, job.linear);
        for (uint32_t y = 0; y < to->box.height; y++) {
            job.along[1] = taps_of(y, source->box.height, to->box.height, job.linear);
            for (uint32_t x = 0; x < to->box.width; x++) {
                job.along[0] = taps_of(x, source->box.width, to->box.width, job.linear);
                for (uint32_t sample = 0; sample < to->store->low->samples; sample++)
                    scale_texel(&job, sample, gr_range_texel_at(to->store, 0, x, y, z, sample));
            }
        }
    }
}

/* Makes `region->store` a split store of the size of `box`, which the caller destroys. */
static gr_status make_aside(gr_range_region *region, gr_box box, gr_format format, uint32_t samples, gr_error *error) {
    gr_texture_desc desc = {
        .width = box.width,
        .height = box.height,
        .depth = box.depth,
        .kind = GR_TEXTURE_2D_ARRAY,
        .format = format,
        .levels = 1,
        .samples = samples,
        .label = "step of a blit",
    };
    region->box = (gr_box){0, 0, 0, box.width, box.height, box.depth};
    GR_TRY(gr_range_store_create(&desc, region->store, error));
    return gr_range_store_split(region->store, error);
}

static gr_status blit_through(const gr_range_region *source, const gr_range_region *destination, gr_filter filter,
                              bool srgb, gr_range_store steps[2], gr_error *error) {
    const gr_store *from = source->store->low, *to = destination->store->low;
    gr_range_region resolved = {.store = &steps[0]}, scaled = {.store = &steps[1]};
    if (from->samples > 1 && from->samples != to->samples) {
        GR_TRY(make_aside(&resolved, source->box, from->format, 1, error));
        for (uint32_t z = 0; z < resolved.box.depth; z++)
            for (uint32_t y = 0; y < resolved.box.height; y++)
                for (uint32_t x = 0; x < resolved.box.width; x++)
                    resolve_texel(source, x, y, z, srgb, gr_range_texel_at(resolved.store, 0, x, y, z, 0));
        source = &resolved;
    }
    if (from->format != to->format || !gr_same_size(source->box, destination->box)) {
        GR_TRY(make_aside(&scaled, destination->box, to->format, source->store->low->samples, error));
        scale(source, &scaled, filter, srgb);
        source = &scaled;
    }
    return copy(source, destination, error);
}

gr_status gr_range_store_blit(const gr_range_region *source, const gr_range_region *destination, gr_filter filter,
                              bool srgb, gr_error *error) {
    gr_range_store steps[2] = {{0}};
    gr_status status = blit_through(source, destination, filter, srgb, steps, error);
    gr_range_store_destroy(&steps[0]);
    gr_range_store_destroy(&steps[1]);
    return status;
}
