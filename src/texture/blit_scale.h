/* Scaling one sample plane of uncompressed texels into another. */
#ifndef GR_TEXTURE_BLIT_SCALE_H
#define GR_TEXTURE_BLIT_SCALE_H

#include "texture/store.h"

/* The whole of `from` goes to the whole of `to`. They do not overlap. */
typedef struct gr_scaling {
    gr_level from, to;
    const gr_format_info *from_format, *to_format;
    bool srgb;
} gr_scaling;

/* These give false, having written nothing, if out of memory. */
bool gr_scale_nearest(const gr_scaling *job);
bool gr_scale_linear(const gr_scaling *job);

#endif
