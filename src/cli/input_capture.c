#include "cli/input_capture.h"
#include "cli/walk.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { PAIRS = 64 };

/* A colour target, and the depth buffer that was last used with it. */
typedef struct pair {
    gr_texture color;
    gr_attachment depth;
    bool copied; /* from the source of a blit */
} pair;

typedef struct rendering {
    gr_input_request request; /* without a frame, each frame is read */
    gr_input_picture picture;
    pair pairs[PAIRS]; /* the latest first */
    gr_input_visit *visit;
    void *user;
} rendering;

static void note_depth(rendering *r, pair latest) {
    if (!latest.depth.texture.id) return;
    size_t at = 0;
    while (at < PAIRS - 1 && r->pairs[at].color.id != latest.color.id) at++;
    memmove(r->pairs + 1, r->pairs, at * sizeof *r->pairs);
    r->pairs[0] = latest;
}

static pair pair_of(const rendering *r, gr_texture color) {
    for (size_t i = 0; i < PAIRS; i++)
        if (r->pairs[i].color.id == color.id) return r->pairs[i];
    return (pair){0};
}

/* A copy takes over its source's depth buffer, unless it has been drawn to with one of its own. */
static void note_step(rendering *r, const gr_step *step) {
    const gr_framebuffer *framebuffer =
        step->kind == GR_STEP_CLEAR ? &step->clear.framebuffer : &step->draw.framebuffer;
    if (step->kind == GR_STEP_CLEAR || step->kind == GR_STEP_DRAW)
        note_depth(r, (pair){framebuffer->color[0].texture, framebuffer->depth, false});
    if (step->kind != GR_STEP_BLIT) return;
    pair old = pair_of(r, step->blit.destination.texture);
    if (!old.depth.texture.id || old.copied)
        note_depth(r, (pair){step->blit.destination.texture, pair_of(r, step->blit.source.texture).depth, true});
}

static gr_attachment attachment_of(const rendering *r, const gr_step *step) {
    bool depth = r->request.plane == GR_INPUT_DEPTH_STENCIL;
    if (step->kind == GR_STEP_PRESENT)
        return depth ? pair_of(r, step->presented).depth : (gr_attachment){.texture = step->presented};
    if (step->kind == GR_STEP_DRAW_POLYGONS) return depth ? (gr_attachment){0} : step->polygons.target;
    const gr_framebuffer *framebuffer = &step->draw.framebuffer;
    size_t first = 0;
    while (first < GR_MAX_TARGETS - 1 && !framebuffer->color[first].texture.id) first++;
    return depth ? framebuffer->depth : framebuffer->color[first];
}

static uint32_t at_level(uint32_t size, uint32_t level) { return size >> level ? size >> level : 1; }

static gr_status read_attachment(gr_walk *walk, gr_attachment attachment, gr_image *image) {
    gr_texture_desc desc;
    gr_status status = gr_walk_check(walk, gr_replay_texture(walk->replay, attachment.texture, &desc));
    if (status != GR_OK) return status;
    uint32_t width = at_level(desc.width, attachment.level), height = at_level(desc.height, attachment.level);
    if (!image->pixels || image->width != width || image->height != height || image->format != desc.format) {
        free(image->pixels);
        *image = (gr_image){.width = width, .height = height, .format = desc.format};
        image->pixels = calloc(gr_format_row_count(desc.format, height), gr_format_row_bytes(desc.format, width));
        if (!image->pixels) return gr_input_fail(walk->error, GR_ERR_MEMORY, walk->path, "out of memory for a frame");
    }
    gr_region region = {
        attachment.texture, attachment.level, {.z = attachment.layer, .width = width, .height = height}};
    return gr_walk_check(walk, gr_texture_read(walk->context, &region, image->pixels, (gr_pitch){0}));
}

static bool is_wanted(const gr_input_request *request, const gr_step *step) {
    if (request->has_frame && step->frame != request->frame) return false;
    if (!request->has_draw) return step->kind == GR_STEP_PRESENT;
    return gr_step_is_draw(step) && step->draw_index == request->draw;
}

static gr_status visit_step(gr_walk *walk, const gr_step *step) {
    rendering *r = walk->user;
    if (r->request.plane == GR_INPUT_DEPTH_STENCIL) note_step(r, step);
    if (!is_wanted(&r->request, step)) return GR_OK;
    walk->stop = r->request.has_frame;
    r->picture.frame = step->frame;
    gr_attachment attachment = attachment_of(r, step);
    if (!attachment.texture.id)
        return gr_input_fail(walk->error, GR_ERR_INVALID, walk->path, "%sframe %" PRIu32 " has no %s",
                             r->request.has_draw ? "that draw of " : "", step->frame,
                             r->request.plane == GR_INPUT_COLOR ? "colour target" : "depth or stencil buffer");
    gr_status status = read_attachment(walk, attachment, &r->picture.image);
    return status == GR_OK && r->visit ? r->visit(r->user, &r->picture, walk->error) : status;
}

static gr_status replay(gr_context *context, const char *path, rendering *r, gr_error *error) {
    gr_walk walk = {
        .context = context, .path = path, .error = error, .visit = visit_step, .user = r, .scope = r->request.scope};
    gr_status status = gr_walk_run(&walk);
    r->picture.unfinished |= walk.unfinished;
    if (status == GR_OK && walk.scope && !walk.met_scope)
        return gr_input_fail(error, GR_ERR_INVALID, path, "no draw is in the scope \"%s\"", walk.scope);
    return status == GR_OK && !r->request.has_frame ? gr_walk_need_frames(&walk) : status;
}

/* The usual request takes one pass, in which each frame is read over the one before. Any other first finds its frame,
 * since a read in the middle of an earlier one would end a run of sorted draws. */
gr_status gr_capture_render(gr_context *context, const char *path, const gr_input_request *request,
                            gr_input_picture *picture, gr_error *error) {
    rendering r = {.request = *request};
    gr_status status = GR_OK;
    if (request->has_frame || request->has_draw || request->scope || request->plane != GR_INPUT_COLOR) {
        status = gr_walk_find(context, path, request, &r.request.frame, &r.picture.unfinished, error);
        r.request.has_frame = true;
    }
    if (status == GR_OK) status = replay(context, path, &r, error);
    if (status == GR_OK && !r.picture.image.pixels)
        status = gr_input_fail(error, GR_ERR_IO, path, "it changed while it was being read");
    if (status != GR_OK) free(r.picture.image.pixels);
    *picture = status == GR_OK ? r.picture : (gr_input_picture){.frame = 0};
    return status;
}

gr_status gr_capture_render_all(gr_context *context, const char *path, const gr_input_request *request,
                                gr_input_visit *visit, void *user, bool *unfinished, gr_error *error) {
    rendering r = {.request = {.plane = request->plane, .scope = request->scope}, .visit = visit, .user = user};
    gr_status status = replay(context, path, &r, error);
    free(r.picture.image.pixels);
    *unfinished = r.picture.unfinished;
    return status;
}
