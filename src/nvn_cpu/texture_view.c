/* The entry points of texture views, and what a view makes of a texture. */
#include "nvn_cpu/device.h"
#include "nvn_cpu/entry.h"
#include "nvn_cpu/texture.h"

enum { SETS_LEVELS = 1, SETS_LAYERS = 2, SETS_FORMAT = 4, SETS_SWIZZLE = 8, SETS_MODE = 16, SETS_TARGET = 32 };

/* A view as it lies in the application's memory. It has no padding, and what it does not set is zero. */
typedef struct settings {
    int level, level_count, layer, layer_count, format, mode, target;
    uint8_t swizzle[4];
    uint32_t sets;
} settings;

static settings load(const char *entry, const NVNtextureView *view) {
    settings s;
    GR_NVN_LOAD(entry, s, view);
    return s;
}

static void store(NVNtextureView *view, settings s, uint32_t sets) {
    s.sets |= sets;
    GR_NVN_STORE(view, s);
}

static void set_defaults(NVNtextureView *view) {
    if (gr_nvn_given(NULL, "nvnTextureViewSetDefaults", "the view", view)) memset(view, 0, sizeof *view);
}

static void set_levels(NVNtextureView *view, int first, int count) {
    settings s = load("nvnTextureViewSetLevels", view);
    s.level = first;
    s.level_count = count;
    store(view, s, SETS_LEVELS);
}

static void set_layers(NVNtextureView *view, int first, int count) {
    settings s = load("nvnTextureViewSetLayers", view);
    s.layer = first;
    s.layer_count = count;
    store(view, s, SETS_LAYERS);
}

static void set_format(NVNtextureView *view, NVNformat format) {
    settings s = load("nvnTextureViewSetFormat", view);
    s.format = (int)format;
    store(view, s, SETS_FORMAT);
}

static void set_swizzle(NVNtextureView *view, NVNtextureSwizzle r, NVNtextureSwizzle g, NVNtextureSwizzle b,
                        NVNtextureSwizzle a) {
    settings s = load("nvnTextureViewSetSwizzle", view);
    const NVNtextureSwizzle given[] = {r, g, b, a};
    for (int c = 0; c < 4; c++) s.swizzle[c] = (uint8_t)gr_min_u32((uint32_t)given[c], UINT8_MAX);
    store(view, s, SETS_SWIZZLE);
}

static void set_mode(NVNtextureView *view, NVNtextureDepthStencilMode mode) {
    settings s = load("nvnTextureViewSetDepthStencilMode", view);
    s.mode = (int)mode;
    store(view, s, SETS_MODE);
}

static void set_target(NVNtextureView *view, NVNtextureTarget target) {
    settings s = load("nvnTextureViewSetTarget", view);
    s.target = (int)target;
    store(view, s, SETS_TARGET);
}

/* Each getter gives whether the view sets the value, and stores it only then. */
static NVNboolean give_span(bool set, int first, int count, int *first_out, int *count_out) {
    if (set && first_out) *first_out = first;
    if (set && count_out) *count_out = count;
    return set;
}

static NVNboolean get_levels(const NVNtextureView *view, int *first, int *count) {
    settings s = load("nvnTextureViewGetLevels", view);
    return give_span(s.sets & SETS_LEVELS, s.level, s.level_count, first, count);
}

static NVNboolean get_layers(const NVNtextureView *view, int *first, int *count) {
    settings s = load("nvnTextureViewGetLayers", view);
    return give_span(s.sets & SETS_LAYERS, s.layer, s.layer_count, first, count);
}

static NVNboolean get_format(const NVNtextureView *view, NVNformat *format) {
    settings s = load("nvnTextureViewGetFormat", view);
    if (s.sets & SETS_FORMAT && format) *format = (NVNformat)s.format;
    return (s.sets & SETS_FORMAT) != 0;
}

static NVNboolean get_swizzle(const NVNtextureView *view, NVNtextureSwizzle *r, NVNtextureSwizzle *g,
                              NVNtextureSwizzle *b, NVNtextureSwizzle *a) {
    settings s = load("nvnTextureViewGetSwizzle", view);
    if (s.sets & SETS_SWIZZLE)
        gr_nvn_swizzle_give((int[]){s.swizzle[0], s.swizzle[1], s.swizzle[2], s.swizzle[3]}, r, g, b, a);
    return (s.sets & SETS_SWIZZLE) != 0;
}

static NVNboolean get_mode(const NVNtextureView *view, NVNtextureDepthStencilMode *mode) {
    settings s = load("nvnTextureViewGetDepthStencilMode", view);
    if (s.sets & SETS_MODE && mode) *mode = (NVNtextureDepthStencilMode)s.mode;
    return (s.sets & SETS_MODE) != 0;
}

static NVNboolean get_target(const NVNtextureView *view, NVNtextureTarget *target) {
    settings s = load("nvnTextureViewGetTarget", view);
    if (s.sets & SETS_TARGET && target) *target = (NVNtextureTarget)s.target;
    return (s.sets & SETS_TARGET) != 0;
}

static NVNboolean compare(const NVNtextureView *first, const NVNtextureView *second) {
    settings a = load("nvnTextureViewCompare", first), b = load("nvnTextureViewCompare", second);
    return first && second && memcmp(&a, &b, sizeof a) == 0;
}

const gr_nvn_entry gr_nvn_texture_view_entries[] = {
    GR_NVN_ENTRY(TextureViewSetDefaults, set_defaults),
    GR_NVN_ENTRY(TextureViewSetLevels, set_levels),
    GR_NVN_ENTRY(TextureViewSetLayers, set_layers),
    GR_NVN_ENTRY(TextureViewSetFormat, set_format),
    GR_NVN_ENTRY(TextureViewSetSwizzle, set_swizzle),
    GR_NVN_ENTRY(TextureViewSetDepthStencilMode, set_mode),
    GR_NVN_ENTRY(TextureViewSetTarget, set_target),
    GR_NVN_ENTRY(TextureViewGetLevels, get_levels),
    GR_NVN_ENTRY(TextureViewGetLayers, get_layers),
    GR_NVN_ENTRY(TextureViewGetFormat, get_format),
    GR_NVN_ENTRY(TextureViewGetSwizzle, get_swizzle),
    GR_NVN_ENTRY(TextureViewGetDepthStencilMode, get_mode),
    GR_NVN_ENTRY(TextureViewGetTarget, get_target),
    GR_NVN_ENTRY(TextureViewCompare, compare),
    {0},
};

#define REFUSE(view, error, format, ...)                                                                               \
    gr_fail(error, GR_ERR_INVALID, "the view of \"%s\": " format, (view)->texture->object.label, __VA_ARGS__)

/* A count of 0, or one that is too large, takes the rest. */
static gr_status take_span(const gr_nvn_view *view, const char *what, int first, int count, uint32_t whole,
                           uint32_t *first_out, uint32_t *count_out, gr_error *error) {
    if (first < 0 || (uint32_t)first >= whole || count < 0)
        return REFUSE(view, error, "it takes %d %s from %d; the texture has %" PRIu32, count, what, first, whole);
    *first_out = (uint32_t)first;
    *count_out = gr_min_u32(count ? (uint32_t)count : whole, whole - *first_out);
    return GR_OK;
}

/* A view may change the target within one of these. A volume's slices can be attached as 2D. */
static bool targets_agree(int own, int wanted) {
    static const char families[] = {[NVN_TEXTURE_TARGET_1D] = '1',
                                    [NVN_TEXTURE_TARGET_1D_ARRAY] = '1',
                                    [NVN_TEXTURE_TARGET_2D] = '2',
                                    [NVN_TEXTURE_TARGET_2D_ARRAY] = '2',
                                    [NVN_TEXTURE_TARGET_CUBEMAP] = '2',
                                    [NVN_TEXTURE_TARGET_CUBEMAP_ARRAY] = '2',
                                    [NVN_TEXTURE_TARGET_RECTANGLE] = '2',
                                    [NVN_TEXTURE_TARGET_3D] = '3',
                                    [NVN_TEXTURE_TARGET_2D_MULTISAMPLE] = 'm',
                                    [NVN_TEXTURE_TARGET_2D_MULTISAMPLE_ARRAY] = 'm',
                                    [NVN_TEXTURE_TARGET_BUFFER] = 'b'};
    if (wanted < 0 || wanted >= (int)sizeof families) return false;
    return families[own] == families[wanted] || (families[own] == '3' && families[wanted] == '2');
}

/* Elements keep their bytes. Where they cover other numbers of pixels, the two formats' levels shrink differently,
 * so the view has only its first. */
static gr_status take_format(gr_nvn_view *view, int format, gr_error *error) {
    gr_nvn_layout *layout = &view->layout;
    GR_TRY(gr_nvn_format_find(format, &view->format, error));
    gr_block block = gr_format_block(view->format->core);
    if (block.bytes != layout->element_bytes)
        return REFUSE(view, error, "an element of %s takes %" PRIu32 " bytes, and one of the texture %d",
                      view->format->name, block.bytes, layout->element_bytes);
    if (block.width == layout->element_width && block.height == layout->element_height) return GR_OK;
    if (layout->samples > 1 || view->target == NVN_TEXTURE_TARGET_BUFFER)
        return REFUSE(view, error, "%s is compressed, which this target cannot be", view->format->name);
    gr_nvn_level level = gr_nvn_layout_level(layout, view->level);
    layout->width = level.columns * block.width;
    layout->height = level.rows * block.height;
    layout->depth = level.slices;
    layout->levels = 1;
    layout->element_width = (uint8_t)block.width;
    layout->element_height = (uint8_t)block.height;
    view->range.offset += level.offset;
    view->range.size = (layout->layers - 1) * layout->layer_stride + level.size;
    view->level = 0;
    view->level_count = 1;
    return GR_OK;
}

static gr_status take_settings(gr_nvn_view *view, const settings *s, gr_error *error) {
    const gr_nvn_texture_builder *own = &view->texture->built;
    const gr_nvn_layout *layout = &view->layout;
    int target = s->sets & SETS_TARGET ? s->target : own->target;
    if (!targets_agree(own->target, target))
        return REFUSE(view, error, "the target is %d, which cannot show a texture of target %d", target, own->target);
    view->target = (NVNtextureTarget)target;
    GR_TRY(
        take_span(view, "levels", s->level, s->level_count, layout->levels, &view->level, &view->level_count, error));
    uint32_t layers = view->volume ? gr_nvn_mip_size(layout->depth, view->level) : layout->layers;
    GR_TRY(take_span(view, "layers", s->layer, s->layer_count, layers, &view->layer, &view->layer_count, error));
    for (int c = 0; c < 4; c++) {
        int swizzle = s->sets & SETS_SWIZZLE ? s->swizzle[c] : own->swizzle[c];
        if (swizzle > NVN_TEXTURE_SWIZZLE_A) return REFUSE(view, error, "swizzle %d names no channel", c);
        view->swizzle[c] = (NVNtextureSwizzle)swizzle;
    }
    int mode = s->sets & SETS_MODE ? s->mode : own->depth_stencil_mode;
    if (mode < 0 || mode > NVN_TEXTURE_DEPTH_STENCIL_MODE_STENCIL)
        return REFUSE(view, error, "the depth-stencil mode is %d; use 0 or 1", mode);
    int format = s->sets & SETS_FORMAT ? s->format : own->format;
    bool both = format == NVN_FORMAT_DEPTH24_STENCIL8 || format == NVN_FORMAT_DEPTH32F_STENCIL8;
    view->stencil = format == NVN_FORMAT_STENCIL8 || (both && mode == NVN_TEXTURE_DEPTH_STENCIL_MODE_STENCIL);
    return take_format(view, format, error);
}

gr_status gr_nvn_view_resolve(const gr_nvn_memory *memory, const gr_nvn_texture_ref *ref, gr_nvn_view *view,
                              gr_error *error) {
    const gr_nvn_texture *texture = gr_nvn_find(GR_NVN_TEXTURE, ref->texture);
    if (!texture)
        return gr_fail(error, GR_ERR_HANDLE, ref->texture ? "the texture was finalized" : "there is no texture");
    if (texture->object.device->memory != memory)
        return gr_fail(error, GR_ERR_HANDLE, "the texture \"%s\" belongs to another device", texture->object.label);
    const gr_nvn_pool *pool = gr_nvn_space_find(&memory->space, texture->address);
    if (!pool || pool->object.id != texture->pool)
        return gr_fail(error, GR_ERR_HANDLE, "the memory pool of the texture \"%s\" was finalized",
                       texture->object.label);
    *view = (gr_nvn_view){.texture = texture,
                          .layout = texture->storage.layout,
                          .range = {pool, texture->address - pool->address, texture->storage.size},
                          .volume = texture->built.target == NVN_TEXTURE_TARGET_3D};
    settings s = {0};
    if (ref->has_view) memcpy(&s, &ref->view, sizeof s);
    return take_settings(view, &s, error);
}
