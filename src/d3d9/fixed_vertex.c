#include "d3d9/fixed_vertex.h"

#include "base/util.h"
#include "d3d9/effects.h"
#include "d3d9/fixed_lighting.h"

/* D3DTSS_TCI_ flags, shifted down. */
enum { GENERATE_NOTHING, GENERATE_NORMAL, GENERATE_POSITION, GENERATE_REFLECTION, GENERATE_SPHERE };

typedef struct output_key {
    uint8_t semantic, components; /* as the pixel stage lists them */
    uint8_t source, size;         /* the attribute behind it, and how many components that has; 0: it is missing */
    uint8_t generator;
    uint8_t transformed_size; /* how many components the texture matrix gives; 0: it is not used */
    uint8_t divisor;          /* 1 + the component that is copied to w for projection, or 0 */
    bool in_range;            /* the attribute's type holds it to [0, 1] */
} output_key;

/* Bytes alone, so there is no padding. It ends after `output_count` outputs. */
typedef struct vertex_key {
    bool transformed;
    uint8_t position_size, normal_size, weight_size;
    bool tweened, tweened_normal;
    uint8_t matrix_count; /* of vertex blending, or 0 */
    bool indexed, color_indices;
    bool normalize, local_viewer;
    uint8_t fog_mode; /* D3DFOGMODE */
    bool range_fog;
    bool points, sized_points, scaled_points;
    uint8_t clip_mask;
    gr_d3d9_lighting_key lighting;
    uint8_t output_count;
    output_key outputs[GR_D3D9_LOCATIONS];
} vertex_key;

/* The fields after `key` are made when first asked for; until then they are 0. */
typedef struct vertex {
    gr_d3d9_emitter *e;
    const vertex_key *key;
    gr_d3d9_surface_point point;
    gr_value lit[2][3]; /* diffuse and specular */
} vertex;

/* Missing components are (0, 0, 0, 1). */
static gr_value attribute(gr_d3d9_emitter *e, uint32_t semantic, uint32_t size, uint32_t c) {
    if (c < size) return gr_d3d9_emit_attribute(e, semantic, c);
    return c == 3 ? e->one : e->zero;
}

/* A position or normal in model space. Tweening moves it toward the attribute with the next usage index. */
static void model_vector(gr_d3d9_emitter *e, uint32_t semantic, uint32_t size, bool tweened, gr_value out[4]) {
    for (uint32_t c = 0; c < 4; c++) out[c] = attribute(e, semantic, size, c);
    for (uint32_t c = 0; c < 3 && tweened; c++) {
        gr_value target = gr_d3d9_emit_attribute(e, semantic + 1, c);
        out[c] = gr_d3d9_emit_lerp(e, out[c], target, GR_D3D9_VERTEX_VALUE(e, tween, 0));
    }
}

/* Where a square matrix lies. */
typedef struct matrix_place {
    gr_d3d9_uniform_block block;
    size_t offset;
    uint32_t size;
    gr_value index; /* further words to skip, if any */
} matrix_place;

static gr_value times_column(gr_d3d9_emitter *e, const gr_value *vector, matrix_place matrix, uint32_t j) {
    gr_value column[4];
    for (uint32_t i = 0; i < matrix.size; i++) {
        uint32_t word = i * matrix.size + j;
        column[i] = matrix.index
                        ? gr_ir_uniform_at(e->ir, matrix.block, (uint32_t)matrix.offset / 4 + word, matrix.index)
                        : gr_d3d9_emit_uniform(e, matrix.block, matrix.offset, word);
    }
    return gr_d3d9_emit_dot(e, vector, column, matrix.size);
}

/* Indices that are declared as a colour still count in the order of their bytes. */
static gr_value palette_index(const vertex *v, uint32_t n) {
    gr_d3d9_emitter *e = v->e;
    gr_value index = gr_d3d9_emit_attribute(e, GR_D3D9_INDICES, v->key->color_indices && n < 3 ? 2 - n : n);
    if (v->key->color_indices)
        index = gr_ir_op1(e->ir, GR_OP_ROUND, gr_d3d9_emit_mul(e, index, gr_ir_float(e->ir, 255)));
    index = gr_ir_op1(e->ir, GR_OP_F2U, index);
    index = gr_ir_op2(e->ir, GR_OP_UMIN, index, gr_ir_bits(e->ir, GR_D3D9_WORLDS - 1));
    e->needs.uniform_sizes[GR_D3D9_BLOCK_PALETTE] = sizeof(gr_d3d9_matrix_palette);
    return gr_ir_op2(e->ir, GR_OP_IMUL, index, gr_ir_bits(e->ir, sizeof(gr_d3d9_to_camera) / 4));
}

/* Takes a vector of `size` components to camera space by the matrix at `field` of each gr_d3d9_to_camera in use.
 * The last matrix has the weight that the others leave. */
static void to_camera(const vertex *v, const gr_value *model, size_t field, uint32_t size, gr_value *out) {
    gr_d3d9_emitter *e = v->e;
    const vertex_key *key = v->key;
    if (key->matrix_count == 0) {
        matrix_place matrix = {GR_D3D9_BLOCK_TRANSFORM, offsetof(gr_d3d9_transform, to_camera) + field, size, 0};
        for (uint32_t j = 0; j < size; j++) out[j] = times_column(e, model, matrix, j);
        return;
    }
    gr_value rest = e->one;
    for (uint32_t j = 0; j < size; j++) out[j] = e->zero;
    for (uint32_t n = 0; n < key->matrix_count; n++) {
        matrix_place matrix = {GR_D3D9_BLOCK_PALETTE, offsetof(gr_d3d9_matrix_palette, entries) + field, size, 0};
        if (key->indexed) {
            matrix.index = palette_index(v, n);
        } else {
            matrix.offset += n * sizeof(gr_d3d9_to_camera);
        }
        gr_value weight = n + 1 < key->matrix_count ? attribute(e, GR_D3D9_WEIGHTS, key->weight_size, n) : rest;
        rest = gr_d3d9_emit_sub(e, rest, weight);
        for (uint32_t j = 0; j < size; j++)
            out[j] = gr_d3d9_emit_fma(e, weight, times_column(e, model, matrix, j), out[j]);
    }
}

static const gr_value *camera_position(vertex *v) {
    if (!v->point.position[0]) {
        gr_value model[4];
        model_vector(v->e, GR_D3D9_POSITION, v->key->position_size, v->key->tweened, model);
        to_camera(v, model, offsetof(gr_d3d9_to_camera, position), 4, v->point.position);
    }
    return v->point.position;
}

static const gr_value *camera_normal(vertex *v) {
    if (!v->point.normal[0]) {
        gr_value model[4];
        model_vector(v->e, GR_D3D9_NORMAL, v->key->normal_size, v->key->tweened_normal, model);
        to_camera(v, model, offsetof(gr_d3d9_to_camera, normal), 3, v->point.normal);
        if (v->key->normalize) gr_d3d9_emit_normalize(v->e, v->point.normal);
    }
    return v->point.normal;
}

static const gr_value *to_eye(vertex *v) {
    gr_d3d9_emitter *e = v->e;
    gr_value *direction = v->point.to_eye;
    if (direction[0]) return direction;
    if (v->key->local_viewer) {
        for (int c = 0; c < 3; c++) direction[c] = gr_ir_op1(e->ir, GR_OP_NEG, camera_position(v)[c]);
        gr_d3d9_emit_normalize(e, direction);
    } else {
        direction[0] = direction[1] = e->zero;
        direction[2] = gr_ir_float(e->ir, -1);
    }
    return direction;
}

static gr_value camera_distance(vertex *v) {
    const gr_value *position = camera_position(v);
    return gr_ir_op1(v->e->ir, GR_OP_SQRT, gr_d3d9_emit_dot(v->e, position, position, 3));
}

/* Without blending, one matrix does it all, so that passes with and without lighting have the same depth. */
static void emit_position(vertex *v) {
    gr_d3d9_emitter *e = v->e;
    gr_value model[4], out[4];
    model_vector(e, GR_D3D9_POSITION, v->key->position_size, v->key->tweened, model);
    if (v->key->transformed) {
        memcpy(out, model, sizeof out);
        out[3] = gr_ir_op3(e->ir, GR_OP_SELECT, gr_ir_op2(e->ir, GR_OP_EQ, model[3], e->zero), e->one, model[3]);
    } else if (v->key->matrix_count == 0) {
        matrix_place matrix = {GR_D3D9_BLOCK_TRANSFORM, offsetof(gr_d3d9_transform, to_clip), 4, 0};
        for (uint32_t j = 0; j < 4; j++) out[j] = times_column(e, model, matrix, j);
    } else {
        matrix_place matrix = {GR_D3D9_BLOCK_PALETTE, offsetof(gr_d3d9_matrix_palette, projection), 4, 0};
        for (uint32_t j = 0; j < 4; j++) out[j] = times_column(e, camera_position(v), matrix, j);
    }
    for (uint32_t j = 0; j < 4; j++) gr_ir_output(e->ir, GR_SLOT_POSITION + j, out[j]);
}

static void emit_clip_distances(vertex *v) {
    GR_EACH_BIT(n, v->key->clip_mask) {
        gr_value plane[4];
        for (uint32_t c = 0; c < 4; c++) plane[c] = gr_d3d9_emit_uniform(v->e, GR_D3D9_BLOCK_CLIP_PLANES, 0, 4 * n + c);
        gr_ir_output(v->e->ir, GR_SLOT_CLIP_DISTANCE + n, gr_d3d9_emit_dot(v->e, camera_position(v), plane, 4));
    }
}

static gr_value lit_color(vertex *v, bool specular, uint32_t c) {
    const gr_d3d9_lighting_key *lighting = &v->key->lighting;
    if (c == 3) {
        gr_d3d9_material_color color = specular ? GR_D3D9_MATERIAL_SPECULAR : GR_D3D9_MATERIAL_DIFFUSE;
        return gr_d3d9_emit_saturate(v->e, gr_d3d9_emit_material(v->e, lighting, color, 3));
    }
    if (!v->lit[0][0]) {
        camera_position(v);
        camera_normal(v);
        to_eye(v);
        gr_d3d9_emit_lighting(v->e, lighting, &v->point, v->lit[0], v->lit[1]);
    }
    return v->lit[specular][c];
}

/* Unlit, a missing diffuse colour is white and a missing specular colour is zero. */
static gr_value color(vertex *v, const output_key *output, uint32_t c) {
    bool specular = output->semantic == GR_D3D9_SPECULAR;
    if (specular ? v->key->lighting.specular : v->key->lighting.enabled) return lit_color(v, specular, c);
    if (output->size == 0) return specular ? v->e->zero : v->e->one;
    gr_value value = attribute(v->e, output->source, output->size, c);
    return output->in_range ? value : gr_d3d9_emit_saturate(v->e, value);
}

/* With no mode the factor is the specular alpha, and a vertex that has no specular colour has no fog. */
static gr_value fog(vertex *v, const output_key *output) {
    gr_d3d9_emitter *e = v->e;
    if (v->key->fog_mode == D3DFOG_NONE) return gr_d3d9_emit_saturate(e, attribute(e, output->source, output->size, 3));
    gr_value distance = v->key->range_fog ? camera_distance(v) : gr_ir_op1(e->ir, GR_OP_ABS, camera_position(v)[2]);
    return gr_d3d9_emit_vertex_fog(e, v->key->fog_mode, distance);
}

static void reflection(vertex *v, gr_value out[3]) {
    gr_d3d9_emitter *e = v->e;
    const gr_value *normal = camera_normal(v), *eye = to_eye(v);
    gr_value cosine = gr_d3d9_emit_dot(e, normal, eye, 3), twice = gr_d3d9_emit_add(e, cosine, cosine);
    for (int c = 0; c < 3; c++) out[c] = gr_d3d9_emit_sub(e, gr_d3d9_emit_mul(e, twice, normal[c]), eye[c]);
}

static void sphere_map(vertex *v, gr_value out[2]) {
    gr_d3d9_emitter *e = v->e;
    gr_value direction[3], half = gr_ir_float(e->ir, 0.5f);
    reflection(v, direction);
    direction[2] = gr_d3d9_emit_sub(e, direction[2], e->one);
    gr_d3d9_emit_normalize(e, direction);
    for (int c = 0; c < 2; c++) out[c] = gr_d3d9_emit_fma(e, direction[c], half, half);
}

/* A texture matrix sees a 1 just after the components that are given, so that a 3x3 matrix can move 2D coordinates.
 * Everything else that is missing is 0. */
static void coordinates(vertex *v, const output_key *output, gr_value out[4]) {
    gr_d3d9_emitter *e = v->e;
    gr_value in[4] = {e->zero, e->zero, e->zero, e->zero};
    switch (output->generator) {
    case GENERATE_NORMAL: memcpy(in, camera_normal(v), 3 * sizeof *in); break;
    case GENERATE_POSITION: memcpy(in, camera_position(v), 3 * sizeof *in); break;
    case GENERATE_REFLECTION: reflection(v, in); break;
    case GENERATE_SPHERE: sphere_map(v, in); break;
    default:
        for (uint32_t c = 0; c < output->size; c++) in[c] = gr_d3d9_emit_attribute(e, output->source, c);
    }
    uint32_t size = output->size;
    memcpy(out, in, sizeof in);
    if (output->transformed_size) {
        if (size > 0 && size < 4) in[size] = e->one;
        size = output->transformed_size;
        size_t offset = gr_d3d9_index_of(output->semantic) * sizeof(D3DMATRIX);
        matrix_place matrix = {GR_D3D9_BLOCK_TEXTURE_MATRICES, offset, 4, 0};
        for (uint32_t j = 0; j < 4; j++) out[j] = j < size ? times_column(e, in, matrix, j) : e->zero;
    }
    if (output->divisor) out[3] = output->divisor <= size ? out[output->divisor - 1] : e->one;
}

static void emit_output(vertex *v, const output_key *output, uint32_t location) {
    gr_value values[4] = {0};
    switch (output->semantic) {
    case GR_D3D9_DIFFUSE:
    case GR_D3D9_SPECULAR:
        GR_EACH_BIT(c, output->components) values[c] = color(v, output, c);
        break;
    case GR_D3D9_FOG_FACTOR: values[0] = fog(v, output); break;
    case GR_D3D9_SCREEN_Z: values[0] = attribute(v->e, GR_D3D9_POSITION, v->key->position_size, 2); break;
    default: coordinates(v, output, values); break;
    }
    GR_EACH_BIT(c, output->components) gr_ir_output(v->e->ir, 4 * location + c, values[c]);
}

static void emit_vertex(gr_d3d9_emitter *e, const void *bytes) {
    const vertex_key *key = bytes;
    vertex v = {.e = e, .key = key};
    emit_position(&v);
    emit_clip_distances(&v);
    for (uint32_t i = 0; i < key->output_count; i++) emit_output(&v, &key->outputs[i], i);
    if (key->points) {
        gr_value size = key->sized_points ? gr_d3d9_emit_attribute(e, GR_D3D9_POINT_SIZE, 0) : 0;
        gr_d3d9_emit_point_size(e, size, key->scaled_points ? camera_distance(&v) : 0);
    }
}

static uint8_t size_of(const gr_d3d9_layout *layout, uint32_t semantic) {
    const gr_vertex_attribute *found = gr_d3d9_find_attribute(layout, semantic);
    return found ? (uint8_t)found->components : 0;
}

/* D3DTTFF_COUNT1, like a count that is not valid, turns the matrix off. Projection then divides by the last
 * component that the vertex has. */
static void choose_coordinates(output_key *output, const gr_d3d9_state *state, uint32_t stage) {
    uint32_t flags = state->stages[stage][D3DTSS_TEXTURETRANSFORMFLAGS];
    uint32_t count = flags & ~(uint32_t)D3DTTFF_PROJECTED;
    bool counted = count >= D3DTTFF_COUNT2 && count <= D3DTTFF_COUNT4;
    output->source = (uint8_t)(GR_D3D9_TEXCOORD + gr_d3d9_coordinate_set(state, stage));
    output->size = size_of(state->layout, output->source);
    if (!state->layout->transformed) {
        uint32_t generator = state->stages[stage][D3DTSS_TEXCOORDINDEX] >> 16;
        if (generator != GENERATE_NOTHING && generator <= GENERATE_SPHERE) {
            output->generator = (uint8_t)generator;
            output->size = generator == GENERATE_SPHERE ? 2 : 3;
        }
        if (counted) output->transformed_size = (uint8_t)count;
    }
    if (flags & D3DTTFF_PROJECTED) output->divisor = (uint8_t)(counted ? count : gr_max_u32(output->size, 1));
}

static output_key choose_output(const gr_d3d9_state *state, uint8_t semantic, uint8_t components) {
    output_key output = {.semantic = semantic, .components = components};
    if (gr_d3d9_usage_of(semantic) == D3DDECLUSAGE_TEXCOORD && gr_d3d9_index_of(semantic) < GR_D3D9_STAGES) {
        choose_coordinates(&output, state, gr_d3d9_index_of(semantic));
        return output;
    }
    output.source = semantic == GR_D3D9_FOG_FACTOR ? GR_D3D9_SPECULAR : semantic;
    const gr_vertex_attribute *found = gr_d3d9_find_attribute(state->layout, output.source);
    if (found) {
        output.size = (uint8_t)found->components;
        output.in_range = found->type == GR_ATTRIBUTE_U8 && found->read == GR_READ_NORMALIZED;
    }
    return output;
}

/* Blending that lacks its attributes is off. */
static void choose_blending(vertex_key *key, const gr_d3d9_state *state) {
    const gr_d3d9_layout *layout = state->layout;
    uint32_t mode = state->render[D3DRS_VERTEXBLEND];
    if (mode == D3DVBF_DISABLE) return;
    if (mode == D3DVBF_TWEENING) {
        key->tweened = size_of(layout, GR_D3D9_POSITION + 1) > 0;
        key->tweened_normal = size_of(layout, GR_D3D9_NORMAL + 1) > 0;
        return;
    }
    key->weight_size = size_of(layout, GR_D3D9_WEIGHTS);
    if (mode == D3DVBF_0WEIGHTS) key->matrix_count = 1;
    if (mode <= D3DVBF_3WEIGHTS && key->weight_size > 0) key->matrix_count = (uint8_t)(mode + 1);
    const gr_vertex_attribute *indices = gr_d3d9_find_attribute(layout, GR_D3D9_INDICES);
    key->indexed = indices && state->render[D3DRS_INDEXEDVERTEXBLENDENABLE];
    key->color_indices = key->indexed && indices->bgra;
}

static void choose_transform(vertex_key *key, const gr_d3d9_state *state) {
    const uint32_t *render = state->render;
    key->normal_size = size_of(state->layout, GR_D3D9_NORMAL);
    key->normalize = render[D3DRS_NORMALIZENORMALS];
    key->local_viewer = render[D3DRS_LOCALVIEWER];
    key->fog_mode = gr_d3d9_fog_mode(render[D3DRS_FOGVERTEXMODE]);
    key->range_fog = render[D3DRS_RANGEFOGENABLE];
    key->scaled_points = key->points && render[D3DRS_POINTSCALEENABLE];
    key->lighting = gr_d3d9_choose_lighting(state);
    choose_blending(key, state);
}

gr_status gr_d3d9_fixed_vertex(gr_d3d9_shader_cache *cache, const gr_d3d9_state *state, const gr_d3d9_linkage *outputs,
                               uint32_t clip_mask, bool points, const gr_d3d9_variant **variant, gr_error *error) {
    static const gr_d3d9_recipe recipe = {GR_STAGE_VERTEX, "fixed-function vertex stage", emit_vertex};
    vertex_key key = {
        .transformed = state->layout->transformed,
        .position_size = size_of(state->layout, GR_D3D9_POSITION),
        .points = points,
        .sized_points = points && size_of(state->layout, GR_D3D9_POINT_SIZE) > 0,
        .clip_mask = (uint8_t)clip_mask,
        .output_count = outputs->count,
    };
    if (!key.transformed) choose_transform(&key, state);
    for (uint32_t i = 0; i < outputs->count; i++)
        key.outputs[i] = choose_output(state, outputs->semantics[i], outputs->components[i]);
    size_t size = offsetof(vertex_key, outputs) + outputs->count * sizeof(output_key);
    return gr_d3d9_cache_get(cache, &recipe, &key, size, variant, error);
}
