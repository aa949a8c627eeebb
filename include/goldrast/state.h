/* The fixed-function state of a draw. All zeros draws both faces of solid triangles, with no test and no blending.
 * What differs between graphics APIs is a field here. */
#ifndef GOLDRAST_STATE_H
#define GOLDRAST_STATE_H

#include "base.h"

/* Clip space (-1, 1) lands on (x, y), the top left corner. A negative height turns the picture over.
 * Nothing is drawn outside the viewport. */
typedef struct gr_viewport {
    float x, y, width, height;  /* width 0: the whole target */
    float min_depth, max_depth; /* used only with `has_depth_range`; otherwise 0 and 1 */
    bool has_depth_range;
} gr_viewport;

typedef enum gr_cull { GR_CULL_NONE, GR_CULL_BACK, GR_CULL_FRONT } gr_cull;
typedef enum gr_fill_mode { GR_FILL_SOLID, GR_FILL_WIREFRAME, GR_FILL_POINTS } gr_fill_mode;

typedef struct gr_raster_state {
    gr_cull cull;
    gr_fill_mode fill_mode;
    float point_size;          /* pixels, if the shader gives none; 0: 1 */
    float line_width;          /* pixels; 0: 1 */
    uint32_t flat_mask;        /* varying locations that are flat whatever the shader says */
    uint32_t sprite_mask;      /* varying locations that become (s, t, 0, 1) across a point, from its top left */
    uint32_t wrap_mask[4];     /* varying slots that go the short way round a circle of length 1; bit `slot` */
    uint32_t disabled_samples; /* samples that are never covered */
    bool front_clockwise;      /* as seen in the picture; otherwise counter-clockwise faces the front */
    bool integer_centers;      /* pixel (0, 0) has its centre at (0, 0), not at (0.5, 0.5) */
    bool bottom_left_rule;     /* a bottom edge owns the samples on it, not a top edge */
    bool provoking_last;       /* flat varyings come from a primitive's last vertex, not its first */
    bool depth_minus_one;      /* clip-space z runs from -w, not from 0 */
    bool depth_clamp;          /* clamp to the depth range in place of near and far clipping */
    bool screen_space;         /* positions are pixels, depth and 1/w already; the viewport only bounds them */
    bool last_pixel;           /* a line also draws the pixel that it ends in */
    bool single_sample;        /* cover all samples of a pixel or none, as if it had one at its centre */
    bool alpha_to_coverage;
    uint64_t reserved[1];
} gr_raster_state;

typedef struct gr_depth_state {
    gr_compare compare; /* 0: neither test nor write */
    float bias;         /* added to the depth of triangles, as is */
    float bias_units;   /* the same, in the smallest steps of the depth format */
    float slope_bias;   /* times the larger change of depth per pixel in x or y */
    float bias_clamp;   /* bounds the sum of the three; 0: no bound */
    float min_bound, max_bound;
    bool test_bounds; /* drop samples whose stored depth is outside the bounds */
    bool write;
} gr_depth_state;

typedef enum gr_stencil_op {
    GR_STENCIL_KEEP,
    GR_STENCIL_ZERO,
    GR_STENCIL_REPLACE,
    GR_STENCIL_INCREMENT_CLAMP,
    GR_STENCIL_DECREMENT_CLAMP,
    GR_STENCIL_INVERT,
    GR_STENCIL_INCREMENT_WRAP,
    GR_STENCIL_DECREMENT_WRAP,
} gr_stencil_op;

typedef struct gr_stencil_face {
    gr_compare compare; /* reference OP stored; 0: neither test nor write */
    gr_stencil_op fail, depth_fail, pass;
    uint8_t reference;
    uint8_t ignored_bits; /* left out of the comparison */
    uint8_t kept_bits;    /* never written */
} gr_stencil_face;

/* Points and lines face the front. */
typedef struct gr_stencil_state {
    gr_stencil_face front, back;
} gr_stencil_state;

/* Tests the alpha of colour output 0. */
typedef struct gr_alpha_test {
    gr_compare compare; /* alpha OP reference */
    float reference;
    uint32_t bits; /* up to 16: round both to a UNORM of this width first; 0: compare the floats */
} gr_alpha_test;

typedef enum gr_blend_factor {
    GR_BLEND_ZERO,
    GR_BLEND_ONE,
    GR_BLEND_SRC_COLOR,
    GR_BLEND_INV_SRC_COLOR,
    GR_BLEND_SRC_ALPHA,
    GR_BLEND_INV_SRC_ALPHA,
    GR_BLEND_DST_COLOR,
    GR_BLEND_INV_DST_COLOR,
    GR_BLEND_DST_ALPHA,
    GR_BLEND_INV_DST_ALPHA,
    GR_BLEND_CONSTANT_COLOR,
    GR_BLEND_INV_CONSTANT_COLOR,
    GR_BLEND_CONSTANT_ALPHA,
    GR_BLEND_INV_CONSTANT_ALPHA,
    GR_BLEND_SRC_ALPHA_SATURATE,
    GR_BLEND_SRC1_COLOR, /* the second source is colour output 1 */
    GR_BLEND_INV_SRC1_COLOR,
    GR_BLEND_SRC1_ALPHA,
    GR_BLEND_INV_SRC1_ALPHA,
} gr_blend_factor;

typedef enum gr_blend_op {
    GR_BLEND_OFF, /* the source replaces the destination */
    GR_BLEND_ADD,
    GR_BLEND_SUBTRACT,
    GR_BLEND_REVERSE_SUBTRACT,
    GR_BLEND_MIN, /* MIN and MAX use no factors */
    GR_BLEND_MAX,
} gr_blend_op;

typedef struct gr_blend_equation {
    gr_blend_op op;
    gr_blend_factor source, destination;
} gr_blend_equation;

enum { GR_CHANNEL_R = 1, GR_CHANNEL_G = 2, GR_CHANNEL_B = 4, GR_CHANNEL_A = 8, GR_CHANNEL_ALL = 15 };

/* Values go on to GR_LOGIC_SET. The value less 1 is a set of cases that give a one, as in OpenGL: 1 both bits are set,
 * 2 only the source's, 4 only the destination's, 8 neither. */
typedef enum gr_logic_op {
    GR_LOGIC_OFF,
    GR_LOGIC_CLEAR,
    GR_LOGIC_AND,
    GR_LOGIC_XOR = 7,
    GR_LOGIC_OR,
    GR_LOGIC_INVERT = 11,
    GR_LOGIC_SET = 16,
} gr_logic_op;

/* Integer targets are never blended. */
typedef struct gr_blend_state {
    gr_blend_equation color, alpha;
    uint32_t kept_channels; /* GR_CHANNEL_ bits that are never written */
    gr_logic_op logic_op;   /* takes the place of blending */
} gr_blend_state;

#endif
