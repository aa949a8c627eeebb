/* Entry points by name. Programs ask for all of them at start-up and few check for NULL, so one that is missing is
 * a stub, which reports its name when it is called and gives zero. */
#include "nvn_cpu/device.h"
#include "nvn_cpu/entry.h"

static void report_missing(const char *entry, gr_nvn_kind kind, const void *opaque) {
    const gr_nvn_object *object = kind == GR_NVN_KIND_COUNT ? NULL : gr_nvn_held(kind, opaque);
    gr_nvn_report(object ? object->device : NULL, entry, "this entry point is not supported");
}

#define KIND_OF(opaque) _Generic(opaque, NVNcommandBuffer * : GR_NVN_COMMAND_BUFFER, default : GR_NVN_KIND_COUNT)
#define STUB(result, zero, name, NAME, ...)                                                                            \
    static result missing_##name(GR_NVN_IDLE_PARAMETERS(__VA_ARGS__)) {                                                \
        report_missing("nvn" #name, KIND_OF(p1), p1);                                                                  \
        return zero;                                                                                                   \
    }
#define GR_NVN_PROC(...) STUB(void, , __VA_ARGS__)
#define GR_NVN_FUNC(result, ...) STUB(result, (result){0}, __VA_ARGS__)
#include <goldrast/nvn_procs.h>

static const gr_nvn_entry stubs[] = {
#define GR_NVN_PROC(name, ...) GR_NVN_ENTRY(name, missing_##name),
#define GR_NVN_FUNC(result, name, ...) GR_NVN_ENTRY(name, missing_##name),
#include <goldrast/nvn_procs.h>
    {0}};

#define TABLE(name) gr_nvn_##name##_entries,
static const gr_nvn_entry *const tables[] = {GR_NVN_TABLES(TABLE) stubs};

PFNNVNGENERICFUNCPTRPROC gr_nvn_get_proc_address(const NVNdevice *device, const char *name) {
    const char *entry = "nvnDeviceGetProcAddress";
    gr_nvn_device *self = gr_nvn_held(GR_NVN_DEVICE, device);
    if (!gr_nvn_given(self, entry, "name", name)) return NULL;
    for (size_t i = 0; i < GR_COUNT_OF(tables); i++)
        for (const gr_nvn_entry *row = tables[i]; row->name; row++)
            if (strcmp(row->name, name) == 0) return row->function;
    gr_nvn_report(self, entry, "there is no entry point named %s", name);
    return NULL;
}

PFNNVNGENERICFUNCPTRPROC nvnBootstrapLoader(const char *name) { return gr_nvn_get_proc_address(NULL, name); }
