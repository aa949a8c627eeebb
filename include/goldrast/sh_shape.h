/* A .SH shape: a program that draws a model. See docs/sh.md. */
#ifndef GOLDRAST_SH_SHAPE_H
#define GOLDRAST_SH_SHAPE_H

#include "sh_files.h"

/* Running a shape does not change it, so threads may share one. */
typedef struct gr_sh_shape gr_sh_shape;

/* Whether the bytes start as a shape does. The first 1,024 are enough. */
GR_API bool gr_sh_is_shape(const void *bytes, size_t size);

/* `name` is quoted in errors, now and when the shape runs. */
GR_API gr_status gr_sh_shape_load(const char *name, const void *bytes, size_t size, gr_sh_shape **shape,
                                  gr_error *error);
GR_API gr_status gr_sh_shape_open(const gr_sh_library *library, const char *name, gr_sh_shape **shape, gr_error *error);

/* Accepts NULL. */
GR_API void gr_sh_shape_destroy(gr_sh_shape *shape);

typedef struct gr_sh_vector {
    int32_t right, up, forward;
} gr_sh_vector;

/* 65,536 to the turn. A point is rolled, pitched, then headed; positive angles lift the right side, lift the nose and
 * turn right. */
typedef struct gr_sh_angles {
    uint16_t heading, pitch, roll;
} gr_sh_angles;

/* One named input: `frame`, `detail`, `destroyed`, `pixels` or an import such as `_PLgearPos`. An input that is not
 * given is 0, except that `detail` is the highest and `pixels` is the size on the screen, or else the largest. */
typedef struct gr_sh_input {
    const char *name; /* in any letter case, and an import with or without its underscore */
    int32_t value;
} gr_sh_input;

/* Where a name is given twice the last counts. Names that the shape lacks are ignored, so one state can serve many. */
typedef struct gr_sh_state {
    const gr_sh_input *inputs;
    uint32_t input_count;
} gr_sh_state;

GR_API bool gr_sh_shape_has_input(const gr_sh_shape *shape, const char *name);

/* What can be known without running a shape, from every record that some state reaches. It lasts as long as the
 * shape. Each array is in ascending order, without repeats. */
typedef struct gr_sh_shape_info {
    const char *name;
    int32_t scale;              /* a unit is 2^(scale - 8) feet */
    int32_t radius;             /* units */
    gr_sh_vector extents;       /* units, each way from the origin */
    const char *const *imports; /* the variables and functions that a state can set */
    const char *const *textures;
    const uint32_t *frame_counts; /* of each kind of animation */
    const int32_t *pixel_levels;  /* the values of `pixels` below which the shape changes */
    const int32_t *detail_levels; /* the same for `detail` */
    uint32_t import_count, texture_count, frame_count_count, pixel_level_count, detail_level_count;
    bool has_wreck; /* `destroyed` changes it */
    uint32_t face_count, x86_block_count;
    uint32_t unknown[128]; /* for each opcode, halved: the records whose meaning is unknown, and are stepped over */
    uint64_t reserved[8];
} gr_sh_shape_info;

GR_API const gr_sh_shape_info *gr_sh_shape_get_info(const gr_sh_shape *shape);

/* The caller frees `*text`. */
GR_API gr_status gr_sh_disassemble(const gr_sh_shape *shape, char **text, gr_error *error);

typedef struct gr_sh_part {
    gr_sh_vector offset;
    gr_sh_angles angles;
} gr_sh_part;

/* A face as it is reached. It and its arrays last only for the call. */
typedef struct gr_sh_face {
    uint32_t offset; /* from the start of CODE */
    uint8_t content, layout;
    uint16_t color;
    const char *texture; /* the one in force; NULL: none */
    uint32_t corner_count;
    const uint16_t *slots;
    const gr_sh_vector *corners; /* units, in the innermost part */
    const uint16_t (*uv)[2];     /* NULL: not textured */
    const gr_sh_part *parts;     /* the outermost first */
    uint32_t part_count;
    uint64_t reserved[2];
} gr_sh_face;

typedef void gr_sh_face_visit(void *user, const gr_sh_face *face);

/* Runs a shape without drawing, and gives every face in execution order, before any culling. `eye` is in the shape's
 * units, and `state` may be NULL. */
GR_API gr_status gr_sh_list_faces(const gr_sh_shape *shape, const gr_sh_state *state, gr_sh_vector eye,
                                  gr_sh_face_visit *visit, void *user, gr_error *error);

#endif
