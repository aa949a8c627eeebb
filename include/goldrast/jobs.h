/* Lending a context's threads to a front end, which starts none of its own. */
#ifndef GOLDRAST_JOBS_H
#define GOLDRAST_JOBS_H

#include "context.h"

/* It must not use the context. Its floating-point mode is the library's: round to nearest, with denormals. */
typedef void gr_job(void *user, uint32_t index);

/* Calls `job` once for each index below `count`, in any order and several at a time, and returns after the last.
 * The calling thread does them all if the others are drawing, or if the sink is not the CPU's.
 * This is no command: it waits for none, is not captured, and does not end a run of sorted draws. */
GR_API gr_status gr_run_jobs(gr_context *context, uint32_t count, gr_job *job, void *user);

#endif
