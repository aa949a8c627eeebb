#include "d3d9/log.h"

#include "base/reserved.h"
#include "base/settings.h"
#include "base/util.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>

/* Many programs exit without releasing anything, so the process must know whose tallies are still to be written.
 * The lock guards the list, and the tallies in it. A callback is never called at exit, when its data may be gone. */
static gr_d3d9_log *logs_with_files;
static pthread_mutex_t exit_lock = PTHREAD_MUTEX_INITIALIZER;

static void lock(const gr_d3d9_log *log) {
    if (log->file) pthread_mutex_lock(&exit_lock);
}

static void unlock(const gr_d3d9_log *log) {
    if (log->file) pthread_mutex_unlock(&exit_lock);
}

/* Each line is flushed, so that a crash loses none, and logs that share a file do not cut into each other's. */
void gr_d3d9_log_write(gr_d3d9_log *log, const char *line) {
    if (!log->file)
        log->desc.write(log->desc.user, line);
    else if (fprintf(log->file, "%s\n", line) < 0 || fflush(log->file) != 0)
        log->lost = true;
}

void gr_d3d9_log_print(gr_d3d9_log *log, const char *format, ...) {
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    gr_d3d9_log_write(log, line);
}

void gr_d3d9_log_refusal(gr_d3d9_log *log, const char *message) {
    if (!(log->desc.topics & GR_D3D9_TRACE_REFUSALS)) return;
    lock(log);
    const gr_d3d9_count *row = gr_d3d9_tally_add(&log->refusals, message);
    unlock(log);
    if (!row || row->count > 1) return;
    if (log->frame)
        gr_d3d9_log_print(log, "frame %" PRIu64 ": refused %s", *log->frame, message);
    else
        gr_d3d9_log_print(log, "refused %s", message);
}

static void write_tally(gr_d3d9_log *log) {
    const gr_d3d9_tally *tally = &log->refusals;
    if (tally->total == log->reported) return;
    log->reported = tally->total;
    gr_d3d9_log_print(log, "tally: %" PRIu64 " refusal%s", tally->total, gr_d3d9_plural(tally->total));
    for (size_t i = 0; i < tally->row_count; i++)
        gr_d3d9_log_print(log, "  %" PRIu64 " x %s", tally->rows[i].count, tally->rows[i].text);
    if (tally->unlisted)
        gr_d3d9_log_print(log, "  %" PRIu64 " x others, for which the tally had no room", tally->unlisted);
}

void gr_d3d9_log_tally(gr_d3d9_log *log) {
    lock(log);
    write_tally(log);
    unlock(log);
}

/* It must not wait: Windows has by now ended the other threads, and one may have held the lock. */
__attribute__((destructor)) void gr_d3d9_log_before_exit(void) {
    if (pthread_mutex_trylock(&exit_lock) != 0) return;
    for (gr_d3d9_log *log = logs_with_files; log; log = log->next) write_tally(log);
    pthread_mutex_unlock(&exit_lock);
}

/* `setting` is what the user knows the path as. */
static gr_status open_log(const gr_d3d9_trace_desc *desc, const char *setting, gr_d3d9_log **out, gr_error *error) {
    size_t size = desc->path ? strlen(desc->path) + 1 : 0;
    gr_d3d9_log *log = calloc(1, sizeof *log + size);
    if (!log) return gr_fail(error, GR_ERR_MEMORY, "trace: out of memory");
    log->desc = *desc;
    if (desc->path) {
        log->desc.path = memcpy(log->path, desc->path, size);
        log->file = strcmp(log->path, "-") == 0 ? stderr : fopen(log->path, "ab");
        if (!log->file) {
            const char *cause = strerror(errno);
            free(log);
            return gr_fail(error, GR_ERR_IO, "%s is \"%s\", which cannot be written: %s", setting, desc->path, cause);
        }
        lock(log);
        log->next = logs_with_files;
        logs_with_files = log;
        unlock(log);
    }
    *out = log;
    return GR_OK;
}

gr_status gr_d3d9_log_open(const gr_d3d9_trace_desc *desc, gr_d3d9_log **log, gr_error *error) {
    *log = NULL;
    if (desc) GR_CHECK_RESERVED(gr_d3d9_trace_desc, desc, error);
    if (!desc || !desc->topics) return GR_OK;
    if (desc->topics & ~(uint32_t)GR_D3D9_TRACE_ALL)
        return gr_fail(error, GR_ERR_INVALID, "trace: topics is %#" PRIx32 "; use GR_D3D9_TRACE_ bits", desc->topics);
    if (!desc->path == !desc->write) return gr_fail(error, GR_ERR_INVALID, "trace: set exactly one of path and write");
    return open_log(desc, "trace: path", log, error);
}

void gr_d3d9_log_close(gr_d3d9_log *log) {
    if (!log) return;
    gr_d3d9_log_tally(log);
    if (log->file) {
        lock(log);
        gr_d3d9_log **link = &logs_with_files;
        while (*link != log) link = &(*link)->next;
        *link = log->next;
        unlock(log);
        if (log->file != stderr) (void)fclose(log->file);
    }
    gr_d3d9_tally_clear(&log->refusals);
    free(log);
}

static bool parse_topics(const char *text, uint32_t *topics) {
    static const struct {
        const char *name;
        uint32_t bits;
    } known[] = {
        {"draws", GR_D3D9_TRACE_DRAWS},       {"refusals", GR_D3D9_TRACE_REFUSALS}, {"blocks", GR_D3D9_TRACE_BLOCKS},
        {"samplers", GR_D3D9_TRACE_SAMPLERS}, {"times", GR_D3D9_TRACE_TIMES},       {"all", GR_D3D9_TRACE_ALL},
    };
    for (;; text++) {
        size_t length = strcspn(text, ",");
        uint32_t bits = 0;
        for (size_t i = 0; i < GR_COUNT_OF(known); i++)
            if (strlen(known[i].name) == length && memcmp(text, known[i].name, length) == 0) bits = known[i].bits;
        if (!bits) return false;
        *topics |= bits;
        text += length;
        if (!*text) return true;
    }
}

/* A range, and perhaps "/N". */
static bool parse_frames(const char *text, gr_d3d9_trace_desc *desc) {
    char range[32] = {0};
    size_t length = strcspn(text, "/");
    if (length >= sizeof range) return false;
    memcpy(range, text, length);
    if (!gr_parse_range(range, &desc->first_frame, &desc->frame_count)) return false;
    if (!text[length]) return true;
    const char *interval = text + length + 1;
    uint32_t unused;
    return !strchr(interval, '-') && gr_parse_range(interval, &desc->interval, &unused) && desc->interval;
}

gr_status gr_d3d9_log_from_environment(gr_d3d9_log **log, gr_error *error) {
    *log = NULL;
    const char *topics = gr_setting("GOLDRAST_D3D9_TRACE"), *frames = gr_setting("GOLDRAST_D3D9_TRACE_FRAMES");
    if (!topics) return GR_OK;
    gr_d3d9_trace_desc desc = {.path = gr_setting("GOLDRAST_D3D9_TRACE_FILE")};
    if (!parse_topics(topics, &desc.topics))
        return gr_fail(error, GR_ERR_INVALID,
                       "GOLDRAST_D3D9_TRACE is \"%s\"; use all, or any of draws,refusals,blocks,samplers,times",
                       topics);
    if (frames && !parse_frames(frames, &desc))
        return gr_fail(error, GR_ERR_INVALID,
                       "GOLDRAST_D3D9_TRACE_FRAMES is \"%s\"; use A-B, A- or A, with frames counted from 0, and add /N "
                       "for every Nth",
                       frames);
    if (!desc.path)
        return gr_fail(error, GR_ERR_INVALID,
                       "GOLDRAST_D3D9_TRACE needs GOLDRAST_D3D9_TRACE_FILE; use a path, or - for standard error");
    return open_log(&desc, "GOLDRAST_D3D9_TRACE_FILE", log, error);
}
