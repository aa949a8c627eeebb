/* Blits and resolves: a copy where the bits stay the same, and otherwise a draw for each slice. */
#include "base/box.h"
#include "gpu/blit_shader.h"
#include "gpu/layer.h"

static gr_rect rect_of(gr_box box) { return (gr_rect){(int32_t)box.x, (int32_t)box.y, box.width, box.height}; }

static const gr_texture_desc *desc_of(const gr_gpu *gpu, const gr_region *region) {
    return &gr_gpu_image_of(gpu, region->texture)->desc;
}

/* Draws the source over each slice of the destination, with the tests and writes of `state`. */
static gr_status draw_slices(gr_gpu *gpu, const gr_blit_desc *blit, gr_blit_key key, uint32_t bit,
                             const gr_draw_desc *state) {
    gr_box from = blit->source.box, to = blit->destination.box;
    uint32_t samples = desc_of(gpu, &blit->source)->samples;
    uint32_t rounds = samples == desc_of(gpu, &blit->destination)->samples ? samples : 1;
    gr_blit_uniforms uniforms = {.axes = {{from.x, from.width, to.x, to.width},
                                          {from.y, from.height, to.y, to.height},
                                          {from.z, from.depth, to.z, to.depth}},
                                 .bit = bit};
    gr_uniform_block block = {&uniforms, sizeof uniforms};
    gr_texture_binding source = {blit->source.texture, blit->source.level, 1, .srgb = blit->srgb};
    gr_rect rect = rect_of(to);
    gr_draw_desc desc = *state;
    desc.scissor = &rect;
    desc.framebuffer.srgb_mask = blit->srgb;
    desc.fragment = (gr_stage_desc){.uniforms = &block, .textures = &source, .uniform_count = 1, .texture_count = 1};
    GR_TRY(gr_gpu_chore_shader(gpu, GR_STAGE_FRAGMENT, gr_blit_shader_build, &key, sizeof key, &desc.fragment.shader));
    gr_attachment *target = key.result == GR_BLIT_COLOR ? desc.framebuffer.color : &desc.framebuffer.depth;
    for (uniforms.z = to.z; uniforms.z < to.z + to.depth; uniforms.z++) {
        *target = (gr_attachment){blit->destination.texture, blit->destination.level, uniforms.z};
        for (uniforms.sample = 0; uniforms.sample < rounds; uniforms.sample++) {
            desc.raster.disabled_samples = rounds > 1 ? ~(1u << uniforms.sample) : 0;
            GR_TRY(gr_gpu_cover(gpu, &desc));
        }
    }
    return GR_OK;
}

/* Shaders can neither read nor write stencil, so it moves a bit at a time: first each is added to a colour. */
static gr_status stencil_to_color(gr_gpu *gpu, const gr_region *source, const gr_region *bytes) {
    const gr_blend_equation sum = {GR_BLEND_ADD, GR_BLEND_ONE, GR_BLEND_ONE};
    for (uint32_t z = 0; z < source->box.depth; z++) {
        gr_draw_desc desc = {.framebuffer.color = {{bytes->texture, 0, z}}};
        GR_TRY(gr_gpu_fill(gpu, &desc, (gr_color){{0}}));
        desc.framebuffer.depth = (gr_attachment){source->texture, source->level, source->box.z + z};
        desc.blend[0].color = sum;
        for (uint32_t bit = 1; bit <= UINT8_MAX; bit *= 2) {
            gr_stencil_face face = {.compare = GR_COMPARE_NOT_EQUAL, .ignored_bits = (uint8_t)~bit};
            desc.stencil = (gr_stencil_state){face, face};
            GR_TRY(gr_gpu_fill(gpu, &desc, (gr_color){.f = {(float)bit / UINT8_MAX}}));
        }
    }
    return GR_OK;
}

static gr_status draw_stencil(gr_gpu *gpu, const gr_blit_desc *blit) {
    gr_box box = blit->source.box, reach = {0, 0, 0, box.x + box.width, box.y + box.height, box.depth};
    gr_blit_desc bytes = {.destination = blit->destination};
    gr_texture_desc shape = {.format = GR_FORMAT_R8, .samples = desc_of(gpu, &blit->source)->samples};
    GR_TRY(gr_gpu_scratch(gpu, shape, reach, &bytes.source));
    gr_status status = stencil_to_color(gpu, &blit->source, &bytes.source);
    bytes.source.box = (gr_box){box.x, box.y, 0, box.width, box.height, box.depth};
    for (uint32_t bit = 1; bit <= UINT8_MAX && status == GR_OK; bit *= 2) {
        gr_stencil_face face = {.compare = GR_COMPARE_ALWAYS,
                                .pass = GR_STENCIL_REPLACE,
                                .reference = UINT8_MAX,
                                .kept_bits = (uint8_t)~bit};
        status = draw_slices(gpu, &bytes, (gr_blit_key){GR_BLIT_STENCIL_BIT, 1, {1, 1}}, bit,
                             &(gr_draw_desc){.stencil = {face, face}});
    }
    gr_gpu_destroy(gpu, bytes.source.texture.id);
    return status;
}

static gr_status draw_depth(gr_gpu *gpu, const gr_blit_desc *blit) {
    const gr_format_info *from = &gr_formats[desc_of(gpu, &blit->source)->format];
    const gr_format_info *to = &gr_formats[desc_of(gpu, &blit->destination)->format];
    gr_box box = blit->destination.box;
    gr_rect rect = rect_of(box);
    for (uint32_t z = box.z; z < box.z + box.depth; z++) {
        gr_framebuffer framebuffer = {.depth = {blit->destination.texture, blit->destination.level, z},
                                      .width = box.x + box.width,
                                      .height = box.y + box.height};
        GR_TRY(gr_gpu_clear(gpu,
                            &(gr_clear_desc){framebuffer, .planes = GR_CLEAR_DEPTH | GR_CLEAR_STENCIL, .rect = &rect}));
    }
    if (from->bits[0] && to->bits[0])
        GR_TRY(draw_slices(gpu, blit, (gr_blit_key){GR_BLIT_DEPTH, 1, {1, 1}}, 0,
                           &(gr_draw_desc){.depth = {.compare = GR_COMPARE_ALWAYS, .write = true}}));
    return from->stencil && to->stencil ? draw_stencil(gpu, blit) : GR_OK;
}

static gr_status draw_color(gr_gpu *gpu, const gr_blit_desc *blit) {
    const gr_texture_desc *from = desc_of(gpu, &blit->source), *to = desc_of(gpu, &blit->destination);
    gr_box a = blit->source.box, b = blit->destination.box;
    bool mixes = !gr_format_is_integer(&gr_formats[to->format]);
    bool linear = mixes && blit->filter == GR_FILTER_LINEAR && !gr_same_size(a, b);
    gr_blit_key key = {GR_BLIT_COLOR,
                       mixes && from->samples != to->samples ? (uint8_t)from->samples : 1,
                       {linear ? 2 : 1, linear && a.depth != b.depth ? 2 : 1}};
    return draw_slices(gpu, blit, key, 0, &(gr_draw_desc){.count = 0});
}

/* Between two textures. A resolve is not also scaled or converted. */
static gr_status move(gr_gpu *gpu, const gr_blit_desc *blit) {
    const gr_gpu_image *from = gr_gpu_image_of(gpu, blit->source.texture);
    const gr_gpu_image *to = gr_gpu_image_of(gpu, blit->destination.texture);
    gr_box box = blit->destination.box;
    bool alike = from->desc.format == to->desc.format && gr_same_size(blit->source.box, box);
    bool volumes[] = {from->desc.kind == GR_TEXTURE_VOLUME, to->desc.kind == GR_TEXTURE_VOLUME};
    if (!alike || from->desc.samples != to->desc.samples || volumes[0] != volumes[1]) {
        gr_blit_desc drawn = *blit;
        drawn.srgb &= !alike || from->desc.samples > 1;
        return gr_formats[to->desc.format].depth ? draw_depth(gpu, &drawn) : draw_color(gpu, &drawn);
    }
    GR_TRY(gr_gpu_settle(gpu, from));
    GR_TRY(gr_gpu_settle(gpu, to));
    gr_gpu_end_pass(gpu);
    gpu->api->copy_texture(gpu->device, from->texture, blit->source.level, blit->source.box, to->texture,
                           blit->destination.level, (uint32_t[]){box.x, box.y, box.z});
    return GR_OK;
}

static gr_status copy_blocks(gr_gpu *gpu, const gr_blit_desc *blit) {
    gr_pitch pitch = gr_gpu_tight_pitch(desc_of(gpu, &blit->source)->format, blit->source.box);
    void *blocks = gr_arena_alloc(&gpu->arena, pitch.slice * blit->source.box.depth);
    if (!blocks) return gr_gpu_no_memory(gpu, "a blit");
    GR_TRY(gr_gpu_read(gpu, &blit->source, blocks, pitch));
    return gr_gpu_write(gpu, &blit->destination, blocks, pitch);
}

gr_status gr_gpu_blit(gr_gpu *gpu, const gr_blit_desc *desc) {
    gr_texture_desc from = *desc_of(gpu, &desc->source), to = *desc_of(gpu, &desc->destination);
    if (gr_formats[to.format].block) return copy_blocks(gpu, desc);
    GR_TRY(gr_gpu_settle(gpu, gr_gpu_image_of(gpu, desc->source.texture)));
    GR_TRY(gr_gpu_make_writable(gpu, desc->destination.texture));
    bool alike = from.format == to.format && gr_same_size(desc->source.box, desc->destination.box);
    bool resolves = from.samples > 1 && from.samples != to.samples;
    if (desc->source.texture.id != desc->destination.texture.id && (alike || !resolves)) return move(gpu, desc);
    gr_blit_desc first = *desc, second = *desc;
    if (resolves) from.samples = 1;
    GR_TRY(gr_gpu_scratch(gpu, from, desc->source.box, &first.destination));
    second.source = first.destination;
    gr_status status = move(gpu, &first);
    if (status == GR_OK) status = move(gpu, &second);
    gr_gpu_destroy(gpu, second.source.texture.id);
    return status;
}
