/* A struct is stored as a key and a value for each field that is not zero, and then a zero. */
#include "capture/records.h"
#include "core/sink.h"

static uint64_t number_at(const uint8_t *at, uint32_t size) {
    uint64_t number = 0;
    if (size == sizeof(uint32_t))
        memcpy(&number, at, sizeof(uint32_t));
    else
        memcpy(&number, at, size);
    return number;
}

static const void *pointer_at(const uint8_t *at) {
    const void *pointer;
    memcpy((void *)&pointer, at, sizeof pointer);
    return pointer;
}

static uint32_t count_of(const gr_field *field, const uint8_t *base) {
    return (uint32_t)number_at(base + field->count_offset, sizeof(uint32_t));
}

/* The tables nest to a fixed depth, whatever the data. NOLINTBEGIN(misc-no-recursion) */
static bool is_empty(const gr_layout *layout, const uint8_t *base);

static bool is_absent(const gr_field *field, const uint8_t *base, const uint8_t *at) {
    switch (field->type) {
    case GR_FIELD_STRUCT: return is_empty(field->layout, at);
    case GR_FIELD_LIST:
    case GR_FIELD_BLOB: return !count_of(field, base);
    default: return !number_at(at, field->size);
    }
}

static bool is_empty(const gr_layout *layout, const uint8_t *base) {
    for (const gr_field *field = layout->fields; field < layout->fields + layout->count; field++)
        for (size_t i = 0; i < field->elements; i++)
            if (!is_absent(field, base, base + field->offset + i * field->size)) return false;
    return true;
}

static void put_struct(gr_encoder *encoder, const gr_layout *layout, const uint8_t *base);

static void put_list(gr_encoder *encoder, const gr_layout *layout, const uint8_t *items, uint32_t count) {
    gr_chunks_put_number(&encoder->out, count);
    for (size_t i = 0; i < count; i++) put_struct(encoder, layout, items + i * layout->size);
}

static void put_label(gr_chunks *out, const char *label, size_t most) {
    size_t length = strnlen(label, most);
    gr_chunks_put_number(out, length);
    gr_chunks_put(out, label, length);
}

static void put_value(gr_encoder *encoder, const gr_field *field, const uint8_t *base, const uint8_t *at) {
    gr_chunks *out = &encoder->out;
    switch (field->type) {
    case GR_FIELD_NUMBER: gr_chunks_put_number(out, number_at(at, field->size)); break;
    case GR_FIELD_HANDLE: gr_chunks_put_number(out, gr_handle_slot(number_at(at, field->size))); break;
    case GR_FIELD_STRUCT: put_struct(encoder, field->layout, at); break;
    case GR_FIELD_OPTIONAL: put_struct(encoder, field->layout, pointer_at(at)); break;
    case GR_FIELD_LIST: put_list(encoder, field->layout, pointer_at(at), count_of(field, base)); break;
    case GR_FIELD_BLOB:
        gr_blobs_put(&encoder->blobs, out, pointer_at(at), count_of(field, base) * field->item_size);
        break;
    case GR_FIELD_LABEL: put_label(out, pointer_at(at), (size_t)field->most); break;
    }
}

static void put_struct(gr_encoder *encoder, const gr_layout *layout, const uint8_t *base) {
    for (uint32_t number = 1; number <= layout->count; number++) {
        const gr_field *field = &layout->fields[number - 1];
        for (size_t i = 0; i < field->elements; i++) {
            const uint8_t *at = base + field->offset + i * field->size;
            if (is_absent(field, base, at)) continue;
            gr_chunks_put_number(&encoder->out, i << GR_FIELD_BITS | number);
            put_value(encoder, field, base, at);
        }
    }
    gr_chunks_put_number(&encoder->out, 0);
}
/* NOLINTEND(misc-no-recursion) */

static void put_step(gr_encoder *encoder, const gr_step *step) {
    gr_chunks_put_number(&encoder->out, step->kind);
    put_struct(encoder, gr_step_layouts[step->kind], (const uint8_t *)step);
}

/* Room is always kept for the end marker, in a chunk of its own. */
static bool fits(gr_encoder *encoder, const gr_step *step) {
    enum { END_BYTES = GR_CHUNK_HEADER_BYTES + 4 };
    uint64_t size = END_BYTES;
    encoder->out.tally = &size;
    put_step(encoder, step);
    encoder->out.tally = NULL;
    return gr_chunks_have_room(&encoder->out, size, encoder->max_bytes);
}

void gr_encode_step(gr_encoder *encoder, const gr_step *step) {
    if (encoder->max_bytes && step->kind != GR_STEP_END) {
        encoder->cut = encoder->cut || !fits(encoder, step);
        if (encoder->cut) return;
    }
    if (step->object > GR_CAPTURE_MAX_OBJECT)
        gr_chunks_fail(&encoder->out, GR_ERR_LIMIT, "a capture holds at most %d live objects", GR_CAPTURE_MAX_OBJECT);
    put_step(encoder, step);
    gr_blobs_trim(&encoder->blobs);
}
