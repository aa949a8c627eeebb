/* Samplers and their builders. Settings are checked when a sampler is made or registered. */
#include "nvn_cpu/sampler.h"
#include "nvn_cpu/accessors.h"

typedef gr_nvn_sampler_state settings;

static gr_status convert_wrap(NVNwrapMode mode, gr_address *address, gr_error *error) {
    static const gr_address addresses[] = {
        [NVN_WRAP_MODE_CLAMP] = GR_ADDRESS_HALF_BORDER,
        [NVN_WRAP_MODE_REPEAT] = GR_ADDRESS_REPEAT,
        [NVN_WRAP_MODE_MIRROR_CLAMP] = GR_ADDRESS_MIRROR_HALF_BORDER,
        [NVN_WRAP_MODE_MIRROR_CLAMP_TO_EDGE] = GR_ADDRESS_MIRROR_ONCE,
        [NVN_WRAP_MODE_CLAMP_TO_BORDER] = GR_ADDRESS_BORDER,
        [NVN_WRAP_MODE_MIRRORED_REPEAT] = GR_ADDRESS_MIRROR,
        [NVN_WRAP_MODE_CLAMP_TO_EDGE] = GR_ADDRESS_CLAMP,
    };
    if ((size_t)mode >= GR_COUNT_OF(addresses))
        return gr_fail(error, GR_ERR_INVALID, "%d is no NVNwrapMode", (int)mode);
    if (mode == NVN_WRAP_MODE_MIRROR_CLAMP_TO_BORDER)
        return gr_fail(error, GR_ERR_UNSUPPORTED, "wrap mode MIRROR_CLAMP_TO_BORDER is not supported");
    *address = addresses[mode];
    return GR_OK;
}

gr_status gr_nvn_sampler_convert(const settings *state, gr_sampler *sampler, gr_error *error) {
    uint32_t min = state->min_filter, mag = state->mag_filter, func = state->compare_func;
    if (min > NVN_MIN_FILTER_LINEAR_MIPMAP_LINEAR || mag > NVN_MAG_FILTER_LINEAR)
        return gr_fail(error, GR_ERR_INVALID, "the filters are %" PRIu32 " and %" PRIu32 "; use 0 to 5, and 0 or 1",
                       min, mag);
    if (state->compare_mode && (func < NVN_COMPARE_FUNC_NEVER || func > NVN_COMPARE_FUNC_ALWAYS))
        return gr_fail(error, GR_ERR_INVALID, "%" PRIu32 " is no NVNcompareFunc", func);
    if (state->reduction != NVN_SAMPLER_REDUCTION_AVERAGE)
        return gr_fail(error, GR_ERR_UNSUPPORTED, "a MIN or MAX reduction filter is not supported");
    if (state->lod_snap != 0) return gr_fail(error, GR_ERR_UNSUPPORTED, "a LOD snap other than 0 is not supported");
    *sampler = (gr_sampler){
        .min_filter = (gr_filter)(min & 1),
        .mag_filter = (gr_filter)mag,
        .mip_filter = (gr_mip_filter)(min >> 1),
        .lod_bias = state->lod_bias,
        .min_lod = gr_clamp_float(state->min_lod, 0, GR_MAX_LEVELS),
        .max_lod = gr_clamp_float(state->max_lod, 0, GR_MAX_LEVELS),
        .has_max_lod = state->max_lod < GR_MAX_LEVELS,
        .max_anisotropy = (uint32_t)gr_clamp_float(state->anisotropy, 1, 16),
        .compare = state->compare_mode ? (gr_compare)func : GR_COMPARE_OFF,
        .border = state->border,
        .seamless = true,
    };
    for (size_t i = 0; i < 3; i++) GR_TRY(convert_wrap(state->wrap[i], &sampler->address[i], error));
    return GR_OK;
}

static settings of_SamplerBuilder(const char *entry, const NVNsamplerBuilder *opaque) {
    settings state;
    GR_NVN_LOAD(entry, state, opaque);
    return state;
}

static settings of_Sampler(const char *entry, const NVNsampler *opaque) {
    const gr_nvn_sampler *sampler = gr_nvn_get(entry, GR_NVN_SAMPLER, opaque);
    return sampler ? sampler->state : (settings){0};
}

/* `...` are the parameters after the builder. */
#define SETTER(Name, change, ...)                                                                                      \
    static void set_SamplerBuilder##Name(NVNsamplerBuilder *opaque, __VA_ARGS__) {                                     \
        const char *entry = "nvnSamplerBuilderSet" #Name;                                                              \
        settings s = of_SamplerBuilder(entry, opaque);                                                                 \
        change;                                                                                                        \
        GR_NVN_STORE(opaque, s);                                                                                       \
    }

static void copy_color(const char *entry, void *to, const void *from) {
    if (gr_nvn_given(NULL, entry, "the colour", to) && gr_nvn_given(NULL, entry, "the colour", from))
        memcpy(to, from, sizeof(gr_color));
}

SETTER(Device, s.device = device, NVNdevice *device)
SETTER(MinMagFilter, (s.min_filter = min, s.mag_filter = mag), NVNminFilter min, NVNmagFilter mag)
SETTER(WrapMode, (s.wrap[0] = u, s.wrap[1] = v, s.wrap[2] = w), NVNwrapMode u, NVNwrapMode v, NVNwrapMode w)
SETTER(LodClamp, (s.min_lod = min, s.max_lod = max), float min, float max)
SETTER(LodBias, s.lod_bias = bias, float bias)
SETTER(LodSnap, s.lod_snap = snap, float snap)
SETTER(Compare, (s.compare_mode = mode, s.compare_func = func), NVNcompareMode mode, NVNcompareFunc func)
SETTER(BorderColor, copy_color(entry, &s.border, color), const float *color)
SETTER(BorderColori, copy_color(entry, &s.border, color), const int *color)
SETTER(BorderColorui, copy_color(entry, &s.border, color), const uint32_t *color)
SETTER(MaxAnisotropy, s.anisotropy = anisotropy, float anisotropy)
SETTER(ReductionFilter, s.reduction = reduction, NVNsamplerReduction reduction)

/* The device stays, since programs set it before or after the defaults. */
static void builder_defaults(NVNsamplerBuilder *opaque) {
    settings state = {
        .device = of_SamplerBuilder("nvnSamplerBuilderSetDefaults", opaque).device,
        .min_filter = NVN_MIN_FILTER_LINEAR,
        .mag_filter = NVN_MAG_FILTER_LINEAR,
        .wrap = {NVN_WRAP_MODE_REPEAT, NVN_WRAP_MODE_REPEAT, NVN_WRAP_MODE_REPEAT},
        .compare_func = NVN_COMPARE_FUNC_LEQUAL,
        .max_lod = 1000,
        .anisotropy = 1,
    };
    GR_NVN_STORE(opaque, state);
}

/* A builder and a sampler have the same getters. */
#define GETTER(Object, opaque_type, Name, give, ...)                                                                   \
    static void get_##Object##Name(const opaque_type *opaque, __VA_ARGS__) {                                           \
        const char *entry = "nvn" #Object "Get" #Name;                                                                 \
        settings s = of_##Object(entry, opaque);                                                                       \
        give;                                                                                                          \
    }
#define GETTERS(...) GETTER(SamplerBuilder, NVNsamplerBuilder, __VA_ARGS__) GETTER(Sampler, NVNsampler, __VA_ARGS__)

#define VALUE(Object, opaque_type, Name, type, member)                                                                 \
    static type get_##Object##Name(const opaque_type *opaque) {                                                        \
        return of_##Object("nvn" #Object "Get" #Name, opaque).member;                                                  \
    }
#define VALUES(...) VALUE(SamplerBuilder, NVNsamplerBuilder, __VA_ARGS__) VALUE(Sampler, NVNsampler, __VA_ARGS__)

GETTERS(MinMagFilter, (GR_NVN_GIVE(min, s.min_filter), GR_NVN_GIVE(mag, s.mag_filter)), NVNminFilter *min,
        NVNmagFilter *mag)
GETTERS(WrapMode, (GR_NVN_GIVE(u, s.wrap[0]), GR_NVN_GIVE(v, s.wrap[1]), GR_NVN_GIVE(w, s.wrap[2])), NVNwrapMode *u,
        NVNwrapMode *v, NVNwrapMode *w)
GETTERS(LodClamp, (GR_NVN_GIVE(min, s.min_lod), GR_NVN_GIVE(max, s.max_lod)), float *min, float *max)
GETTERS(Compare, (GR_NVN_GIVE(mode, s.compare_mode), GR_NVN_GIVE(func, s.compare_func)), NVNcompareMode *mode,
        NVNcompareFunc *func)
GETTERS(BorderColor, copy_color(entry, color, &s.border), float *color)
GETTERS(BorderColori, copy_color(entry, color, &s.border), int *color)
GETTERS(BorderColorui, copy_color(entry, color, &s.border), uint32_t *color)
VALUES(LodBias, float, lod_bias)
VALUES(MaxAnisotropy, float, anisotropy)
VALUES(ReductionFilter, NVNsamplerReduction, reduction)
VALUE(SamplerBuilder, NVNsamplerBuilder, LodSnap, float, lod_snap)

static NVNboolean initialize(NVNsampler *opaque, const NVNsamplerBuilder *from) {
    const char *entry = "nvnSamplerInitialize";
    settings state;
    if (!GR_NVN_LOAD(entry, state, from)) return false;
    gr_nvn_device *device = gr_nvn_get(entry, GR_NVN_DEVICE, state.device);
    gr_error error;
    if (device && gr_nvn_sampler_convert(&state, &(gr_sampler){0}, &error) != GR_OK) {
        gr_nvn_report(device, entry, "%s", error.message);
        return false;
    }
    gr_nvn_sampler *sampler = gr_nvn_create(entry, device, GR_NVN_SAMPLER, opaque, sizeof *sampler);
    if (sampler) sampler->state = state;
    return sampler != NULL;
}

GR_NVN_LIFE(Sampler, NVNsampler, GR_NVN_SAMPLER)

static NVNboolean compare(const NVNsampler *a, const NVNsampler *b) {
    settings first = of_Sampler("nvnSamplerCompare", a), second = of_Sampler("nvnSamplerCompare", b);
    size_t size = offsetof(settings, border) + sizeof first.border; /* short of any padding */
    return first.device && memcmp((const uint8_t *)&first, (const uint8_t *)&second, size) == 0;
}

static uint64_t debug_id(const NVNsampler *opaque) {
    const gr_nvn_object *object = gr_nvn_get("nvnSamplerGetDebugID", GR_NVN_SAMPLER, opaque);
    return object ? object->serial : 0;
}

#define SETTING_ENTRIES(Name) GR_NVN_ACCESS_ENTRIES(SamplerBuilder, Name), GR_NVN_GET_ENTRY(Sampler, Name)

const gr_nvn_entry gr_nvn_sampler_entries[] = {
    GR_NVN_ENTRY(SamplerBuilderSetDefaults, builder_defaults),
    GR_NVN_SET_ENTRY(SamplerBuilder, Device),
    GR_NVN_ACCESS_ENTRIES(SamplerBuilder, LodSnap),
    SETTING_ENTRIES(MinMagFilter),
    SETTING_ENTRIES(WrapMode),
    SETTING_ENTRIES(LodClamp),
    SETTING_ENTRIES(LodBias),
    SETTING_ENTRIES(Compare),
    SETTING_ENTRIES(BorderColor),
    SETTING_ENTRIES(BorderColori),
    SETTING_ENTRIES(BorderColorui),
    SETTING_ENTRIES(MaxAnisotropy),
    SETTING_ENTRIES(ReductionFilter),
    GR_NVN_ENTRY(SamplerInitialize, initialize),
    GR_NVN_LIFE_ENTRIES(Sampler),
    GR_NVN_ENTRY(SamplerCompare, compare),
    GR_NVN_ENTRY(SamplerGetDebugID, debug_id),
    {0},
};
