/* Memory pools and the GPU addresses that they take. Nothing here knows of the cache. */
#ifndef GR_NVN_SPACE_H
#define GR_NVN_SPACE_H

#include "nvn_cpu/object.h"

typedef struct gr_nvn_pool gr_nvn_pool;

/* Part of a virtual pool that shows part of another pool. */
typedef struct gr_nvn_mapping {
    uint64_t offset, size;
    uint8_t *host;
    const gr_nvn_pool *physical;
} gr_nvn_mapping;

struct gr_nvn_pool {
    gr_nvn_object object;
    int flags;
    uint64_t address, size;
    uint8_t *host;            /* NULL: it is virtual */
    gr_nvn_mapping *mappings; /* in order of offset */
    size_t mapping_count, mapping_capacity;
};

/* All zeros is an empty space. Addresses depend only on the order and sizes of the pools that were made. */
typedef struct gr_nvn_space {
    gr_nvn_pool **pools; /* in order of address */
    size_t count, capacity;
    uint64_t next;
} gr_nvn_space;

/* Gives the pool its address. */
gr_status gr_nvn_space_add(gr_nvn_space *space, gr_nvn_pool *pool, gr_error *error);
void gr_nvn_space_remove(gr_nvn_space *space, const gr_nvn_pool *pool);

/* NULL if the address is outside every pool. */
const gr_nvn_pool *gr_nvn_space_find(const gr_nvn_space *space, uint64_t address);

/* Replaces what a virtual pool shows there; a NULL `host` unmaps. It needs room for two more mappings. */
void gr_nvn_pool_map(gr_nvn_pool *pool, gr_nvn_mapping mapping);

typedef struct gr_nvn_range {
    const gr_nvn_pool *pool;
    uint64_t offset, size;
} gr_nvn_range;

/* Checks that the range is inside one pool. */
gr_status gr_nvn_range_at(const gr_nvn_space *space, uint64_t address, uint64_t size, const char *what,
                          gr_nvn_range *range, gr_error *error);
gr_status gr_nvn_range_in(const gr_nvn_pool *pool, ptrdiff_t offset, uint64_t size, gr_nvn_range *range,
                          gr_error *error);

/* Bytes that follow one another on the host too. */
typedef struct gr_nvn_piece {
    uint8_t *host; /* NULL: unmapped */
    uint64_t size;
} gr_nvn_piece;

/* Takes the first piece off a range that is not empty. */
gr_nvn_piece gr_nvn_range_take(gr_nvn_range *rest);

/* NULL unless the range is one mapped piece. */
uint8_t *gr_nvn_range_host(gr_nvn_range range);

/* Whether they share a byte of host memory. */
bool gr_nvn_ranges_alias(gr_nvn_range a, gr_nvn_range b);

void gr_nvn_range_read(gr_nvn_range range, void *data);
void gr_nvn_range_write(gr_nvn_range range, const void *data);

#endif
