/* The tuned way to draw polygons of indices. A tile is held as bytes; spans are set up a vector of rows at a time, and
 * filled a vector of pixels at a time. */
#include "base/memory.h"
#include "raster/indexed_simd.h"
#include "raster/tile_layout.h"

typedef int8_t byte_vector __attribute__((vector_size(4 * GR_LANES)));

/* Whole numbers below 2^53 are exact in a double, and the rounded quotient of two cannot reach the next whole number.
 * So these give the integers of span.c, which no instruction set can divide a vector at a time. */
typedef double exact __attribute__((vector_size(8 * GR_LANES)));
/* At -O0, GCC 12 crashes on widening 16 lanes that lie in memory. The result of a call is in a register. */
GR_INLINE gr_vi in_register(gr_vi lanes) { return lanes; }
#define WIDEN(lanes) __builtin_convertvector(in_register(lanes), exact)
#define TRUNCATE(numbers) __builtin_convertvector(numbers, gr_vi)

/* An outline is tame if its values differ by less than this, and it is less than TAME_ROWS high. */
enum { TAME_VALUES = 1 << 27, TAME_ROWS = 1 << 26 };

typedef struct canvas {
    _Alignas(GR_ALIGN) uint8_t pixels[GR_TILE_SIZE][GR_TILE_SIZE];
    gr_bounds bounds;
} canvas;

/* What filling needs of an outline. */
typedef struct brush {
    gr_polygon_fill fill;
    int32_t color;
    const uint8_t *texels, *shade, *tint;
    int32_t pitch;
    gr_limits u, v, index;
} brush;

GR_INLINE brush brush_of(const gr_outline *outline) {
    gr_polygon p = outline->polygon;
    brush b = {.fill = p.fill, .color = p.color, .u = outline->u, .v = outline->v, .index = outline->index};
    if (p.fill == GR_POLYGON_TINT) b.tint = gr_table_row(outline->plan, p.color);
    if (p.mapping == GR_MAPPING_NONE) return b;
    b.texels = outline->plan->textures[p.texture]->texels;
    b.pitch = (int32_t)outline->plan->textures[p.texture]->row_pitch;
    if (p.shade) b.shade = gr_table_row(outline->plan, p.shade - 1u);
    return b;
}

/* In these, `row` is a row of the canvas, and `first` and `last` are columns of the target within it. */
GR_INLINE void fill_flat(uint8_t *row, int32_t first, int32_t last, int32_t color) {
    byte_vector columns = (byte_vector)(gr_lane_numbers() * 0x04040404 + 0x03020100);
    gr_vi colors = gr_splat_i((int32_t)((uint32_t)color * 0x01010101u));
    int8_t from = (int8_t)(first % GR_TILE_SIZE), to = (int8_t)(last % GR_TILE_SIZE);
    for (int32_t x = from & -(int32_t)sizeof columns; x <= to; x += (int32_t)sizeof columns) {
        gr_vi outside = (gr_vi)((columns + (int8_t)x < from) | (columns + (int8_t)x > to));
        gr_store_i(row + x, (gr_load_i(row + x) & outside) | (colors & ~outside));
    }
}

GR_INLINE gr_vi values_at(gr_ramp ramp, gr_vi x, gr_limits limits) {
    gr_vi whole = (gr_vi)(ramp.at_zero + (gr_vu)x * ramp.step) >> GR_CORNER_BITS;
    return gr_min_i(gr_max_i(whole, gr_splat_i(limits.low)), gr_splat_i(limits.high));
}

GR_INLINE gr_vi fill_of(const brush *b, gr_ramp index, gr_vi x, gr_vi old) {
    switch (b->fill) {
    case GR_POLYGON_FLAT: return gr_splat_i(b->color);
    case GR_POLYGON_GOURAUD: return values_at(index, x, b->index);
    case GR_POLYGON_TINT: return gr_gather_bytes(b->tint, old);
    default: return old;
    }
}

GR_INLINE void fill_any(uint8_t *row, int32_t first, int32_t last, const brush *b, gr_ramps ramps, bool mapped) {
    for (int32_t left = first & -GR_LANES; left <= last; left += GR_LANES) {
        uint8_t *pixels = row + (left & (GR_TILE_SIZE - 1));
        gr_vi x = gr_lane_numbers() + left, old = gr_load_bytes(pixels), color = fill_of(b, ramps.index, x, old);
        if (mapped) {
            gr_vi offsets = values_at(ramps.v, x, b->v) * b->pitch + values_at(ramps.u, x, b->u);
            gr_vi texel = gr_gather_bytes(b->texels, offsets);
            color = gr_select_i(texel == GR_CLEAR_TEXEL, color, b->shade ? gr_gather_bytes(b->shade, texel) : texel);
        }
        gr_store_bytes(pixels, gr_select_i((x < first) | (x > last), old, color));
    }
}

/* Serves any outline, with the spans and ramps of span.c. */
static void draw_by_rows(canvas *c, const gr_outline *outline, gr_bounds area) {
    brush b = brush_of(outline);
    gr_mapping mapping = outline->polygon.mapping;
    for (int32_t y = area.y0; y < area.y1; y++) {
        gr_span span = gr_span_at(outline, y);
        uint8_t *row = c->pixels[y % GR_TILE_SIZE];
        int32_t end = gr_min_i32(span.last, area.x1 - 1);
        for (int32_t x = gr_max_i32(span.first, area.x0), last; x <= end; x = last + 1) {
            last = mapping == GR_MAPPING_PERSPECTIVE ? gr_min_i32(end, x | (GR_PIECE - 1)) : end;
            if (!mapping && b.fill == GR_POLYGON_FLAT)
                fill_flat(row, x, last, b.color);
            else
                fill_any(row, x, last, &b, gr_ramps_at(&span, x, mapping), mapping);
        }
    }
}

/* One end of the spans of a vector of rows. */
typedef struct ends {
    gr_vi x, u, v, index;
} ends;

typedef struct ramp_lanes {
    gr_vu at_zero, step;
} ramp_lanes;

GR_INLINE gr_vi between(int32_t a, int32_t b, gr_vi part, int32_t whole) {
    return a + TRUNCATE(WIDEN(part) * (double)(b - a) / (double)whole);
}

GR_INLINE void take(ends *end, gr_vi taken, const ends *crossing) {
    *end = (ends){gr_select_i(taken, crossing->x, end->x), gr_select_i(taken, crossing->u, end->u),
                  gr_select_i(taken, crossing->v, end->v), gr_select_i(taken, crossing->index, end->index)};
}

GR_INLINE void cross_edges(const gr_outline *outline, int32_t y, bool shaded, bool mapped, ends *left, ends *right) {
    gr_vi at = (gr_lane_numbers() + y) * GR_CORNER_ONE;
    *left = (ends){.x = gr_splat_i(INT32_MAX)};
    *right = (ends){.x = gr_splat_i(INT32_MIN)};
    for (uint32_t i = 0; i < outline->count; i++) {
        const gr_corner *a = &outline->corners[i], *b = &outline->corners[i + 1 < outline->count ? i + 1 : 0];
        const gr_corner *top = a->y < b->y ? a : b, *bottom = a->y < b->y ? b : a;
        gr_vi crosses = (at >= top->y) & (at < bottom->y), part = (at - top->y) & crosses;
        int32_t whole = gr_max_i32(bottom->y - top->y, 1);
        ends crossing = {.x = between(top->x, bottom->x, part, whole)};
        if (shaded) crossing.index = between(top->index, bottom->index, part, whole);
        if (mapped) crossing.u = between(top->u, bottom->u, part, whole);
        if (mapped) crossing.v = between(top->v, bottom->v, part, whole);
        take(left, crosses & (crossing.x < left->x), &crossing);
        take(right, crosses & (crossing.x > right->x), &crossing);
    }
}

/* `width` is not negative, and `offset` is from the left end to column `first`. */
GR_INLINE ramp_lanes ramps_of(gr_vi from, gr_vi to, gr_vi width, gr_vi first, gr_vi offset) {
    gr_vi rise = (to - from) & (width > 0), size = gr_max_i(rise, -rise);
    gr_vi steep = (size / (GR_MOST_STEP / GR_CORNER_ONE) >= width) & (width > 0);
    gr_vi step = TRUNCATE(WIDEN(rise & ~steep) * (double)GR_CORNER_ONE / WIDEN(gr_max_i(width, gr_splat_i(1))));
    step = gr_select_i(steep, gr_select_i(rise < 0, gr_splat_i(-GR_MOST_STEP), gr_splat_i(GR_MOST_STEP)), step);
    gr_vi moved = TRUNCATE(WIDEN(offset) * WIDEN(step) * (1.0 / GR_CORNER_ONE));
    return (ramp_lanes){(gr_vu)from + (gr_vu)moved - (gr_vu)first * (gr_vu)step, (gr_vu)step};
}

GR_INLINE gr_ramp ramp_in(const ramp_lanes *lanes, uint32_t lane) {
    return (gr_ramp){lanes->at_zero[lane], lanes->step[lane]};
}

/* A tame polygon with affine mapping or none. */
GR_INLINE void draw_by_vectors(canvas *c, const gr_outline *outline, gr_bounds area, bool shaded, bool mapped) {
    brush b = brush_of(outline);
    if (shaded) b.fill = GR_POLYGON_GOURAUD;
    int32_t left_out = outline->polygon.flags & GR_POLYGON_NO_OVERLAP ? 1 : 0;
    for (int32_t y = area.y0; y < area.y1; y += GR_LANES) {
        ends left, right;
        cross_edges(outline, y, shaded, mapped, &left, &right);
        gr_vi first = gr_max_i(left.x >> GR_CORNER_BITS, gr_splat_i(outline->plan->clip.x0));
        gr_vi from = gr_max_i(first, gr_splat_i(area.x0));
        gr_vi to = gr_min_i((right.x >> GR_CORNER_BITS) - left_out, gr_splat_i(area.x1 - 1));
        gr_vi live = (from <= to) & (gr_lane_numbers() + y < area.y1);
        gr_vi width = (right.x & live) - (left.x & live), offset = (first & live) * GR_CORNER_ONE - (left.x & live);
        ramp_lanes index = {0}, u = {0}, v = {0};
        if (shaded) index = ramps_of(left.index, right.index, width, first, offset);
        if (mapped) u = ramps_of(left.u, right.u, width, first, offset);
        if (mapped) v = ramps_of(left.v, right.v, width, first, offset);
        uint8_t(*rows)[GR_TILE_SIZE] = &c->pixels[y % GR_TILE_SIZE];
        GR_EACH_BIT(i, gr_sign_bits(live)) {
            if (!shaded && !mapped && b.fill == GR_POLYGON_FLAT)
                fill_flat(rows[i], from[i], to[i], b.color);
            else
                fill_any(rows[i], from[i], to[i], &b, (gr_ramps){ramp_in(&u, i), ramp_in(&v, i), ramp_in(&index, i)},
                         mapped);
        }
    }
}

/* Whether every product in draw_by_vectors is below 2^53, and every difference fits its lane. */
GR_INLINE bool is_tame(const gr_outline *outline, bool shaded, bool mapped) {
    gr_corner low = outline->corners[0], high = low;
    for (const gr_corner *c = outline->corners + 1; c < outline->corners + outline->count; c++) {
        low.x = gr_min_i32(low.x, c->x), high.x = gr_max_i32(high.x, c->x);
        low.y = gr_min_i32(low.y, c->y), high.y = gr_max_i32(high.y, c->y);
        low.u = gr_min_i32(low.u, c->u), high.u = gr_max_i32(high.u, c->u);
        low.v = gr_min_i32(low.v, c->v), high.v = gr_max_i32(high.v, c->v);
        low.index = gr_min_i32(low.index, c->index), high.index = gr_max_i32(high.index, c->index);
    }
    uint32_t widest = gr_distance(low.x, high.x);
    if (shaded) widest |= gr_distance(low.index, high.index);
    if (mapped) widest |= gr_distance(low.u, high.u) | gr_distance(low.v, high.v);
    return widest < TAME_VALUES && gr_distance(low.y, high.y) < TAME_ROWS;
}

GR_INLINE void draw_as(canvas *c, const gr_outline *outline, gr_bounds area, bool shaded, bool mapped) {
    if (is_tame(outline, shaded, mapped))
        draw_by_vectors(c, outline, area, shaded, mapped);
    else
        draw_by_rows(c, outline, area);
}

static void draw_outline(canvas *c, const gr_outline *outline) {
    gr_bounds area = gr_bounds_meet(outline->bounds, c->bounds);
    gr_polygon p = outline->polygon;
    bool shaded = p.fill == GR_POLYGON_GOURAUD;
    if (p.corner_count < 3 || p.mapping == GR_MAPPING_PERSPECTIVE)
        draw_by_rows(c, outline, area);
    else if (p.mapping)
        draw_as(c, outline, area, shaded, true);
    else if (shaded)
        draw_as(c, outline, area, true, false);
    else
        draw_as(c, outline, area, false, false);
}

/* A clear of the one channel either sets it or leaves it. */
static bool clears_all(const canvas *c, const gr_segment *segment) {
    return !segment->count && segment->clear->mask && !(uint8_t)segment->clear->kept[0][0] &&
           gr_bounds_equal(gr_bounds_meet(segment->clear->bounds, c->bounds), c->bounds);
}

static void clear(canvas *c, const gr_clear_plan *plan) {
    if (!plan->mask || (uint8_t)plan->kept[0][0]) return;
    gr_bounds area = gr_bounds_meet(plan->bounds, c->bounds);
    for (int32_t y = area.y0; y < area.y1; y++)
        fill_flat(c->pixels[y % GR_TILE_SIZE], area.x0, area.x1 - 1, (uint8_t)plan->value[0][0]);
}

GR_INLINE void transfer(canvas *c, const gr_target *target, bool store) {
    size_t width = (size_t)(c->bounds.x1 - c->bounds.x0), pitch = target->level.row_pitch;
    uint8_t *texels = gr_target_texel(target, c->bounds.x0, c->bounds.y0, 0);
    for (size_t y = 0, rows = (size_t)(c->bounds.y1 - c->bounds.y0); y < rows; y++) {
        uint8_t *to = store ? texels + y * pitch : c->pixels[y], *from = store ? c->pixels[y] : texels + y * pitch;
        if (width == GR_TILE_SIZE)
            memcpy(to, from, GR_TILE_SIZE);
        else
            memcpy(to, from, width);
    }
}

const gr_segment *GR_ISA(gr_draw_indexed)(const gr_tile_job *job, const gr_segment *segment) {
    canvas c;
    c.bounds = job->bounds;
    bool cleared = clears_all(&c, segment);
    memset(c.pixels, cleared ? (uint8_t)segment->clear->value[0][0] : 0, sizeof c.pixels);
    if (!cleared) transfer(&c, &job->targets->at[0], false);
    for (;; segment = segment->next, cleared = false) {
        __builtin_prefetch(segment->next);
        if (!segment->count && !cleared) clear(&c, segment->clear);
        for (uint32_t i = 0; i < segment->count; i++) draw_outline(&c, &segment->outlines[segment->prims[i].v[0]]);
        if (!segment->next || segment->next->plan) break;
    }
    transfer(&c, &job->targets->at[0], true);
    return segment;
}
