#include "cli/batch.h"
#include "cli/command.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool read_shard(const char *text, gr_batch *batch) {
    char first[16];
    size_t length = strcspn(text, "/");
    if (!text[length] || length >= sizeof first) return false;
    snprintf(first, sizeof first, "%.*s", (int)length, text);
    return gr_options_number(first, &batch->shard) && gr_options_number(text + length + 1, &batch->shards) &&
           batch->shard >= 1 && batch->shard <= batch->shards;
}

bool gr_batch_check_options(gr_batch *batch) {
    if (!read_shard(batch->shard_text ? batch->shard_text : "1/1", batch))
        gr_command_fail("--shard is \"%s\"; use I/N, with I from 1 to N", batch->shard_text);
    else if (batch->report_folder && !*batch->report_folder)
        gr_command_fail("--report is empty; give a folder");
    else
        return true;
    return false;
}

bool gr_batch_wants(const gr_batch *batch, const char *name) {
    for (size_t i = 0; i < batch->filters.count; i++)
        if (strcmp(batch->filters.items[i], name) == 0 || fnmatch(batch->filters.items[i], name, 0) == 0) return true;
    return batch->filters.count == 0;
}

/* Shards take turns, so that the heavy inputs of one subfolder are spread. Gives the number before sharding. */
static size_t select_cases(const gr_batch *batch, gr_suite *suite) {
    size_t count = 0;
    for (size_t i = 0; i < suite->count; i++)
        if (gr_batch_wants(batch, suite->cases[i].name))
            suite->cases[i].selected = count++ % batch->shards == batch->shard - 1;
    return count;
}

bool gr_batch_begin(gr_batch *batch, gr_suite *suite, const char *command) {
    if (!select_cases(batch, suite)) {
        gr_command_fail("no input in \"%s\" matches --filter", suite->folder);
        return false;
    }
    if (!batch->junit_path && !batch->report_folder) return true;
    batch->report = gr_report_create(suite->folder);
    if (batch->report) gr_report_set_command(batch->report, command);
    return batch->report != NULL;
}

void gr_batch_add(gr_batch *batch, const gr_result *result) {
    batch->total++;
    batch->counts[result->status]++;
    if (batch->report && !batch->report_failed) batch->report_failed = !gr_report_add(batch->report, result);
}

bool gr_batch_write_reports(const gr_batch *batch) {
    if (batch->report_failed) return false;
    bool written = !batch->junit_path || gr_report_write_junit(batch->report, batch->junit_path);
    if (!batch->report_folder) return written;
    char *page = gr_files_join(batch->report_folder, "index.html");
    bool has_page = page && gr_report_write_html(batch->report, page);
    if (has_page && !batch->json) printf("Report: %s\n", page);
    free(page);
    return written && has_page;
}
