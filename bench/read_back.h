/* Reads a Direct3D 9 device's back buffer as a program would: by GetRenderTargetData and a lock. */
#ifndef BENCH_READ_BACK_H
#define BENCH_READ_BACK_H

#include "scene.h"

#include <d3d9.h>

typedef struct read_back {
    IDirect3DDevice9 *device;
    IDirect3DSurface9 *back_buffer, *copy;
    uint32_t width, height;
} read_back;

read_back read_back_open(IDirect3DDevice9 *device, const scene *s);

/* Returns once the picture can be read in system memory. */
void read_back_frame(const read_back *r);

/* Hands over the last picture, and presents, which gives a capture its picture. */
void read_back_close(const read_back *r, void *pixels);

#endif
