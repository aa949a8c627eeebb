/* Usage: check-modules [CAPTURE]...
 * Replays captures, and runs random shaders, through the shared layer on a back end that draws nothing. Each module
 * that it is given must pass SPIRV-Tools' validator and translate to MSL. SHADER_SEEDS asks for more random shaders,
 * and with MSL_FOLDER each source is saved there. Exit status: 0 all passed, 1 some did not. */
#include "gpu/msl.h"
#include "support/random_shader.h"
#include "texture/format.h"

#include <goldrast/capture.h>
#include <spirv-tools/libspirv.h>
#include <stdio.h>
#include <stdlib.h>

static char subject[4096];
static unsigned modules, failures, refusals;
static spv_context validator;

static void complain(const char *message) {
    fprintf(stderr, "%s: %s\n", subject, message);
    failures++;
}

static void save(const char *folder, const char *source) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%u.metal", folder, modules);
    FILE *file = fopen(path, "w");
    if (!file || fputs(source, file) < 0) complain("cannot write to MSL_FOLDER");
    if (file) fclose(file);
}

static void check(const gr_gpu_module *module) {
    if (!module || !module->words) return;
    modules++;
    spv_diagnostic diagnostic = NULL;
    if (spvValidateBinary(validator, module->words, module->word_count, &diagnostic)) complain(diagnostic->error);
    spvDiagnosticDestroy(diagnostic);
    gr_msl msl;
    gr_error error;
    const char *folder = getenv("MSL_FOLDER");
    if (gr_msl_translate(module, &msl, &error) != GR_OK)
        complain(error.message);
    else if (module->stage == GR_STAGE_VERTEX && !strstr(msl.source, "vertex main0_out " GR_MSL_ENTRY))
        complain("a vertex function gives nothing to the rasterizer");
    else if (folder)
        save(folder, msl.source);
    free(msl.source);
}

/* Like Metal, it has only the usual borders, and its cubes are always seamless. */
static gr_status open_device(gr_gpu_device **device, gr_gpu_limits *limits, gr_error *error) {
    (void)error;
    *device = malloc(1);
    *limits = (gr_gpu_limits){"no device",          .sample_counts = 15,   .buffer_alignment = 256,
                              .max_anisotropy = 16, .max_point_size = 511, .max_line_width = 1,
                              .wireframe = true,    .depth_clamp = true,   .unseamed_cubes = true,
                              .vertex_stores = true};
    memset(limits->formats, 0xff, sizeof limits->formats);
    return GR_OK;
}

static gr_gpu_buffer *make_buffer(gr_gpu_device *device, uint32_t size, void **bytes) {
    (void)device;
    return *bytes = calloc(1, size);
}

static gr_gpu_pipeline *make_pipeline(gr_gpu_device *device, const gr_gpu_state *state, const gr_gpu_module *vertex,
                                      const gr_gpu_module *fragment) {
    (void)device, (void)state;
    check(vertex);
    check(fragment);
    return malloc(1);
}

static gr_gpu_pipeline *make_compute(gr_gpu_device *device, const gr_gpu_module *module) {
    return make_pipeline(device, NULL, module, NULL);
}

static gr_status finish(gr_gpu_device *device, uint64_t *counters, uint32_t count, gr_error *error) {
    (void)device, (void)error;
    for (uint32_t i = 0; i < count; i++) counters[i] = 0;
    return GR_OK;
}

// NOLINTBEGIN(misc-unused-parameters, bugprone-macro-parentheses)
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define MAKER(kind, desc)                                                                                              \
    static gr_gpu_##kind *make_##kind(gr_gpu_device *device, const desc *given) { return malloc(1); }
#define FREER(kind)                                                                                                    \
    static void free_##kind(gr_gpu_device *device, gr_gpu_##kind *object) { free(object); }
MAKER(texture, gr_texture_desc)
MAKER(view, gr_gpu_view_desc)
MAKER(sampler, gr_sampler)
FREER(buffer)
FREER(texture)
FREER(view)
FREER(sampler)
FREER(pipeline)
static void close_device(gr_gpu_device *device) { free(device); }
static void begin_pass(gr_gpu_device *device, const gr_gpu_pass *pass) {}
static void draw(gr_gpu_device *device, const gr_gpu_draw *given) {}
static void end_pass(gr_gpu_device *device) {}
static void dispatch(gr_gpu_device *device, gr_gpu_pipeline *pipeline, const gr_gpu_binding *bindings,
                     const uint32_t groups[3]) {}
static void copy(gr_gpu_device *device, const gr_gpu_copy *given) {}
static void copy_texture(gr_gpu_device *device, gr_gpu_texture *from, uint32_t from_level, gr_box box,
                         gr_gpu_texture *to, uint32_t to_level, const uint32_t to_corner[3]) {}
// NOLINTEND(misc-unused-parameters, bugprone-macro-parentheses)

/* These take the place of the library's. */
const gr_gpu_backend gr_vulkan_backend = {.name = "vulkan"}, gr_metal_backend = {
                                                                 .name = "metal",
                                                                 .open = open_device,
                                                                 .close = close_device,
                                                                 .make_buffer = make_buffer,
                                                                 .make_texture = make_texture,
                                                                 .make_view = make_view,
                                                                 .make_sampler = make_sampler,
                                                                 .make_pipeline = make_pipeline,
                                                                 .make_compute = make_compute,
                                                                 .free_buffer = free_buffer,
                                                                 .free_texture = free_texture,
                                                                 .free_view = free_view,
                                                                 .free_sampler = free_sampler,
                                                                 .free_pipeline = free_pipeline,
                                                                 .begin_pass = begin_pass,
                                                                 .draw = draw,
                                                                 .end_pass = end_pass,
                                                                 .dispatch = dispatch,
                                                                 .upload = copy,
                                                                 .download = copy,
                                                                 .copy_texture = copy_texture,
                                                                 .finish = finish,
};

static void replay(gr_context *context, const char *path) {
    gr_replay *capture = NULL;
    gr_step *step = NULL;
    gr_status status = gr_replay_open(context, path, &capture);
    while (status == GR_OK && (!step || step->kind != GR_STEP_END)) status = gr_replay_frame(capture, &step);
    if (status != GR_OK) complain(gr_context_message(context));
    gr_replay_close(capture);
}

static gr_texture texture_of(gr_context *context, gr_texture_kind kind, gr_format format, uint32_t samples) {
    gr_texture texture = {0};
    gr_texture_create(context, &(gr_texture_desc){4, 4, .kind = kind, .format = format, .samples = samples}, &texture);
    return texture;
}

static gr_texture_binding random_binding(gr_context *context, rng *r) {
    static const gr_format formats[] = {GR_FORMAT_RGBA8, GR_FORMAT_RG16_UINT, GR_FORMAT_R8_SINT, GR_FORMAT_D16};
    gr_texture_kind kind = rng_below(r, GR_TEXTURE_VOLUME + 1);
    gr_format format = formats[rng_below(r, kind == GR_TEXTURE_VOLUME ? 3 : 4)];
    gr_texture_binding binding = {
        .texture = texture_of(context, kind, format, kind == GR_TEXTURE_2D && rng_one_in(r, 3) ? 4 : 1)};
    binding.swizzle[1] = rng_below(r, GR_SWIZZLE_ONE + 1);
    binding.sampler = (gr_sampler){.mag_filter = GR_FILTER_LINEAR, .border = {{0.5f}}};
    binding.sampler.address[0] = rng_below(r, GR_ADDRESS_MIRROR_HALF_BORDER + 1);
    if (format == GR_FORMAT_D16 && !rng_one_in(r, 4)) binding.sampler.compare = GR_COMPARE_LESS;
    return binding;
}

static void run_random_shader(gr_context *context, uint32_t seed) {
    rng r = {seed};
    gr_stage stage = seed % 3;
    gr_ir *ir = random_shader(&r, stage);
    gr_texture_binding texture = random_binding(context, &r);
    gr_image_binding image = {.texture = texture_of(context, GR_TEXTURE_2D, rng_below(&r, GR_FORMAT_D16), 1)};
    gr_stage_desc desc = {.textures = &texture, .images = &image, .texture_count = 1, .image_count = 1};
    gr_status status = gr_shader_create(context, &(gr_shader_desc){.ir = ir}, &desc.shader);
    gr_ir_destroy(ir);
    gr_draw_desc given = {.framebuffer.color = {{.texture = texture_of(context, GR_TEXTURE_2D, GR_FORMAT_RGBA8, 1)}},
                          .count = 3};
    *(stage == GR_STAGE_VERTEX ? &given.vertex : &given.fragment) = desc;
    if (status == GR_OK)
        status = stage == GR_STAGE_COMPUTE ? gr_dispatch(context, &(gr_dispatch_desc){.compute = desc})
                                           : gr_draw(context, &given);
    if (status == GR_OK) status = gr_finish(context);
    if (status == GR_ERR_UNSUPPORTED)
        refusals++;
    else if (status != GR_OK)
        complain(gr_context_message(context));
}

int main(int count, char **paths) {
    int seeds = (int)shader_seeds(60);
    validator = spvContextCreate(SPV_ENV_VULKAN_1_1);
    for (int i = 1; i < count + seeds; i++) {
        gr_context *context;
        gr_error error;
        snprintf(subject, sizeof subject, "seed %d", i - count);
        if (i < count) snprintf(subject, sizeof subject, "%s", paths[i]);
        if (gr_context_create(&(gr_context_desc){.threads = 1, .sink = GR_SINK_METAL}, &context, &error) != GR_OK) {
            complain(error.message);
            break;
        }
        if (i < count)
            replay(context, paths[i]);
        else
            run_random_shader(context, (uint32_t)(i - count));
        gr_context_destroy(context);
    }
    spvContextDestroy(validator);
    printf("%u modules of %d captures and %d random shaders (%u refused by name): %u failures\n", modules, count - 1,
           seeds, refusals, failures);
    return failures || !modules;
}
