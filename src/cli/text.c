#include "cli/text.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define REPLACEMENT "\xef\xbf\xbd" /* U+FFFD */
#define NOT_UTF8 UINT32_MAX

typedef struct character {
    uint32_t code;
    int bytes;
} character;

/* Overlong forms, surrogates and codes past U+10FFFF are not UTF-8; reading goes on at the next byte. */
static character decode(const char *text) {
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const character invalid = {NOT_UTF8, 1};
    const unsigned char *at = (const unsigned char *)text;
    if (at[0] < 0x80) return (character){at[0], 1};
    if (at[0] < 0xc0 || at[0] > 0xf4) return invalid;
    int bytes = at[0] < 0xe0 ? 2 : at[0] < 0xf0 ? 3 : 4;
    uint32_t code = at[0] & (0x7fu >> bytes);
    for (int i = 1; i < bytes; i++) {
        if ((at[i] & 0xc0) != 0x80) return invalid;
        code = code << 6 | (at[i] & 0x3fu);
    }
    if (code < least[bytes] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) return invalid;
    return (character){code, bytes};
}

static bool is_printable(uint32_t code) {
    return code >= 0x20 && !(code >= 0x7f && code < 0xa0) && code != 0xfffe && code != 0xffff && code != NOT_UTF8;
}

void gr_text_json(FILE *stream, const char *text) {
    if (!text) {
        fputs("null", stream);
        return;
    }
    fputc('"', stream);
    for (character c; *text; text += c.bytes) {
        c = decode(text);
        if (c.code == NOT_UTF8)
            fputs(REPLACEMENT, stream);
        else if (!is_printable(c.code))
            fprintf(stream, "\\u%04x", (unsigned int)c.code);
        else
            fprintf(stream, "%s%.*s", c.code == '"' || c.code == '\\' ? "\\" : "", c.bytes, text);
    }
    fputc('"', stream);
}

void gr_text_xml(FILE *stream, const char *text) {
    /* White space is escaped too, since a parser turns it into spaces within an attribute. */
    static const char *const entities[0x80] = {
        ['&'] = "&amp;",  ['<'] = "&lt;",  ['>'] = "&gt;",   ['"'] = "&quot;",
        ['\''] = "&#39;", ['\t'] = "&#9;", ['\n'] = "&#10;", ['\r'] = "&#13;",
    };
    for (character c; *text; text += c.bytes) {
        c = decode(text);
        if (c.code < 0x80 && entities[c.code])
            fputs(entities[c.code], stream);
        else if (is_printable(c.code))
            fprintf(stream, "%.*s", c.bytes, text);
        else
            fputs(REPLACEMENT, stream);
    }
}

void gr_text_shell(FILE *stream, const char *text) {
    static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+.,/:@";
    if (*text && text[strspn(text, plain)] == '\0') {
        fputs(text, stream);
        return;
    }
    fputc('\'', stream);
    for (character c; *text; text += c.bytes) {
        c = decode(text);
        /* Bytes that would not survive a page or a clipboard are made by printf, which cannot end on a newline. */
        if (c.code == '\'')
            fputs("'\\''", stream);
        else if (is_printable(c.code) || c.code == '\n')
            fprintf(stream, "%.*s", c.bytes, text);
        else
            for (int i = 0; i < c.bytes; i++) fprintf(stream, "'\"$(printf '\\%03o')\"'", (unsigned char)text[i]);
    }
    fputc('\'', stream);
}
