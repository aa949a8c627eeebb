/* Placing the eye and the sun. Only exactly rounded arithmetic is used, so every machine frames a shape alike. */
#ifndef GR_CLI_SH_CAMERA_H
#define GR_CLI_SH_CAMERA_H

#include "cli/sh_scene.h"

/* The object at one step of the scene's turntable. It borrows the object's inputs. */
gr_sh_object gr_camera_object(const gr_scene *scene, const gr_scene_object *object, uint32_t step);

/* The view that the settings give. Without an eye, it is the nearest from which `count` objects fit `window` at
 * every step of the turntable. */
gr_status gr_camera_view(const gr_scene *scene, const gr_scene_object *objects, uint32_t count, const gr_rect *window,
                         gr_sh_view *view, gr_error *error);

/* Unless the settings place it, the sun is at the viewer's upper left. */
gr_sh_light gr_camera_light(const gr_settings *settings, const gr_sh_view *view);

#endif
