/* zlib must read back whatever the compressor writes. */
#include "golden/deflate.h"
#include "support/random.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { BLOCK = 1 << 18, MOST = 3 * BLOCK };

static uint8_t bytes[MOST];

/* Both buffers have exactly the promised room, so that a sanitizer sees any excess. */
static size_t round_trip(size_t size) {
    uint8_t *input = malloc(size + !size), *packed = malloc(gr_deflate_room(size)), *back = malloc(size + 1);
    memcpy(input, bytes, size);
    size_t packed_size = gr_deflate(input, size, packed);
    uLongf back_size = size + 1;
    cr_assert_leq(packed_size, gr_deflate_room(size));
    cr_assert_eq(uncompress(back, &back_size, packed, packed_size), Z_OK, "%zu bytes", size);
    cr_assert(back_size == size && memcmp(back, bytes, size) == 0, "%zu bytes", size);
    free(input), free(packed), free(back);
    return packed_size;
}

Test(deflate, runs_of_every_length) {
    memset(bytes, 7, MOST);
    for (size_t size = 0; size < 2200; size++) round_trip(size);
    for (size_t size = BLOCK - 2; size < BLOCK + 10; size++) round_trip(size);
    cr_expect_lt(round_trip(MOST), MOST / 400);
}

Test(deflate, noise_and_mixtures) {
    rng random = {1};
    for (size_t i = 0; i < MOST; i++) bytes[i] = (uint8_t)rng_bits(&random);
    for (size_t size = 0; size < 300; size++) round_trip(size);
    cr_expect_lt(round_trip(MOST), MOST + MOST / 100);
    for (size_t at = 0; at < MOST - 700; at += rng_below(&random, 900))
        memset(bytes + at, bytes[at], rng_below(&random, 700));
    round_trip(MOST);
}

/* Each value is half as common as the one before, so Huffman's own codes would be too long. */
Test(deflate, skewed_counts) {
    for (uint32_t i = 0; i < MOST; i++) bytes[i] = (uint8_t)__builtin_ctz(i + 1);
    cr_expect_lt(round_trip(MOST), MOST / 4 + MOST / 100);
}
