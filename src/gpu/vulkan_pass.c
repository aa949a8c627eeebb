/* Passes and draws on Vulkan. */
#include "gpu/vulkan.h"

#include <stdlib.h>

enum { DEPTH = GR_MAX_TARGETS, STENCIL };

typedef struct gr_vulkan_known_pass {
    struct gr_vulkan_known_pass *next;
    gr_vulkan_pass_key key;
    VkRenderPass handle;
} gr_vulkan_known_pass;

static VkAttachmentLoadOp load_op(uint32_t cleared, uint32_t bit) {
    return cleared >> bit & 1 ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD;
}

static bool make_render_pass(gr_gpu_device *device, const gr_vulkan_pass_key *key, VkRenderPass *made) {
    VkAttachmentDescription attachments[DEPTH + 1];
    VkAttachmentReference references[DEPTH + 1];
    VkSubpassDescription subpass = {.pColorAttachments = references, .pDepthStencilAttachment = &references[DEPTH]};
    uint32_t count = 0;
    for (uint32_t i = 0; i <= DEPTH; i++) {
        references[i] =
            (VkAttachmentReference){key->formats[i] ? count : VK_ATTACHMENT_UNUSED, VK_IMAGE_LAYOUT_GENERAL};
        if (!key->formats[i]) continue;
        if (i < DEPTH) subpass.colorAttachmentCount = i + 1;
        attachments[count++] = (VkAttachmentDescription){
            .format = key->formats[i],
            .samples = (VkSampleCountFlagBits)key->samples,
            .loadOp = load_op(key->cleared, i),
            .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
            .stencilLoadOp = load_op(key->cleared, STENCIL),
            .stencilStoreOp = VK_ATTACHMENT_STORE_OP_STORE,
            .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
            .finalLayout = VK_IMAGE_LAYOUT_GENERAL,
        };
    }
    VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   .attachmentCount = count,
                                   .pAttachments = attachments,
                                   .subpassCount = 1,
                                   .pSubpasses = &subpass};
    return GR_VULKAN_CALL(device, CreateRenderPass, &info, NULL, made);
}

VkRenderPass gr_vulkan_render_pass(gr_gpu_device *device, const gr_vulkan_pass_key *key) {
    gr_vulkan_known_pass *known = device->passes;
    for (; known; known = known->next)
        if (memcmp(&known->key, key, sizeof *key) == 0) return known->handle;
    known = gr_vulkan_calloc(device, sizeof *known);
    if (!known || !make_render_pass(device, key, &known->handle)) {
        free(known);
        return VK_NULL_HANDLE;
    }
    known->key = *key;
    known->next = device->passes;
    device->passes = known;
    return known->handle;
}

void gr_vulkan_free_passes(gr_gpu_device *device) {
    for (gr_vulkan_known_pass *known; (known = device->passes); free(known)) {
        device->passes = known->next;
        device->DestroyRenderPass(device->handle, known->handle, NULL);
    }
}

/* It lives until `finish`. */
static VkFramebuffer make_framebuffer(gr_gpu_device *device, const VkFramebufferCreateInfo *info) {
    VkFramebuffer made;
    if (!gr_reserve(&device->framebuffers, &device->framebuffer_capacity, device->framebuffer_count + 1,
                    sizeof(VkFramebuffer))) {
        (void)gr_backend_fail(device, GR_ERR_MEMORY, "out of memory for a Vulkan pass");
        return VK_NULL_HANDLE;
    }
    if (!GR_VULKAN_CALL(device, CreateFramebuffer, info, NULL, &made)) return VK_NULL_HANDLE;
    return device->framebuffers[device->framebuffer_count++] = made;
}

void gr_vulkan_begin_pass(gr_gpu_device *device, const gr_gpu_pass *pass) {
    gr_vulkan_pass_key key = {.samples = pass->samples, .cleared = pass->cleared};
    VkImageView views[DEPTH + 1];
    VkClearValue clears[DEPTH + 1];
    uint32_t count = 0;
    for (uint32_t i = 0; i <= DEPTH; i++) {
        const gr_gpu_view *view = i < DEPTH ? pass->color[i] : pass->depth;
        if (!view) continue;
        key.formats[i] = view->format;
        if (i < DEPTH)
            memcpy(&clears[count].color, &pass->clear_color[i], sizeof(gr_color));
        else
            clears[count].depthStencil = (VkClearDepthStencilValue){pass->clear_depth, pass->clear_stencil};
        views[count++] = view->handle;
    }
    VkRenderPass render_pass = gr_vulkan_render_pass(device, &key);
    if (!render_pass) return;
    VkFramebufferCreateInfo framebuffer = {
        VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, NULL, 0, render_pass, count, views, pass->width, pass->height, 1};
    VkRenderPassBeginInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .renderPass = render_pass,
        .framebuffer = make_framebuffer(device, &framebuffer),
        .renderArea = {.extent = {pass->width, pass->height}},
        .clearValueCount = pass->cleared ? count : 0,
        .pClearValues = clears,
    };
    if (!info.framebuffer || !gr_vulkan_barrier(device)) return;
    device->CmdBeginRenderPass(device->commands, &info, VK_SUBPASS_CONTENTS_INLINE);
    device->in_pass = true;
    device->bound = NULL;
}

void gr_vulkan_end_pass(gr_gpu_device *device) {
    if (device->in_pass) device->CmdEndRenderPass(device->commands);
    device->in_pass = false;
}

/* A negative height gives clip space its y up. */
static void set_dynamic_state(gr_gpu_device *device, const gr_gpu_draw *draw) {
    VkCommandBuffer commands = device->commands;
    const gr_viewport *view = &draw->viewport;
    VkViewport viewport = {view->x,       view->y + view->height, view->width,
                           -view->height, view->min_depth,        view->max_depth};
    VkRect2D scissor = {{draw->scissor.x, draw->scissor.y}, {draw->scissor.width, draw->scissor.height}};
    device->CmdSetViewport(commands, 0, 1, &viewport);
    device->CmdSetScissor(commands, 0, 1, &scissor);
    device->CmdSetLineWidth(commands, gr_clamp_float(draw->line_width, 1.0f, device->limits.max_line_width));
    device->CmdSetDepthBias(commands, draw->bias_units, draw->bias_clamp, draw->slope_bias);
    device->CmdSetBlendConstants(commands, draw->blend_constant);
    device->CmdSetDepthBounds(commands, gr_clamp_float(draw->min_bound, 0.0f, 1.0f),
                              gr_clamp_float(draw->max_bound, 0.0f, 1.0f));
    device->CmdSetStencilReference(commands, VK_STENCIL_FACE_FRONT_BIT, draw->stencil_reference[0]);
    device->CmdSetStencilReference(commands, VK_STENCIL_FACE_BACK_BIT, draw->stencil_reference[1]);
}

/* Only what differs from the last draw of the pass. */
static bool bind_pipeline(gr_gpu_device *device, const gr_gpu_draw *draw) {
    gr_gpu_pipeline *pipeline = draw->pipeline;
    bool same = device->bound == pipeline;
    if (!same) device->CmdBindPipeline(device->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline->handle);
    device->bound = NULL;
    for (uint32_t set = 0; set < 2; set++) {
        size_t size = pipeline->binding_counts[set] * sizeof(gr_gpu_binding);
        if (!size || (same && memcmp(device->bound_to[set], draw->bindings[set], size) == 0)) continue;
        if (!gr_vulkan_bind(device, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline, set, draw->bindings[set])) return false;
        memcpy(device->bound_to[set], draw->bindings[set], size);
    }
    device->bound = pipeline;
    return true;
}

void gr_vulkan_draw(gr_gpu_device *device, const gr_gpu_draw *draw) {
    if (!device->in_pass || !bind_pipeline(device, draw)) return;
    VkCommandBuffer commands = device->commands;
    set_dynamic_state(device, draw);
    if (draw->counter >= 0) {
        if (!device->features.occlusionQueryPrecise) {
            (void)gr_backend_fail(device, GR_ERR_UNSUPPORTED, "%s cannot count samples", device->limits.name);
            return;
        }
        device->CmdResetQueryPool(device->setup, device->counters, (uint32_t)draw->counter, 1);
        device->CmdBeginQuery(commands, device->counters, (uint32_t)draw->counter, VK_QUERY_CONTROL_PRECISE_BIT);
    }
    if (draw->indices) {
        device->CmdBindIndexBuffer(commands, draw->indices->handle, 0, VK_INDEX_TYPE_UINT32);
        device->CmdDrawIndexed(commands, draw->count, draw->instance_count, draw->first, 0, 0);
    } else {
        device->CmdDraw(commands, draw->count, draw->instance_count, draw->first, 0);
    }
    if (draw->counter >= 0) device->CmdEndQuery(commands, device->counters, (uint32_t)draw->counter);
}
