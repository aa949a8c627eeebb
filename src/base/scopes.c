#include "base/scopes.h"

#include <string.h>

bool gr_scopes_push(gr_scopes *scopes, const char *name) {
    if (!name || !*name) name = "unnamed";
    size_t at = scopes->lengths[scopes->depth], length = strnlen(name, GR_MAX_SCOPE_PATH + 1);
    if (scopes->unnamed || scopes->depth == GR_MAX_SCOPE_DEPTH || at + (at != 0) + length > GR_MAX_SCOPE_PATH) {
        scopes->unnamed++;
        return false;
    }
    if (at) scopes->path[at++] = '/';
    memmove(scopes->path + at, name, length);
    scopes->path[at + length] = '\0';
    scopes->lengths[++scopes->depth] = (uint16_t)(at + length);
    return true;
}

bool gr_scopes_pop(gr_scopes *scopes) {
    if (scopes->unnamed) {
        scopes->unnamed--;
        return true;
    }
    if (!scopes->depth) return false;
    scopes->path[scopes->lengths[--scopes->depth]] = '\0';
    return true;
}

bool gr_scope_matches(const char *path, const char *name) {
    if (!path || !name || !*name) return false;
    size_t length = strlen(name);
    for (const char *at = path; (at = strstr(at, name)); at++)
        if ((at == path || at[-1] == '/') && (!at[length] || at[length] == '/')) return true;
    return false;
}
