/* Fuzzes the reader of scene files, and draws what it accepts. The sample shapes are in the folder `files`. */
#include "cli/input_sh.h"
#include "cli/sh_scene.h"
#include "harness.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static gr_context *context;

/* The shapes are among the seeds, which lie beside the program. */
int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc;
    char name[4096];
    (void)snprintf(name, sizeof name, "%s.seeds", (*argv)[0]);
    char *seeds = realpath(name, NULL);
    require(seeds && symlink(seeds, scratch("files").text) == 0, "the seeds are beside the fuzzer");
    free(seeds);
    require(gr_context_create(&(gr_context_desc){.threads = 1}, &context, NULL) == GR_OK, "there is a context");
    return 0;
}

/* A path that could be absolute, or climb, would make the result depend on the machine's files. */
static bool stays_in_folder(const uint8_t *data, size_t size) {
    for (size_t i = 1; i < size; i++) {
        bool separates = data[i] == '/' || data[i] == '\\';
        if ((separates && !isalnum(data[i - 1])) || (data[i] == '.' && data[i - 1] == '.')) return false;
    }
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const gr_scene_options small = {.settings = {"16x12"}};
    if (!stays_in_folder(data, size)) return -1;
    scratch_path path = scratch("input" GR_SCENE_EXTENSION);
    write_file(path.text, data, size);
    gr_input_picture picture;
    gr_error error = {0};
    gr_status status = gr_input_sh_render(context, path.text, &(gr_input_request){.scene = &small}, &picture, &error);
    require(status == GR_OK || (error.message[0] && !picture.image.pixels), "a failure has only a message");
    free(picture.image.pixels);
    return 0;
}
