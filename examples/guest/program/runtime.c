/* The entry point, and as much of the C library and Windows as the scene and ../../frame.c use. */
#include "runtime.h"

#include <stdarg.h>

enum { OUTPUT = 1, ERRORS = 2 };

/* A stream is its number. */
static void *stream_of(unsigned number) { return (void *)(size_t)number; }
void *(*iob)(unsigned)__asm__("__imp____acrt_iob_func") = stream_of;

size_t strlen(const char *text) {
    size_t size = 0;
    while (text[size]) size++;
    return size;
}

void *memcpy(void *to, const void *from, size_t size) {
    for (size_t i = 0; i < size; i++) ((char *)to)[i] = ((const char *)from)[i];
    return to;
}

void *memset(void *to, int byte, size_t size) {
    for (size_t i = 0; i < size; i++) ((char *)to)[i] = (char)byte;
    return to;
}

size_t fwrite(const void *data, size_t size, size_t count, void *stream) {
    host_write((int)(size_t)stream, data, size * count);
    return count;
}

int fputs(const char *text, void *stream) { return (int)fwrite(text, 1, strlen(text), stream); }

/* The only conversion is %s. */
static int print(void *stream, const char *format, va_list arguments) {
    int size = 0;
    for (; *format; format++) {
        if (*format != '%') {
            size += (int)fwrite(format, 1, 1, stream);
        } else if (*++format == 's') {
            size += fputs(va_arg(arguments, const char *), stream);
        } else {
            fputs("printf: only %s is supported\n", stream_of(ERRORS));
            __builtin_trap();
        }
    }
    return size;
}

int fprintf(void *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int size = print(stream, format, arguments);
    va_end(arguments);
    return size;
}

int printf(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int size = print(stream_of(OUTPUT), format, arguments);
    va_end(arguments);
    return size;
}

/* There is no environment, module or window to find. */
char *getenv(const char *name __attribute__((unused))) { return NULL; }
__stdcall void *GetModuleHandleA(const char *name __attribute__((unused))) { return NULL; }
__stdcall void *GetProcAddress(void *module __attribute__((unused)), const char *name __attribute__((unused))) {
    return NULL;
}
__stdcall void *GetDesktopWindow(void) { return NULL; }

/* mingw-w64's main calls this to run constructors, and there are none. */
void run_constructors(void) __asm__("___main");
void run_constructors(void) {}

int main(int argc, char **argv);

/* The host calls this with the picture's path, and exits with the result. */
__stdcall int start(char *path) {
    const unsigned all_masked = 0x1f80;
    __asm__ volatile("fninit; ldmxcsr %0" : : "m"(all_masked));
    return probe() ? main(2, (char *[]){"d3d9_scene", path, NULL}) : 2;
}
