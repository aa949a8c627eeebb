#include "cli/command.h"
#include "cli/files.h"
#include "cli/report_list.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { STRINGS = 7 };

/* In the spool, the strings follow their record. */
typedef struct record {
    gr_result_status status;
    double seconds;
    size_t sizes[STRINGS]; /* with the terminator; 0: NULL */
} record;

static const char **string_of(gr_result *result, size_t index) {
    const char **strings[STRINGS] = {&result->name,        &result->message,       &result->expected_hash,
                                     &result->actual_hash, &result->expected_path, &result->actual_path,
                                     &result->map_path};
    return strings[index];
}

const char *gr_result_status_name(gr_result_status status) {
    static const char *const names[GR_RESULT_STATUS_COUNT] = {"passed", "differs", "missing", "orphan",
                                                              "error",  "wrong",   "refused"};
    return names[status];
}

static bool fail_spool(void) {
    gr_command_fail("cannot keep the results in a temporary file: %s", strerror(errno));
    return false;
}

gr_report *gr_report_create(const char *folder) {
    gr_report *report = malloc(sizeof *report);
    if (report) *report = (gr_report){.command = "check", .folder = folder, .spool = tmpfile()};
    if (report && report->spool) return report;
    fail_spool();
    free(report);
    return NULL;
}

void gr_report_destroy(gr_report *report) {
    if (report) fclose(report->spool);
    free(report);
}

void gr_report_set_goldens(gr_report *report, const char *folder) { report->goldens = folder; }

void gr_report_set_command(gr_report *report, const char *command) { report->command = command; }

bool gr_report_add(gr_report *report, const gr_result *result) {
    gr_result copy = *result;
    record head;
    memset(&head, 0, sizeof head); /* the padding is written too */
    head.status = result->status;
    head.seconds = result->seconds;
    for (size_t i = 0; i < STRINGS; i++)
        if (*string_of(&copy, i)) head.sizes[i] = strlen(*string_of(&copy, i)) + 1;
    if (fwrite(&head, sizeof head, 1, report->spool) != 1) return fail_spool();
    for (size_t i = 0; i < STRINGS; i++)
        if (head.sizes[i] && fwrite(*string_of(&copy, i), head.sizes[i], 1, report->spool) != 1) return fail_spool();
    report->total++;
    report->counts[result->status]++;
    report->seconds += result->seconds;
    return true;
}

/* Returns the memory that holds the result's strings, or NULL. */
static char *read_result(FILE *spool, gr_result *result) {
    record head;
    if (fread(&head, sizeof head, 1, spool) != 1) return NULL;
    size_t size = 0;
    for (size_t i = 0; i < STRINGS; i++) size += head.sizes[i];
    char *strings = malloc(size + 1);
    if (!strings || fread(strings, 1, size, spool) != size) {
        free(strings);
        return NULL;
    }
    *result = (gr_result){.status = head.status, .seconds = head.seconds};
    for (size_t i = 0, at = 0; i < STRINGS; at += head.sizes[i++])
        if (head.sizes[i]) *string_of(result, i) = strings + at;
    return strings;
}

bool gr_report_each(gr_report *report, bool (*visit)(const gr_result *result, void *user), void *user) {
    bool ok = fseek(report->spool, 0, SEEK_SET) == 0 || fail_spool();
    for (size_t i = 0; ok && i < report->total; i++) {
        gr_result result;
        char *strings = read_result(report->spool, &result);
        ok = strings ? visit(&result, user) : fail_spool();
        free(strings);
    }
    return (fseek(report->spool, 0, SEEK_END) == 0 || fail_spool()) && ok;
}

bool gr_report_write(gr_report *report, const char *path, bool (*fill)(gr_report *report, FILE *stream)) {
    if (!gr_files_make_parent(path)) return false;
    FILE *stream = fopen(path, "wb");
    if (!stream) {
        gr_command_fail("cannot create \"%s\": %s", path, strerror(errno));
        return false;
    }
    bool filled = fill(report, stream), written = !ferror(stream);
    written = fclose(stream) == 0 && written;
    if (filled && written) return true;
    if (!written) gr_command_fail("cannot write \"%s\": %s", path, strerror(errno));
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISREG(status.st_mode)) remove(path); /* never a device, such as /dev/stdout */
    return false;
}
