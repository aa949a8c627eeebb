/* A front end's jobs, on the threads of the CPU sink. */
#include "base/fpmode.h"
#include "core/context.h"
#include "raster/cpu_sink.h"

#include <goldrast/jobs.h>
#include <stdatomic.h>

typedef struct jobs {
    gr_job *job;
    void *user;
    uint32_t count;
    _Atomic uint64_t next; /* each thread takes it past `count` */
} jobs;

static void take_jobs(void *data, uint32_t worker) {
    (void)worker;
    jobs *all = data;
    for (uint64_t index; (index = all->next++) < all->count;) all->job(all->user, (uint32_t)index);
}

gr_status gr_run_jobs(gr_context *context, uint32_t count, gr_job *job, void *user) {
    GR_NEEDS(context, job);
    jobs all = {.job = job, .user = user, .count = count};
    gr_pool *pool = gr_cpu_sink_idle_pool(context->sink);
    gr_fpmode mode = gr_fpmode_enter();
    if (pool)
        gr_pool_run(pool, count, take_jobs, &all);
    else
        take_jobs(&all, 0);
    gr_fpmode_leave(mode);
    return GR_OK;
}
