/* goldrast check: compares every input of a folder with its golden. */
#include "cli/batch.h"
#include "cli/command.h"
#include "cli/text.h"

#include <goldrast/compare.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { PATH_BYTES = 8192, MESSAGE_BYTES = 256 };

typedef struct check {
    gr_batch batch;
    const char *goldens_folder;
    gr_suite suite;
} check;

/* A path that is cut short here is longer than any that can be opened. */
static const char *golden_path(const check *c, const char *name, char path[PATH_BYTES]) {
    const char *folder = c->suite.goldens_folder;
    snprintf(path, PATH_BYTES, "%s%s%s.png", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
    return path;
}

static const char *actual_path(const check *c, const char *name, char path[PATH_BYTES]) {
    snprintf(path, PATH_BYTES, "%s/actual/%s.png", c->batch.report_folder, name);
    return path;
}

static gr_status describe_difference(const char *path, const gr_image *image, char text[MESSAGE_BYTES],
                                     gr_error *error) {
    gr_image golden = {0}, actual = {0};
    gr_diff diff = {0};
    gr_status status = gr_image_read(path, &golden, error);
    if (status == GR_OK) status = gr_image_to_rgba8(image, &actual, error);
    if (status == GR_OK) status = gr_image_diff(&golden, &actual, NULL, &diff, error);
    if (diff.sizes_differ)
        snprintf(text, MESSAGE_BYTES, "the size is %" PRIu32 "x%" PRIu32 ", but the golden's is %" PRIu32 "x%" PRIu32,
                 actual.width, actual.height, golden.width, golden.height);
    else if (diff.failed)
        snprintf(text, MESSAGE_BYTES,
                 "%" PRIu64 " of %" PRIu64 " pixels differ, by up to %" PRIu32 " at (%" PRIu32 ", %" PRIu32 ")",
                 diff.failed, diff.compared, diff.worst_pixel.difference, diff.worst_pixel.x, diff.worst_pixel.y);
    else
        snprintf(text, MESSAGE_BYTES,
                 "the hash differs but the PNG does not: the format or bits beyond 8 changed, or the list was edited");
    gr_image_free(&golden);
    gr_image_free(&actual);
    return status;
}

static gr_status judge(void *user, gr_case *item, const gr_input_picture *picture, gr_error *error) {
    const check *c = user;
    gr_golden_verdict verdict = GR_GOLDEN_UNLISTED;
    gr_status status = gr_image_hash(&picture->image, &item->hash, error);
    if (status == GR_OK) status = gr_goldens_compare(c->suite.goldens, item->name, &item->hash, &verdict, error);
    item->status = gr_suite_status(verdict);
    if (status != GR_OK || verdict == GR_GOLDEN_MATCHES) return status;

    char path[PATH_BYTES], text[MESSAGE_BYTES];
    if (verdict == GR_GOLDEN_DIFFERS)
        status = describe_difference(golden_path(c, item->name, path), &picture->image, text, error);
    else
        snprintf(text, sizeof text, "%s",
                 verdict == GR_GOLDEN_UNLISTED ? "it has no golden in hashes.txt" : "its golden has no PNG file");
    if (picture->unfinished)
        snprintf(text + strlen(text), sizeof text - strlen(text), "; the input ends early, after frame %" PRIu32,
                 picture->frame);
    item->message = strdup(text);
    if (status != GR_OK || !c->batch.report_folder) return status;
    gr_files_make_parent(actual_path(c, item->name, path)); /* a failure shows in the write */
    return gr_image_write_png(&picture->image, path, error);
}

static void print_json(const gr_result *result, bool first) {
    const char *const members[][2] = {{"name", result->name},
                                      {"status", gr_result_status_name(result->status)},
                                      {"message", result->message},
                                      {"expected_hash", result->expected_hash},
                                      {"actual_hash", result->actual_hash}};
    fputs(first ? "{\"results\": [\n" : ",\n", stdout);
    for (size_t i = 0; i < sizeof members / sizeof *members; i++) {
        printf("%s\"%s\": ", i ? ", " : "  {", members[i][0]);
        gr_text_json(stdout, members[i][1]);
    }
    putchar('}');
}

static void publish(check *c, const gr_result *result) {
    const char *message = result->message ? result->message : "out of memory for the message";
    if (c->batch.json) print_json(result, c->batch.total == 0);
    if (result->status == GR_RESULT_ERROR)
        gr_command_fail("%s: %s", result->name, message);
    else if (!c->batch.json && result->status != GR_RESULT_PASSED)
        printf("%-7s  %s: %s\n", gr_result_status_name(result->status), result->name, message);
    gr_batch_add(&c->batch, result);
}

static void finish(void *user, const gr_case *item) {
    check *c = user;
    char golden[PATH_BYTES], actual[PATH_BYTES];
    const gr_hash *expected = gr_goldens_hash(c->suite.goldens, item->name);
    gr_result result = {.name = item->name,
                        .status = item->status,
                        .message = item->message,
                        .expected_hash = expected ? expected->text : NULL,
                        .actual_hash = item->hash.text[0] ? item->hash.text : NULL,
                        .seconds = item->seconds};
    if (item->status == GR_RESULT_DIFFERS) result.expected_path = golden_path(c, item->name, golden);
    if (c->batch.report_folder && (item->status == GR_RESULT_DIFFERS || item->status == GR_RESULT_MISSING))
        result.actual_path = actual_path(c, item->name, actual);
    publish(c, &result);
}

static void name_orphans(check *c) {
    for (size_t i = 0; gr_goldens_name(c->suite.goldens, i); i++) {
        const char *name = gr_goldens_name(c->suite.goldens, i);
        if (gr_suite_find(&c->suite, name) || !gr_batch_wants(&c->batch, name)) continue;
        publish(c, &(gr_result){.name = name,
                                .status = GR_RESULT_ORPHAN,
                                .message = "this golden has no input; 'goldrast bless --prune' removes it",
                                .expected_hash = gr_goldens_hash(c->suite.goldens, name)->text});
    }
}

static void print_json_summary(const check *c) {
    fputs(c->batch.total ? "\n], \"counts\": {" : "{\"results\": [], \"counts\": {", stdout);
    for (gr_result_status status = GR_RESULT_PASSED; status <= GR_RESULT_ERROR; status++)
        printf("%s\"%s\": %zu", status ? ", " : "", gr_result_status_name(status), c->batch.counts[status]);
    puts("}}");
}

static void print_summary(const check *c, bool mismatch) {
    static const char *const words[] = {"passed", "different", "missing", "orphaned", "in error"};
    for (gr_result_status status = GR_RESULT_PASSED; status <= GR_RESULT_ERROR; status++)
        if (!status || c->batch.counts[status])
            printf("%s%zu %s", status ? ", " : "", c->batch.counts[status], words[status]);
    putchar('\n');
    if (!mismatch) return;
    uint32_t rules = gr_goldens_rules(c->suite.goldens);
    if (rules != GR_RULES_VERSION)
        printf("The goldens were made with rules %" PRIu32 ", and this goldrast has rules %d.\n", rules,
               GR_RULES_VERSION);
    fputs("To accept every change: goldrast bless ", stdout);
    if (c->goldens_folder) {
        fputs("--goldens ", stdout);
        gr_text_shell(stdout, c->goldens_folder);
        putchar(' ');
    }
    if (c->suite.folder[0] == '-') fputs("-- ", stdout);
    gr_text_shell(stdout, c->suite.folder);
    putchar('\n');
}

static gr_exit check_suite(check *c) {
    if (!gr_batch_begin(&c->batch, &c->suite, "check")) return GR_EXIT_ERROR;
    if (c->batch.report) gr_report_set_goldens(c->batch.report, c->goldens_folder);
    if (!gr_suite_run(&c->suite, &(gr_suite_task){.judge = judge, .finish = finish, .user = c})) return GR_EXIT_ERROR;
    if (c->batch.shard == 1) name_orphans(c);
    bool mismatch = c->batch.counts[GR_RESULT_DIFFERS] || c->batch.counts[GR_RESULT_MISSING];
    if (c->batch.json)
        print_json_summary(c);
    else
        print_summary(c, mismatch);
    if (!gr_batch_write_reports(&c->batch) || c->batch.counts[GR_RESULT_ERROR]) return GR_EXIT_ERROR;
    return mismatch ? GR_EXIT_MISMATCH : GR_EXIT_OK;
}

static gr_exit run(int count, char **arguments) {
    check c = {0};
    const gr_option options[] = {
        {.name = "goldens", .text = &c.goldens_folder},
        GR_BATCH_OPTIONS(&c.batch),
        {0},
    };
    count = gr_options_parse("check", options, count, arguments);
    if (count < 0) return GR_EXIT_ERROR;
    if (count != 1) return gr_command_fail("check takes one folder; see 'goldrast check --help'");
    if (!gr_batch_check_options(&c.batch)) return GR_EXIT_ERROR;
    gr_exit status = gr_suite_open(&c.suite, arguments[0], c.goldens_folder) ? check_suite(&c) : GR_EXIT_ERROR;
    gr_report_destroy(c.batch.report);
    gr_suite_close(&c.suite);
    return status;
}

const gr_subcommand gr_subcommand_check = {
    .name = "check",
    .summary = "compare every input in a folder with its golden",
    .help = "Usage: goldrast check [OPTION]... DIR\n\n"
            "Renders every input in and below DIR, and compares its hash with DIR/hashes.txt. Inputs are\n"
            "captures (NAME.grc, their last frame), shapes (NAME.SH, but not shell scripts) and scenes\n"
            "(NAME.shscene). A golden that is not listed, or lacks its NAME.png, fails. One that has no\n"
            "input is named, but does not fail. A bad input does not stop the others.\n\n"
            "  --filter PATTERN  only names that match, such as 'menus/*'; may be repeated\n"
            "  --shard I/N       only part I of N, counting from 1; part 1 names the orphans\n"
            "  --goldens DIR     the goldens are there, not beside the inputs\n"
            "  --junit FILE      write JUnit XML\n"
            "  --report DIR      write DIR/index.html, and each failed picture as DIR/actual/NAME.png\n"
            "  --json            print every result as JSON\n\n"
            "Exit status: 0 all match, 1 a golden differs or is missing, 2 error.\n\n"
            "Example:\n"
            "  goldrast check goldens --junit results.xml --report report\n",
    .run = run,
};
