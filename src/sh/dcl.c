/* A stream starts with two bytes: whether literals are coded, and how many low bits of a distance are plain. Literals
 * and copies follow, read from the lowest bit of each byte. The three prefix codes are fixed and canonical, and are
 * stored with every bit inverted. */
#include "sh/dcl.h"

#include "base/error.h"

/* The length of each symbol's code, as a hexadecimal digit. Each code is complete, so any bits give a symbol. */
static const char LITERAL_BITS[] = "bcccccccc87cc7ccccccccccccdccccc4a8caca87789767876777787788cb79b"
                                   "c676657886b967667b66679899b8b9c8c566656665b756556a55558788abbccc"
                                   "ddddddddddddddddddddddddddddddddddddddddddddddddcccccccccccccccc"
                                   "ccccccccccccccccccccccccccccccccdcdddcdddcddddcdddcccddddddddddd";
static const char LENGTH_BITS[] = "2333444555566677";
static const char DISTANCE_BITS[] = "2445555666666666666666777777777777777777777777778888888888888888";

enum { LONGEST_CODE = 13, END_LENGTH = 519 };

typedef struct prefix_code {
    uint16_t counts[LONGEST_CODE + 1]; /* of the codes of each length */
    uint8_t symbols[256];              /* in the order of their codes */
} prefix_code;

typedef struct stream {
    const uint8_t *bytes;
    size_t size, next; /* `next` passes `size` when the bits run out; zeros are read from then on */
    uint32_t bits, bit_count;
} stream;

static prefix_code code_of(const char *lengths) {
    prefix_code code = {0};
    size_t count = 0;
    for (size_t length = 1; length <= LONGEST_CODE; length++)
        for (size_t symbol = 0; lengths[symbol]; symbol++) {
            if (lengths[symbol] != "0123456789abcd"[length]) continue;
            code.symbols[count++] = (uint8_t)symbol;
            code.counts[length]++;
        }
    return code;
}

/* At most 8 bits. */
static uint32_t take(stream *s, uint32_t count) {
    if (s->bit_count < count) {
        if (s->next < s->size) s->bits |= (uint32_t)s->bytes[s->next] << s->bit_count;
        s->next++;
        s->bit_count += 8;
    }
    uint32_t value = s->bits & ((1u << count) - 1);
    s->bits >>= count;
    s->bit_count -= count;
    return value;
}

/* `rank` is the place of the bits so far among the prefixes of their length that no shorter code has taken. */
static uint32_t take_symbol(stream *s, const prefix_code *code) {
    uint32_t rank = 0, passed = 0;
    for (size_t length = 1; length <= LONGEST_CODE; length++) {
        rank = 2 * rank + 1 - take(s, 1);
        if (rank < code->counts[length]) break;
        rank -= code->counts[length];
        passed += code->counts[length];
    }
    return code->symbols[passed + rank];
}

/* Symbols 0 to 7 are the lengths 3, 2 and 4 to 9. Each later one takes one more plain bit than the last. */
static uint32_t take_length(stream *s, const prefix_code *code) {
    uint32_t symbol = take_symbol(s, code);
    if (symbol < 8) return symbol < 2 ? 3 - symbol : symbol + 2;
    return 8 + (1u << (symbol - 7)) + take(s, symbol - 7);
}

static uint32_t take_distance(stream *s, const prefix_code *code, uint32_t plain_bits) {
    uint32_t high = take_symbol(s, code);
    return (high << plain_bits | take(s, plain_bits)) + 1;
}

#define DAMAGED(error, ...) gr_fail(error, GR_ERR_CORRUPT, "the compressed data " __VA_ARGS__)

gr_status gr_sh_dcl_expand(const uint8_t *in, size_t in_size, uint8_t *out, size_t out_size, gr_error *error) {
    if (in_size < 2) return DAMAGED(error, "is cut short in its header");
    if (in[0] > 1) return DAMAGED(error, "has literal mode %d, not 0 or 1", in[0]);
    if (in[1] < 4 || in[1] > 6) return DAMAGED(error, "has window code %d, not 4, 5 or 6", in[1]);
    prefix_code literals = code_of(in[0] ? LITERAL_BITS : "");
    prefix_code lengths = code_of(LENGTH_BITS), distances = code_of(DISTANCE_BITS);
    stream s = {.bytes = in, .size = in_size, .next = 2};
    for (size_t made = 0;;) {
        uint32_t length = 1, distance = 0, literal = 0;
        if (take(&s, 1)) {
            length = take_length(&s, &lengths);
            if (length != END_LENGTH) distance = take_distance(&s, &distances, length == 2 ? 2 : in[1]);
        } else {
            literal = in[0] ? take_symbol(&s, &literals) : take(&s, 8);
        }
        if (s.next > s.size) return DAMAGED(error, "is cut short after %zu of %zu bytes", made, out_size);
        if (length == END_LENGTH)
            return made == out_size ? GR_OK : DAMAGED(error, "ends after %zu of %zu bytes", made, out_size);
        if (length > out_size - made) return DAMAGED(error, "gives more than the stated %zu bytes", out_size);
        if (distance > made) return DAMAGED(error, "reaches back %" PRIu32 " bytes from byte %zu", distance, made);
        for (; length; length--, made++) out[made] = distance ? out[made - distance] : (uint8_t)literal;
    }
}
