/* Folds all that a scene made into its hash. */
#include "scene_maker.h"

#include <inttypes.h>
#include <stdlib.h>

/* FNV-1a, for the few bytes that are not pictures. */
void maker_hash_bytes(maker *m, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) m->result.hash = (m->result.hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3u;
}

static gr_hash hash_level(maker *m, const made_texture *t, uint32_t level, const uint32_t *picture_number) {
    const gr_texture_desc *desc = &t->desc;
    gr_image image = {level_size(desc->width, level), level_size(desc->height, level), desc->format, 0, NULL};
    uint32_t rows = gr_format_row_count(desc->format, image.height), slices = level_depth(desc, level);
    size_t row_bytes = gr_format_row_bytes(desc->format, image.width);
    image.pixels = maker_allocate((size_t)rows * slices, row_bytes);
    gr_region region = {.texture = t->handle, .level = level};
    CALL(m, gr_texture_read(m->context, &region, image.pixels, (gr_pitch){0}));
    if (picture_number && m->options->on_picture) m->options->on_picture(m->options->user, *picture_number, &image);
    if (m->options->on_level) m->options->on_level(m->options->user, m->context, &region, &image, slices);

    gr_hash hash = {""};
    gr_image bytes = {(uint32_t)row_bytes, rows * slices, GR_FORMAT_R8, 0, image.pixels};
    gr_image_hash(&bytes, &hash, &m->result.error);
    maker_hash_bytes(m, hash.text, sizeof hash.text);
    free(image.pixels);
    return hash;
}

static void cover_target(maker *m, gr_draw_desc desc) {
    static const float corners[3][2] = {{-1, -1}, {3, -1}, {-1, 3}};
    desc.count = 3;
    desc.streams = &(gr_vertex_stream){.source = {.data = corners, .size = sizeof corners}, .stride = sizeof *corners};
    desc.attributes = &(gr_vertex_attribute){.components = 2};
    desc.stream_count = desc.attribute_count = 1;
    CALL(m, gr_draw(m->context, &desc));
}

/* Gives a word that depends on every sample of the pixel, and on their order. */
static gr_shader sample_mixer(maker *m, uint32_t samples) {
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    gr_lookup fetch = {.kind = GR_LOOKUP_FETCH};
    for (uint32_t i = 0; i < 2; i++) fetch.coord[i] = gr_ir_op1(ir, GR_OP_F2I, gr_ir_input(ir, GR_SLOT_POSITION + i));
    gr_value mix = gr_ir_bits(ir, 0), prime = gr_ir_bits(ir, 16777619), texel[4];
    for (uint32_t sample = 0; sample < samples; sample++) {
        fetch.lod = gr_ir_bits(ir, sample);
        gr_ir_lookup(ir, &fetch, texel);
        for (int i = 0; i < 4; i++) mix = gr_ir_op2(ir, GR_OP_IMUL, gr_ir_op2(ir, GR_OP_XOR, mix, texel[i]), prime);
    }
    gr_ir_output(ir, 0, mix);
    return maker_finish_shader(m, ir);
}

/* Reading a multisampled texture resolves it, which would hide most differences between samples. */
static gr_hash hash_samples(maker *m, const made_texture *t) {
    made_texture mixed = {
        .desc = {.width = t->desc.width, .height = t->desc.height, .depth = 1, .format = GR_FORMAT_R32_UINT}};
    CALL(m, gr_texture_create(m->context, &mixed.desc, &mixed.handle));
    gr_draw_desc desc = {.framebuffer.color[0].texture = mixed.handle,
                         .fragment = {.shader = sample_mixer(m, t->desc.samples),
                                      .textures = &(gr_texture_binding){.texture = t->handle},
                                      .texture_count = 1}};
    cover_target(m, desc);
    return hash_level(m, &mixed, 0, NULL);
}

/* Shaders cannot read stencil, so the samples that have each of its telling bits set are counted. */
static void count_stencil_bits(maker *m, const made_pass *pass) {
    static const uint8_t bits[MAKER_QUERIES] = {1, 2, 0x80};
    for (int i = 0; i < MAKER_QUERIES; i++) {
        gr_stencil_face face = {.compare = GR_COMPARE_EQUAL, .reference = bits[i], .ignored_bits = (uint8_t)~bits[i]};
        cover_target(m, (gr_draw_desc){.framebuffer.depth = pass->framebuffer.depth,
                                       .stencil = {face, face},
                                       .query = m->queries[i]});
    }
}

static void hash_textures(maker *m) {
    for (uint32_t i = 0; i < m->texture_count; i++) {
        const made_texture *t = &m->textures[i];
        for (uint32_t level = 0; t->written && level < t->desc.levels; level++) {
            gr_hash hash = hash_level(m, t, level, level ? NULL : &i);
            maker_trace(m, "result: texture %" PRIu32 " level %" PRIu32 " %s\n", i, level, hash.text);
        }
        if (t->desc.samples == 1) continue;
        gr_hash hash = hash_samples(m, t);
        maker_trace(m, "result: texture %" PRIu32 " samples %s\n", i, hash.text);
    }
}

void maker_hash_results(maker *m) {
    hash_textures(m);
    for (uint32_t i = 0; i < m->pass_count; i++)
        if (m->passes[i].has_stencil && m->passes[i].samples > 1) count_stencil_bits(m, &m->passes[i]);
    for (int i = 0; i < MAKER_QUERIES; i++) {
        uint64_t samples = 0;
        CALL(m, gr_query_read(m->context, m->queries[i], &samples));
        maker_hash_bytes(m, &samples, sizeof samples);
        if (samples) maker_trace(m, "result: query %d counts %" PRIu64 "\n", i, samples);
    }
    for (int i = 0; i < MAKER_SLOTS; i++) {
        uint32_t words[STORAGE_WORDS] = {0}, sum = 0;
        CALL(m, gr_buffer_read(m->context, m->storage[i], 0, sizeof words, words));
        maker_hash_bytes(m, words, sizeof words);
        for (int word = 0; word < STORAGE_WORDS; word++) sum = sum * 31 + words[word];
        if (sum) maker_trace(m, "result: storage buffer %d %08" PRIx32 "\n", i, sum);
    }
}
