/* The inside of a context: its handles, and its way to the sink. */
#ifndef GR_CORE_CONTEXT_H
#define GR_CORE_CONTEXT_H

#include "base/error.h"
#include "base/reserved.h"
#include "base/scopes.h"
#include "base/util.h"
#include "core/sink.h"

typedef enum gr_object_kind {
    GR_OBJECT_FREE,
    GR_OBJECT_BUFFER,
    GR_OBJECT_TEXTURE,
    GR_OBJECT_SHADER,
    GR_OBJECT_QUERY,
} gr_object_kind;

/* What checking a command needs to know of an object. Its contents are the sink's. */
typedef struct gr_object {
    gr_object_kind kind;
    uint32_t generation;
    char label[48];
    union {
        uint32_t next_free;
        uint32_t buffer_size;
        gr_texture_desc texture; /* with defaults filled in, and no label */
        struct {
            gr_shader_info shader;
            uint64_t shader_hash;
        };
    };
} gr_object;

typedef struct gr_hook {
    void (*call)(void *user);
    void *user;
} gr_hook;

struct gr_context {
    gr_sink *sink;
    struct gr_writer *writer; /* NULL: no capture */
    gr_error error;
    gr_object *objects; /* by slot */
    size_t object_capacity;
    uint32_t object_count, first_free;
    uint32_t threads;
    gr_isa isa;
    char *frames_dir;
    uint32_t frame, frames_every, frame_limit;
    gr_error frame_failure; /* the first frame that could not be written */
    gr_hook on_frame_limit, before_exit;
    gr_scopes scopes;
    gr_sink_kind sink_kind;
};

#define GR_REFUSE(context, ...) gr_fail(&(context)->error, GR_ERR_INVALID, __VA_ARGS__)

/* Begins a public function, which needs a context and the pointers in `condition`. */
#define GR_NEEDS(context, condition)                                                                                   \
    do {                                                                                                               \
        if (!(context)) return GR_ERR_INVALID;                                                                         \
        if (!(condition)) return GR_REFUSE(context, "%s: a required argument is NULL (%s)", __func__, #condition);     \
    } while (0)

/* Refuses a count, index or enumeration above `most`. The message names the field as the source spells it. */
#define GR_CHECK_AT_MOST(context, where, field, most)                                                                  \
    do {                                                                                                               \
        if ((uint32_t)(field) > (uint32_t)(most))                                                                      \
            return GR_REFUSE(context, "%s: %s is %" PRIu32 "; use 0 to %" PRIu32, where, #field, (uint32_t)(field),    \
                             (uint32_t)(most));                                                                        \
    } while (0)

gr_status gr_submit(gr_context *context, const gr_command *command);

/* Takes a slot for `object`, has the sink create it with `command`, and gives its handle. */
gr_status gr_object_create(gr_context *context, const gr_object *object, const char *label, gr_command *command,
                           uint64_t *id);

/* gr_shader_create, for any words. */
gr_status gr_shader_create_from_code(gr_context *context, gr_shader_code code, const char *label, gr_shader *shader);

/* A null handle is accepted, as free accepts NULL. */
gr_status gr_object_destroy(gr_context *context, gr_object_kind kind, uint64_t id);

void gr_object_explain(gr_context *context, gr_object_kind kind, uint64_t id, const char *use);

/* The object stays where it is until the next one is created. `use` says in errors what the handle was for. */
static inline gr_status gr_object_find(gr_context *context, gr_object_kind kind, uint64_t id, const char *use,
                                       const gr_object **object) {
    uint32_t slot = gr_handle_slot(id);
    *object = slot < context->object_count ? &context->objects[slot] : NULL;
    if (*object && (*object)->kind == kind && (*object)->generation == id >> 32) return GR_OK;
    gr_object_explain(context, kind, id, use);
    return GR_ERR_HANDLE;
}

static inline const char *gr_label(const char *label) { return label ? label : "unnamed"; }

/* The whole of one level. */
static inline gr_box gr_level_box(const gr_texture_desc *texture, uint32_t level) {
    return (gr_box){.width = gr_max_u32(texture->width >> level, 1),
                    .height = gr_max_u32(texture->height >> level, 1),
                    .depth = gr_max_u32(texture->depth >> (texture->kind == GR_TEXTURE_VOLUME ? level : 0), 1)};
}

/* Finds a texture and checks that it has `level`. */
gr_status gr_texture_find(gr_context *context, gr_texture texture, uint32_t level, const char *use,
                          const gr_object **object);

#endif
