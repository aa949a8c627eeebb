/* Float, half, double and conversion instructions against C's arithmetic. The operands are in R2, R4 and R6, each with
 * the register above it, and the result is in R0 and R1. */
#include "base/util.h"
#include "exact.h"
#include "shader/program.h"
#include "support.h"

#include <inttypes.h>
#include <stdlib.h>

enum { LANES = 2048, BANK = 3, OLD = 0x12345678 };

#define BIT(n) SM_AT(1, n)
#define B_ONLY(top) (SM_OP(top) | SM_AT(4, 20))
#define AB(top) (B_ONLY(top) | SM_AT(2, 8))
#define ABC(top) (AB(top) | SM_AT(6, 39))
#define WITH(top, b) (SM_OP(top) | SM_AT(2, 8) | SM_AT(b, 20))
#define CONSTANT(top, word) (WITH(top, word) | SM_AT(BANK, 34))
#define CONVERT(top, to, from) (B_ONLY(top) | SM_AT(to, 8) | SM_AT(from, 10))

static const double constants[] = {1.0 / 3, -0x1.0000040c00000p1};
static gr_context *context;
static operand_kind kind;
static sm_lane inputs[LANES], outputs[LANES];

static void set_up(void) { cr_assert_eq(gr_context_create(&(gr_context_desc){.threads = 1}, &context, NULL), GR_OK); }
static void tear_down(void) { gr_context_destroy(context); }
TestSuite(maxwell_float, .init = set_up, .fini = tear_down);

static void use(operand_kind wanted) {
    kind = wanted;
    for (uint32_t i = 0; i < LANES; i++) {
        uint64_t operands[3];
        exact_operands(kind, i, operands);
        inputs[i] = (sm_lane){.r = {OLD}, .p = i / 8 % 2 * 4, .flags = i % 16};
        memcpy(&inputs[i].r[2], operands, sizeof operands);
    }
}

static uint64_t pair_at(const sm_lane *lane, uint32_t reg) { return (uint64_t)lane->r[reg + 1] << 32 | lane->r[reg]; }

static double number(uint64_t bits) {
    return kind == DOUBLES ? from_double(bits) : kind == HALVES ? from_half(bits) : from_single(bits);
}

static void run(uint64_t instruction) {
    memcpy(outputs, inputs, sizeof inputs);
    sm_run(&(sm_program){SM_CODE(instruction), .context = context,
                         .banks[BANK] = {.data = constants, .size = sizeof constants}},
           outputs, LANES);
}

/* What an expectation may use: the operands' bits, their values, those of their high halves, and P2. */
static uint64_t A, B, C, result;
static double a, b, c, x, y, z;
static bool p;
static const sm_lane *out;

static bool look_at(uint32_t lane) {
    if (lane == LANES) return false;
    A = pair_at(&inputs[lane], 2), B = pair_at(&inputs[lane], 4), C = pair_at(&inputs[lane], 6);
    a = number(A), b = number(B), c = number(C);
    if (kind == HALVES) x = from_half(A >> 16), y = from_half(B >> 16), z = from_half(C >> 16);
    p = inputs[lane].p;
    out = &outputs[lane];
    result = pair_at(out, 0);
    return true;
}

static bool same(uint64_t instruction, uint64_t got, uint64_t expected) {
    if (got != expected)
        cr_expect_fail("%016" PRIx64 ": %#" PRIx64 ", not %#" PRIx64 ", from %#" PRIx64 " %#" PRIx64 " %#" PRIx64,
                       instruction, got, expected, A, B, C);
    return got == expected;
}

#define CHECK(instruction, got, expected)                                                                              \
    do {                                                                                                               \
        run(instruction);                                                                                              \
        for (uint32_t lane = 0; look_at(lane) && same(instruction, got, expected);) lane++;                            \
    } while (0)
#define GIVES(instruction, expected) CHECK(instruction, result, expected)
/* For an instruction that may pass a NaN's bits on. */
#define GIVES_SINGLE(instruction, expected) CHECK(instruction, single(from_single(result)), expected)
#define GIVES_DOUBLE(instruction, expected) CHECK(instruction, to_double(from_double(result)), expected)

static uint32_t flags_of(double v) {
    return (uint32_t)(isnan(v) || v == 0) << GR_SM_ZF | (uint32_t) !(v >= 0) << GR_SM_SF;
}
static uint32_t saturated_bits(uint32_t bits) { return single(saturated(from_single(bits))); }
static double times_zero(double u, double v) { return u == 0 || v == 0 ? 0 : u * v; }

Test(maxwell_float, floats_round_in_every_direction) {
    use(SINGLES);
    for (int m = RN; m <= RZ; m++) {
        GIVES(AB(0x5c58) | SM_AT(m, 39), exact_single(m, '+', a, b, 0));
        GIVES(AB(0x5c68) | SM_AT(m, 39), exact_single(m, '*', a, b, 0));
        GIVES(ABC(0x5980) | SM_AT(m, 51), exact_single(m, 'f', a, b, c));
        GIVES(ABC(0x5980) | SM_AT(m, 51) | BIT(53),
              flushed_bits(exact_single(m, 'f', flushed(a), flushed(b), flushed(c))));
    }
    GIVES(AB(0x5c58) | BIT(46) | BIT(48) | BIT(45), exact_single(RN, '+', -fabs(a), -b, 0));
    GIVES(AB(0x5c58) | BIT(49) | BIT(50), saturated_bits(exact_single(RN, '+', a, fabs(b), 0)));
    GIVES(WITH(0x3958, 0x40400), exact_single(RN, '+', a, -3, 0));
    GIVES(WITH(0x0800, 0x3eaaaaab) | BIT(54) | BIT(53), exact_single(RN, '+', fabs(a), -1.0f / 3, 0));
    GIVES(AB(0x5c68) | BIT(48) | SM_AT(6, 41), exact_single(RN, '*', a * 2, -b, 0));
    GIVES(AB(0x5c68) | SM_AT(2, 41), exact_single(RN, '*', a / 4, b, 0));
    GIVES(AB(0x5c68) | BIT(45), flushed_bits(single(times_zero(flushed(a), flushed(b)))));
    GIVES(WITH(0x1e00, 0x3eaaaaab) | BIT(55), saturated_bits(single(a * (1.0f / 3))));
    GIVES(CONSTANT(0x5180, 2) | SM_AT(6, 39) | BIT(48) | BIT(49),
          exact_single(RN, 'f', a, -c, -from_single(0x40c00000)));
    GIVES(WITH(0x0c00, 0x3eaaaaab) | BIT(57), exact_single(RN, 'f', a, 1.0f / 3, -from_single(OLD)));
    CHECK(AB(0x5c58) | BIT(47), out->flags, flags_of(a + b));
}

/* The tests are joined with P2: by OR for a register, and by XOR for P0 and P1. */
static void check_comparisons(uint32_t set, uint32_t setp) {
    for (uint32_t test = 0; test < 16; test++) {
        uint64_t common = SM_AT(test, 48) | SM_AT(2, 39);
        uint32_t truth = test % 2 ? single(1) : UINT32_MAX;
        GIVES(AB(set) | common | SM_AT(1, 45) | SM_AT(test % 2, 52) | BIT(53),
              exact_test(test, a, -b) || p ? truth : 0);
        CHECK(AB(setp) | common | SM_AT(2, 45) | BIT(7) | 1, out->p & 3, exact_test(test, fabs(a), b) != p ? 1 : 2);
    }
}

Test(maxwell_float, floats_compare_and_choose) {
    use(SINGLES);
    check_comparisons(0x5800, 0x5bb0);
    GIVES(AB(0x5882) | SM_AT(7, 39), flushed(a) == flushed(b) ? UINT32_MAX : 0);
    GIVES(ABC(0x5ba4) | BIT(47), (uint32_t)(flushed(c) > 0 ? A : B));
    GIVES(AB(0x5c60) | SM_AT(2, 39) | BIT(45), single(p ? exact_min(a, -b) : exact_max(a, -b)));
    GIVES_SINGLE(B_ONLY(0x5c90) | BIT(49) | BIT(45), single(-fabs(b)));
}

static bool near(double got, double expected, double relative, double absolute) {
    if (isnan(expected)) return isnan(got);
    return got == expected || (isfinite(expected) && fabs(got - expected) <= fabs(expected) * relative + absolute);
}

static double high_alone(uint64_t word) { return from_double((word & 0x7ff00000 ? word : word & 0x80000000) << 32); }

Test(maxwell_float, special_functions_are_close) {
    use(SINGLES);
    CHECK(WITH(0x5080, 0), fabs(a) >= 0x1p20 || near(from_single(result), cos(a), 0, 0x1p-22), true);
    CHECK(WITH(0x5080, 1) | BIT(48), fabs(a) >= 0x1p20 || near(from_single(result), -sin(a), 0, 0x1p-22), true);
    CHECK(WITH(0x5080, 2), near(from_single(result), flushed((float)exp2(a)), 0x1p-21, 0), true);
    CHECK(WITH(0x5080, 3), near(from_single(result), log2(flushed(a)), 0x1p-21, 0), true);
    GIVES(WITH(0x5080, 4), flushed_bits(single(1 / flushed(a))));
    CHECK(WITH(0x5080, 5) | BIT(46), near(from_single(result), 1 / sqrt(flushed(fabs(a))), 0x1p-22, 0), true);
    GIVES(WITH(0x5080, 8) | BIT(50), single(saturated(sqrt(flushed(a)))));
    CHECK(WITH(0x5080, 6), near(high_alone(result), 1 / high_alone(A), 0x1p-19, 0x1p-1022), true);
    CHECK(WITH(0x5080, 7), near(high_alone(result), 1 / sqrt(high_alone(A)), 0x1p-19, 0), true);
}

Test(maxwell_float, doubles_are_exact) {
    use(DOUBLES);
    for (int m = RN; m <= RZ; m++) {
        GIVES(AB(0x5c70) | SM_AT(m, 39), exact_double(m, '+', a, b, 0));
        GIVES(AB(0x5c80) | SM_AT(m, 39), exact_double(m, '*', a, b, 0));
        GIVES(ABC(0x5b70) | SM_AT(m, 50), exact_double(m, 'f', a, b, c));
    }
    GIVES(CONSTANT(0x4c70, 0) | BIT(46) | BIT(45), to_double(fabs(a) - constants[0]));
    GIVES(CONSTANT(0x4c80, 3) | BIT(48), to_double(a * 2));
    GIVES(WITH(0x3980, 0x40080), to_double(a * -3));
    GIVES(CONSTANT(0x5370, 2) | SM_AT(6, 39) | BIT(49), to_double(fma(a, c, -constants[1])));
    GIVES_DOUBLE(AB(0x5c50) | SM_AT(2, 39), to_double(p ? exact_min(a, b) : exact_max(a, b)));
    CHECK(AB(0x5c80) | BIT(47), out->flags, flags_of(a * b));
    check_comparisons(0x5900, 0x5b80);
}

static double half_ftz(double v) { return flushed_half(from_half(to_half(RN, v))); }

Test(maxwell_float, halves_round_once) {
    use(HALVES);
    GIVES(ABC(0x5d00), halves(a * b + c, x * y + z));
    GIVES(ABC(0x5d00) | SM_AT(2, 47) | SM_AT(3, 28) | BIT(31) | SM_AT(3, 35), halves(a * -y + z, a * -y + z));
    GIVES(AB(0x5d10) | BIT(43) | BIT(30), halves(fabs(b) - a, fabs(y) - x));
    GIVES(AB(0x5d10) | SM_AT(1, 49), single(from_half(to_half(RN, a + b))));
    GIVES(AB(0x5d10) | SM_AT(2, 49) | BIT(32), (OLD & 0xffff0000) | to_half(RN, saturated(a + b)));
    GIVES(AB(0x5d08) | SM_AT(3, 49), (OLD & 0xffff) | to_half(RN, x * y) << 16);
    GIVES(AB(0x5d08) | BIT(40), halves(half_ftz(times_zero(flushed_half(a), flushed_half(b))),
                                       half_ftz(times_zero(flushed_half(x), flushed_half(y)))));
    GIVES(CONSTANT(0x7880, 2) | BIT(43), halves(a * -6, x * -6));
    GIVES(CONSTANT(0x6080, 2) | SM_AT(6, 39) | BIT(51), halves(a * c - 6, x * z - 6));
    GIVES(WITH(0x7b00, 0x3c00 >> 6) | SM_AT(0x4200 >> 6, 30), halves(a + 1, x - 3));
    GIVES(WITH(0x2c00, 0xc2003c00) | BIT(56), halves(1 - a, -3 - x));
    GIVES(WITH(0x2a00, 0xc2003c00) | SM_AT(3, 53), halves(x, x * -3));
    GIVES(WITH(0x2800, 0xc2003c00) | BIT(52), halves(a - from_half(OLD), x * -3 - from_half(OLD >> 16)));
    GIVES(AB(0x5d18) | SM_AT(9, 35) | SM_AT(2, 39) | BIT(49), halves(p && !(a >= b), p && !(x >= y)));
    CHECK(AB(0x5d20) | SM_AT(3, 35) | SM_AT(7, 39) | BIT(49) | 1, out->p & 3, a <= b && x <= y ? 1 : 2);
}

static uint64_t to_integer(int rounding, double v, uint32_t type, bool is_signed) {
    int bits = 8 << type;
    uint64_t for_nan = bits == 64 || kind == DOUBLES ? (is_signed ? UINT64_MAX : 1) << (bits - 1) : 0;
    uint64_t whole = exact_integer(rounding, v, bits, is_signed, for_nan);
    return bits == 64 ? whole : (uint32_t)whole;
}

Test(maxwell_float, floats_convert) {
    for (uint32_t from = HALVES; from <= DOUBLES; from++) {
        use((operand_kind)from);
        for (int m = RN; m <= RZ; m++) {
            uint64_t f2f = CONVERT(0x5ca8, 0, from) | SM_AT(m, 39);
            GIVES(f2f | SM_AT(HALVES, 8), to_half(m, b));
            GIVES_SINGLE(f2f | SM_AT(SINGLES, 8) | BIT(45), to_single(m, -b));
            GIVES_DOUBLE(f2f | SM_AT(DOUBLES, 8) | SM_AT(m % 2, 50), to_double(m % 2 ? saturated(b) : b));
            CHECK(f2f | SM_AT(from, 8) | BIT(42), to_double(number(result)), to_double(exact_whole(m, b)));
            for (uint32_t to = 1; to <= 3; to++) {
                bool is_signed = (to + (uint32_t)m) % 2;
                GIVES(CONVERT(0x5cb0, to, from) | SM_AT(m, 39) | SM_AT(is_signed, 12), to_integer(m, b, to, is_signed));
            }
        }
    }
    use(HALVES);
    GIVES_SINGLE(CONVERT(0x5ca8, SINGLES, HALVES) | BIT(41) | BIT(49), single(fabs(y)));
}

Test(maxwell_float, integers_convert) {
    use(INTEGERS);
    for (int m = RN; m <= RZ; m++) {
        for (uint32_t is_signed = 0; is_signed < 2; is_signed++) {
            uint64_t i2f = B_ONLY(0x5cb8) | SM_AT(m, 39) | SM_AT(is_signed, 13);
            GIVES(i2f | SM_AT(SINGLES, 8) | SM_AT(2, 10), to_single(m, is_signed ? (double)(int32_t)B : (uint32_t)B));
            GIVES(i2f | SM_AT(SINGLES, 8) | SM_AT(3, 10), single_from_integer(m, B, is_signed));
            GIVES(i2f | SM_AT(DOUBLES, 8) | SM_AT(3, 10), double_from_integer(m, B, is_signed));
            GIVES(i2f | SM_AT(HALVES, 8) | SM_AT(1, 10) | SM_AT(2, 41),
                  to_half(m, is_signed ? (int16_t)(B >> 16) : (uint16_t)(B >> 16)));
        }
    }
    GIVES(CONVERT(0x5cb8, SINGLES, 0) | BIT(13) | SM_AT(3, 41) | BIT(45), single(-(int8_t)(B >> 24)));
    GIVES(CONVERT(0x5cb8, DOUBLES, 2) | BIT(13) | BIT(49) | BIT(45), to_double((double)-imaxabs((int32_t)B)));
}

static bool flushes(gr_stage stage, uint64_t instruction) {
    static const uint8_t header[GR_MAXWELL_HEADER];
    gr_maxwell_source source = sm_source(&(sm_program){SM_CODE(instruction)});
    source.stage = stage;
    source.header = header;
    gr_ir *ir;
    gr_shader_code code;
    char *text;
    cr_assert_eq(gr_maxwell_translate(&source, &(gr_maxwell_key){0}, &ir, &(gr_maxwell_needs){0}, NULL), GR_OK);
    cr_assert(gr_ir_code(ir, &code, NULL) == GR_OK && gr_shader_disassemble(code, &text, NULL) == GR_OK);
    bool found = strstr(text, "flush");
    free(text);
    gr_ir_destroy(ir);
    free((void *)source.code);
    return found;
}

Test(maxwell_float, drawing_leaves_flushing_to_comparisons) {
    uint64_t ffma = ABC(0x5980) | BIT(53), fsetp = AB(0x5bb1) | BIT(47);
    cr_expect(flushes(GR_STAGE_COMPUTE, ffma));
    cr_expect_not(flushes(GR_STAGE_FRAGMENT, ffma));
    cr_expect(flushes(GR_STAGE_FRAGMENT, fsetp));
}

Test(maxwell_float, undefined_fields_are_refused) {
    const struct {
        uint64_t instruction;
        const char *cause;
    } cases[] = {
        {AB(0x5c68) | SM_AT(7, 41), "scale 7"},
        {AB(0x5c68) | SM_AT(3, 44), "FTZ and FMZ"},
        {WITH(0x5080, 9), "function 9"},
        {CONVERT(0x5ca8, 0, SINGLES), "8-bit floats"},
        {CONVERT(0x5cb8, SINGLES, 1) | BIT(41), "odd byte"},
    };
    for (size_t i = 0; i < GR_COUNT_OF(cases); i++) {
        sm_program program = {SM_CODE(cases[i].instruction), .context = context};
        cr_expect_eq(sm_try(&program, outputs, 1), GR_ERR_UNSUPPORTED);
        cr_expect(strstr(program.error.message, cases[i].cause), "%s", program.error.message);
    }
}
