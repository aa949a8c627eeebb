/* The steps on ranges that reach textures, uniform blocks, arrays, images and other lanes. An index that is not exact
 * unites all that it may reach. */
#include "range/program.h"
#include "shader/warp.h"

/* An index with more values than this is unbounded. */
enum { MOST_INDICES = 256, MOST_TEXELS = 16 };

static uint32_t *result_of(const gr_step *step, const gr_machine *machine, size_t number) {
    return gr_range_register(machine, step->wide[number]);
}

static const uint32_t *arg_of(const gr_step *step, const gr_machine *machine, size_t number) {
    return gr_range_register(machine, step->wide[4 + number]);
}

static const gr_instruction *instruction_of(const gr_step *step, const gr_machine *machine) {
    return &machine->memory.listing->instructions[step->immediate];
}

static void put_results(const gr_step *step, const gr_machine *machine, uint32_t lane, const gr_word_range words[4]) {
    for (size_t i = 0; i < 4; i++)
        if (result_of(step, machine, i)) gr_range_put(result_of(step, machine, i), lane, words[i]);
}

static void put_unbounded(const gr_step *step, const gr_machine *machine, uint32_t lane) {
    put_results(step, machine, lane, (gr_word_range[]){GR_ANY_WORD, GR_ANY_WORD, GR_ANY_WORD, GR_ANY_WORD});
}

/* The number of words in a range, less one. */
static uint32_t spread(gr_word_range a) { return (uint32_t)gr_word_rank(a.high) - (uint32_t)gr_word_rank(a.low); }

static uint32_t nth_word(gr_word_range a, uint32_t n) {
    return (uint32_t)gr_word_rank((uint32_t)gr_word_rank(a.low) + n);
}

const gr_step *gr_range_lookup_step(const gr_step *step, const gr_machine *machine) {
    const gr_range_machine *ranges = gr_range_machine_of(machine);
    const gr_instruction *in = instruction_of(step, machine);
    gr_lookup_batch ends[2];
    for (size_t end = 0; end < 2; end++) {
        gr_access access = {.lanes = machine->lanes};
        for (size_t i = 0; i < 4; i++)
            if (result_of(step, machine, i)) access.results[i] = result_of(step, machine, i) + end * GR_BATCH;
        for (size_t i = 0; i < GR_MAX_ARGS; i++)
            if (arg_of(step, machine, i)) access.args[i] = arg_of(step, machine, i) + end * GR_BATCH;
        ends[end] = gr_access_batch(machine->memory.listing, in, &access);
    }
    gr_range_lookup(ranges->textures[in->immediates[0]], &ends[0], &ends[1], ranges->reasons);
    bool uses_quad = ends[0].kind == GR_LOOKUP_SAMPLE || ends[0].kind == GR_LOOKUP_QUERY_LOD;
    for (uint32_t lane = 0; uses_quad && step->zero_terms && lane < machine->lanes; lane++)
        if (gr_quad_is_supposed(step, machine, lane)) put_unbounded(step, machine, lane);
    return step + 1;
}

gr_word_range gr_range_words(const void *words, uint32_t count, uint32_t first, gr_word_range index) {
    if (spread(index) >= MOST_INDICES) return GR_ANY_WORD;
    gr_word_range result = {GR_RANGE_HIGHEST, GR_RANGE_LOWEST};
    for (uint32_t n = 0; n <= spread(index); n++) {
        uint32_t at = first + nth_word(index, n), word = 0;
        if (at < count) memcpy(&word, (const uint8_t *)words + 4 * (size_t)at, sizeof word);
        result = gr_word_unite(result, (gr_word_range){word, word});
    }
    return result;
}

const gr_step *gr_range_gather_step(const gr_step *step, const gr_machine *machine) {
    gr_range_machine_of(machine)->plain_kernels->others[GR_STEP_GATHER](step, machine);
    const gr_bound_program *bound = machine->memory.bound;
    uint32_t count = 0;
    const uint32_t *index = arg_of(step, machine, 0), *immediates = &step->from[GR_STEP_IMMEDIATES];
    const uint32_t *block =
        gr_bound_block(&gr_compiled_of(bound->program)->uniforms, bound->uniforms, immediates[0], &count);
    bool exact = memcmp(index, index + GR_BATCH, machine->bytes) == 0;
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t *result = result_of(step, machine, i);
        if (!result) continue;
        memcpy(result + GR_BATCH, result, machine->bytes);
        for (uint32_t lane = 0; !exact && lane < machine->lanes; lane++)
            if (index[lane] != index[GR_BATCH + lane])
                gr_range_put(result, lane, gr_range_words(block, count, immediates[1] + i, gr_range_get(index, lane)));
    }
    return step + 1;
}

static gr_word_range stored_value(const gr_step *step, const gr_machine *machine, uint32_t lane, gr_word_range old) {
    const gr_instruction *in = instruction_of(step, machine);
    gr_word_range value = gr_range_get(arg_of(step, machine, 1), lane);
    gr_atomic atomic = in->opcode == GR_CODE_ARRAY_STORE ? GR_ATOMIC_EXCHANGE : (gr_atomic)in->immediates[1];
    if (atomic < GR_ATOMIC_EXCHANGE) return gr_range_integer(gr_atomic_op(atomic), old, value);
    if (atomic == GR_ATOMIC_EXCHANGE) return value;
    gr_word_range equal = gr_range_integer(GR_OP_IEQ, old, gr_range_get(arg_of(step, machine, 2), lane));
    return equal.low != equal.high ? gr_word_unite(old, value) : equal.low ? value : old;
}

/* Gives what the lane reads. A write that may not happen, or may go elsewhere, leaves the old value possible. */
static gr_word_range access_private(const gr_step *step, const gr_machine *machine, uint32_t lane,
                                    const gr_array_layout *array) {
    gr_word_range *words =
        (gr_word_range *)machine->memory.arrays + (size_t)lane * machine->memory.listing->private_words + array->start;
    bool writes = instruction_of(step, machine)->opcode != GR_CODE_ARRAY_LOAD;
    gr_word_range index = gr_range_get(arg_of(step, machine, 0), lane), zero = {0, 0}, mask = {UINT32_MAX, UINT32_MAX};
    if (writes) mask = gr_range_get(arg_of(step, machine, step->arg_count - 1u), lane);
    if (!mask.low || index.high >> 31) return zero;
    bool inside = index.low < array->words && index.high < array->words, awake = mask.low == mask.high;
    bool certain = awake && index.low == index.high && !*gr_range_machine_of(machine)->doubt;
    gr_word_range result = inside && awake ? (gr_word_range){GR_RANGE_HIGHEST, GR_RANGE_LOWEST} : zero;
    for (uint32_t at = index.low >> 31 ? 0 : index.low; at <= index.high && at < array->words; at++) {
        result = gr_word_unite(result, words[at]);
        if (!writes) continue;
        gr_word_range value = stored_value(step, machine, lane, words[at]);
        words[at] = certain ? value : gr_word_unite(value, words[at]);
    }
    return result;
}

const gr_step *gr_range_array_step(const gr_step *step, const gr_machine *machine) {
    const gr_array_layout *array = &machine->memory.listing->arrays[instruction_of(step, machine)->immediates[0]];
    uint32_t *result = result_of(step, machine, 0);
    for (uint32_t lane = 0; lane < machine->lanes; lane++) {
        gr_word_range word;
        if (step->zero_terms == GR_FORM_WRITTEN) {
            word = GR_ANY_WORD;
        } else if (array->kind == GR_ARRAY_BUFFER) {
            const gr_storage_buffer *buffer = &machine->memory.bound->buffers[array->start];
            word = gr_range_words(buffer->bytes, buffer->size / 4, 0, gr_range_get(arg_of(step, machine, 0), lane));
        } else {
            word = access_private(step, machine, lane, array);
        }
        if (result) gr_range_put(result, lane, word);
    }
    return step + 1;
}

static void load_texels(const gr_step *step, const gr_machine *machine, uint32_t lane) {
    gr_word_range coord[3], words[4];
    uint32_t counts[3], at[3], color[4], texels = 1;
    for (size_t i = 0; i < 3; i++) {
        coord[i] = gr_range_get(arg_of(step, machine, i), lane);
        counts[i] = gr_min_u32(spread(coord[i]), MOST_TEXELS) + 1;
        texels *= counts[i];
    }
    if (texels > MOST_TEXELS) {
        put_unbounded(step, machine, lane);
        return;
    }
    gr_access access = {.lanes = 1, .args = {at, at + 1, at + 2}, .results = {color, color + 1, color + 2, color + 3}};
    for (size_t i = 0; i < 4; i++) words[i] = (gr_word_range){GR_RANGE_HIGHEST, GR_RANGE_LOWEST};
    for (uint32_t n = 0; n < texels; n++) {
        for (uint32_t i = 0, rest = n; i < 3; rest /= counts[i++]) at[i] = nth_word(coord[i], rest % counts[i]);
        gr_access_memory(&machine->memory, instruction_of(step, machine), &access);
        for (size_t i = 0; i < 4; i++) words[i] = gr_word_unite(words[i], (gr_word_range){color[i], color[i]});
    }
    put_results(step, machine, lane, words);
}

const gr_step *gr_range_image_step(const gr_step *step, const gr_machine *machine) {
    for (uint32_t lane = 0; lane < machine->lanes; lane++)
        (step->zero_terms == GR_FORM_WRITTEN ? put_unbounded : load_texels)(step, machine, lane);
    return step + 1;
}

const gr_step *gr_range_shuffle_step(const gr_step *step, const gr_machine *machine) {
    const uint32_t *value = arg_of(step, machine, 0), last = gr_warp_size(machine->memory.listing->info.stage) - 1;
    for (uint32_t lane = 0; lane < machine->lanes; lane++) {
        gr_word_range from = gr_range_get(arg_of(step, machine, 1), lane);
        gr_word_range word = gr_range_get(value, (lane & ~last) + (from.low & last));
        for (uint32_t i = 0; from.low != from.high && i <= last; i++)
            word = gr_word_unite(word, gr_range_get(value, lane ^ i));
        gr_range_put(result_of(step, machine, 0), lane, gr_quad_is_supposed(step, machine, lane) ? GR_ANY_WORD : word);
    }
    return step + 1;
}

const gr_step *gr_range_ballot_step(const gr_step *step, const gr_machine *machine) {
    uint32_t size = gr_warp_size(machine->memory.listing->info.stage);
    for (uint32_t first = 0; first < machine->lanes; first += size) {
        gr_word_range votes = {0, 0};
        for (uint32_t i = 0; i < size; i++) {
            gr_word_range vote = gr_range_get(arg_of(step, machine, 0), first + i);
            gr_word_range awake = gr_range_get(arg_of(step, machine, 1), first + i);
            votes.low |= (uint32_t)(!gr_word_may_be_zero(vote) && !gr_word_may_be_zero(awake)) << i;
            votes.high |= (uint32_t)((vote.low | vote.high) && awake.low) << i;
        }
        for (uint32_t i = 0; i < size; i++) gr_range_put(result_of(step, machine, 0), first + i, votes);
    }
    return step + 1;
}
