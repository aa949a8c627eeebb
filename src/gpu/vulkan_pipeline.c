/* Pipelines on Vulkan. Shaders fetch their own vertices, so there is no vertex input. */
#include "gpu/vulkan.h"

#include <stdlib.h>

static const VkBlendFactor factors[] = {
    [GR_BLEND_ZERO] = VK_BLEND_FACTOR_ZERO,
    [GR_BLEND_ONE] = VK_BLEND_FACTOR_ONE,
    [GR_BLEND_SRC_COLOR] = VK_BLEND_FACTOR_SRC_COLOR,
    [GR_BLEND_INV_SRC_COLOR] = VK_BLEND_FACTOR_ONE_MINUS_SRC_COLOR,
    [GR_BLEND_SRC_ALPHA] = VK_BLEND_FACTOR_SRC_ALPHA,
    [GR_BLEND_INV_SRC_ALPHA] = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
    [GR_BLEND_DST_COLOR] = VK_BLEND_FACTOR_DST_COLOR,
    [GR_BLEND_INV_DST_COLOR] = VK_BLEND_FACTOR_ONE_MINUS_DST_COLOR,
    [GR_BLEND_DST_ALPHA] = VK_BLEND_FACTOR_DST_ALPHA,
    [GR_BLEND_INV_DST_ALPHA] = VK_BLEND_FACTOR_ONE_MINUS_DST_ALPHA,
    [GR_BLEND_CONSTANT_COLOR] = VK_BLEND_FACTOR_CONSTANT_COLOR,
    [GR_BLEND_INV_CONSTANT_COLOR] = VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_COLOR,
    [GR_BLEND_CONSTANT_ALPHA] = VK_BLEND_FACTOR_CONSTANT_ALPHA,
    [GR_BLEND_INV_CONSTANT_ALPHA] = VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_ALPHA,
    [GR_BLEND_SRC_ALPHA_SATURATE] = VK_BLEND_FACTOR_SRC_ALPHA_SATURATE,
    [GR_BLEND_SRC1_COLOR] = VK_BLEND_FACTOR_SRC1_COLOR,
    [GR_BLEND_INV_SRC1_COLOR] = VK_BLEND_FACTOR_ONE_MINUS_SRC1_COLOR,
    [GR_BLEND_SRC1_ALPHA] = VK_BLEND_FACTOR_SRC1_ALPHA,
    [GR_BLEND_INV_SRC1_ALPHA] = VK_BLEND_FACTOR_ONE_MINUS_SRC1_ALPHA,
};

void gr_vulkan_free_pipeline(gr_gpu_device *device, gr_gpu_pipeline *pipeline) {
    if (!pipeline) return;
    device->DestroyPipeline(device->handle, pipeline->handle, NULL);
    device->DestroyPipelineLayout(device->handle, pipeline->layout, NULL);
    for (int set = 0; set < 2; set++) device->DestroyDescriptorSetLayout(device->handle, pipeline->sets[set], NULL);
    free(pipeline);
}

static bool make_set_layout(gr_gpu_device *device, gr_gpu_pipeline *pipeline, uint32_t set, const gr_gpu_module *module,
                            VkShaderStageFlags stage) {
    const VkPhysicalDeviceLimits *has = &device->properties.limits;
    uint32_t most[] = {
        [GR_GPU_BIND_BUFFER] = has->maxPerStageDescriptorStorageBuffers,
        [GR_GPU_BIND_TEXTURE] = gr_min_u32(has->maxPerStageDescriptorSamplers, has->maxPerStageDescriptorSampledImages),
        [GR_GPU_BIND_UNIFORMS] = has->maxPerStageDescriptorUniformBuffers,
    };
    VkDescriptorSetLayoutBinding bindings[GR_GPU_MAX_BINDINGS];
    uint32_t count = pipeline->binding_counts[set] = module && module->words ? module->binding_count : 0;
    for (uint32_t i = 0; i < count; i++) {
        uint8_t kind = pipeline->kinds[set][i] = module->kinds[i];
        if (!most[kind]--)
            return gr_backend_fail(device, GR_ERR_UNSUPPORTED, "a shader binds more %s than %s allows",
                                   kind == GR_GPU_BIND_TEXTURE ? "textures" : "buffers", device->limits.name);
        bindings[i] = (VkDescriptorSetLayoutBinding){i, gr_vulkan_descriptor_type(kind), 1, stage, NULL};
    }
    VkDescriptorSetLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = count, .pBindings = bindings};
    return GR_VULKAN_CALL(device, CreateDescriptorSetLayout, &info, NULL, &pipeline->sets[set]);
}

static bool make_layout(gr_gpu_device *device, gr_gpu_pipeline *pipeline, VkShaderStageFlags first_stage,
                        const gr_gpu_module *first, const gr_gpu_module *fragment) {
    VkPipelineLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 2, .pSetLayouts = pipeline->sets};
    return make_set_layout(device, pipeline, 0, first, first_stage) &&
           make_set_layout(device, pipeline, 1, fragment, VK_SHADER_STAGE_FRAGMENT_BIT) &&
           GR_VULKAN_CALL(device, CreatePipelineLayout, &info, NULL, &pipeline->layout);
}

/* A driver may crash on a module that the validation layer has refused, so that ends the attempt. */
static bool make_stage(gr_gpu_device *device, const gr_gpu_module *module, VkShaderStageFlagBits stage,
                       VkPipelineShaderStageCreateInfo *made) {
    VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = module->word_count * sizeof *module->words,
                                     .pCode = module->words};
    *made = (VkPipelineShaderStageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage, .pName = "main"};
    return GR_VULKAN_CALL(device, CreateShaderModule, &info, NULL, &made->module) && device->failure.status == GR_OK;
}

/* Vulkan has one logic operation for all targets. Ours are Vulkan's, after GR_LOGIC_OFF; so are blend operations. */
static bool describe_blending(gr_gpu_device *device, const gr_gpu_state *state,
                              VkPipelineColorBlendAttachmentState *targets, VkPipelineColorBlendStateCreateInfo *info) {
    *info = (VkPipelineColorBlendStateCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                  .pAttachments = targets};
    const gr_blend_state *first = NULL;
    GR_EACH_BIT(i, state->color_mask) {
        const gr_blend_state *blend = &state->blend[i];
        gr_blend_equation color = gr_gpu_equation(blend->color), alpha = gr_gpu_equation(blend->alpha);
        info->attachmentCount = i + 1;
        targets[i] = (VkPipelineColorBlendAttachmentState){
            .blendEnable = blend->color.op || blend->alpha.op,
            .srcColorBlendFactor = factors[color.source],
            .dstColorBlendFactor = factors[color.destination],
            .colorBlendOp = (VkBlendOp)(color.op - GR_BLEND_ADD),
            .srcAlphaBlendFactor = factors[alpha.source],
            .dstAlphaBlendFactor = factors[alpha.destination],
            .alphaBlendOp = (VkBlendOp)(alpha.op - GR_BLEND_ADD),
            .colorWriteMask = ~blend->kept_channels & GR_CHANNEL_ALL,
        };
        if (!targets[i].colorWriteMask) continue;
        if (!first) first = blend;
        if (blend->logic_op != first->logic_op)
            return gr_backend_fail(device, GR_ERR_UNSUPPORTED, "Vulkan has no logic operation for one target alone");
    }
    if (!first || !first->logic_op) return true;
    info->logicOpEnable = true;
    info->logicOp = (VkLogicOp)(first->logic_op - GR_LOGIC_CLEAR);
    return device->features.logicOp ||
           gr_backend_fail(device, GR_ERR_UNSUPPORTED, "%s has no logic operations", device->limits.name);
}

/* Our stencil operations have Vulkan's values. */
static VkStencilOpState describe_face(gr_stencil_face given) {
    gr_stencil_face face = gr_gpu_stencil_face(given);
    return (VkStencilOpState){
        .failOp = (VkStencilOp)face.fail,
        .passOp = (VkStencilOp)face.pass,
        .depthFailOp = (VkStencilOp)face.depth_fail,
        .compareOp = gr_vulkan_compare(face.compare),
        .compareMask = (uint8_t)~face.ignored_bits,
        .writeMask = (uint8_t)~face.kept_bits,
    };
}

static VkPipelineDepthStencilStateCreateInfo describe_depth(const gr_gpu_state *state) {
    return (VkPipelineDepthStencilStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = state->depth_compare != GR_COMPARE_OFF,
        .depthWriteEnable = state->depth_write,
        .depthCompareOp = gr_vulkan_compare(state->depth_compare),
        .depthBoundsTestEnable = state->depth_bounds,
        .stencilTestEnable = state->stencil.front.compare || state->stencil.back.compare,
        .front = describe_face(state->stencil.front),
        .back = describe_face(state->stencil.back),
    };
}

static VkPipelineRasterizationStateCreateInfo describe_raster(const gr_gpu_device *device, const gr_gpu_state *state) {
    static const VkCullModeFlags culls[] = {
        [GR_CULL_BACK] = VK_CULL_MODE_BACK_BIT, [GR_CULL_FRONT] = VK_CULL_MODE_FRONT_BIT};
    static const VkPipelineRasterizationLineStateCreateInfoEXT diamonds = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_LINE_STATE_CREATE_INFO_EXT,
        .lineRasterizationMode = VK_LINE_RASTERIZATION_MODE_BRESENHAM_EXT,
    };
    bool lines = state->topology == GR_LINES || state->wireframe;
    bool plain = state->samples == 1 && !state->alpha_to_coverage;
    return (VkPipelineRasterizationStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .pNext = lines && plain && device->extras.diamond_lines ? &diamonds : NULL,
        .depthClampEnable = state->depth_clamp,
        .polygonMode = state->wireframe ? VK_POLYGON_MODE_LINE : VK_POLYGON_MODE_FILL,
        .cullMode = culls[state->cull],
        .frontFace = state->front_clockwise ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE,
        .depthBiasEnable = state->has_depth && state->topology == GR_TRIANGLES,
        .lineWidth = 1.0f,
    };
}

static VkRenderPass matching_pass(gr_gpu_device *device, const gr_gpu_state *state) {
    gr_vulkan_pass_key key = {.samples = state->samples};
    GR_EACH_BIT(i, state->color_mask)
        key.formats[i] = gr_vulkan_format(state->color_formats[i], state->srgb_mask >> i & 1);
    if (state->has_depth) key.formats[GR_MAX_TARGETS] = gr_vulkan_format(state->depth_format, false);
    return gr_vulkan_render_pass(device, &key);
}

static bool link_stages(gr_gpu_device *device, gr_gpu_pipeline *pipeline, const gr_gpu_state *state,
                        const VkPipelineShaderStageCreateInfo *stages, uint32_t stage_count) {
    static const VkPrimitiveTopology topologies[] = {[GR_TRIANGLES] = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
                                                     [GR_LINES] = VK_PRIMITIVE_TOPOLOGY_LINE_LIST,
                                                     [GR_POINTS] = VK_PRIMITIVE_TOPOLOGY_POINT_LIST};
    static const VkDynamicState dynamic[] = {
        VK_DYNAMIC_STATE_VIEWPORT,          VK_DYNAMIC_STATE_SCISSOR,         VK_DYNAMIC_STATE_LINE_WIDTH,
        VK_DYNAMIC_STATE_DEPTH_BIAS,        VK_DYNAMIC_STATE_BLEND_CONSTANTS, VK_DYNAMIC_STATE_DEPTH_BOUNDS,
        VK_DYNAMIC_STATE_STENCIL_REFERENCE,
    };
    VkPipelineColorBlendAttachmentState targets[GR_MAX_TARGETS] = {0};
    VkPipelineColorBlendStateCreateInfo blending;
    VkPipelineDepthStencilStateCreateInfo depth = describe_depth(state);
    VkPipelineRasterizationStateCreateInfo raster = describe_raster(device, state);
    VkRenderPass pass = matching_pass(device, state);
    if (!pass || !describe_blending(device, state, targets, &blending)) return false;
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = stage_count,
        .pStages = stages,
        .pVertexInputState =
            &(VkPipelineVertexInputStateCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO},
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){.sType =
                                                          VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                                      .topology = topologies[state->topology]},
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1},
        .pRasterizationState = &raster,
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                .rasterizationSamples = (VkSampleCountFlagBits)state->samples,
                .pSampleMask = &(VkSampleMask){~state->disabled_samples},
                .alphaToCoverageEnable = state->alpha_to_coverage,
            },
        .pDepthStencilState = &depth,
        .pColorBlendState = &blending,
        .pDynamicState = &(VkPipelineDynamicStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, NULL,
                                                             0, GR_COUNT_OF(dynamic), dynamic},
        .layout = pipeline->layout,
        .renderPass = pass,
    };
    return GR_VULKAN_CALL(device, CreateGraphicsPipelines, VK_NULL_HANDLE, 1, &info, NULL, &pipeline->handle);
}

gr_gpu_pipeline *gr_vulkan_make_pipeline(gr_gpu_device *device, const gr_gpu_state *state, const gr_gpu_module *vertex,
                                         const gr_gpu_module *fragment) {
    VkPipelineShaderStageCreateInfo stages[2] = {0};
    bool shaded = fragment && fragment->words;
    gr_gpu_pipeline *pipeline = gr_vulkan_calloc(device, sizeof *pipeline);
    bool made = pipeline && make_layout(device, pipeline, VK_SHADER_STAGE_VERTEX_BIT, vertex, fragment) &&
                make_stage(device, vertex, VK_SHADER_STAGE_VERTEX_BIT, &stages[0]) &&
                (!shaded || make_stage(device, fragment, VK_SHADER_STAGE_FRAGMENT_BIT, &stages[1])) &&
                link_stages(device, pipeline, state, stages, shaded ? 2 : 1);
    for (int i = 0; i < 2; i++) device->DestroyShaderModule(device->handle, stages[i].module, NULL);
    if (made) return pipeline;
    gr_vulkan_free_pipeline(device, pipeline);
    return NULL;
}

static bool check_group(gr_gpu_device *device, const gr_gpu_module *module) {
    const VkPhysicalDeviceLimits *limits = &device->properties.limits;
    const uint32_t *size = module->group_size;
    bool fits = size[0] * size[1] * size[2] <= limits->maxComputeWorkGroupInvocations &&
                module->shared_bytes <= limits->maxComputeSharedMemorySize;
    for (int i = 0; i < 3; i++) fits = fits && size[i] <= limits->maxComputeWorkGroupSize[i];
    return fits || gr_backend_fail(device, GR_ERR_UNSUPPORTED,
                                   "%s cannot run a group of %" PRIu32 "x%" PRIu32 "x%" PRIu32 " with %" PRIu32
                                   " bytes of shared memory",
                                   device->limits.name, size[0], size[1], size[2], module->shared_bytes);
}

gr_gpu_pipeline *gr_vulkan_make_compute(gr_gpu_device *device, const gr_gpu_module *module) {
    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO};
    gr_gpu_pipeline *pipeline = gr_vulkan_calloc(device, sizeof *pipeline);
    bool made = pipeline && check_group(device, module) &&
                make_layout(device, pipeline, VK_SHADER_STAGE_COMPUTE_BIT, module, NULL) &&
                make_stage(device, module, VK_SHADER_STAGE_COMPUTE_BIT, &info.stage);
    if (made) {
        info.layout = pipeline->layout;
        made = GR_VULKAN_CALL(device, CreateComputePipelines, VK_NULL_HANDLE, 1, &info, NULL, &pipeline->handle);
    }
    device->DestroyShaderModule(device->handle, info.stage.module, NULL);
    if (made) return pipeline;
    gr_vulkan_free_pipeline(device, pipeline);
    return NULL;
}
