/* Memory that the CPU and the device share, handed out in order and taken back when the device is idle. */
#include "gpu/layer.h"

#include <stdlib.h>

enum { BLOCK_BYTES = 4 << 20, MAX_SPAN_BYTES = 1 << 30, MAX_CACHED = 2048 };

static gr_status add_block(gr_gpu *gpu, uint32_t size) {
    if (!gr_reserve(&gpu->blocks, &gpu->block_capacity, gpu->block_count + 1, sizeof *gpu->blocks))
        return gr_gpu_no_memory(gpu, "uploads");
    void *bytes = NULL;
    gr_gpu_buffer *buffer = gpu->api->make_buffer(gpu->device, size, &bytes);
    if (!buffer) return gr_gpu_explain(gpu, "a buffer");
    gpu->blocks[gpu->block_count++] = (gr_gpu_span){.buffer = buffer, .size = size, .bytes = bytes};
    return GR_OK;
}

gr_status gr_gpu_take(gr_gpu *gpu, uint64_t size, gr_gpu_span *span) {
    if (size > MAX_SPAN_BYTES) return GR_GPU_REFUSE(gpu, "move %" PRIu64 " bytes at once; the most is 1 GiB", size);
    uint32_t words = (uint32_t)gr_round_up(size ? (size_t)size : 1, 4);
    uint32_t taken = (uint32_t)gr_round_up(words, gr_max_u32(gpu->limits.buffer_alignment, 16));
    for (;; gpu->block_at++) {
        if (gpu->block_at == gpu->block_count) GR_TRY(add_block(gpu, gr_max_u32(taken, BLOCK_BYTES)));
        gr_gpu_span *block = &gpu->blocks[gpu->block_at];
        if (block->size - block->offset < taken) continue;
        *span = (gr_gpu_span){block->buffer, block->offset, words, block->bytes + block->offset};
        memset(span->bytes + size, 0, words - (size_t)size);
        block->offset += taken;
        gpu->spent += taken;
        return GR_OK;
    }
}

gr_status gr_gpu_wait(gr_gpu *gpu) {
    uint64_t counts[GR_GPU_COUNTERS];
    uint32_t count = gpu->counter_count;
    gpu->counter_count = 0;
    gr_gpu_end_pass(gpu);
    GR_TRY(gpu->api->finish(gpu->device, counts, count, gpu->error));
    for (uint32_t i = 0; i < count; i++) {
        gr_gpu_object *query = gr_gpu_object_at(gpu, gpu->counted[i]);
        if (query->id == gpu->counted[i]) query->samples += counts[i];
    }
    return GR_OK;
}

gr_status gr_gpu_explain(gr_gpu *gpu, const char *what) {
    gr_status status = gr_gpu_wait(gpu);
    return status != GR_OK ? status : gr_gpu_no_memory(gpu, what);
}

/* Blocks of the usual size are kept. */
static void take_blocks_back(gr_gpu *gpu, bool all) {
    size_t kept = 0;
    for (size_t i = 0; i < gpu->block_count; i++) {
        gpu->blocks[i].offset = 0;
        if (all || gpu->blocks[i].size > BLOCK_BYTES)
            gpu->api->free_buffer(gpu->device, gpu->blocks[i].buffer);
        else
            gpu->blocks[kept++] = gpu->blocks[i];
    }
    gpu->block_count = kept;
    gpu->block_at = 0;
}

gr_status gr_gpu_recycle(gr_gpu *gpu) {
    gr_status status = gr_gpu_wait(gpu);
    while (gpu->retired) {
        gr_gpu_image *image = gpu->retired;
        gpu->retired = image->next_retired;
        gr_gpu_image_free(gpu, image);
    }
    take_blocks_back(gpu, false);
    gr_arena_reset(&gpu->arena);
    gr_gpu_trim_caches(gpu, MAX_CACHED);
    gpu->spent = 0;
    gpu->epoch++;
    return status;
}

void gr_gpu_free_upload(gr_gpu *gpu) {
    take_blocks_back(gpu, true);
    free(gpu->blocks);
    gr_arena_free(&gpu->arena);
}
