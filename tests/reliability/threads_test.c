/* Contexts share nothing, so eight at once give what each gives alone. ThreadSanitizer runs this too. */
#include "play.h"
#include "scratch.h"

#include <criterion/criterion.h>
#include <pthread.h>
#include <stdlib.h>

enum { PLAYERS = 8, ROUNDS = 2 };

static const script *const scripts[PLAYERS] = {&d3d9_fixed_script, &sh_script,  &nvn_script,   &d3d9_shaders_script,
                                               &sh_script,         &nvn_script, &guest_script, &d3d9_crowd_script};

typedef struct player {
    play play;
    uint32_t first_frame;
    pthread_barrier_t *start; /* NULL: it is alone */
    uint64_t hash;
} player;

/* In the second round, contexts are made and destroyed while others draw. */
static void *perform(void *argument) {
    player *self = argument;
    if (self->start) pthread_barrier_wait(self->start);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        if (play_open(&self->play)) play_frame(&self->play, self->first_frame + round);
        self->hash = self->hash * 31 + self->play.hash;
        play_close(&self->play);
    }
    return NULL;
}

static void compare_with_alone(void) {
    cr_assert_eq(setenv("GOLDRAST_THREADS", "2", 1), 0); /* for NVN */
    pthread_barrier_t start;
    pthread_barrier_init(&start, NULL, PLAYERS);
    pthread_t threads[PLAYERS];
    player players[PLAYERS];
    /* Together first, so that whatever is set up on first use is raced for. */
    for (uint32_t i = 0; i < PLAYERS; i++) {
        players[i] = (player){{scripts[i], 1 + i % 4}, 10 * i, &start};
        cr_assert_eq(pthread_create(&threads[i], NULL, perform, &players[i]), 0);
    }
    for (uint32_t i = 0; i < PLAYERS; i++) pthread_join(threads[i], NULL);
    pthread_barrier_destroy(&start);
    for (uint32_t i = 0; i < PLAYERS; i++) {
        player alone = {{scripts[i], 1}, 10 * i};
        perform(&alone);
        cr_expect_eq(players[i].play.errors, 0, "%s: %s", scripts[i]->name, players[i].play.message);
        cr_expect_eq(players[i].hash, alone.hash, "%s differs in thread %u", scripts[i]->name, i);
    }
}

Test(threads, eight_contexts_give_what_they_give_alone) { compare_with_alone(); }

Test(threads, and_while_each_is_recorded, .init = scratch_make, .fini = scratch_remove) {
    scratch_capture(true);
    compare_with_alone();
}
