/* Questions about state that every back end asks in the same way. */
#ifndef GR_GPU_BACKEND_RULES_H
#define GR_GPU_BACKEND_RULES_H

#include "gpu/backend.h"

typedef enum gr_gpu_border {
    GR_GPU_BORDER_CLEAR, /* or unused */
    GR_GPU_BORDER_BLACK,
    GR_GPU_BORDER_WHITE,
    GR_GPU_BORDER_OTHER,
} gr_gpu_border;

static inline bool gr_gpu_sampler_uses(const gr_sampler *sampler, gr_address address) {
    return sampler->address[0] == address || sampler->address[1] == address || sampler->address[2] == address;
}

static inline gr_gpu_border gr_gpu_border_of(const gr_sampler *sampler) {
    const float *color = sampler->border.f;
    if (!gr_gpu_sampler_uses(sampler, GR_ADDRESS_BORDER)) return GR_GPU_BORDER_CLEAR;
    if (color[0] != color[1] || color[0] != color[2]) return GR_GPU_BORDER_OTHER;
    if (color[0] == 0.0f && color[3] == 0.0f) return GR_GPU_BORDER_CLEAR;
    if (color[0] == 0.0f && color[3] == 1.0f) return GR_GPU_BORDER_BLACK;
    return color[0] == 1.0f && color[3] == 1.0f ? GR_GPU_BORDER_WHITE : GR_GPU_BORDER_OTHER;
}

/* The name of something that the sampler needs and the device lacks, or NULL. */
static inline const char *gr_gpu_sampler_lacks(const gr_sampler *sampler, const gr_gpu_limits *limits,
                                               bool mirror_once) {
    if (gr_gpu_sampler_uses(sampler, GR_ADDRESS_HALF_BORDER) ||
        gr_gpu_sampler_uses(sampler, GR_ADDRESS_MIRROR_HALF_BORDER))
        return "half-border address mode";
    if (!mirror_once && gr_gpu_sampler_uses(sampler, GR_ADDRESS_MIRROR_ONCE)) return "mirror-once address mode";
    if (!limits->any_border && gr_gpu_border_of(sampler) == GR_GPU_BORDER_OTHER)
        return "border colour but clear, black and white";
    return NULL;
}

/* An equation that is off passes the source on, since APIs turn colour and alpha on together. */
static inline gr_blend_equation gr_gpu_equation(gr_blend_equation equation) {
    return equation.op ? equation : (gr_blend_equation){GR_BLEND_ADD, GR_BLEND_ONE, GR_BLEND_ZERO};
}

/* A face that is off passes everything and writes nothing, since APIs turn both faces on together. */
static inline gr_stencil_face gr_gpu_stencil_face(gr_stencil_face face) {
    return face.compare ? face : (gr_stencil_face){.compare = GR_COMPARE_ALWAYS, .kept_bits = 255};
}

#endif
