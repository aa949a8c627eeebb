#include "gpu/msl.h"
#include "base/error.h"

#include <spirv_cross/spirv_cross_c.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_BUFFERS = 31, MAX_SAMPLERS = 16 };

static gr_status number_bindings(const gr_gpu_module *module, gr_msl *msl, gr_error *error) {
    uint32_t buffers = 0, textures = 0;
    for (uint32_t i = 0; i < module->binding_count; i++)
        msl->index[i] = (uint8_t)(module->kinds[i] == GR_GPU_BIND_TEXTURE ? textures++ : buffers++);
    if (buffers <= MAX_BUFFERS && textures <= MAX_SAMPLERS) return GR_OK;
    return gr_fail(error, GR_ERR_UNSUPPORTED,
                   "the shader needs %" PRIu32 " buffers and %" PRIu32 " samplers; Metal has %d and %d", buffers,
                   textures, MAX_BUFFERS, MAX_SAMPLERS);
}

static bool bind(spvc_compiler compiler, const gr_gpu_module *module, const gr_msl *msl) {
    for (uint32_t i = 0; i < module->binding_count; i++) {
        spvc_msl_resource_binding binding;
        spvc_msl_resource_binding_init(&binding);
        binding.stage = spvc_compiler_get_execution_model(compiler);
        binding.desc_set = module->stage == GR_STAGE_FRAGMENT;
        binding.binding = i;
        binding.msl_buffer = binding.msl_texture = binding.msl_sampler = msl->index[i];
        if (spvc_compiler_msl_add_resource_binding(compiler, &binding)) return false;
    }
    return true;
}

/* The text belongs to the context. NULL on failure. */
static const char *compile(spvc_context context, const gr_gpu_module *module, const gr_msl *msl) {
    spvc_parsed_ir parsed;
    spvc_compiler compiler;
    spvc_compiler_options options;
    const char *source = NULL;
    bool failed =
        spvc_context_parse_spirv(context, module->words, module->word_count, &parsed) ||
        spvc_context_create_compiler(context, SPVC_BACKEND_MSL, parsed, SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler) ||
        spvc_compiler_create_compiler_options(compiler, &options) ||
        spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_MSL_VERSION, SPVC_MAKE_MSL_VERSION(2, 3, 0)) ||
        spvc_compiler_install_compiler_options(compiler, options) || !bind(compiler, module, msl) ||
        spvc_compiler_compile(compiler, &source);
    return failed ? NULL : source;
}

gr_status gr_msl_translate(const gr_gpu_module *module, gr_msl *msl, gr_error *error) {
    *msl = (gr_msl){0};
    GR_TRY(number_bindings(module, msl, error));
    spvc_context context;
    if (spvc_context_create(&context)) return gr_fail(error, GR_ERR_MEMORY, "out of memory");
    const char *source = compile(context, module, msl);
    gr_status status = GR_OK;
    if (source) msl->source = strdup(source);
    if (!source)
        status = gr_fail(error, GR_ERR_UNSUPPORTED, "SPIRV-Cross: %s", spvc_context_get_last_error_string(context));
    if (source && !msl->source) status = gr_fail(error, GR_ERR_MEMORY, "out of memory");
    spvc_context_destroy(context);
    return status;
}
