/* What `check` and `verify` share: choosing among a folder's inputs, counting results and writing reports.
 * A function that fails has printed the cause. */
#ifndef GR_CLI_BATCH_H
#define GR_CLI_BATCH_H

#include "cli/check_suite.h"
#include "cli/options.h"

typedef struct gr_batch {
    gr_option_list filters;
    const char *shard_text, *junit_path, *report_folder;
    bool json;

    uint32_t shard, shards; /* the first is 1 */
    gr_report *report;      /* NULL unless a file of results is wanted; the caller destroys it */
    bool report_failed;
    size_t total, counts[GR_RESULT_STATUS_COUNT];
} gr_batch;

/* Rows of a table of options. */
#define GR_BATCH_OPTIONS(batch)                                                                                        \
    {.name = "filter", .list = &(batch)->filters}, {.name = "shard", .text = &(batch)->shard_text},                    \
        {.name = "junit", .text = &(batch)->junit_path}, {.name = "report", .text = &(batch)->report_folder}, {        \
        .name = "json", .flag = &(batch)->json                                                                         \
    }

bool gr_batch_check_options(gr_batch *batch);

/* Whether a name passes the filters. */
bool gr_batch_wants(const gr_batch *batch, const char *name);

/* Selects the suite's cases, and opens the report. */
bool gr_batch_begin(gr_batch *batch, gr_suite *suite, const char *command);
void gr_batch_add(gr_batch *batch, const gr_result *result);
bool gr_batch_write_reports(const gr_batch *batch);

#endif
