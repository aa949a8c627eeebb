/* The plain way to draw a tile, to be read beside docs/rules.md: one primitive, one quad and one sample at a time,
 * straight into the targets, with every test after the shader unless it says otherwise. The tuned path must give these
 * bits. */
#include "base/error.h"
#include "raster/watch.h"
#include "texture/convert.h"

typedef struct drawing {
    const gr_targets *targets;
    const gr_plan *plan;
    const gr_watcher *watcher; /* NULL: none */
    uint32_t *workspace;
    gr_triangle triangle;
    gr_edge edges[3];
    gr_depth_plane plane;
    gr_bounds bounds;
} drawing;

/* A pixel, and the lane that shades it. */
typedef struct pixel {
    int32_t x, y;
    uint32_t lane;
    uint32_t covered; /* a bit for each sample */
} pixel;

/* A place in a pixel, in subpixels from vertex 0. */
typedef struct place {
    float dx, dy;
} place;

typedef struct weights {
    float linear[2], perspective[2];
    float q;
} weights;

static int32_t subpixel(int32_t pixel_at, int32_t offset) { return pixel_at * GR_PIXEL + GR_HALF_PIXEL + offset; }

static uint32_t coverage(const drawing *d, int32_t x, int32_t y) {
    if (x < d->bounds.x0 || x >= d->bounds.x1 || y < d->bounds.y0 || y >= d->bounds.y1) return 0;
    uint32_t covered = 0;
    for (uint32_t s = 0; s < d->plan->samples; s++) {
        int64_t sx = subpixel(x, d->plan->sample_offsets[s].x), sy = subpixel(y, d->plan->sample_offsets[s].y);
        bool inside = true;
        for (int i = 0; i < 3; i++) inside &= d->edges[i].a * sx + d->edges[i].b * sy + d->edges[i].c >= 0;
        covered |= (uint32_t)inside << s;
    }
    return covered;
}

static place place_in(const drawing *d, const pixel *p, gr_sample_offset offset) {
    const gr_vertex *v0 = d->triangle.v[0];
    return (place){(float)subpixel(p->x, offset.x) - v0->x, (float)subpixel(p->y, offset.y) - v0->y};
}

static float clamp_depth(const gr_plan *plan, float z) { return gr_clamp_float(z, plan->min_depth, plan->max_depth); }

static float depth_at(const drawing *d, place at) {
    return clamp_depth(d->plan, d->plane.z + (d->plane.per_x * at.dx + d->plane.per_y * at.dy));
}

static weights weights_at(const drawing *d, place at) {
    const gr_vertex *v0 = d->triangle.v[0], *v1 = d->triangle.v[1], *v2 = d->triangle.v[2];
    weights w;
    w.linear[0] = (at.dx * (v2->y - v0->y) - at.dy * (v2->x - v0->x)) * d->plane.inverse_area;
    w.linear[1] = (at.dy * (v1->x - v0->x) - at.dx * (v1->y - v0->y)) * d->plane.inverse_area;
    w.q = v0->q + (w.linear[0] * (v1->q - v0->q) + w.linear[1] * (v2->q - v0->q));
    w.perspective[0] = w.linear[0] * v1->q * (1 / w.q);
    w.perspective[1] = w.linear[1] * v2->q * (1 / w.q);
    return w;
}

static uint32_t canonical(float x) { return __builtin_isnan(x) ? GR_NAN_BITS : gr_float_bits(x); }

static uint32_t interpolate(const drawing *d, uint32_t varying, const weights *center, const weights *centroid) {
    const float *weight = NULL;
    switch ((gr_interpolation)d->plan->interpolation[varying]) {
    case GR_INTERPOLATE_PERSPECTIVE: weight = center->perspective; break;
    case GR_INTERPOLATE_LINEAR: weight = center->linear; break;
    case GR_INTERPOLATE_PERSPECTIVE_CENTROID: weight = centroid->perspective; break;
    case GR_INTERPOLATE_LINEAR_CENTROID: weight = centroid->linear; break;
    default: return d->triangle.v[0]->varyings[varying];
    }
    float a[3];
    for (int i = 0; i < 3; i++) a[i] = gr_bits_float(d->triangle.v[i]->varyings[varying]);
    return canonical(a[0] + (weight[0] * (a[1] - a[0]) + weight[1] * (a[2] - a[0])));
}

static void set_input(const drawing *d, const pixel *p, uint32_t slot, uint32_t bits) {
    uint32_t at = d->plan->fragment_shader->input_at[slot];
    if (at != GR_NO_PORT) d->workspace[at + p->lane] = bits;
}

/* Pixels of the quad that are not covered are shaded too, for the sake of derivatives. */
static void set_inputs(const drawing *d, const pixel *p) {
    const gr_cpu_shader *shader = d->plan->fragment_shader;
    place middle = place_in(d, p, (gr_sample_offset){0, 0});
    weights center = weights_at(d, middle), centroid = weights_at(d, place_in(d, p, gr_centroid(d->plan, p->covered)));
    for (uint32_t i = 0; i < shader->varying_count; i++)
        set_input(d, p, shader->varying_slot[i], interpolate(d, i, &center, &centroid));
    float half = d->plan->raster.integer_centers ? 0 : 0.5f;
    set_input(d, p, GR_SLOT_POSITION, gr_float_bits((float)p->x + half));
    set_input(d, p, GR_SLOT_POSITION + 1, gr_float_bits((float)p->y + half));
    set_input(d, p, GR_SLOT_POSITION + 2, gr_float_bits(depth_at(d, middle)));
    set_input(d, p, GR_SLOT_POSITION + 3, canonical(center.q));
    set_input(d, p, GR_SLOT_FRONT_FACING, d->triangle.flags & GR_PRIM_BACK ? 0 : UINT32_MAX);
}

static gr_color color_output(const drawing *d, const pixel *p, uint32_t target) {
    gr_color color = {{0}};
    for (uint32_t i = 0; i < 4; i++) {
        const uint32_t *lanes = gr_output(d->plan->fragment_shader, d->workspace, 4 * target + i);
        if (lanes) color.u[i] = lanes[p->lane];
    }
    return color;
}

static gr_pixel_outcome test_shading(const drawing *d, const pixel *p, uint32_t sample) {
    const gr_plan *plan = d->plan;
    const gr_program *program = plan->fragment.program;
    if (program && program->info.discards && d->workspace[program->discard_offset + p->lane]) return GR_PIXEL_DISCARD;
    float alpha = color_output(d, p, 0).f[3];
    float level = gr_alpha_level(alpha, plan->alpha_test.bits), reference = plan->alpha_test.reference;
    if (!gr_compare_passes(plan->alpha_test.compare, level<reference, level == reference, level> reference))
        return GR_PIXEL_ALPHA_TEST;
    uint32_t samples = p->covered;
    const uint32_t *mask = gr_output(plan->fragment_shader, d->workspace, GR_SLOT_SAMPLE_MASK);
    if (mask) samples &= mask[p->lane];
    if (plan->raster.alpha_to_coverage)
        samples &= gr_alpha_coverage(alpha, plan->samples, (uint32_t)p->x, (uint32_t)p->y);
    return samples >> sample & 1 ? GR_PIXEL_PASSED : GR_PIXEL_SAMPLE_MASK;
}

static bool passes(gr_compare compare, int32_t incoming, int32_t stored) {
    return gr_compare_passes(compare, incoming<stored, incoming == stored, incoming> stored);
}

static bool tests_early(const gr_plan *plan) {
    return plan->fragment.program && plan->fragment.program->info.early_tests;
}

static float fragment_depth(const drawing *d, const pixel *p, uint32_t sample) {
    const uint32_t *given = gr_output(d->plan->fragment_shader, d->workspace, GR_SLOT_DEPTH);
    return given && !tests_early(d->plan) ? clamp_depth(d->plan, gr_bits_float(given[p->lane]))
                                          : depth_at(d, place_in(d, p, d->plan->sample_offsets[sample]));
}

/* Depth takes the first bytes of its texel, and stencil the next one. A trial changes nothing. */
static gr_pixel_outcome test_depth_stencil(const drawing *d, const pixel *p, uint32_t sample, bool trial) {
    const gr_plan *plan = d->plan;
    if (!(d->targets->mask >> GR_DEPTH_TARGET)) return GR_PIXEL_PASSED;
    const gr_target *target = &d->targets->at[GR_DEPTH_TARGET];
    uint8_t *texel = gr_target_texel(target, p->x, p->y, sample), copy[8];
    if (trial) texel = memcpy(copy, texel, target->texel_bytes);
    size_t depth_bytes = gr_formats[d->targets->at[GR_DEPTH_TARGET].format].bits[0] / 8;
    int32_t stored = 0;
    memcpy(&stored, texel, depth_bytes);
    if (plan->depth.test_bounds && (stored < (int32_t)plan->bound_codes[0] || stored > (int32_t)plan->bound_codes[1]))
        return GR_PIXEL_DEPTH_BOUNDS;
    int32_t code = (int32_t)gr_depth_code(fragment_depth(d, p, sample), plan->depth_bits);
    bool pass = passes(plan->depth.compare, code, stored);
    const gr_stencil_face *face = &plan->stencil[d->triangle.flags & GR_PRIM_BACK];
    if (face->compare != GR_COMPARE_OFF) {
        uint8_t *stencil = texel + depth_bytes;
        bool stencil_pass =
            passes(face->compare, face->reference & ~face->ignored_bits, *stencil & ~face->ignored_bits);
        *stencil = gr_stencil_result(face, !stencil_pass ? face->fail : pass ? face->pass : face->depth_fail, *stencil);
        if (!stencil_pass) return GR_PIXEL_STENCIL_TEST;
    }
    if (pass && plan->depth.write) memcpy(texel, &code, depth_bytes);
    return pass ? GR_PIXEL_PASSED : GR_PIXEL_DEPTH_TEST;
}

static gr_pixel_outcome merge_sample(const drawing *d, const pixel *p, uint32_t sample) {
    const gr_plan *plan = d->plan;
    if (plan->raster.disabled_samples >> sample & 1) return GR_PIXEL_SAMPLE_MASK;
    gr_pixel_outcome outcome = tests_early(plan) ? GR_PIXEL_PASSED : test_shading(d, p, sample);
    if (outcome == GR_PIXEL_PASSED) outcome = test_depth_stencil(d, p, sample, false);
    if (outcome != GR_PIXEL_PASSED) return outcome;
    if (plan->query) atomic_fetch_add_explicit(plan->query, 1, memory_order_relaxed);
    if (tests_early(plan)) outcome = test_shading(d, p, sample);
    if (outcome != GR_PIXEL_PASSED) return outcome;
    GR_EACH_BIT(target, plan->written_targets) {
        gr_blend_texel(plan->blend[target], color_output(d, p, target), color_output(d, p, 1),
                       gr_target_texel(&d->targets->at[target], p->x, p->y, sample));
    }
    return outcome;
}

/* The shader may not have run for a disabled sample, so its outputs are not read. */
static void merge_watched_sample(const drawing *d, const pixel *p, uint32_t sample) {
    gr_pixel_event event = {.sample = sample, .before = gr_watcher_read(d->watcher, d->targets, sample)};
    event.back_facing = d->triangle.flags & GR_PRIM_BACK;
    event.shaded = d->plan->fragment.program && !(d->plan->raster.disabled_samples >> sample & 1);
    event.depth =
        event.shaded ? fragment_depth(d, p, sample) : depth_at(d, place_in(d, p, d->plan->sample_offsets[sample]));
    for (uint32_t i = 0; event.shaded && i < GR_MAX_TARGETS; i++) event.output[i] = color_output(d, p, i);
    event.outcome = merge_sample(d, p, sample);
    gr_watcher_report(d->watcher, d->targets, d->plan, &event);
}

static void merge(const drawing *d, const pixel *p) {
    bool watched = d->watcher && gr_watcher_is_in(d->watcher, (gr_bounds){p->x, p->y, p->x + 1, p->y + 1});
    GR_EACH_BIT(sample, p->covered) {
        if (watched)
            merge_watched_sample(d, p, sample);
        else
            merge_sample(d, p, sample);
    }
}

/* Whether the shader's effects count in this pixel. */
static bool is_live(const drawing *d, const pixel *p) {
    GR_EACH_BIT(sample, p->covered & ~d->plan->raster.disabled_samples) {
        if (!tests_early(d->plan) || test_depth_stencil(d, p, sample, true) == GR_PIXEL_PASSED) return true;
    }
    return false;
}

static gr_status draw_quad(const drawing *d, int32_t x, int32_t y) {
    pixel quad[4];
    uint8_t live = 0;
    uint32_t covered = 0;
    for (uint32_t lane = 0; lane < 4; lane++) {
        pixel *p = &quad[lane];
        *p = (pixel){.x = x + (int32_t)(lane & 1), .y = y + (int32_t)(lane >> 1), .lane = lane};
        p->covered = coverage(d, p->x, p->y);
        covered |= p->covered & ~d->plan->raster.disabled_samples;
        if (is_live(d, p)) live |= (uint8_t)(1u << lane);
    }
    gr_status status = GR_OK;
    if (covered && d->plan->fragment.program) {
        for (uint32_t lane = 0; lane < 4; lane++) set_inputs(d, &quad[lane]);
        status = gr_program_try(&d->plan->fragment, d->workspace, 4, &live);
    }
    for (uint32_t lane = 0; lane < 4; lane++) merge(d, &quad[lane]);
    return status;
}

static gr_status draw_primitive(const gr_tile_job *job, const gr_segment *segment, gr_prim prim,
                                const gr_watcher *watcher) {
    drawing d = {.targets = job->targets, .plan = segment->plan, .watcher = watcher, .workspace = job->workspace};
    d.triangle = gr_triangle_of(segment->vertices, d.plan->vertex_bytes, prim);
    d.plane = gr_triangle_plane(d.plan, &d.triangle);
    d.bounds = gr_bounds_meet(gr_triangle_bounds(d.plan, &d.triangle), job->bounds);
    gr_triangle_edges(d.plan, &d.triangle, d.edges);
    for (int32_t y = d.bounds.y0 & ~1; y < d.bounds.y1; y += 2)
        for (int32_t x = d.bounds.x0 & ~1; x < d.bounds.x1; x += 2) GR_TRY(draw_quad(&d, x, y));
    return GR_OK;
}

static void clear_row(const gr_target *target, uint8_t *texel, int32_t count, const void *value, const void *kept) {
    const uint8_t *value_bytes = value, *kept_bytes = kept;
    for (int32_t x = 0; x < count; x++)
        for (uint32_t i = 0; i < target->texel_bytes; i++, texel++) *texel = (*texel & kept_bytes[i]) | value_bytes[i];
}

static void clear(const gr_tile_job *job, const gr_clear_plan *plan, const gr_watcher *watcher) {
    gr_bounds b = gr_bounds_meet(plan->bounds, job->bounds);
    bool watched = watcher && gr_watcher_is_in(watcher, b);
    for (uint32_t sample = 0; sample < job->targets->samples; sample++) {
        gr_pixel_event event = {.outcome = GR_PIXEL_CLEARED, .sample = sample};
        if (watched) event.before = gr_watcher_read(watcher, job->targets, sample);
        GR_EACH_BIT(i, plan->mask) {
            const gr_target *target = &job->targets->at[i];
            for (int32_t y = b.y0; y < b.y1; y++)
                clear_row(target, gr_target_texel(target, b.x0, y, sample), b.x1 - b.x0, plan->value[i], plan->kept[i]);
        }
        if (watched) gr_watcher_report(watcher, job->targets, plan, &event);
    }
}

gr_status gr_oracle_watch_tile(const gr_tile_job *job, const gr_watcher *watcher) {
    for (const gr_segment *segment = job->segments; segment; segment = segment->next) {
        if (!segment->count) clear(job, segment->clear, watcher);
        for (uint32_t i = 0; i < segment->count; i++) {
            if (!segment->plan)
                gr_oracle_draw_outline(job, &segment->outlines[segment->prims[i].v[0]], watcher);
            else
                GR_TRY(draw_primitive(job, segment, segment->prims[i], watcher));
        }
    }
    return GR_OK;
}

gr_status gr_oracle_draw_tile(const gr_tile_job *job) { return gr_oracle_watch_tile(job, NULL); }
