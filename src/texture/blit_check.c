#include "base/error.h"
#include "texture/store.h"

/* A blit converts only within one of these classes. */
static const char *value_class(const gr_format_info *format) {
    if (format->depth) return "depth";
    if (format->type[0] == GR_TYPE_UINT) return "unsigned integers";
    return format->type[0] == GR_TYPE_SINT ? "signed integers" : "colour";
}

gr_status gr_store_blit_check(const gr_texture_desc *source, gr_box source_box, const gr_texture_desc *destination,
                              gr_box destination_box, gr_error *error) {
    const gr_format_info *from = &gr_formats[source->format], *to = &gr_formats[destination->format];
    bool scaled = source_box.width != destination_box.width || source_box.height != destination_box.height;
    bool volumes = source->kind == GR_TEXTURE_VOLUME && destination->kind == GR_TEXTURE_VOLUME;
    if (strcmp(value_class(from), value_class(to)) != 0)
        return gr_fail(error, GR_ERR_INVALID,
                       "blit: the source is %s, which holds %s, but the destination is %s, which holds %s", from->name,
                       value_class(from), to->name, value_class(to));
    if (source_box.depth != destination_box.depth && !volumes)
        return gr_fail(error, GR_ERR_INVALID,
                       "blit: the source has depth %" PRIu32 " and the destination %" PRIu32
                       "; only volumes scale in depth",
                       source_box.depth, destination_box.depth);
    if (to->block && (from != to || scaled || source_box.depth != destination_box.depth))
        return gr_fail(error, GR_ERR_UNSUPPORTED,
                       "blit: the destination is %s, which is compressed; use a source of the same format and size",
                       to->name);
    return GR_OK;
}
