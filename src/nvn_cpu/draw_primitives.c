/* NVN's primitives in the core's. Those that the core lacks, and draws that restart, become lists. */
#include "base/bytes.h"
#include "nvn_cpu/draw.h"

#include <stdlib.h>

enum { MAX_REWRITTEN = 1 << 26, FIRST = UINT8_MAX };

/* Primitive i takes `span` vertices from i * `step`. Its corners count from there, or are the FIRST of the run. They
 * end with the provoking vertex. */
typedef struct shape {
    gr_topology list;
    uint32_t span, step, corner_count;
    uint8_t corners[6];
    bool native;
    gr_topology topology; /* if native */
    bool alternates;      /* every second one has its first two corners exchanged */
    bool closed;          /* a last line goes back to the first vertex */
} shape;

static const shape shapes[] = {
    [NVN_DRAW_PRIMITIVE_POINTS] = {GR_POINTS, 1, 1, 1, {0}, true, .topology = GR_POINTS},
    [NVN_DRAW_PRIMITIVE_LINES] = {GR_LINES, 2, 2, 2, {0, 1}, true, .topology = GR_LINES},
    [NVN_DRAW_PRIMITIVE_LINE_LOOP] = {GR_LINES, 2, 1, 2, {0, 1}, .closed = true},
    [NVN_DRAW_PRIMITIVE_LINE_STRIP] = {GR_LINES, 2, 1, 2, {0, 1}, true, .topology = GR_LINE_STRIP},
    [NVN_DRAW_PRIMITIVE_TRIANGLES] = {GR_TRIANGLES, 3, 3, 3, {0, 1, 2}, true, .topology = GR_TRIANGLES},
    [NVN_DRAW_PRIMITIVE_TRIANGLE_STRIP] =
        {GR_TRIANGLES, 3, 1, 3, {0, 1, 2}, true, GR_TRIANGLE_STRIP, .alternates = true},
    [NVN_DRAW_PRIMITIVE_TRIANGLE_FAN] = {GR_TRIANGLES, 3, 1, 3, {FIRST, 1, 2}, true, .topology = GR_TRIANGLE_FAN},
    [NVN_DRAW_PRIMITIVE_QUADS] = {GR_TRIANGLES, 4, 4, 6, .corners = {0, 1, 3, 1, 2, 3}},
    [NVN_DRAW_PRIMITIVE_QUAD_STRIP] = {GR_TRIANGLES, 4, 2, 6, .corners = {2, 0, 3, 0, 1, 3}},
    [NVN_DRAW_PRIMITIVE_POLYGON] = {GR_TRIANGLES, 3, 1, 3, .corners = {1, 2, FIRST}},
    [NVN_DRAW_PRIMITIVE_LINES_ADJACENCY] = {GR_LINES, 4, 4, 2, .corners = {1, 2}},
    [NVN_DRAW_PRIMITIVE_LINE_STRIP_ADJACENCY] = {GR_LINES, 4, 1, 2, .corners = {1, 2}},
    [NVN_DRAW_PRIMITIVE_TRIANGLES_ADJACENCY] = {GR_TRIANGLES, 6, 6, 3, .corners = {0, 2, 4}},
    [NVN_DRAW_PRIMITIVE_TRIANGLE_STRIP_ADJACENCY] = {GR_TRIANGLES, 6, 2, 3, {0, 2, 4}, .alternates = true},
};

/* The draw's vertices, in order. */
typedef struct sequence {
    const uint8_t *indices; /* NULL: they count up from `first` */
    uint32_t index_bytes, first, count;
    bool restarts;
    uint32_t restart_index;
} sequence;

static uint32_t vertex_at(const sequence *s, uint32_t place) {
    if (!s->indices) return s->first + place;
    const uint8_t *at = s->indices + (size_t)place * s->index_bytes;
    return s->index_bytes == 1 ? *at : s->index_bytes == 2 ? gr_le16(at) : gr_le32(at);
}

static uint32_t end_of_run(const sequence *s, uint32_t place) {
    if (!s->restarts) return s->count;
    while (place < s->count && vertex_at(s, place) != s->restart_index) place++;
    return place;
}

static uint32_t primitives_in(const shape *form, uint32_t vertices) {
    return vertices < form->span ? 0 : (vertices - form->span) / form->step + 1 + form->closed;
}

static uint32_t *list_run(const shape *form, const sequence *s, uint32_t start, uint32_t vertices, uint32_t *out) {
    for (uint32_t i = 0, count = primitives_in(form, vertices); i < count; i++) {
        for (uint32_t c = 0; c < form->corner_count; c++) {
            uint32_t corner = form->corners[form->alternates && i % 2 && c < 2 ? 1 - c : c];
            uint32_t place = corner == FIRST ? 0 : i * form->step + corner;
            *out++ = vertex_at(s, start + (place < vertices ? place : 0));
        }
    }
    return out;
}

static gr_status rewrite(const shape *form, const sequence *s, gr_draw_desc *desc, uint32_t **made, gr_error *error) {
    if (s->count > MAX_REWRITTEN)
        return gr_fail(error, GR_ERR_LIMIT, "it has %" PRIu32 " vertices; the most for this primitive is %d", s->count,
                       MAX_REWRITTEN);
    uint32_t *out = *made = malloc(sizeof *out * (s->count / form->step + 1) * form->corner_count);
    if (!out) return gr_fail(error, GR_ERR_MEMORY, "no memory to list %" PRIu32 " vertices", s->count);
    for (uint32_t start = 0, end = 0; start < s->count; start = end + 1) {
        end = end_of_run(s, start);
        out = list_run(form, s, start, end - start, out);
    }
    desc->topology = form->list;
    desc->count = (uint32_t)(out - *made);
    desc->index_type = GR_INDEX_U32;
    desc->indices = (gr_source){.data = *made, .size = desc->count * (uint32_t)sizeof *out};
    return GR_OK;
}

static gr_status check(const gr_nvn_draw *draw, gr_error *error) {
    if (draw->primitive == NVN_DRAW_PRIMITIVE_PATCHES)
        return gr_fail(error, GR_ERR_UNSUPPORTED, "patches need tessellation, which is not supported");
    if ((uint32_t)draw->primitive >= GR_COUNT_OF(shapes))
        return gr_fail(error, GR_ERR_INVALID, "the primitive is %d, which is no NVNdrawPrimitive",
                       (int)draw->primitive);
    if (draw->indexed && (uint32_t)draw->index_type > NVN_INDEX_TYPE_UNSIGNED_INT)
        return gr_fail(error, GR_ERR_INVALID, "the index type is %d, which is no NVNindexType", (int)draw->index_type);
    if (draw->count > INT32_MAX || draw->instance_count > INT32_MAX)
        return gr_fail(error, GR_ERR_INVALID, "a count is negative: %" PRId32 " vertices, %" PRId32 " instances",
                       (int32_t)draw->count, (int32_t)draw->instance_count);
    return GR_OK;
}

/* Sets `desc->indices` if the core can take them as they are, and otherwise `s->indices`. */
static gr_status find_indices(gr_nvn_queue *queue, const gr_nvn_draw *draw, sequence *s, gr_draw_desc *desc) {
    static const char name[] = "the index buffer";
    gr_nvn_device *device = queue->device;
    s->index_bytes = 1u << draw->index_type;
    uint64_t address = draw->indices + (uint64_t)draw->first * s->index_bytes;
    uint64_t size = (uint64_t)draw->count * s->index_bytes;
    if (size > gr_nvn_bytes_left(device->memory, address))
        return gr_fail(&device->error, GR_ERR_INVALID, "%s: %" PRIu64 " bytes at 0x%" PRIx64 " are outside every pool",
                       name, size, address);
    bool native = shapes[draw->primitive].native;
    if (queue->state.restart || !native) {
        const void *bytes = NULL;
        GR_TRY(gr_nvn_bytes(device->memory, address, (size_t)size, &bytes, name, &device->error));
        s->indices = bytes;
        s->restarts = queue->state.restart;
        s->restarts = end_of_run(s, 0) < s->count;
    }
    if (!native || s->restarts) return GR_OK;
    desc->index_type = (gr_index_type)(GR_INDEX_U8 + draw->index_type);
    return gr_nvn_source(device->memory, address, size, &desc->indices, name, &device->error);
}

gr_status gr_nvn_assemble(gr_nvn_queue *queue, const gr_nvn_draw *draw, gr_draw_desc *desc, uint32_t **made) {
    GR_TRY(check(draw, &queue->device->error));
    if (!draw->count || !draw->instance_count) return GR_OK;
    const shape *form = &shapes[draw->primitive];
    sequence s = {.first = draw->first, .count = draw->count, .restart_index = queue->state.restart_index};
    if (draw->indexed) GR_TRY(find_indices(queue, draw, &s, desc));
    desc->base_vertex = (int32_t)draw->base_vertex;
    desc->first_instance = draw->base_instance;
    desc->instance_count = draw->instance_count;
    uint64_t primitives = primitives_in(form, draw->count);
    if (form->native && !s.restarts) {
        desc->topology = form->topology;
        desc->first = draw->indexed ? 0 : draw->first;
        desc->count = draw->count;
    } else {
        GR_TRY(rewrite(form, &s, desc, made, &queue->device->error));
        primitives = desc->count / form->corner_count;
    }
    queue->counters[NVN_COUNTER_TYPE_INPUT_VERTICES] += (uint64_t)draw->count * draw->instance_count;
    queue->counters[NVN_COUNTER_TYPE_INPUT_PRIMITIVES] += primitives * draw->instance_count;
    return GR_OK;
}
