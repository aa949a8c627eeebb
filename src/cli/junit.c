/* The results as JUnit XML, which CI services display. */
#include "cli/report_list.h"
#include "cli/text.h"

#include <string.h>

typedef struct suite {
    FILE *stream;
    const char *folder;
} suite;

static void write_attribute(FILE *stream, const char *name, const char *value) {
    fprintf(stream, " %s=\"", name);
    gr_text_xml(stream, value);
    fputc('"', stream);
}

static void write_line(FILE *stream, const char *label, const char *value) {
    if (!value || !*value) return;
    fputs(label, stream);
    gr_text_xml(stream, value);
    fputc('\n', stream);
}

static bool write_case(const gr_result *result, void *user) {
    static const char *const elements[GR_RESULT_STATUS_COUNT] = {
        [GR_RESULT_DIFFERS] = "failure", [GR_RESULT_MISSING] = "failure", [GR_RESULT_ORPHAN] = "skipped",
        [GR_RESULT_ERROR] = "error",     [GR_RESULT_WRONG] = "failure",   [GR_RESULT_REFUSED] = "skipped",
    };
    const suite *to = user;
    FILE *stream = to->stream;
    const char *element = elements[result->status], *status = gr_result_status_name(result->status);
    fputs("    <testcase", stream);
    write_attribute(stream, "classname", to->folder);
    write_attribute(stream, "name", result->name);
    fprintf(stream, " time=\"%.3f\"%s>\n", result->seconds, element ? "" : "/");
    if (!element) return true;

    fprintf(stream, "      <%s", element);
    if (strcmp(element, "skipped") != 0) write_attribute(stream, "type", status);
    write_attribute(stream, "message", result->message ? result->message : status);
    fputc('>', stream);
    write_line(stream, "", result->message);
    write_line(stream, "expected: ", result->expected_hash);
    write_line(stream, "actual:   ", result->actual_hash);
    fprintf(stream, "</%s>\n    </testcase>\n", element);
    return true;
}

static bool write_suite(gr_report *report, FILE *stream) {
    const size_t *counts = report->counts;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"goldrast\">\n  <testsuite", stream);
    write_attribute(stream, "name", report->folder);
    fprintf(stream, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"%.3f\">\n", report->total,
            counts[GR_RESULT_DIFFERS] + counts[GR_RESULT_MISSING] + counts[GR_RESULT_WRONG], counts[GR_RESULT_ERROR],
            counts[GR_RESULT_ORPHAN] + counts[GR_RESULT_REFUSED], report->seconds);
    bool ok = gr_report_each(report, write_case, &(suite){stream, report->folder});
    fputs("  </testsuite>\n</testsuites>\n", stream);
    return ok;
}

bool gr_report_write_junit(gr_report *report, const char *path) { return gr_report_write(report, path, write_suite); }
