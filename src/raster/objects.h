/* Buffers, textures, shaders and queries as the CPU sink keeps them. */
#ifndef GR_RASTER_OBJECTS_H
#define GR_RASTER_OBJECTS_H

#include "base/util.h"
#include "core/sink.h"

#include <stdatomic.h>

/* Bytes that may be read past the end of vertex data, so that any attribute can be loaded as four words. */
enum { GR_BUFFER_SLACK = 16 };

#define GR_NO_PORT UINT32_MAX

/* A program, with its ports indexed for the stages around it. */
typedef struct gr_cpu_shader {
    gr_program *program;              /* NULL for a stage that has no shader */
    uint32_t input_at[GR_SLOT_COUNT]; /* words into the workspace, or GR_NO_PORT */
    uint32_t output_at[GR_SLOT_COUNT];
    uint32_t input_locations, output_locations; /* bits */
    size_t workspace_bytes;
    /* A fragment shader's varyings, in the order that vertices store them. */
    uint32_t varying_count;
    uint8_t varying_slot[GR_SLOT_BUILTIN];
    uint8_t interpolation[GR_SLOT_BUILTIN];
} gr_cpu_shader;

/* What a variant of the sink keeps beside an object. A texture's companion owns its `store`. */
typedef struct gr_companion {
    struct gr_companion *(*clone)(const struct gr_companion *companion, gr_store **store); /* NULL if out of memory */
    void (*destroy)(struct gr_companion *companion);
} gr_companion;

/* The view of a texture that was made last, in the arena of `pass`. */
typedef struct gr_last_view {
    uint64_t pass;
    const gr_view *view;
    uint8_t binding[sizeof(gr_texture_binding)];
} gr_last_view;

/* Exactly one of the first three pointers is set, or none for a query. */
typedef struct gr_cpu_object {
    uint8_t *bytes;
    gr_store *store;
    gr_cpu_shader *shader;
    gr_companion *companion;
    uint32_t size; /* of `bytes` */
    _Atomic uint64_t samples;
    uint64_t used_in_pass;     /* the last pass that needs it until its tiles are drawn */
    uint64_t used_in_geometry; /* the last round of geometry that reads vertices or indices from it */
    struct gr_cpu_object *next_retired;
    gr_last_view last_view;
} gr_cpu_object;

typedef struct gr_cpu_objects {
    gr_cpu_object **by_slot;
    size_t capacity;
} gr_cpu_objects;

static inline gr_cpu_object *gr_cpu_object_at(const gr_cpu_objects *objects, uint64_t id) {
    return objects->by_slot[gr_handle_slot(id)];
}

/* Serves any of the CREATE commands. */
gr_status gr_cpu_object_create(gr_cpu_objects *objects, const gr_command *command, gr_isa isa, gr_error *error);
void gr_cpu_object_destroy(gr_cpu_object *object);
void gr_cpu_objects_free(gr_cpu_objects *objects);

/* A copy of a buffer or a texture, in no slot; NULL if out of memory. */
gr_cpu_object *gr_cpu_object_clone(const gr_cpu_object *object);

/* What stands in for a missing shader. Without a vertex shader, each input is also the output of its slot. */
void gr_cpu_shader_none(gr_cpu_shader *shader, gr_stage stage);

#endif
