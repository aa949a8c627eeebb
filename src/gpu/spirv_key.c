/* From a draw's state to the keys and parameters of its shaders. */
#include "base/error.h"
#include "gpu/spirv_emitter.h"
#include "raster/fetch.h"
#include "texture/sample.h"

/* A block that is read beyond the first is copied whole, like one that is indexed. The second is the rule's limit. */
enum { MAX_DIRECT_WORDS = 1 << 14, MAX_BLOCK_WORDS = 1 << 24, MAX_PARAM_BYTES = 1 << 30 };

static void note_use(gr_spirv_shader *shader, const gr_instruction *in) {
    if (in->opcode == GR_CODE_UNIFORM) {
        uint32_t block = in->immediates[0], word = in->immediates[1];
        if (in->args[0] || word >= MAX_DIRECT_WORDS) shader->indexed_blocks |= 1u << block;
        shader->block_words[block] = gr_max_u32(shader->block_words[block], word + 1);
    } else if (in->opcode == GR_CODE_ARRAY_STORE || in->opcode == GR_CODE_ARRAY_ATOMIC) {
        const gr_array_layout *array = &shader->listing.arrays[in->immediates[0]];
        if (array->kind == GR_ARRAY_BUFFER) shader->written_buffers |= 1u << array->start;
    } else if (in->opcode == GR_CODE_IMAGE_STORE || in->opcode == GR_CODE_IMAGE_ATOMIC) {
        shader->written_images |= 1u << in->immediates[0] % GR_RAW_UNIT;
    } else if (in->opcode == GR_CODE_OUTPUT && in->immediates[0] < 4 * GR_MAX_TARGETS) {
        shader->written_targets |= 1u << in->immediates[0] / 4;
    }
}

gr_status gr_spirv_shader_init(gr_spirv_shader *shader, gr_shader_code code, gr_error *error) {
    *shader = (gr_spirv_shader){0};
    GR_TRY(gr_listing_init(&shader->listing, code, error));
    for (uint32_t at = 0; at < shader->listing.count; at++) note_use(shader, &shader->listing.instructions[at]);
    GR_EACH_BIT(block, shader->indexed_blocks) shader->block_words[block] = 0;
    return GR_OK;
}

void gr_spirv_shader_free(gr_spirv_shader *shader) { gr_listing_free(&shader->listing); }

static void begin_stage(gr_spirv_stage *out, gr_stage stage, const gr_spirv_shader *shader) {
    memset(out, 0, sizeof *out);
    out->key.stage = (uint8_t)stage;
    out->key.reports = shader && (shader->listing.has_loops || shader->listing.info.faults);
}

void gr_spirv_describe_dispatch(const gr_spirv_shader *shader, gr_spirv_stage *compute) {
    begin_stage(compute, GR_STAGE_COMPUTE, shader);
}

static void describe_varyings(const gr_spirv_draw *draw, gr_spirv_key *fragment) {
    const gr_raster_state *raster = &draw->desc->raster;
    bool sprites = draw->desc->topology == GR_POINTS ||
                   (raster->fill_mode == GR_FILL_POINTS && draw->state->topology == GR_POINTS);
    for (uint32_t slot = 0; draw->fragment && slot < GR_SLOT_BUILTIN; slot++) {
        const gr_listing *listing = &draw->fragment->listing;
        uint32_t bit = 1u << slot / 4;
        if (!listing->reads[slot]) continue;
        if (sprites && raster->sprite_mask & bit)
            fragment->sprite_mask |= bit;
        else
            fragment->varyings[slot] =
                (uint8_t)(1 + (raster->flat_mask & bit ? GR_INTERPOLATE_FLAT : listing->interpolation[slot]));
    }
}

static bool is_read(const gr_spirv_draw *draw, const gr_spirv_key *key, uint32_t location) {
    bool read = key->fixed_location == 1 + location || (!draw->vertex && location == 0);
    for (uint32_t slot = 4 * location; slot < 4 * location + 4; slot++)
        read |= draw->vertex ? draw->vertex->listing.reads[slot] : key->varyings[slot] != 0;
    return read;
}

static void describe_attribute(const gr_spirv_draw *draw, const gr_vertex_attribute *attribute,
                               gr_spirv_stage *vertex) {
    const gr_vertex_stream *stream = &draw->desc->streams[attribute->stream];
    gr_spirv_stream bytes = draw->streams[attribute->stream];
    gr_fetch fetch = gr_fetch_make(attribute->location, attribute, stream, NULL, 0);
    uint64_t first = (uint64_t)stream->source.offset + attribute->offset;
    uint64_t end = first + gr_attribute_bytes(fetch.type, fetch.components);
    uint32_t start = bytes.start + (uint32_t)first, location = attribute->location;
    vertex->key.attributes[location] =
        (gr_spirv_attribute){fetch.components,     (uint8_t)attribute->stream,       fetch.type, fetch.read, fetch.bgra,
                             stream->divisor != 0, (start | stream->stride) % 4 == 0};
    vertex->params.attributes[location].start = start;
    vertex->params.attributes[location].stride = stream->stride;
    vertex->params.attributes[location].divisor = stream->divisor;
    if (end <= bytes.size)
        vertex->params.attributes[location].count =
            stream->stride ? (bytes.size - (uint32_t)end) / stream->stride + 1 : UINT32_MAX;
}

/* Along each axis a pixel is `position * scale + offset`, by the draw's viewport and by the GPU's. */
static void place_geometry(const gr_spirv_draw *draw, gr_spirv_params *params) {
    const gr_raster_state *raster = &draw->desc->raster;
    const gr_viewport *ours = &draw->desc->viewport, *its = &draw->viewport;
    const float starts[2][2] = {{ours->x, its->x}, {ours->y, its->y}};
    const float sizes[2][2] = {{ours->width, its->width}, {ours->height, its->height}};
    for (int axis = 0; axis < 2; axis++) {
        double up = axis ? -1 : 1, half = (double)sizes[axis][0] / 2, its_half = (double)sizes[axis][1] / 2;
        double scale = raster->screen_space ? 1 : up * half,
               offset = raster->screen_space ? 0 : (double)starts[axis][0] + half;
        if (raster->integer_centers) offset += 0.5;
        if (axis && draw->flipped_height) scale = -scale, offset = draw->flipped_height - offset;
        params->scale[axis] = (float)(scale / (up * its_half));
        params->offset[axis] = (float)((offset - ((double)starts[axis][1] + its_half)) / (up * its_half));
    }
    bool halved = raster->depth_minus_one && !raster->screen_space;
    params->scale[2] = halved ? 0.5f : 1;
    params->offset[2] = halved ? 0.5f : 0;
}

static void describe_vertex(const gr_spirv_draw *draw, gr_spirv_stage *vertex) {
    const gr_draw_desc *desc = draw->desc;
    gr_spirv_key *key = &vertex->key;
    gr_spirv_params *params = &vertex->params;
    key->reports = key->reports && draw->limits->vertex_stores;
    key->screen_space = desc->raster.screen_space;
    key->points = draw->state->topology == GR_POINTS;
    key->clip_mask = (uint8_t)desc->clip_mask;
    key->clip_planes = desc->clip_mask && desc->clip_planes;
    GR_EACH_BIT(plane, key->clip_planes ? desc->clip_mask : 0)
        memcpy(params->planes[plane], desc->clip_planes[plane], sizeof params->planes[plane]);
    if (desc->fixed_transform) {
        key->fixed_location = (uint8_t)(1 + desc->fixed_transform->location);
        memcpy(params->matrix, desc->fixed_transform->matrix, sizeof params->matrix);
    }
    for (uint32_t i = 0; i < desc->attribute_count; i++)
        if (is_read(draw, key, desc->attributes[i].location)) describe_attribute(draw, &desc->attributes[i], vertex);
    place_geometry(draw, params);
    params->point_size = desc->raster.point_size;
    params->max_point_size = draw->limits->max_point_size;
    params->first_instance = desc->first_instance;
}

static bool has_second_source(gr_blend_equation equation) {
    return equation.op != GR_BLEND_OFF &&
           (equation.source >= GR_BLEND_SRC1_COLOR || equation.destination >= GR_BLEND_SRC1_COLOR);
}

static void describe_fragment(const gr_spirv_draw *draw, gr_spirv_stage *fragment) {
    const gr_draw_desc *desc = draw->desc;
    const gr_gpu_state *state = draw->state;
    gr_spirv_key *key = &fragment->key;
    gr_spirv_params *params = &fragment->params;
    if (!draw->fragment) return;
    GR_EACH_BIT(target, state->color_mask & draw->fragment->written_targets) {
        key->targets[target] = (uint8_t)(1 + state->color_formats[target]);
        key->second_source |=
            has_second_source(state->blend[target].color) || has_second_source(state->blend[target].alpha);
    }
    bool covers = desc->raster.alpha_to_coverage && draw->fragment->listing.output[3];
    if (covers && !state->alpha_to_coverage) key->own_coverage = (uint8_t)state->samples;
    key->one_sample = state->samples == 1 && (covers || draw->fragment->listing.output[GR_SLOT_SAMPLE_MASK]);
    if (state->alpha_to_coverage && !key->targets[0]) key->targets[0] = 1 + GR_FORMAT_RGBA8;
    if (draw->fragment->listing.output[3] && desc->alpha_test.compare % GR_COMPARE_ALWAYS != GR_COMPARE_OFF) {
        key->alpha_compare = (uint8_t)desc->alpha_test.compare;
        key->alpha_bits = (uint8_t)desc->alpha_test.bits;
        params->alpha_reference = desc->alpha_test.reference;
    }
    key->upside_down = draw->flipped_height != 0;
    params->pixel_scale[0] = 1;
    params->pixel_scale[1] = key->upside_down ? -1 : 1;
    params->pixel_offset[0] = desc->raster.integer_centers ? -0.5f : 0;
    params->pixel_offset[1] = params->pixel_offset[0] + (float)draw->flipped_height;
    float near = gr_clamp_float(desc->viewport.min_depth, 0, 1), far = gr_clamp_float(desc->viewport.max_depth, 0, 1);
    params->depth_range[0] = !desc->raster.depth_clamp ? 0 : near < far ? near : far;
    params->depth_range[1] = !desc->raster.depth_clamp ? 1 : near < far ? far : near;
}

void gr_spirv_describe_draw(const gr_spirv_draw *draw, gr_spirv_stage *vertex, gr_spirv_stage *fragment) {
    begin_stage(vertex, GR_STAGE_VERTEX, draw->vertex);
    begin_stage(fragment, GR_STAGE_FRAGMENT, draw->fragment);
    describe_varyings(draw, &fragment->key);
    memcpy(vertex->key.varyings, fragment->key.varyings, sizeof vertex->key.varyings);
    describe_vertex(draw, vertex);
    describe_fragment(draw, fragment);
}

/* Whether a sampler's border of `bits` in every channel comes through the swizzle as the one that is wanted. */
static bool border_is(const gr_view *view, uint32_t bits) {
    for (int i = 0; i < 4; i++) {
        uint32_t given = view->source[i] < 4 ? bits : gr_constant_result(view, view->source[i]);
        if (view->border.u[i] != given) return false;
    }
    return true;
}

/* Every device has borders of zeros and of ones. It may convert any other to the texture's format, and ours is not
 * swizzled, so only a depth is left to a device that has more. */
static void choose_border(gr_spirv_texture *texture, const gr_view *view, const gr_gpu_limits *limits,
                          gr_color *border) {
    uint32_t one = gr_constant_result(view, GR_SOURCE_ONE), depth = border->u[0], bits = 0;
    if (texture->compare != GR_COMPARE_OFF) {
        texture->own_border = depth != 0 && depth != one && !limits->any_border;
        bits = texture->own_border ? 0 : depth;
    } else if (border_is(view, one)) {
        bits = one;
    } else {
        texture->own_border = !border_is(view, 0);
    }
    *border = (gr_color){.u = {bits, bits, bits, bits}};
}

static void describe_addresses(gr_spirv_texture *texture, const gr_view *view, const gr_gpu_limits *limits,
                               gr_sampler *sampler) {
    bool bordered = false;
    for (int axis = 0; axis < 3; axis++) {
        uint32_t mode = view->address[axis] == GR_ADDRESS_SEAM ? GR_ADDRESS_CLAMP : view->address[axis];
        if (gr_address_halves(mode) && !view->min_linear && !view->mag_linear)
            mode = mode == GR_ADDRESS_HALF_BORDER ? GR_ADDRESS_CLAMP : GR_ADDRESS_MIRROR_ONCE;
        if (gr_address_halves(mode)) texture->halved[axis] = (uint8_t)mode;
        sampler->address[axis] = gr_address_has_border(mode) ? GR_ADDRESS_BORDER : (gr_address)mode;
        bordered |= gr_address_has_border(mode);
    }
    if (bordered)
        choose_border(texture, view, limits, &sampler->border);
    else
        sampler->border = (gr_color){.u = {0}};
}

void gr_spirv_set_texture(gr_spirv_stage *stage, uint32_t slot, const gr_texture_desc *texture,
                          const gr_texture_binding *binding, const gr_gpu_limits *limits, gr_sampler *sampler) {
    const gr_format_info *format = &gr_formats[texture->format];
    gr_store store = {.kind = texture->kind, .texel_format = format->block ? format->decoded : texture->format};
    gr_texture_binding whole = *binding;
    if (!whole.level_count) whole.level_count = texture->levels - binding->first_level;
    gr_view view;
    gr_view_init(&view, &store, &whole, GR_ISA_SCALAR);

    bool integer = view.path == GR_TEXELS_INTEGER, shadow = view.path == GR_TEXELS_SHADOW;
    gr_spirv_texture *key = &stage->key.textures[slot];
    *key = (gr_spirv_texture){
        .type = !integer                                    ? GR_TYPE_FLOAT
                : view.channels[0].decode == GR_DECODE_SINT ? GR_TYPE_SINT
                                                            : GR_TYPE_UINT,
        .kind = view.kind,
        .compare = (uint8_t)(shadow ? binding->sampler.compare : GR_COMPARE_OFF),
        .multisampled = texture->samples > 1,
        .unorm_depth = shadow && format->type[0] == GR_TYPE_UNORM,
        .own_faces = gr_view_is_cube(&view) && !binding->sampler.seamless && !limits->unseamed_cubes &&
                     (view.min_linear || view.mag_linear),
    };
    memcpy(key->source, view.source, sizeof key->source);

    *sampler = binding->sampler;
    sampler->compare = (gr_compare)key->compare;
    sampler->mip_filter = (gr_mip_filter)view.mip_filter;
    sampler->max_anisotropy = key->own_faces ? 1 : view.anisotropy;
    sampler->seamless |= key->own_faces;
    if (integer) sampler->min_filter = sampler->mag_filter = GR_FILTER_NEAREST;
    describe_addresses(key, &view, limits, sampler);

    stage->params.textures[slot].border = view.border;
    stage->params.textures[slot].lod_bias = (float)view.lod_bias / GR_WEIGHT_ONE;
    stage->params.textures[slot].min_lod = (float)gr_max_i32(view.min_lod, 0) / GR_WEIGHT_ONE;
    stage->params.textures[slot].max_lod = (float)gr_view_top_lod(&view) / GR_WEIGHT_ONE;
    stage->params.textures[slot].mip_filter = view.mip_filter;
}

void gr_spirv_set_image(gr_spirv_stage *stage, uint32_t slot, gr_format format, const uint32_t size[3]) {
    stage->key.images[slot] = (uint8_t)(1 + format);
    memcpy(stage->params.image_sizes[slot], size, 3 * sizeof *size);
}

uint32_t gr_spv_block_start(const gr_spirv_shader *shader, uint32_t block) {
    uint32_t start = sizeof(gr_spirv_params) / 4;
    for (uint32_t i = 0; shader && i < block; i++) start += shader->block_words[i];
    return start;
}

static uint32_t given_words(const gr_stage_desc *desc, uint32_t block) {
    return block < desc->uniform_count ? gr_min_u32(desc->uniforms[block].size / 4, MAX_BLOCK_WORDS) : 0;
}

/* The size is part of the key, so one that can change from draw to draw is rounded up to a power of two. */
bool gr_spirv_size_params(gr_spirv_stage *stage, const gr_spirv_shader *shader, const gr_stage_desc *desc) {
    uint32_t words = gr_spv_block_start(shader, GR_MAX_UNIFORM_BLOCKS), indexed = shader ? shader->indexed_blocks : 0;
    GR_EACH_BIT(block, indexed) {
        stage->params.blocks[block].start = words;
        words += stage->params.blocks[block].count = given_words(desc, block);
    }
    if (words > MAX_PARAM_BYTES / 4) return false;
    stage->key.param_bytes = indexed ? 1u << (32 - __builtin_clz(4 * words - 1)) : (uint32_t)gr_round_up(4 * words, 16);
    return true;
}

void gr_spirv_write_params(const gr_spirv_stage *stage, const gr_spirv_shader *shader, const gr_stage_desc *desc,
                           void *bytes) {
    memcpy(bytes, &stage->params, sizeof stage->params);
    GR_EACH_BIT(block, shader ? shader->listing.info.uniform_mask : 0) {
        bool indexed = shader->indexed_blocks >> block & 1;
        size_t start = indexed ? stage->params.blocks[block].start : gr_spv_block_start(shader, block);
        size_t room = indexed ? stage->params.blocks[block].count : shader->block_words[block];
        size_t given = gr_min_u32(given_words(desc, block), (uint32_t)room);
        if (given) memcpy((uint8_t *)bytes + 4 * start, desc->uniforms[block].data, 4 * given);
        memset((uint8_t *)bytes + 4 * (start + given), 0, 4 * (room - given));
    }
}
