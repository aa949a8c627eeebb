/* gr_verify and `goldrast verify`, on captures whose wrong pixels are known by construction. The subject is the CPU. */
#include "sandbox.h"
#include "support/rig.h"

#include <string.h>

enum { SIDE = 256, DRAWS = 3000 };

static gr_context *open_context(gr_sink_kind sink) {
    gr_context *context = NULL;
    cr_assert_eq(gr_context_create(&(gr_context_desc){.sink = sink}, &context, NULL), GR_OK);
    return context;
}

#define CALL(call) RIG_ASSERT((call) == GR_OK, "%s", gr_context_message(context))

static gr_shader shader_from(gr_context *context, gr_ir *ir) {
    gr_shader shader;
    CALL(gr_shader_create(context, &(gr_shader_desc){.ir = ir}, &shader));
    gr_ir_destroy(ir);
    return shader;
}

/* Draw N fills cell N of a grid of 4x4 pixels. */
static void draw_cells(gr_context *context, gr_framebuffer framebuffer, uint32_t count) {
    static const float corners[3][3] = {{-1, -1, 0.5f}, {3, -1, 0.5f}, {-1, 3, 0.5f}};
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    for (uint32_t c = 0; c < 4; c++) gr_ir_output(ir, c, gr_ir_float(ir, 0.2f * (float)(c + 1)));
    gr_draw_desc draw = {
        .framebuffer = framebuffer,
        .count = 3,
        .streams = &(gr_vertex_stream){.source = {.data = corners, .size = sizeof corners}, .stride = sizeof *corners},
        .attributes = &(gr_vertex_attribute){.components = 3},
        .stream_count = 1,
        .attribute_count = 1,
        .fragment.shader = shader_from(context, ir),
        .depth = {.compare = GR_COMPARE_LESS, .write = true}};
    for (int32_t i = 0; i < (int32_t)count; i++) {
        draw.scissor = &(gr_rect){i % (SIDE / 4) * 4, i / (SIDE / 4) * 4, 4, 4};
        CALL(gr_draw(context, &draw));
    }
}

/* Objects: 1 the picture, 2 a target that is blitted to it and destroyed, 3 depth, 4 a buffer that a dispatch writes.
 */
static void record(const char *path, uint32_t draws) {
    gr_context *context = open_context(GR_SINK_CPU);
    CALL(gr_capture_start(context, &(gr_capture_desc){.path = path}));
    gr_texture picture, target, depth;
    gr_buffer buffer;
    CALL(gr_texture_create(context, &(gr_texture_desc){SIDE, SIDE, .format = GR_FORMAT_BGRA8}, &picture));
    CALL(gr_texture_create(context, &(gr_texture_desc){SIDE, SIDE, .format = GR_FORMAT_BGRA8}, &target));
    CALL(gr_texture_create(context, &(gr_texture_desc){SIDE, SIDE, .format = GR_FORMAT_D32F}, &depth));
    CALL(gr_buffer_create(context, &(gr_buffer_desc){.size = 16}, &buffer));
    gr_framebuffer framebuffer = {.color = {{target}}, .depth = {depth}};
    CALL(gr_clear(context, &(gr_clear_desc){framebuffer, .color = {{0, 0, 0, 1}}, .depth = 1}));
    draw_cells(context, framebuffer, draws);
    CALL(gr_blit(context, &(gr_blit_desc){.source.texture = target, .destination.texture = picture}));
    CALL(gr_texture_destroy(context, target));
    gr_ir *ir = gr_ir_create(GR_STAGE_COMPUTE);
    gr_ir_group_size(ir, 1, 1, 1);
    gr_ir_array_store(ir, gr_ir_storage_buffer(ir, 0), gr_ir_bits(ir, 2), gr_ir_bits(ir, 77));
    gr_stage_desc compute = {shader_from(context, ir), .buffers = &(gr_buffer_binding){.buffer = buffer},
                             .buffer_count = 1};
    CALL(gr_dispatch(context, &(gr_dispatch_desc){.compute = compute}));
    CALL(gr_present(context, picture));
    gr_context_destroy(context);
}

typedef struct mistake {
    gr_step_kind kind;
    uint32_t draw;
    bool depth_only, picture_only;
    uint64_t wrong; /* in the picture */
    uint32_t object, x, y;
} mistake;

static bool make_mistake(void *user, gr_context *subject, uint64_t index, gr_step *step) {
    const mistake *m = user;
    (void)subject, (void)index;
    if (step->kind != m->kind || step->draw_index != m->draw) return true;
    step->draw.depth.write = false;
    return m->depth_only;
}

TestSuite(verify, .init = sandbox_enter, .fini = sandbox_leave);

Test(verify, the_first_wrong_step_is_named) {
    static const mistake mistakes[] = {
        {GR_STEP_END},
        {GR_STEP_DRAW, 1, .wrong = 16, .object = 2, .x = 4},
        {GR_STEP_DRAW, 2890, .wrong = 16, .object = 2, .x = 40, .y = 180},
        {GR_STEP_DRAW, 700, .picture_only = true, .wrong = 16, .object = 2, .x = 240, .y = 40},
        {GR_STEP_DRAW, 2000, .depth_only = true, .object = 3, .x = 64, .y = 124},
        {GR_STEP_BLIT, DRAWS, .wrong = (uint64_t)SIDE * SIDE, .object = 1, .y = 184, .x = 224},
        {GR_STEP_DISPATCH, DRAWS, .object = 4, .x = 2},
    };
    record("cells.grc", DRAWS);
    gr_verify_desc desc = {"cells.grc", .ranges = open_context(GR_SINK_RANGE), .subject = open_context(GR_SINK_CPU),
                           .alter = make_mistake};
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        mistake m = mistakes[i];
        gr_verification r;
        gr_error error;
        desc.user = &m, desc.picture_only = m.picture_only;
        cr_assert_eq(gr_verify(&desc, &r, &error), GR_OK, "%s", error.message);
        const gr_wrong_texel *t = &r.first.texel;
        cr_expect(r.passed == !m.kind && r.picture.wrong == m.wrong && r.first.kind == m.kind &&
                      r.first.draw_index == m.draw && t->object == m.object && t->x == m.x && t->y == m.y,
                  "row %zu: %d wrong; step %d at draw %u; object %u at %u %u", i, (int)r.picture.wrong, r.first.kind,
                  r.first.draw_index, t->object, t->x, t->y);
    }
    gr_context_destroy(desc.ranges);
    gr_context_destroy(desc.subject);
}

static void write_image(const char *path, bool flipped, uint8_t red, uint8_t alpha) {
    static uint8_t pixels[SIDE][SIDE][4];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            memcpy(pixels[flipped ? SIDE - 1 - y : y][x],
                   x < 8 && y < 4 ? (uint8_t[]){red, 102, 153, alpha} : (uint8_t[]){0, 0, 0, 255}, 4);
    cr_assert_eq(gr_image_write_png(&(gr_image){SIDE, SIDE, GR_FORMAT_RGBA8, 0, pixels}, path, NULL), GR_OK);
}

Test(verify, the_command) {
    expect("mkdir in shots", 0, "");
    record("in/a.grc", 2);
    record("in/b.grc", 2);
    write_image("shots/a.png", false, 51, 204);
    write_image("shots/b.png", false, 54, 204);
    write_image("flipped.png", true, 51, 255);
    static const struct {
        const char *line;
        int status;
        const char *text;
    } lines[] = {
        {"$G verify in/a.grc --sink cpu", 0, "exact=65536 allowed=0 wrong=0"},
        {"$G verify in/a.grc --image shots/a.png --json", 0, "\"percent_unbounded\": 0"},
        {"$G verify in/b.grc --image shots/b.png -o map.png", 1, "actual=54,102,153,204"},
        {"test -s map.png && $G verify in/b.grc --image shots/b.png", 1, "event=blit before_draw=2"},
        {"$G verify in/a.grc --image flipped.png --ignore-alpha", 1, "wrong=64"},
        {"$G verify in/a.grc --image flipped.png --flip", 1, "wrong=32"},
        {"$G verify in/a.grc --image flipped.png --flip --ignore-alpha", 0, "status=passed"},
        {"head -c 262144 /dev/zero >0.raw && $G verify in/a.grc --image 0.raw --ignore-alpha", 1, "wrong=32"},
        {"$G verify in --image shots --junit j.xml --report r", 1, "1 passed, 1 wrong, 0 refused"},
        {"cat j.xml && test -s r/map/b.png && grep -q 'goldrast verify' r/index.html", 0, "failures=\"1\""},
        {"$G verify in --image shots --shard 1/2 --json", 0, "\"passed\": 1, \"wrong\": 0"},
        {"$G verify in --image . --filter b", 2, "there is no .png"},
        {"$G verify \"$TOP\"/examples/sh/sh_crate.shscene --sink cpu", 0, "wrong=0"},
        {"$G verify in/a.grc --image \"$TOP\"/ref_images/sh_crate.png", 2, "but the image is 240x180"},
        {"$G verify in/a.grc --sink cpu --frame 1", 2, "there is no frame 1"},
        {"$G verify in/a.grc", 2, "either --sink"},
        {"$G verify in/a.grc --sink range", 2, "use cpu, vulkan or metal"},
    };
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) expect(lines[i].line, lines[i].status, lines[i].text);
}

Test(verify, shapes_take_the_options_of_render) {
#define JET " jet --game s --size 64 --view 90,0 "
    expect("cp -R \"$TOP/tests/sh/samples\" s && chmod -R u+w s && mkdir in && cp s/files/JET.SH in", 0, "");
    record("a.grc", 1);
    expect("$G render" JET "--set plgeardown=1 -o JET.png", 0, "");
    expect("$G verify" JET "--set plgeardown=1 --image JET.png", 0, "exact=4096 allowed=0 wrong=0");
    expect("$G verify" JET "--image JET.png", 1, "status=wrong");
    expect("$G verify in --game s --size 64 --view 90,0 --set plgeardown=1 --image .", 0, "1 passed, 0 wrong");
    expect("$G render" JET "--turntable 4 --frame 1 -o turned.png", 0, "");
    expect("$G verify" JET "--turntable 4 --frame 1 --image turned.png", 0, "exact=4096");
    expect("$G verify" JET "--set frame=one --sink cpu", 2, "is not NAME=VALUE");
    expect("$G verify f16 --game s --sink cpu", 2, "no f16.SH");
    expect("$G verify a.grc --game s --sink cpu", 2, "takes none of their options");
}
