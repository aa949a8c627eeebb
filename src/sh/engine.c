/* The engine's API: its picture, the queue of objects, and their order. */
#include "base/memory.h"
#include "base/reserved.h"
#include "sh/painter.h"

#include <stdlib.h>

typedef struct queued {
    gr_sh_object object; /* without its state, which is in the next two */
    gr_sh_settings settings;
    size_t first_value;
} queued;

typedef struct ranked {
    int64_t key;
    size_t number;
} ranked;

struct gr_sh_engine {
    gr_sh_painter painter;
    gr_sh_machine *machine;
    uint32_t width, height;
    gr_sh_sort sort;
    gr_texture picture;
    queued *queue;
    ranked *order;
    int32_t *values;
    size_t queue_count, queue_capacity, order_capacity, value_count, value_capacity;
    gr_sh_counts counts;
    uint64_t unknown_seen[128]; /* `counts.unknown`, when it was last looked at */
};

static gr_status missing(const char *call, gr_error *error) {
    return gr_fail(error, GR_ERR_INVALID, "%s: a required argument is NULL", call);
}

static gr_status make_texture(gr_sh_engine *engine, gr_format format, const char *label, gr_texture *texture,
                              gr_error *error) {
    const gr_sh_assets *assets = &engine->painter.assets;
    gr_texture_desc desc = {.width = engine->width, .height = engine->height, .format = format, .label = label};
    return gr_sh_core(assets, gr_texture_create(assets->context, &desc, texture), error);
}

static gr_status start(gr_sh_engine *engine, gr_context *context, const gr_sh_engine_desc *desc, gr_error *error) {
    engine->width = desc->width;
    engine->height = desc->height;
    engine->sort = desc->sort;
    GR_TRY(gr_sh_assets_init(&engine->painter.assets, context, desc, error));
    GR_TRY(make_texture(engine, GR_FORMAT_R8_UINT, "SH indices", &engine->painter.target, error));
    GR_TRY(make_texture(engine, GR_FORMAT_BGRA8, "SH picture", &engine->picture, error));
    engine->machine = gr_sh_machine_create(desc->dispatch);
    if (!engine->machine) return gr_fail(error, GR_ERR_MEMORY, "out of memory for an SH engine");
    return gr_sh_set_view(engine, &(gr_sh_view){0}, error);
}

gr_status gr_sh_engine_create(gr_context *context, const gr_sh_engine_desc *desc, gr_sh_engine **engine,
                              gr_error *error) {
    if (engine) *engine = NULL;
    if (!context || !desc || !engine) return missing(__func__, error);
    GR_CHECK_RESERVED(gr_sh_engine_desc, desc, error);
    if ((uint32_t)desc->sort > GR_SH_SORT_CENTROID)
        return gr_fail(error, GR_ERR_INVALID, "SH engine: sort is %d; use a gr_sh_sort", (int)desc->sort);
    if ((uint32_t)desc->dispatch > GR_SH_DISPATCH_LOOP)
        return gr_fail(error, GR_ERR_INVALID, "SH engine: dispatch is %d; use a gr_sh_dispatch", (int)desc->dispatch);
    gr_sh_engine *made = calloc(1, sizeof *made);
    if (!made) return gr_fail(error, GR_ERR_MEMORY, "out of memory for an SH engine");
    gr_status status = start(made, context, desc, error);
    if (status == GR_OK) *engine = made;
    if (status != GR_OK) gr_sh_engine_destroy(made);
    return status;
}

void gr_sh_engine_destroy(gr_sh_engine *engine) {
    if (!engine) return;
    gr_sh_painter *painter = &engine->painter;
    if (engine->picture.id) (void)gr_texture_destroy(painter->assets.context, engine->picture);
    if (painter->target.id) (void)gr_texture_destroy(painter->assets.context, painter->target);
    if (engine->machine) gr_sh_machine_destroy(engine->machine);
    gr_sh_assets_free(&painter->assets);
    free(painter->batch.polygons);
    free(painter->batch.corners);
    free(engine->queue);
    free(engine->order);
    free(engine->values);
    free(engine);
}

gr_status gr_sh_set_view(gr_sh_engine *engine, const gr_sh_view *view, gr_error *error) {
    if (!engine || !view) return missing(__func__, error);
    GR_CHECK_RESERVED(gr_sh_view, view, error);
    return gr_sh_camera_set(&engine->painter.camera, view, engine->width, engine->height, error);
}

gr_status gr_sh_set_light(gr_sh_engine *engine, const gr_sh_light *light, gr_error *error) {
    if (!engine || !light) return missing(__func__, error);
    GR_CHECK_RESERVED(gr_sh_light, light, error);
    gr_unit3 sun = gr_vec3_normalize((gr_vec3){light->direction.right, light->direction.up, light->direction.forward});
    engine->painter.sun = (gr_vec3){sun.x, sun.y, sun.z};
    engine->painter.highlights = light->highlights;
    return GR_OK;
}

gr_status gr_sh_clear(gr_sh_engine *engine, uint8_t index, gr_error *error) {
    if (!engine) return missing(__func__, error);
    const gr_sh_painter *painter = &engine->painter;
    gr_clear_desc desc = {.framebuffer.color[0].texture = painter->target, .color.u = {index}};
    return gr_sh_core(&painter->assets, gr_clear(painter->assets.context, &desc), error);
}

/* Resolves the object's state into the values after those in use. */
static gr_status prepare(gr_sh_engine *engine, const gr_sh_object *object, queued *entry, gr_error *error) {
    GR_CHECK_RESERVED(gr_sh_object, object, error);
    if (!object->shape) return gr_fail(error, GR_ERR_INVALID, "SH object: shape is NULL");
    const gr_sh_shape_info *info = gr_sh_shape_get_info(object->shape);
    if (object->state.input_count && !object->state.inputs)
        return gr_fail(error, GR_ERR_INVALID, "%s: state.inputs is NULL, but input_count is not 0", info->name);
    size_t count = engine->value_count + gr_sh_value_count(object->shape) + 1;
    if (!gr_reserve(&engine->values, &engine->value_capacity, count, sizeof *engine->values))
        return gr_fail(error, GR_ERR_MEMORY, "%s: out of memory for its state", info->name);
    *entry = (queued){.object = *object, .first_value = engine->value_count};
    entry->object.state = (gr_sh_state){0};
    gr_sh_resolve_state(object->shape, &object->state, &entry->settings, engine->values + entry->first_value);
    return GR_OK;
}

gr_status gr_sh_add_object(gr_sh_engine *engine, const gr_sh_object *object, gr_error *error) {
    if (!engine || !object) return missing(__func__, error);
    size_t count = engine->queue_count + 1;
    if (!gr_reserve(&engine->queue, &engine->queue_capacity, count, sizeof *engine->queue) ||
        !gr_reserve(&engine->order, &engine->order_capacity, count, sizeof *engine->order))
        return gr_fail(error, GR_ERR_MEMORY, "out of memory for %zu SH objects", count);
    GR_TRY(prepare(engine, object, &engine->queue[engine->queue_count], error));
    engine->queue_count = count;
    engine->value_count += gr_sh_value_count(object->shape);
    return GR_OK;
}

static void warn_of_unknown(gr_sh_engine *engine) {
    const uint64_t *unknown = engine->counts.unknown;
    if (memcmp(unknown, engine->unknown_seen, sizeof engine->unknown_seen) == 0) return;
    for (uint32_t i = 0; i < GR_COUNT_OF(engine->unknown_seen); i++)
        if (unknown[i] && !engine->unknown_seen[i])
            gr_sh_assets_warn(&engine->painter.assets,
                              "%s: the meaning of opcode %02" PRIX32 " is unknown; such records are stepped over",
                              engine->painter.name, 2 * i);
    memcpy(engine->unknown_seen, unknown, sizeof engine->unknown_seen);
}

/* Adds an object's polygons to the batch: all of them, or none. */
static gr_status run(gr_sh_engine *engine, const queued *entry, gr_error *error) {
    gr_sh_painter *painter = &engine->painter;
    engine->counts.objects++;
    if (!gr_sh_painter_begin(painter, &entry->object)) return GR_OK;
    gr_status status = gr_sh_machine_run(engine->machine, entry->object.shape, &entry->settings,
                                         engine->values + entry->first_value, &painter->stage, &engine->counts, error);
    if (status == GR_OK && painter->failure.status != GR_OK)
        status = gr_fail(error, painter->failure.status, "%s", painter->failure.message);
    if (status != GR_OK) gr_sh_painter_undo(painter);
    engine->counts.polygons += painter->batch.polygon_count - painter->first_polygon;
    warn_of_unknown(engine);
    return status;
}

static int64_t distance_key(const gr_sh_camera *camera, const gr_sh_object *object) {
    int64_t right = llabs((int64_t)object->position.right - camera->eye.right);
    int64_t up = llabs((int64_t)object->position.up - camera->eye.up);
    int64_t forward = llabs((int64_t)object->position.forward - camera->eye.forward);
    int64_t largest = right > up ? right : up;
    if (forward > largest) largest = forward;
    return largest + (right / 4 + up / 4 + forward / 4 - largest / 4) + object->bias;
}

static int64_t centroid_key(const gr_sh_camera *camera, const gr_sh_object *object) {
    const gr_sh_shape_info *info = gr_sh_shape_get_info(object->shape);
    int64_t size = info->radius * (INT64_C(1) << info->scale);
    return gr_round_shift64(gr_sh_to_view(camera, object->position).z, GR_Q15_BITS) + size;
}

/* No two are equal, so every qsort gives the same order. */
static int farther_first(const void *first, const void *second) {
    const ranked *a = first, *b = second;
    if (a->key != b->key) return a->key > b->key ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

static void sort_queue(gr_sh_engine *engine) {
    const gr_sh_camera *camera = &engine->painter.camera;
    for (size_t i = 0; i < engine->queue_count; i++) {
        const gr_sh_object *object = &engine->queue[i].object;
        bool by_distance = engine->sort == GR_SH_SORT_DISTANCE;
        engine->order[i] = (ranked){by_distance ? distance_key(camera, object) : centroid_key(camera, object), i};
    }
    if (engine->queue_count) qsort(engine->order, engine->queue_count, sizeof *engine->order, farther_first);
}

gr_status gr_sh_render(gr_sh_engine *engine, gr_error *error) {
    if (!engine) return missing(__func__, error);
    sort_queue(engine);
    gr_status first = GR_OK;
    for (size_t i = 0; i < engine->queue_count; i++) {
        gr_status status = run(engine, &engine->queue[engine->order[i].number], first == GR_OK ? error : NULL);
        if (first == GR_OK) first = status;
        if (i + 1 < engine->queue_count && !gr_sh_painter_is_full(&engine->painter)) continue;
        status = gr_sh_painter_flush(&engine->painter, first == GR_OK ? error : NULL);
        if (first == GR_OK) first = status;
    }
    engine->queue_count = engine->value_count = 0;
    return first;
}

gr_status gr_sh_execute(gr_sh_engine *engine, const gr_sh_object *object, gr_error *error) {
    if (!engine || !object) return missing(__func__, error);
    queued entry;
    GR_TRY(prepare(engine, object, &entry, error));
    gr_status status = run(engine, &entry, error);
    gr_status drawn = gr_sh_painter_flush(&engine->painter, status == GR_OK ? error : NULL);
    return status == GR_OK ? drawn : status;
}

gr_status gr_sh_present(gr_sh_engine *engine, gr_texture *picture, gr_error *error) {
    if (!engine) return missing(__func__, error);
    const gr_sh_assets *assets = &engine->painter.assets;
    uint8_t colors[256][4];
    for (uint32_t i = 0; i < 256; i++) {
        const uint8_t *color = assets->palette.colors[i];
        memcpy(colors[i], (const uint8_t[]){color[2], color[1], color[0], 255}, 4);
    }
    if (picture) *picture = engine->picture;
    gr_palette_desc desc = {.indices = engine->painter.target, .picture = engine->picture, .colors = colors};
    GR_TRY(gr_sh_core(assets, gr_apply_palette(assets->context, &desc), error));
    return gr_sh_core(assets, gr_present(assets->context, engine->picture), error);
}

gr_texture gr_sh_indices(const gr_sh_engine *engine) { return engine->painter.target; }

const gr_sh_palette *gr_sh_get_palette(const gr_sh_engine *engine) { return &engine->painter.assets.palette; }

bool gr_sh_project(const gr_sh_engine *engine, gr_sh_vector point, int32_t *x, int32_t *y) {
    const gr_sh_camera *camera = &engine->painter.camera;
    gr_sh_point at = gr_sh_to_view(camera, point);
    return !(gr_sh_to_screen(camera, &at, x, y) & GR_SH_OUT_NEAR);
}

const gr_sh_counts *gr_sh_get_counts(const gr_sh_engine *engine) { return &engine->counts; }
