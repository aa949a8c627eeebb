/* goldrast check: compares every input of a folder with its golden. */
#include "cli/check_suite.h"
#include "cli/command.h"
#include "cli/options.h"
#include "cli/text.h"

#include <fnmatch.h>
#include <goldrast/compare.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { PATH_BYTES = 8192, MESSAGE_BYTES = 256 };

typedef struct check {
    gr_option_list filters;
    uint32_t shard, shards; /* the first is 1 */
    const char *goldens_folder, *junit_path, *report_folder;
    bool json;
    gr_suite suite;
    gr_report *report; /* NULL unless a file of results is wanted */
    bool report_failed;
    size_t total, counts[GR_RESULT_STATUS_COUNT];
} check;

/* A path that is cut short here is longer than any that can be opened. */
static const char *golden_path(const check *c, const char *name, char path[PATH_BYTES]) {
    const char *folder = c->suite.goldens_folder;
    snprintf(path, PATH_BYTES, "%s%s%s.png", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
    return path;
}

static const char *actual_path(const check *c, const char *name, char path[PATH_BYTES]) {
    snprintf(path, PATH_BYTES, "%s/actual/%s.png", c->report_folder, name);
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
    if (status != GR_OK || !c->report_folder) return status;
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
    if (c->json) print_json(result, c->total == 0);
    if (result->status == GR_RESULT_ERROR)
        gr_command_fail("%s: %s", result->name, message);
    else if (!c->json && result->status != GR_RESULT_PASSED)
        printf("%-7s  %s: %s\n", gr_result_status_name(result->status), result->name, message);
    c->total++;
    c->counts[result->status]++;
    if (c->report && !c->report_failed) c->report_failed = !gr_report_add(c->report, result);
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
    if (c->report_folder && (item->status == GR_RESULT_DIFFERS || item->status == GR_RESULT_MISSING))
        result.actual_path = actual_path(c, item->name, actual);
    publish(c, &result);
}

static bool passes_filters(const check *c, const char *name) {
    for (size_t i = 0; i < c->filters.count; i++)
        if (strcmp(c->filters.items[i], name) == 0 || fnmatch(c->filters.items[i], name, 0) == 0) return true;
    return c->filters.count == 0;
}

/* Shards take turns, so that the heavy inputs of one subfolder are spread. Gives the number before sharding. */
static size_t select_cases(check *c) {
    size_t count = 0;
    for (size_t i = 0; i < c->suite.count; i++)
        if (passes_filters(c, c->suite.cases[i].name)) c->suite.cases[i].selected = count++ % c->shards == c->shard - 1;
    return count;
}

static void name_orphans(check *c) {
    for (size_t i = 0; gr_goldens_name(c->suite.goldens, i); i++) {
        const char *name = gr_goldens_name(c->suite.goldens, i);
        if (gr_suite_find(&c->suite, name) || !passes_filters(c, name)) continue;
        publish(c, &(gr_result){.name = name,
                                .status = GR_RESULT_ORPHAN,
                                .message = "this golden has no input; 'goldrast bless --prune' removes it",
                                .expected_hash = gr_goldens_hash(c->suite.goldens, name)->text});
    }
}

static void print_json_summary(const check *c) {
    fputs(c->total ? "\n], \"counts\": {" : "{\"results\": [], \"counts\": {", stdout);
    for (gr_result_status status = GR_RESULT_PASSED; status < GR_RESULT_STATUS_COUNT; status++)
        printf("%s\"%s\": %zu", status ? ", " : "", gr_result_status_name(status), c->counts[status]);
    puts("}}");
}

static void print_summary(const check *c, bool mismatch) {
    static const char *const words[GR_RESULT_STATUS_COUNT] = {"passed", "different", "missing", "orphaned", "in error"};
    for (gr_result_status status = GR_RESULT_PASSED; status < GR_RESULT_STATUS_COUNT; status++)
        if (!status || c->counts[status]) printf("%s%zu %s", status ? ", " : "", c->counts[status], words[status]);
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

static bool write_files(const check *c) {
    if (c->report_failed) return false;
    bool written = !c->junit_path || gr_report_write_junit(c->report, c->junit_path);
    if (!c->report_folder) return written;
    char *page = gr_files_join(c->report_folder, "index.html");
    bool has_page = page && gr_report_write_html(c->report, page);
    if (has_page && !c->json) printf("Report: %s\n", page);
    free(page);
    return written && has_page;
}

static gr_exit check_suite(check *c) {
    if (!select_cases(c)) return gr_command_fail("no input in \"%s\" matches --filter", c->suite.folder);
    if (c->junit_path || c->report_folder) {
        c->report = gr_report_create(c->suite.folder);
        if (!c->report) return GR_EXIT_ERROR;
        gr_report_set_goldens(c->report, c->goldens_folder);
    }
    if (!gr_suite_run(&c->suite, &(gr_suite_task){.judge = judge, .finish = finish, .user = c})) return GR_EXIT_ERROR;
    if (c->shard == 1) name_orphans(c);
    bool mismatch = c->counts[GR_RESULT_DIFFERS] || c->counts[GR_RESULT_MISSING];
    if (c->json)
        print_json_summary(c);
    else
        print_summary(c, mismatch);
    if (!write_files(c) || c->counts[GR_RESULT_ERROR]) return GR_EXIT_ERROR;
    return mismatch ? GR_EXIT_MISMATCH : GR_EXIT_OK;
}

static bool read_shard(const char *text, check *c) {
    char first[16];
    size_t length = strcspn(text, "/");
    if (!text[length] || length >= sizeof first) return false;
    snprintf(first, sizeof first, "%.*s", (int)length, text);
    return gr_options_number(first, &c->shard) && gr_options_number(text + length + 1, &c->shards) && c->shard >= 1 &&
           c->shard <= c->shards;
}

static gr_exit run(int count, char **arguments) {
    check c = {0};
    const char *shard = "1/1";
    const gr_option options[] = {
        {.name = "filter", .list = &c.filters},
        {.name = "shard", .text = &shard},
        {.name = "goldens", .text = &c.goldens_folder},
        {.name = "junit", .text = &c.junit_path},
        {.name = "report", .text = &c.report_folder},
        {.name = "json", .flag = &c.json},
        {0},
    };
    count = gr_options_parse("check", options, count, arguments);
    if (count < 0) return GR_EXIT_ERROR;
    if (count != 1) return gr_command_fail("check takes one folder; see 'goldrast check --help'");
    if (!read_shard(shard, &c)) return gr_command_fail("--shard is \"%s\"; use I/N, with I from 1 to N", shard);
    if (c.report_folder && !*c.report_folder) return gr_command_fail("--report is empty; give a folder");
    gr_exit status = gr_suite_open(&c.suite, arguments[0], c.goldens_folder) ? check_suite(&c) : GR_EXIT_ERROR;
    gr_report_destroy(c.report);
    gr_suite_close(&c.suite);
    return status;
}

const gr_command gr_command_check = {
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
