/* From a texture builder to the storage that it needs. */
#include "nvn_cpu/texture.h"

enum {
    MAX_BUFFER_TEXELS = 1 << 27,
    STRIDE_UNIT = 32,
    TARGET_STRIDE_UNIT = 128,
    ZCULL_BYTES = 32, /* nothing is kept there, but programs make a buffer of this size */
    /* Storage classes are opaque. These are the GPU's kinds of page. */
    CLASS_PITCH = 0,
    CLASS_BLOCK_LINEAR = 0xfe,
};

/* What the builder's height and depth mean for a target. */
typedef enum extent { UNUSED, PIXELS, LAYERS } extent;

static const struct target_rule {
    extent height, depth;
    int largest;
    bool mips, samples, pitch, cube;
} rules[] = {
    [NVN_TEXTURE_TARGET_1D] = {UNUSED, UNUSED, GR_MAX_SIZE, .mips = true},
    [NVN_TEXTURE_TARGET_2D] = {PIXELS, UNUSED, GR_MAX_SIZE, .mips = true, .pitch = true},
    [NVN_TEXTURE_TARGET_3D] = {PIXELS, PIXELS, GR_MAX_DEPTH, .mips = true},
    [NVN_TEXTURE_TARGET_1D_ARRAY] = {LAYERS, UNUSED, GR_MAX_SIZE, .mips = true},
    [NVN_TEXTURE_TARGET_2D_ARRAY] = {PIXELS, LAYERS, GR_MAX_SIZE, .mips = true},
    [NVN_TEXTURE_TARGET_2D_MULTISAMPLE] = {PIXELS, UNUSED, GR_MAX_SIZE, .samples = true},
    [NVN_TEXTURE_TARGET_2D_MULTISAMPLE_ARRAY] = {PIXELS, LAYERS, GR_MAX_SIZE, .samples = true},
    [NVN_TEXTURE_TARGET_RECTANGLE] = {PIXELS, UNUSED, GR_MAX_SIZE, .pitch = true},
    [NVN_TEXTURE_TARGET_CUBEMAP] = {PIXELS, UNUSED, GR_MAX_SIZE, .mips = true, .cube = true},
    [NVN_TEXTURE_TARGET_CUBEMAP_ARRAY] = {PIXELS, LAYERS, GR_MAX_SIZE, .mips = true, .cube = true},
    [NVN_TEXTURE_TARGET_BUFFER] = {UNUSED, UNUSED, MAX_BUFFER_TEXELS, .mips = false},
};

static gr_status check(const char *what, int value, int low, int high, gr_error *error) {
    if (value >= low && value <= high) return GR_OK;
    return gr_fail(error, GR_ERR_INVALID, "%s is %d; use %d to %d", what, value, low, high);
}

static gr_status take_extent(const char *what, int value, extent meaning, int largest, uint32_t *pixels,
                             uint32_t *layers, gr_error *error) {
    if (meaning == UNUSED) return GR_OK;
    GR_TRY(check(what, value, 1, meaning == LAYERS ? GR_MAX_DEPTH : largest, error));
    *(meaning == LAYERS ? layers : pixels) = (uint32_t)value;
    return GR_OK;
}

static gr_status take_shape(const gr_nvn_texture_builder *b, gr_nvn_layout *l, gr_error *error) {
    const struct target_rule *rule = &rules[b->target];
    l->height = l->depth = 1;
    l->layers = rule->cube ? 6 : 1;
    GR_TRY(take_extent("the width", b->width, PIXELS, rule->largest, &l->width, &l->layers, error));
    GR_TRY(take_extent("the height", b->height, rule->height, rule->largest, &l->height, &l->layers, error));
    GR_TRY(take_extent("the depth", b->depth, rule->depth, rule->largest, &l->depth, &l->layers, error));
    if (rule->cube && l->width != l->height)
        return gr_fail(error, GR_ERR_INVALID, "a cube's faces are square, not %dx%d", b->width, b->height);
    if (rule->cube && l->layers % 6)
        return gr_fail(error, GR_ERR_INVALID, "the depth is %d; a cube array counts faces, so use a multiple of 6",
                       b->depth);
    int most_levels = rule->mips ? 32 - __builtin_clz(l->width | l->height | l->depth) : 1;
    GR_TRY(check("the count of levels", b->levels, 1, most_levels, error));
    l->levels = (uint16_t)b->levels;
    if (rule->samples ? b->samples != 2 && b->samples != 4 && b->samples != 8 : b->samples != 0 && b->samples != 1)
        return gr_fail(error, GR_ERR_INVALID, "the count of samples is %d; use %s", b->samples,
                       rule->samples ? "2, 4 or 8" : "0, or a multisample target");
    l->samples = rule->samples ? (uint16_t)b->samples : 1;
    return GR_OK;
}

static gr_status take_format(const gr_nvn_texture_builder *b, gr_nvn_storage *storage, gr_error *error) {
    const gr_nvn_format *format = NULL;
    GR_TRY(gr_nvn_format_find(b->format, &format, error));
    gr_block block = gr_format_block(format->core);
    if (block.height > 1 && rules[b->target].height != PIXELS)
        return gr_fail(error, GR_ERR_INVALID, "%s is compressed, so the target needs two dimensions", format->name);
    if (rules[b->target].samples && !gr_format_is_renderable(format->core))
        return gr_fail(error, GR_ERR_INVALID, "%s cannot be rendered to, so it cannot be multisampled", format->name);
    storage->layout.element_width = (uint8_t)block.width;
    storage->layout.element_height = (uint8_t)block.height;
    storage->layout.element_bytes = (uint16_t)block.bytes;
    storage->zcull_size =
        b->format >= NVN_FORMAT_DEPTH16 && b->format <= NVN_FORMAT_DEPTH32F_STENCIL8 ? ZCULL_BYTES : 0;
    for (int c = 0; c < 4; c++) GR_TRY(check("a swizzle", b->swizzle[c], 0, NVN_TEXTURE_SWIZZLE_A, error));
    return check("the depth-stencil mode", b->depth_stencil_mode, 0, NVN_TEXTURE_DEPTH_STENCIL_MODE_STENCIL, error);
}

static gr_status plan_pitch(const gr_nvn_texture_builder *b, gr_nvn_storage *storage, gr_error *error) {
    gr_nvn_layout *layout = &storage->layout;
    uint32_t row = gr_nvn_divide_up(layout->width, layout->element_width) * layout->element_bytes;
    storage->storage_class = CLASS_PITCH;
    storage->alignment = b->flags & NVN_TEXTURE_FLAGS_LINEAR_RENDER_TARGET ? TARGET_STRIDE_UNIT : STRIDE_UNIT;
    if (b->target == NVN_TEXTURE_TARGET_BUFFER) {
        layout->stride = row;
        return GR_OK;
    }
    if (!rules[b->target].pitch || layout->levels > 1)
        return gr_fail(error, GR_ERR_INVALID, "a LINEAR texture has one level, and the target 2D or RECTANGLE");
    if (b->stride < (int64_t)row || b->stride > INT32_MAX - STRIDE_UNIT || (size_t)b->stride % storage->alignment)
        return gr_fail(error, GR_ERR_INVALID,
                       "the stride is %td; use a multiple of %" PRIu32 " that holds a row of %" PRIu32 " bytes",
                       b->stride, storage->alignment, row);
    layout->stride = (uint32_t)b->stride;
    return GR_OK;
}

/* A packaged layout has the block's height in its lowest three bits. */
static gr_status plan_blocks(const gr_nvn_texture_builder *b, gr_nvn_storage *storage, gr_error *error) {
    storage->storage_class = CLASS_BLOCK_LINEAR;
    storage->alignment = GR_NVN_GOB_BYTES;
    gr_nvn_layout_choose_block(&storage->layout, b->target == NVN_TEXTURE_TARGET_3D);
    if (!b->has_packaged_layout) return GR_OK;
    storage->layout.height_log2 = b->packaged_layout.layout[0] & 7;
    return check("the log2 of the packaged layout's block height", storage->layout.height_log2, 0,
                 GR_NVN_MAX_BLOCK_LOG2, error);
}

gr_status gr_nvn_texture_plan(const gr_nvn_texture_builder *builder, gr_nvn_storage *storage, gr_error *error) {
    *storage = (gr_nvn_storage){0};
    if (builder->flags & NVN_TEXTURE_FLAGS_SPARSE)
        return gr_fail(error, GR_ERR_UNSUPPORTED,
                       "NVN_TEXTURE_FLAGS_SPARSE is not supported; an ordinary texture may lie in a virtual pool");
    GR_TRY(check("the target", builder->target, 0, NVN_TEXTURE_TARGET_BUFFER, error));
    GR_TRY(take_shape(builder, &storage->layout, error));
    GR_TRY(take_format(builder, storage, error));
    bool pitch = builder->target == NVN_TEXTURE_TARGET_BUFFER ||
                 builder->flags & (NVN_TEXTURE_FLAGS_LINEAR | NVN_TEXTURE_FLAGS_LINEAR_RENDER_TARGET);
    GR_TRY((pitch ? plan_pitch : plan_blocks)(builder, storage, error));
    storage->size = gr_nvn_layout_finish(&storage->layout);
    if (storage->size <= PTRDIFF_MAX) return GR_OK;
    return gr_fail(error, GR_ERR_LIMIT, "the texture takes %" PRIu64 " bytes, more than this machine can address",
                   storage->size);
}
