/* Texture look-ups. The GPU filters; the swizzle, the bias, ranges and some borders are applied here. */
#include "gpu/spirv_emitter.h"
#include "texture/sample.h"

/* Where each operand of gr_lookup is among an instruction's, and each word of a texture's parameters. */
enum { COORD, LOD = 4, REFERENCE, DDX, DDY = 9, OFFSET = 12 };
enum { BORDER, BIAS = 4, MIN_LOD, MAX_LOD, MIP_FILTER };
/* The offsets that every GPU takes as constants. */
enum { LEAST_OFFSET = -8, GREATEST_OFFSET = 7 };

static const struct {
    uint8_t dim, axes, sizes; /* axes leave out the layer, and sizes do not */
    bool layered;
} shapes[] = {
    [GR_TEXTURE_2D] = {SPV_2D, 2, 2, false},     [GR_TEXTURE_2D_ARRAY] = {SPV_2D, 2, 3, true},
    [GR_TEXTURE_CUBE] = {SPV_CUBE, 3, 2, false}, [GR_TEXTURE_CUBE_ARRAY] = {SPV_CUBE, 3, 3, true},
    [GR_TEXTURE_VOLUME] = {SPV_3D, 3, 3, false},
};

typedef struct lookup {
    const gr_spirv_texture *texture;
    uint32_t slot, component, axes;
    gr_lookup_kind kind;
    gr_id args[GR_MAX_ARGS];
    gr_id scalar, sampled, image;
    gr_id coord, offset; /* vectors; the latter is constant, or 0 */
} lookup;

static gr_id scalar_type(const gr_spv_writer *w, const gr_spirv_texture *texture) {
    return texture->type == GR_TYPE_FLOAT ? w->float_type : texture->type == GR_TYPE_UINT ? w->uint_type : w->int_type;
}

static gr_id image_type(gr_spv_writer *w, const gr_spirv_texture *texture) {
    return gr_spv_declare(w, SPV_TYPE_IMAGE, 0,
                          WORDS(scalar_type(w, texture), shapes[texture->kind].dim, texture->compare != GR_COMPARE_OFF,
                                shapes[texture->kind].layered, texture->multisampled, 1 /* sampled */,
                                0 /* any format */));
}

gr_id gr_spv_texture_type(gr_emitter *e, const gr_spirv_texture *texture) {
    e->w.capabilities |= UINT64_C(1) << SPV_CAN_QUERY;
    if (texture->kind == GR_TEXTURE_CUBE_ARRAY) e->w.capabilities |= UINT64_C(1) << SPV_CAN_CUBE_ARRAY;
    return gr_spv_declare(&e->w, SPV_TYPE_SAMPLED_IMAGE, 0, WORDS(image_type(&e->w, texture)));
}

static gr_id setting(gr_emitter *e, const lookup *l, uint32_t word) { return PARAM_AT(textures, l->slot, word); }
static bool is_cube(const lookup *l) { return shapes[l->texture->kind].dim == SPV_CUBE; }

static gr_id constant_source(gr_emitter *e, const lookup *l, uint32_t source) {
    return source == GR_SOURCE_ZERO ? BITS(0) : l->texture->type == GR_TYPE_FLOAT ? FLOAT(1) : BITS(1);
}

/* `level` exists. Lavapipe's query takes the first lane's level for all lanes, so only level 0 is asked for. */
static void level_size(gr_emitter *e, const lookup *l, gr_id level, gr_id size[3]) {
    gr_spv_writer *w = &e->w;
    uint32_t count = shapes[l->texture->kind].sizes, shrinking = count - shapes[l->texture->kind].layered;
    uint32_t words[] = {l->image, gr_spv_as(w, w->int_type, BITS(0))};
    bool has_levels = !l->texture->multisampled;
    gr_id vector = gr_spv_do(w, has_levels ? SPV_QUERY_LEVEL_SIZE : SPV_QUERY_SIZE,
                             gr_spv_vector_type(w, w->int_type, count), words, 1u + has_levels);
    for (uint32_t i = 0; i < 3; i++) {
        size[i] = i < count ? gr_spv_part(w, w->int_type, vector, i) : BITS(1);
        if (i < shrinking && has_levels) size[i] = OP(UMAX, OP(SHR, size[i], level), BITS(1));
    }
}

static gr_id count_of(gr_emitter *e, const lookup *l, uint32_t query) {
    return gr_spv_do(&e->w, query, e->w.int_type, &l->image, 1);
}

static void query_size(gr_emitter *e, const lookup *l, gr_id results[4]) {
    results[3] = l->texture->multisampled ? BITS(1) : count_of(e, l, SPV_QUERY_LEVELS);
    gr_id valid = OP(ULT, l->texture->multisampled ? BITS(0) : l->args[LOD], results[3]);
    level_size(e, l, OP(AND, valid, l->args[LOD]), results);
    for (int i = 0; i < 3; i++) results[i] = OP(AND, valid, results[i]);
}

static void fetch(gr_emitter *e, const lookup *l, gr_id results[4]) {
    gr_spv_writer *w = &e->w;
    bool multisampled = l->texture->multisampled;
    uint32_t count = shapes[l->texture->kind].sizes;
    gr_id valid = OP(ULT, l->args[LOD], count_of(e, l, multisampled ? SPV_QUERY_SAMPLES : SPV_QUERY_LEVELS));
    gr_id number = gr_spv_as(w, w->int_type, OP(AND, valid, l->args[LOD])), size[3], at[3];
    level_size(e, l, number, size);
    for (uint32_t i = 0; i < count; i++) {
        at[i] = i < l->axes ? OP(IADD, l->args[COORD + i], l->args[OFFSET + i]) : l->args[COORD + i];
        gr_id inside = OP(ULT, at[i], size[i]);
        at[i] = OP(AND, inside, at[i]);
        valid = OP(AND, valid, inside);
    }
    gr_id texel = gr_spv_do(w, SPV_FETCH, gr_spv_vector_type(w, l->scalar, 4),
                            WORDS(l->image, gr_spv_vector(w, w->int_type, at, count),
                                  multisampled ? SPV_WITH_SAMPLE : SPV_WITH_LOD, number));
    for (int i = 0; i < 4; i++) {
        uint32_t source = l->texture->source[i];
        results[i] =
            OP(AND, valid, source < 4 ? gr_spv_part(w, l->scalar, texel, source) : constant_source(e, l, source));
    }
}

static gr_id limit(gr_emitter *e, gr_id x, float bound) {
    return OP(SELECT, OP(EQ, x, x), gr_spv_clamp(e, x, FLOAT(-bound), FLOAT(bound)), FLOAT(0));
}

/* A cube's direction, scaled to end on its face, and which axis that is across. Gives the scale. */
static gr_id find_face(gr_emitter *e, const lookup *l, gr_id on_face[3], gr_id major[3]) {
    const gr_id *p = l->args + COORD;
    gr_id x = OP(ABS, p[0]), y = OP(ABS, p[1]), z = OP(ABS, p[2]), longest = OP(MAX, OP(MAX, x, y), z);
    major[2] = OP(EQ, z, longest);
    major[1] = OP(AND, OP(NOT, major[2]), OP(EQ, y, longest));
    major[0] = OP(NOT, OP(OR, major[1], major[2]));
    gr_id scale = OP(RCP, longest);
    for (int i = 0; i < 3; i++) on_face[i] = OP(MUL, p[i], scale);
    return scale;
}

/* From a change of direction to one of the place on the face, which is 1 wide. */
static void project_gradient(gr_emitter *e, const lookup *l, gr_id d[3]) {
    gr_id on_face[3], major[3], scale = OP(MUL, find_face(e, l, on_face, major), FLOAT(0.5f)), outward = FLOAT(0);
    for (int i = 0; i < 3; i++) outward = OP(SELECT, major[i], OP(MUL, d[i], on_face[i]), outward);
    for (int i = 0; i < 3; i++) d[i] = OP(MUL, OP(SUB, d[i], OP(MUL, on_face[i], outward)), scale);
}

static gr_id gradient_lod(gr_emitter *e, const lookup *l) {
    gr_id size[3], longest = FLOAT(0);
    level_size(e, l, BITS(0), size);
    for (uint32_t first = DDX; first <= DDY; first += DDY - DDX) {
        gr_id d[3], sum = FLOAT(0);
        for (uint32_t i = 0; i < 3; i++)
            d[i] = l->kind == GR_LOOKUP_GRADIENT ? l->args[first + i]
                   : first == DDX                ? OP(DDX, l->args[COORD + i])
                                                 : OP(DDY, l->args[COORD + i]);
        if (is_cube(l)) project_gradient(e, l, d);
        for (uint32_t i = 0; i < l->axes; i++) {
            gr_id texels = OP(MUL, d[i], OP(U2F, size[is_cube(l) ? 0 : i]));
            sum = OP(FMA, texels, texels, sum);
        }
        longest = OP(MAX, longest, sum);
    }
    return OP(MUL, OP(LOG2, longest), FLOAT(0.5f));
}

static gr_id quad_lod(gr_emitter *e, const lookup *l) {
    gr_spv_writer *w = &e->w;
    gr_id pair = gr_spv_do(w, SPV_QUERY_LOD, gr_spv_vector_type(w, w->float_type, 2),
                           WORDS(l->sampled, gr_spv_vector(w, w->float_type, l->args + COORD, l->axes)));
    return gr_spv_part(w, w->float_type, pair, 1);
}

/* With the biases, which args[LOD] holds by now. Lavapipe's own query forgets to project a cube's direction. */
static gr_id biased_lod(gr_emitter *e, const lookup *l) {
    if (l->kind == GR_LOOKUP_LOD) return l->args[LOD];
    gr_id lod = l->kind == GR_LOOKUP_GRADIENT || is_cube(l) ? gradient_lod(e, l) : quad_lod(e, l);
    return OP(ADD, gr_spv_clamp(e, lod, FLOAT(-GR_LOD_LIMIT / 2), FLOAT(GR_LOD_LIMIT / 2)), l->args[LOD]);
}

static gr_id chosen_level(gr_emitter *e, const lookup *l, gr_id lod, gr_id nearest) {
    gr_id level = gr_spv_clamp(e, lod, setting(e, l, MIN_LOD), setting(e, l, MAX_LOD));
    return OP(SELECT, nearest, OP(FLOOR, OP(ADD, level, FLOAT(0.5f))), level);
}

static gr_id constant_offset(gr_emitter *e, const lookup *l) {
    gr_spv_writer *w = &e->w;
    gr_id parts[3];
    for (uint32_t i = 0; i < l->axes; i++) {
        gr_spv_id about = gr_spv_about(w, l->args[OFFSET + i]);
        if (!about.constant || (int32_t)about.bits < LEAST_OFFSET || (int32_t)about.bits > GREATEST_OFFSET) return 0;
        parts[i] = gr_spv_as(w, w->int_type, l->args[OFFSET + i]);
    }
    return gr_spv_declare(w, SPV_CONSTANT_COMPOSITE, gr_spv_vector_type(w, w->int_type, l->axes), parts, l->axes);
}

/* Offsets that the GPU does not take, and half borders, move the coordinates, in texels of the nearest level. The level
 * of detail is still that of the coordinates as given. */
static void move_coordinates(gr_emitter *e, lookup *l, bool offset) {
    gr_id size[3],
        level = l->kind == GR_LOOKUP_GATHER ? BITS(0) : OP(F2U, chosen_level(e, l, biased_lod(e, l), BITS(1)));
    level_size(e, l, level, size);
    for (uint32_t i = 0; i < l->axes; i++) {
        gr_id *u = &l->args[COORD + i], texel = OP(RCP, OP(U2F, size[i]));
        if (l->kind == GR_LOOKUP_SAMPLE) l->args[DDX + i] = OP(DDX, *u), l->args[DDY + i] = OP(DDY, *u);
        gr_id steps = OP(IMIN, OP(IMAX, l->args[OFFSET + i], BITS(GR_MIN_OFFSET)), BITS(GR_MAX_OFFSET));
        if (offset) *u = OP(FMA, OP(I2F, steps), texel, *u);
        if (l->texture->halved[i] == GR_ADDRESS_HALF_BORDER) *u = OP(SATURATE, *u);
        if (l->texture->halved[i] == GR_ADDRESS_MIRROR_HALF_BORDER)
            *u = gr_spv_clamp(e, OP(ABS, *u), OP(MUL, texel, FLOAT(0.5f)), FLOAT(1));
    }
    if (l->kind == GR_LOOKUP_SAMPLE) l->kind = GR_LOOKUP_GRADIENT;
}

static void place(gr_emitter *e, lookup *l) {
    bool offset = false, halved = false;
    for (uint32_t i = 0; i < l->axes && !is_cube(l); i++) {
        offset |= l->args[OFFSET + i] != BITS(0);
        halved |= l->texture->halved[i] != 0;
    }
    if (offset && !halved) l->offset = constant_offset(e, l);
    if (halved || (offset && !l->offset)) move_coordinates(e, l, offset);
    bool layered = shapes[l->texture->kind].layered;
    if (layered)
        l->args[COORD + l->axes] = OP(ROUND, gr_spv_clamp(e, l->args[COORD + l->axes], FLOAT(0), FLOAT(GR_MAX_DEPTH)));
    l->coord = gr_spv_vector(&e->w, e->w.float_type, l->args + COORD, l->axes + layered);
    if (l->kind != GR_LOOKUP_GRADIENT) return;
    gr_id scale = OP(EXP2, l->args[LOD]);
    for (uint32_t i = DDX; i < OFFSET; i++) l->args[i] = OP(MUL, l->args[i], scale);
}

/* The four channels, or a gather's four texels, from one binding. */
static void filter(gr_emitter *e, const lookup *l, gr_id sampled, gr_id values[4]) {
    gr_spv_writer *w = &e->w;
    bool shadow = l->texture->compare != GR_COMPARE_OFF, gather = l->kind == GR_LOOKUP_GATHER;
    uint32_t words[8] = {sampled, l->coord}, count = 2, opcode = shadow ? SPV_COMPARE_EXPLICIT : SPV_SAMPLE_EXPLICIT;
    if (shadow) words[count++] = gr_spv_as(w, w->float_type, l->args[REFERENCE]);
    if (gather && !shadow) words[count++] = gr_spv_as(w, w->int_type, BITS(l->component));
    uint32_t *mask = &words[count++];
    if (gather) {
        opcode = shadow ? SPV_COMPARE_GATHER : SPV_GATHER;
    } else if (l->kind == GR_LOOKUP_GRADIENT) {
        *mask = SPV_WITH_GRADIENTS;
        words[count++] = gr_spv_vector(w, w->float_type, l->args + DDX, l->axes);
        words[count++] = gr_spv_vector(w, w->float_type, l->args + DDY, l->axes);
    } else {
        if (l->kind == GR_LOOKUP_SAMPLE) opcode = shadow ? SPV_COMPARE_IMPLICIT : SPV_SAMPLE_IMPLICIT;
        *mask = l->kind == GR_LOOKUP_SAMPLE ? SPV_WITH_BIAS : SPV_WITH_LOD;
        words[count++] = gr_spv_as(w, w->float_type, l->args[LOD]);
    }
    if (l->offset) *mask |= SPV_WITH_OFFSET, words[count++] = l->offset;
    bool single = shadow && !gather;
    gr_id result =
        gr_spv_do(w, opcode, single ? l->scalar : gr_spv_vector_type(w, l->scalar, 4), words, count - !*mask);
    for (uint32_t i = 0; i < 4; i++) values[i] = single ? result : gr_spv_part(w, l->scalar, result, i);
}

/* A border of ones adds the border's share of the weight to what a border of zeros gave. */
static gr_id add_border(gr_emitter *e, const lookup *l, uint32_t source, gr_id value, gr_id border, gr_id black,
                        gr_id white) {
    if (l->texture->type != GR_TYPE_FLOAT) return OP(SELECT, OP(IEQ, black, white), value, border);
    if (l->kind == GR_LOOKUP_GATHER) return OP(SELECT, OP(IEQ, black, white), value, border);
    gr_id share = OP(SATURATE, OP(SUB, white, black));
    return OP(FMA_ZERO, border, share, source == GR_SOURCE_ONE ? OP(SUB, value, share) : value);
}

/* The border passes as a depth of 0 does, or else as one of 1. */
static gr_id choose_shadow_border(gr_emitter *e, const lookup *l, gr_id black, gr_id white) {
    gr_compare compare = (gr_compare)l->texture->compare;
    gr_id passes = gr_spv_compare(e, compare, l->args[REFERENCE], setting(e, l, BORDER));
    return OP(SELECT, OP(XOR, passes, gr_spv_compare(e, compare, l->args[REFERENCE], FLOAT(0))), white, black);
}

static void sample(gr_emitter *e, lookup *l, gr_id results[4]) {
    const gr_spirv_texture *texture = l->texture;
    bool gather = l->kind == GR_LOOKUP_GATHER, shadow = texture->compare != GR_COMPARE_OFF;
    uint32_t gathered = l->component, present = 0; /* a channel that the texture has */
    for (int i = 0; i < 4; i++)
        if (texture->source[i] < 4) present = texture->source[i];
    l->component = texture->source[gathered] < 4 ? texture->source[gathered] : present;
    if (shadow && texture->unorm_depth) l->args[REFERENCE] = OP(SATURATE, l->args[REFERENCE]);
    place(e, l);
    gr_id black[4], white[4] = {0};
    filter(e, l, l->sampled, black);
    if (texture->own_border) filter(e, l, gr_spv_load(&e->w, e->bound[GR_SPIRV_WHITE][l->slot]), white);
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t channel = gather ? gathered : i, source = gather && shadow ? 0 : texture->source[channel];
        uint32_t at = gather ? i : source < 4 ? source : present;
        results[i] = source < 4 ? black[at] : constant_source(e, l, source);
        if (!texture->own_border || (shadow && source >= 4)) continue;
        results[i] = shadow
                         ? choose_shadow_border(e, l, black[at], white[at])
                         : add_border(e, l, source, results[i], setting(e, l, BORDER + channel), black[at], white[at]);
    }
}

/* A direction that stays half a texel of `level` inside its face never reaches the next face. */
static void keep_within_face(gr_emitter *e, lookup *l, gr_id level) {
    gr_id size[3], on_face[3], major[3];
    level_size(e, l, OP(F2U, level), size);
    find_face(e, l, on_face, major);
    gr_id edge = OP(SUB, FLOAT(1), OP(RCP, OP(U2F, size[0])));
    for (int i = 0; i < 3; i++)
        l->args[COORD + i] = OP(SELECT, major[i], on_face[i], gr_spv_clamp(e, on_face[i], OP(NEG, edge), edge));
}

static void sample_level(gr_emitter *e, lookup l, gr_id level, gr_id lod, gr_id results[4]) {
    if (l.texture->own_faces) keep_within_face(e, &l, level);
    l.kind = GR_LOOKUP_LOD;
    l.args[LOD] = lod;
    sample(e, &l, results);
}

/* For coordinates that depend on the level's size. A level of detail just above 0 still minifies. */
static void sample_levels_apart(gr_emitter *e, const lookup *l, gr_id results[4]) {
    gr_id lod = biased_lod(e, l), coarse[4];
    gr_id level = chosen_level(e, l, lod, OP(IEQ, setting(e, l, MIP_FILTER), BITS(GR_MIP_NEAREST)));
    gr_id first = OP(FLOOR, level), second = OP(CEIL, level);
    sample_level(e, *l, first, OP(MAX, first, OP(MIN, lod, FLOAT(0x1p-10f))), results);
    if (l->texture->type != GR_TYPE_FLOAT) return;
    sample_level(e, *l, second, second, coarse);
    for (int i = 0; i < 4; i++)
        results[i] = OP(FMA_ZERO, OP(SUB, level, first), OP(SUB, coarse[i], results[i]), results[i]);
}

static const char *unsupported(const lookup *l) {
    if (l->kind == GR_LOOKUP_SIZE) return NULL;
    if (l->kind == GR_LOOKUP_FETCH) return is_cube(l) ? "a fetch from a cube" : NULL;
    if (l->texture->multisampled) return "filtering a multisampled texture";
    if (l->kind == GR_LOOKUP_GATHER && l->texture->own_faces)
        return "a gather from a cube that is not seamless, on this device";
    return l->kind == GR_LOOKUP_GATHER && l->texture->kind == GR_TEXTURE_VOLUME ? "a gather from a volume" : NULL;
}

void gr_spv_lookup(gr_emitter *e, const gr_instruction *in, const gr_id *args, gr_id results[4]) {
    gr_spv_writer *w = &e->w;
    lookup l = {
        .slot = in->immediates[0], .kind = (gr_lookup_kind)in->immediates[1], .component = in->immediates[2] % 4};
    l.texture = &e->key->textures[l.slot];
    if (l.kind == GR_LOOKUP_SAMPLE && e->key->stage != GR_STAGE_FRAGMENT) l.kind = GR_LOOKUP_LOD;
    bool query = l.kind == GR_LOOKUP_SIZE || l.kind == GR_LOOKUP_QUERY_LOD;
    for (int i = 0; i < 4; i++) results[i] = i == 3 && !query ? FLOAT(1) : BITS(0);
    if (unsupported(&l)) gr_spv_refuse(e, unsupported(&l));
    if (!l.texture->type || e->refusal) return;
    memcpy(l.args, args, sizeof l.args);
    l.axes = shapes[l.texture->kind].axes;
    l.scalar = scalar_type(w, l.texture);
    l.sampled = gr_spv_load(w, e->bound[GR_SPIRV_TEXTURE][l.slot]);
    l.image = gr_spv_do(w, SPV_IMAGE, image_type(w, l.texture), &l.sampled, 1);
    if (l.kind == GR_LOOKUP_SIZE || l.kind == GR_LOOKUP_FETCH) {
        (l.kind == GR_LOOKUP_SIZE ? query_size : fetch)(e, &l, results);
        return;
    }
    l.args[LOD] = OP(ADD, setting(e, &l, BIAS), limit(e, l.args[LOD], GR_LOD_LIMIT));
    if (l.kind == GR_LOOKUP_QUERY_LOD) {
        results[1] = biased_lod(e, &l);
        results[0] = chosen_level(e, &l, results[1], OP(IEQ, setting(e, &l, MIP_FILTER), BITS(GR_MIP_NEAREST)));
    } else if (l.kind != GR_LOOKUP_GATHER && (is_cube(&l) ? l.texture->own_faces : !constant_offset(e, &l))) {
        sample_levels_apart(e, &l, results);
    } else {
        sample(e, &l, results);
    }
}
