/* Stands between the library and the system, through the linker's --wrap: it counts what is held, and can refuse it.
 * A request is a call for heap memory, pages, a thread, a stream or a folder, from any thread. */
#ifndef TESTS_RELIABILITY_HEAP_H
#define TESTS_RELIABILITY_HEAP_H

#include <stdbool.h>
#include <stdint.h>

typedef struct heap_usage {
    int64_t things; /* blocks, mappings, threads, streams and folders */
    int64_t bytes;
} heap_usage;

heap_usage heap_held(void);

typedef enum heap_shortage {
    HEAP_ONCE,
    HEAP_LASTING, /* all later requests are refused too */
    HEAP_HELPERS, /* once, and only other threads' requests take turns; the caller is slowed, so that they get work */
} heap_shortage;

/* Grants `granted` more requests, and refuses the next. */
void heap_refuse_after(uint32_t granted, heap_shortage kind);

/* Whether each use of an arena is a request too, as if its block had just run out. */
void heap_watch_arenas(bool on);

/* Has the C library keep freed memory. Page faults are otherwise a third of the time, and round sizes up. */
void heap_tune(void);

/* Grants everything again. */
void heap_relent(void);

/* Whether anything was refused since heap_refuse_after. */
bool heap_has_refused(void);

/* Counts a request, and says whether to refuse it. For a test's own allocators. */
bool heap_refuses(void);

/* While paused, the calling thread's requests are granted, and take no turn. */
void heap_pause(bool paused);

#endif
