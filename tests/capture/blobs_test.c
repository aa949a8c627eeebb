#include "capture/blobs.h"
#include "film.h"

TestSuite(blobs, .init = enter_folder, .fini = leave_folder);

enum { WORDS = 64, BLOBS = 4 * GR_BLOB_WINDOW };

static void fill(uint32_t words[WORDS], uint32_t number) {
    rng random = {number};
    for (int i = 0; i < WORDS; i++) words[i] = rng_bits(&random);
}

/* Draws on `kinds` different blobs at random, and gives the size of the file. */
static size_t write_and_read(uint32_t kinds) {
    gr_chunks out = {0}, in = {0};
    gr_blobs written = {0}, read = {0};
    uint32_t words[WORDS], size = 0;
    rng random = {kinds};
    gr_chunks_create(&out, "a.grc", 0);
    for (int i = 0; i < BLOBS; i++) {
        fill(words, rng_bits(&random) % kinds);
        gr_blobs_put(&written, &out, words, sizeof words);
        gr_blobs_trim(&written);
    }
    gr_chunks_flush(&out);
    gr_chunks_close(&out);
    gr_blobs_free(&written);
    random = (rng){kinds};
    gr_chunks_open(&in, "a.grc", &(gr_replay_info){0});
    for (int i = 0; i < BLOBS; i++) {
        fill(words, rng_bits(&random) % kinds);
        const void *bytes = gr_blobs_get(&read, &in, NULL, &size);
        RIG_ASSERT(bytes && size == sizeof words && memcmp(bytes, words, size) == 0, "%d: %s", i, in.error.message);
        gr_blobs_trim(&read);
    }
    cr_expect_leq(read.bytes, GR_BLOB_WINDOW * sizeof words);
    gr_chunks_close(&in);
    gr_blobs_free(&read);
    return file_size("a.grc");
}

Test(blobs, each_is_stored_once) { cr_expect_lt(write_and_read(1000), 1000 * WORDS * 4 + BLOBS * 5); }

Test(blobs, one_that_was_forgotten_is_stored_again) {
    cr_expect_gt(write_and_read(2 * GR_BLOB_WINDOW), (size_t)2 * GR_BLOB_WINDOW * WORDS * 4);
}
