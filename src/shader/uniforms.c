#include "shader/uniforms.h"
#include "shader/code.h"
#include "shader/evaluate.h"

/* Words past this many read as zero, which keeps every offset within 32 bits. */
enum { MOST_BLOCK_WORDS = 1 << 24 };

typedef struct block_words {
    const uint8_t *bytes;
    uint32_t count;
} block_words;

static block_words find_block(const gr_uniform_block *blocks, uint32_t count, uint32_t block) {
    if (block >= count || !blocks[block].data) return (block_words){NULL, 0};
    return (block_words){blocks[block].data, gr_min_u32(blocks[block].size / 4, MOST_BLOCK_WORDS)};
}

static void copy_words(uint32_t *to, block_words block, uint32_t first, uint32_t count) {
    uint32_t present = first < block.count ? gr_min_u32(count, block.count - first) : 0;
    if (present) memcpy(to, block.bytes + 4 * (size_t)first, 4 * (size_t)present);
    if (present < count) memset(to + present, 0, 4 * (size_t)(count - present));
}

static uint32_t directory_end(const gr_uniform_plan *plan) {
    return plan->scalar_count + (plan->whole_mask ? 2 * (32 - (uint32_t)__builtin_clz(plan->whole_mask)) : 0);
}

size_t gr_uniforms_bytes(const gr_uniform_plan *plan, const gr_uniform_block *blocks, uint32_t count) {
    size_t words = directory_end(plan);
    GR_EACH_BIT(block, plan->whole_mask) words += find_block(blocks, count, block).count + 2 * GR_BLOCK_MARGIN;
    return 4 * words;
}

static void copy_whole_blocks(const gr_uniform_plan *plan, const gr_uniform_block *blocks, uint32_t count,
                              uint32_t *bound) {
    uint32_t next = directory_end(plan);
    memset(bound + plan->scalar_count, 0, 4 * (size_t)(next - plan->scalar_count));
    GR_EACH_BIT(number, plan->whole_mask) {
        block_words block = find_block(blocks, count, number);
        uint32_t *entry = bound + gr_block_entry(plan, number);
        entry[0] = next + GR_BLOCK_MARGIN;
        entry[1] = block.count;
        memset(bound + next, 0, GR_BLOCK_MARGIN * sizeof *bound);
        copy_words(bound + entry[0], block, 0, block.count + GR_BLOCK_MARGIN);
        next += block.count + 2 * GR_BLOCK_MARGIN;
    }
}

void gr_uniforms_bind(const gr_uniform_plan *plan, const gr_uniform_block *blocks, uint32_t count, uint32_t *bound) {
    if (plan->constant_count) memcpy(bound, plan->constants, plan->constant_count * sizeof *bound);
    for (uint32_t i = 0; i < plan->copy_count; i++) {
        const gr_scalar_copy *copy = &plan->copies[i];
        copy_words(bound + copy->to, find_block(blocks, count, copy->block), copy->word, copy->count);
    }
    for (uint32_t i = 0; i < plan->step_count; i++) {
        const gr_scalar_step *step = &plan->steps[i];
        const uint32_t *from = step->from;
        if (step->opcode == GR_CODE_UNIFORM)
            copy_words(bound + step->to, find_block(blocks, count, from[0]), from[1] + bound[from[2]], 1);
        else
            bound[step->to] = gr_evaluate((gr_op)step->opcode, bound[from[0]], bound[from[1]], bound[from[2]]);
    }
    if (plan->whole_mask) copy_whole_blocks(plan, blocks, count, bound);
}
