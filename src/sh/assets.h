/* What an engine draws with: the palette, its shade tables and the textures, and the fallback for each. */
#ifndef GR_SH_ASSETS_H
#define GR_SH_ASSETS_H

#include "base/error.h"
#include "sh/lighting.h"

#include <goldrast/sh.h>

typedef struct gr_sh_texture {
    char name[32];
    gr_texture texture; /* none: it could not be had */
    uint32_t height;
    uint64_t batch; /* the last of the painter's batches to use it, and its place there */
    uint8_t place;
} gr_sh_texture;

typedef struct gr_sh_assets {
    gr_context *context;
    const gr_sh_library *library;
    gr_sh_warn *warn;
    void *user;
    gr_sh_palette palette;
    gr_sh_shades shades;
    gr_texture tables;       /* `shades`, for the core */
    uint8_t gray;            /* stands for a missing texture */
    gr_sh_texture *textures; /* by name, without regard to case */
    size_t texture_count, texture_capacity;
} gr_sh_assets;

/* `assets` starts as zeros, and needs gr_sh_assets_free even after a failure. */
gr_status gr_sh_assets_init(gr_sh_assets *assets, gr_context *context, const gr_sh_engine_desc *desc, gr_error *error);
void gr_sh_assets_free(gr_sh_assets *assets);

/* Loads a texture on first use, and warns then if it is missing or bad. `*texture` lasts until the next call. */
gr_status gr_sh_assets_texture(gr_sh_assets *assets, const char *shape, const char *name, gr_sh_texture **texture,
                               gr_error *error);

GR_PRINTF(2, 3) void gr_sh_assets_warn(const gr_sh_assets *assets, const char *format, ...);

/* Passes on the status of a call on the core, with its message. */
static inline gr_status gr_sh_core(const gr_sh_assets *assets, gr_status status, gr_error *error) {
    return status == GR_OK ? GR_OK : gr_fail(error, status, "%s", gr_context_message(assets->context));
}

#endif
