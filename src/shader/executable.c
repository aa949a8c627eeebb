#include "shader/executable.h"

#include <string.h>

#ifdef _WIN32
#include <windows.h>

void *gr_executable_create(const void *code, size_t size) {
    void *pages = VirtualAlloc(NULL, size, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE);
    if (!pages) return NULL;
    memcpy(pages, code, size);
    DWORD before = 0;
    if (VirtualProtect(pages, size, PAGE_EXECUTE_READ, &before) &&
        FlushInstructionCache(GetCurrentProcess(), pages, size))
        return pages;
    gr_executable_destroy(pages, size);
    return NULL;
}

void gr_executable_destroy(void *executable, size_t size) {
    (void)size;
    if (executable) VirtualFree(executable, 0, MEM_RELEASE);
}

#else
#include <sys/mman.h>

/* With this flag, a hardened program on macOS is refused the memory, rather than killed when it runs the code. */
#ifndef MAP_JIT
#define MAP_JIT 0
#endif

void *gr_executable_create(const void *code, size_t size) {
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_JIT, -1, 0);
    if (pages == MAP_FAILED) return NULL;
    memcpy(pages, code, size);
    if (mprotect(pages, size, PROT_READ | PROT_EXEC) == 0) return pages;
    gr_executable_destroy(pages, size);
    return NULL;
}

void gr_executable_destroy(void *executable, size_t size) {
    if (executable) munmap(executable, size);
}

#endif
