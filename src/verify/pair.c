#include "verify/pair.h"

#include "base/error.h"
#include "base/memory.h"

#include <stdlib.h>

gr_status gr_pair_check(gr_pair *pair, int side, gr_status status) {
    if (status == GR_OK) return GR_OK;
    pair->refused = side == GR_PAIR_SUBJECT && status == GR_ERR_UNSUPPORTED;
    const char *message = gr_context_message(pair->contexts[side]), *path = pair->desc->path;
    if (strstr(message, path)) return gr_fail(pair->error, status, "%s", message);
    return gr_fail(pair->error, status, "%s: %s", path, message);
}

static gr_status out_of_memory(const gr_pair *pair) {
    return gr_fail(pair->error, GR_ERR_MEMORY, "%s: out of memory for its objects", pair->desc->path);
}

gr_status gr_pair_open(gr_pair *pair, const gr_verify_desc *desc, gr_error *error) {
    *pair = (gr_pair){.desc = desc, .error = error, .contexts = {desc->ranges, desc->subject}, .index = UINT64_MAX};
    for (int side = 0; side < GR_PAIR_SIDES && pair->contexts[side]; side++)
        GR_TRY(gr_pair_check(pair, side, gr_replay_open(pair->contexts[side], desc->path, &pair->replays[side])));
    return GR_OK;
}

void gr_pair_close(gr_pair *pair) {
    for (int side = 0; side < GR_PAIR_SIDES; side++) gr_replay_close(pair->replays[side]);
    free(pair->objects);
    free(pair->unjudged);
    free(pair->texels);
}

bool gr_pair_at_end(const gr_pair *pair) {
    return pair->step->kind == GR_STEP_PRESENT && pair->step->frame == pair->desc->frame;
}

uint32_t gr_pair_number(const gr_pair *pair, uint64_t id) {
    /* Most steps write what an earlier one did. */
    for (size_t i = pair->unjudged_count; i-- && i + GR_MAX_TARGETS >= pair->unjudged_count;)
        if (pair->objects[pair->unjudged[i].object - 1].ids[GR_PAIR_RANGES] == id) return pair->unjudged[i].object;
    size_t number = pair->object_count;
    while (number && pair->objects[number - 1].ids[GR_PAIR_RANGES] != id) number--;
    return (uint32_t)number;
}

static void note(gr_pair *pair, uint64_t id, gr_surface surface) {
    surface.object = id && pair->written_count < GR_MOST_WRITTEN ? gr_pair_number(pair, id) : 0;
    if (surface.object) pair->written[pair->written_count++] = surface;
}

static void note_attachment(gr_pair *pair, const gr_attachment *a) {
    note(pair, a->texture.id, (gr_surface){.level = a->level, .first_layer = a->layer, .layer_count = 1});
}

static void note_framebuffer(gr_pair *pair, const gr_framebuffer *framebuffer) {
    for (int i = 0; i < GR_MAX_TARGETS; i++) note_attachment(pair, &framebuffer->color[i]);
    note_attachment(pair, &framebuffer->depth);
}

/* Its framebuffer may have attachments that it leaves alone. */
static void note_clear(gr_pair *pair, const gr_clear_desc *clear) {
    gr_framebuffer cleared = clear->framebuffer;
    if (clear->planes && !(clear->planes & GR_CLEAR_COLOR)) memset(cleared.color, 0, sizeof cleared.color);
    if (clear->planes == GR_CLEAR_COLOR) cleared.depth = (gr_attachment){0};
    note_framebuffer(pair, &cleared);
}

static void note_storage(gr_pair *pair, const gr_stage_desc *stage) {
    for (uint32_t i = 0; i < stage->buffer_count; i++) note(pair, stage->buffers[i].buffer.id, (gr_surface){0});
    for (uint32_t i = 0; i < stage->image_count; i++)
        note(pair, stage->images[i].texture.id, (gr_surface){.level = stage->images[i].level});
}

static void note_region(gr_pair *pair, const gr_region *region, bool uploaded) {
    gr_surface surface = {.level = region->level, .uploaded = uploaded};
    if (region->box.width) {
        surface.first_layer = region->box.z;
        surface.layer_count = region->box.depth ? region->box.depth : 1;
    }
    note(pair, region->texture.id, surface);
}

static void list_written(gr_pair *pair, const gr_step *step) {
    switch (step->kind) {
    case GR_STEP_WRITE_BUFFER: note(pair, step->object, (gr_surface){.uploaded = true}); break;
    case GR_STEP_WRITE_TEXTURE: note_region(pair, &step->region, true); break;
    case GR_STEP_BLIT: note_region(pair, &step->blit.destination, false); break;
    case GR_STEP_CLEAR: note_clear(pair, &step->clear); break;
    case GR_STEP_DRAW:
        note_framebuffer(pair, &step->draw.framebuffer);
        note_storage(pair, &step->draw.vertex);
        note_storage(pair, &step->draw.fragment);
        break;
    case GR_STEP_DISPATCH: note_storage(pair, &step->dispatch.compute); break;
    case GR_STEP_DRAW_POLYGONS: note_attachment(pair, &step->polygons.target); break;
    case GR_STEP_APPLY_PALETTE: note_attachment(pair, &(gr_attachment){.texture = step->palette.picture}); break;
    default: break;
    }
}

gr_status gr_pair_next(gr_pair *pair) {
    GR_TRY(gr_pair_check(pair, GR_PAIR_RANGES, gr_replay_next(pair->replays[GR_PAIR_RANGES], &pair->step)));
    if (pair->step->kind == GR_STEP_END)
        return gr_fail(pair->error, GR_ERR_INVALID, "%s: there is no frame %" PRIu32, pair->desc->path,
                       pair->desc->frame);
    pair->index++;
    pair->written_count = 0;
    if (pair->desc->subject) list_written(pair, pair->step);
    return GR_OK;
}

gr_surface gr_pair_take(gr_pair *pair, size_t index) {
    gr_surface *at = &pair->unjudged[index], taken = *at;
    memmove(at, at + 1, (--pair->unjudged_count - index) * sizeof *at);
    return taken;
}

static bool add_unjudged(gr_pair *pair, const gr_surface *surface) {
    for (size_t i = pair->unjudged_count; i--;) {
        gr_surface *known = &pair->unjudged[i];
        if (known->object != surface->object || known->level != surface->level ||
            known->first_layer != surface->first_layer || known->layer_count != surface->layer_count)
            continue;
        known->uploaded &= surface->uploaded;
        return true;
    }
    if (!gr_reserve(&pair->unjudged, &pair->unjudged_capacity, pair->unjudged_count + 1, sizeof *surface)) return false;
    pair->unjudged[pair->unjudged_count++] = *surface;
    return true;
}

static void forget(gr_pair *pair, uint64_t id) {
    for (size_t i = pair->unjudged_count; i--;)
        if (pair->objects[pair->unjudged[i].object - 1].ids[GR_PAIR_RANGES] == id) gr_pair_take(pair, i);
}

static gr_status run_subject(gr_pair *pair, uint64_t *made) {
    const gr_verify_desc *desc = pair->desc;
    gr_replay *replay = pair->replays[GR_PAIR_SUBJECT];
    gr_step *step = NULL;
    GR_TRY(gr_pair_check(pair, GR_PAIR_SUBJECT, gr_replay_next(replay, &step)));
    if (!desc->alter || desc->alter(desc->user, desc->subject, pair->index, step))
        GR_TRY(gr_pair_check(pair, GR_PAIR_SUBJECT, gr_replay_run(replay)));
    *made = step->object;
    return GR_OK;
}

/* The subject goes first, so that a refusal costs no work on ranges. */
gr_status gr_pair_run(gr_pair *pair) {
    const gr_step *step = pair->step;
    gr_pair_object made = {.size = step->kind == GR_STEP_CREATE_BUFFER ? step->buffer.size : 0};
    if (pair->desc->subject) GR_TRY(run_subject(pair, &made.ids[GR_PAIR_SUBJECT]));
    GR_TRY(gr_pair_check(pair, GR_PAIR_RANGES, gr_replay_run(pair->replays[GR_PAIR_RANGES])));
    made.ids[GR_PAIR_RANGES] = step->object;
    if (step->kind >= GR_STEP_CREATE_BUFFER && step->kind <= GR_STEP_CREATE_QUERY) {
        if (!gr_reserve(&pair->objects, &pair->object_capacity, pair->object_count + 1, sizeof made))
            return out_of_memory(pair);
        pair->objects[pair->object_count++] = made;
    }
    if (step->kind == GR_STEP_DESTROY) forget(pair, step->object);
    if (step->kind > GR_STEP_BLIT)
        pair->sorting = (step->kind == GR_STEP_DRAW && step->draw.sorted) ||
                        (step->kind == GR_STEP_DRAW_POLYGONS && step->polygons.sorted);
    for (size_t i = 0; i < pair->written_count; i++)
        if (!add_unjudged(pair, &pair->written[i])) return out_of_memory(pair);
    return GR_OK;
}
