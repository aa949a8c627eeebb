/* A view as a core texture. */
#include "nvn_cpu/texture.h"
#include "texture/format.h"

static gr_texture_kind kind_of(NVNtextureTarget target) {
    switch (target) {
    case NVN_TEXTURE_TARGET_3D: return GR_TEXTURE_VOLUME;
    case NVN_TEXTURE_TARGET_CUBEMAP: return GR_TEXTURE_CUBE;
    case NVN_TEXTURE_TARGET_CUBEMAP_ARRAY: return GR_TEXTURE_CUBE_ARRAY;
    case NVN_TEXTURE_TARGET_1D_ARRAY:
    case NVN_TEXTURE_TARGET_2D_ARRAY:
    case NVN_TEXTURE_TARGET_2D_MULTISAMPLE_ARRAY: return GR_TEXTURE_2D_ARRAY;
    default: return GR_TEXTURE_2D;
    }
}

/* Every layer, with the texture's own target. Attachments, clears and most views share this copy. */
static gr_nvn_copy_key whole_key(const gr_nvn_view *view) {
    return (gr_nvn_copy_key){.address = view->range.pool->address + view->range.offset,
                             .size = view->range.size,
                             .layout = view->layout,
                             .format = view->format->core,
                             .kind = (uint16_t)kind_of((NVNtextureTarget)view->texture->built.target),
                             .form =
                                 view->target == NVN_TEXTURE_TARGET_BUFFER ? GR_NVN_FORM_LONG_ROW : GR_NVN_FORM_TEXELS};
}

/* The core binds all the layers of a texture, so a view of some has a copy of its own. */
static gr_status shader_key(const gr_nvn_view *view, gr_nvn_copy_key *key, gr_error *error) {
    const char *label = view->texture->object.label;
    gr_texture_kind kind = kind_of(view->target);
    *key = whole_key(view);
    if (view->volume != (kind == GR_TEXTURE_VOLUME))
        return gr_fail(error, GR_ERR_UNSUPPORTED, "a shader cannot see the volume \"%s\" through a 2D view", label);
    if (view->volume) return GR_OK;
    uint32_t layers = kind == GR_TEXTURE_2D ? 1 : view->layer_count;
    if (kind == GR_TEXTURE_CUBE) layers = gr_min_u32(layers, 6);
    if ((kind == GR_TEXTURE_CUBE || kind == GR_TEXTURE_CUBE_ARRAY) && layers % 6)
        return gr_fail(error, GR_ERR_INVALID, "the cube view of \"%s\" has %" PRIu32 " layers; use a multiple of 6",
                       label, layers);
    key->address += view->layer * view->layout.layer_stride;
    key->size -= (view->layout.layers - layers) * view->layout.layer_stride;
    key->layout.layers = layers;
    key->kind = (uint16_t)kind;
    return GR_OK;
}

static gr_status use_parts(gr_nvn_memory *memory, const gr_nvn_view *view, const gr_nvn_copy_key *key,
                           gr_nvn_parts parts, bool written, gr_texture *texture, gr_error *error) {
    gr_nvn_copy *copy = NULL;
    GR_TRY(gr_nvn_cache_get(memory, key, &view->texture->object, &copy, error));
    *texture = copy->texture;
    return gr_nvn_cache_use(memory, copy, parts, written, error);
}

/* Layers or slices of the view's first level. A volume's level is one part. */
static gr_status use_layers(gr_nvn_memory *memory, const gr_nvn_view *view, uint32_t layer, uint32_t count,
                            bool written, gr_texture *texture, gr_error *error) {
    gr_nvn_copy_key key = whole_key(view);
    if (written && !gr_format_is_renderable(view->format->core))
        return gr_fail(error, GR_ERR_UNSUPPORTED, "\"%s\" is %s, which cannot be rendered to",
                       view->texture->object.label, view->format->name);
    uint32_t first = view->level * key.layout.layers + (view->volume ? 0 : layer);
    return use_parts(memory, view, &key, (gr_nvn_parts){first, first + (view->volume ? 1 : count)}, written, texture,
                     error);
}

static gr_status refuse_buffer(const gr_nvn_view *view, gr_error *error) {
    if (view->target != NVN_TEXTURE_TARGET_BUFFER) return GR_OK;
    return gr_fail(error, GR_ERR_UNSUPPORTED, "\"%s\" is a buffer texture, which only shaders and plain copies can use",
                   view->texture->object.label);
}

gr_status gr_nvn_area_region(gr_nvn_memory *memory, const gr_nvn_area *area, bool written, gr_region *region,
                             gr_error *error) {
    GR_TRY(refuse_buffer(&area->view, error));
    *region = (gr_region){.level = area->view.level, .box = area->pixels};
    return use_layers(memory, &area->view, area->pixels.z, area->pixels.depth, written, &region->texture, error);
}

static gr_swizzle swizzle_of(NVNtextureSwizzle swizzle, int channel, bool opaque) {
    if (swizzle == NVN_TEXTURE_SWIZZLE_ZERO) return GR_SWIZZLE_ZERO;
    if (swizzle == NVN_TEXTURE_SWIZZLE_ONE || (swizzle == NVN_TEXTURE_SWIZZLE_A && opaque)) return GR_SWIZZLE_ONE;
    int from = (int)swizzle - NVN_TEXTURE_SWIZZLE_R;
    return from == channel ? GR_SWIZZLE_SAME : (gr_swizzle)(GR_SWIZZLE_R + from);
}

static gr_nvn_image describe(const gr_nvn_view *view, const gr_nvn_copy_key *key) {
    gr_format format = key->form == GR_NVN_FORM_STENCIL ? GR_FORMAT_R8_UINT : view->format->core;
    const gr_format_info *info = &gr_formats[format];
    gr_nvn_image image = {.format = format,
                          .kind = (gr_texture_kind)key->kind,
                          .target = view->target,
                          .level = view->level,
                          .level_count = view->level_count,
                          .width = gr_nvn_mip_size(key->layout.width, view->level),
                          .height = gr_nvn_mip_size(key->layout.height, view->level),
                          .depth = gr_nvn_mip_size(key->layout.depth, view->level) * key->layout.layers,
                          .samples = key->layout.samples,
                          .buffer_texels = key->form == GR_NVN_FORM_LONG_ROW ? key->layout.width : 0,
                          .srgb = view->format->srgb,
                          .opaque = view->format->opaque,
                          .has_depth = info->depth && format != GR_FORMAT_S8,
                          .has_stencil = info->stencil,
                          .integer = gr_format_is_integer(info)};
    for (int c = 0; c < 4; c++) image.swizzle[c] = swizzle_of(view->swizzle[c], c, image.opaque);
    return image;
}

gr_status gr_nvn_image_get(gr_nvn_memory *memory, const gr_nvn_texture_ref *ref, gr_nvn_use use, gr_nvn_image *image,
                           gr_error *error) {
    gr_nvn_view view;
    GR_TRY(gr_nvn_view_resolve(memory, ref, &view, error));
    gr_nvn_copy_key key = whole_key(&view);
    if (use == GR_NVN_ATTACH) {
        GR_TRY(refuse_buffer(&view, error));
        *image = describe(&view, &key);
        image->layer = view.layer;
        image->depth = view.layer_count;
        return use_layers(memory, &view, view.layer, 1, true, &image->texture, error);
    }
    GR_TRY(shader_key(&view, &key, error));
    if (use == GR_NVN_SAMPLE && view.stencil && key.form == GR_NVN_FORM_TEXELS) key.form = GR_NVN_FORM_STENCIL;
    if (use != GR_NVN_SAMPLE) view.level_count = 1;
    *image = describe(&view, &key);
    gr_nvn_parts parts = {view.level * key.layout.layers, (view.level + view.level_count) * key.layout.layers};
    return use_parts(memory, &view, &key, parts, use == GR_NVN_STORE, &image->texture, error);
}
