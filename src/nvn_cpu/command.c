/* Command buffers. Recording takes the device's lock only to add memory, to copy commands and to end. */
#include "nvn_cpu/command.h"
#include "base/memory.h"
#include "nvn_cpu/accessors.h"

#include <stdlib.h>

/* What is charged: a word of command memory for each 64 bytes of a command, and control memory for each recording.
 * It is meant to be less than the console takes, so that memory which is enough there is enough here. */
enum { WORD = 4, BYTES_PER_WORD = 64, CONTROL_COST = 16, LEAST_COMMAND_SIZE = 512, LEAST_CONTROL_SIZE = 256 };

typedef enum space { COMMAND, CONTROL } space;

typedef struct block {
    uint64_t start;
    size_t size, used;
} block;

typedef struct gr_nvn_recorder {
    block blocks[2];
    PFNNVNCOMMANDBUFFERMEMORYCALLBACKPROC callback;
    void *user;
    bool recording, failed;
    gr_nvn_script script;
    gr_nvn_claim *claims; /* of this recording */
    size_t claim_count, claim_capacity;
} recorder;

typedef struct whole_buffer {
    gr_nvn_command_buffer buffer;
    recorder recorder;
} whole_buffer;

static gr_nvn_command_buffer *get(const char *entry, const NVNcommandBuffer *opaque) {
    return gr_nvn_get(entry, GR_NVN_COMMAND_BUFFER, opaque);
}

gr_nvn_device *gr_nvn_buffer_device(const NVNcommandBuffer *buffer) {
    const gr_nvn_object *object = gr_nvn_held(GR_NVN_COMMAND_BUFFER, buffer);
    return object ? object->device : NULL;
}

static gr_nvn_command_buffer *get_recording(const char *entry, const NVNcommandBuffer *opaque) {
    gr_nvn_command_buffer *self = get(entry, opaque);
    if (!self || self->recorder->recording) return self;
    gr_nvn_report(self->object.device, entry, "command buffer \"%s\" is not recording", self->object.label);
    return NULL;
}

bool gr_nvn_is_recording(const char *entry, const NVNcommandBuffer *buffer) { return get_recording(entry, buffer); }

/* A recording with a command missing must not run. */
static bool spoil(const char *entry, gr_nvn_command_buffer *self, const char *memory) {
    self->recorder->failed = true;
    gr_nvn_report(self->object.device, entry, "command buffer \"%s\" is out of %s, so this recording gives no handle",
                  self->object.label, memory);
    return false;
}

static bool charge(const char *entry, gr_nvn_command_buffer *self, NVNcommandBuffer *opaque, space in, size_t cost) {
    recorder *r = self->recorder;
    block *from = &r->blocks[in];
    if (r->failed) return false;
    if (from->size - from->used < cost && r->callback) {
        size_t least = in == CONTROL ? LEAST_CONTROL_SIZE : LEAST_COMMAND_SIZE;
        r->callback(opaque, (NVNcommandBufferMemoryEvent)in, cost > least ? cost : least, r->user);
    }
    if (from->size - from->used < cost) return spoil(entry, self, in == CONTROL ? "control memory" : "command memory");
    uint64_t start = from->start + from->used;
    if (!r->claim_count || r->claims[r->claim_count - 1].end != start) {
        if (!gr_reserve(&r->claims, &r->claim_capacity, r->claim_count + 1, sizeof *r->claims))
            return spoil(entry, self, "heap memory");
        r->claims[r->claim_count++].start = start;
    }
    r->claims[r->claim_count - 1].end = start + cost;
    from->used += cost;
    return true;
}

static void *append_command(const char *entry, gr_nvn_command_buffer *self, gr_nvn_run *run, size_t size) {
    size_t total = sizeof(gr_nvn_command) + gr_round_up(size, 8);
    gr_nvn_command *command = total > size ? gr_nvn_script_grow(&self->recorder->script, total) : NULL;
    if (!command) {
        spoil(entry, self, "heap memory");
        return NULL;
    }
    *command = (gr_nvn_command){run, entry, total};
    return command + 1;
}

void *gr_nvn_record(const char *entry, NVNcommandBuffer *buffer, gr_nvn_run *run, size_t size) {
    gr_nvn_command_buffer *self = get_recording(entry, buffer);
    if (!self || !charge(entry, self, buffer, COMMAND, WORD * (1 + size / BYTES_PER_WORD))) return NULL;
    return append_command(entry, self, run, size);
}

void *gr_nvn_record_note(const char *entry, NVNcommandBuffer *buffer, gr_nvn_run *run, size_t size) {
    gr_nvn_command_buffer *self = get_recording(entry, buffer);
    return self ? append_command(entry, self, run, size) : NULL;
}

void gr_nvn_record_copy(const char *entry, NVNcommandBuffer *buffer, gr_nvn_run *run, const void *arguments,
                        size_t size) {
    void *copy = gr_nvn_record(entry, buffer, run, size);
    if (copy && size) memcpy(copy, arguments, size);
}

static void release_buffer(void *object) {
    whole_buffer *whole = object;
    free(whole->recorder.script.bytes);
    free(whole->recorder.claims);
}

static NVNboolean initialize(NVNcommandBuffer *opaque, NVNdevice *device) {
    const char *entry = "nvnCommandBufferInitialize";
    whole_buffer *whole =
        gr_nvn_create(entry, gr_nvn_get(entry, GR_NVN_DEVICE, device), GR_NVN_COMMAND_BUFFER, opaque, sizeof *whole);
    if (!whole) return false;
    whole->buffer.object.release = release_buffer;
    whole->buffer.recorder = &whole->recorder;
    return true;
}

GR_NVN_LIFE(CommandBuffer, NVNcommandBuffer, GR_NVN_COMMAND_BUFFER)

static void add_command_memory(NVNcommandBuffer *opaque, const NVNmemoryPool *pool, ptrdiff_t offset, size_t size) {
    const char *entry = "nvnCommandBufferAddCommandMemory";
    gr_nvn_command_buffer *self = get(entry, opaque);
    uint64_t address = 0;
    if (self && gr_nvn_locate(entry, self->object.device, pool, offset, size, &address))
        self->recorder->blocks[COMMAND] = (block){.start = address, .size = size};
}

static void add_control_memory(NVNcommandBuffer *opaque, void *memory, size_t size) {
    const char *entry = "nvnCommandBufferAddControlMemory";
    gr_nvn_command_buffer *self = get(entry, opaque);
    if (self && gr_nvn_given(self->object.device, entry, "memory", memory))
        self->recorder->blocks[CONTROL] = (block){.start = GR_NVN_CONTROL_SPACE | (uintptr_t)memory, .size = size};
}

static void begin(NVNcommandBuffer *opaque) {
    const char *entry = "nvnCommandBufferBeginRecording";
    gr_nvn_command_buffer *self = get(entry, opaque);
    if (!self) return;
    recorder *r = self->recorder;
    if (r->recording) {
        gr_nvn_report(self->object.device, entry, "command buffer \"%s\" is recording already", self->object.label);
        return;
    }
    r->recording = true;
    r->failed = false;
    r->script.size = r->claim_count = 0;
}

static void release_commands(void *object) { free(((gr_nvn_commands *)object)->script.bytes); }

static bool keep(gr_nvn_commands *commands, const recorder *r) {
    commands->object.release = release_commands;
    commands->script = (gr_nvn_script){malloc(r->script.size + 1), r->script.size, r->script.size};
    if (!commands->script.bytes) return false;
    if (r->script.size) memcpy(commands->script.bytes, r->script.bytes, r->script.size);
    for (size_t i = 0; i < r->claim_count; i++) {
        gr_nvn_claim claim = {r->claims[i].start, r->claims[i].end, commands->object.id};
        if (!gr_nvn_claim_memory(commands->object.device, claim)) return false;
    }
    return true;
}

static NVNcommandHandle end(NVNcommandBuffer *opaque) {
    const char *entry = "nvnCommandBufferEndRecording";
    gr_nvn_command_buffer *self = get_recording(entry, opaque);
    if (!self) return 0;
    bool whole = charge(entry, self, opaque, CONTROL, CONTROL_COST);
    self->recorder->recording = false;
    if (!whole) return 0;
    gr_nvn_device *device = self->object.device;
    gr_nvn_lock(device);
    gr_nvn_commands *commands = gr_nvn_create(entry, device, GR_NVN_COMMANDS, NULL, sizeof *commands);
    NVNcommandHandle handle = commands && keep(commands, self->recorder) ? commands->object.id : 0;
    if (commands && !handle) {
        gr_nvn_destroy(&commands->object);
        spoil(entry, self, "heap memory");
    }
    gr_nvn_unlock(device);
    return handle;
}

static void call_commands(NVNcommandBuffer *opaque, int count, const NVNcommandHandle *handles) {
    const char *entry = "nvnCommandBufferCallCommands";
    if (!gr_nvn_is_list(gr_nvn_buffer_device(opaque), entry, 0, count, INT32_MAX, handles)) return;
    for (int i = 0; i < count; i++) gr_nvn_record_copy(entry, opaque, gr_nvn_run_call, &handles[i], sizeof *handles);
}

static gr_status copy_script(gr_nvn_device *device, NVNcommandHandle handle, gr_nvn_script *copy, gr_error *error) {
    gr_nvn_commands *commands = NULL;
    GR_TRY(gr_nvn_commands_find(device, handle, &commands, error));
    void *bytes = gr_nvn_script_grow(copy, commands->script.size);
    if (!bytes) return gr_fail(error, GR_ERR_MEMORY, "out of memory for a copy of commands");
    memcpy(bytes, commands->script.bytes, commands->script.size);
    return GR_OK;
}

/* By way of a copy, so that the memory callback runs outside the lock. */
static void copy_commands(NVNcommandBuffer *opaque, int count, const NVNcommandHandle *handles) {
    const char *entry = "nvnCommandBufferCopyCommands";
    gr_nvn_device *device = gr_nvn_buffer_device(opaque);
    if (!gr_nvn_is_recording(entry, opaque) || !gr_nvn_is_list(device, entry, 0, count, INT32_MAX, handles)) return;
    gr_nvn_script copy = {0};
    gr_error error;
    gr_nvn_lock(device);
    for (int i = 0; i < count; i++)
        if (copy_script(device, handles[i], &copy, &error) != GR_OK) gr_nvn_report(device, entry, "%s", error.message);
    gr_nvn_unlock(device);
    for (size_t at = 0; at < copy.size;) {
        const gr_nvn_command *command = (const void *)(copy.bytes + at);
        gr_nvn_record_copy(command->entry, opaque, command->run, command + 1, (size_t)command->size - sizeof *command);
        at += (size_t)command->size;
    }
    free(copy.bytes);
}

static void finalize_handle(NVNdevice *opaque, NVNcommandHandle handle) {
    const char *entry = "nvnDeviceFinalizeCommandHandle";
    gr_nvn_device *device = gr_nvn_get(entry, GR_NVN_DEVICE, opaque);
    if (!device) return;
    gr_nvn_commands *commands = NULL;
    gr_nvn_lock(device);
    /* It may be gone, since recording over its memory does as much. */
    if (gr_nvn_commands_find(device, handle, &commands, NULL) == GR_OK) gr_nvn_destroy(&commands->object);
    gr_nvn_unlock(device);
}

#define SETTER(Name, type, member)                                                                                     \
    static void set_CommandBuffer##Name(NVNcommandBuffer *opaque, type value) {                                        \
        gr_nvn_command_buffer *self = get("nvnCommandBufferSet" #Name, opaque);                                        \
        if (self) self->recorder->member = value;                                                                      \
    }

#define GETTER(Name, type, value)                                                                                      \
    static type get_CommandBuffer##Name(const NVNcommandBuffer *opaque) {                                              \
        const gr_nvn_command_buffer *self = get("nvnCommandBufferGet" #Name, opaque);                                  \
        const recorder *r = self ? self->recorder : &(recorder){0};                                                    \
        return value;                                                                                                  \
    }

SETTER(MemoryCallback, PFNNVNCOMMANDBUFFERMEMORYCALLBACKPROC, callback)
GETTER(MemoryCallback, PFNNVNCOMMANDBUFFERMEMORYCALLBACKPROC, r->callback)
SETTER(MemoryCallbackData, void *, user)
GETTER(MemoryCallbackData, void *, r->user)
GETTER(CommandMemorySize, size_t, r->blocks[COMMAND].size)
GETTER(CommandMemoryUsed, size_t, r->blocks[COMMAND].used)
GETTER(CommandMemoryFree, size_t, r->blocks[COMMAND].size - r->blocks[COMMAND].used)
GETTER(ControlMemorySize, size_t, r->blocks[CONTROL].size)
GETTER(ControlMemoryUsed, size_t, r->blocks[CONTROL].used)
GETTER(ControlMemoryFree, size_t, r->blocks[CONTROL].size - r->blocks[CONTROL].used)

static NVNboolean is_recording(const NVNcommandBuffer *opaque) {
    const gr_nvn_command_buffer *self = get("nvnCommandBufferIsRecording", opaque);
    return self && self->recorder->recording;
}

const gr_nvn_entry gr_nvn_command_entries[] = {
    GR_NVN_ENTRY(CommandBufferInitialize, initialize),
    GR_NVN_LIFE_ENTRIES(CommandBuffer),
    GR_NVN_ENTRY(CommandBufferAddCommandMemory, add_command_memory),
    GR_NVN_ENTRY(CommandBufferAddControlMemory, add_control_memory),
    GR_NVN_ENTRY(CommandBufferBeginRecording, begin),
    GR_NVN_ENTRY(CommandBufferEndRecording, end),
    GR_NVN_ENTRY(CommandBufferIsRecording, is_recording),
    GR_NVN_ENTRY(CommandBufferCallCommands, call_commands),
    GR_NVN_ENTRY(CommandBufferCopyCommands, copy_commands),
    GR_NVN_ENTRY(DeviceFinalizeCommandHandle, finalize_handle),
    GR_NVN_ACCESS_ENTRIES(CommandBuffer, MemoryCallback),
    GR_NVN_ACCESS_ENTRIES(CommandBuffer, MemoryCallbackData),
    GR_NVN_GET_ENTRY(CommandBuffer, CommandMemorySize),
    GR_NVN_GET_ENTRY(CommandBuffer, CommandMemoryUsed),
    GR_NVN_GET_ENTRY(CommandBuffer, CommandMemoryFree),
    GR_NVN_GET_ENTRY(CommandBuffer, ControlMemorySize),
    GR_NVN_GET_ENTRY(CommandBuffer, ControlMemoryUsed),
    GR_NVN_GET_ENTRY(CommandBuffer, ControlMemoryFree),
    {0},
};
