#include "raster/watch.h"
#include "base/memory.h"
#include "texture/format.h"

bool gr_watcher_add(gr_watcher *watcher, uint64_t pass, const gr_framebuffer *framebuffer, const void *plan,
                    bool is_draw) {
    if (!watcher->watch.report) return true;
    if (watcher->pass != pass) watcher->count = 0;
    watcher->pass = pass;
    watcher->framebuffer = *framebuffer;
    if (!gr_reserve(&watcher->commands, &watcher->capacity, watcher->count + 1, sizeof *watcher->commands))
        return false;
    watcher->commands[watcher->count++] = (gr_watched_command){plan, watcher->draws};
    watcher->draws += is_draw;
    return true;
}

bool gr_watcher_is_in(const gr_watcher *watcher, gr_bounds bounds) {
    int64_t x = watcher->watch.x, y = watcher->watch.y;
    return watcher->watch.report && x >= bounds.x0 && x < bounds.x1 && y >= bounds.y0 && y < bounds.y1;
}

gr_pixel_value gr_watcher_read(const gr_watcher *watcher, const gr_targets *targets, uint32_t sample) {
    gr_pixel_value value = {.depth = 0};
    GR_EACH_BIT(i, targets->mask) {
        const gr_format_info *format = &gr_formats[targets->at[i].format];
        uint8_t *texel = gr_target_texel(&targets->at[i], (int32_t)watcher->watch.x, (int32_t)watcher->watch.y, sample);
        gr_color color = gr_texel_unpack(format, texel, false);
        if (i != GR_DEPTH_TARGET) {
            value.color[i] = color;
            continue;
        }
        value.depth = color.f[0];
        if (format->stencil) value.stencil = texel[format->shift[1] / 8];
    }
    return value;
}

void gr_watcher_report(const gr_watcher *watcher, const gr_targets *targets, const void *plan, gr_pixel_event *event) {
    for (size_t i = 0; i < watcher->count; i++)
        if (watcher->commands[i].plan == plan) event->draw = watcher->commands[i].draw;
    event->framebuffer = watcher->framebuffer;
    event->after = gr_watcher_read(watcher, targets, event->sample);
    watcher->watch.report(watcher->watch.user, event);
}
