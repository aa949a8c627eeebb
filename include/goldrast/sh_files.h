/* The files of Fighters Anthology: LIB archives, PAL palettes and PIC pictures. See docs/sh.md. */
#ifndef GOLDRAST_SH_FILES_H
#define GOLDRAST_SH_FILES_H

#include "base.h"

/* Folders and archives in which files are found by name, in any letter case. What was added first is searched first.
 * Once filled, any number of threads may read it. */
typedef struct gr_sh_library gr_sh_library;

GR_API gr_status gr_sh_library_create(gr_sh_library **library, gr_error *error);

/* Accepts NULL. */
GR_API void gr_sh_library_destroy(gr_sh_library *library);

/* Adds a LIB archive; or a folder: its loose files, then each LIB in it in the order of their names. A damaged
 * LIB adds nothing and fails the call, but the rest of its folder is still added. */
GR_API gr_status gr_sh_library_add(gr_sh_library *library, const char *path, gr_error *error);

/* The distinct names, sorted without regard to case. A name lasts until the library changes; past the last comes
 * NULL. Here and in gr_sh_library_read, a NULL library is an empty one. */
GR_API uint32_t gr_sh_library_count(const gr_sh_library *library);
GR_API const char *gr_sh_library_name(const gr_sh_library *library, uint32_t index);
GR_API bool gr_sh_library_has(const gr_sh_library *library, const char *name);

/* The caller frees `*bytes`, which is NULL on failure. A name that is not there gives GR_ERR_IO. */
GR_API gr_status gr_sh_library_read(const gr_sh_library *library, const char *name, void **bytes, size_t *size,
                                    gr_error *error);

typedef struct gr_sh_palette {
    uint8_t colors[256][3]; /* red, green and blue, from 0 to 255 */
} gr_sh_palette;

/* Here and below, `name` is only quoted in errors. */
GR_API gr_status gr_sh_palette_load(const char *name, const void *bytes, size_t size, gr_sh_palette *palette,
                                    gr_error *error);

/* What is drawn with when there is no palette: 16 ramps of 16. */
GR_API void gr_sh_palette_fallback(gr_sh_palette *palette);

typedef struct gr_sh_picture {
    uint32_t width, height;
    uint8_t *indices;     /* the top row first; 255 where a sparse picture has no span. The caller frees it. */
    uint32_t color_count; /* of `palette`, which stand for the first indices; 0 if the picture has none of its own */
    gr_sh_palette palette;
    uint64_t reserved[2];
} gr_sh_picture;

GR_API gr_status gr_sh_picture_load(const char *name, const void *bytes, size_t size, gr_sh_picture *picture,
                                    gr_error *error);

#endif
