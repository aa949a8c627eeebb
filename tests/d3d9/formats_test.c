/* The answers of CheckDeviceFormat are true, and the formats mean what Direct3D says. */
#include "assembler.h"
#include "rig.h"

static void open_without_depth_test(void) {
    rig_open();
    OK(SetRenderState, rig, D3DRS_ZENABLE, FALSE);
}

TestSuite(formats, .init = open_without_depth_test, .fini = rig_close);

#define CODE(text) ((D3DFORMAT)MAKEFOURCC((text)[0], (text)[1], (text)[2], (text)[3]))

static bool claims(D3DFORMAT format, D3DRESOURCETYPE type, DWORD usage) {
    return SUCCEEDED(CALL(CheckDeviceFormat, rig_direct3d, 0, D3DDEVTYPE_HAL, D3DFMT_X8R8G8B8, usage, type, format));
}

/* NULL if it is refused. */
static void *create(D3DFORMAT format, D3DRESOURCETYPE type, DWORD usage, D3DPOOL pool) {
    void *made = NULL, *out = (void *)&made;
    if (type == D3DRTYPE_TEXTURE)
        CALL(CreateTexture, rig, 16, 16, 0, usage, format, pool, out, NULL);
    else if (type == D3DRTYPE_CUBETEXTURE)
        CALL(CreateCubeTexture, rig, 16, 0, usage, format, pool, out, NULL);
    else if (type == D3DRTYPE_VOLUMETEXTURE)
        CALL(CreateVolumeTexture, rig, 16, 16, 2, 0, usage, format, pool, out, NULL);
    else if (usage == D3DUSAGE_RENDERTARGET)
        CALL(CreateRenderTarget, rig, 16, 16, format, D3DMULTISAMPLE_NONE, 0, FALSE, out, NULL);
    else if (usage == D3DUSAGE_DEPTHSTENCIL)
        CALL(CreateDepthStencilSurface, rig, 16, 16, format, D3DMULTISAMPLE_NONE, 0, FALSE, out, NULL);
    else
        CALL(CreateOffscreenPlainSurface, rig, 16, 16, format, pool, out, NULL);
    return made;
}

static void draw_to(IDirect3DSurface9 *surface, DWORD usage) {
    IDirect3DSurface9 *back;
    OK(GetRenderTarget, rig, 0, &back);
    OK(SetDepthStencilSurface, rig, usage == D3DUSAGE_DEPTHSTENCIL ? surface : NULL);
    OK(SetRenderTarget, rig, 0, usage == D3DUSAGE_RENDERTARGET ? surface : back);
    OK(SetRenderState, rig, D3DRS_ZENABLE, TRUE);
    rig_show(NULL, RIG_WIDTH);
    if (usage == D3DUSAGE_RENDERTARGET) OK(ColorFill, rig, surface, NULL, 0);
    OK(SetRenderTarget, rig, 0, back);
    rig_release(back);
}

static void use(void *object, D3DRESOURCETYPE type, DWORD usage) {
    D3DLOCKED_RECT locked;
    if (type != D3DRTYPE_SURFACE) {
        rig_show(object, RIG_WIDTH);
    } else if (usage) {
        draw_to(object, usage);
    } else {
        OK(LockRect, (IDirect3DSurface9 *)object, &locked, NULL, 0);
        OK(UnlockRect, (IDirect3DSurface9 *)object);
    }
}

/* Returns how many of its uses are claimed. */
static int check_claims(D3DFORMAT format) {
    static const D3DRESOURCETYPE types[] = {D3DRTYPE_SURFACE, D3DRTYPE_TEXTURE, D3DRTYPE_CUBETEXTURE,
                                            D3DRTYPE_VOLUMETEXTURE};
    static const DWORD usages[] = {0, D3DUSAGE_RENDERTARGET, D3DUSAGE_DEPTHSTENCIL, D3DUSAGE_DYNAMIC,
                                   D3DUSAGE_AUTOGENMIPMAP};
    int count = 0;
    for (int t = 0; t < 4; t++) {
        for (int u = 0; u < (types[t] == D3DRTYPE_SURFACE ? 3 : 5); u++) {
            void *object = create(format, types[t], usages[u], D3DPOOL_DEFAULT);
            cr_assert_eq(object != NULL, claims(format, types[t], usages[u]), "format %#x, type %d, usage %#x", format,
                         types[t], usages[u]);
            if (!object) continue;
            use(object, types[t], usages[u]);
            rig_release(object);
            count++;
        }
    }
    return count;
}

Test(formats, what_is_claimed_can_be_made_and_used_and_nothing_else_can) {
    static const char *const codes[] = {"DXT1", "DXT2", "DXT3", "DXT4", "DXT5", "ATI1", "ATI2", "YUY2", "UYVY",
                                        "YV12", "NV12", "RGBG", "GRGB", "INTZ", "DF16", "DF24", "NULL"};
    int claimed = 0;
    for (D3DFORMAT format = D3DFMT_UNKNOWN; format <= D3DFMT_BINARYBUFFER; format++)
        claimed += check_claims(format) > 0;
    cr_assert_eq(claimed, 42);
    for (size_t i = 0; i < sizeof codes / sizeof *codes; i++)
        cr_assert_gt(check_claims(CODE(codes[i])), 0, "%s", codes[i]);
    cr_assert_eq(check_claims(D3DFMT_MULTI2_ARGB8), 0);
}

Test(formats, the_extensions_of_drivers_are_announced_and_are_not_surfaces) {
    static const char *const codes[] = {"NVDB", "ATOC", "RESZ"};
    for (int i = 0; i < 3; i++) {
        cr_assert(claims(CODE(codes[i]), D3DRTYPE_SURFACE, 0));
        cr_assert_null(create(CODE(codes[i]), D3DRTYPE_SURFACE, 0, D3DPOOL_DEFAULT));
    }
}

static bool is_near(D3DCOLOR a, D3DCOLOR b, int tolerance) {
    for (int shift = 0; shift < 32; shift += 8)
        if (abs((int)(a >> shift & 255) - (int)(b >> shift & 255)) > tolerance) return false;
    return true;
}

/* What each format's definition gives for one texel, to the nearest of 255 steps. */
Test(formats, a_texel_reads_as_its_format_says) {
    static const struct {
        D3DFORMAT format;
        UINT64 bits;
        D3DCOLOR color;
    } cases[] = {
        {D3DFMT_R8G8B8, 0x123456, 0xff123456},
        {D3DFMT_A8B8G8R8, 0x12345678, 0x12785634},
        {D3DFMT_X8B8G8R8, 0x12345678, 0xff785634},
        {D3DFMT_R5G6B5, 0xf81f, 0xffff00ff},
        {D3DFMT_X1R5G5B5, 0x03e0, 0xff00ff00},
        {D3DFMT_A1R5G5B5, 0x7c00, 0x00ff0000},
        {D3DFMT_A4R4G4B4, 0x1234, 0x11223344},
        {D3DFMT_X4R4G4B4, 0x1234, 0xff223344},
        {D3DFMT_R3G3B2, 0xe1, 0xffff0055},
        {D3DFMT_A8R3G3B2, 0x401e, 0x4000ffaa},
        {D3DFMT_A8, 0x40, 0x40000000},
        {D3DFMT_A2B10G10R10, 0x400003ff, 0x55ff0000},
        {D3DFMT_A2R10G10B10, 0x800003ff, 0xaa0000ff},
        {D3DFMT_G16R16, 0x22221111, 0xff1122ff},
        {D3DFMT_A16B16G16R16, 0x4444333322221111, 0x44112233},
        {D3DFMT_L8, 0x12, 0xff121212},
        {D3DFMT_L16, 0x3434, 0xff343434},
        {D3DFMT_A8L8, 0x1234, 0x12343434},
        {D3DFMT_A4L4, 0x12, 0x11222222},
        {D3DFMT_V8U8, 0x817f, 0xffff00ff},
        {D3DFMT_V16U16, 0x7fff8001, 0xff00ffff},
        {D3DFMT_L6V5U5, 0xfc0f, 0xffff00ff},
        {D3DFMT_X8L8V8U8, 0x00337f00, 0xff00ff33},
        {D3DFMT_Q8W8V8U8, 0x007f0001, 0x000200ff},
        {D3DFMT_A2W10V10U10, 0x400001ff, 0x55ff0000},
        {D3DFMT_Q16W16V16U16, 0x7fff00007fff0000, 0xff00ff00},
        {D3DFMT_R16F, 0x3400, 0xff40ffff},
        {D3DFMT_G16R16F, 0x34000000, 0xff0040ff},
        {D3DFMT_A16B16G16R16F, 0x34003c0000003000, 0x402000ff},
        {D3DFMT_R32F, 0x3e800000, 0xff40ffff},
        {D3DFMT_G32R32F, 0x3e0000003e800000, 0xff4020ff},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        IDirect3DTexture9 *texture = rig_texture(1, 1, 0, cases[i].format, D3DPOOL_MANAGED);
        D3DLOCKED_RECT locked;
        OK(LockRect, texture, 0, &locked, NULL, 0);
        memcpy(locked.pBits, &cases[i].bits, (size_t)locked.Pitch);
        OK(UnlockRect, texture, 0);
        rig_show(texture, RIG_WIDTH);
        D3DCOLOR got = rig_pixel(NULL, 0, 0);
        cr_expect_eq(got, cases[i].color, "format %d gives %08x", cases[i].format, got);
        rig_release(texture);
    }
}

/* The texture is negated, since a target holds no negative value. */
Test(formats, negative_offsets_of_five_bits_are_sixteenths) {
    static assembly code;
    cr_assert(assemble("ps_2_0\ndcl t0\ndcl_2d s0\ntexld r0, t0, s0\nmov r0, -r0\nmov oC0, r0", &code));
    IDirect3DPixelShader9 *shader;
    OK(CreatePixelShader, rig, (const DWORD *)code.tokens, &shader);
    OK(SetPixelShader, rig, shader);
    IDirect3DTexture9 *texture = rig_texture(1, 1, 0, D3DFMT_L6V5U5, D3DPOOL_MANAGED);
    rig_paint(texture, 0, NULL, 0, (32 - 4) << 5 | (32 - 16));
    rig_show(texture, RIG_WIDTH);
    cr_assert_eq(rig_pixel(NULL, 0, 0), 0x00ff4000);
    rig_release(texture);
    rig_release(shader);
}

Test(formats, a_filled_video_surface_shows_its_colour) {
    static const char *const codes[] = {"YUY2", "UYVY", "YV12", "NV12", "RGBG", "GRGB"};
    IDirect3DSurface9 *target = rig_target(6, 5, D3DFMT_A8R8G8B8, D3DMULTISAMPLE_NONE);
    for (int i = 0; i < 6; i++) {
        IDirect3DSurface9 *video = rig_plain(6, 5, CODE(codes[i]), D3DPOOL_DEFAULT);
        OK(ColorFill, rig, video, NULL, 0xff2080e0);
        OK(ColorFill, rig, video, &(RECT){2, 2, 4, 5}, 0xffc04010);
        OK(StretchRect, rig, video, NULL, target, NULL, D3DTEXF_NONE);
        for (UINT y = 0; y < 5; y++)
            for (UINT x = 0; x < 6; x++)
                cr_assert(is_near(rig_pixel(target, x, y), x / 2 == 1 && y >= 2 ? 0xffc04010 : 0xff2080e0, 2),
                          "%s at %u, %u", codes[i], x, y);
        rig_release(video);
    }
    rig_release(target);
}

Test(formats, depth_can_be_copied_to_a_plain_surface_and_back) {
    IDirect3DSurface9 *depth, *plain = rig_plain(RIG_WIDTH, RIG_HEIGHT, D3DFMT_D24S8, D3DPOOL_DEFAULT);
    OK(GetDepthStencilSurface, rig, &depth);
    OK(Clear, rig, 0, NULL, D3DCLEAR_ZBUFFER | D3DCLEAR_STENCIL, 0, 1.0f, 0x12);
    OK(StretchRect, rig, depth, NULL, plain, NULL, D3DTEXF_NONE);
    D3DLOCKED_RECT locked;
    OK(LockRect, plain, &locked, NULL, 0);
    cr_assert_eq(*(DWORD *)locked.pBits, 0x12ffffff);
    *(DWORD *)locked.pBits = 0;
    OK(UnlockRect, plain);
    OK(StretchRect, rig, plain, NULL, depth, NULL, D3DTEXF_NONE);
    OK(SetRenderState, rig, D3DRS_ZENABLE, TRUE);
    OK(SetRenderState, rig, D3DRS_ZFUNC, D3DCMP_LESS);
    rig_show(NULL, RIG_WIDTH);
    cr_assert(rig_pixel(NULL, 0, 0) == 0 && rig_pixel(NULL, 1, 0) == 0xffffffff);
    INVALID(ColorFill, rig, plain, NULL, 0);
    rig_release(plain);
    rig_release(depth);
}
