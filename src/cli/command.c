#include "cli/command.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void gr_command_stop_recording(void) {
    unsetenv("GOLDRAST_CAPTURE");
    unsetenv("GOLDRAST_FRAMES");
    unsetenv("GOLDRAST_FRAME_LIMIT");
}

gr_exit gr_command_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("goldrast: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return GR_EXIT_ERROR;
}
