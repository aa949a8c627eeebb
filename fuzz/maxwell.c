/* Opens, lists, translates and runs Maxwell programs. An input is a control section and then a code section. */
#include "nvn_cpu/maxwell.h"
#include "base/util.h"
#include "nvn_cpu/maxwell_decode.h"
#include "support/random.h"

#include <goldrast/goldrast.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

enum { MEMORY_WORDS = 512, SIDE = 2, MAX_INVOCATIONS = 4 };

static void require(bool holds, const char *what, const char *message) {
    if (holds) return;
    (void)fprintf(stderr, "%s: %s\n", what, message);
    abort();
}

static gr_texture make_texture(gr_context *context, gr_maxwell_shape shape, gr_format format) {
    static const gr_texture_kind kinds[] = {[GR_MAXWELL_1D_ARRAY] = GR_TEXTURE_2D_ARRAY,
                                            [GR_MAXWELL_2D_ARRAY] = GR_TEXTURE_2D_ARRAY,
                                            [GR_MAXWELL_3D] = GR_TEXTURE_VOLUME,
                                            [GR_MAXWELL_CUBE] = GR_TEXTURE_CUBE,
                                            [GR_MAXWELL_CUBE_ARRAY] = GR_TEXTURE_CUBE_ARRAY};
    gr_texture_desc desc = {.width = SIDE, .height = SIDE, .kind = kinds[shape], .format = format, .levels = 2};
    if (desc.kind != GR_TEXTURE_2D) desc.depth = 6;
    gr_texture texture;
    require(gr_texture_create(context, &desc, &texture) == GR_OK, "no texture", gr_context_message(context));
    return texture;
}

/* One triangle covers the target. Under a vertex shader it goes wherever that says. */
static void draw(gr_context *context, gr_stage stage, const gr_stage_desc *shader) {
    static const float corners[3][4] = {{-1, -1, 0, 1}, {3, -1, 0.5f, 1}, {-1, 3, 1, 1}};
    gr_vertex_stream stream = {.source = {.data = corners, .size = sizeof corners}, .stride = sizeof corners[0]};
    gr_vertex_attribute attribute = {.components = 4};
    gr_draw_desc desc = {
        .count = 3, .streams = &stream, .stream_count = 1, .attributes = &attribute, .attribute_count = 1};
    desc.framebuffer.color[0].texture = make_texture(context, GR_MAXWELL_2D, GR_FORMAT_RGBA8);
    *(stage == GR_STAGE_VERTEX ? &desc.vertex : &desc.fragment) = *shader;
    gr_draw(context, &desc);
}

/* The banks hold small numbers, so that loops end soon and addresses often fall in the window at 0. Running may fail:
 * a shader can loop for ever or leave the window. */
static void run(const gr_maxwell_source *source, const gr_ir *ir, const gr_maxwell_needs *needs, rng *random) {
    uint32_t words[MEMORY_WORDS];
    for (size_t i = 0; i < MEMORY_WORDS; i++) words[i] = i % 2 ? 0 : rng_below(random, 8);
    gr_maxwell_table table = {.window_count = 1, .windows = {{.size = sizeof words}}};
    gr_uniform_block banks[GR_MAXWELL_BANKS + 1] = {[GR_MAXWELL_BANKS] = {&table, sizeof table}};
    for (size_t i = 0; i < GR_MAXWELL_BANKS; i++) banks[i] = (gr_uniform_block){words, sizeof words};
    banks[1] = (gr_uniform_block){source->constants, source->constant_size & ~3u};

    gr_context *context;
    gr_error error;
    require(gr_context_create(&(gr_context_desc){.threads = 1}, &context, &error) == GR_OK, "no context",
            error.message);
    gr_texture_binding textures[GR_MAX_TEXTURES] = {0};
    gr_image_binding images[GR_MAX_STORAGE_IMAGES] = {0};
    gr_buffer_binding global = {0};
    for (size_t i = 0; i < needs->texture_count; i++)
        textures[i].texture = make_texture(context, needs->textures[i].shape, GR_FORMAT_RGBA8);
    for (size_t i = 0; i < needs->image_count; i++)
        images[i].texture =
            make_texture(context, needs->images[i].shape, rng_below(random, 2) ? GR_FORMAT_R32_UINT : GR_FORMAT_RGBA8);
    gr_buffer_create(context, &(gr_buffer_desc){.size = sizeof words, .data = words}, &global.buffer);
    gr_stage_desc stage = {.uniforms = banks,
                           .uniform_count = GR_COUNT_OF(banks),
                           .textures = textures,
                           .texture_count = needs->texture_count,
                           .images = images,
                           .image_count = needs->image_count,
                           .buffers = &global,
                           .buffer_count = 1};
    gr_status status = gr_shader_create(context, &(gr_shader_desc){.ir = ir}, &stage.shader);
    require(status == GR_OK || status == GR_ERR_LIMIT, "the IR is invalid", gr_context_message(context));
    if (status == GR_OK && source->stage == GR_STAGE_COMPUTE)
        gr_dispatch(context, &(gr_dispatch_desc){.compute = stage});
    else if (status == GR_OK)
        draw(context, source->stage, &stage);
    gr_buffer_read(context, global.buffer, 0, sizeof words, words);
    gr_context_destroy(context);
}

static void try_program(const gr_maxwell_blobs *blobs, rng *random) {
    gr_maxwell_source source;
    gr_error error;
    char *text;
    if (gr_maxwell_open(blobs->control, blobs->control_size, blobs->code, blobs->code_size, &source, &error) != GR_OK)
        return;
    require(gr_maxwell_disassemble(blobs, &text, &error) == GR_OK, "there is no listing", error.message);
    free(text);

    if (source.stage == GR_STAGE_COMPUTE) {
        source.group_size[0] = gr_min_u32(source.group_size[0], MAX_INVOCATIONS);
        source.group_size[1] = source.group_size[2] = 1;
    }
    gr_maxwell_key key = {.rectangle_mask = rng_below(random, 16), .multisampled = rng_below(random, 2)};
    gr_maxwell_needs needs;
    gr_ir *ir = NULL;
    if (gr_maxwell_translate(&source, &key, &ir, &needs, &error) == GR_OK) run(&source, ir, &needs, random);
    gr_ir_destroy(ir);
}

/* The state comes from a hash of the input, so that a finding can be replayed. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    size_t control_size = 0;
    gr_maxwell_info info;
    if (size < GR_MAXWELL_PEEK || gr_maxwell_control_size(data, &control_size, NULL) != GR_OK || control_size > size) {
        require(gr_maxwell_describe(&(gr_maxwell_blobs){data, .control_size = size}, &info, NULL) != GR_OK, "it opens",
                "");
        return 0;
    }
    rng random = {0};
    for (size_t i = 0; i < size; i++) random.state = random.state * 131 + data[i];
    try_program(&(gr_maxwell_blobs){data, data + control_size, control_size, size - control_size}, &random);
    return 0;
}

/* The same program in NVN's container, which plain mutation would never find. */
static size_t repackage(uint8_t *data, size_t size, size_t max_size) {
    enum { CONTROL = 0x768, PROGRAM = 24, DKSH_CONTROL = 256 };
    if (size < 2 * DKSH_CONTROL || size + CONTROL > max_size || memcmp(data, "DKSH", 4) != 0) return size;
    uint32_t program[16], code_size = (uint32_t)size - DKSH_CONTROL;
    memcpy(program, data + PROGRAM, sizeof program);
    memmove(data + CONTROL, data + DKSH_CONTROL, code_size);
    const uint32_t magics[] = {0x98761234, 0x12345678};
    const uint32_t layout[] = {
        code_size - program[1], program[4], program[3], code_size, program[1], program[2], 0, program[0]};
    memset(data, 0, CONTROL);
    memcpy(data, &magics[0], 4);
    memcpy(data + CONTROL, &magics[1], 4);
    memcpy(data + 0x6f8, layout, sizeof layout);
    memcpy(data + 0x748, &program[6], 32);
    return CONTROL + (size_t)code_size;
}

/* Most changes keep the instructions in their places: one is copied, has a bit flipped, or becomes a random one. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    enum { FIRST = 32 };
    rng random = {seed};
    uint32_t count = (uint32_t)(size / 8), choice = rng_below(&random, 64);
    if (choice == 0) return repackage(data, size, max_size);
    if (count <= FIRST || choice < 12) return LLVMFuzzerMutate(data, size, max_size);
    uint8_t *at = data + 8 * (size_t)(FIRST + rng_below(&random, count - FIRST));
    uint64_t word;
    memcpy(&word, choice < 20 ? data + 8 * (size_t)rng_below(&random, count) : at, sizeof word);
    if (choice >= 20) word ^= UINT64_C(1) << rng_below(&random, 64);
    if (choice >= 36) {
        /* Every opcode is as likely as any other, and most fields are small. */
        gr_sm_op wanted = (gr_sm_op)rng_below(&random, GR_SM_COUNT);
        uint64_t top = 0;
        for (int i = 0; i < 8192 && gr_sm_decode(top, 0).op != wanted; i++)
            top = (uint64_t)rng_below(&random, 1 << 16) << 48;
        word = top | GR_SM_TRUE << 16;
        for (int i = 0; i < 10; i++) word ^= UINT64_C(1) << rng_below(&random, 48);
    }
    memcpy(at, &word, sizeof word);
    return size;
}
