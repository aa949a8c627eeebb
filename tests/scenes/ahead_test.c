/* With many draws and threads, a pass is drawn while the caller still fills it. No command may see a difference. */
#include "support/rig.h"

#include <string.h>

enum { DRAWS = 6000, RESULT_WORDS = 5 * RIG_PIXELS + 1 };

typedef struct stream {
    rig rig;
    rng random;
    gr_texture texture;
    gr_buffer buffer;
    gr_query query;
    gr_shader textured, looping;
} stream;

static gr_shader make_shader(rig *r, bool loops) {
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    if (loops) {
        gr_ir_loop(ir);
        gr_ir_break_if(ir, gr_ir_bits(ir, UINT32_MAX));
        gr_ir_end_loop(ir);
    }
    gr_lookup fetch = {.kind = GR_LOOKUP_FETCH, .coord = {gr_ir_bits(ir, 0), gr_ir_bits(ir, 0)}};
    gr_value texel[4];
    gr_ir_lookup(ir, &fetch, texel);
    gr_ir_output(ir, 0, texel[0]);
    return rig_shader(r, ir);
}

static void fill_texture(stream *s) {
    float value = (float)rng_below(&s->random, 100);
    RIG_CALL(&s->rig, gr_texture_write(s->rig.context, &(gr_region){.texture = s->texture}, &value, (gr_pitch){0}));
}

static void replace_texture(stream *s) {
    gr_texture_destroy(s->rig.context, s->texture);
    gr_texture_desc desc = {.width = 1, .height = 1, .format = GR_FORMAT_R32F};
    RIG_CALL(&s->rig, gr_texture_create(s->rig.context, &desc, &s->texture));
    fill_texture(s);
}

static void fill_buffer(stream *s) {
    uint8_t indices[3];
    for (int i = 0; i < 3; i++) indices[i] = (uint8_t)rng_below(&s->random, 4);
    RIG_CALL(&s->rig, gr_buffer_write(s->rig.context, s->buffer, 0, sizeof indices, indices));
}

/* Blending by 255/256 keeps a trace of every draw and of their order. */
static void draw(stream *s, gr_shader shader, bool sorted) {
    gr_draw_desc desc = {
        .blend = {{.color = {GR_BLEND_ADD, GR_BLEND_ONE, GR_BLEND_CONSTANT_COLOR}}},
        .blend_constant = {255.0f / 256},
        .fragment = {.shader = shader, .textures = &(gr_texture_binding){.texture = s->texture}, .texture_count = 1},
        .depth = {.compare = GR_COMPARE_LESS_EQUAL, .write = rng_one_in(&s->random, 50)},
        .index_type = GR_INDEX_U8,
        .indices.buffer = s->buffer,
        .count = 3,
        .query = s->query,
        .sorted = sorted,
    };
    desc.sort_key = rng_below(&s->random, 8);
    gr_rect rect = rig_random_rect(&s->random);
    double z = rng_below(&s->random, 16) / 16.0;
    rig_vertex corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] = rig_at(rect.x + (i & 1) * (int)(rect.width % 24), rect.y + (i > 1) * (int)(rect.height % 24), z, 1,
                            rig_grey((float)i));
    rig_draw(&s->rig, desc, corners, 4);
}

static void interrupt(stream *s, uint32_t kind) {
    gr_clear_desc depth = {s->rig.framebuffer, .planes = GR_CLEAR_DEPTH, .depth = 1};
    switch (kind % 6) {
    case 0: RIG_CALL(&s->rig, gr_clear(s->rig.context, &depth)); break;
    case 1: replace_texture(s); break;
    case 2: fill_buffer(s); break;
    case 3:
        for (int i = 0; i < 9; i++) draw(s, s->textured, true);
        break;
    case 4: draw(s, s->looping, false); break;
    default: fill_texture(s);
    }
}

static void run_stream(uint32_t threads, uint32_t *result) {
    gr_context_desc desc = {.threads = threads};
    stream s = {.rig = rig_open_context(desc, GR_FORMAT_R32F, GR_FORMAT_D24S8, 1), .random = {7}};
    gr_context *context = s.rig.context;
    s.textured = make_shader(&s.rig, false);
    s.looping = make_shader(&s.rig, true);
    RIG_CALL(&s.rig, gr_buffer_create(context, &(gr_buffer_desc){.size = 3, .data = "\0\1\2"}, &s.buffer));
    RIG_CALL(&s.rig, gr_query_create(context, &s.query));
    replace_texture(&s);
    rig_clear(&s.rig, 1, 0);
    for (uint32_t i = 1; i <= DRAWS; i++) {
        draw(&s, i % 3 ? (gr_shader){0} : s.textured, false);
        if (i % 430 == 0) interrupt(&s, i / 430);
    }
    uint64_t samples = 0;
    RIG_CALL(&s.rig, gr_query_read(context, s.query, &samples));
    cr_assert_gt(samples, DRAWS);
    rig_read(&s.rig);
    memcpy(result, s.rig.colors, RIG_PIXELS * sizeof *s.rig.colors);
    memcpy(result + (size_t)4 * RIG_PIXELS, s.rig.depths, RIG_PIXELS * sizeof *s.rig.depths);
    result[RESULT_WORDS - 1] = (uint32_t)samples;
    for (int i = 0; i < 300; i++) draw(&s, s.textured, false); /* the context ends with its helpers at work */
    rig_close(&s.rig);
}

Test(paths, running_ahead_changes_nothing) {
    static uint32_t alone[RESULT_WORDS], helped[RESULT_WORDS];
    run_stream(1, alone);
    run_stream(5, helped);
    cr_assert(memcmp(alone, helped, sizeof alone) == 0);
}
