/* Reading a surface back from both sides of a pair. */
#ifndef GR_VERIFY_SURFACE_H
#define GR_VERIFY_SURFACE_H

#include "verify/pair.h"

/* The evidence lasts until the next read. Without a subject, it has no `actual`. `only` is NULL for the whole surface,
 * or else gives the x and y of the one texel to read of each layer; the evidence is empty if there is no such texel. */
gr_status gr_surface_read(gr_pair *pair, const gr_surface *surface, const gr_wrong_texel *only, gr_evidence *evidence);

/* Reads and judges. `texels` may be NULL, or is increased by how many there were. */
gr_status gr_surface_judge(gr_pair *pair, const gr_surface *surface, const gr_wrong_texel *only, gr_wrong_texel *worst,
                           uint64_t *texels);

#endif
