#include "cli/text.h"

#include <criterion/criterion.h>
#include <stdlib.h>

#define FFFD "\xef\xbf\xbd"

static void expect_written(void (*put)(FILE *, const char *), const char *text, const char *expected) {
    char written[256] = "";
    FILE *stream = fmemopen(written, sizeof written, "w");
    cr_assert_not_null(stream);
    put(stream, text);
    fclose(stream);
    cr_expect_str_eq(written, expected);
}

Test(text, json_is_valid_for_any_bytes) {
    expect_written(gr_text_json, NULL, "null");
    expect_written(gr_text_json, "é\"\\\n\x01😀", "\"é\\\"\\\\\\u000a\\u0001😀\"");
    expect_written(gr_text_json, "\xff-\xc0\xaf-\xe2\x82", "\"" FFFD "-" FFFD FFFD "-" FFFD FFFD "\"");
}

Test(text, xml_holds_only_what_xml_allows) {
    expect_written(gr_text_xml, "<script>&\"'é\n", "&lt;script&gt;&amp;&quot;&#39;é&#10;");
    expect_written(gr_text_xml, "\x1b-\xef\xbf\xbf-\xed\xa0\x80", FFFD "-" FFFD "-" FFFD FFFD FFFD);
    expect_written(gr_text_xml, "\xf4\x90\x80\x80", FFFD FFFD FFFD FFFD);
}

Test(text, plain_words_are_not_quoted) {
    expect_written(gr_text_shell, "menu/title-2.grc", "menu/title-2.grc");
    expect_written(gr_text_shell, "", "''");
}

Test(text, a_shell_reads_back_the_same_bytes) {
    char every[256] = "";
    for (int i = 1; i < 256; i++) every[i - 1] = (char)i;
    const char *words[] = {"$(echo x)", "`echo x`", "it's \"so\"", "*", "~", "a b\n", "é\\", every};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        char line[8192] = "printf '%s' ", echoed[512] = "";
        FILE *stream = fmemopen(line, sizeof line, "a");
        cr_assert_not_null(stream);
        gr_text_shell(stream, words[i]);
        fclose(stream);
        FILE *shell = popen(line, "r");
        cr_assert_not_null(shell);
        echoed[fread(echoed, 1, sizeof echoed - 1, shell)] = '\0';
        cr_expect_eq(pclose(shell), 0);
        cr_expect_str_eq(echoed, words[i]);
    }
}
