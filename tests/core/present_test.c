/* Presented frames reach the folder that GOLDRAST_FRAMES names. */
#include "support/rig.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

Test(present, writes_numbered_frames) {
    char parent[] = "/tmp/goldrast-frames-XXXXXX", folder[64], path[96];
    cr_assert_not_null(mkdtemp(parent));
    (void)snprintf(folder, sizeof folder, "%s/new", parent);
    setenv("GOLDRAST_FRAMES", folder, 1);
    rig r = rig_open(GR_ISA_DEFAULT, GR_FORMAT_BGRA8, RIG_NO_DEPTH, 4);
    for (int frame = 0; frame < 2; frame++) {
        RIG_CALL(&r, gr_present(r.context, r.framebuffer.color[0].texture));
        (void)snprintf(path, sizeof path, "%s/frame-%06d.png", folder, frame);
        cr_expect_eq(unlink(path), 0, "%s is missing", path);
    }
    cr_assert(rmdir(folder) == 0 && rmdir(parent) == 0);
    cr_expect_eq(gr_present(r.context, r.framebuffer.color[0].texture), GR_ERR_IO);
    cr_expect_not_null(strstr(gr_context_message(r.context), folder));
    rig_close(&r);
}
