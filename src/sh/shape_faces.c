/* A stage that draws nothing, and hands each face to a visitor. */
#include "base/error.h"
#include "sh/shape.h"

#include <stdlib.h>

typedef struct lister {
    gr_sh_stage stage;
    gr_sh_face_visit *visit;
    void *user;
    gr_sh_vector pool[GR_SH_SLOTS], corners[255];
    gr_sh_part parts[GR_SH_MAX_PARTS];
    uint32_t part_count;
    char texture[GR_SH_TEXTURE_NAME_SIZE + 1];
    gr_sh_counts counts;
    int32_t values[];
} lister;

static void keep_vertices(gr_sh_stage *stage, uint32_t slot, uint32_t count, const uint8_t *words) {
    for (uint32_t i = 0; i < count; i++, words += 6)
        ((lister *)stage)->pool[slot + i] = (gr_sh_vector){
            .right = gr_sh_signed(words), .forward = gr_sh_signed(words + 2), .up = gr_sh_signed(words + 4)};
}

static void list_face(gr_sh_stage *stage, const gr_sh_face_record *record) {
    lister *list = (lister *)stage;
    for (uint32_t i = 0; i < record->corner_count; i++) list->corners[i] = list->pool[record->slots[i]];
    gr_sh_face face = {
        .offset = record->offset,
        .content = record->content,
        .layout = record->layout,
        .color = record->color,
        .texture = list->texture[0] ? list->texture : NULL,
        .corner_count = record->corner_count,
        .slots = record->slots,
        .corners = list->corners,
        .uv = record->content & GR_SH_TEXTURED ? record->uv : NULL,
        .parts = list->parts,
        .part_count = list->part_count,
    };
    list->visit(list->user, &face);
}

static void keep_texture(gr_sh_stage *stage, const char *name) {
    if (!name) name = "";
    memcpy(((lister *)stage)->texture, name, strlen(name) + 1);
}

static void enter_part(gr_sh_stage *stage, const gr_sh_part *part) {
    lister *list = (lister *)stage;
    list->parts[list->part_count++] = *part;
}

static void leave_part(gr_sh_stage *stage) { ((lister *)stage)->part_count--; }

/* There is no view, so nothing is outside it or far away. */
static gr_sh_box always_across(gr_sh_stage *stage, uint32_t center_slot, gr_sh_vector half_extents) {
    (void)stage, (void)center_slot, (void)half_extents;
    return GR_SH_BOX_ACROSS;
}

static int32_t always_largest(gr_sh_stage *stage, int32_t size) {
    (void)stage, (void)size;
    return INT32_MAX;
}

static void skip_color(gr_sh_stage *stage, uint32_t slot, uint8_t color, gr_sh_vector normal) {
    (void)stage, (void)slot, (void)color, (void)normal;
}

static void skip_stroke(gr_sh_stage *stage, const uint16_t *slots, uint32_t count, uint8_t color) {
    (void)stage, (void)slots, (void)count, (void)color;
}

static void skip_no_overlap(gr_sh_stage *stage, bool on) { (void)stage, (void)on; }

static const gr_sh_stage_calls calls = {
    .vertices = keep_vertices,
    .vertex_color = skip_color,
    .face = list_face,
    .stroke = skip_stroke,
    .texture = keep_texture,
    .no_overlap = skip_no_overlap,
    .enter_part = enter_part,
    .leave_part = leave_part,
    .box = always_across,
    .pixels = always_largest,
};

gr_status gr_sh_machine_list(gr_sh_machine *machine, const gr_sh_shape *shape, const gr_sh_state *state,
                             gr_sh_vector eye, gr_sh_face_visit *visit, void *user, gr_error *error) {
    lister *list = calloc(1, sizeof *list + gr_sh_value_count(shape) * sizeof list->values[0]);
    if (!list) return gr_fail(error, GR_ERR_MEMORY, "%s: out of memory", shape->module.name);
    list->stage = (gr_sh_stage){.calls = &calls, .eye = eye};
    list->visit = visit;
    list->user = user;
    gr_sh_settings settings;
    gr_sh_resolve_state(shape, state, &settings, list->values);
    gr_status status = gr_sh_machine_run(machine, shape, &settings, list->values, &list->stage, &list->counts, error);
    free(list);
    return status;
}

gr_status gr_sh_list_faces(const gr_sh_shape *shape, const gr_sh_state *state, gr_sh_vector eye,
                           gr_sh_face_visit *visit, void *user, gr_error *error) {
    gr_sh_machine *machine = gr_sh_machine_create(GR_SH_DISPATCH_THREADED);
    if (!machine) return gr_fail(error, GR_ERR_MEMORY, "%s: out of memory", shape->module.name);
    gr_status status = gr_sh_machine_list(machine, shape, state, eye, visit, user, error);
    gr_sh_machine_destroy(machine);
    return status;
}
