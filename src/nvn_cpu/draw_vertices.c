/* The bound vertex attributes, streams and buffers. */
#include "nvn_cpu/draw.h"

typedef struct element {
    gr_attribute_type type;
    gr_attribute_read read;
} element;

/* NVNformat has these in this order for R, RG, RGB and RGBA, and again for RGBX. */
static const element plain[] = {
    {GR_ATTRIBUTE_U8, GR_READ_NORMALIZED},  {GR_ATTRIBUTE_I8, GR_READ_NORMALIZED},
    {GR_ATTRIBUTE_U8, GR_READ_INTEGER},     {GR_ATTRIBUTE_I8, GR_READ_INTEGER},
    {GR_ATTRIBUTE_F16, GR_READ_FLOAT},      {GR_ATTRIBUTE_U16, GR_READ_NORMALIZED},
    {GR_ATTRIBUTE_I16, GR_READ_NORMALIZED}, {GR_ATTRIBUTE_U16, GR_READ_INTEGER},
    {GR_ATTRIBUTE_I16, GR_READ_INTEGER},    {GR_ATTRIBUTE_F32, GR_READ_FLOAT},
    {GR_ATTRIBUTE_U32, GR_READ_INTEGER},    {GR_ATTRIBUTE_I32, GR_READ_INTEGER},
};
static const element scaled[] = {
    {GR_ATTRIBUTE_U8, GR_READ_FLOAT},  {GR_ATTRIBUTE_I8, GR_READ_FLOAT},  {GR_ATTRIBUTE_U16, GR_READ_FLOAT},
    {GR_ATTRIBUTE_I16, GR_READ_FLOAT}, {GR_ATTRIBUTE_U32, GR_READ_FLOAT}, {GR_ATTRIBUTE_I32, GR_READ_FLOAT},
};
static const element packed[] = {
    {GR_ATTRIBUTE_U10_10_10_2, GR_READ_NORMALIZED}, {GR_ATTRIBUTE_U10_10_10_2, GR_READ_INTEGER},
    {GR_ATTRIBUTE_I10_10_10_2, GR_READ_NORMALIZED}, {GR_ATTRIBUTE_I10_10_10_2, GR_READ_INTEGER},
    {GR_ATTRIBUTE_U10_10_10_2, GR_READ_FLOAT},      {GR_ATTRIBUTE_I10_10_10_2, GR_READ_FLOAT},
};
static const element small_floats = {GR_ATTRIBUTE_F11_11_10, GR_READ_FLOAT};

/* A range of formats goes through its elements, and then through them again with one more component. */
static const struct {
    const element *elements;
    uint32_t element_count, first, last, components;
    bool bgra;
} families[] = {
    {plain, GR_COUNT_OF(plain), NVN_FORMAT_R8, NVN_FORMAT_RGBA32I, 1, false},
    {scaled, GR_COUNT_OF(scaled), NVN_FORMAT_R8_UI2F, NVN_FORMAT_RGBA32_I2F, 1, false},
    {plain, GR_COUNT_OF(plain), NVN_FORMAT_RGBX8, NVN_FORMAT_RGBX32I, 3, false},
    {packed, 2, NVN_FORMAT_RGB10A2, NVN_FORMAT_RGB10A2UI, 4, false},
    {packed + 2, 4, NVN_FORMAT_RGB10A2SN, NVN_FORMAT_RGB10A2_I2F, 4, false},
    {&small_floats, 1, NVN_FORMAT_R11G11B10F, NVN_FORMAT_R11G11B10F, 3, false},
    {plain, 1, NVN_FORMAT_BGRX8, NVN_FORMAT_BGRA8, 3, true},
};

static gr_status set_format(uint32_t format, gr_vertex_attribute *attribute, gr_error *error) {
    for (size_t i = 0; i < GR_COUNT_OF(families); i++) {
        if (format < families[i].first || format > families[i].last) continue;
        uint32_t place = format - families[i].first;
        attribute->type = families[i].elements[place % families[i].element_count].type;
        attribute->read = families[i].elements[place % families[i].element_count].read;
        attribute->components = families[i].components + place / families[i].element_count;
        attribute->bgra = families[i].bgra;
        return GR_OK;
    }
    return gr_fail(error, GR_ERR_UNSUPPORTED,
                   "vertex attribute %" PRIu32 ": format 0x%" PRIx32 " is not a vertex format", attribute->location,
                   format);
}

/* The shader program header has four bits for each attribute that is read. */
static bool is_read(const gr_nvn_stage *vertex, uint32_t location) {
    return vertex->shader->source.header[24 + location / 2] >> location % 2 * 4 & 15;
}

static gr_status bind_stream(gr_nvn_queue *queue, uint32_t index, gr_vertex_stream *stream) {
    const NVNbufferRange *range = &queue->state.vertex_buffers[index];
    gr_nvn_device *device = queue->device;
    *stream = (gr_vertex_stream){.stride = queue->state.streams[index].stride,
                                 .divisor = queue->state.streams[index].divisor};
    if (!gr_nvn_bytes_left(device->memory, range->address))
        return gr_fail(&device->error, GR_ERR_INVALID,
                       "vertex buffer %" PRIu32 " is at 0x%" PRIx64 ", outside every pool", index, range->address);
    if (!range->size) return GR_OK;
    return gr_nvn_source(device->memory, range->address, range->size, &stream->source, "a vertex buffer",
                         &device->error);
}

/* State is often left over from other draws, so a buffer that is not read need not be valid. */
gr_status gr_nvn_bind_vertices(const gr_nvn_stage *vertex, gr_nvn_vertex_input *input, gr_draw_desc *desc) {
    gr_nvn_queue *queue = vertex->queue;
    uint32_t places[GR_NVN_STREAMS] = {0}; /* in `input`, plus 1 */
    desc->streams = input->streams;
    desc->attributes = input->attributes;
    for (uint32_t location = 0; location < queue->state.attribute_count; location++) {
        gr_nvn_attribute bound = queue->state.attributes[location];
        if (bound.format == NVN_FORMAT_NONE || !is_read(vertex, location)) continue;
        if (!places[bound.stream]) {
            GR_TRY(bind_stream(queue, bound.stream, &input->streams[desc->stream_count]));
            places[bound.stream] = ++desc->stream_count;
        }
        gr_vertex_attribute *attribute = &input->attributes[desc->attribute_count++];
        *attribute =
            (gr_vertex_attribute){.location = location, .stream = places[bound.stream] - 1, .offset = bound.offset};
        GR_TRY(set_format(bound.format, attribute, &queue->device->error));
    }
    return GR_OK;
}
