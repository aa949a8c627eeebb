#include "d3d9/monitor.h"

#include "d3d9/log.h"
#include "d3d9/platform.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool gr_d3d9_monitor_init(gr_d3d9_monitor *monitor, bool shared) {
    *monitor = (gr_d3d9_monitor){.function = ""};
    if (!shared) return true;
    pthread_mutexattr_t attributes;
    if (pthread_mutexattr_init(&attributes) != 0) return false;
    monitor->shared = pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE) == 0 &&
                      pthread_mutex_init(&monitor->mutex, &attributes) == 0;
    pthread_mutexattr_destroy(&attributes);
    return monitor->shared;
}

void gr_d3d9_monitor_destroy(gr_d3d9_monitor *monitor) {
    gr_d3d9_log_close(monitor->log);
    if (monitor->shared) pthread_mutex_destroy(&monitor->mutex);
}

const char *gr_d3d9_method_name(const gr_d3d9_monitor *monitor) {
    const char *separator = strrchr(monitor->function, '_');
    return separator ? separator + 1 : monitor->function;
}

void gr_d3d9_refuse(gr_d3d9_monitor *monitor, const char *format, ...) {
    char reason[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    char message[sizeof monitor->message];
    (void)snprintf(message, sizeof message, "%s: %s", gr_d3d9_method_name(monitor), reason);
    if (monitor->log) gr_d3d9_log_refusal(monitor->log, message);
    if (strcmp(message, monitor->message) == 0) return;
    memcpy(monitor->message, message, strlen(message) + 1);
    gr_d3d9_platform_log(message);
}

HRESULT gr_d3d9_result_of(gr_d3d9_monitor *monitor, gr_status status, const char *message) {
    if (status == GR_OK) return D3D_OK;
    gr_d3d9_refuse(monitor, "%s", message);
    switch (status) {
    case GR_ERR_INVALID:
    case GR_ERR_LIMIT: return D3DERR_INVALIDCALL;
    case GR_ERR_UNSUPPORTED: return D3DERR_NOTAVAILABLE;
    case GR_ERR_MEMORY: return E_OUTOFMEMORY;
    default: return D3DERR_DRIVERINTERNALERROR;
    }
}
