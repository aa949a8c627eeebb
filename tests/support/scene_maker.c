#include "scene_maker.h"

#include <stdarg.h>
#include <stdlib.h>

void maker_before_call(maker *m) {
    if (m->options->around_call) m->options->around_call(m->options->user, true);
}

void maker_after_call(maker *m, gr_status status) {
    if (m->options->around_call) m->options->around_call(m->options->user, false);
    gr_error *error = &m->result.error;
    if (status == GR_OK || error->status != GR_OK) return;
    error->status = status;
    snprintf(error->message, sizeof error->message, "%s", gr_context_message(m->context));
}

void maker_trace(maker *m, const char *format, ...) {
    if (!m->options->trace || m->skipping) return;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(m->options->trace, format, arguments);
    va_end(arguments);
}

void *maker_allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) abort();
    return memory;
}

uint32_t maker_edge_bits(maker *m) {
    static const uint32_t magnitudes[] = {
        0,          1,          0x007fffff, 0x00800000, /* zero, denormals and the least normal */
        0x7f800000, 0x7fc00000, 0x7f800001, 0x7fffffff, /* infinity and NaNs */
        0x7f7fffff, 0x71000000, 0x4f000000, 0x4f800000, /* the greatest float, 2^99, 2^31, 2^32 */
        0x4b000000, 0x47000000, 0x477fe000, 0x0d000000, /* 2^23, 2^15, the greatest half, 2^-101 */
        0x3f800000, 0x3f7fffff, 0x3f000000, 0x33800000, /* 1, just under 1, 1/2, 2^-24 */
    };
    uint32_t sign = below(m, 2) << 31;
    return sign | magnitudes[below(m, sizeof magnitudes / sizeof *magnitudes)];
}

/* Through memory, since passing a signalling NaN as a float quiets it on 32-bit x86. */
void maker_spoil(maker *m, float *value, uint32_t rarity) {
    if (!rarely(m, rarity)) return;
    uint32_t bits = maker_edge_bits(m);
    memcpy(value, &bits, sizeof bits);
}

void maker_floats(maker *m, float *values, uint32_t count, float low, float high) {
    for (uint32_t i = 0; i < count; i++) values[i] = real(m, low, high);
}

/* It may be empty, or hang over any edge. */
gr_rect maker_rect(maker *m, const made_pass *pass) {
    gr_rect rect;
    rect.x = (int32_t)below(m, pass->width / 2 + 8) - 8;
    rect.y = (int32_t)below(m, pass->height / 2 + 8) - 8;
    rect.width = rarely(m, 12) ? 0 : between(m, pass->width / 4, pass->width + 8);
    rect.height = between(m, pass->height / 4, pass->height + 8);
    if (one_in(m, 6)) rect = (gr_rect){rect.x / 32 * 64, rect.y / 32 * 64, 64, 128}; /* whole tiles */
    return rect;
}
