/* Packing records into batches of quads, shading them, and handing what survives to the late tests and the blender. */
#include "raster/blend_quads.h"
#include "raster/tile_simd.h"

static const _Alignas(GR_ALIGN) uint32_t zeros[GR_BATCH];

GR_INLINE const uint32_t *output_or_zeros(const gr_tile *tile, const gr_plan *plan, uint32_t slot) {
    const uint32_t *lanes = gr_output(plan->fragment_shader, tile->job->workspace, slot);
    return lanes ? lanes : zeros;
}

/* Appends the quads of a block that have a pixel in `mask`. It may write up to four. */
GR_INLINE size_t add_quads(gr_batch *batch, size_t count, uint64_t record, uint32_t place, uint32_t mask) {
    uint64_t each = UINT64_C(0x0001000100010001);
    __asm__("" : "+r"(each)); /* so that a product is one instruction, not four shifts and sums */
    uint32_t word = (place & 0xff) * 16;
    uint64_t records = record * each, prims = (place >> 8) * each;
    memcpy(&batch->record[count], &records, sizeof records);
    memcpy(&batch->prim[count], &prims, sizeof prims);
    if (mask == 0xffff) {
        uint64_t words = word * each + UINT64_C(0x000c000800040000);
        memcpy(&batch->word[count], &words, sizeof words);
        memset(&batch->mask[count], 0xf, 4);
        return count + 4;
    }
    GR_UNROLL
    for (uint32_t q = 0; q < 16; q += 4) {
        size_t bits = mask >> q & 0xf;
        batch->word[count] = (uint16_t)(word + q);
        batch->mask[count] = (uint8_t)bits;
        count += (bits + 15) >> 4;
    }
    return count;
}

/* The pixels of a record that have any sample. */
GR_INLINE uint32_t pixels_of(const gr_tile *tile, size_t record, uint32_t samples) {
    uint32_t mask = 0;
    _Pragma("GCC unroll 4") for (uint32_t s = 0; s < samples; s++) mask |=
        tile->masks[record * gr_mask_stride(samples) + s];
    return mask;
}

/* Takes whole records from `first` on while there is room. */
GR_INLINE void fill_batch(const gr_tile *tile, gr_batch *batch, uint32_t first, uint32_t end, uint32_t samples) {
    size_t count = 0;
    uint32_t record = first;
    for (; record < end && count <= GR_BATCH_QUADS - 4; record++)
        count = add_quads(batch, count, record, tile->place[record], pixels_of(tile, record, samples));
    batch->count = (uint32_t)count;
    batch->first_record = first;
    batch->end_record = record;
    if (!count) return;
    batch->one_triangle = batch->prim[0] == batch->prim[count - 1];
    for (size_t q = count; q < count + 3; q++) {
        batch->word[q] = batch->word[count - 1];
        batch->record[q] = batch->record[count - 1];
        batch->prim[q] = batch->prim[count - 1];
        batch->mask[q] = 0;
    }
}

GR_INLINE gr_vf alpha_level(gr_vf alpha, uint32_t bits) {
    if (!bits) return alpha;
    gr_vi t = gr_trunc_to_int(gr_clamp_f(alpha, gr_splat_f(0), gr_splat_f(1)) * (float)(16 << bits));
    return gr_to_float((t + (((8 << bits) - 1 - t) >> bits)) >> 4);
}

GR_INLINE gr_vi fails_alpha_test(const gr_alpha_test *test, gr_vf alpha) {
    gr_vf level = alpha_level(alpha, test->bits);
    switch (test->compare) {
    case GR_COMPARE_LESS: return ~(level < test->reference);
    case GR_COMPARE_EQUAL: return ~(level == test->reference);
    case GR_COMPARE_LESS_EQUAL: return ~(level <= test->reference);
    case GR_COMPARE_GREATER: return ~(level > test->reference);
    case GR_COMPARE_NOT_EQUAL: return level == test->reference;
    case GR_COMPARE_GREATER_EQUAL: return ~(level >= test->reference);
    default: return gr_splat_i(-1);
    }
}

GR_INLINE uint16_t *masks_of(gr_tile *tile, const gr_batch *batch, uint32_t quad, uint32_t samples) {
    return &tile->masks[(size_t)batch->record[quad] * gr_mask_stride(samples)];
}

/* Takes from the records the pixels that were discarded or fail the alpha test. */
static void drop_pixels(gr_tile *tile, const gr_plan *plan, const gr_batch *batch) {
    const gr_program *program = plan->fragment.program;
    const uint32_t *discarded = program->info.discards ? tile->job->workspace + program->discard_offset : zeros;
    const uint32_t *alpha = output_or_zeros(tile, plan, 3);
    for (uint32_t lane = 0; lane < 4 * batch->count; lane += GR_LANES) {
        gr_vi dropped = gr_load_i(discarded + lane);
        if (plan->alpha_test.compare) dropped |= fails_alpha_test(&plan->alpha_test, gr_load_f(alpha + lane));
        uint32_t bits = gr_sign_bits(dropped);
        for (uint32_t q = lane / 4; bits && q < batch->count; q++, bits >>= 4)
            for (uint32_t s = 0; s < plan->samples; s++)
                masks_of(tile, batch, q, plan->samples)[s] &= (uint16_t) ~((bits & 0xf) << batch->word[q] % 16);
    }
}

/* The same for the shader's sample mask and alpha to coverage. Tiles start on even pixels. */
static void drop_samples(gr_tile *tile, const gr_plan *plan, const gr_batch *batch, const uint32_t *given) {
    const uint32_t *alpha = output_or_zeros(tile, plan, 3);
    for (uint32_t lane = 0; lane < 4 * batch->count; lane++) {
        uint32_t kept = given ? given[lane] : UINT32_MAX, bit = batch->word[lane / 4] % 16 + lane % 4;
        if (plan->raster.alpha_to_coverage)
            kept &= gr_alpha_coverage(gr_bits_float(alpha[lane]), plan->samples, lane, lane / 2);
        GR_EACH_BIT(s, ~kept & ((1u << plan->samples) - 1)) {
            masks_of(tile, batch, lane / 4, plan->samples)[s] &= (uint16_t) ~(1u << bit);
        }
    }
}

/* A late run's records are never empty when it gives depths, so a batch has no more records than quads. */
static void test_late(gr_tile *tile, const gr_run *run, const gr_batch *batch) {
    const gr_plan *plan = run->segment->plan;
    const uint32_t *given = gr_output(plan->fragment_shader, tile->job->workspace, GR_SLOT_DEPTH);
    if (!given || plan->depth.compare == GR_COMPARE_OFF) {
        GR_ISA(gr_test_late)(tile, run, batch, NULL);
        return;
    }
    float depths[16 * GR_BATCH_QUADS];
    memset(depths, 0, sizeof(float[16]) * (batch->end_record - batch->first_record));
    for (size_t q = 0; q < batch->count; q++)
        memcpy(&depths[16 * (batch->record[q] - batch->first_record) + batch->word[q] % 16], given + 4 * q,
               sizeof(float[4]));
    GR_ISA(gr_test_late)(tile, run, batch, depths);
}

/* `masks` are the quads' for each sample, `mask_step` apart. */
static void write_colors(gr_tile *tile, const gr_plan *plan, const gr_batch *batch, const uint8_t *masks,
                         size_t mask_step) {
    GR_EACH_BIT(target, plan->written_targets) {
        const gr_blend_plan *blend = plan->blend[target];
        gr_quad_colors quads = {batch->count, batch->word, masks, batch->one_triangle, {0}, {0}};
        for (uint32_t i = 0; i < 4; i++) {
            quads.color[i] = output_or_zeros(tile, plan, 4 * target + i);
            if (blend->uses_second) quads.second[i] = output_or_zeros(tile, plan, 4 + i);
        }
        uint32_t *planes = GR_ISA(gr_tile_use)(tile, target, true);
        if (plan->samples > 1 && blend->row == GR_BLEND_ROW_REPLACE) {
            GR_ISA(gr_replace_samples)(blend, &quads, mask_step, planes, plan->samples);
            continue;
        }
        for (uint32_t s = 0; s < plan->samples; s++, quads.mask += mask_step, planes += tile->sample_words[target])
            blend->write_quads(blend, &quads, planes);
    }
}

enum { MASK_STEP = GR_BATCH_QUADS + 4 };

/* Each sample's masks of the batch's quads, as the records now have them. */
GR_INLINE void find_masks(gr_tile *tile, const gr_batch *batch, uint32_t samples,
                          uint8_t (*restrict masks)[MASK_STEP]) {
    for (uint32_t q = 0; q < batch->count; q++) {
        const uint16_t *from = masks_of(tile, batch, q, samples);
        uint32_t shift = batch->word[q] % 16;
        _Pragma("GCC unroll 4") for (uint32_t s = 0; s < samples; s++) masks[s][q] = from[s] >> shift & 0xf;
    }
    for (uint32_t s = 0; s < samples; s++) memset(&masks[s][batch->count], 0, 4);
}

static void shade_batch(gr_tile *tile, const gr_run *run, gr_batch *batch) {
    const gr_plan *plan = run->segment->plan;
    if (GR_ISA(gr_batch_is_constant)(run, batch)) {
        tile->failure = GR_ISA(gr_shade_constant)(tile, run, batch);
    } else {
        GR_ISA(gr_interpolate)(tile, run, batch);
        tile->failure = gr_program_try(&plan->fragment, tile->job->workspace, 4 * batch->count, batch->mask);
    }
    if (!plan->drops && !run->late && plan->samples == 1) {
        write_colors(tile, plan, batch, batch->mask, 0);
        return;
    }
    const uint32_t *sample_mask = gr_output(plan->fragment_shader, tile->job->workspace, GR_SLOT_SAMPLE_MASK);
    if (plan->drops) drop_pixels(tile, plan, batch);
    if (sample_mask || plan->raster.alpha_to_coverage) drop_samples(tile, plan, batch, sample_mask);
    if (run->late) test_late(tile, run, batch);
    uint8_t masks[GR_MAX_SAMPLES][MASK_STEP];
    if (plan->samples == 1)
        find_masks(tile, batch, 1, masks);
    else if (plan->samples == 4)
        find_masks(tile, batch, 4, masks);
    else
        find_masks(tile, batch, plan->samples, masks);
    write_colors(tile, plan, batch, (const uint8_t *)masks, MASK_STEP);
}

void GR_ISA(gr_shade_run)(gr_tile *tile, const gr_run *run) {
    uint32_t samples = run->segment->plan->samples;
    gr_batch batch;
    for (uint32_t first = run->first_record; first < run->end_record && !tile->failure; first = batch.end_record) {
        if (samples == 1)
            fill_batch(tile, &batch, first, run->end_record, 1);
        else if (samples == 4)
            fill_batch(tile, &batch, first, run->end_record, 4);
        else
            fill_batch(tile, &batch, first, run->end_record, samples);
        if (batch.count) shade_batch(tile, run, &batch);
    }
}
