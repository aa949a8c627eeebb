/* Defaults, which are OpenGL's, and the command that changes a queue's state. */
#include "nvn_cpu/command.h"

const gr_nvn_blend gr_nvn_default_blend = {
    .source = NVN_BLEND_FUNC_ONE,
    .destination = NVN_BLEND_FUNC_ZERO,
    .source_alpha = NVN_BLEND_FUNC_ONE,
    .destination_alpha = NVN_BLEND_FUNC_ZERO,
    .equation = NVN_BLEND_EQUATION_ADD,
    .equation_alpha = NVN_BLEND_EQUATION_ADD,
    .premultiplied = true,
    .normalized = true,
};

const gr_nvn_color gr_nvn_default_color = {.logic_op = NVN_LOGIC_OP_COPY, .alpha_test = NVN_ALPHA_FUNC_ALWAYS};
const gr_nvn_multisample gr_nvn_default_multisample = {.enable = true, .dither = true};
const gr_nvn_polygon gr_nvn_default_polygon = {.front = NVN_FRONT_FACE_CCW, .mode = NVN_POLYGON_MODE_FILL};

const gr_nvn_depth_stencil gr_nvn_default_depth_stencil = {
    .depth_write = true,
    .depth_func = NVN_DEPTH_FUNC_LESS,
    .faces = {{NVN_STENCIL_FUNC_ALWAYS, NVN_STENCIL_OP_KEEP, NVN_STENCIL_OP_KEEP, NVN_STENCIL_OP_KEEP},
              {NVN_STENCIL_FUNC_ALWAYS, NVN_STENCIL_OP_KEEP, NVN_STENCIL_OP_KEEP, NVN_STENCIL_OP_KEEP}},
};

void gr_nvn_state_reset(gr_nvn_state *state) {
    *state = (gr_nvn_state){
        .polygon = gr_nvn_default_polygon,
        .multisample = gr_nvn_default_multisample,
        .depth_stencil = gr_nvn_default_depth_stencil,
        .color = gr_nvn_default_color,
        .channels = UINT32_MAX,
        .stencil_value_mask = {255, 255},
        .stencil_write_mask = {255, 255},
        .point_size = 1,
        .line_width = 1,
        .depth_bounds = {0, 1},
        .sample_mask = UINT32_MAX,
    };
    for (size_t i = 0; i < GR_NVN_TARGETS; i++) state->blend[i] = gr_nvn_default_blend;
    for (size_t i = 0; i < GR_NVN_VIEWPORTS; i++) {
        state->scissors[i] = (NVNrectangle){.width = GR_MAX_SIZE, .height = GR_MAX_SIZE};
        state->depth_ranges[i][1] = 1;
        for (size_t axis = 0; axis < 4; axis++) state->swizzles[i][axis] = (NVNviewportSwizzle)(2 * axis);
    }
}

bool gr_nvn_texture_ref_set(const char *entry, gr_nvn_texture_ref *ref, const NVNtexture *texture,
                            const NVNtextureView *view) {
    const gr_nvn_object *object = gr_nvn_get(entry, GR_NVN_TEXTURE, texture);
    if (!object) return false;
    *ref = (gr_nvn_texture_ref){.texture = object->id, .has_view = view != NULL};
    if (view) ref->view = *view;
    return true;
}

typedef struct change {
    uint32_t offset, size;
    uint8_t bytes[];
} change;

static gr_status run_change(gr_nvn_queue *queue, const void *arguments) {
    const change *c = arguments;
    memcpy((uint8_t *)&queue->state + c->offset, c->bytes, c->size);
    return GR_OK;
}

void gr_nvn_record_state(const char *entry, NVNcommandBuffer *buffer, size_t offset, const void *value, size_t size) {
    change *c = gr_nvn_record(entry, buffer, run_change, sizeof *c + size);
    if (!c) return;
    *c = (change){(uint32_t)offset, (uint32_t)size};
    if (size) memcpy(c->bytes, value, size);
}

void gr_nvn_record_array(const char *entry, NVNcommandBuffer *buffer, gr_nvn_array array, int first, int count,
                         const void *items) {
    if (!gr_nvn_is_list(gr_nvn_buffer_device(buffer), entry, first, count, (int)(array.size / array.item_size), items))
        return;
    gr_nvn_record_state(entry, buffer, array.offset + (size_t)first * array.item_size, items,
                        (size_t)count * array.item_size);
}
