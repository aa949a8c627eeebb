/* What crosses lanes, without subgroup operations, whose sizes differ between GPUs. A quad talks through derivatives
 * of small integers, which are exact, and a compute group through shared memory. */
#include "gpu/spirv_emitter.h"
#include "shader/warp.h"

bool gr_spv_needs_team(const gr_listing *listing, const gr_instruction *in) {
    if (listing->info.stage == GR_STAGE_VERTEX) return false;
    if (in->opcode == GR_CODE_LOOKUP)
        return listing->info.stage == GR_STAGE_FRAGMENT &&
               (in->immediates[1] == GR_LOOKUP_SAMPLE || in->immediates[1] == GR_LOOKUP_QUERY_LOD);
    if (in->opcode >= GR_CODE_ARRAY_LOAD && in->opcode <= GR_CODE_ARRAY_ATOMIC)
        return listing->arrays[in->immediates[0]].kind == GR_ARRAY_SHARED;
    return in->opcode == GR_OP_DDX || in->opcode == GR_OP_DDY || in->opcode == GR_CODE_BARRIER ||
           gr_is_warp_op(in->opcode);
}

/* The value of the lane whose number differs in `bit`, for a float that is an integer below 2^23. */
static gr_id neighbour(gr_emitter *e, gr_id x, uint32_t bit) {
    gr_id step = bit == 1 ? OP(DDX, x) : OP(DDY, x);
    return OP(SELECT, OP(AND, e->lane, BITS(bit)), OP(SUB, x, step), OP(ADD, x, step));
}

static gr_id quad_sum(gr_emitter *e, gr_id x) {
    x = OP(ADD, x, neighbour(e, x, 1));
    return OP(ADD, x, neighbour(e, x, 2));
}

static gr_id quad_shuffle(gr_emitter *e, gr_id small, gr_id from) {
    gr_id flips = OP(XOR, from, e->lane), own = OP(U2F, small), beside = neighbour(e, own, 1),
          across = OP(AND, flips, BITS(1));
    gr_id other_row = OP(SELECT, across, neighbour(e, beside, 2), neighbour(e, own, 2));
    return OP(F2U, OP(SELECT, OP(AND, flips, BITS(2)), other_row, OP(SELECT, across, beside, own)));
}

void gr_spv_barrier(gr_emitter *e) {
    gr_id scope = BITS(SPV_SCOPE_GROUP);
    gr_spv_put(&e->w, GR_SPV_BODY, SPV_CONTROL_BARRIER,
               WORDS(scope, scope, BITS(SPV_ACQUIRE_RELEASE | SPV_BUFFER_MEMORY | SPV_GROUP_MEMORY)));
    e->shared_read = e->shared_written = false;
}

static gr_id scratch(gr_emitter *e, gr_id index) {
    return gr_spv_word(e, e->shared_words, OP(IADD, index, BITS(e->listing->shared_words)));
}

/* Each question has a new stamp, so the word needs no clearing. */
static gr_id group_any(gr_emitter *e, gr_id condition) {
    gr_spv_writer *w = &e->w;
    gr_id stamp = OP(IADD, gr_spv_load(w, e->stamp), BITS(1)), word = scratch(e, BITS(e->listing->group_lanes));
    gr_spv_store(w, e->stamp, stamp);
    gr_id label = gr_spv_if(w, condition);
    gr_spv_atomic(e, word, GR_ATOMIC_EXCHANGE, stamp, 0);
    gr_spv_end_if(w, label);
    gr_spv_barrier(e);
    gr_id any = OP(IEQ, gr_spv_load(w, word), stamp);
    gr_spv_barrier(e);
    return any;
}

gr_id gr_spv_any(gr_emitter *e, gr_id condition) {
    if (e->key->stage == GR_STAGE_COMPUTE) return group_any(e, condition);
    return OP(LT, FLOAT(0), quad_sum(e, OP(SELECT, condition, FLOAT(1), FLOAT(0))));
}

gr_id gr_spv_shuffle(gr_emitter *e, gr_id value, gr_id from) {
    if (e->key->stage == GR_STAGE_VERTEX) return value;
    if (e->key->stage == GR_STAGE_FRAGMENT)
        return OP(OR, quad_shuffle(e, OP(AND, value, BITS(0xffff)), from),
                  OP(SHL, quad_shuffle(e, OP(SHR, value, BITS(16)), from), BITS(16)));
    gr_id lane = OP(OR, OP(AND, e->lane, BITS(~31u)), OP(AND, from, BITS(31)));
    gr_id exists = OP(ULT, lane, BITS(e->listing->group_lanes));
    gr_spv_store(&e->w, scratch(e, e->lane), value);
    gr_spv_barrier(e);
    gr_id result = OP(AND, exists, gr_spv_load(&e->w, scratch(e, OP(AND, exists, lane))));
    gr_spv_barrier(e);
    return result;
}

gr_id gr_spv_ballot(gr_emitter *e, gr_id condition) {
    gr_id bit = OP(AND, condition, OP(SHL, BITS(1), e->lane));
    if (e->key->stage == GR_STAGE_VERTEX) return bit;
    if (e->key->stage == GR_STAGE_FRAGMENT) return OP(F2U, quad_sum(e, OP(U2F, bit)));
    gr_id word = scratch(e, OP(AND, e->lane, BITS(~31u)));
    gr_spv_store(&e->w, scratch(e, e->lane), BITS(0));
    gr_spv_barrier(e);
    gr_spv_atomic(e, word, GR_ATOMIC_OR, bit, 0);
    gr_spv_barrier(e);
    gr_id result = gr_spv_load(&e->w, word);
    gr_spv_barrier(e);
    return result;
}

static void clear_shared(gr_emitter *e, uint32_t words) {
    gr_spv_writer *w = &e->w;
    gr_id counter = gr_spv_variable(w, SPV_IN_FUNCTION, w->uint_type);
    gr_spv_store(w, counter, e->lane);
    gr_spv_loop loop = gr_spv_begin_loop(w);
    gr_id index = gr_spv_load(w, counter);
    gr_spv_leave_if(w, OP(ULE, BITS(words), index), SPV_BRANCH, loop.end);
    gr_spv_store(w, gr_spv_word(e, e->shared_words, index), BITS(0));
    gr_spv_store(w, counter, OP(IADD, index, BITS(e->listing->group_lanes)));
    gr_spv_end_loop(w, loop);
    gr_spv_barrier(e);
}

uint32_t gr_spv_begin_group(gr_emitter *e) {
    gr_spv_writer *w = &e->w;
    const gr_listing *listing = e->listing;
    const uint32_t *size = listing->group_size;
    gr_spv_put(w, GR_SPV_MODES, SPV_EXECUTION_MODE, WORDS(w->main, SPV_LOCAL_SIZE, size[0], size[1], size[2]));
    gr_id triple = gr_spv_vector_type(w, w->uint_type, 3);
    gr_id local = gr_spv_load(w, gr_spv_built_in(w, SPV_IN_INPUT, triple, SPV_LOCAL_ID));
    gr_id group = gr_spv_load(w, gr_spv_built_in(w, SPV_IN_INPUT, triple, SPV_GROUP_ID));
    for (uint32_t i = 0; i < 3; i++) {
        e->inputs[GR_SLOT_LOCAL_ID + i] = gr_spv_part(w, w->uint_type, local, i);
        e->inputs[GR_SLOT_GROUP_ID + i] = gr_spv_part(w, w->uint_type, group, i);
    }
    e->lane = gr_spv_load(w, gr_spv_built_in(w, SPV_IN_INPUT, w->uint_type, SPV_LOCAL_INDEX));
    e->inputs[GR_SLOT_LANE] = OP(AND, e->lane, BITS(31));

    bool talks = false;
    for (uint32_t at = 0; at < listing->count; at++) talks |= gr_spv_needs_team(listing, &listing->instructions[at]);
    if (!talks) return 0;
    uint32_t words = listing->shared_words + listing->group_lanes + 1;
    e->shared_words = gr_spv_variable(w, SPV_IN_GROUP, gr_spv_array_type(w, w->uint_type, words));
    e->stamp = gr_spv_variable(w, SPV_IN_FUNCTION, w->uint_type);
    clear_shared(e, words);
    return words;
}
