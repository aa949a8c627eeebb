/* The results of a check, and the two ways to publish them. A function that fails has printed the cause. */
#ifndef GR_CLI_REPORT_H
#define GR_CLI_REPORT_H

#include <stdbool.h>
#include <stddef.h>

typedef enum gr_result_status {
    GR_RESULT_PASSED,
    GR_RESULT_DIFFERS,
    GR_RESULT_MISSING, /* an input without a golden */
    GR_RESULT_ORPHAN,  /* a golden without an input; named, but not a failure */
    GR_RESULT_ERROR,
    GR_RESULT_WRONG,   /* this and the next are for `verify` alone */
    GR_RESULT_REFUSED, /* by the sink */
    GR_RESULT_STATUS_COUNT,
} gr_result_status;

/* Any string but the name may be NULL. */
typedef struct gr_result {
    const char *name; /* as `goldrast bless` takes it */
    gr_result_status status;
    const char *message;
    const char *expected_hash, *actual_hash;
    const char *expected_path, *actual_path; /* image files, which must last until the page is written */
    double seconds;
    const char *map_path; /* an image to show in place of their difference */
} gr_result;

/* The results wait in a temporary file, so memory does not grow with their number. For one thread at a time. */
typedef struct gr_report gr_report;

/* `folder` is the one checked, as `goldrast bless` takes it; it must outlive the report. Returns NULL on failure. */
gr_report *gr_report_create(const char *folder);
void gr_report_destroy(gr_report *report);

/* The --goldens folder of the bless commands, or NULL for none. It must outlive the report. */
void gr_report_set_goldens(gr_report *report, const char *folder);

/* The subcommand that the page names, if it is not "check". It must outlive the report. */
void gr_report_set_command(gr_report *report, const char *command);

/* Copies the result and its strings. */
bool gr_report_add(gr_report *report, const gr_result *result);

/* Both make the file's folder. The page holds its images, so it needs no other file. */
bool gr_report_write_junit(gr_report *report, const char *path);
bool gr_report_write_html(gr_report *report, const char *path);

/* "passed", "differs", "missing", "orphan", "error", "wrong" or "refused". */
const char *gr_result_status_name(gr_result_status status);

#endif
