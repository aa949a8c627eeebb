/* The order in which primitives and draws reach a pixel. Blending by 1/2 keeps a trace of the last two dozen, and
 * is exact but for one rounding, which the model repeats. */
#include "support/rig.h"

typedef struct item {
    gr_rect rect;
    float value;
    int64_t key;
} item;

static const gr_draw_desc HALVE_AND_ADD = {.blend = {{.color = {GR_BLEND_ADD, GR_BLEND_ONE, GR_BLEND_CONSTANT_COLOR}}},
                                           .blend_constant = {0.5f},
                                           .raster.flat_mask = 2};

static void model_item(float *model, const item *it) {
    for (int y = it->rect.y; y < it->rect.y + (int)it->rect.height; y++)
        for (int x = it->rect.x; x < it->rect.x + (int)it->rect.width; x++)
            if (rig_in_rect(RIG_WHOLE, x, y)) model[y * RIG_WIDTH + x] = model[y * RIG_WIDTH + x] / 2 + it->value;
}

static void check_model(rig *r, const float *model) {
    rig_read(r);
    for (int i = 0; i < RIG_PIXELS; i++)
        RIG_ASSERT(r->colors[i].f[0] == model[i], "pixel %d: %.9g, not %.9g", i, r->colors[i].f[0], model[i]);
    rig_close(r);
}

/* Enough triangles for several threads, some of them large and some clipped, in two instances. */
PATH_TEST(order, primitives_of_a_draw_keep_theirs) {
    enum { COUNT = 12000 };
    static float model[RIG_PIXELS];
    static item items[COUNT];
    static rig_vertex vertices[6 * COUNT];
    rng random = {1};
    for (int i = 0; i < COUNT; i++) {
        gr_rect rect = rig_random_rect(&random);
        if (i % 400) rect.width = 1 + rect.width % 4, rect.height = 1 + rect.height % 4;
        if (i % 1000 == 500) rect.x = -1000000, rect.width = 1000000 + 100;
        items[i] = (item){rect, (float)(i % 251), 0};
        for (int k = 0; k < 6; k++) {
            int corner = k < 3 ? k : k - 2;
            vertices[6 * i + k] = rig_at(rect.x + (corner & 1 ? (int)rect.width : 0),
                                         rect.y + (corner & 2 ? (int)rect.height : 0), 0, 1, rig_grey(items[i].value));
        }
    }
    rig r = rig_open(isa, GR_FORMAT_R32F, RIG_NO_DEPTH, 1);
    gr_draw_desc desc = HALVE_AND_ADD;
    desc.instance_count = 2;
    rig_draw(&r, desc, vertices, 6 * COUNT);
    for (int i = 0; i < 2 * COUNT; i++) {
        item it = items[i % COUNT];
        if (it.rect.x < -1000) it.rect.x = 0, it.rect.width = 100;
        model_item(model, &it);
    }
    check_model(&r, model);
}

static void model_sorted_run(float *model, const item *items, int count) {
    static const int64_t keys[] = {INT64_MAX, (int64_t)1 << 32, 1, 0, -1, INT64_MIN};
    for (int k = 0; k < 6; k++)
        for (int i = 0; i < count; i++)
            if (items[i].key == keys[k]) model_item(model, &items[i]);
}

static void draw_item(rig *r, const item *it, bool sorted) {
    gr_draw_desc desc = HALVE_AND_ADD;
    desc.sorted = sorted;
    desc.sort_key = it->key;
    rig_draw_rect(r, desc, it->rect, 0, rig_grey(it->value));
}

static item random_item(rng *random) {
    static const int64_t keys[] = {0, 0, 1, -1, (int64_t)1 << 32, INT64_MAX, INT64_MIN};
    item it = {.rect = rig_random_rect(random)};
    it.value = (float)rng_below(random, 1000);
    it.key = keys[rng_below(random, 7)];
    return it;
}

PATH_TEST(order, keys_mean_nothing_unless_sorted) {
    static float model[RIG_PIXELS];
    rig r = rig_open(isa, GR_FORMAT_R32F, RIG_NO_DEPTH, 1);
    rng random = {2};
    for (int i = 0; i < 60; i++) {
        item it = random_item(&random);
        draw_item(&r, &it, false);
        model_item(model, &it);
    }
    check_model(&r, model);
}

/* Long enough that any limit on pending draws would be passed. */
PATH_TEST(order, the_painters_sort_is_stable) {
    enum { COUNT = 20000 };
    static float model[RIG_PIXELS];
    static item items[COUNT];
    rig r = rig_open(isa, GR_FORMAT_R32F, RIG_NO_DEPTH, 1);
    rng random = {3};
    for (int i = 0; i < COUNT; i++) {
        items[i] = random_item(&random);
        items[i].rect.width = items[i].rect.height = 3;
        draw_item(&r, &items[i], true);
    }
    model_sorted_run(model, items, COUNT);
    check_model(&r, model);
}

PATH_TEST(order, other_commands_end_a_sorted_run_but_buffers_do_not) {
    enum { RUN = 12 };
    static float model[RIG_PIXELS];
    rig r = rig_open(isa, GR_FORMAT_R32F, RIG_NO_DEPTH, 1);
    rng random = {4};
    for (int run = 0; run < 6; run++) {
        item items[RUN], between = random_item(&random);
        for (int i = 0; i < RUN; i++) {
            items[i] = random_item(&random);
            draw_item(&r, &items[i], true);
            gr_buffer buffer;
            RIG_CALL(&r, gr_buffer_create(r.context, &(gr_buffer_desc){.size = sizeof i}, &buffer));
            RIG_CALL(&r, gr_buffer_write(r.context, buffer, 0, sizeof i, &i));
            RIG_CALL(&r, gr_buffer_destroy(r.context, buffer));
        }
        model_sorted_run(model, items, RUN);
        if (run % 3 == 0) RIG_CALL(&r, gr_finish(r.context));
        if (run % 3 == 1)
            RIG_CALL(&r, gr_clear(r.context, &(gr_clear_desc){.framebuffer = r.framebuffer,
                                                              .rect = &(gr_rect){RIG_WIDTH, 0, 1, 1}}));
        if (run % 3 == 2) {
            draw_item(&r, &between, false);
            model_item(model, &between);
        }
    }
    check_model(&r, model);
}

static gr_shader first_texel(rig *r) {
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    gr_value texel[4];
    gr_ir_lookup(ir, &(gr_lookup){.kind = GR_LOOKUP_FETCH}, texel);
    gr_ir_output(ir, 0, texel[0]);
    return rig_shader(r, ir);
}

/* Each draw takes its value from one texture, which is written, or blitted to, just before it. */
PATH_TEST(order, a_sorted_run_outlasts_changes_to_its_textures_and_shaders) {
    enum { RUN = 40 };
    static float model[RIG_PIXELS];
    rig r = rig_open(isa, GR_FORMAT_R32F, RIG_NO_DEPTH, 1);
    gr_region bound = {0}, staging = {0};
    gr_texture_desc texel = {.width = 1, .height = 1, .format = GR_FORMAT_R32F};
    RIG_CALL(&r, gr_texture_create(r.context, &texel, &bound.texture));
    RIG_CALL(&r, gr_texture_create(r.context, &texel, &staging.texture));
    rng random = {5};
    item items[RUN];
    for (int i = 0; i < RUN; i++) {
        items[i] = random_item(&random);
        RIG_CALL(&r, gr_texture_write(r.context, i % 2 ? &staging : &bound, &items[i].value, (gr_pitch){0}));
        if (i % 2) RIG_CALL(&r, gr_blit(r.context, &(gr_blit_desc){.source = staging, .destination = bound}));
        gr_draw_desc desc = HALVE_AND_ADD;
        desc.sorted = true;
        desc.sort_key = items[i].key;
        desc.fragment = (gr_stage_desc){
            .shader = first_texel(&r), .textures = &(gr_texture_binding){.texture = bound.texture}, .texture_count = 1};
        rig_draw_rect(&r, desc, items[i].rect, 0, rig_grey(0));
        RIG_CALL(&r, gr_shader_destroy(r.context, desc.fragment.shader));
    }
    RIG_CALL(&r, gr_texture_destroy(r.context, bound.texture));
    model_sorted_run(model, items, RUN);
    check_model(&r, model);
}
