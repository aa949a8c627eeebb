/* A sampler's settings, as a builder, a sampler and a descriptor hold them. */
#ifndef GR_NVN_SAMPLER_H
#define GR_NVN_SAMPLER_H

#include "nvn_cpu/object.h"

#include <goldrast/sampler.h>

typedef struct gr_nvn_sampler_state {
    const NVNdevice *device;
    NVNminFilter min_filter;
    NVNmagFilter mag_filter;
    NVNwrapMode wrap[3];
    NVNcompareMode compare_mode;
    NVNcompareFunc compare_func;
    NVNsamplerReduction reduction;
    float min_lod, max_lod, lod_bias, lod_snap, anisotropy;
    gr_color border;
} gr_nvn_sampler_state;

typedef struct gr_nvn_sampler {
    gr_nvn_object object;
    gr_nvn_sampler_state state;
} gr_nvn_sampler;

/* Fails if a setting is invalid, or one that the core lacks. */
gr_status gr_nvn_sampler_convert(const gr_nvn_sampler_state *state, gr_sampler *sampler, gr_error *error);

#endif
