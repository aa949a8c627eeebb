#include "verify/surface.h"

#include "base/error.h"
#include "base/memory.h"
#include "texture/format.h"

enum { REFERENCE, ACTUAL, LOW, HIGH, COPIES };

/* Points the evidence at room for its texels. What has no ranges must equal the reference. */
static gr_status make_room(gr_pair *pair, gr_evidence *e, bool has_ranges, uint8_t *parts[COPIES + 1]) {
    size_t texels = (size_t)e->width * e->height * e->depth, size = texels * gr_formats[e->format].bytes;
    if (!gr_reserve(&pair->texels, &pair->texel_capacity, COPIES * size + texels, 1))
        return gr_fail(pair->error, GR_ERR_MEMORY, "%s: out of memory for reading back", pair->desc->path);
    for (size_t i = 0; i <= COPIES; i++) parts[i] = pair->texels + i * size;
    e->reference = parts[REFERENCE];
    e->actual = pair->desc->subject ? parts[ACTUAL] : NULL;
    e->low = parts[has_ranges ? LOW : REFERENCE];
    e->high = parts[has_ranges ? HIGH : REFERENCE];
    e->reasons = has_ranges ? parts[COPIES] : NULL;
    return GR_OK;
}

static gr_status read_buffer(gr_pair *pair, const gr_pair_object *object, const gr_wrong_texel *only, gr_evidence *e) {
    uint32_t words = object->size / 4, first = only ? only->x : 0;
    if (first >= words || (only && !only->is_buffer)) return GR_OK;
    *e = (gr_evidence){.format = GR_FORMAT_R32_UINT, .width = only ? 1 : words, .height = 1, .depth = 1};
    uint8_t *parts[COPIES + 1];
    GR_TRY(make_room(pair, e, false, parts));
    for (int side = 0; side < GR_PAIR_SIDES; side++) {
        gr_buffer buffer = {object->ids[side]};
        GR_TRY(gr_pair_check(pair, side,
                             gr_buffer_read(pair->contexts[side], buffer, 4 * first, 4 * e->width, parts[side])));
    }
    return GR_OK;
}

static uint32_t at_level(uint32_t size, uint32_t level) { return size >> level ? size >> level : 1; }

static gr_box box_of(const gr_texture_desc *desc, const gr_surface *surface) {
    uint32_t layers = desc->kind == GR_TEXTURE_VOLUME ? at_level(desc->depth, surface->level) : desc->depth;
    return (gr_box){.z = surface->first_layer,
                    .width = at_level(desc->width, surface->level),
                    .height = at_level(desc->height, surface->level),
                    .depth = surface->layer_count ? surface->layer_count : layers};
}

static gr_status read_texture(gr_pair *pair, const gr_surface *surface, const gr_wrong_texel *only, gr_evidence *e) {
    const uint64_t *ids = pair->objects[surface->object - 1].ids;
    gr_region region = {.texture = {ids[GR_PAIR_RANGES]}, .level = surface->level};
    gr_texture_desc desc;
    GR_TRY(
        gr_pair_check(pair, GR_PAIR_RANGES, gr_replay_texture(pair->replays[GR_PAIR_RANGES], region.texture, &desc)));
    gr_box box = box_of(&desc, surface);
    bool compressed = gr_formats[desc.format].block != 0;
    if (only) {
        if (only->is_buffer || compressed || only->x >= box.width || only->y >= box.height) return GR_OK;
        box = (gr_box){only->x, only->y, box.z, 1, 1, box.depth};
    }
    region.box = box;
    *e = (gr_evidence){.format = desc.format, .width = box.width, .height = box.height, .depth = box.depth};
    if (compressed) {
        e->format = GR_FORMAT_R32_UINT;
        e->width = (uint32_t)gr_format_row_bytes(desc.format, box.width) / 4;
        e->height = gr_format_row_count(desc.format, box.height);
    }
    uint8_t *parts[COPIES + 1];
    GR_TRY(make_room(pair, e, !compressed, parts));
    gr_texel_ranges ranges = {parts[LOW], parts[HIGH], parts[COPIES]};
    if (!compressed)
        GR_TRY(gr_pair_check(pair, GR_PAIR_RANGES, gr_texture_read_range(pair->desc->ranges, &region, &ranges)));
    for (int side = 0; side < GR_PAIR_SIDES && pair->contexts[side]; side++) {
        region.texture.id = ids[side];
        GR_TRY(gr_pair_check(pair, side, gr_texture_read(pair->contexts[side], &region, parts[side], (gr_pitch){0})));
    }
    return GR_OK;
}

gr_status gr_surface_read(gr_pair *pair, const gr_surface *surface, const gr_wrong_texel *only, gr_evidence *evidence) {
    const gr_pair_object *object = &pair->objects[surface->object - 1];
    *evidence = (gr_evidence){0};
    return object->size ? read_buffer(pair, object, only, evidence) : read_texture(pair, surface, only, evidence);
}

gr_status gr_surface_judge(gr_pair *pair, const gr_surface *surface, const gr_wrong_texel *only, gr_wrong_texel *worst,
                           uint64_t *texels) {
    gr_evidence e;
    *worst = (gr_wrong_texel){0};
    GR_TRY(gr_surface_read(pair, surface, only, &e));
    if (!e.width) return GR_OK;
    e.ignore_alpha = pair->desc->ignore_alpha;
    gr_judge(&e, worst, NULL, NULL);
    if (texels) *texels += (uint64_t)e.width * e.height * e.depth;
    if (!worst->count) return GR_OK;
    worst->object = surface->object;
    worst->is_buffer = pair->objects[surface->object - 1].size != 0;
    worst->level = surface->level;
    worst->z += surface->first_layer;
    if (only) worst->x = only->x, worst->y = only->y;
    return GR_OK;
}
