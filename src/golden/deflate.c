/* Blocks with Huffman codes of their own, as in RFC 1951. Each is scanned twice: to count, and to write. */
#include "golden/deflate.h"
#include "base/util.h"

#include <stdlib.h>
#include <zlib.h>

enum { BLOCK_BYTES = 1 << 18, HEADER_ROOM = 192, SHORTEST_RUN = 3, LONGEST_RUN = 258 };
enum { END_OF_BLOCK = 256, FIRST_RUN = 257, SYMBOLS = 286 };

/* Four codes and seven waiting bits fit a word. */
enum { LONGEST_CODE = 14 };

typedef struct writer {
    uint8_t *next;
    uint64_t bits;
    uint32_t count;
} writer;

typedef struct alphabet {
    uint32_t uses[4][SYMBOLS]; /* in four parts, so that equal neighbours do not wait for each other */
    uint16_t codes[SYMBOLS];
    uint8_t lengths[SYMBOLS];
} alphabet;

GR_INLINE void append(writer *w, uint32_t bits, uint32_t count) {
    w->bits |= (uint64_t)bits << w->count;
    w->count += count;
}

GR_INLINE void flush(writer *w) {
    memcpy(w->next, &w->bits, sizeof w->bits);
    w->next += w->count / 8;
    w->bits >>= w->count & ~7u;
    w->count %= 8;
}

GR_INLINE void put(writer *w, uint32_t bits, uint32_t count) {
    append(w, bits, count);
    flush(w);
}

/* Huffman codes go first bit first. */
static uint16_t reversed(uint32_t code, uint32_t length) {
    uint32_t result = 0;
    for (; length--; code >>= 1) result = result << 1 | (code & 1);
    return (uint16_t)result;
}

/* With no writer, these two only count. */
GR_INLINE void emit(alphabet *a, writer *w, uint32_t part, uint32_t symbol) {
    if (w)
        append(w, a->codes[symbol], a->lengths[symbol]);
    else
        a->uses[part][symbol]++;
}

GR_INLINE void emit_run(alphabet *a, writer *w, uint32_t length) {
    uint32_t rest = length - SHORTEST_RUN;
    uint32_t extra = rest < 8 || length == LONGEST_RUN ? 0 : 29 - (uint32_t)__builtin_clz(rest);
    emit(a, w, 0, length == LONGEST_RUN ? SYMBOLS - 1 : FIRST_RUN + 4 * extra + (rest >> extra));
    if (w) put(w, rest & ((1u << extra) - 1), extra + 1); /* the last bit, a zero, is a distance of one */
}

/* How many bytes from `at` repeat the one before, in whole words. */
GR_INLINE uint32_t run_at(const uint8_t *at, const uint8_t *end) {
    uint32_t length = 0;
    while (end - (at + length) >= 8 && memcmp(at + length, at + length - 1, 8) == 0) length += 8;
    return length;
}

GR_INLINE void emit_byte(alphabet *a, writer *w, uint8_t byte) {
    emit(a, w, 0, byte);
    if (w) flush(w);
}

GR_INLINE void scan(alphabet *a, writer *w, const uint8_t *at, const uint8_t *end) {
    if (at < end) emit_byte(a, w, *at++);
    while (end - at >= 8) {
        uint32_t run = run_at(at, end);
        if (!run) {
            GR_UNROLL
            for (uint32_t i = 0; i < 4; i++) emit(a, w, i, at[i]);
            if (w) flush(w);
            at += 4;
        }
        for (uint32_t length; run >= SHORTEST_RUN; run -= length, at += length) {
            length = gr_min_u32(run, LONGEST_RUN);
            emit_run(a, w, length);
        }
    }
    while (at < end) emit_byte(a, w, *at++);
    emit(a, w, 0, END_OF_BLOCK);
}

static int by_value(const void *a, const void *b) {
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

/* Huffman's tree over `count` keys in rising order, with no weight under `least`. False if a code is too long. */
static bool measure_codes(alphabet *a, const uint32_t *keys, uint32_t count, uint32_t least) {
    uint32_t weights[2 * SYMBOLS] = {0}, parents[2 * SYMBOLS] = {0}, depths[2 * SYMBOLS] = {0};
    uint32_t leaf = 0, joint = count, root = 2 * count - 2;
    for (uint32_t i = 0; i < count; i++) weights[i] = gr_max_u32(keys[i] / SYMBOLS, least);
    for (uint32_t made = count; made <= root; made++) {
        for (int side = 0; side < 2; side++) {
            uint32_t lightest = leaf < count && (joint == made || weights[leaf] <= weights[joint]) ? leaf++ : joint++;
            weights[made] += weights[lightest];
            parents[lightest] = made;
        }
    }
    for (uint32_t node = root; node--;) {
        depths[node] = depths[parents[node]] + 1;
        if (depths[node] > LONGEST_CODE) return false;
        if (node < count) a->lengths[keys[node] % SYMBOLS] = (uint8_t)depths[node];
    }
    return true;
}

static void choose_codes(alphabet *a) {
    uint32_t keys[SYMBOLS], count = 0, code = 0;
    a->uses[0][0]++; /* with the end of the block, that makes two symbols even in an empty one */
    for (uint32_t symbol = 0; symbol < SYMBOLS; symbol++) {
        uint32_t uses = a->uses[0][symbol] + a->uses[1][symbol] + a->uses[2][symbol] + a->uses[3][symbol];
        if (uses) keys[count++] = uses * SYMBOLS + symbol;
    }
    qsort(keys, count, sizeof *keys, by_value);
    for (uint32_t least = 1; !measure_codes(a, keys, count, least);) least *= 2;
    for (uint32_t length = 1; length <= LONGEST_CODE; length++, code *= 2)
        for (uint32_t symbol = 0; symbol < SYMBOLS; symbol++)
            if (a->lengths[symbol] == length) a->codes[symbol] = reversed(code++, length);
}

/* Each code's length takes four bits, without the three codes that repeat one. There are two distances, of a bit each.
 */
static void put_header(writer *w, const alphabet *a, bool last) {
    enum { OWN_CODES = 2, DISTANCES = 2, LENGTH_CODES = 19, REPEATING_CODES = 3 };
    put(w, (uint32_t)last | OWN_CODES << 1, 3);
    put(w, (SYMBOLS - FIRST_RUN) | (DISTANCES - 1) << 5 | (LENGTH_CODES - 4) << 10, 14);
    for (int i = 0; i < LENGTH_CODES; i++) put(w, i < REPEATING_CODES ? 0 : 4, 3);
    for (int i = 0; i < SYMBOLS + DISTANCES; i++) put(w, reversed(i < SYMBOLS ? a->lengths[i] : 1, 4), 4);
}

static writer put_block(writer w, const uint8_t *bytes, size_t size, bool last) {
    alphabet a = {0};
    scan(&a, NULL, bytes, bytes + size);
    choose_codes(&a);
    put_header(&w, &a, last);
    writer held = w; /* its address goes nowhere, so it stays in registers */
    scan(&a, &held, bytes, bytes + size);
    flush(&held);
    return held;
}

size_t gr_deflate_room(size_t size) { return (size / 8 + 1) * LONGEST_CODE + (size / BLOCK_BYTES + 1) * HEADER_ROOM; }

size_t gr_deflate(const uint8_t *bytes, size_t size, uint8_t *packed) {
    writer w = {.next = packed};
    put(&w, 0x0178, 16); /* deflate, with a window of 32 KiB */
    uLong sum = 1;
    do {
        size_t part = size < BLOCK_BYTES ? size : BLOCK_BYTES;
        w = put_block(w, bytes, part, part == size);
        sum = adler32(sum, bytes, (uInt)part);
        bytes += part;
        size -= part;
    } while (size);
    put(&w, 0, (8 - w.count) % 8);
    put(&w, __builtin_bswap32((uint32_t)sum), 32);
    return (size_t)(w.next - packed);
}
