/* The steps of a blit: set the source aside if need be, resolve, scale and convert, and fill the other samples. */
#include "base/box.h"
#include "base/error.h"
#include "texture/blit_scale.h"
#include "texture/format_rows.h"

static bool overlap(const gr_store_region *first, const gr_store_region *second) {
    gr_box a = first->box, b = second->box;
    return first->store == second->store && first->level == second->level && a.x < b.x + b.width &&
           b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height && a.z < b.z + b.depth &&
           b.z < a.z + a.depth;
}

/* The region as the sampler sees it, which for a compressed format is decoded. */
static gr_level decoded_window(const gr_store_region *region) {
    gr_box box = region->box;
    gr_level window = region->store->levels[region->level];
    window.texels = gr_level_row(&window, box.y, box.z, 0) + gr_format_row_bytes(region->store->texel_format, box.x);
    window.width = box.width;
    window.height = box.height;
    window.depth = box.depth;
    return window;
}

static void copy_plane(const gr_level *from, uint32_t from_sample, const gr_level *to, uint32_t to_sample,
                       gr_format format) {
    size_t bytes = gr_format_row_bytes(format, to->width);
    for (uint32_t z = 0; z < to->depth; z++) {
        for (uint32_t y = 0; y < to->height; y++)
            memcpy(gr_level_row(to, y, z, to_sample), gr_level_row(from, y, z, from_sample), bytes);
    }
}

static void replicate_first_sample(const gr_store_region *region) {
    gr_level window = gr_store_window(region);
    for (uint32_t sample = 1; sample < region->store->samples; sample++)
        copy_plane(&window, 0, &window, sample, region->store->format);
}

/* Between regions of one format and size that do not overlap. */
static void copy_or_resolve(const gr_store_region *source, const gr_store_region *destination, bool srgb) {
    const gr_store *store = source->store;
    gr_level from = gr_store_window(source), to = gr_store_window(destination);
    if (store->samples == 1) {
        gr_store_write(destination, from.texels, (gr_pitch){from.row_pitch, from.slice_pitch});
    } else if (store->samples == destination->store->samples) {
        for (uint32_t sample = 0; sample < store->samples; sample++)
            copy_plane(&from, sample, &to, sample, store->format);
    } else {
        for (uint32_t z = 0; z < to.depth; z++) {
            for (uint32_t y = 0; y < to.height; y++)
                gr_row_resolve((gr_coding){&gr_formats[store->format], srgb}, gr_level_row(&from, y, z, 0),
                               from.sample_pitch, store->samples, to.width, gr_level_row(&to, y, z, 0));
        }
        replicate_first_sample(destination);
    }
}

/* The source has one sample, or as many as the destination. */
static gr_status scale(const gr_store_region *source, const gr_store_region *destination, gr_filter filter, bool srgb,
                       gr_error *error) {
    gr_scaling job = {decoded_window(source), decoded_window(destination), &gr_formats[source->store->texel_format],
                      &gr_formats[destination->store->format], srgb};
    bool linear = filter == GR_FILTER_LINEAR && !gr_same_size(source->box, destination->box) && !job.to_format->depth &&
                  !gr_format_is_integer(job.to_format);
    for (uint32_t sample = 0; sample < source->store->samples; sample++) {
        if (sample) {
            job.from.texels += job.from.sample_pitch;
            job.to.texels += job.to.sample_pitch;
        }
        if (!(linear ? gr_scale_linear(&job) : gr_scale_nearest(&job)))
            return gr_fail(error, GR_ERR_MEMORY, "blit: out of memory for rows of %" PRIu32 " texels", job.to.width);
    }
    if (source->store->samples == 1) replicate_first_sample(destination);
    return GR_OK;
}

/* Copies or resolves a region into a new store, which the caller destroys. */
static gr_status set_aside(const gr_store_region *source, uint32_t samples, bool srgb, gr_store_region *aside,
                           gr_error *error) {
    gr_box box = source->box;
    gr_texture_desc desc = {
        .width = box.width,
        .height = box.height,
        .depth = box.depth,
        .kind = GR_TEXTURE_2D_ARRAY,
        .format = source->store->format,
        .levels = 1,
        .samples = samples,
        .label = "copy of a blit's source",
    };
    aside->box = (gr_box){0, 0, 0, box.width, box.height, box.depth};
    GR_TRY(gr_store_create(&desc, &aside->store, error));
    copy_or_resolve(source, aside, srgb);
    return GR_OK;
}

gr_status gr_store_blit(const gr_store_region *source, const gr_store_region *destination, gr_filter filter, bool srgb,
                        gr_error *error) {
    const gr_store *from = source->store, *to = destination->store;
    bool alike = from->format == to->format && gr_same_size(source->box, destination->box);
    uint32_t samples = from->samples == to->samples ? from->samples : 1;
    gr_store_region aside = {0};
    if (overlap(source, destination) || (!alike && samples != from->samples)) {
        GR_TRY(set_aside(source, samples, srgb, &aside, error));
        source = &aside;
    }
    gr_status status = GR_OK;
    if (alike)
        copy_or_resolve(source, destination, srgb);
    else
        status = scale(source, destination, filter, srgb, error);
    gr_store_destroy(aside.store);
    return status;
}
