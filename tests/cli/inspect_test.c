/* render, info and pixel, on a capture whose every value is known by construction. */
#include "sandbox.h"

#include <criterion/criterion.h>
#include <goldrast/capture.h>
#include <goldrast/image.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 8, FRAMES = 2 };

static const char *output;
static gr_hash live[FRAMES];

/* Runs a line of shell in the folder, with `goldrast` as the built command. */
static void run(const char *line, int status) {
    char script[1024];
    snprintf(script, sizeof script, "goldrast() { \"$G\" \"$@\"; }; %s 2>&1", line);
    output = shell_output(script, status);
}

static void has(const char *text) { cr_expect_not_null(strstr(output, text), "\"%s\" is not in:\n%s", text, output); }
static void lacks(const char *text) { cr_expect_null(strstr(output, text), "\"%s\" is in:\n%s", text, output); }

#define CALL(call) cr_assert_eq(call, GR_OK, "%s", gr_context_message(context))

/* Fills the columns left of `width`, and counts in the stencil buffer where it passes. */
static void draw_band(gr_context *context, gr_draw_desc desc, uint32_t width, float z, gr_color color) {
    const float corners[3][3] = {{-1, -1, z}, {3, -1, z}, {-1, 3, z}};
    desc.count = 3;
    desc.streams = &(gr_vertex_stream){.source = {.data = corners, .size = sizeof corners}, .stride = sizeof *corners};
    desc.attributes = &(gr_vertex_attribute){.components = 3};
    desc.fragment.uniforms = &(gr_uniform_block){&color, sizeof color};
    desc.stream_count = desc.attribute_count = desc.fragment.uniform_count = 1;
    desc.scissor = &(gr_rect){0, 0, width, SIDE};
    desc.depth = (gr_depth_state){.compare = GR_COMPARE_LESS, .write = true};
    desc.stencil.front = (gr_stencil_face){.compare = GR_COMPARE_ALWAYS, .pass = GR_STENCIL_INCREMENT_CLAMP};
    CALL(gr_draw(context, &desc));
}

/* Over black and then blue: red at depth 0.5 in columns 0-3, green at 0.25 in 0-1, and white at 0.75 in 0-5. */
static void record(void) {
    sandbox_enter();
    gr_context *context = NULL;
    CALL(gr_context_create(NULL, &context, NULL));
    CALL(gr_capture_start(context, &(gr_capture_desc){.path = "bands.grc"}));
    gr_draw_desc desc = {0};
    gr_texture *screen = &desc.framebuffer.color[0].texture;
    gr_texture_desc texture = {.width = SIDE, .height = SIDE, .label = "screen"};
    CALL(gr_texture_create(context, &texture, screen));
    texture.format = GR_FORMAT_D32F_S8X24;
    texture.label = "the \"depth\"";
    CALL(gr_texture_create(context, &texture, &desc.framebuffer.depth.texture));
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    for (uint32_t i = 0; i < 4; i++) gr_ir_output(ir, i, gr_ir_uniform(ir, 0, i));
    CALL(gr_shader_create(context, &(gr_shader_desc){.ir = ir, .label = "flat"}, &desc.fragment.shader));
    gr_ir_destroy(ir);
    gr_texture front;
    CALL(gr_texture_create(context, &(gr_texture_desc){.width = SIDE, .height = SIDE, .label = "front"}, &front));
    for (int frame = 0; frame < FRAMES; frame++) {
        CALL(gr_clear(context, &(gr_clear_desc){desc.framebuffer, .color = {{0, 0, (float)frame, 1}}, .depth = 1}));
        draw_band(context, desc, 4, 0.5f, (gr_color){{1, 0, 0, 1}});
        draw_band(context, desc, 2, 0.25f, (gr_color){{0, 1, 0, 1}});
        draw_band(context, desc, 6, 0.75f, (gr_color){{1, 1, 1, 1}});
        gr_clear_desc corner = {
            .framebuffer.depth = desc.framebuffer.depth, .rect = &(gr_rect){7, 7, 1, 1}, .depth = 1};
        CALL(gr_clear(context, &corner));
        uint32_t pixels[SIDE * SIDE];
        CALL(gr_texture_read(context, &(gr_region){.texture = *screen}, pixels, (gr_pitch){0}));
        CALL(gr_image_hash(&(gr_image){SIDE, SIDE, .pixels = pixels}, &live[frame], NULL));
        /* The second frame is presented as Direct3D 9 does it, by way of a copy. */
        if (frame) CALL(gr_blit(context, &(gr_blit_desc){.source.texture = *screen, .destination.texture = front}));
        CALL(gr_present(context, frame ? front : *screen));
    }
    /* This belongs to no frame, and must not show. */
    CALL(gr_clear(context, &(gr_clear_desc){.framebuffer = desc.framebuffer}));
    gr_context_destroy(context);
}

TestSuite(inspect, .init = record, .fini = sandbox_leave);

/* The colours of columns 0, 2, 4 and 6, as 0xRRGGBB. */
static void expect_bands(const char *name, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    cr_assert(png_image_begin_read_from_file(&image, name) && image.width == SIDE && image.height == SIDE, "%s", name);
    uint8_t rgb[SIDE * SIDE][3];
    image.format = PNG_FORMAT_RGB;
    cr_assert(png_image_finish_read(&image, NULL, rgb, 0, NULL));
    const uint32_t bands[] = {a, b, c, d};
    for (int i = 0; i < SIDE * SIDE; i++) {
        uint32_t color = (uint32_t)(rgb[i][0] << 16 | rgb[i][1] << 8 | rgb[i][2]);
        cr_assert_eq(color, bands[i % SIDE / 2], "%s: pixel %d is %06x", name, i, color);
    }
}

Test(inspect, render_gives_the_live_frames) {
    run("goldrast render bands.grc -o last.png", 0);
    has(live[1].text);
    expect_bands("last.png", 0x00ff00, 0xff0000, 0xffffff, 0x0000ff);
    run("goldrast render bands.grc --frame 0 --json", 0);
    has(live[0].text);
    run("goldrast render bands.grc --all-frames -o all.png", 0);
    has(live[0].text);
    has(live[1].text);
    expect_bands("all-000000.png", 0x00ff00, 0xff0000, 0xffffff, 0);
    expect_bands("all-000001.png", 0x00ff00, 0xff0000, 0xffffff, 0x0000ff);
}

Test(inspect, render_stops_after_a_draw) {
    run("goldrast render bands.grc --draw 0 -o a.png && goldrast render bands.grc --frame 0 --draw 1 -o b.png", 0);
    expect_bands("a.png", 0xff0000, 0xff0000, 0x0000ff, 0x0000ff);
    expect_bands("b.png", 0x00ff00, 0xff0000, 0, 0);
}

Test(inspect, render_stretches_depth_and_stencil) {
    run("goldrast render bands.grc --depth -o z.png && goldrast render bands.grc --stencil -o s.png", 0);
    expect_bands("z.png", 0, 0x686868, 0xcfcfcf, 0xffffff);
    expect_bands("s.png", 0xffffff, 0x808080, 0x808080, 0);
}

Test(inspect, errors_name_the_range_or_the_file) {
    static const char *const cases[][2] = {
        {"goldrast render bands.grc --frame 2", "bands.grc: there is no frame 2; use 0 to 1"},
        {"goldrast render bands.grc --draw 3", "frame 1 has no draw 3; use 0 to 2"},
        {"goldrast render bands.grc --all-frames --draw 0", "--all-frames"},
        {"goldrast render missing.grc", "missing.grc"},
        {"goldrast info bands.grc --frame 9", "use 0 to 1"},
        {"echo 'this is not a capture, but only some text' >bad.grc; goldrast info bad.grc", "bad.grc"},
        {"goldrast pixel bands.grc 8 0", "use X from 0 to 7 and Y from 0 to 7"},
        {"goldrast pixel bands.grc 0 y", "\"y\""},
        {"goldrast pixel bands.grc 0 0 --target 3", "object 3 is not a texture"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        run(cases[i][0], 2);
        has(cases[i][1]);
    }
}

Test(inspect, info_lists_what_was_recorded) {
    run("goldrast info bands.grc", 0);
    has("frame_count=2 unfinished=false");
    has("frame=1 texture=4 format=bgra8 width=8 height=8 blits=1 clears=2 draws=3");
    run("goldrast info bands.grc --draw 1", 0);
    has("command=draw frame=1 draw=1 count=3\n");
    has("fragment.uniforms[0]: size=16\n    word=0 floats=0,1,0,1\n");
    has("scissor: x=0 y=0 width=2 height=8\n");
    has("depth: compare=less write=true\n");
    has("stencil.front: compare=always pass=increment_clamp\n");
    lacks("draw=0");
    lacks("viewport");
    lacks("raster:");
    run("goldrast info bands.grc --resources --shaders --json", 0);
    has("{\"object\": 2, \"type\": \"texture\", \"label\": \"the \\\"depth\\\"\"");
    has("\"stage\": \"fragment\", \"hash\": \"c8ec9172c9a7b08e\", \"code\": \"");
    has("uniform");
}

Test(inspect, pixel_tells_each_fragment_of_the_frame) {
    run("goldrast pixel bands.grc 2 5", 0);
    cr_expect_str_eq(output,
                     "frame=1 x=2 y=5 target=4 label=\"front\" format=bgra8\n"
                     "event=clear before_draw=0 target=1\n"
                     "  before: color=1,0,0,1 depth=0.5 stencil=1\n"
                     "  after: color=0,0,1,1 depth=1 stencil=0\n"
                     "event=fragment draw=0 target=1 passed=true facing=front depth=0.5 output=1,0,0,1\n"
                     "  before: color=0,0,1,1 depth=1 stencil=0\n"
                     "  after: color=1,0,0,1 depth=0.5 stencil=1\n"
                     "event=fragment draw=2 target=1 passed=false rejected_by=depth_test facing=front depth=0.75 "
                     "output=1,1,1,1\n"
                     "  before: color=1,0,0,1 depth=0.5 stencil=1\n"
                     "  after: color=1,0,0,1 depth=0.5 stencil=1\n"
                     "event=blit before_draw=3 target=4 source=1\n");
    run("goldrast pixel bands.grc 7 0 --frame 0 --json", 0);
    has("\"after\": {\"color\": [0, 0, 0, 1], \"depth\": 1, \"stencil\": 0}}]}\n");
    lacks("fragment");
    run("goldrast pixel bands.grc 7 7", 0);
    has("event=clear before_draw=3 target=2\n  before: depth=1 stencil=0\n");
}
