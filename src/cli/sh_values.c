#include "cli/sh_values.h"
#include "cli/input.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *const common_names[] = {"frame", "detail", "destroyed", "pixels"};

bool gr_values_numbers(const char *text, double *numbers, size_t count, double limit) {
    for (size_t i = 0; i < count; i++) {
        char *end = NULL;
        numbers[i] = strtod(text, &end);
        if (end == text || !(fabs(numbers[i]) <= limit)) return false;
        end += strspn(end, " \t");
        if (*end != (i + 1 < count ? ',' : '\0')) return false;
        text = end + 1;
    }
    return true;
}

bool gr_values_integer(const char *text, int32_t *number) {
    const char *digits = text + (*text == '-' || *text == '+');
    if (!isdigit((unsigned char)*digits)) return false;
    char *end = NULL;
    long long value = strtoll(text, &end, strncasecmp(digits, "0x", 2) == 0 ? 16 : 10);
    if (*end || value < INT32_MIN || value > INT32_MAX) return false;
    *number = (int32_t)value;
    return true;
}

int32_t gr_values_round(double number) { return (int32_t)fmax(INT32_MIN, fmin(INT32_MAX, floor(number + 0.5))); }

uint16_t gr_values_angle(double degrees) { return (uint16_t)gr_values_round(fmod(degrees, 360) * 65536 / 360); }

gr_status gr_inputs_add(gr_inputs *inputs, const char *name, int32_t value, gr_error *error) {
    gr_sh_input *items = realloc(inputs->items, (inputs->count + 1) * sizeof *items);
    if (items) inputs->items = items;
    char *copy = items ? strdup(name) : NULL;
    if (!copy) return gr_input_fail(error, GR_ERR_MEMORY, name, "out of memory");
    items[inputs->count++] = (gr_sh_input){copy, value};
    return GR_OK;
}

gr_status gr_inputs_add_options(gr_inputs *inputs, const gr_option_list *assignments, gr_error *error) {
    gr_status status = GR_OK;
    for (size_t i = 0; status == GR_OK && i < assignments->count; i++) {
        const char *text = assignments->items[i];
        char name[128];
        size_t length = strcspn(text, "=");
        int32_t value = 0;
        if (!length || length >= sizeof name || !text[length] || !gr_values_integer(text + length + 1, &value))
            return gr_input_fail(error, GR_ERR_INVALID, "--set", "\"%s\" is not NAME=VALUE with a whole number", text);
        snprintf(name, sizeof name, "%.*s", (int)length, text);
        status = gr_inputs_add(inputs, name, value, error);
    }
    return status;
}

void gr_inputs_free(gr_inputs *inputs) {
    for (uint32_t i = 0; i < inputs->count; i++) free((void *)(uintptr_t)inputs->items[i].name);
    free(inputs->items);
    *inputs = (gr_inputs){0};
}

bool gr_inputs_suits(const gr_sh_shape *shape, const char *name) {
    for (size_t i = 0; i < sizeof common_names / sizeof *common_names; i++)
        if (strcasecmp(name, common_names[i]) == 0) return true;
    return gr_sh_shape_has_input(shape, name);
}

gr_status gr_inputs_check(const gr_inputs *inputs, const gr_sh_shape *shape, gr_error *error) {
    const gr_sh_shape_info *info = gr_sh_shape_get_info(shape);
    for (uint32_t i = 0; i < inputs->count; i++) {
        if (gr_inputs_suits(shape, inputs->items[i].name)) continue;
        char names[sizeof error->message] = "";
        for (uint32_t k = 0; k < info->import_count; k++)
            snprintf(names + strlen(names), sizeof names - strlen(names), ", %s", info->imports[k]);
        return gr_input_fail(error, GR_ERR_INVALID, info->name,
                             "it has no input \"%s\"; use frame, detail, destroyed, pixels%s", inputs->items[i].name,
                             names);
    }
    return GR_OK;
}
