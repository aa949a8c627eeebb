/* The same tentacles, bent by a palette of matrices in the fixed function and in a shader. */
#include "scenes.h"

#include <math.h>

enum { BONES = 8, TENTACLES = 5 };

static const double bone_length = 0.5;

typedef struct skinned_vertex {
    D3DVECTOR position;
    float weight; /* of the first bone; the second has the rest */
    BYTE bones[4];
    D3DVECTOR normal;
    float u, v;
} skinned_vertex;

static vec3 tentacle_at(double u, double v) {
    double radius = 0.34 * (1.02 - v) * (1 + 0.1 * cosine(16 * v));
    return (vec3){radius * cosine(u), v * BONES * bone_length, radius * sine(u)};
}

static D3DCOLOR stripes_at(double u, double v) {
    return pack_color(mix((vec3){1, 1, 1}, (vec3){0.5, 0.45, 0.6}, ramp(-0.3, 0.3, sine(u + v))), 1);
}

static skinned_vertex *bind_to_bones(const model *m) {
    skinned_vertex *out = scratch(m->vertex_count * sizeof *out);
    for (UINT i = 0; i < m->vertex_count; i++) {
        const vertex *v = &m->vertices[i];
        double along = fmin(fmax(v->position.y / bone_length - 0.5, 0), BONES - 1.001);
        BYTE bone = (BYTE)along;
        out[i] = (skinned_vertex){v->position, (float)(bone + 1 - along), {bone, bone + 1}, v->normal, v->u, v->v};
    }
    return out;
}

/* Each bone turns about its joint, and then moves with its parent. */
static void draw_tentacles(void (*set_bone)(UINT index, D3DMATRIX matrix), double hue) {
    model m = make_model(tentacle_at, 14, 64, 1, 8);
    const skinned_vertex *vertices = bind_to_bones(&m);
    set_texture(0, make_texture(32, stripes_at));
    set_world(placement(origin, 1, 0));
    for (int i = 0; i < TENTACLES; i++) {
        double around = (i + 0.3) / TENTACLES;
        D3DMATRIX matrix = placement((vec3){0.5 * sine(around), -0.1, 0.5 * cosine(around)}, 1, around);
        for (UINT bone = 0; bone < BONES; bone++) {
            vec3 joint = {0, bone * bone_length, 0};
            double bend = 0.03 + (0.02 + 0.014 * bone) * sine(0.11 * bone + 0.37 * i + hue);
            matrix = times(times(placement(scale(joint, -1), 1, 0), pose(joint, 1, bend, 0.02)), matrix);
            set_bone(bone, matrix);
        }
        set_material(rainbow(hue + 0.06 * i), 25);
        DEVICE(DrawIndexedPrimitiveUP, D3DPT_TRIANGLELIST, 0, m.vertex_count, m.triangle_count, m.indices,
               D3DFMT_INDEX16, vertices, sizeof *vertices);
    }
}

static void draw_setting(void) {
    draw_dusk();
    set_camera((vec3){0, 4, -7}, (vec3){0, 1.5, 0}, 2.3);
    draw_floor(3);
}

static void set_world_bone(UINT index, D3DMATRIX matrix) { DEVICE(SetTransform, D3DTS_WORLDMATRIX(index), &matrix); }

/* The adapter needs a MaxVertexBlendMatrixIndex of 7 or more. */
void skinning_fixed_scene(void) {
    draw_setting();
    set_state(D3DRS_VERTEXBLEND, D3DVBF_1WEIGHTS);
    set_state(D3DRS_INDEXEDVERTEXBLENDENABLE, TRUE);
    DEVICE(SetFVF, D3DFVF_XYZB2 | D3DFVF_LASTBETA_UBYTE4 | D3DFVF_NORMAL | D3DFVF_TEX1);
    draw_tentacles(set_world_bone, 0.35);
}

static void set_constant_bone(UINT index, D3DMATRIX matrix) { set_vertex_matrix(16 + 3 * index, matrix, 3); }

void skinning_shader_scene(void) {
    static const D3DVERTEXELEMENT9 elements[] = {
        {0, offsetof(skinned_vertex, position), D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_POSITION, 0},
        {0, offsetof(skinned_vertex, weight), D3DDECLTYPE_FLOAT1, 0, D3DDECLUSAGE_BLENDWEIGHT, 0},
        {0, offsetof(skinned_vertex, bones), D3DDECLTYPE_UBYTE4, 0, D3DDECLUSAGE_BLENDINDICES, 0},
        {0, offsetof(skinned_vertex, normal), D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_NORMAL, 0},
        {0, offsetof(skinned_vertex, u), D3DDECLTYPE_FLOAT2, 0, D3DDECLUSAGE_TEXCOORD, 0},
        D3DDECL_END()};
    IDirect3DVertexDeclaration9 *declaration;
    draw_setting();
    DEVICE(CreateVertexDeclaration, elements, &declaration);
    DEVICE(SetVertexDeclaration, keep(declaration));
    set_vertex_constant(8, to_light, 0);
    set_vertex_constant(9, normalize(add(to_light, (vec3){0, 0.4, -0.9})), 25); /* halfway to the eye, and the power */
    set_shaders("vs_2_0\n"
                "def c10, 3, 0.3, 0.6, 0\n"
                "dcl_position v0\n"
                "dcl_blendweight v1\n"
                "dcl_blendindices v2\n"
                "dcl_normal v3\n"
                "dcl_texcoord v4\n"
                "mul r0, v2, c10.x\n"
                "mova a0.xy, r0\n"
                "m4x3 r1.xyz, v0, c16[a0.x]\n"
                "m4x3 r2.xyz, v0, c16[a0.y]\n"
                "lrp r0.xyz, v1.x, r1, r2\n"
                "mov r0.w, v0.w\n"
                "m4x4 oPos, r0, c0\n"
                "m3x3 r1.xyz, v3, c16[a0.x]\n"
                "m3x3 r2.xyz, v3, c16[a0.y]\n"
                "lrp r0.xyz, v1.x, r1, r2\n"
                "nrm r1.xyz, r0\n"
                "dp3 r0.x, r1, c8\n"
                "dp3 r0.y, r1, c9\n"
                "mov r0.w, c9.w\n"
                "lit r1, r0\n"
                "add oD0, r1.y, c10.y\n"
                "mul oD1, r1.z, c10.z\n"
                "mov oT0, v4\n",
                "ps_1_1\n"
                "tex t0\n"
                "mul r0, t0, c0\n"
                "mad r0, r0, v0, v1\n");
    draw_tentacles(set_constant_bone, 0.85);
}
