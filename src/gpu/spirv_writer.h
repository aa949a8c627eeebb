/* Writes a SPIR-V module of one function. Like the IR's values, scalars are bits: each remembers its SPIR-V type, and
 * is converted for an instruction that wants another. After a failure every call is harmless. */
#ifndef GR_GPU_SPIRV_WRITER_H
#define GR_GPU_SPIRV_WRITER_H

#include "base/util.h"
#include "gpu/backend.h"
#include "gpu/spirv_numbers.h"

typedef uint32_t gr_id;

/* The two arguments that stand for a list of words. */
#define WORDS(...) (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)

typedef enum gr_spv_section {
    GR_SPV_MODES,
    GR_SPV_NOTES,
    GR_SPV_GLOBALS,
    GR_SPV_LOCALS,
    GR_SPV_BODY,
    GR_SPV_INTERFACE,
    GR_SPV_SECTIONS
} gr_spv_section;

typedef struct gr_spv_id {
    gr_id type;
    gr_id next;    /* type or constant with the same hash */
    uint32_t at;   /* where that is declared; for a pointer, its storage class */
    uint32_t bits; /* of a constant; for a pointer, the type that it points to */
    bool constant;
    bool computed; /* a float whose NaN is the GPU's, and becomes ours when its bits are wanted */
} gr_spv_id;

typedef struct gr_spv_writer {
    struct {
        uint32_t *words;
        size_t count, capacity;
    } sections[GR_SPV_SECTIONS];
    gr_spv_id *ids;
    size_t id_capacity;
    gr_id id_count, buckets[1024];
    gr_id main, glsl, bool_type, uint_type, int_type, float_type;
    uint64_t capabilities;
    bool failed;
} gr_spv_writer;

void gr_spv_begin(gr_spv_writer *w);
/* Frees the writer, and fills in the module's words unless it is NULL. */
gr_status gr_spv_end(gr_spv_writer *w, gr_gpu_module *module, gr_error *error);

gr_spv_id gr_spv_about(const gr_spv_writer *w, gr_id id);
void gr_spv_put(gr_spv_writer *w, gr_spv_section section, uint32_t opcode, const uint32_t *words, size_t count);
/* An instruction of the body that has a result. */
gr_id gr_spv_do(gr_spv_writer *w, uint32_t opcode, gr_id type, const uint32_t *words, size_t count);
void gr_spv_decorate(gr_spv_writer *w, const uint32_t *words, size_t count);

/* A type, or a constant of `type`, declared once. */
gr_id gr_spv_declare(gr_spv_writer *w, uint32_t opcode, gr_id type, const uint32_t *words, size_t count);
gr_id gr_spv_vector_type(gr_spv_writer *w, gr_id scalar, uint32_t count);
gr_id gr_spv_array_type(gr_spv_writer *w, gr_id element, uint32_t count);
gr_id gr_spv_constant(gr_spv_writer *w, uint32_t bits);
gr_id gr_spv_as(gr_spv_writer *w, gr_id type, gr_id value);
/* Marks a float as `computed`. */
gr_id gr_spv_computed(gr_spv_writer *w, gr_id value);
gr_id gr_spv_vector(gr_spv_writer *w, gr_id scalar, const gr_id *values, uint32_t count);
gr_id gr_spv_part(gr_spv_writer *w, gr_id scalar, gr_id vector, uint32_t index);

/* A function's variable starts as zero. */
gr_id gr_spv_variable(gr_spv_writer *w, uint32_t storage, gr_id type);
gr_id gr_spv_built_in(gr_spv_writer *w, uint32_t storage, gr_id type, uint32_t built_in);
/* A pointer to a `type` within a variable. */
gr_id gr_spv_element(gr_spv_writer *w, gr_id variable, gr_id type, const gr_id *indices, size_t count);
gr_id gr_spv_load(gr_spv_writer *w, gr_id pointer);
void gr_spv_store(gr_spv_writer *w, gr_id pointer, gr_id value);

/* Gives the label that ends the branch. */
gr_id gr_spv_if(gr_spv_writer *w, gr_id condition);
void gr_spv_end_if(gr_spv_writer *w, gr_id end);
/* `opcode` is SPV_BRANCH, to a loop's `next` or `end`, or SPV_KILL. */
void gr_spv_leave_if(gr_spv_writer *w, gr_id condition, uint32_t opcode, gr_id target);

typedef struct gr_spv_loop {
    gr_id head, next, end;
} gr_spv_loop;

gr_spv_loop gr_spv_begin_loop(gr_spv_writer *w);
void gr_spv_end_loop(gr_spv_writer *w, gr_spv_loop loop);

#endif
