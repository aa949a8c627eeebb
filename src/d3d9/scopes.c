#include "d3d9/scopes.h"

#include "base/scopes.h"
#include "d3d9/device.h"
#include "d3d9/exports.h"

#include <stdatomic.h>

/* An event names no device, so it belongs to its thread. The flag spares other programs a look at thread storage. */
static _Thread_local gr_scopes events;
static atomic_bool has_events;

enum { MOST_UTF8_BYTES = 4, REPLACEMENT = 0xfffd };

static uint32_t take_character(const WCHAR **text) {
    uint32_t unit = (uint32_t) * (*text)++, next = (uint32_t) * *text;
    if (unit >> 10 == 0x36 && next >> 10 == 0x37) {
        ++*text;
        return 0x10000 + ((unit & 0x3ff) << 10 | (next & 0x3ff));
    }
    return unit >> 11 == 0x1b || unit > 0x10ffff ? REPLACEMENT : unit;
}

static size_t put_utf8(char *to, uint32_t character) {
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    size_t more = (size_t)(character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    for (size_t i = more; i; i--, character >>= 6) to[i] = (char)(0x80 | (character & 0x3f));
    to[0] = (char)(leads[more] | character);
    return more + 1;
}

/* Both return what Windows does with no profiler attached. */
GR_D3D9_EXPORT int WINAPI D3DPERF_BeginEvent(D3DCOLOR color, const WCHAR *name) {
    (void)color;
    char text[GR_MAX_SCOPE_PATH + MOST_UTF8_BYTES + 1];
    size_t length = 0;
    while (name && *name && length <= GR_MAX_SCOPE_PATH) length += put_utf8(text + length, take_character(&name));
    text[length] = '\0';
    atomic_store_explicit(&has_events, true, memory_order_relaxed);
    (void)gr_scopes_push(&events, text);
    return 0;
}

GR_D3D9_EXPORT int WINAPI D3DPERF_EndEvent(void) {
    (void)gr_scopes_pop(&events);
    return 0;
}

gr_status gr_d3d9_draw_in_events(gr_context *context, const gr_draw_desc *desc) {
    if (!atomic_load_explicit(&has_events, memory_order_relaxed) || !events.depth) return gr_draw(context, desc);
    (void)gr_scope_begin(context, events.path);
    gr_status status = gr_draw(context, desc);
    (void)gr_scope_end(context);
    return status;
}

gr_status gr_d3d9_scope_begin(IDirect3DDevice9 *self, const char *name) {
    GR_D3D9_DEVICE_METHOD(self);
    return gr_scope_begin(device->context, name);
}

gr_status gr_d3d9_scope_end(IDirect3DDevice9 *self) {
    GR_D3D9_DEVICE_METHOD(self);
    return gr_scope_end(device->context);
}
