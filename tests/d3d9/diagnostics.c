/* The text of traces, and that they change no pixel. */
#include "canvas.h"
#include "rig.h"

#include <goldrast/inspect.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char text[1 << 19];
static size_t length;

static void keep(void *user, const char *line) {
    cr_assert(user == text && length + strlen(line) + 2 < sizeof text);
    length += (size_t)sprintf(text + length, "%s\n", line);
}

static void trace(gr_d3d9_trace_desc desc) {
    desc.write = keep;
    desc.user = text;
    cr_assert_eq(gr_d3d9_set_device_trace(canvas, &desc, NULL), GR_OK);
    text[length = 0] = '\0';
}

/* Object numbers, times and hashes are not the subject: "#12" becomes "#N", "3.5 us" "T us", and a hash "H". */
static void expect_text(const char *expected) {
    char *out = text;
    for (const char *in = text; *in;) {
        size_t digits = strspn(in, "0123456789.");
        bool object = digits && in > text && out[-1] == '#';
        if (strspn(in, "0123456789abcdef") == 16) {
            in += 16;
            *out++ = 'H';
        } else if (object || (digits && strncmp(in + digits, " us", 3) == 0)) {
            in += digits;
            *out++ = object ? 'N' : 'T';
        } else {
            *out++ = *in++;
        }
    }
    *out = '\0';
    cr_expect(strcmp(text, expected) == 0, "got:\n%s\nexpected:\n%s", text, expected);
    text[length = 0] = '\0';
}

static void present(void) { CANVAS(Present, NULL, NULL, NULL, NULL); }
static void refuse(void) { cr_assert_eq(IDirect3DDevice9_BeginScene(canvas), D3DERR_INVALIDCALL); }

#define FILL_STATE                                                                                                     \
    "    DrawPrimitiveUP TRIANGLESTRIP\n"                                                                              \
    "    target 0: #N 32x32 A8R8G8B8\n"                                                                                \
    "    depth: #N 32x32 D24S8\n"                                                                                      \
    "    viewport: 32x32 at 0,0 z 0 to 1\n"                                                                            \
    "    vertices: FVF 0x42 POSITION0=FLOAT3@0+0 COLOR0=D3DCOLOR@0+12 stride 16\n"
#define HASHES "    capture hashes: vertex H pixel H\n"
#define FIRST_STAGE "    stage 0: COLOROP=MODULATE COLORARG1=TEXTURE COLORARG2=CURRENT ALPHAOP=SELECTARG1\n"

Test(diagnostics, draws_samplers_and_frames, .init = canvas_open, .fini = canvas_close) {
    trace((gr_d3d9_trace_desc){.topics = GR_D3D9_TRACE_DRAWS | GR_D3D9_TRACE_SAMPLERS});
    for (int i = 0; i < 2; i++) {
        canvas_fill(0.5f, RED);
        canvas_state(D3DRS_SRCBLEND, D3DBLEND_SRCALPHA);
        canvas_float_state(D3DRS_FOGEND, 0.1f);
        canvas_fill(0.5f, RED);
        canvas_state(D3DRS_SRCBLEND, D3DBLEND_ONE);
        canvas_float_state(D3DRS_FOGEND, 1);
    }
    present();
    expect_text("frame 0: 4 draws, 8 primitives, 2 groups\n"
                "  group 0: 2 draws from draw 0, 4 primitives\n" FILL_STATE FIRST_STAGE
                "    render: ZENABLE=TRUE CULLMODE=NONE LIGHTING=FALSE\n" HASHES
                "  group 1: 2 draws from draw 1, 4 primitives\n" FILL_STATE FIRST_STAGE
                "    render: ZENABLE=TRUE SRCBLEND=SRCALPHA CULLMODE=NONE FOGEND=0.1 LIGHTING=FALSE\n" HASHES);

    canvas_texture(0, D3DFMT_A8R8G8B8, 1, 1, &(D3DCOLOR){GREEN}, 4);
    canvas_texture(1, D3DFMT_A8R8G8B8, 1, 1, &(D3DCOLOR){GREEN}, 4); /* of a disabled stage */
    canvas_sampler(D3DSAMP_MINFILTER, D3DTEXF_LINEAR);
    canvas_sampler(D3DSAMP_MAXMIPLEVEL, 2);
    canvas_stage(0, D3DTSS_COLORARG2, D3DTA_TFACTOR | D3DTA_COMPLEMENT);
    canvas_fill(0.5f, RED);
    canvas_fill(0.5f, BLUE);
    cr_expect_eq(gr_d3d9_report_trace(canvas, NULL), GR_OK);
#define SAMPLER " ADDRESSU=WRAP ADDRESSV=WRAP MAGFILTER=POINT MINFILTER=LINEAR MIPFILTER=NONE MAXMIPLEVEL=2\n"
    expect_text("frame 1 draw 0: new state on sampler 0:" SAMPLER "frame 1 so far: 2 draws, 4 primitives, 1 group\n"
                "  group 0: 2 draws from draw 0, 4 primitives\n" FILL_STATE
                "    stage 0: COLOROP=MODULATE COLORARG1=TEXTURE COLORARG2=TFACTOR|COMPLEMENT ALPHAOP=SELECTARG1\n"
                "    sampler 0: texture #N 1x1 A8R8G8B8 levels 1" SAMPLER
                "    render: ZENABLE=TRUE CULLMODE=NONE LIGHTING=FALSE\n" HASHES);

    /* mov oC0, c0. The hash is the XXH64 of these bytes. */
    static const DWORD code[] = {0xffff0200, 0x02000001, 0x800f0800, 0xa0e40000, 0x0000ffff};
    IDirect3DPixelShader9 *shader;
    CANVAS(CreatePixelShader, code, &shader);
    CANVAS(SetPixelShader, shader);
    rig_release(shader);
    trace((gr_d3d9_trace_desc){.topics = GR_D3D9_TRACE_DRAWS});
    gr_scope_begin(gr_d3d9_device_context(canvas), "jet");
    canvas_fill(0.5f, RED);
    gr_scope_end(gr_d3d9_device_context(canvas));
    cr_expect(FAILED(IDirect3DDevice9_DrawPrimitive(canvas, 9, 0, 1)));
    present();
    cr_expect(strstr(text, "\n    refused DrawPrimitive 9\n") && !strstr(text, "sampler"), "%s", text);
    cr_expect(strstr(text, "\n    scope: jet\n"), "%s", text);
    cr_expect(strstr(text, " ps_2_0 bytecode 9f28bc986448e820\n"), "%s", text);

    trace((gr_d3d9_trace_desc){.topics = GR_D3D9_TRACE_DRAWS, .first_frame = 3, .frame_count = 6, .interval = 3});
    for (int i = 0; i < 12; i++) present();
    expect_text("frame 3: 0 draws, 0 primitives, 0 groups\nframe 6: 0 draws, 0 primitives, 0 groups\n");
}

Test(diagnostics, refusals_and_blocks, .init = canvas_open, .fini = canvas_close) {
    trace((gr_d3d9_trace_desc){.topics = GR_D3D9_TRACE_REFUSALS, .first_frame = 1000});
    for (int i = 0; i < 130; i++) {
        if (i < 70) refuse();
        if (i == 2 || i == 4) cr_assert(FAILED(IDirect3DDevice9_GetViewport(canvas, NULL)));
        present();
    }
    cr_expect_eq(gr_d3d9_report_trace(canvas, NULL), GR_OK); /* it has nothing new */
    expect_text("frame 0: refused BeginScene: a scene has already begun\n"
                "frame 2: refused GetViewport: the pointer to the result is NULL\n"
                "tally: 66 refusals\n"
                "  64 x BeginScene: a scene has already begun\n"
                "  2 x GetViewport: the pointer to the result is NULL\n"
                "tally: 72 refusals\n"
                "  70 x BeginScene: a scene has already begun\n"
                "  2 x GetViewport: the pointer to the result is NULL\n");

    trace((gr_d3d9_trace_desc){.topics = GR_D3D9_TRACE_BLOCKS});
    IDirect3DStateBlock9 *block, *all;
    CANVAS(CreateStateBlock, D3DSBT_ALL, &all);
    OK(BeginStateBlock, canvas);
    canvas_state(D3DRS_ZFUNC, D3DCMP_GREATER);
    canvas_state(D3DRS_LIGHTING, FALSE);
    canvas_stage(2, D3DTSS_COLOROP, D3DTOP_ADD);
    CANVAS(SetSamplerState, D3DVERTEXTEXTURESAMPLER1, D3DSAMP_ADDRESSU, D3DTADDRESS_CLAMP);
    CANVAS(SetVertexShaderConstantF, 4, (float[16]){[4] = 1, [8] = 1}, 4);
    CANVAS(SetTexture, 1, NULL);
    CANVAS(EndStateBlock, &block);
    OK(Apply, block);
    canvas_state(D3DRS_ZFUNC, D3DCMP_NEVER);
    OK(Capture, block);
    OK(Apply, all);
    rig_release(block);
    rig_release(all);
    expect_text("frame 130 before draw 0: block #N CreateStateBlock ALL\n"
                "frame 130 before draw 0: block #N EndStateBlock\n"
                "  render: ZFUNC=GREATER\n  render: LIGHTING=FALSE\n  stage 2: COLOROP=ADD\n"
                "  vertex sampler 1: ADDRESSU=CLAMP\n  vertex shader constant F 4-7\n  sampler 1: texture NULL\n"
                "frame 130 before draw 0: block #N Apply\n"
                "  render: ZFUNC=GREATER\n  stage 2: COLOROP=ADD\n"
                "  vertex sampler 1: ADDRESSU=CLAMP\n  vertex shader constant F 5-6\n"
                "frame 130 before draw 0: block #N Capture\n"
                "  render: ZFUNC=NEVER\n"
                "frame 130 before draw 0: block #N Apply\n"
                "  render: ZFUNC=LESSEQUAL\n  stage 2: COLOROP=DISABLE\n"
                "  vertex sampler 1: ADDRESSU=WRAP\n  vertex shader constant F 5-6\n");

    trace((gr_d3d9_trace_desc){.topics = GR_D3D9_TRACE_REFUSALS});
    for (UINT i = 0; i < 4100; i++) IDirect3DDevice9_CreateStateBlock(canvas, 10 + i, &block);
    text[length = 0] = '\0';
    cr_expect_eq(gr_d3d9_set_device_trace(canvas, NULL, NULL), GR_OK);
    cr_expect(strstr(text, "tally: 4100 refusals\n") && strstr(text, "\n  4 x others, "));
}

Test(diagnostics, times_keep_painters_order, .init = canvas_open, .fini = canvas_close) {
    trace((gr_d3d9_trace_desc){.topics = GR_D3D9_TRACE_TIMES});
    canvas_state(D3DRS_ZENABLE, D3DZB_FALSE);
    canvas_fill(0.5f, BLUE);
    gr_d3d9_set_options(canvas, &(gr_d3d9_options){.painter_order = true});
    gr_d3d9_set_sort_depth(canvas, &(float){1});
    canvas_fill(0.5f, GREEN);
    gr_d3d9_set_options(canvas, &(gr_d3d9_options){0});
    CANVAS(DrawPrimitive, D3DPT_LINELIST, 0, 0); /* which does not end the run */
    gr_d3d9_set_options(canvas, &(gr_d3d9_options){.painter_order = true});
    gr_d3d9_set_sort_depth(canvas, &(float){2});
    canvas_fill(0.5f, RED);
    EXPECT_MIDDLE(GREEN, 0);
    present();
    gr_d3d9_set_options(canvas, &(gr_d3d9_options){0});
    canvas_fill(0.5f, BLUE);
    expect_text("frame 0 draw 0: DrawPrimitiveUP TRIANGLESTRIP, 2 primitives, T us\n"
                "frame 0 draw 1: DrawPrimitiveUP TRIANGLESTRIP, 2 primitives, T us to submit\n"
                "frame 0 draw 2: DrawPrimitive LINELIST, 0 primitives, T us to submit\n"
                "frame 0 draw 3: DrawPrimitiveUP TRIANGLESTRIP, 2 primitives, T us to submit\n"
                "frame 1 draw 0: DrawPrimitiveUP TRIANGLESTRIP, 2 primitives, T us\n");
}

static void set_environment(const char *topics, const char *frames, const char *path) {
    setenv("GOLDRAST_D3D9_TRACE", topics, 1);
    setenv("GOLDRAST_D3D9_TRACE_FRAMES", frames, 1);
    setenv("GOLDRAST_D3D9_TRACE_FILE", path, 1);
}

static HRESULT create_device(IDirect3D9 *direct3d, UINT adapter) {
    D3DPRESENT_PARAMETERS parameters = rig_parameters();
    return IDirect3D9_CreateDevice(direct3d, adapter, D3DDEVTYPE_HAL, NULL, D3DCREATE_HARDWARE_VERTEXPROCESSING,
                                   &parameters, &canvas);
}

Test(diagnostics, bad_settings_are_named) {
    static const char *const cases[][4] = {
        {"draw", "", "-", "GOLDRAST_D3D9_TRACE is \"draw\""},
        {"draws,", "", "-", "GOLDRAST_D3D9_TRACE is \"draws,\""},
        {"all", "", "", "needs GOLDRAST_D3D9_TRACE_FILE"},
        {"all", "", "/", "GOLDRAST_D3D9_TRACE_FILE is \"/\""},
        {"all", "5-2", "-", "GOLDRAST_D3D9_TRACE_FRAMES is \"5-2\""},
        {"all", "1-/0", "-", "GOLDRAST_D3D9_TRACE_FRAMES is \"1-/0\""},
        {"all", "1x", "-", "GOLDRAST_D3D9_TRACE_FRAMES is \"1x\""},
        {"all", "99999999999", "-", "GOLDRAST_D3D9_TRACE_FRAMES is \"99999999999\""},
    };
    IDirect3D9 *direct3d = NULL;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        if (direct3d) rig_release(direct3d);
        set_environment(cases[i][0], cases[i][1], cases[i][2]);
        direct3d = Direct3DCreate9(D3D_SDK_VERSION);
        cr_expect(FAILED(create_device(direct3d, 0)), "case %zu", i);
        cr_expect(strstr(gr_d3d9_message(direct3d), cases[i][3]), "%s", gr_d3d9_message(direct3d));
    }
    gr_error error;
    gr_d3d9_trace_desc desc = {.topics = 64, .user = text};
    cr_expect(gr_d3d9_set_trace(direct3d, &desc, &error) == GR_ERR_INVALID && strstr(error.message, "topics is 0x40"));
    desc.topics = GR_D3D9_TRACE_ALL;
    cr_expect(gr_d3d9_set_trace(direct3d, &desc, &error) == GR_ERR_INVALID && strstr(error.message, "path and write"));

    desc.write = keep; /* a good trace takes the place of the environment's, and devices inherit it */
    cr_assert_eq(gr_d3d9_set_trace(direct3d, &desc, &error), GR_OK);
    cr_expect(FAILED(create_device(direct3d, 1)));
    cr_assert_eq(create_device(direct3d, 0), D3D_OK);
    present();
    rig_release(canvas);
    rig_release(direct3d);
    expect_text("refused CreateDevice: adapter is 1; there is only adapter 0\n"
                "frame 0: 0 draws, 0 primitives, 0 groups\n"
                "tally: 1 refusal\n  1 x CreateDevice: adapter is 1; there is only adapter 0\n");
}

static void run_and_exit(const char *frame_limit, int frames) {
    char path[] = "/tmp/goldrast-trace-XXXXXX";
    int file = mkstemp(path);
    cr_assert(file >= 0);
    set_environment("refusals,draws", "1-/2", path);
    setenv("GOLDRAST_THREADS", "1", 1);
    setenv("GOLDRAST_FRAME_LIMIT", frame_limit, 1);
    pid_t child = fork();
    if (child == 0) {
        if (FAILED(create_device(Direct3DCreate9(D3D_SDK_VERSION), 0))) _exit(1);
        for (int i = 0; i < frames; i++) {
            IDirect3DDevice9_EndScene(canvas);
            IDirect3DDevice9_Present(canvas, NULL, NULL, NULL, NULL);
        }
        exit(0);
    }
    cr_assert_eq(waitpid(child, NULL, 0), child);
    memset(text, 0, sizeof text);
    cr_expect(read(file, text, sizeof text - 1) > 0);
    close(file);
    unlink(path);
    expect_text("frame 0: refused EndScene: no scene has begun\n"
                "frame 1: 0 draws, 0 primitives, 0 groups\n"
                "frame 3: 0 draws, 0 primitives, 0 groups\n"
                "tally: 5 refusals\n  5 x EndScene: no scene has begun\n");
}

Test(diagnostics, a_program_that_never_releases_gets_its_tally) {
    run_and_exit("", 5);
    run_and_exit("5", 9);
}
