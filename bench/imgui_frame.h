/* Dear ImGui and two of its own back ends, unmodified, for C. */
#ifndef BENCH_IMGUI_FRAME_H
#define BENCH_IMGUI_FRAME_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct IDirect3DDevice9;

void imgui_create(uint32_t width, uint32_t height);

/* Makes the draw lists of a frame. */
void imgui_lay_out(uint32_t frame);

/* One back end draws the last lists, until imgui_destroy. OpenGL's context must be current. */
void imgui_use_d3d9(struct IDirect3DDevice9 *device);
void imgui_use_opengl(void (*(*find)(const char *name))(void));
void imgui_draw(void);
void imgui_destroy(void);

#ifdef __cplusplus
}
#endif

#endif
