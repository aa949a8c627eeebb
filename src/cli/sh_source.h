/* Finding the shape that a user names: a file, or an entry of a folder or archive. */
#ifndef GR_CLI_SH_SOURCE_H
#define GR_CLI_SH_SOURCE_H

#include "cli/options.h"

#include <goldrast/sh_shape.h>

/* The lines of help for the options that fill `places`. */
#define GR_SOURCE_HELP                                                                                                 \
    "  --game DIR         also look in this folder and its archives; may be repeated\n"                                \
    "  --lib FILE         also look in this archive; may be repeated\n"

/* Whether a file named *.sh is a shell script. A damaged shape is not, so that it gets an error. */
bool gr_source_is_script(const char *path);

/* Whether an argument means a shape: by its extension, by its contents, or because there are places to look in. */
bool gr_source_is_shape(const char *name, const gr_option_list *places);

/* The caller frees `*bytes`, which end with an extra zero. */
gr_status gr_source_read(const char *path, char **bytes, size_t *size, gr_error *error);

/* Adds the folder that holds `path`. The user did not ask for it, so a failure is only a warning. */
void gr_source_add_beside(gr_sh_library *library, const char *path);

/* A damaged archive within a folder is only a warning, since the rest of the folder serves. */
gr_status gr_source_add(gr_sh_library *library, const char *path, gr_error *error);
gr_status gr_source_add_places(gr_sh_library *library, const gr_option_list *places, gr_error *error);

/* Whether `name` is to be found in its own folder, and not only in `places`. */
bool gr_source_is_local(const char *name, const gr_option_list *places);

/* Looks up the last part of `name`, in any letter case and with or without ".SH". */
gr_status gr_source_find(const gr_sh_library *library, const char *name, gr_sh_shape **shape, gr_error *error);

/* Loads the file `name` if there is one. Otherwise looks it up in its folder if it names one, or else in `library`. */
gr_status gr_source_load(const gr_sh_library *library, const char *name, gr_sh_shape **shape, gr_error *error);

/* The same for a command that needs no textures. */
gr_status gr_source_open(const char *name, const gr_option_list *places, gr_sh_shape **shape, gr_error *error);

#endif
