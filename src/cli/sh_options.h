/* The options for shapes and scenes, which `render` and `verify` share. */
#ifndef GR_CLI_SH_OPTIONS_H
#define GR_CLI_SH_OPTIONS_H

#include "cli/command.h"
#include "cli/sh_scene.h"

enum { GR_SCENE_OPTION_COUNT = GR_SETTING_COUNT + 6 };

/* Fills in the first GR_SCENE_OPTION_COUNT rows of a command's table. Any of them sets `*given`. */
void gr_scene_option_rows(gr_option *rows, gr_scene_options *scene, bool *given);

/* Prints that an input takes none of them. */
gr_exit gr_scene_refuse_options(const char *command, const char *path);

#endif
