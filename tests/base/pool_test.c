#include "base/pool.h"

#include <criterion/criterion.h>
#include <stdatomic.h>

enum { THREADS = 5, JOBS = 300 };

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
