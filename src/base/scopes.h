/* Nested, named scopes, held as one path: the names from the outermost in, joined by slashes. */
#ifndef GR_BASE_SCOPES_H
#define GR_BASE_SCOPES_H

#include <goldrast/inspect.h>

/* All zeros is empty. */
typedef struct gr_scopes {
    char path[GR_MAX_SCOPE_PATH + 1];
    uint16_t lengths[GR_MAX_SCOPE_DEPTH + 1]; /* of the path at each depth */
    uint32_t depth;
    uint64_t unnamed; /* open scopes past `depth`, for which there was no room */
} gr_scopes;

/* An empty name becomes "unnamed". False if there is no room for it; the scope is open all the same. */
bool gr_scopes_push(gr_scopes *scopes, const char *name);

/* False if none is open. */
bool gr_scopes_pop(gr_scopes *scopes);

#endif
