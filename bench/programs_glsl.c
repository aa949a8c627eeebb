#include "programs.h"

#define TEXT_OF(x) #x
#define TEXT(x) TEXT_OF(x)

#define VERTEX_START VERTEX_START_WITH(10)
#define VERTEX_START_WITH(rows)                                                                                        \
    "#version 330 core\n"                                                                                              \
    "layout(location = 0) in vec3 position;\n"                                                                         \
    "layout(location = 1) in vec3 normal;\n"                                                                           \
    "layout(location = 2) in vec2 uv;\n"                                                                               \
    "uniform vec4 vu[" #rows "];\n"                                                                                    \
    "float place(int row) { return dot(vu[row].xyz, position) + vu[row].w; }\n"                                        \
    "vec4 clip_position() { return vec4(place(0), place(1), place(2), place(3)); }\n"                                  \
    "vec3 world_normal() { return vec3(dot(vu[4].xyz, normal), dot(vu[5].xyz, normal), dot(vu[6].xyz, normal)); }\n"   \
    "vec2 moved_uv() { return uv * vu[7].xy + vu[7].zw; }\n"

#define FRAGMENT_START                                                                                                 \
    "#version 330 core\n"                                                                                              \
    "uniform vec4 fu[3];\n"                                                                                            \
    "uniform sampler2D t0, t1;\n"                                                                                      \
    "out vec4 color;\n"

static const char textured_vertex[] = VERTEX_START "out vec2 st;\n"
                                                   "void main() { gl_Position = clip_position(); st = moved_uv(); }\n";

static const char textured_fragment[] = FRAGMENT_START "in vec2 st;\n"
                                                       "void main() { color = texture(t0, st) * fu[0]; }\n";

static const char gouraud_vertex[] =
    VERTEX_START "out vec4 lit;\n"
                 "void main() {\n"
                 "    gl_Position = clip_position();\n"
                 "    float diffuse = max(dot(normalize(world_normal()), vu[9].xyz), 0.0) * 0.8 + 0.2;\n"
                 "    lit = vec4(vu[8].rgb * diffuse, vu[8].a);\n"
                 "}\n";

static const char gouraud_fragment[] = FRAGMENT_START "in vec4 lit;\n"
                                                      "void main() { color = lit; }\n";

static const char phong_vertex[] = VERTEX_START "out vec2 st;\n"
                                                "out vec3 facing, world;\n"
                                                "void main() {\n"
                                                "    gl_Position = clip_position();\n"
                                                "    st = moved_uv();\n"
                                                "    facing = world_normal();\n"
                                                "    world = vec3(place(4), place(5), place(6));\n"
                                                "}\n";

static const char phong_fragment[] =
    FRAGMENT_START "in vec2 st;\n"
                   "in vec3 facing, world;\n"
                   "void main() {\n"
                   "    vec3 n = normalize(facing);\n"
                   "    vec3 halfway = normalize(normalize(fu[2].xyz - world) + fu[1].xyz);\n"
                   "    float diffuse = max(dot(n, fu[1].xyz), 0.0) * 0.8 + 0.2;\n"
                   "    vec4 base = texture(t0, st), detail = texture(t1, st * 3.0);\n"
                   "    float specular = pow(max(dot(n, halfway), 0.0001), fu[2].w) * detail.a;\n"
                   "    color = vec4(base.rgb * (detail.rgb + 0.5) * fu[0].rgb * diffuse + specular, fu[0].a);\n"
                   "}\n";

static const char caster_vertex[] = VERTEX_START "void main() { gl_Position = clip_position(); }\n";

static const char caster_fragment[] = "#version 330 core\nvoid main() {}\n";

static const char shadowed_vertex[] = VERTEX_START_WITH(13) "out vec2 st;\n"
                                                            "out vec3 facing, shadow;\n"
                                                            "void main() {\n"
                                                            "    gl_Position = clip_position();\n"
                                                            "    st = moved_uv();\n"
                                                            "    facing = world_normal();\n"
                                                            "    shadow = vec3(place(10), place(11), place(12));\n"
                                                            "}\n";

static const char shadowed_fragment[] =
    "#version 330 core\n"
    "uniform vec4 fu[3];\n"
    "uniform sampler2D t0;\n"
    "uniform sampler2DShadow t1;\n"
    "in vec2 st;\n"
    "in vec3 facing, shadow;\n"
    "out vec4 color;\n"
    "float tap(float x, float y) { return texture(t1, shadow + vec3(x, y, 0.0) * 0.0004); }\n"
    "void main() {\n"
    "    float sun = tap(-1.0, -1.0) + tap(1.0, -1.0) + tap(-1.0, 1.0) + tap(1.0, 1.0);\n"
    "    float diffuse = max(dot(normalize(facing), fu[1].xyz), 0.0) * sun * 0.25 + 0.3;\n"
    "    color = vec4(texture(t0, st).rgb * fu[0].rgb * diffuse, fu[0].a);\n"
    "}\n";

/* OpenGL's core profile has no fixed function, and Mesa turns the other profile's into shaders like these. */
static const char level_vertex[] =
    VERTEX_START "out vec4 lit;\n"
                 "out vec2 st, map_st;\n"
                 "out float clarity;\n"
                 "void main() {\n"
                 "    gl_Position = clip_position();\n"
                 "    float diffuse = max(dot(normalize(world_normal()), vu[9].xyz), 0.0) * 0.4 + 0.6;\n"
                 "    lit = vec4(vu[8].rgb * diffuse, vu[8].a);\n"
                 "    st = moved_uv();\n"
                 "    map_st = uv;\n"
                 "    clarity = clamp(1.0 - abs(gl_Position.w) / " TEXT(FOG_END) ".0, 0.0, 1.0);\n"
                                                                                 "}\n";

/* fu[0] is the fog's colour. */
#define LEVEL_FRAGMENT(test)                                                                                           \
    FRAGMENT_START "in vec4 lit;\n"                                                                                    \
                   "in vec2 st, map_st;\n"                                                                             \
                   "in float clarity;\n"                                                                               \
                   "void main() {\n"                                                                                   \
                   "    vec4 base = texture(t0, st) * lit;\n"                                                          \
                   "    vec3 mapped = min(base.rgb * texture(t1, map_st).rgb * 2.0, 1.0);\n"                           \
                   "    color = vec4(mix(fu[0].rgb, mapped, clarity), base.a);\n" test "}\n"

const program_text glsl_programs[PROGRAM_COUNT] = {
    [PROGRAM_TEXTURED] = {textured_vertex, textured_fragment},
    [PROGRAM_GOURAUD] = {gouraud_vertex, gouraud_fragment},
    [PROGRAM_PHONG] = {phong_vertex, phong_fragment},
    [PROGRAM_CASTER] = {caster_vertex, caster_fragment},
    [PROGRAM_SHADOWED] = {shadowed_vertex, shadowed_fragment},
    [PROGRAM_LEVEL] = {level_vertex, LEVEL_FRAGMENT("")},
    [PROGRAM_CUTOUT] = {level_vertex, LEVEL_FRAGMENT("    if (base.a < 0.5) discard;\n")},
};
