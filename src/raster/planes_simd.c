/* A tile's planes: read from the targets only when needed, cleared in place, and written back only if changed. */
#include "raster/tile_io.h"
#include "raster/tile_simd.h"

void GR_ISA(gr_tile_open)(gr_tile *tile) {
    const gr_targets *targets = tile->job->targets;
    uint32_t *planes = tile->job->planes;
    GR_EACH_BIT(i, targets->mask) {
        tile->planes[i] = planes;
        tile->sample_words[i] = gr_tile_planes(targets->at[i].texel_bytes) * GR_TILE_PIXELS;
        planes += (size_t)tile->sample_words[i] * targets->samples;
    }
    tile->loaded = tile->changed = 0;
    tile->horizon.known = false;
    tile->horizon.writes = GR_TILE_BLOCKS; /* by earlier passes, perhaps */
}

static void transfer(const gr_tile *tile, uint32_t attachment, bool store) {
    const gr_target *target = &tile->job->targets->at[attachment];
    gr_bounds b = tile->job->bounds;
    for (uint32_t s = 0; s < tile->job->targets->samples; s++) {
        gr_tile_window window = {gr_target_texel(target, b.x0, b.y0, s), target->level.row_pitch,
                                 (uint32_t)(b.x1 - b.x0), (uint32_t)(b.y1 - b.y0), target->texel_bytes};
        uint32_t *planes = tile->planes[attachment] + (size_t)s * tile->sample_words[attachment];
        if (store)
            GR_ISA(gr_tile_io).store(&window, planes);
        else
            GR_ISA(gr_tile_io).load(&window, planes);
    }
}

uint32_t *GR_ISA(gr_tile_use)(gr_tile *tile, uint32_t attachment, bool changes) {
    if (!(tile->loaded >> attachment & 1)) transfer(tile, attachment, false);
    tile->loaded |= 1u << attachment;
    tile->changed |= (uint32_t)changes << attachment;
    return tile->planes[attachment];
}

void GR_ISA(gr_tile_close)(gr_tile *tile) {
    GR_EACH_BIT(i, tile->changed) transfer(tile, i, true);
}

static void fill_plane(uint32_t *plane, uint32_t value) {
    gr_vi values = gr_splat_i((int32_t)value);
    GR_UNROLL
    for (uint32_t word = 0; word < GR_TILE_PIXELS; word += GR_LANES) gr_store_i(plane + word, values);
}

/* `area` is in pixels from the tile's corner. */
static void clear_plane(uint32_t *plane, gr_bounds area, uint32_t value, uint32_t kept) {
    for (int32_t top = area.y0 & ~3; top < area.y1; top += 4)
        for (int32_t left = area.x0 & ~3; left < area.x1; left += 4) {
            uint32_t *block = plane + gr_tile_word((uint32_t)left, (uint32_t)top);
            GR_UNROLL
            for (int v = 0; v < GR_BLOCK_VECTORS; v++, block += GR_LANES) {
                gr_vi x = gr_block_x(v) + left, y = gr_block_y(v) + top, old = gr_load_i(block);
                gr_vi inside = (x >= area.x0) & (x < area.x1) & (y >= area.y0) & (y < area.y1);
                gr_store_i(block, gr_select_i(inside, (old & (int32_t)kept) | (int32_t)value, old));
            }
        }
}

void GR_ISA(gr_tile_clear)(gr_tile *tile, const gr_clear_plan *clear) {
    gr_bounds all = tile->job->bounds, met = gr_bounds_meet(clear->bounds, all);
    gr_bounds area = {met.x0 - all.x0, met.y0 - all.y0, met.x1 - all.x0, met.y1 - all.y0};
    GR_EACH_BIT(i, clear->mask) {
        const uint32_t *value = clear->value[i], *kept = clear->kept[i];
        bool whole = gr_bounds_equal(met, all) && !(kept[0] | kept[1] | kept[2] | kept[3]);
        if (i == GR_DEPTH_TARGET) tile->horizon.known = false, tile->horizon.writes = 0;
        tile->loaded |= (uint32_t)whole << i;
        uint32_t *plane = GR_ISA(gr_tile_use)(tile, i, true), words = tile->sample_words[i] / GR_TILE_PIXELS;
        for (uint32_t n = 0; n < words * tile->job->targets->samples; n++, plane += GR_TILE_PIXELS)
            if (whole)
                fill_plane(plane, value[n % words]);
            else
                clear_plane(plane, area, value[n % words], kept[n % words]);
    }
}
