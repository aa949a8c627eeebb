/* Boxes of texels. */
#ifndef GR_BASE_BOX_H
#define GR_BASE_BOX_H

#include <goldrast/base.h>

static inline bool gr_same_size(gr_box a, gr_box b) {
    return a.width == b.width && a.height == b.height && a.depth == b.depth;
}

#endif
