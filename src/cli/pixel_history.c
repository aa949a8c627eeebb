#include "cli/pixel_history.h"
#include "cli/walk.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SOURCES = 8 };

/* A clear or a fragment or, with `copy`, a blit, a palette or a write, of which only the draw and the target are known.
 */
typedef struct entry {
    gr_pixel_event event;
    const char *copy;
    gr_texture source; /* of a blit or a palette */
    bool in_place;     /* the blit neither moves nor scales */
} entry;

typedef struct history {
    gr_pixel_query pixel;
    uint64_t steps;
    bool watching, exhausted;
    bool sorting; /* the last draw was sorted */
    entry *entries;
    size_t count, capacity;
    gr_records *out;
} history;

static void add(history *h, const entry *e) {
    if (h->count == h->capacity) {
        size_t capacity = 2 * h->capacity + 64;
        entry *entries = realloc(h->entries, capacity * sizeof *entries);
        h->exhausted |= !entries;
        if (!entries) return;
        h->entries = entries;
        h->capacity = capacity;
    }
    h->entries[h->count++] = *e;
}

static void add_event(void *user, const gr_pixel_event *event) { add(user, &(entry){.event = *event}); }

static void add_copy(history *h, const gr_step *step) {
    bool is_blit = step->kind == GR_STEP_BLIT;
    const gr_region *region = is_blit ? &step->blit.destination : &step->region;
    const gr_box *box = &region->box;
    if (box->width && (h->pixel.x - box->x >= box->width || h->pixel.y - box->y >= box->height)) return;
    entry e = {.event.draw = step->draw_index, .copy = is_blit ? "blit" : "write"};
    e.event.framebuffer.color[0] = (gr_attachment){region->texture, region->level, box->z};
    if (is_blit) {
        const gr_region *from = &step->blit.source;
        e.source = from->texture;
        e.in_place = from->level == region->level && memcmp(&from->box, box, sizeof *box) == 0;
    }
    add(h, &e);
}

static void add_palette(history *h, const gr_step *step) {
    entry e = {.event.draw = step->draw_index, .copy = "palette", .source = step->palette.indices, .in_place = true};
    e.event.framebuffer.color[0].texture = step->palette.picture;
    add(h, &e);
}

/* The colour slot of a texture, GR_MAX_TARGETS if it is the depth buffer, or -1. */
static int slot_of(const gr_framebuffer *framebuffer, gr_texture texture) {
    for (int i = 0; i < GR_MAX_TARGETS; i++)
        if (framebuffer->color[i].texture.id == texture.id) return i;
    return framebuffer->depth.texture.id == texture.id ? GR_MAX_TARGETS : -1;
}

static gr_number_type number_type(gr_format format) {
    if (format >= GR_FORMAT_R8_UINT && format <= GR_FORMAT_RGBA32_UINT) return GR_NUMBER_UNSIGNED;
    return format >= GR_FORMAT_R8_SINT && format <= GR_FORMAT_RGBA32_SINT ? GR_NUMBER_SIGNED : GR_NUMBER_FLOAT;
}

static void print_outcome(gr_records *out, const gr_pixel_event *event) {
    static const char *const results[] = {
        [GR_PIXEL_PASSED] = "passed",
        [GR_PIXEL_DISCARD] = "discard",
        [GR_PIXEL_ALPHA_TEST] = "alpha_test",
        [GR_PIXEL_SAMPLE_MASK] = "sample_mask",
        [GR_PIXEL_DEPTH_BOUNDS] = "depth_bounds",
        [GR_PIXEL_STENCIL_TEST] = "stencil_test",
        [GR_PIXEL_DEPTH_TEST] = "depth_test",
    };
    gr_record_flag(out, "passed", event->outcome == GR_PIXEL_PASSED);
    if (event->outcome != GR_PIXEL_PASSED) gr_record_word(out, "rejected_by", results[event->outcome]);
    gr_record_word(out, "facing", event->back_facing ? "back" : "front");
    gr_record_numbers(out, "depth", GR_NUMBER_FLOAT, &event->depth, 1);
}

/* As text, each value has a line of its own under the event. */
static void print_value(gr_records *out, const char *name, const gr_pixel_event *event, const gr_pixel_value *value,
                        int slot, gr_number_type type) {
    gr_record_open_object(out, name);
    if (slot < GR_MAX_TARGETS) gr_record_numbers(out, "color", type, &value->color[slot], 4);
    if (event->framebuffer.depth.texture.id) {
        gr_record_numbers(out, "depth", GR_NUMBER_FLOAT, &value->depth, 1);
        gr_record_integer(out, "stencil", value->stencil);
    }
    gr_record_close(out);
}

static void print_entry(gr_walk *walk, const entry *e, int slot, const gr_texture_desc *target) {
    gr_records *out = ((history *)walk->user)->out;
    const gr_pixel_event *event = &e->event;
    const gr_attachment *attachment =
        slot < GR_MAX_TARGETS ? &event->framebuffer.color[slot] : &event->framebuffer.depth;
    bool is_fragment = !e->copy && event->outcome != GR_PIXEL_CLEARED;
    gr_number_type type = number_type(target->format);
    gr_record_open(out);
    gr_record_word(out, "event", is_fragment ? "fragment" : e->copy ? e->copy : "clear");
    gr_record_integer(out, is_fragment ? "draw" : "before_draw", event->draw);
    gr_record_integer(out, "target", gr_walk_number(walk, attachment->texture.id));
    if (e->source.id) gr_record_integer(out, "source", gr_walk_number(walk, e->source.id));
    if (target->levels > 1) gr_record_integer(out, "level", attachment->level);
    if (target->depth > 1) gr_record_integer(out, "layer", attachment->layer);
    if (target->samples > 1 && !e->copy) gr_record_integer(out, "sample", event->sample);
    if (is_fragment) print_outcome(out, event);
    if (event->shaded && slot < GR_MAX_TARGETS) gr_record_numbers(out, "output", type, &event->output[slot], 4);
    if (!e->copy) {
        print_value(out, "before", event, &event->before, slot, type);
        print_value(out, "after", event, &event->after, slot, type);
    }
    gr_record_close(out);
}

/* The entries of a texture that come before `end`. */
typedef struct stretch {
    gr_texture texture;
    gr_texture_desc desc;
    size_t end;
} stretch;

/* If a stretch begins with a blit in place, gives the stretch of its source that leads up to it. */
static bool find_source(gr_walk *walk, const stretch *of, stretch *source) {
    const history *h = walk->user;
    size_t first = 0;
    while (first < of->end && slot_of(&h->entries[first].event.framebuffer, of->texture) < 0) first++;
    if (first == of->end || !h->entries[first].in_place) return false;
    *source = (stretch){.texture = h->entries[first].source, .end = first};
    return gr_replay_texture(walk->replay, source->texture, &source->desc) == GR_OK;
}

/* What touches only the texture's depth buffer decides which fragments pass, so it is shown too. */
static void print_stretch(gr_walk *walk, const stretch *s) {
    const history *h = walk->user;
    uint64_t depth = 0;
    for (size_t i = 0; i < s->end; i++) {
        const gr_framebuffer *framebuffer = &h->entries[i].event.framebuffer;
        if (slot_of(framebuffer, s->texture) >= 0 && framebuffer->depth.texture.id)
            depth = framebuffer->depth.texture.id;
    }
    for (size_t i = 0; i < s->end; i++) {
        const gr_framebuffer *framebuffer = &h->entries[i].event.framebuffer;
        int slot = slot_of(framebuffer, s->texture);
        if (slot < 0 && depth && framebuffer->depth.texture.id == depth) slot = GR_MAX_TARGETS;
        if (slot >= 0) print_entry(walk, &h->entries[i], slot, &s->desc);
    }
}

/* What is presented is often only a copy of what was drawn to, so the history begins in the source. */
static void print_entries(gr_walk *walk, gr_texture texture, const gr_texture_desc *desc) {
    const history *h = walk->user;
    stretch chain[MOST_SOURCES + 1] = {{texture, *desc, h->count}};
    int last = 0;
    while (last < MOST_SOURCES && find_source(walk, &chain[last], &chain[last + 1])) last++;
    for (; last >= 0; last--) print_stretch(walk, &chain[last]);
}

static gr_status print_history(gr_walk *walk, gr_texture presented) {
    history *h = walk->user;
    if (h->exhausted) return gr_input_fail(walk->error, GR_ERR_MEMORY, walk->path, "out of memory for the history");
    gr_texture texture = presented;
    if (h->pixel.target) texture.id = h->pixel.target <= walk->object_count ? walk->objects[h->pixel.target - 1] : 0;
    gr_texture_desc desc;
    if (gr_replay_texture(walk->replay, texture, &desc) != GR_OK)
        return gr_input_fail(walk->error, GR_ERR_INVALID, walk->path,
                             "object %" PRIu32 " is not a texture at the end of frame %" PRIu32
                             "; 'goldrast info --resources' lists them",
                             h->pixel.target, h->pixel.frame);
    if (h->pixel.x >= desc.width || h->pixel.y >= desc.height)
        return gr_input_fail(walk->error, GR_ERR_INVALID, walk->path,
                             "there is no pixel %" PRIu32 " %" PRIu32 "; use X from 0 to %" PRIu32
                             " and Y from 0 to %" PRIu32,
                             h->pixel.x, h->pixel.y, desc.width - 1, desc.height - 1);
    gr_records *out = h->out;
    if (out->depth)
        gr_record_open_object(out, "history");
    else
        gr_record_open(out);
    gr_record_integer(out, "frame", h->pixel.frame);
    gr_record_integer(out, "x", h->pixel.x);
    gr_record_integer(out, "y", h->pixel.y);
    gr_record_integer(out, "target", gr_walk_number(walk, texture.id));
    gr_record_text(out, "label", desc.label);
    gr_record_word(out, "format", gr_format_name(desc.format));
    gr_record_open_list(out, "events");
    print_entries(walk, texture, &desc);
    gr_record_close_list(out);
    gr_record_close(out);
    return GR_OK;
}

static gr_status start_watching(gr_walk *walk) {
    history *h = walk->user;
    h->watching = true;
    return gr_walk_check(
        walk, gr_watch_pixel(walk->context,
                             &(gr_pixel_watch){.x = h->pixel.x, .y = h->pixel.y, .report = add_event, .user = h}));
}

/* The watch begins after the present that ends the frame before, or else with the first step, which makes an object
 * since nothing can be drawn without one. */
static gr_status note_step(gr_walk *walk, const gr_step *step) {
    history *h = walk->user;
    bool presents = step->kind == GR_STEP_PRESENT;
    if (!h->watching) return step->frame + presents == h->pixel.frame ? start_watching(walk) : GR_OK;
    if (gr_step_is_draw(step) || step->kind == GR_STEP_CLEAR) h->sorting = step->draw.sorted || step->polygons.sorted;
    if (step->kind == GR_STEP_BLIT || step->kind == GR_STEP_WRITE_TEXTURE || step->kind == GR_STEP_APPLY_PALETTE) {
        /* Work that waits is reported first, unless that would end a run of sorted draws. */
        gr_status status = h->sorting ? GR_OK : gr_walk_check(walk, gr_finish(walk->context));
        (step->kind == GR_STEP_APPLY_PALETTE ? add_palette : add_copy)(h, step);
        return status;
    }
    return GR_OK;
}

static gr_status visit_step(gr_walk *walk, const gr_step *step) {
    history *h = walk->user;
    gr_status status = note_step(walk, step);
    walk->stop = ++h->steps == h->pixel.step_count || (step->kind == GR_STEP_PRESENT && step->frame == h->pixel.frame);
    if (status != GR_OK || !walk->stop) return status;
    status = gr_walk_check(walk, gr_finish(walk->context));
    return status == GR_OK ? print_history(walk, step->presented) : status;
}

gr_status gr_pixel_print_history(gr_records *out, gr_context *context, const char *path, const gr_pixel_query *pixel,
                                 gr_error *error) {
    history h = {.pixel = *pixel, .out = out};
    gr_walk walk = {
        .context = context, .path = path, .error = error, .numbered = true, .visit = visit_step, .user = &h};
    gr_status status = gr_walk_run(&walk);
    (void)gr_watch_pixel(context, NULL);
    free(h.entries);
    return status;
}
