/* `goldrast run`, with shell scripts standing in for programs and for Wine. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

/* Runs a script in a new folder, where $g is the command and `pe FILE MACHINE` makes a bare Windows executable. */
static void expect_script(const char *script) {
    setenv("SCRIPT", script, 1);
    int status =
        system("g=$(realpath \"${GOLDRAST_COMMAND:-build/goldrast}\") && d=$(mktemp -d) && cd \"$d\" || exit\n"
               "trap 'rm -r \"$d\"' EXIT\n"
               "pe() { { printf MZ; head -c 58 /dev/zero; printf \"@\\\\0\\\\0\\\\0PE\\\\0\\\\0$2\"; } >\"$1\"; }\n"
               "refused() { words=$1; shift; \"$g\" run \"$@\" 2>err; [ $? = 2 ] && grep -q -e \"$words\" err; }\n"
               "eval \"$SCRIPT\"");
    cr_expect(WIFEXITED(status) && WEXITSTATUS(status) == 0, "failed: %s", script);
}

Test(run, gives_the_program_absolute_paths_and_its_own_arguments) {
    expect_script("$g run --capture 'a b/c.grc' -- sh -c 'cd /; echo $0 >\"$GOLDRAST_CAPTURE\"' --frames && "
                  "grep -q -e --frames 'a b/c.grc'");
}

Test(run, a_program_that_fails_or_records_nothing_is_an_error) {
    expect_script("refused 'status 7' -- sh -c 'exit 7'");
    expect_script("refused 'cannot run' -- ./missing");
    expect_script("echo old >c.grc && refused 'wrote nothing' --capture c.grc -- true && grep -q old c.grc");
    expect_script("refused 'call Present' --frames out -- true");
}

Test(run, links_the_dll_beside_a_windows_program_while_it_runs) {
    expect_script(
        "mkdir app && pe app/a.exe 'd\\206' && pe our.dll 'd\\206' && "
        "printf '#!/bin/sh\\ncmp app/d3d9.dll our.dll && echo $1 $WINEDLLOVERRIDES >seen' >wine && chmod +x wine && "
        "WINE=./wine WINEDLLOVERRIDES=x=b $g run --dll our.dll -- app/a.exe && "
        "grep -q 'app/a.exe x=b;d3d9=n' seen && [ ! -L app/d3d9.dll ]");
}

Test(run, leaves_another_dll_alone_and_checks_bitness) {
    expect_script("pe a.exe 'd\\206' && pe our.dll 'd\\206' && echo theirs >d3d9.dll && "
                  "refused 'in the way' --dll our.dll -- a.exe && grep -q theirs d3d9.dll");
    expect_script("pe a.exe 'L\\001' && pe our.dll 'd\\206' && refused 'not a 32-bit' --dll our.dll -- a.exe");
}

Test(run, other_commands_never_record) {
    expect_script("echo old >c.grc && GOLDRAST_CAPTURE=c.grc $g cpu >out && grep -q old c.grc");
}
