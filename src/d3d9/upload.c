/* Keeps the core's texture of an image up to date. */
#include "d3d9/image.h"

#include <stdlib.h>

HRESULT gr_d3d9_image_create_texture(gr_d3d9_image *image) {
    const gr_d3d9_image_desc *desc = &image->desc;
    gr_texture_desc texture = {
        .width = desc->width,
        .height = desc->height,
        .depth = desc->depth * image->faces,
        .kind = desc->type == D3DRTYPE_CUBETEXTURE     ? GR_TEXTURE_CUBE
                : desc->type == D3DRTYPE_VOLUMETEXTURE ? GR_TEXTURE_VOLUME
                                                       : GR_TEXTURE_2D,
        .format = image->format->stored,
        .levels = image->stored_levels,
        .samples = desc->multisample == D3DMULTISAMPLE_NONMASKABLE ? 2u << desc->quality : desc->multisample,
        .label = image->format->name,
    };
    return gr_d3d9_core(image->device, gr_texture_create(image->device->context, &texture, &image->texture));
}

static HRESULT write_texture(gr_d3d9_level level, gr_box box, const void *texels, gr_pitch pitch) {
    gr_d3d9_image *image = level.image;
    if (!image->texture.id) return D3D_OK; /* the NULL format */
    gr_region region = gr_d3d9_level_region(level, box);
    gr_d3d9_image_expire_mips(image);
    return gr_d3d9_core(image->device, gr_texture_write(image->device->context, &region, texels, pitch));
}

static HRESULT upload_decoded(gr_d3d9_level level, gr_box box) {
    gr_d3d9_image *image = level.image;
    D3DCOLOR *colors = calloc((size_t)box.width * box.height, sizeof *colors);
    if (!colors) return GR_D3D9_NO_MEMORY(image->device);
    gr_d3d9_encoded slice = {.pitch = gr_d3d9_level_pitch(level).row,
                             .height = gr_d3d9_level_extent(level).height,
                             .palette = gr_d3d9_current_palette(image->device)};
    HRESULT result = D3D_OK;
    for (uint32_t z = box.z; z < box.z + box.depth && SUCCEEDED(result); z++) {
        slice.bytes = gr_d3d9_level_address(level, (gr_box){.z = z});
        for (size_t y = 0; y < box.height; y++)
            for (size_t x = 0; x < box.width; x++)
                colors[y * box.width + x] = image->format->decode(&slice, box.x + x, box.y + y);
        result = write_texture(level, (gr_box){box.x, box.y, z, box.width, box.height, 1}, colors, (gr_pitch){0});
    }
    free(colors);
    return result;
}

static HRESULT upload(gr_d3d9_level level, gr_box box) {
    if (!box.width || !box.height || !box.depth) return D3D_OK;
    if (level.image->format->decode) return upload_decoded(level, box);
    return write_texture(level, box, gr_d3d9_level_address(level, box), gr_d3d9_level_pitch(level));
}

static void cover_span(uint32_t *start, uint32_t *length, uint32_t shift, uint32_t size, uint32_t block) {
    uint32_t end = (*start + *length + (1u << shift) - 1) >> shift;
    end = gr_min_u32((end + block - 1) / block * block, size);
    *start = gr_min_u32((*start >> shift) / block * block, end);
    *length = end - *start;
}

gr_box gr_d3d9_level_cover(gr_d3d9_level level, gr_box box) {
    const gr_d3d9_format *format = level.image->format;
    gr_box whole = gr_d3d9_level_extent(level);
    if (format->flags & GR_D3D9_FORMAT_DISGUISED) return whole; /* a locked box is not where its blocks are */
    cover_span(&box.x, &box.width, level.level, whole.width, format->block_width);
    cover_span(&box.y, &box.height, level.level, whole.height, format->block_height);
    cover_span(&box.z, &box.depth, level.level, whole.depth, 1);
    return box;
}

static gr_box enclose(gr_box a, gr_box b) {
    gr_box both = {.x = gr_min_u32(a.x, b.x), .y = gr_min_u32(a.y, b.y), .z = gr_min_u32(a.z, b.z)};
    both.width = gr_max_u32(a.x + a.width, b.x + b.width) - both.x;
    both.height = gr_max_u32(a.y + a.height, b.y + b.height) - both.y;
    both.depth = gr_max_u32(a.z + a.depth, b.z + b.depth) - both.z;
    return both;
}

static bool contains(gr_box outer, gr_box inner) {
    gr_box both = enclose(outer, inner);
    return memcmp(&both, &outer, sizeof both) == 0;
}

void gr_d3d9_image_mark_dirty(gr_d3d9_image *image, uint32_t face, gr_box box) {
    if (!image->dirty) return;
    gr_d3d9_dirty_region *region = &image->dirty[face];
    if (image->desc.pool == D3DPOOL_MANAGED) image->changed = true;
    for (uint32_t i = 0; i < region->count; i++)
        if (contains(region->boxes[i], box)) return;
    if (region->count == GR_D3D9_DIRTY_BOXES) /* the list is full, so the last box grows */
        box = enclose(box, region->boxes[--region->count]);
    region->boxes[region->count++] = box;
}

HRESULT gr_d3d9_level_touch(gr_d3d9_level level, gr_box box, bool mark) {
    gr_d3d9_image *image = level.image;
    if (image->format->flags & (GR_D3D9_FORMAT_DISGUISED | GR_D3D9_FORMAT_PLANAR)) box = gr_d3d9_level_extent(level);
    if (image->desc.pool == D3DPOOL_DEFAULT) return upload(level, box);
    /* A draw sees all of a system-memory texture: its dirty region is only for UpdateTexture. */
    if (image->desc.pool == D3DPOOL_SYSTEMMEM) image->stale = true;
    uint32_t up = level.level;
    if (mark)
        gr_d3d9_image_mark_dirty(
            image, level.face,
            (gr_box){box.x << up, box.y << up, box.z << up, box.width << up, box.height << up, box.depth << up});
    return D3D_OK;
}

HRESULT gr_d3d9_level_store(gr_d3d9_level level, gr_box box, const uint8_t *texels, gr_pitch pitch) {
    const gr_d3d9_format *format = level.image->format;
    if (!level.image->memory) return write_texture(level, box, texels, pitch);
    uint8_t *to = gr_d3d9_level_address(level, box);
    gr_pitch to_pitch = gr_d3d9_level_pitch(level);
    size_t bytes = (size_t)((box.width + format->block_width - 1) / format->block_width) * format->block_bytes;
    size_t rows = (box.height + format->block_height - 1) / format->block_height;
    if (format->flags & GR_D3D9_FORMAT_PLANAR) {
        gr_box whole = gr_d3d9_level_extent(level);
        if (memcmp(&box, &whole, sizeof box) != 0 || pitch.row != to_pitch.row || pitch.slice != to_pitch.slice)
            return GR_D3D9_INVALID(level.image->device, "%s surfaces are only copied whole", format->name);
        bytes = pitch.slice;
        rows = 1;
    }
    for (size_t z = 0; z < box.depth; z++)
        for (size_t y = 0; y < rows; y++)
            memcpy(to + z * to_pitch.slice + y * to_pitch.row, texels + z * pitch.slice + y * pitch.row, bytes);
    return upload(level, box);
}

static HRESULT upload_face(gr_d3d9_image *image, uint32_t face, const gr_box *boxes, uint32_t count) {
    for (gr_d3d9_level level = {image, face, 0}; level.level < image->desc.levels; level.level++)
        for (uint32_t i = 0; i < count; i++) GR_D3D9_TRY(upload(level, gr_d3d9_level_cover(level, boxes[i])));
    return D3D_OK;
}

static HRESULT upload_changes(gr_d3d9_image *image) {
    if (!image->texture.id) GR_D3D9_TRY(gr_d3d9_image_create_texture(image));
    gr_box whole = gr_d3d9_level_extent((gr_d3d9_level){image, 0, 0});
    for (uint32_t face = 0; face < image->faces; face++) {
        gr_d3d9_dirty_region *region = image->desc.pool == D3DPOOL_MANAGED ? &image->dirty[face] : NULL;
        if (image->stale) GR_D3D9_TRY(upload_face(image, face, &whole, 1));
        if (region && !image->stale) GR_D3D9_TRY(upload_face(image, face, region->boxes, region->count));
        if (region) region->count = 0;
    }
    return D3D_OK;
}

HRESULT gr_d3d9_image_refresh(gr_d3d9_image *image) {
    uint64_t version = gr_d3d9_image_wanted_version(image);
    image->stale |= image->version != version;
    bool readable = image->desc.pool != D3DPOOL_SCRATCH && !(image->format->flags & GR_D3D9_FORMAT_EMPTY);
    if (readable && (image->stale || image->changed)) GR_D3D9_TRY(upload_changes(image));
    if (readable && image->stale_mips) {
        gr_filter filter = image->mip_filter == D3DTEXF_POINT ? GR_FILTER_NEAREST : GR_FILTER_LINEAR;
        gr_status status = gr_texture_generate_mips(image->device->context, image->texture, filter, false);
        GR_D3D9_TRY(gr_d3d9_core(image->device, status));
    }
    image->version = version;
    image->stale = image->changed = image->stale_mips = false;
    return D3D_OK;
}
