#include "base/settings.h"

#include <stdlib.h>
#include <string.h>

/* Takes the digits at `*text`. `most` is under 2^60. */
static bool take_number(const char **text, uint64_t most, uint64_t *number) {
    const char *start = *text;
    for (*number = 0; **text >= '0' && **text <= '9' && *number <= most; ++*text)
        *number = *number * 10 + (uint64_t)(**text - '0');
    return *text != start && *number <= most;
}

const char *gr_setting(const char *name) {
    const char *text = getenv(name);
    return text && *text ? text : NULL;
}

gr_status gr_setting_count(const char *name, uint32_t *count, gr_error *error) {
    const char *text = gr_setting(name), *end = text;
    if (!text) return GR_OK;
    uint64_t number = 0;
    if (!take_number(&end, INT32_MAX, &number) || *end || !number)
        return gr_fail(error, GR_ERR_INVALID, "%s is \"%s\"; use 1 to %" PRId32, name, text, INT32_MAX);
    *count = (uint32_t)number;
    return GR_OK;
}

bool gr_parse_range(const char *text, uint32_t *first, uint32_t *count) {
    uint64_t low = 0;
    if (!take_number(&text, INT32_MAX, &low)) return false;
    uint64_t high = low;
    *first = (uint32_t)low, *count = 0;
    if (*text == '-') {
        if (!*++text) return true;
        if (!take_number(&text, INT32_MAX, &high)) return false;
    }
    *count = (uint32_t)(high - low + 1);
    return !*text && high >= low;
}

bool gr_parse_bytes(const char *text, uint64_t *bytes) {
    static const char units[] = "KMG";
    const uint64_t most = UINT64_C(1) << 59;
    if (!take_number(&text, most, bytes)) return false;
    if (!*text) return true;
    const char *unit = strchr(units, *text);
    if (!unit || text[1]) return false;
    int shift = 10 * (int)(unit - units + 1);
    if (*bytes > most >> shift) return false;
    *bytes <<= shift;
    return true;
}

bool gr_parse_hash(const char *text, uint64_t *hash) {
    if (strspn(text, "0123456789abcdefABCDEF") != 16 || text[16]) return false;
    *hash = strtoull(text, NULL, 16);
    return *hash != 0;
}
