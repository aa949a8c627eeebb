/* From the handles and the caller's memory in a descriptor to a plan that can wait in the pass. */
#ifndef GR_RASTER_BIND_H
#define GR_RASTER_BIND_H

#include "raster/pass.h"

/* What a blend plan is made from. It has no padding, so it can be compared as bytes. */
typedef struct gr_blend_key {
    uint64_t pass; /* whose arena holds the plan */
    gr_blend_state state;
    uint32_t srgb;
    uint32_t constant[4];
} gr_blend_key;

/* The last plan made for a target, which the next draw often shares. */
typedef struct gr_last_blend {
    gr_blend_key key;
    const gr_blend_plan *plan;
} gr_last_blend;

typedef struct gr_cpu gr_cpu;

/* How another sink draws its own way on the CPU sink's objects, passes and threads. It also replaces the pass's
 * kernels. Each function fills in an `extra`, or sets `exhausted`. No draw of a variant is `in_order`. */
typedef struct gr_cpu_variant {
    void (*aim)(gr_cpu *cpu, const gr_framebuffer *framebuffer, gr_targets *targets);
    void (*bind_clear)(gr_cpu *cpu, gr_clear_plan *plan, const gr_clear_desc *desc);
    void (*bind_draw)(gr_cpu *cpu, gr_plan *plan, const gr_draw_desc *desc);
} gr_cpu_variant;

/* The state of the CPU sink. */
struct gr_cpu {
    gr_sink sink;
    gr_cpu_variant *variant; /* NULL: the reference */
    gr_isa isa;
    gr_cpu_objects objects;
    gr_pass pass;
    gr_framebuffer framebuffer; /* what the pass is aimed at; a width of 0 for nothing */
    gr_cpu_shader no_shader[2]; /* by gr_stage */
    bool exhausted;             /* an allocation for the plan in hand failed */
    gr_last_blend last_blends[GR_MAX_TARGETS];
};

const gr_cpu_shader *gr_bind_shader(gr_cpu *cpu, const gr_stage_desc *stage, gr_stage kind);

/* Textures that a command writes. Shaders read a copy of these, made before it starts. */
typedef struct gr_written {
    uint64_t ids[GR_ATTACHMENTS + GR_MAX_STORAGE_IMAGES];
    uint32_t count;
} gr_written;

/* `framebuffer` may be NULL. `stage` is the one that can have effects. */
gr_written gr_written_by(gr_cpu *cpu, const gr_framebuffer *framebuffer, const gr_stage_desc *stage, gr_stage kind);

/* Whether a stage reads any of them. */
bool gr_stage_reads(gr_cpu *cpu, const gr_stage_desc *stage, gr_stage kind, const gr_written *written);

/* These take memory from the pass's arena and mark the objects as in use. On failure they set `exhausted`. */
gr_bound_program gr_bind_stage(gr_cpu *cpu, const gr_stage_desc *stage, gr_stage kind, const gr_written *written);
/* `locations` are the varyings that are wanted, which without a vertex shader say what to fetch. */
void gr_bind_vertices(gr_cpu *cpu, gr_plan *plan, const gr_draw_desc *desc, uint32_t locations);
gr_plan *gr_bind_draw(gr_cpu *cpu, const gr_draw_desc *desc, const gr_written *written);
void *gr_bind_allocate(gr_cpu *cpu, size_t size);
/* The texture or, if the command writes it, a copy that lasts as long as the pass. NULL for no texture. */
const gr_cpu_object *gr_bind_texture(gr_cpu *cpu, gr_texture texture, const gr_written *written);

/* aim.c. After the first, the pass's targets are those of the framebuffer. After the second they include them, and it
 * returns the clear's own. */
void gr_cpu_aim(gr_cpu *cpu, const gr_framebuffer *framebuffer, bool in_order);
gr_targets gr_cpu_aim_clear(gr_cpu *cpu, const gr_framebuffer *framebuffer);
/* Draws what waits for a texture. */
void gr_cpu_settle(gr_cpu *cpu, gr_texture texture);

/* cpu_sink.c: gr_cpu_settle, and also draws what reads the texture. */
gr_status gr_cpu_make_writable(gr_cpu *cpu, gr_texture texture, gr_error *error);

/* bind_polygons.c. They give NULL or false if out of memory. */
const gr_polygon_plan *gr_bind_polygons(gr_cpu *cpu, const gr_polygons_desc *desc);
bool gr_queue_polygons(gr_pass *pass, const gr_polygon_plan *plan, const gr_polygons_desc *desc);

/* Fails, once, if `exhausted` is set. */
gr_status gr_cpu_check_memory(gr_cpu *cpu, gr_error *error);

/* run_now.c: the commands that run a shader at once, on the calling thread. */
gr_status gr_cpu_dispatch(gr_cpu *cpu, const gr_command *command, gr_error *error);
gr_status gr_cpu_shade_vertices(gr_cpu *cpu, const gr_command *command, gr_error *error);

#endif
