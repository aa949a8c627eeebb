#include "support/scopes.h"

#include <criterion/criterion.h>
#include <goldrast/capture.h>

void expect_draw_scopes(const char *path, const char *const *scopes, size_t count) {
    gr_context *context = NULL;
    gr_replay *replay = NULL;
    gr_step *step = NULL;
    size_t draws = 0;
    cr_assert(gr_context_create(NULL, &context, NULL) == GR_OK && gr_replay_open(context, path, &replay) == GR_OK);
    while (gr_replay_next(replay, &step) == GR_OK && step->kind != GR_STEP_END && gr_replay_run(replay) == GR_OK) {
        if (step->kind != GR_STEP_DRAW || ++draws > count) continue;
        cr_expect_str_eq(step->scope, scopes[draws - 1]);
    }
    cr_expect_eq(draws, count);
    gr_replay_close(replay);
    gr_context_destroy(context);
}
