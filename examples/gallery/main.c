/* Small Direct3D 9 scenes, each showing one feature. It prints "HASH  PATH" for every picture. */
#include "../frame.h"
#include "scenes.h"

#include <stdio.h>
#include <string.h>

#define ROW(name) {#name, name##_scene},
static const struct scene {
    const char *name;
    void (*draw)(void);
} scenes[] = {SCENES(ROW)};

static const struct scene *find(const char *name) {
    for (int i = 0; i < COUNT(scenes); i++)
        if (strcmp(scenes[i].name, name) == 0) return &scenes[i];
    fprintf(stderr, "There is no scene \"%s\". 'gallery --list' names them.\n", name);
    return NULL;
}

static bool render(const char *folder, const struct scene *scene) {
    char path[4096];
    if (snprintf(path, sizeof path, "%s/%s.png", folder, scene->name) >= (int)sizeof path) {
        fputs("The folder's name is too long.\n", stderr);
        return false;
    }
    device = frame_create_device(EXTENT, EXTENT);
    return device && run_scene(scene->draw, path);
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "--list") == 0) {
        for (int i = 0; i < COUNT(scenes); i++) puts(scenes[i].name);
        return 0;
    }
    if (argc < 2 || argv[1][0] == '-') {
        fputs("usage: gallery OUTDIR [NAME...]\n       gallery --list\n", stderr);
        return 2;
    }
    for (int i = 0; i < (argc > 2 ? argc - 2 : COUNT(scenes)); i++) {
        const struct scene *scene = argc > 2 ? find(argv[2 + i]) : &scenes[i];
        if (!scene || !render(argv[1], scene)) return 2;
    }
    return 0;
}
