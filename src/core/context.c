/* Creating a context from its descriptor and the environment. */
#include "core/context.h"
#include "base/fpmode.h"
#include "base/isa.h"
#include "base/pool.h"
#include "base/settings.h"
#include "capture/writer.h"
#include "core/sinks.h"

#include <stdlib.h>

static gr_status resolve_threads(uint32_t wanted, uint32_t *threads, gr_error *error) {
    const char *text = getenv("GOLDRAST_THREADS");
    if (wanted > GR_MAX_THREADS)
        return gr_fail(error, GR_ERR_INVALID, "context: threads is %" PRIu32 "; use 0 to %d", wanted, GR_MAX_THREADS);
    if (!wanted && text && *text) {
        char *end = NULL;
        long count = strtol(text, &end, 10);
        if (*end || count < 1 || count > GR_MAX_THREADS)
            return gr_fail(error, GR_ERR_INVALID, "GOLDRAST_THREADS is \"%s\"; use 1 to %d", text, GR_MAX_THREADS);
        wanted = (uint32_t)count;
    }
    *threads = wanted ? wanted : gr_min_u32(gr_usable_cores(), GR_MAX_THREADS);
    return GR_OK;
}

static gr_status start(gr_context *context, const gr_context_desc *desc, gr_error *error) {
    GR_CHECK_RESERVED(gr_context_desc, desc, error);
    GR_TRY(resolve_threads(desc->threads, &context->threads, error));
    GR_TRY(gr_isa_resolve(desc->isa, &context->isa, error));
    const char *frames_dir = desc->frames_dir ? desc->frames_dir : getenv("GOLDRAST_FRAMES");
    if (frames_dir && *frames_dir) {
        context->frames_dir = strdup(frames_dir);
        if (!context->frames_dir) return gr_fail(error, GR_ERR_MEMORY, "out of memory for a context");
    }
    context->frames_every = gr_max_u32(desc->frames_every, 1);
    context->frame_limit = desc->frame_limit;
    context->on_frame_limit = (gr_hook){desc->on_frame_limit, desc->user};
    if (!desc->frames_every) GR_TRY(gr_setting_count("GOLDRAST_FRAMES_EVERY", &context->frames_every, error));
    if (!desc->frame_limit) GR_TRY(gr_setting_count("GOLDRAST_FRAME_LIMIT", &context->frame_limit, error));
    GR_TRY(gr_sink_resolve(desc->sink, &context->sink_kind, error));
    GR_TRY(gr_sink_create(context->sink_kind, context->threads, context->isa, &context->sink, error));
    gr_status status = gr_capture_from_environment(context);
    return status == GR_OK ? GR_OK : gr_fail(error, status, "%s", context->error.message);
}

gr_status gr_context_create(const gr_context_desc *desc, gr_context **context, gr_error *error) {
    if (!context) return gr_fail(error, GR_ERR_INVALID, "gr_context_create: context is NULL");
    *context = calloc(1, sizeof **context);
    if (!*context) return gr_fail(error, GR_ERR_MEMORY, "out of memory for a context");
    gr_status status = start(*context, desc ? desc : &(gr_context_desc){0}, error);
    if (status != GR_OK) {
        gr_context_destroy(*context);
        *context = NULL;
    }
    return status;
}

void gr_context_destroy(gr_context *context) {
    if (!context) return;
    gr_writer_destroy(context->writer);
    if (context->sink) context->sink->destroy(context->sink);
    free(context->frames_dir);
    free(context->objects);
    free(context);
}

const char *gr_context_message(const gr_context *context) {
    return context ? context->error.message : "the context is NULL";
}

uint32_t gr_context_threads(const gr_context *context) { return context ? context->threads : 0; }

gr_isa gr_context_isa(const gr_context *context) { return context ? context->isa : GR_ISA_DEFAULT; }

gr_sink_kind gr_context_sink(const gr_context *context) { return context ? context->sink_kind : GR_SINK_DEFAULT; }

const char *gr_context_device(const gr_context *context) {
    return context ? gr_sink_device(context->sink_kind, context->sink) : "";
}

gr_status gr_submit(gr_context *context, const gr_command *command) {
    gr_fpmode mode = gr_fpmode_enter();
    gr_status status = context->sink->execute(context->sink, command, &context->error);
    gr_fpmode_leave(mode);
    return context->writer ? gr_writer_record(context->writer, command, status) : status;
}

gr_status gr_finish(gr_context *context) {
    return context ? gr_submit(context, &(gr_command){.kind = GR_COMMAND_FINISH}) : GR_ERR_INVALID;
}
