/* The table of objects, and reports. */
#include "base/memory.h"
#include "nvn_cpu/device.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static const char *const kind_names[GR_NVN_KIND_COUNT] = {
    "device",  "queue",        "window",       "command buffer", "command handle", "sync",   "event",
    "program", "texture pool", "sampler pool", "sampler",        "texture",        "buffer", "memory pool",
};

/* An id is a slot's number, with the count of the slot's uses above it. */
typedef struct slot {
    gr_nvn_object *object;
    uint32_t uses;
    uint32_t next_free; /* one more than its number; 0: none */
} slot;

static struct {
    pthread_mutex_t lock;
    slot *slots;
    size_t count, capacity;
    uint32_t first_free;
} table = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* The second word makes it unlikely that leftover memory names an object. */
typedef struct name_tag {
    gr_nvn_id id;
    uint64_t check;
} name_tag;

static uint64_t check_of(gr_nvn_id id) { return id ^ UINT64_C(0x74736172646c6f67); }

static bool enter(gr_nvn_object *object) {
    pthread_mutex_lock(&table.lock);
    slot *place = NULL;
    if (table.first_free) {
        place = &table.slots[table.first_free - 1];
        table.first_free = place->next_free;
    } else if (gr_reserve(&table.slots, &table.capacity, table.count + 1, sizeof(slot))) {
        place = &table.slots[table.count++];
    }
    if (place) {
        place->object = object;
        object->id = (uint64_t)++place->uses << 32 | (uint64_t)(place - table.slots);
    }
    pthread_mutex_unlock(&table.lock);
    return place != NULL;
}

static void leave(const gr_nvn_object *object) {
    uint32_t number = (uint32_t)object->id;
    pthread_mutex_lock(&table.lock);
    slot *place = &table.slots[number];
    place->object = NULL;
    if (place->uses < UINT32_MAX) {
        place->next_free = table.first_free;
        table.first_free = number + 1;
    }
    pthread_mutex_unlock(&table.lock);
}

void *gr_nvn_find(gr_nvn_kind kind, gr_nvn_id id) {
    pthread_mutex_lock(&table.lock);
    gr_nvn_object *object = (uint32_t)id < table.count ? table.slots[(uint32_t)id].object : NULL;
    if (object && (object->id != id || object->kind != kind)) object = NULL;
    pthread_mutex_unlock(&table.lock);
    return object;
}

void *gr_nvn_next(const gr_nvn_device *device, gr_nvn_kind kind, size_t *cursor) {
    gr_nvn_object *found = NULL;
    pthread_mutex_lock(&table.lock);
    while (!found && *cursor < table.count) {
        gr_nvn_object *object = table.slots[(*cursor)++].object;
        if (object && object->kind == kind && (!device || object->device == device)) found = object;
    }
    pthread_mutex_unlock(&table.lock);
    return found;
}

bool gr_nvn_adopt(gr_nvn_object *object, gr_nvn_device *device, gr_nvn_kind kind, void *opaque) {
    *object = (gr_nvn_object){.device = device, .kind = kind, .opaque = opaque, .label = "unnamed"};
    object->serial = ++device->serials;
    if (!enter(object)) return false;
    gr_nvn_store_value(opaque, &(name_tag){object->id, check_of(object->id)}, sizeof(name_tag));
    return true;
}

void *gr_nvn_create(const char *entry, gr_nvn_device *device, gr_nvn_kind kind, void *opaque, size_t size) {
    if (!device || (kind != GR_NVN_COMMANDS && !gr_nvn_given(device, entry, kind_names[kind], opaque))) return NULL;
    gr_nvn_object *object = calloc(1, size);
    if (object && gr_nvn_adopt(object, device, kind, opaque)) return object;
    free(object);
    gr_nvn_report(device, entry, "out of memory for a %s", kind_names[kind]);
    return NULL;
}

void *gr_nvn_held(gr_nvn_kind kind, const void *opaque) {
    if (!opaque) return NULL;
    name_tag tag;
    memcpy(&tag, opaque, sizeof tag);
    return tag.check == check_of(tag.id) ? gr_nvn_find(kind, tag.id) : NULL;
}

void *gr_nvn_get(const char *entry, gr_nvn_kind kind, const void *opaque) {
    void *object = gr_nvn_held(kind, opaque);
    if (!object)
        gr_nvn_report(NULL, entry, "the %s is %s", kind_names[kind],
                      opaque ? "not initialised, or has been finalized" : "NULL");
    return object;
}

void gr_nvn_destroy(gr_nvn_object *object) {
    gr_nvn_device *device = object->device;
    bool is_device = object->kind == GR_NVN_DEVICE; /* whose lock goes with it */
    if (!is_device) gr_nvn_lock(device);
    leave(object);
    if (object->release) object->release(object);
    if (!is_device) gr_nvn_unlock(device);
    free(object);
}

void gr_nvn_finalize(const char *entry, gr_nvn_kind kind, void *opaque) {
    gr_nvn_object *object = gr_nvn_get(entry, kind, opaque);
    if (object) gr_nvn_destroy(object);
}

void gr_nvn_set_label(const char *entry, gr_nvn_kind kind, const void *opaque, const char *label) {
    gr_nvn_object *object = gr_nvn_get(entry, kind, opaque);
    if (object) (void)snprintf(object->label, sizeof object->label, "%s", label ? label : "unnamed");
}

/* Callbacks run outside the lock, so they may call the API. */
static void deliver(gr_nvn_device *device, const char *message) {
    gr_nvn_callback callbacks[GR_NVN_MAX_CALLBACKS];
    pthread_mutex_lock(&device->report_lock);
    device->error_count++;
    (void)snprintf(device->message, sizeof device->message, "%s", message);
    memcpy(callbacks, device->callbacks, sizeof callbacks);
    pthread_mutex_unlock(&device->report_lock);
    for (size_t i = 0; i < GR_NVN_MAX_CALLBACKS; i++)
        if (callbacks[i].function)
            callbacks[i].function(NVN_DEBUG_CALLBACK_SOURCE_API, NVN_DEBUG_CALLBACK_TYPE_API_ERROR, 0,
                                  NVN_DEBUG_CALLBACK_SEVERITY_HIGH, (const unsigned char *)message, callbacks[i].user);
}

void gr_nvn_report(gr_nvn_device *device, const char *entry, const char *format, ...) {
    char message[sizeof device->message];
    size_t start = (size_t)snprintf(message, sizeof message, "%.96s: ", entry);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message + start, sizeof message - start, format, arguments);
    va_end(arguments);
    if (device) {
        deliver(device, message);
        return;
    }
    for (size_t cursor = 0; (device = gr_nvn_next(NULL, GR_NVN_DEVICE, &cursor));) deliver(device, message);
}

bool gr_nvn_given(gr_nvn_device *device, const char *entry, const char *what, const void *pointer) {
    if (!pointer) gr_nvn_report(device, entry, "%s is NULL", what);
    return pointer != NULL;
}

bool gr_nvn_in_range(gr_nvn_device *device, const char *entry, const char *what, int64_t value, int64_t low,
                     int64_t high) {
    if (value >= low && value <= high) return true;
    gr_nvn_report(device, entry, "%s is %" PRId64 "; use %" PRId64 " to %" PRId64, what, value, low, high);
    return false;
}

bool gr_nvn_load_value(const char *entry, void *value, const void *opaque, size_t size) {
    memset(value, 0, size);
    if (opaque) memcpy(value, opaque, size);
    return gr_nvn_given(NULL, entry, "the object", opaque);
}

void gr_nvn_store_value(void *opaque, const void *value, size_t size) {
    if (opaque) memcpy(opaque, value, size);
}

bool gr_nvn_is_list(gr_nvn_device *device, const char *entry, int first, int count, int limit, const void *items) {
    return gr_nvn_in_range(device, entry, "the index", first, 0, count > 0 ? limit - 1 : limit) &&
           gr_nvn_in_range(device, entry, "count", count, 0, limit - first) &&
           (!count || gr_nvn_given(device, entry, "the array", items));
}
