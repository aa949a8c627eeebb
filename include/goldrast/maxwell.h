/* Looking into compiled Maxwell (SM 5.3) shaders. goldrast/nvn.h runs them. */
#ifndef GOLDRAST_MAXWELL_H
#define GOLDRAST_MAXWELL_H

#include "ir.h"

/* NVN's control and code blobs; or, if `code` is NULL, a whole DKSH file in `control`. */
typedef struct gr_maxwell_blobs {
    const void *control, *code;
    size_t control_size, code_size;
} gr_maxwell_blobs;

typedef struct gr_maxwell_info {
    gr_stage stage;
    uint32_t instructions; /* with the compiler's closing branch and NOPs, without scheduling words */
    uint32_t registers, constant_bytes, local_bytes;
    uint32_t group_size[3], shared_bytes; /* compute */
    uint32_t bank_mask;                   /* bit N: it reads c[N] */
    uint32_t textures, images;
    bool reads_global, writes_global;
    gr_error refusal; /* why it cannot run, if so; then the members from `bank_mask` on are zero */
    uint64_t reserved[4];
} gr_maxwell_info;

GR_API gr_status gr_maxwell_describe(const gr_maxwell_blobs *blobs, gr_maxwell_info *info, gr_error *error);

/* A line for each instruction: its offset, its bits, and its text in NVIDIA's syntax. The caller frees `*text`. */
GR_API gr_status gr_maxwell_disassemble(const gr_maxwell_blobs *blobs, char **text, gr_error *error);

#endif
