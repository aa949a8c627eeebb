/* The command refuses input past the limits of docs/limits.md, by name, with little memory and time. */
#include "capture/chunks.h"
#include "sandbox.h"
#include "support/confine.h"

#include <criterion/criterion.h>
#include <goldrast/goldrast.h>

static void enter(void) {
    sandbox_enter();
    expect("cp \"$TOP\"/tests/sh/samples/files/* . && chmod u+w *", 0, "");
}

TestSuite(past_limits, .init = enter, .fini = sandbox_leave);

/* Runs the line `prepare`, and then the command with `arguments`. */
static void expect_confined(const char *prepare, const char *arguments, int status, const char *text) {
    char line[900];
    snprintf(line, sizeof line, "%s && export GOLDRAST_THREADS=2 && " CONFINED_COMMAND "\"$G\" %s", prepare, arguments);
    expect(line, status, text);
}

typedef struct refusal {
    const char *prepare, *arguments, *text;
} refusal;

static void expect_refusals(const refusal *rows, size_t count) {
    for (size_t i = 0; i < count; i++) expect_confined(rows[i].prepare, rows[i].arguments, 2, rows[i].text);
}

/* Files that take no room on the disk, and bytes changed in place. */
#define GROW(file, bytes) "dd if=/dev/null of=" file " bs=1 seek=$((" bytes ")) 2>/dev/null"
#define PATCH(file, at, bytes) "printf '" bytes "' | dd of=" file " bs=1 seek=$((" at ")) conv=notrunc 2>/dev/null"

#define BMP(size) "printf 'BM\\0\\0\\0\\0\\0\\0\\0\\0\\66\\0\\0\\0\\50\\0\\0\\0" size "\\1\\0\\40\\0' >a.bmp && "
#define TGA(size) "printf '\\0\\0\\12\\0\\0\\0\\0\\0\\0\\0\\0\\0" size "\\40\\0' >a.tga"
/* The header of a grey image, and the start of its data. */
#define PNG(size, checksum)                                                                                            \
    "printf '\\211PNG\\r\\n\\32\\n\\0\\0\\0\\15IHDR" size "\\10\\0\\0\\0\\0" checksum "\\0\\0\\0\\1IDAT' >a.png"

Test(past_limits, images) {
    static const refusal rows[] = {
        {BMP("\\1\\100\\0\\0\\1\\0\\0\\0") GROW("a.bmp", "70000"), "diff a.bmp a.bmp",
         "16385x1; it must be 1 to 16384"},
        {BMP("\\377\\377\\377\\177\\0\\0\\0\\200") GROW("a.bmp", "99"), "diff a.bmp a.bmp", "1 to 16384"},
        {BMP("\\0\\100\\0\\0\\0\\100\\0\\0") GROW("a.bmp", "99"), "diff a.bmp a.bmp", "truncated in the pixels"},
        {TGA("\\1\\0\\1\\100"), "diff a.tga a.tga", "1x16385; it must be 1 to 16384"},
        {TGA("\\0\\100\\0\\100"), "diff a.tga a.tga", "truncated in the pixels"},
        {PNG("\\0\\0\\100\\1\\0\\0\\0\\1", "\\354\\66\\202\\272"), "diff a.png a.png",
         "16385x1; it must be 1 to 16384"},
        {PNG("\\0\\0\\100\\0\\0\\0\\100\\0", "\\214\\243\\117\\130"), "diff a.png a.png", "truncated in the pixels"},
        {"echo >a.raw", "diff a.raw a.raw --size 16385x1", "1 to 16384"},
        {"echo >a.raw", "diff a.raw a.raw --size 16384x16384", "pixels take 1073741824"},
    };
    expect_refusals(rows, GR_COUNT_OF(rows));
}

/* In CRATE.SH, the size of CODE is at 0x180, and the first record at 0x20e. */
#define SHAPE(at, bytes) "cp CRATE.SH X.SH && " PATCH("X.SH", at, bytes)

Test(past_limits, shapes) {
    static const refusal rows[] = {
        {SHAPE("0x180", "\\1\\0\\0\\1") " && " GROW("X.SH", "17 << 20"), "render X.SH", "the limit is 16777216"},
        {SHAPE("0x180", "\\377\\377\\377\\377"), "render X.SH", "has 4294967295 bytes"},
        {"cp CRATE.SH X.SH && " GROW("X.SH", "64 << 20"), "render X.SH", "64 MiB or more"},
        {SHAPE("0x20e", "\\110\\0\\374\\377"), "render X.SH", "still running after 4194304 bytes"},
        {SHAPE("0x20e", "\\22\\0\\374\\377"), "render X.SH", "more than 1024 calls"},
        {SHAPE("0x20e", "\\360\\0\\353\\376"), "render X.SH", "the limit of 262144 steps"},
        {"true", "render CRATE.SH --size 16385x1", "from 1 to 16384"},
        {"true", "render CRATE.SH --turntable 3601", "from 1 to 3600"},
        {"rm X.SH", "render . --size 8193 --columns 2", "16384 is the most"},
    };
    expect_refusals(rows, GR_COUNT_OF(rows));
}

#define REPEAT(count, text) "awk 'BEGIN { while (i++ < " count ") printf \"" text "\" }'"
#define SCENE(lines) "{ echo 'goldrast scene 1'; " lines "; } >a.shscene"
#define LIST(lines)                                                                                                    \
    "mkdir -p in && cp CRATE.SH in && { echo '# goldrast goldens 1, rules 1'; " lines "; } >in/hashes.txt"

Test(past_limits, text_files) {
    static const refusal rows[] = {
        {SCENE(REPEAT("65537", "object CRATE\\n")), "render a.shscene",
         ":65538: object: too many objects; the most is 65536"},
        {SCENE("printf 'object CRATE'; " REPEAT("2049", " frame=1")), "render a.shscene",
         ":2: frame: too many inputs; the most is 2048"},
        {SCENE(REPEAT("257", "game .\\n")), "render a.shscene",
         ":258: game: too many folders and archives; the most is 256"},
        {SCENE("echo size 16385"), "render a.shscene", ":2: size: \"16385\" does not fit"},
        {SCENE("echo object CRATE at=0,4000001,0"), "render a.shscene", "within 4000000"},
        {GROW("a.shscene", "3 << 30"), "render a.shscene", "64 MiB or more"},
        {LIST("printf '%032d  %01025d' 0 0"), "bless in", "hashes.txt:2: the name is longer than 1024 bytes"},
        {GROW("in/hashes.txt", "(64 << 20) + 1"), "check in", "at most 64 MiB"},
    };
    expect_refusals(rows, GR_COUNT_OF(rows));
}

/* Records as docs/captures.md gives them: keys and values, which end at a 0. */
#define TEXTURE(width, height, depth, kind) GR_STEP_CREATE_TEXTURE, 1, 1, 3, width, 4, height, 5, depth, 6, kind, 0
#define DRAW(count, instances) TEXTURE(64, 64, 1, 0), GR_STEP_DRAW, 1, 1, 1, 1, 0, 0, 4, count, 7, instances, 0
#define DISPATCH(x, y, z) GR_STEP_DISPATCH, 2, x, 2 + 64, y, 2 + 128, z, 0

Test(past_limits, captures) {
    static const struct {
        uint64_t numbers[28];
        const char *text;
    } rows[] = {
        {{TEXTURE(16385, 1, 1, 0)}, "the most is 16384x16384x2048"},
        {{TEXTURE(1, 1, 2049, GR_TEXTURE_VOLUME)}, "the most is 16384x16384x2048"},
        {{TEXTURE(16384, 16384, 2048, GR_TEXTURE_VOLUME)}, "must be under 2 GiB"},
        {{GR_STEP_CREATE_BUFFER, 1, 1, 3, 1u << 31, 0}, "use 1 to 2147483647"},
        {{GR_STEP_CREATE_BUFFER, 1, 1, 4, INT32_MAX}, "truncated"},
        {{GR_STEP_CREATE_QUERY, 1, (1 << 22) + 1}, "the most is 4194304"},
        {{DRAW(3, (1 << 24) + 1)}, "16777217 instances; the most is 16777216"},
        {{DRAW(3 * ((1u << 28) + 1), 1)}, "268435457 primitives; the most is 268435456"},
        {{DRAW(UINT32_MAX, UINT32_MAX)}, "instances; the most is 16777216"},
        {{DISPATCH(65536, 1, 1)}, "use 0 to 65535"},
        {{DISPATCH(65535, 65535, 65535)}, "groups; the most is 16777216"},
    };
    for (size_t i = 0; i < GR_COUNT_OF(rows); i++) {
        gr_chunks out = {0};
        gr_chunks_create(&out, "a.grc", 0);
        for (size_t j = 0; j < GR_COUNT_OF(rows->numbers); j++) gr_chunks_put_number(&out, rows[i].numbers[j]);
        gr_chunks_flush(&out);
        gr_chunks_close(&out);
        expect_confined("true", "render a.grc", 2, rows[i].text);
    }
}

/* The work is large, so only stopping at the first failure is quick. */
static void record_endless_loop(gr_stage stage) {
    static const float corners[3][4] = {{-1, -1, 0, 1}, {3, -1, 0, 1}, {-1, 3, 0, 1}};
    gr_ir *ir = gr_ir_create(stage);
    gr_variable sum = gr_ir_variable(ir);
    gr_ir_loop(ir);
    gr_ir_store(ir, sum, gr_ir_op2(ir, GR_OP_ADD, gr_ir_load(ir, sum), gr_ir_input(ir, 0)));
    gr_ir_end_loop(ir);
    gr_ir_output(ir, 0, gr_ir_load(ir, sum));

    gr_context *context = NULL;
    gr_texture target;
    gr_stage_desc shader = {0};
    cr_assert_eq(gr_context_create(&(gr_context_desc){.threads = 1}, &context, NULL), GR_OK);
    cr_assert_eq(gr_capture_start(context, &(gr_capture_desc){.path = "a.grc"}), GR_OK);
    cr_assert_eq(gr_texture_create(context, &(gr_texture_desc){.width = 1024, .height = 1024}, &target), GR_OK);
    cr_assert_eq(gr_shader_create(context, &(gr_shader_desc){.ir = ir}, &shader.shader), GR_OK);
    gr_vertex_stream stream = {.source = {.data = corners, .size = sizeof corners}, .stride = sizeof *corners};
    gr_draw_desc draw = {.count = 3, .streams = &stream, .stream_count = 1, .attribute_count = 1};
    draw.attributes = &(gr_vertex_attribute){.components = 4};
    draw.instance_count = stage == GR_STAGE_VERTEX ? 1 << 20 : 1;
    draw.framebuffer.color[0].texture = target;
    *(stage == GR_STAGE_VERTEX ? &draw.vertex : &draw.fragment) = shader;
    cr_assert_eq(gr_draw(context, &draw), GR_OK);
    cr_expect_eq(gr_present(context, target), GR_ERR_LIMIT);
    gr_context_destroy(context);
    gr_ir_destroy(ir);
}

Test(past_limits, endless_shaders) {
    for (gr_stage stage = GR_STAGE_VERTEX; stage <= GR_STAGE_FRAGMENT; stage++) {
        record_endless_loop(stage);
        expect_confined("true", "render a.grc", 2, "limit on loop steps, 65536 turns");
    }
}

#if CAN_CONFINE_MEMORY
Test(past_limits, input_within_the_limits_that_memory_cannot_hold) {
    static const refusal rows[] = {
        {"true", "render CRATE.SH --size 16384", "out of memory"},
        {TGA("\\0\\100\\0\\100") " && " GROW("a.tga", "9 << 20"), "diff a.tga a.tga", "out of memory"},
    };
    expect_refusals(rows, GR_COUNT_OF(rows));
}
#endif
