/* Expands the streams of the PKWARE Data Compression Library. */
#ifndef GR_SH_DCL_H
#define GR_SH_DCL_H

#include <goldrast/base.h>

/* No byte of a stream gives more: the longest copy, of 518 bytes, takes at least 22 bits. */
enum { GR_SH_DCL_MOST_GAIN = 189 };

/* The stream must give exactly `out_size` bytes and then its end mark. The message names no file. */
gr_status gr_sh_dcl_expand(const uint8_t *in, size_t in_size, uint8_t *out, size_t out_size, gr_error *error);

#endif
