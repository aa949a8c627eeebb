/* Integer operations and conversions on ranges. Their operands are nearly always exact, so the plain kernel does the
 * batch, and the other lanes are bounded one at a time. */
#include "range/program.h"
#include "shader/evaluate.h"
#include "shader/polynomials.h"

/* Operands with no more pairs of values than this are simply tried. */
enum { FEW_PAIRS = 8 };

/* Consecutive unsigned words. An operand's piece has one sign, so it is in order as signed integers too. */
typedef struct piece {
    uint32_t first, last;
} piece;

static uint32_t split(gr_word_range a, piece pieces[2]) {
    uint32_t count = 0;
    if (a.low >> 31) pieces[count++] = (piece){a.high >> 31 ? a.high : GR_SIGN_BIT, a.low};
    if (!(a.high >> 31)) pieces[count++] = (piece){a.low >> 31 ? 0 : a.low, a.high};
    return count;
}

static gr_word_range exactly(uint32_t word) { return (gr_word_range){word, word}; }
static gr_word_range between(uint32_t a, uint32_t b) { return gr_word_unite(exactly(a), exactly(b)); }

/* `count` more words after `first`, which may wrap. */
static gr_word_range run_of(uint32_t first, uint64_t count) {
    uint32_t last = first + (uint32_t)count;
    if (count <= INT32_MAX && !((first ^ last) >> 31)) return between(first, last);
    return count <= INT32_MAX && first >> 31 ? (gr_word_range){GR_RANGE_LOWEST, last} : GR_ANY_WORD;
}

static uint32_t varying_bits(piece a) { return a.first == a.last ? 0 : UINT32_MAX >> __builtin_clz(a.first ^ a.last); }

static gr_word_range bitwise(gr_op op, piece a, piece b) {
    if (varying_bits(a) < varying_bits(b)) return bitwise(op, b, a);
    uint32_t x = varying_bits(a), y = varying_bits(b), met = b.first & x;
    /* A constant that passes or inverts all the bits that vary keeps their order, or reverses it. */
    if (!y && (met == 0 || met == x))
        return between(gr_evaluate(op, a.first, b.first, 0), gr_evaluate(op, a.last, b.first, 0));
    if (op == GR_OP_XOR) return between((a.first ^ b.first) & ~x, (a.first ^ b.first) | x);
    uint32_t least = gr_evaluate(op, a.first & ~x, b.first & ~y, 0), most = gr_evaluate(op, a.last | x, b.last | y, 0);
    if (op == GR_OP_AND) return between(least, gr_min_u32(most, gr_min_u32(a.last, b.last)));
    return between(gr_max_u32(least, gr_max_u32(a.first, b.first)), most);
}

/* For an operation that only rises or only falls with each operand. */
static gr_word_range corners(gr_op op, piece a, piece b) {
    gr_word_range result = between(gr_evaluate(op, a.first, b.first, 0), gr_evaluate(op, a.last, b.last, 0));
    if (b.first == b.last) return result;
    return gr_word_unite(result, between(gr_evaluate(op, a.first, b.last, 0), gr_evaluate(op, a.last, b.first, 0)));
}

static gr_word_range from_float(gr_op op, piece a) {
    uint32_t infinity = (a.first & GR_SIGN_BIT) | GR_INFINITY_BITS;
    uint32_t first = gr_evaluate(op, a.first, 0, 0), last = gr_evaluate(op, gr_min_u32(a.last, infinity), 0, 0);
    if (a.first > infinity) return exactly(first);
    gr_word_range result = between(first, last);
    if (op == GR_OP_F2U) result = run_of(first, last - first);
    if (op == GR_OP_F2I && a.first >> 31) result = run_of(last, first - last);
    return a.last > infinity ? gr_word_unite(result, exactly(gr_evaluate(op, a.last, 0, 0))) : result;
}

static gr_word_range from_half(piece a) {
    if ((a.first ^ a.last) >> 15) return GR_ANY_WORD;
    gr_word_range result = corners(GR_OP_H2F, a, (piece){0, 0});
    if ((a.first & 0xffff) <= 0xfc00 && (a.last & 0xffff) > 0xfc00) result.low = GR_SIGN_BIT | GR_INFINITY_BITS;
    return result;
}

static gr_word_range each_pair(gr_op op, piece a, piece b) {
    gr_word_range result = exactly(gr_evaluate(op, a.first, b.first, 0));
    for (uint32_t i = 0; i <= a.last - a.first; i++)
        for (uint32_t j = 0; j <= b.last - b.first; j++)
            result = gr_word_unite(result, exactly(gr_evaluate(op, a.first + i, b.first + j, 0)));
    return result;
}

static gr_word_range bound_pieces(gr_op op, piece a, piece b) {
    uint64_t a_more = a.last - a.first, b_more = b.last - b.first;
    if ((a_more + 1) * (b_more + 1) <= FEW_PAIRS) return each_pair(op, a, b);
    switch (op) {
    case GR_OP_IADD: return run_of(a.first + b.first, a_more + b_more);
    case GR_OP_ISUB: return run_of(a.first - b.last, a_more + b_more);
    case GR_OP_IMUL: return run_of(a.first * b.first, (uint64_t)a.last * b.last - (uint64_t)a.first * b.first);
    case GR_OP_AND:
    case GR_OP_OR:
    case GR_OP_XOR: return bitwise(op, a, b);
    case GR_OP_SHL: return b_more ? GR_ANY_WORD : run_of(a.first << (b.first & 31), a_more << (b.first & 31));
    case GR_OP_SHR:
    case GR_OP_SAR: return b_more ? GR_ANY_WORD : corners(op, a, b);
    case GR_OP_POPCOUNT: return (gr_word_range){0, 32};
    case GR_OP_IEQ:
    case GR_OP_INE: return a.first <= b.last && b.first <= a.last ? GR_ANY_WORD : corners(op, a, b);
    case GR_OP_F2I:
    case GR_OP_F2U:
    case GR_OP_F2H: return from_float(op, a);
    case GR_OP_H2F: return from_half(a);
    case GR_OP_IMUL_HIGH:
    case GR_OP_UMUL_HIGH: return (a.first | b.first) >> 31 ? GR_ANY_WORD : corners(op, a, b);
    case GR_OP_BIT_REVERSE: return GR_ANY_WORD;
    default: return corners(op, a, b);
    }
}

gr_word_range gr_range_integer(gr_op op, gr_word_range a, gr_word_range b) {
    piece x[2], y[2];
    gr_word_range result = {GR_RANGE_HIGHEST, GR_RANGE_LOWEST};
    for (uint32_t i = 0, x_count = split(a, x), y_count = split(b, y); i < x_count; i++)
        for (uint32_t j = 0; j < y_count; j++) result = gr_word_unite(result, bound_pieces(op, x[i], y[j]));
    return result;
}

static gr_word_range operand(const gr_step *step, const gr_machine *machine, uint32_t arg, uint32_t lane) {
    gr_word_range word = {0, 0};
    if (arg >= step->arg_count) return word;
    if (!(step->uniform_args >> arg & 1)) return gr_range_get(gr_range_register(machine, step->from[arg]), lane);
    memcpy(&word.low, machine->scalars + step->from[arg], sizeof word.low);
    memcpy(&word.high, gr_range_machine_of(machine)->high_scalars + step->from[arg], sizeof word.high);
    return word;
}

static bool is_exact(const gr_step *step, const gr_machine *machine, uint32_t arg) {
    gr_word_range first = operand(step, machine, arg, 0);
    if (first.low != first.high) return false;
    if (arg >= step->arg_count || (step->uniform_args >> arg & 1)) return true;
    const uint8_t *low = machine->registers + step->from[arg];
    return memcmp(low, low + GR_HIGH_BYTES, machine->bytes) == 0;
}

static uint32_t through_half(uint32_t word) { return gr_evaluate(GR_OP_H2F, gr_evaluate(GR_OP_F2H, word, 0, 0), 0, 0); }

/* Rounding keeps order, but a negative NaN becomes the highest word. */
static const gr_step *round_to_half(const gr_step *step, const gr_machine *machine) {
    for (uint32_t lane = 0; lane < machine->lanes; lane++) {
        gr_word_range a = operand(step, machine, 0, lane), result = {through_half(a.low), through_half(a.high)};
        if (a.low > (GR_SIGN_BIT | GR_INFINITY_BITS) && a.low != a.high) result = GR_ANY_WORD;
        gr_range_put(gr_range_register(machine, step->to), lane, result);
    }
    return step + 1;
}

const gr_step *gr_range_integer_step(const gr_step *step, const gr_machine *machine) {
    if (step->zero_terms == GR_FORM_HALF) return round_to_half(step, machine);
    gr_op op = (gr_op)step->immediate;
    gr_word_range results[GR_BATCH];
    uint32_t lanes[GR_BATCH], count = 0, *to = gr_range_register(machine, step->to);
    bool exact = is_exact(step, machine, 0) && is_exact(step, machine, 1);
    for (uint32_t lane = 0; !exact && lane < machine->lanes; lane++) {
        gr_word_range a = operand(step, machine, 0, lane), b = operand(step, machine, 1, lane);
        if (a.low == a.high && b.low == b.high) continue;
        results[count] = gr_range_integer(op, a, b);
        lanes[count++] = lane;
    }
    const gr_op_kernels *plain = gr_range_machine_of(machine)->plain_kernels->ops;
    (plain->by_op[op] ? plain->by_op[op] : plain->by_lane)(step, machine);
    memcpy(to + GR_BATCH, to, machine->bytes);
    for (uint32_t i = 0; i < count; i++) gr_range_put(to, lanes[i], results[i]);
    return step + 1;
}
