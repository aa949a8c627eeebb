/* Uniforms, arrays, storage buffers and images. Every access is checked here, so none relies on the driver. */
#include "gpu/spirv_emitter.h"
#include "texture/convert.h"

gr_id gr_spv_buffer_type(gr_emitter *e, gr_gpu_binding_kind kind) {
    gr_spv_writer *w = &e->w;
    bool uniform = kind == GR_GPU_BIND_UNIFORMS;
    gr_id first_new = w->id_count + 1;
    gr_id array = uniform ? gr_spv_array_type(w, gr_spv_vector_type(w, w->uint_type, 4), e->key->param_bytes / 16)
                          : gr_spv_declare(w, SPV_TYPE_RUNTIME_ARRAY, 0, &w->uint_type, 1);
    gr_id block = gr_spv_declare(w, SPV_TYPE_STRUCT, 0, &array, 1);
    if (block < first_new) return block;
    gr_spv_decorate(w, WORDS(array, SPV_ARRAY_STRIDE, uniform ? 16 : 4));
    gr_spv_decorate(w, WORDS(block, SPV_BLOCK));
    gr_spv_put(w, GR_SPV_NOTES, SPV_MEMBER_DECORATE, WORDS(block, 0, SPV_OFFSET, 0));
    return block;
}

gr_id gr_spv_word(gr_emitter *e, gr_id variable, gr_id index) {
    gr_spv_writer *w = &e->w;
    switch (gr_spv_about(w, variable).at) {
    case SPV_IN_UNIFORM:
        return gr_spv_element(w, variable, w->uint_type,
                              WORDS(BITS(0), OP(SHR, index, BITS(2)), OP(AND, index, BITS(3))));
    case SPV_IN_BUFFER: return gr_spv_element(w, variable, w->uint_type, WORDS(BITS(0), index));
    default: return gr_spv_element(w, variable, w->uint_type, &index, 1);
    }
}

static gr_id load_word(gr_emitter *e, gr_id variable, gr_id index, gr_id valid) {
    return OP(SELECT, valid, gr_spv_load(&e->w, gr_spv_word(e, variable, OP(SELECT, valid, index, BITS(0)))), BITS(0));
}

gr_id gr_spv_param(gr_emitter *e, gr_id word) {
    return load_word(e, e->bound[GR_SPIRV_PARAMS][0], word, BITS(UINT32_MAX));
}

gr_id gr_spv_uniform(gr_emitter *e, const gr_instruction *in) {
    uint32_t block = in->immediates[0], word = in->immediates[1];
    if (!(e->shader->indexed_blocks >> block & 1))
        return gr_spv_param(e, BITS(gr_spv_block_start(e->shader, block) + word));
    gr_id index = OP(IADD, BITS(word), e->values[in->args[0]]);
    return load_word(e, e->bound[GR_SPIRV_PARAMS][0], OP(IADD, PARAM_AT(blocks, block, 0), index),
                     OP(ULT, index, PARAM_AT(blocks, block, 1)));
}

gr_id gr_spv_atomic(gr_emitter *e, gr_id pointer, gr_atomic atomic, gr_id value, gr_id expected) {
    static const struct {
        uint32_t opcode;
        gr_op op;
    } kinds[] = {
        [GR_ATOMIC_ADD] = {SPV_ATOMIC_ADD, GR_OP_IADD},
        [GR_ATOMIC_IMIN] = {SPV_ATOMIC_S_MIN, GR_OP_IMIN},
        [GR_ATOMIC_IMAX] = {SPV_ATOMIC_S_MAX, GR_OP_IMAX},
        [GR_ATOMIC_UMIN] = {SPV_ATOMIC_U_MIN, GR_OP_UMIN},
        [GR_ATOMIC_UMAX] = {SPV_ATOMIC_U_MAX, GR_OP_UMAX},
        [GR_ATOMIC_AND] = {SPV_ATOMIC_AND, GR_OP_AND},
        [GR_ATOMIC_OR] = {SPV_ATOMIC_OR, GR_OP_OR},
        [GR_ATOMIC_XOR] = {SPV_ATOMIC_XOR, GR_OP_XOR},
        [GR_ATOMIC_EXCHANGE] = {SPV_ATOMIC_EXCHANGE, GR_OP_COUNT},
    };
    gr_spv_writer *w = &e->w;
    uint32_t storage = gr_spv_about(w, pointer).at;
    bool compares = atomic == GR_ATOMIC_COMPARE_EXCHANGE;
    value = gr_spv_as(w, w->uint_type, value);
    if (storage == SPV_IN_FUNCTION) {
        gr_id old = gr_spv_load(w, pointer);
        if (atomic < GR_ATOMIC_EXCHANGE) value = gr_spv_op(e, kinds[atomic].op, (const gr_id[3]){old, value});
        gr_spv_store(w, pointer, compares ? OP(SELECT, OP(IEQ, old, expected), value, old) : value);
        return old;
    }
    gr_id scope = BITS(storage == SPV_IN_GROUP ? SPV_SCOPE_GROUP : SPV_SCOPE_DEVICE), relaxed = BITS(0);
    if (!compares) return gr_spv_do(w, kinds[atomic].opcode, w->uint_type, WORDS(pointer, scope, relaxed, value));
    expected = gr_spv_as(w, w->uint_type, expected);
    return gr_spv_do(w, SPV_ATOMIC_COMPARE_EXCHANGE, w->uint_type,
                     WORDS(pointer, scope, relaxed, relaxed, value, expected));
}

void gr_spv_load_bytes(gr_emitter *e, gr_id buffer, gr_id address, uint32_t bytes, bool aligned, gr_id valid,
                       gr_id words[4]) {
    gr_id first = OP(SHR, address, BITS(2)), word = load_word(e, buffer, first, valid);
    gr_id last = OP(SHR, OP(IADD, address, BITS(bytes - 1)), BITS(2)), shift = OP(SHL, address, BITS(3));
    for (uint32_t i = 0; i < 4; i++) {
        words[i] = 4 * i < bytes ? word : BITS(0);
        if (4 * (i + aligned) >= bytes) continue;
        word = load_word(e, buffer, OP(UMIN, OP(IADD, first, BITS(i + 1)), last), valid);
        if (!aligned) words[i] = OP(OR, OP(SHR, words[i], shift), OP(SHL, OP(SHL, word, BITS(1)), OP(NOT, shift)));
    }
}

/* Bytes that share a word with other texels are set by atomics. */
static void store_bytes(gr_emitter *e, gr_id buffer, gr_id address, uint32_t bytes, bool aligned,
                        const gr_id words[4]) {
    bool whole = aligned && bytes % 4 == 0;
    for (uint32_t i = 0; i < bytes; i += whole ? 4 : 1) {
        gr_id at = OP(IADD, address, BITS(i)), pointer = gr_spv_word(e, buffer, OP(SHR, at, BITS(2)));
        if (whole) {
            gr_spv_store(&e->w, pointer, words[i / 4]);
            continue;
        }
        gr_id shift = OP(SHL, at, BITS(3));
        gr_spv_atomic(e, pointer, GR_ATOMIC_AND, OP(NOT, OP(SHL, BITS(0xff), shift)), 0);
        gr_spv_atomic(e, pointer, GR_ATOMIC_OR, OP(SHL, gr_spv_field(e, words, 8 * i, 8, false), shift), 0);
    }
}

static gr_id may_write(gr_emitter *e, bool own) {
    if (own || e->key->stage != GR_STAGE_FRAGMENT) return gr_spv_awake(e);
    gr_id discarded = gr_spv_holds(e, gr_spv_load(&e->w, e->variables[e->listing->discard]));
    return OP(AND, gr_spv_awake(e), OP(NOT, OP(OR, e->inputs[GR_SLOT_HELPER], discarded)));
}

static gr_id atomic_if(gr_emitter *e, gr_id condition, gr_id variable, gr_id index, gr_atomic atomic,
                       const gr_id operands[2]) {
    gr_spv_writer *w = &e->w;
    gr_id old = gr_spv_variable(w, SPV_IN_FUNCTION, w->uint_type);
    gr_spv_store(w, old, BITS(0));
    gr_id label = gr_spv_if(w, condition);
    gr_spv_store(w, old, gr_spv_atomic(e, gr_spv_word(e, variable, index), atomic, operands[0], operands[1]));
    gr_spv_end_if(w, label);
    return gr_spv_load(w, old);
}

/* A group runs in step, so each access to shared memory sees all those before it. */
static void keep_in_step(gr_emitter *e, bool writes) {
    if (e->shared_written || (writes && e->shared_read)) gr_spv_barrier(e);
    *(writes ? &e->shared_written : &e->shared_read) = true;
}

static void access_array(gr_emitter *e, const gr_instruction *in, const gr_id *args, gr_id *result) {
    const gr_array_layout *array = &e->listing->arrays[in->immediates[0]];
    bool own = array->kind == GR_ARRAY_PRIVATE, buffer = array->kind == GR_ARRAY_BUFFER;
    gr_id variable = buffer ? e->bound[GR_SPIRV_BUFFER][array->start] : own ? e->private_words : e->shared_words;
    gr_id index = OP(IADD, args[0], buffer ? PARAM_AT(buffers, array->start, 0) : BITS(array->start));
    gr_id valid = OP(ULT, args[0], buffer ? PARAM_AT(buffers, array->start, 1) : BITS(array->words));
    if (array->kind == GR_ARRAY_SHARED) keep_in_step(e, in->opcode != GR_CODE_ARRAY_LOAD);
    if (in->opcode == GR_CODE_ARRAY_LOAD) {
        *result = load_word(e, variable, index, valid);
    } else if (in->opcode == GR_CODE_ARRAY_ATOMIC) {
        *result =
            atomic_if(e, OP(AND, valid, may_write(e, own)), variable, index, (gr_atomic)in->immediates[1], args + 1);
    } else {
        gr_id label = gr_spv_if(&e->w, OP(AND, valid, may_write(e, own)));
        gr_spv_store(&e->w, gr_spv_word(e, variable, index), args[1]);
        gr_spv_end_if(&e->w, label);
    }
}

static gr_id unpack_channel(gr_emitter *e, const gr_format_info *format, const gr_id words[4], int c) {
    uint32_t bits = format->bits[c];
    gr_channel_type type = (gr_channel_type)format->type[c];
    if (!bits) return c < 3 ? BITS(0) : gr_format_is_integer(format) ? BITS(1) : FLOAT(1);
    gr_id n = gr_spv_field(e, words, format->shift[c], bits, type == GR_TYPE_SNORM || type == GR_TYPE_SINT);
    if (!gr_format_dropped_bits(format, c)) return gr_spv_decode(e, type, n, bits);
    for (n = OP(SHL, n, BITS(8 - bits)); bits < 8; bits *= 2) n = OP(OR, n, OP(SHR, n, BITS(bits)));
    return gr_spv_decode(e, type, n, 8);
}

static void pack_texel(gr_emitter *e, const gr_format_info *format, const gr_id color[4], gr_id words[4]) {
    for (int i = 0; i < 4; i++) words[i] = BITS(UINT32_MAX);
    for (int c = 0; c < 4; c++) {
        uint32_t bits = format->bits[c], dropped = gr_format_dropped_bits(format, c);
        if (!bits) continue;
        gr_id code =
            OP(SHR, gr_spv_encode(e, (gr_channel_type)format->type[c], color[c], bits + dropped), BITS(dropped));
        gr_id zeros = OP(AND, OP(NOT, code), BITS(gr_channel_max(bits))), *word = &words[format->shift[c] / 32];
        *word = OP(XOR, *word, OP(SHL, zeros, BITS(format->shift[c] % 32)));
    }
}

static void access_image(gr_emitter *e, const gr_instruction *in, const gr_id *args, gr_id *results) {
    uint32_t slot = in->immediates[0] % GR_RAW_UNIT, raw = in->immediates[0] / GR_RAW_UNIT;
    for (uint32_t i = 0; i < gr_opcode_find(in->opcode)->results; i++) results[i] = BITS(0);
    if (!e->key->images[slot]) return;
    const gr_format_info *format = &gr_formats[e->key->images[slot] - 1];
    uint32_t bytes = raw ? raw : format->bytes;
    bool aligned = format->bytes % 4 == 0 && bytes % 4 == 0;
    gr_id buffer = e->bound[GR_SPIRV_IMAGE][slot], height = PARAM_AT(image_sizes, slot, 1), words[4];
    gr_id row_bytes = OP(IMUL, PARAM_AT(image_sizes, slot, 0), BITS(format->bytes));
    gr_id valid = OP(AND, OP(ULT, args[0], gr_spv_quotient(e, row_bytes, BITS(bytes))),
                     OP(AND, OP(ULT, args[1], height), OP(ULT, args[2], PARAM_AT(image_sizes, slot, 2))));
    gr_id row = OP(IADD, OP(IMUL, args[2], height), args[1]);
    gr_id address = OP(IADD, OP(IMUL, row, row_bytes), OP(IMUL, args[0], BITS(bytes)));
    if (in->opcode == GR_CODE_IMAGE_LOAD) {
        gr_spv_load_bytes(e, buffer, address, bytes, aligned, valid, words);
        if (raw && raw < 4) words[0] = gr_spv_field(e, words, 0, 8 * raw, false);
        for (int c = 0; c < 4; c++)
            results[c] = raw ? words[c] : OP(SELECT, valid, unpack_channel(e, format, words, c), BITS(0));
    } else if (in->opcode == GR_CODE_IMAGE_STORE) {
        if (!raw && (format->depth || format->stencil)) gr_spv_refuse(e, "a store to an image of depth or stencil");
        gr_id label = gr_spv_if(&e->w, OP(AND, valid, may_write(e, false)));
        if (!raw) pack_texel(e, format, args + 3, words);
        store_bytes(e, buffer, address, bytes, aligned, raw ? args + 3 : words);
        gr_spv_end_if(&e->w, label);
    } else if (format->bytes == 4) {
        *results = atomic_if(e, OP(AND, valid, may_write(e, false)), buffer, OP(SHR, address, BITS(2)),
                             (gr_atomic)in->immediates[1], args + 3);
    }
}

void gr_spv_access(gr_emitter *e, const gr_instruction *in, const gr_id *args, gr_id *results) {
    (in->opcode < GR_CODE_IMAGE_LOAD ? access_array : access_image)(e, in, args, results);
}
