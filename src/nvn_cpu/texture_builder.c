/* The entry points of texture builders. */
#include "nvn_cpu/entry.h"
#include "nvn_cpu/texture.h"

static gr_nvn_texture_builder load(const char *entry, const NVNtextureBuilder *builder) {
    gr_nvn_texture_builder b;
    GR_NVN_LOAD(entry, b, builder);
    return b;
}

#define SETTER(name, type, member)                                                                                     \
    static void set_##member(NVNtextureBuilder *builder, type value) {                                                 \
        gr_nvn_texture_builder b = load("nvnTextureBuilderSet" #name, builder);                                        \
        b.member = (__typeof__(b.member))value;                                                                        \
        GR_NVN_STORE(builder, b);                                                                                      \
    }
#define GETTER(name, type, member)                                                                                     \
    static type get_##member(const NVNtextureBuilder *builder) {                                                       \
        return (type)load("nvnTextureBuilderGet" #name, builder).member;                                               \
    }
#define MEMBER(name, type, member) SETTER(name, type, member) GETTER(name, type, member)

SETTER(Flags, int, flags)
GETTER(Flags, NVNtextureFlags, flags)
GETTER(MemoryOffset, ptrdiff_t, offset)
MEMBER(Target, NVNtextureTarget, target)
MEMBER(Width, int, width)
MEMBER(Height, int, height)
MEMBER(Depth, int, depth)
MEMBER(Levels, int, levels)
MEMBER(Format, NVNformat, format)
MEMBER(Samples, int, samples)
MEMBER(DepthStencilMode, NVNtextureDepthStencilMode, depth_stencil_mode)
MEMBER(PackagedTextureData, const void *, packaged_data)
MEMBER(Stride, ptrdiff_t, stride)
MEMBER(GLTextureName, uint32_t, gl_name)

static void set_device(NVNtextureBuilder *builder, NVNdevice *device) {
    gr_nvn_texture_builder b = load("nvnTextureBuilderSetDevice", builder);
    const gr_nvn_object *found = gr_nvn_get("nvnTextureBuilderSetDevice", GR_NVN_DEVICE, device);
    b.device = found ? found->id : 0;
    GR_NVN_STORE(builder, b);
}

/* Programs set the device before or after the defaults. */
static void set_defaults(NVNtextureBuilder *builder) {
    gr_nvn_texture_builder b = {
        .device = load("nvnTextureBuilderSetDefaults", builder).device,
        .target = NVN_TEXTURE_TARGET_2D,
        .width = 1,
        .height = 1,
        .depth = 1,
        .levels = 1,
        .format = NVN_FORMAT_RGBA8,
        .swizzle = {NVN_TEXTURE_SWIZZLE_R, NVN_TEXTURE_SWIZZLE_G, NVN_TEXTURE_SWIZZLE_B, NVN_TEXTURE_SWIZZLE_A}};
    GR_NVN_STORE(builder, b);
}

static void set_size_3d(NVNtextureBuilder *builder, int width, int height, int depth) {
    gr_nvn_texture_builder b = load("nvnTextureBuilderSetSize3D", builder);
    b.width = width;
    b.height = height;
    b.depth = depth;
    GR_NVN_STORE(builder, b);
}

static void set_size_1d(NVNtextureBuilder *builder, int width) {
    gr_nvn_texture_builder b = load("nvnTextureBuilderSetSize1D", builder);
    b.width = width;
    GR_NVN_STORE(builder, b);
}

/* It leaves the depth, which may have been set as a count of layers. */
static void set_size_2d(NVNtextureBuilder *builder, int width, int height) {
    gr_nvn_texture_builder b = load("nvnTextureBuilderSetSize2D", builder);
    b.width = width;
    b.height = height;
    GR_NVN_STORE(builder, b);
}

static void set_swizzle(NVNtextureBuilder *builder, NVNtextureSwizzle red, NVNtextureSwizzle green,
                        NVNtextureSwizzle blue, NVNtextureSwizzle alpha) {
    gr_nvn_texture_builder b = load("nvnTextureBuilderSetSwizzle", builder);
    memcpy(b.swizzle, (int[]){(int)red, (int)green, (int)blue, (int)alpha}, sizeof b.swizzle);
    GR_NVN_STORE(builder, b);
}

void gr_nvn_swizzle_give(const int swizzle[4], NVNtextureSwizzle *r, NVNtextureSwizzle *g, NVNtextureSwizzle *b,
                         NVNtextureSwizzle *a) {
    NVNtextureSwizzle *const to[] = {r, g, b, a};
    for (int c = 0; c < 4; c++) {
        if (to[c]) *to[c] = (NVNtextureSwizzle)swizzle[c];
    }
}

static void get_swizzle(const NVNtextureBuilder *builder, NVNtextureSwizzle *red, NVNtextureSwizzle *green,
                        NVNtextureSwizzle *blue, NVNtextureSwizzle *alpha) {
    gr_nvn_texture_builder b = load("nvnTextureBuilderGetSwizzle", builder);
    gr_nvn_swizzle_give(b.swizzle, red, green, blue, alpha);
}

static void set_storage(NVNtextureBuilder *builder, NVNmemoryPool *pool, ptrdiff_t offset) {
    gr_nvn_texture_builder b = load("nvnTextureBuilderSetStorage", builder);
    b.pool = pool;
    b.offset = offset;
    GR_NVN_STORE(builder, b);
}

static void set_packaged_layout(NVNtextureBuilder *builder, const NVNpackagedTextureLayout *layout) {
    gr_nvn_texture_builder b = load("nvnTextureBuilderSetPackagedTextureLayout", builder);
    b.has_packaged_layout = layout != NULL;
    if (layout) b.packaged_layout = *layout;
    GR_NVN_STORE(builder, b);
}

static NVNmemoryPool get_pool(const NVNtextureBuilder *builder) {
    const NVNmemoryPool *pool = load("nvnTextureBuilderGetMemoryPool", builder).pool;
    return pool ? *pool : (NVNmemoryPool){0};
}

/* A builder that describes no texture is reported. It takes no bytes, at an alignment that is safe to divide by. */
static gr_nvn_storage plan(const char *entry, const NVNtextureBuilder *builder) {
    gr_nvn_texture_builder b;
    gr_nvn_storage storage;
    gr_error error;
    if (GR_NVN_LOAD(entry, b, builder)) {
        if (gr_nvn_texture_plan(&b, &storage, &error) == GR_OK) return storage;
        gr_nvn_report(gr_nvn_find(GR_NVN_DEVICE, b.device), entry, "%s", error.message);
    }
    return (gr_nvn_storage){.alignment = GR_NVN_GOB_BYTES};
}

static size_t get_storage_size(const NVNtextureBuilder *builder) {
    return (size_t)plan("nvnTextureBuilderGetStorageSize", builder).size;
}

static size_t get_alignment(const NVNtextureBuilder *builder) {
    return plan("nvnTextureBuilderGetStorageAlignment", builder).alignment;
}

static NVNstorageClass get_class(const NVNtextureBuilder *builder) {
    return plan("nvnTextureBuilderGetStorageClass", builder).storage_class;
}

static size_t get_zcull_size(const NVNtextureBuilder *builder) {
    return plan("nvnTextureBuilderGetZCullStorageSize", builder).zcull_size;
}

#define BOTH(name, member)                                                                                             \
    GR_NVN_ENTRY(TextureBuilderSet##name, set_##member), GR_NVN_ENTRY(TextureBuilderGet##name, get_##member)

const gr_nvn_entry gr_nvn_texture_builder_entries[] = {
    BOTH(Flags, flags),
    BOTH(Target, target),
    BOTH(Width, width),
    BOTH(Height, height),
    BOTH(Depth, depth),
    BOTH(Levels, levels),
    BOTH(Format, format),
    BOTH(Samples, samples),
    BOTH(Swizzle, swizzle),
    BOTH(DepthStencilMode, depth_stencil_mode),
    BOTH(PackagedTextureData, packaged_data),
    BOTH(Stride, stride),
    BOTH(GLTextureName, gl_name),
    GR_NVN_ENTRY(TextureBuilderSetDevice, set_device),
    GR_NVN_ENTRY(TextureBuilderSetDefaults, set_defaults),
    GR_NVN_ENTRY(TextureBuilderSetSize1D, set_size_1d),
    GR_NVN_ENTRY(TextureBuilderSetSize2D, set_size_2d),
    GR_NVN_ENTRY(TextureBuilderSetSize3D, set_size_3d),
    GR_NVN_ENTRY(TextureBuilderSetStorage, set_storage),
    GR_NVN_ENTRY(TextureBuilderSetPackagedTextureLayout, set_packaged_layout),
    GR_NVN_ENTRY(TextureBuilderGetMemoryPool, get_pool),
    GR_NVN_ENTRY(TextureBuilderGetMemoryOffset, get_offset),
    GR_NVN_ENTRY(TextureBuilderGetStorageSize, get_storage_size),
    GR_NVN_ENTRY(TextureBuilderGetStorageAlignment, get_alignment),
    GR_NVN_ENTRY(TextureBuilderGetStorageClass, get_class),
    GR_NVN_ENTRY(TextureBuilderGetZCullStorageSize, get_zcull_size),
    {0},
};
