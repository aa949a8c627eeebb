/* Reads what encode.c writes. It trusts nothing: each number is held to its field's limit before it is used. */
#include "capture/records.h"

uint64_t gr_decode_handle(gr_decoder *decoder, uint64_t number) {
    if (number < decoder->handle_capacity && decoder->handles[number]) return decoder->handles[number];
    gr_chunks_fail(&decoder->in, GR_ERR_CORRUPT, "a record names object %" PRIu64 ", which does not exist", number);
    return 0;
}

static uint8_t *allocate(gr_decoder *decoder, size_t size) {
    uint8_t *memory = gr_arena_alloc(&decoder->arena, size);
    if (memory) return memset(memory, 0, size);
    gr_chunks_fail(&decoder->in, GR_ERR_MEMORY, "out of memory for a record");
    return NULL;
}

static const void *get_label(gr_decoder *decoder, uint64_t most) {
    size_t length = (size_t)gr_chunks_get_number(&decoder->in, most, "the length of a label");
    uint8_t *label = allocate(decoder, length + 1);
    gr_chunks_get(&decoder->in, label, length);
    return label;
}

/* The tables nest to a fixed depth, whatever the data. NOLINTBEGIN(misc-no-recursion) */
static void get_struct(gr_decoder *decoder, const gr_layout *layout, uint8_t *base);

static const void *get_list(gr_decoder *decoder, const gr_layout *layout, uint32_t count) {
    uint8_t *items = count ? allocate(decoder, (size_t)count * layout->size) : NULL;
    for (size_t i = 0; items && i < count; i++) get_struct(decoder, layout, items + i * layout->size);
    return items;
}

static const void *get_pointer(gr_decoder *decoder, const gr_field *field, uint8_t *base) {
    if (field->type == GR_FIELD_LABEL) return get_label(decoder, field->most);
    if (field->type == GR_FIELD_OPTIONAL) return get_list(decoder, field->layout, 1);
    uint32_t count = 0;
    const void *pointer = NULL;
    if (field->type == GR_FIELD_BLOB) {
        pointer = gr_blobs_get(&decoder->blobs, &decoder->in, &decoder->arena, &count);
        if (count % field->item_size)
            gr_chunks_fail(&decoder->in, GR_ERR_CORRUPT, "%s ends within an item", field->name);
        count /= field->item_size;
    } else {
        count = (uint32_t)gr_chunks_get_number(&decoder->in, field->most, field->name);
        pointer = get_list(decoder, field->layout, count);
    }
    memcpy(base + field->count_offset, &count, sizeof count);
    return pointer;
}

static void get_value(gr_decoder *decoder, const gr_field *field, uint8_t *base, uint8_t *at) {
    if (field->type == GR_FIELD_STRUCT) {
        get_struct(decoder, field->layout, at);
    } else if (field->type == GR_FIELD_NUMBER) {
        uint64_t number = gr_chunks_get_number(&decoder->in, field->most, field->name);
        memcpy(at, &number, field->size);
    } else if (field->type == GR_FIELD_HANDLE) {
        uint64_t id = gr_decode_handle(decoder, gr_chunks_get_number(&decoder->in, UINT32_MAX, field->name));
        memcpy(at, &id, sizeof id);
    } else {
        const void *pointer = get_pointer(decoder, field, base);
        memcpy(at, (const void *)&pointer, sizeof pointer);
    }
}

/* Fields come in order and once each, which bounds the memory of one record. */
static void get_struct(gr_decoder *decoder, const gr_layout *layout, uint8_t *base) {
    for (uint32_t key, last = 0; (key = (uint32_t)gr_chunks_get_number(&decoder->in, UINT16_MAX, "a key"));) {
        uint32_t number = key & ((1u << GR_FIELD_BITS) - 1), element = key >> GR_FIELD_BITS;
        uint32_t rank = number << 16 | element;
        if (!number || rank <= last) {
            gr_chunks_fail(&decoder->in, GR_ERR_CORRUPT, "field %" PRIu32 " of a record is out of order", number);
        } else if (number > layout->count || element >= layout->fields[number - 1].elements) {
            gr_chunks_fail(&decoder->in, GR_ERR_UNSUPPORTED,
                           "a record has the unknown key %" PRIu32 "; the capture needs a newer goldrast", key);
        } else {
            const gr_field *field = &layout->fields[number - 1];
            get_value(decoder, field, base, base + field->offset + (size_t)element * field->size);
        }
        last = rank;
    }
}
/* NOLINTEND(misc-no-recursion) */

void gr_decode_step(gr_decoder *decoder, gr_step *step) {
    gr_blobs_trim(&decoder->blobs);
    gr_arena_reset(&decoder->arena);
    memset(step, 0, sizeof *step);
    uint64_t kind = gr_chunks_get_number(&decoder->in, UINT16_MAX, "the kind of a record");
    if (kind >= GR_STEP_KINDS) {
        gr_chunks_fail(&decoder->in, GR_ERR_UNSUPPORTED,
                       "a record is of the unknown kind %" PRIu64 "; the capture needs a newer goldrast", kind);
        return;
    }
    step->kind = (gr_step_kind)kind;
    get_struct(decoder, gr_step_layouts[kind], (uint8_t *)step);
}
