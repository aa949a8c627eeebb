/* Draws that need whole primitives, which a vertex shader never sees: wrapped varyings, a line's last pixel or last
 * provoking vertex, and triangles as points or as such lines. The CPU shades and assembles their vertices, and the
 * device draws those as they are. */
#include "gpu/layer.h"

#include <goldrast/inspect.h>

#include <math.h>
#include <stdlib.h>

enum { SLOTS = GR_SLOT_POINT_SIZE + 1, X = GR_SLOT_POSITION, Y, Z, W };

typedef struct lowering {
    gr_gpu *gpu;
    const gr_draw_desc *desc;
    const gr_spirv_shader *fragment;
    const gr_gpu_aim *aim;
    gr_topology topology; /* of the result */
    gr_shaded_vertex *made;
    size_t count, capacity;
} lowering;

static gr_topology drawn_topology(const gr_draw_desc *desc) {
    static const gr_topology by_fill[] = {GR_TRIANGLES, GR_LINES, GR_POINTS};
    if (desc->topology <= GR_TRIANGLE_FAN) return by_fill[desc->raster.fill_mode];
    return desc->topology == GR_POINTS ? GR_POINTS : GR_LINES;
}

static gr_interpolation interpolation_of(const gr_draw_desc *desc, const gr_spirv_shader *fragment, uint32_t slot) {
    if (!fragment || slot >= GR_SLOT_BUILTIN || !fragment->listing.reads[slot]) return GR_INTERPOLATE_PERSPECTIVE;
    return desc->raster.flat_mask >> slot / 4 & 1 ? GR_INTERPOLATE_FLAT : fragment->listing.interpolation[slot];
}

static bool wraps(const gr_draw_desc *desc, uint32_t slot) {
    return desc->raster.wrap_mask[slot / 32] >> slot % 32 & 1;
}

static bool adds_last_pixel(const gr_draw_desc *desc, const gr_gpu_aim *aim) {
    return drawn_topology(desc) == GR_LINES && desc->raster.last_pixel && gr_gpu_aim_samples(aim) == 1;
}

bool gr_gpu_needs_lowering(const gr_gpu *gpu, const gr_draw_desc *desc, const gr_gpu_aim *aim) {
    const gr_spirv_shader *fragment = gr_gpu_shader_of(gpu, &desc->fragment);
    bool triangles = desc->topology <= GR_TRIANGLE_FAN, lines = drawn_topology(desc) == GR_LINES;
    if (desc->topology == GR_POINTS) return false;
    if (drawn_topology(desc) == GR_POINTS || adds_last_pixel(desc, aim)) return true;
    if (triangles && lines && !gpu->limits.wireframe) return true;
    const uint32_t *mask = desc->raster.wrap_mask;
    bool flat_matters = lines && (triangles || desc->raster.provoking_last);
    if (!fragment || !(flat_matters || mask[0] || mask[1] || mask[2] || mask[3])) return false;
    for (uint32_t slot = 0; slot < GR_SLOT_BUILTIN; slot++) {
        bool flat = interpolation_of(desc, fragment, slot) == GR_INTERPOLATE_FLAT;
        if (fragment->listing.reads[slot] && (flat ? flat_matters : wraps(desc, slot))) return true;
    }
    return false;
}

/* A position as pixels and depth, each times w, and w. */
typedef struct place {
    double at[3], w;
} place;

static double depth_scale(const gr_draw_desc *desc) {
    if (desc->raster.screen_space) return 1;
    return (double)(desc->viewport.max_depth - desc->viewport.min_depth) / (desc->raster.depth_minus_one ? 2 : 1);
}

static place place_of(const gr_draw_desc *desc, const gr_shaded_vertex *vertex) {
    double x = (double)vertex->slots[X], y = (double)vertex->slots[Y], z = (double)vertex->slots[Z],
           w = (double)vertex->slots[W];
    double centre = desc->raster.integer_centers ? 0.5 : 0;
    const gr_viewport *v = &desc->viewport;
    if (desc->raster.screen_space) {
        w = fabs(w) >= 0x1p-100 && fabs(w) <= 0x1p100 ? 1 / fabs(w) : 1;
        return (place){{(x + centre) * w, (y + centre) * w, z * w}, w};
    }
    return (place){{(x + w) * (double)v->width / 2 + ((double)v->x + centre) * w,
                    (w - y) * (double)v->height / 2 + ((double)v->y + centre) * w, z * depth_scale(desc)},
                   w};
}

/* The middle, along the major axis, of the pixel after the line's last. A line that ends there is still inside that
 * pixel's diamond, and has left the one before. */
static double end_after_last_pixel(const place *end, int major, int direction) {
    double off[2], pixel = 0;
    for (int axis = 0; axis < 2; axis++) {
        double snapped = nearbyint(end->at[axis] / end->w * 256) / 256;
        off[axis] = snapped - floor(snapped) - 0.5;
        if (axis == major) pixel = floor(snapped);
    }
    double distance = fabs(off[0]) + fabs(off[1]);
    bool inside = distance < 0.5 || (distance == 0.5 && (off[1] > 0 || (major == 1 && off[0] == 0.5)));
    return pixel + 0.5 + direction * (off[major] * direction > 0 && !inside ? 2 : 1);
}

static void add_last_pixel(const lowering *l, const gr_shaded_vertex *start, gr_shaded_vertex *end) {
    place a = place_of(l->desc, start), b = place_of(l->desc, end);
    double heading[] = {b.at[0] * a.w - a.at[0] * b.w, b.at[1] * a.w - a.at[1] * b.w};
    int major = fabs(heading[1]) > fabs(heading[0]);
    if (!(b.w > 0) || !(fabs(heading[major]) * 512 > fabs(a.w * b.w))) return;
    double goal = end_after_last_pixel(&b, major, heading[major] > 0 ? 1 : -1);
    double t = (goal * a.w - a.at[major]) / (b.at[major] - a.at[major] - goal * (b.w - a.w));
    double w = a.w + t * (b.w - a.w), on_screen = t * b.w / w;
    if (!(t > 1 && w > 0)) return;
    for (uint32_t slot = 0; slot < GR_SLOT_POINT_SIZE; slot++) {
        gr_interpolation kind = interpolation_of(l->desc, l->fragment, slot);
        bool linear = kind == GR_INTERPOLATE_LINEAR || kind == GR_INTERPOLATE_LINEAR_CENTROID ||
                      (l->desc->raster.screen_space && slot >= X && slot <= W);
        double from = (double)start->slots[slot], change = (double)end->slots[slot] - from;
        if (kind != GR_INTERPOLATE_FLAT) end->slots[slot] = (float)(from + (linear ? on_screen : t) * change);
    }
}

static gr_status keep(lowering *l, const gr_shaded_vertex *vertex) {
    if (!gr_reserve(&l->made, &l->capacity, l->count + 1, sizeof *l->made)) return gr_gpu_no_memory(l->gpu, "vertices");
    l->made[l->count++] = *vertex;
    return GR_OK;
}

static gr_status keep_line(lowering *l, const gr_shaded_vertex *start, gr_shaded_vertex end) {
    if (adds_last_pixel(l->desc, l->aim)) add_last_pixel(l, start, &end);
    GR_TRY(keep(l, start));
    return keep(l, &end);
}

/* The cross product of three positions' columns `i` and `j`, dotted with their w. */
static double determinant(const place p[3], int i, int j) {
    double sum = 0;
    for (int k = 0; k < 3; k++) {
        const place *a = &p[(k + 1) % 3], *b = &p[(k + 2) % 3];
        sum += p[k].w * (a->at[i] * b->at[j] - a->at[j] * b->at[i]);
    }
    return sum;
}

/* Points and lines get no bias from a device, so a triangle's goes into its positions. */
static void add_bias(const lowering *l, const place p[3], double area, gr_shaded_vertex corners[3]) {
    const gr_depth_state *depth = &l->desc->depth;
    const gr_gpu_image *target = l->aim->targets[GR_GPU_DEPTH].image;
    if (!target || depth_scale(l->desc) == 0) return;
    int bits = gr_formats[target->desc.format].bits[0], exponent = 0;
    double farthest = 0;
    for (int k = 0; k < 3; k++) farthest = fmax(farthest, p[k].at[2] / p[k].w);
    (void)frexp(farthest, &exponent);
    double bias = (double)depth->bias + ldexp((double)depth->bias_units, bits == 32 ? exponent - 24 : -bits) +
                  (double)depth->slope_bias * fmax(fabs(determinant(p, 2, 1)), fabs(determinant(p, 0, 2))) / fabs(area);
    double most = (double)depth->bias_clamp;
    if (most != 0) bias = most > 0 ? fmin(bias, most) : fmax(bias, most);
    for (int k = 0; k < 3; k++)
        corners[k].slots[Z] += (float)(bias / depth_scale(l->desc) * (l->desc->raster.screen_space ? 1 : p[k].w));
}

static bool facing_matters(const lowering *l) {
    const gr_stencil_face *a = &l->desc->stencil.front, *b = &l->desc->stencil.back;
    bool same =
        a->compare == b->compare && (!a->compare || memcmp(a, b, offsetof(gr_stencil_face, kept_bits) + 1) == 0);
    return !same || (l->fragment && l->fragment->listing.reads[GR_SLOT_FRONT_FACING]);
}

static gr_status keep_outline(lowering *l, gr_shaded_vertex corners[3]) {
    const gr_raster_state *raster = &l->desc->raster;
    place p[3] = {place_of(l->desc, &corners[0]), place_of(l->desc, &corners[1]), place_of(l->desc, &corners[2])};
    double area = determinant(p, 0, 1);
    bool front = (area > 0) == raster->front_clockwise;
    if (!(fabs(area) > 0) || raster->cull == (front ? GR_CULL_FRONT : GR_CULL_BACK)) return GR_OK;
    if (!front && facing_matters(l))
        return GR_GPU_REFUSE(l->gpu, "%s", "tell back faces from front ones in this wireframe or point fill");
    add_bias(l, p, area, corners);
    for (int k = 0; k < 3; k++)
        GR_TRY(l->topology == GR_POINTS ? keep(l, &corners[k]) : keep_line(l, &corners[k], corners[(k + 1) % 3]));
    return GR_OK;
}

static gr_status keep_primitive(lowering *l, gr_shaded_vertex corners[3], uint32_t count) {
    const gr_shaded_vertex *provoking = &corners[count == 2 && l->desc->raster.provoking_last];
    for (uint32_t slot = 0; slot < GR_SLOT_BUILTIN; slot++) {
        bool flat = interpolation_of(l->desc, l->fragment, slot) == GR_INTERPOLATE_FLAT;
        for (uint32_t k = 0; k < count && (flat || wraps(l->desc, slot)); k++) {
            float *value = &corners[k].slots[slot], away = *value - corners[0].slots[slot];
            if (flat)
                memmove(value, &provoking->slots[slot], sizeof *value);
            else if (fabsf(away) > 0.5f)
                *value -= copysignf(1, away);
        }
    }
    if (count == 2) return keep_line(l, &corners[0], corners[1]);
    if (l->topology != GR_TRIANGLES) return keep_outline(l, corners);
    for (int k = 0; k < 3; k++) GR_TRY(keep(l, &corners[k]));
    return GR_OK;
}

static gr_status shade(const lowering *l, uint32_t least, uint32_t count, uint32_t instance, gr_shaded_vertex *shaded) {
    gr_draw_desc desc = *l->desc;
    desc.first = least;
    desc.count = count;
    gr_command command = {.kind = GR_COMMAND_SHADE_VERTICES, .draw = &desc, .input = &instance, .output = shaded};
    GR_TRY(gr_gpu_on_cpu(l->gpu, &command));
    if (!desc.fixed_transform) return GR_OK;
    gr_clip_vertex *placed = gr_arena_alloc(&l->gpu->arena, count * sizeof *placed);
    if (!placed) return gr_gpu_no_memory(l->gpu, "vertices");
    for (uint32_t i = 0; i < count; i++) placed[i].id = least + i;
    command.kind = GR_COMMAND_CLIP_VERTICES;
    command.output = placed;
    GR_TRY(gr_gpu_on_cpu(l->gpu, &command));
    for (uint32_t i = 0; i < count; i++) memcpy(&shaded[i].slots[X], placed[i].position, sizeof placed[i].position);
    return GR_OK;
}

static gr_status assemble(lowering *l, const gr_gpu_vertices *vertices, gr_shaded_vertex *shaded) {
    const gr_draw_desc *desc = l->desc;
    for (uint32_t instance = 0; instance < desc->instance_count; instance++) {
        GR_TRY(shade(l, vertices->least, vertices->greatest - vertices->least + 1, instance, shaded));
        for (uint32_t i = 0; i < gr_primitive_count(desc->topology, desc->count); i++) {
            uint32_t places[3], count = gr_gpu_corners(desc, i, places);
            gr_shaded_vertex corners[3];
            for (uint32_t k = 0; k < count; k++)
                corners[k] = shaded[vertices->ids ? vertices->ids[places[k]] - vertices->least : places[k]];
            GR_TRY(keep_primitive(l, corners, count));
        }
    }
    return GR_OK;
}

static void build_relay(gr_ir *ir, const void *relayed) {
    gr_array words = gr_ir_storage_buffer(ir, 0);
    gr_value start = gr_ir_op2(ir, GR_OP_IMUL, gr_ir_input(ir, GR_SLOT_VERTEX_ID), gr_ir_bits(ir, SLOTS));
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
        if (!((const bool *)relayed)[slot]) continue;
        gr_ir_output(ir, slot, gr_ir_array_load(ir, words, gr_ir_op2(ir, GR_OP_IADD, start, gr_ir_bits(ir, slot))));
    }
}

static gr_status draw_made(const lowering *l) {
    gr_gpu *gpu = l->gpu;
    const gr_spirv_shader *vertex = gr_gpu_shader_of(gpu, &l->desc->vertex);
    bool relayed[SLOTS];
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
        bool varying = slot < GR_SLOT_BUILTIN;
        relayed[slot] = varying ? l->fragment && l->fragment->listing.reads[slot]
                                : slot <= W || (vertex && vertex->listing.output[slot]);
    }
    gr_draw_desc desc = *l->desc;
    gr_buffer_binding made = {0};
    desc.topology = l->topology;
    desc.count = (uint32_t)l->count;
    desc.instance_count = 1;
    desc.first = desc.attribute_count = 0;
    desc.index_type = GR_INDEX_NONE;
    desc.fixed_transform = NULL;
    desc.raster.fill_mode = GR_FILL_SOLID;
    desc.raster.last_pixel = desc.raster.provoking_last = false;
    memset(desc.raster.wrap_mask, 0, sizeof desc.raster.wrap_mask);
    desc.vertex = (gr_stage_desc){.buffers = &made, .buffer_count = 1};
    GR_TRY(gr_gpu_chore_shader(gpu, GR_STAGE_VERTEX, build_relay, relayed, sizeof relayed, &desc.vertex.shader));
    gr_buffer_desc buffer = {.size = (uint32_t)(l->count * sizeof *l->made), .data = l->made};
    made.buffer.id = gr_gpu_sink_new_handle(&gpu->sink);
    GR_TRY(gr_gpu_create(gpu, &(gr_command){GR_COMMAND_CREATE_BUFFER, made.buffer.id, .buffer = &buffer}));
    gr_status status = gr_gpu_draw_command(gpu, &desc);
    gr_gpu_destroy(gpu, made.buffer.id);
    return status;
}

gr_status gr_gpu_draw_lowered(gr_gpu *gpu, const gr_draw_desc *desc, const gr_gpu_aim *aim) {
    enum { MAX_VERTICES = 1 << 20 };
    lowering l = {gpu, desc, gr_gpu_shader_of(gpu, &desc->fragment), aim, .topology = drawn_topology(desc)};
    gr_gpu_vertices vertices;
    uint64_t primitives = (uint64_t)gr_primitive_count(desc->topology, desc->count) * desc->instance_count;
    if (!primitives) return GR_OK;
    GR_TRY(gr_gpu_list_vertices(gpu, desc, &vertices));
    if (vertices.greatest - vertices.least >= MAX_VERTICES || primitives * 6 > MAX_VERTICES)
        return GR_GPU_REFUSE(gpu, "assemble more than %d vertices for a last pixel, a point fill or wrapping",
                             MAX_VERTICES);
    gr_shaded_vertex *shaded = calloc((size_t)(vertices.greatest - vertices.least) + 1, sizeof *shaded);
    gr_status status = shaded ? assemble(&l, &vertices, shaded) : gr_gpu_no_memory(gpu, "vertices");
    if (status == GR_OK && l.count) status = draw_made(&l);
    free(shaded);
    free(l.made);
    return status;
}
