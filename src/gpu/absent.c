/* The back ends that this build lacks, which can only say so. */
#include "base/error.h"
#include "gpu/backend.h"

#ifndef GR_WITH_VULKAN
static gr_status open_vulkan(gr_gpu_device **device, gr_gpu_limits *limits, gr_error *error) {
    (void)device, (void)limits;
    return gr_fail(error, GR_ERR_UNSUPPORTED,
                   "this build has no Vulkan sink; install Vulkan's headers (libvulkan-dev) and build again");
}

const gr_gpu_backend gr_vulkan_backend = {.name = "vulkan", .open = open_vulkan};
#endif

#ifndef GR_WITH_METAL
static gr_status open_metal(gr_gpu_device **device, gr_gpu_limits *limits, gr_error *error) {
    (void)device, (void)limits;
    return gr_fail(error, GR_ERR_UNSUPPORTED, "this build has no Metal sink, which needs macOS and SPIRV-Cross");
}

const gr_gpu_backend gr_metal_backend = {.name = "metal", .open = open_metal};
#endif
