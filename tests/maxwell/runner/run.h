/* From a case's files to its answer. */
#ifndef RUNNER_RUN_H
#define RUNNER_RUN_H

#include "harness.h"

/* `nvn` repackages the shaders in NVN's blobs and binding slots. `answer` is as harness_run gives it. */
gr_status case_run(const char *folder, const shader_case *what, bool nvn, uint8_t answer[PICTURE_BYTES],
                   gr_error *error);

#endif
