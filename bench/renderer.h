/* A back end that draws scenes. A process opens one, once. Any failure ends the process with a message. */
#ifndef BENCH_RENDERER_H
#define BENCH_RENDERER_H

#include "scene.h"

enum { DESCRIPTION_SIZE = 160 };

typedef struct renderer {
    const char *name;
    /* Makes the context, targets and programs, copies the meshes and textures, and names its version. */
    void *(*open)(const scene *s, uint32_t threads, char description[DESCRIPTION_SIZE]);
    /* Clears, draws and reads back tightly packed BGRA8. If the API reads back into memory of its own, copying from
     * there to `pixels` may wait until `close`. */
    void (*frame)(void *state, const scene *s, void *pixels);
    void (*close)(void *state);
} renderer;

/* These draw every scene that brings no pair of its own. */
extern const renderer goldrast_renderer, opengl_renderer;

#endif
