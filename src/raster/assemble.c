/* Primitive assembly: which vertices a run of primitives needs, each once, and how they connect. */
#include "raster/geometry.h"

/* Primitive i starts at vertex i * step, and the last one takes `tail` vertices more than that step. */
static const struct {
    uint8_t step, tail;
} layouts[] = {
    [GR_TRIANGLES] = {3, 0}, [GR_TRIANGLE_STRIP] = {1, 2}, [GR_TRIANGLE_FAN] = {1, 2},
    [GR_LINES] = {2, 0},     [GR_LINE_STRIP] = {1, 1},     [GR_POINTS] = {1, 0},
};

typedef struct range {
    uint32_t least, most;
} range;

GR_INLINE range widen(const uint8_t *from, size_t bytes, uint32_t count, uint32_t base, uint32_t *to) {
    range seen = {UINT32_MAX, 0};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = 0;
        memcpy(&index, from + i * bytes, bytes);
        to[i] = index += base;
        seen = (range){gr_min_u32(seen.least, index), gr_max_u32(seen.most, index)};
    }
    return seen;
}

/* Reads the vertex ids at `count` places of the draw. The range that it gives holds them all. */
static range read_ids(const gr_plan *plan, uint32_t place, uint32_t count, uint32_t *ids) {
    if (!plan->index_bytes) {
        uint32_t id = plan->first + place;
        for (uint32_t i = 0; i < count; i++) ids[i] = id + i;
        return (range){id, id + count - 1};
    }
    uint32_t present = place < plan->index_count ? gr_min_u32(count, plan->index_count - place) : 0;
    const uint8_t *from = present ? plan->indices + (size_t)place * plan->index_bytes : NULL;
    range seen = plan->index_bytes == 1   ? widen(from, 1, present, plan->base_vertex, ids)
                 : plan->index_bytes == 2 ? widen(from, 2, present, plan->base_vertex, ids)
                                          : widen(from, 4, present, plan->base_vertex, ids);
    for (uint32_t i = present; i < count; i++) ids[i] = plan->base_vertex;
    return present == count ? seen : (range){0, UINT32_MAX};
}

/* Writes `first + i * step`, for `count` rounded up to a multiple of four. */
GR_INLINE void count_up(uint32_t *to, size_t count, uint32_t first, uint32_t step) {
    typedef uint32_t four __attribute__((vector_size(16)));
    four next = (four){0, 1, 2, 3} * step + first;
    for (size_t i = 0; i < count; i += 4, next += 4 * step) memcpy(to + i, &next, sizeof next);
}

/* Takes every vertex of the range. Returns what must be added to an id to give its vertex number. */
static uint32_t take_range(gr_geometry *g, range ids) {
    uint32_t shift = g->vertex_count - ids.least, count = ids.most - ids.least + 1;
    count_up(g->ids + g->vertex_count, count, ids.least, 1);
    g->vertex_count += count;
    return shift;
}

/* Replaces each id by a vertex number. A miss in the cache only shades a vertex twice, to the same bits. */
static void take_distinct(gr_geometry *g, uint32_t count) {
    uint32_t first = g->vertex_count, next = first;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t id = g->indices[i], number = g->cache[id % GR_VERTEX_CACHE];
        uint32_t miss = (number - first >= next - first) | (g->ids[number] != id);
        number = miss ? next : number;
        g->ids[next] = id;
        next += miss;
        g->cache[id % GR_VERTEX_CACHE] = (uint16_t)number;
        g->indices[i] = number;
    }
    g->vertex_count = next;
}

GR_INLINE gr_prim prim_of(uint32_t a, uint32_t b, uint32_t c, uint32_t shift) {
    return (gr_prim){{(uint16_t)(a + shift), (uint16_t)(b + shift), (uint16_t)(c + shift)}, 0};
}

/* Triangles are turned so that the provoking vertex is first and the winding stays. Lines keep their direction. */
static void connect(gr_geometry *g, uint32_t first, uint32_t count, uint32_t shift) {
    const uint32_t *v = g->indices;
    gr_prim *out = g->prims + g->prim_count;
    bool last = g->plan->raster.provoking_last;
    g->prim_count += count;
    switch (g->plan->topology) {
    case GR_TRIANGLES:
        for (uint32_t i = 0; i < count; i++, v += 3)
            out[i] = last ? prim_of(v[2], v[0], v[1], shift) : prim_of(v[0], v[1], v[2], shift);
        break;
    case GR_TRIANGLE_STRIP:
        for (uint32_t i = 0; i < count; i++, v++) {
            uint32_t odd = (first + i) & 1;
            out[i] = last ? prim_of(v[2], v[odd], v[1 - odd], shift) : prim_of(v[0], v[1 + odd], v[2 - odd], shift);
        }
        break;
    case GR_TRIANGLE_FAN:
        for (uint32_t i = 0; i < count; i++)
            out[i] = last ? prim_of(v[i + 2], v[0], v[i + 1], shift) : prim_of(v[i + 1], v[i + 2], v[0], shift);
        break;
    case GR_POINTS:
        for (uint32_t i = 0; i < count; i++) out[i] = prim_of(v[i], v[i], v[i], shift);
        break;
    default:
        for (uint32_t i = 0; i < count; i++, v += layouts[g->plan->topology].step)
            out[i] = prim_of(v[0], v[1], v[1], shift);
    }
}

/* A mesh has about one vertex for six indices, so a range much wider than that is mostly unused. */
static bool is_worth_taking(range ids, uint32_t places, bool mesh) {
    return ids.most - ids.least < (mesh && places > 96 ? places / 3 : places);
}

/* Eight at a time and signed, which is what every instruction set can compare. */
static range range_of_halves(const uint8_t *indices, size_t count) {
    int16_t least[8], most[8], some[8];
    for (int k = 0; k < 8; k++) least[k] = INT16_MAX, most[k] = INT16_MIN;
    for (size_t i = 0; i < count; i += 8) {
        memcpy(some, indices + 2 * (i + 8 <= count ? i : count - 8), sizeof some);
        for (int k = 0; k < 8; k++) {
            int16_t index = (int16_t)(some[k] ^ INT16_MIN);
            least[k] = index < least[k] ? index : least[k];
            most[k] = index > most[k] ? index : most[k];
        }
    }
    range seen = {UINT32_MAX, 0};
    for (int k = 0; k < 8; k++)
        seen = (range){gr_min_u32(seen.least, (uint32_t)(least[k] - INT16_MIN)),
                       gr_max_u32(seen.most, (uint32_t)(most[k] - INT16_MIN))};
    return seen;
}

/* The usual mesh: a list of triangles whose 16-bit indices lie close together, and are primitives but for an offset.
 * Fails, changing nothing, for any other. */
static bool take_mesh(gr_geometry *g, uint32_t first, uint32_t count) {
    const gr_plan *plan = g->plan;
    if (plan->topology != GR_TRIANGLES || plan->index_bytes != 2 || plan->raster.provoking_last || count < 3 ||
        first + count > plan->index_count / 3)
        return false;
    const uint8_t *indices = plan->indices + (size_t)6 * first;
    range seen = range_of_halves(indices, (size_t)3 * count);
    if (!is_worth_taking(seen, 3 * count, true)) return false;
    /* Each of the three sums fits its 16 bits, so what one borrows from the next is paid back. */
    uint64_t shifts = ((uint64_t)g->vertex_count - seen.least) * UINT64_C(0x000100010001);
    take_range(g, (range){seen.least + plan->base_vertex, seen.most + plan->base_vertex});
    gr_prim *out = g->prims + g->prim_count;
    for (size_t i = 0; i < count; i++) {
        uint32_t two;
        uint16_t third;
        memcpy(&two, indices + 6 * i, sizeof two);
        memcpy(&third, indices + 6 * i + 4, sizeof third);
        uint64_t prim = (two | (uint64_t)third << 32) + shifts;
        memcpy(&out[i], &prim, sizeof prim);
    }
    g->prim_count += count;
    return true;
}

static void assemble_instance(gr_geometry *g, uint32_t first, uint32_t count) {
    const gr_plan *plan = g->plan;
    uint32_t step = layouts[plan->topology].step, places = count * step + layouts[plan->topology].tail;
    uint32_t shift = 0;
    range ids = read_ids(plan, first * step, places, g->indices);
    if (plan->topology == GR_TRIANGLE_FAN && first) {
        read_ids(plan, 0, 1, g->indices);
        ids = (range){0, UINT32_MAX};
    }
    if (is_worth_taking(ids, places, plan->index_bytes && step == 3))
        shift = take_range(g, ids);
    else
        take_distinct(g, places);
    connect(g, first, count, shift);
}

void gr_assemble(gr_geometry *g, uint32_t first, uint32_t count) {
    uint32_t each = g->plan->primitives;
    g->vertex_count = g->prim_count = 0;
    for (uint32_t instance = first / each, start = first % each; count; instance++, start = 0) {
        uint32_t some = gr_min_u32(count, each - start);
        uint32_t first_vertex = g->vertex_count;
        if (!take_mesh(g, start, some)) assemble_instance(g, start, some);
        count_up(g->instances + first_vertex, g->vertex_count - first_vertex, instance, 0);
        count -= some;
    }
}
