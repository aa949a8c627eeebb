/* The spans of polygons, lines and points, and the values along them. Every division rounds towards zero. */
#include "raster/polygon.h"

#include <stdlib.h>

/* The product has up to 64 bits, so its sign is kept apart. */
static int32_t between(int32_t a, int32_t b, uint32_t part, uint32_t whole) {
    int64_t moved = (int64_t)((uint64_t)llabs((int64_t)b - a) * part / whole);
    return (int32_t)(b < a ? a - moved : a + moved);
}

gr_corner gr_corner_between(const gr_corner *a, const gr_corner *b, uint32_t part, uint32_t whole, gr_mapping mapping) {
    gr_corner c = {.x = between(a->x, b->x, part, whole),
                   .y = between(a->y, b->y, part, whole),
                   .index = between(a->index, b->index, part, whole)};
    if (mapping == GR_MAPPING_PERSPECTIVE) {
        /* The same point as a fraction of the way in space, cut down to 32 bits. */
        uint64_t passed = (uint64_t)part * (uint32_t)a->depth;
        uint64_t total = passed + (uint64_t)(whole - part) * (uint32_t)b->depth;
        int excess = total >> 32 ? 32 - __builtin_clzll(total) : 0;
        part = (uint32_t)(passed >> excess);
        whole = (uint32_t)(total >> excess);
        c.depth = between(a->depth, b->depth, part, whole);
    }
    if (mapping != GR_MAPPING_NONE) {
        c.u = between(a->u, b->u, part, whole);
        c.v = between(a->v, b->v, part, whole);
    }
    return c;
}

/* From the leftmost to the rightmost crossing of an edge. Of equal crossings, the first edge's counts. */
static gr_span polygon_span(const gr_outline *outline, int32_t y) {
    gr_span span = {.left.x = INT32_MAX, .right.x = INT32_MIN};
    int32_t at = y * GR_CORNER_ONE;
    for (uint32_t i = 0; i < outline->count; i++) {
        const gr_corner *a = &outline->corners[i], *b = &outline->corners[i + 1 < outline->count ? i + 1 : 0];
        const gr_corner *top = a->y < b->y ? a : b, *bottom = a->y < b->y ? b : a;
        if (at < top->y || at >= bottom->y) continue;
        gr_corner crossing = gr_corner_between(top, bottom, gr_distance(top->y, at), gr_distance(top->y, bottom->y),
                                               outline->polygon.mapping);
        if (crossing.x < span.left.x) span.left = crossing;
        if (crossing.x > span.right.x) span.right = crossing;
    }
    span.first = gr_floor_pixel(span.left.x);
    span.last = gr_floor_pixel(span.right.x) - (outline->polygon.flags & GR_POLYGON_NO_OVERLAP ? 1 : 0);
    return span;
}

/* The first of a shallow line's columns that is `row` or more rows below its top. */
static int32_t first_column(int64_t row, int64_t columns, int64_t rows) {
    if (row > rows) return (int32_t)columns + 1;
    return row ? (int32_t)(((2 * row - 1) * columns + 2 * rows - 1) / (2 * rows)) : 0;
}

/* A line joins two pixels. Each step along its longer axis takes the nearest pixel on the other, and at a tie the one
 * nearer its lower end. A point is a line of no length. */
static gr_span line_span(const gr_outline *outline, int32_t y) {
    const gr_corner *a = &outline->corners[0], *b = &outline->corners[outline->count - 1];
    gr_corner top = a->y <= b->y ? *a : *b, bottom = a->y <= b->y ? *b : *a;
    int32_t from = gr_floor_pixel(top.x), to = gr_floor_pixel(bottom.x), columns = abs(to - from);
    int32_t row = y - gr_floor_pixel(top.y), rows = gr_floor_pixel(bottom.y) - gr_floor_pixel(top.y);
    if (columns > rows) {
        int32_t near = first_column(row, columns, rows), far = first_column(row + 1, columns, rows) - 1;
        top.x = from * GR_CORNER_ONE;
        bottom.x = to * GR_CORNER_ONE;
        return from < to ? (gr_span){from + near, from + far, top, bottom}
                         : (gr_span){from - far, from - near, bottom, top};
    }
    if (!rows) return (gr_span){from, from, *a, *a};
    int32_t moved = (int32_t)((2 * (int64_t)row * columns + rows) / (2 * (int64_t)rows));
    int32_t x = from < to ? from + moved : from - moved;
    gr_corner point = gr_corner_between(&top, &bottom, (uint32_t)row, (uint32_t)rows, outline->polygon.mapping);
    return (gr_span){x, x, point, point};
}

gr_span gr_span_at(const gr_outline *outline, int32_t y) {
    gr_span span = outline->polygon.corner_count > 2 ? polygon_span(outline, y) : line_span(outline, y);
    span.first = gr_max_i32(span.first, outline->plan->clip.x0);
    span.last = gr_min_i32(span.last, outline->plan->clip.x1 - 1);
    return span;
}

/* The value goes from `from` at `left` to `to` at `right`. It is found for column `first`, and stepped from there. */
static gr_ramp ramp(int32_t from, int32_t to, int32_t left, int32_t right, int32_t first) {
    int64_t step = left == right ? 0 : ((int64_t)to - from) * GR_CORNER_ONE / gr_distance(left, right);
    step = gr_clamp_i64(step, -GR_MOST_STEP, GR_MOST_STEP);
    int64_t value = from + ((int64_t)first * GR_CORNER_ONE - left) * step / GR_CORNER_ONE;
    return (gr_ramp){(uint32_t)(value - first * step), (uint32_t)step};
}

/* The point of a span at a column's left side, or else its nearer end. */
static gr_corner span_point(const gr_span *span, int32_t column) {
    int32_t at = column * GR_CORNER_ONE;
    if (at <= span->left.x) return span->left;
    if (at >= span->right.x) return span->right;
    return gr_corner_between(&span->left, &span->right, gr_distance(span->left.x, at),
                             gr_distance(span->left.x, span->right.x), GR_MAPPING_PERSPECTIVE);
}

gr_ramps gr_ramps_at(const gr_span *span, int32_t x, gr_mapping mapping) {
    gr_corner left = span->left, right = span->right;
    int32_t first = span->first, piece = x - x % GR_PIECE;
    gr_ramps ramps = {.index = ramp(left.index, right.index, left.x, right.x, first)};
    if (mapping == GR_MAPPING_NONE) return ramps;
    if (mapping == GR_MAPPING_PERSPECTIVE) {
        left = span_point(span, piece);
        right = span_point(span, piece + GR_PIECE);
        first = gr_max_i32(first, piece);
    }
    ramps.u = ramp(left.u, right.u, left.x, right.x, first);
    ramps.v = ramp(left.v, right.v, left.x, right.x, first);
    return ramps;
}
