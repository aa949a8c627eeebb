#include "cli/walk.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

gr_status gr_walk_check(const gr_walk *walk, gr_status status) {
    if (status == GR_OK || !walk->error) return status;
    const char *message = gr_context_message(walk->context);
    if (!strstr(message, walk->path)) return gr_input_fail(walk->error, status, walk->path, "%s", message);
    walk->error->status = status;
    snprintf(walk->error->message, sizeof walk->error->message, "%s", message);
    return status;
}

uint32_t gr_walk_number(const gr_walk *walk, uint64_t id) {
    size_t number = id ? walk->object_count : 0;
    while (number && walk->objects[number - 1] != id) number--;
    return (uint32_t)number;
}

static gr_status add_object(gr_walk *walk, uint64_t id) {
    if (walk->object_count == walk->object_capacity) {
        size_t capacity = 2 * walk->object_capacity + 64;
        uint64_t *objects = realloc(walk->objects, capacity * sizeof *objects);
        if (!objects) return gr_input_fail(walk->error, GR_ERR_MEMORY, walk->path, "out of memory for its objects");
        walk->objects = objects;
        walk->object_capacity = capacity;
    }
    walk->objects[walk->object_count++] = id;
    return GR_OK;
}

static gr_status take_step(gr_walk *walk) {
    gr_step *step = NULL;
    gr_status status = gr_walk_check(walk, gr_replay_next(walk->replay, &step));
    if (status != GR_OK) return status;
    if (step->kind == GR_STEP_END) {
        walk->stop = true;
        walk->unfinished = step->unfinished;
        walk->cut = step->cut;
        return GR_OK;
    }
    bool creates = step->kind >= GR_STEP_CREATE_BUFFER && step->kind <= GR_STEP_CREATE_QUERY;
    bool in_scope = gr_scope_matches(step->scope, walk->scope);
    bool left_out = walk->scope && gr_step_is_draw(step) && !in_scope;
    walk->met_scope |= in_scope;
    /* An unsorted draw parts the runs of sorted draws on either side of it. */
    if (left_out && !walk->skims && !step->draw.sorted && !step->polygons.sorted)
        status = gr_walk_check(walk, gr_finish(walk->context));
    if (!(walk->skims || left_out) || creates || step->kind == GR_STEP_DESTROY)
        status = gr_walk_check(walk, gr_replay_run(walk->replay));
    if (status == GR_OK && creates && walk->numbered) status = add_object(walk, step->object);
    if (step->kind == GR_STEP_PRESENT) {
        walk->frames++;
        walk->last_frame = step->frame;
    }
    return status == GR_OK && walk->visit ? walk->visit(walk, step) : status;
}

gr_status gr_walk_run(gr_walk *walk) {
    gr_status status = gr_walk_check(walk, gr_replay_open(walk->context, walk->path, &walk->replay));
    if (status != GR_OK) return status;
    walk->info = gr_replay_get_info(walk->replay);
    while (status == GR_OK && !walk->stop) status = take_step(walk);
    /* Work that waits is not wanted, but its failure must not reach the context's next user. */
    (void)gr_finish(walk->context);
    gr_replay_close(walk->replay);
    free(walk->objects);
    walk->replay = NULL;
    walk->objects = NULL;
    return status;
}

gr_status gr_walk_need_frames(const gr_walk *walk) {
    if (walk->frames) return GR_OK;
    return gr_input_fail(walk->error, GR_ERR_INVALID, walk->path, "it has no frame: %s",
                         walk->cut          ? "its byte budget ran out before the first present"
                         : walk->unfinished ? "it ends before the first present"
                                            : "none was presented while recording");
}

typedef struct search {
    const gr_input_request *request;
    uint32_t draws;
    bool in_scope, was_in_scope; /* some draw of this frame; of the last whole one */
} search;

static gr_status look_for_frame(gr_walk *walk, const gr_step *step) {
    search *s = walk->user;
    if (!s->request->has_draw || step->draw_index == s->request->draw)
        s->in_scope |= gr_scope_matches(step->scope, s->request->scope);
    if (step->kind != GR_STEP_PRESENT) return GR_OK;
    s->was_in_scope = s->in_scope, s->in_scope = false;
    s->draws = step->draw_index;
    walk->stop = s->request->has_frame && step->frame == s->request->frame;
    return GR_OK;
}

gr_status gr_walk_find(gr_context *context, const char *path, const gr_input_request *request, uint32_t *frame,
                       bool *unfinished, gr_error *error) {
    search s = {.request = request};
    gr_walk walk = {
        .context = context, .path = path, .error = error, .skims = true, .visit = look_for_frame, .user = &s};
    gr_status status = gr_walk_run(&walk);
    if (status == GR_OK) status = gr_walk_need_frames(&walk);
    if (status != GR_OK) return status;
    *frame = walk.last_frame;
    *unfinished = walk.unfinished;
    if (request->has_frame && request->frame != *frame)
        return gr_input_fail(error, GR_ERR_INVALID, path, "there is no frame %" PRIu32 "; use %" PRIu32 " to %" PRIu32,
                             request->frame, walk.info.first_frame, *frame);
    if (!request->has_draw || request->draw < s.draws) {
        if (!request->scope || s.was_in_scope) return GR_OK;
        return gr_input_fail(error, GR_ERR_INVALID, path,
                             "frame %" PRIu32 " has no %sdraw in the scope \"%s\"; 'goldrast info --scopes' lists them",
                             *frame, request->has_draw ? "such " : "", request->scope);
    }
    if (!s.draws) return gr_input_fail(error, GR_ERR_INVALID, path, "frame %" PRIu32 " has no draws", *frame);
    return gr_input_fail(error, GR_ERR_INVALID, path, "frame %" PRIu32 " has no draw %" PRIu32 "; use 0 to %" PRIu32,
                         *frame, request->draw, s.draws - 1);
}
