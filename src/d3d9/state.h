/* All the device state that a draw reads, as plain data. The COM objects validate and write it, keep alive what it
 * names and raise its dirty bits; pipeline.h reads it and lowers them. Any value is safe in any field. */
#ifndef GR_D3D9_STATE_H
#define GR_D3D9_STATE_H

#include <goldrast/draw.h>

#include <d3d9.h>

enum {
    GR_D3D9_RENDER_STATES = 256,
    GR_D3D9_STAGES = 8,
    GR_D3D9_STAGE_STATES = D3DTSS_CONSTANT + 1,
    GR_D3D9_PIXEL_SAMPLERS = 16,
    GR_D3D9_DISPLACEMENT_SAMPLER = 16, /* D3DDMAPSAMPLER; stored, never read */
    GR_D3D9_FIRST_VERTEX_SAMPLER = 17, /* D3DVERTEXTEXTURESAMPLER0 */
    GR_D3D9_VERTEX_SAMPLERS = 4,
    GR_D3D9_SAMPLERS = GR_D3D9_FIRST_VERTEX_SAMPLER + GR_D3D9_VERTEX_SAMPLERS,
    GR_D3D9_SAMPLER_STATES = D3DSAMP_DMAPOFFSET + 1,
    GR_D3D9_WORLDS = 256,
    GR_D3D9_LIGHTS = 8,
    GR_D3D9_CLIP_PLANES = GR_MAX_CLIP_PLANES,
    GR_D3D9_STREAMS = 16,
    GR_D3D9_TARGETS = 4,
    GR_D3D9_VERTEX_FLOATS = 8192, /* with software vertex processing */
    GR_D3D9_VERTEX_INTS = 2048,   /* likewise; the same for booleans */
    GR_D3D9_HARDWARE_VERTEX_FLOATS = 256,
    GR_D3D9_HARDWARE_VERTEX_INTS = 16,
    GR_D3D9_PIXEL_FLOATS = 224,
    GR_D3D9_PIXEL_INTS = 16,
    GR_D3D9_MAX_POINT_SIZE = 256,
};

/* Bits of gr_d3d9_state.dirty. Each names the fields whose change raises it. */
enum {
    GR_D3D9_DIRTY_TARGETS = 1 << 0,    /* targets, depth */
    GR_D3D9_DIRTY_VIEWPORT = 1 << 1,   /* viewport, scissor */
    GR_D3D9_DIRTY_WORLD = 1 << 2,      /* world */
    GR_D3D9_DIRTY_VIEW = 1 << 3,       /* view */
    GR_D3D9_DIRTY_PROJECTION = 1 << 4, /* projection */
    GR_D3D9_DIRTY_TEXTURE_MATRIX = 1 << 5,
    GR_D3D9_DIRTY_MATERIAL = 1 << 6,
    GR_D3D9_DIRTY_LIGHTS = 1 << 7, /* lights, light_count */
    GR_D3D9_DIRTY_CLIP_PLANES = 1 << 8,
    GR_D3D9_DIRTY_STAGES = 1 << 9,
    GR_D3D9_DIRTY_STREAMS = 1 << 10,
    GR_D3D9_DIRTY_LAYOUT = 1 << 11,
    GR_D3D9_DIRTY_SHADERS = 1 << 12, /* vertex_shader, pixel_shader, software_vertices */
    GR_D3D9_DIRTY_VERTEX_CONSTANTS = 1 << 13,
    GR_D3D9_DIRTY_PIXEL_CONSTANTS = 1 << 14,

    /* Groups of render states, which gr_d3d9_set_render_state raises. */
    GR_D3D9_DIRTY_RASTER = 1 << 15,
    GR_D3D9_DIRTY_DEPTH_STENCIL = 1 << 16,
    GR_D3D9_DIRTY_BLEND = 1 << 17,
    GR_D3D9_DIRTY_VERTEX_STATES = 1 << 18,
    GR_D3D9_DIRTY_PIXEL_STATES = 1 << 19,
    GR_D3D9_DIRTY_STATE_VALUES = 1 << 20, /* numbers that shaders read, but that choose no shader */

    GR_D3D9_DIRTY_ALL = (1 << 21) - 1,
};

/* A texture as a sampler sees it. All zeros is none. */
typedef struct gr_d3d9_bound_texture {
    gr_texture texture;
    D3DRESOURCETYPE type; /* D3DRTYPE_TEXTURE, D3DRTYPE_CUBETEXTURE or D3DRTYPE_VOLUMETEXTURE */
    D3DFORMAT format;
    uint32_t level_count;  /* of `texture` */
    uint32_t first_level;  /* SetLOD */
    gr_swizzle swizzle[4]; /* from the stored channels to Direct3D's, such as (R, R, R, ONE) for L8 */
    bool srgb;             /* the format honours D3DSAMP_SRGBTEXTURE */
    bool shadow;           /* a depth format that is compared when sampled, unlike INTZ, DF16 and DF24 */
    bool fetch4;           /* as gr_d3d9_uses_fetch4 found before the last draw */
} gr_d3d9_bound_texture;

/* A render target or depth-stencil surface. All zeros is none; the NULL format has a size but no texture. */
typedef struct gr_d3d9_bound_target {
    gr_attachment attachment;
    D3DFORMAT format;
    uint32_t width, height;
    D3DMULTISAMPLE_TYPE multisample;
    uint32_t quality;
    bool srgb;    /* the format honours D3DRS_SRGBWRITEENABLE */
    bool stencil; /* the format has stencil bits */
} gr_d3d9_bound_target;

static inline uint32_t gr_d3d9_sample_count(const gr_d3d9_bound_target *target) {
    if (target->multisample == D3DMULTISAMPLE_NONE) return 1;
    return target->multisample == D3DMULTISAMPLE_NONMASKABLE ? 2u << target->quality % 3 : target->multisample;
}

typedef struct gr_d3d9_bound_stream {
    gr_buffer buffer;
    uint32_t offset, stride;
    uint32_t frequency; /* as given to SetStreamSourceFreq; 1 by default */
} gr_d3d9_bound_stream;

/* A usage and its index in one byte. */
#define GR_D3D9_SEMANTIC(usage, index) ((uint8_t)((usage) << 4 | (index)))

/* A vertex declaration, parsed by gr_d3d9_layout_init. */
typedef struct gr_d3d9_layout {
    gr_vertex_attribute attributes[MAXD3DDECLLENGTH]; /* without their locations, which the vertex stage chooses */
    uint8_t attribute_of[256];                        /* by semantic: 1 + an index into `attributes`, or 0 */
    uint32_t stream_mask;                             /* the streams that it reads */
    bool transformed;                                 /* it has POSITIONT, which it lists as POSITION */
} gr_d3d9_layout;

/* Shaders made from bytecode. */
typedef struct gr_d3d9_bytecode gr_d3d9_bytecode;

typedef struct gr_d3d9_state {
    uint32_t dirty;          /* GR_D3D9_DIRTY_ bits */
    uint32_t dirty_samplers; /* bit N: samplers[N] or textures[N] changed */

    uint32_t render[GR_D3D9_RENDER_STATES];
    uint32_t stages[GR_D3D9_STAGES][GR_D3D9_STAGE_STATES];
    uint32_t samplers[GR_D3D9_SAMPLERS][GR_D3D9_SAMPLER_STATES];
    gr_d3d9_bound_texture textures[GR_D3D9_SAMPLERS];
    uint32_t hidden_point_size; /* D3DRS_POINTSIZE before one of AMD's codes was written over it */
    bool amd_alpha_to_coverage; /* the last such code for it turned it on */

    gr_d3d9_bound_target targets[GR_D3D9_TARGETS], depth;
    D3DVIEWPORT9 viewport;
    RECT scissor;
    float clip_planes[GR_D3D9_CLIP_PLANES][4];

    const gr_d3d9_layout *layout; /* NULL: none */
    gr_d3d9_bound_stream streams[GR_D3D9_STREAMS];
    gr_buffer indices;        /* this and the next two are read at each draw, so they have no dirty bit */
    gr_index_type index_type; /* GR_INDEX_U16 or GR_INDEX_U32 */
    gr_query query;           /* counts the samples of each draw; zero: none */

    D3DMATERIAL9 material;
    D3DLIGHT9 lights[GR_D3D9_LIGHTS]; /* those that are enabled, in the order they were */
    uint32_t light_count;
    D3DMATRIX view, projection, texture_matrices[GR_D3D9_STAGES], world[GR_D3D9_WORLDS];

    gr_d3d9_bytecode *vertex_shader, *pixel_shader; /* NULL: fixed function */
    bool software_vertices;
    float pixel_floats[GR_D3D9_PIXEL_FLOATS][4];
    int32_t pixel_ints[GR_D3D9_PIXEL_INTS][4];
    int32_t pixel_bools[GR_D3D9_PIXEL_INTS];
    float vertex_floats[GR_D3D9_VERTEX_FLOATS][4];
    int32_t vertex_ints[GR_D3D9_VERTEX_INTS][4];
    int32_t vertex_bools[GR_D3D9_VERTEX_INTS];
} gr_d3d9_state;

/* AMD's drivers take these values of D3DRS_POINTSIZE as commands. */
enum {
    GR_D3D9_CODE_RESOLVE_DEPTH = 0x7fa05000,
    GR_D3D9_CODE_COVERAGE_ON = MAKEFOURCC('A', '2', 'M', '1'),
    GR_D3D9_CODE_COVERAGE_OFF = MAKEFOURCC('A', '2', 'M', '0'),
};

/* The bits of the last D3DRS_POINTSIZE that was not a command. */
uint32_t gr_d3d9_point_size(const gr_d3d9_state *state);

/* Whether the sampler asks for AMD's FETCH4, and its texture can have it. */
bool gr_d3d9_uses_fetch4(const gr_d3d9_state *state, uint32_t sampler);

/* Stores a render state and raises its group if it changed. One past GR_D3D9_RENDER_STATES is ignored. */
void gr_d3d9_set_render_state(gr_d3d9_state *state, uint32_t which, uint32_t value);

/* `count` leaves out D3DDECL_END. Elements of an unknown type or stream, and repeats of a semantic, are skipped. */
void gr_d3d9_layout_init(gr_d3d9_layout *layout, const D3DVERTEXELEMENT9 *elements, uint32_t count);

#endif
