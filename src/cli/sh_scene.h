/* What is to be drawn, made from one shape, a scene file, or every shape of an archive or folder. */
#ifndef GR_CLI_SH_SCENE_H
#define GR_CLI_SH_SCENE_H

#include "cli/sh_settings.h"
#include "cli/sh_values.h"

#define GR_SCENE_EXTENSION ".shscene"

/* The options of a command, which override a scene file. All zeros asks for the defaults. */
typedef struct gr_scene_options {
    const char *settings[GR_SETTING_COUNT], *palette;
    gr_option_list places, assignments;
    uint32_t turntable, columns;
} gr_scene_options;

typedef struct gr_scene_object {
    char *name;
    uint32_t line;      /* of the scene file; 0: none */
    gr_sh_shape *shape; /* NULL only on a sheet, for one that failed */
    bool shares_shape;  /* with an earlier object, which owns it */
    gr_sh_vector position;
    gr_sh_angles angles;
    int32_t bias;
    gr_inputs inputs;
} gr_scene_object;

typedef struct gr_scene {
    const char *path;
    gr_settings settings;
    gr_sh_library *library;
    gr_sh_palette palette;
    bool has_palette;
    gr_scene_object *objects;
    uint32_t count, capacity;
    bool is_sheet;           /* each object has a cell to itself */
    uint32_t columns, turns; /* 0: about square; one frame */
    uint32_t failures;       /* objects of a sheet whose error has been printed */
} gr_scene;

/* Whether an argument of `render` is for gr_scene_open. */
bool gr_scene_accepts(const char *path, const gr_scene_options *options);

/* Close the scene even after a failure. */
gr_status gr_scene_open(gr_scene *scene, const char *path, const gr_scene_options *options, gr_error *error);
void gr_scene_close(gr_scene *scene);

/* Prints why an object of a sheet cannot be drawn, and leaves it out from then on. */
void gr_scene_drop(gr_scene *scene, gr_scene_object *object, const gr_error *cause);

/* These serve the reader of scene files. The new object lasts until the next is added; NULL is a failure. */
gr_scene_object *gr_scene_add(gr_scene *scene, const char *name, gr_error *error);
/* From the library; and from a file, or failing that from the library. */
gr_status gr_scene_find_palette(gr_scene *scene, const char *name, gr_error *error);
gr_status gr_scene_load_palette(gr_scene *scene, const char *path, gr_error *error);

/* Puts "SCENE:LINE: " before the message of a failure, and returns `status`. */
gr_status gr_scene_locate(const gr_scene *scene, uint32_t line, gr_status status, gr_error *error);

/* Reads the file at `scene->path` into the scene, and loads the shapes that it names. */
gr_status gr_scene_read_file(gr_scene *scene, gr_error *error);

#endif
