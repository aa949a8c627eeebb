#include "cli/info_sh.h"
#include "cli/sh_source.h"

#include <math.h>
#include <stdio.h>

static void print_input(gr_records *out, const char *name, const char *meaning, const void *numbers, uint32_t count) {
    if (!count) return;
    gr_record_open(out);
    gr_record_word(out, "input", name);
    gr_record_array(out, meaning, GR_NUMBER_SIGNED, numbers, count);
    gr_record_close(out);
}

static void print_names(gr_records *out, const char *label, const char *const *names, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        gr_record_open(out);
        gr_record_text(out, label, names[i]);
        gr_record_close(out);
    }
}

static void print_unknown(gr_records *out, const gr_sh_shape_info *info) {
    for (unsigned i = 0; i < sizeof info->unknown / sizeof *info->unknown; i++) {
        if (!info->unknown[i]) continue;
        char opcode[4];
        snprintf(opcode, sizeof opcode, "%02X", 2 * i);
        gr_record_open(out);
        gr_record_word(out, "unknown_opcode", opcode);
        gr_record_integer(out, "records", info->unknown[i]);
        gr_record_close(out);
    }
}

static void print_shape(gr_records *out, const gr_sh_shape_info *info) {
    float unit = ldexpf(1, info->scale - 8);
    const int32_t extents[] = {info->extents.right, info->extents.up, info->extents.forward}, wreck[] = {0, 1};
    gr_record_open(out);
    gr_record_text(out, "shape", info->name);
    gr_record_integer(out, "scale", info->scale);
    gr_record_numbers(out, "feet_per_unit", GR_NUMBER_FLOAT, &unit, 1);
    gr_record_integer(out, "radius", info->radius);
    gr_record_numbers(out, "extents", GR_NUMBER_SIGNED, extents, 3);
    gr_record_integer(out, "faces", info->face_count);
    gr_record_integer(out, "x86_blocks", info->x86_block_count);
    gr_record_open_list(out, "inputs");
    print_input(out, "frame", "frame_counts", info->frame_counts, info->frame_count_count);
    print_input(out, "pixels", "changes_below", info->pixel_levels, info->pixel_level_count);
    print_input(out, "detail", "changes_below", info->detail_levels, info->detail_level_count);
    print_input(out, "destroyed", "values", wreck, info->has_wreck ? 2 : 0);
    print_names(out, "input", info->imports, info->import_count);
    gr_record_close_list(out);
    gr_record_open_list(out, "textures");
    print_names(out, "texture", info->textures, info->texture_count);
    gr_record_close_list(out);
    gr_record_open_list(out, "unknown");
    print_unknown(out, info);
    gr_record_close_list(out);
    gr_record_close(out);
}

gr_exit gr_info_shape(gr_records *out, const char *name, const gr_option_list *places) {
    gr_sh_shape *shape = NULL;
    gr_error error;
    if (gr_source_open(name, places, &shape, &error) != GR_OK) return gr_command_fail("%s", error.message);
    print_shape(out, gr_sh_shape_get_info(shape));
    gr_sh_shape_destroy(shape);
    return GR_EXIT_OK;
}
