/* Runs the commands on a copy of the sample shapes, in s/. */
#include "sandbox.h"

#include <criterion/criterion.h>
#include <goldrast/compare.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void enter(void) {
    sandbox_enter();
    expect("cp -R \"$TOP/tests/sh/samples\" s && chmod -R u+w s", 0, "");
}

TestSuite(sh, .init = enter, .fini = sandbox_leave);

typedef struct row {
    const char *line;
    int status;
    const char *text;
} row;

#define EXPECT_ALL(rows)                                                                                               \
    for (size_t i = 0; i < sizeof(rows) / sizeof *(rows); i++) expect((rows)[i].line, (rows)[i].status, (rows)[i].text)

/* Both renderings succeed without a warning, and give one hash; or two. */
#define BOTH(a, b) "a=$(\"$G\" render " a " 2>&1) && b=$(\"$G\" render " b " 2>&1) && echo \"$a $b\" && test ${#a} = 32"
#define SAME(a, b)                                                                                                     \
    { BOTH(a, b) " && test \"$a\" = \"$b\"", 0, "" }
#define OTHER(a, b)                                                                                                    \
    { BOTH(a, b) " && test \"$a\" != \"$b\"", 0, "" }
#define JET "s/files/JET.SH --size 64 "

Test(sh, faces_equal_the_model_in_every_case) {
    expect("sed 1d s/cases.tsv | cut -f1-3 | while read -r name file state; do"
           "  options=; for s in $state; do case $s in -|lod=*) ;; *) options=\"$options --set $s\";; esac; done;"
           "  \"$G\" sh faces s/files/$file $options | cmp - s/model/$name.tsv >&2 && echo $name;"
           "done | grep -c .",
           0, "24\n");
    static const row rows[] = {
        {"test \"$(\"$G\" sh faces truck --lib s/DCL.LIB --eye -457,283,-389 | sed '1d; s/^0*//' | cut -f1 | xargs)\" ="
         " \"$(grep '^TRUCK.default.-457,283,-389' s/model/order.tsv | cut -f3)\"",
         0, ""},
        {"\"$G\" sh disasm s/files/JET.SH | grep Down", 0, "_PLgearDown"},
        {"\"$G\" info s/files/HOUSE.SH", 0, "input=pixels changes_below=12,40"},
        {"\"$G\" info mill --game s --json", 0, "{\"input\": \"frame\", \"frame_counts\": [3, 4]}"},
        {"\"$G\" info s/files/jet.sh", 0, "input=\"_PLgearPos\""},
        {"\"$G\" sh faces s/files/JET.SH --set gear=1", 2,
         "no input \"gear\"; use frame, detail, destroyed, pixels, _PL"},
        {"\"$G\" sh faces s/files/JET.SH --set frame=one", 2, "\"frame=one\" is not NAME=VALUE"},
        {"\"$G\" sh faces s/files/JET.SH --eye 1,2", 2, "--eye is \"1,2\""},
        {"\"$G\" sh draw s/files/JET.SH", 2, "disasm or faces"},
    };
    EXPECT_ALL(rows);
}

/* The shape spans most of the width or height, about the middle, and touches no edge. */
static void expect_framed(const char *name, const char *options) {
    char line[256];
    snprintf(line, sizeof line, "\"$G\" render s/files/%s.SH %s --background 255 -o f.png", name, options);
    expect(line, 0, "");
    gr_image image;
    cr_assert_eq(gr_image_read("f.png", &image, NULL), GR_OK);
    int width = (int)image.width, height = (int)image.height, left = width, right = -1, top = height, bottom = -1;
    for (int i = 0; i < width * height; i++) {
        if (memcmp((char *)image.pixels + 4 * i, "\xff\x00\xff", 3) == 0) continue;
        if (i % width < left) left = i % width;
        if (i % width > right) right = i % width;
        if (bottom < 0) top = i / width;
        bottom = i / width;
    }
    gr_image_free(&image);
    cr_expect(left > 0 && top > 0 && right < width - 1 && bottom < height - 1, "%s is cut off", line);
    cr_expect(right - left > width * 8 / 10 || bottom - top > height * 8 / 10, "%s is small", line);
    cr_expect(abs(left + right - width) < width / 8 && abs(top + bottom - height) < height / 8, "%s is aside", line);
}

Test(sh, render_finds_and_frames_a_shape) {
    static const char *const names[] = {"CRATE", "HOUSE", "JET", "MILL", "RADAR", "TABLE", "TOWER", "TRUCK"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) expect_framed(names[i], "--size 160x120");
    expect_framed("JET", "--size 60x200 --view -100,-50 --roll 30 --fov 70");
    static const row rows[] = {
        SAME(JET, "jEt --game s --size 64"),
        SAME(JET, "jet.sh --lib s/DCL.LIB --size 64x64"),
        {"cp s/files/JET.SH 's/\xc3\xa9 j.sh'", 0, ""},
        SAME(JET, "'s/\xc3\xa9 j.sh' --size 64"),
        SAME(JET "--view 130,25 --light 0,-1,0 --turntable 4 --frame 0",
             JET "--view -230,25 --light 0,-2,0 --turntable 4 --frame 0"),
        OTHER(JET, JET "--set plgeardown=1"),
        OTHER(JET, JET "--light none"),
        OTHER(JET, JET "--zoom 2"),
        OTHER(JET "--eye 300,100,0", JET "--eye 300,100,0 --target 0,0,40"),
        {"\"$G\" render " JET "--turntable 3 -o t.png | cut -c1-32 | sort -u | grep -c . && ls t-000002.png", 0, "3\n"},
        {"GOLDRAST_CAPTURE=j.grc \"$G\" render " JET "&& GOLDRAST_CAPTURE=l.grc \"$G\" render s/DCL.LIB --size 40", 0,
         ""},
        SAME(JET, "j.grc"),
        SAME("s/RAW.LIB --size 40", "l.grc"),
        {"cp j.grc k.grc && GOLDRAST_CAPTURE=j.grc \"$G\" render j.grc && cmp j.grc k.grc", 0, ""},
        {"cp s/files/JET.SH . && \"$G\" render JET.SH --size 64 2>&1 >/dev/null", 0, "warning: JET.SH: "},
        SAME(JET, "JET.SH --size 64 --game s/files --palette s/files/PALETTE.PAL"),
        {"\"$G\" render f16 --game s", 2, "no f16.SH"},
        {"\"$G\" render " JET "--set gear=1", 2, "_PLgearDown"},
        {"\"$G\" render " JET "--sort depth", 2, "--sort is \"depth\"; use distance or centroid"},
        {"\"$G\" render " JET "--frame 2", 2, "--set frame=2"},
        {"\"$G\" render j.grc --size 64", 2, "is not a shape"},
    };
    EXPECT_ALL(rows);
}

Test(sh, a_bad_shape_or_a_script_does_not_stop_the_others) {
    static const row rows[] = {
        {"printf '#!/bin/sh\\n' >s/files/run.sh && echo ls >s/files/plain.sh", 0, ""},
        {"\"$G\" render s/files/run.sh", 2, "run.sh: this is a shell script"},
        {"\"$G\" info s/files/plain.sh", 2, "plain.sh: this is a shell script"},
        {"\"$G\" bless s/files", 0, "8 changed"},
        {"\"$G\" render s/files --size 40", 0, ""},
        {"head -c 700 s/files/JET.SH >s/files/BAD.SH && \"$G\" check s/files", 2, "8 passed, 1 in error"},
        {"\"$G\" render s/files --size 40 -o sheet.png", 2, "BAD.SH: "},
        {"\"$G\" render s/files --size 40 --json && exit 9; ls sheet.png", 0, "\"failed_shapes\": 1"},
    };
    EXPECT_ALL(rows);
}

#define SCENE(text) "printf '" text "' >x.shscene && \"$G\" render x.shscene"
#define HEAD "goldrast scene 1\\nlib s/RAW.LIB\\n"

Test(sh, scenes_read_alike_however_they_are_typed) {
    static const row rows[] = {
        {"mkdir in && cp -R s/files 'in/.\xc3\xa9 #1' && printf 'goldrast scene 1\\nlib ../s/RAW.LIB\\nsize 64\\n"
         "object JET at=1,2,3 pixels=99 _PLgearDown=1\\nobject CRATE at=0,0,90 angles=10,0,0\\n' >in/a.shscene",
         0, ""},
        {"printf '\\357\\273\\277Goldrast  scene\\t1\\r\\n\\r\\n# note\\r\\n\\tSIZE\\t64x64 # note\\r\\n"
         "object \".\xc3\xa9 #1\\\\jet.sh\"\\tat = 1, 2.0, 3  Pixels=0x63 plgeardown=1 \\r\\n"
         "object crate at=0,0,90 angles=370,0,0' >in/b.shscene",
         0, ""},
        SAME("in/a.shscene", "in/b.shscene"),
        OTHER("in/a.shscene", "in/a.shscene --set pixels=1"),
        {"\"$G\" bless in && \"$G\" check in", 0, "2 passed"},
        {"echo 'view 0,0' >>in/a.shscene; \"$G\" check in", 1, "differs  a: "},
        {SCENE("object JET\\n"), 2, "x.shscene:1: not a scene"},
        {SCENE("\\ngoldrast scene 2\\n"), 2, "x.shscene:2: version: it is \"2\""},
        {SCENE("\\377\\376g\\0"), 2, "x.shscene:1: not text: there is a zero byte; save it as UTF-8"},
        {SCENE(HEAD), 2, "has no object"},
        {SCENE(HEAD "camera 1\\n"), 2, "x.shscene:3: camera: no such statement"},
        {SCENE(HEAD "\\r\\nfov 0\\n"), 2, "x.shscene:4: fov: \"0\" does not fit"},
        {SCENE(HEAD "object JET at=1,5,2,3\\n"), 2, "x.shscene:3: at: \"1,5,2,3\""},
        {SCENE(HEAD "object JET at=nan,0,0\\n"), 2, "x.shscene:3: at: "},
        {SCENE(HEAD "object JET frame=\\n"), 2, "x.shscene:3: frame: "},
        {SCENE(HEAD "object JET\\nobject F16\\n"), 2, "x.shscene:4: F16: "},
        {SCENE(HEAD "object CRATE gear=1\\n"), 2, "x.shscene:3: CRATE.SH: it has no input \"gear\""},
        {SCENE(HEAD "target 0,1,0\\nobject CRATE\\n"), 2, "needs an eye"},
    };
    EXPECT_ALL(rows);
}
