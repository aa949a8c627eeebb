/* Locks, dirty regions, and what a draw then sees. */
#include "rig.h"

TestSuite(lock, .init = rig_open, .fini = rig_close);

static const D3DCOLOR red = 0xffff0000, green = 0xff00ff00, blue = 0xff0000ff;

Test(lock, levels_follow_one_another_in_blocks) {
    IDirect3DTexture9 *texture = rig_texture(16, 0, 0, D3DFMT_DXT1, D3DPOOL_MANAGED);
    D3DLOCKED_RECT first, second;
    OK(LockRect, texture, 0, &first, NULL, 0);
    OK(LockRect, texture, 1, &second, &(RECT){4, 4, 8, 8}, 0);
    cr_assert_eq(first.Pitch, 32);
    cr_assert_eq(second.Pitch, 16);
    cr_assert_eq((char *)second.pBits - (char *)first.pBits, 4 * 32 + 16 + 8);
    INVALID(LockRect, texture, 0, &first, NULL, 0);
    rig_release(texture);
}

Test(lock, the_default_pool_is_strict) {
    D3DLOCKED_RECT locked;
    IDirect3DTexture9 *plain = rig_texture(8, 1, 0, D3DFMT_DXT1, D3DPOOL_DEFAULT);
    IDirect3DTexture9 *dynamic = rig_texture(8, 1, D3DUSAGE_DYNAMIC, D3DFMT_DXT1, D3DPOOL_DEFAULT);
    INVALID(LockRect, plain, 0, &locked, NULL, 0);
    INVALID(LockRect, dynamic, 0, &locked, &(RECT){2, 0, 4, 4}, 0);
    INVALID(LockRect, dynamic, 0, &locked, &(RECT){4, 4, 12, 8}, 0);
    INVALID(LockRect, dynamic, 0, &locked, &(RECT){4, 4, 0, 8}, 0);
    rig_release(plain);
    rig_release(dynamic);
}

Test(lock, a_volume_lock_points_into_its_slice) {
    IDirect3DVolumeTexture9 *volume;
    D3DLOCKED_BOX whole, part;
    OK(CreateVolumeTexture, rig, 3, 2, 4, 1, 0, D3DFMT_R5G6B5, D3DPOOL_MANAGED, &volume, NULL);
    OK(LockBox, volume, 0, &whole, NULL, 0);
    OK(UnlockBox, volume, 0);
    INVALID(UnlockBox, volume, 0);
    INVALID(LockBox, volume, 0, &part, &(D3DBOX){0, 0, 1, 1, 3, 5}, 0);
    OK(LockBox, volume, 0, &part, &(D3DBOX){1, 1, 2, 2, 3, 4}, 0);
    cr_assert_eq(part.RowPitch, 8);
    cr_assert_eq(part.SlicePitch, 16);
    cr_assert_eq((char *)part.pBits - (char *)whole.pBits, 3 * 16 + 8 + 2);
    rig_release(volume);
}

Test(lock, a_managed_texture_uploads_only_what_is_dirty) {
    IDirect3DTexture9 *texture = rig_texture(8, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED);
    rig_paint(texture, 0, NULL, 0, red);
    rig_show(texture, 8);
    rig_paint(texture, 0, NULL, D3DLOCK_NO_DIRTY_UPDATE, green);
    rig_paint(texture, 0, &(RECT){0, 0, 2, 2}, 0, blue);
    OK(AddDirtyRect, texture, &(RECT){6, 6, 8, 8});
    rig_show(texture, 8);
    cr_expect_eq(rig_pixel(NULL, 1, 1), blue);
    cr_expect_eq(rig_pixel(NULL, 4, 4), red);
    cr_expect_eq(rig_pixel(NULL, 6, 6), green);
    OK(EvictManagedResources, rig);
    rig_show(texture, 8);
    cr_expect_eq(rig_pixel(NULL, 4, 4), green);
    rig_release(texture);
}

Test(lock, an_earlier_draw_keeps_the_texels_that_it_had) {
    IDirect3DTexture9 *texture = rig_texture(2, 1, D3DUSAGE_DYNAMIC, D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT);
    rig_paint(texture, 0, NULL, D3DLOCK_DISCARD, red);
    rig_show(texture, 16);
    rig_paint(texture, 0, NULL, D3DLOCK_DISCARD, green);
    rig_show(texture, 8);
    cr_expect_eq(rig_pixel(NULL, 12, 4), red);
    cr_expect_eq(rig_pixel(NULL, 4, 4), green);
    rig_release(texture);
}

Test(lock, set_lod_and_generated_levels) {
    IDirect3DTexture9 *texture = rig_texture(2, 0, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED);
    rig_paint(texture, 0, NULL, 0, red);
    rig_paint(texture, 1, NULL, 0, green);
    rig_show(texture, 8);
    cr_assert_eq(CALL(SetLOD, texture, 5), 0);
    cr_assert_eq(CALL(GetLOD, texture), 1);
    rig_show(texture, 8);
    cr_expect_eq(rig_pixel(NULL, 4, 4), green);
    rig_release(texture);

    texture = rig_texture(2, 0, D3DUSAGE_AUTOGENMIPMAP, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED);
    cr_assert_eq(CALL(GetLevelCount, texture), 1);
    rig_paint(texture, 0, &(RECT){0, 0, 1, 1}, 0, 0x80402010);
    OK(SetSamplerState, rig, 0, D3DSAMP_MIPFILTER, D3DTEXF_POINT);
    OK(SetSamplerState, rig, 0, D3DSAMP_MAXMIPLEVEL, 1);
    rig_show(texture, 8);
    cr_expect_eq(rig_pixel(NULL, 7, 7), 0x20100804);
    rig_release(texture);
}

static D3DCOLOR show_bytes(D3DFORMAT format, const void *bytes, size_t size) {
    IDirect3DTexture9 *texture = rig_texture(4, 1, 0, format, D3DPOOL_MANAGED);
    D3DLOCKED_RECT locked;
    OK(LockRect, texture, 0, &locked, NULL, 0);
    memcpy(locked.pBits, bytes, size);
    OK(UnlockRect, texture, 0);
    rig_show(texture, 4);
    rig_release(texture);
    return rig_pixel(NULL, 0, 0);
}

Test(lock, formats_read_as_direct3d_defines_them) {
    cr_expect_eq(show_bytes(D3DFMT_L8, "\x40", 1), 0xff404040);
    cr_expect_eq(show_bytes(D3DFMT_A8L8, "\x40\x80", 2), 0x80404040);
    cr_expect_eq(show_bytes(D3DFMT_A4L4, "\x21", 1), 0x22111111);
    cr_expect_eq(show_bytes(D3DFMT_G16R16, "\x10\x10\x20\x20", 4), 0xff1020ff);
    cr_expect_eq(show_bytes(D3DFMT_R32F, &(float){0.2f}, 4), 0xff33ffff);
    cr_expect_eq(show_bytes(D3DFMT_DXT1, "\x00\xf8\0\0\0\0\0\0", 8), red);
    cr_expect_eq(show_bytes(D3DFMT_YUY2, "\xeb\x80\x10\x80", 4), 0xffffffff);
    cr_expect_eq(show_bytes(D3DFMT_UYVY, "\x5a\x51\xf0\x51", 4), red); /* BT.601 red is Y 81, U 90, V 240 */
}

Test(lock, a_palettised_texture_follows_the_current_palette) {
    PALETTEENTRY entries[256] = {[7] = {1, 2, 3, 4}};
    INVALID(SetCurrentTexturePalette, rig, 300);
    OK(SetPaletteEntries, rig, 300, entries);
    OK(SetCurrentTexturePalette, rig, 300);
    cr_expect_eq(show_bytes(D3DFMT_P8, "\x07", 1), 0x04010203);
    entries[7].peRed = 9;
    OK(SetPaletteEntries, rig, 300, entries);
    IDirect3DBaseTexture9 *texture;
    OK(GetTexture, rig, 0, &texture);
    rig_show(texture, 4);
    cr_expect_eq(rig_pixel(NULL, 0, 0), 0x04090203);
    rig_release(texture);
}

Test(lock, draws_see_each_write_to_a_buffer_even_while_it_is_locked) {
    typedef struct point {
        float x, y, z, rhw;
        D3DCOLOR color;
    } point;
    IDirect3DVertexBuffer9 *buffer = rig_vertices(2 * sizeof(point), D3DPOOL_DEFAULT);
    point *points;
    OK(SetFVF, rig, D3DFVF_XYZRHW | D3DFVF_DIFFUSE);
    OK(SetStreamSource, rig, 0, buffer, 0, sizeof(point));
    INVALID(Lock, buffer, 100, 0, (void **)&points, 0);
    OK(Lock, buffer, sizeof(point), 0, (void **)&points, D3DLOCK_NOOVERWRITE);
    *points = (point){1, 1, 0, 1, red};
    OK(DrawPrimitive, rig, D3DPT_POINTLIST, 1, 1);
    *points = (point){2, 1, 0, 1, green};
    OK(Unlock, buffer);
    OK(DrawPrimitive, rig, D3DPT_POINTLIST, 1, 1);
    cr_expect_eq(rig_pixel(NULL, 1, 1), red);
    cr_expect_eq(rig_pixel(NULL, 2, 1), green);
    rig_release(buffer);
}
