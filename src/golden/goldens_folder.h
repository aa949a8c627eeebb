/* What a folder of goldens needs from the operating system. */
#ifndef GR_GOLDEN_GOLDENS_FOLDER_H
#define GR_GOLDEN_GOLDENS_FOLDER_H

#include <goldrast/base.h>

enum { GR_PATH_BYTES = 4096 };

typedef struct gr_path {
    char text[GR_PATH_BYTES];
} gr_path;

/* FOLDER/NAMESUFFIX */
gr_status gr_folder_path(const char *folder, const char *name, const char *suffix, gr_path *path, gr_error *error);

/* Makes the folders that lead to a file. One that cannot be made shows when the file is written. */
void gr_folder_make_for(const gr_path *file);

/* Waits for other threads and processes. The lock ends with its process, and leaves no file. */
gr_status gr_folder_lock(const char *folder, intptr_t *lock, gr_error *error);
void gr_folder_unlock(intptr_t lock);

/* Replaces `to` in one step. */
gr_status gr_folder_move(const gr_path *from, const gr_path *to, gr_error *error);

#endif
