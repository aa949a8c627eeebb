/* Core textures and buffers that stand for ranges of pool memory.
 *
 * A copy has parts: each level of each layer, or each 64 KiB of a buffer. A part keeps the hash of the bytes that it
 * was loaded from, and is compared with them on its first use in a submit and after any write to them. A part that
 * was rendered to is dirty, and is written back before anything else reads or writes its bytes. Aliases are found by
 * host address, so it does not matter through which pool they come. */
#ifndef GR_NVN_CACHE_H
#define GR_NVN_CACHE_H

#include "base/memory.h"
#include "nvn_cpu/layout.h"
#include "nvn_cpu/memory.h"
#include "nvn_cpu/space.h"

enum { GR_NVN_BUFFER_PART = 1 << 16, GR_NVN_BUCKETS = 1 << 13, GR_NVN_WATCHED_PAGES = 1 << 20 };

typedef enum gr_nvn_form {
    GR_NVN_FORM_BUFFER,
    GR_NVN_FORM_TEXELS,
    GR_NVN_FORM_LONG_ROW, /* a buffer texture */
    GR_NVN_FORM_STENCIL,  /* only the stencil of each texel, as an integer; never written */
} gr_nvn_form;

/* It has no padding, so that it can be hashed and compared as bytes. */
typedef struct gr_nvn_copy_key {
    uint64_t address, size;
    gr_nvn_layout layout;
    uint32_t format; /* gr_format */
    uint16_t kind;   /* gr_texture_kind */
    uint16_t form;   /* gr_nvn_form */
} gr_nvn_copy_key;

typedef struct gr_nvn_part {
    uint64_t hash;
    uint64_t checked; /* the submit in which it was last found equal to memory */
    bool loaded, dirty;
} gr_nvn_part;

/* Parts `first` to `end`. A texture's are in order of level, and then of layer. */
typedef struct gr_nvn_parts {
    uint32_t first, end;
} gr_nvn_parts;

typedef struct gr_nvn_copy {
    gr_nvn_copy_key key;
    struct gr_nvn_copy *next; /* in its bucket */
    gr_nvn_range range;
    gr_nvn_id owner; /* the texture that it was made for */
    gr_texture texture;
    gr_buffer buffer;
    uint64_t cost;        /* bytes that the core holds */
    uint64_t used;        /* the last command that asked for it */
    uint64_t watched;     /* the last submit in which it was */
    gr_nvn_parts current; /* known to need no check */
    uint32_t part_count, dirty_count;
    bool has_holes, doomed;
    gr_nvn_part parts[];
} gr_nvn_copy;

typedef struct gr_nvn_copies {
    gr_nvn_copy **items;
    size_t count, capacity;
} gr_nvn_copies;

typedef struct gr_nvn_change {
    gr_nvn_copy *copy;
    gr_nvn_parts parts;
} gr_nvn_change;

typedef struct gr_nvn_scratch {
    uint8_t *bytes;
    size_t capacity;
} gr_nvn_scratch;

struct gr_nvn_memory {
    gr_context *context;
    gr_nvn_space space;
    uint64_t submit, command; /* both count from 1 */
    uint64_t cost, budget;    /* bytes */

    gr_nvn_copies all, dirty, watched; /* the last two always have room for all */
    gr_nvn_copy *buckets[GR_NVN_BUCKETS];
    /* A bit for each host page, modulo their number, that a watched copy covers. It lets most writes skip the list. */
    uint64_t watched_pages[GR_NVN_WATCHED_PAGES / 64];

    gr_nvn_change *changes; /* what the running command writes */
    size_t change_count, change_capacity;
    gr_arena arena; /* lasts for that command */
    gr_nvn_scratch gathered, rows;
};

/* Passes on what a call of the core gave, with its message. */
static inline gr_status gr_nvn_memory_core(const gr_nvn_memory *memory, gr_status status, gr_error *error) {
    return status == GR_OK ? GR_OK : gr_fail(error, status, "%s", gr_context_message(memory->context));
}

/* Bytes that last until the command ends. */
gr_status gr_nvn_temporary(gr_nvn_memory *memory, uint64_t size, uint8_t **bytes, gr_error *error);

/* cache.c: the set of copies. */

/* Finds or makes a copy. `owner` may be NULL for a buffer. */
gr_status gr_nvn_cache_get(gr_nvn_memory *memory, const gr_nvn_copy_key *key, const gr_nvn_object *owner,
                           gr_nvn_copy **copy, gr_error *error);

/* These write back and destroy copies: those at some of a range's addresses, those of a texture, and the least
 * recently used while the budget is passed. */
gr_status gr_nvn_cache_drop_range(gr_nvn_memory *memory, gr_nvn_range range, gr_error *error);
gr_status gr_nvn_cache_drop_owner(gr_nvn_memory *memory, gr_nvn_id owner, gr_error *error);
void gr_nvn_cache_trim(gr_nvn_memory *memory);

/* Destroys every copy and writes nothing back. */
void gr_nvn_cache_free(gr_nvn_memory *memory);

/* cache_coherence.c: keeping copies and memory equal. */

/* Brings parts up to date. If `written`, they become dirty when the command ends. */
gr_status gr_nvn_cache_use(gr_nvn_memory *memory, gr_nvn_copy *copy, gr_nvn_parts parts, bool written, gr_error *error);

/* Call the first before reading or writing a range of memory, and the second after writing it. */
gr_status gr_nvn_cache_settle(gr_nvn_memory *memory, gr_nvn_range range, gr_error *error);
void gr_nvn_cache_outdate(gr_nvn_memory *memory, gr_nvn_range range);

gr_status gr_nvn_cache_clean(gr_nvn_memory *memory, gr_nvn_copy *copy, gr_error *error);
void gr_nvn_cache_commit(gr_nvn_memory *memory);

/* cache_transfer.c: moving one part. */

gr_nvn_range gr_nvn_part_range(const gr_nvn_copy *copy, uint32_t index);

/* Uploads the part unless its bytes have the hash that it was loaded with. */
gr_status gr_nvn_part_load(gr_nvn_memory *memory, gr_nvn_copy *copy, uint32_t index, gr_error *error);
gr_status gr_nvn_part_store(gr_nvn_memory *memory, gr_nvn_copy *copy, uint32_t index, gr_error *error);

/* A range as one block: the host's own memory, or else a copy that lasts until the next call. After changing the
 * block, close it. */
gr_status gr_nvn_range_open(gr_nvn_memory *memory, gr_nvn_range range, uint8_t **bytes, gr_error *error);
void gr_nvn_range_close(const gr_nvn_memory *memory, gr_nvn_range range, const uint8_t *bytes);

/* cache_bulk.c: passes over many bytes. The bulk ones use the context's threads, and a box is never empty. */

uint64_t gr_nvn_cache_hash(const void *bytes, size_t size);
uint64_t gr_nvn_bulk_hash(const gr_nvn_memory *memory, const uint8_t *bytes, size_t size);
void gr_nvn_bulk_tile(const gr_nvn_memory *memory, const gr_nvn_level *level, gr_box box, uint8_t *storage,
                      const uint8_t *rows, gr_pitch pitch);
void gr_nvn_bulk_untile(const gr_nvn_memory *memory, const gr_nvn_level *level, gr_box box, const uint8_t *storage,
                        uint8_t *rows, gr_pitch pitch);

#endif
