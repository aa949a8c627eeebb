/* Running commands. A wait that is not met blocks its queue, which then keeps a copy of all that follows. */
#include "nvn_cpu/memory.h"
#include "nvn_cpu/queue.h"

#include <stdlib.h>
#include <time.h>

enum { MAX_CALL_DEPTH = 64, TICKS_PER_COMMAND = 384, NAP_NANOSECONDS = 1000000, MAX_NAPS = 2000 };

static gr_status put_off(gr_nvn_queue *queue, const gr_nvn_command *command) {
    queue->device->has_waited = true;
    void *copy = gr_nvn_script_grow(&queue->waiting, (size_t)command->size);
    if (!copy) return gr_fail(&queue->device->error, GR_ERR_MEMORY, "out of memory for a command behind a wait");
    memcpy(copy, command, (size_t)command->size);
    return GR_OK;
}

static void run_command(gr_nvn_queue *queue, const gr_nvn_command *command) {
    gr_nvn_device *device = queue->device;
    bool call = command->run == gr_nvn_run_call; /* opened even when blocked, since its handle may not last */
    gr_status status = GR_OK;
    if (call || !queue->blocked) {
        status = command->run(queue, command + 1);
        gr_nvn_memory_end_command(device->memory);
    }
    if (!queue->blocked)
        device->ticks += TICKS_PER_COMMAND;
    else if (!call)
        status = put_off(queue, command);
    if (status == GR_OK) return;
    queue->error = NVN_QUEUE_GET_ERROR_RESULT_GPU_ERROR_UNKNOWN;
    gr_nvn_report(device, command->entry, "%s", device->error.message);
}

static void run_script(gr_nvn_queue *queue, const gr_nvn_script *script) {
    for (size_t at = 0; at < script->size;) {
        const gr_nvn_command *command = (const void *)(script->bytes + at);
        run_command(queue, command);
        at += (size_t)command->size;
    }
}

gr_status gr_nvn_run_call(gr_nvn_queue *queue, const void *arguments) {
    gr_nvn_device *device = queue->device;
    gr_nvn_commands *commands = NULL;
    GR_TRY(gr_nvn_commands_find(device, *(const NVNcommandHandle *)arguments, &commands, &device->error));
    if (queue->call_depth == MAX_CALL_DEPTH)
        return gr_fail(&device->error, GR_ERR_LIMIT, "calls are nested more than %d deep", MAX_CALL_DEPTH);
    queue->call_depth++;
    run_script(queue, &commands->script);
    queue->call_depth--;
    return GR_OK;
}

void gr_nvn_queue_run(gr_nvn_queue *queue, const char *entry, gr_nvn_run *run, const void *arguments, size_t size) {
    struct {
        gr_nvn_command head;
        uint8_t arguments[64];
    } command = {.head = {run, entry, sizeof command}};
    if (size) memcpy(command.arguments, arguments, size);
    gr_nvn_lock(queue->device);
    gr_nvn_memory_begin_submit(queue->device->memory);
    run_command(queue, (const void *)&command);
    gr_nvn_resume(queue->device);
    gr_nvn_unlock(queue->device);
}

gr_status gr_nvn_complete(gr_nvn_device *device) {
    gr_error later;
    gr_status drawn = gr_nvn_core(device, gr_finish(device->context));
    gr_status published = gr_nvn_memory_publish(device->memory, drawn == GR_OK ? &device->error : &later);
    return drawn == GR_OK ? published : drawn;
}

static bool moves_on(gr_nvn_queue *queue) {
    gr_nvn_script script = queue->waiting;
    queue->waiting = (gr_nvn_script){0};
    queue->blocked = false;
    gr_nvn_memory_begin_submit(queue->device->memory);
    run_script(queue, &script);
    free(script.bytes);
    return queue->waiting.size < script.size;
}

void gr_nvn_resume(gr_nvn_device *device) {
    for (bool moved = true; moved && device->has_waited;) {
        moved = device->has_waited = false;
        gr_nvn_queue *queue = NULL;
        for (size_t cursor = 0; (queue = gr_nvn_next(device, GR_NVN_QUEUE, &cursor));)
            if (queue->blocked && moves_on(queue)) moved = true;
    }
}

bool gr_nvn_await(gr_nvn_device *device, const bool *unmet, uint64_t nanoseconds) {
    for (uint64_t naps = 0;; naps++) {
        gr_nvn_lock(device);
        gr_nvn_resume(device);
        bool met = !*unmet;
        gr_nvn_unlock(device);
        if (met || naps == MAX_NAPS || naps == nanoseconds / NAP_NANOSECONDS) return met;
        nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    }
}
