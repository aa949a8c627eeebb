/* Plain replays of a capture's first frame. A failure ends the program. */
#ifndef TESTS_VERIFY_REPLAY_H
#define TESTS_VERIFY_REPLAY_H

#include "faults.h"

_Noreturn void die(const char *what, const char *why);

/* As GR_FORMAT_RGBA8; all zeros if the sink refuses it. `in` may be NULL. */
gr_image replay_picture(gr_context *context, const char *path, injection *in);

/* Of a draw's triangles that are on the screen and cover 2 to 16 pixels, the nearest. */
uint32_t find_small_triangle(gr_context *cpu, const char *path, uint32_t draw);

#endif
