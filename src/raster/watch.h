/* Watching a pixel. The oracle draws the tile that holds it, and tells the watcher what happens there. */
#ifndef GR_RASTER_WATCH_H
#define GR_RASTER_WATCH_H

#include "raster/kernels.h"

#include <goldrast/inspect.h>

typedef struct gr_watched_command {
    const void *plan; /* of a draw or a clear */
    uint32_t draw;
} gr_watched_command;

typedef struct gr_watcher {
    gr_pixel_watch watch; /* `report` is NULL when nothing is watched */
    uint32_t draws;
    /* The commands that wait in the pass with this number, and their framebuffer. */
    uint64_t pass;
    gr_framebuffer framebuffer;
    gr_watched_command *commands;
    size_t count, capacity;
} gr_watcher;

/* Notes a command before it joins the pass. False if out of memory. */
bool gr_watcher_add(gr_watcher *watcher, uint64_t pass, const gr_framebuffer *framebuffer, const void *plan,
                    bool is_draw);

bool gr_watcher_is_in(const gr_watcher *watcher, gr_bounds bounds);

/* What a sample of the pixel holds now. */
gr_pixel_value gr_watcher_read(const gr_watcher *watcher, const gr_targets *targets, uint32_t sample);

/* Fills in the event's draw, framebuffer and `after`, and reports it. */
void gr_watcher_report(const gr_watcher *watcher, const gr_targets *targets, const void *plan, gr_pixel_event *event);

/* oracle.c: gr_oracle_draw_tile, with reports if `watcher` is not NULL. */
gr_status gr_oracle_watch_tile(const gr_tile_job *job, const gr_watcher *watcher);

/* polygon_oracle.c: draws the part of a polygon that is in the tile. `watcher` may be NULL. */
void gr_oracle_draw_outline(const gr_tile_job *job, const gr_outline *outline, const gr_watcher *watcher);

#endif
