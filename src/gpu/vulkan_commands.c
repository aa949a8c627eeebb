/* Recording and running Vulkan commands: bindings, dispatches, copies and the finish. */
#include "gpu/vulkan.h"

enum { SETS_IN_POOL = 1024, DESCRIPTORS_IN_POOL = 4096 };

bool gr_vulkan_record(gr_gpu_device *device) {
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    if (!device->recording)
        device->recording =
            gr_vulkan_check(device, "BeginCommandBuffer", device->BeginCommandBuffer(device->setup, &info)) &&
            gr_vulkan_check(device, "BeginCommandBuffer", device->BeginCommandBuffer(device->commands, &info));
    return device->recording;
}

/* Makes every earlier write visible to every later command, and to the CPU. */
bool gr_vulkan_barrier(gr_gpu_device *device) {
    if (!gr_vulkan_record(device)) return false;
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                               VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
    device->CmdPipelineBarrier(device->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                               VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL,
                               0, NULL);
    return true;
}

static bool add_pool(gr_gpu_device *device) {
    VkDescriptorPoolSize sizes[GR_GPU_BIND_UNIFORMS + 1];
    for (uint32_t kind = 0; kind < GR_COUNT_OF(sizes); kind++)
        sizes[kind] = (VkDescriptorPoolSize){gr_vulkan_descriptor_type(kind), DESCRIPTORS_IN_POOL};
    VkDescriptorPoolCreateInfo info = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, NULL, 0, SETS_IN_POOL, GR_COUNT_OF(sizes), sizes};
    if (!gr_reserve(&device->pools, &device->pool_capacity, device->pool_count + 1, sizeof(VkDescriptorPool)))
        return gr_backend_fail(device, GR_ERR_MEMORY, "out of memory for Vulkan descriptors");
    if (!GR_VULKAN_CALL(device, CreateDescriptorPool, &info, NULL, &device->pools[device->pool_count])) return false;
    device->pool_count++;
    return true;
}

/* We count what a pool has given, since drivers differ in how they say that one is full. */
static bool allocate_set(gr_gpu_device *device, VkDescriptorSetLayout layout, uint32_t descriptors,
                         VkDescriptorSet *set) {
    uint32_t cost = gr_max_u32(descriptors, DESCRIPTORS_IN_POOL / SETS_IN_POOL);
    if (cost > device->pool_room) {
        if (device->pools_used == device->pool_count && !add_pool(device)) return false;
        device->pools_used++;
        device->pool_room = DESCRIPTORS_IN_POOL;
    }
    device->pool_room -= cost;
    VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                        device->pools[device->pools_used - 1], 1, &layout};
    return GR_VULKAN_CALL(device, AllocateDescriptorSets, &info, set);
}

bool gr_vulkan_bind(gr_gpu_device *device, VkPipelineBindPoint point, const gr_gpu_pipeline *pipeline, uint32_t set,
                    const gr_gpu_binding *bindings) {
    VkWriteDescriptorSet writes[GR_GPU_MAX_BINDINGS];
    VkDescriptorBufferInfo buffers[GR_GPU_MAX_BINDINGS];
    VkDescriptorImageInfo images[GR_GPU_MAX_BINDINGS];
    VkDescriptorSet handle;
    uint32_t count = pipeline->binding_counts[set];
    if (!allocate_set(device, pipeline->sets[set], count, &handle)) return false;
    for (uint32_t i = 0; i < count; i++) {
        const gr_gpu_binding *binding = &bindings[i];
        uint32_t kind = pipeline->kinds[set][i];
        writes[i] = (VkWriteDescriptorSet){.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                           .dstSet = handle,
                                           .dstBinding = i,
                                           .descriptorCount = 1,
                                           .descriptorType = gr_vulkan_descriptor_type(kind)};
        if (kind != GR_GPU_BIND_TEXTURE) {
            const VkPhysicalDeviceLimits *has = &device->properties.limits;
            if (binding->size > (kind == GR_GPU_BIND_BUFFER ? has->maxStorageBufferRange : has->maxUniformBufferRange))
                return gr_backend_fail(device, GR_ERR_UNSUPPORTED, "%s cannot bind a buffer of %" PRIu32 " bytes",
                                       device->limits.name, binding->size);
            buffers[i] = (VkDescriptorBufferInfo){binding->buffer->handle, binding->offset, binding->size};
            writes[i].pBufferInfo = &buffers[i];
        } else {
            images[i] =
                (VkDescriptorImageInfo){binding->sampler->handle, binding->view->handle, VK_IMAGE_LAYOUT_GENERAL};
            writes[i].pImageInfo = &images[i];
        }
    }
    device->UpdateDescriptorSets(device->handle, count, writes, 0, NULL);
    device->CmdBindDescriptorSets(device->commands, point, pipeline->layout, set, 1, &handle, 0, NULL);
    return true;
}

void gr_vulkan_dispatch(gr_gpu_device *device, gr_gpu_pipeline *pipeline, const gr_gpu_binding *bindings,
                        const uint32_t groups[3]) {
    if (!gr_vulkan_barrier(device)) return;
    device->CmdBindPipeline(device->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->handle);
    if (!pipeline->binding_counts[0] || gr_vulkan_bind(device, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline, 0, bindings))
        device->CmdDispatch(device->commands, groups[0], groups[1], groups[2]);
}

/* Our z counts a volume's slices, and any other texture's layers. */
static VkBufferImageCopy locate(const gr_gpu_texture *texture, uint32_t level, gr_box box) {
    bool volume = texture->volume;
    return (VkBufferImageCopy){
        .imageSubresource = {gr_vulkan_aspects(texture->format), level, volume ? 0 : box.z, volume ? 1 : box.depth},
        .imageOffset = {(int32_t)box.x, (int32_t)box.y, volume ? (int32_t)box.z : 0},
        .imageExtent = {box.width, box.height, volume ? box.depth : 1},
    };
}

static VkBufferImageCopy describe_copy(const gr_gpu_copy *copy) {
    VkBufferImageCopy region = locate(copy->texture, copy->level, copy->box);
    VkImageAspectFlags stencil = VK_IMAGE_ASPECT_STENCIL_BIT, *aspects = &region.imageSubresource.aspectMask;
    if (*aspects != stencil) *aspects &= copy->stencil ? stencil : ~stencil;
    region.bufferOffset = copy->offset;
    return region;
}

void gr_vulkan_upload(gr_gpu_device *device, const gr_gpu_copy *copy) {
    VkBufferImageCopy region = describe_copy(copy);
    if (gr_vulkan_barrier(device))
        device->CmdCopyBufferToImage(device->commands, copy->buffer->handle, copy->texture->handle,
                                     VK_IMAGE_LAYOUT_GENERAL, 1, &region);
}

void gr_vulkan_download(gr_gpu_device *device, const gr_gpu_copy *copy) {
    VkBufferImageCopy region = describe_copy(copy);
    if (gr_vulkan_barrier(device))
        device->CmdCopyImageToBuffer(device->commands, copy->texture->handle, VK_IMAGE_LAYOUT_GENERAL,
                                     copy->buffer->handle, 1, &region);
}

/* A slice at a time, since one texture may be a volume and the other not. */
void gr_vulkan_copy_texture(gr_gpu_device *device, gr_gpu_texture *from, uint32_t from_level, gr_box box,
                            gr_gpu_texture *to, uint32_t to_level, const uint32_t to_corner[3]) {
    if (!gr_vulkan_barrier(device)) return;
    for (uint32_t z = 0; z < box.depth; z++) {
        VkBufferImageCopy source =
            locate(from, from_level, (gr_box){box.x, box.y, box.z + z, box.width, box.height, 1});
        VkBufferImageCopy target =
            locate(to, to_level, (gr_box){to_corner[0], to_corner[1], to_corner[2] + z, 0, 0, 1});
        VkImageCopy region = {source.imageSubresource, source.imageOffset, target.imageSubresource, target.imageOffset,
                              source.imageExtent};
        device->CmdCopyImage(device->commands, from->handle, VK_IMAGE_LAYOUT_GENERAL, to->handle,
                             VK_IMAGE_LAYOUT_GENERAL, 1, &region);
    }
}

static bool run_commands(gr_gpu_device *device) {
    VkCommandBuffer buffers[] = {device->setup, device->commands};
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 2, .pCommandBuffers = buffers};
    gr_vulkan_end_pass(device);
    return gr_vulkan_barrier(device) &&
           gr_vulkan_check(device, "EndCommandBuffer", device->EndCommandBuffer(device->setup)) &&
           gr_vulkan_check(device, "EndCommandBuffer", device->EndCommandBuffer(device->commands)) &&
           gr_vulkan_check(device, "QueueSubmit", device->QueueSubmit(device->queue, 1, &info, VK_NULL_HANDLE)) &&
           gr_vulkan_check(device, "QueueWaitIdle", device->QueueWaitIdle(device->queue));
}

static void forget_commands(gr_gpu_device *device) {
    GR_VULKAN_CALL(device, ResetCommandPool, device->command_pool, 0);
    device->recording = false;
    device->pool_room = 0;
    while (device->pools_used) GR_VULKAN_CALL(device, ResetDescriptorPool, device->pools[--device->pools_used], 0);
    while (device->framebuffer_count)
        device->DestroyFramebuffer(device->handle, device->framebuffers[--device->framebuffer_count], NULL);
}

/* Commands run even after a failure, so that one refused object loses no other work. */
gr_status gr_vulkan_finish(gr_gpu_device *device, uint64_t *counters, uint32_t counter_count, gr_error *error) {
    if (device->recording) {
        /* The queue is idle, so a counter without a result is one whose draw failed. */
        if (run_commands(device) && counter_count)
            GR_VULKAN_CALL(device, GetQueryPoolResults, device->counters, 0, counter_count,
                           counter_count * sizeof *counters, counters, sizeof *counters, VK_QUERY_RESULT_64_BIT);
        forget_commands(device);
    }
    return gr_backend_report(&device->failure, error);
}
