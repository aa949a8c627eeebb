/* The contents of objects as the CPU sink holds them. A snapshot needs each sample of a multisampled texture, which no
 * command reads or writes alone. The context must have no work waiting. */
#ifndef GR_CAPTURE_CONTENTS_H
#define GR_CAPTURE_CONTENTS_H

#include "core/context.h"
#include "raster/bind.h"

static inline const gr_cpu_object *gr_contents(const gr_context *context, uint64_t id) {
    return gr_cpu_object_at(&((const gr_cpu *)context->sink)->objects, id);
}

/* One sample of a whole level, in the format that the texture was created with. */
static inline gr_level gr_contents_plane(const gr_context *context, uint64_t id, uint32_t level, uint32_t sample) {
    gr_box whole = gr_level_box(&context->objects[gr_handle_slot(id)].texture, level);
    gr_level plane = gr_store_window(&(gr_store_region){gr_contents(context, id)->store, level, whole});
    plane.texels = gr_level_row(&plane, 0, 0, sample);
    return plane;
}

#endif
