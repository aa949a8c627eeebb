/* Fuzzes the reader and replay of captures. An input that starts as a capture does is taken as a whole file. Any other
 * is taken as the stream of records and wrapped in good chunks, so that changes get past checksums and compression. */
#include "capture/chunks.h"
#include "harness.h"

#include <stdlib.h>

/* Work that is valid but slow is cut down, since the fuzzer needs many runs. */
enum { MOST_STEPS = 200, MOST_TEXELS = 1 << 18, MOST_BYTES = 1 << 20, MOST_SIDE = 16, MOST_VERTICES = 24 };

static void write_capture(const char *path, const uint8_t *data, size_t size) {
    if (size >= 4 && memcmp(data, GR_CAPTURE_MAGIC, 4) == 0) {
        write_file(path, data, size);
        return;
    }
    (void)remove(path);
    gr_chunks out = {0};
    gr_chunks_create(&out, path, 0);
    gr_chunks_put(&out, data, size);
    gr_chunks_flush(&out);
    gr_chunks_close(&out);
    if (!gr_chunks_ok(&out)) abort();
}

/* Sizes past the limits go through, since they must be refused. */
static bool is_large(const gr_step *step) {
    const gr_texture_desc *t = &step->texture;
    if (step->buffer.size > MOST_BYTES && step->buffer.size <= INT32_MAX) return true;
    if (t->width > GR_MAX_SIZE || t->height > GR_MAX_SIZE || t->depth > GR_MAX_DEPTH) return false;
    return (uint64_t)t->width * t->height * gr_max_u32(t->depth, 1) > MOST_TEXELS;
}

static void cut_down(gr_framebuffer *framebuffer) {
    if (!framebuffer->width || framebuffer->width > MOST_SIDE) framebuffer->width = MOST_SIDE;
    if (!framebuffer->height || framebuffer->height > MOST_SIDE) framebuffer->height = MOST_SIDE;
}

static void play(gr_replay *replay) {
    gr_step *step = NULL;
    for (int i = 0; i < MOST_STEPS && gr_replay_next(replay, &step) == GR_OK && step->kind != GR_STEP_END; i++) {
        const char *text = NULL;
        if (step->kind == GR_STEP_CREATE_SHADER && i % 8 == 0 && gr_replay_disassemble(replay, &text) != GR_OK) abort();
        cut_down(&step->draw.framebuffer);
        cut_down(&step->clear.framebuffer);
        step->draw.count = gr_min_u32(step->draw.count, MOST_VERTICES);
        step->draw.instance_count = gr_min_u32(step->draw.instance_count, 2);
        for (int axis = 0; axis < 3; axis++) step->dispatch.groups[axis] = axis ? 1 : 2;
        if (!is_large(step)) (void)gr_replay_run(replay);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    scratch_path path = scratch("input.grc");
    write_capture(path.text, data, size);
    gr_context *context = NULL;
    gr_replay *replay = NULL;
    if (gr_context_create(&(gr_context_desc){.threads = 1, .isa = GR_ISA_SCALAR}, &context, NULL) != GR_OK) abort();
    if (gr_replay_open(context, path.text, &replay) == GR_OK) play(replay);
    gr_replay_close(replay);
    gr_context_destroy(context);
    return 0;
}
