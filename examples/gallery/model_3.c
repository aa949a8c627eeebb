/* What shader model 3 adds: branching, vertex textures and instancing. */
#include "scenes.h"

#include <math.h>
#include <string.h>

/* A Julia set. Each pixel leaves the loop when its point escapes. */
void fractal_scene(void) {
    model screen = make_model(square_at, 1, 1, 1, 1);
    DEVICE(Clear, 0, NULL, D3DCLEAR_ZBUFFER, 0, 1, 0);
    set_shaders("vs_3_0\n"
                "dcl_position v0\n"
                "dcl_position o0\n"
                "mov o0, v0.xzyw\n",
                "ps_3_0\n"
                "def c1, 0.01171875, -1.5, 64, 2\n"
                "def c2, -0.4, 0.6, 0, 1\n"
                "def c3, 0.62, 0.72, 0.86, 0.03\n"
                "def c4, 0.5, 6.2831853, -3.1415927, 0.12\n"
                "defi i0, 32, 0, 0, 0\n"
                "dcl vPos.xy\n"
                "mad r0.xy, vPos, c1.x, c1.y\n"
                "mov r0.z, c2.z\n"
                "rep i0\n"
                "  mul r1.xyz, r0.xyxx, r0.xyyy\n"
                "  add r0.w, r1.x, r1.y\n"
                "  break_gt r0.w, c1.z\n"
                "  sub r0.x, r1.x, r1.y\n"
                "  mul r0.y, r1.z, c1.w\n"
                "  add r0.xyz, r0, c2.xyww\n"
                "endrep\n"
                "if_gt r0.w, c1.z\n"
                "  log r1.x, r0.w ; how far it overshot smooths the bands\n"
                "  log r1.x, r1.x\n"
                "  sub r0.z, r0.z, r1.x\n"
                "  mad r1.xyz, r0.z, -c3.w, c3.zyxw\n"
                "  frc r1.xyz, r1\n"
                "  mad r1.xyz, r1, c4.y, c4.z\n"
                "  sincos r2.x, r1.x\n"
                "  sincos r3.x, r1.y\n"
                "  sincos r4.x, r1.z\n"
                "  mov r2.y, r3.x\n"
                "  mov r2.z, r4.x\n"
                "  mad r2.xyz, r2, c4.x, c4.x\n"
                "  mad_sat r0.z, r0.z, c4.w, c4.w\n"
                "  mul r2.xyz, r2, r0.z\n"
                "else\n"
                "  mov r2.xyz, c2.w\n"
                "endif\n"
                "mov r2.w, c2.w\n"
                "mov oC0, r2\n");
    draw_model(&screen, placement(origin, 1, 0));
}

/* From the sea up to snow. */
static D3DCOLOR altitudes_at(double u, double v) {
    vec3 color = mix((vec3){0.1, 0.35, 0.65}, (vec3){0.9, 0.8, 0.55}, ramp(0.01, 0.04, u));
    color = mix(color, (vec3){0.25, 0.55, 0.2}, ramp(0.06, 0.14, u + 0.02 * v));
    color = mix(color, (vec3){0.5, 0.42, 0.36}, ramp(0.3, 0.45, u));
    return pack_color(mix(color, (vec3){1, 1, 1}, ramp(0.55, 0.65, u)), 1);
}

/* A flat grid, lifted and lit by three reads of a height map at each vertex. */
void vertex_texture_scene(void) {
    enum { SIDE = 64 };
    float *heights = scratch(sizeof *heights * SIDE * SIDE);
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            double u = 2.0 * x / SIDE - 1, v = 2.0 * y / SIDE - 1, peaks = noise(2.5 * u + 7, 2.5 * v + 3, 64, 4);
            heights[y * SIDE + x] = (float)fmax(0, 1.55 * peaks * ramp(1.2, -0.1, u * u + v * v) - 0.2);
        }
    }
    draw_backdrop(0xff4880d0, 0xfff0e8e0);
    set_camera((vec3){0.6, 1.5, -2}, (vec3){0, 0.05, 0}, 2.3);
    set_texture(D3DVERTEXTEXTURESAMPLER0, load_texture(SIDE, D3DFMT_R32F, heights, sizeof *heights * SIDE, SIDE));
    set_address(D3DVERTEXTEXTURESAMPLER0, D3DTADDRESS_CLAMP);
    set_texture(0, make_texture(64, altitudes_at));
    set_address(0, D3DTADDRESS_CLAMP);
    set_sampler(0, D3DSAMP_MIPFILTER, D3DTEXF_NONE);
    set_pixel_constant(1, to_light, 0.3);
    set_shaders("vs_3_0\n"
                "def c8, 0.015625, 0, 0.0078125, 0.7 ; a texel, 0, half a texel, the height\n"
                "def c9, 0.045, 0, 0, 0\n"
                "dcl_position v0\n"
                "dcl_texcoord v1\n"
                "dcl_2d s0\n"
                "dcl_position o0\n"
                "dcl_normal o1.xyz\n"
                "dcl_texcoord o2.xy\n"
                "add r0, v1.xyzz, c8.zzyy\n"
                "texldl r1, r0, s0\n"
                "add r2, r0, c8.xyyy\n"
                "texldl r2, r2, s0\n"
                "add r3, r0, -c8.yxyy\n"
                "texldl r3, r3, s0\n"
                "sub o1.x, r1.x, r2.x\n"
                "mov o1.y, c9.x\n"
                "sub o1.z, r1.x, r3.x\n"
                "mov o2.xy, r1.x\n"
                "mad r0, r1.x, c8.ywyy, v0\n"
                "m4x4 o0, r0, c0\n",
                "ps_3_0\n"
                "dcl_normal v0.xyz\n"
                "dcl_texcoord v1.xy\n"
                "dcl_2d s0\n"
                "texld r0, v1, s0\n"
                "nrm r1.xyz, v0\n"
                "dp3_sat r1.x, r1, c1\n"
                "add r1.x, r1.x, c1.w\n"
                "mul oC0, r0, r1.x\n");
    model grid = make_model(square_at, SIDE - 1, SIDE - 1, (SIDE - 1.0) / SIDE, (SIDE - 1.0) / SIDE);
    draw_model(&grid, placement(origin, 1, 0));
}

static void set_stream(UINT stream, const void *data, UINT count, UINT stride, UINT frequency) {
    IDirect3DVertexBuffer9 *buffer;
    void *locked;
    DEVICE(CreateVertexBuffer, count * stride, D3DUSAGE_WRITEONLY, 0, D3DPOOL_MANAGED, &buffer, NULL);
    CALL(buffer, Lock, 0, 0, &locked, 0);
    memcpy(locked, data, (size_t)count * stride);
    check(IDirect3DVertexBuffer9_Unlock(buffer), "Unlock");
    DEVICE(SetStreamSource, stream, keep(buffer), 0, stride);
    DEVICE(SetStreamSourceFreq, stream, frequency);
}

static void set_indices(const model *m) {
    IDirect3DIndexBuffer9 *buffer;
    void *locked;
    UINT bytes = m->triangle_count * sizeof(WORD[3]);
    DEVICE(CreateIndexBuffer, bytes, D3DUSAGE_WRITEONLY, D3DFMT_INDEX16, D3DPOOL_MANAGED, &buffer, NULL);
    CALL(buffer, Lock, 0, 0, &locked, 0);
    memcpy(locked, m->indices, bytes);
    check(IDirect3DIndexBuffer9_Unlock(buffer), "Unlock");
    DEVICE(SetIndices, keep(buffer));
}

/* One call draws every box. A second stream gives each its place, height and colour. */
void instancing_scene(void) {
    enum { SIDE = 19, BOXES = SIDE * SIDE };
    typedef struct instance {
        D3DVECTOR position;
        D3DCOLOR color;
    } instance;
    static const D3DVERTEXELEMENT9 elements[] = {
        {0, offsetof(vertex, position), D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_POSITION, 0},
        {0, offsetof(vertex, normal), D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_NORMAL, 0},
        {1, offsetof(instance, position), D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_TEXCOORD, 0},
        {1, offsetof(instance, color), D3DDECLTYPE_D3DCOLOR, 0, D3DDECLUSAGE_COLOR, 0},
        D3DDECL_END()};
    instance instances[BOXES];
    for (int i = 0; i < BOXES; i++) {
        int x = i % SIDE - SIDE / 2, z = i / SIDE - SIDE / 2;
        double r = sqrt(x * x + z * z);
        instances[i] =
            (instance){to_d3d((vec3){x, 7 * cosine(r / 7) / (2 + 0.5 * r), z}), pack_color(rainbow(r / 14), 1)};
    }
    IDirect3DVertexDeclaration9 *declaration;
    model box = make_box();
    draw_dusk();
    set_camera((vec3){-11, 19, -21}, (vec3){0, -1, 0}, 2.4);
    set_world(placement(origin, 1, 0));
    DEVICE(CreateVertexDeclaration, elements, &declaration);
    DEVICE(SetVertexDeclaration, keep(declaration));
    set_stream(0, box.vertices, box.vertex_count, sizeof(vertex), D3DSTREAMSOURCE_INDEXEDDATA | BOXES);
    set_stream(1, instances, BOXES, sizeof(instance), D3DSTREAMSOURCE_INSTANCEDATA | 1);
    set_indices(&box);
    set_shaders("vs_3_0\n"
                "def c8, 0.42, 0.7, 0.42, 0\n"
                "def c9, -0.4, 1, -0.68, 0 ; how bright the faces are\n"
                "dcl_position v0\n"
                "dcl_normal v1\n"
                "dcl_texcoord v2\n"
                "dcl_color v3\n"
                "dcl_position o0\n"
                "dcl_color o1\n"
                "mul r0, v0, c8\n"
                "add r0, r0, v2\n"
                "m4x4 o0, r0, c0\n"
                "dp3 r1.x, v1, c9\n"
                "mul o1, v3, r1.x\n",
                "ps_3_0\n"
                "dcl_color v0\n"
                "mov oC0, v0\n");
    DEVICE(DrawIndexedPrimitive, D3DPT_TRIANGLELIST, 0, 0, box.vertex_count, 0, box.triangle_count);
}
