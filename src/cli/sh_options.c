#include "cli/sh_options.h"

enum { MAX_TURNTABLE = 3600 };

void gr_scene_option_rows(gr_option *rows, gr_scene_options *scene, bool *given) {
    const gr_option others[GR_SCENE_OPTION_COUNT - GR_SETTING_COUNT] = {
        {.name = "game", .list = &scene->places},
        {.name = "lib", .list = &scene->places},
        {.name = "set", .list = &scene->assignments},
        {.name = "palette", .text = &scene->palette},
        {.name = "turntable", .number = &scene->turntable, .min = 1, .max = MAX_TURNTABLE},
        {.name = "columns", .number = &scene->columns, .min = 1, .max = GR_MAX_SIZE},
    };
    for (size_t i = 0; i < GR_SCENE_OPTION_COUNT; i++) {
        rows[i] = i < GR_SETTING_COUNT ? (gr_option){.name = gr_settings_table[i].name, .text = &scene->settings[i]}
                                       : others[i - GR_SETTING_COUNT];
        rows[i].given = given;
    }
}

gr_exit gr_scene_refuse_options(const char *command, const char *path) {
    return gr_command_fail("%s: \"%s\" is not a shape, scene or archive, so it takes none of their options", command,
                           path);
}
