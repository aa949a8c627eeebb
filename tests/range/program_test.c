/* Shaders on ranges: the oracle's results lie within them, and they are no wider than they need be. */
#include "range/program.h"
#include "shader/harness.h"

#include <math.h>
#include <stdlib.h>

/* The low ends are in one bench, which has the memory too, and the high ends in another. */
typedef struct ranges {
    bench low, high;
    uint32_t reasons[GR_BATCH];
} ranges;

static gr_range_program *compile_ranges(const gr_ir *ir, gr_isa isa) {
    gr_range_program *program = NULL;
    gr_error error;
    if (gr_range_program_create(code_of(ir), isa, &program, &error) != GR_OK) cr_assert_fail("%s", error.message);
    return program;
}

/* With every texture slot empty. */
static void run_ranges(const gr_range_program *program, ranges *r) {
    bench_bindings memory;
    bind_bench(&r->low, &memory);
    void *uniforms = rubbish(gr_range_program_bound_bytes(program, memory.blocks, 2));
    gr_range_program_bind(program, memory.blocks, 2, uniforms);
    gr_range_view *view = rubbish(gr_range_view_bytes());
    gr_range_view_init(view, NULL, &(gr_texture_binding){0}, GR_ISA_SCALAR);
    const gr_range_view *textures[] = {view};
    uint32_t *workspace = rubbish(program->workspace_bytes), bytes = 4 * r->low.lanes;
    bench *ends[] = {&r->low, &r->high};
    for (int end = 0; end < 2; end++)
        for (const gr_port *port = program->inputs; port < program->inputs + program->input_count; port++)
            memcpy(workspace + port->offset + end * GR_BATCH, ends[end]->inputs[port->slot % LANE_SLOTS], bytes);
    for (const gr_port *port = program->inputs; port < program->inputs + program->input_count; port++)
        for (uint32_t lane = 0; port->slot == GR_SLOT_HELPER && lane < r->low.lanes; lane++)
            workspace[port->offset + lane] = workspace[port->offset + GR_BATCH + lane] =
                (r->low.live[lane / 4] >> lane % 4 & 1) - 1u;
    gr_range_program_run(&(gr_range_bound){program, uniforms, textures, memory.buffers, memory.images}, workspace,
                         r->low.lanes);
    for (int end = 0; end < 2; end++) {
        for (const gr_port *port = program->outputs; port < program->outputs + program->output_count; port++)
            memcpy(ends[end]->outputs[port->slot], workspace + port->offset + end * GR_BATCH, bytes);
        if (program->info.discards)
            memcpy(ends[end]->discarded, workspace + program->discard_offset + end * GR_BATCH, bytes);
    }
    memcpy(r->reasons, workspace + program->reasons_offset, bytes);
    free(workspace);
    free(view);
    free(uniforms);
}

static void run_once(const gr_ir *ir, gr_isa isa, ranges *r) {
    gr_range_program *program = compile_ranges(ir, isa);
    run_ranges(program, r);
    gr_range_program_destroy(program);
}

static bool holds(uint32_t low, uint32_t high, uint32_t word) {
    return gr_word_rank(low) <= gr_word_rank(word) && gr_word_rank(word) <= gr_word_rank(high);
}

static uint32_t word_at(int64_t rank) {
    return (uint32_t)gr_word_rank((uint32_t)(rank < INT32_MIN ? INT32_MIN : rank > INT32_MAX ? INT32_MAX : rank));
}

static gr_word_range range_around(rng *r, uint32_t word, uint32_t inexact_one_in) {
    if (!rng_one_in(r, inexact_one_in)) return (gr_word_range){word, word};
    uint32_t other = awkward_bits(r), reach = 1u << rng_below(r, 25), below = rng_below(r, reach + 1);
    if (rng_one_in(r, 6)) return gr_word_unite((gr_word_range){word, word}, (gr_word_range){other, other});
    return (gr_word_range){word_at((int64_t)gr_word_rank(word) - below),
                           word_at((int64_t)gr_word_rank(word) - below + reach)};
}

static uint32_t word_within(rng *r, uint32_t low, uint32_t high) {
    if (low == high) return low;
    uint32_t how = rng_below(r, 4), special = awkward_bits(r);
    if (how < 2) return how ? low : high;
    if (how == 2 && holds(low, high, special)) return special;
    return word_at((int64_t)gr_word_rank(low) +
                   rng_below(r, (uint32_t)gr_word_rank(high) - (uint32_t)gr_word_rank(low)));
}

static void random_ranges(rng *r, gr_stage stage, uint32_t inexact_one_in, ranges *all) {
    random_bench(r, stage, &all->low);
    memset(all->high.outputs, 0, sizeof all->high.outputs);
    memset(all->high.discarded, 0, sizeof all->high.discarded);
    for (int slot = 0; slot < LANE_SLOTS; slot++)
        for (uint32_t lane = 0; lane < all->low.lanes; lane++) {
            gr_word_range range = range_around(r, all->low.inputs[slot][lane], inexact_one_in);
            all->low.inputs[slot][lane] = range.low;
            all->high.inputs[slot][lane] = range.high;
        }
}

static void expect_oracle_within(rng *r, const gr_program *oracle, const ranges *all, const char *what, uint32_t seed) {
    static bench b;
    static gr_view empty;
    gr_view_init(&empty, NULL, &(gr_texture_binding){0}, GR_ISA_SCALAR);
    b = all->low;
    b.view = &empty;
    const bench *low = &all->low, *high = &all->high;
    for (int slot = 0; slot < LANE_SLOTS; slot++)
        for (uint32_t lane = 0; lane < b.lanes; lane++)
            b.inputs[slot][lane] = word_within(r, low->inputs[slot][lane], high->inputs[slot][lane]);
    run_program(oracle, &b);
    for (uint32_t lane = 0; lane < b.lanes; lane++) {
        if (!holds(low->discarded[lane], high->discarded[lane], b.discarded[lane]))
            cr_assert_fail("%s, seed %u, lane %u: the discard is outside its range", what, seed, lane);
        for (int slot = 0; slot < LANE_SLOTS; slot++)
            if (!holds(low->outputs[slot][lane], high->outputs[slot][lane], b.outputs[slot][lane]))
                cr_assert_fail("%s, seed %u, lane %u: output %d is %08x, outside %08x to %08x; the first inputs are "
                               "%08x (%08x to %08x), %08x (%08x to %08x), %08x (%08x to %08x)",
                               what, seed, lane, slot, b.outputs[slot][lane], low->outputs[slot][lane],
                               high->outputs[slot][lane], b.inputs[0][lane], low->inputs[0][lane],
                               high->inputs[0][lane], b.inputs[1][lane], low->inputs[1][lane], high->inputs[1][lane],
                               b.inputs[2][lane], low->inputs[2][lane], high->inputs[2][lane]);
    }
}

static void check_shader(rng *r, gr_ir *ir, uint32_t inexact_one_in, const char *what, uint32_t seed) {
    static ranges first, other;
    gr_program *oracle = compile(code_of(ir), GR_ISA_SCALAR);
    random_ranges(r, oracle->info.stage, inexact_one_in, &first);
    run_once(ir, GR_ISA_SCALAR, &first);
    for (int i = 0; i < 4; i++) expect_oracle_within(r, oracle, &first, what, seed);
    EACH_ISA(isa) {
        if (isa == GR_ISA_SCALAR) continue;
        other = first;
        run_once(ir, isa, &other);
        if (memcmp(&other, &first, sizeof first) != 0)
            cr_assert_fail("%s, seed %u differs on %s", what, seed, gr_isa_name(isa));
    }
    gr_program_destroy(oracle);
    gr_ir_destroy(ir);
}

Test(program, the_oracle_lies_within_random_shaders) {
    for (uint32_t seed = 0; seed < shader_seeds(300); seed++) {
        rng r = {seed};
        check_shader(&r, random_shader(&r, seed % 5 ? GR_STAGE_FRAGMENT : GR_STAGE_VERTEX), 1 + seed % 4 * 4,
                     "a random shader", seed);
    }
}

static gr_value op2(gr_ir *ir, gr_op op, gr_value a, gr_value b) { return gr_ir_op2(ir, op, a, b); }

static gr_value dot(gr_ir *ir, const gr_value a[3], const gr_value b[3]) {
    gr_value sum = op2(ir, GR_OP_MUL, a[0], b[0]);
    for (int i = 1; i < 3; i++) sum = gr_ir_op3(ir, GR_OP_FMA, a[i], b[i], sum);
    return sum;
}

/* Each shape takes the first three inputs. */
typedef gr_value shape(gr_ir *ir, const gr_value v[3]);

static gr_value square(gr_ir *ir, const gr_value v[3]) { return op2(ir, GR_OP_MUL, v[0], v[0]); }
static gr_value length2(gr_ir *ir, const gr_value v[3]) { return dot(ir, v, v); }
static gr_value unit(gr_ir *ir, const gr_value v[3]) {
    return op2(ir, GR_OP_MUL, v[0], gr_ir_op1(ir, GR_OP_RSQRT, dot(ir, v, v)));
}
static gr_value fraction(gr_ir *ir, const gr_value v[3]) {
    return op2(ir, GR_OP_SUB, v[0], gr_ir_op1(ir, GR_OP_FLOOR, v[0]));
}
static gr_value lerp(gr_ir *ir, const gr_value v[3]) {
    return gr_ir_op3(ir, GR_OP_FMA, v[2], op2(ir, GR_OP_SUB, v[1], v[0]), v[0]);
}
static gr_value lerp_unfused(gr_ir *ir, const gr_value v[3]) {
    return op2(ir, GR_OP_ADD, op2(ir, GR_OP_MUL, v[2], op2(ir, GR_OP_SUB, v[1], v[0])), v[0]);
}
static gr_value masked(gr_ir *ir, const gr_value v[3]) {
    return op2(ir, GR_OP_AND, op2(ir, GR_OP_LT, v[0], v[1]), v[2]);
}
static gr_value floor_of_sum(gr_ir *ir, const gr_value v[3]) {
    return gr_ir_op1(ir, GR_OP_FLOOR, gr_ir_op3(ir, GR_OP_FMA, v[0], v[1], v[2]));
}
static gr_value through_half(gr_ir *ir, const gr_value v[3]) {
    return gr_ir_op1(ir, GR_OP_H2F, gr_ir_op1(ir, GR_OP_F2H, v[0]));
}
/* Packs two halves, and subtracts the upper from the lower. */
static gr_value packed_halves(gr_ir *ir, const gr_value v[3]) {
    gr_value sixteen = gr_ir_bits(ir, 16), upper = op2(ir, GR_OP_SHL, gr_ir_op1(ir, GR_OP_F2H, v[1]), sixteen);
    gr_value word = op2(ir, GR_OP_OR, gr_ir_op1(ir, GR_OP_F2H, v[0]), upper);
    gr_value second = gr_ir_op1(ir, GR_OP_H2F, op2(ir, GR_OP_SHR, word, sixteen));
    return op2(ir, GR_OP_SUB, gr_ir_op1(ir, GR_OP_H2F, word), second);
}
static gr_value indexed(gr_ir *ir, const gr_value v[3]) {
    return gr_ir_uniform_at(ir, 0, 1, gr_ir_op1(ir, GR_OP_F2I, v[0]));
}

static gr_value copy_sign(gr_ir *ir, const gr_value v[3]) {
    gr_value sign = op2(ir, GR_OP_AND, v[1], gr_ir_bits(ir, 0x80000000));
    return op2(ir, GR_OP_OR, op2(ir, GR_OP_AND, v[0], gr_ir_bits(ir, 0x7fffffff)), sign);
}

/* The highlight, of power 32, of a light along (0.6, 0, 0.8). */
static gr_value specular(gr_ir *ir, const gr_value v[3]) {
    gr_value scale = gr_ir_op1(ir, GR_OP_RSQRT, dot(ir, v, v)), normal[3], light[3];
    for (int i = 0; i < 3; i++) {
        normal[i] = op2(ir, GR_OP_MUL, v[i], scale);
        light[i] = gr_ir_float(ir, (float[]){0.6f, 0, 0.8f}[i]);
    }
    gr_value log = gr_ir_op1(ir, GR_OP_LOG2, gr_ir_op1(ir, GR_OP_SATURATE, dot(ir, normal, light)));
    return gr_ir_op1(ir, GR_OP_EXP2, op2(ir, GR_OP_MUL, log, gr_ir_float(ir, 32)));
}

/* Counts up to the first input, or to ten if the second is positive. Turns below the third are skipped. */
static gr_value count_up(gr_ir *ir, const gr_value v[3]) {
    gr_variable count = gr_ir_variable(ir);
    gr_value limited = op2(ir, GR_OP_LT, gr_ir_float(ir, 0), v[1]);
    gr_ir_loop(ir);
    gr_value now = gr_ir_load(ir, count);
    gr_ir_break_if(ir, op2(ir, GR_OP_AND, limited, op2(ir, GR_OP_EQ, now, gr_ir_float(ir, 10))));
    gr_ir_if(ir, op2(ir, GR_OP_LE, v[2], now));
    gr_ir_break_if(ir, op2(ir, GR_OP_LE, v[0], now));
    gr_ir_end_if(ir);
    gr_ir_store(ir, count, op2(ir, GR_OP_ADD, now, gr_ir_float(ir, 1)));
    gr_ir_continue_if(ir, op2(ir, GR_OP_LT, now, v[2]));
    gr_ir_end_loop(ir);
    return gr_ir_load(ir, count);
}

/* Counts to four as predicated code does, skipping the rest of a turn while the count is below the first input. */
static gr_value count_predicated(gr_ir *ir, const gr_value v[3]) {
    gr_variable count = gr_ir_variable(ir);
    gr_value one = gr_ir_float(ir, 1);
    gr_ir_loop(ir);
    gr_value now = gr_ir_load(ir, count), skips = op2(ir, GR_OP_LT, now, v[0]);
    gr_ir_break_if(ir, op2(ir, GR_OP_EQ, now, gr_ir_float(ir, 4)));
    gr_ir_store(ir, count, gr_ir_op3(ir, GR_OP_SELECT, skips, op2(ir, GR_OP_ADD, now, one), now));
    gr_ir_continue_if(ir, skips);
    gr_ir_store(ir, count, op2(ir, GR_OP_ADD, gr_ir_load(ir, count), one));
    gr_ir_end_loop(ir);
    return gr_ir_load(ir, count);
}

static gr_ir *shader_of(shape *make, gr_op op) {
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    gr_value v[3];
    for (uint32_t i = 0; i < 3; i++) v[i] = gr_ir_input(ir, i);
    uint32_t args = gr_opcode_find(op)->args;
    gr_ir_output(ir, 0,
                 make        ? make(ir, v)
                 : args == 1 ? gr_ir_op1(ir, op, v[0])
                 : args == 2 ? op2(ir, op, v[0], v[1])
                             : gr_ir_op3(ir, op, v[0], v[1], v[2]));
    return ir;
}

Test(program, the_oracle_lies_within_each_operation) {
    static shape *const shapes[] = {square, length2,      unit,          fraction,  lerp,     lerp_unfused,
                                    masked, through_half, packed_halves, copy_sign, specular, count_predicated};
    for (uint32_t seed = 0; seed < shader_seeds(1500); seed++) {
        rng r = {seed};
        uint32_t op = seed % (GR_OP_COUNT + GR_COUNT_OF(shapes));
        bool plain = op < GR_OP_COUNT;
        check_shader(&r, plain ? shader_of(NULL, op) : shader_of(shapes[op - GR_OP_COUNT], 0), 1 + seed % 2,
                     plain ? gr_opcode_find(op)->name : "a shape", seed);
    }
}

enum { SHADING = GR_REASON_SHADING, DECIDED = SHADING | GR_REASON_DECISION };

/* Each row states the true range. Each end must be at it, or outside it by no more than `slack`. */
Test(program, ranges_are_tight) {
    static const struct {
        shape *make;
        gr_op op;
        float inputs[3][2];
        double low, high, slack;
        uint32_t reasons;
    } cases[] = {
        {floor_of_sum, 0, {{0.5f, 0.5f}, {3, 3}, {0.5f, 0.5f}}, 2, 2, 0, 0},
        {floor_of_sum, 0, {{0.1f, 0.1f}, {10, 10}, {1, 1}}, 1, 2, 0, SHADING},
        {NULL, GR_OP_DIV, {{3, 3}, {4, 4}}, 0.75, 0.75, 0, 0},
        {NULL, GR_OP_DIV, {{6, 6}, {3, 3}}, 2 - 0x1p-22 * 2.5, 2 + 0x1p-22 * 2.5, 2e-6, SHADING},
        {NULL, GR_OP_SIN, {{0.5f, 0.5f}}, 0.4794255 - 0.0008, 0.4794255 + 0.0008, 1e-6, SHADING},
        {NULL, GR_OP_SATURATE, {{1.5f, 7}}, 1, 1, 0, 0},
        {NULL, GR_OP_MUL_ZERO, {{0, 0}, {1, INFINITY}}, 0, 0, 0, SHADING},
        {NULL, GR_OP_CEIL, {{1e-40f, 1e-40f}}, 0, 1, 0, SHADING},
        {square, 0, {{-1, 2}}, 0, 4, 2e-6, SHADING},
        {length2, 0, {{-1, 1}, {-2, 1}, {3, 3}}, 9, 14, 2e-5, SHADING},
        {unit, 0, {{0.99f, 1.01f}}, 1, 1, 1e-3, SHADING},
        {fraction, 0, {{2.25f, 2.5f}}, 0.25, 0.5, 0, SHADING},
        {fraction, 0, {{2.5f, 3.25f}}, 0, 1, 0, SHADING},
        {lerp, 0, {{0, 1}, {2, 2}, {0.75f, 0.75f}}, 1.5, 1.75, 1e-5, SHADING},
        {lerp_unfused, 0, {{0, 1}, {2, 2}, {0.75f, 0.75f}}, 1.5, 1.75, 1e-5, SHADING},
        {masked, 0, {{0, 2}, {1, 1}, {-3, -2}}, -3, 0, 0, DECIDED},
        {copy_sign, 0, {{-3, -2}, {-5, -1}}, -3, -2, 0, SHADING},
        {through_half, 0, {{-0.25f, 0.5f}}, -0.25, 0.5, 0, SHADING},
        {packed_halves, 0, {{-0.25f, 0.5f}, {-2, -1}}, 0.75, 2.5, 1e-6, SHADING},
        {indexed, 0, {{1.5f, 3.5f}}, 20, 40, 0, SHADING},
        {specular, 0, {{0.7999f, 0.8001f}, {-1e-4f, 1e-4f}, {0.5999f, 0.6001f}}, 0.27048, 0.27116, 1e-3, SHADING},
        {specular, 0, {{-0.81f, -0.79f}, {0, 0}, {0.1f, 0.2f}}, 0, 0, 0, 0},
        {count_predicated, 0, {{0, 9}}, 4, 4, 0, 0},
        {count_up, 0, {{2.5f, 5.5f}}, 3, 6, 0, DECIDED},
        {count_up, 0, {{2.5f, 1e9f}, {1, 1}, {1.5f, 4.5f}}, 3, 10, 0, DECIDED},
    };
    static ranges r = {.low = {.lanes = 4}};
    for (int i = 0; i < BLOCK_WORDS; i++) r.low.uniforms[i] = gr_float_bits(10.0f * i);
    for (size_t n = 0; n < GR_COUNT_OF(cases); n++) {
        for (int i = 0; i < 3 * 4; i++) {
            r.low.inputs[i / 4][i % 4] = gr_float_bits(cases[n].inputs[i / 4][0]);
            r.high.inputs[i / 4][i % 4] = gr_float_bits(cases[n].inputs[i / 4][1]);
        }
        gr_ir *ir = shader_of(cases[n].make, cases[n].op);
        run_once(ir, GR_ISA_SCALAR, &r);
        gr_ir_destroy(ir);
        double low = gr_bits_float(r.low.outputs[0][0]), high = gr_bits_float(r.high.outputs[0][0]);
        cr_expect(low <= cases[n].low && low >= cases[n].low - cases[n].slack && high >= cases[n].high &&
                      high <= cases[n].high + cases[n].slack && r.reasons[0] == cases[n].reasons,
                  "case %zu gives %.9g to %.9g, for reasons %#x", n, low, high, r.reasons[0]);
    }
}

Test(program, a_loop_with_no_certain_end_is_unbounded_in_its_quad_alone) {
    static ranges r = {.low = {.lanes = 8}};
    for (int lane = 0; lane < 8; lane++) r.low.inputs[0][lane] = r.high.inputs[0][lane] = gr_float_bits(3);
    r.high.inputs[0][5] = gr_float_bits(INFINITY);
    gr_ir *ir = shader_of(count_up, 0);
    run_once(ir, GR_ISA_SCALAR, &r);
    gr_ir_destroy(ir);
    cr_assert(r.reasons[5] & GR_REASON_UNBOUNDED);
    cr_assert(r.low.outputs[0][5] == GR_RANGE_LOWEST && r.high.outputs[0][5] == GR_RANGE_HIGHEST);
    cr_assert(r.reasons[3] == 0 && r.low.outputs[0][3] == gr_float_bits(3) && r.high.outputs[0][3] == gr_float_bits(3));
}
