/* A wrong texel can be drawn over, so the steps cannot be bisected; and reading everything after each of thousands of
 * steps would cost far more than drawing them. So a replay reads one texel, where the lead is, after every step, and
 * whole surfaces only at intervals. If those show something else to be wrong earlier, that becomes the lead of another
 * replay, which ends sooner. One replay is the usual case. */
#include "verify/locate.h"

#include "base/error.h"
#include "verify/surface.h"

/* Whole surfaces are read after each step until this many texels have been, and then at most SWEEPS more times. */
enum { EARLY_TEXELS = 1 << 21, SWEEPS = 2, MOST_REPLAYS = 8 };

typedef struct search {
    gr_pair pair;
    gr_lead lead;
    uint64_t texels;      /* that sweeps have read */
    uint64_t next_sweep;  /* the index of a step */
    gr_wrong_texel found; /* in what the step wrote */
    gr_lead earlier;      /* wrong, but not known to be the step's doing */
} search;

static bool was_written(const gr_pair *pair, const gr_surface *surface) {
    for (const gr_surface *s = pair->written; s < pair->written + pair->written_count; s++)
        if (s->object == surface->object && s->level == surface->level && s->first_layer == surface->first_layer &&
            s->layer_count == surface->layer_count)
            return true;
    return false;
}

/* Judges the unjudged surfaces that the step wrote, or else the others, until one is wrong. */
static gr_status sweep(search *s, bool written, gr_wrong_texel *worst) {
    gr_pair *pair = &s->pair;
    *worst = (gr_wrong_texel){0};
    for (size_t i = 0; i < pair->unjudged_count && !worst->count;) {
        if (was_written(pair, &pair->unjudged[i]) != written) {
            i++;
            continue;
        }
        gr_surface surface = gr_pair_take(pair, i);
        GR_TRY(gr_surface_judge(pair, &surface, NULL, worst, &s->texels));
    }
    return GR_OK;
}

/* A surface that is about to be destroyed may be the cause of what goes wrong later. */
static gr_status look_before(search *s) {
    gr_pair *pair = &s->pair;
    if (pair->step->kind != GR_STEP_DESTROY) return GR_OK;
    uint32_t object = gr_pair_number(pair, pair->step->object);
    s->earlier.index = pair->index - 1;
    for (size_t i = 0; i < pair->unjudged_count && !s->earlier.texel.count; i++)
        if (pair->unjudged[i].object == object)
            GR_TRY(gr_surface_judge(pair, &pair->unjudged[i], NULL, &s->earlier.texel, NULL));
    return GR_OK;
}

/* Uploads and blits can write compressed blocks, which are not read by the texel. */
static bool copied_to_lead(const search *s) {
    const gr_wrong_texel *lead = &s->lead.texel;
    return s->pair.written[0].object == lead->object &&
           (s->pair.written[0].uploaded || s->pair.step->kind == GR_STEP_BLIT);
}

static gr_status look_after(search *s, bool all_judged) {
    gr_pair *pair = &s->pair;
    s->earlier.index = pair->index;
    if (all_judged && s->texels < EARLY_TEXELS) return sweep(s, true, &s->found);
    const gr_wrong_texel *only = copied_to_lead(s) ? NULL : &s->lead.texel;
    for (size_t i = 0; i < pair->written_count && !s->found.count; i++)
        if (!only || !pair->written[i].uploaded)
            GR_TRY(gr_surface_judge(pair, &pair->written[i], only, &s->found, NULL));
    if (s->found.count) return sweep(s, false, &s->earlier.texel);
    if (pair->index < s->next_sweep || pair->index == s->lead.index) return GR_OK;
    s->next_sweep = pair->index + s->lead.index / SWEEPS + 1;
    GR_TRY(sweep(s, false, &s->earlier.texel));
    return s->earlier.texel.count ? GR_OK : sweep(s, true, &s->earlier.texel);
}

static gr_status replay(search *s) {
    gr_pair *pair = &s->pair;
    do {
        GR_TRY(gr_pair_next(pair));
        GR_TRY(look_before(s));
        if (s->earlier.texel.count) return GR_OK;
        bool all_judged = pair->unjudged_count == 0;
        GR_TRY(gr_pair_run(pair));
        if (pair->written_count) GR_TRY(look_after(s, all_judged));
    } while (!s->found.count && !s->earlier.texel.count && pair->index < s->lead.index);
    return GR_OK;
}

/* Where only one texel was read, the others are counted now. */
static gr_status conclude(search *s, gr_verification *result) {
    gr_pair *pair = &s->pair;
    gr_wrong_texel whole;
    GR_TRY(sweep(s, true, &whole));
    result->first.kind = pair->step->kind;
    result->first.index = pair->index;
    result->first.frame = pair->step->frame;
    result->first.draw_index = pair->step->draw_index;
    result->first.texel = whole.count && whole.object == s->found.object ? whole : s->found;
    return GR_OK;
}

gr_status gr_locate(const gr_verify_desc *desc, gr_lead lead, gr_verification *result, gr_error *error) {
    gr_status status = GR_OK;
    for (int replays = 0; status == GR_OK && lead.texel.count && replays < MOST_REPLAYS; replays++) {
        search s = {.lead = lead, .next_sweep = lead.index / SWEEPS};
        status = gr_pair_open(&s.pair, desc, error);
        if (status == GR_OK) status = replay(&s);
        if (status == GR_OK && s.found.count) status = conclude(&s, result);
        result->refused = s.pair.refused;
        gr_pair_close(&s.pair);
        lead = s.earlier;
    }
    return status;
}
