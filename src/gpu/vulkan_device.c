/* Opening and closing a Vulkan device, with every feature and extension that the shared layer can use. */
#include "gpu/vulkan.h"

#include <stdio.h>
#include <stdlib.h>

enum { BORDER, CUBES, LINES, ROBUST, MIRROR, DRIVER, EXTENSION_COUNT };

static const char *const extension_names[EXTENSION_COUNT] = {
    [BORDER] = VK_EXT_CUSTOM_BORDER_COLOR_EXTENSION_NAME,
    [CUBES] = VK_EXT_NON_SEAMLESS_CUBE_MAP_EXTENSION_NAME,
    [LINES] = VK_EXT_LINE_RASTERIZATION_EXTENSION_NAME,
    [ROBUST] = VK_EXT_ROBUSTNESS_2_EXTENSION_NAME,
    [MIRROR] = VK_KHR_SAMPLER_MIRROR_CLAMP_TO_EDGE_EXTENSION_NAME,
    [DRIVER] = VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME,
};

/* A bit for each of ours that the device has. */
static uint32_t find_extensions(gr_gpu_device *device) {
    uint32_t count = 0, mask = 0;
    device->EnumerateDeviceExtensionProperties(device->physical, NULL, &count, NULL);
    VkExtensionProperties *all = gr_vulkan_calloc(device, (count + 1) * sizeof *all);
    if (!all || device->EnumerateDeviceExtensionProperties(device->physical, NULL, &count, all) < 0) count = 0;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t e = 0; e < EXTENSION_COUNT; e++)
            if (strcmp(all[i].extensionName, extension_names[e]) == 0) mask |= 1u << e;
    free(all);
    return mask;
}

static bool find_queue_family(gr_gpu_device *device, uint32_t *family) {
    VkQueueFamilyProperties families[32];
    uint32_t count = GR_COUNT_OF(families), needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    device->GetPhysicalDeviceQueueFamilyProperties(device->physical, &count, families);
    for (*family = 0; *family < count; ++*family)
        if ((families[*family].queueFlags & needed) == needed) return true;
    return gr_backend_fail(device, GR_ERR_UNSUPPORTED, "%s cannot draw", device->properties.deviceName);
}

static bool make_device(gr_gpu_device *device, uint32_t extensions, uint32_t family) {
    VkPhysicalDeviceCustomBorderColorFeaturesEXT border = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_CUSTOM_BORDER_COLOR_FEATURES_EXT};
    VkPhysicalDeviceNonSeamlessCubeMapFeaturesEXT cubes = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_NON_SEAMLESS_CUBE_MAP_FEATURES_EXT};
    VkPhysicalDeviceLineRasterizationFeaturesEXT lines = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_LINE_RASTERIZATION_FEATURES_EXT};
    VkPhysicalDeviceRobustness2FeaturesEXT robust = {.sType =
                                                         VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT};
    void *chain[EXTENSION_COUNT] = {[BORDER] = &border, [CUBES] = &cubes, [LINES] = &lines, [ROBUST] = &robust};

    VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    const char *names[EXTENSION_COUNT];
    uint32_t count = 0;
    GR_EACH_BIT(e, extensions) {
        names[count++] = extension_names[e];
        if (!chain[e]) continue;
        memcpy((char *)chain[e] + offsetof(VkBaseOutStructure, pNext), &features.pNext, sizeof features.pNext);
        features.pNext = chain[e];
    }
    device->GetPhysicalDeviceFeatures2(device->physical, &features);
    device->features = features.features;
    device->extras = (gr_vulkan_extras){
        .any_border = border.customBorderColors && border.customBorderColorWithoutFormat,
        .unseamed_cubes = cubes.nonSeamlessCubeMap,
        .diamond_lines = lines.bresenhamLines,
        .mirror_once = extensions >> MIRROR & 1,
    };

    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &features,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &(VkDeviceQueueCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                                        .queueFamilyIndex = family,
                                                        .queueCount = 1,
                                                        .pQueuePriorities = &(float){1.0f}},
        .enabledExtensionCount = count,
        .ppEnabledExtensionNames = names,
    };
    VkDevice handle;
    if (!gr_vulkan_check(device, "CreateDevice", device->CreateDevice(device->physical, &info, NULL, &handle)))
        return false;
    device->handle = handle;
    device->GetDeviceQueue(handle, family, 0, &device->queue);
    device->GetPhysicalDeviceMemoryProperties(device->physical, &device->memory);
    return true;
}

static bool make_pools(gr_gpu_device *device, uint32_t family) {
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = family};
    if (!GR_VULKAN_CALL(device, CreateCommandPool, &pool, NULL, &device->command_pool)) return false;
    VkCommandBufferAllocateInfo buffer = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                          .commandPool = device->command_pool,
                                          .commandBufferCount = 1};
    VkQueryPoolCreateInfo counters = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                      .queryType = VK_QUERY_TYPE_OCCLUSION,
                                      .queryCount = GR_GPU_COUNTERS};
    return GR_VULKAN_CALL(device, AllocateCommandBuffers, &buffer, &device->setup) &&
           GR_VULKAN_CALL(device, AllocateCommandBuffers, &buffer, &device->commands) &&
           GR_VULKAN_CALL(device, CreateQueryPool, &counters, NULL, &device->counters);
}

static void find_limits(gr_gpu_device *device, uint32_t extensions) {
    VkPhysicalDeviceDriverProperties driver = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = extensions >> DRIVER & 1 ? &driver : NULL};
    device->GetPhysicalDeviceProperties2(device->physical, &all);

    const VkPhysicalDeviceLimits *has = &device->properties.limits;
    const VkPhysicalDeviceFeatures *can = &device->features;
    device->limits = (gr_gpu_limits){
        .sample_counts = has->framebufferColorSampleCounts & has->framebufferDepthSampleCounts &
                         has->sampledImageColorSampleCounts & (2 * GR_MAX_SAMPLES - 1),
        .buffer_alignment =
            gr_max_u32((uint32_t)has->minStorageBufferOffsetAlignment, (uint32_t)has->minUniformBufferOffsetAlignment),
        .max_anisotropy = can->samplerAnisotropy ? (uint32_t)has->maxSamplerAnisotropy : 1,
        .max_point_size = has->pointSizeRange[1],
        .max_line_width = can->wideLines ? has->lineWidthRange[1] : 1.0f,
        .wireframe = can->fillModeNonSolid,
        .depth_bounds = can->depthBounds,
        .depth_clamp = can->depthClamp,
        .any_border = device->extras.any_border,
        .unseamed_cubes = device->extras.unseamed_cubes,
        .diamond_lines = device->extras.diamond_lines,
        .vertex_stores = can->vertexPipelineStoresAndAtomics,
    };
    snprintf(device->limits.name, sizeof device->limits.name, "%.70s%s%.50s", device->properties.deviceName,
             driver.driverInfo[0] ? ", " : "", driver.driverInfo);
    gr_vulkan_list_formats(device);
}

static void close_device(gr_gpu_device *device) {
    if (device->handle) {
        device->DestroyCommandPool(device->handle, device->command_pool, NULL);
        device->DestroyQueryPool(device->handle, device->counters, NULL);
        for (size_t i = 0; i < device->framebuffer_count; i++)
            device->DestroyFramebuffer(device->handle, device->framebuffers[i], NULL);
        for (size_t i = 0; i < device->pool_count; i++)
            device->DestroyDescriptorPool(device->handle, device->pools[i], NULL);
        gr_vulkan_free_passes(device);
        gr_vulkan_free_shelves(device);
        device->DestroyDevice(device->handle, NULL);
    }
    gr_vulkan_close_instance(device);
    free(device->framebuffers);
    free(device->pools);
    free(device);
}

static gr_status open_device(gr_gpu_device **opened, gr_gpu_limits *limits, gr_error *error) {
    gr_gpu_device *device = calloc(1, sizeof *device);
    if (!device) return gr_fail(error, GR_ERR_MEMORY, "out of memory for a Vulkan device");
    uint32_t family;
    if (gr_vulkan_open_instance(device) && find_queue_family(device, &family)) {
        uint32_t extensions = find_extensions(device);
        if (make_device(device, extensions, family) && make_pools(device, family)) find_limits(device, extensions);
    }
    gr_status status = gr_backend_report(&device->failure, error);
    if (status != GR_OK) {
        close_device(device);
        return status;
    }
    *limits = device->limits;
    *opened = device;
    return GR_OK;
}

const gr_gpu_backend gr_vulkan_backend = {
    .name = "vulkan",
    .open = open_device,
    .close = close_device,
    .make_buffer = gr_vulkan_make_buffer,
    .make_texture = gr_vulkan_make_texture,
    .make_view = gr_vulkan_make_view,
    .make_sampler = gr_vulkan_make_sampler,
    .make_pipeline = gr_vulkan_make_pipeline,
    .make_compute = gr_vulkan_make_compute,
    .free_buffer = gr_vulkan_free_buffer,
    .free_texture = gr_vulkan_free_texture,
    .free_view = gr_vulkan_free_view,
    .free_sampler = gr_vulkan_free_sampler,
    .free_pipeline = gr_vulkan_free_pipeline,
    .begin_pass = gr_vulkan_begin_pass,
    .draw = gr_vulkan_draw,
    .end_pass = gr_vulkan_end_pass,
    .dispatch = gr_vulkan_dispatch,
    .upload = gr_vulkan_upload,
    .download = gr_vulkan_download,
    .copy_texture = gr_vulkan_copy_texture,
    .finish = gr_vulkan_finish,
};
