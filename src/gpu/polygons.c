/* Polygons of indices, and palettes, as draws. The CPU cuts each polygon and finds its spans with the reference's own
 * functions, which need 64-bit division. The GPU steps along the spans, and does the fills, textures and tables. */
#include "gpu/layer.h"
#include "gpu/polygon_shaders.h"

#include <stdlib.h>

enum { BATCH_PIECES = 8192, PIECE_LOCATIONS = sizeof(gr_gpu_piece) / 16 };

/* Pieces for one draw. They share a texture, and no tint among them lies over an earlier polygon. */
typedef struct batch {
    gr_gpu *gpu;
    const gr_polygons_desc *desc;
    gr_draw_desc draw;
    gr_texture texture;
    gr_bounds drawn, tinted;
    uint32_t count;
    gr_gpu_piece pieces[BATCH_PIECES];

    gr_level sizes[GR_MAX_POLYGON_TEXTURES]; /* of the textures, without their texels */
    gr_corner corners[GR_MAX_CORNERS], room[2][GR_CUT_CORNERS];
} batch;

static gr_bounds join(gr_bounds a, gr_bounds b) {
    if (gr_bounds_empty(a)) return b;
    return (gr_bounds){gr_min_i32(a.x0, b.x0), gr_min_i32(a.y0, b.y0), gr_max_i32(a.x1, b.x1), gr_max_i32(a.y1, b.y1)};
}

/* One serves all tints, since each draw fills it when it is issued. It only grows. */
static gr_status make_backdrop(gr_gpu *gpu, uint32_t width, uint32_t height) {
    const gr_gpu_image *old = gr_gpu_image_of(gpu, gpu->backdrop);
    if (old && old->desc.width >= width && old->desc.height >= height) return GR_OK;
    gr_box size = {
        0, 0, 0, gr_max_u32(width, old ? old->desc.width : 0), gr_max_u32(height, old ? old->desc.height : 0), 1};
    gr_region made;
    GR_TRY(gr_gpu_scratch(gpu, (gr_texture_desc){.format = GR_FORMAT_R8_UINT, .samples = 1}, size, &made));
    gr_gpu_destroy(gpu, gpu->backdrop.id);
    gpu->backdrop = made.texture;
    return GR_OK;
}

static gr_status flush(batch *b) {
    if (!b->count) return GR_OK;
    gr_gpu *gpu = b->gpu;
    gr_draw_desc draw = b->draw;
    gr_texture_binding textures[GR_GPU_POLYGON_SLOTS] = {
        [GR_GPU_SLOT_TEXTURE] = {b->texture, .level_count = 1},
        [GR_GPU_SLOT_TABLES] = {b->desc->tables, .level_count = 1},
    };
    gr_gpu_backdrop backdrop = {0};
    if (!gr_bounds_empty(b->tinted)) {
        gr_bounds t = b->tinted;
        GR_TRY(make_backdrop(gpu, draw.framebuffer.width, draw.framebuffer.height));
        textures[GR_GPU_SLOT_BACKDROP].texture = gpu->backdrop;
        backdrop = (gr_gpu_backdrop){gr_gpu_image_of(gpu, gpu->backdrop),
                                     {(uint32_t)t.x0, (uint32_t)t.y0, b->desc->target.layer, (uint32_t)(t.x1 - t.x0),
                                      (uint32_t)(t.y1 - t.y0), 1}};
    }
    gr_vertex_attribute attributes[PIECE_LOCATIONS];
    for (uint32_t i = 0; i < PIECE_LOCATIONS; i++)
        attributes[i] = (gr_vertex_attribute){
            .location = i, .offset = 16 * i, .components = 4, .type = GR_ATTRIBUTE_U32, .read = GR_READ_INTEGER};
    gr_vertex_stream stream = {
        {.data = b->pieces, .size = b->count * (uint32_t)sizeof *b->pieces}, .stride = sizeof *b->pieces, .divisor = 1};
    draw.instance_count = b->count;
    draw.streams = &stream;
    draw.attributes = attributes;
    draw.fragment.textures = textures;
    b->count = 0;
    GR_TRY(gr_gpu_draw_pieces(gpu, &draw, backdrop));
    return gr_gpu_recycle_if_full(gpu);
}

static gr_status add_row(batch *b, const gr_outline *outline, int32_t y) {
    gr_polygon polygon = outline->polygon;
    gr_span span = gr_span_at(outline, y);
    for (int32_t x = span.first, end; x <= span.last; x = end) {
        end = span.last + 1;
        if (polygon.mapping == GR_MAPPING_PERSPECTIVE) end = gr_min_i32(end, x - x % GR_PIECE + GR_PIECE);
        if (b->count == BATCH_PIECES) GR_TRY(flush(b));
        b->pieces[b->count++] = (gr_gpu_piece){
            .ramps = gr_ramps_at(&span, x, polygon.mapping),
            .u = outline->u,
            .v = outline->v,
            .index = outline->index,
            .fill = polygon.fill,
            .mapping = polygon.mapping,
            .color = polygon.color,
            .shade = polygon.shade,
            .first = x,
            .end = end,
            .y = y,
        };
    }
    return GR_OK;
}

static gr_status add_outline(batch *b, const gr_outline *outline) {
    gr_texture texture = outline->polygon.mapping ? b->desc->textures[outline->polygon.texture] : b->texture;
    bool tint = outline->polygon.fill == GR_POLYGON_TINT;
    if ((b->texture.id && b->texture.id != texture.id) ||
        (tint && !gr_bounds_empty(gr_bounds_meet(b->drawn, outline->bounds)))) {
        GR_TRY(flush(b));
        b->drawn = b->tinted = (gr_bounds){0};
    }
    b->texture = texture;
    b->drawn = join(b->drawn, outline->bounds);
    if (tint) b->tinted = join(b->tinted, outline->bounds);
    for (int32_t y = outline->bounds.y0; y < outline->bounds.y1; y++) GR_TRY(add_row(b, outline, y));
    return GR_OK;
}

static gr_status describe(batch *b, gr_polygon_plan *plan) {
    gr_gpu *gpu = b->gpu;
    const gr_polygons_desc *desc = b->desc;
    gr_box size = gr_gpu_level_box(gr_gpu_image_of(gpu, desc->target.texture), desc->target.level);
    gr_rect clip = gr_gpu_rect_within(desc->clip, size.width, size.height);
    plan->clip = (gr_bounds){clip.x, clip.y, clip.x + (int32_t)clip.width, clip.y + (int32_t)clip.height};
    for (uint32_t i = 0; i < desc->texture_count; i++) {
        const gr_texture_desc *texture = &gr_gpu_image_of(gpu, desc->textures[i])->desc;
        b->sizes[i] = (gr_level){.width = texture->width, .height = texture->height};
        plan->textures[i] = &b->sizes[i];
    }
    b->draw = (gr_draw_desc){
        .framebuffer = {.color = {desc->target}, .width = size.width, .height = size.height},
        .topology = GR_TRIANGLE_STRIP,
        .count = 4,
        .stream_count = 1,
        .attribute_count = PIECE_LOCATIONS,
        .fragment.texture_count = GR_GPU_POLYGON_SLOTS,
        .viewport = {.width = (float)size.width, .height = (float)size.height, .max_depth = 1},
        .raster.screen_space = true,
        .sorted = desc->sorted,
        .sort_key = desc->sort_key,
    };
    GR_TRY(gr_gpu_chore_shader(gpu, GR_STAGE_VERTEX, gr_gpu_build_piece_corners, "", 0, &b->draw.vertex.shader));
    return gr_gpu_chore_shader(gpu, GR_STAGE_FRAGMENT, gr_gpu_build_piece_pixels, "", 0, &b->draw.fragment.shader);
}

static gr_status draw_all(batch *b, gr_polygon_plan *plan) {
    const gr_polygons_desc *desc = b->desc;
    GR_TRY(describe(b, plan));
    gr_gpu_aim aim = gr_gpu_aim_at(b->gpu, &b->draw.framebuffer);
    GR_TRY(desc->sorted ? gr_gpu_continue_run(b->gpu, &aim) : gr_gpu_end_run(b->gpu));
    const gr_corner *corners = desc->corners;
    for (uint32_t i = 0; i < desc->polygon_count; corners += desc->polygons[i++].corner_count) {
        gr_outline outline;
        memcpy(b->corners, corners, desc->polygons[i].corner_count * sizeof *corners);
        if (gr_outline_make(&outline, plan, desc->polygons[i], b->corners, b->room)) GR_TRY(add_outline(b, &outline));
    }
    return flush(b);
}

gr_status gr_gpu_draw_polygons(gr_gpu *gpu, const gr_polygons_desc *desc) {
    batch *b = malloc(sizeof *b);
    gr_polygon_plan *plan = calloc(1, sizeof *plan + desc->texture_count * sizeof(gr_level *));
    if (b) {
        memset(b, 0, offsetof(batch, pieces));
        b->gpu = gpu;
        b->desc = desc;
    }
    gr_status status = b && plan ? draw_all(b, plan) : gr_gpu_no_memory(gpu, "polygons");
    free(plan);
    free(b);
    return status;
}

static gr_status look_up_colors(gr_gpu *gpu, const gr_palette_desc *desc, const gr_region *colors) {
    gr_texture_binding textures[] = {
        [GR_GPU_SLOT_TEXTURE] = {desc->indices, .level_count = 1}, [GR_GPU_SLOT_TABLES] = {colors->texture}};
    gr_draw_desc draw = {.framebuffer.color = {{desc->picture}},
                         .fragment = {.textures = textures, .texture_count = GR_COUNT_OF(textures)}};
    GR_TRY(gr_gpu_write(gpu, colors, desc->colors, (gr_pitch){GR_PALETTE_BYTES, GR_PALETTE_BYTES}));
    GR_TRY(gr_gpu_chore_shader(gpu, GR_STAGE_FRAGMENT, gr_gpu_build_palette, "", 0, &draw.fragment.shader));
    return gr_gpu_cover(gpu, &draw);
}

/* The colours become a texture in the picture's format, so each is read and written by the same conversion. */
gr_status gr_gpu_apply_palette(gr_gpu *gpu, const gr_palette_desc *desc) {
    GR_TRY(gr_gpu_settle(gpu, gr_gpu_image_of(gpu, desc->indices)));
    GR_TRY(gr_gpu_make_writable(gpu, desc->picture));
    gr_texture_desc shape = {.format = gr_gpu_image_of(gpu, desc->picture)->desc.format, .samples = 1};
    gr_region colors;
    GR_TRY(gr_gpu_scratch(gpu, shape, (gr_box){0, 0, 0, UINT8_MAX + 1, 1, 1}, &colors));
    gr_status status = look_up_colors(gpu, desc, &colors);
    gr_gpu_destroy(gpu, colors.texture.id);
    return status;
}
