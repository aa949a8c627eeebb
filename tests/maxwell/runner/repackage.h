/* A program for deko3d's driver, made into one for NVN's. */
#ifndef RUNNER_REPACKAGE_H
#define RUNNER_REPACKAGE_H

#include "files.h"

/* The two halves of an NVNshaderData. */
typedef struct shader_blobs {
    blob control, code;
} shader_blobs;

/* NVN's lists of handles and of uniform buffers have twice the stride of deko3d's, which code that indexes them counts
 * on. Such code is pointed at this uniform buffer, where the application puts a table of its own. */
enum { TABLE_BUFFER = 13, TABLE_TEXTURES = 32, TABLE_IMAGES = 8 };

typedef struct binding_table {
    uint32_t textures[TABLE_TEXTURES], images[TABLE_IMAGES];
    uint64_t uniform_addresses[16];
} binding_table;

/* The caller frees both blobs, after a failure too. */
gr_status split_dksh(blob file, shader_blobs *shader, gr_error *error);
gr_status repackage_for_nvn(shader_blobs *shader, gr_error *error);

#endif
