#include "exact.h"
#include "fixedpoint/trig.h"

#include <criterion/criterion.h>
#include <math.h>

Test(trig, table_entries_are_the_nearest) {
    for (int angle = 0; angle < 65536; angle += 256) {
        cr_assert_eq(gr_sin((gr_angle)angle), exact_q15(lround(32768 * sin(angle * TURN / 65536)), 1), "%d", angle);
        cr_assert_eq(gr_cos((gr_angle)angle), exact_q15(lround(32768 * cos(angle * TURN / 65536)), 1), "%d", angle);
    }
}

Test(trig, every_sine_and_cosine_is_close) {
    for (int angle = 0; angle < 65536; angle++) {
        cr_assert_lt(fabs(gr_sin((gr_angle)angle) - 32768 * sin(angle * TURN / 65536)), 4.5, "%d", angle);
        cr_assert_eq(gr_cos((gr_angle)angle), gr_sin((gr_angle)(angle + GR_QUARTER_TURN)), "%d", angle);
    }
}

/* The table begins 0, 804 and passes 0, -804 at the half turn. */
Test(trig, interpolation_rounds_down) {
    cr_assert_eq(gr_sin(5), 15);
    cr_assert_eq(gr_sin(GR_HALF_TURN + 5), -16);
}

Test(trig, every_arccosine_is_close_and_none_rises) {
    for (int32_t x = -32768; x <= 32768; x++) {
        cr_assert_lt(fabs(gr_acos(x) - acos(x / 32768.0) * 65536 / TURN), 0.51, "%d", x);
        cr_assert_leq(gr_acos(x + 1), gr_acos(x), "%d", x);
    }
    cr_assert_eq(gr_acos(INT32_MAX), 0);
    cr_assert_eq(gr_acos(INT32_MIN), GR_HALF_TURN);
}

Test(trig, arctangents_are_close_at_any_length) {
    rng r = {1};
    for (int i = 0; i < 200000; i++) {
        int32_t y = any_fixed(&r), x = any_fixed(&r);
        cr_assert_lt(fabs(remainder(gr_atan2(y, x) - atan2(y, x) * 65536 / TURN, 65536)), 0.51, "%d, %d", y, x);
    }
}
