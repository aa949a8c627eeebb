/* Shapes from a compressed archive and from a folder. */
#include "play.h"

#include <goldrast/sh.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 80, BRIEF_SIDE = 16, FOOT = 256 };

static const char *const names[] = {"CRATE.SH", "JET.SH", "RADAR.SH", "TOWER.SH", "MILL.SH", "TRUCK.SH"};
enum { SHAPES = sizeof names / sizeof *names };

typedef struct state {
    gr_context *context;
    gr_sh_library *library;
    gr_sh_engine *engine;
    gr_sh_shape *shapes[SHAPES];
    gr_error error;
} state;

#define CALL(function, ...) play_status(p, function(__VA_ARGS__, &s->error), &s->error)

static uint32_t side_of(const play *p) { return p->brief ? BRIEF_SIDE : SIDE; }

static void open_engine(play *p) {
    state *s = p->state;
    if (!CALL(gr_context_create, &(gr_context_desc){.threads = p->threads}, &s->context) ||
        !CALL(gr_sh_library_create, &s->library) || !CALL(gr_sh_library_add, s->library, "tests/sh/samples/files") ||
        !CALL(gr_sh_library_add, s->library, "tests/sh/samples"))
        return;
    CALL(gr_sh_engine_create, s->context, &(gr_sh_engine_desc){side_of(p), side_of(p), s->library}, &s->engine);
}

static void close_engine(play *p) {
    state *s = p->state;
    gr_sh_engine_destroy(s->engine);
    for (size_t i = 0; i < SHAPES; i++) gr_sh_shape_destroy(s->shapes[i]);
    gr_sh_library_destroy(s->library);
    gr_context_destroy(s->context);
}

static void hash_face(void *user, const gr_sh_face *face) { play_hash(user, &face->offset, sizeof face->offset); }

static void inspect(play *p) {
    state *s = p->state;
    gr_sh_library *packed = NULL;
    gr_sh_shape *shape = NULL;
    char *text = NULL;
    if (CALL(gr_sh_library_create, &packed) && CALL(gr_sh_library_add, packed, "tests/sh/samples/DCL.LIB") &&
        CALL(gr_sh_shape_open, packed, "RADAR.SH", &shape)) {
        CALL(gr_sh_list_faces, shape, NULL, (gr_sh_vector){0}, hash_face, p);
        if (CALL(gr_sh_disassemble, shape, &text)) play_hash(p, text, strlen(text));
    }
    free(text);
    gr_sh_shape_destroy(shape);
    gr_sh_library_destroy(packed);
}

static void add(play *p, uint32_t index, uint32_t number) {
    state *s = p->state;
    gr_sh_shape **shape = &s->shapes[index];
    if (!*shape && !CALL(gr_sh_shape_open, s->library, names[index], shape)) return;
    const gr_sh_input inputs[] = {{"frame", (int32_t)number}, {"_currentTicks", (int32_t)number}, {"pixels", 100}};
    gr_sh_object object = {*shape,
                           {p->brief ? 0 : ((int32_t)index - 3) * 20 * FOOT, 0, (p->brief ? 40 : 120) * FOOT},
                           {(uint16_t)play_bits(number), (uint16_t)(3000 + number), 0},
                           .state = {inputs, 3}};
    CALL(gr_sh_add_object, s->engine, &object);
}

static void frame(play *p, uint32_t number) {
    state *s = p->state;
    number %= 3600; /* buffers grow to fit the busiest view so far, so a long run meets every view early */
    CALL(gr_sh_set_view, s->engine, &(gr_sh_view){.eye = {0, (int32_t)(number % 16) * FOOT, 0}});
    CALL(gr_sh_set_light, s->engine, &(gr_sh_light){{(int32_t)(number % 9) - 4, -3, 1}, number % 2});
    CALL(gr_sh_clear, s->engine, (uint8_t)number);
    for (uint32_t i = 0; i < (p->brief ? 1 : SHAPES); i++) add(p, (number + i) % SHAPES, number);
    CALL(gr_sh_render, s->engine);
    gr_texture picture;
    if (CALL(gr_sh_present, s->engine, &picture))
        play_hash_texture(p, s->context, picture, (size_t)4 * side_of(p) * side_of(p));
    if (!p->brief) inspect(p);
    if (number % 25) return;
    gr_sh_shape_destroy(s->shapes[number % SHAPES]);
    s->shapes[number % SHAPES] = NULL;
}

const script sh_script = {"sh", sizeof(state), open_engine, frame, close_engine};
