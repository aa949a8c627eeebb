/* Control flow against an interpreter that keeps a warp's stack as the hardware does; then warps, and varyings. */
#include "support.h"

#include "base/util.h"
#include "support/rig.h"

#include <stdlib.h>

enum { BRA = 0xe240, CAL = 0xe260, SSY = 0xe290, PBK = 0xe2a0, PCNT = 0xe2b0, BRX = 0xe250 };
enum { EXIT = 0xe300, RET = 0xe320, KIL = 0xe330, BRK = 0xe340, CONT = 0xe350, SYNC = 0xf0f8 };
enum { MIX = 1, TEST, SPEND, VOTE }; /* a few instructions each */
enum { PT = GR_SM_TRUE, RZ = GR_SM_ZERO, MAX_ITEMS = 2048 };

#define ADD(d, a, k) (SM_OP(0x1c00) | (d) | SM_AT(a, 8) | SM_AT((uint32_t)(k), 20))
#define JUMP(op, from, to) (SM_OP(op) | 15 | SM_AT((sm_offset(to) - sm_offset(from) - 8) & 0xffffff, 20))
#define PUSH(op, from, to) (JUMP(op, from, to) & ~(SM_ALWAYS | 15))
#define S2R(d, number) (SM_OP(0xf0c8) | (d) | SM_AT(number, 20))

/* R0 is a hash of the path, and R1 the fuel. P0 is a bit of the hash while fuel lasts, and P1 holds once it is gone. */
typedef struct item {
    uint32_t op, predicate, value; /* a target, or a constant */
} item;

typedef struct script {
    item items[MAX_ITEMS];
    uint32_t count;
    rng random;
} script;

static uint32_t put(script *s, uint32_t op, uint32_t predicate, uint32_t value) {
    s->items[s->count] = (item){op, predicate, value};
    return s->count++;
}

static void put_test(script *s) {
    put(s, MIX, PT, rng_bits(&s->random));
    put(s, TEST, PT, 1u << (8 + rng_below(&s->random, 20)));
}

static uint32_t encode_item(item it, uint32_t at, const uint32_t *starts, uint64_t *code) {
    switch (it.op) {
    case MIX: code[at++] = SM_OP(0x5c18) | SM_AT(5, 39), code[at++] = ADD(0, 0, it.value); break;
    case TEST:
        code[at++] = SM_OP(0x0400) | 2 | SM_AT(it.value, 20);
        code[at++] = SM_OP(0x366b) | PT | SM_AT(2, 8) | SM_AT(8 + 1, 39);
        break;
    case SPEND:
        code[at++] = ADD(1, 1, -1);
        code[at++] = SM_OP(0x3663) | PT | SM_AT(1, 3) | SM_AT(1, 8) | SM_AT(PT, 39);
        break;
    case VOTE:
        code[at++] = SM_OP(0x50d9) | 2 | SM_AT(PT, 39) | SM_AT(PT, 45);
        code[at++] = SM_OP(0x5c10) | SM_AT(2, 20);
        break;
    case BRA: code[at] = sm_if(it.predicate, false, JUMP(BRA, at, starts[it.value])), at++; break;
    case CAL:
    case SSY:
    case PBK:
    case PCNT: code[at] = PUSH(it.op, at, starts[it.value]), at++; break;
    default: code[at++] = sm_if(it.predicate, false, SM_OP(it.op) | 15);
    }
    return at;
}

static uint32_t encode(const script *s, uint64_t *code) {
    uint32_t starts[MAX_ITEMS + 1] = {0};
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t i = 0; i < s->count; i++) starts[i + 1] = encode_item(s->items[i], starts[i], starts, code);
    return starts[s->count];
}

static void compute(item it, sm_lane *lane, uint32_t active) {
    if (it.op == MIX) lane->r[0] = lane->r[0] * 33 + it.value;
    if (it.op == TEST) lane->p = (lane->p & 2) | ((lane->r[0] & it.value) && !(lane->p & 2));
    if (it.op == SPEND) lane->p = (lane->p & 1) | ((int32_t)--lane->r[1] < 0) << 1;
    if (it.op == VOTE) lane->r[0] += active;
}

static void interpret(const script *s, sm_lane *lanes) {
    struct entry {
        uint32_t popper, target, mask;
    } stack[256];
    uint32_t depth = 0, active = UINT32_MAX, at = 0;
    while (active || depth) {
        if (!active) {
            active = stack[--depth].mask, at = stack[depth].target;
            continue;
        }
        item it = s->items[at++];
        uint32_t chosen = 0;
        GR_EACH_BIT(i, active) chosen |= (uint32_t)(it.predicate == PT || (lanes[i].p >> it.predicate & 1)) << i;
        if (it.op <= VOTE) {
            GR_EACH_BIT(i, active) compute(it, &lanes[i], active);
        } else if (it.op == BRA) {
            if (chosen && chosen != active) stack[depth++] = (struct entry){0, at, active & ~chosen};
            if (chosen) active = chosen, at = it.value;
        } else if (it.op == CAL) {
            stack[depth++] = (struct entry){RET, at, active}, at = it.value;
        } else if (it.op == SSY || it.op == PBK || it.op == PCNT) {
            stack[depth++] = (struct entry){it.op == SSY ? SYNC : it.op == PBK ? BRK : CONT, it.value, active};
        } else {
            for (uint32_t d = depth; d && stack[d - 1].popper != it.op; d--) stack[d - 1].mask &= ~chosen;
            active &= ~chosen;
        }
    }
}

static void check(script *s, gr_context *context, uint32_t seed) {
    static uint64_t code[2 * MAX_ITEMS];
    sm_lane lanes[32] = {0}, expected[32];
    put(s, EXIT, PT, 0);
    for (uint32_t i = 0; i < 32; i++) lanes[i].r[0] = rng_bits(&s->random), lanes[i].r[1] = 10 + i;
    memcpy(expected, lanes, sizeof lanes);
    interpret(s, expected);
    sm_program program = {.code = code, .count = encode(s, code), .context = context, .group_size = 32};
    RIG_ASSERT(sm_try(&program, lanes, 32) == GR_OK, "seed %u: %s", seed, program.error.message);
    for (uint32_t i = 0; i < 32; i++)
        RIG_ASSERT(!memcmp(lanes[i].r, expected[i].r, 8), "seed %u: lane %u took another path", seed, i);
}

static void put_statements(script *s, uint32_t depth, bool in_loop);

static void put_if(script *s, uint32_t depth, bool in_loop) {
    put_test(s);
    uint32_t push = put(s, SSY, PT, 0), branch = put(s, BRA, 0, 0);
    put_statements(s, depth, in_loop);
    static const uint32_t ends[] = {SYNC, SYNC, SYNC, RET, EXIT, BRK, BRK, CONT};
    put(s, ends[rng_below(&s->random, in_loop ? 8 : 5)], PT, 0);
    s->items[branch].value = s->count;
    put_statements(s, depth, in_loop);
    s->items[push].value = put(s, SYNC, PT, 0) + 1;
}

static void put_loop(script *s, uint32_t depth) {
    uint32_t push = put(s, PBK, PT, 0);
    put(s, PCNT, PT, push + 1);
    put(s, SPEND, PT, 0);
    put(s, BRK, 1, 0);
    put_statements(s, depth, true);
    put_test(s);
    put(s, BRK, 0, 0);
    s->items[push].value = put(s, CONT, PT, 0) + 1;
}

static void put_call(script *s, uint32_t depth) {
    uint32_t call = put(s, CAL, PT, s->count + 4);
    put(s, VOTE, PT, 0);
    put(s, CAL, PT, call + 4);
    put(s, BRA, PT, 0);
    put_statements(s, depth, false);
    s->items[call + 3].value = put(s, RET, PT, 0) + 1;
}

static void put_statements(script *s, uint32_t depth, bool in_loop) {
    for (uint32_t n = rng_below(&s->random, 3); n--;) {
        uint32_t kind = depth && s->count < 200 ? rng_below(&s->random, 7) : 6;
        if (kind < 3) put_if(s, depth - 1, in_loop);
        if (kind == 3 || kind == 4) put_loop(s, depth - 1);
        if (kind == 5) put_call(s, depth - 1);
        if (kind == 6 || rng_one_in(&s->random, 2)) put(s, VOTE, PT, 0);
    }
}

/* Each block has five items. Only a lane with fuel goes back. */
static void put_graph(script *s, uint32_t blocks) {
    for (uint32_t b = 0; b < blocks; b++) {
        put(s, SPEND, PT, 0);
        put_test(s);
        put(s, BRA, 0, 5 * rng_below(&s->random, blocks + 1));
        uint32_t ahead = 1 + rng_below(&s->random, gr_min_u32(blocks - b, 3));
        put(s, BRA, PT, 5 * (b + ahead));
    }
}

static uint32_t seed_count(void) {
    return getenv("MAXWELL_SEEDS") ? (uint32_t)strtoul(getenv("MAXWELL_SEEDS"), NULL, 10) : 150;
}

PATH_TEST(maxwell_flow, random_programs_match_the_interpreter) {
    gr_context *context;
    cr_assert_eq(gr_context_create(&(gr_context_desc){.threads = 1, .isa = isa}, &context, NULL), GR_OK);
    for (uint32_t seed = 0; seed < seed_count(); seed++) {
        script s = {.random = {seed}};
        if (seed % 2)
            put_graph(&s, seed % 50 == 1 ? 150 : 1 + seed % 23);
        else
            while (s.count < 30) put_statements(&s, 4, false);
        check(&s, context, seed);
    }
    script deep = {.random = {1}}; /* each exit would nest the rest, far past the IR's limit */
    for (uint32_t i = 0; i < 200; i++) put(&deep, SPEND, PT, 0), put_test(&deep), put(&deep, EXIT, 1, 0);
    check(&deep, context, 0);
    gr_context_destroy(context);
}

Test(maxwell_flow, faults_are_named_only_if_reached) {
    const struct {
        uint64_t code[2];
        gr_status status;
        const char *message;
    } cases[] = {
        {{SM_EXIT, ~0ull}, GR_OK, ""},
        {{JUMP(BRA, 0, 2), ~0ull}, GR_OK, ""},
        {{sm_if(0, true, SM_EXIT), ~0ull}, GR_ERR_UNSUPPORTED, "0x0010 (0xffffffffffffffff): unknown opcode"},
        {{JUMP(BRA, 0, 0)}, GR_ERR_LIMIT, ""},
        {{PUSH(SSY, 0, 2), JUMP(BRA, 1, 0)}, GR_ERR_LIMIT, ""},
        {{PUSH(CAL, 0, 0)}, GR_ERR_UNSUPPORTED, "recursion"},
        {{SM_OP(SYNC) | 15}, GR_ERR_INVALID, "SYNC at offset 0x0008"},
        {{JUMP(BRA, 0, 50)}, GR_ERR_INVALID, "no instruction"},
        {{JUMP(BRX, 0, 1)}, GR_ERR_UNSUPPORTED, "table"},
        {{S2R(0, 0xf0), SM_EXIT}, GR_ERR_UNSUPPORTED, "0xf0 is not"},
        {{SM_OP(KIL) | 15, SM_EXIT}, GR_ERR_UNSUPPORTED, "only a fragment shader"},
    };
    for (size_t i = 0; i < GR_COUNT_OF(cases); i++) {
        sm_program program = {.code = cases[i].code, .count = 2, .group_size = 1};
        cr_assert_eq(sm_try(&program, &(sm_lane){0}, 1), cases[i].status, "%zu: %s", i, program.error.message);
        cr_assert(strstr(program.error.message, cases[i].message), "%zu: %s", i, program.error.message);
    }
}

Test(maxwell_flow, a_table_chooses_the_target) {
    const uint32_t table[] = {sm_offset(6), sm_offset(4), sm_offset(5), 0};
    sm_program program = {SM_CODE(SM_OP(0x3820) | SM_AT(2, 20) | SM_AT(PT, 39), /* IMNMX.U32 R0, R0, 2 */
                                  SM_OP(0x3848) | SM_AT(2, 20),                 /* SHL R0, R0, 2 */
                                  SM_OP(0xef94) | SM_AT(1, 36),                 /* LDC R0, c[1][R0] */
                                  SM_OP(BRX) | 15 | SM_AT(-(sm_offset(3) + 8) & 0xffffff, 20), ADD(1, 1, 100),
                                  ADD(1, 1, 10), ADD(1, 1, 1)),
                          .banks[1] = {table, sizeof table}};
    sm_lane lanes[] = {{.r = {0}}, {.r = {1}}, {.r = {2}}, {.r = {900}}};
    sm_run(&program, lanes, 4);
    const uint32_t expected[] = {1, 111, 11, 11};
    for (int i = 0; i < 4; i++) cr_assert_eq(lanes[i].r[1], expected[i]);

    program.code = (const uint64_t[]){program.code[0], ADD(0, 0, 12),   program.code[2], program.code[3],
                                      program.code[4], program.code[5], program.code[6]};
    cr_assert_eq(sm_try(&program, &(sm_lane){0}, 1), GR_ERR_CORRUPT);
    cr_assert(strstr(program.error.message, "not in its table"), "%s", program.error.message);
}

#define ABSOLUTE(op, to) (SM_AT(op, 48) | SM_AT(sm_offset(to), 20))
#define POP(op) (SM_OP(op) | 15)

/* Each ADD leaves a digit in R1. P0 holds in the second lane only. */
Test(maxwell_flow, rare_jumps) {
    enum { JMP = 0xe210, JCAL = 0xe220, PEXIT = 0xe230, PRET = 0xe270, PLONGJMP = 0xe280, LONGJMP = 0xe310 };
    const struct {
        uint64_t code[5];
        uint32_t sums[2];
    } cases[] = {
        {{ABSOLUTE(JMP, 3) | 15, ADD(1, 1, 1), ADD(1, 1, 10), ADD(1, 1, 100), SM_EXIT}, {111, 100}},
        {{ABSOLUTE(JCAL, 3), ADD(1, 1, 1), SM_EXIT, ADD(1, 1, 10), POP(RET)}, {11, 11}},
        {{PUSH(PRET, 0, 4), sm_if(0, false, POP(RET)), ADD(1, 1, 1), POP(RET), ADD(1, 1, 10)}, {11, 10}},
        {{PUSH(PEXIT, 0, 4), sm_if(0, false, SM_EXIT), ADD(1, 1, 1), SM_EXIT, ADD(1, 1, 10)}, {11, 10}},
        {{PUSH(PLONGJMP, 0, 4), PUSH(SSY, 1, 3), POP(LONGJMP), ADD(1, 1, 1), ADD(1, 1, 10)}, {10, 10}},
    };
    for (size_t i = 0; i < GR_COUNT_OF(cases); i++) {
        sm_lane lanes[] = {{.p = 0}, {.p = 1}};
        sm_run(&(sm_program){.code = cases[i].code, .count = 5}, lanes, 2);
        for (int k = 0; k < 2; k++) cr_assert_eq(lanes[k].r[1], cases[i].sums[k], "case %zu, lane %d", i, k);
    }
}

/* As ptxas encodes them. */
#define BAR(mode, number, count) (0xf0a8180000070000 | SM_AT(mode, 32) | SM_AT(number, 8) | SM_AT(count, 20))
#define B2R(d, p) (0xf0b800010007ff00 | (d) | SM_AT(p, 45))
enum { BAR_SYNC = 0x380, BAR_ARV = 0x381, BAR_POPC = 0x02, BAR_AND = 0x0a, BAR_OR = 0x12 };

/* P0 holds in 0, 40 and 96 of the 96 lanes of three groups. */
PATH_TEST(maxwell_flow, barriers_reduce_and_count) {
    static sm_lane lanes[3 * 96];
    static const uint32_t ayes[] = {0, 40, 96};
    for (uint32_t i = 0; i < 3 * 96; i++) lanes[i] = (sm_lane){.p = i % 96 < ayes[i / 96]};
    sm_run(&(sm_program){SM_CODE(BAR(BAR_AND, 1, 0), B2R(RZ, 1), BAR(BAR_OR, 1, 96), B2R(RZ, 2), BAR(BAR_POPC, 1, 0),
                                 B2R(0, PT)),
                         .group_size = 96, .isa = isa},
           lanes, 3 * 96);
    for (uint32_t i = 0; i < 3 * 96; i++)
        RIG_ASSERT(lanes[i].r[0] == ayes[i / 96] && lanes[i].p >> 1 == (i >= 192) + 2u * (i >= 96), "lane %u", i);

    /* One warp arrives and the other waits, which cannot be done in the opposite order. */
    const uint64_t arrive = sm_if(0, false, BAR(BAR_ARV, 3, 64)), wait = sm_if(0, true, BAR(BAR_SYNC, 3, 64));
    for (uint32_t i = 0; i < 64; i++) lanes[i].p = i < 32;
    sm_run(&(sm_program){SM_CODE(arrive, wait, arrive, wait), .isa = isa}, lanes, 64);
    sm_program late = {SM_CODE(arrive, wait, wait, arrive), .isa = isa};
    cr_assert_eq(sm_try(&late, lanes, 64), GR_ERR_UNSUPPORTED);
    cr_assert(strstr(late.error.message, "barrier"), "%s", late.error.message);
}

/* With a = 1 and b = 2^-30, the lanes of a quad take b - a, a - b, b - a and a - b. */
Test(maxwell_flow, a_swizzled_sum_rounds_as_told) {
    static const float expected[4][2] = {
        {-1, 1}, {-1, 0x1.fffffep-1f}, {-0x1.fffffep-1f, 1}, {-0x1.fffffep-1f, 0x1.fffffep-1f}};
    for (uint32_t rounding = 0; rounding < 4; rounding++) {
        sm_lane lanes[4];
        for (int i = 0; i < 4; i++) lanes[i] = (sm_lane){.r = {gr_float_bits(1), gr_float_bits(0x1p-30f)}};
        sm_run(&(sm_program){SM_CODE(SM_OP(0x50f8) | 2 | SM_AT(1, 20) | SM_AT(0x66, 28) | SM_AT(rounding, 39))}, lanes,
               4);
        for (int i = 0; i < 4; i++) cr_assert_eq(lanes[i].r[2], gr_float_bits(expected[rounding][i % 2]));
    }
}

/* SHFL by 3 in segments of 8 lanes, with the operands that PTX gives for that. */
#define SHFL(d, mode, c)                                                                                               \
    (SM_OP(0xef10 | (d)) | (d) | SM_AT(3, 20) | SM_AT(3, 28) | SM_AT(mode, 30) | SM_AT(0x1800 | (c), 34))

Test(maxwell_flow, shuffles_stay_in_their_segment) {
    sm_lane lanes[64] = {0};
    sm_run(&(sm_program){SM_CODE(S2R(0, 0x21), SHFL(1, 0, 31), SHFL(2, 1, 0), SHFL(3, 2, 31), SHFL(4, 3, 31),
                                 S2R(5, 0x39), S2R(6, 0x3b))},
           lanes, 64);
    for (uint32_t i = 0; i < 64; i++) {
        bool up = i % 8 >= 3, down = i % 8 < 5;
        const uint32_t expected[] = {i,     i / 8 * 8 + 3,      up ? i - 3 : i, down ? i + 3 : i,
                                     i ^ 3, (1u << i % 32) - 1, ~1u << i % 32};
        cr_assert_arr_eq(lanes[i].r, expected, sizeof expected, "lane %u", i);
        cr_assert_eq(lanes[i].p, 0x12u | up << 2 | down << 3);
    }
}

/* A bindless TEX takes its handle from R4, after two instructions. */
Test(maxwell_flow, handles_are_traced_to_their_words) {
#define LOAD(d, bank, word) (SM_OP(0x4c98) | SM_AT(15, 39) | SM_AT(bank, 34) | SM_AT(word, 20) | (d))
    const struct {
        uint64_t code[2];
        gr_maxwell_binding origin;
    } cases[] = {
        {{LOAD(5, 3, 7), SM_OP(0x5c98) | SM_AT(15, 39) | SM_AT(5, 20) | 4}, {.words = {{3, 7}}, .word_count = 1}},
        {{LOAD(4, 3, 7), LOAD(4, 4, 9)}, {.words = {{4, 9}}, .word_count = 1}},
        {{LOAD(5, 3, 7), SM_OP(0x4c40) | SM_AT(7, 48) | SM_AT(1, 41) | SM_AT(4, 34) | SM_AT(9, 20) | SM_AT(5, 8) | 4},
         {.words = {{3, 7}, {4, 9}}, .word_count = 2}},
        {{LOAD(5, 3, 7), SM_OP(0x0420) | SM_AT(0x100, 20) | SM_AT(5, 8) | 4},
         {.words = {{3, 7}}, .word_count = 1, .fixed = 0x100}},
        {{LOAD(4, 3, 7), SM_OP(0xef94) | SM_AT(5, 36) | SM_AT(0x40, 20) | 4},
         {.words = {{5, 16}}, .word_count = 1, .chosen = true}},
        /* These are not known, so they are looked for among NVN's bound handles. */
        {{LOAD(4, 3, 7), sm_if(0, false, LOAD(4, 4, 9))}, {.words = {{2, 8}}, .word_count = 1, .chosen = true}},
        {{LOAD(4, 3, 7), ADD(4, 4, 1)}, {.words = {{2, 8}}, .word_count = 1, .chosen = true}},
    };
    for (size_t i = 0; i < GR_COUNT_OF(cases); i++) {
        const uint64_t tex = SM_OP(0xdeb8) | SM_AT(7, 51) | SM_AT(1, 31) | SM_AT(2, 28) | SM_AT(4, 20) | 8;
        sm_program program = {SM_CODE(cases[i].code[0], cases[i].code[1], tex), .driver = GR_MAXWELL_NVN};
        gr_maxwell_source source = sm_source(&program);
        gr_ir *ir;
        cr_assert_eq(gr_maxwell_translate(&source, &program.key, &ir, &program.needs, &program.error), GR_OK, "%s",
                     program.error.message);
        const gr_maxwell_binding *got = &program.needs.textures[0], *want = &cases[i].origin;
        cr_assert(got->word_count == want->word_count && got->fixed == want->fixed && got->chosen == want->chosen &&
                      !memcmp(got->words, want->words, sizeof got->words),
                  "case %zu", i);
        gr_ir_destroy(ir);
        free((void *)source.code);
    }
}

#define IPA(d, mode, address, b)                                                                                       \
    (SM_OP(0xe000) | (d) | SM_AT(RZ, 8) | SM_AT(b, 20) | SM_AT(address, 28) | SM_AT(mode, 54))

/* The varying is 3 and w is 4. Then every lane is killed, or not, in a loop that never ends. */
PATH_TEST(maxwell_flow, varyings_are_divided_by_w) {
    for (int killed = 0; killed < 2; killed++) {
        sm_program program = {SM_CODE(IPA(4, 0, 0x7c, RZ), SM_OP(0x5080) | 4 | SM_AT(4, 8) | SM_AT(4, 20),
                                      ADD(5, RZ, 0x40000000), ADD(6, RZ, 0x90), IPA(0, 1, 0x90, 4), IPA(1, 0, 0x90, RZ),
                                      IPA(2, 1, 0x90, 5), (IPA(3, 1, 0, 4) ^ SM_AT(RZ ^ 6, 8)) | SM_AT(1, 38),
                                      sm_if(PT, killed, SM_EXIT), SM_OP(KIL) | 15, JUMP(BRA, 10, 9))};
        gr_maxwell_source source = sm_source(&program);
        source.stage = GR_STAGE_FRAGMENT;
        const uint8_t header[GR_MAXWELL_HEADER] = {[25] = 2, [72] = 15};
        source.header = header;
        gr_ir *ir;
        cr_assert_eq(gr_maxwell_translate(&source, &program.key, &ir, &program.needs, &program.error), GR_OK, "%s",
                     program.error.message);
        rig r = rig_open(isa, GR_FORMAT_RGBA32F, RIG_NO_DEPTH, 1);
        rig_vertex corners[] = {rig_at(0, 0, 0, 4, rig_grey(3)), rig_at(16, 0, 0, 4, rig_grey(3)),
                                rig_at(0, 16, 0, 4, rig_grey(3))};
        rig_clear(&r, 0, 0);
        rig_draw(&r, (gr_draw_desc){.fragment.shader = rig_shader(&r, ir)}, corners, 3);
        rig_read(&r);
        const float expected[2][4] = {{3, 0.75f, 1.5f, 3}, {0}};
        cr_assert_arr_eq(rig_color(&r, 2, 2, 0), expected[killed], sizeof *expected);
        rig_close(&r);
        free((void *)source.code);
    }
}
