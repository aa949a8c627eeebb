/* What the tests and the goldens of pool memory share. */
#ifndef TESTS_NVN_MEMORY_SCENES_H
#define TESTS_NVN_MEMORY_SCENES_H

#include "stand.h"

/* The published formula of the block-linear layout, a byte at a time. `x` counts bytes; a block is `high` GOBs high
 * and `deep` deep. */
typedef struct surface {
    size_t row_bytes, rows, slices, high, deep;
} surface;
size_t surface_offset(surface s, size_t x, size_t y, size_t z);
size_t surface_size(surface s);

NVNtextureBuilder texture_builder(stand *s, NVNtextureTarget target, NVNformat format, int width, int height, int depth,
                                  int levels);
/* Initialises a texture at an address of the stand's pool, or in new memory if that is 0. Gives its bytes. */
uint8_t *texture_make(stand *s, NVNtexture *texture, NVNtextureBuilder *builder, uint64_t address);
NVNtextureView view_of(int level, int layer, int layer_count);

/* A NULL `memory` makes a virtual pool. Gives its address. */
uint64_t pool_make(stand *s, NVNmemoryPool *pool, void *memory, size_t size);

/* After the first, the second draws one level of a texture on a rectangle of the target. `view` may be NULL. */
void show_begin(stand *s);
void show_level(stand *s, const NVNtexture *texture, const NVNtextureView *view, int level, NVNrectangle where);

/* The levels of a 160x160 BC3 texture, in three rows: stored and read with the automatic block height of 4; stored
 * with 8 and given that as a packaged layout; and stored with 4 but read with 8, which is the fault. */
enum { BLOCK_SCENE_WIDTH = 336, BLOCK_SCENE_ROW = 168 };
stand *block_height_scene(void);

/* Records 256 dependent copies and fills over 64 KiB, each through any of three pools, and shows the result as
 * 128x128 texels. `expected` gets the same by plain memory operations; `actual` is the memory. */
enum { ALIAS_BYTES = 64 << 10 };
stand *alias_scene(uint64_t seed, uint8_t expected[ALIAS_BYTES], const uint8_t **actual);

#endif
