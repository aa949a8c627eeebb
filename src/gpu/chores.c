/* Draws of the sink's own, and clears. */
#include "gpu/layer.h"
#include "texture/convert.h"

#include <stdlib.h>

static gr_status make_shader(gr_gpu *gpu, const gr_ir *ir, gr_shader *shader) {
    gr_command command = {.kind = GR_COMMAND_CREATE_SHADER, .object = gr_gpu_sink_new_handle(&gpu->sink)};
    GR_TRY(gr_ir_code(ir, &command.shader, gpu->error));
    shader->id = command.object;
    return gr_gpu_create(gpu, &command);
}

gr_status gr_gpu_chore_shader(gr_gpu *gpu, gr_stage stage, void (*build)(gr_ir *ir, const void *key), const void *key,
                              size_t key_size, gr_shader *shader) {
    gr_gpu_hash hash = gr_gpu_hash_of(key, key_size, (gr_gpu_hash){.low = (uintptr_t)build});
    gr_shader *known = gr_gpu_cache_find(&gpu->chores, hash);
    if (known) {
        *shader = *known;
        return GR_OK;
    }
    known = gr_gpu_cache_reserve(&gpu->chores) ? malloc(sizeof *known) : NULL;
    if (!known) return gr_gpu_no_memory(gpu, "a shader");
    gr_ir *ir = gr_ir_create(stage);
    build(ir, key);
    gr_status status = make_shader(gpu, ir, known);
    gr_ir_destroy(ir);
    if (status != GR_OK) {
        free(known);
        return status;
    }
    gr_gpu_cache_add(&gpu->chores, hash, known);
    *shader = *known;
    return GR_OK;
}

gr_status gr_gpu_cover(gr_gpu *gpu, const gr_draw_desc *state) {
    static const float corners[] = {-1.5f, -1.5f, 4, -1.5f, -1.5f, 4};
    static const gr_vertex_stream stream = {{.data = corners, .size = sizeof corners}, .stride = 2 * sizeof(float)};
    static const gr_vertex_attribute position = {.components = 2};
    gr_draw_desc desc = *state;
    gr_framebuffer *framebuffer = &desc.framebuffer;
    for (uint32_t i = 0; i < 2; i++) {
        const gr_attachment *attachment = i ? &framebuffer->depth : framebuffer->color;
        if (!attachment->texture.id) continue;
        gr_box box = gr_gpu_level_box(gr_gpu_image_of(gpu, attachment->texture), attachment->level);
        framebuffer->width = framebuffer->width ? gr_min_u32(framebuffer->width, box.width) : box.width;
        framebuffer->height = framebuffer->height ? gr_min_u32(framebuffer->height, box.height) : box.height;
    }
    desc.viewport.width = (float)framebuffer->width;
    desc.viewport.height = (float)framebuffer->height;
    desc.viewport.max_depth = 1;
    desc.count = 3;
    desc.instance_count = desc.stream_count = desc.attribute_count = 1;
    desc.streams = &stream;
    desc.attributes = &position;
    return gr_gpu_draw_chore(gpu, &desc);
}

/* A quarter of a step above the code: truncation needs at least none, and rounding less than a half. */
float gr_gpu_d16_clear_value(uint32_t code) {
    return code == 0 || code == UINT16_MAX ? (float)code / UINT16_MAX : ((float)code + 0.25f) / UINT16_MAX;
}

gr_rect gr_gpu_rect_within(const gr_rect *rect, uint32_t width, uint32_t height) {
    if (!rect) return (gr_rect){0, 0, width, height};
    int64_t left = gr_clamp_i64(rect->x, 0, width), right = gr_clamp_i64((int64_t)rect->x + rect->width, 0, width);
    int64_t top = gr_clamp_i64(rect->y, 0, height), bottom = gr_clamp_i64((int64_t)rect->y + rect->height, 0, height);
    return (gr_rect){(int32_t)left, (int32_t)top, (uint32_t)(right - left), (uint32_t)(bottom - top)};
}

static void build_clear(gr_ir *ir, const void *depth) {
    if (*(const bool *)depth) gr_ir_output(ir, GR_SLOT_DEPTH, gr_ir_uniform(ir, 0, 0));
    for (uint32_t c = 0; c < 4 && !*(const bool *)depth; c++) gr_ir_output(ir, c, gr_ir_uniform(ir, 0, c));
}

gr_status gr_gpu_fill(gr_gpu *gpu, const gr_draw_desc *state, gr_color value) {
    gr_draw_desc desc = *state;
    bool depth = !desc.framebuffer.color[0].texture.id;
    gr_uniform_block block = {&value, sizeof value};
    desc.fragment = (gr_stage_desc){.uniforms = &block, .uniform_count = 1};
    GR_TRY(gr_gpu_chore_shader(gpu, GR_STAGE_FRAGMENT, build_clear, &depth, sizeof depth, &desc.fragment.shader));
    return gr_gpu_cover(gpu, &desc);
}

/* Readies an attachment, and says whether a pass can clear it. If so, fills in the pass's size and the view. */
static gr_status try_pass(gr_gpu *gpu, const gr_attachment *attachment, const gr_rect *rect, bool masked,
                          gr_gpu_pass *pass, gr_gpu_view **view) {
    gr_gpu_target target = {gr_gpu_image_of(gpu, attachment->texture), attachment->level, attachment->layer};
    gr_box box = gr_gpu_level_box(target.image, target.level);
    if (masked || rect->width != box.width || rect->height != box.height) return GR_OK;
    GR_TRY(gr_gpu_settle(gpu, target.image));
    gr_gpu_image_touch(gpu, target.image);
    pass->width = box.width;
    pass->height = box.height;
    pass->samples = target.image->desc.samples;
    return gr_gpu_target_view(gpu, &target, false, view);
}

static gr_status run_pass(gr_gpu *gpu, const gr_gpu_pass *pass) {
    gr_gpu_end_pass(gpu);
    gpu->api->begin_pass(gpu->device, pass);
    gpu->api->end_pass(gpu->device);
    return GR_OK;
}

/* The colour is rounded by our rule first, so that the device has nothing left to round. */
static gr_status clear_color(gr_gpu *gpu, const gr_clear_desc *clear, uint32_t number, const gr_rect *rect) {
    const gr_attachment *attachment = &clear->framebuffer.color[number];
    const gr_format_info *format = &gr_formats[gr_gpu_image_of(gpu, attachment->texture)->desc.format];
    uint8_t texel[16];
    gr_texel_pack(format, clear->color, clear->framebuffer.srgb_mask >> number & 1, texel);
    gr_gpu_pass pass = {.cleared = 1, .clear_color = {gr_texel_unpack(format, texel, false)}};
    GR_TRY(try_pass(gpu, attachment, rect, clear->kept_channels, &pass, pass.color));
    if (pass.color[0]) return run_pass(gpu, &pass);
    gr_draw_desc desc = {
        .framebuffer.color = {*attachment}, .scissor = rect, .blend = {{.kept_channels = clear->kept_channels}}};
    return gr_gpu_fill(gpu, &desc, pass.clear_color[0]);
}

static gr_status clear_depth(gr_gpu *gpu, const gr_clear_desc *clear, const gr_rect *rect) {
    const gr_attachment *attachment = &clear->framebuffer.depth;
    const gr_gpu_image *image = gr_gpu_image_of(gpu, attachment->texture);
    const gr_format_info *held = &gr_formats[image->held];
    bool depth = (clear->planes & GR_CLEAR_DEPTH) && held->bits[0];
    bool stencil = (clear->planes & GR_CLEAR_STENCIL) && held->stencil;
    if (!depth && !stencil) return GR_OK;
    float z = gr_clamp_float(clear->depth, 0, 1);
    gr_gpu_pass pass = {.cleared = (uint32_t)(depth | stencil << 1) << GR_MAX_TARGETS,
                        .clear_depth =
                            image->held == GR_FORMAT_D16 ? gr_gpu_d16_clear_value(gr_float_to_depth(z, 16)) : z,
                        .clear_stencil = clear->stencil};
    GR_TRY(try_pass(gpu, attachment, rect, stencil && clear->kept_stencil_bits, &pass, &pass.depth));
    if (pass.depth) return run_pass(gpu, &pass);
    gr_stencil_face face = {.compare = stencil ? GR_COMPARE_ALWAYS : GR_COMPARE_OFF,
                            .pass = GR_STENCIL_REPLACE,
                            .reference = clear->stencil,
                            .kept_bits = clear->kept_stencil_bits};
    gr_draw_desc desc = {.framebuffer.depth = *attachment,
                         .scissor = rect,
                         .depth = {.compare = depth ? GR_COMPARE_ALWAYS : GR_COMPARE_OFF, .write = true},
                         .stencil = {face, face}};
    return gr_gpu_fill(gpu, &desc, (gr_color){.f = {pass.clear_depth}});
}

gr_status gr_gpu_clear(gr_gpu *gpu, const gr_clear_desc *desc) {
    const gr_framebuffer *framebuffer = &desc->framebuffer;
    gr_rect rect = gr_gpu_rect_within(desc->rect, framebuffer->width, framebuffer->height);
    if (!rect.width || !rect.height) return GR_OK;
    for (uint32_t i = 0; i < GR_MAX_TARGETS && (desc->planes & GR_CLEAR_COLOR); i++)
        if (framebuffer->color[i].texture.id) GR_TRY(clear_color(gpu, desc, i, &rect));
    return framebuffer->depth.texture.id ? clear_depth(gpu, desc, &rect) : GR_OK;
}
