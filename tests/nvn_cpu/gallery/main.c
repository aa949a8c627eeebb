/* Pictures of faults that a port of NVN had, for the goldens. It prints "HASH  PATH" for each. Run it from the top of
 * the repository. */
#include "base/util.h"
#include "nvn_cpu/memory_scenes.h"

#include <stdio.h>

/* Green to yellow; a pixel whose clear and fragment disagree is red. */
static stand *depth_equal(void) { return depth_scene(30); }
static stand *unwritten_inputs(void) { return unwritten_scene(NVN_FORMAT_RGBA8); }

static stand *aliased_pools(void) {
    static uint8_t expected[ALIAS_BYTES];
    const uint8_t *actual = NULL;
    return alias_scene(1, expected, &actual);
}

static const struct scene {
    const char *name;
    stand *(*record)(void);
} scenes[] = {{"nvn_block_height", block_height_scene},
              {"nvn_aliased_pools", aliased_pools},
              {"nvn_d16_equal", depth_equal},
              {"nvn_unwritten_inputs", unwritten_inputs}};

static const gr_image *present(stand *s, NVNwindow *window) {
    NVNwindowBuilder builder;
    nvnWindowBuilderSetDefaults(&builder);
    nvnWindowBuilderSetDevice(&builder, &s->device);
    nvnWindowBuilderSetTextures(&builder, 2, (NVNtexture *[]){&s->color, &s->color});
    if (!nvnWindowInitialize(window, &builder)) return NULL;
    int index = 0;
    nvnQueueAcquireTexture(&s->queue, window, &index);
    if (*stand_run(s)) return NULL;
    nvnQueuePresentTexture(&s->queue, window, index);
    return gr_nvn_window_frame(window);
}

static bool render(const char *folder, const struct scene *scene) {
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s.png", folder, scene->name);
    stand *s = scene->record();
    NVNwindow window;
    const gr_image *frame = present(s, &window);
    gr_hash hash;
    gr_error error = {0};
    bool saved =
        frame && gr_image_hash(frame, &hash, &error) == GR_OK && gr_image_write_png(frame, path, &error) == GR_OK;
    if (saved)
        printf("%s  %s\n", hash.text, path);
    else
        (void)fprintf(stderr, "%s: %s\n", scene->name, frame ? error.message : gr_nvn_device_message(&s->device));
    stand_close(s);
    return saved;
}

int main(int argc, char **argv) {
    bool list = argc == 2 && strcmp(argv[1], "--list") == 0, found = list;
    for (size_t i = 0; (argc == 2 || argc == 3) && i < GR_COUNT_OF(scenes); i++) {
        if (list) puts(scenes[i].name);
        if (list || (argc == 3 && strcmp(argv[2], scenes[i].name) != 0)) continue;
        if (!render(argv[1], &scenes[i])) return 2;
        found = true;
    }
    if (!found) (void)fputs("usage: nvn_fault_gallery FOLDER [NAME] | --list\n", stderr);
    return found ? 0 : 2;
}
