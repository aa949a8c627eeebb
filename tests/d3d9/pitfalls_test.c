/* Rules that translations of Direct3D 9 often get wrong, where no other file has them. */
#include "assembler.h"
#include "canvas.h"

#include <fenv.h>
#include <string.h>

#if defined(__x86_64__) || defined(__i386__)
#include <xmmintrin.h>
#endif

TestSuite(pitfalls, .init = canvas_open, .fini = canvas_close);

static IDirect3DSurface9 *bind_target(DWORD index, D3DFORMAT format) {
    IDirect3DSurface9 *target;
    CANVAS(CreateRenderTarget, CANVAS_SIZE, CANVAS_SIZE, format, D3DMULTISAMPLE_NONE, 0, TRUE, &target, NULL);
    CANVAS(SetRenderTarget, index, target);
    return target;
}

static void read_and_release(IDirect3DSurface9 *target, void *bytes, size_t size) {
    D3DLOCKED_RECT locked;
    cr_assert(SUCCEEDED(IDirect3DSurface9_LockRect(target, &locked, NULL, D3DLOCK_READONLY)));
    memcpy(bytes, locked.pBits, size);
    IDirect3DSurface9_UnlockRect(target);
    IDirect3DSurface9_Release(target);
}

Test(pitfalls, an_alpha_reference_above_255_keeps_its_low_byte) {
    canvas_state(D3DRS_ALPHATESTENABLE, TRUE);
    canvas_state(D3DRS_ALPHAFUNC, D3DCMP_GREATER);
    canvas_state(D3DRS_ALPHAREF, 0x140);
    canvas_fill(0, 0x40ff0000);
    EXPECT_MIDDLE(CANVAS_CLEAR, 0);
    canvas_fill(0, 0x41ff0000);
    EXPECT_MIDDLE(0x41ff0000, 1);
}

Test(pitfalls, a_wider_target_tests_alpha_more_finely) {
    const D3DFORMAT formats[] = {D3DFMT_A8R8G8B8, D3DFMT_A2B10G10R10, D3DFMT_G16R16, D3DFMT_R32F};
    canvas_texture(0, D3DFMT_A32B32G32R32F, 1, 1, (float[]){1, 1, 1, 100.4f / 255}, sizeof(float[4]));
    canvas_state(D3DRS_ALPHATESTENABLE, TRUE);
    canvas_state(D3DRS_ALPHAFUNC, D3DCMP_GREATER);
    canvas_state(D3DRS_ALPHAREF, 100);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        IDirect3DSurface9 *target = bind_target(0, formats[i]);
        uint32_t pixel;
        canvas_fill(0, WHITE);
        read_and_release(target, &pixel, sizeof pixel);
        cr_expect_eq(pixel != 0, i > 0, "format %zu", i);
    }
}

/* A rounding mode and, where the processor has them, single precision and flushing to zero. */
typedef struct float_mode {
    int rounding;
    uint32_t flushing;
    uint16_t x87;
} float_mode;

#if defined(__x86_64__) || defined(__i386__)
enum { FLUSHING = 0x8040, X87_PRECISION = 0x300 };

static void enter_mode(int rounding, bool reduced) {
    uint16_t word;
    fesetround(rounding);
    _mm_setcsr(reduced ? _mm_getcsr() | FLUSHING : _mm_getcsr() & ~(unsigned)FLUSHING);
    __asm__ volatile("fnstcw %0" : "=m"(word));
    word = reduced ? word & ~X87_PRECISION : word | X87_PRECISION;
    __asm__ volatile("fldcw %0" : : "m"(word));
}

static float_mode current_mode(void) {
    uint16_t word;
    __asm__ volatile("fnstcw %0" : "=m"(word));
    return (float_mode){fegetround(), _mm_getcsr() & FLUSHING, word};
}
#elif defined(__aarch64__)
enum { FLUSHING = 1 << 24 };

static uint64_t control(void) {
    uint64_t word;
    __asm__ volatile("mrs %0, fpcr" : "=r"(word));
    return word;
}

static void enter_mode(int rounding, bool reduced) {
    fesetround(rounding);
    __asm__ volatile("msr fpcr, %0" : : "r"(reduced ? control() | FLUSHING : control() & ~(uint64_t)FLUSHING));
}

static float_mode current_mode(void) { return (float_mode){fegetround(), control() & FLUSHING, 0}; }
#else
static void enter_mode(int rounding, bool reduced) { (void)reduced, fesetround(rounding); }
static float_mode current_mode(void) { return (float_mode){.rounding = fegetround()}; }
#endif

/* The world matrix has a denormal that the view scales back up, so flushing would move the triangle. Its float
 * colours show each rounding. */
static void draw_in_mode(int rounding, bool reduced, float pixels[CANVAS_SIZE * CANVAS_SIZE][4]) {
    static const D3DMATRIX world = {.m = {{0x1p-127f}, {0, 0.9f}, {0, 0, 1}, {0, 0.01f, 0.3f, 1}}};
    static const D3DMATRIX view = {.m = {{0x1.1p126f}, {0, 1.1f}, {0, 0, 0.7f}, {0, 0, 0, 1}}};
    static const canvas_vertex corners[] = {{-1, -1, 0, RED}, {0.1f, 1, 0.2f, GREEN}, {1, -0.7f, 0.4f, BLUE}};
    canvas_close();
    enter_mode(rounding, reduced);
    float_mode before = current_mode();
    canvas_open();
    IDirect3DSurface9 *target = bind_target(0, D3DFMT_A32B32G32R32F);
    canvas_clear();
    canvas_transform(D3DTS_WORLD, world);
    canvas_transform(D3DTS_VIEW, view);
    canvas_state(D3DRS_FOGENABLE, TRUE);
    canvas_state(D3DRS_FOGTABLEMODE, D3DFOG_EXP2);
    canvas_state(D3DRS_FOGCOLOR, 0x123457);
    CANVAS(SetFVF, D3DFVF_XYZ | D3DFVF_DIFFUSE);
    CANVAS(DrawPrimitiveUP, D3DPT_TRIANGLELIST, 1, corners, sizeof *corners);
    read_and_release(target, pixels, sizeof *pixels * CANVAS_SIZE * CANVAS_SIZE);
    float_mode after = current_mode();
    enter_mode(FE_TONEAREST, false);
    cr_expect(after.rounding == before.rounding && after.flushing == before.flushing && after.x87 == before.x87);
}

Test(pitfalls, the_callers_floating_point_mode_changes_no_bit_and_is_kept) {
    static float expected[CANVAS_SIZE * CANVAS_SIZE][4], got[CANVAS_SIZE * CANVAS_SIZE][4];
    const int roundings[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    draw_in_mode(FE_TONEAREST, false, expected);
    cr_assert_gt(expected[CANVAS_MIDDLE * CANVAS_SIZE + CANVAS_MIDDLE][3], 0.99f);
    for (size_t i = 0; i < COUNT_OF(roundings); i++) {
        draw_in_mode(roundings[i], true, got);
        cr_expect_arr_eq(got, expected, sizeof got, "rounding %zu", i);
    }
}

Test(pitfalls, a_clear_fills_four_targets_and_fixed_function_writes_one) {
    IDirect3DSurface9 *targets[4];
    for (DWORD i = 0; i < 4; i++) targets[i] = bind_target(i, D3DFMT_A8R8G8B8);
    canvas_clear();
    canvas_fill(0, RED);
    for (DWORD i = 0; i < 4; i++) {
        D3DCOLOR pixel;
        read_and_release(targets[i], &pixel, sizeof pixel);
        cr_expect_eq(pixel, i ? CANVAS_CLEAR : RED);
    }
}

Test(pitfalls, a_volume_is_filtered_between_its_slices) {
    IDirect3DVolumeTexture9 *texture;
    D3DLOCKED_BOX locked;
    CANVAS(CreateVolumeTexture, 1, 1, 2, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, &texture, NULL);
    cr_assert(SUCCEEDED(IDirect3DVolumeTexture9_LockBox(texture, 0, &locked, NULL, 0)));
    memcpy(locked.pBits, &(D3DCOLOR){RED}, sizeof(D3DCOLOR));
    memcpy((uint8_t *)locked.pBits + locked.SlicePitch, &(D3DCOLOR){BLUE}, sizeof(D3DCOLOR));
    IDirect3DVolumeTexture9_UnlockBox(texture, 0);
    CANVAS(SetTexture, 0, (IDirect3DBaseTexture9 *)texture);
    IDirect3DVolumeTexture9_Release(texture);
    canvas_sampler(D3DSAMP_MAGFILTER, D3DTEXF_LINEAR);
    for (DWORD mode = D3DTADDRESS_WRAP; mode <= D3DTADDRESS_CLAMP; mode += 2) {
        canvas_sampler(D3DSAMP_ADDRESSW, mode);
        canvas_fill_with(D3DFVF_XYZ | D3DFVF_TEX1 | D3DFVF_TEXCOORDSIZE3(0), 0, (float[]){0, 0, 1.375f},
                         sizeof(float[3]));
        EXPECT_MIDDLE(mode == D3DTADDRESS_WRAP ? 0xffbf0040 : BLUE, mode);
    }
}

/* A pixel spans one texel of the first level across and eight down, and each level has its own grey. */
Test(pitfalls, anisotropy_takes_a_finer_level_by_its_ratio) {
    IDirect3DTexture9 *texture;
    CANVAS(CreateTexture, CANVAS_SIZE, CANVAS_SIZE, 0, 0, D3DFMT_L8, D3DPOOL_MANAGED, &texture, NULL);
    for (UINT level = 0; level < IDirect3DTexture9_GetLevelCount(texture); level++) {
        D3DLOCKED_RECT locked;
        cr_assert(SUCCEEDED(IDirect3DTexture9_LockRect(texture, level, &locked, NULL, 0)));
        memset(locked.pBits, (int)level * 0x20, (size_t)locked.Pitch * (CANVAS_SIZE >> level));
        IDirect3DTexture9_UnlockRect(texture, level);
    }
    CANVAS(SetTexture, 0, (IDirect3DBaseTexture9 *)texture);
    IDirect3DTexture9_Release(texture);
    canvas_stage(0, D3DTSS_TEXCOORDINDEX, D3DTSS_TCI_CAMERASPACEPOSITION);
    canvas_stage(0, D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_COUNT2);
    canvas_transform(D3DTS_TEXTURE0, (D3DMATRIX){.m = {{0.5f}, {0, 4}}});
    canvas_sampler(D3DSAMP_MIPFILTER, D3DTEXF_POINT);
    for (DWORD halvings = 0; halvings < 4; halvings++) {
        canvas_sampler(D3DSAMP_MAXANISOTROPY, 1u << halvings);
        canvas_sampler(D3DSAMP_MINFILTER, D3DTEXF_LINEAR);
        canvas_fill(0, WHITE);
        EXPECT_MIDDLE(0xff606060, halvings);
        canvas_sampler(D3DSAMP_MINFILTER, D3DTEXF_ANISOTROPIC);
        canvas_fill(0, WHITE);
        EXPECT_MIDDLE(0xff000000 + 0x202020 * (3 - halvings), halvings);
    }
}

/* 16 / 31 decodes to 0.229. */
Test(pitfalls, sixteen_bit_colour_is_decoded_from_srgb_but_never_encoded) {
    canvas_texture(0, D3DFMT_R5G6B5, 1, 1, &(uint16_t){16}, sizeof(uint16_t));
    canvas_sampler(D3DSAMP_SRGBTEXTURE, TRUE);
    canvas_fill(0, WHITE);
    EXPECT_MIDDLE(0xff00003b, 0);

    IDirect3DSurface9 *target = bind_target(0, D3DFMT_R5G6B5);
    uint16_t pixel;
    canvas_state(D3DRS_SRGBWRITEENABLE, TRUE);
    canvas_fill(0, WHITE);
    read_and_release(target, &pixel, sizeof pixel);
    cr_expect_eq(pixel, 7);
}

Test(pitfalls, four_targets_share_one_blend_and_have_their_own_write_masks) {
    static assembly code;
    IDirect3DPixelShader9 *shader;
    IDirect3DSurface9 *targets[4];
    cr_assert(assemble("ps_2_0\nmov oC0, c0\nmov oC1, c1\nmov oC2, c2\nmov oC3, c3", &code), "%s", code.error);
    CANVAS(CreatePixelShader, (const DWORD *)code.tokens, &shader);
    CANVAS(SetPixelShader, shader);
    IDirect3DPixelShader9_Release(shader);
    for (DWORD i = 0; i < 4; i++) {
        float level = (float)(i + 1) / 255;
        targets[i] = bind_target(i, D3DFMT_A8R8G8B8);
        CANVAS(SetPixelShaderConstantF, i, (float[]){level, level, level, level}, 1);
        canvas_state(i ? D3DRS_COLORWRITEENABLE1 + i - 1 : D3DRS_COLORWRITEENABLE, 1u << i);
    }
    canvas_clear();
    canvas_state(D3DRS_ALPHABLENDENABLE, TRUE);
    canvas_state(D3DRS_DESTBLEND, D3DBLEND_ONE);
    canvas_fill(0, WHITE);
    const D3DCOLOR added[] = {0x00010000, 0x00000200, 0x00000003, 0x04000000};
    for (DWORD i = 0; i < 4; i++) {
        D3DCOLOR pixel;
        read_and_release(targets[i], &pixel, sizeof pixel);
        cr_expect_eq(pixel, CANVAS_CLEAR + added[i], "target %u", (unsigned)i);
    }
}

Test(pitfalls, the_first_draw_from_a_buffer_sees_writes_beyond_the_lock) {
    const canvas_screen_vertex corners[] = {{-1, -1, 0, 1, RED}, {99, -1, 0, 1, RED}, {-1, 99, 0, 1, RED}};
    IDirect3DVertexBuffer9 *buffer;
    void *data;
    CANVAS(CreateVertexBuffer, sizeof corners, 0, 0, D3DPOOL_MANAGED, &buffer, NULL);
    cr_assert(SUCCEEDED(IDirect3DVertexBuffer9_Lock(buffer, 0, sizeof *corners, &data, 0)));
    memcpy(data, corners, sizeof corners);
    IDirect3DVertexBuffer9_Unlock(buffer);
    CANVAS(SetFVF, D3DFVF_XYZRHW | D3DFVF_DIFFUSE);
    CANVAS(SetStreamSource, 0, buffer, 0, sizeof *corners);
    IDirect3DVertexBuffer9_Release(buffer);
    CANVAS(DrawPrimitive, D3DPT_TRIANGLELIST, 0, 1);
    EXPECT_MIDDLE(RED, 0);
}
