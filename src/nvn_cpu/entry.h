/* A file gives its entry points to the loader as a table that ends in {0}, named in GR_NVN_TABLES. */
#ifndef GR_NVN_ENTRY_H
#define GR_NVN_ENTRY_H

#include <goldrast/nvn.h>

typedef struct gr_nvn_entry {
    const char *name;
    PFNNVNGENERICFUNCPTRPROC function;
} gr_nvn_entry;

/* GR_NVN_ENTRY(QueueFinish, finish) compiles only if `finish` has the signature of nvnQueueFinish. */
#define GR_NVN_ENTRY(name, function)                                                                                   \
    { "nvn" #name, (PFNNVNGENERICFUNCPTRPROC) _Generic(&(function), __typeof__(pfnc_nvn##name) : (function)) }

/* Types as parameters p1, p2 and so on, which need not be used. */
#define GR_NVN_IDLE_PARAMETER(type, name) type name __attribute__((unused))
#define GR_NVN_IDLE_PARAMETERS(...) GR_NVN_EACH(GR_NVN_IDLE_PARAMETER, __VA_ARGS__)

/* X(queue) stands for gr_nvn_queue_entries. */
/* clang-format off */
#define GR_NVN_TABLES(X) \
    X(device) X(limits) X(queue) X(command) X(bind) X(set) X(hints) X(state_blend) X(state_raster) \
    X(sampler) X(descriptors) X(sync) X(counters) X(window) \
    X(program) \
    X(draw) \
    X(compute) \
    X(target) \
    X(pool) \
    X(buffer) \
    X(buffer_transfer) \
    X(texture_builder) \
    X(texture_view) \
    X(texture) \
    X(texture_transfer) \
    /* the end */
/* clang-format on */

#define GR_NVN_DECLARE_TABLE(name) extern const gr_nvn_entry gr_nvn_##name##_entries[];
GR_NVN_TABLES(GR_NVN_DECLARE_TABLE)

PFNNVNGENERICFUNCPTRPROC gr_nvn_get_proc_address(const NVNdevice *device, const char *name);

#endif
