/* What every NVN object shares. The application's memory holds only an id, which is looked up in one table for the
 * whole process: most entry points name no device, and an object that is uninitialised or finalized must be caught. */
#ifndef GR_NVN_OBJECT_H
#define GR_NVN_OBJECT_H

#include "base/error.h"
#include "base/util.h"

#include <goldrast/nvn.h>

typedef struct gr_nvn_device gr_nvn_device;

typedef enum gr_nvn_kind {
    GR_NVN_DEVICE,
    GR_NVN_QUEUE,
    GR_NVN_WINDOW,
    GR_NVN_COMMAND_BUFFER,
    GR_NVN_COMMANDS, /* what a command handle names */
    GR_NVN_SYNC,
    GR_NVN_EVENT,
    GR_NVN_PROGRAM,
    GR_NVN_TEXTURE_POOL,
    GR_NVN_SAMPLER_POOL,
    GR_NVN_SAMPLER,
    GR_NVN_TEXTURE,
    GR_NVN_BUFFER,
    GR_NVN_MEMORY_POOL, /* a device destroys what is left in this order */
    GR_NVN_KIND_COUNT,
} gr_nvn_kind;

/* Never reused, so commands and descriptors hold these and not pointers. 0 is none. */
typedef uint64_t gr_nvn_id;

/* The first member of each object's struct. */
typedef struct gr_nvn_object {
    gr_nvn_device *device;
    gr_nvn_kind kind;
    gr_nvn_id id;
    uint64_t serial;               /* counts the device's objects from 1; the debug id */
    void *opaque;                  /* where the application initialised it */
    void (*release)(void *object); /* frees what it owns, under the device's lock; may be NULL */
    char label[48];                /* "unnamed" at first */
} gr_nvn_object;

/* In these, `entry` is the entry point's name for messages, and `opaque` the application's NVNxxx. Each reports its
 * own failure and then gives NULL. */

/* A zeroed struct of `size` bytes that starts with a gr_nvn_object. */
void *gr_nvn_create(const char *entry, gr_nvn_device *device, gr_nvn_kind kind, void *opaque, size_t size);
void *gr_nvn_get(const char *entry, gr_nvn_kind kind, const void *opaque);
void gr_nvn_finalize(const char *entry, gr_nvn_kind kind, void *opaque);
void gr_nvn_set_label(const char *entry, gr_nvn_kind kind, const void *opaque, const char *label);

/* These two report nothing, and give NULL unless such an object lives. */
void *gr_nvn_held(gr_nvn_kind kind, const void *opaque);
void *gr_nvn_find(gr_nvn_kind kind, gr_nvn_id id);

/* Enters an object from calloc that had to be set up first; false if out of memory. */
bool gr_nvn_adopt(gr_nvn_object *object, gr_nvn_device *device, gr_nvn_kind kind, void *opaque);

/* Takes the device's lock, calls `release` and frees the object. */
void gr_nvn_destroy(gr_nvn_object *object);

/* The next object of a kind from `*cursor`, which starts at 0; NULL at the end. A NULL `device` matches any. */
void *gr_nvn_next(const gr_nvn_device *device, gr_nvn_kind kind, size_t *cursor);

/* Sends "ENTRY: message" to the device's debug callbacks, and keeps it. With no device it goes to every device. */
GR_PRINTF(3, 4) void gr_nvn_report(gr_nvn_device *device, const char *entry, const char *format, ...);

/* Reports a NULL `pointer`, or a `value` outside `low` to `high`, and then gives false. */
bool gr_nvn_given(gr_nvn_device *device, const char *entry, const char *what, const void *pointer);
bool gr_nvn_in_range(gr_nvn_device *device, const char *entry, const char *what, int64_t value, int64_t low,
                     int64_t high);

/* The same for an array of `count` items, meant for the places from `first` on, of which there are `limit`. */
bool gr_nvn_is_list(gr_nvn_device *device, const char *entry, int first, int count, int limit, const void *items);

/* Builders, views and state objects are plain values in the application's memory. That may be unaligned, so `value`,
 * a variable, is copied in and out. A NULL object is reported, and loads as zeros. */
#define GR_NVN_FITS(value, opaque) sizeof(char[sizeof(value) <= sizeof *(opaque) ? (int)sizeof(value) : -1])
#define GR_NVN_LOAD(entry, value, opaque) gr_nvn_load_value(entry, &(value), opaque, GR_NVN_FITS(value, opaque))
#define GR_NVN_STORE(opaque, value) gr_nvn_store_value(opaque, &(value), GR_NVN_FITS(value, opaque))
bool gr_nvn_load_value(const char *entry, void *value, const void *opaque, size_t size);
void gr_nvn_store_value(void *opaque, const void *value, size_t size);

#endif
