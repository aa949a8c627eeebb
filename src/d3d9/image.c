/* Which images can exist, and how they lie in memory. */
#include "d3d9/image.h"

#include "base/memory.h"

#include <stdlib.h>

enum { ATTACHMENT = D3DUSAGE_RENDERTARGET | D3DUSAGE_DEPTHSTENCIL };
enum { LARGEST_BLOCK = 16 };

static uint32_t divide_up(uint32_t size, uint32_t unit) { return (size + unit - 1) / unit; }

gr_box gr_d3d9_level_extent(gr_d3d9_level level) {
    const gr_d3d9_image_desc *desc = &level.image->desc;
    return (gr_box){.width = gr_max_u32(desc->width >> level.level, 1),
                    .height = gr_max_u32(desc->height >> level.level, 1),
                    .depth = gr_max_u32(desc->depth >> level.level, 1)};
}

gr_region gr_d3d9_level_region(gr_d3d9_level level, gr_box box) {
    box.z += level.face;
    return (gr_region){level.image->texture, level.level, box};
}

static bool has_span(uint32_t start, uint32_t length, uint32_t size, uint32_t block) {
    if (length == 0 || start >= size || length > size - start) return false;
    return start % block == 0 && (length % block == 0 || start + length == size);
}

bool gr_d3d9_level_has_box(gr_d3d9_level level, gr_box box) {
    const gr_d3d9_format *format = level.image->format;
    gr_box whole = gr_d3d9_level_extent(level);
    return has_span(box.x, box.width, whole.width, format->block_width) &&
           has_span(box.y, box.height, whole.height, format->block_height) &&
           has_span(box.z, box.depth, whole.depth, 1);
}

gr_box gr_d3d9_box_of_box(gr_d3d9_level level, const D3DBOX *box) {
    if (!box) return gr_d3d9_level_extent(level);
    return (gr_box){
        box->Left, box->Top, box->Front, box->Right - box->Left, box->Bottom - box->Top, box->Back - box->Front};
}

gr_box gr_d3d9_box_of_rect(gr_d3d9_level level, const RECT *rect) {
    if (!rect) return gr_d3d9_level_extent(level);
    return gr_d3d9_box_of_box(
        level, &(D3DBOX){(UINT)rect->left, (UINT)rect->top, (UINT)rect->right, (UINT)rect->bottom, 0, 1});
}

gr_pitch gr_d3d9_level_pitch(gr_d3d9_level level) {
    const gr_d3d9_format *format = level.image->format;
    gr_box whole = gr_d3d9_level_extent(level);
    size_t row = (size_t)divide_up(whole.width, format->block_width) * format->block_bytes;
    if (!level.image->desc.user_memory) row = gr_round_up(row, 4);
    uint32_t rows = divide_up(whole.height, format->block_height);
    if (format->flags & GR_D3D9_FORMAT_PLANAR) rows += divide_up(rows, 2);
    return (gr_pitch){row, row * rows};
}

gr_pitch gr_d3d9_level_lock_pitch(gr_d3d9_level level) {
    if (!(level.image->format->flags & GR_D3D9_FORMAT_DISGUISED)) return gr_d3d9_level_pitch(level);
    gr_box whole = gr_d3d9_level_extent(level);
    size_t row = gr_round_up(whole.width, 4);
    return (gr_pitch){row, row * whole.height};
}

uint8_t *gr_d3d9_level_address(gr_d3d9_level level, gr_box box) {
    const gr_d3d9_image *image = level.image;
    gr_pitch pitch = gr_d3d9_level_pitch(level);
    return image->memory + level.face * image->face_size + image->level_offsets[level.level] + box.z * pitch.slice +
           box.y / image->format->block_height * pitch.row +
           (size_t)(box.x / image->format->block_width) * image->format->block_bytes;
}

static uint32_t full_level_count(const gr_d3d9_image_desc *desc) {
    return 32 - (uint32_t)__builtin_clz(desc->width | desc->height | desc->depth);
}

static HRESULT check_size(gr_d3d9_device *device, const gr_d3d9_image_desc *desc, const gr_d3d9_format *format) {
    UINT largest = desc->type == D3DRTYPE_VOLUMETEXTURE ? GR_MAX_DEPTH : GR_MAX_SIZE;
    if (desc->width - 1 >= largest || desc->height - 1 >= largest || desc->depth - 1 >= largest)
        return GR_D3D9_INVALID(device, "the size is %ux%ux%u; each side must be from 1 to %u", desc->width,
                               desc->height, desc->depth, largest);
    if (format->block_height > 1 && !(format->flags & GR_D3D9_FORMAT_DISGUISED) && (desc->width | desc->height) % 4)
        return GR_D3D9_INVALID(device, "the size is %ux%u; %s needs multiples of 4", desc->width, desc->height,
                               format->name);
    if (desc->levels > full_level_count(desc))
        return GR_D3D9_INVALID(device, "%u levels were asked for; this size has %u", desc->levels,
                               full_level_count(desc));
    return D3D_OK;
}

static HRESULT check_usage(gr_d3d9_device *device, const gr_d3d9_image_desc *desc) {
    GR_D3D9_TRY(gr_d3d9_check_pool(device, desc->pool, desc->usage));
    if (desc->type == D3DRTYPE_SURFACE && desc->pool == D3DPOOL_MANAGED)
        return GR_D3D9_INVALID(device, "only textures and buffers can be in D3DPOOL_MANAGED");
    if (desc->usage & D3DUSAGE_WRITEONLY) return GR_D3D9_INVALID(device, "D3DUSAGE_WRITEONLY is only for buffers");
    if (desc->usage & ATTACHMENT && (desc->pool != D3DPOOL_DEFAULT || desc->usage & D3DUSAGE_DYNAMIC))
        return GR_D3D9_INVALID(device, "a render target or depth buffer must be in D3DPOOL_DEFAULT and not dynamic");
    if (desc->usage & D3DUSAGE_AUTOGENMIPMAP &&
        (desc->levels > 1 || desc->pool == D3DPOOL_SYSTEMMEM || desc->type == D3DRTYPE_VOLUMETEXTURE))
        return GR_D3D9_INVALID(device, "D3DUSAGE_AUTOGENMIPMAP needs 0 or 1 levels, and rules out volumes and "
                                       "D3DPOOL_SYSTEMMEM");
    return D3D_OK;
}

static HRESULT check_user_memory(gr_d3d9_device *device, const gr_d3d9_image_desc *desc, const gr_d3d9_format *format) {
    if (desc->levels != 1 || (desc->type != D3DRTYPE_SURFACE && desc->type != D3DRTYPE_TEXTURE))
        return GR_D3D9_INVALID(device, "only a surface or a 2D texture of 1 level can use the program's memory");
    uint32_t unit = format->flags & GR_D3D9_FORMAT_PLANAR ? 2 : format->block_height;
    if ((desc->width | desc->height) % unit == 0) return D3D_OK;
    return GR_D3D9_INVALID(device, "the size is %ux%u; %s in the program's memory needs multiples of %u", desc->width,
                           desc->height, format->name, unit);
}

static HRESULT check_format(gr_d3d9_device *device, const gr_d3d9_image_desc *desc, const gr_d3d9_format *format) {
    if (format->flags & GR_D3D9_FORMAT_DEPTH && desc->type != D3DRTYPE_SURFACE && desc->pool != D3DPOOL_DEFAULT)
        return GR_D3D9_INVALID(device, "a %s texture needs D3DPOOL_DEFAULT", format->name);
    /* The device never reads the scratch pool, so any format can be there. */
    if (desc->pool != D3DPOOL_SCRATCH && !gr_d3d9_format_supports(format, desc->type, desc->usage))
        return GR_D3D9_INVALID(device, "%s does not serve resource type %u with usage %#x", format->name, desc->type,
                               (UINT)desc->usage);
    if (desc->multisample == D3DMULTISAMPLE_NONE) return D3D_OK;
    if (desc->quality >= gr_d3d9_format_qualities(format, desc->multisample))
        return GR_D3D9_INVALID(device, "%s has no multisample type %u of quality %u; use 2, 4 or 8 with quality 0",
                               format->name, desc->multisample, (UINT)desc->quality);
    return desc->lockable ? GR_D3D9_INVALID(device, "a multisampled surface cannot be lockable") : D3D_OK;
}

/* Levels follow one another by the pitch that locks report, and each face starts on 16 bytes: programs rely on
 * both. Returns the bytes to allocate, which cover the real blocks of a disguised format as well. */
static uint64_t lay_out(gr_d3d9_image *image) {
    uint64_t offset = 0, end = 0;
    for (uint32_t i = 0; i < image->desc.levels; i++) {
        gr_d3d9_level level = {image, 0, i};
        gr_box whole = gr_d3d9_level_extent(level);
        /* One slice may pass the range of a 32-bit size_t only at the largest size and texel. */
        if ((uint64_t)whole.width * whole.height * LARGEST_BLOCK > SIZE_MAX) return UINT64_MAX;
        uint64_t real_end = offset + (uint64_t)gr_d3d9_level_pitch(level).slice * whole.depth;
        end = real_end > end ? real_end : end;
        image->level_offsets[i] = (size_t)offset;
        offset += (uint64_t)gr_d3d9_level_lock_pitch(level).slice * whole.depth;
    }
    uint64_t face_size = (offset + 15) / 16 * 16;
    image->face_size = (size_t)face_size;
    return face_size * (image->faces - 1) + (end > face_size ? end : face_size);
}

static bool lives_in_memory(const gr_d3d9_image *image) {
    const gr_d3d9_format *format = image->format;
    if (image->desc.pool != D3DPOOL_DEFAULT || format->decode) return true;
    if (!image->desc.lockable) return false;
    return image->desc.usage & D3DUSAGE_DYNAMIC || format->block_width > 1 || format->flags & GR_D3D9_FORMAT_EMPTY;
}

static HRESULT allocate(gr_d3d9_image *image) {
    const gr_d3d9_image_desc *desc = &image->desc;
    uint64_t size = lay_out(image);
    if (size > PTRDIFF_MAX) return GR_D3D9_NO_MEMORY(image->device);
    if (lives_in_memory(image)) {
        image->memory = desc->user_memory ? desc->user_memory : gr_aligned_calloc((size_t)size);
        if (!image->memory) return GR_D3D9_NO_MEMORY(image->device);
        image->memory_size = (size_t)size;
        image->borrowed = desc->user_memory;
        image->stale = desc->pool != D3DPOOL_DEFAULT || image->format->decode;
    }
    if (desc->type != D3DRTYPE_SURFACE && (desc->pool == D3DPOOL_MANAGED || desc->pool == D3DPOOL_SYSTEMMEM)) {
        image->dirty = calloc(image->faces, sizeof *image->dirty);
        if (!image->dirty) return GR_D3D9_NO_MEMORY(image->device);
        for (uint32_t face = 0; face < image->faces; face++)
            gr_d3d9_image_mark_dirty(image, face, gr_d3d9_level_extent((gr_d3d9_level){image, face, 0}));
    }
    if (desc->pool != D3DPOOL_DEFAULT || image->format->flags & GR_D3D9_FORMAT_EMPTY) return D3D_OK;
    image->video_memory = size;
    image->device->video_memory += size;
    return gr_d3d9_image_create_texture(image);
}

HRESULT gr_d3d9_image_init(gr_d3d9_image *image, gr_d3d9_device *device, const gr_d3d9_image_desc *desc) {
    const gr_d3d9_format *format = gr_d3d9_format_find(desc->format);
    if (!format) return GR_D3D9_INVALID(device, "format %#x is not supported", desc->format);
    GR_D3D9_TRY(check_size(device, desc, format));
    GR_D3D9_TRY(check_usage(device, desc));
    GR_D3D9_TRY(check_format(device, desc, format));
    if (desc->user_memory) GR_D3D9_TRY(check_user_memory(device, desc, format));

    *image = (gr_d3d9_image){.device = device, .desc = *desc, .format = format, .mip_filter = D3DTEXF_LINEAR};
    image->faces = desc->type == D3DRTYPE_CUBETEXTURE ? GR_D3D9_FACES : 1;
    image->desc.levels = image->stored_levels = desc->levels ? desc->levels : full_level_count(desc);
    if (desc->usage & D3DUSAGE_AUTOGENMIPMAP) {
        image->desc.levels = 1;
        image->stored_levels = format->flags & GR_D3D9_FORMAT_TARGET ? full_level_count(desc) : 1;
    }
    image->desc.lockable |=
        desc->pool != D3DPOOL_DEFAULT || desc->usage & D3DUSAGE_DYNAMIC || format->flags & GR_D3D9_FORMAT_LOCKABLE;
    HRESULT result = allocate(image);
    if (FAILED(result)) gr_d3d9_image_free(image);
    return result;
}

void gr_d3d9_image_free(gr_d3d9_image *image) {
    if (image->texture.id) gr_texture_destroy(image->device->context, image->texture);
    image->device->video_memory -= image->video_memory;
    if (!image->borrowed) gr_aligned_free(image->memory);
    free(image->dirty);
}
