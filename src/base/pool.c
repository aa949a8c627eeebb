/* Helpers join a round by one atomic operation and sleep on locks of their own, so none queues behind another. Waking
 * a thread is slow, above all in a virtual machine: helpers wake each other as a tree, and watch for more work for a
 * moment before they sleep. */
#include "base/pool.h"
#include "base/error.h"
#include "base/fpmode.h"
#include "base/memory.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <time.h>

enum {
    WATCH_NANOSECONDS = 400 * 1000, /* long enough to bridge the steps of one frame */
    LOOKS = 64,                     /* between two readings of the clock */
    FAN_OUT = 4,
    STACK_BYTES = 1 << 20,
};

/* The fields of the gate. Helpers with an index below `seats` may enter, each once in a round. */
#define ONE_INSIDE ((uint64_t)1)
#define ONE_SEAT ((uint64_t)1 << 16)
#define ONE_ROUND ((uint64_t)1 << 32)

static uint32_t inside_of(uint64_t gate) { return (uint16_t)gate; }
static uint32_t seats_of(uint64_t gate) { return (uint16_t)(gate / ONE_SEAT); }
static uint32_t round_of(uint64_t gate) { return (uint32_t)(gate / ONE_ROUND); }

/* Where one thread sleeps. */
typedef struct bed {
    _Alignas(GR_ALIGN) atomic_bool taken;
    pthread_mutex_t lock;
    pthread_cond_t bell;
} bed;

typedef struct helper {
    bed bed;
    gr_pool *pool;
    pthread_t thread;
    uint32_t index, last_round;
} helper;

struct gr_pool {
    _Atomic uint64_t gate;
    gr_task *task;
    void *data;
    uint32_t helper_count;
    atomic_bool closing;
    _Alignas(GR_ALIGN) atomic_bool on_errand; /* the last helper is */
    gr_task *errand;
    void *errand_data;
    bed after_round, after_errand;
    helper helpers[];
};

static void relax(void) {
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

static int64_t nanoseconds(void) {
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static void make_bed(bed *b) {
    pthread_mutex_init(&b->lock, NULL);
    pthread_cond_init(&b->bell, NULL);
}

static void destroy_bed(bed *b) {
    pthread_cond_destroy(&b->bell);
    pthread_mutex_destroy(&b->lock);
}

typedef bool condition(const void *subject);

/* It yields, since the thread that it waits for may need this core. */
static bool watch(condition *holds, const void *subject) {
    for (int64_t end = 0;; (void)sched_yield()) {
        for (int look = 0; look < LOOKS; look++, relax())
            if (holds(subject)) return true;
        int64_t now = nanoseconds();
        if (!end) end = now + WATCH_NANOSECONDS;
        if (now > end) return false;
    }
}

/* Returns when the condition holds, or after `wake`, which follows whatever makes it hold. A helper that is woken too
 * late for one round so starts to watch for the next. */
static void wait_until(bed *b, condition *holds, const void *subject) {
    if (watch(holds, subject)) return;
    pthread_mutex_lock(&b->lock);
    b->taken = true;
    while (b->taken && !holds(subject)) pthread_cond_wait(&b->bell, &b->lock);
    b->taken = false;
    pthread_mutex_unlock(&b->lock);
}

static void wake(bed *b) {
    if (!b->taken) return;
    pthread_mutex_lock(&b->lock);
    b->taken = false;
    pthread_mutex_unlock(&b->lock);
    pthread_cond_signal(&b->bell);
}

static void wake_children(gr_pool *pool, uint32_t worker, uint32_t seats) {
    for (uint32_t i = worker * FAN_OUT; i < gr_min_u32((worker + 1) * FAN_OUT, seats); i++) wake(&pool->helpers[i].bed);
}

static bool has_seat(const helper *self, uint64_t gate) {
    return self->index < seats_of(gate) && round_of(gate) != self->last_round;
}

static bool has_errand(const helper *self) {
    return self->index + 1 == self->pool->helper_count && self->pool->on_errand;
}

static bool is_wanted(const void *subject) {
    const helper *self = subject;
    return has_seat(self, self->pool->gate) || has_errand(self) || self->pool->closing;
}

static void join_round(helper *self) {
    gr_pool *pool = self->pool;
    uint64_t gate = pool->gate;
    do {
        if (!has_seat(self, gate)) return;
    } while (!atomic_compare_exchange_weak(&pool->gate, &gate, gate + ONE_INSIDE));
    self->last_round = round_of(gate);
    wake_children(pool, self->index + 1, seats_of(gate));
    pool->task(pool->data, self->index + 1);
    if (inside_of(atomic_fetch_sub(&pool->gate, ONE_INSIDE)) == 1) wake(&pool->after_round);
}

static void *help(void *argument) {
    helper *self = argument;
    gr_pool *pool = self->pool;
    (void)gr_fpmode_enter();
    while (!pool->closing) {
        wait_until(&self->bed, is_wanted, self);
        join_round(self);
        if (!has_errand(self)) continue;
        pool->errand(pool->errand_data, 0);
        pool->on_errand = false;
        wake(&pool->after_errand);
    }
    return NULL;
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

static void destroy(gr_pool *pool, uint32_t started) {
    pool->closing = true;
    for (uint32_t i = 0; i < started; i++) wake(&pool->helpers[i].bed);
    for (uint32_t i = 0; i < started; i++) pthread_join(pool->helpers[i].thread, NULL);
    for (uint32_t i = 0; i < pool->helper_count; i++) destroy_bed(&pool->helpers[i].bed);
    destroy_bed(&pool->after_round);
    destroy_bed(&pool->after_errand);
    gr_aligned_free(pool);
}

gr_status gr_pool_create(uint32_t threads, gr_pool **pool, gr_error *error) {
    gr_pool *made = gr_aligned_calloc(sizeof *made + (threads - 1) * sizeof(helper));
    if (!made) return gr_fail(error, GR_ERR_MEMORY, "out of memory for a pool of %" PRIu32 " threads", threads);
    made->helper_count = threads - 1;
    make_bed(&made->after_round);
    make_bed(&made->after_errand);
    for (uint32_t i = 0; i < made->helper_count; i++) {
        made->helpers[i].pool = made;
        made->helpers[i].index = i;
        make_bed(&made->helpers[i].bed);
    }
    for (uint32_t i = 0; i < made->helper_count; i++) {
        int code = start(&made->helpers[i]);
        if (!code) continue;
        destroy(made, i);
        return gr_fail(error, GR_ERR_MEMORY, "cannot start thread %" PRIu32 " of %" PRIu32 ": %s", i + 2, threads,
                       strerror(code));
    }
    *pool = made;
    return GR_OK;
}

void gr_pool_destroy(gr_pool *pool) {
    if (pool) destroy(pool, pool->helper_count);
}

static bool is_empty(const void *pool) { return !inside_of(((const gr_pool *)pool)->gate); }

void gr_pool_run(gr_pool *pool, uint32_t threads, gr_task *task, void *data) {
    uint32_t seats = threads > 1 ? gr_min_u32(threads - 1, pool->helper_count - pool->on_errand) : 0;
    if (seats) {
        pool->task = task;
        pool->data = data;
        pool->gate += ONE_ROUND + seats * ONE_SEAT;
        wake_children(pool, 0, seats);
    }
    task(data, 0);
    if (!seats) return;
    pool->gate -= seats * ONE_SEAT;
    while (!is_empty(pool)) wait_until(&pool->after_round, is_empty, pool);
}

void gr_pool_send(gr_pool *pool, gr_task *errand, void *data) {
    pool->errand = errand;
    pool->errand_data = data;
    pool->on_errand = true;
    wake(&pool->helpers[pool->helper_count - 1].bed);
}

bool gr_pool_is_back(const gr_pool *pool) { return !pool->on_errand; }

static bool is_back(const void *pool) { return gr_pool_is_back(pool); }

void gr_pool_wait(gr_pool *pool) {
    while (!is_back(pool)) wait_until(&pool->after_errand, is_back, pool);
}
