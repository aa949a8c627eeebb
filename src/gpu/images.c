/* Textures on the device: making, copying and retiring them, and their views. */
#include "gpu/layer.h"

#include <stdlib.h>

static gr_status make_texture(gr_gpu *gpu, gr_gpu_image *image) {
    gr_texture_desc held = image->desc;
    if (!(gpu->limits.sample_counts & held.samples))
        return GR_GPU_REFUSE(gpu, "use %" PRIu32 " samples on this device", held.samples);
    GR_TRY(gr_gpu_choose_format(gpu, &image->desc, &image->held));
    held.format = image->held;
    if (gr_formats[image->desc.format].block) GR_TRY(gr_store_create(&image->desc, &image->blocks, gpu->error));
    image->texture = gpu->api->make_texture(gpu->device, &held);
    return image->texture ? GR_OK : gr_gpu_explain(gpu, "a texture");
}

gr_status gr_gpu_image_create(gr_gpu *gpu, const gr_texture_desc *desc, gr_gpu_image **image) {
    gr_gpu_image *made = calloc(1, sizeof *made);
    if (!made) return gr_gpu_no_memory(gpu, "a texture");
    made->desc = *desc;
    made->desc.label = NULL;
    gr_status status = make_texture(gpu, made);
    if (status == GR_OK)
        *image = made;
    else
        gr_gpu_image_free(gpu, made);
    return status;
}

static void free_view(gr_gpu *gpu, void *view) { gpu->api->free_view(gpu->device, view); }

void gr_gpu_image_free(gr_gpu *gpu, gr_gpu_image *image) {
    gr_gpu_cache_clear(gpu, &image->views, free_view);
    if (image->texture) gpu->api->free_texture(gpu->device, image->texture);
    gr_store_destroy(image->blocks);
    free(image);
}

/* Devices limit the number of allocations too, so the smallest texture counts for something. */
void gr_gpu_image_retire(gr_gpu *gpu, gr_gpu_image *image) {
    for (; image; image = image->stand_in) {
        const gr_texture_desc *desc = &image->desc;
        gpu->spent += gr_format_row_bytes(image->held, desc->width) * desc->height * desc->depth * desc->samples;
        gpu->spent += 128 << 10;
        image->next_retired = gpu->retired;
        gpu->retired = image;
    }
}

void gr_gpu_image_touch(gr_gpu *gpu, gr_gpu_image *image) {
    gr_gpu_image_retire(gpu, image->stand_in);
    image->stand_in = NULL;
}

gr_status gr_gpu_image_copy(gr_gpu *gpu, gr_gpu_image *image, uint32_t first, uint32_t count, gr_gpu_image **copy) {
    GR_TRY(gr_gpu_settle(gpu, image));
    GR_TRY(gr_gpu_image_create(gpu, &image->desc, copy));
    gr_gpu_end_pass(gpu);
    for (uint32_t level = first; level < first + count; level++)
        gpu->api->copy_texture(gpu->device, image->texture, level, gr_gpu_level_box(image, level), (*copy)->texture,
                               level, (uint32_t[3]){0});
    return GR_OK;
}

/* Sorted draws that wait keep the old image. */
gr_status gr_gpu_make_writable(gr_gpu *gpu, gr_texture texture) {
    gr_gpu_image *image = gr_gpu_image_of(gpu, texture), *copy = NULL;
    GR_TRY(gr_gpu_settle(gpu, image));
    gr_gpu_image_touch(gpu, image);
    if (!gpu->run_count || image->used_in_run != gpu->run_number) return GR_OK;
    GR_TRY(gr_gpu_image_copy(gpu, image, 0, image->desc.levels, &copy));
    gr_store *blocks = copy->blocks;
    copy->blocks = image->blocks;
    image->blocks = blocks;
    gr_gpu_image_retire(gpu, image);
    gr_gpu_object_at(gpu, texture.id)->image = copy;
    return GR_OK;
}

gr_status gr_gpu_view_for(gr_gpu *gpu, gr_gpu_image *image, gr_gpu_view_desc desc, gr_gpu_view **view) {
    const uint32_t fields[] = {desc.kind,        desc.first_level, desc.level_count, desc.first_layer,
                               desc.layer_count, desc.use,         desc.srgb};
    gr_gpu_hash hash = gr_gpu_hash_of(fields, sizeof fields, (gr_gpu_hash){0});
    *view = gr_gpu_cache_find(&image->views, hash);
    if (*view) return GR_OK;
    if (!gr_gpu_cache_reserve(&image->views)) return gr_gpu_no_memory(gpu, "a view");
    desc.texture = image->texture;
    *view = gpu->api->make_view(gpu->device, &desc);
    if (!*view) return gr_gpu_explain(gpu, "a view");
    gr_gpu_cache_add(&image->views, hash, *view);
    return GR_OK;
}

gr_status gr_gpu_target_view(gr_gpu *gpu, const gr_gpu_target *target, bool srgb, gr_gpu_view **view) {
    gr_gpu_view_desc desc = {.kind = GR_TEXTURE_2D,
                             .first_level = target->level,
                             .level_count = 1,
                             .first_layer = target->layer,
                             .layer_count = 1,
                             .use = GR_GPU_TARGET,
                             .srgb = srgb};
    return gr_gpu_view_for(gpu, target->image, desc, view);
}
