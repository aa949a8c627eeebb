/* How shapes are drawn. Each setting is both an option of `render` and a statement of a scene file. */
#ifndef GR_CLI_SH_SETTINGS_H
#define GR_CLI_SH_SETTINGS_H

#include <goldrast/sh.h>

enum { GR_SETTING_VIEW = 1, GR_SETTING_EYE, GR_SETTING_COUNT = 11, GR_SETTINGS_MAX_FEET = 4000000 };

/* Places are right, up and forward in feet, and angles are in degrees. */
typedef struct gr_settings {
    uint32_t width, height; /* 0: the default for the kind of input */
    double view[2];         /* from the nose towards the right, and above the horizon */
    double eye[3], target[3], light[3];
    double roll, fov, zoom;
    bool has_eye, has_light, highlights;
    int32_t background; /* an index; -1: the one nearest to a dark blue */
    gr_sh_sort sort;
} gr_settings;

typedef struct gr_setting {
    const char *name;
    const char *form; /* completes "use ..." in an error */
    bool (*read)(gr_settings *settings, const char *text);
} gr_setting;

extern const gr_setting gr_settings_table[GR_SETTING_COUNT];
extern const gr_settings gr_settings_default;

#endif
