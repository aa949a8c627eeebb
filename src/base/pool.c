#include "base/pool.h"
#include "base/error.h"
#include "base/fpmode.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Some tens of microseconds: long enough to bridge the steps of one flush, short enough that idle threads sleep. */
enum { SPINS = 1000 };

enum { STACK_BYTES = 1 << 20 };

typedef struct helper {
    gr_pool *pool;
    pthread_t thread;
    uint32_t worker;
} helper;

struct gr_pool {
    pthread_mutex_t lock;
    pthread_cond_t started, finished;
    atomic_uint round; /* these two change under the lock, and are read without it only to spin */
    atomic_uint busy;
    uint32_t seats; /* helpers that may still join this round */
    bool closing;
    gr_task *task;
    void *data;
    uint32_t helper_count;
    helper helpers[];
};

static void relax(void) {
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

static void *help(void *argument) {
    const helper *self = argument;
    gr_pool *pool = self->pool;
    (void)gr_fpmode_enter();
    for (unsigned int seen = 0;;) {
        for (int spin = 0; spin < SPINS && pool->round == seen; spin++) relax();
        pthread_mutex_lock(&pool->lock);
        while (pool->round == seen) pthread_cond_wait(&pool->started, &pool->lock);
        seen = pool->round;
        bool closing = pool->closing;
        if (pool->seats) {
            pool->seats--;
            pool->busy++;
            pthread_mutex_unlock(&pool->lock);
            pool->task(pool->data, self->worker);
            pthread_mutex_lock(&pool->lock);
            if (--pool->busy == 0) pthread_cond_signal(&pool->finished);
        }
        pthread_mutex_unlock(&pool->lock);
        if (closing) return NULL;
    }
}

/* The default stack can be too small: 128 KiB on musl, and on Windows whatever the program was linked with. */
static int start(helper *self) {
    pthread_attr_t attributes;
    int code = pthread_attr_init(&attributes);
    if (code) return code;
    code = pthread_attr_setstacksize(&attributes, STACK_BYTES);
    if (!code) code = pthread_create(&self->thread, &attributes, help, self);
    pthread_attr_destroy(&attributes);
    return code;
}

gr_status gr_pool_create(uint32_t threads, gr_pool **pool, gr_error *error) {
    gr_pool *made = calloc(1, sizeof *made + (threads - 1) * sizeof(helper));
    if (!made) return gr_fail(error, GR_ERR_MEMORY, "out of memory for a pool of %" PRIu32 " threads", threads);
    pthread_mutex_init(&made->lock, NULL);
    pthread_cond_init(&made->started, NULL);
    pthread_cond_init(&made->finished, NULL);
    for (uint32_t i = 0; i + 1 < threads; i++) {
        made->helpers[i] = (helper){.pool = made, .worker = i + 1};
        int code = start(&made->helpers[i]);
        if (code) {
            gr_pool_destroy(made);
            return gr_fail(error, GR_ERR_MEMORY, "cannot start thread %" PRIu32 " of %" PRIu32 ": %s", i + 2, threads,
                           strerror(code));
        }
        made->helper_count++;
    }
    *pool = made;
    return GR_OK;
}

void gr_pool_destroy(gr_pool *pool) {
    if (!pool) return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pool->round++;
    pthread_cond_broadcast(&pool->started);
    pthread_mutex_unlock(&pool->lock);
    for (uint32_t i = 0; i < pool->helper_count; i++) pthread_join(pool->helpers[i].thread, NULL);
    pthread_cond_destroy(&pool->finished);
    pthread_cond_destroy(&pool->started);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

static void open_round(gr_pool *pool, uint32_t seats, gr_task *task, void *data) {
    pthread_mutex_lock(&pool->lock);
    pool->task = task;
    pool->data = data;
    pool->seats = seats;
    pool->round++;
    pthread_mutex_unlock(&pool->lock);
    if (seats >= pool->helper_count)
        pthread_cond_broadcast(&pool->started);
    else
        for (uint32_t i = 0; i < seats; i++) pthread_cond_signal(&pool->started);
}

static void close_round(gr_pool *pool) {
    for (int spin = 0; spin < SPINS && pool->busy; spin++) relax();
    pthread_mutex_lock(&pool->lock);
    pool->seats = 0;
    while (pool->busy) pthread_cond_wait(&pool->finished, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

void gr_pool_run(gr_pool *pool, uint32_t threads, gr_task *task, void *data) {
    bool shared = threads > 1 && pool->helper_count;
    if (shared) open_round(pool, threads - 1, task, data);
    task(data, 0);
    if (shared) close_round(pool);
}
