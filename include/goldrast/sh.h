/* Draws scenes of Fighters Anthology shapes as the game's engine does: in integers, into 8-bit indices, far to near
 * with no depth buffer. Places in the world are in 1/256 foot. See docs/sh.md. */
#ifndef GOLDRAST_SH_H
#define GOLDRAST_SH_H

#include "resource.h"
#include "sh_shape.h"

/* One thread at a time may use an engine, together with its context. */
typedef struct gr_sh_engine gr_sh_engine;

typedef enum gr_sh_sort {
    GR_SH_SORT_DISTANCE, /* the largest offset from the eye, a quarter of each other one, and the object's bias */
    GR_SH_SORT_CENTROID, /* the depth of the object's centre, and its size */
} gr_sh_sort;

typedef enum gr_sh_dispatch {
    GR_SH_DISPATCH_THREADED, /* each handler goes to the next, where the compiler can do that */
    GR_SH_DISPATCH_LOOP,     /* the portable fallback; it draws the same */
} gr_sh_dispatch;

typedef void gr_sh_warn(void *user, const char *message);

typedef struct gr_sh_engine_desc {
    uint32_t width, height;       /* pixels; required */
    const gr_sh_library *library; /* where textures are found, which must outlive the engine; NULL: nowhere */
    const gr_sh_palette *palette; /* NULL: the library's PALETTE.PAL, or else the fallback, with a warning */
    gr_sh_sort sort;
    gr_sh_dispatch dispatch;
    gr_sh_warn *warn; /* told once of each fallback and of each kind of record that is stepped over; may be NULL */
    void *user;
    uint64_t reserved[4];
} gr_sh_engine_desc;

/* The context must outlive the engine. */
GR_API gr_status gr_sh_engine_create(gr_context *context, const gr_sh_engine_desc *desc, gr_sh_engine **engine,
                                     gr_error *error);

/* Accepts NULL. */
GR_API void gr_sh_engine_destroy(gr_sh_engine *engine);

typedef struct gr_sh_view {
    gr_sh_vector eye;
    gr_sh_angles angles;   /* all 0 looks forward */
    int32_t zoom;          /* 16.16; at 1 the picture is 90 degrees wide, and at 2 things are twice the size; 0: 1 */
    const gr_rect *window; /* the part of the picture that the view fills; NULL: all */
    uint64_t reserved[2];
} gr_sh_view;

GR_API gr_status gr_sh_set_view(gr_sh_engine *engine, const gr_sh_view *view, gr_error *error);

typedef struct gr_sh_light {
    gr_sh_vector direction; /* the way that sunlight travels, of any length; all 0: faces keep their own colours */
    bool highlights;
    uint64_t reserved[2];
} gr_sh_light;

/* Until this is called there is no sun. */
GR_API gr_status gr_sh_set_light(gr_sh_engine *engine, const gr_sh_light *light, gr_error *error);

typedef struct gr_sh_object {
    const gr_sh_shape *shape; /* required; it must last until the object is drawn */
    gr_sh_vector position;
    gr_sh_angles angles;
    int32_t bias;      /* added to the key of GR_SH_SORT_DISTANCE */
    gr_sh_state state; /* copied */
    uint64_t reserved[2];
} gr_sh_object;

/* Fills the picture with one index. */
GR_API gr_status gr_sh_clear(gr_sh_engine *engine, uint8_t index, gr_error *error);

/* Queues an object for gr_sh_render. */
GR_API gr_status gr_sh_add_object(gr_sh_engine *engine, const gr_sh_object *object, gr_error *error);

/* Draws the queue from far to near, equal keys in the order added, and empties it. A shape that fails draws nothing
 * and does not stop the others; the first failure is returned. */
GR_API gr_status gr_sh_render(gr_sh_engine *engine, gr_error *error);

/* Draws one object now, over what is there. */
GR_API gr_status gr_sh_execute(gr_sh_engine *engine, const gr_sh_object *object, gr_error *error);

/* Ends a frame: turns the indices into colours and presents them. `picture` may be NULL; it gets the engine's
 * GR_FORMAT_BGRA8 texture, for gr_texture_read. */
GR_API gr_status gr_sh_present(gr_sh_engine *engine, gr_texture *picture, gr_error *error);

/* The GR_FORMAT_R8_UINT texture that is drawn to, and the palette in use. */
GR_API gr_texture gr_sh_indices(const gr_sh_engine *engine);
GR_API const gr_sh_palette *gr_sh_get_palette(const gr_sh_engine *engine);

/* Where a place in the world lands, in 16.16 pixels. Returns false if it is nearer than the near plane. */
GR_API bool gr_sh_project(const gr_sh_engine *engine, gr_sh_vector point, int32_t *x, int32_t *y);

/* Totals since the engine was made. */
typedef struct gr_sh_counts {
    uint64_t objects, records;
    uint64_t faces;        /* reached */
    uint64_t polygons;     /* drawn: what was left after culling */
    uint64_t unknown[128]; /* for each opcode, halved: records stepped over because their meaning is unknown */
    uint64_t reserved[8];
} gr_sh_counts;

GR_API const gr_sh_counts *gr_sh_get_counts(const gr_sh_engine *engine);

#endif
