/* Integer, logic and video instructions against exact arithmetic. Most sequences are as NVIDIA's ptxas compiles the
 * PTX operation of the same meaning, and their texts are nvdisasm's, so they check the disassembler too. */
#include "base/util.h"
#include "nvn_cpu/maxwell_syntax.h"
#include "support.h"
#include "support/random.h"

/* Each sequence starts with a, b, c and d in R4 to R7, and also with a and b in R2 and R3. */
typedef struct inputs {
    uint32_t a, b, c, d;
    int64_t sa, sb, sc; /* signed */
    uint64_t x, y;      /* b:a and d:c */
} inputs;

typedef struct step {
    uint64_t bits;
    const char *text;
} step;

static int64_t clamp32(int64_t value) { return gr_clamp_i64(value, INT32_MIN, INT32_MAX); }
static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }

static uint32_t signed_field(uint32_t word, uint32_t position, uint32_t length) {
    uint32_t field = 0;
    for (uint32_t i = 0; length && i < 32; i++)
        field |= (word >> gr_min_u32(position + gr_min_u32(i, length - 1), 31) & 1) << i;
    return field;
}

static uint32_t inserted(uint32_t field, uint32_t word, uint32_t position, uint32_t length) {
    for (uint32_t i = 0; i < length && position + i < 32; i++)
        word = (word & ~(1u << (position + i))) | (field >> i & 1) << (position + i);
    return word;
}

static uint32_t reversed(uint32_t word) {
    uint32_t result = 0;
    for (uint32_t i = 0; i < 32; i++) result |= (word >> i & 1) << (31 - i);
    return result;
}

static uint32_t permuted(uint64_t bytes, uint32_t selector) {
    uint32_t result = 0;
    for (uint32_t i = 0; i < 4; i++, selector >>= 4) {
        uint32_t byte = bytes >> 8 * (selector & 7) & 0xff;
        result |= (selector & 8 ? byte / 128 * 255 : byte) << 8 * i;
    }
    return result;
}

static int64_t top_bit(uint32_t word) { return word ? 31 - __builtin_clz(word) : -1; }

/* Name, the register of the result, its words, the exact value, and the instructions. */
/* clang-format off */
#define CASES(X) \
    X(sum64, 6, 2, v.x + v.y, {0x5c10800000470606, "IADD R6.CC, R6, R4"}, {0x5c10080000570707, "IADD.X R7, R7, R5"}) \
    X(sum_of_three, 2, 2, v.x + v.y + (v.x ^ 5), {0x0440000000570403, "LOP32I.XOR R3, R4, 0x5"}, \
      {0x5cc0820000370602, "IADD3 R2.CC, R6, R3, R4"}, {0x5cc1028000570703, "IADD3.X R3, R7, R5, R5"}) \
    X(difference_of_three, 2, 2, v.x + v.y - (v.x ^ v.y), {0x5c47040000470603, "LOP.XOR R3, R6, R4"}, \
      {0x5c47040000570700, "LOP.XOR R0, R7, R5"}, {0x5cc8830000470302, "IADD3 R2.CC, -R3, R4, R6"}, \
      {0x5cc9038000570003, "IADD3.X R3, -R0, R5, R7"}) \
    X(scaled_sum, 2, 2, v.y + (v.x << 5), {0x5bd7828000670402, "LEA R2.CC, R4, R6, 0x5"}, \
      {0x5bdf02c050770403, "LEA.HI.X R3, R4, R7, R5, 0x5"}) \
    X(scaled_difference, 2, 2, v.y - (v.x << 5), {0x36f802c000570405, "SHF.L.U64 R5, R4, 0x5, R5"}, \
      {0x5c1a828000670402, "ISCADD R2.CC, -R4, R6, 0x5"}, {0x5c11080000570703, "IADD.X R3, R7, -R5"}) \
    X(saturated_difference, 0, 1, clamp32(v.sa - v.sb), {0x5c15000000570400, "IADD.SAT R0, R4, -R5"}) \
    X(plus_one, 0, 1, v.a + v.b + 1, {0x5c13000000570400, "IADD.PO R0, R4, R5"}) \
    X(long_immediate, 0, 1, 31 - v.a, {0x1d00000001f70400, "IADD32I R0, -R4, 0x1f"}) \
    X(product, 0, 1, v.a * v.b + v.c, {0x5b00030000570406, "XMAD R6, R4, R5, R6"}, \
      {0x5b007fa800570405, "XMAD.MRG R5, R4, R5.H1, RZ"}, {0x5b30031800570400, "XMAD.PSL.CBCC R0, R4.H1, R5.H1, R6"}) \
    X(unsigned_high, 0, 1, (uint64_t)v.a * v.b >> 32, {0x5b007f8000370200, "XMAD R0, R2, R3, RZ"}, \
      {0x5b007f8800370204, "XMAD R4, R2, R3.H1, RZ"}, {0x5b207f8800370205, "XMAD R5, R2.H1, R3.H1, RZ"}, \
      {0x5b28000000370202, "XMAD.CHI R2, R2.H1, R3, R0"}, {0x5cc002a000470200, "IADD3.RS R0, R2, R4, R5"}) \
    X(signed_high, 0, 1, v.sa * v.sb >> 32, {0x5b007f8000370200, "XMAD R0, R2, R3, RZ"}, \
      {0x5b027f8800370204, "XMAD.U16.S16 R4, R2, R3.H1, RZ"}, \
      {0x5b2f7f8800370205, "XMAD.S16.S16.CSFU R5, R2.H1, R3.H1, RZ"}, \
      {0x5b29000000370202, "XMAD.S16.U16.CHI R2, R2.H1, R3, R0"}, {0x5cc002a000470200, "IADD3.RS R0, R2, R4, R5"}) \
    X(mixed_high, 0, 1, v.sa * v.b >> 32, {0x5c38018000570400, "IMUL.S32.U32.HI R0, R4, R5"}) \
    X(saturated_high, 4, 1, clamp32((v.sa * v.sb >> 32) + v.sc), {0x5a65030000570404, "IMAD.HI.SAT R4, R4, R5, R6"}) \
    X(wide_product_sum, 0, 2, (uint64_t)v.a * v.b + v.y, {0x5a00830000570400, "IMAD.U32.U32 R0.CC, R4, R5, R6"}, \
      {0x5a42038000570401, "IMAD.U32.U32.HI.X R1, R4, R5, R7"}) \
    X(minimum64, 2, 2, least((int64_t)v.x, (int64_t)v.y), {0x5c219b8000770503, "IMNMX.XHI R3.CC, R5, R7, PT"}, \
      {0x5c200b8000670402, "IMNMX.U32.XLO R2, R4, R6, PT"}) \
    X(maximum64, 2, 2, v.x > v.y ? v.x : v.y, {0x5c209f8000770503, "IMNMX.U32.XHI R3.CC, R5, R7, !PT"}, \
      {0x5c200f8000670402, "IMNMX.U32.XLO R2, R4, R6, !PT"}) \
    X(minimum, 0, 1, least(v.sa, v.sb), {0x5c21038000570400, "IMNMX R0, R4, R5, PT"}) \
    X(unequal64, 0, 1, v.x != v.y ? v.a : v.c, {0x5c118000006704ff, "IADD RZ.CC, R4, -R6"}, \
      {0x5b6a0b8000770507, "ISETP.NE.U32.X.AND P0, PT, R5, R7, PT"}, {0x5ca0000000670400, "SEL R0, R4, R6, P0"}) \
    X(at_most64, 0, 1, (int64_t)v.x <= (int64_t)v.y ? ~0u : 0, {0x5c118000006704ff, "IADD RZ.CC, R4, -R6"}, \
      {0x5b570b8000770500, "ISET.LE.X.AND R0, R5, R7, PT"}) \
    X(above_as_float, 0, 1, v.a > v.b ? 0x3f800000 : 0, {0x5b58138000570400, "ISET.BF.GT.U32.AND R0, R4, R5, PT"}) \
    X(chosen_by_sign, 0, 1, v.sc >= 0 ? v.a : v.b, {0x5b4d030000570400, "ICMP.GE R0, R4, R5, R6"}) \
    X(less_by_flags, 0, 1, v.sa < v.sb ? ~0u : 0, {0x5c118000005704ff, "IADD RZ.CC, R4, -R5"}, \
      {0x5098038000070100, "CSET.LT.AND R0, CC, PT"}) \
    X(flags_to_bits, 0, 1, (v.a == v.b) | (v.a - v.b) >> 31 << 1 | (v.a >= v.b) << 2, \
      {0x5c118000005704ff, "IADD RZ.CC, R4, -R5"}, {0x38e801000077ff00, "P2R R0, CC, RZ, 0x7"}) \
    X(predicates_to_bits, 0, 1, (v.b & ~0x7f00u) | (v.a >> 8 & 0x7f00), {0x38f0040007f70400, "R2P PR, R4.B2, 0x7f"}, \
      {0x38e8020007f70500, "P2R.B1 R0, PR, R5, 0x7f"}) \
    X(joined_predicates, 0, 1, (v.a & 1 && !(v.a & 2)) != !!(v.a & 4) ? v.a : v.c, \
      {0x38f0000000770400, "R2P PR, R4, 0x7"}, {0x5090410120070007, "PSETP.AND.XOR P0, PT, P0, !P1, P2"}, \
      {0x5ca0000000670400, "SEL R0, R4, R6, P0"}) \
    X(masked_test, 0, 1, v.a & ~v.b ? v.a : v.c, {0x5c403100005704ff, "LOP.AND.NZ P0, RZ, R4, ~R5"}, \
      {0x5ca0000000670400, "SEL R0, R4, R6, P0"}) \
    X(left64, 2, 2, v.c < 64 ? v.x << v.c : 0, {0x5bf802c000670403, "SHF.L.U64 R3, R4, R6, R5"}, \
      {0x5c48000000670402, "SHL R2, R4, R6"}) \
    X(right64, 2, 2, v.c < 64 ? v.x >> v.c : 0, {0x5cf802c000670402, "SHF.R.U64 R2, R4, R6, R5"}, \
      {0x5c28000000670503, "SHR.U32 R3, R5, R6"}) \
    X(signed_right64, 2, 2, (int64_t)v.x >> least(v.c, 63), {0x5cf802e000670402, "SHF.R.S64 R2, R4, R6, R5"}, \
      {0x5c29000000670503, "SHR R3, R5, R6"}) \
    X(funnel_left, 4, 1, v.x << least(v.c, 32) >> 32, {0x5bf8028000670404, "SHF.L R4, R4, R6, R5"}) \
    X(funnel_right, 4, 1, v.x >> v.c % 32, {0x5cfc028000670404, "SHF.R.W R4, R4, R6, R5"}) \
    X(extraction, 4, 1, signed_field(v.a, v.b & 255, v.b >> 8 & 255), {0x5c01000000570404, "BFE R4, R4, R5"}) \
    X(insertion, 0, 1, inserted(v.a, v.c, v.b & 255, v.b >> 8 & 255), {0x5bf0030000570400, "BFI R0, R4, R5, R6"}) \
    X(reversal, 4, 1, reversed(v.a), {0x3800010200070404, "BFE.U32.BREV R4, R4, 0x2000"}) \
    X(highest_bit, 0, 1, top_bit(v.a), {0x5c30000000470000, "FLO.U32 R0, R4"}) \
    X(normalising_shift, 4, 1, v.a + 1 < 2 ? -1 : 31 - top_bit(v.sa < 0 ? ~v.a : v.a), \
      {0x5c31020000470004, "FLO.SH R4, R4"}) \
    X(clear_bits, 0, 1, __builtin_popcount(~v.b), {0x5c08010000570000, "POPC R0, ~R5"}) \
    X(permutation, 0, 1, permuted(v.x, v.c), {0x5bc0028000670400, "PRMT R0, R4, R6, R5"}) \
    X(forward_bytes, 0, 1, v.x >> v.c % 4 * 8, {0x5bc1028000670400, "PRMT.F4E R0, R4, R6, R5"}) \
    X(saturated_byte, 0, 1, gr_clamp_i64(v.sa, 0, 255), {0x5ce4000000472800, "I2I.U8.S32.SAT R0, R4"}) \
    X(saturated_size, 2, 1, clamp32(v.sa < 0 ? -v.sa : v.sa), {0x5ce6000000273a02, "I2I.S32.S32.SAT R2, |R2|"}) \
    X(video_merge, 4, 1, \
      (v.c & 0xffff) | (uint64_t)gr_clamp_i64((v.a >> 8 & 255) + (v.sb >> 16), -32768, 32767) << 16, \
      {0x20c6031050570404, "VADD.U8.S16.SAT.MRG_16H R4, R4.B1, R5.H1, R6"}) \
    X(video_difference, 4, 1, least((v.a >> 8 & 255) - v.sb, v.c), \
      {0x212e031060570404, "VADD.UD.U8.S32.MIN R4, R4.B1, -R5, R6"}) \
    X(video_minimum, 4, 1, least(v.a, v.sb) + v.c, {0x3a66036060570404, "VMNMX.U32.S32.ACC R4, R4, R5, R6"}) \
    X(video_distance, 4, 1, (v.sa < v.sb ? v.sb - v.sa : v.sa - v.sb) + v.c, \
      {0x5467036060570404, "VABSDIFF.SD.ACC R4, R4, R5, R6"}) \
    X(video_shift, 4, 1, v.sa >> v.b % 32 & 255, {0x56177fe060570404, "VSHR.UD.W.MRG_8B0 R4, R4, R5, RZ"}) \
    X(video_set, 4, 1, gr_max_u32(v.sa < v.b, v.c), {0x4075036060570404, "VSET.LT.S32.U32.MAX R4, R4, R5, R6"}) \
    X(video_product, 4, 1, clamp32((v.sc - (int16_t)v.a * (int64_t)v.b) >> 7), \
      {0x5fcd034060570404, "VMAD.S16.U32.SHR_7.SAT R4, -R4, R5, R6"}) \
    X(video_predicates, 0, 1, (int8_t)v.a != v.sb ? v.a : v.c, \
      {0x50f78b8060570407, "VSETP.NE.S8.S32.AND P0, PT, R4, R5, PT"}, {0x5ca0000000670400, "SEL R0, R4, R6, P0"}) \
    X(predicates_to_word, 0, 1, (v.a & 1 && !(v.a & 2)) != !!(v.a & 4) ? UINT32_MAX : 0, \
      {0x38f0000000770400, "R2P PR, R4, 0x7"}, {0x5088410120070000, "PSET.AND.XOR R0, P0, !P1, P2"}) \
    X(predicates_to_float, 0, 1, (v.a & 1 && !(v.a & 2)) != !!(v.a & 4) ? 0x3f800000 : 0, \
      {0x38f0000000770400, "R2P PR, R4, 0x7"}, {0x5088510120070000, "PSET.BF.AND.XOR R0, P0, !P1, P2"}) \
    X(global_address, 0, 1, v.a + v.b, {0x5bd0000000570400, "LEA P0, R0, R4, R5"}, \
      {0x5ca0000000670000, "SEL R0, R0, R6, P0"}) \
    X(video_plus_one, 0, 1, v.a * v.b + v.c + 1, {0x5f64036060570400, "VMAD.U32.U32.PO R0, R4, R5, R6"})
/* clang-format on */

#define EXACT(name, reg, words, value, ...)                                                                            \
    static uint64_t name(inputs v) { return (uint64_t)(value); }
CASES(EXACT)

#define ROW(name, reg, words, value, ...) {#name, reg, words, name, {__VA_ARGS__}},
static const struct {
    const char *name;
    uint32_t reg, words;
    uint64_t (*exact)(inputs v);
    step steps[9];
} cases[] = {CASES(ROW)};

enum { LANES = 1024 };

static void fill(sm_lane *lanes) {
    static const uint32_t edges[] = {0,      1,      31,     32,      33,         63,         64,         0x808,
                                     0x2000, 0xffff, 0x8000, 0x10000, 0xffff0000, 0x7fffffff, 0x80000000, 0xffffffff};
    rng random = {1};
    for (sm_lane *lane = lanes; lane < lanes + LANES; lane++) {
        *lane = (sm_lane){.p = rng_below(&random, 128), .flags = rng_below(&random, 32)};
        for (uint32_t r = 4; r < 8; r++)
            lane->r[r] = rng_below(&random, 3) ? edges[rng_below(&random, GR_COUNT_OF(edges))] : rng_bits(&random);
        if (!rng_below(&random, 4)) lane->r[7] = lane->r[5];
        memcpy(&lane->r[2], &lane->r[4], 8);
    }
}

Test(maxwell_integer, sequences_are_exact) {
    static sm_lane before[LANES], lanes[LANES];
    fill(before);
    for (size_t i = 0; i < GR_COUNT_OF(cases); i++) {
        uint64_t code[GR_COUNT_OF(cases[i].steps)];
        uint32_t count = 0;
        for (const step *s = cases[i].steps; s->bits; s++) {
            char text[GR_SM_TEXT_SIZE];
            gr_sm_instruction in = gr_sm_decode(code[count++] = s->bits, 8);
            gr_sm_print(&in, text);
            cr_expect_str_eq(text, s->text);
        }
        memcpy(lanes, before, sizeof lanes);
        sm_run(&(sm_program){.code = code, .count = count}, lanes, LANES);
        for (size_t k = 0; k < LANES; k++) {
            const uint32_t *r = before[k].r + 4, *result = lanes[k].r + cases[i].reg;
            inputs v = {r[0],
                        r[1],
                        r[2],
                        r[3],
                        (int32_t)r[0],
                        (int32_t)r[1],
                        (int32_t)r[2],
                        r[0] | (uint64_t)r[1] << 32,
                        r[2] | (uint64_t)r[3] << 32};
            uint64_t want = cases[i].exact(v);
            if (result[0] == (uint32_t)want && (cases[i].words == 1 || result[1] == want >> 32)) continue;
            cr_expect_fail("%s of %x %x %x %x is %x:%08x, not %" PRIx64, cases[i].name, v.a, v.b, v.c, v.d, result[1],
                           result[0], want);
            break;
        }
    }
}

/* On these three inputs, a function of bits gives its own truth table. */
Test(maxwell_integer, lop3_has_every_table) {
    for (uint32_t first = 0; first < 256; first += 8) {
        uint64_t code[8];
        for (uint32_t i = 0; i < 8; i++)
            code[i] = SM_OP(0x5be7) | SM_AT(2, 39) | SM_AT(first + i, 28) | SM_AT(1, 20) | (8 + i);
        sm_lane lane = {.r = {0xf0f0f0f0, 0xcccccccc, 0xaaaaaaaa}};
        sm_run(&(sm_program){.code = code, .count = 8, .group_size = 1}, &lane, 1);
        for (uint32_t i = 0; i < 8; i++) cr_assert_eq(lane.r[8 + i], (first + i) * 0x01010101u, "table %x", first + i);
    }
}

Test(maxwell_integer, any_word_has_a_text) {
    rng random = {2};
    for (uint64_t top = 0; top < 1 << 13; top++) {
        gr_sm_instruction in =
            gr_sm_decode(top << 51 | (uint64_t)rng_bits(&random) << 19 | rng_below(&random, 1 << 19), 8);
        char text[GR_SM_TEXT_SIZE];
        gr_sm_print(&in, text);
        if ((in.op && !gr_sm_syntax[in.op]) || strpbrk(text, "%;") || strlen(text) + 1 == sizeof text)
            cr_assert_fail("%s", text);
    }
}
