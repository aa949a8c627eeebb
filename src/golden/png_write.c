#include "base/error.h"
#include "base/memory.h"
#include "golden/deflate.h"
#include "golden/file.h"
#include "golden/image.h"
#include "texture/format_rows.h"

#include <pthread.h>
#include <setjmp.h>
#include <zlib.h>

/* stb_image_write cannot survive a failed reallocation, so it allocates from an arena and a failure jumps out of it.
 * Its hooks take no context, which is why this thread's call is found through a variable. */
typedef struct png_memory {
    gr_arena arena;
    jmp_buf exhausted;
} png_memory;

static _Thread_local png_memory *current_memory;

static void *grow(const void *old, size_t old_size, size_t size) {
    void *block = gr_arena_alloc(&current_memory->arena, size);
    if (!block) longjmp(current_memory->exhausted, 1);
    return old ? memcpy(block, old, old_size) : block;
}

static uint8_t *compress_rows(const uint8_t *rows, int size, int *packed_size) {
    uint8_t *packed = grow(NULL, 0, gr_deflate_room((size_t)size));
    *packed_size = (int)gr_deflate(rows, (size_t)size, packed);
    return packed;
}

#define STBIW_ZLIB_COMPRESS(rows, size, packed_size, level) ((void)(level), compress_rows(rows, size, packed_size))
#define STBIW_CRC32(bytes, size) (unsigned)crc32(0, bytes, (uInt)(size))
#define STBIW_MALLOC(size) grow(NULL, 0, size)
#define STBIW_REALLOC_SIZED(old, old_size, size) grow(old, old_size, size)
#define STBIW_FREE(block) ((void)(block))
#define STBIW_ASSERT(condition) ((void)0)
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_write.h>

/* Left alone, stb_image_write tries all five filters on each row. */
static void choose_paeth(void) { stbi_write_force_png_filter = 4; }

/* NULL if out of memory. Not inlined, since the caller's variables must not be live across the jump. */
static __attribute__((noinline)) const uint8_t *encode(const gr_image *image, png_memory *memory, int *size) {
    if (setjmp(memory->exhausted)) return NULL;
    uint8_t *rgba = grow(NULL, 0, (size_t)4 * image->width * image->height);
    gr_image_show(image, rgba);
    return stbi_write_png_to_mem(rgba, 0, (int)image->width, (int)image->height, 4, size);
}

gr_status gr_image_write_png(const gr_image *image, const char *path, gr_error *error) {
    if (!path || !path[0])
        return gr_fail(error, GR_ERR_INVALID, "the path of a PNG file is %s", path ? "empty" : "NULL");
    gr_image valid;
    GR_TRY(gr_image_validate(image, &valid, error));
    if (gr_formats[valid.format].block)
        return gr_fail(error, GR_ERR_UNSUPPORTED,
                       "cannot write \"%s\": %s is compressed; blit it to an uncompressed format first", path,
                       gr_format_name(valid.format));

    static pthread_once_t filter_chosen = PTHREAD_ONCE_INIT;
    pthread_once(&filter_chosen, choose_paeth);
    png_memory memory = {.arena = {0}};
    int size = 0;
    current_memory = &memory;
    const uint8_t *png = encode(&valid, &memory, &size);
    current_memory = NULL;
    gr_status status = GR_ERR_MEMORY;
    if (png)
        status = gr_file_replace(path, png, (size_t)size, error);
    else
        gr_error_set(error, status, "out of memory writing \"%s\"", path);
    gr_arena_free(&memory.arena);
    return status;
}
