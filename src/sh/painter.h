/* The engine's stage: it places, lights and clips what the machine hands it, and gathers polygons for the core. */
#ifndef GR_SH_PAINTER_H
#define GR_SH_PAINTER_H

#include "sh/assets.h"
#include "sh/camera.h"
#include "sh/machine.h"

/* The axes of an object, or of one of its parts. */
typedef struct gr_sh_pose {
    gr_mat3 rotation; /* to view space */
    gr_sh_point origin;
    gr_vec3 light; /* Q15, along these axes */
} gr_sh_pose;

typedef struct gr_sh_placed {
    gr_sh_point at;
    int32_t x, y; /* on the screen */
} gr_sh_placed;

/* The polygons of whole objects, waiting to be one draw. */
typedef struct gr_sh_batch {
    uint64_t number;
    gr_polygon *polygons;
    gr_corner *corners;
    size_t polygon_capacity, corner_capacity;
    uint32_t polygon_count, corner_count, texture_count;
    gr_texture textures[GR_MAX_POLYGON_TEXTURES];
} gr_sh_batch;

typedef struct gr_sh_painter {
    gr_sh_stage stage;
    gr_sh_assets assets;
    gr_sh_camera camera;
    gr_texture target;
    gr_vec3 sun; /* Q15 */
    bool highlights;
    uint32_t warned; /* a bit for each kind of fallback */
    gr_sh_batch batch;

    /* Of the object that is being drawn. */
    const char *name;
    int64_t unit; /* of the shape, in the world's */
    gr_sh_pose poses[GR_SH_MAX_PARTS + 1], *pose;
    gr_sh_placed vertices[GR_SH_SLOTS];
    uint8_t codes[GR_SH_SLOTS];  /* outcodes */
    int16_t colors[GR_SH_SLOTS]; /* lit; -1: none */
    gr_sh_texture *texture;      /* NULL: none */
    uint8_t polygon_flags;
    uint32_t first_polygon, first_corner;
    gr_error failure; /* GR_OK: none */
} gr_sh_painter;

static inline gr_sh_painter *gr_sh_painter_of(gr_sh_stage *stage) { return (gr_sh_painter *)stage; }

/* Two of the stage's calls. */
void gr_sh_paint_face(gr_sh_stage *stage, const gr_sh_face_record *face);
void gr_sh_paint_stroke(gr_sh_stage *stage, const uint16_t *slots, uint32_t count, uint8_t color);

/* Readies the stage for an object. Returns false if it is out of view. */
bool gr_sh_painter_begin(gr_sh_painter *painter, const gr_sh_object *object);

/* Takes back what the object has drawn. */
void gr_sh_painter_undo(gr_sh_painter *painter);

/* Whether the batch should be drawn before the next object. */
bool gr_sh_painter_is_full(const gr_sh_painter *painter);

/* Draws the batch, and empties it. */
gr_status gr_sh_painter_flush(gr_sh_painter *painter, gr_error *error);

#endif
