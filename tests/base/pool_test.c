#include "base/pool.h"

#include <criterion/criterion.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

enum { THREADS = 5, MANY_THREADS = 23, JOBS = 300 };

typedef struct jobs {
    atomic_uint next;
    atomic_uint inside[THREADS];
    atomic_bool shared_a_worker;
    unsigned done[JOBS];
} jobs;

static void take_jobs(void *data, uint32_t worker) {
    jobs *j = data;
    if (j->inside[worker]++) j->shared_a_worker = true;
    for (unsigned job; (job = j->next++) < JOBS;) j->done[job]++;
    j->inside[worker]--;
}

Test(pool, each_round_is_whole_when_it_returns) {
    gr_pool *pool;
    cr_assert_eq(gr_pool_create(THREADS, &pool, NULL), GR_OK);
    static jobs j;
    for (unsigned round = 1; round <= 2000; round++) {
        j.next = 0;
        gr_pool_run(pool, round % (THREADS + 2), take_jobs, &j);
        for (int job = 0; job < JOBS; job++)
            if (j.done[job] != round) cr_assert_fail("round %u, job %d", round, job);
    }
    cr_assert_not(j.shared_a_worker);
    gr_pool_destroy(pool);
}

typedef struct errand {
    gr_pool *pool;
    jobs jobs;
} errand;

static void run_errand(void *data, uint32_t worker) {
    errand *e = data;
    e->jobs.next = worker;
    gr_pool_run(e->pool, THREADS, take_jobs, &e->jobs);
}

Test(pool, an_errand_runs_rounds_in_place_of_the_caller) {
    static errand e;
    cr_assert_eq(gr_pool_create(THREADS, &e.pool, NULL), GR_OK);
    for (unsigned round = 1; round <= 50; round++) {
        gr_pool_send(e.pool, run_errand, &e);
        gr_pool_wait(e.pool);
        cr_assert(gr_pool_is_back(e.pool));
        run_errand(&e, 0);
        for (int job = 0; job < JOBS; job++)
            if (e.jobs.done[job] != 2 * round) cr_assert_fail("round %u, job %d", round, job);
    }
    cr_assert_not(e.jobs.shared_a_worker);
    gr_pool_destroy(e.pool);
}

static void meet(void *data, uint32_t worker) {
    (void)worker;
    atomic_uint *arrived = data;
    for (++*arrived; *arrived < MANY_THREADS;) usleep(100);
}

/* Helpers that spun would use the whole of the pause on at least one core. */
Test(pool, idle_helpers_sleep_and_all_wake_again, .timeout = 60) {
    gr_pool *pool;
    cr_assert_eq(gr_pool_create(MANY_THREADS, &pool, NULL), GR_OK);
    for (int round = 0; round < 2; round++) {
        atomic_uint arrived = 0;
        gr_pool_run(pool, MANY_THREADS, meet, &arrived);
        clock_t used = CLOCKS_PER_SEC;
        for (int pause = 0; pause < 50 && used > CLOCKS_PER_SEC / 500; pause++) {
            clock_t before = clock();
            usleep(20 * 1000);
            used = clock() - before;
        }
        cr_assert_leq(used, CLOCKS_PER_SEC / 500);
    }
    gr_pool_destroy(pool);
}
