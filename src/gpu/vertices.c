/* Indices and vertex streams. Every topology becomes a list of 32-bit indices whose first vertex provokes. */
#include "gpu/layer.h"

enum { WIDEST_ATTRIBUTE = 16 };

static const uint8_t *source_bytes(const gr_gpu *gpu, const gr_source *source, uint32_t *size) {
    const gr_gpu_object *buffer = source->buffer.id ? gr_gpu_object_at(gpu, source->buffer.id) : NULL;
    *size = buffer ? buffer->size : source->size;
    return buffer ? buffer->bytes : source->data;
}

gr_status gr_gpu_list_vertices(gr_gpu *gpu, const gr_draw_desc *desc, gr_gpu_vertices *vertices) {
    *vertices = (gr_gpu_vertices){NULL, desc->first, desc->first + desc->count - 1};
    if (!desc->index_type) return GR_OK;
    uint32_t *ids = gr_arena_alloc(&gpu->arena, (size_t)desc->count * sizeof *ids);
    if (!ids) return gr_gpu_no_memory(gpu, "indices");
    gpu->spent += (size_t)desc->count * sizeof *ids;
    uint32_t size = 0, width = 1u << (desc->index_type - GR_INDEX_U8), least = UINT32_MAX, greatest = 0;
    const uint8_t *bytes = source_bytes(gpu, &desc->indices, &size);
    uint64_t at = desc->indices.offset + (uint64_t)desc->first * width;
    for (uint32_t i = 0; i < desc->count; i++, at += width) {
        uint32_t index = 0;
        if (at + width <= size) memcpy(&index, bytes + at, width);
        ids[i] = index + (uint32_t)desc->base_vertex;
        least = gr_min_u32(least, ids[i]);
        greatest = gr_max_u32(greatest, ids[i]);
    }
    *vertices = (gr_gpu_vertices){ids, least, greatest};
    return GR_OK;
}

uint32_t gr_gpu_corners(const gr_draw_desc *desc, uint32_t i, uint32_t places[3]) {
    bool last = desc->raster.provoking_last, odd = i % 2;
    uint32_t order[3] = {i + 1, i + 2, 0}, start = last;
    switch (desc->topology) {
    case GR_POINTS: places[0] = i; return 1;
    case GR_LINES: places[0] = 2 * i, places[1] = 2 * i + 1; return 2;
    case GR_LINE_STRIP: places[0] = i, places[1] = i + 1; return 2;
    case GR_TRIANGLES: order[0] = 3 * i, order[1] = 3 * i + 1, order[2] = 3 * i + 2, start = 2 * last; break;
    case GR_TRIANGLE_STRIP:
        order[0] = i, order[1] = i + 1 + odd, order[2] = i + 2 - odd, start = last ? 2 - odd : 0;
        break;
    default: break;
    }
    for (uint32_t corner = 0; corner < 3; corner++) places[corner] = order[(start + corner) % 3];
    return 3;
}

gr_status gr_gpu_write_indices(gr_gpu *gpu, const gr_draw_desc *desc, const gr_gpu_vertices *vertices,
                               gr_gpu_draw *draw) {
    uint32_t places[3], corners = gr_gpu_corners(desc, 0, places);
    uint32_t primitives = gr_primitive_count(desc->topology, desc->count);
    bool listed = desc->topology == GR_POINTS || desc->topology == GR_LINES ||
                  (desc->topology == GR_TRIANGLES && !desc->raster.provoking_last);
    draw->count = primitives * corners;
    if (listed && !vertices->ids) return GR_OK;
    gr_gpu_span span;
    GR_TRY(gr_gpu_take(gpu, (uint64_t)primitives * corners * sizeof(uint32_t), &span));
    for (size_t i = 0; i < primitives; i++) {
        gr_gpu_corners(desc, (uint32_t)i, places);
        for (uint32_t corner = 0; corner < corners; corner++) {
            uint32_t place = places[corner];
            uint32_t index = vertices->ids ? vertices->ids[place] - vertices->least : place;
            memcpy(span.bytes + (i * corners + corner) * sizeof index, &index, sizeof index);
        }
    }
    draw->indices = span.buffer;
    draw->first = span.offset / sizeof(uint32_t);
    return GR_OK;
}

static gr_status copy_bytes(gr_gpu *gpu, const uint8_t *bytes, uint32_t from, uint32_t to, gr_gpu_span *span) {
    GR_TRY(gr_gpu_take(gpu, to - from, span));
    if (to > from) memcpy(span->bytes, bytes + from, to - from);
    return GR_OK;
}

gr_status gr_gpu_buffer_copy(gr_gpu *gpu, gr_gpu_object *buffer, uint32_t *from, uint32_t to, gr_gpu_span *span) {
    bool current = buffer->copy_epoch == gpu->epoch;
    if (!current || *from < buffer->copy_from || to > (uint64_t)buffer->copy_from + buffer->copy.size) {
        /* A buffer that is drawn from in parts, with no write between them, is copied once more, whole. */
        if (current) *from = 0, to = buffer->size;
        uint32_t end = (uint32_t)gr_clamp_i64(((int64_t)to + 3) / 4 * 4, 0, buffer->size);
        GR_TRY(copy_bytes(gpu, buffer->bytes, *from, end, &buffer->copy));
        buffer->copy_from = *from;
        buffer->copy_epoch = gpu->epoch;
    }
    *from = buffer->copy_from;
    *span = buffer->copy;
    return GR_OK;
}

static uint32_t at_most(uint64_t place, uint32_t size) { return place < size ? (uint32_t)place : size; }

static gr_status bind_stream(gr_gpu *gpu, const gr_gpu_vertices *vertices, gr_spirv_draw *draw, uint32_t number,
                             uint64_t reach, gr_gpu_span *span) {
    const gr_draw_desc *desc = draw->desc;
    const gr_vertex_stream *stream = &desc->streams[number];
    uint32_t least = vertices->least, greatest = vertices->greatest, size = 0;
    if (stream->divisor) least = desc->first_instance, greatest = least + (desc->instance_count - 1) / stream->divisor;
    if (greatest < least) least = 0, greatest = UINT32_MAX;
    const uint8_t *bytes = source_bytes(gpu, &stream->source, &size);
    uint32_t from = at_most(stream->source.offset + (uint64_t)least * stream->stride, size) & ~15u;
    uint32_t to = at_most(at_most((uint64_t)greatest * stream->stride, size) + reach + stream->source.offset, size);
    if (stream->source.buffer.id)
        GR_TRY(gr_gpu_buffer_copy(gpu, gr_gpu_object_at(gpu, stream->source.buffer.id), &from, to, span));
    else
        GR_TRY(copy_bytes(gpu, bytes, from, to, span));
    /* The binding lacks the bytes before `from`, which the draw never reads. Offsets wrap, so it starts below 0. */
    draw->streams[number] = (gr_spirv_stream){.start = 0u - from, .size = to};
    return GR_OK;
}

gr_status gr_gpu_bind_streams(gr_gpu *gpu, const gr_gpu_vertices *vertices, gr_spirv_draw *draw,
                              gr_gpu_span spans[GR_MAX_STREAMS]) {
    uint64_t reach[GR_MAX_STREAMS] = {0};
    for (uint32_t i = 0; i < draw->desc->attribute_count; i++) {
        const gr_vertex_attribute *attribute = &draw->desc->attributes[i];
        uint64_t end = (uint64_t)attribute->offset + WIDEST_ATTRIBUTE;
        if (end > reach[attribute->stream]) reach[attribute->stream] = end;
    }
    for (uint32_t i = 0; i < GR_MAX_STREAMS; i++)
        if (reach[i]) GR_TRY(bind_stream(gpu, vertices, draw, i, reach[i], &spans[i]));
    return GR_OK;
}
