/* Sorting texels into exact, allowed and wrong. */
#ifndef GR_VERIFY_JUDGE_H
#define GR_VERIFY_JUDGE_H

#include <goldrast/verify.h>

/* The same texels four times over, tightly packed in an uncompressed format. */
typedef struct gr_evidence {
    gr_format format;
    uint32_t width, height, depth;
    const uint8_t *reference, *low, *high, *actual;
    const uint8_t *reasons; /* NULL: none */
    bool ignore_alpha;
} gr_evidence;

/* Sets the count, the place and the values of `worst`. `tally` may be NULL; so may `map`, which is GR_FORMAT_RGBA8 and
 * holds the reference at first. */
void gr_judge(const gr_evidence *evidence, gr_wrong_texel *worst, gr_tally *tally, uint8_t *map);

#endif
