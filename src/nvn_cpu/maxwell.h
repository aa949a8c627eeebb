/* A Maxwell program: finding it in its container, and turning it into the shader IR. */
#ifndef GR_MAXWELL_H
#define GR_MAXWELL_H

#include <goldrast/ir.h>

enum {
    GR_MAXWELL_BANKS = 18,  /* c[N] is uniform block N */
    GR_MAXWELL_HEADER = 80, /* bytes in the shader program header (SPH) */
};

/* The two drivers lay out their constant banks differently. */
typedef enum gr_maxwell_driver { GR_MAXWELL_NVN, GR_MAXWELL_DEKO3D } gr_maxwell_driver;

/* It points into the container's memory. */
typedef struct gr_maxwell_source {
    gr_maxwell_driver driver;
    gr_stage stage;
    const uint8_t *header;    /* NULL for compute */
    const uint8_t *code;      /* from the first scheduling word; padding may follow the last instruction */
    const uint8_t *constants; /* c[1] */
    uint32_t code_size, constant_size;
    uint32_t local_bytes; /* of each invocation */
    uint32_t group_size[3], shared_bytes;
    uint32_t register_count;
    bool early_tests; /* depth and stencil are tested before a fragment shader runs */
} gr_maxwell_source;

/* How many bytes the control section has and its code section needs, from the first GR_MAXWELL_PEEK bytes of the
 * control section. That is NVN's control blob, or the start of a DKSH file. */
enum { GR_MAXWELL_PEEK = 24 };
gr_status gr_maxwell_control_size(const void *control, size_t *size, gr_error *error);
gr_status gr_maxwell_code_size(const void *control, size_t control_size, size_t *size, gr_error *error);

/* A DKSH file may hold several programs, and only a control section with one can be opened. The second of these makes a
 * copy of the control section describe program `index` alone. Both need a section of gr_maxwell_control_size. */
uint32_t gr_maxwell_program_count(const void *control);
void gr_maxwell_keep_program(void *control, uint32_t index);

/* Geometry and tessellation stages are refused by name. */
gr_status gr_maxwell_open(const void *control, size_t control_size, const void *code, size_t code_size,
                          gr_maxwell_source *source, gr_error *error);

/* Uniform block GR_MAXWELL_BANKS holds what the translation needs from a draw besides the banks. */
enum { GR_MAXWELL_WINDOWS = 32 };

/* A range of GPU addresses, and where it lies in storage buffer 0, which holds all the global memory of a stage. */
typedef struct gr_maxwell_window {
    uint32_t address_low, address_high;
    uint32_t size, offset; /* bytes; the offset and the address are equal modulo 16 */
} gr_maxwell_window;

/* What TXQ must know of a texture, and the core's copy of it does not tell. */
typedef struct gr_maxwell_facts {
    uint32_t buffer_texels; /* 0 unless it is a buffer texture */
    uint32_t is_1d_array;
    uint32_t samples; /* 0: one */
} gr_maxwell_facts;

/* The size of an image, for the accesses that clamp or trap. A buffer is one row. */
typedef struct gr_maxwell_extent {
    uint32_t size[3], row_bytes;
} gr_maxwell_extent;

typedef struct gr_maxwell_table {
    uint32_t window_count;
    gr_maxwell_window windows[GR_MAXWELL_WINDOWS]; /* by rising address, and none overlaps another */
    /* The handle that is bound to each slot, for the slots that are chosen at run time; all ones for none. */
    uint32_t texture_handles[GR_MAX_TEXTURES], image_handles[GR_MAX_STORAGE_IMAGES];
    /* Coordinates are multiplied by these in the slots of `rectangle_mask`. */
    float texture_scales[GR_MAX_TEXTURES][2];
    gr_maxwell_facts texture_facts[GR_MAX_TEXTURES];
    gr_maxwell_extent image_extents[GR_MAX_STORAGE_IMAGES];
} gr_maxwell_table;

/* The draw state that a translation depends on. */
typedef struct gr_maxwell_key {
    uint32_t rectangle_mask; /* slots whose coordinates count texels */
    uint32_t multisampled;   /* the target is, so PIXLD is refused and a sample mask counts */
} gr_maxwell_key;

typedef struct gr_maxwell_word {
    uint16_t bank, word;
} gr_maxwell_word;

/* What an instruction takes a texture to be. One dimension is a texture of one row; a buffer texture is cut into rows
 * of GR_MAX_SIZE texels. */
typedef enum gr_maxwell_shape {
    GR_MAXWELL_ANY, /* a query of its size */
    GR_MAXWELL_1D,
    GR_MAXWELL_1D_ARRAY,
    GR_MAXWELL_2D,
    GR_MAXWELL_2D_ARRAY,
    GR_MAXWELL_3D,
    GR_MAXWELL_CUBE,
    GR_MAXWELL_CUBE_ARRAY,
} gr_maxwell_shape;

/* What to bind to one slot of the IR. A handle has its texture in bits 0 to 19 and its sampler in bits 20 to 31. */
typedef struct gr_maxwell_binding {
    /* The handle is `fixed` ORed with these words. If `chosen`, it is number `choice` of the distinct valid handles of
     * that shape from `words[0]` on, and gr_maxwell_table is to list it. */
    gr_maxwell_word words[2];
    uint32_t word_count, fixed;
    bool chosen;
    uint32_t choice;
    gr_maxwell_shape shape;
    bool filtered; /* it needs a sampler */
    bool shadow;   /* the sampler's comparison applies only if so */
    bool written;  /* an image */
} gr_maxwell_binding;

typedef struct gr_maxwell_needs {
    uint32_t bank_bytes[GR_MAXWELL_BANKS]; /* how far each is read: 0 if never, and 65,536 if it is indexed */
    gr_maxwell_binding textures[GR_MAX_TEXTURES], images[GR_MAX_STORAGE_IMAGES];
    uint32_t texture_count, image_count;
    bool reads_global, writes_global;
    uint32_t clip_mask;   /* the clip distances that a vertex shader writes */
    uint32_t sprite_mask; /* for gr_raster_state: the location from which a fragment shader reads gl_PointCoord */
} gr_maxwell_needs;

/* The caller destroys `*ir`. A message about an instruction has its offset and its bits. The slots of `needs` do not
 * depend on `key`. */
gr_status gr_maxwell_translate(const gr_maxwell_source *source, const gr_maxwell_key *key, gr_ir **ir,
                               gr_maxwell_needs *needs, gr_error *error);

#endif
