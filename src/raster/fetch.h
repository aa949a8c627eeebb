/* Reading vertex attributes. */
#ifndef GR_RASTER_FETCH_H
#define GR_RASTER_FETCH_H

#include "base/util.h"

#include <goldrast/draw.h>

/* One attribute of one draw. */
typedef struct gr_fetch {
    const uint8_t *bytes; /* of element 0; 16 bytes may be read at any element in range */
    uint32_t stride;
    uint32_t last;    /* element that is in range; later ones read as zero bytes */
    uint32_t divisor; /* as in gr_vertex_stream */
    uint8_t location;
    uint8_t components; /* 0 for a location with no attribute */
    uint8_t type;       /* gr_attribute_type */
    uint8_t read;       /* gr_attribute_read */
    bool bgra;
} gr_fetch;

/* `bytes` holds the stream's `size` bytes and GR_BUFFER_SLACK more. `attribute` may be NULL, for none. */
gr_fetch gr_fetch_make(uint32_t location, const gr_vertex_attribute *attribute, const gr_vertex_stream *stream,
                       const uint8_t *bytes, uint32_t size);

/* `type` is a gr_attribute_type. */
bool gr_attribute_is_signed(uint32_t type);
uint32_t gr_attribute_bytes(uint32_t type, uint32_t components);

/* Which stored component a shader gets as `component`, and the width of a stored one. */
uint32_t gr_fetch_stored(const gr_fetch *fetch, uint32_t component);
uint32_t gr_fetch_bits(const gr_fetch *fetch, uint32_t component);

/* The bits that a component reads as when the attribute lacks it. */
static inline uint32_t gr_fetch_default(const gr_fetch *fetch, uint32_t component) {
    bool integer = fetch->read == GR_READ_INTEGER && fetch->type >= GR_ATTRIBUTE_U8;
    return component < 3 ? 0 : integer ? 1 : gr_float_bits(1.0f);
}

/* The attribute as a shader gets it. */
void gr_fetch_element(const gr_fetch *fetch, uint32_t element, uint32_t out[4]);

/* The attribute in 16.16. */
void gr_fetch_fixed(const gr_fetch *fetch, uint32_t element, int32_t out[4]);

/* Fills the `out` arrays that are not NULL. Both they and `elements` have room up to a multiple of 16. */
void gr_fetch_lanes(const gr_fetch *fetch, const uint32_t *elements, uint32_t count, uint32_t *const out[4]);

#endif
