/* The Vulkan back end's objects. Every image stays in the general layout, and a full barrier comes before each pass,
 * copy and dispatch: this sink is for checking pictures, so plain order matters more than speed. */
#ifndef GR_GPU_VULKAN_H
#define GR_GPU_VULKAN_H

#include "base/memory.h"
#include "gpu/backend_rules.h"

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

/* clang-format off */
#define GR_VULKAN_FUNCTIONS(X) \
    X(AllocateCommandBuffers) X(AllocateDescriptorSets) X(AllocateMemory) X(BeginCommandBuffer) X(BindBufferMemory) \
    X(BindImageMemory) X(CmdBeginQuery) X(CmdBeginRenderPass) X(CmdBindDescriptorSets) X(CmdBindIndexBuffer) \
    X(CmdBindPipeline) X(CmdCopyBufferToImage) X(CmdCopyImage) X(CmdCopyImageToBuffer) X(CmdDispatch) X(CmdDraw) \
    X(CmdDrawIndexed) X(CmdEndQuery) X(CmdEndRenderPass) X(CmdPipelineBarrier) X(CmdResetQueryPool) \
    X(CmdSetBlendConstants) X(CmdSetDepthBias) X(CmdSetDepthBounds) X(CmdSetLineWidth) X(CmdSetScissor) \
    X(CmdSetStencilReference) X(CmdSetViewport) X(CreateBuffer) X(CreateCommandPool) X(CreateComputePipelines) \
    X(CreateDescriptorPool) X(CreateDescriptorSetLayout) X(CreateDevice) X(CreateFramebuffer) \
    X(CreateGraphicsPipelines) X(CreateImage) X(CreateImageView) X(CreatePipelineLayout) X(CreateQueryPool) \
    X(CreateRenderPass) X(CreateSampler) X(CreateShaderModule) X(DestroyBuffer) X(DestroyCommandPool) \
    X(DestroyDescriptorPool) X(DestroyDescriptorSetLayout) X(DestroyDevice) X(DestroyFramebuffer) X(DestroyImage) \
    X(DestroyImageView) X(DestroyInstance) X(DestroyPipeline) X(DestroyPipelineLayout) X(DestroyQueryPool) \
    X(DestroyRenderPass) X(DestroySampler) X(DestroyShaderModule) X(EndCommandBuffer) \
    X(EnumerateDeviceExtensionProperties) X(EnumeratePhysicalDevices) X(FreeMemory) X(GetBufferMemoryRequirements) \
    X(GetDeviceQueue) X(GetImageMemoryRequirements) X(GetPhysicalDeviceFeatures2) \
    X(GetPhysicalDeviceFormatProperties) X(GetPhysicalDeviceImageFormatProperties) \
    X(GetPhysicalDeviceMemoryProperties) X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceProperties2) \
    X(GetPhysicalDeviceQueueFamilyProperties) X(GetQueryPoolResults) X(MapMemory) X(QueueSubmit) X(QueueWaitIdle) \
    X(ResetCommandPool) X(ResetDescriptorPool) X(UpdateDescriptorSets)
/* clang-format on */

/* Memory for one buffer or image. */
typedef struct gr_vulkan_block {
    VkDeviceMemory memory;
    VkDeviceSize offset;
    uint8_t *bytes;                /* of a buffer */
    struct gr_vulkan_shelf *shelf; /* NULL: it has `memory` to itself */
} gr_vulkan_block;

/* Plain bytes. */
typedef struct gr_vulkan_pass_key {
    VkFormat formats[GR_MAX_TARGETS + 1]; /* depth is last */
    uint32_t samples, cleared;
} gr_vulkan_pass_key;

/* What extensions give. */
typedef struct gr_vulkan_extras {
    bool any_border, unseamed_cubes, diamond_lines, mirror_once;
} gr_vulkan_extras;

struct gr_gpu_device {
#define X(name) PFN_vk##name name;
    GR_VULKAN_FUNCTIONS(X)
#undef X
    PFN_vkGetInstanceProcAddr find;
    gr_error failure;

    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceFeatures features;
    VkPhysicalDeviceMemoryProperties memory;
    gr_vulkan_extras extras;
    gr_gpu_limits limits;
    VkDevice handle;
    VkQueue queue;

    struct gr_vulkan_shelf *shelves;
    struct gr_vulkan_known_pass *passes;

    /* What `finish` runs. `setup` goes first, and takes what cannot be recorded inside a pass. */
    VkCommandPool command_pool;
    VkCommandBuffer setup, commands;
    VkQueryPool counters;
    bool recording, in_pass;
    gr_gpu_pipeline *bound;
    gr_gpu_binding bound_to[2][GR_GPU_MAX_BINDINGS];
    VkDescriptorPool *pools;
    size_t pool_count, pool_capacity, pools_used, pool_room;
    VkFramebuffer *framebuffers;
    size_t framebuffer_count, framebuffer_capacity;
};

struct gr_gpu_buffer {
    VkBuffer handle;
    gr_vulkan_block block;
};

struct gr_gpu_texture {
    VkImage handle;
    gr_vulkan_block block;
    gr_format format;
    bool volume;
};

struct gr_gpu_view {
    VkImageView handle;
    VkFormat format;
};

struct gr_gpu_sampler {
    VkSampler handle;
};

struct gr_gpu_pipeline {
    VkPipeline handle;
    VkPipelineLayout layout;
    VkDescriptorSetLayout sets[2];
    uint32_t binding_counts[2];
    uint8_t kinds[2][GR_GPU_MAX_BINDINGS];
};

/* Calls a function whose first argument is the VkDevice, and gives whether it succeeded. */
#define GR_VULKAN_CALL(device, name, ...) gr_vulkan_check(device, #name, (device)->name((device)->handle, __VA_ARGS__))

/* vulkan_instance.c */
bool gr_vulkan_check(gr_gpu_device *device, const char *function, VkResult result);
void *gr_vulkan_calloc(gr_gpu_device *device, size_t size);
bool gr_vulkan_open_instance(gr_gpu_device *device);
void gr_vulkan_close_instance(gr_gpu_device *device);

/* vulkan_formats.c */
VkFormat gr_vulkan_format(gr_format format, bool srgb);
VkImageAspectFlags gr_vulkan_aspects(gr_format format);
void gr_vulkan_list_formats(gr_gpu_device *device);

/* vulkan_memory.c */
bool gr_vulkan_allocate(gr_gpu_device *device, const VkMemoryRequirements *needs, bool mapped, gr_vulkan_block *block);
void gr_vulkan_release(gr_gpu_device *device, const gr_vulkan_block *block);
void gr_vulkan_free_shelves(gr_gpu_device *device);

/* vulkan_resources.c */
gr_gpu_buffer *gr_vulkan_make_buffer(gr_gpu_device *device, uint32_t size, void **bytes);
gr_gpu_texture *gr_vulkan_make_texture(gr_gpu_device *device, const gr_texture_desc *desc);
gr_gpu_view *gr_vulkan_make_view(gr_gpu_device *device, const gr_gpu_view_desc *desc);
gr_gpu_sampler *gr_vulkan_make_sampler(gr_gpu_device *device, const gr_sampler *sampler);
void gr_vulkan_free_buffer(gr_gpu_device *device, gr_gpu_buffer *buffer);
void gr_vulkan_free_texture(gr_gpu_device *device, gr_gpu_texture *texture);
void gr_vulkan_free_view(gr_gpu_device *device, gr_gpu_view *view);
void gr_vulkan_free_sampler(gr_gpu_device *device, gr_gpu_sampler *sampler);

/* vulkan_pipeline.c */
gr_gpu_pipeline *gr_vulkan_make_pipeline(gr_gpu_device *device, const gr_gpu_state *state, const gr_gpu_module *vertex,
                                         const gr_gpu_module *fragment);
gr_gpu_pipeline *gr_vulkan_make_compute(gr_gpu_device *device, const gr_gpu_module *module);
void gr_vulkan_free_pipeline(gr_gpu_device *device, gr_gpu_pipeline *pipeline);

/* vulkan_pass.c */
VkRenderPass gr_vulkan_render_pass(gr_gpu_device *device, const gr_vulkan_pass_key *key);
void gr_vulkan_free_passes(gr_gpu_device *device);
void gr_vulkan_begin_pass(gr_gpu_device *device, const gr_gpu_pass *pass);
void gr_vulkan_draw(gr_gpu_device *device, const gr_gpu_draw *draw);
void gr_vulkan_end_pass(gr_gpu_device *device);

/* vulkan_commands.c */
bool gr_vulkan_record(gr_gpu_device *device);
bool gr_vulkan_barrier(gr_gpu_device *device);
bool gr_vulkan_bind(gr_gpu_device *device, VkPipelineBindPoint point, const gr_gpu_pipeline *pipeline, uint32_t set,
                    const gr_gpu_binding *bindings);
void gr_vulkan_dispatch(gr_gpu_device *device, gr_gpu_pipeline *pipeline, const gr_gpu_binding *bindings,
                        const uint32_t groups[3]);
void gr_vulkan_upload(gr_gpu_device *device, const gr_gpu_copy *copy);
void gr_vulkan_download(gr_gpu_device *device, const gr_gpu_copy *copy);
void gr_vulkan_copy_texture(gr_gpu_device *device, gr_gpu_texture *from, uint32_t from_level, gr_box box,
                            gr_gpu_texture *to, uint32_t to_level, const uint32_t to_corner[3]);
gr_status gr_vulkan_finish(gr_gpu_device *device, uint64_t *counters, uint32_t counter_count, gr_error *error);

static inline VkDescriptorType gr_vulkan_descriptor_type(uint32_t kind) {
    if (kind == GR_GPU_BIND_UNIFORMS) return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    return kind == GR_GPU_BIND_BUFFER ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

/* Ours are Vulkan's, after GR_COMPARE_OFF. */
static inline VkCompareOp gr_vulkan_compare(gr_compare compare) {
    return compare ? (VkCompareOp)(compare - GR_COMPARE_NEVER) : VK_COMPARE_OP_ALWAYS;
}

#endif
