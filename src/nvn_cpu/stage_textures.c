/* From the handles in a stage's banks, through the descriptor pools, to the core's texture and image slots. */
#include "base/bytes.h"
#include "base/fpmode.h"
#include "nvn_cpu/stage.h"
#include "texture/format.h"

#define NO_HANDLE UINT32_MAX

typedef gr_status binder(gr_nvn_stage *stage, uint32_t slot, uint32_t handle);

/* The texture slots or the image slots. */
typedef struct slots {
    const char *name;
    const gr_maxwell_binding *needs;
    uint32_t count;
    uint32_t *handles;
    binder *bind;
} slots;

static gr_status find_image(const gr_nvn_stage *stage, uint32_t handle, gr_nvn_use use, gr_nvn_image *image) {
    gr_nvn_device *device = stage->queue->device;
    const gr_nvn_texture_ref *ref = NULL;
    GR_TRY(gr_nvn_texture_descriptor(stage->queue, handle & ((1u << GR_NVN_TEXTURE_ID_BITS) - 1), &ref));
    return gr_nvn_image_get(device->memory, ref, use, image, &device->error);
}

static void scale_rectangle(gr_nvn_stage *stage, uint32_t slot, const gr_nvn_image *image) {
    gr_fpmode mode = gr_fpmode_enter();
    stage->table.texture_scales[slot][0] = 1.0f / (float)image->width;
    stage->table.texture_scales[slot][1] = 1.0f / (float)image->height;
    gr_fpmode_leave(mode);
    stage->key.rectangle_mask |= 1u << slot;
}

static bool has_shape(const gr_nvn_image *image, gr_maxwell_shape shape) {
    static const gr_texture_kind kinds[] = {
        [GR_MAXWELL_1D] = GR_TEXTURE_2D,
        [GR_MAXWELL_1D_ARRAY] = GR_TEXTURE_2D_ARRAY,
        [GR_MAXWELL_2D] = GR_TEXTURE_2D,
        [GR_MAXWELL_2D_ARRAY] = GR_TEXTURE_2D_ARRAY,
        [GR_MAXWELL_3D] = GR_TEXTURE_VOLUME,
        [GR_MAXWELL_CUBE] = GR_TEXTURE_CUBE,
        [GR_MAXWELL_CUBE_ARRAY] = GR_TEXTURE_CUBE_ARRAY,
    };
    return shape == GR_MAXWELL_ANY || image->kind == kinds[shape];
}

static gr_status bind_texture(gr_nvn_stage *stage, uint32_t slot, uint32_t handle) {
    const gr_maxwell_binding *need = &stage->shader->needs.textures[slot];
    gr_texture_binding *binding = &stage->textures[slot];
    gr_sampler sampler = {0};
    gr_nvn_image image;
    GR_TRY(find_image(stage, handle, GR_NVN_SAMPLE, &image));
    if (need->chosen && !has_shape(&image, need->shape)) return GR_ERR_HANDLE;
    if (need->filtered) GR_TRY(gr_nvn_sampler_descriptor(stage->queue, handle >> GR_NVN_TEXTURE_ID_BITS, &sampler));
    if (!need->shadow) sampler.compare = GR_COMPARE_OFF;
    /* The one row of a one-dimensional texture has no border above or below it. */
    if (image.target == NVN_TEXTURE_TARGET_1D || image.target == NVN_TEXTURE_TARGET_1D_ARRAY)
        sampler.address[1] = GR_ADDRESS_CLAMP;
    if (image.target == NVN_TEXTURE_TARGET_RECTANGLE) scale_rectangle(stage, slot, &image);
    *binding =
        (gr_texture_binding){image.texture, image.level, image.level_count, .srgb = image.srgb, .sampler = sampler};
    stage->table.texture_facts[slot] = (gr_maxwell_facts){.buffer_texels = image.buffer_texels,
                                                          .is_1d_array = image.target == NVN_TEXTURE_TARGET_1D_ARRAY,
                                                          .samples = image.samples};
    memcpy(binding->swizzle, image.swizzle, sizeof image.swizzle);
    return GR_OK;
}

static gr_status bind_image(gr_nvn_stage *stage, uint32_t slot, uint32_t handle) {
    gr_nvn_image image;
    GR_TRY(find_image(stage, handle, stage->shader->needs.images[slot].written ? GR_NVN_STORE : GR_NVN_LOAD, &image));
    stage->images[slot] = (gr_image_binding){.texture = image.texture, .level = image.level};
    stage->table.image_extents[slot] =
        (gr_maxwell_extent){{image.width, image.height, image.depth}, image.width * gr_formats[image.format].bytes};
    return GR_OK;
}

static uint32_t bank_word(const gr_nvn_stage *stage, uint32_t bank, uint32_t word) {
    if (bank >= GR_MAXWELL_BANKS || word >= stage->banks[bank].size / 4) return 0;
    return gr_le32((const uint8_t *)stage->banks[bank].data + 4 * (size_t)word);
}

static gr_status bind_known(gr_nvn_stage *stage, const slots *s, uint32_t slot) {
    const gr_maxwell_binding *need = &s->needs[slot];
    gr_error *error = &stage->queue->device->error;
    uint32_t handle = need->fixed;
    for (uint32_t i = 0; i < need->word_count; i++)
        handle |= bank_word(stage, need->words[i].bank, need->words[i].word);
    s->handles[slot] = handle;
    gr_status status = s->bind(stage, slot, handle);
    if (status == GR_OK) return GR_OK;
    if (!need->word_count)
        return gr_fail(error, status, "%s handle 0x%" PRIx32 ": %s", s->name, handle, error->message);
    return gr_fail(error, status, "%s handle 0x%" PRIx32 " in c[%d][0x%x]: %s", s->name, handle, need->words[0].bank,
                   4u * need->words[0].word, handle ? error->message : "nothing is bound there");
}

/* The slots that one access chooses among follow one another. */
static bool is_taken(const slots *s, uint32_t slot, uint32_t handle) {
    for (uint32_t back = 1; back <= s->needs[slot].choice; back++)
        if (s->handles[slot - back] == handle) return true;
    return false;
}

/* Takes the next valid handle from `*word` on. Other words of the bank are data, so they are no error. */
static void bind_chosen(gr_nvn_stage *stage, const slots *s, uint32_t slot, uint32_t *word) {
    uint32_t bank = s->needs[slot].words[0].bank;
    if (!s->needs[slot].choice) *word = s->needs[slot].words[0].word;
    for (; bank < GR_MAXWELL_BANKS && *word < stage->banks[bank].size / 4; ++*word) {
        uint32_t handle = bank_word(stage, bank, *word);
        if (!handle || is_taken(s, slot, handle) || s->bind(stage, slot, handle) != GR_OK) continue;
        s->handles[slot] = handle;
        return;
    }
}

static gr_status bind_slots(gr_nvn_stage *stage, const slots *s) {
    uint32_t word = 0;
    for (uint32_t slot = 0; slot < s->count; slot++) {
        s->handles[slot] = NO_HANDLE;
        if (s->needs[slot].chosen)
            bind_chosen(stage, s, slot, &word);
        else
            GR_TRY(bind_known(stage, s, slot));
    }
    return GR_OK;
}

gr_status gr_nvn_bind_textures(gr_nvn_stage *stage) {
    const gr_maxwell_needs *needs = &stage->shader->needs;
    gr_maxwell_table *table = &stage->table;
    memset(stage->textures, 0, needs->texture_count * sizeof *stage->textures);
    memset(stage->images, 0, sizeof stage->images);
    GR_TRY(bind_slots(
        stage, &(slots){"texture", needs->textures, needs->texture_count, table->texture_handles, bind_texture}));
    return bind_slots(stage, &(slots){"image", needs->images, needs->image_count, table->image_handles, bind_image});
}
