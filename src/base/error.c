#include "base/error.h"
#include "base/util.h"

#include <stdarg.h>
#include <stdio.h>

void gr_error_set(gr_error *error, gr_status status, const char *format, ...) {
    if (!error) return;
    char message[sizeof error->message] = ""; /* an argument may be the error's own earlier message */
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    error->status = status;
    memcpy(error->message, message, sizeof message);
}

const char *gr_status_name(gr_status status) {
    static const char *const names[] = {
        [GR_OK] = "ok",
        [GR_ERR_INVALID] = "invalid argument",
        [GR_ERR_UNSUPPORTED] = "unsupported",
        [GR_ERR_HANDLE] = "bad handle",
        [GR_ERR_MEMORY] = "out of memory",
        [GR_ERR_LIMIT] = "limit passed",
        [GR_ERR_IO] = "input or output failed",
        [GR_ERR_CORRUPT] = "corrupt data",
    };
    return (size_t)status < GR_COUNT_OF(names) ? names[status] : "unknown status";
}
