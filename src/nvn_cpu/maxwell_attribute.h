/* The attribute space a[], and the maps of it in the shader program header. */
#ifndef GR_MAXWELL_ATTRIBUTE_H
#define GR_MAXWELL_ATTRIBUTE_H

#include "nvn_cpu/maxwell_driver.h"

/* Byte addresses. */
enum {
    GR_SM_LAYER = 0x64,
    GR_SM_VIEWPORT = 0x68,
    GR_SM_POINT_SIZE = 0x6c,
    GR_SM_POSITION = 0x70,
    GR_SM_GENERIC = 0x80, /* four words for each location */
    GR_SM_CLIP_DISTANCE = 0x2c0,
    GR_SM_POINT_COORD = 0x2e0,
    GR_SM_INSTANCE_ID = 0x2f8,
    GR_SM_VERTEX_ID = 0x2fc,
    GR_SM_FRONT_FACING = 0x3fc,
};

/* Clip distances reach a fragment shader as the varyings of the last two locations, if those are free. */
enum { GR_SM_CLIP_VARYINGS = GR_SLOT_BUILTIN - GR_MAX_CLIP_PLANES };

/* Up to 8 bits of the header, which lie in one byte. */
static inline uint32_t gr_sm_header_bits(const gr_sm_translator *t, uint32_t first, uint32_t count) {
    return t->source->header ? ((uint32_t)t->source->header[first / 8] >> (first % 8)) & ((1u << count) - 1) : 0;
}

static inline bool gr_sm_within(uint32_t address, uint32_t first, uint32_t words) {
    return address >= first && address < first + 4 * words;
}

/* Refuses the instruction in any other stage. */
bool gr_sm_require_stage(gr_sm_translator *t, gr_stage stage);
void gr_sm_refuse_attribute(gr_sm_translator *t, uint32_t address);

#endif
