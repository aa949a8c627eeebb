#include "heap.h"
#include "base/memory.h"

#include <dirent.h>
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Every access is relaxed: one that ordered threads would hide their races from ThreadSanitizer. */
#define GET(variable) atomic_load_explicit(&(variable), memory_order_relaxed)
#define SET(variable, value) atomic_store_explicit(&(variable), value, memory_order_relaxed)
#define ADD(variable, value) atomic_fetch_add_explicit(&(variable), value, memory_order_relaxed)

static _Atomic int64_t things, bytes, turns_left;
static atomic_bool armed, refused, watches_arenas;
static _Thread_local bool is_paused, is_caller;
static _Atomic heap_shortage shortage;

heap_usage heap_held(void) { return (heap_usage){GET(things), GET(bytes)}; }

void heap_refuse_after(uint32_t granted, heap_shortage kind) {
    is_caller = true;
    SET(turns_left, granted);
    SET(shortage, kind);
    SET(refused, false);
    SET(armed, true);
}

void heap_tune(void) {
#ifdef M_MMAP_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
#endif
}

void heap_watch_arenas(bool on) { SET(watches_arenas, on); }
void heap_relent(void) { SET(armed, false); }
bool heap_has_refused(void) { return GET(refused); }
void heap_pause(bool paused) { is_paused = paused; }

bool heap_refuses(void) {
    if (is_paused || !GET(armed)) return false;
    if (is_caller && GET(shortage) == HEAP_HELPERS) return false;
    int64_t left = ADD(turns_left, -1);
    if (left > 0 || (left < 0 && GET(shortage) != HEAP_LASTING)) return false;
    SET(refused, true);
    errno = ENOMEM;
    return true;
}

static void *taken(void *thing, size_t size) {
    if (!thing) return NULL;
    ADD(things, 1);
    ADD(bytes, (int64_t)size);
    return thing;
}

static void given_back(size_t size) {
    ADD(things, -1);
    ADD(bytes, -(int64_t)size);
}

static void *block_taken(void *block) { return taken(block, malloc_usable_size(block)); }

/* mk/reliability.mk takes the names to wrap from the lines that start with this. */
#define WRAP(name, result, ...)                                                                                        \
    result real_##name(__VA_ARGS__) __asm__("__real_" #name);                                                          \
    result wrap_##name(__VA_ARGS__) __asm__("__wrap_" #name);                                                          \
    result wrap_##name(__VA_ARGS__)

WRAP(malloc, void *, size_t size) { return heap_refuses() ? NULL : block_taken(real_malloc(size)); }

WRAP(calloc, void *, size_t count, size_t size) {
    /* The caller takes a large block as it starts on its share of a pass. */
    if (is_caller && GET(armed) && GET(shortage) == HEAP_HELPERS && size >= 256 << 10) usleep(3000);
    return heap_refuses() ? NULL : block_taken(real_calloc(count, size));
}

WRAP(strdup, char *, const char *text) { return heap_refuses() ? NULL : block_taken(real_strdup(text)); }

WRAP(realloc, void *, void *block, size_t size) {
    if (heap_refuses()) return NULL;
    bool had_one = block != NULL;
    size_t before = malloc_usable_size(block);
    void *moved = real_realloc(block, size);
    if (had_one && (moved || !size)) given_back(before);
    return block_taken(moved);
}

WRAP(free, void, void *block) {
    if (block) given_back(malloc_usable_size(block));
    real_free(block);
}

WRAP(gr_arena_alloc, void *, gr_arena *arena, size_t size) {
    return GET(watches_arenas) && heap_refuses() ? NULL : real_gr_arena_alloc(arena, size);
}

WRAP(gr_arena_copy, void *, gr_arena *arena, const void *data, size_t size) {
    return GET(watches_arenas) && heap_refuses() ? NULL : real_gr_arena_copy(arena, data, size);
}

WRAP(mmap, void *, void *at, size_t size, int access, int flags, int file, off_t offset) {
    void *pages = heap_refuses() ? MAP_FAILED : real_mmap(at, size, access, flags, file, offset);
    return pages == MAP_FAILED ? pages : taken(pages, size);
}

WRAP(mprotect, int, void *pages, size_t size, int access) {
    return heap_refuses() ? -1 : real_mprotect(pages, size, access);
}

WRAP(munmap, int, void *pages, size_t size) {
    given_back(size);
    return real_munmap(pages, size);
}

WRAP(pthread_create, int, pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument) {
    int code = heap_refuses() ? EAGAIN : real_pthread_create(thread, attributes, run, argument);
    if (!code) taken(thread, 0);
    return code;
}

WRAP(pthread_join, int, pthread_t thread, void **result) {
    given_back(0);
    return real_pthread_join(thread, result);
}

WRAP(fopen, FILE *, const char *path, const char *mode) {
    return heap_refuses() ? NULL : taken(real_fopen(path, mode), 0);
}

/* What a file that asks for 64-bit offsets calls. */
WRAP(fopen64, FILE *, const char *path, const char *mode) {
    return heap_refuses() ? NULL : taken(real_fopen64(path, mode), 0);
}

WRAP(fdopen, FILE *, int file, const char *mode) { return heap_refuses() ? NULL : taken(real_fdopen(file, mode), 0); }

WRAP(fclose, int, FILE *stream) {
    given_back(0);
    return real_fclose(stream);
}

WRAP(opendir, DIR *, const char *path) { return heap_refuses() ? NULL : taken(real_opendir(path), 0); }

WRAP(closedir, int, DIR *folder) {
    given_back(0);
    return real_closedir(folder);
}
