/* A scene is some targets, a first clear of each, and a list of steps. */
#include "scene_maker.h"

#include <inttypes.h>
#include <stdlib.h>

static void clear(maker *m, const made_pass *pass, bool whole) {
    gr_clear_desc desc = {.framebuffer = pass->framebuffer};
    bool has_depth = pass->framebuffer.depth.texture.id != 0;
    uint32_t planes = (pass->color_count ? GR_CLEAR_COLOR : 0u) | (has_depth ? GR_CLEAR_DEPTH : 0u) |
                      (pass->has_stencil ? GR_CLEAR_STENCIL : 0u);
    gr_rect rect = maker_rect(m, pass);
    maker_floats(m, desc.color.f, 4, -0.1f, 1.1f);
    for (int i = 0; i < 4; i++) maker_spoil(m, &desc.color.f[i], 12);
    desc.depth = one_in(m, 5) ? real(m, 0.4f, 1) : 1;
    maker_spoil(m, &desc.depth, 30);
    desc.stencil = (uint8_t)PICK(m, 0, 0, 1, 2, 0x80, 0xff);
    if (!whole) {
        desc.planes = planes & below(m, 8);
        if (!one_in(m, 5)) desc.rect = &rect;
        if (one_in(m, 3)) desc.kept_channels = below(m, 16);
        if (one_in(m, 3)) desc.kept_stencil_bits = (uint8_t)below(m, 256);
    }
    maker_trace(m, "clear pass %d planes=%" PRIu32 " rect=%d kept_channels=%" PRIx32 " kept_stencil=%x depth=%g\n",
                (int)(pass - m->passes), desc.planes, desc.rect != NULL, desc.kept_channels, desc.kept_stencil_bits,
                (double)desc.depth);
    if (planes) COMMAND(m, gr_clear(m->context, &desc));
}

/* The vertex shader alone, as Direct3D 9's ProcessVertices runs it. */
static void shade_vertices(maker *m, gr_draw_desc desc) {
    enum { COUNT = 19 };
    gr_shaded_vertex vertices[COUNT] = {0};
    desc.count = COUNT;
    maker_trace(m, "  and its vertices alone\n");
    COMMAND(m, gr_shade_vertices(m->context, &desc, vertices));
    maker_hash_bytes(m, vertices, sizeof vertices);
}

/* Nearly the same call again, as an interface makes, so that runs of draws with equal state occur. */
static void repeat_draw(maker *m, made_draw *d) {
    for (uint32_t count = between(m, 1, 3); count--;) {
        d->desc.first += 3;
        d->desc.count = d->desc.count / 6 * 3;
        if (one_in(m, 2)) maker_floats(m, d->fragment_inputs.words[0], 4, 0, 1);
        if (one_in(m, 2)) d->scissor = maker_rect(m, d->pass);
        maker_trace(m, "  again\n");
        COMMAND(m, gr_draw(m->context, &d->desc));
    }
}

static void draw(maker *m, const made_pass *pass, bool dust) {
    made_draw d = {.desc.framebuffer = pass->framebuffer, .pass = pass};
    m->skipping |= m->options->skip_draws;
    d.vertex_shader = maker_shader(m, GR_STAGE_VERTEX, pass);
    d.fragment_shader = maker_shader(m, GR_STAGE_FRAGMENT, pass);
    d.desc.vertex = maker_bind_stage(m, &d.vertex_shader, &d.vertex_inputs);
    d.desc.fragment = maker_bind_stage(m, &d.fragment_shader, &d.fragment_inputs);
    maker_choose_state(m, &d);
    maker_choose_geometry(m, &d, dust);
    maker_trace_draw(m, &d);
    maker_count_hazards(m, &d);
    COMMAND(m, gr_draw(m->context, &d.desc));
    if (!dust && one_in(m, 8)) repeat_draw(m, &d);
    if (d.desc.vertex.shader.id && rarely(m, 15)) shade_vertices(m, d.desc);
    maker_release_geometry(m, &d);
}

static void dispatch(maker *m) {
    made_shader shader = maker_shader(m, GR_STAGE_COMPUTE, NULL);
    stage_inputs inputs;
    gr_dispatch_desc desc = {.compute = maker_bind_stage(m, &shader, &inputs)};
    for (uint32_t i = 0; i < 3; i++) desc.groups[i] = below(m, 5 - i);
    maker_trace(m, "dispatch\n");
    m->result.hazards[HAZARD_ATOMIC] += desc.groups[0] && desc.groups[1] && desc.groups[2]; /* each ends in one */
    COMMAND(m, gr_dispatch(m->context, &desc));
    CALL(m, gr_shader_destroy(m->context, shader.handle));
}

static void write_storage(maker *m) {
    uint32_t words[16], offset = 4 * below(m, STORAGE_WORDS - 16);
    for (int i = 0; i < 16; i++) words[i] = rng_bits(&m->random);
    gr_buffer buffer = m->storage[below(m, MAKER_SLOTS)];
    maker_trace(m, "write a storage buffer\n");
    COMMAND(m, gr_buffer_write(m->context, buffer, offset, sizeof words, words));
}

/* A read in the middle of a frame. */
static void read_query(maker *m) {
    uint64_t samples = 0;
    gr_query query = m->queries[below(m, MAKER_QUERIES)];
    maker_trace(m, "read a query\n");
    COMMAND(m, gr_query_read(m->context, query, &samples));
    maker_hash_bytes(m, &samples, sizeof samples);
}

static void begin_step(maker *m) {
    m->skipping = m->options->skipped_steps >> m->result.step_count & 1;
    maker_trace(m, "step %" PRIu32 ": ", m->result.step_count++);
}

static void random_step(maker *m, const made_pass *pass) {
    if (one_in(m, 20))
        clear(m, pass, false);
    else if (one_in(m, 20))
        maker_write_texture(m);
    else if (one_in(m, 40))
        read_query(m);
    else if (rarely(m, 10))
        maker_blit(m);
    else if (rarely(m, 20))
        dispatch(m);
    else if (rarely(m, 40))
        maker_generate_mips(m);
    else if (rarely(m, 50))
        write_storage(m);
    else
        draw(m, pass, false);
}

static void run_steps(maker *m) {
    for (uint32_t i = 0; i < m->pass_count; i++) {
        if (one_in(m, 30)) continue;
        begin_step(m);
        clear(m, &m->passes[i], true);
    }
    uint32_t count = one_in(m, 16) ? between(m, 12, 30) : between(m, 4, 10);
    uint32_t dust_step = one_in(m, 40) ? below(m, count) : count;
    uint32_t pass = m->pass_count - 1;
    for (uint32_t step = 0; step < count; step++) {
        begin_step(m);
        if (step == dust_step)
            draw(m, &m->passes[pass], true);
        else
            random_step(m, &m->passes[pass]);
        if (one_in(m, pass ? 2 : 6)) pass = (pass + 1) % m->pass_count;
    }
    m->skipping = false;
}

scene_result scene_run(uint32_t number, const scene_options *options) {
    maker m = {.random = {number}, .options = options};
    m.random.state = (uint64_t)rng_bits(&m.random) << 32 | number;
    m.temper = (temper)PICK(&m, TEMPER_PLAIN, TEMPER_MIXED, TEMPER_WILD);
    m.sorted = one_in(&m, 8);
    gr_context_desc desc = {.threads = options->threads, .isa = options->isa, .sink = options->sink};
    CALL(&m, gr_context_create(&desc, &m.context, &m.result.error));
    if (!m.context) return m.result;

    for (int i = 0; i < MAKER_QUERIES; i++) CALL(&m, gr_query_create(m.context, &m.queries[i]));
    for (int i = 0; i < MAKER_SLOTS; i++)
        CALL(&m, gr_buffer_create(m.context, &(gr_buffer_desc){.size = 4 * STORAGE_WORDS}, &m.storage[i]));
    maker_add_passes(&m);
    run_steps(&m);
    maker_hash_results(&m);
    gr_context_destroy(m.context);
    return m.result;
}

uint64_t scene_reduce(uint32_t number, scene_options a, scene_options b) {
    uint64_t skipped = 0;
    for (uint32_t step = scene_run(number, &a).step_count; step--;) {
        a.skipped_steps = b.skipped_steps = skipped | (uint64_t)1 << step;
        if (scene_run(number, &a).hash != scene_run(number, &b).hash) skipped = a.skipped_steps;
    }
    return skipped;
}
