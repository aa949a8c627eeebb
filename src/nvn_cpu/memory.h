/* A device's GPU memory, as commands see it. Pool memory is the truth. Core textures and buffers are a cache of it,
 * which these functions keep coherent across every alias. The caller holds the device's lock.
 *
 * `what` names the range in a message, as in "vertex buffer 2". A call that fails has changed no pool. */
#ifndef GR_NVN_MEMORY_H
#define GR_NVN_MEMORY_H

#include "nvn_cpu/state.h"

#include <goldrast/draw.h>

typedef struct gr_nvn_memory gr_nvn_memory;

/* NULL if out of memory. Destroy it before the context; that writes to no pool. */
gr_nvn_memory *gr_nvn_memory_create(gr_context *context);
void gr_nvn_memory_destroy(gr_nvn_memory *memory);

/* The CPU may have written to any pool: what is used next is compared with its cached copy, once. */
void gr_nvn_memory_begin_submit(gr_nvn_memory *memory);

/* After each command, whether or not it failed. Pointers and handles from this header last until then, and the
 * textures that were asked for as targets or written images now count as changed. */
void gr_nvn_memory_end_command(gr_nvn_memory *memory);

/* Writes all that was rendered back to its pool. For a finish, a fence or a present. */
gr_status gr_nvn_memory_publish(gr_nvn_memory *memory, gr_error *error);
/* The same for the pools that the CPU may touch. After a submit, so that no later write-back undoes a CPU write. */
gr_status gr_nvn_memory_publish_mapped(gr_nvn_memory *memory, gr_error *error);

/* The address of `size` bytes at `offset`, which must be inside a live pool of this device. */
gr_status gr_nvn_pool_address(const gr_nvn_memory *memory, const NVNmemoryPool *pool, ptrdiff_t offset, uint64_t size,
                              uint64_t *address, gr_error *error);

/* Bytes from `address` to the end of its pool; 0 if it is outside every pool. */
uint64_t gr_nvn_bytes_left(const gr_nvn_memory *memory, uint64_t address);

/* A range lies in one pool. Unmapped pages of a virtual pool read as zero and ignore writes. */
gr_status gr_nvn_read(gr_nvn_memory *memory, uint64_t address, size_t size, void *data, const char *what,
                      gr_error *error);
gr_status gr_nvn_write(gr_nvn_memory *memory, uint64_t address, size_t size, const void *data, const char *what,
                       gr_error *error);

/* A read that copies only if the range is in pieces. */
gr_status gr_nvn_bytes(gr_nvn_memory *memory, uint64_t address, size_t size, const void **data, const char *what,
                       gr_error *error);

/* Vertex or index data. A range that passes the end of its pool is cut there. Add to `offset` to start later. */
gr_status gr_nvn_source(gr_nvn_memory *memory, uint64_t address, uint64_t size, gr_source *source, const char *what,
                        gr_error *error);

/* A view in the core's terms. One dimension is one row, and a buffer texture is cut into rows of GR_MAX_SIZE. */
typedef struct gr_nvn_image {
    gr_texture texture;
    gr_format format;
    gr_texture_kind kind;
    NVNtextureTarget target;
    uint32_t level, level_count;
    uint32_t layer;                /* an attachment's; 0 for any other use */
    uint32_t width, height, depth; /* of `level`; depth counts the view's slices, or its layers and faces */
    uint32_t buffer_texels;        /* 0 unless it is a buffer texture */
    uint32_t samples;              /* 1 or more */
    gr_swizzle swizzle[4];         /* for sampling: the view's, after the format's own */
    bool srgb;
    bool opaque; /* the NVN format has no alpha though `format` has: blending should take it as 1 */
    bool has_depth, has_stencil, integer;
} gr_nvn_image;

typedef enum gr_nvn_use {
    GR_NVN_SAMPLE,
    GR_NVN_LOAD,   /* a storage image that is only read */
    GR_NVN_STORE,  /* a storage image that may be written */
    GR_NVN_ATTACH, /* the view's first level and layer are drawn to or cleared */
} gr_nvn_use;

/* Ask again in each command, in any order; a repeat costs a table look-up. */
gr_status gr_nvn_image_get(gr_nvn_memory *memory, const gr_nvn_texture_ref *ref, gr_nvn_use use, gr_nvn_image *image,
                           gr_error *error);

#endif
