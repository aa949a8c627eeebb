/* The fragment shader of a blit, which finds its texels in integers as docs/rules.md says. */
#ifndef GR_GPU_BLIT_SHADER_H
#define GR_GPU_BLIT_SHADER_H

#include <goldrast/ir.h>

typedef enum gr_blit_result {
    GR_BLIT_COLOR,
    GR_BLIT_DEPTH,
    GR_BLIT_STENCIL_BIT, /* none; it discards unless red, as a byte, has `bit` */
} gr_blit_result;

typedef struct gr_blit_key {
    uint8_t result;   /* gr_blit_result */
    uint8_t averaged; /* samples, from `sample` on */
    uint8_t taps[2];  /* along x and y, and along z: 1, or 2 for a linear filter */
} gr_blit_key;

/* Uniform block 0. The source is texture 0. */
typedef struct gr_blit_uniforms {
    struct {
        uint32_t from, from_size, to, to_size;
    } axes[3];
    uint32_t z; /* the destination's slice or layer */
    uint32_t sample, bit;
} gr_blit_uniforms;

void gr_blit_shader_build(gr_ir *ir, const void *key);

#endif
