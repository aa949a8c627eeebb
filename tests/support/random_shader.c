/* Random shaders, leaning towards the shapes that the optimiser rewrites. */
#include "support/random_shader.h"

#include <stdlib.h>

const uint32_t special_bits[] = {
    0,          0x80000000, 1,          0x80000001, 0x007fffff, 0x00800000, 0x3f800000, 0xbf800000,
    0x3f000000, 0xbf000000, 0x3effffff, 0x3f7fffff, 0x3fc00000, 0x40200000, 0xc0200000, 0x4affffff,
    0x4b000000, 0x4effffff, 0x4f000000, 0xcf000000, 0xcf000001, 0x4f7fffff, 0x4f800000, 0x7f7fffff,
    0xff7fffff, 0x7f800000, 0xff800000, 0x7fc00000, 0xffc00001, 0x7f800001, 0x7fffffff, 0xffffffff,
    0x43000000, 0x42ffffff, 0xc2fc0000, 0xc2fc0001, 0x49800000, 0x497fffff, 0x477fe000, 0x477ff000,
    0x33000000, 0x33000001, 0x7c00,     0xfe01,     31,         32,
};
const size_t special_count = GR_COUNT_OF(special_bits);

uint32_t awkward_bits(rng *r) {
    switch (rng_below(r, 8)) {
    case 0: return special_bits[rng_below(r, special_count)];
    case 1: return rng_bits(r);
    case 2: return rng_below(r, 16) - 3;
    case 3: return gr_float_bits((float)rng_below(r, 5) - 2.0f);
    default: return gr_float_bits(rng_float(r, -3.0f, 3.0f));
    }
}

uint32_t shader_seeds(uint32_t usual) {
    const char *wanted = getenv("SHADER_SEEDS");
    return wanted ? (uint32_t)strtoul(wanted, NULL, 10) : usual;
}

bool is_exact_on_gpus(gr_op op) {
    return op != GR_OP_FMA && op != GR_OP_FMA_ZERO && op != GR_OP_DIV && (op < GR_OP_RCP || op > GR_OP_COS);
}

enum { MOST_VALUES = 4096, VARIABLES = 5, ARRAYS = 4 };

typedef struct maker {
    rng *r;
    gr_ir *ir;
    gr_stage stage;
    bool effects, exact;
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

static gr_value operate(maker *m, gr_op op, gr_value a, gr_value b, gr_value c) {
    if (m->exact && !is_exact_on_gpus(op)) op = b ? GR_OP_MUL_ZERO : GR_OP_FRACT;
    uint32_t args = gr_opcode_find(op)->args;
    bool flushes = m->exact && op <= GR_OP_LE;
    if (flushes) a = gr_ir_op1(m->ir, GR_OP_FLUSH, a);
    if (flushes && b) b = gr_ir_op1(m->ir, GR_OP_FLUSH, b);
    gr_value result = args == 1   ? gr_ir_op1(m->ir, op, a)
                      : args == 2 ? gr_ir_op2(m->ir, op, a, b)
                                  : gr_ir_op3(m->ir, op, a, b, c);
    return flushes ? gr_ir_op1(m->ir, GR_OP_FLUSH, result) : result;
}

/* A word of block 0 that is chosen by the pixel's position. */
static gr_value word_of_pixel(maker *m) {
    gr_value x = gr_ir_input(m->ir, GR_SLOT_POSITION), y = gr_ir_input(m->ir, GR_SLOT_POSITION + 1);
    gr_value place = gr_ir_op3(m->ir, GR_OP_FMA, y, gr_ir_float(m->ir, (float)(1 + below(m, 2))), x);
    return gr_ir_uniform_at(m->ir, 0, below(m, 4), gr_ir_op1(m->ir, GR_OP_F2U, place));
}

static gr_value input(maker *m) {
    if (below(m, 16) == 0)
        return gr_ir_input(m->ir, m->stage == GR_STAGE_FRAGMENT && below(m, 2) ? GR_SLOT_HELPER : GR_SLOT_LANE);
    if (m->exact && m->stage == GR_STAGE_FRAGMENT) return word_of_pixel(m);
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
    gr_value b = args > 1 ? pick(m) : 0;
    return operate(m, op, a, b, args > 2 ? pick(m) : 0);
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
    if (!addend) return operate(m, zero_wins ? GR_OP_MUL_ZERO : GR_OP_MUL, a, b, 0);
    return operate(m, zero_wins ? GR_OP_FMA_ZERO : GR_OP_FMA, a, b, addend);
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
    gr_value scale = keep(m, operate(m, GR_OP_RSQRT, gr_ir_op1(m->ir, GR_OP_ABS, sum), 0, 0));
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
    if (m->exact && (action >= 3 || number >= 2)) action -= action % 3, number = gr_min_u32(number, 2);
    if (m->exact && m->stage == GR_STAGE_COMPUTE && number == 1 && action) {
        gr_ir_array_atomic(m->ir, m->arrays[1], index, atomic % GR_ATOMIC_EXCHANGE, value, 0);
        return;
    }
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

static gr_ir *make_shader(rng *r, gr_stage stage, bool exact) {
    maker m = {.r = r, .ir = gr_ir_create(stage), .stage = stage, .exact = exact};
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

gr_ir *random_shader(rng *r, gr_stage stage) { return make_shader(r, stage, false); }
gr_ir *exact_random_shader(rng *r, gr_stage stage) { return make_shader(r, stage, true); }
