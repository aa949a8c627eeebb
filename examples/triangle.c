/* The smallest Direct3D 9 program: it presents one triangle. docs/golden-images.md starts from it. */
#include <d3d9.h>

int main(void) {
    static const struct {
        float x, y, z, rhw;
        D3DCOLOR color;
    } vertices[] = {{128, 24, 0, 1, 0xffff0000}, {232, 220, 0, 1, 0xff00ff00}, {24, 220, 0, 1, 0xff0000ff}};
    D3DPRESENT_PARAMETERS present = {.BackBufferWidth = 256,
                                     .BackBufferHeight = 256,
                                     .BackBufferFormat = D3DFMT_X8R8G8B8,
                                     .SwapEffect = D3DSWAPEFFECT_DISCARD,
                                     .Windowed = TRUE};
    IDirect3D9 *direct3d = Direct3DCreate9(D3D_SDK_VERSION);
    IDirect3DDevice9 *device = NULL;
    if (!direct3d || FAILED(IDirect3D9_CreateDevice(direct3d, 0, D3DDEVTYPE_HAL, NULL,
                                                    D3DCREATE_HARDWARE_VERTEXPROCESSING, &present, &device)))
        return 1;
    IDirect3DDevice9_Clear(device, 0, NULL, D3DCLEAR_TARGET, 0xff203040, 1, 0);
    IDirect3DDevice9_BeginScene(device);
    IDirect3DDevice9_SetFVF(device, D3DFVF_XYZRHW | D3DFVF_DIFFUSE);
    IDirect3DDevice9_DrawPrimitiveUP(device, D3DPT_TRIANGLELIST, 1, vertices, sizeof vertices[0]);
    IDirect3DDevice9_EndScene(device);
    HRESULT result = IDirect3DDevice9_Present(device, NULL, NULL, NULL, NULL);
    IDirect3DDevice9_Release(device);
    IDirect3D9_Release(direct3d);
    return FAILED(result);
}
