#include "support.h"

Test(maxwell_flow, an_empty_program_keeps_every_lane) {
    sm_lane lanes[3] = {{.r = {1, 2}, .p = 5}, {.r[15] = 9, .flags = 10}, {.p = 127}}, before[3];
    memcpy(before, lanes, sizeof lanes);
    sm_run(&(sm_program){0}, lanes, 3);
    cr_assert_arr_eq(lanes, before, sizeof lanes);
}
