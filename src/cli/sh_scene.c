#include "cli/sh_scene.h"
#include "cli/command.h"
#include "cli/files.h"
#include "cli/input.h"
#include "cli/sh_source.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Above every threshold of a level of detail. */
enum { NEAREST_LEVEL = INT16_MAX };

static bool is_collection(const char *path) { return gr_files_has_extension(path, ".lib") || gr_files_is_folder(path); }

bool gr_scene_accepts(const char *path, const gr_scene_options *options) {
    return gr_files_has_extension(path, GR_SCENE_EXTENSION) || is_collection(path) ||
           gr_source_is_shape(path, &options->places);
}

gr_scene_object *gr_scene_add(gr_scene *scene, const char *name, gr_error *error) {
    if (scene->count == scene->capacity) {
        uint32_t capacity = scene->capacity ? 2 * scene->capacity : 16;
        gr_scene_object *objects = realloc(scene->objects, capacity * sizeof *objects);
        if (objects) scene->objects = objects, scene->capacity = capacity;
    }
    char *copy = scene->count < scene->capacity ? strdup(name) : NULL;
    if (!copy) {
        gr_input_fail(error, GR_ERR_MEMORY, name, "out of memory");
        return NULL;
    }
    scene->objects[scene->count] = (gr_scene_object){.name = copy};
    return &scene->objects[scene->count++];
}

gr_status gr_scene_locate(const gr_scene *scene, uint32_t line, gr_status status, gr_error *error) {
    if (status == GR_OK || !line) return status;
    gr_error cause = *error;
    char place[320];
    snprintf(place, sizeof place, "%.280s:%" PRIu32, scene->path, line);
    return gr_input_fail(error, status, place, "%s", cause.message);
}

void gr_scene_drop(gr_scene *scene, gr_scene_object *object, const gr_error *cause) {
    gr_command_fail("%s", cause->message);
    gr_sh_shape_destroy(object->shape);
    object->shape = NULL;
    scene->failures++;
}

static gr_status take_palette(gr_scene *scene, const char *name, void *bytes, size_t size, gr_error *error) {
    gr_status status = gr_sh_palette_load(name, bytes, size, &scene->palette, error);
    scene->has_palette = status == GR_OK;
    free(bytes);
    return status;
}

gr_status gr_scene_find_palette(gr_scene *scene, const char *name, gr_error *error) {
    void *bytes = NULL;
    size_t size = 0;
    gr_status status = gr_sh_library_read(scene->library, name, &bytes, &size, error);
    return status == GR_OK ? take_palette(scene, name, bytes, size, error) : status;
}

gr_status gr_scene_load_palette(gr_scene *scene, const char *path, gr_error *error) {
    char *bytes = NULL;
    size_t size = 0;
    gr_status status = gr_source_read(path, &bytes, &size, error);
    if (status == GR_OK) return take_palette(scene, path, bytes, size, error);
    return gr_sh_library_has(scene->library, path) ? gr_scene_find_palette(scene, path, error) : status;
}

static gr_status open_shape(gr_scene *scene, const gr_option_list *places, gr_error *error) {
    if (gr_source_is_local(scene->path, places)) gr_source_add_beside(scene->library, scene->path);
    gr_status status = gr_source_add_places(scene->library, places, error);
    if (status != GR_OK) return status;
    gr_scene_object *object = gr_scene_add(scene, scene->path, error);
    return object ? gr_source_load(scene->library, scene->path, &object->shape, error) : GR_ERR_MEMORY;
}

static gr_status open_file(gr_scene *scene, const gr_option_list *places, gr_error *error) {
    gr_source_add_beside(scene->library, scene->path);
    gr_status status = gr_source_add_places(scene->library, places, error);
    return status == GR_OK ? gr_scene_read_file(scene, error) : status;
}

static bool is_sheet_entry(const gr_scene *scene, const char *name) {
    if (!gr_files_has_extension(name, ".sh")) return false;
    char *path = gr_files_join(scene->path, name);
    bool script = path && gr_source_is_script(path);
    free(path);
    return !script;
}

static gr_status open_sheet(gr_scene *scene, const gr_option_list *places, gr_error *error) {
    scene->is_sheet = true;
    gr_status status = gr_source_add(scene->library, scene->path, error);
    if (status != GR_OK) return status;
    for (uint32_t i = 0; i < gr_sh_library_count(scene->library); i++) {
        const char *name = gr_sh_library_name(scene->library, i);
        if (!is_sheet_entry(scene, name)) continue;
        gr_scene_object *object = gr_scene_add(scene, name, error);
        if (!object) return GR_ERR_MEMORY;
        if (gr_sh_shape_open(scene->library, name, &object->shape, error) == GR_OK) continue;
        object->shape = NULL;
        gr_scene_drop(scene, object, error);
    }
    if (!scene->count) return gr_input_fail(error, GR_ERR_INVALID, scene->path, "it holds no .SH shape");
    if (!gr_files_is_folder(scene->path)) gr_source_add_beside(scene->library, scene->path);
    return gr_source_add_places(scene->library, places, error);
}

static gr_status apply_settings(gr_scene *scene, const gr_scene_options *options, gr_error *error) {
    if (options->settings[GR_SETTING_VIEW] && options->settings[GR_SETTING_EYE])
        return gr_input_fail(error, GR_ERR_INVALID, "render", "use --view or --eye, not both");
    for (size_t i = 0; i < GR_SETTING_COUNT; i++) {
        const gr_setting *setting = &gr_settings_table[i];
        const char *text = options->settings[i];
        if (text && !setting->read(&scene->settings, text))
            return gr_input_fail(error, GR_ERR_INVALID, "render", "--%s is \"%s\"; use %s", setting->name, text,
                                 setting->form);
    }
    const gr_settings *s = &scene->settings;
    if (!s->has_eye && (s->target[0] != 0 || s->target[1] != 0 || s->target[2] != 0))
        return gr_input_fail(error, GR_ERR_INVALID, scene->path, "a target needs an eye to look at it from");
    if (options->columns && !scene->is_sheet)
        return gr_input_fail(error, GR_ERR_INVALID, "render", "--columns is for the sheet of an archive or folder");
    return options->palette ? gr_scene_load_palette(scene, options->palette, error) : GR_OK;
}

static gr_status check_inputs(const gr_scene *scene, const gr_inputs *inputs, gr_error *error) {
    if (scene->count == 1 && scene->objects[0].shape) return gr_inputs_check(inputs, scene->objects[0].shape, error);
    for (uint32_t i = 0; i < inputs->count; i++) {
        bool used = false;
        for (uint32_t k = 0; !used && k < scene->count; k++)
            used = scene->objects[k].shape && gr_inputs_suits(scene->objects[k].shape, inputs->items[i].name);
        if (!used)
            return gr_input_fail(error, GR_ERR_INVALID, scene->path,
                                 "none of its shapes has an input \"%s\"; 'goldrast info SHAPE' lists a shape's",
                                 inputs->items[i].name);
    }
    return GR_OK;
}

/* A shape that is framed alone shows its nearest level, however small the picture. */
static gr_status apply_inputs(gr_scene *scene, const gr_option_list *assignments, gr_error *error) {
    gr_inputs inputs = {0};
    bool alone = !scene->objects[0].line && !scene->settings.has_eye;
    gr_status status = alone ? gr_inputs_add(&inputs, "pixels", NEAREST_LEVEL, error) : GR_OK;
    if (status == GR_OK) status = gr_inputs_add_options(&inputs, assignments, error);
    if (status == GR_OK && assignments->count) status = check_inputs(scene, &inputs, error);
    for (uint32_t k = 0; k < scene->count; k++)
        for (uint32_t i = 0; status == GR_OK && i < inputs.count; i++)
            status = gr_inputs_add(&scene->objects[k].inputs, inputs.items[i].name, inputs.items[i].value, error);
    gr_inputs_free(&inputs);
    return status;
}

gr_status gr_scene_open(gr_scene *scene, const char *path, const gr_scene_options *options, gr_error *error) {
    *scene = (gr_scene){
        .path = path, .settings = gr_settings_default, .columns = options->columns, .turns = options->turntable};
    gr_status status = gr_sh_library_create(&scene->library, error);
    if (status != GR_OK) return status;
    /* With places to look in, a bare name is a shape's even if a folder here shares it. */
    bool is_sheet = gr_files_has_extension(path, ".lib") ||
                    (gr_files_is_folder(path) && (path[0] == '.' || gr_source_is_local(path, &options->places)));
    if (gr_files_has_extension(path, GR_SCENE_EXTENSION))
        status = open_file(scene, &options->places, error);
    else
        status = is_sheet ? open_sheet(scene, &options->places, error) : open_shape(scene, &options->places, error);
    if (status == GR_OK) status = apply_settings(scene, options, error);
    return status == GR_OK ? apply_inputs(scene, &options->assignments, error) : status;
}

void gr_scene_close(gr_scene *scene) {
    for (uint32_t i = 0; i < scene->count; i++) {
        if (!scene->objects[i].shares_shape) gr_sh_shape_destroy(scene->objects[i].shape);
        gr_inputs_free(&scene->objects[i].inputs);
        free(scene->objects[i].name);
    }
    free(scene->objects);
    gr_sh_library_destroy(scene->library);
}
