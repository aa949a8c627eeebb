/* The vertices and indices of a random draw. A shape is laid out on the screen, from -1 to 1, and then lifted into
 * the space that the draw's state asks for. */
#include "scene_maker.h"

#include <stdlib.h>

enum { SHARED_BYTES = 16384 };

typedef struct vertex {
    float position[4], color[4], uv[4];
    uint32_t noise[5]; /* read as any type, at any offset */
} vertex;

typedef struct shape {
    vertex *vertices;
    uint32_t *indices; /* NULL: in order */
    uint32_t vertex_count, index_count;
} shape;

static void place(vertex *v, float x, float y) {
    v->position[0] = x;
    v->position[1] = y;
}

static shape new_shape(uint32_t vertex_count) {
    return (shape){maker_allocate(vertex_count, sizeof(vertex)), NULL, vertex_count, 0};
}

/* Two triangles for each cell, with inner corners moved by up to `jitter` cells. */
static shape grid(maker *m, uint32_t columns, uint32_t rows, float jitter) {
    float box[4] = {-1, -1, 2, 2};
    if (!one_in(m, 4)) {
        maker_floats(m, box, 2, -1.2f, -0.1f);
        maker_floats(m, box + 2, 2, 0.8f, 1.9f);
    }
    uint32_t stride = columns + 1;
    const uint32_t corners[6] = {0, 1, stride, stride, 1, stride + 1};
    shape s = new_shape(stride * (rows + 1));
    s.indices = maker_allocate((size_t)6 * columns * rows, sizeof *s.indices);
    for (uint32_t i = 0; i < s.vertex_count; i++) {
        uint32_t x = i % stride, y = i / stride;
        float move[2];
        maker_floats(m, move, 2, -jitter, jitter);
        place(&s.vertices[i], box[0] + box[2] * ((float)x + move[0]) / (float)columns,
              box[1] + box[3] * ((float)y + move[1]) / (float)rows);
        for (int k = 0; k < 6 && x < columns && y < rows; k++) s.indices[s.index_count++] = i + corners[k];
    }
    return s;
}

/* Groups of vertices within `size` of a centre. In a strip the centre wanders, and in a fan it stays. */
static shape scatter(maker *m, gr_topology topology, uint32_t count, float size) {
    uint32_t group = topology == GR_TRIANGLES ? 3 : topology == GR_LINES ? 2 : topology == GR_POINTS ? 1 : count;
    bool strip = topology == GR_TRIANGLE_STRIP || topology == GR_LINE_STRIP;
    shape s = new_shape(count);
    float centre[2] = {0, 0}, offset[2];
    for (uint32_t i = 0; i < count; i++) {
        if (i % group == 0) maker_floats(m, centre, 2, -1, 1);
        maker_floats(m, offset, 2, -size, size);
        place(&s.vertices[i], centre[0] + offset[0], centre[1] + offset[1]);
        for (int k = 0; k < 2 && strip; k++) centre[k] = 0.95f * centre[k] + 0.7f * offset[k];
    }
    return s;
}

static shape choose_shape(maker *m, made_draw *d, bool dust) {
    if (dust) {
        d->shape = "dust";
        d->desc.raster.fill_mode = GR_FILL_SOLID;
        if (one_in(m, 3)) return scatter(m, GR_TRIANGLES, 3 * between(m, 10000, 15000), 0.02f);
        uint32_t columns = between(m, 80, 140), rows = between(m, 70, 120);
        return grid(m, columns, rows, 0.6f);
    }
    if (one_in(m, 5)) {
        d->shape = "rectangle";
        return grid(m, 1, 1, 0);
    }
    if (one_in(m, 4)) {
        d->shape = "grid";
        uint32_t columns = between(m, 1, 14), rows = between(m, 1, 14);
        return grid(m, columns, rows, 0.4f);
    }
    d->shape = "scatter";
    if (one_in(m, 4) || rarely(m, 4)) d->desc.topology = (gr_topology)below(m, GR_POINTS + 1);
    uint32_t scale = PICK(m, 1, 1, 2, 4, 10); /* many small primitives, or a few large ones */
    uint32_t count = between(m, 3 + 2 * scale * scale, 12 + 8 * scale * scale);
    return scatter(m, d->desc.topology, count, 1.5f / (float)scale);
}

/* Onto whole and half pixels, where the fill rule decides. */
static float snap(float x, uint32_t size) { return (float)(int32_t)((x + 1) * (float)size) / (float)size - 1; }

static void choose_varyings(maker *m, shape *s) {
    float uv_scale = (float)PICK(m, 1, 2, 4, 8, 30) / 4, uv_noise = one_in(m, 2) ? 0 : 0.1f * uv_scale;
    bool opaque = one_in(m, 4), one_color = one_in(m, 6), one_uv = one_color && s->vertex_count % 2 == 0;
    for (vertex *v = s->vertices; v < s->vertices + s->vertex_count; v++) {
        for (int i = 0; i < 5; i++) v->noise[i] = rng_bits(&m->random);
        for (int i = 0; i < 4; i++) v->color[i] = (float)((one_color ? s->vertices : v)->noise[0] >> 8 * i & 255) / 255;
        if (opaque) v->color[3] = 1;
        for (int i = 0; i < 2; i++) {
            v->uv[i] = v->position[i] * uv_scale + real(m, -uv_noise, uv_noise);
            if (one_uv) v->uv[i] = s->vertices->uv[i];
            v->uv[2 + i] = v->color[i] * 3 - 1;
        }
    }
}

/* Gives each vertex a depth and a w. Some shapes cross the near and far planes, the guard band, or w = 0. */
static void lift(maker *m, const made_draw *d, shape *s) {
    float depth = real(m, 0.05f, 0.95f), depth_spread = one_in(m, 4)   ? 0
                                                        : one_in(m, 6) ? 1
                                                                       : 0.05f * (float)between(m, 1, 4);
    if (depth_spread == 0 && one_in(m, 2)) depth = (float)below(m, 5) / 4; /* ties between draws */
    bool snapped = one_in(m, 4), perspective = one_in(m, 2), few = s->vertex_count < 40;
    bool behind = few && one_in(m, 10), far_out = few && one_in(m, 10);
    for (vertex *v = s->vertices; v < s->vertices + s->vertex_count; v++) {
        float *p = v->position, w = perspective ? real(m, 0.5f, 3) : 1;
        if (snapped) place(v, snap(p[0], d->pass->width), snap(p[1], d->pass->height));
        if (far_out && one_in(m, 4)) {
            uint32_t axis = below(m, 2);
            p[axis] *= (float)(1u << between(m, 3, 24));
        }
        p[2] = depth + real(m, -depth_spread, depth_spread);
        if (d->desc.raster.screen_space) {
            place(v, (p[0] + 1) * (float)d->pass->width / 2, (1 - p[1]) * (float)d->pass->height / 2);
        } else {
            for (int i = 0; i < 3; i++) p[i] *= w;
        }
        p[3] = behind && one_in(m, 4) ? -w * (float)below(m, 2) : w;
    }
}

/* A few vertices get values at the edge of the range, or repeat a neighbour. */
static void spoil(maker *m, shape *s) {
    for (uint32_t count = between(m, 1, 6); count--;) {
        uint32_t i = below(m, s->vertex_count), component = below(m, 4);
        vertex *v = &s->vertices[i];
        if (i && one_in(m, 4))
            memcpy(v->position, v[-1].position, sizeof v->position);
        else
            maker_spoil(m,
                        one_in(m, 3)   ? &v->uv[component]
                        : one_in(m, 3) ? &v->color[component]
                                       : &v->position[component],
                        1);
    }
}

static void use_fixed_stage(maker *m, made_draw *d, shape *s) {
    for (vertex *v = s->vertices; v < s->vertices + s->vertex_count; v++)
        for (int i = 0; i < 4; i++) {
            float x = v->position[i];
            int32_t fixed = x > 32767 ? INT32_MAX : x < -32767 ? INT32_MIN : (int32_t)(x * 65536);
            memcpy(&v->position[i], &fixed, sizeof fixed);
        }
    uint32_t reach = PICK(m, 0, 2000, 12000);
    for (int i = 0; i < 16; i++) {
        int32_t entry = rarely(m, 100) ? (int32_t)rng_bits(&m->random) : (i % 5 ? 0 : 65536) + within(m, reach);
        d->fixed_transform.matrix[i / 4][i % 4] = entry;
    }
    d->attributes[AT_POSITION].type = GR_ATTRIBUTE_FIXED;
    d->desc.fixed_transform = &d->fixed_transform;
}

static void read_noise(maker *m, gr_vertex_attribute *a) {
    a->type = (gr_attribute_type)below(m, GR_ATTRIBUTE_I10_10_10_2 + 1);
    a->components = a->type >= GR_ATTRIBUTE_U10_10_10_2 ? between(m, 3, 4) : between(m, 1, 4);
    a->offset = (uint32_t)offsetof(vertex, noise) + below(m, 5);
    if (a->type > GR_ATTRIBUTE_FIXED)
        a->read = one_in(m, 2) ? GR_READ_NORMALIZED : (gr_attribute_read)below(m, GR_READ_INTEGER + 1);
    a->bgra = a->components >= 3 && one_in(m, 4);
}

static void choose_attributes(maker *m, made_draw *d) {
    gr_vertex_attribute *a = d->attributes;
    for (uint32_t i = 0; i < AT_COUNT; i++)
        a[i] = (gr_vertex_attribute){.location = i, .offset = 16 * i, .components = 4};
    if (rarely(m, 10)) a[AT_POSITION].components = between(m, 2, 3);
    if (one_in(m, 2)) a[AT_UV].components = 2;
    if (one_in(m, 3))
        a[AT_COLOR] = (gr_vertex_attribute){.location = AT_COLOR,
                                            .offset = offsetof(vertex, noise),
                                            .components = 4,
                                            .type = GR_ATTRIBUTE_U8,
                                            .read = GR_READ_NORMALIZED,
                                            .bgra = one_in(m, 2)};
    else if (rarely(m, 3))
        read_noise(m, &a[AT_COLOR]);
    read_noise(m, &a[AT_EXTRA]);
    d->desc.attributes = a;
    d->desc.attribute_count = AT_INSTANCE;
}

static void add_instances(maker *m, made_draw *d) {
    for (int i = 0; i < 8; i++) maker_floats(m, d->instance_offsets[i], 4, -0.5f, 0.5f);
    d->streams[1] = (gr_vertex_stream){.source = {.data = d->instance_offsets, .size = sizeof d->instance_offsets},
                                       .stride = 16,
                                       .divisor = between(m, 1, 2)};
    if (rarely(m, 6)) d->streams[1].stride = 0;
    d->attributes[AT_INSTANCE].stream = 1;
    d->attributes[AT_INSTANCE].offset = 0;
    d->desc.attribute_count = AT_COUNT;
    d->desc.stream_count = 2;
    d->desc.instance_count = between(m, 2, 4);
    d->desc.first_instance = rarely(m, 2) ? below(m, 8) : 0;
}

/* The caller's memory, a buffer that is destroyed right after the draw, or one that later draws overwrite. */
static gr_source make_source(maker *m, const void *data, uint32_t size, gr_buffer *own, bool may_share) {
    if (one_in(m, 3)) return (gr_source){.data = data, .size = size};
    if (may_share && size <= SHARED_BYTES / 2 && one_in(m, 2)) {
        if (!m->shared_vertices.id)
            CALL(m, gr_buffer_create(m->context, &(gr_buffer_desc){.size = SHARED_BYTES}, &m->shared_vertices));
        uint32_t offset = one_in(m, 2) ? 0 : 4 * below(m, SHARED_BYTES / 8);
        CALL(m, gr_buffer_write(m->context, m->shared_vertices, offset, size, data));
        return (gr_source){.buffer = m->shared_vertices, .offset = offset};
    }
    CALL(m, gr_buffer_create(m->context, &(gr_buffer_desc){.size = size, .data = data}, own));
    return (gr_source){.buffer = *own};
}

static void pack_indices(maker *m, made_draw *d, const shape *s) {
    gr_draw_desc *desc = &d->desc;
    uint32_t shift = rarely(m, 3) ? below(m, 20) : 0, limit = s->vertex_count + shift;
    desc->index_type = (gr_index_type)between(m,
                                              limit <= 256     ? GR_INDEX_U8
                                              : limit <= 65536 ? GR_INDEX_U16
                                                               : GR_INDEX_U32,
                                              GR_INDEX_U32);
    desc->base_vertex = rarely(m, 12) ? within(m, 4) : -(int32_t)shift;
    desc->count = s->indices ? s->index_count : s->vertex_count;
    size_t bytes = (size_t)1 << (desc->index_type - GR_INDEX_U8);
    uint32_t stray = rarely(m, 5) ? below(m, desc->count) : desc->count;
    d->indices = maker_allocate(desc->count, bytes);
    for (uint32_t i = 0; i < desc->count; i++) {
        uint32_t index = i == stray ? PICK(m, limit, limit + 1000, 0x7fffffff, 0x80000000, 0xffffffff)
                                    : (s->indices ? s->indices[i] : i) + shift;
        memcpy((uint8_t *)d->indices + i * bytes, &index, bytes);
    }
    desc->indices = make_source(m, d->indices, (uint32_t)(desc->count * bytes), &d->own_buffers[1], false);
}

void maker_choose_geometry(maker *m, made_draw *d, bool dust) {
    gr_draw_desc *desc = &d->desc;
    shape s = choose_shape(m, d, dust);
    choose_varyings(m, &s);
    lift(m, d, &s);
    choose_attributes(m, d);
    if (!desc->raster.screen_space && (one_in(m, 24) || rarely(m, 8))) use_fixed_stage(m, d, &s);
    if (rarely(m, 3)) spoil(m, &s);

    uint32_t size = s.vertex_count * (uint32_t)sizeof(vertex);
    if (rarely(m, 15)) size -= below(m, 2 * sizeof(vertex));
    d->vertices = s.vertices;
    d->vertex_count = s.vertex_count;
    d->streams[0] = (gr_vertex_stream){.source = make_source(m, s.vertices, size, &d->own_buffers[0], true),
                                       .stride = sizeof(vertex)};
    desc->streams = d->streams;
    desc->stream_count = 1;
    desc->count = s.vertex_count;
    if (s.indices || one_in(m, 3)) pack_indices(m, d, &s);
    if (one_in(m, 10) && (!dust || (s.indices && one_in(m, 2)))) add_instances(m, d);
    if (rarely(m, 8)) desc->first = dust ? 3 : below(m, 4); /* and so past the end */
    free(s.indices);
}

void maker_release_geometry(maker *m, made_draw *d) {
    for (int i = 0; i < 2; i++)
        if (d->own_buffers[i].id) CALL(m, gr_buffer_destroy(m->context, d->own_buffers[i]));
    free(d->vertices);
    free(d->indices);
}
