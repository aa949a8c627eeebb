/* Buffers, textures, views and samplers on Vulkan. */
#include "gpu/vulkan.h"

#include <stdlib.h>

void gr_vulkan_free_buffer(gr_gpu_device *device, gr_gpu_buffer *buffer) {
    if (!buffer) return;
    device->DestroyBuffer(device->handle, buffer->handle, NULL);
    gr_vulkan_release(device, &buffer->block);
    free(buffer);
}

gr_gpu_buffer *gr_vulkan_make_buffer(gr_gpu_device *device, uint32_t size, void **bytes) {
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                 VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    gr_gpu_buffer *buffer = gr_vulkan_calloc(device, sizeof *buffer);
    if (buffer && GR_VULKAN_CALL(device, CreateBuffer, &info, NULL, &buffer->handle)) {
        VkMemoryRequirements needs;
        device->GetBufferMemoryRequirements(device->handle, buffer->handle, &needs);
        if (gr_vulkan_allocate(device, &needs, true, &buffer->block) &&
            GR_VULKAN_CALL(device, BindBufferMemory, buffer->handle, buffer->block.memory, buffer->block.offset)) {
            *bytes = buffer->block.bytes;
            return buffer;
        }
    }
    gr_vulkan_free_buffer(device, buffer);
    return NULL;
}

void gr_vulkan_free_texture(gr_gpu_device *device, gr_gpu_texture *texture) {
    if (!texture) return;
    device->DestroyImage(device->handle, texture->handle, NULL);
    gr_vulkan_release(device, &texture->block);
    free(texture);
}

static VkImageUsageFlags usage_of(gr_format format, uint32_t uses) {
    bool color = gr_vulkan_aspects(format) == VK_IMAGE_ASPECT_COLOR_BIT;
    VkImageUsageFlags target =
        color ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    return (uses & GR_GPU_SAMPLED ? VK_IMAGE_USAGE_SAMPLED_BIT : 0u) | (uses & GR_GPU_TARGET ? target : 0u);
}

static VkImageCreateInfo describe_image(const gr_gpu_device *device, const gr_texture_desc *desc) {
    bool volume = desc->kind == GR_TEXTURE_VOLUME;
    bool cube = desc->kind == GR_TEXTURE_CUBE || desc->kind == GR_TEXTURE_CUBE_ARRAY;
    uint32_t uses = device->limits.formats[desc->format][0];
    return (VkImageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = (device->limits.formats[desc->format][1] ? VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT : 0u) |
                 (cube ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0u) |
                 (volume && uses & GR_GPU_TARGET ? VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT : 0u),
        .imageType = volume ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
        .format = gr_vulkan_format(desc->format, false),
        .extent = {desc->width, desc->height, volume ? desc->depth : 1},
        .mipLevels = desc->levels,
        .arrayLayers = volume ? 1 : desc->depth,
        .samples = (VkSampleCountFlagBits)desc->samples,
        .usage = usage_of(desc->format, uses) | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
}

static bool check_image(gr_gpu_device *device, const gr_texture_desc *desc, const VkImageCreateInfo *info) {
    VkImageFormatProperties most;
    if (device->limits.formats[desc->format][0] &&
        device->GetPhysicalDeviceImageFormatProperties(device->physical, info->format, info->imageType, info->tiling,
                                                       info->usage, info->flags, &most) == VK_SUCCESS &&
        info->extent.width <= most.maxExtent.width && info->extent.height <= most.maxExtent.height &&
        info->extent.depth <= most.maxExtent.depth && info->arrayLayers <= most.maxArrayLayers &&
        info->mipLevels <= most.maxMipLevels && (most.sampleCounts & desc->samples))
        return true;
    return gr_backend_refuse_texture(&device->failure, &device->limits, desc);
}

static bool enter_general_layout(gr_gpu_device *device, const gr_gpu_texture *texture) {
    if (!gr_vulkan_record(device)) return false;
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = texture->handle,
        .subresourceRange = {gr_vulkan_aspects(texture->format), 0, VK_REMAINING_MIP_LEVELS, 0,
                             VK_REMAINING_ARRAY_LAYERS},
    };
    device->CmdPipelineBarrier(device->setup, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                               0, NULL, 0, NULL, 1, &barrier);
    return true;
}

gr_gpu_texture *gr_vulkan_make_texture(gr_gpu_device *device, const gr_texture_desc *desc) {
    VkImageCreateInfo info = describe_image(device, desc);
    if (!check_image(device, desc, &info)) return NULL;
    gr_gpu_texture *texture = gr_vulkan_calloc(device, sizeof *texture);
    if (texture && GR_VULKAN_CALL(device, CreateImage, &info, NULL, &texture->handle)) {
        texture->format = desc->format;
        texture->volume = desc->kind == GR_TEXTURE_VOLUME;
        VkMemoryRequirements needs;
        device->GetImageMemoryRequirements(device->handle, texture->handle, &needs);
        if (gr_vulkan_allocate(device, &needs, false, &texture->block) &&
            GR_VULKAN_CALL(device, BindImageMemory, texture->handle, texture->block.memory, texture->block.offset) &&
            enter_general_layout(device, texture))
            return texture;
    }
    gr_vulkan_free_texture(device, texture);
    return NULL;
}

void gr_vulkan_free_view(gr_gpu_device *device, gr_gpu_view *view) {
    if (view) device->DestroyImageView(device->handle, view->handle, NULL);
    free(view);
}

gr_gpu_view *gr_vulkan_make_view(gr_gpu_device *device, const gr_gpu_view_desc *desc) {
    static const VkImageViewType types[] = {
        [GR_TEXTURE_2D] = VK_IMAGE_VIEW_TYPE_2D,     [GR_TEXTURE_2D_ARRAY] = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
        [GR_TEXTURE_CUBE] = VK_IMAGE_VIEW_TYPE_CUBE, [GR_TEXTURE_CUBE_ARRAY] = VK_IMAGE_VIEW_TYPE_CUBE_ARRAY,
        [GR_TEXTURE_VOLUME] = VK_IMAGE_VIEW_TYPE_3D,
    };
    gr_format format = desc->texture->format;
    if (!gr_backend_check_view(&device->failure, &device->limits, format, desc)) return NULL;
    VkImageAspectFlags aspects = gr_vulkan_aspects(format);
    if (desc->use != GR_GPU_TARGET && aspects & VK_IMAGE_ASPECT_DEPTH_BIT) aspects = VK_IMAGE_ASPECT_DEPTH_BIT;
    bool volume = desc->kind == GR_TEXTURE_VOLUME;
    VkImageViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .pNext = &(VkImageViewUsageCreateInfo){VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO, NULL,
                                               usage_of(format, desc->use)},
        .image = desc->texture->handle,
        .viewType = types[desc->kind],
        .format = gr_vulkan_format(format, desc->srgb),
        .subresourceRange = {aspects, desc->first_level, desc->level_count, volume ? 0 : desc->first_layer,
                             volume ? 1 : desc->layer_count},
    };
    gr_gpu_view *view = gr_vulkan_calloc(device, sizeof *view);
    if (view && GR_VULKAN_CALL(device, CreateImageView, &info, NULL, &view->handle)) {
        view->format = info.format;
        return view;
    }
    free(view);
    return NULL;
}

void gr_vulkan_free_sampler(gr_gpu_device *device, gr_gpu_sampler *sampler) {
    if (sampler) device->DestroySampler(device->handle, sampler->handle, NULL);
    free(sampler);
}

static VkBorderColor border_of(const gr_sampler *sampler) {
    switch (gr_gpu_border_of(sampler)) {
    case GR_GPU_BORDER_CLEAR: return VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK;
    case GR_GPU_BORDER_BLACK: return VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK;
    case GR_GPU_BORDER_WHITE: return VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE;
    case GR_GPU_BORDER_INTEGER_WHITE: return VK_BORDER_COLOR_INT_OPAQUE_WHITE;
    default: return VK_BORDER_COLOR_FLOAT_CUSTOM_EXT;
    }
}

/* Our first five address modes, and our filters, have Vulkan's values. */
gr_gpu_sampler *gr_vulkan_make_sampler(gr_gpu_device *device, const gr_sampler *sampler) {
    if (!gr_backend_check_sampler(&device->failure, &device->limits, device->extras.mirror_once, sampler)) return NULL;
    VkSamplerCustomBorderColorCreateInfoEXT custom = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CUSTOM_BORDER_COLOR_CREATE_INFO_EXT};
    memcpy(&custom.customBorderColor, &sampler->border, sizeof sampler->border);
    /* Vulkan's way to have no mip filter: a level of detail that still picks the filter, but rounds to 0. */
    float top = sampler->mip_filter == GR_MIP_NONE ? 0.25f : VK_LOD_CLAMP_NONE;
    float max_lod = sampler->has_max_lod ? gr_clamp_float(sampler->max_lod, 0.0f, top) : top;
    uint32_t anisotropy = gr_min_u32(sampler->max_anisotropy, device->limits.max_anisotropy);
    VkSamplerCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .pNext = border_of(sampler) == VK_BORDER_COLOR_FLOAT_CUSTOM_EXT ? &custom : NULL,
        .flags =
            !sampler->seamless && device->extras.unseamed_cubes ? VK_SAMPLER_CREATE_NON_SEAMLESS_CUBE_MAP_BIT_EXT : 0u,
        .magFilter = (VkFilter)sampler->mag_filter,
        .minFilter = (VkFilter)sampler->min_filter,
        .mipmapMode =
            sampler->mip_filter == GR_MIP_LINEAR ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
        .addressModeU = (VkSamplerAddressMode)sampler->address[0],
        .addressModeV = (VkSamplerAddressMode)sampler->address[1],
        .addressModeW = (VkSamplerAddressMode)sampler->address[2],
        .anisotropyEnable = anisotropy > 1,
        .maxAnisotropy = (float)gr_max_u32(anisotropy, 1),
        .compareEnable = sampler->compare != GR_COMPARE_OFF,
        .compareOp = gr_vulkan_compare(sampler->compare),
        .minLod = gr_clamp_float(sampler->min_lod, 0.0f, max_lod),
        .maxLod = max_lod,
        .borderColor = border_of(sampler),
    };
    gr_gpu_sampler *made = gr_vulkan_calloc(device, sizeof *made);
    if (made && GR_VULKAN_CALL(device, CreateSampler, &info, NULL, &made->handle)) return made;
    free(made);
    return NULL;
}
