/* Reporting failures. The library never prints: it fills a gr_error. */
#ifndef GR_BASE_ERROR_H
#define GR_BASE_ERROR_H

#include <goldrast/base.h>

#include <inttypes.h>

#ifdef __MINGW32__
#define GR_PRINTF(format_at, first_at) __attribute__((format(gnu_printf, format_at, first_at)))
#else
#define GR_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#endif

GR_PRINTF(3, 4) void gr_error_set(gr_error *error, gr_status status, const char *format, ...);

/* Fills `error` unless it is NULL, and gives `status`. A macro, so that analysers see that it is not GR_OK. */
#define gr_fail(error, status, ...) (gr_error_set(error, status, __VA_ARGS__), (gr_status)(status))

/* Returns from the caller unless the call succeeds. */
#define GR_TRY(call)                                                                                                   \
    do {                                                                                                               \
        gr_status tried = (call);                                                                                      \
        if (tried != GR_OK) return tried;                                                                              \
    } while (0)

#endif
