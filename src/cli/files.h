/* Folders and paths. A function that fails has printed the path and the cause. */
#ifndef GR_CLI_FILES_H
#define GR_CLI_FILES_H

#include <stdbool.h>
#include <stddef.h>

typedef struct gr_files {
    size_t count, capacity;
    char **names; /* relative to the folder, such as "menu/title.grc" */
} gr_files;

/* "FOLDER/NAME", for the caller to free, or NULL. */
char *gr_files_join(const char *folder, const char *name);

/* These follow links, and print nothing. */
bool gr_files_is_folder(const char *path);
bool gr_files_is_regular(const char *path);

/* `extension` has its dot, and matches in any letter case. */
bool gr_files_has_extension(const char *path, const char *extension);

/* Makes the folder that the file `path` goes in, and its parents, unless they exist. */
bool gr_files_make_parent(const char *path);

/* Lists the files in and below a folder, in strcmp's order. Names that start with a dot are left out, and links to
 * folders are not followed. After a failure the list is empty. */
bool gr_files_list(const char *folder, gr_files *files);
void gr_files_free(gr_files *files);

#endif
