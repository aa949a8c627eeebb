/* Opening and closing passes, turning their targets over, and runs of sorted draws. */
#include "gpu/layer.h"

#include <stdlib.h>

gr_gpu_aim gr_gpu_aim_at(const gr_gpu *gpu, const gr_framebuffer *framebuffer) {
    gr_gpu_aim aim = {.width = framebuffer->width, .height = framebuffer->height};
    for (uint32_t i = 0; i < GR_GPU_ATTACHMENTS; i++) {
        const gr_attachment *attachment = i == GR_GPU_DEPTH ? &framebuffer->depth : &framebuffer->color[i];
        gr_gpu_image *image = gr_gpu_image_of(gpu, attachment->texture);
        if (!image) continue;
        aim.targets[i] = (gr_gpu_target){image, attachment->level, attachment->layer};
        if (gr_gpu_has_srgb(image->desc.format)) aim.srgb_mask |= framebuffer->srgb_mask & 1u << i;
    }
    return aim;
}

bool gr_gpu_aim_has(const gr_gpu_aim *aim, const gr_gpu_image *image) {
    for (uint32_t i = 0; i < GR_GPU_ATTACHMENTS; i++)
        if (image && aim->targets[i].image == image) return true;
    return false;
}

uint32_t gr_gpu_aim_samples(const gr_gpu_aim *aim) {
    for (uint32_t i = 0; i < GR_GPU_ATTACHMENTS; i++)
        if (aim->targets[i].image) return aim->targets[i].image->desc.samples;
    return 1;
}

static bool same_targets(const gr_gpu_aim *a, const gr_gpu_aim *b) {
    return memcmp(a, b, offsetof(gr_gpu_aim, srgb_mask)) == 0;
}

void gr_gpu_end_pass(gr_gpu *gpu) {
    if (gpu->in_pass) gpu->api->end_pass(gpu->device);
    gpu->in_pass = false;
}

/* Moves the rows that are drawn between a target and its turned copy. Copies keep every bit of any format. */
static void move_rows(gr_gpu *gpu, const gr_gpu_aim *aim, uint32_t i, bool back) {
    const gr_gpu_target *target = &aim->targets[i];
    gr_gpu_texture *own = target->image->texture, *turned = gr_gpu_image_of(gpu, gpu->turned[i])->texture;
    for (uint32_t y = 0; y < aim->height; y++) {
        uint32_t other = gr_gpu_turned_height(aim) - 1 - y;
        if (back)
            gpu->api->copy_texture(gpu->device, turned, 0, (gr_box){0, other, 0, aim->width, 1, 1}, own, target->level,
                                   (uint32_t[]){0, y, target->layer});
        else
            gpu->api->copy_texture(gpu->device, own, target->level, (gr_box){0, y, target->layer, aim->width, 1, 1},
                                   turned, 0, (uint32_t[]){0, other, 0});
    }
}

static void turn_back(gr_gpu *gpu, const gr_gpu_aim *aim) {
    for (uint32_t i = 0; i < GR_GPU_ATTACHMENTS; i++) {
        if (!aim->targets[i].image || !gpu->turned[i].id) continue;
        move_rows(gpu, aim, i, true);
        gr_gpu_destroy(gpu, gpu->turned[i].id);
        gpu->turned[i].id = 0;
    }
}

static gr_status turn_over(gr_gpu *gpu, const gr_gpu_aim *aim) {
    gr_box size = {.width = aim->width, .height = gr_gpu_turned_height(aim), .depth = 1};
    for (uint32_t i = 0; i < GR_GPU_ATTACHMENTS; i++) {
        if (!aim->targets[i].image) continue;
        gr_region copy;
        gr_status status = gr_gpu_scratch(gpu, aim->targets[i].image->desc, size, &copy);
        if (status != GR_OK) {
            turn_back(gpu, aim);
            return status;
        }
        gpu->turned[i] = copy.texture;
        move_rows(gpu, aim, i, false);
    }
    return GR_OK;
}

static gr_status take_aim(gr_gpu *gpu, const gr_gpu_aim *aim) {
    if (memcmp(aim, &gpu->aim, sizeof *aim) == 0) return GR_OK;
    gr_gpu_end_pass(gpu);
    gr_gpu_aim old = gpu->aim;
    if (!same_targets(aim, &old) || aim->upside_down != old.upside_down) {
        gpu->aim = (gr_gpu_aim){0};
        turn_back(gpu, &old);
        if (aim->upside_down) GR_TRY(turn_over(gpu, aim));
    }
    gpu->aim = *aim;
    return GR_OK;
}

static gr_status begin_pass(gr_gpu *gpu) {
    const gr_gpu_aim *aim = &gpu->aim;
    gr_gpu_pass pass = {.width = aim->width, .height = aim->height, .samples = gr_gpu_aim_samples(aim)};
    if (aim->upside_down) pass.height = gr_gpu_turned_height(aim);
    for (uint32_t i = 0; i < GR_GPU_ATTACHMENTS; i++) {
        if (!aim->targets[i].image) continue;
        gr_gpu_view **view = i == GR_GPU_DEPTH ? &pass.depth : &pass.color[i];
        gr_gpu_target turned = {.image = gr_gpu_image_of(gpu, gpu->turned[i])};
        GR_TRY(gr_gpu_target_view(gpu, turned.image ? &turned : &aim->targets[i], aim->srgb_mask >> i & 1, view));
        gr_gpu_image_touch(gpu, aim->targets[i].image);
    }
    gpu->api->begin_pass(gpu->device, &pass);
    gpu->in_pass = true;
    return GR_OK;
}

static void fill_backdrop(gr_gpu *gpu, const gr_gpu_target *target, const gr_gpu_backdrop *backdrop) {
    gr_box box = backdrop->box;
    gr_gpu_end_pass(gpu);
    gpu->api->copy_texture(gpu->device, target->image->texture, target->level, box, backdrop->image->texture, 0,
                           (uint32_t[]){box.x, box.y, 0});
}

gr_status gr_gpu_issue(gr_gpu *gpu, const gr_gpu_job *job) {
    if (job->query && gpu->counter_count == GR_GPU_COUNTERS) GR_TRY(gr_gpu_wait(gpu));
    GR_TRY(take_aim(gpu, &job->aim));
    if (job->backdrop.image) fill_backdrop(gpu, job->aim.targets, &job->backdrop);
    if (!gpu->in_pass) GR_TRY(begin_pass(gpu));
    gr_gpu_draw draw = job->draw;
    draw.counter = job->query ? (int32_t)gpu->counter_count : -1;
    if (job->query) gpu->counted[gpu->counter_count++] = job->query;
    gpu->api->draw(gpu->device, &draw);
    return GR_OK;
}

gr_status gr_gpu_continue_run(gr_gpu *gpu, const gr_gpu_aim *aim) {
    return gpu->run_count && !same_targets(aim, &gpu->run[0].aim) ? gr_gpu_end_run(gpu) : GR_OK;
}

gr_status gr_gpu_issue_sorted(gr_gpu *gpu, const gr_gpu_job *job) {
    if (!gr_reserve(&gpu->run, &gpu->run_capacity, gpu->run_count + 1, sizeof *gpu->run))
        return gr_gpu_no_memory(gpu, "a sorted draw");
    gpu->run[gpu->run_count] = *job;
    gpu->run[gpu->run_count].order = gpu->run_count;
    gpu->run_count++;
    return GR_OK;
}

static int far_first(const void *first, const void *second) {
    const gr_gpu_job *a = first, *b = second;
    if (a->key != b->key) return a->key > b->key ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

gr_status gr_gpu_end_run(gr_gpu *gpu) {
    size_t count = gpu->run_count;
    if (!count) return GR_OK;
    gpu->run_count = 0;
    gpu->run_number++;
    qsort(gpu->run, count, sizeof *gpu->run, far_first);
    for (size_t i = 0; i < count; i++) GR_TRY(gr_gpu_issue(gpu, &gpu->run[i]));
    return GR_OK;
}

gr_status gr_gpu_leave(gr_gpu *gpu) { return take_aim(gpu, &(gr_gpu_aim){0}); }

gr_status gr_gpu_settle(gr_gpu *gpu, const gr_gpu_image *image) {
    if (gpu->run_count && gr_gpu_aim_has(&gpu->run[0].aim, image)) GR_TRY(gr_gpu_end_run(gpu));
    return gr_gpu_aim_has(&gpu->aim, image) ? gr_gpu_leave(gpu) : GR_OK;
}
