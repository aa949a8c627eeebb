/* A back end that draws scenes. A process opens one, once. Any failure ends the process with a message. */
#ifndef BENCH_RENDERER_H
#define BENCH_RENDERER_H

#include "scene.h"

enum { DESCRIPTION_SIZE = 160 };

typedef struct renderer {
    const char *name;
    /* Makes the context, targets and programs, copies the meshes and textures, and names its version. */
    void *(*open)(const scene *s, uint32_t threads, char description[DESCRIPTION_SIZE]);
    /* Clears, draws and reads back tightly packed BGRA8. */
    void (*frame)(void *state, const scene *s, void *pixels);
    void (*close)(void *state);
} renderer;

extern const renderer goldrast_renderer, llvmpipe_renderer, device_renderer; /* OpenGL on EGL's first device */

#endif
