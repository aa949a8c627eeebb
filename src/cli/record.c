#include "cli/record.h"
#include "cli/text.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void begin_value(gr_records *out, const char *name) {
    if (out->follows) fputs(out->json ? ", " : " ", stdout);
    printf(out->json ? "\"%s\": " : "%s=", name);
    out->follows = true;
}

static void new_line(const gr_records *out) { printf("\n%*s", 2 * (out->json ? out->depth : out->depth - 1), ""); }

void gr_record_open(gr_records *out) {
    if (out->json && out->follows) putchar(',');
    if (out->depth) new_line(out);
    if (out->json) putchar('{');
    out->depth++;
    out->follows = false;
}

void gr_record_open_object(gr_records *out, const char *name) {
    if (out->json) {
        begin_value(out, name);
        putchar('{');
    } else {
        new_line(out);
        printf("%s: ", name);
    }
    out->depth++;
    out->follows = false;
}

void gr_record_close(gr_records *out) {
    if (out->json) putchar('}');
    if (!--out->depth) putchar('\n');
    out->follows = true;
}

void gr_record_open_list(gr_records *out, const char *name) {
    if (out->json) {
        begin_value(out, name);
        putchar('[');
    }
    out->follows = false;
}

void gr_record_close_list(gr_records *out) {
    if (out->json) putchar(']');
    out->follows = true;
}

void gr_record_integer(gr_records *out, const char *name, int64_t value) {
    begin_value(out, name);
    printf("%" PRId64, value);
}

void gr_record_flag(gr_records *out, const char *name, bool value) {
    begin_value(out, name);
    fputs(value ? "true" : "false", stdout);
}

void gr_record_word(gr_records *out, const char *name, const char *word) {
    begin_value(out, name);
    printf(out->json ? "\"%s\"" : "%s", word);
}

void gr_record_text(gr_records *out, const char *name, const char *text) {
    begin_value(out, name);
    gr_text_json(stdout, text);
}

void gr_record_lines(gr_records *out, const char *name, const char *lines) {
    if (out->json) {
        gr_record_text(out, name, lines);
        return;
    }
    while (*lines) {
        size_t length = strcspn(lines, "\n");
        new_line(out);
        printf("%.*s", (int)length, lines);
        lines += length + (lines[length] == '\n');
    }
}

static void print_float(const gr_records *out, float value) {
    if (!isfinite(value)) {
        printf(out->json ? "\"%s\"" : "%s", isnan(value) ? "nan" : value < 0 ? "-inf" : "inf");
        return;
    }
    char text[32];
    for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, (double)value);
        if (strtof(text, NULL) == value) break;
    }
    fputs(text, stdout);
}

static void print_numbers(const gr_records *out, gr_number_type type, const void *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        gr_color number;
        memcpy(&number, (const char *)numbers + i * sizeof(uint32_t), sizeof(uint32_t));
        if (i) fputs(out->json ? ", " : ",", stdout);
        if (type == GR_NUMBER_FLOAT) print_float(out, number.f[0]);
        if (type == GR_NUMBER_UNSIGNED) printf("%" PRIu32, number.u[0]);
        if (type == GR_NUMBER_SIGNED) printf("%" PRId32, number.i[0]);
    }
}

void gr_record_array(gr_records *out, const char *name, gr_number_type type, const void *numbers, size_t count) {
    begin_value(out, name);
    if (out->json) putchar('[');
    print_numbers(out, type, numbers, count);
    if (out->json) putchar(']');
}

void gr_record_numbers(gr_records *out, const char *name, gr_number_type type, const void *numbers, size_t count) {
    if (count != 1) {
        gr_record_array(out, name, type, numbers, count);
        return;
    }
    begin_value(out, name);
    print_numbers(out, type, numbers, 1);
}
