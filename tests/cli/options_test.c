#include "cli/options.h"

#include <criterion/criterion.h>
#include <criterion/redirect.h>

static bool json, framed;
static const char *output;
static uint32_t frame;
static gr_option_list filters;
static const gr_option table[] = {
    {"json", .flag = &json},
    {"output", 'o', .text = &output},
    {"frame", .number = &frame, .min = 1, .max = 9, .given = &framed},
    {"filter", .list = &filters},
    {0},
};

Test(options, every_form_is_read) {
    char *words[] = {"a",        "--json", "-o",           "-x", "--frame=7", "-",
                     "--filter", "p",      "--filter=q=r", "--", "--json",    "--"};
    cr_assert_eq(gr_options_parse("c", table, 12, words), 4);
    const char *positional[] = {"a", "-", "--json", "--"};
    for (int i = 0; i < 4; i++) cr_expect_str_eq(words[i], positional[i]);
    cr_expect(json && framed && frame == 7 && filters.count == 2);
    cr_expect_str_eq(output, "-x");
    cr_expect_str_eq(filters.items[1], "q=r");
}

Test(options, errors_name_the_option, .init = cr_redirect_stderr) {
    char *words[] = {"--jso", "--json=1", "-o", "--frame=0", "--frame=10"};
    for (int i = 0; i < 5; i++) cr_expect_eq(gr_options_parse("c", table, 1, &words[i]), -1);
    fflush(stderr);
    cr_expect_stderr_eq_str("goldrast: c: unknown option \"--jso\"; see 'goldrast c --help'\n"
                            "goldrast: c: --json takes no value\n"
                            "goldrast: c: --output needs a value\n"
                            "goldrast: c: --frame is \"0\"; use a whole number from 1 to 9\n"
                            "goldrast: c: --frame is \"10\"; use a whole number from 1 to 9\n");
}

Test(options, a_full_list_is_refused, .init = cr_redirect_stderr) {
    for (int i = 0; i <= GR_OPTION_LIST_MAX; i++)
        cr_assert_eq(gr_options_parse("c", table, 1, (char *[]){"--filter=a"}), i < GR_OPTION_LIST_MAX ? 0 : -1);
}

Test(options, numbers_are_digits_that_fit) {
    const char *bad[] = {"", "-1", "+1", " 1", "1x", "0x1", "4294967296", "18446744073709551617"};
    uint32_t number = 0;
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        cr_expect_not(gr_options_number(bad[i], &number), "%s", bad[i]);
    cr_expect(gr_options_number("4294967295", &number) && number == UINT32_MAX);
}
