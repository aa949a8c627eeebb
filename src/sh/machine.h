/* The interpreter of shape programs. It owns control flow and the records' layout, and hands what is to be drawn to a
 * stage: the engine's, or one that lists faces. */
#ifndef GR_SH_MACHINE_H
#define GR_SH_MACHINE_H

#include <goldrast/sh.h>

enum { GR_SH_SLOTS = 900, GR_SH_MAX_PARTS = 64 };

/* Bits of a face's content byte. */
enum {
    GR_SH_FLAT = 0x01,
    GR_SH_GOURAUD = 0x02,
    GR_SH_TEXTURED = 0x04,
    GR_SH_PERSPECTIVE = 0x10,
    GR_SH_LIT = 0x20,
    GR_SH_CULLED = 0x40,
    GR_SH_UNDERLAY = 0x80,
};

/* A decoded face. Its slots have been loaded in this run. It may have fewer than three corners. */
typedef struct gr_sh_face_record {
    uint32_t offset;
    uint8_t content, layout;
    uint16_t color;
    gr_sh_vector normal, center; /* with GR_SH_LIT or GR_SH_CULLED */
    uint32_t corner_count;
    uint16_t slots[255];
    uint16_t uv[255][2]; /* with GR_SH_TEXTURED; v runs upward */
} gr_sh_face_record;

typedef enum gr_sh_box { GR_SH_BOX_OUTSIDE, GR_SH_BOX_ACROSS, GR_SH_BOX_INSIDE } gr_sh_box;

typedef struct gr_sh_stage gr_sh_stage;

/* Coordinates are in the shape's units and the innermost part's frame, and slots are in range. A stage that runs out
 * of memory notes that itself, and it forgets its texture and vertex colours between runs. Every part that is entered
 * is left, even when a run fails. */
typedef struct gr_sh_stage_calls {
    /* `words` holds three little-endian 16-bit numbers for each vertex, unaligned: right, forward and up. */
    void (*vertices)(gr_sh_stage *stage, uint32_t slot, uint32_t count, const uint8_t *words);
    void (*vertex_color)(gr_sh_stage *stage, uint32_t slot, uint8_t color, gr_sh_vector normal); /* 127 is one */
    void (*face)(gr_sh_stage *stage, const gr_sh_face_record *face);
    /* A point, or a line between two slots. */
    void (*stroke)(gr_sh_stage *stage, const uint16_t *slots, uint32_t count, uint8_t color);
    /* NULL: none, as after a decal that the game would supply. The name lasts only for the call. */
    void (*texture)(gr_sh_stage *stage, const char *name);
    void (*no_overlap)(gr_sh_stage *stage, bool on);
    /* `eye` has been moved into the new frame already. At most GR_SH_MAX_PARTS are open. */
    void (*enter_part)(gr_sh_stage *stage, const gr_sh_part *part);
    void (*leave_part)(gr_sh_stage *stage);
    gr_sh_box (*box)(gr_sh_stage *stage, uint32_t center_slot, gr_sh_vector half_extents);
    /* How large a size looks, to compare with a level's threshold. Not called if the state has `pixels`. */
    int32_t (*pixels)(gr_sh_stage *stage, int32_t size);
} gr_sh_stage_calls;

/* The first member of each kind of stage. */
struct gr_sh_stage {
    const gr_sh_stage_calls *calls;
    gr_sh_vector eye; /* set by the caller, and then kept in the innermost part's frame by the machine */
    bool cull;        /* the machine counts, and then drops, the faces that look away from the eye */
};

/* A state's inputs as numbers, for one shape. */
typedef struct gr_sh_settings {
    int32_t frame, detail, pixels;
    bool destroyed, has_pixels;
} gr_sh_settings;

/* How many values the shape's imports take. */
uint32_t gr_sh_value_count(const gr_sh_shape *shape);

/* `state` may be NULL. */
void gr_sh_resolve_state(const gr_sh_shape *shape, const gr_sh_state *state, gr_sh_settings *settings, int32_t *values);

/* Working memory, kept from one run to the next. No run depends on an earlier one. */
typedef struct gr_sh_machine gr_sh_machine;

/* NULL if out of memory. */
gr_sh_machine *gr_sh_machine_create(gr_sh_dispatch dispatch);
void gr_sh_machine_destroy(gr_sh_machine *machine);

/* Adds to the `records`, `faces` and `unknown` of `counts`, and may change `values`. A message has the file, the offset
 * and the cause. */
gr_status gr_sh_machine_run(gr_sh_machine *machine, const gr_sh_shape *shape, const gr_sh_settings *settings,
                            int32_t *values, gr_sh_stage *stage, gr_sh_counts *counts, gr_error *error);

/* gr_sh_list_faces, on a given machine. */
gr_status gr_sh_machine_list(gr_sh_machine *machine, const gr_sh_shape *shape, const gr_sh_state *state,
                             gr_sh_vector eye, gr_sh_face_visit *visit, void *user, gr_error *error);

#endif
