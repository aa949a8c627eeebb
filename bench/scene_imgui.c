/* Dear ImGui's windows, drawn by its own back ends. Laying them out is animation, and so is not timed. */
#include "d3d9_host.h"
#include "imgui_frame.h"
#include "opengl.h"
#include "read_back.h"
#include "staging.h"
#include "support.h"

#include <stdlib.h>

static const uint8_t backdrop[3] = {115, 140, 153};

void build_imgui(scene *s) {
    *s = (scene){.width = 1920, .height = 1080};
    imgui_create(s->width, s->height);
}

void animate_imgui(scene *s, uint32_t frame) {
    (void)s;
    imgui_lay_out(frame);
}

typedef struct d3d9_state {
    IDirect3DDevice9 *device;
    read_back read_back;
    void *pixels;
} d3d9_state;

static void *open_d3d9(const scene *s, uint32_t threads, char description[DESCRIPTION_SIZE]) {
    d3d9_state *r = allocate(1, sizeof *r);
    r->device = host_device(s, threads, description);
    r->read_back = read_back_open(r->device, s);
    imgui_use_d3d9(r->device);
    return r;
}

static void draw_d3d9(void *opened, const scene *s, void *pixels) {
    (void)s;
    d3d9_state *r = opened;
    D3DCOLOR color = 0xFF000000u | (D3DCOLOR)(backdrop[0] << 16 | backdrop[1] << 8 | backdrop[2]);
    host_check(r->device, IDirect3DDevice9_Clear(r->device, 0, NULL, D3DCLEAR_TARGET, color, 1, 0));
    host_check(r->device, IDirect3DDevice9_BeginScene(r->device));
    imgui_draw();
    host_check(r->device, IDirect3DDevice9_EndScene(r->device));
    read_back_frame(&r->read_back);
    r->pixels = pixels;
}

static void close_d3d9(void *opened) {
    d3d9_state *r = opened;
    read_back_close(&r->read_back, r->pixels);
    imgui_destroy();
    IDirect3DDevice9_Release(r->device);
    free(r);
}

const renderer imgui_d3d9_renderer = {"goldrast", open_d3d9, draw_d3d9, close_d3d9};

static void *open_opengl(const scene *s, uint32_t threads, char description[DESCRIPTION_SIZE]) {
    opengl *gl = allocate(1, sizeof *gl);
    opengl_open(gl, threads);
    opengl_describe(gl, description, DESCRIPTION_SIZE);
    opengl_color_framebuffer(gl, s->width, s->height);
    gl->Disable(GL_DITHER);
    gl->ClearColor((float)backdrop[0] / 255, (float)backdrop[1] / 255, (float)backdrop[2] / 255, 1);
    imgui_use_opengl(gl->find);
    return gl;
}

static void draw_opengl(void *opened, const scene *s, void *pixels) {
    const opengl *gl = opened;
    gl->Clear(GL_COLOR_BUFFER_BIT);
    imgui_draw();
    gl->ReadPixels(0, 0, (GLsizei)s->width, (GLsizei)s->height, GL_BGRA, GL_UNSIGNED_BYTE, pixels);
}

static void close_opengl(void *opened) {
    imgui_destroy();
    opengl_close(opened);
    free(opened);
}

const renderer imgui_opengl_renderer = {"opengl", open_opengl, draw_opengl, close_opengl};
