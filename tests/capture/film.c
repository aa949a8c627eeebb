#include "film.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define CALL(call) RIG_ASSERT((call) == GR_OK, "%s", gr_context_message(context))

enum { SIDE = 32 };

static char folder[] = "/tmp/goldrast-capture-XXXXXX";

void enter_folder(void) { cr_assert(mkdtemp(folder) && chdir(folder) == 0); }

void leave_folder(void) {
    DIR *files = opendir(folder);
    if (!files) return;
    for (const struct dirent *entry; (entry = readdir(files));) unlinkat(dirfd(files), entry->d_name, 0);
    closedir(files);
    rmdir(folder);
}

gr_context *new_context(void) {
    gr_context *context = NULL;
    gr_error error;
    RIG_ASSERT(gr_context_create(&(gr_context_desc){.threads = 1}, &context, &error) == GR_OK, "%s", error.message);
    return context;
}

gr_hash hash_texture(gr_context *context, gr_texture texture, const gr_texture_desc *desc) {
    gr_hash hash = {""};
    gr_image image = {desc->width, desc->height, desc->format, 0, NULL};
    image.pixels = malloc(gr_format_row_bytes(desc->format, desc->width) * desc->height);
    gr_region region = {.texture = texture, .box = {.width = desc->width, .height = desc->height}};
    CALL(gr_texture_read(context, &region, image.pixels, (gr_pitch){0}));
    (void)gr_image_hash(&image, &hash, NULL);
    free(image.pixels);
    return hash;
}

/* A texel of slot 1 times a colour in block 1. Slot 0 and block 0 are never named. */
static gr_shader tinting_shader(gr_context *context) {
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    gr_lookup lookup = {.slot = 1};
    gr_value texel[4];
    for (uint32_t i = 0; i < 2; i++) lookup.coord[i] = gr_ir_input(ir, i);
    gr_ir_lookup(ir, &lookup, texel);
    for (uint32_t i = 0; i < 4; i++) gr_ir_output(ir, i, gr_ir_op2(ir, GR_OP_MUL, texel[i], gr_ir_uniform(ir, 1, i)));
    gr_shader shader;
    CALL(gr_shader_create(context, &(gr_shader_desc){.ir = ir, .label = "tint"}, &shader));
    gr_ir_destroy(ir);
    return shader;
}

film film_record(const gr_capture_desc *desc, uint32_t frames) {
    gr_context *context = new_context();
    if (desc) CALL(gr_capture_start(context, desc));
    gr_texture_desc target = {.width = SIDE, .height = SIDE, .samples = 4, .label = "screen"}, depth = target;
    depth.format = GR_FORMAT_D24S8;
    gr_texture_binding textures[2] = {{.texture = {999}}};
    gr_vertex_stream streams[2] = {{.stride = 12}, {.source.size = 1000}};
    float tint[4] = {1, 0.5f, 0.75f, 1};
    gr_uniform_block blocks[2] = {{tint, 1 << 20}, {tint, sizeof tint}};
    gr_draw_desc draw = {.count = 3,
                         .streams = streams,
                         .stream_count = 2,
                         .attributes = &(gr_vertex_attribute){.components = 3},
                         .attribute_count = 1,
                         .fragment = {.shader = tinting_shader(context),
                                      .uniforms = blocks,
                                      .textures = textures,
                                      .uniform_count = 2,
                                      .texture_count = 2},
                         .depth = {.compare = GR_COMPARE_GREATER, .write = true}};
    CALL(gr_texture_create(context, &target, &draw.framebuffer.color[0].texture));
    CALL(gr_texture_create(context, &depth, &draw.framebuffer.depth.texture));
    CALL(gr_texture_create(context, &(gr_texture_desc){4, 4, .format = GR_FORMAT_BC1}, &textures[1].texture));
    CALL(gr_buffer_create(context, &(gr_buffer_desc){.size = 36}, &streams[0].source.buffer));
    rng random = {1};
    film made = {.count = frames};
    for (uint32_t frame = 0; frame < frames; frame++) {
        uint32_t words[9];
        for (int i = 0; i < 9; i++) words[i] = rng_bits(&random);
        float corners[9];
        for (int i = 0; i < 9; i++)
            corners[i] = (float)(words[i] >> 24) / 256 * (i % 3 == 2 ? 1 : 2) - (i % 3 == 2 ? 0 : 1);
        CALL(gr_draw(context, &draw));
        CALL(gr_buffer_write(context, streams[0].source.buffer, 0, sizeof corners, corners));
        CALL(gr_texture_write(context, &(gr_region){.texture = textures[1].texture}, words, (gr_pitch){0}));
        RIG_ASSERT(gr_draw(context, &(gr_draw_desc){0}) == GR_ERR_INVALID, "a draw needs a framebuffer");
        CALL(gr_present(context, draw.framebuffer.color[0].texture));
        made.frames[frame] = hash_texture(context, draw.framebuffer.color[0].texture, &target);
        if (!desc || frame < desc->first_frame) continue;
        uint8_t *bytes = file_read(desc->path);
        memcpy(made.headers[frame], bytes, sizeof made.headers[frame]);
        made.sizes[frame] = file_size(desc->path);
        free(bytes);
    }
    gr_context_destroy(context);
    return made;
}

film film_replay(gr_context *context, const char *path) {
    film seen = {0};
    gr_replay *replay = NULL;
    gr_step *step = NULL;
    gr_status status = gr_replay_open(context, path, &replay);
    while (status == GR_OK && (status = gr_replay_frame(replay, &step)) == GR_OK && step->kind == GR_STEP_PRESENT) {
        seen.frames[step->frame] = hash_texture(context, step->presented, &step->texture);
        seen.count++;
    }
    seen.unfinished = status == GR_OK && step->unfinished;
    gr_replay_close(replay);
    seen.error.status = status;
    (void)snprintf(seen.error.message, sizeof seen.error.message, "%s", gr_context_message(context));
    return seen;
}

size_t file_size(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 ? (size_t)about.st_size : 0;
}

uint8_t *file_read(const char *path) {
    size_t size = file_size(path);
    uint8_t *bytes = calloc(size + 1, 1);
    FILE *file = fopen(path, "rb");
    if (!file || !bytes || fread(bytes, 1, size, file) != size || fclose(file) != 0) abort();
    return bytes;
}

void file_write(const char *path, const uint8_t *bytes, size_t size) {
    (void)remove(path);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0) abort();
}
