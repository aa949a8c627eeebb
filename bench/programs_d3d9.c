/* programs_glsl.c, as a compiler would translate it. */
#include "programs.h"

#define VERTEX_START                                                                                                   \
    "vs_3_0\n"                                                                                                         \
    "dcl_position v0\n"                                                                                                \
    "dcl_position o0\n"

#define DECLARE_ST                                                                                                     \
    "dcl_texcoord0 v2\n"                                                                                               \
    "dcl_texcoord0 o1.xy\n"

#define DECLARE_VECTORS                                                                                                \
    "dcl_normal v1\n"                                                                                                  \
    "dcl_texcoord1 o2.xyz\n"                                                                                           \
    "dcl_texcoord2 o3.xyz\n"

#define PLACE_WITH_ST                                                                                                  \
    "m4x4 o0, v0, c0\n"                                                                                                \
    "mad o1.xy, v2, c7, c7.zwzw\n"

#define LIT_PIXEL_START                                                                                                \
    "ps_3_0\n"                                                                                                         \
    "dcl_texcoord0 v0.xy\n"                                                                                            \
    "dcl_texcoord1 v1.xyz\n"                                                                                           \
    "dcl_texcoord2 v2.xyz\n"                                                                                           \
    "dcl_2d s0\n"                                                                                                      \
    "dcl_2d s1\n"

static const char textured_vertex[] = VERTEX_START DECLARE_ST PLACE_WITH_ST;

static const char textured_pixel[] = "ps_3_0\n"
                                     "dcl_texcoord0 v0.xy\n"
                                     "dcl_2d s0\n"
                                     "texld r0, v0, s0\n"
                                     "mul oC0, r0, c0\n";

static const char gouraud_vertex[] = VERTEX_START "dcl_normal v1\n"
                                                  "dcl_texcoord0 o1\n"
                                                  "def c20, 0, 0.8, 0.2, 0\n"
                                                  "m4x4 o0, v0, c0\n"
                                                  "m3x3 r0.xyz, v1, c4\n"
                                                  "nrm r1.xyz, r0\n"
                                                  "dp3 r0.x, r1, c9\n"
                                                  "max r0.x, r0.x, c20.x\n"
                                                  "mad r0.x, r0.x, c20.y, c20.z\n"
                                                  "mul o1.xyz, c8, r0.x\n"
                                                  "mov o1.w, c8.w\n";

static const char gouraud_pixel[] = "ps_3_0\n"
                                    "dcl_texcoord0 v0\n"
                                    "mov oC0, v0\n";

static const char phong_vertex[] = VERTEX_START DECLARE_ST DECLARE_VECTORS PLACE_WITH_ST "m3x3 o2.xyz, v1, c4\n"
                                                                                         "m4x3 o3.xyz, v0, c4\n";

static const char phong_pixel[] = LIT_PIXEL_START "def c20, 0, 0.8, 0.2, 0.0001\n"
                                                  "def c21, 3, 0.5, 0, 0\n"
                                                  "nrm r0.xyz, v1\n"
                                                  "add r1.xyz, c2, -v2\n"
                                                  "nrm r2.xyz, r1\n"
                                                  "add r2.xyz, r2, c1\n"
                                                  "nrm r1.xyz, r2\n"
                                                  "dp3 r1.x, r0, r1\n"
                                                  "max r1.x, r1.x, c20.w\n"
                                                  "pow r2.x, r1.x, c2.w\n"
                                                  "dp3 r0.x, r0, c1\n"
                                                  "max r0.x, r0.x, c20.x\n"
                                                  "mad r0.x, r0.x, c20.y, c20.z\n"
                                                  "texld r3, v0, s0\n"
                                                  "mul r1.xy, v0, c21.x\n"
                                                  "texld r4, r1, s1\n"
                                                  "mul r2.x, r2.x, r4.w\n"
                                                  "add r4.xyz, r4, c21.y\n"
                                                  "mul r3.xyz, r3, r4\n"
                                                  "mul r3.xyz, r3, c0\n"
                                                  "mad oC0.xyz, r3, r0.x, r2.x\n"
                                                  "mov oC0.w, c0.w\n";

static const char caster_vertex[] = VERTEX_START "m4x4 o0, v0, c0\n";

static const char caster_pixel[] = "ps_3_0\n"
                                   "mov oC0, c0\n";

static const char shadowed_vertex[] = VERTEX_START DECLARE_ST DECLARE_VECTORS PLACE_WITH_ST "m3x3 o2.xyz, v1, c4\n"
                                                                                            "m4x3 o3.xyz, v0, c10\n";

static const char shadowed_pixel[] = LIT_PIXEL_START "def c20, 0, 0.25, 0.3, 0\n"
                                                     "def c21, -0.0004, 0.0004, 0, 0\n"
                                                     "add r0.xyz, v2, c21.xxz\n"
                                                     "texld r1, r0, s1\n"
                                                     "add r0.xyz, v2, c21.yxz\n"
                                                     "texld r2, r0, s1\n"
                                                     "add r0.xyz, v2, c21.xyz\n"
                                                     "texld r3, r0, s1\n"
                                                     "add r0.xyz, v2, c21.yyz\n"
                                                     "texld r4, r0, s1\n"
                                                     "add r1.x, r1.x, r2.x\n"
                                                     "add r1.x, r1.x, r3.x\n"
                                                     "add r1.x, r1.x, r4.x\n"
                                                     "nrm r0.xyz, v1\n"
                                                     "dp3 r0.x, r0, c1\n"
                                                     "max r0.x, r0.x, c20.x\n"
                                                     "mul r0.x, r0.x, r1.x\n"
                                                     "mad r0.x, r0.x, c20.y, c20.z\n"
                                                     "texld r1, v0, s0\n"
                                                     "mul r1.xyz, r1, c0\n"
                                                     "mul oC0.xyz, r1, r0.x\n"
                                                     "mov oC0.w, c0.w\n";

const program_text d3d9_programs[PROGRAM_COUNT] = {
    [PROGRAM_TEXTURED] = {textured_vertex, textured_pixel}, [PROGRAM_GOURAUD] = {gouraud_vertex, gouraud_pixel},
    [PROGRAM_PHONG] = {phong_vertex, phong_pixel},          [PROGRAM_CASTER] = {caster_vertex, caster_pixel},
    [PROGRAM_SHADOWED] = {shadowed_vertex, shadowed_pixel},
};
