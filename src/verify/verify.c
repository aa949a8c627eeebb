/* One replay gives the verdict. Only if something is wrong does another look for the step. */
#include "base/error.h"
#include "base/reserved.h"
#include "verify/locate.h"
#include "verify/picture.h"
#include "verify/surface.h"

#include <goldrast/compare.h>

/* Reading back a target costs more than clearing it, so a frame with very many passes has only its first judged. */
enum { MOST_EARLY_READS = 64 };

typedef struct verifier {
    gr_pair pair;
    gr_verification *result;
    gr_lead lead;
    uint32_t early_reads;
} verifier;

/* What the program itself wrote is judged only through what is drawn with it. */
static gr_status judge_other(verifier *v, size_t at, uint64_t index) {
    gr_verification *result = v->result;
    gr_surface surface = gr_pair_take(&v->pair, at);
    if (surface.uploaded) return GR_OK;
    gr_wrong_texel worst;
    GR_TRY(gr_surface_judge(&v->pair, &surface, NULL, &worst, &result->other_texels));
    result->other_wrong += worst.count;
    if (worst.count && !result->other.count) result->other = worst, v->lead = (gr_lead){worst, index};
    return GR_OK;
}

static bool is_lost(const gr_pair *pair, const gr_surface *surface) {
    if (pair->step->kind == GR_STEP_DESTROY)
        return pair->objects[surface->object - 1].ids[GR_PAIR_RANGES] == pair->step->object;
    for (const gr_surface *s = pair->written; s < pair->written + pair->written_count; s++)
        if (s->object == surface->object && s->level == surface->level && s->first_layer == surface->first_layer)
            return true;
    return false;
}

/* Judges what the next step would wipe out: by destroying it, by clearing all of it, or by writing over a buffer. */
static gr_status judge_before_loss(verifier *v) {
    gr_pair *pair = &v->pair;
    const gr_step *step = pair->step;
    bool wipes = step->kind == GR_STEP_CLEAR
                     ? !step->clear.rect && step->draw_index
                     : (step->kind == GR_STEP_DESTROY || step->kind == GR_STEP_WRITE_BUFFER) && !pair->sorting;
    if (!wipes || step->frame != pair->desc->frame) return GR_OK;
    for (size_t i = pair->unjudged_count; i-- && v->early_reads < MOST_EARLY_READS;) {
        if (pair->unjudged[i].uploaded || !is_lost(pair, &pair->unjudged[i])) continue;
        v->early_reads++;
        GR_TRY(judge_other(v, i, pair->index - 1));
    }
    return GR_OK;
}

static gr_status judge_frame(verifier *v) {
    gr_pair *pair = &v->pair;
    bool judges_others = pair->desc->subject && !pair->desc->picture_only;
    do {
        GR_TRY(gr_pair_next(pair));
        if (judges_others) GR_TRY(judge_before_loss(v));
        GR_TRY(gr_pair_run(pair));
    } while (!gr_pair_at_end(pair));

    GR_TRY(gr_picture_judge(pair, v->result));
    uint32_t picture = gr_pair_number(pair, pair->step->presented.id);
    while (judges_others && pair->unjudged_count) {
        const gr_surface *s = &pair->unjudged[pair->unjudged_count - 1];
        bool is_picture = s->object == picture && !s->level && !s->first_layer && s->layer_count == 1;
        if (is_picture)
            pair->unjudged_count--;
        else
            GR_TRY(judge_other(v, pair->unjudged_count - 1, pair->index));
    }
    if (!v->lead.texel.count) v->lead = (gr_lead){v->result->worst, pair->index};
    return GR_OK;
}

static gr_status check_desc(const gr_verify_desc *desc, gr_error *error) {
    if (!desc || !desc->path) return gr_fail(error, GR_ERR_INVALID, "verify: there is no path");
    GR_CHECK_RESERVED(gr_verify_desc, desc, error);
    if (!desc->ranges || gr_context_sink(desc->ranges) != GR_SINK_RANGE || desc->ranges == desc->subject)
        return gr_fail(error, GR_ERR_INVALID, "verify: ranges must be a context of its own, with GR_SINK_RANGE");
    if (!desc->subject == !desc->image)
        return gr_fail(error, GR_ERR_INVALID, "verify: give either a subject or an image");
    return GR_OK;
}

gr_status gr_verify(const gr_verify_desc *desc, gr_verification *result, gr_error *error) {
    if (!result) return gr_fail(error, GR_ERR_INVALID, "verify: result is NULL");
    *result = (gr_verification){0};
    GR_TRY(check_desc(desc, error));
    verifier v = {.result = result};
    gr_status status = gr_pair_open(&v.pair, desc, error);
    if (status == GR_OK) status = judge_frame(&v);
    result->refused = v.pair.refused;
    gr_pair_close(&v.pair);
    if (status == GR_OK && desc->subject) status = gr_locate(desc, v.lead, result, error);
    result->passed = status == GR_OK && !v.lead.texel.count;
    if (status != GR_OK) gr_verification_free(result);
    return status;
}

void gr_verification_free(gr_verification *result) {
    if (!result) return;
    gr_image_free(&result->reference);
    gr_image_free(&result->actual);
    gr_image_free(&result->map);
}
