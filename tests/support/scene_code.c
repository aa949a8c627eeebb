/* Random shader code. Floats and integers are kept apart most of the time, so that results are not all NaN. */
#include "scene_maker.h"

enum { POOL_SIZE = 256, VARIABLES = 3, ARRAY_WORDS = 8, MAX_NESTING = 2 };

typedef enum type { FLOAT, INTEGER } type;

typedef struct coder {
    maker *m;
    gr_ir *ir;
    gr_stage stage;
    made_shader *shader;
    gr_value pools[2][POOL_SIZE]; /* the values in scope, by type */
    uint32_t counts[2];
    gr_variable variables[VARIABLES];
    gr_array arrays[2 + MAKER_SLOTS];
    uint32_t array_count, nesting, loops;
} coder;

static void keep(coder *c, type t, gr_value value) {
    if (c->counts[t] < POOL_SIZE) c->pools[t][c->counts[t]++] = value;
}

/* Recent values come up most, so that code forms chains that reach the outputs. */
static gr_value take(coder *c, type t) {
    if (rarely(c->m, 30)) t = t == FLOAT ? INTEGER : FLOAT;
    uint32_t count = c->counts[t], reach = count > 4 && one_in(c->m, 2) ? 4 : count;
    return c->pools[t][count - 1 - below(c->m, reach)];
}

static gr_value with_bits(coder *c, gr_op op, gr_value a, uint32_t b) {
    return gr_ir_op2(c->ir, op, a, gr_ir_bits(c->ir, b));
}

/* From -1 to `mask` - 1, so that it is sometimes out of range. */
static gr_value small_integer(coder *c, uint32_t mask) {
    return with_bits(c, GR_OP_ISUB, with_bits(c, GR_OP_AND, take(c, INTEGER), mask), 1);
}

static gr_value condition(coder *c, float high) {
    gr_value limit = gr_ir_float(c->ir, real(c->m, 0, high));
    return gr_ir_op2(c->ir, GR_OP_LT, gr_ir_op1(c->ir, GR_OP_FRACT, take(c, FLOAT)), limit);
}

static bool is_in(gr_op op, gr_op first, gr_op last) { return op >= first && op <= last; }

static uint32_t operand_count(gr_op op) {
    if (op == GR_OP_FMA || op == GR_OP_FMA_ZERO || op == GR_OP_SELECT) return 3;
    bool unary = is_in(op, GR_OP_NEG, GR_OP_DDY) || op == GR_OP_NOT || is_in(op, GR_OP_POPCOUNT, GR_OP_BIT_REVERSE) ||
                 is_in(op, GR_OP_F2I, GR_OP_H2F);
    return unary ? 1 : 2;
}

static void operation(coder *c) {
    gr_op op = (gr_op)below(c->m, one_in(c->m, 3) ? GR_OP_FMA + 1 : GR_OP_H2F + 1);
    if (c->stage != GR_STAGE_FRAGMENT && is_in(op, GR_OP_DDX, GR_OP_DDY)) op = GR_OP_FRACT;
    type in = op <= GR_OP_LE || is_in(op, GR_OP_SELECT, GR_OP_F2U) || op == GR_OP_F2H ? FLOAT : INTEGER;
    type out =
        op <= GR_OP_DDY || op == GR_OP_SELECT || is_in(op, GR_OP_I2F, GR_OP_U2F) || op == GR_OP_H2F ? FLOAT : INTEGER;
    gr_value a = take(c, op == GR_OP_SELECT ? INTEGER : in), b = take(c, in), third = take(c, in);
    uint32_t count = operand_count(op);
    keep(c, out,
         count == 1   ? gr_ir_op1(c->ir, op, a)
         : count == 2 ? gr_ir_op2(c->ir, op, a, b)
                      : gr_ir_op3(c->ir, op, a, b, third));
}

static gr_value uniform(coder *c) {
    uint32_t block = below(c->m, MAKER_SLOTS);
    return gr_ir_uniform(c->ir, block, below(c->m, UNIFORM_WORDS));
}

/* A dot product or a matrix row, which the tuned path joins into one step. */
static void sum_of_products(coder *c) {
    enum { BY_VALUES, BY_UNIFORMS, SQUARES } factors = below(c->m, 3);
    gr_value sum = one_in(c->m, 3) ? 0 : one_in(c->m, 2) ? uniform(c) : take(c, FLOAT);
    for (uint32_t terms = between(c->m, 1, 4); terms--;) {
        bool zero_wins = one_in(c->m, 3);
        gr_value a = take(c, FLOAT), b = factors == SQUARES ? a : factors == BY_UNIFORMS ? uniform(c) : take(c, FLOAT);
        sum = sum ? gr_ir_op3(c->ir, zero_wins ? GR_OP_FMA_ZERO : GR_OP_FMA, a, b, sum)
                  : gr_ir_op2(c->ir, zero_wins ? GR_OP_MUL_ZERO : GR_OP_MUL, a, b);
    }
    keep(c, FLOAT, sum);
}

static void normalize(coder *c) {
    gr_value v[3];
    for (int i = 0; i < 3; i++) v[i] = take(c, FLOAT);
    gr_value squares = gr_ir_op2(c->ir, GR_OP_MUL, v[0], v[0]);
    for (int i = 1; i < 3; i++) squares = gr_ir_op3(c->ir, GR_OP_FMA, v[i], v[i], squares);
    gr_value scale = gr_ir_op1(c->ir, GR_OP_RSQRT, squares);
    keep(c, FLOAT, scale);
    for (int i = 0; i < 3; i++) keep(c, FLOAT, gr_ir_op2(c->ir, PICK(c->m, GR_OP_MUL, GR_OP_MUL_ZERO), v[i], scale));
}

static void cross_lanes(coder *c) {
    if (one_in(c->m, 2)) {
        keep(c, INTEGER, gr_ir_op1(c->ir, GR_OP_BALLOT, condition(c, 1)));
        return;
    }
    gr_value value = take(c, FLOAT);
    keep(c, FLOAT, gr_ir_op2(c->ir, GR_OP_SHUFFLE, value, take(c, INTEGER)));
}

static void constant(coder *c) {
    uint32_t block = below(c->m, MAKER_SLOTS), word = below(c->m, UNIFORM_WORDS + 2);
    switch (below(c->m, 5)) {
    case 0: keep(c, FLOAT, gr_ir_uniform_at(c->ir, block, word, small_integer(c, 15))); break;
    case 1: keep(c, FLOAT, gr_ir_float(c->ir, (float)within(c->m, 4) / 2)); break;
    case 2: keep(c, INTEGER, gr_ir_bits(c->ir, one_in(c->m, 2) ? below(c->m, 40) : rng_bits(&c->m->random))); break;
    default:
        keep(c, FLOAT, rarely(c->m, 4) ? gr_ir_bits(c->ir, maker_edge_bits(c->m)) : gr_ir_uniform(c->ir, block, word));
    }
}

static void look_up(coder *c) {
    maker *m = c->m;
    gr_lookup l = {.kind = one_in(m, 2) ? GR_LOOKUP_SAMPLE : (gr_lookup_kind)below(m, GR_LOOKUP_QUERY_LOD + 1)};
    if (l.kind == GR_LOOKUP_QUERY_LOD && c->stage != GR_STAGE_FRAGMENT) l.kind = GR_LOOKUP_LOD;
    l.slot = below(m, MAKER_SLOTS);
    if (l.slot >= c->shader->texture_count) c->shader->texture_count = l.slot + 1;
    bool integers = l.kind == GR_LOOKUP_FETCH || l.kind == GR_LOOKUP_SIZE;
    for (uint32_t i = 0, count = between(m, 2, 4); i < count && l.kind != GR_LOOKUP_SIZE; i++)
        l.coord[i] = integers ? small_integer(c, i < 2 ? 15 : 3) : take(c, FLOAT);
    if (integers)
        l.lod = small_integer(c, 3);
    else if (l.kind == GR_LOOKUP_LOD || (l.kind == GR_LOOKUP_SAMPLE && one_in(m, 4)))
        l.lod = take(c, FLOAT);
    for (int i = 0; i < 6 && l.kind == GR_LOOKUP_GRADIENT; i++)
        (i < 3 ? l.ddx : l.ddy)[i % 3] = with_bits(c, GR_OP_MUL, take(c, FLOAT), 0x3d800000); /* by 1/16 */
    if (l.kind <= GR_LOOKUP_GATHER && one_in(m, 3)) l.reference = take(c, FLOAT);
    if (l.kind <= GR_LOOKUP_FETCH && one_in(m, 5))
        for (int i = 0; i < 3; i++) l.offset[i] = small_integer(c, 7);
    if (l.kind == GR_LOOKUP_GATHER) l.component = below(m, 4);
    gr_value result[4];
    gr_ir_lookup(c->ir, &l, result);
    for (int i = 0; i < 4; i++) keep(c, l.kind == GR_LOOKUP_SIZE ? INTEGER : FLOAT, result[i]);
}

static void array_access(coder *c) {
    uint32_t which = below(c->m, c->array_count);
    gr_array array = c->arrays[which];
    gr_value index = small_integer(c, which == 0 || one_in(c->m, 2) ? ARRAY_WORDS - 1 : STORAGE_WORDS - 1);
    gr_value value = take(c, INTEGER);
    gr_atomic atomic = (gr_atomic)below(c->m, GR_ATOMIC_COMPARE_EXCHANGE + 1);
    gr_value expected = atomic == GR_ATOMIC_COMPARE_EXCHANGE ? small_integer(c, 1) : 0;
    bool read_only = c->stage == GR_STAGE_VERTEX && which != 0; /* all but its own array are storage buffers */
    switch (read_only ? 0 : below(c->m, 3)) {
    case 0: keep(c, INTEGER, gr_ir_array_load(c->ir, array, index)); break;
    case 1: gr_ir_array_store(c->ir, array, index, value); break;
    default:
        keep(c, INTEGER, gr_ir_array_atomic(c->ir, array, index, atomic, value, expected));
        c->shader->shares_atomics |= which != 0;
    }
}

static void image_access(coder *c) {
    gr_value coord[3], color[4];
    for (int i = 0; i < 3; i++) coord[i] = small_integer(c, i < 2 ? 15 : 3);
    for (int i = 0; i < 4; i++) color[i] = take(c, FLOAT);
    maker_storage_image(c->m);
    bool read_only = c->stage == GR_STAGE_VERTEX;
    if (!read_only && c->m->textures[c->m->storage_image].desc.format == GR_FORMAT_R32_UINT && one_in(c->m, 2)) {
        gr_atomic atomic = (gr_atomic)below(c->m, GR_ATOMIC_EXCHANGE + 1);
        keep(c, INTEGER, gr_ir_image_atomic(c->ir, 0, coord, atomic, color[0], 0));
        c->shader->shares_atomics = true;
    } else if (read_only || one_in(c->m, 3)) {
        gr_ir_image_load(c->ir, 0, coord, color);
        for (int i = 0; i < 4; i++) keep(c, FLOAT, color[i]);
    } else {
        gr_ir_image_store(c->ir, 0, coord, color);
    }
}

static void statement(coder *c);

/* A branch or a loop's body, whose result leaves through a variable. */
static void block(coder *c, gr_variable result) {
    uint32_t floats = c->counts[FLOAT], integers = c->counts[INTEGER];
    c->nesting++;
    keep(c, FLOAT, gr_ir_load(c->ir, result));
    for (uint32_t count = between(c->m, 1, 4); count--;) statement(c);
    gr_ir_store(c->ir, result, take(c, FLOAT));
    c->nesting--;
    c->counts[FLOAT] = floats;
    c->counts[INTEGER] = integers;
}

static void branch(coder *c, gr_variable result) {
    gr_ir_if(c->ir, condition(c, 1));
    block(c, result);
    if (one_in(c->m, 2)) {
        gr_ir_else(c->ir);
        block(c, result);
    }
    gr_ir_end_if(c->ir);
}

/* Up to three turns, a number that may differ between neighbours. */
static void loop(coder *c, gr_variable result) {
    gr_variable turns = gr_ir_variable(c->ir);
    gr_ir_store(c->ir, turns, one_in(c->m, 3) ? gr_ir_bits(c->ir, 2) : with_bits(c, GR_OP_AND, take(c, INTEGER), 3));
    gr_ir_loop(c->ir);
    gr_value left = gr_ir_load(c->ir, turns);
    gr_ir_break_if(c->ir, with_bits(c, GR_OP_IEQ, left, 0));
    gr_ir_store(c->ir, turns, with_bits(c, GR_OP_ISUB, left, 1));
    c->loops++;
    block(c, result);
    c->loops--;
    gr_ir_end_loop(c->ir);
}

static void statement(coder *c) {
    maker *m = c->m;
    if (c->nesting < MAX_NESTING && one_in(m, 9)) {
        gr_variable result = c->variables[below(m, VARIABLES)];
        (one_in(m, 3) ? loop : branch)(c, result);
        keep(c, FLOAT, gr_ir_load(c->ir, result));
    } else if (c->loops && one_in(m, 6)) {
        gr_value leaves = condition(c, 0.6f);
        (one_in(m, 2) ? gr_ir_break_if : gr_ir_continue_if)(c->ir, leaves);
    } else if (c->stage == GR_STAGE_FRAGMENT && one_in(m, 40))
        gr_ir_discard_if(c->ir, condition(c, 0.4f));
    else if (c->stage == GR_STAGE_COMPUTE && !c->nesting && one_in(m, 10))
        gr_ir_barrier(c->ir);
    else if (one_in(m, c->shader->uses_storage ? 4 : 20))
        array_access(c);
    else if (c->shader->uses_storage && one_in(m, 8))
        image_access(c);
    else if (one_in(m, 12))
        look_up(c);
    else if (one_in(m, 6))
        constant(c);
    else if (one_in(m, 6))
        sum_of_products(c);
    else if (one_in(m, 24))
        normalize(c);
    else if (one_in(m, 24))
        cross_lanes(c);
    else
        operation(c);
}

static void keep_both_ways(coder *c, gr_value integer) {
    keep(c, INTEGER, integer);
    keep(c, FLOAT, with_bits(c, GR_OP_MUL, gr_ir_op1(c->ir, GR_OP_I2F, integer), 0x3d9e0000)); /* by about 1/13 */
}

static void read_inputs(coder *c) {
    gr_ir *ir = c->ir;
    if (c->stage == GR_STAGE_COMPUTE) {
        for (uint32_t slot = GR_SLOT_GROUP_ID + 3; slot-- > GR_SLOT_LOCAL_ID;) keep_both_ways(c, gr_ir_input(ir, slot));
        return;
    }
    if (c->stage == GR_STAGE_VERTEX) {
        keep_both_ways(c, gr_ir_input(ir, GR_SLOT_INSTANCE_ID));
        keep_both_ways(c, gr_ir_input(ir, GR_SLOT_VERTEX_ID));
    } else {
        keep(c, INTEGER, gr_ir_input(ir, GR_SLOT_FRONT_FACING));
        for (uint32_t i = 0; i < 2; i++)
            keep_both_ways(c, gr_ir_op1(ir, GR_OP_F2I, gr_ir_input(ir, GR_SLOT_POSITION + i)));
        for (uint32_t i = 0; i < 4; i++)
            if (one_in(c->m, 2)) keep(c, FLOAT, gr_ir_input(ir, GR_SLOT_POSITION + i));
    }
    /* The last location is one that no vertex shader writes. */
    for (uint32_t slot = 4 * AT_COUNT; slot-- > 4 * AT_COLOR;) {
        if (slot >= 4 * AT_EXTRA && !one_in(c->m, 3)) continue;
        gr_interpolation mode = one_in(c->m, 3) ? (gr_interpolation)below(c->m, GR_INTERPOLATE_LINEAR_CENTROID + 1)
                                                : GR_INTERPOLATE_PERSPECTIVE;
        keep(c, FLOAT, c->stage == GR_STAGE_VERTEX ? gr_ir_input(ir, slot) : gr_ir_varying(ir, slot, mode));
    }
}

/* Mostly in [0, 1], and scaled first so that low bits reach an 8-bit target. */
static gr_value visible_value(coder *c) {
    gr_value value = take(c, FLOAT);
    if (one_in(c->m, 4)) return value;
    if (one_in(c->m, 3))
        value = gr_ir_op2(c->ir, GR_OP_ADD, value,
                          with_bits(c, GR_OP_MUL, gr_ir_op1(c->ir, GR_OP_I2F, small_integer(c, 255)), 0x3b800000));
    return gr_ir_op1(c->ir, GR_OP_FRACT,
                     gr_ir_op2(c->ir, GR_OP_MUL, value, gr_ir_float(c->ir, (float)PICK(c->m, 1, 1, 3, 4096))));
}

static void write_vertex_outputs(coder *c) {
    for (uint32_t slot = 4 * AT_COLOR; slot < 4 * AT_INSTANCE; slot++)
        if (one_in(c->m, 3)) gr_ir_output(c->ir, slot, visible_value(c));
    if (one_in(c->m, 3))
        gr_ir_output(c->ir, GR_SLOT_POINT_SIZE,
                     with_bits(c, GR_OP_MUL, gr_ir_op1(c->ir, GR_OP_FRACT, take(c, FLOAT)), 0x41000000)); /* by 8 */
    c->shader->gives_clip_distances = one_in(c->m, 2);
    for (uint32_t i = 0; i < GR_MAX_CLIP_PLANES && c->shader->gives_clip_distances; i++)
        gr_ir_output(c->ir, GR_SLOT_CLIP_DISTANCE + i,
                     with_bits(c, GR_OP_SUB, visible_value(c), 0x3d000000)); /* less 1/32 */
}

static void write_fragment_outputs(coder *c, const made_pass *pass) {
    for (uint32_t slot = 0, count = maker_color_count(c->m, pass); slot < 4 * count; slot++)
        if (!rarely(c->m, 30)) maker_output_color(c->ir, pass, slot, visible_value(c));
    if (one_in(c->m, 6)) gr_ir_output(c->ir, GR_SLOT_DEPTH, visible_value(c));
    if (one_in(c->m, 10)) gr_ir_output(c->ir, GR_SLOT_SAMPLE_MASK, take(c, INTEGER));
}

static void declare_memory(coder *c) {
    for (int i = 0; i < VARIABLES; i++) c->variables[i] = gr_ir_variable(c->ir);
    c->arrays[c->array_count++] = gr_ir_array(c->ir, ARRAY_WORDS, false);
    if (c->stage == GR_STAGE_COMPUTE) {
        uint32_t x = PICK(c->m, 1, 3, 8, 32), y = PICK(c->m, 1, 1, 5, 8), z = between(c->m, 1, 2);
        gr_ir_group_size(c->ir, x, y, z);
        c->arrays[c->array_count++] = gr_ir_array(c->ir, 4 * ARRAY_WORDS, true);
    }
    c->shader->uses_storage = c->stage == GR_STAGE_COMPUTE || rarely(c->m, c->stage == GR_STAGE_FRAGMENT ? 6 : 12);
    for (uint32_t slot = 0; slot < MAKER_SLOTS && c->shader->uses_storage; slot++)
        c->arrays[c->array_count++] = gr_ir_storage_buffer(c->ir, slot);
}

void maker_random_code(maker *m, gr_ir *ir, gr_stage stage, const made_pass *pass, made_shader *shader) {
    coder c = {.m = m, .ir = ir, .stage = stage, .shader = shader};
    shader->kind = "random";
    declare_memory(&c);
    read_inputs(&c);
    for (uint32_t count = between(m, 3, 20); count--;) statement(&c);
    if (stage == GR_STAGE_VERTEX) write_vertex_outputs(&c);
    if (stage == GR_STAGE_FRAGMENT) write_fragment_outputs(&c, pass);
    if (stage == GR_STAGE_COMPUTE) {
        gr_value index = small_integer(&c, STORAGE_WORDS - 1);
        gr_ir_array_atomic(ir, c.arrays[c.array_count - 1], index, GR_ATOMIC_ADD, take(&c, FLOAT), 0);
    }
}
