/* Which commands a capture takes: none before its range, a snapshot at the start, and until its end all but
 * the draws that its limits leave out. */
#include "capture/writer.h"
#include "capture/steps.h"

#include <stdlib.h>

typedef struct kept_code {
    uint32_t *words;
    size_t count;
} kept_code;

struct gr_writer {
    gr_context *context;
    gr_encoder encoder;
    uint32_t frames_to_skip;
    uint32_t frames_left; /* 0: no end */
    uint32_t first_draw, draw_count;
    uint64_t shader_hash;
    char *scope;
    uint32_t draws; /* of this frame, recorded or not */
    bool in_sorted_run;
    kept_code *shaders; /* by slot, while frames are skipped: the CPU sink keeps only what it compiled */
    size_t shader_capacity;
};

static void free_shaders(gr_writer *writer) {
    for (size_t i = 0; i < writer->shader_capacity; i++) free(writer->shaders[i].words);
    free(writer->shaders);
    writer->shaders = NULL;
    writer->shader_capacity = 0;
}

static void keep_shader(gr_writer *writer, uint32_t slot, gr_shader_code code) {
    size_t bytes = code.count * sizeof *code.words;
    uint32_t *words = malloc(bytes);
    if (!words || !gr_reserve(&writer->shaders, &writer->shader_capacity, (size_t)slot + 1, sizeof(kept_code))) {
        free(words);
        gr_chunks_fail(&writer->encoder.out, GR_ERR_MEMORY, "out of memory for a copy of a shader");
        return;
    }
    free(writer->shaders[slot].words);
    writer->shaders[slot] = (kept_code){memcpy(words, code.words, bytes), code.count};
}

static void snapshot(gr_writer *writer) {
    for (uint32_t slot = 1; slot < writer->context->object_count; slot++) {
        if (writer->context->objects[slot].kind == GR_OBJECT_FREE) continue;
        kept_code code = slot < writer->shader_capacity ? writer->shaders[slot] : (kept_code){0};
        gr_encode_object(&writer->encoder, writer->context, slot, (gr_shader_code){code.words, code.count});
    }
    free_shaders(writer);
}

static void end_file(gr_writer *writer) {
    if (writer->encoder.out.file) {
        gr_encode_step(&writer->encoder, &(gr_step){.kind = GR_STEP_END, .cut = writer->encoder.cut});
        gr_chunks_flush(&writer->encoder.out);
    }
    gr_chunks_close(&writer->encoder.out);
    gr_blobs_free(&writer->encoder.blobs);
}

static void skip(gr_writer *writer, const gr_command *command) {
    if (command->kind == GR_COMMAND_CREATE_SHADER)
        keep_shader(writer, gr_handle_slot(command->object), command->shader);
    if (command->kind == GR_COMMAND_PRESENT && --writer->frames_to_skip == 0) snapshot(writer);
}

static bool only_waits(gr_command_kind kind) {
    return kind == GR_COMMAND_FINISH || kind == GR_COMMAND_READ_BUFFER || kind == GR_COMMAND_READ_TEXTURE ||
           kind == GR_COMMAND_READ_QUERY || kind == GR_COMMAND_SHADE_VERTICES || kind == GR_COMMAND_CLIP_VERTICES;
}

static bool uses_shader(const gr_context *context, const gr_command *command, uint64_t hash) {
    return command->kind == GR_COMMAND_DRAW && (gr_shader_hash(context, command->draw->vertex.shader) == hash ||
                                                gr_shader_hash(context, command->draw->fragment.shader) == hash);
}

static bool wants_draw(const gr_writer *writer, const gr_command *command, uint32_t number) {
    return number >= writer->first_draw && (!writer->draw_count || number - writer->first_draw < writer->draw_count) &&
           (!writer->shader_hash || uses_shader(writer->context, command, writer->shader_hash)) &&
           (!writer->scope || gr_scope_matches(writer->context->scopes.path, writer->scope));
}

/* A draw that is left out still parts the runs of sorted draws on either side of it. */
static void take_draw(gr_writer *writer, const gr_command *command) {
    bool sorted = command->kind == GR_COMMAND_DRAW ? command->draw->sorted : command->polygons->sorted;
    if (wants_draw(writer, command, writer->draws++)) {
        gr_encode_command(&writer->encoder, writer->context, command);
        writer->in_sorted_run = sorted;
        return;
    }
    writer->encoder.left_out++;
    if (writer->in_sorted_run && !sorted) gr_encode_step(&writer->encoder, &(gr_step){.kind = GR_STEP_FINISH});
    writer->in_sorted_run &= sorted;
}

/* A wait changes the picture only by ending a run of sorted draws, so no other is kept. */
static void take(gr_writer *writer, const gr_command *command) {
    if (command->kind == GR_COMMAND_DRAW || command->kind == GR_COMMAND_DRAW_POLYGONS) {
        take_draw(writer, command);
        return;
    }
    bool waits = only_waits(command->kind);
    if (!waits || writer->in_sorted_run) gr_encode_command(&writer->encoder, writer->context, command);
    if (waits || command->kind == GR_COMMAND_PRESENT) writer->in_sorted_run = false;
    if (command->kind != GR_COMMAND_PRESENT) return;
    writer->draws = writer->encoder.left_out = 0;
    gr_chunks_flush(&writer->encoder.out);
    if (writer->frames_left && --writer->frames_left == 0) end_file(writer);
}

static gr_status own_failure(gr_writer *writer, gr_status status) {
    if (status != GR_OK || gr_chunks_ok(&writer->encoder.out)) return status;
    writer->context->error = writer->encoder.out.error;
    return writer->context->error.status;
}

gr_status gr_writer_record(gr_writer *writer, const gr_command *command, gr_status status) {
    const gr_chunks *out = &writer->encoder.out;
    /* A present or a wait has acted even when it gives the failure of earlier work. */
    bool acted = status == GR_OK || command->kind == GR_COMMAND_PRESENT || only_waits(command->kind);
    if (acted && out->file && gr_chunks_ok(out)) (writer->frames_to_skip ? skip : take)(writer, command);
    if (out->file && writer->encoder.cut) end_file(writer);
    bool reports = command->kind == GR_COMMAND_PRESENT || command->kind == GR_COMMAND_FINISH;
    return reports ? own_failure(writer, status) : status;
}

gr_status gr_writer_end(gr_writer *writer, gr_status status) {
    end_file(writer);
    return own_failure(writer, status);
}

void gr_writer_destroy(gr_writer *writer) {
    if (!writer) return;
    end_file(writer);
    free_shaders(writer);
    free(writer->scope);
    free(writer);
}

gr_status gr_capture_start(gr_context *context, const gr_capture_desc *desc) {
    GR_NEEDS(context, desc && desc->path);
    GR_CHECK_RESERVED(gr_capture_desc, desc, &context->error);
    if (context->writer) return GR_REFUSE(context, "%s: the context already has a capture", desc->path);
    if (context->object_count) return GR_REFUSE(context, "%s: start a capture before making any object", desc->path);
    if (desc->max_bytes && desc->max_bytes < GR_CAPTURE_MIN_BYTES)
        return GR_REFUSE(context, "%s: max_bytes is %" PRIu64 "; use 0, or %d or more", desc->path, desc->max_bytes,
                         GR_CAPTURE_MIN_BYTES);
    if (desc->scope && !*desc->scope) return GR_REFUSE(context, "%s: scope is empty; use NULL or a name", desc->path);
    gr_writer *writer = calloc(1, sizeof *writer);
    if (writer && desc->scope) writer->scope = strdup(desc->scope);
    if (!writer || (desc->scope && !writer->scope)) {
        free(writer);
        return gr_fail(&context->error, GR_ERR_MEMORY, "%s: out of memory for a capture", desc->path);
    }
    writer->first_draw = desc->first_draw;
    writer->draw_count = desc->draw_count;
    writer->shader_hash = desc->shader_hash;
    writer->encoder.max_bytes = desc->max_bytes;
    writer->context = context;
    writer->frames_to_skip = desc->first_frame;
    writer->frames_left = desc->frame_count;
    gr_chunks_create(&writer->encoder.out, desc->path, desc->first_frame);
    if (gr_chunks_ok(&writer->encoder.out)) {
        context->writer = writer;
        return GR_OK;
    }
    context->error = writer->encoder.out.error;
    gr_writer_destroy(writer);
    return context->error.status;
}
