/* One case on a device of its own, through NVN alone. tests/maxwell/samples/README.md describes the harness. */
#ifndef RUNNER_HARNESS_H
#define RUNNER_HARNESS_H

#include "cases.h"
#include "repackage.h"

enum { TARGET_SIZE = 128, ANSWER_PART = 4096, COMPUTE_ANSWER_BYTES = 3 * ANSWER_PART };
enum { PICTURE_BYTES = TARGET_SIZE * TARGET_SIZE * 4 };

typedef struct harness_job {
    const char *folder; /* that has inputs/ */
    const shader_case *what;
    const shader_blobs *shaders; /* vertex and fragment, or compute */
    bool bind_table;
} harness_job;

/* `answer` gets RGBA8 rows from the top, or a dispatch's buffer and images. */
gr_status harness_run(const harness_job *job, uint8_t answer[PICTURE_BYTES], gr_error *error);

#endif
