#include "shader/access.h"
#include "shader/evaluate.h"

static uint32_t arg(const gr_access *access, uint32_t number, uint32_t lane) {
    return access->args[number] ? access->args[number][lane] : 0;
}

static uint32_t read_word(const uint8_t *at) {
    uint32_t word = 0;
    if (at) memcpy(&word, at, sizeof word);
    return word;
}

static void write_word(uint8_t *at, uint32_t word) {
    if (at) memcpy(at, &word, sizeof word);
}

gr_op gr_atomic_op(gr_atomic atomic) {
    static const gr_op combine[] = {
        [GR_ATOMIC_ADD] = GR_OP_IADD,  [GR_ATOMIC_IMIN] = GR_OP_IMIN, [GR_ATOMIC_IMAX] = GR_OP_IMAX,
        [GR_ATOMIC_UMIN] = GR_OP_UMIN, [GR_ATOMIC_UMAX] = GR_OP_UMAX, [GR_ATOMIC_AND] = GR_OP_AND,
        [GR_ATOMIC_OR] = GR_OP_OR,     [GR_ATOMIC_XOR] = GR_OP_XOR,
    };
    return combine[atomic];
}

static uint32_t exchange(uint8_t *at, gr_atomic atomic, uint32_t value, uint32_t expected) {
    uint32_t old = read_word(at);
    if (atomic < GR_ATOMIC_EXCHANGE) value = gr_evaluate(gr_atomic_op(atomic), old, value, 0);
    if (atomic != GR_ATOMIC_COMPARE_EXCHANGE || old == expected) write_word(at, value);
    return old;
}

/* Lane N sees `words` words, from `N * lane_pitch` bytes on. */
typedef struct span {
    uint8_t *bytes;
    uint32_t words;
    size_t lane_pitch;
} span;

static span array_span(const gr_memory *memory, gr_array number) {
    const gr_listing *listing = memory->listing;
    const gr_array_layout *array = &listing->arrays[number];
    if (array->kind == GR_ARRAY_BUFFER) {
        const gr_storage_buffer *buffer = &memory->bound->buffers[array->start];
        return (span){buffer->bytes, buffer->size / 4, 0};
    }
    uint32_t *start = memory->arrays + array->start;
    if (array->kind == GR_ARRAY_SHARED) return (span){(uint8_t *)start, array->words, 0};
    return (span){(uint8_t *)(start + listing->shared_words), array->words, 4 * (size_t)listing->private_words};
}

static void access_array(const gr_memory *memory, const gr_instruction *in, const gr_access *access) {
    span array = array_span(memory, in->immediates[0]);
    for (uint32_t lane = 0; lane < access->lanes; lane++) {
        uint32_t index = arg(access, 0, lane), result = 0;
        uint8_t *at = index < array.words ? array.bytes + lane * array.lane_pitch + 4 * (size_t)index : NULL;
        if (in->opcode == GR_CODE_ARRAY_LOAD)
            result = read_word(at);
        else if (access->mask[lane] && in->opcode == GR_CODE_ARRAY_STORE)
            write_word(at, arg(access, 1, lane));
        else if (access->mask[lane])
            result = exchange(at, (gr_atomic)in->immediates[1], arg(access, 1, lane), arg(access, 2, lane));
        if (access->results[0]) access->results[0][lane] = result;
    }
}

/* NULL outside the image. `raw` is the size of a raw element, or 0 for a texel. */
static uint8_t *find_texel(const gr_storage_image *image, uint32_t raw, const gr_access *access, uint32_t lane) {
    if (!image->store) return NULL;
    const gr_level *level = &image->store->levels[image->level];
    uint32_t x = arg(access, 0, lane), y = arg(access, 1, lane), z = arg(access, 2, lane);
    uint32_t texel_bytes = gr_formats[image->store->texel_format].bytes;
    uint32_t width = raw ? level->width * texel_bytes / raw : level->width;
    if (x >= width || y >= level->height || z >= level->depth) return NULL;
    return gr_level_row(level, y, z, 0) + (size_t)x * (raw ? raw : texel_bytes);
}

static gr_color access_texel(const gr_format_info *format, uint8_t *texel, const gr_instruction *in,
                             const gr_access *access, uint32_t lane) {
    uint32_t raw = in->immediates[0] / GR_RAW_UNIT;
    gr_color color = {.u = {0}};
    if (in->opcode == GR_CODE_IMAGE_LOAD) {
        memcpy(color.u, texel, raw);
        return raw ? color : gr_texel_unpack(format, texel, false);
    }
    if (!access->mask[lane]) return color;
    if (in->opcode == GR_CODE_IMAGE_STORE) {
        for (uint32_t i = 0; i < 4; i++) color.u[i] = arg(access, 3 + i, lane);
        if (raw)
            memcpy(texel, color.u, raw);
        else
            gr_texel_pack(format, color, false, texel);
    } else if (format->bytes == 4) {
        color.u[0] = exchange(texel, (gr_atomic)in->immediates[1], arg(access, 3, lane), arg(access, 4, lane));
    }
    return color;
}

static void access_image(const gr_storage_image *image, const gr_instruction *in, const gr_access *access) {
    for (uint32_t lane = 0; lane < access->lanes; lane++) {
        uint8_t *texel = find_texel(image, in->immediates[0] / GR_RAW_UNIT, access, lane);
        gr_color color = {.u = {0}};
        if (texel) color = access_texel(&gr_formats[image->store->texel_format], texel, in, access, lane);
        for (uint32_t i = 0; i < 4; i++)
            if (access->results[i]) access->results[i][lane] = color.u[i];
    }
}

void gr_access_memory(const gr_memory *memory, const gr_instruction *instruction, const gr_access *access) {
    if (instruction->opcode < GR_CODE_IMAGE_LOAD)
        access_array(memory, instruction, access);
    else
        access_image(&memory->bound->images[instruction->immediates[0] % GR_RAW_UNIT], instruction, access);
}

gr_lookup_batch gr_access_batch(const gr_listing *listing, const gr_instruction *instruction, const gr_access *access) {
    const uint32_t *const *args = access->args;
    gr_lookup_kind kind = (gr_lookup_kind)instruction->immediates[1];
    if (kind == GR_LOOKUP_SAMPLE && listing->info.stage != GR_STAGE_FRAGMENT) kind = GR_LOOKUP_LOD;
    return (gr_lookup_batch){
        .kind = kind,
        .component = instruction->immediates[2],
        .lanes = access->lanes,
        .coord = {args[0], args[1], args[2], args[3]},
        .lod = args[4],
        .reference = args[5],
        .ddx = {args[6], args[7], args[8]},
        .ddy = {args[9], args[10], args[11]},
        .offset = {args[12], args[13], args[14]},
        .result = {access->results[0], access->results[1], access->results[2], access->results[3]},
    };
}

void gr_access_texture(const gr_memory *memory, const gr_instruction *instruction, const gr_access *access) {
    gr_lookup_batch batch = gr_access_batch(memory->listing, instruction, access);
    const gr_view *view = memory->bound->textures[instruction->immediates[0]];
    view->lookup(view, &batch);
}
