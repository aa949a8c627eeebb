/* The fields of the public descriptors that `goldrast info` prints, in the order that it prints them. */
#ifndef GR_CLI_INFO_FIELDS_H
#define GR_CLI_INFO_FIELDS_H

#include "cli/record.h"

#include <stddef.h>

typedef enum gr_info_field_type {
    GR_INFO_FLOAT = GR_NUMBER_FLOAT,
    GR_INFO_UNSIGNED = GR_NUMBER_UNSIGNED,
    GR_INFO_SIGNED = GR_NUMBER_SIGNED,
    GR_INFO_BYTE,
    GR_INFO_FLAG,
    GR_INFO_NAMED,
    GR_INFO_OBJECT,
} gr_info_field_type;

typedef struct gr_info_field {
    const char *name; /* NULL ends a table */
    size_t offset, size;
    gr_info_field_type type;
    const char *names; /* of an enumeration's values in order, with a space after each */
} gr_info_field;

extern const gr_info_field gr_info_rect_fields[];
extern const gr_info_field gr_info_attachment_fields[];
extern const gr_info_field gr_info_framebuffer_fields[];
extern const gr_info_field gr_info_region_fields[];
extern const gr_info_field gr_info_blit_fields[];
extern const gr_info_field gr_info_clear_fields[];
extern const gr_info_field gr_info_draw_fields[];
extern const gr_info_field gr_info_viewport_fields[];
extern const gr_info_field gr_info_raster_fields[];
extern const gr_info_field gr_info_depth_fields[];
extern const gr_info_field gr_info_stencil_fields[];
extern const gr_info_field gr_info_blend_fields[];
extern const gr_info_field gr_info_source_fields[];
extern const gr_info_field gr_info_stream_fields[];
extern const gr_info_field gr_info_attribute_fields[];
extern const gr_info_field gr_info_binding_fields[];
extern const gr_info_field gr_info_sampler_fields[];
extern const gr_info_field gr_info_buffer_fields[];
extern const gr_info_field gr_info_image_fields[];
extern const gr_info_field gr_info_fixed_fields[];
extern const gr_info_field gr_info_texture_fields[];

#endif
