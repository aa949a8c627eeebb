/* The results as one page that needs no other file: failures, then orphans, then passes. */
#include "cli/command.h"
#include "cli/report_list.h"
#include "cli/report_viewer.h"
#include "cli/text.h"

#include <stdlib.h>

extern const unsigned char gr_report_css[], gr_report_js[]; /* mk/cli.mk makes these */

/* What keeps the page small enough for a browser. */
enum { MAX_VIEWERS = 100, MAX_IMAGE_BYTES = 48 << 20, MAX_FAILURES = 1000, MAX_ROWS = 5000 };

typedef struct page {
    FILE *stream;
    gr_report *report;
    gr_result_status status; /* of the rows being written */
    size_t seen;             /* results of the part being written */
    size_t viewers, image_budget;
} page;

static bool can_bless(const gr_result *result) {
    return result->status == GR_RESULT_DIFFERS || result->status == GR_RESULT_MISSING;
}

static void write_text(FILE *stream, const char *before, const char *text, const char *after) {
    if (!text || !*text) return;
    fputs(before, stream);
    gr_text_xml(stream, text);
    fputs(after, stream);
}

/* Quoted for the shell, and then for HTML. */
static bool write_word(FILE *stream, const char *word) {
    char *quoted = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&quoted, &size);
    if (memory) gr_text_shell(memory, word);
    bool ok = memory && fclose(memory) == 0 && quoted;
    if (ok)
        write_text(stream, " ", quoted, "");
    else
        gr_command_fail("out of memory writing the report");
    free(quoted);
    return ok;
}

static bool begin_command(const page *to) {
    fputs("<div class=\"command\"><code>goldrast bless", to->stream);
    const char *goldens = to->report->goldens;
    if (goldens && !(write_word(to->stream, "--goldens") && write_word(to->stream, goldens))) return false;
    return write_word(to->stream, "--") && write_word(to->stream, to->report->folder);
}

static void end_command(const page *to) { fputs("</code></div>\n", to->stream); }

static bool write_bless_name(const gr_result *result, void *user) {
    const page *to = user;
    return !can_bless(result) || write_word(to->stream, result->name);
}

/* By name, so that a filtered or sharded check blesses no more than its page shows. */
static bool write_bless_all(page *to, size_t count) {
    fprintf(to->stream, "<details class=\"all\"><summary>Accept all %zu new images</summary>\n", count);
    bool ok = begin_command(to) && gr_report_each(to->report, write_bless_name, to);
    end_command(to);
    fputs("</details>\n", to->stream);
    return ok;
}

static bool write_failure(const gr_result *result, void *user) {
    page *to = user;
    FILE *stream = to->stream;
    if (result->status == GR_RESULT_PASSED || result->status == GR_RESULT_ORPHAN || to->seen++ >= MAX_FAILURES)
        return true;
    const char *status = gr_result_status_name(result->status);
    fprintf(stream, "<article><h2><span class=\"badge %s\">%s</span> ", status, status);
    write_text(stream, "<bdi>", result->name, "</bdi>");
    fputs("</h2>\n", stream);
    write_text(stream, "<p class=\"message\">", result->message, "</p>\n");
    write_text(stream, "<p class=\"hash\"><span>expected</span> ", result->expected_hash, "</p>\n");
    write_text(stream, "<p class=\"hash\"><span>actual</span> ", result->actual_hash, "</p>\n");
    if ((result->expected_path || result->actual_path) && to->viewers++ < MAX_VIEWERS)
        gr_report_write_viewer(stream, result, &to->image_budget);
    bool ok = true;
    if (can_bless(result)) {
        ok = begin_command(to) && write_word(stream, result->name);
        end_command(to);
    }
    fputs("</article>\n", stream);
    return ok;
}

static bool write_row(const gr_result *result, void *user) {
    page *to = user;
    if (result->status != to->status || to->seen++ >= MAX_ROWS) return true;
    fputs("<tr><td>", to->stream);
    gr_text_xml(to->stream, result->name);
    fputs("</td><td>", to->stream);
    write_text(to->stream, "<code>", result->actual_hash ? result->actual_hash : result->expected_hash, "</code>");
    if (!result->actual_hash && !result->expected_hash) write_text(to->stream, "", result->message, "");
    fprintf(to->stream, "</td><td>%.3f s</td></tr>\n", result->seconds);
    return true;
}

static bool write_table(page *to, gr_result_status status, const char *title) {
    size_t count = to->report->counts[status];
    if (!count) return true;
    to->status = status;
    to->seen = 0;
    fprintf(to->stream, "<details%s><summary>%s: %zu</summary><table>\n", status == GR_RESULT_PASSED ? "" : " open",
            title, count);
    bool ok = gr_report_each(to->report, write_row, to);
    fputs("</table>\n", to->stream);
    if (count > MAX_ROWS) fprintf(to->stream, "<p class=\"note\">Only the first %d are listed.</p>\n", MAX_ROWS);
    fputs("</details>\n", to->stream);
    return ok;
}

static void write_head(FILE *stream, const gr_report *report, size_t failures) {
    size_t checked = report->total - report->counts[GR_RESULT_ORPHAN];
    char verdict[64];
    snprintf(verdict, sizeof verdict, "%zu of %zu %s", failures ? failures : checked, checked,
             failures ? "failed" : "passed");
    fprintf(stream,
            "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<title>goldrast: %s</title>\n<style>\n%s</style></head><body>\n<header><p>goldrast %s ",
            verdict, (const char *)gr_report_css, report->command);
    write_text(stream, "<code>", report->folder, "</code>");
    fprintf(stream, "</p><h1>%s</h1><p>", verdict);
    for (gr_result_status status = 0; status < GR_RESULT_STATUS_COUNT; status++) {
        const char *name = gr_result_status_name(status);
        if (report->counts[status])
            fprintf(stream, "<span class=\"badge %s\">%s: %zu</span> ", name, name, report->counts[status]);
    }
    fputs("</p></header>\n", stream);
    if (failures > MAX_VIEWERS)
        fprintf(stream,
                "<p class=\"note\">To bound its size, this page lists at most %d failures, and has the images of at "
                "most %d. Check fewer inputs, with --filter, to see the others.</p>\n",
                MAX_FAILURES, MAX_VIEWERS);
}

static bool write_page(gr_report *report, FILE *stream) {
    page to = {.stream = stream, .report = report, .image_budget = MAX_IMAGE_BYTES};
    size_t changed = report->counts[GR_RESULT_DIFFERS] + report->counts[GR_RESULT_MISSING];
    size_t failures = report->total - report->counts[GR_RESULT_PASSED] - report->counts[GR_RESULT_ORPHAN];
    write_head(stream, report, failures);
    if (changed > 1 && failures <= MAX_FAILURES && !write_bless_all(&to, changed)) return false;
    bool ok = gr_report_each(report, write_failure, &to) &&
              write_table(&to, GR_RESULT_ORPHAN, "Goldens without an input") &&
              write_table(&to, GR_RESULT_PASSED, "Passed");
    fprintf(stream, "<script>\n%s</script></body></html>\n", (const char *)gr_report_js);
    return ok;
}

bool gr_report_write_html(gr_report *report, const char *path) { return gr_report_write(report, path, write_page); }
