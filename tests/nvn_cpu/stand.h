/* A test stand for draws: a device, a queue, one pool, and a command buffer that is always recording. The origin is at
 * the upper left, and depth runs from 0. */
#ifndef TESTS_NVN_STAND_H
#define TESTS_NVN_STAND_H

#include <goldrast/nvn.h>

typedef struct stand {
    NVNdevice device;
    NVNqueue queue;
    NVNmemoryPool pool;
    NVNcommandBuffer commands;
    NVNtexturePool textures;
    NVNsamplerPool samplers;
    NVNtexture color, depth;
    NVNprogram programs[8];
    uint8_t *memory;
    uint64_t address; /* of `memory` */
    size_t used;
    int program_count, width, height;
    uint32_t error_count;
} stand;

/* The targets are bound. `depth` may be NVN_FORMAT_NONE. */
stand *stand_open(int width, int height, NVNformat color, NVNformat depth);
void stand_close(stand *s);

/* Takes `size` bytes of the pool, zero unless `data` is given, and gives their address. */
uint64_t stand_put(stand *s, const void *data, size_t size);
void *stand_at(const stand *s, uint64_t address);
void stand_texture(stand *s, NVNtexture *texture, int width, int height, NVNformat format);
/* Makes a window that presents the colour target. */
void stand_window(stand *s, NVNwindow *window);

/* Puts a file of tests/nvn_cpu/shaders, named without ".dksh", in the pool. */
NVNshaderData stand_shader(stand *s, const char *name);
/* Makes and binds a program; `second` may be NULL. */
NVNprogram *stand_program(stand *s, const char *first, const char *second);

/* The layout that plain.vert reads from stream 0. */
typedef struct stand_vertex {
    float position[4], color[4];
} stand_vertex;
void stand_vertices(stand *s, const stand_vertex *vertices, size_t count);
void stand_depth_test(stand *s, NVNdepthFunc func);

/* Runs what was recorded, and gives the device's last message if that added errors; otherwise "". */
const char *stand_run(stand *s);
/* Records a copy of a target, and gives where its packed texels will be. */
void *stand_read(stand *s, const NVNtexture *texture, size_t texel_bytes);

/* The scenes of two faults that a port of NVN had. They record into a stand of their own. */

/* Six depths for each D16 value: its own float and the tie above it, each between its neighbours. */
enum { DEPTH_SCENE_WIDTH = 768, DEPTH_SCENE_HEIGHT = 512 };
float depth_scene_value(uint32_t pixel);
/* Clears each pixel to its depth, and then draws it green if a fragment of that depth is EQUAL. Fewer rows skip depths.
 */
stand *depth_scene(int rows);

/* Columns of four pixels show a varying that is half written, and one that is not written. */
stand *unwritten_scene(NVNformat format);

#endif
