#include "sh/assets.h"

#include "base/memory.h"

#include <goldrast/polygon.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#define PALETTE_NAME "PALETTE.PAL"

void gr_sh_assets_warn(const gr_sh_assets *assets, const char *format, ...) {
    if (!assets->warn) return;
    char message[768];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    assets->warn(assets->user, message);
}

static bool has(const gr_sh_assets *assets, const char *name) {
    return assets->library && gr_sh_library_has(assets->library, name);
}

static gr_status find_palette(gr_sh_assets *assets, gr_error *error) {
    if (!has(assets, PALETTE_NAME)) {
        gr_sh_assets_warn(assets, PALETTE_NAME " was not found; drawing with the fallback palette, 16 ramps of 16");
        gr_sh_palette_fallback(&assets->palette);
        return GR_OK;
    }
    void *bytes = NULL;
    size_t size = 0;
    GR_TRY(gr_sh_library_read(assets->library, PALETTE_NAME, &bytes, &size, error));
    gr_status status = gr_sh_palette_load(PALETTE_NAME, bytes, size, &assets->palette, error);
    free(bytes);
    return status;
}

static gr_status upload(const gr_sh_assets *assets, const char *label, uint32_t width, uint32_t height,
                        const void *indices, gr_texture *texture, gr_error *error) {
    gr_texture_desc desc = {.width = width, .height = height, .format = GR_FORMAT_R8_UINT, .label = label};
    gr_region region = {0};
    GR_TRY(gr_sh_core(assets, gr_texture_create(assets->context, &desc, &region.texture), error));
    gr_status status = gr_sh_core(assets, gr_texture_write(assets->context, &region, indices, (gr_pitch){0}), error);
    if (status == GR_OK) *texture = region.texture;
    if (status != GR_OK) (void)gr_texture_destroy(assets->context, region.texture);
    return status;
}

gr_status gr_sh_assets_init(gr_sh_assets *assets, gr_context *context, const gr_sh_engine_desc *desc, gr_error *error) {
    *assets = (gr_sh_assets){.context = context, .library = desc->library, .warn = desc->warn, .user = desc->user};
    if (desc->palette) assets->palette = *desc->palette;
    if (!desc->palette) GR_TRY(find_palette(assets, error));
    gr_sh_build_shades(&assets->palette, &assets->shades);
    assets->gray = gr_sh_nearest_color(&assets->palette, (const uint8_t[]){160, 160, 160}, 0, 256);
    return upload(assets, "shade tables", 256, GR_SH_ROWS, assets->shades.rows, &assets->tables, error);
}

void gr_sh_assets_free(gr_sh_assets *assets) {
    for (size_t i = 0; i < assets->texture_count; i++)
        if (assets->textures[i].texture.id) (void)gr_texture_destroy(assets->context, assets->textures[i].texture);
    if (assets->tables.id) (void)gr_texture_destroy(assets->context, assets->tables);
    free(assets->textures);
}

/* A frame has one palette, so each of a picture's own colours becomes the nearest that can be drawn. */
static void adopt_colors(const gr_sh_palette *palette, gr_sh_picture *picture) {
    uint8_t map[256];
    for (uint32_t i = 0; i < 256; i++) {
        const uint8_t *own = picture->palette.colors[i];
        bool kept = i >= picture->color_count || i == GR_CLEAR_TEXEL || memcmp(own, palette->colors[i], 3) == 0;
        map[i] = kept ? (uint8_t)i : gr_sh_nearest_color(palette, own, 0, GR_CLEAR_TEXEL);
    }
    for (size_t i = 0; i < (size_t)picture->width * picture->height; i++)
        picture->indices[i] = map[picture->indices[i]];
}

static gr_status load(const gr_sh_assets *assets, gr_sh_texture *texture, gr_error *error) {
    if (!has(assets, texture->name)) return gr_fail(error, GR_ERR_IO, "the texture %s was not found", texture->name);
    void *bytes = NULL;
    size_t size = 0;
    GR_TRY(gr_sh_library_read(assets->library, texture->name, &bytes, &size, error));
    gr_sh_picture picture;
    gr_status status = gr_sh_picture_load(texture->name, bytes, size, &picture, error);
    free(bytes);
    if (status != GR_OK) return status;
    adopt_colors(&assets->palette, &picture);
    texture->height = picture.height;
    status = upload(assets, texture->name, picture.width, picture.height, picture.indices, &texture->texture, error);
    free(picture.indices);
    return status;
}

/* Finds a name, or where it belongs. */
static bool search(const gr_sh_assets *assets, const char *name, size_t *at) {
    size_t low = 0, high = assets->texture_count;
    while (low < high) {
        *at = low + (high - low) / 2;
        int order = strncasecmp(name, assets->textures[*at].name, sizeof assets->textures->name - 1);
        if (order == 0) return true;
        if (order < 0) high = *at;
        if (order > 0) low = *at + 1;
    }
    *at = low;
    return false;
}

static gr_status insert(gr_sh_assets *assets, const char *shape, const char *name, size_t at, gr_error *error) {
    gr_sh_texture texture = {0};
    if (!gr_reserve(&assets->textures, &assets->texture_capacity, assets->texture_count + 1, sizeof texture))
        return gr_fail(error, GR_ERR_MEMORY, "%s: out of memory for the texture %s", shape, name);
    (void)snprintf(texture.name, sizeof texture.name, "%s", name);
    gr_error cause;
    gr_status status = load(assets, &texture, &cause);
    /* A file that is missing or malformed stays so, and is done without. Other failures may pass. */
    if (status == GR_ERR_MEMORY || (status == GR_ERR_IO && has(assets, texture.name)))
        return gr_fail(error, status, "%s: %s", shape, cause.message);
    if (status != GR_OK)
        gr_sh_assets_warn(assets, "%s: %s; its faces are drawn in their own colour, or else gray", shape,
                          cause.message);
    memmove(&assets->textures[at + 1], &assets->textures[at], (assets->texture_count++ - at) * sizeof texture);
    assets->textures[at] = texture;
    return GR_OK;
}

gr_status gr_sh_assets_texture(gr_sh_assets *assets, const char *shape, const char *name, gr_sh_texture **texture,
                               gr_error *error) {
    size_t at = 0;
    if (!search(assets, name, &at)) GR_TRY(insert(assets, shape, name, at, error));
    *texture = &assets->textures[at];
    return GR_OK;
}
