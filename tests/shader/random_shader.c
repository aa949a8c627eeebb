/* Random shaders, leaning towards the shapes that the optimiser rewrites. */
#include "harness.h"
#include "shader/code.h"

enum { MOST_VALUES = 4096, VARIABLES = 5, ARRAYS = 4 };

typedef struct maker {
    rng *r;
    gr_ir *ir;
    gr_stage stage;
    bool effects;
    gr_value values[MOST_VALUES];
    uint32_t count, budget;
    gr_variable variables[VARIABLES];
    gr_array arrays[ARRAYS]; /* the last two are buffers */
} maker;

static uint32_t below(maker *m, uint32_t count) { return rng_below(m->r, count); }

static gr_value keep(maker *m, gr_value value) {
    if (m->count < MOST_VALUES) m->values[m->count++] = value;
    return value;
}

static gr_value input(maker *m) {
    if (below(m, 16) == 0)
        return gr_ir_input(m->ir, m->stage == GR_STAGE_FRAGMENT && below(m, 2) ? GR_SLOT_HELPER : GR_SLOT_LANE);
    return gr_ir_input(m->ir, m->stage == GR_STAGE_COMPUTE ? GR_SLOT_LOCAL_ID + below(m, 6) : below(m, LANE_SLOTS));
}

static gr_value uniform(maker *m) {
    uint32_t block = below(m, 8) / 3;
    return gr_ir_uniform(m->ir, block, below(m, BLOCK_WORDS + 2));
}

static gr_value pick(maker *m) {
    switch (below(m, 12)) {
    case 0: return gr_ir_bits(m->ir, awkward_bits(m->r));
    case 1: return gr_ir_float(m->ir, (float)below(m, 2));
    case 2: return uniform(m);
    case 3: return input(m);
    case 4:
    case 5: return gr_ir_load(m->ir, m->variables[below(m, VARIABLES)]);
    case 6: return m->values[below(m, m->count)];
    default: return m->values[m->count - 1 - below(m, gr_min_u32(m->count, 4))];
    }
}

static gr_value maybe(maker *m) { return below(m, 3) ? 0 : pick(m); }

static gr_value apply(maker *m, gr_op op, gr_value a) {
    uint32_t args = gr_opcode_find(op)->args;
    if (args == 1) return gr_ir_op1(m->ir, op, a);
    gr_value b = pick(m);
    return args == 2 ? gr_ir_op2(m->ir, op, a, b) : gr_ir_op3(m->ir, op, a, b, pick(m));
}

static gr_value small_integer(maker *m, uint32_t mask) {
    gr_value bits = pick(m);
    return gr_ir_op2(m->ir, GR_OP_AND, bits, gr_ir_bits(m->ir, mask));
}

static gr_value condition(maker *m) {
    switch (below(m, 6)) {
    case 0: return pick(m);
    case 1: return apply(m, GR_OP_LT, uniform(m));
    case 2: return small_integer(m, 4);
    default: return apply(m, GR_OP_LT, pick(m));
    }
}

static gr_value any_op(maker *m) {
    static const gr_op favourites[] = {GR_OP_ADD,      GR_OP_SUB, GR_OP_MUL, GR_OP_FMA,      GR_OP_MUL_ZERO,
                                       GR_OP_FMA_ZERO, GR_OP_NEG, GR_OP_ABS, GR_OP_SATURATE, GR_OP_MIN,
                                       GR_OP_MAX,      GR_OP_DDX, GR_OP_DDY, GR_OP_SELECT};
    gr_op op = below(m, 3) ? favourites[below(m, GR_COUNT_OF(favourites))] : (gr_op)below(m, GR_OP_COUNT);
    if ((op == GR_OP_DDX || op == GR_OP_DDY) && m->stage != GR_STAGE_FRAGMENT) op = GR_OP_ADD;
    return apply(m, op, pick(m));
}

static gr_value product(maker *m, gr_value a, gr_value b, gr_value addend) {
    bool zero_wins = below(m, 2);
    if (!addend) return gr_ir_op2(m->ir, zero_wins ? GR_OP_MUL_ZERO : GR_OP_MUL, a, b);
    return gr_ir_op3(m->ir, zero_wins ? GR_OP_FMA_ZERO : GR_OP_FMA, a, b, addend);
}

static gr_value dot_product(maker *m) {
    gr_value sum = maybe(m);
    for (uint32_t form = below(m, 3), terms = 1 + below(m, 5); terms; terms--) {
        gr_value a = pick(m);
        sum = product(m, a, form == 0 ? a : form == 1 ? uniform(m) : pick(m), sum);
    }
    if (below(m, 3) == 0) sum = apply(m, GR_OP_ADD, sum);
    if (below(m, 3) == 0) return gr_ir_op1(m->ir, GR_OP_SATURATE, sum);
    return below(m, 4) ? sum : gr_ir_op2(m->ir, GR_OP_MAX, sum, gr_ir_float(m->ir, 0.0f));
}

static void normalize(maker *m) {
    gr_value v[3], sum = 0;
    for (int i = 0; i < 3; i++) {
        v[i] = pick(m);
        sum = product(m, v[i], v[i], sum);
    }
    gr_value scale = keep(m, gr_ir_op1(m->ir, GR_OP_RSQRT, gr_ir_op1(m->ir, GR_OP_ABS, sum)));
    for (int i = 0; i < 3; i++) keep(m, product(m, v[i], scale, 0));
}

static void lookup(maker *m) {
    gr_lookup l = {.kind = below(m, m->stage == GR_STAGE_FRAGMENT ? 7 : 6)};
    l.component = below(m, 4);
    l.coord[0] = pick(m);
    gr_value *optional[] = {&l.coord[1], &l.coord[3], &l.lod, &l.reference, &l.ddx[0], &l.ddy[2], &l.offset[2]},
             result[4];
    for (size_t i = 0; i < GR_COUNT_OF(optional); i++) *optional[i] = maybe(m);
    gr_ir_lookup(m->ir, &l, result);
    for (int i = 0; i < 4; i++) keep(m, result[i]);
}

static void memory(maker *m) {
    uint32_t number = below(m, ARRAYS), action = below(m, 6);
    gr_value index = small_integer(m, 7), value = pick(m), color[4] = {value};
    gr_atomic atomic = below(m, GR_ATOMIC_COMPARE_EXCHANGE + 1);
    gr_value expected = atomic == GR_ATOMIC_COMPARE_EXCHANGE ? pick(m) : 0, coord[3] = {index, small_integer(m, 3)};
    if (!m->effects && (action >= 3 || number >= 2)) action -= action % 3;
    switch (action) {
    case 0: keep(m, gr_ir_array_load(m->ir, m->arrays[number], index)); break;
    case 1: gr_ir_array_store(m->ir, m->arrays[number], index, value); break;
    case 2: keep(m, gr_ir_array_atomic(m->ir, m->arrays[number], index, atomic, value, expected)); break;
    case 3:
        gr_ir_image_load(m->ir, 0, coord, color);
        keep(m, color[0]);
        break;
    case 4: gr_ir_image_store(m->ir, 0, coord, color); break;
    default: keep(m, gr_ir_image_atomic(m->ir, 0, coord, atomic, value, expected));
    }
}

static void statements(maker *m, uint32_t depth, bool in_loop);

static void branch(maker *m, uint32_t depth, bool in_loop) {
    gr_ir_if(m->ir, condition(m));
    statements(m, depth + 1, in_loop);
    if (below(m, 2)) {
        gr_ir_else(m->ir);
        statements(m, depth + 1, in_loop);
    }
    gr_ir_end_if(m->ir);
}

static void loop(maker *m, uint32_t depth) {
    gr_variable left = gr_ir_variable(m->ir);
    gr_ir_store(m->ir, left, small_integer(m, 3));
    gr_ir_loop(m->ir);
    gr_value before = gr_ir_load(m->ir, left);
    gr_ir_store(m->ir, left, gr_ir_op2(m->ir, GR_OP_IADD, before, gr_ir_bits(m->ir, UINT32_MAX)));
    gr_ir_break_if(m->ir, gr_ir_op2(m->ir, GR_OP_ILT, before, gr_ir_bits(m->ir, 0)));
    statements(m, depth + 1, true);
    gr_ir_end_loop(m->ir);
}

static void indexed_uniform(maker *m) {
    gr_value index = below(m, 2) ? pick(m) : apply(m, GR_OP_IADD, small_integer(m, 15));
    uint32_t block = below(m, 3), word = below(m, BLOCK_WORDS) - 4;
    for (uint32_t i = 0; i < 3; i++) keep(m, gr_ir_uniform_at(m->ir, block, word + i, index));
}

static void statement(maker *m, uint32_t depth, bool in_loop) {
    uint32_t kind = below(m, 26), target = below(m, VARIABLES);
    if (kind < 6)
        gr_ir_store(m->ir, m->variables[target], pick(m));
    else if (kind == 6 && m->stage != GR_STAGE_COMPUTE)
        gr_ir_output(m->ir, target, pick(m));
    else if (kind == 7 && m->stage == GR_STAGE_FRAGMENT)
        gr_ir_discard_if(m->ir, condition(m));
    else if (kind / 2 == 4 && depth < 4)
        branch(m, depth, in_loop);
    else if (kind == 10 && depth < 3)
        loop(m, depth);
    else if (kind == 11 && in_loop)
        gr_ir_break_if(m->ir, condition(m));
    else if (kind == 12 && in_loop)
        gr_ir_continue_if(m->ir, condition(m));
    else if (kind == 13)
        lookup(m);
    else if (kind == 14)
        memory(m);
    else if (kind == 15)
        indexed_uniform(m);
    else if (kind == 24)
        keep(m, apply(m, GR_OP_BALLOT, condition(m)));
    else if (kind == 25 && below(m, 4))
        keep(m, apply(m, GR_OP_SHUFFLE, pick(m)));
    else if (kind == 25)
        gr_ir_fault_if(m->ir, condition(m));
    else if (kind == 16)
        normalize(m);
    else
        keep(m, kind < 19 && kind > 16 ? dot_product(m) : any_op(m));
}

static void statements(maker *m, uint32_t depth, bool in_loop) {
    uint32_t visible = m->count;
    for (uint32_t left = depth ? 1 + below(m, 12) : UINT32_MAX; left && m->budget; left--) {
        m->budget--;
        statement(m, depth, in_loop);
    }
    if (depth) m->count = visible;
}

static void give_results(maker *m) {
    gr_value lane = 0;
    if (m->stage == GR_STAGE_COMPUTE) lane = gr_ir_input(m->ir, GR_SLOT_LOCAL_ID);
    for (uint32_t slot = 0; slot < LANE_SLOTS; slot++) {
        gr_value value = slot < VARIABLES ? gr_ir_load(m->ir, m->variables[slot]) : pick(m);
        if (lane)
            gr_ir_array_atomic(m->ir, m->arrays[3], gr_ir_op2(m->ir, GR_OP_IADD, lane, gr_ir_bits(m->ir, 128 * slot)),
                               GR_ATOMIC_ADD, value, 0);
        else if (below(m, 4))
            gr_ir_output(m->ir, slot, value);
    }
}

gr_ir *random_shader(rng *r, gr_stage stage) {
    maker m = {.r = r, .ir = gr_ir_create(stage), .stage = stage};
    m.effects = stage == GR_STAGE_COMPUTE || (stage == GR_STAGE_FRAGMENT && below(&m, 10) == 0);
    m.budget = 3 + below(&m, 70);
    if (stage == GR_STAGE_COMPUTE) {
        uint32_t width = 1 + below(&m, 20);
        gr_ir_group_size(m.ir, width, 1 + below(&m, 2), width == 20 ? 8 : 1);
    }
    for (int i = 0; i < VARIABLES; i++) m.variables[i] = gr_ir_variable(m.ir);
    m.arrays[0] = gr_ir_array(m.ir, 6, false);
    m.arrays[1] = gr_ir_array(m.ir, 5, stage == GR_STAGE_COMPUTE);
    for (uint32_t slot = 0; slot < 2; slot++) m.arrays[2 + slot] = gr_ir_storage_buffer(m.ir, slot);
    keep(&m, input(&m));
    statements(&m, 0, false);
    give_results(&m);
    return m.ir;
}

/* Half the benches have ordinary numbers alone, since one NaN sends the rest of a batch down the careful path. */
void random_bench(rng *r, gr_stage stage, bench *b) {
    *b = (bench){.lanes = 1 + rng_below(r, rng_one_in(r, 16) ? GR_BATCH : 40), .group = {1, 0, 7}};
    if (stage == GR_STAGE_FRAGMENT) b->lanes = gr_round_up(b->lanes, 4);
    bool tame = rng_one_in(r, 2);
    for (int slot = 0; slot < LANE_SLOTS; slot++)
        for (uint32_t lane = 0; lane < b->lanes; lane++)
            b->inputs[slot][lane] = tame ? gr_float_bits(rng_float(r, -2, 2)) : awkward_bits(r);
    for (int i = 0; i < BLOCK_WORDS; i++) b->uniforms[i] = tame ? gr_float_bits(rng_float(r, -2, 2)) : awkward_bits(r);
    for (uint32_t quad = 0; quad < b->lanes / 4; quad++) b->live[quad] = rng_below(r, 16);
    for (int i = 0; i < 8; i++) b->buffers[0][i] = b->image[i / 4][i % 4] = awkward_bits(r);
}
