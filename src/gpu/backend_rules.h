/* What the back ends do in the same way: keeping a failure, and reading state. */
#ifndef GR_GPU_BACKEND_RULES_H
#define GR_GPU_BACKEND_RULES_H

#include "base/error.h"
#include "gpu/backend.h"

#include <string.h>

/* Where to put a failure, so that only the first is kept. */
static inline gr_error *gr_backend_first(gr_error *failure) { return failure->status ? NULL : failure; }

/* Keeps a failure for `finish`, and gives false. */
#define gr_backend_fail(device, ...) (gr_error_set(gr_backend_first(&(device)->failure), __VA_ARGS__), false)

/* Hands over the failure that was kept, if any, and forgets it. */
static inline gr_status gr_backend_report(gr_error *failure, gr_error *error) {
    gr_status status = failure->status;
    if (status != GR_OK && error) *error = *failure;
    failure->status = GR_OK;
    return status;
}

typedef enum gr_gpu_border {
    GR_GPU_BORDER_CLEAR, /* or unused */
    GR_GPU_BORDER_BLACK,
    GR_GPU_BORDER_WHITE,
    GR_GPU_BORDER_INTEGER_WHITE,
    GR_GPU_BORDER_OTHER,
} gr_gpu_border;

static inline bool gr_gpu_sampler_uses(const gr_sampler *sampler, gr_address address) {
    return sampler->address[0] == address || sampler->address[1] == address || sampler->address[2] == address;
}

static inline gr_gpu_border gr_gpu_border_of(const gr_sampler *sampler) {
    const float *color = sampler->border.f;
    if (!gr_gpu_sampler_uses(sampler, GR_ADDRESS_BORDER)) return GR_GPU_BORDER_CLEAR;
    if (memcmp(sampler->border.u, (uint32_t[]){1, 1, 1, 1}, sizeof sampler->border) == 0)
        return GR_GPU_BORDER_INTEGER_WHITE;
    if (color[0] != color[1] || color[0] != color[2]) return GR_GPU_BORDER_OTHER;
    if (color[0] == 0.0f && color[3] == 0.0f) return GR_GPU_BORDER_CLEAR;
    if (color[0] == 0.0f && color[3] == 1.0f) return GR_GPU_BORDER_BLACK;
    return color[0] == 1.0f && color[3] == 1.0f ? GR_GPU_BORDER_WHITE : GR_GPU_BORDER_OTHER;
}

/* These three give false, and keep a failure, for what the device lacks. */
static inline bool gr_backend_check_sampler(gr_error *failure, const gr_gpu_limits *limits, bool mirror_once,
                                            const gr_sampler *sampler) {
    const char *lacked = NULL;
    if (gr_gpu_sampler_uses(sampler, GR_ADDRESS_HALF_BORDER) ||
        gr_gpu_sampler_uses(sampler, GR_ADDRESS_MIRROR_HALF_BORDER))
        lacked = "half-border address mode";
    if (!mirror_once && gr_gpu_sampler_uses(sampler, GR_ADDRESS_MIRROR_ONCE)) lacked = "mirror-once address mode";
    if (!limits->any_border && gr_gpu_border_of(sampler) == GR_GPU_BORDER_OTHER)
        lacked = "border colour but clear, black and white";
    if (lacked) gr_error_set(gr_backend_first(failure), GR_ERR_UNSUPPORTED, "%s has no %s", limits->name, lacked);
    return !lacked;
}

static inline bool gr_backend_check_view(gr_error *failure, const gr_gpu_limits *limits, gr_format format,
                                         const gr_gpu_view_desc *desc) {
    if (limits->formats[format][desc->srgb] & desc->use) return true;
    gr_error_set(gr_backend_first(failure), GR_ERR_UNSUPPORTED, "%s cannot %s %s%s", limits->name,
                 desc->use == GR_GPU_SAMPLED ? "sample" : "draw to", gr_format_name(format),
                 desc->srgb ? " as sRGB" : "");
    return false;
}

static inline bool gr_backend_refuse_texture(gr_error *failure, const gr_gpu_limits *limits,
                                             const gr_texture_desc *desc) {
    gr_error_set(gr_backend_first(failure), GR_ERR_UNSUPPORTED,
                 "%s has no %s texture of %" PRIu32 "x%" PRIu32 "x%" PRIu32 " with %" PRIu32 " samples", limits->name,
                 gr_format_name(desc->format), desc->width, desc->height, desc->depth, desc->samples);
    return false;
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
