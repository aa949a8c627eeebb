/* Turning indices into colours, in bands of rows that any thread takes. */
#include "raster/pass.h"

enum { BAND_ROWS = 16, PIXELS_FOR_A_THREAD = 1 << 17 };

typedef struct expansion {
    const gr_raster_kernels *kernels;
    const gr_level *indices, *picture;
    uint32_t colors[UINT8_MAX + 1];
    atomic_uint next_row;
} expansion;

void gr_expand_row(const uint8_t *indices, uint32_t count, const uint32_t *colors, uint8_t *pixels) {
    for (size_t x = 0; x < count; x++) memcpy(pixels + x * sizeof *colors, &colors[indices[x]], sizeof *colors);
}

static void expand_task(void *data, uint32_t worker) {
    (void)worker;
    expansion *e = data;
    for (uint32_t top; (top = atomic_fetch_add(&e->next_row, BAND_ROWS)) < e->indices->height;)
        for (uint32_t y = top; y < gr_min_u32(top + BAND_ROWS, e->indices->height); y++)
            e->kernels->expand_row(gr_level_row(e->indices, y, 0, 0), e->indices->width, e->colors,
                                   gr_level_row(e->picture, y, 0, 0));
}

void gr_expand_indices(const gr_pass *pass, const gr_level *indices, const void *colors, const gr_level *picture) {
    expansion e = {.kernels = pass->kernels, .indices = indices, .picture = picture};
    memcpy(e.colors, colors, sizeof e.colors);
    gr_pool_run(pass->pool, indices->width * indices->height / PIXELS_FOR_A_THREAD, expand_task, &e);
}
