/* The order of the tuned steps in a tile, and the removal of hidden pixels. */
#include "raster/tile_simd.h"
#include "raster/indexed_simd.h"
#include "raster/vertex_simd.h"

/* The masks of up to four samples, side by side. */
GR_INLINE uint64_t load_masks(const uint16_t *masks, uint32_t samples) {
    uint64_t all = 0;
    memcpy(&all, masks, sizeof(uint16_t) * gr_min_u32(samples, 4));
    return all;
}

GR_INLINE void store_masks(uint16_t *masks, uint32_t samples, uint64_t all) {
    memcpy(masks, &all, sizeof(uint16_t) * gr_min_u32(samples, 4));
}

/* Takes from a run's records, last first, what is `covered`. Those with nothing left are dropped. */
GR_INLINE void hide_run(gr_tile *tile, gr_run *run, uint16_t *covered, uint32_t samples) {
    uint64_t covers = run->opaque ? UINT64_MAX : 0;
    size_t stride = gr_mask_stride(samples), kept = run->end_record;
    for (size_t record = kept, first = run->first_record; record-- > first;) {
        uint32_t place = tile->place[record];
        uint16_t *above = &covered[(size_t)(place & 0xff) * samples], *to = &tile->masks[(kept - 1) * stride];
        uint64_t any = 0;
        for (uint32_t s = 0; s < samples; s += 4) {
            uint64_t masks = load_masks(&tile->masks[record * stride + s], samples);
            uint64_t hidden = load_masks(above + s, samples);
            store_masks(to + s, samples, masks & ~hidden);
            store_masks(above + s, samples, hidden | (masks & covers));
            any |= masks & ~hidden;
        }
        memmove(to + samples, &tile->masks[record * stride + samples], (stride - samples) * sizeof(uint16_t));
        tile->place[kept - 1] = place;
        kept -= any != 0;
    }
    run->first_record = (uint32_t)kept;
}

/* Walks the records from last to first, taking from each what later opaque ones cover. */
GR_INLINE void hide(gr_tile *tile, uint32_t runs, uint32_t samples) {
    uint16_t covered[GR_TILE_BLOCKS * GR_MAX_SAMPLES];
    memset(covered, 0, sizeof(uint16_t) * GR_TILE_BLOCKS * samples);
    while (runs--) hide_run(tile, &tile->runs[runs], covered, samples);
}

/* Shades all that waits. */
static void drain(gr_tile *tile) {
    uint32_t hiding = tile->run_count;
    while (hiding && !tile->runs[hiding - 1].opaque) hiding--;
    switch (hiding ? tile->job->targets->samples : 0) {
    case 1: hide(tile, hiding, 1); break;
    case 2: hide(tile, hiding, 2); break;
    case 4: hide(tile, hiding, 4); break;
    case 8: hide(tile, hiding, 8); break;
    default: break;
    }
    for (uint32_t i = 0; i < tile->run_count; i++) GR_ISA(gr_shade_run)(tile, &tile->runs[i]);
    tile->prim_count = tile->record_count = tile->run_count = 0;
}

static bool gives_depth(const gr_plan *plan) {
    return plan->fragment_shader->output_at[GR_SLOT_DEPTH] != GR_NO_PORT && plan->depth.compare != GR_COMPARE_OFF;
}

/* Tests can come first unless the shader feeds them, or they leave a trace of samples that it would drop. */
static bool is_late(const gr_plan *plan) {
    return gives_depth(plan) || (plan->drops && (plan->depth.write || plan->writes_stencil || plan->query));
}

/* A late draw may still skip the samples that fail now, if its own writes cannot make them pass later. */
static bool allows_trial(const gr_plan *plan) {
    bool reversible = plan->depth.write && (plan->depth.compare == GR_COMPARE_NOT_EQUAL || plan->depth.test_bounds);
    return !gives_depth(plan) && !plan->writes_stencil && !reversible;
}

static bool is_full(const gr_tile *tile) {
    return tile->prim_count > GR_TILE_PRIMS - GR_GROUP || tile->record_count >= GR_TILE_RECORDS - GR_TILE_BLOCKS;
}

/* Adds primitives from `prims` on until the lists are full, and returns how many. */
static uint32_t add_run(gr_tile *tile, const gr_segment *segment, const gr_prim *prims, uint32_t count) {
    const gr_plan *plan = segment->plan;
    bool late = is_late(plan), shaded = late || plan->written_targets, tested = !late || allows_trial(plan);
    gr_run run = {segment, prims, tile->prim_count, tile->record_count, 0, false, late};
    uint32_t done = 0;
    while (done < count && !is_full(tile)) {
        uint32_t first = tile->record_count;
        done += GR_ISA(gr_cover)(tile, segment, prims + done, gr_min_u32(count - done, GR_GROUP), tested);
        if (tile->record_count > first && tested) GR_ISA(gr_test_early)(tile, &run, first, late);
        if (!shaded) tile->record_count = first;
    }
    run.end_record = tile->record_count;
    run.opaque = !late && !plan->drops && gr_plan_replaces(plan, tile->job->targets);
    if (run.end_record == run.first_record)
        tile->prim_count = run.first_prim;
    else
        tile->runs[tile->run_count++] = run;
    /* What comes next is tested against the depth that a late run has yet to write. */
    if ((late && run.end_record > run.first_record) || is_full(tile) || tile->run_count == GR_TILE_RUNS) drain(tile);
    return done;
}

static void draw_segment(gr_tile *tile, const gr_segment *segment) {
    uint32_t all_samples = (1u << segment->plan->samples) - 1;
    if (!(all_samples & ~segment->plan->raster.disabled_samples)) return;
    for (uint32_t done = 0; done < segment->count && !tile->failure;)
        done += add_run(tile, segment, segment->prims + done, segment->count - done);
}

static void find_quads(gr_tile *tile) {
    for (uint32_t y = 0; y < GR_TILE_SIZE; y += 2)
        for (uint32_t x = 0; x < GR_TILE_SIZE; x += 2) {
            tile->quad_at[gr_tile_word(x, y) / 4][0] = (float)(x * GR_PIXEL);
            tile->quad_at[gr_tile_word(x, y) / 4][1] = (float)(y * GR_PIXEL);
        }
}

/* Whether polygons can be drawn to them. */
static bool is_indexed(const gr_targets *targets) {
    return targets->mask == 1 && targets->at[0].format == GR_FORMAT_R8_UINT && targets->samples == 1;
}

static gr_status draw_tile(const gr_tile_job *job) {
    gr_tile *tile = job->scratch;
    if (tile->quad_at[1][0] == 0) find_quads(tile);
    tile->job = job;
    tile->failure = GR_OK;
    GR_ISA(gr_tile_open)(tile);
    for (const gr_segment *segment = job->segments; segment; segment = segment->next) {
        __builtin_prefetch(segment->next);
        if (segment->plan) {
            draw_segment(tile, segment);
        } else if (is_indexed(job->targets)) {
            drain(tile);
            GR_ISA(gr_tile_close)(tile);
            segment = GR_ISA(gr_draw_indexed)(job, segment);
            GR_ISA(gr_tile_open)(tile);
        } else {
            if (segment->clear->mask & ~(1u << GR_DEPTH_TARGET)) drain(tile);
            GR_ISA(gr_tile_clear)(tile, segment->clear);
        }
    }
    drain(tile);
    GR_ISA(gr_tile_close)(tile);
    return tile->failure;
}

const gr_raster_kernels GR_ISA(gr_raster_kernels) = {GR_ISA(gr_fetch_lanes),
                                                     GR_ISA(gr_project_float),
                                                     GR_ISA(gr_cull_all),
                                                     draw_tile,
                                                     GR_ISA(gr_expand_row),
                                                     sizeof(gr_tile),
                                                     false};
