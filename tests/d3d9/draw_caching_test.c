/* A draw redoes only what changed since the last one. These check that nothing is missed. */
#include "canvas.h"

TestSuite(draw_caching, .init = canvas_open, .fini = canvas_close);

/* States under which most others make a difference. */
static void set_busy_state(void) {
    static const DWORD states[][2] = {
        {D3DRS_LIGHTING, TRUE},
        {D3DRS_SPECULARENABLE, TRUE},
        {D3DRS_AMBIENT, 0x302010},
        {D3DRS_FOGENABLE, TRUE},
        {D3DRS_FOGVERTEXMODE, D3DFOG_EXP},
        {D3DRS_FOGCOLOR, 0x4080c0},
        {D3DRS_ALPHABLENDENABLE, TRUE},
        {D3DRS_SEPARATEALPHABLENDENABLE, TRUE},
        {D3DRS_SRCBLEND, D3DBLEND_BLENDFACTOR},
        {D3DRS_ALPHATESTENABLE, TRUE},
        {D3DRS_ALPHAFUNC, D3DCMP_GREATER},
        {D3DRS_ALPHAREF, 60},
        {D3DRS_STENCILENABLE, TRUE},
        {D3DRS_STENCILFUNC, D3DCMP_EQUAL},
        {D3DRS_STENCILPASS, D3DSTENCILOP_INCR},
        {D3DRS_TWOSIDEDSTENCILMODE, TRUE},
        {D3DRS_CLIPPLANEENABLE, 1},
    };
    for (size_t i = 0; i < COUNT_OF(states); i++) canvas_state(states[i][0], states[i][1]);
    const D3DLIGHT9 light = {D3DLIGHT_POINT,         {1, 1, 1, 1}, {1, 1, 1, 1},
                             .Position = {1, 0, -2}, .Range = 9,   .Attenuation0 = 1};
    const D3DMATERIAL9 material = {{0.5f, 0.5f, 0.5f, 1}, {1, 1, 1, 1}, {0.5f, 0.5f, 0.5f, 1}, .Power = 2};
    const float plane[4] = {1, 0, 0, 0.6f};
    const RECT scissor = {8, 8, 24, 24};
    CANVAS(SetLight, 0, &light);
    CANVAS(LightEnable, 0, TRUE);
    CANVAS(SetMaterial, &material);
    CANVAS(SetClipPlane, 0, plane);
    CANVAS(SetScissorRect, &scissor);
    canvas_texture(0, D3DFMT_A8R8G8B8, 2, 2, (D3DCOLOR[]){0xffc08040, 0xe04080c0, 0x308040c0, WHITE}, sizeof(D3DCOLOR));
    canvas_stage(0, D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_COUNT2);
    canvas_stage(1, D3DTSS_COLOROP, D3DTOP_LERP);
    canvas_stage(1, D3DTSS_COLORARG0, D3DTA_TFACTOR);
    canvas_stage(1, D3DTSS_COLORARG1, D3DTA_CURRENT);
    canvas_stage(1, D3DTSS_COLORARG2, D3DTA_CONSTANT);
    canvas_state(D3DRS_TEXTUREFACTOR, 0xc0c0c0c0);
}

/* As a strip, these are overlapping triangles of both windings. */
static void draw(D3DPRIMITIVETYPE type) {
    static const struct {
        float position[3], weight, normal[3];
        D3DCOLOR diffuse, specular;
        float u, v;
    } vertices[] = {
        {{-0.9f, -0.9f, 0.2f}, 0.5f, {0, 0, -0.8f}, 0xffc04020, 0x80404040, -0.2f, 0},
        {{-0.8f, 0.9f, 0.4f}, 0.5f, {0.3f, 0, -0.7f}, 0xc020c040, 0xff102030, 0.1f, 1.2f},
        {{0.9f, -0.7f, 0.6f}, 0.5f, {0, 0.3f, -0.7f}, 0xff4020c0, 0x20302010, 1.3f, 0.1f},
        {{-0.3f, -0.8f, 0.1f}, 0.5f, {0.2f, 0.2f, -0.6f}, 0xffffffff, 0xc0808080, 0.8f, 0.9f},
    };
    CANVAS(SetFVF, D3DFVF_XYZB1 | D3DFVF_NORMAL | D3DFVF_DIFFUSE | D3DFVF_SPECULAR | D3DFVF_TEX1);
    CANVAS(DrawPrimitiveUP, type, type == D3DPT_TRIANGLESTRIP ? 2 : 3, vertices, sizeof *vertices);
}

/* Changes are numbered: first the render states, and then these. */
enum { STAGE = 210, SAMPLER = STAGE + 2 * 33, TRANSFORM = SAMPLER + 14, OTHER = TRANSFORM + 4, CHANGES = OTHER + 5 };

/* Some of the numbers name no state, and the device may refuse those. */
static void change(int which, DWORD value) {
    static const D3DTRANSFORMSTATETYPE transforms[] = {D3DTS_WORLD, D3DTS_VIEW, D3DTS_PROJECTION, D3DTS_TEXTURE0};
    const D3DVIEWPORT9 viewport = {2, 3, 20, 25, 0, 1};
    const D3DMATERIAL9 material = {.Emissive.r = 0.3f};
    const D3DLIGHT9 light = {D3DLIGHT_DIRECTIONAL, {0, 1, 0, 1}, .Direction = {0, 0, 1}};
    const float plane[4] = {0, 1, 0, 0};
    if (which < STAGE)
        (void)IDirect3DDevice9_SetRenderState(canvas, which, value);
    else if (which < SAMPLER)
        (void)IDirect3DDevice9_SetTextureStageState(canvas, (which - STAGE) / 33, (which - STAGE) % 33, value);
    else if (which < TRANSFORM)
        (void)IDirect3DDevice9_SetSamplerState(canvas, 0, which - SAMPLER, value);
    else if (which < OTHER)
        canvas_transform(transforms[which - TRANSFORM], canvas_translation(0.25f, 0.125f, 0.25f));
    if (which == OTHER) CANVAS(SetViewport, &viewport);
    if (which == OTHER + 1) CANVAS(SetMaterial, &material);
    if (which == OTHER + 2) CANVAS(SetLight, 0, &light);
    if (which == OTHER + 3) CANVAS(SetClipPlane, 0, plane);
    if (which == OTHER + 4) CANVAS(SetTexture, 0, NULL);
}

static uint32_t picture(D3DPRIMITIVETYPE type, bool draw_first, int which, DWORD value) {
    canvas_close();
    canvas_open();
    set_busy_state();
    if (draw_first) draw(type);
    canvas_clear();
    if (which >= 0) change(which, value);
    draw(type);
    return canvas_checksum();
}

Test(draw_caching, a_change_after_a_draw_acts_as_it_does_before_any) {
    static const struct {
        D3DPRIMITIVETYPE type;
        DWORD value;
    } rounds[] = {{D3DPT_TRIANGLESTRIP, 0}, {D3DPT_TRIANGLESTRIP, 3}, {D3DPT_POINTLIST, 0x40400001}};
    int effective = 0;
    for (size_t i = 0; i < COUNT_OF(rounds); i++) {
        uint32_t unchanged = picture(rounds[i].type, false, -1, 0);
        for (int which = 0; which < CHANGES; which++) {
            uint32_t fresh = picture(rounds[i].type, false, which, rounds[i].value);
            if (fresh == unchanged) continue;
            effective++;
            cr_expect_eq(picture(rounds[i].type, true, which, rounds[i].value), fresh, "round %zu, change %d", i,
                         which);
        }
    }
    cr_expect_geq(effective, 100, "only %d changes did anything", effective);
}

Test(draw_caching, drawing_goes_on_when_the_shader_cache_is_full) {
    for (DWORD stage = 0; stage < 8; stage++) {
        canvas_stage(stage, D3DTSS_COLOROP, D3DTOP_SELECTARG1);
        canvas_stage(stage, D3DTSS_COLORARG1, D3DTA_DIFFUSE);
    }
    for (DWORD n = 0; n < 4500; n++) {
        for (DWORD stage = 0; stage < 7; stage++) /* each is another key, though the last stage alone shows */
            canvas_stage(stage, D3DTSS_COLORARG1, (n >> 2 * stage & 3) << 4);
        DWORD x = n % CANVAS_SIZE, y = n / 160;
        const canvas_screen_vertex point = {(float)x, (float)y, 0, 1, RED};
        canvas_draw(D3DPT_POINTLIST, 1, &point);
    }
    cr_expect_eq(canvas_count(RED), 28 * CANVAS_SIZE + 20);
}
