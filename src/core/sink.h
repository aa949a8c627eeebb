/* The command stream. The public API checks each call, fills in its defaults and hands it to a sink as one command.
 * Commands hold only numbers, handles and plain bytes, so each can be written to a file. */
#ifndef GR_CORE_SINK_H
#define GR_CORE_SINK_H

#include "shader/program.h"

#include <goldrast/polygon.h>

/* A handle is a generation over a slot. Slots are small, start at 1 and are reused, so a sink indexes an array. */
static inline uint32_t gr_handle_slot(uint64_t id) { return (uint32_t)id; }

typedef enum gr_command_kind {
    GR_COMMAND_CREATE_BUFFER,
    GR_COMMAND_CREATE_TEXTURE,
    GR_COMMAND_CREATE_SHADER,
    GR_COMMAND_CREATE_QUERY,
    GR_COMMAND_DESTROY,
    GR_COMMAND_WRITE_BUFFER,
    GR_COMMAND_WRITE_TEXTURE,
    GR_COMMAND_BLIT,
    GR_COMMAND_CLEAR,
    GR_COMMAND_DRAW,
    GR_COMMAND_DRAW_POLYGONS,
    GR_COMMAND_APPLY_PALETTE,
    GR_COMMAND_DISPATCH,
    GR_COMMAND_PRESENT,
    GR_COMMAND_FINISH,
    GR_COMMAND_READ_BUFFER,
    GR_COMMAND_READ_TEXTURE,
    GR_COMMAND_READ_QUERY,
    GR_COMMAND_SHADE_VERTICES,
    GR_COMMAND_CLIP_VERTICES, /* `input` is the instance, and `output` has the id of each of the draw's `count` */
    GR_COMMAND_COUNT,
} gr_command_kind;

/* The arrays that a draw points to are the caller's own, so their zeros still stand for defaults. */
typedef struct gr_command {
    gr_command_kind kind;
    uint64_t object; /* the handle that is created, destroyed, written, presented or read */
    union {
        const gr_buffer_desc *buffer;
        const gr_texture_desc *texture;
        gr_shader_code shader;
        struct {
            uint32_t offset, size;
        } range;
        struct {
            gr_region region;
            gr_pitch pitch;
        } texels;
        const gr_blit_desc *blit;
        const gr_clear_desc *clear;
        const gr_draw_desc *draw;
        const gr_polygons_desc *polygons;
        const gr_palette_desc *palette;
        const gr_dispatch_desc *dispatch;
    };
    const void *input; /* what a write stores */
    void *output;      /* where a read puts its result */
} gr_command;

typedef struct gr_sink gr_sink;

struct gr_sink {
    /* Called in our floating-point mode. A failed CREATE makes nothing; DESTROY always destroys. */
    gr_status (*execute)(gr_sink *sink, const gr_command *command, gr_error *error);
    void (*destroy)(gr_sink *sink);
};

/* Primitives in one instance of a draw. */
static inline uint32_t gr_primitive_count(gr_topology topology, uint32_t vertices) {
    switch (topology) {
    case GR_TRIANGLES: return vertices / 3;
    case GR_LINES: return vertices / 2;
    case GR_LINE_STRIP: return vertices > 1 ? vertices - 1 : 0;
    case GR_POINTS: return vertices;
    default: return vertices > 2 ? vertices - 2 : 0;
    }
}

#endif
