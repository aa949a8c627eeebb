/* Frame dumps, the frame limit, limited captures and scopes, on a program whose every value is known. */
#include "sandbox.h"

#include <criterion/criterion.h>
#include <goldrast/goldrast.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIDE = 8, ONE = 1 << 16 };

TestSuite(limits, .init = sandbox_enter, .fini = sandbox_leave);

static void says(const char *line, const char *text) { expect(line, ANY_STATUS, text); }

#define CALL(call) cr_assert_eq(call, GR_OK, "%s", gr_context_message(context))

static void fill(gr_context *context, gr_texture target, uint8_t color, int32_t width, int64_t key) {
    const gr_corner corners[] = {{0}, {.x = width * ONE}, {.x = width * ONE, .y = SIDE * ONE}, {.y = SIDE * ONE}};
    CALL(gr_draw_polygons(context, &(gr_polygons_desc){.target.texture = target,
                                                       .polygons = &(gr_polygon){.corner_count = 4, .color = color},
                                                       .corners = corners,
                                                       .polygon_count = 1,
                                                       .corner_count = 4,
                                                       .sorted = true,
                                                       .sort_key = key}));
}

/* Draw 0 has indices and a fixed transform that doubles x. Draws 1 and 2 are sorted, and 1 must end up on top. */
static void draw_frame(gr_context *context, gr_texture target, gr_texture picture) {
    const float points[][3] = {{9, 9, 9}, {0.25f, 0, 0}, {0, 0.5f, 0}, {-0.5f, 0, 1}};
    const uint16_t indices[] = {7, 2, 0, 1};
    const gr_fixed_transform twice = {.matrix = {{2 * ONE}, {0, ONE}, {0, 0, ONE}, {0, 0, 0, ONE}}};
    uint8_t colors[GR_PALETTE_BYTES], pixels[SIDE * SIDE];
    for (size_t i = 0; i < sizeof colors; i++) colors[i] = (uint8_t)(i * 21);
    CALL(gr_scope_begin(context, "world"));
    CALL(gr_draw(context,
                 &(gr_draw_desc){.framebuffer = {.width = SIDE, .height = SIDE},
                                 .first = 1,
                                 .count = 3,
                                 .base_vertex = 1,
                                 .index_type = GR_INDEX_U16,
                                 .indices = {.data = indices, .size = sizeof indices},
                                 .streams = &(gr_vertex_stream){.source = {.data = points, .size = sizeof points},
                                                                .stride = sizeof *points},
                                 .attributes = &(gr_vertex_attribute){.components = 3},
                                 .stream_count = 1,
                                 .attribute_count = 1,
                                 .fixed_transform = &twice}));
    CALL(gr_scope_begin(context, "jet"));
    fill(context, target, 1, 4, 1);
    CALL(gr_scope_end(context));
    CALL(gr_scope_end(context));
    fill(context, target, 2, SIDE, 2);
    CALL(gr_apply_palette(context, &(gr_palette_desc){.indices = target, .picture = picture, .colors = colors}));
    CALL(gr_present(context, picture));
    CALL(gr_texture_read(context, &(gr_region){.texture = target}, pixels, (gr_pitch){0}));
    cr_expect(pixels[SIDE + 1] == 1 && pixels[SIDE + 6] == 2, "a scope ended the sorted run");
}

static void play(gr_context_desc desc, gr_capture_desc capture, uint32_t frames) {
    gr_context *context = NULL;
    gr_texture target, picture;
    desc.threads = 1;
    cr_assert_eq(gr_context_create(&desc, &context, NULL), GR_OK);
    if (capture.path) CALL(gr_capture_start(context, &capture));
    gr_texture_desc texture = {.width = SIDE, .height = SIDE};
    CALL(gr_texture_create(context, &texture, &picture));
    texture.format = GR_FORMAT_R8_UINT;
    CALL(gr_texture_create(context, &texture, &target));
    while (frames--) draw_frame(context, target, picture);
    cr_expect_eq(gr_scope_end(context), GR_ERR_INVALID);
    gr_context_destroy(context);
}

Test(limits, captures_and_scopes) {
    play((gr_context_desc){.frames_dir = "live"}, (gr_capture_desc){.path = "all.grc"}, 2);
    play((gr_context_desc){0}, (gr_capture_desc){.path = "jet.grc", .scope = "jet"}, 2);
    play((gr_context_desc){0}, (gr_capture_desc){.path = "one.grc", .first_draw = 1, .draw_count = 1}, 2);
    play((gr_context_desc){0}, (gr_capture_desc){.path = "cut.grc", .max_bytes = 4096}, 100);
    play((gr_context_desc){0}, (gr_capture_desc){.path = "tiny.grc", .max_bytes = 1024}, 1);
    static const char *const rows[][2] = {
        {"cmp jet.grc one.grc && echo same", "same"},
        {"$G info jet.grc", "draws=1 dispatches=0 draws_left_out=2"},
        {"$G info jet.grc --draws", "draw=0 program_draw=1 scope=\"world/jet\""},
        {"$G info all.grc --scopes", "scope=\"world/jet\" frame=1 first_draw=1 draws=1"},
        {"$G info all.grc --scope world",
         "vertex=3 clip=-1,0,1,1\n  vertex=1 clip=0.5,0,0,1\n  vertex=2 clip=0,0.5,0,1"},
        {"$G info all.grc --scope jet --json", "{\"polygon\": 0, \"screen\": [4, 8]}"},
        {"$G info all.grc --scope jet | grep -c command=", "1\n"},
        {"$G info all.grc --scope je", "no draw in the scope \"je\""},
        {"$G render all.grc --scope et --all-frames", "no draw is in the scope \"et\""},
        {"a=$($G render all.grc --scope jet) && [ $a = $($G render jet.grc) -a $a != $($G render all.grc) ] && echo "
         "yes",
         "yes"},
        {"[ $(wc -c <cut.grc) -le 4096 -a $(wc -c <cut.grc) -gt 2048 ] && $G info cut.grc", "cut_by_byte_budget=true"},
        {"$G render cut.grc -o cut.png && cmp cut.png live/frame-000001.png && echo same", "same"},
        {"$G render tiny.grc", "its byte budget ran out"},
        /* The stored sample is all.grc, as the first writer of scopes made it. */
        {"$G render $TOP/tests/capture/scopes.grc -o old.png && cmp old.png live/frame-000001.png && echo same",
         "same"},
        {"$G info $TOP/tests/capture/scopes.grc --scope world/jet",
         "command=draw_polygons frame=1 draw=1 scope=\"world/jet\""},
        {"$G run --capture c --capture-draws 3-1 -- true", "--capture-draws is \"3-1\""},
        {"$G run --capture c --capture-shader abc -- true", "--capture-shader is \"abc\""},
        {"$G run --capture c --capture-bytes 1T -- true", "--capture-bytes is \"1T\""},
        {"$G run --frames-every 2 -- true", "--frames-every needs --frames"},
        {"$G run --frame-limit 0 -- true", "--frame-limit is \"0\""},
        {"$G run --frame-limit 7 --capture c --capture-bytes 2M -- env | grep _BYTES", "GOLDRAST_CAPTURE_BYTES=2M"},
        {"GOLDRAST_FRAMES_EVERY=x $G cpu", "GOLDRAST_FRAMES_EVERY is \"x\""},
        {"GOLDRAST_FRAME_LIMIT=1 $G render all.grc --all-frames | wc -l", "2"},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) says(rows[i][0], rows[i][1]);
}

static void count_call(void *user) { ++*(int *)user; }

static int status_at_limit(const char *frames_dir) {
    pid_t child = fork();
    if (!child) {
        if (freopen("errors", "w", stderr))
            play((gr_context_desc){.frames_dir = frames_dir, .frame_limit = 1}, (gr_capture_desc){.path = "exit.grc"},
                 3);
        _exit(9);
    }
    int status = 0;
    return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

Test(limits, frames) {
    int calls = 0;
    play(
        (gr_context_desc){
            .frames_dir = "f", .frames_every = 2, .frame_limit = 5, .on_frame_limit = count_call, .user = &calls},
        (gr_capture_desc){.path = "five.grc"}, 8);
    cr_expect_eq(calls, 1);
    says("echo $(ls f) end", "frame-000000.png frame-000002.png frame-000004.png end");
    says("$G info five.grc", "frame_count=5 unfinished=false");
    cr_expect_eq(status_at_limit("g"), 0);
    says("ls g && $G info exit.grc", "frame_count=1 unfinished=false");
    cr_expect_eq(status_at_limit("no/such"), 2);
    says("cat errors", "cannot make the folder");
}
