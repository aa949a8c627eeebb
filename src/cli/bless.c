/* goldrast bless: makes what the inputs render their goldens. */
#include "cli/check_suite.h"
#include "cli/command.h"
#include "cli/options.h"
#include "cli/text.h"

#include <signal.h>
#include <string.h>

typedef struct bless {
    gr_suite suite;
    char **names;
    int name_count;
    bool prune, json;
    size_t errors, changes;
} bless;

/* A signal only asks to stop, so that temporary files are removed and a commit is never cut short. */
static atomic_int caught_signal; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables) */

static void catch_signal(int number) { caught_signal = number; }

static void defer_signals(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (signal(numbers[i], catch_signal) == SIG_IGN) signal(numbers[i], SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* the write fails instead, as on a full disk */
}

static gr_status judge(void *user, gr_case *item, const gr_input_picture *picture, gr_error *error) {
    bless *b = user;
    gr_golden_verdict verdict = GR_GOLDEN_UNLISTED;
    gr_status status = gr_goldens_bless(b->suite.goldens, item->name, &picture->image, &verdict, error);
    item->status = gr_suite_status(verdict);
    return status;
}

static void finish(void *user, const gr_case *item) {
    bless *b = user;
    if (item->status != GR_RESULT_ERROR) return;
    gr_command_fail("%s: %s", item->name, item->message ? item->message : "out of memory");
    b->errors++;
}

static gr_exit select_cases(bless *b) {
    for (size_t i = 0; i < b->suite.count; i++) b->suite.cases[i].selected = b->name_count == 0;
    for (int i = 0; i < b->name_count; i++) {
        gr_case *item = gr_suite_find(&b->suite, b->names[i]);
        if (item)
            item->selected = true;
        else if (!b->prune || !gr_goldens_hash(b->suite.goldens, b->names[i]))
            return gr_command_fail("\"%s\" has no input named \"%s\"; give its path there, without the extension",
                                   b->suite.folder, b->names[i]);
    }
    return GR_EXIT_OK;
}

static bool is_pruned(const bless *b, const char *name) {
    if (!b->prune || gr_suite_find(&b->suite, name)) return false;
    for (int i = 0; i < b->name_count; i++)
        if (strcmp(b->names[i], name) == 0) return true;
    return b->name_count == 0;
}

static gr_status commit(const bless *b, gr_error *error) {
    gr_status status = GR_OK;
    for (size_t i = 0; status == GR_OK && gr_goldens_name(b->suite.goldens, i); i++) {
        const char *name = gr_goldens_name(b->suite.goldens, i);
        if (is_pruned(b, name)) status = gr_goldens_remove(b->suite.goldens, name, error);
    }
    return status == GR_OK ? gr_goldens_commit(b->suite.goldens, error) : status;
}

static void print_change(bless *b, const char *change, const char *name) {
    if (b->json) {
        printf("%s\n  {\"name\": ", b->changes ? "," : "");
        gr_text_json(stdout, name);
        printf(", \"change\": \"%s\"}", change);
    } else {
        printf("%-7s  %s\n", change, name);
    }
    b->changes++;
}

static void print_changes(bless *b) {
    size_t unchanged = 0;
    if (b->json) fputs("{\"changes\": [", stdout);
    for (const gr_case *item = b->suite.cases; item < b->suite.cases + b->suite.count; item++) {
        if (!item->selected) continue;
        if (item->status == GR_RESULT_PASSED)
            unchanged++;
        else
            print_change(b, item->status == GR_RESULT_DIFFERS ? "updated" : "added", item->name);
    }
    for (size_t i = 0; gr_goldens_name(b->suite.goldens, i); i++) {
        const char *name = gr_goldens_name(b->suite.goldens, i);
        if (is_pruned(b, name)) print_change(b, "removed", name);
    }
    if (b->json)
        printf("\n], \"unchanged\": %zu}\n", unchanged);
    else
        printf("%zu changed, %zu unchanged\n", b->changes, unchanged);
}

static gr_exit bless_suite(bless *b) {
    if (select_cases(b) != GR_EXIT_OK) return GR_EXIT_ERROR;
    defer_signals();
    gr_suite_task task = {.judge = judge, .finish = finish, .user = b, .stop = &caught_signal};
    if (!gr_suite_run(&b->suite, &task)) return GR_EXIT_ERROR;
    if (caught_signal) return gr_command_fail("interrupted; no golden was changed");
    if (b->errors) return gr_command_fail("no golden was changed");
    gr_error error;
    if (commit(b, &error) != GR_OK) return gr_command_fail("%s", error.message);
    print_changes(b);
    return GR_EXIT_OK;
}

static gr_exit run(int count, char **arguments) {
    bless b = {0};
    const char *goldens_folder = NULL;
    const gr_option options[] = {
        {.name = "goldens", .text = &goldens_folder},
        {.name = "prune", .flag = &b.prune},
        {.name = "json", .flag = &b.json},
        {0},
    };
    count = gr_options_parse("bless", options, count, arguments);
    if (count < 0) return GR_EXIT_ERROR;
    if (count == 0) return gr_command_fail("bless needs a folder; see 'goldrast bless --help'");
    b.names = arguments + 1;
    b.name_count = count - 1;
    gr_exit status = gr_suite_open(&b.suite, arguments[0], goldens_folder) ? bless_suite(&b) : GR_EXIT_ERROR;
    gr_suite_close(&b.suite);
    if (caught_signal) { /* die of it, so that a calling shell stops too */
        fflush(stdout);
        signal(caught_signal, SIG_DFL);
        raise(caught_signal);
    }
    return status;
}

const gr_subcommand gr_subcommand_bless = {
    .name = "bless",
    .summary = "accept what the inputs in a folder render as their goldens",
    .help = "Usage: goldrast bless [OPTION]... DIR [NAME]...\n\n"
            "Renders the named inputs of DIR, or all of them, and stores each as NAME.png and a line of\n"
            "hashes.txt. A NAME is an input's path in DIR without its extension, as 'check' prints it.\n"
            "Goldens that match are not rewritten. After a bad input, a full disk or an interrupt, no\n"
            "golden has changed.\n\n"
            "  --goldens DIR  keep the goldens there, not beside the inputs\n"
            "  --prune        remove goldens that have no input (with NAMEs, only those)\n"
            "  --json         print the changes as JSON\n\n"
            "Example:\n"
            "  goldrast bless goldens menus/title\n",
    .run = run,
};
