/* Replaying a capture. Steps run through the public calls, so a file gets no further than a program would. */
#include "capture/contents.h"
#include "capture/records.h"

#include <stdlib.h>

struct gr_replay {
    gr_context *context;
    gr_decoder decoder;
    gr_replay_info info;
    gr_step step;
    uint32_t number; /* in the file, of the step's object */
    uint32_t frame, draws;
    bool has_frame, ended;
    char label[GR_CAPTURE_MAX_LABEL + 1];
    char *disassembly;
};

static gr_status decoding_status(gr_replay *replay) {
    if (gr_chunks_ok(&replay->decoder.in)) return GR_OK;
    replay->context->error = replay->decoder.in.error;
    return replay->context->error.status;
}

gr_status gr_replay_open(gr_context *context, const char *path, gr_replay **replay) {
    GR_NEEDS(context, path && replay);
    *replay = NULL;
    gr_replay *made = calloc(1, sizeof *made);
    if (!made) return gr_fail(&context->error, GR_ERR_MEMORY, "%s: out of memory for a replay", path);
    made->context = context;
    gr_chunks_open(&made->decoder.in, path, &made->info);
    made->frame = made->info.first_frame;
    gr_status status = decoding_status(made);
    if (status == GR_OK)
        *replay = made;
    else
        gr_replay_close(made);
    return status;
}

/* The caller may have destroyed the object itself. */
static void destroy_object(gr_replay *replay, size_t number) {
    uint64_t id = replay->decoder.handles[number];
    replay->decoder.handles[number] = 0;
    gr_object_kind kind = id ? replay->context->objects[gr_handle_slot(id)].kind : GR_OBJECT_FREE;
    if (kind != GR_OBJECT_FREE) (void)gr_object_destroy(replay->context, kind, id);
}

void gr_replay_close(gr_replay *replay) {
    if (!replay) return;
    gr_decoder *decoder = &replay->decoder;
    gr_error kept = replay->context->error;
    for (size_t number = 0; number < decoder->handle_capacity; number++) destroy_object(replay, number);
    (void)gr_finish(replay->context); /* or a failure of the last draws would be given to the next replay */
    replay->context->error = kept;
    gr_chunks_close(&decoder->in);
    gr_blobs_free(&decoder->blobs);
    gr_arena_free(&decoder->arena);
    free(decoder->handles);
    free(replay->disassembly);
    free(replay);
}

gr_replay_info gr_replay_get_info(const gr_replay *replay) { return replay ? replay->info : (gr_replay_info){0}; }

gr_status gr_replay_texture(gr_replay *replay, gr_texture texture, gr_texture_desc *desc) {
    if (!replay) return GR_ERR_INVALID;
    GR_NEEDS(replay->context, desc);
    const gr_object *object = NULL;
    GR_TRY(gr_texture_find(replay->context, texture, 0, "replay", &object));
    *desc = object->texture;
    desc->label = object->label;
    return GR_OK;
}

static gr_shader_code code_of(const gr_step *step) { return (gr_shader_code){step->data, step->size / 4}; }

static void describe_new_object(gr_replay *replay) {
    gr_step *step = &replay->step;
    gr_decoder *decoder = &replay->decoder;
    step->object = 0;
    step->buffer.label = step->texture.label = step->label = gr_label(step->label);
    if (!replay->number) gr_chunks_fail(&decoder->in, GR_ERR_CORRUPT, "a new object has no number");
    if (!gr_reserve(&decoder->handles, &decoder->handle_capacity, (size_t)replay->number + 1, sizeof(uint64_t)))
        gr_chunks_fail(&decoder->in, GR_ERR_MEMORY, "out of memory for the table of objects");
    if (step->kind == GR_STEP_CREATE_BUFFER) {
        step->buffer.data = step->data;
        if (step->size && step->size != step->buffer.size)
            gr_chunks_fail(&decoder->in, GR_ERR_CORRUPT, "a new buffer and its data differ in size");
    }
    if (step->kind != GR_STEP_CREATE_SHADER) return;
    gr_shader_info info = {0};
    gr_error error;
    gr_status status = gr_shader_validate(code_of(step), &info, &error);
    if (status != GR_OK)
        gr_chunks_fail(&decoder->in, status == GR_ERR_MEMORY ? status : GR_ERR_CORRUPT, "shader \"%s\": %s",
                       step->label, error.message);
    step->stage = info.stage;
}

static void describe_old_object(gr_replay *replay) {
    gr_step *step = &replay->step;
    bool by_region = step->kind == GR_STEP_WRITE_TEXTURE;
    step->object = by_region ? step->region.texture.id : gr_decode_handle(&replay->decoder, replay->number);
    if (!step->object) {
        gr_chunks_fail(&replay->decoder.in, GR_ERR_CORRUPT, "a record names no object");
        return;
    }
    memcpy(replay->label, replay->context->objects[gr_handle_slot(step->object)].label, sizeof replay->label);
    step->label = replay->label;
    if (step->kind != GR_STEP_PRESENT) return;
    step->presented.id = step->object;
    if (gr_replay_texture(replay, step->presented, &step->texture) != GR_OK)
        gr_chunks_fail(&replay->decoder.in, GR_ERR_CORRUPT, "what is presented is not a texture");
    step->texture.label = step->label;
}

static void describe_palette(gr_replay *replay) {
    gr_step *step = &replay->step;
    step->palette.colors = step->data;
    if (step->size != GR_PALETTE_BYTES)
        gr_chunks_fail(&replay->decoder.in, GR_ERR_CORRUPT, "a palette has %" PRIu32 " bytes, not %d", step->size,
                       GR_PALETTE_BYTES);
}

static void describe(gr_replay *replay) {
    replay->number = (uint32_t)replay->step.object;
    switch (replay->step.kind) {
    case GR_STEP_CREATE_BUFFER:
    case GR_STEP_CREATE_TEXTURE:
    case GR_STEP_CREATE_SHADER:
    case GR_STEP_CREATE_QUERY: describe_new_object(replay); break;
    case GR_STEP_DESTROY:
    case GR_STEP_WRITE_BUFFER:
    case GR_STEP_WRITE_TEXTURE:
    case GR_STEP_PRESENT: describe_old_object(replay); break;
    case GR_STEP_APPLY_PALETTE: describe_palette(replay); break;
    case GR_STEP_END: gr_chunks_expect_end(&replay->decoder.in); break;
    default: break;
    }
}

static void advance(gr_replay *replay) {
    gr_step *step = &replay->step;
    gr_chunks *in = &replay->decoder.in;
    gr_decode_step(&replay->decoder, step);
    if (gr_chunks_ok(in)) describe(replay);
    if (!gr_chunks_ok(in)) *step = (gr_step){.kind = GR_STEP_END, .unfinished = in->cut_short && replay->has_frame};
    if (step->unfinished) in->error.status = GR_OK;
    step->unfinished |= step->cut;
    if (!step->label) step->label = "";
    if (!step->scope) step->scope = "";
    step->frame = replay->frame;
    step->draw_index = replay->draws;
    replay->ended = step->kind == GR_STEP_END;
    if (gr_step_is_draw(step)) replay->draws++;
    if (step->kind == GR_STEP_PRESENT) replay->frame++, replay->draws = 0, replay->has_frame = true;
}

gr_status gr_replay_next(gr_replay *replay, gr_step **step) {
    if (!replay) return GR_ERR_INVALID;
    GR_NEEDS(replay->context, step);
    if (!replay->ended) advance(replay);
    *step = &replay->step;
    return decoding_status(replay);
}

static gr_status create(gr_replay *replay) {
    gr_context *context = replay->context;
    gr_step *step = &replay->step;
    gr_buffer buffer = {0};
    gr_texture texture = {0};
    gr_shader shader = {0};
    gr_query query = {0};
    destroy_object(replay, replay->number); /* still there if its destruction was left out */
    switch (step->kind) {
    case GR_STEP_CREATE_BUFFER: GR_TRY(gr_buffer_create(context, &step->buffer, &buffer)); break;
    case GR_STEP_CREATE_TEXTURE: GR_TRY(gr_texture_create(context, &step->texture, &texture)); break;
    case GR_STEP_CREATE_SHADER: GR_TRY(gr_shader_create_from_code(context, code_of(step), step->label, &shader)); break;
    default: GR_TRY(gr_query_create(context, &query)); break;
    }
    step->object = replay->decoder.handles[replay->number] = buffer.id | texture.id | shader.id | query.id;
    return GR_OK;
}

static gr_status write_sample(gr_context *context, const gr_step *step, const gr_texture_desc *texture) {
    gr_box whole = gr_level_box(texture, step->region.level);
    if (step->sample >= texture->samples || memcmp(&whole, &step->region.box, sizeof whole) != 0)
        return GR_REFUSE(context, "texture write: sample %" PRIu32 " is not one of a whole level", step->sample);
    GR_TRY(gr_finish(context));
    gr_level plane = gr_contents_plane(context, step->region.texture.id, step->region.level, step->sample);
    size_t row = gr_format_row_bytes(texture->format, plane.width);
    const uint8_t *from = step->data;
    for (uint32_t z = 0; z < plane.depth; z++)
        for (uint32_t y = 0; y < plane.height; y++, from += row) memcpy(gr_level_row(&plane, y, z, 0), from, row);
    return GR_OK;
}

/* gr_texture_write takes no size, so the one check that it cannot make is made here. */
static gr_status write_texture(gr_context *context, const gr_step *step) {
    const gr_object *object = NULL;
    GR_TRY(gr_texture_find(context, step->region.texture, step->region.level, "texture write", &object));
    gr_box box = step->region.box;
    gr_format format = object->texture.format;
    if (!step->size || box.width > GR_MAX_SIZE || box.height > GR_MAX_SIZE || box.depth > GR_MAX_DEPTH ||
        step->size !=
            (uint64_t)gr_format_row_bytes(format, box.width) * gr_format_row_count(format, box.height) * box.depth)
        return GR_REFUSE(context, "texture write: %" PRIu32 " bytes are not the size of the box", step->size);
    if (step->sample) return write_sample(context, step, &object->texture);
    return gr_texture_write(context, &step->region, step->data, (gr_pitch){0});
}

static gr_status run(gr_replay *replay) {
    gr_context *context = replay->context;
    const gr_step *step = &replay->step;
    switch (step->kind) {
    case GR_STEP_END: return GR_OK;
    case GR_STEP_CREATE_BUFFER:
    case GR_STEP_CREATE_TEXTURE:
    case GR_STEP_CREATE_SHADER:
    case GR_STEP_CREATE_QUERY: return create(replay);
    case GR_STEP_DESTROY: destroy_object(replay, replay->number); return GR_OK;
    case GR_STEP_WRITE_BUFFER:
        return gr_buffer_write(context, (gr_buffer){step->object}, step->offset, step->size,
                               step->size ? step->data : "");
    case GR_STEP_WRITE_TEXTURE: return write_texture(context, step);
    case GR_STEP_BLIT: return gr_blit(context, &step->blit);
    case GR_STEP_CLEAR: return gr_clear(context, &step->clear);
    case GR_STEP_DRAW: return gr_draw(context, &step->draw);
    case GR_STEP_DRAW_POLYGONS: return gr_draw_polygons(context, &step->polygons);
    case GR_STEP_APPLY_PALETTE: return gr_apply_palette(context, &step->palette);
    case GR_STEP_DISPATCH: return gr_dispatch(context, &step->dispatch);
    case GR_STEP_PRESENT: return gr_present(context, step->presented);
    case GR_STEP_FINISH: return gr_finish(context);
    }
    return GR_REFUSE(context, "the step is of no known kind");
}

/* Only commands that succeeded are recorded, so one that the API refuses means a damaged file. */
gr_status gr_replay_run(gr_replay *replay) {
    if (!replay) return GR_ERR_INVALID;
    gr_status status = run(replay);
    if (status == GR_OK) return GR_OK;
    if (status == GR_ERR_INVALID || status == GR_ERR_HANDLE) status = GR_ERR_CORRUPT;
    gr_error *error = &replay->context->error;
    return gr_fail(error, status, "%s: at byte %" PRIu64 ", in frame %" PRIu32 ": %s", replay->decoder.in.path,
                   replay->decoder.in.offset, replay->step.frame, error->message);
}

gr_status gr_replay_frame(gr_replay *replay, gr_step **step) {
    do {
        GR_TRY(gr_replay_next(replay, step));
        GR_TRY(gr_replay_run(replay));
    } while ((*step)->kind != GR_STEP_PRESENT && (*step)->kind != GR_STEP_END);
    return GR_OK;
}

gr_status gr_replay_disassemble(gr_replay *replay, const char **text) {
    if (!replay) return GR_ERR_INVALID;
    GR_NEEDS(replay->context, text);
    if (replay->step.kind != GR_STEP_CREATE_SHADER)
        return GR_REFUSE(replay->context, "gr_replay_disassemble: the step does not create a shader");
    free(replay->disassembly);
    replay->disassembly = NULL;
    GR_TRY(gr_shader_disassemble(code_of(&replay->step), &replay->disassembly, &replay->context->error));
    *text = replay->disassembly;
    return GR_OK;
}
