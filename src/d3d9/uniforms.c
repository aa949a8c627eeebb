#include "d3d9/uniforms.h"

#include "base/util.h"
#include "d3d9/bytecode.h"

enum {
    STALE_VERTEX_VALUES = 1,
    STALE_PIXEL_VALUES = 2,
    STALE_STAGE_VALUES = 4,
    STALE_POSITION = 8,
    STALE_NORMAL = 16,
    STALE_MATERIAL = 32,
    STALE_LIGHTS = 64,
    STALE_CLIP_PLANES = 128,
    STALE_PALETTE = 256,
};

void gr_d3d9_uniforms_invalidate(gr_d3d9_uniforms *uniforms, uint32_t dirty) {
    uint32_t stale = 0;
    if (dirty & GR_D3D9_DIRTY_STATE_VALUES) stale |= STALE_VERTEX_VALUES | STALE_PIXEL_VALUES;
    if (dirty & GR_D3D9_DIRTY_VIEWPORT) stale |= STALE_VERTEX_VALUES;
    if (dirty & GR_D3D9_DIRTY_STAGES) stale |= STALE_STAGE_VALUES;
    if (dirty & GR_D3D9_DIRTY_WORLD) stale |= STALE_POSITION | STALE_NORMAL | STALE_PALETTE;
    if (dirty & GR_D3D9_DIRTY_PROJECTION) stale |= STALE_POSITION | STALE_PALETTE;
    if (dirty & GR_D3D9_DIRTY_MATERIAL) stale |= STALE_MATERIAL;
    if (dirty & GR_D3D9_DIRTY_LIGHTS) stale |= STALE_LIGHTS;
    if (dirty & GR_D3D9_DIRTY_CLIP_PLANES) stale |= STALE_CLIP_PLANES;
    if (dirty & GR_D3D9_DIRTY_VIEW) {
        stale |= STALE_POSITION | STALE_NORMAL | STALE_PALETTE | STALE_LIGHTS | STALE_CLIP_PLANES;
        uniforms->palette_count = 0;
    }
    if (dirty & (GR_D3D9_DIRTY_VERTEX_CONSTANTS | GR_D3D9_DIRTY_SHADERS)) uniforms->floats_size = 0;
    uniforms->stale |= stale;
}

/* Whether `part` has to be computed now; if so it no longer counts as stale. */
static bool due(gr_d3d9_uniforms *uniforms, uint32_t part, bool read) {
    if (!read || !(uniforms->stale & part)) return false;
    uniforms->stale &= ~part;
    return true;
}

static gr_d3d9_matrix load(const D3DMATRIX *source) {
    gr_d3d9_matrix matrix;
    memcpy(&matrix, source, sizeof matrix);
    return matrix;
}

static gr_d3d9_matrix multiply(const gr_d3d9_matrix *a, const D3DMATRIX *second) {
    gr_d3d9_matrix b = load(second), out;
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            out.m[i][j] =
                a->m[i][0] * b.m[0][j] + a->m[i][1] * b.m[1][j] + a->m[i][2] * b.m[2][j] + a->m[i][3] * b.m[3][j];
    return out;
}

/* By cofactors in double. A singular matrix stands for its own inverse, which gives the lighting seen on Windows. */
static gr_d3d9_matrix invert(const gr_d3d9_matrix *matrix) {
    static const uint8_t others[4][3] = {{1, 2, 3}, {0, 2, 3}, {0, 1, 3}, {0, 1, 2}};
    double m[4][4], cofactors[4][4];
    GR_UNROLL
    for (int n = 0; n < 16; n++) m[n / 4][n % 4] = (double)matrix->m[n / 4][n % 4];
    GR_UNROLL
    for (int n = 0; n < 16; n++) {
        int i = n / 4, j = n % 4, x = others[j][0], y = others[j][1], z = others[j][2];
        /* Expanding along the row that is paired with row i lets cofactors share their 2x2 minors. */
        const double *a = m[i ^ 1], *b = m[i < 2 ? 2 : 0], *c = m[i < 2 ? 3 : 1];
        double minor = a[x] * (b[y] * c[z] - b[z] * c[y]) - a[y] * (b[x] * c[z] - b[z] * c[x]) +
                       a[z] * (b[x] * c[y] - b[y] * c[x]);
        cofactors[i][j] = (i + j) % 2 ? -minor : minor;
    }
    double determinant = 0;
    for (int j = 0; j < 4; j++) determinant += m[0][j] * cofactors[0][j];
    if (determinant == 0) return *matrix;

    double scale = 1 / determinant;
    gr_d3d9_matrix inverse;
    GR_UNROLL
    for (int n = 0; n < 16; n++) inverse.m[n / 4][n % 4] = (float)(cofactors[n % 4][n / 4] * scale);
    return inverse;
}

static void compute_position(gr_d3d9_to_camera *to_camera, const D3DMATRIX *world, const D3DMATRIX *view) {
    gr_d3d9_matrix first = load(world);
    to_camera->position = multiply(&first, view);
}

/* The whole 4x4 matrix is inverted, which shows when it is not affine. */
static void compute_normal(gr_d3d9_to_camera *to_camera) {
    gr_d3d9_matrix inverse = invert(&to_camera->position);
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) to_camera->normal[i][j] = inverse.m[j][i];
}

/* An indexed draw can reach all 256 entries, of which a program changes few. */
static void compute_palette(gr_d3d9_uniforms *uniforms, const gr_d3d9_state *state, uint32_t count) {
    uniforms->palette.projection = load(&state->projection);
    for (uint32_t i = 0; i < count; i++) {
        const void *now = &state->world[i], *before = &uniforms->palette_sources[i];
        if (i < uniforms->palette_count && !memcmp(now, before, sizeof(D3DMATRIX))) continue;
        uniforms->palette_sources[i] = state->world[i];
        compute_position(&uniforms->palette.entries[i], &state->world[i], &state->view);
        compute_normal(&uniforms->palette.entries[i]);
    }
    uniforms->palette_count = gr_max_u32(uniforms->palette_count, count);
}

static void compute_clip_planes(float planes[GR_D3D9_CLIP_PLANES][4], const gr_d3d9_state *state) {
    gr_d3d9_matrix view = load(&state->view), inverse = invert(&view);
    for (int n = 0; n < GR_D3D9_CLIP_PLANES; n++) {
        const float *p = state->clip_planes[n];
        for (int i = 0; i < 4; i++)
            planes[n][i] =
                inverse.m[i][0] * p[0] + inverse.m[i][1] * p[1] + inverse.m[i][2] * p[2] + inverse.m[i][3] * p[3];
    }
}

/* The cosine of half an apex angle, which is first held to [0, 2 pi]. Taylor's series, to the term in x ^ 24. */
static float cone_cosine(float apex) {
    double x = (double)gr_clamp_float(apex, 0.0f, 6.2831855f) / 2, sum = 1;
    for (int n = 24; n > 0; n -= 2) sum = 1 - sum * x * x / (n * (n - 1));
    return (float)sum;
}

static void rotate(float out[3], D3DVECTOR v, const gr_d3d9_matrix *matrix) {
    for (int j = 0; j < 3; j++) out[j] = v.x * matrix->m[0][j] + v.y * matrix->m[1][j] + v.z * matrix->m[2][j];
}

static void compute_light(gr_d3d9_light_values *out, const D3DLIGHT9 *light, const gr_d3d9_matrix *view) {
    *out = (gr_d3d9_light_values){
        .diffuse = {light->Diffuse.r, light->Diffuse.g, light->Diffuse.b},
        .specular = {light->Specular.r, light->Specular.g, light->Specular.b},
        .ambient = {light->Ambient.r, light->Ambient.g, light->Ambient.b},
        .range = light->Range,
        .attenuation = {light->Attenuation0, light->Attenuation1, light->Attenuation2},
        .falloff = light->Falloff,
    };
    float direction[3];
    rotate(direction, light->Direction, view);
    rotate(out->position, light->Position, view);
    float length =
        __builtin_sqrtf(direction[0] * direction[0] + direction[1] * direction[1] + direction[2] * direction[2]);
    for (int j = 0; j < 3; j++) {
        out->toward[j] = length > 0 ? -direction[j] / length : 0;
        out->position[j] += view->m[3][j];
    }
    if (light->Type != D3DLIGHT_SPOT) return;
    out->cone_edge = cone_cosine(light->Phi);
    float width = cone_cosine(light->Theta) - out->cone_edge;
    out->cone_scale = width > 0 ? 1 / width : __builtin_inff();
}

static void compute_lights(gr_d3d9_lighting *lighting, const gr_d3d9_state *state) {
    gr_d3d9_matrix view = load(&state->view);
    float ambient[4];
    gr_d3d9_unpack_color(state->render[D3DRS_AMBIENT], ambient);
    for (uint32_t i = 0; i < gr_min_u32(state->light_count, GR_D3D9_LIGHTS); i++) {
        compute_light(&lighting->lights[i], &state->lights[i], &view);
        if (state->lights[i].Type != D3DLIGHT_DIRECTIONAL) continue;
        for (int c = 0; c < 3; c++) ambient[c] += lighting->lights[i].ambient[c];
    }
    memcpy(lighting->ambient, ambient, sizeof lighting->ambient);
}

/* Linear fog whose start equals its end is a step in a pixel, but covers everything at a vertex. */
static gr_d3d9_fog_values fog_values(const uint32_t *render, bool at_vertex) {
    const float log2_e = 1.44269504f;
    float start = gr_bits_float(render[D3DRS_FOGSTART]), end = gr_bits_float(render[D3DRS_FOGEND]);
    float density = gr_bits_float(render[D3DRS_FOGDENSITY]);
    return (gr_d3d9_fog_values){
        .end = end,
        .scale = at_vertex && start == end ? 0 : 1 / (end - start),
        .exp_scale = -density * log2_e,
        .squared_scale = -density * density * log2_e,
    };
}

static gr_d3d9_vertex_values vertex_values(const gr_d3d9_state *state) {
    const uint32_t *render = state->render;
    return (gr_d3d9_vertex_values){
        .fog = fog_values(render, true),
        .tween = gr_bits_float(render[D3DRS_TWEENFACTOR]),
        .point_size = gr_bits_float(gr_d3d9_point_size(state)),
        .point_min = gr_bits_float(render[D3DRS_POINTSIZE_MIN]),
        .point_max = gr_clamp_float(gr_bits_float(render[D3DRS_POINTSIZE_MAX]), 0, GR_D3D9_MAX_POINT_SIZE),
        .point_scale = {gr_bits_float(render[D3DRS_POINTSCALE_A]), gr_bits_float(render[D3DRS_POINTSCALE_B]),
                        gr_bits_float(render[D3DRS_POINTSCALE_C])},
        .viewport_height = (float)state->viewport.Height,
    };
}

static void compute_stage(gr_d3d9_stage_values *out, const uint32_t *stage) {
    gr_d3d9_unpack_color(stage[D3DTSS_CONSTANT], out->constant);
    memcpy(out->bump, &stage[D3DTSS_BUMPENVMAT00], sizeof out->bump);
    out->luminance_scale = gr_bits_float(stage[D3DTSS_BUMPENVLSCALE]);
    out->luminance_offset = gr_bits_float(stage[D3DTSS_BUMPENVLOFFSET]);
}

static void update_transforms(gr_d3d9_uniforms *uniforms, const gr_d3d9_state *state, const uint32_t *sizes) {
    gr_d3d9_transform *transform = &uniforms->transform;
    uint32_t size = sizes[GR_D3D9_BLOCK_TRANSFORM];
    if (due(uniforms, STALE_POSITION, size > 0)) {
        compute_position(&transform->to_camera, &state->world[0], &state->view);
        transform->to_clip = multiply(&transform->to_camera.position, &state->projection);
    }
    if (due(uniforms, STALE_NORMAL, size > offsetof(gr_d3d9_transform, to_camera.normal)))
        compute_normal(&transform->to_camera);

    /* A part of the palette leaves the rest stale. */
    size = sizes[GR_D3D9_BLOCK_PALETTE];
    if (size == 0 || !(uniforms->stale & STALE_PALETTE)) return;
    bool whole = size > offsetof(gr_d3d9_matrix_palette, entries[4]);
    compute_palette(uniforms, state, due(uniforms, STALE_PALETTE, whole) ? GR_D3D9_WORLDS : 4);
}

/* A shader that indexes its constants must find its own definitions among them. */
static const void *vertex_floats(gr_d3d9_uniforms *uniforms, const gr_d3d9_state *state, uint32_t size) {
    const gr_d3d9_bytecode *shader = state->vertex_shader;
    if (size == 0 || !shader->indexes_floats || !shader->definitions[GR_D3D9_FILE_FLOAT]) return state->vertex_floats;
    if (uniforms->floats_size >= size) return uniforms->floats;
    memcpy(uniforms->floats, state->vertex_floats, size);
    for (uint32_t i = 0; i < shader->definition_counts[GR_D3D9_FILE_FLOAT]; i++) {
        const uint32_t *defined = gr_d3d9_defined(shader, GR_D3D9_FILE_FLOAT, i);
        if (defined) memcpy(uniforms->floats[i], defined, sizeof uniforms->floats[i]);
    }
    uniforms->floats_size = size;
    return uniforms->floats;
}

/* Returns how many of the first `count` blocks are in use. */
static uint32_t fill_blocks(gr_uniform_block *blocks, const void *const *data, const uint32_t *sizes, uint32_t count) {
    uint32_t used = 0;
    for (uint32_t i = 0; i < count; i++) {
        blocks[i] = (gr_uniform_block){data[i], sizes[i]};
        if (sizes[i]) used = i + 1;
    }
    return used;
}

uint32_t gr_d3d9_vertex_uniforms(gr_d3d9_uniforms *uniforms, const gr_d3d9_state *state,
                                 const uint32_t sizes[GR_D3D9_BLOCKS], gr_uniform_block blocks[GR_D3D9_BLOCKS]) {
    bool lit = sizes[GR_D3D9_BLOCK_LIGHTING] > 0;
    update_transforms(uniforms, state, sizes);
    if (due(uniforms, STALE_VERTEX_VALUES, sizes[GR_D3D9_BLOCK_VALUES] > 0))
        uniforms->vertex_values = vertex_values(state);
    if (due(uniforms, STALE_MATERIAL, lit)) uniforms->lighting.material = state->material;
    if (due(uniforms, STALE_LIGHTS, lit)) compute_lights(&uniforms->lighting, state);
    if (due(uniforms, STALE_CLIP_PLANES, sizes[GR_D3D9_BLOCK_CLIP_PLANES] > 0))
        compute_clip_planes(uniforms->clip_planes, state);

    const void *data[GR_D3D9_BLOCKS] = {
        [GR_D3D9_BLOCK_VALUES] = &uniforms->vertex_values,
        [GR_D3D9_BLOCK_TRANSFORM] = &uniforms->transform,
        [GR_D3D9_BLOCK_LIGHTING] = &uniforms->lighting,
        [GR_D3D9_BLOCK_TEXTURE_MATRICES] = state->texture_matrices,
        [GR_D3D9_BLOCK_CLIP_PLANES] = uniforms->clip_planes,
        [GR_D3D9_BLOCK_PALETTE] = &uniforms->palette,
        [GR_D3D9_BLOCK_FLOATS] = vertex_floats(uniforms, state, sizes[GR_D3D9_BLOCK_FLOATS]),
        [GR_D3D9_BLOCK_INTS] = state->vertex_ints,
        [GR_D3D9_BLOCK_BOOLS] = state->vertex_bools,
    };
    return fill_blocks(blocks, data, sizes, GR_D3D9_BLOCKS);
}

uint32_t gr_d3d9_pixel_uniforms(gr_d3d9_uniforms *uniforms, const gr_d3d9_state *state,
                                const uint32_t sizes[GR_D3D9_BLOCKS], gr_uniform_block blocks[GR_D3D9_BLOCKS]) {
    gr_d3d9_pixel_values *values = &uniforms->pixel_values;
    uint32_t size = sizes[GR_D3D9_BLOCK_VALUES];
    if (due(uniforms, STALE_PIXEL_VALUES, size > 0)) {
        gr_d3d9_unpack_color(state->render[D3DRS_TEXTUREFACTOR], values->factor);
        gr_d3d9_unpack_color(state->render[D3DRS_FOGCOLOR], values->fog_color);
        values->fog = fog_values(state->render, false);
    }
    if (due(uniforms, STALE_STAGE_VALUES, size > offsetof(gr_d3d9_pixel_values, stages)))
        for (int i = 0; i < GR_D3D9_STAGES; i++) compute_stage(&values->stages[i], state->stages[i]);
    const void *data[] = {values, state->pixel_floats, state->pixel_ints, state->pixel_bools};
    return fill_blocks(blocks, data, sizes, GR_COUNT_OF(data));
}
