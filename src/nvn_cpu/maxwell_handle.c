#include "nvn_cpu/maxwell_handle.h"

#include <stddef.h>

enum { NVN_BANK = 2, NVN_TEXTURES = 8, NVN_IMAGES = 0x48, DEKO3D_BANK = 0, DEKO3D_TEXTURE_COUNT = 32 };

typedef struct slot_list {
    gr_maxwell_binding *slots;
    uint32_t *count, limit;
    size_t handles; /* their offset in gr_maxwell_table */
    const char *name;
} slot_list;

static slot_list list_of(gr_sm_translator *t, bool is_image) {
    gr_maxwell_needs *n = t->needs;
    if (is_image)
        return (slot_list){n->images, &n->image_count, GR_MAX_STORAGE_IMAGES, offsetof(gr_maxwell_table, image_handles),
                           "image"};
    return (slot_list){n->textures, &n->texture_count, GR_MAX_TEXTURES, offsetof(gr_maxwell_table, texture_handles),
                       "texture"};
}

/* Where the driver puts the first of the stage's bound handles. */
static gr_maxwell_word first_bound(const gr_maxwell_source *source, bool is_image) {
    static const uint16_t deko3d[] = {
        [GR_STAGE_VERTEX] = 0x010 / 4, [GR_STAGE_FRAGMENT] = 0x690 / 4, [GR_STAGE_COMPUTE] = 0x0a0 / 4};
    if (source->driver == GR_MAXWELL_NVN) return (gr_maxwell_word){NVN_BANK, is_image ? NVN_IMAGES : NVN_TEXTURES};
    return (gr_maxwell_word){DEKO3D_BANK, (uint16_t)(deko3d[source->stage] + (is_image ? DEKO3D_TEXTURE_COUNT : 0))};
}

/* A compiler folds the constant part of an index into the offset, which may then lie a little either side of the
 * array's start, and even below 0. */
static gr_maxwell_word array_start(gr_maxwell_word named, gr_maxwell_word bound) {
    enum { MARGIN = 8, BANK_WORDS = 1 << 14 };
    if (named.bank == bound.bank && named.word < bound.word + MARGIN) return bound;
    if (named.word < MARGIN || named.word >= BANK_WORDS - MARGIN) named.word = 0;
    return named;
}

/* A handle whose origin is unknown is looked for among the bound ones. */
static gr_maxwell_binding locate(gr_sm_translator *t, const gr_sm_handle *handle) {
    gr_maxwell_binding binding = handle->use;
    binding.words[0] = first_bound(t->source, handle->is_image);
    binding.word_count = 1;
    if (!handle->bindless) {
        binding.words[0].word = (uint16_t)handle->number;
        return binding;
    }
    gr_sm_origin origin = gr_sm_trace(t, handle->number);
    binding.chosen = !origin.known || origin.indexed;
    if (origin.indexed) binding.words[0] = array_start(origin.words[0], binding.words[0]);
    if (binding.chosen) return binding;
    binding.word_count = origin.word_count;
    binding.fixed = origin.fixed;
    for (uint32_t i = 0; i < 2; i++) binding.words[i] = i < origin.word_count ? origin.words[i] : (gr_maxwell_word){0};
    return binding;
}

/* A query or a fetch can share the slot of a look-up. */
static bool can_share(const gr_maxwell_binding *a, const gr_maxwell_binding *b) {
    for (uint32_t i = 0; i < 2; i++)
        if (a->words[i].bank != b->words[i].bank || a->words[i].word != b->words[i].word) return false;
    if (a->word_count != b->word_count || a->fixed != b->fixed || a->chosen != b->chosen) return false;
    if (a->chosen && a->shape != b->shape) return false;
    if (a->shape == GR_MAXWELL_ANY || b->shape == GR_MAXWELL_ANY) return true;
    return a->shape == b->shape && a->shadow == b->shadow;
}

/* Gives the first slot, and their number in `*count`, which is 0 if none is left. The length of an array of handles is
 * nowhere in a program, so each array gets half of the slots that are left. */
static uint32_t claim(const slot_list *list, const gr_maxwell_binding *wanted, uint32_t *count) {
    uint32_t first = 0;
    while (first < *list->count && !can_share(&list->slots[first], wanted)) first++;
    if (first == *list->count && first < list->limit) {
        uint32_t fresh = wanted->chosen ? (list->limit - first + 1) / 2 : 1;
        for (uint32_t i = 0; i < fresh; i++) {
            list->slots[first + i] = *wanted;
            list->slots[first + i].choice = i;
        }
        *list->count += fresh;
    }
    for (*count = 0; first + *count < *list->count && list->slots[first + *count].choice == *count; ++*count) {
        gr_maxwell_binding *slot = &list->slots[first + *count];
        if (wanted->shape != GR_MAXWELL_ANY) slot->shape = wanted->shape;
        slot->filtered |= wanted->filtered;
        slot->shadow |= wanted->shadow;
        slot->written |= wanted->written;
    }
    return first;
}

void gr_sm_with_handle(gr_sm_translator *t, const gr_sm_handle *handle, gr_sm_access *access, const void *operands,
                       gr_value result[4]) {
    slot_list list = list_of(t, handle->is_image);
    gr_maxwell_binding wanted = locate(t, handle);
    uint32_t count = 0, first = claim(&list, &wanted, &count);
    for (uint32_t i = 0; i < 4; i++) result[i] = gr_sm_bits(t, 0);
    if (!count) gr_sm_refuse(t, "the program needs more than %u %s slots", (unsigned)list.limit, list.name);
    if (t->status != GR_OK) return;
    if (!wanted.chosen) {
        access(t, first, operands, result);
        return;
    }
    gr_variable kept[4];
    for (uint32_t i = 0; i < 4; i++) {
        kept[i] = gr_ir_variable(t->ir);
        gr_ir_store(t->ir, kept[i], result[i]);
    }
    gr_value actual = gr_sm_get(t, handle->number), found = gr_sm_bits(t, 0);
    for (uint32_t slot = first; slot < first + count; slot++) {
        gr_value matches = gr_sm_op2(t, GR_OP_IEQ, actual, gr_sm_table(t, list.handles + 4 * (size_t)slot, 0));
        gr_value got[4] = {0};
        found = gr_sm_op2(t, GR_OP_OR, found, matches);
        gr_ir_if(t->ir, matches);
        access(t, slot, operands, got);
        for (uint32_t i = 0; i < 4; i++)
            if (got[i]) gr_ir_store(t->ir, kept[i], got[i]);
        gr_ir_end_if(t->ir);
    }
    gr_ir_fault_if(t->ir, gr_sm_opk(t, GR_OP_AND, gr_sm_op1(t, GR_OP_NOT, found), GR_FAULT_HANDLE));
    for (uint32_t i = 0; i < 4; i++) result[i] = gr_ir_load(t->ir, kept[i]);
}

void gr_sm_set_masked(gr_sm_translator *t, uint32_t mask, const gr_value result[4]) {
    uint32_t reg = gr_sm_get_field(t, 0, 8);
    for (uint32_t i = 0; i < 4; i++)
        if (mask >> i & 1) gr_sm_set(t, reg++, result[i]);
}

void gr_sm_fold_buffer(gr_sm_translator *t, gr_value coord[2]) {
    _Static_assert(GR_MAX_SIZE == 1 << 14, "a buffer's row has 2^14 texels");
    coord[1] = gr_sm_opk(t, GR_OP_SHR, coord[0], 14);
    coord[0] = gr_sm_opk(t, GR_OP_AND, coord[0], GR_MAX_SIZE - 1);
}
