/* Shaders on this machine's GPU against the oracle, where the two must agree. SHADER_SEEDS asks for a longer run. */
#include "shader/evaluate.h"
#include "shader/program.h"
#include "support/random_shader.h"
#include "texture/format.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

enum { SIDE = 8, PIXELS = SIDE * SIDE, MOST_WORDS = 1 << 18 };

static gr_context *contexts[2], *context; /* the CPU and the GPU, and the one in use */
static uint32_t results[2][MOST_WORDS];

#define MUST(call) ((call) == GR_OK ? (void)0 : fail(#call))
static void fail(const char *call) { cr_assert_fail("%s: %s", call, gr_context_message(context)); }

static void open_both(void) {
    gr_error error;
    cr_assert_eq(gr_context_create(&(gr_context_desc){.threads = 1, .isa = GR_ISA_SCALAR, .sink = GR_SINK_CPU},
                                   &contexts[0], &error),
                 GR_OK);
    if (gr_context_create(&(gr_context_desc){.sink = GR_SINK_METAL}, &contexts[1], &error) != GR_OK &&
        gr_context_create(&(gr_context_desc){.sink = GR_SINK_VULKAN}, &contexts[1], &error) != GR_OK)
        cr_skip_test("%s", error.message);
}

static void close_both(void) {
    for (int i = 0; i < 2; i++) gr_context_destroy(contexts[i]);
}

TestSuite(shaders, .init = open_both, .fini = close_both);

static gr_shader shader_of(gr_ir *ir) {
    gr_shader shader;
    MUST(gr_shader_create(context, &(gr_shader_desc){.ir = ir}, &shader));
    gr_ir_destroy(ir);
    return shader;
}

static gr_buffer buffer_of(const void *data, size_t size) {
    gr_buffer buffer;
    MUST(gr_buffer_create(context, &(gr_buffer_desc){.size = size, .data = data}, &buffer));
    return buffer;
}

static gr_texture texture_of(gr_texture_desc desc, const void *texels) {
    gr_texture texture;
    MUST(gr_texture_create(context, &desc, &texture));
    for (uint32_t level = 0; texels && level < gr_max_u32(desc.levels, 1); level++)
        MUST(gr_texture_write(context, &(gr_region){.texture = texture, .level = level},
                              (const uint8_t *)texels + 16 * level, (gr_pitch){0}));
    return texture;
}

static void read_texture(gr_texture texture, uint32_t *out) {
    MUST(gr_texture_read(context, &(gr_region){.texture = texture}, out, (gr_pitch){0}));
}

static void fill(rng *r, uint32_t *words, size_t count, uint32_t (*next)(rng *)) {
    for (size_t i = 0; i < count; i++) words[i] = next(r);
}

/* A scene is made from its seed alone, and leaves its words in `out`. */
static void compare(void (*scene)(uint32_t seed, uint32_t *out), uint32_t seed, size_t words) {
    for (int i = 0; i < 2; i++) {
        context = contexts[i];
        scene(seed, memset(results[i], 0, 4 * words));
    }
    size_t at = 0;
    while (at < words && results[0][at] == results[1][at]) at++;
    if (at < words) cr_expect_fail("seed %u: word %zu is %#x, not %#x", seed, at, results[1][at], results[0][at]);
}

/* Operations */

enum { CASES = 46 * 46 + 380 };

static void run_operations(const uint32_t operands[3][CASES], uint32_t *out) {
    gr_ir *ir = gr_ir_create(GR_STAGE_COMPUTE);
    gr_ir_group_size(ir, 1, 1, 1);
    gr_array from = gr_ir_storage_buffer(ir, 0), to = gr_ir_storage_buffer(ir, 1);
    gr_value number = gr_ir_input(ir, GR_SLOT_GROUP_ID), a[3];
    for (uint32_t i = 0; i < 3; i++)
        a[i] = gr_ir_array_load(ir, from, gr_ir_op2(ir, GR_OP_IADD, number, gr_ir_bits(ir, i * CASES)));
    for (gr_op op = 0; op < GR_OP_SHUFFLE; op++) {
        if (op == GR_OP_DDX || op == GR_OP_DDY) continue;
        uint32_t args = gr_opcode_find(op)->args;
        gr_value result = args == 1   ? gr_ir_op1(ir, op, a[0])
                          : args == 2 ? gr_ir_op2(ir, op, a[0], a[1])
                                      : gr_ir_op3(ir, op, a[0], a[1], a[2]);
        gr_ir_array_store(ir, to, gr_ir_op2(ir, GR_OP_IADD, number, gr_ir_bits(ir, op * CASES)), result);
    }
    gr_buffer_binding buffers[] = {{.buffer = buffer_of(operands, 12 * CASES)},
                                   {.buffer = buffer_of(NULL, 4 * MOST_WORDS)}};
    MUST(gr_dispatch(context, &(gr_dispatch_desc){.compute = {shader_of(ir), .buffers = buffers, .buffer_count = 2},
                                                  .groups = {CASES}}));
    MUST(gr_buffer_read(context, buffers[1].buffer, 0, 4 * MOST_WORDS, out));
}

static uint32_t flush(uint32_t bits) { return gr_evaluate(GR_OP_FLUSH, bits, 0, 0); }

/* The bounds are Vulkan's. It lets a GPU flush denormals, round a product before adding, and divide badly by a number
 * above 2^126. */
static bool is_allowed(gr_op op, uint32_t a, uint32_t b, uint32_t c, uint32_t got) {
    uint32_t wanted = gr_evaluate(op, a, b, c);
    if (got == wanted || op > GR_OP_LE) return got == wanted;
    if (flush(a) != a || flush(b) != b || flush(c) != c || flush(wanted) == got) return true;
    if (is_exact_on_gpus(op)) return false;
    if (op == GR_OP_FMA || op == GR_OP_FMA_ZERO)
        return flush(got) == flush(gr_evaluate(GR_OP_ADD, flush(gr_evaluate(op - 1, a, b, 0)), c, 0));
    float x = gr_bits_float(a), divisor = fabsf(op == GR_OP_DIV ? gr_bits_float(b) : x);
    if ((op == GR_OP_DIV || op == GR_OP_RCP) && divisor > 0x1p126f && isfinite(divisor)) return true;
    float size = fabsf(gr_bits_float(wanted)), bound = size * 0x1p-21f;
    if (op == GR_OP_EXP2) bound = size * 0x1p-23f * (3 + 2 * fabsf(x));
    if (op == GR_OP_LOG2) bound = fmaxf(bound, 0x1p-21f);
    if (op == GR_OP_SIN || op == GR_OP_COS) bound = fmaxf(0x1p-11f, fabsf(x) * 0x1p-23f);
    return isfinite(size) && fabsf(gr_bits_float(got) - gr_bits_float(wanted)) <= bound;
}

Test(shaders, operations_keep_their_rules) {
    static uint32_t operands[3][CASES];
    rng r = {1};
    for (int i = 0; i < 3; i++) fill(&r, operands[i], CASES, awkward_bits);
    for (size_t i = 0; i < special_count * special_count && i < CASES; i++)
        operands[0][i] = special_bits[i % special_count], operands[1][i] = special_bits[i / special_count];
    context = contexts[1];
    run_operations(operands, results[1]);
    for (gr_op op = 0; op < GR_OP_SHUFFLE; op++) {
        for (uint32_t i = 0, args = gr_opcode_find(op)->args; i < CASES && op != GR_OP_DDX && op != GR_OP_DDY; i++) {
            uint32_t a = operands[0][i], b = args > 1 ? operands[1][i] : 0, c = args > 2 ? operands[2][i] : 0;
            uint32_t got = results[1][op * CASES + i];
            if (is_allowed(op, a, b, c, got)) continue;
            cr_expect_fail("%s %#x %#x %#x gave %#x, not %#x", gr_opcode_find(op)->name, a, b, c, got,
                           gr_evaluate(op, a, b, c));
            break;
        }
    }
}

/* Random shaders */

static gr_ir *copier(gr_stage stage, uint32_t slots) {
    gr_ir *ir = gr_ir_create(stage);
    for (uint32_t slot = 0; slot < slots; slot++)
        gr_ir_output(ir, slot, gr_ir_varying(ir, slot, stage == GR_STAGE_FRAGMENT ? GR_INTERPOLATE_FLAT : 0));
    return ir;
}

/* Gives the words of `targets` targets. A fault leaves only its status. */
static void draw(gr_draw_desc *desc, uint32_t targets, uint32_t *out) {
    for (uint32_t i = 0; i < targets; i++)
        desc->framebuffer.color[i].texture =
            texture_of((gr_texture_desc){SIDE, SIDE, .format = GR_FORMAT_RGBA32_UINT}, NULL);
    desc->raster.screen_space = true;
    gr_status status = gr_draw(context, desc);
    if (status == GR_OK) status = gr_finish(context);
    if (status != GR_OK && !strstr(gr_context_message(context), gr_program_failure(status))) fail("draw");
    out[0] = status != GR_OK;
    for (uint32_t i = 0; i < targets && status == GR_OK; i++)
        read_texture(desc->framebuffer.color[i].texture, out + 4 * PIXELS * i);
}

/* Vertex N, of instance I, is a point on pixel N + PIXELS / 2 * I. */
static void draw_points(gr_draw_desc *desc, gr_ir *vertex, uint32_t targets, uint32_t *out) {
    gr_value instance =
        gr_ir_op2(vertex, GR_OP_IMUL, gr_ir_input(vertex, GR_SLOT_INSTANCE_ID), gr_ir_bits(vertex, PIXELS / 2));
    gr_value pixel = gr_ir_op2(vertex, GR_OP_IADD, gr_ir_input(vertex, GR_SLOT_VERTEX_ID), instance);
    gr_ir_output(vertex, GR_SLOT_POSITION,
                 gr_ir_op1(vertex, GR_OP_U2F, gr_ir_op2(vertex, GR_OP_AND, pixel, gr_ir_bits(vertex, SIDE - 1))));
    gr_ir_output(vertex, GR_SLOT_POSITION + 1,
                 gr_ir_op1(vertex, GR_OP_U2F, gr_ir_op2(vertex, GR_OP_SHR, pixel, gr_ir_bits(vertex, 3))));
    desc->topology = GR_POINTS;
    desc->raster.integer_centers = true;
    desc->count = PIXELS / 2;
    desc->instance_count = 2;
    desc->vertex.shader = shader_of(vertex);
    desc->fragment.shader = shader_of(copier(GR_STAGE_FRAGMENT, 4 * targets));
    draw(desc, targets, out);
}

/* Its long side leaves quads with one pixel and with three. */
static void draw_triangle(gr_stage_desc fragment, uint32_t targets, uint32_t *out) {
    static const float corners[3][2] = {{0, 0}, {1.5f * SIDE, 0}, {0, 1.25f * SIDE}};
    gr_draw_desc desc = {.count = 3,
                         .streams = &(gr_vertex_stream){.source = {.data = corners, .size = sizeof corners},
                                                        .stride = sizeof corners[0]},
                         .attributes = &(gr_vertex_attribute){.components = 2},
                         .stream_count = 1,
                         .attribute_count = 1,
                         .fragment = fragment};
    draw(&desc, targets, out);
}

static void random_scene(uint32_t seed, uint32_t *out) {
    rng r = {seed};
    gr_stage stage = seed % 3;
    gr_ir *ir = exact_random_shader(&r, stage);
    uint32_t words[PIXELS * LANE_SLOTS];
    fill(&r, words, GR_COUNT_OF(words), awkward_bits);
    gr_uniform_block blocks[] = {{words, 4 * BLOCK_WORDS}, {words + BLOCK_WORDS, 2 * BLOCK_WORDS}};
    gr_buffer_binding buffers[] = {{buffer_of(words, 64), 8, 24}, {.buffer = buffer_of(NULL, 4 * BUFFER_WORDS)}};
    gr_image_binding image = {
        .texture = texture_of((gr_texture_desc){IMAGE_SIDE, IMAGE_SIDE, .format = GR_FORMAT_R32_UINT}, words)};
    gr_stage_desc desc = {.uniforms = blocks,
                          .buffers = buffers,
                          .images = &image,
                          .uniform_count = 2,
                          .buffer_count = 2,
                          .image_count = 1};
    if (stage == GR_STAGE_VERTEX) {
        gr_vertex_attribute attributes[] = {{.components = 4}, {.location = 1, .offset = 16, .components = 4}};
        gr_vertex_stream stream = {.source = {.data = words, .size = sizeof words}, .stride = 4 * LANE_SLOTS};
        draw_points(
            &(gr_draw_desc){
                .streams = &stream, .attributes = attributes, .stream_count = 1, .attribute_count = 2, .vertex = desc},
            ir, 2, out);
        return;
    }
    desc.shader = shader_of(ir);
    if (stage == GR_STAGE_FRAGMENT) {
        draw_triangle(desc, 2, out);
        return;
    }
    gr_status status = gr_dispatch(context, &(gr_dispatch_desc){.compute = desc, .groups = {1, 2}});
    out[0] = (status ? status : gr_finish(context)) != GR_OK;
    if (!out[0]) MUST(gr_buffer_read(context, buffers[1].buffer, 0, 4 * BUFFER_WORDS, out));
}

/* Attributes: each has its own stream, whose end some vertices pass. */

static void attribute_scene(uint32_t seed, uint32_t *out) {
    rng r = {seed};
    uint32_t words[128];
    fill(&r, words, GR_COUNT_OF(words), rng_bits);
    gr_vertex_stream streams[GR_MAX_TARGETS];
    gr_vertex_attribute attributes[GR_MAX_TARGETS];
    for (uint32_t i = 0; i < GR_MAX_TARGETS; i++) {
        uint32_t number = seed * GR_MAX_TARGETS + i, types = GR_ATTRIBUTE_F11_11_10 + 1,
                 step = rng_one_in(&r, 2) ? 4 : 1;
        streams[i] = (gr_vertex_stream){.source = {.buffer = buffer_of(words, sizeof words - rng_below(&r, 200))}};
        streams[i].stride = step * rng_below(&r, 24 / step);
        streams[i].source.offset = step * rng_below(&r, 3);
        streams[i].divisor = rng_one_in(&r, 4) ? 1 + rng_below(&r, 2) : 0;
        attributes[i] =
            (gr_vertex_attribute){i, i, step * rng_below(&r, 4), .type = number % types, .read = number / types % 3};
        attributes[i].components = 1 + rng_below(&r, 4);
        attributes[i].bgra = attributes[i].components > 2 && rng_one_in(&r, 3);
    }
    gr_draw_desc desc = {.first_instance = 3,
                         .streams = streams,
                         .attributes = attributes,
                         .stream_count = GR_MAX_TARGETS,
                         .attribute_count = GR_MAX_TARGETS};
    draw_points(&desc, copier(GR_STAGE_VERTEX, 4 * GR_MAX_TARGETS), GR_MAX_TARGETS, out);
}

/* Images: a slice is loaded, as texels and raw, and the next two are stored to. A row has an odd number of texels. */

/* A GPU's texture may not keep padding, or the lowest SNORM code. */
static bool keeps_all_bits(const gr_format_info *format) {
    return format->type[0] != GR_TYPE_SNORM &&
           format->bits[0] + format->bits[1] + format->bits[2] + format->bits[3] == 8 * format->bytes;
}

static void image_scene(uint32_t format, uint32_t *out) {
    enum { WIDTH = 5, HEIGHT = 3, LANES = (WIDTH + 1) * (HEIGHT + 1) };
    rng r = {format};
    uint32_t words[4 * 3 * WIDTH * HEIGHT], raw = 1u << format % 5;
    fill(&r, words, GR_COUNT_OF(words), awkward_bits);
    const gr_format_info *info = &gr_formats[format];
    for (uint32_t i = 0; i < 3 * WIDTH * HEIGHT && !keeps_all_bits(info); i++) {
        uint8_t *texel = (uint8_t *)words + i * info->bytes;
        gr_texel_pack(info, gr_texel_unpack(info, texel, false), false, texel);
    }
    gr_ir *ir = gr_ir_create(GR_STAGE_COMPUTE);
    gr_ir_group_size(ir, WIDTH + 1, HEIGHT + 1, 1);
    gr_value at[3] = {gr_ir_input(ir, GR_SLOT_LOCAL_ID), gr_ir_input(ir, GR_SLOT_LOCAL_ID + 1)}, loaded[8], color[4];
    gr_value first = gr_ir_op2(ir, GR_OP_IMUL, gr_ir_input(ir, GR_SLOT_LANE), gr_ir_bits(ir, 8));
    gr_ir_image_load(ir, 0, at, loaded);
    gr_ir_image_load_raw(ir, 0, at, raw, loaded + 4);
    for (uint32_t i = 0; i < 8; i++)
        gr_ir_array_store(ir, gr_ir_storage_buffer(ir, 0), gr_ir_op2(ir, GR_OP_IADD, first, gr_ir_bits(ir, i)),
                          loaded[i]);
    for (uint32_t i = 0; i < 4; i++) color[i] = gr_ir_uniform_at(ir, 0, i, first);
    at[2] = gr_ir_bits(ir, 1);
    gr_ir_image_store(ir, 0, at, color);
    at[2] = gr_ir_bits(ir, 2);
    if (keeps_all_bits(info)) gr_ir_image_store_raw(ir, 0, at, raw, color);
    gr_image_binding image = {
        .texture = texture_of((gr_texture_desc){WIDTH, HEIGHT, 3, GR_TEXTURE_2D_ARRAY, .format = format}, words)};
    gr_buffer_binding buffer = {.buffer = buffer_of(NULL, 32 * LANES)};
    gr_stage_desc desc = {.shader = shader_of(ir),
                          .uniforms = &(gr_uniform_block){words, sizeof words},
                          .buffers = &buffer,
                          .images = &image,
                          .uniform_count = 1,
                          .buffer_count = 1,
                          .image_count = 1};
    MUST(gr_dispatch(context, &(gr_dispatch_desc){.compute = desc}));
    MUST(gr_buffer_read(context, buffer.buffer, 0, 32 * LANES, out));
    read_texture(image.texture, out + 8 * LANES);
}

/* Look-ups: each of the seven kinds goes to a target. Coordinates are near the middles of texels, and 2 texels apart. A
 * quad keeps to one level, since lavapipe takes its first pixel's. */

static gr_texture_binding random_binding(rng *r, gr_texture_kind kind, bool shadow) {
    static const gr_format formats[] = {GR_FORMAT_RGBA32F, GR_FORMAT_RG32F, GR_FORMAT_RGBA8_UINT, GR_FORMAT_R16_SINT};
    static uint32_t texels[4 * PIXELS * 12];
    for (size_t i = 0; i < GR_COUNT_OF(texels); i++) texels[i] = gr_float_bits((float)rng_below(r, 256) / 256);
    uint32_t depths[] = {1, 3, 6, 12, SIDE};
    gr_format format = shadow ? GR_FORMAT_D32F : formats[rng_below(r, 4)];
    gr_texture_binding binding = {
        .texture = texture_of((gr_texture_desc){SIDE, SIDE, depths[kind], kind, format, .levels = 3}, texels)};
    for (int i = 0; i < 4; i++)
        binding.swizzle[i] = rng_one_in(r, 2) ? GR_SWIZZLE_SAME : rng_below(r, GR_SWIZZLE_ONE + 1);
    for (int i = 0; i < 3; i++) binding.sampler.address[i] = rng_below(r, GR_ADDRESS_MIRROR_ONCE + 1);
    memcpy(binding.sampler.border.u, texels + 100, sizeof binding.sampler.border);
    binding.sampler.compare = shadow ? GR_COMPARE_LESS : GR_COMPARE_OFF;
    binding.sampler.mip_filter = GR_MIP_NEAREST;
    binding.sampler.lod_bias = (float)rng_below(r, 3) - 1;
    binding.sampler.seamless = true;
    return binding;
}

static gr_value line(gr_ir *ir, gr_value x, float slope, float start) {
    return gr_ir_op3(ir, GR_OP_FMA, x, gr_ir_float(ir, slope), gr_ir_float(ir, start));
}

static void lookup_scene(uint32_t seed, uint32_t *out) {
    rng r = {seed};
    gr_texture_kind shape = seed % 5;
    bool cube = shape == GR_TEXTURE_CUBE || shape == GR_TEXTURE_CUBE_ARRAY;
    gr_texture_binding binding = random_binding(&r, shape, shape != GR_TEXTURE_VOLUME && seed % 3 == 2);
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    gr_value x = gr_ir_input(ir, GR_SLOT_POSITION), y = gr_ir_input(ir, GR_SLOT_POSITION + 1), result[4];
    gr_value column = gr_ir_op1(ir, GR_OP_F2I, x), row = gr_ir_op1(ir, GR_OP_F2I, y), step = gr_ir_float(ir, 0.25f);
    for (gr_lookup_kind kind = 0; kind <= GR_LOOKUP_QUERY_LOD; kind++) {
        gr_lookup l = {kind,
                       0,
                       {line(ir, x, 0.25f, -0.55f), line(ir, y, 0.25f, -0.55f), gr_ir_float(ir, cube ? 2 : 0.7f),
                        line(ir, y, 0.4f, 0)},
                       .reference = gr_ir_float(ir, 0.5f),
                       .ddx = {step},
                       .ddy = {0, step},
                       .component = rng_below(&r, 4)};
        if (rng_one_in(&r, 2)) l.offset[0] = rng_one_in(&r, 2) ? gr_ir_bits(ir, -2u) : row;
        if (kind == GR_LOOKUP_LOD) l.lod = line(ir, y, 0.5f, -1.5f);
        if (kind == GR_LOOKUP_FETCH) l.coord[0] = column, l.coord[1] = l.coord[2] = gr_ir_bits(ir, 1);
        if (kind == GR_LOOKUP_FETCH || kind == GR_LOOKUP_SIZE) l.lod = gr_ir_op1(ir, GR_OP_F2I, line(ir, y, 0.5f, 0));
        if ((kind == GR_LOOKUP_FETCH && cube) || (kind == GR_LOOKUP_GATHER && shape == GR_TEXTURE_VOLUME)) continue;
        gr_ir_lookup(ir, &l, result);
        if (kind == GR_LOOKUP_QUERY_LOD) result[1] = gr_ir_op1(ir, GR_OP_F2I, line(ir, result[1], 1, 8.5f));
        for (uint32_t i = 0; i < 4; i++) gr_ir_output(ir, 4 * kind + i, result[i]);
    }
    draw_triangle((gr_stage_desc){shader_of(ir), .textures = &binding, .texture_count = 1}, GR_LOOKUP_QUERY_LOD + 1,
                  out);
}

Test(shaders, random_shaders_match_the_oracle) {
    for (uint32_t seed = 0; seed < shader_seeds(12); seed++) compare(random_scene, seed, BUFFER_WORDS);
}

Test(shaders, attributes_images_and_lookups_match_the_oracle) {
    static const gr_format usual[] = {GR_FORMAT_B5G6R5, GR_FORMAT_R8, GR_FORMAT_RG11B10F, GR_FORMAT_RGBA16_SINT};
    for (uint32_t seed = 0; seed < shader_seeds(5); seed++) compare(attribute_scene, seed, 4 * PIXELS * GR_MAX_TARGETS);
    for (uint32_t seed = 0; seed < shader_seeds(5); seed++) compare(lookup_scene, seed, 4 * PIXELS * GR_MAX_TARGETS);
    for (size_t i = 0; i < GR_COUNT_OF(usual); i++) compare(image_scene, usual[i], BUFFER_WORDS);
    for (gr_format format = 0; format < GR_FORMAT_COUNT && shader_seeds(0); format++)
        if (!gr_formats[format].block && !gr_formats[format].depth && !gr_formats[format].stencil)
            compare(image_scene, format, BUFFER_WORDS);
}

Test(shaders, an_endless_loop_ends_and_is_reported) {
    context = contexts[1];
    gr_ir *ir = gr_ir_create(GR_STAGE_COMPUTE);
    gr_ir_group_size(ir, 2, 1, 1);
    gr_ir_loop(ir);
    gr_ir_break_if(ir, gr_ir_uniform(ir, 0, 0));
    gr_ir_end_loop(ir);
    gr_status status = gr_dispatch(context, &(gr_dispatch_desc){.compute.shader = shader_of(ir)});
    cr_expect_eq(status ? status : gr_finish(context), GR_ERR_LIMIT, "%s", gr_context_message(context));
}
