#include "texture/format_rows.h"

#include "texture/convert.h"
#include "texture/srgb.h"

/* Four texels. Every target has vectors of this size, and these rows are bound by memory rather than by lanes. */
typedef uint32_t words __attribute__((vector_size(16)));
enum { STEP = 4, EVEN_BYTES = 0x00ff00ff };

GR_INLINE words load(const uint8_t *from, size_t count) {
    words texels = {0};
    memcpy(&texels, from, count * 4);
    return texels;
}

GR_INLINE void store(uint8_t *to, words texels, size_t count) { memcpy(to, &texels, count * 4); }

bool gr_format_is_8888(const gr_format_info *format) {
    return format == &gr_formats[GR_FORMAT_BGRA8] || format == &gr_formats[GR_FORMAT_BGRX8] ||
           format == &gr_formats[GR_FORMAT_RGBA8] || format == &gr_formats[GR_FORMAT_RGBX8];
}

static uint32_t padding_8888(const gr_format_info *format) { return format->bits[3] ? 0 : 0xff000000; }

void gr_row_unpack(gr_coding coding, const uint8_t *from, uint32_t width, gr_color *colors) {
    const gr_format_info *format = coding.format;
    if (!gr_format_is_8888(format)) {
        for (size_t x = 0; x < width; x++) colors[x] = gr_texel_unpack(format, from + x * format->bytes, coding.srgb);
        return;
    }
    size_t red = format->shift[0] / 8;
    uint32_t opaque = padding_8888(format) >> 24;
    for (size_t x = 0; x < width; x++, from += 4) {
        uint32_t codes[4] = {from[red], from[1], from[2 - red], from[3] | opaque};
        for (int c = 0; c < 4; c++) colors[x].f[c] = gr_unorm_to_float(codes[c], 8);
        if (!coding.srgb) continue;
        for (int c = 0; c < 3; c++) colors[x].f[c] = gr_srgb8_to_float(codes[c]);
    }
}

GR_INLINE uint8_t encode_8(float x, bool srgb) {
    return (uint8_t)(srgb ? gr_float_to_srgb8(x) : gr_float_to_unorm(x, 8));
}

void gr_row_pack(gr_coding coding, const gr_color *colors, uint32_t width, uint8_t *to) {
    const gr_format_info *format = coding.format;
    if (!gr_format_is_8888(format)) {
        for (size_t x = 0; x < width; x++) gr_texel_pack(format, colors[x], coding.srgb, to + x * format->bytes);
        return;
    }
    size_t red = format->shift[0] / 8;
    bool has_alpha = format->bits[3];
    for (size_t x = 0; x < width; x++, to += 4) {
        to[red] = encode_8(colors[x].f[0], coding.srgb);
        to[1] = encode_8(colors[x].f[1], coding.srgb);
        to[2 - red] = encode_8(colors[x].f[2], coding.srgb);
        to[3] = has_alpha ? encode_8(colors[x].f[3], false) : 255;
    }
}

GR_INLINE words swap_red_blue(words texels) {
    words even = texels & EVEN_BYTES;
    return (texels ^ even) | even << 16 | even >> 16;
}

static void convert_8888(const uint8_t *from, uint8_t *to, size_t width, bool swap, uint32_t padding) {
    size_t x = 0;
    for (; x + STEP <= width; x += STEP) {
        words texels = load(from + 4 * x, STEP);
        store(to + 4 * x, (swap ? swap_red_blue(texels) : texels) | padding, STEP);
    }
    words rest = load(from + 4 * x, width - x);
    store(to + 4 * x, (swap ? swap_red_blue(rest) : rest) | padding, width - x);
}

/* Texels that are unpacked at a time. */
enum { RUN = 64 };

void gr_row_convert(const gr_format_info *from_format, const uint8_t *from, const gr_format_info *to_format,
                    uint8_t *to, uint32_t width, bool srgb) {
    if (from_format == to_format) {
        memcpy(to, from, (size_t)width * to_format->bytes);
    } else if (gr_format_is_8888(from_format) && gr_format_is_8888(to_format)) {
        convert_8888(from, to, width, from_format->shift[0] != to_format->shift[0],
                     padding_8888(from_format) | padding_8888(to_format));
    } else {
        for (uint32_t x = 0; x < width; x += RUN) {
            gr_color colors[RUN];
            uint32_t count = gr_min_u32(width - x, RUN);
            gr_row_unpack((gr_coding){from_format, srgb}, from + (size_t)x * from_format->bytes, count, colors);
            gr_row_pack((gr_coding){to_format, srgb}, colors, count, to + (size_t)x * to_format->bytes);
        }
    }
}

/* Sums of each byte, in 16 bits apiece. */
typedef struct byte_sums {
    words even, odd;
} byte_sums;

GR_INLINE void add_bytes(byte_sums *sums, words texels) {
    sums->even += texels & EVEN_BYTES;
    sums->odd += texels >> 8 & EVEN_BYTES;
}

/* The mean of 2, 4 or 8 bytes. Ties go down, because gr_float_to_unorm truncates before it rounds. */
GR_INLINE words mean_bytes(byte_sums sums, uint32_t count) {
    uint32_t bias = (count / 2 - 1) * 0x00010001;
    int shift = __builtin_ctz(count);
    return ((sums.even + bias) >> shift & EVEN_BYTES) | ((sums.odd + bias) >> shift & EVEN_BYTES) << 8;
}

GR_INLINE words resolve_step(const uint8_t *from, size_t sample_pitch, uint32_t samples, size_t count) {
    byte_sums sums = {{0}, {0}};
    GR_UNROLL
    for (uint32_t sample = 0; sample < samples; sample++) add_bytes(&sums, load(from + sample * sample_pitch, count));
    return mean_bytes(sums, samples);
}

GR_INLINE void resolve_bytes(const uint8_t *from, size_t sample_pitch, uint32_t samples, size_t width, uint32_t padding,
                             uint8_t *to) {
    size_t x = 0;
    for (; x + STEP <= width; x += STEP)
        store(to + 4 * x, resolve_step(from + 4 * x, sample_pitch, samples, STEP) | padding, STEP);
    for (; x < width; x++) store(to + 4 * x, resolve_step(from + 4 * x, sample_pitch, samples, 1) | padding, 1);
}

static void resolve_8888(const uint8_t *from, size_t sample_pitch, uint32_t samples, size_t width, uint32_t padding,
                         uint8_t *to) {
    if (samples == 2)
        resolve_bytes(from, sample_pitch, 2, width, padding, to);
    else if (samples == 4)
        resolve_bytes(from, sample_pitch, 4, width, padding, to);
    else
        resolve_bytes(from, sample_pitch, 8, width, padding, to);
}

static void resolve_run(gr_coding coding, const uint8_t *from, size_t sample_pitch, uint32_t samples, uint32_t count,
                        uint8_t *to) {
    gr_color sums[RUN], colors[RUN];
    gr_row_unpack(coding, from, count, sums);
    for (uint32_t sample = 1; sample < samples; sample++) {
        gr_row_unpack(coding, from + sample * sample_pitch, count, colors);
        for (uint32_t x = 0; x < count; x++) {
            for (int c = 0; c < 4; c++) sums[x].f[c] += colors[x].f[c];
        }
    }
    /* Hardware rounds a mean of halves to nearest, where packing alone would truncate. */
    bool halves = coding.format->type[0] == GR_TYPE_FLOAT && coding.format->bits[0] == 16;
    for (uint32_t x = 0; x < count; x++) {
        for (int c = 0; c < 4; c++) {
            float mean = gr_with_one_nan(sums[x].f[c] / (float)samples);
            sums[x].f[c] = halves ? gr_half_to_float(gr_float_to_half(mean)) : mean;
        }
    }
    gr_row_pack(coding, sums, count, to);
}

/* Away from the edges of triangles a texel's samples are equal. For sRGB codes and for halves that are numbers, every
 * step to their mean is then exact, and packing undoes unpacking. */
enum { FLAT_RUN = 8 };

static bool copy_if_flat(const gr_format_info *format, const uint8_t *from, size_t sample_pitch, uint32_t samples,
                         uint8_t *to) {
    bool halves = format == &gr_formats[GR_FORMAT_RGBA16F];
    if (!halves && !gr_format_is_8888(format)) return false;
    words differ = {0};
    for (size_t at = 0; at < (size_t)FLAT_RUN * format->bytes; at += sizeof(words)) {
        words first = load(from + at, STEP);
        for (uint32_t sample = 1; sample < samples; sample++)
            differ |= first ^ load(from + sample * sample_pitch + at, STEP);
        /* The sum reaches a half's sign only from above infinity. */
        if (halves) differ |= ((first & 0x7fff7fff) + 0x03ff03ff) & 0x80008000;
        store(to + at, first | padding_8888(format), STEP);
    }
    return !(differ[0] | differ[1] | differ[2] | differ[3]);
}

void gr_row_resolve(gr_coding coding, const uint8_t *from, size_t sample_pitch, uint32_t samples, uint32_t width,
                    uint8_t *to) {
    const gr_format_info *format = coding.format;
    if (format->depth || gr_format_is_integer(format)) {
        memcpy(to, from, (size_t)width * format->bytes);
    } else if (gr_format_is_8888(format) && !coding.srgb) {
        resolve_8888(from, sample_pitch, samples, width, padding_8888(format), to);
    } else {
        for (uint32_t x = 0; x < width; x += FLAT_RUN) {
            size_t at = (size_t)x * format->bytes;
            uint32_t count = gr_min_u32(width - x, FLAT_RUN);
            if (count < FLAT_RUN || !copy_if_flat(format, from + at, sample_pitch, samples, to + at))
                resolve_run(coding, from + at, sample_pitch, samples, count, to + at);
        }
    }
}

GR_INLINE void add_pairs(byte_sums *sums, const uint8_t *from, size_t count) {
    words left = load(from, count == STEP ? STEP : 2), right = count == STEP ? load(from + sizeof left, STEP) : left;
    add_bytes(sums, __builtin_shufflevector(left, right, 0, 2, 4, 6));
    add_bytes(sums, __builtin_shufflevector(left, right, 1, 3, 5, 7));
}

/* `count` is STEP or 1. */
GR_INLINE words halve_step(const uint8_t *upper, const uint8_t *lower, size_t count) {
    byte_sums sums = {{0}, {0}};
    add_pairs(&sums, upper, count);
    add_pairs(&sums, lower, count);
    return mean_bytes(sums, 4);
}

void gr_row_halve_8888(const gr_format_info *format, const uint8_t *upper, const uint8_t *lower, uint32_t width,
                       uint8_t *to) {
    uint32_t padding = padding_8888(format);
    size_t x = 0;
    for (; x + STEP <= width; x += STEP)
        store(to + 4 * x, halve_step(upper + 8 * x, lower + 8 * x, STEP) | padding, STEP);
    for (; x < width; x++) store(to + 4 * x, halve_step(upper + 8 * x, lower + 8 * x, 1) | padding, 1);
}
