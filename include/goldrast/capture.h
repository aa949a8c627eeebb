/* Captures: recording a context's commands to a .grc file, and replaying one. docs/captures.md gives the format. */
#ifndef GOLDRAST_CAPTURE_H
#define GOLDRAST_CAPTURE_H

#include "polygon.h"

#define GR_CAPTURE_VERSION 1

/* The first 8 bytes of every capture. */
#define GR_CAPTURE_MAGIC "\x89GRC\r\n\x1a\n"

#define GR_CAPTURE_MIN_BYTES 1024

/* Frames count from 0, and each gr_present ends one. A draw is recorded if it meets every limit that is set; all other
 * commands of the frames are recorded.  */
typedef struct gr_capture_desc {
    const char *path; /* required */
    uint32_t first_frame;
    uint32_t frame_count; /* 0: to the end */
    uint32_t first_draw;  /* of each frame, counted from 0 */
    uint32_t draw_count;  /* 0: to the end of the frame */
    uint64_t shader_hash; /* 0: any; or the gr_shader_hash of a draw's vertex or fragment shader */
    const char *scope;    /* NULL: any; or a name for gr_scope_matches */
    uint64_t max_bytes;   /* 0: no limit; or the file is cut before the first command that might pass this size */
    uint64_t reserved[4];
} gr_capture_desc;

/* Records a context that has made no object or frame yet, until it is destroyed. gr_context_create does this itself
 * if GOLDRAST_CAPTURE=FILE is set, with the limits in docs/environment.md. A failure to write is given by
 * every later gr_present and gr_finish. */
GR_API gr_status gr_capture_start(gr_context *context, const gr_capture_desc *desc);

/* The descriptor that GOLDRAST_CAPTURE and its limits stand for. The path is NULL if it is not set. */
GR_API gr_status gr_capture_read_environment(gr_capture_desc *desc, gr_error *error);

typedef struct gr_replay gr_replay;

typedef enum gr_step_kind {
    GR_STEP_END, /* there are no more steps */
    GR_STEP_CREATE_BUFFER,
    GR_STEP_CREATE_TEXTURE,
    GR_STEP_CREATE_SHADER,
    GR_STEP_CREATE_QUERY,
    GR_STEP_DESTROY,
    GR_STEP_WRITE_BUFFER,
    GR_STEP_WRITE_TEXTURE,
    GR_STEP_BLIT,
    GR_STEP_CLEAR,
    GR_STEP_DRAW,
    GR_STEP_DISPATCH,
    GR_STEP_PRESENT,
    GR_STEP_FINISH,        /* the program waited or read something, which ends a run of sorted draws */
    GR_STEP_DRAW_POLYGONS, /* counts as a draw */
    GR_STEP_APPLY_PALETTE,
} gr_step_kind;

/* One decoded command, with handles of the replay's context. It and all that it points to last until the next
 * gr_replay_next. Only the members of its kind are set, and the caller may change them before running it. */
typedef struct gr_step {
    gr_step_kind kind;
    uint32_t frame;      /* as the recorded program counted, so a capture of a range does not start at 0 */
    uint32_t draw_index; /* draws before this step in its frame: a draw's number, or at a present the frame's count */
    /* The id of the handle that is written, destroyed or presented; for a creation, the new one once it has run. */
    uint64_t object;
    const char *label; /* of `object`; never NULL */

    gr_buffer_desc buffer;   /* CREATE_BUFFER */
    gr_texture_desc texture; /* CREATE_TEXTURE and PRESENT; its defaults are filled in */
    gr_texture presented;    /* PRESENT */
    gr_stage stage;          /* CREATE_SHADER */
    const void *data;        /* WRITE_BUFFER, WRITE_TEXTURE (tightly packed) and CREATE_SHADER (the code) */
    uint32_t size;           /* bytes at `data` */
    uint32_t offset;         /* WRITE_BUFFER */
    gr_region region;        /* WRITE_TEXTURE */
    uint32_t sample;         /* WRITE_TEXTURE: 0 sets every sample, and N sets sample N alone */
    gr_blit_desc blit;
    gr_clear_desc clear;
    gr_draw_desc draw;
    gr_dispatch_desc dispatch;
    gr_polygons_desc polygons;
    gr_palette_desc palette;

    const char *scope; /* draws: the gr_scope_path that they were given in; never NULL */
    uint32_t left_out; /* draws and PRESENT: how many draws of the frame the capture's limits have left out so far */

    /* END: the program was killed or never destroyed its context, or the capture was cut. Steps after the last present
     * are part of a frame. */
    bool unfinished;
    bool cut; /* END: the capture reached its max_bytes */

    uint64_t reserved[8];
} gr_step;

static inline bool gr_step_is_draw(const gr_step *step) {
    return step->kind == GR_STEP_DRAW || step->kind == GR_STEP_DRAW_POLYGONS;
}

typedef struct gr_replay_info {
    uint32_t format_version, rules_version; /* of the writer */
    uint32_t first_frame;
    uint64_t reserved[2];
} gr_replay_info;

/* Every replay function leaves its message in the context, with the file and, for GR_ERR_CORRUPT, the byte offset.
 * The context must outlive the replay. */
GR_API gr_status gr_replay_open(gr_context *context, const char *path, gr_replay **replay);

/* Destroys the objects that the replay made, so one context can serve many. Accepts NULL. */
GR_API void gr_replay_close(gr_replay *replay);

GR_API gr_replay_info gr_replay_get_info(const gr_replay *replay);

/* Decodes the next step without running it. At the end it gives GR_STEP_END, again and again. */
GR_API gr_status gr_replay_next(gr_replay *replay, gr_step **step);

/* Runs the step that was last decoded. Any step may be left out, but later ones need the objects that it creates. */
GR_API gr_status gr_replay_run(gr_replay *replay);

/* Decodes and runs steps up to and including the next GR_STEP_PRESENT or GR_STEP_END, and gives that one. */
GR_API gr_status gr_replay_frame(gr_replay *replay, gr_step **step);

/* The shader of a GR_STEP_CREATE_SHADER as text, which lasts as long as the step. */
GR_API gr_status gr_replay_disassemble(gr_replay *replay, const char **text);

/* The descriptor of a live texture, with its defaults filled in. The label lasts until an object is created. */
GR_API gr_status gr_replay_texture(gr_replay *replay, gr_texture texture, gr_texture_desc *desc);

#endif
