/* A program for deko3d's driver, made into one for NVN's. */
#ifndef RUNNER_REPACKAGE_H
#define RUNNER_REPACKAGE_H

#include "files.h"

/* The two halves of an NVNshaderData. */
typedef struct shader_blobs {
    blob control, code;
} shader_blobs;

/* Code that loads a handle into a register counts on four bytes for each, where NVN has eight. It is pointed at this
 * uniform buffer, in which the application lists the handles: 32 textures, then 8 images. */
enum { HANDLE_BUFFER = 13, HANDLE_TEXTURES = 32, HANDLE_IMAGES = 8 };

/* The caller frees both blobs, after a failure too. */
gr_status split_dksh(blob file, shader_blobs *shader, gr_error *error);
gr_status repackage_for_nvn(shader_blobs *shader, gr_error *error);

#endif
