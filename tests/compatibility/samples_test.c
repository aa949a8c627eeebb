/* The files in version_1 were written once and never change. version_1.sh checks their hashes. */
#include "capture/fields.h"
#include "support/rig.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define FOLDER "tests/compatibility/version_1/"

static gr_context *context;

static void open_context(void) { cr_assert_eq(gr_context_create(NULL, &context, NULL), GR_OK); }
static void close_context(void) { gr_context_destroy(context); }

TestSuite(version_1, .init = open_context, .fini = close_context);

#define CALL(call) RIG_ASSERT((call) == GR_OK, "%s", gr_context_message(context))

/* Runs a capture to its end marker, and gives a bit for each kind of step. */
static uint32_t replay_whole(const char *path) {
    gr_replay *replay = NULL;
    gr_step *step = NULL;
    uint32_t kinds = 0;
    CALL(gr_replay_open(context, path, &replay));
    cr_expect_eq(gr_replay_get_info(replay).format_version, 1, "%s", path);
    do {
        CALL(gr_replay_next(replay, &step));
        CALL(gr_replay_run(replay));
        kinds |= 1u << step->kind;
    } while (step->kind != GR_STEP_END);
    cr_expect_not(step->unfinished, "%s", path);
    CALL(gr_finish(context));
    gr_replay_close(replay);
    return kinds;
}

Test(version_1, captures_hold_every_kind_of_step_and_replay_whole) {
    static const char *const paths[] = {FOLDER "core.grc", FOLDER "d3d9/instancing.grc",
                                        FOLDER "d3d9/painter order.grc", FOLDER "nvn.grc", FOLDER "sh.grc"};
    uint32_t kinds = 0;
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) kinds |= replay_whole(paths[i]);
    for (int kind = 0; kind < GR_STEP_KINDS; kind++)
        cr_expect(kinds >> kind & 1, "no kept capture has a step of kind %d: add one, and leave the others", kind);
}

Test(version_1, a_later_capture_is_refused_by_its_version) {
    uint32_t header[8];
    FILE *file = fopen(FOLDER "core.grc", "rb");
    cr_assert(file && fread(header, sizeof header, 1, file) == 1);
    fclose(file);
    header[2] = 200;
    header[7] = (uint32_t)XXH3_64bits(header, sizeof header - sizeof *header);
    char path[] = "/tmp/goldrast-later-XXXXXX";
    int later = mkstemp(path);
    cr_assert(later >= 0 && write(later, header, sizeof header) == sizeof header);
    close(later);
    cr_expect_eq(gr_replay_open(context, path, &(gr_replay *){NULL}), GR_ERR_UNSUPPORTED);
    cr_expect_not_null(strstr(gr_context_message(context), "format version 200"), "%s", gr_context_message(context));
    unlink(path);
}
