/* The commands that draw. */
#include "nvn_cpu/draw.h"
#include "nvn_cpu/command.h"
#include "nvn_cpu/entry.h"

#include <stdlib.h>

/* A target with no alpha has an alpha of 1. */
static gr_blend_factor without_alpha(gr_blend_factor factor) {
    if (factor == GR_BLEND_INV_DST_ALPHA || factor == GR_BLEND_SRC_ALPHA_SATURATE) return GR_BLEND_ZERO;
    return factor == GR_BLEND_DST_ALPHA ? GR_BLEND_ONE : factor;
}

static uint32_t far_edge(float start, float size) {
    return (uint32_t)gr_clamp_float(size > 0 ? start + size : start, 0, GR_MAX_SIZE - 1) + 1;
}

static void fit_to_targets(gr_draw_desc *desc, const gr_nvn_lacks *lacks) {
    gr_framebuffer *framebuffer = &desc->framebuffer;
    GR_EACH_BIT(i, lacks->alpha_mask) {
        gr_blend_equation *color = &desc->blend[i].color;
        *color = (gr_blend_equation){color->op, without_alpha(color->source), without_alpha(color->destination)};
    }
    if (lacks->depth) desc->depth = (gr_depth_state){0};
    if (framebuffer->width) return; /* it has an attachment */
    framebuffer->width = far_edge(desc->viewport.x, desc->viewport.width);
    framebuffer->height = far_edge(desc->viewport.y, desc->viewport.height);
}

static gr_status submit(gr_nvn_queue *queue, const gr_draw_desc *state, const gr_nvn_stage *vertex,
                        const gr_nvn_stage *fragment) {
    gr_nvn_device *device = queue->device;
    if (!vertex->shader) return gr_fail(&device->error, GR_ERR_INVALID, "no vertex shader is bound");
    gr_draw_desc desc = *state;
    gr_nvn_vertex_input input;
    GR_TRY(gr_nvn_bind_vertices(vertex, &input, &desc));
    desc.vertex = vertex->desc;
    desc.fragment = fragment->desc;
    desc.raster.sprite_mask = fragment->shader ? fragment->shader->needs.sprite_mask : 0;
    desc.clip_mask = vertex->shader->needs.clip_mask;
    return gr_nvn_core(device, gr_draw(device->context, &desc));
}

static gr_status shade(gr_nvn_queue *queue, const gr_nvn_draw *draw, const gr_draw_desc *assembled) {
    gr_draw_desc desc = *assembled;
    gr_nvn_lacks lacks = {0};
    gr_rect scissor;
    bool visible = true;
    GR_TRY(gr_nvn_bind_targets(queue, &desc.framebuffer, &lacks));
    GR_TRY(gr_nvn_fixed_state(queue, &desc, &scissor, &visible));
    if (!visible) return GR_OK;
    fit_to_targets(&desc, &lacks);

    const uint32_t parameters[3] = {draw->base_vertex, draw->base_instance, draw->number};
    gr_nvn_stage vertex, fragment;
    gr_status status = gr_nvn_stage_open(&vertex, queue, NVN_SHADER_STAGE_VERTEX, parameters);
    if (status == GR_OK) {
        status = gr_nvn_stage_open(&fragment, queue, NVN_SHADER_STAGE_FRAGMENT, parameters);
        if (status == GR_OK) status = submit(queue, &desc, &vertex, &fragment);
        status = gr_nvn_stage_close(&fragment, status);
    }
    return gr_nvn_stage_close(&vertex, status);
}

static gr_status run_draw(gr_nvn_queue *queue, const void *arguments) {
    if (queue->state.render_disabled) return GR_OK;
    gr_draw_desc desc = {0};
    uint32_t *indices = NULL;
    gr_status status = gr_nvn_assemble(queue, arguments, &desc, &indices);
    if (status == GR_OK && desc.count) status = shade(queue, arguments, &desc);
    free(indices);
    return status;
}

typedef struct indirect {
    gr_nvn_draw draw;
    uint64_t records, stride;
    uint64_t count_address; /* used only if `counted` */
    uint32_t most;
    bool counted;
} indirect;

/* A record has the count, the instances, the first vertex or index, an indexed draw's base vertex, and the base
 * instance. */
static gr_status run_record(gr_nvn_queue *queue, const indirect *command, uint32_t number) {
    gr_nvn_draw draw = command->draw;
    uint32_t words[5] = {0};
    GR_TRY(gr_nvn_read(queue->device->memory, command->records + number * command->stride, draw.indexed ? 20 : 16,
                       words, "the indirect buffer", &queue->device->error));
    draw.count = words[0];
    draw.instance_count = words[1];
    draw.first = words[2];
    draw.base_vertex = draw.indexed ? words[3] : 0;
    draw.base_instance = words[3 + draw.indexed];
    draw.number = number;
    return run_draw(queue, &draw);
}

static gr_status run_indirect(gr_nvn_queue *queue, const void *arguments) {
    const indirect *command = arguments;
    uint32_t count = 1;
    if (command->counted)
        GR_TRY(gr_nvn_read(queue->device->memory, command->count_address, sizeof count, &count, "the parameter buffer",
                           &queue->device->error));
    for (uint32_t i = 0; i < gr_min_u32(count, command->most); i++) {
        GR_TRY(run_record(queue, command, i));
        gr_nvn_memory_end_command(queue->device->memory);
    }
    return GR_OK;
}

static void record(const char *entry, NVNcommandBuffer *buffer, gr_nvn_draw draw, int base_instance, int instances) {
    draw.base_instance = (uint32_t)base_instance;
    draw.instance_count = (uint32_t)instances;
    gr_nvn_record_copy(entry, buffer, run_draw, &draw, sizeof draw);
}

static gr_nvn_draw arrays(NVNdrawPrimitive primitive, int first, int count) {
    return (gr_nvn_draw){.primitive = primitive, .first = (uint32_t)first, .count = (uint32_t)count};
}

static gr_nvn_draw elements(NVNdrawPrimitive primitive, NVNindexType type, int count, uint64_t indices,
                            int base_vertex) {
    return (gr_nvn_draw){
        primitive, true, type, indices, .count = (uint32_t)count, .base_vertex = (uint32_t)base_vertex};
}

static void draw_arrays(NVNcommandBuffer *buffer, NVNdrawPrimitive primitive, int first, int count) {
    record("nvnCommandBufferDrawArrays", buffer, arrays(primitive, first, count), 0, 1);
}

static void draw_arrays_instanced(NVNcommandBuffer *buffer, NVNdrawPrimitive primitive, int first, int count,
                                  int base_instance, int instances) {
    record("nvnCommandBufferDrawArraysInstanced", buffer, arrays(primitive, first, count), base_instance, instances);
}

static void draw_elements(NVNcommandBuffer *buffer, NVNdrawPrimitive primitive, NVNindexType type, int count,
                          NVNbufferAddress indices) {
    record("nvnCommandBufferDrawElements", buffer, elements(primitive, type, count, indices, 0), 0, 1);
}

static void draw_elements_base_vertex(NVNcommandBuffer *buffer, NVNdrawPrimitive primitive, NVNindexType type,
                                      int count, NVNbufferAddress indices, int base_vertex) {
    record("nvnCommandBufferDrawElementsBaseVertex", buffer, elements(primitive, type, count, indices, base_vertex), 0,
           1);
}

static void draw_elements_instanced(NVNcommandBuffer *buffer, NVNdrawPrimitive primitive, NVNindexType type, int count,
                                    NVNbufferAddress indices, int base_vertex, int base_instance, int instances) {
    record("nvnCommandBufferDrawElementsInstanced", buffer, elements(primitive, type, count, indices, base_vertex),
           base_instance, instances);
}

static void draw_arrays_indirect(NVNcommandBuffer *buffer, NVNdrawPrimitive primitive, NVNbufferAddress records) {
    indirect command = {arrays(primitive, 0, 0), records, .most = 1};
    gr_nvn_record_copy("nvnCommandBufferDrawArraysIndirect", buffer, run_indirect, &command, sizeof command);
}

static void draw_elements_indirect(NVNcommandBuffer *buffer, NVNdrawPrimitive primitive, NVNindexType type,
                                   NVNbufferAddress indices, NVNbufferAddress records) {
    indirect command = {elements(primitive, type, 0, indices, 0), records, .most = 1};
    gr_nvn_record_copy("nvnCommandBufferDrawElementsIndirect", buffer, run_indirect, &command, sizeof command);
}

/* A stride of 0 means that the records are packed. */
static void record_multiple(const char *entry, NVNcommandBuffer *buffer, gr_nvn_draw draw, uint64_t records,
                            uint64_t count_address, int most, ptrdiff_t stride) {
    gr_nvn_device *device = gr_nvn_buffer_device(buffer);
    if (!gr_nvn_in_range(device, entry, "the greatest count", most, 0, INT32_MAX) ||
        !gr_nvn_in_range(device, entry, "stride", stride, 0, INT32_MAX))
        return;
    uint64_t packed = draw.indexed ? 20 : 16;
    indirect command = {draw, records, stride ? (uint64_t)stride : packed, count_address, (uint32_t)most, true};
    gr_nvn_record_copy(entry, buffer, run_indirect, &command, sizeof command);
}

static void multi_draw_arrays(NVNcommandBuffer *buffer, NVNdrawPrimitive primitive, NVNbufferAddress records,
                              NVNbufferAddress count, int most, ptrdiff_t stride) {
    record_multiple("nvnCommandBufferMultiDrawArraysIndirectCount", buffer, arrays(primitive, 0, 0), records, count,
                    most, stride);
}

static void multi_draw_elements(NVNcommandBuffer *buffer, NVNdrawPrimitive primitive, NVNindexType type,
                                NVNbufferAddress indices, NVNbufferAddress records, NVNbufferAddress count, int most,
                                ptrdiff_t stride) {
    record_multiple("nvnCommandBufferMultiDrawElementsIndirectCount", buffer, elements(primitive, type, 0, indices, 0),
                    records, count, most, stride);
}

const gr_nvn_entry gr_nvn_draw_entries[] = {
    GR_NVN_ENTRY(CommandBufferDrawArrays, draw_arrays),
    GR_NVN_ENTRY(CommandBufferDrawArraysInstanced, draw_arrays_instanced),
    GR_NVN_ENTRY(CommandBufferDrawElements, draw_elements),
    GR_NVN_ENTRY(CommandBufferDrawElementsBaseVertex, draw_elements_base_vertex),
    GR_NVN_ENTRY(CommandBufferDrawElementsInstanced, draw_elements_instanced),
    GR_NVN_ENTRY(CommandBufferDrawArraysIndirect, draw_arrays_indirect),
    GR_NVN_ENTRY(CommandBufferDrawElementsIndirect, draw_elements_indirect),
    GR_NVN_ENTRY(CommandBufferMultiDrawArraysIndirectCount, multi_draw_arrays),
    GR_NVN_ENTRY(CommandBufferMultiDrawElementsIndirectCount, multi_draw_elements),
    {0},
};
