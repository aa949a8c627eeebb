#include "verify/judge.h"

#include "texture/format.h"

#include <math.h>

typedef enum verdict { EXACT, ALLOWED, WRONG } verdict;

/* How to take a channel out of a texel as its rank: an integer that sorts as the values do. */
typedef struct channel {
    uint32_t index, byte, bytes, shift, mask;
    uint32_t sign;     /* its bit; 0: none */
    uint32_t infinity; /* the rank of a float's; 0: not a float */
    int64_t least;     /* a SNORM has two codes for -1 */
    double levels;     /* 255ths in a step of the rank */
} channel;

typedef struct layout {
    const gr_format_info *format;
    channel channels[4];
    uint32_t count;
} layout;

const char *gr_reason_name(uint32_t bit) {
    static const char *const names[GR_REASON_COUNT] = {"rounding", "shading", "filter",   "level",
                                                       "edge",     "depth",   "decision", "unbounded"};
    return bit < GR_REASON_COUNT ? names[bit] : "invalid";
}

double gr_tally_mean_width(const gr_tally *tally) {
    uint64_t sum = 0, pixels = tally->exact + tally->allowed + tally->wrong;
    for (uint32_t width = 0; width < GR_WIDTH_COUNT; width++) sum += width * tally->widths[width];
    return pixels ? (double)sum / (double)pixels : 0;
}

uint32_t gr_tally_percentile(const gr_tally *tally, uint32_t percent) {
    uint64_t pixels = tally->exact + tally->allowed + tally->wrong, within = tally->widths[0];
    uint32_t width = 0;
    while (width < GR_WIDTH_COUNT - 1 && within * 100 < pixels * percent) within += tally->widths[++width];
    return width;
}

static channel describe_channel(const gr_format_info *format, uint32_t c) {
    uint32_t bits = format->bits[c], type = format->type[c], shift = format->shift[c] % 8u;
    channel made = {.index = c,
                    .byte = format->shift[c] / 8u,
                    .bytes = (shift + bits + 7) / 8,
                    .shift = shift,
                    .mask = UINT32_MAX >> (32 - bits),
                    .least = INT64_MIN,
                    .levels = 1};
    if (type == GR_TYPE_SNORM || type == GR_TYPE_SINT || (type == GR_TYPE_FLOAT && bits >= 16))
        made.sign = 1u << (bits - 1);
    if (type == GR_TYPE_FLOAT) made.infinity = bits == 32 ? 0x7f800000u : 31u << (bits == 16 ? 10 : bits - 5);
    if (type == GR_TYPE_SNORM) made.least = 1 - (int64_t)made.sign;
    if (type == GR_TYPE_UNORM || type == GR_TYPE_SNORM) made.levels = 255.0 / (made.mask & ~made.sign);
    return made;
}

static layout describe(const gr_evidence *e) {
    layout l = {.format = &gr_formats[e->format]};
    for (uint32_t c = 0; c < (e->ignore_alpha ? 3u : 4u); c++)
        if (l.format->type[c] != GR_TYPE_NONE) l.channels[l.count++] = describe_channel(l.format, c);
    return l;
}

/* Both zeros have one rank, and so have all NaNs: the next above infinity. */
GR_INLINE int64_t rank(const channel *c, const uint8_t *texel) {
    uint32_t bits = texel[c->byte];
    for (uint32_t i = 1; i < c->bytes; i++) bits |= (uint32_t)texel[c->byte + i] << 8 * i;
    bits = bits >> c->shift & c->mask;
    int64_t size = bits & ~c->sign;
    if (c->infinity) return size > c->infinity ? c->infinity + 1 : bits & c->sign ? -size : size;
    size -= bits & c->sign;
    return size < c->least ? c->least : size;
}

/* From one rank up to another, in 255ths. */
static double distance(const layout *l, const channel *c, const uint8_t *from, const uint8_t *to) {
    int64_t steps = rank(c, to) - rank(c, from);
    if (c->infinity && rank(c, to) > c->infinity) return HUGE_VAL;
    if (!c->infinity || !steps) return (double)steps * c->levels;
    double gap = (double)gr_texel_unpack(l->format, to, false).f[c->index] -
                 (double)gr_texel_unpack(l->format, from, false).f[c->index];
    return isnan(gap) ? HUGE_VAL : gap * 255;
}

/* An end that is NaN bounds nothing. A NaN is allowed only where the range reaches an infinity, or has no bound. */
static verdict judge_texel(const layout *l, const gr_evidence *e, size_t at, uint32_t reasons, double *excess) {
    verdict result = EXACT;
    for (const channel *c = l->channels; c < l->channels + l->count; c++) {
        int64_t actual = rank(c, e->actual + at);
        if (actual == rank(c, e->reference + at)) continue;
        int64_t low = rank(c, e->low + at), high = rank(c, e->high + at), infinity = c->infinity;
        if (infinity && low > infinity) low = -infinity;
        bool open = infinity && (low <= -infinity || high >= infinity || reasons & GR_REASON_UNBOUNDED);
        if ((actual >= low && actual <= high) || (open && actual > infinity)) {
            if (result == EXACT) result = ALLOWED;
            continue;
        }
        result = WRONG;
        double outside =
            actual < low ? distance(l, c, e->actual + at, e->low + at) : distance(l, c, e->high + at, e->actual + at);
        if (outside > *excess) *excess = outside;
    }
    return result;
}

static uint32_t width_of(const layout *l, const uint8_t *low, const uint8_t *high) {
    double widest = 0;
    for (const channel *c = l->channels; c < l->channels + l->count; c++) {
        double width =
            c->mask == 255 && !c->sign && !c->shift ? high[c->byte] - low[c->byte] : distance(l, c, low, high);
        if (width > widest) widest = width;
    }
    if (widest >= GR_WIDTH_COUNT - 1) return GR_WIDTH_COUNT - 1;
    uint32_t whole = (uint32_t)widest;
    return whole + (widest > whole + 1e-9);
}

static void count(gr_tally *tally, verdict v, uint32_t reasons, uint32_t width) {
    tally->exact += v == EXACT;
    tally->allowed += v == ALLOWED;
    tally->wrong += v == WRONG;
    if (v == ALLOWED) tally->reasons[31 - __builtin_clz(reasons | GR_REASON_ROUNDING)]++;
    tally->unbounded += (reasons & GR_REASON_UNBOUNDED) != 0;
    tally->widths[width]++;
}

static void paint(uint8_t *pixel, verdict v, uint32_t reasons) {
    uint8_t grey = (uint8_t)((pixel[0] + 2 * pixel[1] + pixel[2]) / 12);
    const uint8_t colors[][4] = {[EXACT] = {grey, grey, grey, 255},
                                 [ALLOWED] = {grey, (uint8_t)(grey + 40), 200, 255},
                                 [WRONG] = {255, 0, 0, 255},
                                 {220, 200, 0, 255}};
    memcpy(pixel, colors[v == ALLOWED && reasons & GR_REASON_UNBOUNDED ? WRONG + 1 : v], 4);
}

static gr_color value_of(const layout *l, const uint8_t *texel, bool is_float) {
    gr_color value = {0};
    for (const channel *c = l->channels; c < l->channels + l->count; c++) {
        if (c->infinity)
            value.f[c->index] = gr_texel_unpack(l->format, texel, false).f[c->index];
        else if (is_float)
            value.f[c->index] = (float)rank(c, texel);
        else
            value.u[c->index] = (uint32_t)rank(c, texel);
    }
    return value;
}

static void describe_texel(const layout *l, const gr_evidence *e, size_t index, gr_wrong_texel *texel) {
    size_t at = index * l->format->bytes;
    texel->format = e->format;
    texel->x = (uint32_t)(index % e->width);
    texel->y = (uint32_t)(index / e->width % e->height);
    texel->z = (uint32_t)(index / e->width / e->height);
    texel->reasons = e->reasons ? e->reasons[index] : 0;
    texel->is_float = l->channels[0].infinity != 0;
    texel->is_signed = l->channels[0].sign != 0;
    texel->reference = value_of(l, e->reference + at, texel->is_float);
    texel->low = value_of(l, e->low + at, texel->is_float);
    texel->high = value_of(l, e->high + at, texel->is_float);
    texel->actual = value_of(l, e->actual + at, texel->is_float);
}

GR_INLINE bool same_texel(const uint8_t *a, const uint8_t *b, size_t bytes) {
    return (bytes == 4 ? memcmp(a, b, 4) : memcmp(a, b, bytes)) == 0;
}

void gr_judge(const gr_evidence *e, gr_wrong_texel *worst, gr_tally *tally, uint8_t *map) {
    layout l = describe(e);
    size_t texels = (size_t)e->width * e->height * e->depth, bytes = l.format->bytes, furthest = 0;
    double greatest = -1;
    *worst = (gr_wrong_texel){0};
    if (!tally && !map && memcmp(e->actual, e->reference, texels * bytes) == 0) return;
    for (size_t i = 0, at = 0; i < texels; i++, at += bytes) {
        uint32_t reasons = e->reasons ? e->reasons[i] : 0;
        double excess = 0;
        verdict v =
            same_texel(e->actual + at, e->reference + at, bytes) ? EXACT : judge_texel(&l, e, at, reasons, &excess);
        if (tally) count(tally, v, reasons, width_of(&l, e->low + at, e->high + at));
        if (map) paint(map + 4 * i, v, reasons);
        if (v != WRONG) continue;
        worst->count++;
        if (excess > greatest) greatest = excess, furthest = i;
    }
    if (worst->count) describe_texel(&l, e, furthest, worst);
}
