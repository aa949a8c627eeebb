/* Reference counts, containers and private data. */
#include "rig.h"

TestSuite(lifetime, .init = rig_open, .fini = rig_close);

Test(lifetime, a_resource_keeps_its_device_and_a_device_its_direct3d) {
    cr_assert_eq(rig_references(rig_direct3d), 2);
    IDirect3DVertexBuffer9 *buffer = rig_vertices(16, D3DPOOL_DEFAULT);
    CALL(AddRef, buffer);
    cr_assert_eq(rig_references(rig), 2);
    cr_assert_eq(rig_release(rig), 1);
    OK(GetDevice, buffer, &rig);
    cr_assert_eq(rig_release(buffer), 1);
    cr_assert_eq(rig_release(buffer), 0);
    cr_assert_eq(rig_references(rig), 1);
}

Test(lifetime, a_binding_keeps_an_object_without_a_reference) {
    IDirect3DTexture9 *texture = rig_texture(4, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED);
    OK(SetTexture, rig, D3DVERTEXTEXTURESAMPLER3, (IDirect3DBaseTexture9 *)texture);
    cr_assert_eq(rig_release(texture), 0);
    cr_assert_eq(rig_references(rig), 1);
    IDirect3DBaseTexture9 *bound;
    OK(GetTexture, rig, D3DVERTEXTEXTURESAMPLER3, &bound);
    cr_assert_eq((void *)bound, (void *)texture);
    cr_assert_eq(CALL(GetType, bound), D3DRTYPE_TEXTURE);
    cr_assert_eq(rig_references(rig), 2);
    rig_release(bound);
}

Test(lifetime, levels_share_the_count_of_their_texture) {
    IDirect3DCubeTexture9 *cube;
    IDirect3DSurface9 *face;
    void *found;
    OK(CreateCubeTexture, rig, 8, 0, 0, D3DFMT_R5G6B5, D3DPOOL_DEFAULT, &cube, NULL);
    cr_assert_eq(CALL(GetLevelCount, cube), 4);
    INVALID(GetCubeMapSurface, cube, D3DCUBEMAP_FACE_NEGATIVE_Z, 4, &face);
    OK(GetCubeMapSurface, cube, D3DCUBEMAP_FACE_NEGATIVE_Z, 3, &face);
    cr_assert_eq(rig_references(face), 2);
    cr_assert_eq(rig_release(cube), 1);
    GIVES(E_NOINTERFACE, GetContainer, face, &IID_IDirect3DTexture9, &found);
    cr_assert_null(found);
    OK(GetContainer, face, &IID_IDirect3DBaseTexture9, &found);
    cr_assert_eq(found, (void *)cube);
    cr_assert_eq(rig_release(found), 1);
    cr_assert_eq(rig_release(face), 0);
}

Test(lifetime, implicit_surfaces_outlive_their_references) {
    IDirect3DSurface9 *back, *depth;
    void *container;
    OK(GetRenderTarget, rig, 0, &back);
    OK(GetDepthStencilSurface, rig, &depth);
    OK(GetContainer, back, &IID_IDirect3DSwapChain9, &container);
    cr_assert_eq(rig_release(container), 0);
    OK(GetContainer, depth, &IID_IDirect3DDevice9, &container);
    cr_assert_eq(rig_release(container), 3);
    rig_release(depth);
    cr_assert_eq(rig_release(back), 0);
    cr_assert_eq(rig_release(back), 0);
    cr_assert_eq(CALL(AddRef, back), 1);
    cr_assert_eq(rig_references(rig), 2);
    rig_release(back);
}

Test(lifetime, private_data_is_copied_or_referenced) {
    static const GUID bytes = {1, 0, 0, {0}}, object = {2, 0, 0, {0}};
    IDirect3DSurface9 *surface = rig_plain(1, 1, D3DFMT_A8, D3DPOOL_SCRATCH);
    char text[8] = "";
    DWORD size = 2;
    GIVES(D3DERR_NOTFOUND, GetPrivateData, surface, &bytes, text, &size);
    OK(SetPrivateData, surface, &bytes, "older", 6, 0);
    OK(SetPrivateData, surface, &bytes, "new", 4, 0);
    GIVES(D3DERR_MOREDATA, GetPrivateData, surface, &bytes, text, &size);
    cr_assert_eq(size, 4);
    OK(GetPrivateData, surface, &bytes, text, &size);
    cr_assert_str_eq(text, "new");
    OK(FreePrivateData, surface, &bytes);
    GIVES(D3DERR_NOTFOUND, FreePrivateData, surface, &bytes);

    INVALID(SetPrivateData, surface, &object, rig_direct3d, 3, D3DSPD_IUNKNOWN);
    OK(SetPrivateData, surface, &object, rig_direct3d, sizeof(void *), D3DSPD_IUNKNOWN);
    cr_assert_eq(rig_references(rig_direct3d), 3);
    rig_release(surface);
    cr_assert_eq(rig_references(rig_direct3d), 2);
}

Test(lifetime, objects_of_another_device_are_refused) {
    IDirect3DDevice9 *other;
    IDirect3DSurface9 *target;
    D3DPRESENT_PARAMETERS parameters = rig_parameters();
    OK(CreateDevice, rig_direct3d, 0, D3DDEVTYPE_HAL, NULL, D3DCREATE_MIXED_VERTEXPROCESSING, &parameters, &other);
    OK(GetRenderTarget, other, 0, &target);
    INVALID(SetRenderTarget, rig, 0, target);
    cr_assert(rig_said("SetRenderTarget: the object belongs to another device"));
    rig_release(other);
    rig_release(target);
}

Test(lifetime, video_memory_comes_back) {
    UINT before = CALL(GetAvailableTextureMem, rig);
    IDirect3DTexture9 *texture = rig_texture(1024, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT);
    cr_assert_eq(before - CALL(GetAvailableTextureMem, rig), 4 << 20);
    rig_release(texture);
    cr_assert_eq(CALL(GetAvailableTextureMem, rig), before);
}
