/* SPIR-V to the Metal Shading Language, through SPIRV-Cross. */
#ifndef GR_GPU_MSL_H
#define GR_GPU_MSL_H

#include "gpu/backend.h"

#define GR_MSL_ENTRY "main0"

/* The source is MSL 2.3, to be compiled without fast math. Clip space is left as it is. */
typedef struct gr_msl {
    char *source;
    /* Binding N is the stage's buffer index[N], or its texture and its sampler index[N]. Each kind counts from 0. */
    uint8_t index[GR_GPU_MAX_BINDINGS];
} gr_msl;

/* The caller frees `msl->source`. It fails past Metal's 31 buffers and 16 samplers. */
gr_status gr_msl_translate(const gr_gpu_module *module, gr_msl *msl, gr_error *error);

#endif
