/* Draws any golden through the front end that made it. */
#include "pictures.h"

#include "cli/input.h"
#include "cli/sh_scene.h"
#include "maxwell/runner/run.h"

#include <stdlib.h>

/* The examples' `main` functions, which mk/matrix.mk renames. Each prints its own line. */
int gallery_main(int argc, char **argv);
int d3d9_scene_main(int argc, char **argv);
int nvn_scene_main(int argc, char **argv);
int nvn_fault_gallery_main(int argc, char **argv);

static const char MAXWELL_SAMPLES[] = "tests/maxwell/samples";

/* As `goldrast render` does. */
static gr_status print_input(const char *path, const gr_scene_options *scene, const char *name, gr_error *error) {
    gr_context *context = NULL;
    gr_input_picture picture;
    GR_TRY(gr_context_create(&(gr_context_desc){0}, &context, error));
    gr_status status = gr_input_render(context, path, &(gr_input_request){.scene = scene}, &picture, error);
    gr_context_destroy(context);
    GR_TRY(status);
    status = print_hash(&picture.image, name, error);
    free(picture.image.pixels);
    return status;
}

/* As examples/sh/gallery.sh does. */
static gr_status print_shapes(const char *name, gr_error *error) {
    char path[PATH_SIZE];
    if (strcmp(name, "sh_sheet") != 0)
        return print_input(make_path(path, "examples/sh/%s.shscene", name), NULL, name, error);
    gr_scene_options sheet = {.columns = 4};
    for (size_t i = 0; i < GR_SETTING_COUNT; i++)
        if (strcmp(gr_settings_table[i].name, "size") == 0) sheet.settings[i] = "112x84";
    return print_input("tests/sh/samples/DCL.LIB", &sheet, name, error);
}

static gr_status run_example(int (*example)(int, char **), bool is_gallery, char *name, gr_error *error) {
    char *arguments[] = {name, is_gallery ? "." : name, is_gallery ? name : NULL, NULL};
    if (example(is_gallery ? 3 : 2, arguments) == 0) return GR_OK;
    return gr_fail(error, GR_ERR_INVALID, "its example failed, or has no such picture");
}

static gr_status print_case(const shader_case *what, const char *name, gr_error *error) {
    static uint8_t answer[PICTURE_BYTES];
    GR_TRY(case_run(MAXWELL_SAMPLES, what, true, answer, error));
    return print_hash(
        &(gr_image){.width = TARGET_SIZE, .height = TARGET_SIZE, .format = GR_FORMAT_RGBA8, .pixels = answer}, name,
        error);
}

/* nvn_NAME is the Maxwell sample NN_NAME if there is one. */
static gr_status print_nvn(char *name, gr_error *error) {
    case_list list;
    const shader_case *found = NULL;
    gr_status status = case_list_read(MAXWELL_SAMPLES, &list, error);
    for (size_t i = 0; status == GR_OK && i < list.count; i++) {
        const char *after_number = strchr(list.cases[i].name, '_');
        if (after_number && strcmp(after_number, strchr(name, '_')) == 0) found = &list.cases[i];
    }
    if (status == GR_OK)
        status = found ? print_case(found, name, error) : run_example(nvn_fault_gallery_main, true, name, error);
    case_list_free(&list);
    return status;
}

gr_status print_golden(char *name, gr_error *error) {
    if (strcmp(name, "d3d9_scene") == 0) return run_example(d3d9_scene_main, false, name, error);
    if (strcmp(name, "nvn_scene") == 0) return run_example(nvn_scene_main, false, name, error);
    if (strncmp(name, "nvn_", 4) == 0) return print_nvn(name, error);
    if (strncmp(name, "sh_", 3) == 0) return print_shapes(name, error);
    return run_example(gallery_main, true, name, error);
}
