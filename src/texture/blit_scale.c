#include "texture/blit_scale.h"

#include "texture/convert.h"
#include "texture/format_rows.h"

#include <stdlib.h>

/* The centre of texel i of `to_size` lies at (2 i + 1) * from_size / (2 * to_size), and this is the texel there.
 * Sizes are at most 2^14, so the product fits. */
static uint32_t nearest_texel(uint32_t i, uint32_t from_size, uint32_t to_size) {
    return (2 * i + 1) * from_size / (2 * to_size);
}

GR_INLINE void pick_texels(const uint8_t *from, const uint32_t *columns, size_t width, size_t bytes, uint8_t *to) {
    for (size_t x = 0; x < width; x++) gr_texel_copy(to + x * bytes, from + columns[x] * bytes, bytes);
}

static void pick_row(const uint8_t *from, const uint32_t *columns, size_t width, size_t bytes, uint8_t *to) {
    if (bytes == 4)
        pick_texels(from, columns, width, 4, to);
    else
        pick_texels(from, columns, width, bytes, to);
}

bool gr_scale_nearest(const gr_scaling *job) {
    const gr_level *from = &job->from, *to = &job->to;
    uint32_t *columns = malloc(to->width * (sizeof *columns + job->from_format->bytes));
    if (!columns) return false;
    uint8_t *picked = (uint8_t *)(columns + to->width);
    for (uint32_t x = 0; x < to->width; x++) columns[x] = nearest_texel(x, from->width, to->width);
    for (uint32_t z = 0; z < to->depth; z++) {
        const uint8_t *previous = NULL;
        for (uint32_t y = 0; y < to->height; y++) {
            const uint8_t *row = gr_level_row(from, nearest_texel(y, from->height, to->height),
                                              nearest_texel(z, from->depth, to->depth), 0);
            uint8_t *out = gr_level_row(to, y, z, 0);
            if (row == previous) {
                memcpy(out, out - to->row_pitch, (size_t)to->width * job->to_format->bytes);
                continue;
            }
            previous = row;
            if (from->width != to->width) {
                pick_row(row, columns, to->width, job->from_format->bytes, picked);
                row = picked;
            }
            gr_row_convert(job->from_format, row, job->to_format, out, to->width, job->srgb);
        }
    }
    free(columns);
    return true;
}

/* The two texels around a centre, and the share of the second. They are one texel on a centre and past the ends. */
typedef struct taps {
    uint32_t first, second;
    float weight;
} taps;

static taps linear_taps(uint32_t i, uint32_t from_size, uint32_t to_size) {
    uint32_t unit = 2 * to_size, position = gr_max_u32((2 * i + 1) * from_size, to_size) - to_size;
    uint32_t first = position / unit, rest = position % unit;
    return (taps){first, gr_min_u32(first + (rest != 0), from_size - 1), (float)rest / (float)unit};
}

/* Equal values give that value, so flat colour and infinities come through unchanged. */
GR_INLINE gr_color mix(gr_color a, gr_color b, float weight) {
    typedef float floats __attribute__((vector_size(16)));
    typedef int32_t ints __attribute__((vector_size(16)));
    floats x, y;
    memcpy(&x, &a, sizeof x);
    memcpy(&y, &b, sizeof y);
    ints same = x == y, mixed = (same & (ints)x) | (~same & (ints)(x * (1.0f - weight) + y * weight));
    memcpy(&a, &mixed, sizeof a);
    return a;
}

/* Source rows are scaled across once, and kept by the parity of y and z, so the four that a row needs never collide. */
typedef struct linear_scaler {
    const gr_scaling *job;
    taps *columns;
    gr_color *unpacked, *mixed, *rows;
    const uint8_t *held[4];
} linear_scaler;

static const gr_color *scaled_row(linear_scaler *scaler, uint32_t y, uint32_t z) {
    const gr_scaling *job = scaler->job;
    const uint8_t *texels = gr_level_row(&job->from, y, z, 0);
    size_t slot = y % 2 + z % 2 * 2;
    gr_color *row = scaler->rows + slot * job->to.width;
    if (scaler->held[slot] == texels) return row;
    scaler->held[slot] = texels;
    gr_row_unpack((gr_coding){job->from_format, job->srgb}, texels, job->from.width, scaler->unpacked);
    for (uint32_t x = 0; x < job->to.width; x++) {
        taps across = scaler->columns[x];
        row[x] = mix(scaler->unpacked[across.first], scaler->unpacked[across.second], across.weight);
    }
    return row;
}

static void filter_row(linear_scaler *scaler, taps down, taps deep, uint8_t *to) {
    const gr_scaling *job = scaler->job;
    const gr_color *front[2] = {scaled_row(scaler, down.first, deep.first),
                                scaled_row(scaler, down.second, deep.first)};
    const gr_color *back[2] = {scaled_row(scaler, down.first, deep.second),
                               scaled_row(scaler, down.second, deep.second)};
    for (uint32_t x = 0; x < job->to.width; x++) {
        gr_color color = mix(front[0][x], front[1][x], down.weight);
        if (deep.second != deep.first) color = mix(color, mix(back[0][x], back[1][x], down.weight), deep.weight);
        for (int c = 0; c < 4; c++) scaler->mixed[x].f[c] = gr_with_one_nan(color.f[c]);
    }
    gr_row_pack((gr_coding){job->to_format, job->srgb}, scaler->mixed, job->to.width, to);
}

static bool scale_linear_general(const gr_scaling *job) {
    const gr_level *from = &job->from, *to = &job->to;
    size_t width = to->width;
    gr_color *colors = calloc(1, (5 * width + from->width) * sizeof *colors + width * sizeof(taps));
    if (!colors) return false;
    linear_scaler scaler = {.job = job,
                            .rows = colors,
                            .mixed = colors + 4 * width,
                            .unpacked = colors + 5 * width,
                            .columns = (taps *)(colors + 5 * width + from->width)};
    for (uint32_t x = 0; x < width; x++) scaler.columns[x] = linear_taps(x, from->width, to->width);
    for (uint32_t z = 0; z < to->depth; z++) {
        taps deep = linear_taps(z, from->depth, to->depth);
        for (uint32_t y = 0; y < to->height; y++)
            filter_row(&scaler, linear_taps(y, from->height, to->height), deep, gr_level_row(to, y, z, 0));
    }
    free(colors);
    return true;
}

bool gr_scale_linear(const gr_scaling *job) {
    const gr_level *from = &job->from, *to = &job->to;
    bool halves = from->width == 2 * to->width && from->height == 2 * to->height && from->depth == to->depth;
    if (!halves || job->srgb || job->from_format != job->to_format || !gr_format_is_8888(job->to_format))
        return scale_linear_general(job);
    for (uint32_t z = 0; z < to->depth; z++) {
        for (uint32_t y = 0; y < to->height; y++) {
            const uint8_t *upper = gr_level_row(from, 2 * y, z, 0);
            gr_row_halve_8888(job->to_format, upper, upper + from->row_pitch, to->width, gr_level_row(to, y, z, 0));
        }
    }
    return true;
}
