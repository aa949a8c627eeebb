/* Fuzzes a shape from its file to its pixels: loading, the summary, the disassembly, the faces on both dispatchers, and
 * the engine. The file's last bytes, which are padding in a seed, choose the state and the view. */
#include "sh/shape.h"

#include <goldrast/context.h>

#include <stdlib.h>

enum { CHOICE_COUNT = 24, MOST_IMPORTS = 8, FIRST_IMPORT = 12 };

typedef struct digest {
    uint64_t sum;
    uint32_t faces;
} digest;

static void mix(digest *d, int64_t value) { d->sum = d->sum * 1000003 + (uint64_t)value; }

static void mix_face(void *user, const gr_sh_face *face) {
    digest *d = user;
    d->faces++;
    mix(d, face->offset);
    mix(d, face->texture ? (int64_t)strlen(face->texture) : -1);
    for (uint32_t i = 0; i < face->corner_count; i++) mix(d, face->corners[i].up + (face->uv ? face->uv[i][1] : 0));
    for (uint32_t i = 0; i < face->part_count; i++) mix(d, face->parts[i].angles.heading);
}

/* The second run also shows that the first left nothing behind. Returns how many faces there are. */
static uint32_t compare_dispatchers(const gr_sh_shape *shape, const gr_sh_state *state, gr_sh_vector eye) {
    digest threaded = {0}, loop = {0};
    gr_error first = {0}, second = {0};
    gr_sh_machine *machine = gr_sh_machine_create(GR_SH_DISPATCH_LOOP);
    if (!machine) abort();
    gr_status status = gr_sh_list_faces(shape, state, eye, mix_face, &threaded, &first);
    if (gr_sh_machine_list(machine, shape, state, eye, mix_face, &loop, &second) != status) abort();
    if (threaded.sum != loop.sum || strcmp(first.message, second.message) != 0) abort();
    if (status != GR_OK && !strstr(first.message, "F.SH: offset 0x")) abort();
    gr_sh_machine_destroy(machine);
    return threaded.faces;
}

/* The textures and palette are among the seeds. Without that folder the engine draws with its fallbacks. */
static const gr_sh_library *seed_library(void) {
    static gr_sh_library *library;
    if (!library && gr_sh_library_create(&library, NULL) == GR_OK) (void)gr_sh_library_add(library, "sh.seeds", NULL);
    return library;
}

/* One engine serves many inputs, as it serves many shapes. It keeps each texture's name, so it is renewed at times. */
static gr_sh_engine *shared_engine(void) {
    static gr_context *context;
    static gr_sh_engine *engine;
    static uint32_t uses;
    if (uses++ % 256 != 0) return engine;
    gr_sh_engine_destroy(engine);
    gr_context_destroy(context);
    gr_sh_engine_desc desc = {.width = 24, .height = 16, .library = seed_library()};
    if (gr_context_create(&(gr_context_desc){.threads = 1}, &context, NULL) != GR_OK) abort();
    if (gr_sh_engine_create(context, &desc, &engine, NULL) != GR_OK) abort();
    return engine;
}

static void draw(const gr_sh_shape *shape, const gr_sh_state *state, const uint8_t *choices) {
    gr_sh_engine *engine = shared_engine();
    gr_sh_object object = {
        .shape = shape,
        .position = {(int8_t)choices[4] * 256, (int8_t)choices[5] * 256, (int32_t)(1u << (choices[6] + 15) % 31)},
        .angles = {(uint16_t)(choices[7] * 257), (uint16_t)(choices[8] * 257), (uint16_t)(choices[9] * 257)},
        .state = *state,
    };
    gr_sh_set_light(engine, &(gr_sh_light){.direction = {1, -2, (int8_t)choices[10]}, .highlights = choices[10] & 1},
                    NULL);
    if (gr_sh_set_view(engine, &(gr_sh_view){.zoom = choices[11] << 14}, NULL) != GR_OK) abort();
    if (gr_sh_add_object(engine, &object, NULL) == GR_OK) (void)gr_sh_render(engine, NULL);
    if (gr_sh_present(engine, NULL, NULL) != GR_OK) abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gr_sh_shape *shape;
    char *text;
    if (size < CHOICE_COUNT || gr_sh_shape_load("F.SH", data, size, &shape, NULL) != GR_OK) return 0;
    const uint8_t *choices = data + size - CHOICE_COUNT;
    const gr_sh_shape_info *info = gr_sh_shape_get_info(shape);
    gr_sh_input inputs[4 + MOST_IMPORTS] = {{"frame", choices[0]},
                                            {"destroyed", choices[1] & 1},
                                            {"detail", 255 - choices[2]},
                                            {"pixels", 255 - choices[3]}};
    gr_sh_state state = {inputs, choices[1] & 2 ? 3 : 4};
    for (uint32_t i = 0; i < info->import_count && i < MOST_IMPORTS; i++) {
        if (!gr_sh_shape_has_input(shape, info->imports[i])) abort();
        inputs[state.input_count++] = (gr_sh_input){info->imports[i], (int8_t)choices[FIRST_IMPORT + i]};
    }
    /* Slow under the sanitizers, so it is left out for most large shapes. */
    if ((info->face_count + size) % 8 == 0 || info->face_count < 16) {
        if (gr_sh_disassemble(shape, &text, NULL) != GR_OK) abort();
        free(text);
    }
    if (compare_dispatchers(shape, &state, gr_sh_byte_vector(choices + 4)) < 2000) draw(shape, &state, choices);
    gr_sh_shape_destroy(shape);
    return 0;
}
