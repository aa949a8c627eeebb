/* Runs `goldrast check` and `goldrast bless` on captures of one colour each. */
#include "sandbox.h"

#include <criterion/criterion.h>
#include <goldrast/capture.h>
#include <goldrast/goldrast.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void record(const char *path, float red) {
    gr_context *context = NULL;
    gr_texture target;
    cr_assert_eq(gr_context_create(&(gr_context_desc){.threads = 1}, &context, NULL), GR_OK);
    cr_assert_eq(gr_capture_start(context, &(gr_capture_desc){.path = path}), GR_OK);
    cr_assert_eq(gr_texture_create(context, &(gr_texture_desc){.width = 8, .height = 4}, &target), GR_OK);
    gr_clear_desc clear = {.framebuffer.color[0].texture = target, .color = {{red, 0, 0, 1}}};
    cr_assert_eq(gr_clear(context, &clear), GR_OK);
    cr_assert_eq(gr_present(context, target), GR_OK);
    gr_context_destroy(context);
}

static void enter(void) {
    sandbox_enter();
    expect("mkdir -p in/sub", 0, "");
    record("in/a.grc", 0);
    record("in/b.grc", 0);
    record("in/sub/\xc3\xa9 c.grc", 1);
}

TestSuite(check, .init = enter, .fini = sandbox_leave);

Test(check, a_change_fails_until_it_is_blessed) {
    expect("\"$G\" check in", 1, "0 passed, 3 missing");
    expect("\"$G\" bless in", 0, "added    sub/\xc3\xa9 c\n3 changed");
    expect("test \"$(\"$G\" check in 2>&1)\" = '3 passed'", 0, "");
    record("in/a.grc", 1);
    record("in/b.grc", 1);
    expect("\"$G\" check in --junit j.xml --report r", 1, "differs  a: 32 of 32 pixels differ, by up to 255 at (0, 0)");
    expect("ls r/index.html r/actual/a.png && cat j.xml", 0, "<failure");
    expect("\"$G\" bless in a", 0, "updated  a\n1 changed, 0 unchanged");
    expect("\"$G\" check in --json", 1, "\"passed\": 2, \"differs\": 1, \"missing\": 0");
    expect("ln in/a.png old && \"$G\" bless in --json && test old -ef in/a.png", 0, "\"unchanged\": 2");
    expect("rm in/b.png; \"$G\" check in", 1, "missing  b: its golden has no PNG file");
}

Test(check, an_orphan_is_named_and_pruned_only_on_request) {
    expect("\"$G\" bless in && rm in/b.grc && \"$G\" bless in && \"$G\" check in", 0, "orphan   b:");
    expect("\"$G\" bless in --prune && ! test -e in/b.png && ! grep ' b$' in/hashes.txt", 0, "removed  b");
}

Test(check, filters_and_shards_choose_inputs) {
    expect("\"$G\" bless in --goldens out && ! test -e in/hashes.txt", 0, "3 changed");
    expect("\"$G\" check in --goldens out --filter 'sub/*' --filter a", 0, "2 passed\n");
    expect("\"$G\" check in --goldens out --shard 1/2", 0, "2 passed\n");
    expect("\"$G\" check in --shard 2/2", 1, "missing  b: it has no golden in hashes.txt\n0 passed, 1 missing");
    expect("\"$G\" check in --shard 4/4 --json", 0, "{\"results\": [],");
}

Test(check, bad_input_is_an_error_that_stops_no_other_and_blesses_nothing) {
    expect("\"$G\" bless in && cp -r in before && echo nonsense, at some length >in/a.grc", 0, "");
    expect("\"$G\" check in", 2, "in/a.grc");
    expect("\"$G\" check in", 2, "2 passed, 1 in error");
    record("in/b.grc", 1);
    expect("\"$G\" bless in", 2, "no golden was changed");
    expect("diff -r -x '*.grc' before in", 0, "");
    expect("echo broken >in/b.png; \"$G\" check in --filter b", 2, "in/b.png");
    expect("echo broken >>in/hashes.txt; \"$G\" check in", 2, "in/hashes.txt:5: expected a hash");
}

Test(check, a_failed_write_changes_no_golden) {
    expect("\"$G\" bless in && cp -r in before", 0, "");
    record("in/b.grc", 1);
    expect("ulimit -f 0; \"$G\" bless in", 2, "cannot write");
    expect("diff -r -x '*.grc' before in", 0, "");
}

Test(check, misuse_is_an_error) {
    expect("\"$G\" check", 2, "one folder");
    expect("\"$G\" check nowhere", 2, "nowhere");
    expect("mkdir empty; \"$G\" check empty", 2, "no input");
    expect("\"$G\" check in --filter z", 2, "matches --filter");
    expect("\"$G\" check in --shard 0/2", 2, "--shard is \"0/2\"");
    expect("\"$G\" check in --shard 3/2", 2, "--shard is \"3/2\"");
    expect("\"$G\" bless in z", 2, "no input named \"z\"");
}

Test(check, a_variable_left_from_recording_overwrites_nothing) {
    expect("cp in/a.grc old; GOLDRAST_CAPTURE=in/a.grc \"$G\" bless in && cmp old in/a.grc", 0, "3 changed");
}
