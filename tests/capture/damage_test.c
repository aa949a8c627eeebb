#include "capture/records.h"
#include "film.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

TestSuite(damage, .init = enter_folder, .fini = leave_folder);

enum { FRAMES = 3 };

Test(damage, a_finished_file_cut_anywhere_is_corrupt) {
    film_record(&(gr_capture_desc){.path = "a.grc"}, FRAMES);
    uint8_t *bytes = file_read("a.grc");
    gr_context *context = new_context();
    for (size_t size = 0, end = file_size("a.grc"); size < end; size++) {
        file_write("cut.grc", bytes, size);
        film seen = film_replay(context, "cut.grc");
        RIG_ASSERT(!seen.count && seen.error.status == GR_ERR_CORRUPT && strstr(seen.error.message, "truncated"), "%zu",
                   size);
    }
    gr_context_destroy(context);
    free(bytes);
}

Test(damage, a_writer_killed_anywhere_leaves_its_whole_frames) {
    film live = film_record(&(gr_capture_desc){.path = "a.grc"}, FRAMES);
    uint8_t *bytes = file_read("a.grc");
    gr_context *context = new_context();
    for (size_t size = 0, whole = 0, end = file_size("a.grc"); size < end; size++) {
        if (whole < FRAMES && size == live.sizes[whole]) memcpy(bytes, live.headers[whole++], sizeof *live.headers);
        file_write("cut.grc", bytes, size);
        film seen = film_replay(context, "cut.grc");
        RIG_ASSERT(seen.count == whole && memcmp(seen.frames, live.frames, whole * sizeof(gr_hash)) == 0, "%zu", size);
        bool refused = seen.error.status == GR_ERR_CORRUPT && strstr(seen.error.message, "truncated");
        RIG_ASSERT(whole ? seen.unfinished : refused, "cut to %zu: %s", size, seen.error.message);
    }
    gr_context_destroy(context);
    free(bytes);
}

Test(damage, any_flipped_or_added_byte_is_corrupt) {
    film_record(&(gr_capture_desc){.path = "a.grc"}, FRAMES);
    uint8_t *bytes = file_read("a.grc");
    gr_context *context = new_context();
    for (size_t at = 0, size = file_size("a.grc"); at <= size; at++) {
        bytes[at] ^= 1u << at % 8;
        file_write("bad.grc", bytes, size + (at == size));
        bytes[at] ^= 1u << at % 8;
        gr_error error = film_replay(context, "bad.grc").error;
        RIG_ASSERT(error.status == GR_ERR_CORRUPT && strstr(error.message, "bad.grc: at byte "), "%zu: %s", at,
                   error.message);
    }
    gr_context_destroy(context);
    free(bytes);
}

Test(damage, false_records_are_refused_with_their_cause) {
    static const struct {
        uint64_t numbers[16];
        gr_status status;
        const char *cause;
    } cases[] = {
        {{99}, GR_ERR_UNSUPPORTED, "unknown kind 99"},
        {{GR_STEP_DRAW, 60, 1}, GR_ERR_UNSUPPORTED, "unknown key 60"},
        {{GR_STEP_DRAW, 3, 1, 3, 1}, GR_ERR_CORRUPT, "out of order"},
        {{GR_STEP_DRAW, 10, 17}, GR_ERR_CORRUPT, "draw.streams is 17"},
        {{GR_STEP_DRAW_POLYGONS, 3, 1, 9}, GR_ERR_CORRUPT, "polygons.polygons ends within an item"},
        {{GR_STEP_APPLY_PALETTE}, GR_ERR_CORRUPT, "a palette has 0 bytes"},
        {{GR_STEP_DRAW}, GR_ERR_CORRUPT, "framebuffer"},
        {{GR_STEP_PRESENT, 1, 5}, GR_ERR_CORRUPT, "object 5"},
        {{GR_STEP_CREATE_QUERY, 1, UINT32_MAX}, GR_ERR_CORRUPT, "the most is 4194304"},
        {{GR_STEP_CREATE_BUFFER, 1, 1, 4, UINT32_MAX}, GR_ERR_CORRUPT, "size of a blob"},
        {{GR_STEP_CREATE_BUFFER, 1, 1, 4, INT32_MAX}, GR_ERR_CORRUPT, "truncated"},
        {{GR_STEP_CREATE_BUFFER, 1, 1, 4, 64, 1}, GR_ERR_CORRUPT, "distance back"},
        {{GR_STEP_CREATE_BUFFER, 1, 1, 3, 9, 4, 1, 7}, GR_ERR_CORRUPT, "differ in size"},
        {{GR_STEP_CREATE_SHADER, 1, 1}, GR_ERR_CORRUPT, "shader"},
        {{GR_STEP_CREATE_TEXTURE, 1, 1, 3, 99999, 4, 1}, GR_ERR_LIMIT, "99999"},
    };
    gr_context *context = new_context();
    for (size_t i = 0; i < GR_COUNT_OF(cases); i++) {
        gr_chunks out = {0};
        gr_chunks_create(&out, "a.grc", 0);
        for (size_t j = 0; j < GR_COUNT_OF(cases->numbers); j++) gr_chunks_put_number(&out, cases[i].numbers[j]);
        gr_chunks_flush(&out);
        gr_chunks_close(&out);
        gr_error error = film_replay(context, "a.grc").error;
        cr_expect(error.status == cases[i].status && strstr(error.message, cases[i].cause), "%zu: %s", i,
                  error.message);
    }
    gr_context_destroy(context);
}

Test(damage, a_full_disk_is_reported_at_each_present) {
    gr_context *context = new_context();
    gr_texture texture;
    cr_expect_eq(gr_capture_start(context, &(gr_capture_desc){.path = "missing/a.grc"}), GR_ERR_IO);
    cr_assert_eq(gr_capture_start(context, &(gr_capture_desc){.path = "a.grc"}), GR_OK);
    cr_assert_eq(gr_texture_create(context, &(gr_texture_desc){.width = 1, .height = 1}, &texture), GR_OK);
    struct rlimit usual;
    cr_assert(signal(SIGXFSZ, SIG_IGN) != SIG_ERR && getrlimit(RLIMIT_FSIZE, &usual) == 0);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){40, usual.rlim_max});
    gr_status status = gr_present(context, texture);
    setrlimit(RLIMIT_FSIZE, &usual);
    cr_expect(status == GR_ERR_IO && strstr(gr_context_message(context), "a.grc"));
    cr_expect_eq(gr_present(context, texture), GR_ERR_IO);
    gr_context_destroy(context);
}
