/* Coverage of a tile's 4x4 blocks. The blocks that triangles may touch are listed first, and then tested with one in
 * each lane, so that no branch depends on a triangle's shape. Blocks wholly inside a large one need no test. */
#include "raster/tile_simd.h"

enum {
    FEW_COLUMNS = 4, /* bounds of up to this many columns and blocks are listed whole */
    FEW_BLOCKS = 12,
    MANY_BLOCKS = 48, /* of all samples; from here on it pays to look for full ones */
    MOST_WAITING = 256,
};

/* The work on one group. */
typedef struct coverage {
    gr_tile *tile;
    const gr_plan *plan;
    bool rejects;                                         /* by the horizon */
    bool cut;                                             /* bounds take away pixels that the edges leave */
    uint32_t first_place;                                 /* of the group's first triangle */
    uint32_t enabled[GR_MAX_SAMPLES / 2];                 /* all ones for each sample that is, two to a word */
    uint32_t waiting[MOST_WAITING + GR_TILE_BLOCKS + 16]; /* `triangle in the group << 8 | block` */
} coverage;

/* One edge of each lane's triangle, with `c` at the first pixel of the lane's block. Sums may wrap where unused. */
typedef struct edges {
    gr_vu a, b, c, rest;
} edges;

GR_INLINE void load_edges(const gr_group *group, gr_vu places, edges e[3]) {
    uint32_t offsets[GR_LANES];
    gr_store_i(offsets, (gr_vi)((places >> 8) * (uint32_t)sizeof group->edges[0]));
    GR_IN_MEMORY(offsets);
    gr_vu x = places << 2 & 0x3c, y = places >> 2 & 0x3c;
    GR_UNROLL
    for (int k = 0; k < 3; k++) {
        gr_vi words[4];
        gr_gather4(&group->edges[0][k], offsets, words);
        gr_vu a = (gr_vu)words[0], b = (gr_vu)words[1];
        e[k] = (edges){a, b, (gr_vu)words[2] + a * x + b * y, (gr_vu)words[3]};
    }
}

/* The pixels of each lane's block that are inside, given the edge functions at its first. */
GR_INLINE gr_vu block_masks(const edges e[3], const gr_vu first[3]) {
    gr_vu row[3] = {first[0], first[1], first[2]}, inside = {0};
    gr_vi limits[4][3]; /* what the row's first pixel must exceed for each pixel to be inside */
    GR_UNROLL
    for (int k = 0; k < 3; k++) {
        limits[0][k] = gr_splat_i(-1);
        GR_UNROLL
        for (int x = 1; x < 4; x++) limits[x][k] = (gr_vi)((gr_vu)limits[x - 1][k] - e[k].a);
    }
    /* Unrolled, this runs out of registers. */
    _Pragma("GCC unroll 1") for (uint32_t y = 0; y < 4; y++) {
        static const uint32_t bits[4][4] = {{0x1, 0x2, 0x10, 0x20},
                                            {0x4, 0x8, 0x40, 0x80},
                                            {0x100, 0x200, 0x1000, 0x2000},
                                            {0x400, 0x800, 0x4000, 0x8000}};
        GR_UNROLL
        for (uint32_t x = 0; x < 4; x++)
            inside |= (gr_vu)(((gr_vi)row[0] > limits[x][0]) & ((gr_vi)row[1] > limits[x][1]) &
                              ((gr_vi)row[2] > limits[x][2])) &
                      bits[y][x];
        GR_UNROLL
        for (int k = 0; k < 3; k++) row[k] += e[k].b;
    }
    return inside;
}

GR_INLINE gr_vu sample_masks(const edges e[3], gr_sample_offset offset) {
    gr_vu first[3];
    GR_UNROLL
    for (int k = 0; k < 3; k++) {
        gr_vi moved = (gr_vi)(e[k].rest + e[k].a * (uint32_t)offset.x + e[k].b * (uint32_t)offset.y);
        first[k] = e[k].c + (gr_vu)(moved >> GR_SUBPIXEL_BITS);
    }
    return block_masks(e, first);
}

/* The pixels of a block whose column (or row) is from `low` up to `high`, both counted from the block's corner. */
GR_INLINE uint32_t between(const uint16_t from[5], int32_t low, int32_t high) {
    return from[gr_max_i32(low, 0)] & ~(uint32_t)from[gr_min_i32(high, 4)];
}

static gr_vu within_bounds(const gr_group *group, const uint32_t *places) {
    static const uint16_t columns_from[5] = {0xffff, 0xfafa, 0xf0f0, 0xa0a0, 0};
    static const uint16_t rows_from[5] = {0xffff, 0xffcc, 0xff00, 0xcc00, 0};
    uint32_t masks[GR_LANES];
    for (int lane = 0; lane < GR_LANES; lane++) {
        uint32_t i = places[lane] >> 8;
        int32_t x = (int32_t)(places[lane] << 2 & 0x3c), y = (int32_t)(places[lane] >> 2 & 0x3c);
        masks[lane] = between(columns_from, group->x0[i] - x, group->x1[i] - x) &
                      between(rows_from, group->y0[i] - y, group->y1[i] - y);
    }
    return (gr_vu)gr_load_i(masks);
}

/* Two samples' masks go to a word. */
GR_INLINE void put_pair(const coverage *c, uint16_t *masks, uint32_t samples, size_t pair, uint32_t covered) {
    uint32_t live = covered & c->enabled[pair];
    memcpy(masks + 2 * pair, &live, sizeof live);
    memcpy(masks + samples + 2 * pair, &covered, sizeof covered);
}

/* The pixels of each lane's block that bounds allow, and its edges. */
GR_INLINE gr_vu load_blocks(const coverage *c, const uint32_t *places, edges e[3]) {
    gr_vu allowed = c->cut ? within_bounds(&c->tile->group, places) : ~(gr_vu){0};
    load_edges(&c->tile->group, (gr_vu)gr_load_i(places), e);
    return allowed;
}

/* 1 for each of the first `present` lanes that is not zero, and 0 for the rest. */
GR_INLINE gr_vi steps_for(gr_vu any, uint32_t present) {
    return (any != 0) & (gr_lane_numbers() < (int32_t)present) & 1;
}

/* These two make records of the waiting blocks that are not empty. Here a mask first joins its place in the list. */
static void test_pixels(coverage *c, uint32_t count) {
    gr_tile *tile = c->tile;
    size_t kept = 0, first = tile->record_count;
    for (uint32_t i = 0; i < count; i += GR_LANES) {
        edges e[3];
        gr_vu masks = load_blocks(c, c->waiting + i, e);
        masks &= block_masks(e, (gr_vu[3]){e[0].c, e[1].c, e[2].c});
        uint32_t joined[GR_LANES], steps[GR_LANES];
        gr_store_i(joined, gr_load_i(c->waiting + i) | (gr_vi)(masks << 16));
        gr_store_i(steps, steps_for(masks, count - i));
        GR_IN_MEMORY(joined);
        GR_IN_MEMORY(steps);
        GR_UNROLL
        for (int lane = 0; lane < GR_LANES; lane++) c->waiting[kept] = joined[lane], kept += steps[lane];
    }
    for (size_t i = 0; i < kept; i += GR_LANES) {
        typedef uint16_t narrow __attribute__((vector_size(2 * GR_LANES)));
        gr_vu joined = (gr_vu)gr_load_i(c->waiting + i);
        narrow masks = __builtin_convertvector(joined >> 16, narrow);
        gr_store_i(tile->place + first + i, (gr_vi)((joined & 0xffff) + c->first_place));
        memcpy(tile->masks + first + i, &masks, sizeof masks);
    }
    tile->record_count += (uint32_t)kept;
}

GR_INLINE void test_samples(const coverage *c, uint32_t count, uint32_t samples) {
    gr_tile *tile = c->tile;
    size_t record = tile->record_count;
    for (uint32_t i = 0; i < count; i += GR_LANES) {
        edges e[3];
        gr_vu allowed = load_blocks(c, c->waiting + i, e), any = {0};
        uint32_t pairs[GR_MAX_SAMPLES / 2][GR_LANES], steps[GR_LANES];
        for (size_t pair = 0; pair < samples / 2; pair++) {
            const gr_sample_offset *offsets = c->plan->sample_offsets + 2 * pair;
            gr_vu both = (sample_masks(e, offsets[0]) & allowed) | (sample_masks(e, offsets[1]) & allowed) << 16;
            gr_store_i(pairs[pair], (gr_vi)both);
            any |= both & c->enabled[pair];
        }
        gr_store_i(steps, steps_for(any, count - i));
        GR_IN_MEMORY(steps);
        for (uint32_t lane = 0; lane < GR_LANES; record += steps[lane++]) {
            tile->place[record] = c->waiting[i + lane] + c->first_place;
            _Pragma("GCC unroll 2") for (size_t pair = 0; pair < samples / 2; pair++)
                put_pair(c, &tile->masks[record * 2 * samples], samples, pair, pairs[pair][lane]);
        }
    }
    tile->record_count = (uint32_t)record;
}

static void test_waiting(coverage *c, uint32_t count) {
    if (!count) return;
    gr_store_i(c->waiting + count, gr_splat_i((int32_t)c->waiting[count - 1]));
    if (c->plan->samples == 1)
        test_pixels(c, count);
    else if (c->plan->samples == 4)
        test_samples(c, count, 4);
    else
        test_samples(c, count, c->plan->samples);
}

/* Appends `first + N` for each N from the lowest bit of `bits` to the highest, and returns how many. It writes a
 * vector. */
GR_INLINE uint32_t list_span(uint32_t *list, uint32_t first, uint32_t bits) {
    int skipped = __builtin_ctz(bits | 1u << GR_LANES);
    gr_store_i(list, gr_lane_numbers() + ((int32_t)first + skipped));
    return 31 ^ (uint32_t)__builtin_clz((bits >> skipped) * 2 + 1);
}

static void fill_masks(const coverage *c, size_t first, size_t end) {
    uint32_t samples = c->plan->samples;
    if (samples == 1) memset(&c->tile->masks[first], 0xff, (end - first) * sizeof(uint16_t));
    for (size_t pair = 0; pair < samples / 2; pair++)
        for (size_t record = first; record < end; record++)
            put_pair(c, &c->tile->masks[record * 2 * samples], samples, pair, UINT32_MAX);
}

/* A triangle's edge functions over a row of blocks, one in each lane. */
typedef struct strip {
    gr_vu most[3]; /* at least their value at any sample of the block */
    gr_vu fall[3]; /* and at most this much above it */
    gr_vu down[3];
} strip;

GR_INLINE strip strip_at(const gr_tile_edge e[3], gr_vi x, int32_t y, bool multisampled) {
    strip s;
    GR_UNROLL
    for (int k = 0; k < 3; k++) {
        int32_t a = e[k].a, b = e[k].b, size = __builtin_abs(a) + __builtin_abs(b);
        int32_t reach = multisampled ? size / 2 + 1 : 0, rise = 3 * (gr_max_i32(a, 0) + gr_max_i32(b, 0)) + reach;
        s.most[k] = (gr_vu)x * (uint32_t)a + ((uint32_t)e[k].c + (uint32_t)(b * y + rise));
        s.fall[k] = (gr_vu)gr_splat_i(3 * size + 2 * reach);
        s.down[k] = (gr_vu)gr_splat_i(4 * b);
    }
    return s;
}

/* Lists the blocks of triangle `i` that no edge leaves out, and returns the new length of the list. With `fills`,
 * those that are wholly inside become records at once. */
GR_INLINE uint32_t list_touched(coverage *c, uint32_t i, uint32_t count, bool fills) {
    gr_tile *tile = c->tile;
    gr_bounds b = {tile->group.x0[i], tile->group.y0[i], tile->group.x1[i], tile->group.y1[i]};
    uint32_t record = tile->record_count;
    gr_vi nearest = gr_splat_i(c->rejects ? tile->group.nearest[i] : INT32_MIN);
    for (int32_t left = b.x0 & ~3; left < b.x1; left += 4 * GR_LANES) {
        gr_vi x = gr_lane_numbers() * 4 + left;
        uint32_t columns = gr_sign_bits(x < b.x1), whole_columns = gr_sign_bits((x >= b.x0) & (x + 4 <= b.x1));
        uint32_t place = (i << 8) + gr_tile_word((uint32_t)left, (uint32_t)b.y0) / 16;
        strip s = strip_at(tile->group.edges[i], x, b.y0 & ~3, c->plan->samples > 1);
        for (int32_t y = b.y0 & ~3; y < b.y1; y += 4, place += GR_TILE_ROW_BLOCKS) {
            gr_vi hidden = nearest > gr_load_i(tile->horizon.farthest + (place & 0xff));
            uint32_t touched = columns & ~gr_sign_bits((gr_vi)(s.most[0] | s.most[1] | s.most[2]) | hidden);
            if (fills && y >= b.y0 && y + 4 <= b.y1) {
                /* The full blocks are all neighbours, so spans of those before, among and after them never meet. */
                gr_vu least = (s.most[0] - s.fall[0]) | (s.most[1] - s.fall[1]) | (s.most[2] - s.fall[2]);
                uint32_t full = whole_columns & ~gr_sign_bits((gr_vi)least), before = touched & ~full & (full - 1);
                record += list_span(tile->place + record, c->first_place + place, full & touched);
                count += list_span(c->waiting + count, place, before);
                touched &= ~(full | before);
            }
            count += list_span(c->waiting + count, place, touched);
            GR_UNROLL
            for (int k = 0; k < 3; k++) s.most[k] += s.down[k];
        }
    }
    if (fills) fill_masks(c, tile->record_count, record);
    tile->record_count = record;
    return count;
}

/* Records of one block must keep the order of their triangles, so those that wait go before any full ones. */
static __attribute__((noinline)) uint32_t list_large(coverage *c, uint32_t i, uint32_t count, uint32_t blocks) {
    if (blocks * c->plan->samples < MANY_BLOCKS) return list_touched(c, i, count, false);
    test_waiting(c, count);
    return list_touched(c, i, 0, true);
}

/* The blocks that the bounds of a group's triangles meet. */
typedef struct boxes {
    uint32_t first[GR_GROUP], columns[GR_GROUP], blocks[GR_GROUP];
} boxes;

/* Returns how many blocks there are in those of more than a few. */
GR_INLINE uint32_t find_boxes(const gr_group *group, uint32_t count, boxes *found) {
    gr_vi sums = {0};
    for (uint32_t i = 0; i < count; i += GR_LANES) {
        gr_vi left = gr_load_i(group->x0 + i) >> 2, top = gr_load_i(group->y0 + i) >> 2;
        gr_vi columns = gr_max_i(((gr_load_i(group->x1 + i) + 3) >> 2) - left, gr_splat_i(0));
        gr_vi rows = gr_max_i(((gr_load_i(group->y1 + i) + 3) >> 2) - top, gr_splat_i(0));
        gr_store_i(found->first + i, (gr_lane_numbers() + (int32_t)i) * 256 + top * GR_TILE_ROW_BLOCKS + left);
        gr_store_i(found->columns + i, columns);
        gr_store_i(found->blocks + i, columns * rows);
        sums += columns * rows & (columns * rows > FEW_BLOCKS) & (gr_lane_numbers() < (int32_t)(count - i));
    }
    int32_t sum = 0;
    GR_UNROLL
    for (int lane = 0; lane < GR_LANES; lane++) sum += sums[lane];
    return (uint32_t)sum;
}

#define BLOCK(w, n) ((n) / (w)*GR_TILE_ROW_BLOCKS + (n) % (w))
#define FOUR_BLOCKS(w, n) BLOCK(w, n), BLOCK(w, (n) + 1), BLOCK(w, (n) + 2), BLOCK(w, (n) + 3)
#define BOX(w) FOUR_BLOCKS(w, 0), FOUR_BLOCKS(w, 4), FOUR_BLOCKS(w, 8), FOUR_BLOCKS(w, 12)

GR_INLINE void list_box(uint32_t *list, uint32_t first, uint32_t columns) {
    static const _Alignas(GR_ALIGN)
        int32_t by_width[FEW_COLUMNS + 1][16] = {{0}, {BOX(1)}, {BOX(2)}, {BOX(3)}, {BOX(4)}};
    GR_UNROLL
    for (int n = 0; n < FEW_BLOCKS; n += GR_LANES)
        gr_store_i(list + n, gr_load_i(&by_width[columns][n]) + (int32_t)first);
}

uint32_t GR_ISA(gr_cover)(gr_tile *tile, const gr_segment *segment, const gr_prim *prims, uint32_t count, bool tested) {
    const gr_plan *plan = segment->plan;
    GR_ISA(gr_set_up)(tile, segment, prims, count);
    /* Bounds that lie between blocks cut nothing that the edges leave. */
    gr_bounds b = gr_bounds_meet(plan->bounds, tile->job->bounds);
    coverage c;
    c.tile = tile, c.plan = plan, c.first_place = tile->prim_count << 8;
    c.cut = tile->group.has_lines || (b.x0 | b.y0 | b.x1 | b.y1) % 4;
    for (uint32_t pair = 0, on = ~(uint32_t)plan->raster.disabled_samples; pair < plan->samples / 2; pair++, on >>= 2)
        c.enabled[pair] = (on & 1) * 0xffff | (on >> 1 & 1) * 0xffff0000;
    boxes box;
    uint32_t large = find_boxes(&tile->group, count, &box);
    c.rejects = tested && GR_ISA(gr_horizon_prepare)(tile, plan, count, large);
    uint32_t done = 0, waiting = 0;
    for (; done < count && tile->record_count + waiting < GR_TILE_RECORDS - GR_TILE_BLOCKS; done++) {
        if (waiting > MOST_WAITING) test_waiting(&c, waiting), waiting = 0;
        if (box.blocks[done] <= FEW_BLOCKS && box.columns[done] <= FEW_COLUMNS) {
            list_box(c.waiting + waiting, box.first[done], box.columns[done]);
            waiting += box.blocks[done];
        } else if (box.blocks[done]) {
            waiting = list_large(&c, done, waiting, box.blocks[done]);
        }
    }
    test_waiting(&c, waiting);
    tile->prim_count += done;
    return done;
}
