/* A front end's jobs on a context's threads. */
#include <criterion/criterion.h>
#include <goldrast/jobs.h>
#include <stdatomic.h>
#include <string.h>

enum { MOST_JOBS = 1000 };

static void count_call(void *user, uint32_t index) { ((atomic_uint *)user)[index]++; }

static gr_context *open_context(uint32_t threads) {
    gr_context *context = NULL;
    cr_assert_eq(gr_context_create(&(gr_context_desc){.threads = threads, .sink = GR_SINK_CPU}, &context, NULL), GR_OK);
    return context;
}

Test(jobs, each_runs_once) {
    for (uint32_t threads = 1; threads <= 16; threads *= 4) {
        gr_context *context = open_context(threads);
        for (uint32_t count = 0; count < MOST_JOBS; count = 2 * count + 1) {
            atomic_uint calls[MOST_JOBS] = {0};
            cr_assert_eq(gr_run_jobs(context, count, count_call, (void *)calls), GR_OK);
            uint32_t wrong = 0;
            for (uint32_t i = 0; i < MOST_JOBS; i++) wrong += calls[i] != (i < count);
            cr_assert_eq(wrong, 0, "%u jobs on %u threads", count, threads);
        }
        gr_context_destroy(context);
    }
}

static void meet_the_other(void *user, uint32_t index) {
    atomic_uint *arrived = user;
    arrived[index] = 1;
    while (!arrived[!index]) {
    }
}

Test(jobs, two_run_at_once, .timeout = 60) {
    gr_context *context = open_context(2);
    atomic_uint arrived[2] = {0};
    cr_assert_eq(gr_run_jobs(context, 2, meet_the_other, (void *)arrived), GR_OK);
    gr_context_destroy(context);
}

Test(jobs, a_null_job_is_refused) {
    gr_context *context = open_context(1);
    cr_assert_eq(gr_run_jobs(context, 1, NULL, NULL), GR_ERR_INVALID);
    cr_assert_not_null(strstr(gr_context_message(context), "gr_run_jobs"));
    gr_context_destroy(context);
}
