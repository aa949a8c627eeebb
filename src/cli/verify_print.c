#include "cli/verify_print.h"
#include "cli/info_state.h"
#include "cli/pixel_history.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static double percent_unbounded(const gr_tally *t) {
    return 100.0 * (double)t->unbounded / (double)(t->exact + t->allowed + t->wrong);
}

char *gr_verify_summary(const gr_verification *r) {
    const gr_tally *t = &r->picture;
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream) return NULL;
    fprintf(stream, "%" PRIu64 " exact, %" PRIu64 " allowed, %" PRIu64 " wrong", t->exact, t->allowed, t->wrong);
    if (r->other_wrong) fprintf(stream, ", and %" PRIu64 " wrong outside the picture", r->other_wrong);
    fprintf(stream, "; width: mean %.2f, p99 %" PRIu32 ", %.2f%% unbounded", gr_tally_mean_width(t),
            gr_tally_percentile(t, 99), percent_unbounded(t));
    if (r->first.kind) {
        bool is_draw = r->first.kind == GR_STEP_DRAW || r->first.kind == GR_STEP_DRAW_POLYGONS;
        fprintf(stream, "; first at %s%sdraw %" PRIu32 " of frame %" PRIu32,
                is_draw ? "" : gr_step_names[r->first.kind].one, is_draw ? "" : " before ", r->first.draw_index,
                r->first.frame);
    }
    fclose(stream);
    return text;
}

static void print_hundredths(gr_records *out, const char *name, double value) {
    gr_record_numbers(out, name, GR_NUMBER_FLOAT, &(float){(float)(ceil(value * 100) / 100)}, 1);
}

static void print_tally(gr_records *out, const gr_tally *t) {
    gr_record_open_object(out, "pixels");
    gr_record_integer(out, "exact", (int64_t)t->exact);
    gr_record_integer(out, "allowed", (int64_t)t->allowed);
    gr_record_integer(out, "wrong", (int64_t)t->wrong);
    gr_record_close(out);
    if (out->json || t->allowed) {
        gr_record_open_object(out, "allowed_by");
        for (uint32_t bit = 0; bit < GR_REASON_COUNT; bit++)
            if (out->json || t->reasons[bit]) gr_record_integer(out, gr_reason_name(bit), (int64_t)t->reasons[bit]);
        gr_record_close(out);
    }
    gr_record_open_object(out, "range_width");
    print_hundredths(out, "mean", gr_tally_mean_width(t));
    gr_record_integer(out, "p50", gr_tally_percentile(t, 50));
    gr_record_integer(out, "p90", gr_tally_percentile(t, 90));
    gr_record_integer(out, "p99", gr_tally_percentile(t, 99));
    gr_record_integer(out, "max", gr_tally_percentile(t, 100));
    print_hundredths(out, "percent_unbounded", percent_unbounded(t));
    gr_record_close(out);
}

static void print_texel(gr_records *out, const char *name, const gr_wrong_texel *t) {
    if (!t->count) return;
    gr_number_type type = t->is_float ? GR_NUMBER_FLOAT : t->is_signed ? GR_NUMBER_SIGNED : GR_NUMBER_UNSIGNED;
    size_t channels = t->is_buffer ? 1 : 4;
    gr_record_open_object(out, name);
    gr_record_integer(out, t->is_buffer ? "buffer" : "target", t->object);
    gr_record_word(out, "format", gr_format_name(t->format));
    if (t->level) gr_record_integer(out, "level", t->level);
    if (t->z) gr_record_integer(out, "layer", t->z);
    gr_record_integer(out, "wrong", (int64_t)t->count);
    gr_record_integer(out, t->is_buffer ? "word" : "x", t->x);
    if (!t->is_buffer) gr_record_integer(out, "y", t->y);
    char reasons[96] = "";
    for (uint32_t bit = 0, used = 0; bit < GR_REASON_COUNT; bit++)
        if (t->reasons >> bit & 1)
            used +=
                (uint32_t)snprintf(reasons + used, sizeof reasons - used, "%s%s", used ? "," : "", gr_reason_name(bit));
    if (*reasons) gr_record_word(out, "reasons", reasons);
    gr_record_open_object(out, "values");
    gr_record_array(out, "actual", type, &t->actual, channels);
    gr_record_array(out, "low", type, &t->low, channels);
    gr_record_array(out, "high", type, &t->high, channels);
    gr_record_array(out, "reference", type, &t->reference, channels);
    gr_record_close(out);
    gr_record_close(out);
}

void gr_verify_print_result(gr_records *out, const gr_verification *r) {
    print_tally(out, &r->picture);
    if (r->other_texels) {
        gr_record_open_object(out, "outside_picture");
        gr_record_integer(out, "texels", (int64_t)r->other_texels);
        gr_record_integer(out, "wrong", (int64_t)r->other_wrong);
        gr_record_close(out);
    }
    print_texel(out, "worst_pixel", &r->worst);
    print_texel(out, "worst_outside", &r->other);
    if (!r->first.kind) return;
    gr_record_open_object(out, "first_wrong");
    gr_record_word(out, "command", gr_step_names[r->first.kind].one);
    gr_record_integer(out, "frame", r->first.frame);
    bool is_draw = r->first.kind == GR_STEP_DRAW || r->first.kind == GR_STEP_DRAW_POLYGONS;
    gr_record_integer(out, is_draw ? "draw" : "before_draw", r->first.draw_index);
    print_texel(out, "texel", &r->first.texel);
    gr_record_close(out);
}

typedef struct seeking {
    gr_records *out;
    uint64_t steps_left;
} seeking;

static gr_status print_state(gr_walk *walk, const gr_step *step) {
    seeking *s = walk->user;
    walk->stop = s->steps_left-- == 0;
    if (!walk->stop) return GR_OK;
    gr_record_open_object(s->out, "state");
    gr_info_command(s->out, walk, step);
    gr_record_close(s->out);
    return GR_OK;
}

gr_status gr_verify_print_cause(gr_records *out, gr_context *cpu, const gr_verified *v, gr_error *error) {
    const gr_verification *r = &v->result;
    const gr_wrong_texel *texel = r->first.kind ? &r->first.texel : &r->worst;
    gr_pixel_query pixel = {.x = texel->x, .y = texel->y, .frame = v->frame, .target = texel->object};
    if (r->first.kind) {
        gr_walk walk = {.context = cpu,
                        .path = v->capture,
                        .error = error,
                        .skims = true,
                        .numbered = true,
                        .visit = print_state,
                        .user = &(seeking){out, r->first.index}};
        gr_status status = gr_walk_run(&walk);
        /* What only copies or computes has no fragments to list. */
        if (status != GR_OK ||
            (r->first.kind != GR_STEP_CLEAR && r->first.kind != GR_STEP_DRAW && r->first.kind != GR_STEP_DRAW_POLYGONS))
            return status;
        pixel.frame = r->first.frame;
        pixel.step_count = r->first.index + 1;
    }
    return texel->count && !texel->is_buffer ? gr_pixel_print_history(out, cpu, v->capture, &pixel, error) : GR_OK;
}
