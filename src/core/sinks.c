#include "core/sinks.h"

#include "base/settings.h"
#include "gpu/sink.h"
#include "range/sink.h"
#include "raster/cpu_sink.h"

const char *gr_sink_name(gr_sink_kind sink) {
    static const char *const names[GR_SINK_COUNT] = {"default", "cpu", "vulkan", "metal", "range"};
    return (uint32_t)sink < GR_SINK_COUNT ? names[sink] : "invalid";
}

gr_status gr_sink_parse(const char *setting, const char *name, gr_sink_kind *kind, gr_error *error) {
    for (*kind = GR_SINK_CPU; *kind <= GR_SINK_METAL; ++*kind)
        if (strcmp(name, gr_sink_name(*kind)) == 0) return GR_OK;
    return gr_fail(error, GR_ERR_INVALID, "%s is \"%s\"; use cpu, vulkan or metal", setting, name);
}

gr_status gr_sink_resolve(gr_sink_kind wanted, gr_sink_kind *kind, gr_error *error) {
    if ((uint32_t)wanted >= GR_SINK_COUNT)
        return gr_fail(error, GR_ERR_INVALID, "context: sink is %" PRIu32 "; use 0 to %d", (uint32_t)wanted,
                       GR_SINK_COUNT - 1);
    const char *name = gr_setting("GOLDRAST_SINK");
    *kind = wanted ? wanted : GR_SINK_CPU;
    return !wanted && name ? gr_sink_parse("GOLDRAST_SINK", name, kind, error) : GR_OK;
}

gr_status gr_sink_create(gr_sink_kind kind, uint32_t threads, gr_isa isa, gr_sink **sink, gr_error *error) {
    switch (kind) {
    case GR_SINK_CPU: return gr_cpu_sink_create(threads, isa, sink, error);
#ifndef GR_CPU_ONLY
    case GR_SINK_RANGE: return gr_range_sink_create(threads, isa, sink, error);
    case GR_SINK_VULKAN: return gr_gpu_sink_create(&gr_vulkan_backend, sink, error);
    case GR_SINK_METAL: return gr_gpu_sink_create(&gr_metal_backend, sink, error);
#endif
    default: return gr_fail(error, GR_ERR_UNSUPPORTED, "this build has no %s sink; use cpu", gr_sink_name(kind));
    }
}

const char *gr_sink_device(gr_sink_kind kind, const gr_sink *sink) {
#ifndef GR_CPU_ONLY
    if (kind == GR_SINK_VULKAN || kind == GR_SINK_METAL) return gr_gpu_sink_device(sink);
#endif
    (void)sink;
    return gr_sink_name(kind);
}

gr_status gr_sink_read_range(gr_sink *sink, const gr_region *region, const gr_texel_ranges *ranges, gr_error *error) {
#ifdef GR_CPU_ONLY
    (void)sink, (void)region, (void)ranges;
    return gr_fail(error, GR_ERR_UNSUPPORTED, "this build has no range sink");
#else
    return gr_range_sink_read(sink, region, ranges, error);
#endif
}
