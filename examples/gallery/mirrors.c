/* Scenes that appear in themselves. */
#include "scenes.h"

static IDirect3DCubeTexture9 *make_sky(void) {
    enum { SIDE = 128 };
    IDirect3DCubeTexture9 *cube;
    DEVICE(CreateCubeTexture, SIDE, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, &cube, NULL);
    for (int face = 0; face < 6; face++) {
        D3DLOCKED_RECT locked;
        CALL(cube, LockRect, face, 0, &locked, NULL, 0);
        for (int y = 0; y < SIDE; y++) {
            D3DCOLOR *row = (D3DCOLOR *)((char *)locked.pBits + y * locked.Pitch);
            for (int x = 0; x < SIDE; x++)
                row[x] = surroundings_at(cube_direction(face, (2 * x + 1.0) / SIDE - 1, (2 * y + 1.0) / SIDE - 1));
        }
        CALL(cube, UnlockRect, face, 0);
    }
    return keep(cube);
}

/* Generated coordinates are in camera space, and the texture matrix turns them back to the world's. */
static void draw_with_cube(const model *m, D3DMATRIX world, IDirect3DCubeTexture9 *cube, DWORD generator) {
    D3DMATRIX view = get_transform(D3DTS_VIEW), to_world = inverse_rotation(&view);
    DEVICE(SetTransform, D3DTS_TEXTURE0, &to_world);
    set_stage_state(0, D3DTSS_TEXCOORDINDEX, generator);
    set_stage_state(0, D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_COUNT3);
    set_stage(0, D3DTOP_ADD, D3DTA_TEXTURE, D3DTA_DIFFUSE); /* the material is black, apart from its highlight */
    set_texture(0, cube);
    draw_model(m, world);
    set_texture(0, NULL);
    set_stage(0, D3DTOP_MODULATE, D3DTA_TEXTURE, D3DTA_DIFFUSE);
    set_stage_state(0, D3DTSS_TEXCOORDINDEX, 0);
    set_stage_state(0, D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_DISABLE);
}

static void draw_surroundings(IDirect3DCubeTexture9 *sky) {
    model ring = make_model(torus_at, 24, 10, 1, 1), box = make_box();
    DEVICE(Clear, 0, NULL, D3DCLEAR_ZBUFFER, 0, 1, 0);
    for (int i = 0; i < 7; i++) {
        set_material(rainbow(i / 7.0), 20);
        draw_model(&ring, pose((vec3){1.75 * sine(i / 7.0), 0.5 * cosine(i / 7.0) - 0.3, 1.75 * cosine(i / 7.0)}, 0.42,
                               0.15, i * 0.3));
    }
    set_material(origin, 0);
    set_state(D3DRS_CULLMODE, D3DCULL_CW);
    draw_with_cube(&box, placement(origin, 40, 0), sky, D3DTSS_TCI_CAMERASPACEPOSITION);
    set_state(D3DRS_CULLMODE, D3DCULL_CCW);
}

/* The six faces are drawn from the middle of the ball, which then mirrors the rings as well as the sky. */
void cube_reflection_scene(void) {
    static const double pitches[6] = {0, 0, -0.25, 0.25, 0, 0}, yaws[6] = {0.25, -0.25, 0, 0, 0, 0.5};
    IDirect3DCubeTexture9 *sky = make_sky(), *mirrored;
    DEVICE(CreateCubeTexture, 128, 1, D3DUSAGE_RENDERTARGET, D3DFMT_X8R8G8B8, D3DPOOL_DEFAULT, &mirrored, NULL);
    set_address(0, D3DTADDRESS_CLAMP);
    set_camera(origin, (vec3){0, 0, 1}, 1);
    for (int face = 0; face < 6; face++) {
        IDirect3DSurface9 *surface;
        D3DMATRIX facing = pose(origin, 1, pitches[face], yaws[face]), view = inverse_rotation(&facing);
        CALL(mirrored, GetCubeMapSurface, face, 0, &surface);
        DEVICE(SetRenderTarget, 0, keep(surface));
        DEVICE(SetTransform, D3DTS_VIEW, &view);
        draw_surroundings(sky);
    }
    set_target(NULL);
    set_camera((vec3){0.4, 0.5, -4.4}, (vec3){0, -0.1, 0}, 1.9);
    draw_surroundings(sky);
    model ball = make_model(sphere_at, 64, 32, 1, 1);
    set_material(origin, 60);
    draw_with_cube(&ball, placement(origin, 1.15, 0), keep(mirrored), D3DTSS_TCI_CAMERASPACEREFLECTIONVECTOR);
}

/* The stencil buffer keeps the upside-down copy within the polished slab. */
void stencil_mirror_scene(void) {
    model slab = make_model(square_at, 1, 1, 2, 2);
    D3DMATRIX slab_pose = placement((vec3){0, 0, -0.9}, 2.3, 0.03), flip = placement(origin, 1, 0);
    flip.m[1][1] = -1;
    draw_dusk();
    set_camera((vec3){0, 3.2, -7.5}, (vec3){0, 0.1, -0.3}, 2.5);
    set_state(D3DRS_STENCILENABLE, TRUE);
    set_state(D3DRS_STENCILREF, 1);
    set_state(D3DRS_STENCILPASS, D3DSTENCILOP_REPLACE);
    set_state(D3DRS_ZWRITEENABLE, FALSE);
    set_material((vec3){0.1, 0.1, 0.2}, 0);
    draw_model(&slab, slab_pose);
    set_state(D3DRS_ZWRITEENABLE, TRUE);

    D3DMATRIX view = get_transform(D3DTS_VIEW), mirrored = times(flip, view);
    DEVICE(SetTransform, D3DTS_VIEW, &mirrored);
    set_state(D3DRS_STENCILFUNC, D3DCMP_EQUAL);
    set_state(D3DRS_CULLMODE, D3DCULL_CW);
    draw_still_life();
    DEVICE(SetTransform, D3DTS_VIEW, &view);
    set_state(D3DRS_STENCILENABLE, FALSE);
    set_state(D3DRS_CULLMODE, D3DCULL_CCW);

    set_texture(0, make_texture(128, tiles_at));
    set_material((vec3){1, 1, 1}, 0);
    set_state(D3DRS_BLENDFACTOR, 0xff606060);
    set_blend(D3DBLEND_BLENDFACTOR, D3DBLEND_INVBLENDFACTOR);
    draw_model(&slab, slab_pose);
    set_blend(D3DBLEND_ONE, D3DBLEND_ZERO);
    set_texture(0, NULL);
    draw_still_life();
}

/* A picture of the still life, with generated mip levels, on the faces of a row of boxes. */
void render_to_texture_scene(void) {
    IDirect3DTexture9 *photo = make_target(128, D3DFMT_X8R8G8B8, D3DUSAGE_RENDERTARGET | D3DUSAGE_AUTOGENMIPMAP);
    set_target(photo);
    draw_backdrop(0xff3070d0, 0xffffe8d0);
    set_camera((vec3){0, 2.4, -5.6}, (vec3){0, 1, 0}, 2.4);
    draw_still_life();
    draw_floor(4);

    set_target(NULL);
    draw_dusk();
    set_camera((vec3){0, 1.6, -5}, (vec3){0.3, 0.1, 0}, 2.1);
    set_texture(0, photo);
    set_address(0, D3DTADDRESS_CLAMP);
    set_material((vec3){1.3, 1.3, 1.3}, 0);
    model box = make_box();
    for (int i = 0; i < 4; i++)
        draw_model(&box, pose((vec3){3.3 * i - 0.3, 0.7 * i - 0.2, 6.5 * i}, 1.1, -0.02 * i, 0.92 + 0.06 * i));
}
