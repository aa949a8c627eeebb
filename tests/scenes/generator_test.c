/* Equal hashes prove little unless the scenes show something. */
#include "range.h"

#include <string.h>

typedef struct comparison {
    uint8_t *without_draws;
    size_t pixels, changed;
} comparison;

/* Keeps the first main target that it is given, and compares the second with it. */
static void compare_main_target(void *user, uint32_t texture, const gr_image *image) {
    comparison *c = user;
    if (texture != 0) return;
    size_t bytes = gr_format_row_bytes(image->format, 1);
    c->pixels = (size_t)image->width * image->height;
    if (!c->without_draws) {
        c->without_draws = malloc(c->pixels * bytes);
        cr_assert_not_null(c->without_draws);
        memcpy(c->without_draws, image->pixels, c->pixels * bytes);
    }
    for (size_t i = 0; i < c->pixels * bytes; i += bytes)
        c->changed += memcmp(c->without_draws + i, (const uint8_t *)image->pixels + i, bytes) != 0;
}

Test(generator, draws_show_in_most_scenes) {
    enum { COUNT = 100 };
    uint32_t showing = 0;
    for (uint32_t number = 0; number < COUNT; number++) {
        comparison c = {0};
        scene_options options = {.threads = 1, .skip_draws = true, .on_picture = compare_main_target, .user = &c};
        hash_of_scene(number, &options);
        options.skip_draws = false;
        hash_of_scene(number, &options);
        showing += c.changed * 10 >= c.pixels;
        free(c.without_draws);
    }
    cr_assert_geq(showing, COUNT * 3 / 4, "draws change a tenth of the picture in only %u scenes of %d", showing,
                  COUNT);
}
