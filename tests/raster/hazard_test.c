/* Work may be put off, but each command must see what the commands before it left, and nothing later. */
#include "support/rig.h"

/* Gives 1 plus the texel at the pixel's position, mirrored left to right so that it lies in another tile. */
static gr_shader mirror_and_count(rig *r) {
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    gr_lookup fetch = {.kind = GR_LOOKUP_FETCH};
    for (uint32_t i = 0; i < 2; i++) fetch.coord[i] = gr_ir_op1(ir, GR_OP_F2I, gr_ir_input(ir, GR_SLOT_POSITION + i));
    fetch.coord[0] = gr_ir_op2(ir, GR_OP_ISUB, gr_ir_bits(ir, RIG_WIDTH - 1), fetch.coord[0]);
    gr_value texel[4];
    gr_ir_lookup(ir, &fetch, texel);
    gr_ir_output(ir, 0, gr_ir_op2(ir, GR_OP_ADD, texel[0], gr_ir_float(ir, 1)));
    return rig_shader(r, ir);
}

enum { TEXTURES = 3 };

typedef float model[RIG_HEIGHT][RIG_WIDTH];

typedef struct snapshot {
    model texels;
} snapshot;

typedef enum command { DRAW, BLIT, WRITE, CLEAR, COMMAND_COUNT } command;

static void give_command(rig *r, command c, gr_shader shader, gr_texture from, gr_texture to, gr_rect rect,
                         float value) {
    static model texels;
    gr_framebuffer framebuffer = {.color[0].texture = to};
    gr_box box = {(uint32_t)rect.x, (uint32_t)rect.y, 0, rect.width, rect.height, 1};
    gr_region source = {.texture = from, .box = {.width = rect.width, .height = rect.height}},
              destination = {.texture = to, .box = box};
    gr_stage_desc stage = {.shader = shader, .textures = &(gr_texture_binding){.texture = from}, .texture_count = 1};
    RIG_EACH_PIXEL(x, y) texels[y][x] = value;
    if (c == DRAW)
        rig_draw_rect(r, (gr_draw_desc){.framebuffer = framebuffer, .fragment = stage}, rect, 0, rig_grey(0));
    if (c == BLIT) RIG_CALL(r, gr_blit(r->context, &(gr_blit_desc){.source = source, .destination = destination}));
    if (c == WRITE) RIG_CALL(r, gr_texture_write(r->context, &destination, texels, (gr_pitch){0}));
    if (c == CLEAR)
        RIG_CALL(r, gr_clear(r->context, &(gr_clear_desc){framebuffer, .rect = &rect, .color = rig_grey(value)}));
}

/* A draw that samples its own target sees it as it was before the draw. */
PATH_TEST(hazard, textures_are_read_as_they_were_when_the_command_was_given) {
    static snapshot models[TEXTURES], before;
    rig r = rig_open(isa, GR_FORMAT_R32F, RIG_NO_DEPTH, 1);
    gr_shader shader = mirror_and_count(&r);
    gr_texture textures[TEXTURES];
    for (int i = 0; i < TEXTURES; i++) textures[i] = rig_target(&r, GR_FORMAT_R32F);
    rng random = {1};
    for (int step = 1; step <= 300; step++) {
        command c = rng_one_in(&random, 2) ? DRAW : (command)rng_below(&random, COMMAND_COUNT);
        uint32_t from = rng_below(&random, TEXTURES), to = rng_below(&random, TEXTURES);
        gr_rect rect = {.width = RIG_WIDTH / 2, .height = RIG_HEIGHT / 2};
        rect.x = (int32_t)rng_below(&random, RIG_WIDTH / 2 + 1);
        rect.y = (int32_t)rng_below(&random, RIG_HEIGHT / 2 + 1);
        if (rng_one_in(&random, 8)) rect = RIG_WHOLE;
        float value = 100 * (float)step;
        give_command(&r, c, shader, textures[from], textures[to], rect, value);
        before = models[from];
        RIG_EACH_PIXEL(x, y) {
            if (!rig_in_rect(rect, x, y)) continue;
            models[to].texels[y][x] = c == DRAW   ? before.texels[y][RIG_WIDTH - 1 - x] + 1
                                      : c == BLIT ? before.texels[y - rect.y][x - rect.x]
                                                  : value;
        }
        if (step % 10) continue;
        r.framebuffer.color[0].texture = textures[to];
        rig_read(&r);
        RIG_EACH_PIXEL(x, y) {
            RIG_ASSERT(rig_color(&r, x, y, 0)[0] == models[to].texels[y][x], "step %d, pixel (%d, %d): %g, not %g",
                       step, x, y, rig_color(&r, x, y, 0)[0], models[to].texels[y][x]);
        }
    }
    rig_close(&r);
}

/* Draw N puts a point on pixel N. Its vertex, its index and its uniform are then overwritten or destroyed. */
PATH_TEST(hazard, buffers_and_uniforms_may_change_right_after_a_draw) {
    rig r = rig_open(isa, GR_FORMAT_R32F, RIG_NO_DEPTH, 1);
    gr_buffer vertices, indices;
    RIG_CALL(&r, gr_buffer_create(r.context, &(gr_buffer_desc){.size = 2 * sizeof(float[2])}, &vertices));
    for (int x = 0; x < RIG_WIDTH; x++) {
        uint8_t index = x % 2;
        float position[2] = {(float)x + 0.5f, 0.5f}, value = (float)x + 1;
        RIG_CALL(&r, gr_buffer_write(r.context, vertices, index * sizeof position, sizeof position, position));
        RIG_CALL(&r, gr_buffer_create(r.context, &(gr_buffer_desc){.size = 1, .data = &index}, &indices));
        gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
        gr_ir_output(ir, 0, gr_ir_uniform(ir, 0, 0));
        gr_draw_desc desc = {
            .framebuffer = r.framebuffer,
            .topology = GR_POINTS,
            .count = 1,
            .index_type = GR_INDEX_U8,
            .indices.buffer = indices,
            .streams = &(gr_vertex_stream){.source.buffer = vertices, .stride = sizeof position},
            .stream_count = 1,
            .attributes = &(gr_vertex_attribute){.components = 2},
            .attribute_count = 1,
            .fragment = {rig_shader(&r, ir), &(gr_uniform_block){&value, sizeof value}, .uniform_count = 1},
            .raster.screen_space = true,
            .sorted = x >= RIG_WIDTH / 2,
            .sort_key = x};
        RIG_CALL(&r, gr_draw(r.context, &desc));
        RIG_CALL(&r, gr_buffer_destroy(r.context, indices));
        RIG_CALL(&r, gr_shader_destroy(r.context, desc.fragment.shader));
    }
    rig_read(&r);
    for (int x = 0; x < RIG_WIDTH; x++)
        cr_assert_eq(r.colors[x].f[0], (float)x + 1, "pixel %d: %g", x, r.colors[x].f[0]);
    rig_close(&r);
}

/* Each pixel adds 1 to a word; the pixels that only complete its quad, and those it discards, do not. */
PATH_TEST(hazard, a_later_draw_sees_a_shaders_effects) {
    rig r = rig_open(isa, GR_FORMAT_R32F, RIG_NO_DEPTH, 1);
    gr_buffer_binding counter = {0};
    RIG_CALL(&r, gr_buffer_create(r.context, &(gr_buffer_desc){.size = 4}, &counter.buffer));
    gr_draw_desc desc = {.fragment = {.buffers = &counter, .buffer_count = 1}};
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    gr_ir_discard_if(ir, gr_ir_op2(ir, GR_OP_LT, gr_ir_input(ir, GR_SLOT_POSITION), gr_ir_float(ir, 11)));
    gr_ir_array_atomic(ir, gr_ir_storage_buffer(ir, 0), gr_ir_bits(ir, 0), GR_ATOMIC_ADD, gr_ir_bits(ir, 1), 0);
    desc.fragment.shader = rig_shader(&r, ir);
    rig_draw_rect(&r, desc, (gr_rect){1, 1, 131, 77}, 0, rig_grey(0));

    ir = gr_ir_create(GR_STAGE_FRAGMENT);
    gr_ir_output(ir, 0, gr_ir_op1(ir, GR_OP_U2F, gr_ir_array_load(ir, gr_ir_storage_buffer(ir, 0), gr_ir_bits(ir, 0))));
    desc.fragment.shader = rig_shader(&r, ir);
    rig_draw_rect(&r, desc, RIG_WHOLE, 0, rig_grey(0));
    RIG_CALL(&r, gr_buffer_write(r.context, counter.buffer, 0, 4, &(uint32_t){0}));
    rig_read(&r);
    for (int i = 0; i < RIG_PIXELS; i++) RIG_ASSERT(r.colors[i].f[0] == 121 * 77, "pixel %d: %g", i, r.colors[i].f[0]);
    rig_close(&r);
}

/* A pass takes in clears of parts of its framebuffer. Here two slots are filled from three textures in every way. */
PATH_TEST(hazard, clears_and_draws_keep_their_order_across_framebuffers) {
    static model models[TEXTURES];
    rig r = rig_open(isa, GR_FORMAT_R32F, RIG_NO_DEPTH, 1);
    gr_texture textures[TEXTURES];
    for (int i = 0; i < TEXTURES; i++) textures[i] = rig_target(&r, GR_FORMAT_R32F);
    rng random = {2};
    for (int step = 1; step <= 600; step++) {
        uint32_t first = rng_below(&random, TEXTURES), slots = 1 + rng_below(&random, 3);
        if (!rng_one_in(&random, 4)) first = 0;
        bool draws = rng_one_in(&random, 3);
        gr_rect rect = rng_one_in(&random, 4) ? RIG_WHOLE : rig_random_rect(&random);
        gr_framebuffer framebuffer = {0};
        for (uint32_t slot = 0; slot < 2; slot++) {
            uint32_t number = (first + slot) % TEXTURES;
            if (!(slots >> slot & 1)) continue;
            framebuffer.color[slot].texture = textures[number];
            if (draws && slot) continue; /* the shader gives one colour */
            RIG_EACH_PIXEL(x, y)
                if (rig_in_rect(rect, x, y)) models[number][y][x] = (float)step;
        }
        r.framebuffer = framebuffer;
        gr_color value = rig_grey((float)step);
        if (draws)
            rig_draw_rect(&r, (gr_draw_desc){.raster.flat_mask = 2}, rect, 0, value);
        else
            RIG_CALL(&r, gr_clear(r.context, &(gr_clear_desc){framebuffer, .rect = &rect, .color = value}));
        if (step % 7) continue;
        uint32_t read = rng_below(&random, TEXTURES);
        r.framebuffer = (gr_framebuffer){.color[0].texture = textures[read]};
        rig_read(&r);
        RIG_EACH_PIXEL(x, y) RIG_ASSERT(rig_color(&r, x, y, 0)[0] == models[read][y][x], "step %d", step);
        gr_texture_destroy(r.context, textures[first]);
        textures[first] = rig_target(&r, GR_FORMAT_R32F);
        RIG_EACH_PIXEL(x, y) models[first][y][x] = 0;
    }
    rig_close(&r);
}
