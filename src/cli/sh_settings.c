#include "cli/sh_settings.h"
#include "cli/sh_values.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { MAX_DEGREES = 36000 };

const gr_settings gr_settings_default = {.view = {40, 25}, .fov = 30, .zoom = 1, .background = -1};

static bool read_size(gr_settings *s, const char *text) {
    char width[16];
    size_t length = strcspn(text, "xX");
    if (length >= sizeof width) return false;
    snprintf(width, sizeof width, "%.*s", (int)length, text);
    return gr_options_number(width, &s->width) &&
           gr_options_number(text[length] ? text + length + 1 : width, &s->height) && s->width && s->height &&
           s->width <= GR_MAX_SIZE && s->height <= GR_MAX_SIZE;
}

/* It replaces an earlier eye, and what that looked at. */
static bool read_view(gr_settings *s, const char *text) {
    if (s->has_eye) memset(s->target, 0, sizeof s->target);
    s->has_eye = false;
    return gr_values_numbers(text, s->view, 2, MAX_DEGREES);
}

static bool read_eye(gr_settings *s, const char *text) {
    s->has_eye = true;
    return gr_values_numbers(text, s->eye, 3, GR_SETTINGS_MAX_FEET);
}

static bool read_target(gr_settings *s, const char *text) {
    return gr_values_numbers(text, s->target, 3, GR_SETTINGS_MAX_FEET);
}

static bool read_roll(gr_settings *s, const char *text) { return gr_values_numbers(text, &s->roll, 1, MAX_DEGREES); }

static bool read_fov(gr_settings *s, const char *text) {
    return gr_values_numbers(text, &s->fov, 1, 150) && s->fov >= 5;
}

static bool read_zoom(gr_settings *s, const char *text) {
    return gr_values_numbers(text, &s->zoom, 1, 10) && s->zoom >= 0.1;
}

static bool read_light(gr_settings *s, const char *text) {
    s->has_light = true;
    return gr_values_numbers(strcasecmp(text, "none") == 0 ? "0,0,0" : text, s->light, 3, INT16_MAX);
}

static bool read_highlights(gr_settings *s, const char *text) {
    s->highlights = strcasecmp(text, "on") == 0;
    return s->highlights || strcasecmp(text, "off") == 0;
}

static bool read_background(gr_settings *s, const char *text) {
    return gr_values_integer(text, &s->background) && s->background >= 0 && s->background <= UINT8_MAX;
}

static bool read_sort(gr_settings *s, const char *text) {
    s->sort = strcasecmp(text, "centroid") == 0 ? GR_SH_SORT_CENTROID : GR_SH_SORT_DISTANCE;
    return s->sort == GR_SH_SORT_CENTROID || strcasecmp(text, "distance") == 0;
}

const gr_setting gr_settings_table[GR_SETTING_COUNT] = {
    {"size", "WIDTHxHEIGHT, each from 1 to 16384", read_size},
    [GR_SETTING_VIEW] = {"view", "AROUND,ABOVE in degrees", read_view},
    [GR_SETTING_EYE] = {"eye", "RIGHT,UP,FORWARD in feet, each within 4000000", read_eye},
    {"target", "RIGHT,UP,FORWARD in feet, each within 4000000", read_target},
    {"roll", "a number of degrees", read_roll},
    {"fov", "degrees from 5 to 150", read_fov},
    {"zoom", "a number from 0.1 to 10", read_zoom},
    {"light", "RIGHT,UP,FORWARD, each within 32767, or none", read_light},
    {"highlights", "on or off", read_highlights},
    {"background", "a palette index from 0 to 255", read_background},
    {"sort", "distance or centroid", read_sort},
};
