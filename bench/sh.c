/* Times the SH front end on 1,000 jets, all in view and at their finest level, with each kind of dispatch. */
#include "support.h"

#include <goldrast/image.h>
#include <goldrast/sh.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WIDTH = 1920, HEIGHT = 1080, COLUMNS = 40, ROWS = 25, FOOT = 256, SKY = 130 };
enum { WARM_UP_FRAMES = 2, FRAMES = 61, KINDS = 2 };

static const char *const kind_names[KINDS] = {[GR_SH_DISPATCH_THREADED] = "threaded", [GR_SH_DISPATCH_LOOP] = "loop"};

typedef struct contender {
    gr_sh_engine *engine;
    void *pixels;
    double wall_ms[FRAMES], cpu_ms[FRAMES], front_ms[FRAMES];
} contender;

static void check(gr_status status, const gr_error *error) {
    if (status != GR_OK) die("%s", error->message);
}

static double cpu_ms(void) { return 1000.0 * (double)clock() / CLOCKS_PER_SEC; }

/* A grid that fills the picture, from 2,400 to 4,000 feet away, so each jet is 50 to 80 pixels long and overlaps its
 * neighbours. Every jet turns, and works its gear and flaps, in its own time. */
static void add_jet(gr_sh_engine *engine, const gr_sh_shape *shape, int32_t number, int32_t frame) {
    int32_t depth = (2400 + number * 617 % 1600) * FOOT, beat = number * 7 + frame;
    const gr_sh_input inputs[] = {
        {"pixels", INT16_MAX},
        {"_PLgearDown", number % 2},
        {"_PLgearPos", -(beat % 32) * 256},
        {"_PLleftFlap", -(beat / 8 % 2)},
        {"_PLrightFlap", -(beat / 8 % 2)},
        {"_PLafterBurner", beat / 16 % 2},
    };
    gr_sh_object object = {
        .shape = shape,
        .position = {depth / (COLUMNS + 1) * (2 * (number % COLUMNS) + 1 - COLUMNS),
                     depth / (ROWS + 1) * (2 * (number / COLUMNS) + 1 - ROWS) / 16 * 9, depth},
        .angles = {(uint16_t)(number * 2749 + frame * 300), (uint16_t)(number * 911), (uint16_t)(beat * 200)},
        .state = {inputs, COUNT_OF(inputs)},
    };
    gr_error error;
    check(gr_sh_add_object(engine, &object, &error), &error);
}

static void draw(gr_context *context, contender *c, const gr_sh_shape *shape, int32_t frame) {
    gr_error error;
    gr_region picture = {0};
    double start = now_ms(), cpu_start = cpu_ms();
    check(gr_sh_clear(c->engine, SKY, &error), &error);
    for (int32_t i = 0; i < COLUMNS * ROWS; i++) add_jet(c->engine, shape, i, frame);
    check(gr_sh_render(c->engine, &error), &error);
    double rendered = now_ms();
    check(gr_sh_present(c->engine, &picture.texture, &error), &error);
    if (gr_texture_read(context, &picture, c->pixels, (gr_pitch){0}) != GR_OK) die("%s", gr_context_message(context));
    if (frame < WARM_UP_FRAMES) return;
    c->wall_ms[frame - WARM_UP_FRAMES] = now_ms() - start;
    c->cpu_ms[frame - WARM_UP_FRAMES] = cpu_ms() - cpu_start;
    c->front_ms[frame - WARM_UP_FRAMES] = rendered - start;
}

static void report(const char *name, contender *c) {
    const gr_sh_counts *counts = gr_sh_get_counts(c->engine);
    double wall = median(c->wall_ms, FRAMES), frames = WARM_UP_FRAMES + FRAMES;
    printf("%-9s %8.2f %9.1f %9.2f %9.2f %12.2f %8.2f\n", name, wall, 1000 / wall,
           (double)counts->faces / frames / wall / 1000, (double)counts->polygons / frames / wall / 1000,
           median(c->front_ms, FRAMES), median(c->cpu_ms, FRAMES));
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3 || argv[1][0] == '-') die("usage: bench-sh FOLDER_WITH_JET.SH [LAST_FRAME.png]");
    gr_error error;
    gr_context *context;
    gr_sh_library *library;
    gr_sh_shape *shape;
    check(gr_context_create(NULL, &context, &error), &error);
    check(gr_sh_library_create(&library, &error), &error);
    check(gr_sh_library_add(library, argv[1], &error), &error);
    check(gr_sh_shape_open(library, "JET.SH", &shape, &error), &error);
    contender contenders[KINDS];
    for (uint32_t i = 0; i < KINDS; i++) {
        gr_sh_engine_desc desc = {.width = WIDTH, .height = HEIGHT, .library = library, .dispatch = (gr_sh_dispatch)i};
        check(gr_sh_engine_create(context, &desc, &contenders[i].engine, &error), &error);
        gr_sh_set_light(contenders[i].engine, &(gr_sh_light){.direction = {2, -3, 1}, .highlights = true}, NULL);
        contenders[i].pixels = allocate((size_t)WIDTH * HEIGHT, 4);
    }

    /* They take turns frame by frame, so that a change in the machine's speed touches both. */
    for (int32_t frame = 0; frame < WARM_UP_FRAMES + FRAMES; frame++)
        for (uint32_t i = 0; i < KINDS; i++) draw(context, &contenders[i], shape, frame);
    if (memcmp(contenders[0].pixels, contenders[1].pixels, (size_t)WIDTH * HEIGHT * 4) != 0)
        die("the two kinds of dispatch drew different pictures");
    gr_image image = {.width = WIDTH, .height = HEIGHT, .format = GR_FORMAT_BGRA8, .pixels = contenders[0].pixels};
    if (argc == 3) check(gr_image_write_png(&image, argv[2], &error), &error);

    printf("%d JET shapes at %dx%d, %s, %u threads, medians of %d frames\n", COLUMNS * ROWS, WIDTH, HEIGHT,
           gr_isa_name(gr_context_isa(context)), gr_context_threads(context), FRAMES);
    printf("%-9s %8s %9s %9s %9s %12s %8s\n", "dispatch", "frame ms", "frames/s", "M faces/s", "M drawn/s",
           "front end ms", "CPU ms");
    for (uint32_t i = 0; i < KINDS; i++) {
        report(kind_names[i], &contenders[i]);
        gr_sh_engine_destroy(contenders[i].engine);
        free(contenders[i].pixels);
    }
    gr_sh_shape_destroy(shape);
    gr_sh_library_destroy(library);
    gr_context_destroy(context);
    return 0;
}
