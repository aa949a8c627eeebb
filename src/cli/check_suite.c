#include "cli/check_suite.h"

#include "cli/command.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

typedef struct suite_run {
    gr_suite *suite;
    const gr_suite_task *task;
    uint32_t threads; /* of each worker */
    atomic_size_t next;
    bool shows_progress;
    size_t selected;
    pthread_mutex_t lock; /* for what follows, each case's `done`, and the output */
    size_t done, finished;
} suite_run;

static int by_name(const void *a, const void *b) {
    return strcmp(((const gr_case *)a)->name, ((const gr_case *)b)->name);
}

static int name_against_case(const void *name, const void *item) { return strcmp(name, ((const gr_case *)item)->name); }

static bool find_cases(gr_suite *suite) {
    suite->cases = calloc(suite->files.count + 1, sizeof *suite->cases);
    if (!suite->cases) return false;
    for (size_t i = 0; i < suite->files.count; i++) {
        const char *file = suite->files.names[i], *dot = strrchr(file, '.');
        char *path = gr_files_join(suite->folder, file);
        if (!path) return false;
        bool is_input = dot && gr_is_input(path);
        free(path);
        if (!is_input) continue;
        char *name = strndup(file, (size_t)(dot - file));
        if (!name) return false;
        suite->cases[suite->count++] = (gr_case){.file = file, .name = name};
    }
    qsort(suite->cases, suite->count, sizeof *suite->cases, by_name);
    return true;
}

static gr_exit open_suite(gr_suite *suite) {
    if (!gr_files_list(suite->folder, &suite->files)) return GR_EXIT_ERROR;
    if (!find_cases(suite)) return gr_command_fail("out of memory");
    if (!suite->count)
        return gr_command_fail("there is no input, such as a .grc, .SH or .shscene file, in \"%s\"", suite->folder);
    for (const gr_case *item = suite->cases + 1; item < suite->cases + suite->count; item++)
        if (by_name(item - 1, item) == 0)
            return gr_command_fail("\"%s\" and \"%s\" would share a golden; rename one", item[-1].file, item->file);
    return GR_EXIT_OK;
}

bool gr_suite_open_inputs(gr_suite *suite, const char *folder) {
    *suite = (gr_suite){.folder = folder};
    return open_suite(suite) == GR_EXIT_OK;
}

bool gr_suite_open(gr_suite *suite, const char *folder, const char *goldens_folder) {
    gr_error error;
    if (!gr_suite_open_inputs(suite, folder)) return false;
    suite->goldens_folder = goldens_folder ? goldens_folder : folder;
    if (gr_goldens_open(suite->goldens_folder, &suite->goldens, &error) == GR_OK) return true;
    gr_command_fail("%s", error.message);
    return false;
}

void gr_suite_close(gr_suite *suite) {
    for (size_t i = 0; i < suite->count; i++) {
        free(suite->cases[i].name);
        free(suite->cases[i].message);
    }
    free(suite->cases);
    gr_files_free(&suite->files);
    gr_goldens_close(suite->goldens);
}

gr_case *gr_suite_find(const gr_suite *suite, const char *name) {
    return bsearch(name, suite->cases, suite->count, sizeof *suite->cases, name_against_case);
}

gr_result_status gr_suite_status(gr_golden_verdict verdict) {
    if (verdict == GR_GOLDEN_MATCHES) return GR_RESULT_PASSED;
    return verdict == GR_GOLDEN_DIFFERS ? GR_RESULT_DIFFERS : GR_RESULT_MISSING;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

gr_status gr_worker_context(gr_worker *worker, gr_sink_kind sink, gr_context **context, gr_error *error) {
    gr_context_desc desc = {.threads = worker->threads, .sink = sink};
    gr_status status = worker->contexts[sink] ? GR_OK : gr_context_create(&desc, &worker->contexts[sink], error);
    *context = worker->contexts[sink];
    return status;
}

void gr_worker_reset(gr_worker *worker) {
    for (int sink = 0; sink < GR_SINK_COUNT; sink++) gr_context_destroy(worker->contexts[sink]);
    *worker = (gr_worker){.threads = worker->threads};
}

static gr_status render_and_judge(const gr_suite_task *task, gr_case *item, const char *path, gr_worker *worker,
                                  gr_error *error) {
    gr_context *context = NULL;
    gr_input_picture picture;
    gr_status status = gr_worker_context(worker, GR_SINK_CPU, &context, error);
    if (status == GR_OK) status = gr_input_render(context, path, NULL, &picture, error);
    if (status != GR_OK) return status;
    status = task->judge(task->user, item, &picture, error);
    free(picture.image.pixels);
    return status;
}

static gr_status examine(const suite_run *run, gr_worker *worker, gr_case *item, gr_error *error) {
    const gr_suite_task *task = run->task;
    char *path = gr_files_join(run->suite->folder, item->file);
    if (!path) {
        *error = (gr_error){GR_ERR_MEMORY, "out of memory"};
        return GR_ERR_MEMORY;
    }
    gr_status status = task->examine ? task->examine(task->user, item, path, worker, error)
                                     : render_and_judge(task, item, path, worker, error);
    free(path);
    return status;
}

static void run_case(const suite_run *run, gr_worker *worker, gr_case *item) {
    double start = now();
    gr_error error;
    if (examine(run, worker, item, &error) != GR_OK) {
        item->status = GR_RESULT_ERROR;
        free(item->message);
        item->message = strdup(error.message);
        gr_worker_reset(worker); /* so that nothing of a bad input reaches the next */
    }
    item->seconds = now() - start;
}

static void erase_progress(const suite_run *run) {
    if (run->shows_progress) fputs("\r\033[K", stderr);
}

/* Results come out in the order of the names, whichever thread ends first. */
static void complete(suite_run *run, gr_case *item) {
    pthread_mutex_lock(&run->lock);
    item->done = true;
    run->done++;
    erase_progress(run);
    for (; run->finished < run->suite->count; run->finished++) {
        const gr_case *first = &run->suite->cases[run->finished];
        if (!first->selected) continue;
        if (!first->done) break;
        run->task->finish(run->task->user, first);
    }
    if (run->shows_progress) fprintf(stderr, "%zu/%zu", run->done, run->selected);
    pthread_mutex_unlock(&run->lock);
}

static void *work(void *data) {
    suite_run *run = data;
    gr_worker worker = {.threads = run->threads};
    for (size_t i = run->next++; i < run->suite->count; i = run->next++) {
        if (run->task->stop && *run->task->stop) break;
        if (!run->suite->cases[i].selected) continue;
        run_case(run, &worker, &run->suite->cases[i]);
        complete(run, &run->suite->cases[i]);
    }
    gr_worker_reset(&worker);
    return NULL;
}

/* As many as one context would use, or 0 after printing why there can be none. */
static uint32_t count_threads(void) {
    gr_context *context = NULL;
    gr_error error;
    if (gr_context_create(&(gr_context_desc){.sink = GR_SINK_CPU}, &context, &error) != GR_OK) {
        gr_command_fail("%s", error.message);
        return 0;
    }
    uint32_t threads = gr_context_threads(context);
    gr_context_destroy(context);
    return threads;
}

bool gr_suite_run(gr_suite *suite, const gr_suite_task *task) {
    /* Left over from recording, its variables would have the replays overwrite an input, or end early. */
    gr_command_stop_recording();
    uint32_t threads = count_threads();
    if (!threads) return false;
    suite_run run = {
        .suite = suite, .task = task, .shows_progress = isatty(STDERR_FILENO), .lock = PTHREAD_MUTEX_INITIALIZER};
    for (size_t i = 0; i < suite->count; i++) run.selected += suite->cases[i].selected;
    if (!run.selected) return true;

    /* Whole inputs share out better than tiles do, so a context gets several threads only when inputs are few. */
    uint32_t workers = run.selected < threads ? (uint32_t)run.selected : threads, started = 0;
    run.threads = threads / workers;
    pthread_t helpers[GR_MAX_THREADS];
    while (started + 1 < workers && pthread_create(&helpers[started], NULL, work, &run) == 0) started++;
    work(&run);
    while (started) pthread_join(helpers[--started], NULL);
    erase_progress(&run);
    return true;
}
