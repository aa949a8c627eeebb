/* A set of threads that help the calling thread with one task at a time. */
#ifndef GR_BASE_POOL_H
#define GR_BASE_POOL_H

#include <goldrast/base.h>
#include <stdbool.h>

typedef struct gr_pool gr_pool;

/* `worker` is 0 on the calling thread, and below the pool's thread count. */
typedef void gr_task(void *data, uint32_t worker);

/* The cores that this process may use, by its affinity and its control group's quota. */
uint32_t gr_usable_cores(void);

#ifdef __linux__
/* That quota, rounded up, by the /proc and /sys in the folder `root`; UINT32_MAX if there is none. */
uint32_t gr_quota_cores(const char *root);
#endif

/* `threads` counts the calling thread. */
gr_status gr_pool_create(uint32_t threads, gr_pool **pool, gr_error *error);
void gr_pool_destroy(gr_pool *pool);

/* Calls `task` here, and on up to `threads - 1` other threads if they wake before it returns. So a task takes its
 * work from a shared counter, and a short one never waits for a sleeping thread. */
void gr_pool_run(gr_pool *pool, uint32_t threads, gr_task *task, void *data);

/* Has a helper call `errand` as worker 0, and returns at once. The pool has at least two threads. Until the helper is
 * back, gr_pool_run is the errand's to call, and nothing else may be sent or the pool destroyed. */
void gr_pool_send(gr_pool *pool, gr_task *errand, void *data);
bool gr_pool_is_back(const gr_pool *pool);
void gr_pool_wait(gr_pool *pool);

#endif
