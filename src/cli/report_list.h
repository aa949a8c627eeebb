/* What the writers of a report share. */
#ifndef GR_CLI_REPORT_LIST_H
#define GR_CLI_REPORT_LIST_H

#include "cli/report.h"

#include <stdio.h>

struct gr_report {
    const char *command, *folder, *goldens;
    size_t total, counts[GR_RESULT_STATUS_COUNT];
    double seconds;
    FILE *spool;
};

/* Calls `visit` for each result, in the order of adding, until it returns false. The strings last for the call. */
bool gr_report_each(gr_report *report, bool (*visit)(const gr_result *result, void *user), void *user);

/* Creates the file and its folder, has `fill` write it, and removes it if that fails. */
bool gr_report_write(gr_report *report, const char *path, bool (*fill)(gr_report *report, FILE *stream));

#endif
