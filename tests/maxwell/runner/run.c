#include "run.h"

#include <stdlib.h>

static gr_status load_shader(const harness_job *job, const char *stage, shader_blobs *shader, gr_error *error) {
    char path[PATH_SIZE];
    blob file;
    gr_error cause;
    GR_TRY(read_file(make_path(path, "%s/cases/%s.%s.dksh", job->folder, job->what->name, stage), &file, error));
    gr_status status = split_dksh(file, shader, &cause);
    free(file.bytes);
    if (status == GR_OK && job->bind_table) status = repackage_for_nvn(shader, &cause);
    return status == GR_OK ? GR_OK : gr_fail(error, status, "%s: %s", path, cause.message);
}

gr_status case_run(const char *folder, const shader_case *what, bool nvn, uint8_t answer[PICTURE_BYTES],
                   gr_error *error) {
    shader_blobs shaders[2] = {0};
    harness_job job = {folder, what, shaders, nvn};
    gr_status status = load_shader(&job, what->compute ? "comp" : "vert", &shaders[0], error);
    if (status == GR_OK && !what->compute) status = load_shader(&job, "frag", &shaders[1], error);
    if (status == GR_OK) status = harness_run(&job, answer, error);
    for (int i = 0; i < 2; i++) {
        free(shaders[i].control.bytes);
        free(shaders[i].code.bytes);
    }
    return status;
}
