/* Where a texture's texels lie in memory: in rows, or block-linear.
 *
 * A GOB is 64 bytes by 8 rows. A block is one GOB wide, and a power of two high and deep. Blocks lie in rows, levels
 * follow one another, and each layer holds all its levels. An element is a texel, a sample or a compressed block. */
#ifndef GR_NVN_LAYOUT_H
#define GR_NVN_LAYOUT_H

#include <goldrast/resource.h>

enum { GR_NVN_GOB_BYTES = 512, GR_NVN_GOB_ROWS = 8, GR_NVN_MAX_BLOCK_LOG2 = 5 };

/* It has no padding, so that it can be hashed and compared as bytes. */
typedef struct gr_nvn_layout {
    uint64_t layer_stride;
    uint32_t width, height, depth; /* pixels */
    uint32_t layers;
    uint32_t stride; /* bytes between rows; 0: block-linear */
    uint16_t levels, samples;
    uint16_t element_bytes;
    uint8_t element_width, element_height; /* pixels */
    uint16_t height_log2, depth_log2;      /* GOBs in a block; a level that is small enough halves them */
} gr_nvn_layout;

/* One level of one layer. */
typedef struct gr_nvn_level {
    uint64_t offset, size; /* bytes, from the start of the layer */
    uint32_t columns, rows, slices;
    uint32_t element_bytes, stride;
    uint32_t height_log2, depth_log2;
} gr_nvn_level;

static inline uint32_t gr_nvn_mip_size(uint32_t size, uint32_t level) { return size >> level ? size >> level : 1; }
static inline uint32_t gr_nvn_divide_up(uint32_t size, uint32_t unit) { return (size + unit - 1) / unit; }

/* A pixel's samples are stored as a small grid of elements. */
static inline uint32_t gr_nvn_samples_across(uint32_t samples) { return samples == 8 ? 4 : samples > 1 ? 2 : 1; }
static inline uint32_t gr_nvn_samples_down(uint32_t samples) { return samples > 2 ? 2 : 1; }

/* Sets `height_log2` and `depth_log2` as the driver does. */
void gr_nvn_layout_choose_block(gr_nvn_layout *layout, bool volume);

/* Sets `layer_stride` from the other members, and gives the size of the whole. */
uint64_t gr_nvn_layout_finish(gr_nvn_layout *layout);

gr_nvn_level gr_nvn_layout_level(const gr_nvn_layout *layout, uint32_t level);

/* Move a box of elements between a level's storage and plain rows. The pitch has no defaults. */
void gr_nvn_tile(const gr_nvn_level *level, gr_box box, uint8_t *storage, const uint8_t *rows, gr_pitch pitch);
void gr_nvn_untile(const gr_nvn_level *level, gr_box box, const uint8_t *storage, uint8_t *rows, gr_pitch pitch);

#endif
