/* The table of Direct3D 9's methods, in the notation of rows.h. Arguments have the names that d3d9.h gives them. */
#include "d3d9/device.h"
#include "guest/direct3d.h"
#include "guest/rows.h"

/* The guest has a device context only if its own GDI makes one. */
static void refuse_dc(gr_guest_frame *frame) {
    GR_D3D9_DEVICE_METHOD(((gr_d3d9_object *)frame->host[0])->device);
    device->monitor.function = "surface_GetDC";
    frame->result.eax = (uint32_t)GR_D3D9_MISSING(device, "device contexts for a guest");
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names, types and lists */
#define DIRECT3D(call) frame->status = gr_guest_give(frame, call, &gr_guest_IDirect3D9, &frame->result.eax)
#define DIRECT3D_RETURNS GR_GUEST_NUMBER
#define MONITOR(call) frame->result.eax = call != NULL /* the host's handle means nothing to the guest */
#define MONITOR_RETURNS GR_GUEST_NUMBER
#define UNLOCK(call) gr_guest_before_unlock(frame), STATUS(call)
#define UNLOCK_RETURNS GR_GUEST_STATUS
#define PRIVATE_DATA(call) gr_guest_get_private_data(frame)
#define PRIVATE_DATA_RETURNS GR_GUEST_STATUS
#define VERTEX_SHADER(call) gr_guest_create_shader(frame, false)
#define VERTEX_SHADER_RETURNS GR_GUEST_STATUS
#define PIXEL_SHADER(call) gr_guest_create_shader(frame, true)
#define PIXEL_SHADER_RETURNS GR_GUEST_STATUS
#define NO_GDI(call) refuse_dc(frame)
#define NO_GDI_RETURNS GR_GUEST_STATUS

#define EXPORT_ROWS(M, I)                                                                                              \
    M(I, DIRECT3D, Direct3DCreate9, U32(sdk_version))                                                                  \
    M(I, STATUS, Direct3DCreate9Ex, U32(sdk_version), GIVES(d3d9ex, IDirect3D9Ex))                                     \
    M(I, NUMBER, D3DPERF_BeginEvent, U32(color), AS(text, name))                                                       \
    M(I, NUMBER, D3DPERF_EndEvent)                                                                                     \
    M(I, NUMBER, D3DPERF_GetStatus)                                                                                    \
    M(I, NUMBER, D3DPERF_QueryRepeatFrame)                                                                             \
    M(I, NOTHING, D3DPERF_SetMarker, U32(color), AS(text, name))                                                       \
    M(I, NOTHING, D3DPERF_SetOptions, U32(options))                                                                    \
    M(I, NOTHING, D3DPERF_SetRegion, U32(color), AS(text, name))

#define DIRECT3D_ROWS(M, I)                                                                                            \
    UNKNOWN_ROWS(M, I)                                                                                                 \
    M(I, STATUS, RegisterSoftwareDevice, AS(handle, pInitializeFunction))                                              \
    M(I, NUMBER, GetAdapterCount)                                                                                      \
    M(I, STATUS, GetAdapterIdentifier, U32(Adapter), U32(Flags), AS(identifier, pIdentifier))                          \
    M(I, NUMBER, GetAdapterModeCount, U32(Adapter), U32(Format))                                                       \
    M(I, STATUS, EnumAdapterModes, U32(Adapter), U32(Format), U32(Mode), WRITES(pMode, D3DDISPLAYMODE))                \
    M(I, STATUS, GetAdapterDisplayMode, U32(Adapter), WRITES(pMode, D3DDISPLAYMODE))                                   \
    M(I, STATUS, CheckDeviceType, U32(iAdapter), U32(DevType), U32(DisplayFormat), U32(BackBufferFormat),              \
      I32(bWindowed))                                                                                                  \
    M(I, STATUS, CheckDeviceFormat, U32(Adapter), U32(DeviceType), U32(AdapterFormat), U32(Usage), U32(RType),         \
      U32(CheckFormat))                                                                                                \
    M(I, STATUS, CheckDeviceMultiSampleType, U32(Adapter), U32(DeviceType), U32(SurfaceFormat), I32(Windowed),         \
      U32(MultiSampleType), WRITES(pQualityLevels, DWORD))                                                             \
    M(I, STATUS, CheckDepthStencilMatch, U32(Adapter), U32(DeviceType), U32(AdapterFormat), U32(RenderTargetFormat),   \
      U32(DepthStencilFormat))                                                                                         \
    M(I, STATUS, CheckDeviceFormatConversion, U32(Adapter), U32(DeviceType), U32(SourceFormat), U32(TargetFormat))     \
    M(I, STATUS, GetDeviceCaps, U32(Adapter), U32(DeviceType), WRITES(pCaps, D3DCAPS9))                                \
    M(I, MONITOR, GetAdapterMonitor, U32(Adapter))                                                                     \
    M(I, STATUS, CreateDevice, U32(Adapter), U32(DeviceType), AS(handle, hFocusWindow), U32(BehaviorFlags),            \
      AS(parameters, pPresentationParameters), GIVES(ppReturnedDeviceInterface, IDirect3DDevice9))

#define DIRECT3D_EX_ROWS(M, I)                                                                                         \
    DIRECT3D_ROWS(M, I)                                                                                                \
    M(I, NUMBER, GetAdapterModeCountEx, U32(adapter_idx), READS(filter, D3DDISPLAYMODEFILTER))                         \
    M(I, STATUS, EnumAdapterModesEx, U32(adapter_idx), READS(filter, D3DDISPLAYMODEFILTER), U32(mode_idx),             \
      WRITES(mode, D3DDISPLAYMODEEX))                                                                                  \
    M(I, STATUS, GetAdapterDisplayModeEx, U32(adapter_idx), WRITES(mode, D3DDISPLAYMODEEX),                            \
      WRITES(rotation, D3DDISPLAYROTATION))                                                                            \
    M(I, STATUS, CreateDeviceEx, U32(adapter_idx), U32(device_type), AS(handle, focus_window), U32(flags),             \
      AS(parameters, parameters), READS(mode, D3DDISPLAYMODEEX), GIVES(device, IDirect3DDevice9Ex))                    \
    M(I, STATUS, GetAdapterLUID, U32(adapter_idx), WRITES(luid, LUID))

#define DEVICE_ROWS(M, I)                                                                                              \
    UNKNOWN_ROWS(M, I)                                                                                                 \
    M(I, STATUS, TestCooperativeLevel)                                                                                 \
    M(I, NUMBER, GetAvailableTextureMem)                                                                               \
    M(I, STATUS, EvictManagedResources)                                                                                \
    M(I, STATUS, GetDirect3D, GIVES(ppD3D9, IDirect3D9))                                                               \
    M(I, STATUS, GetDeviceCaps, WRITES(pCaps, D3DCAPS9))                                                               \
    M(I, STATUS, GetDisplayMode, U32(iSwapChain), WRITES(pMode, D3DDISPLAYMODE))                                       \
    M(I, STATUS, GetCreationParameters, AS(creation, pParameters))                                                     \
    M(I, STATUS, SetCursorProperties, U32(XHotSpot), U32(YHotSpot), TAKES(pCursorBitmap, IDirect3DSurface9))           \
    M(I, NOTHING, SetCursorPosition, I32(X), I32(Y), U32(Flags))                                                       \
    M(I, NUMBER, ShowCursor, I32(bShow))                                                                               \
    M(I, STATUS, CreateAdditionalSwapChain, AS(parameters, pPresentationParameters),                                   \
      GIVES(pSwapChain, IDirect3DSwapChain9))                                                                          \
    M(I, STATUS, GetSwapChain, U32(iSwapChain), GIVES(pSwapChain, IDirect3DSwapChain9))                                \
    M(I, NUMBER, GetNumberOfSwapChains)                                                                                \
    M(I, STATUS, Reset, AS(parameters, pPresentationParameters))                                                       \
    M(I, STATUS, Present, READS(src_rect, RECT), READS(dst_rect, RECT), AS(handle, dst_window_override),               \
      AS(region, dirty_region))                                                                                        \
    M(I, STATUS, GetBackBuffer, U32(iSwapChain), U32(iBackBuffer), U32(Type), GIVES(ppBackBuffer, IDirect3DSurface9))  \
    M(I, STATUS, GetRasterStatus, U32(iSwapChain), WRITES(pRasterStatus, D3DRASTER_STATUS))                            \
    M(I, STATUS, SetDialogBoxMode, I32(bEnableDialogs))                                                                \
    M(I, NOTHING, SetGammaRamp, U32(swapchain_idx), U32(flags), READS(ramp, D3DGAMMARAMP))                             \
    M(I, NOTHING, GetGammaRamp, U32(iSwapChain), WRITES(pRamp, D3DGAMMARAMP))                                          \
    M(I, STATUS, CreateTexture, U32(Width), U32(Height), U32(Levels), U32(Usage), U32(Format), U32(Pool),              \
      GIVES(ppTexture, IDirect3DTexture9), AS(shared_handle, pSharedHandle))                                           \
    M(I, STATUS, CreateVolumeTexture, U32(Width), U32(Height), U32(Depth), U32(Levels), U32(Usage), U32(Format),       \
      U32(Pool), GIVES(ppVolumeTexture, IDirect3DVolumeTexture9), AS(shared_handle, pSharedHandle))                    \
    M(I, STATUS, CreateCubeTexture, U32(EdgeLength), U32(Levels), U32(Usage), U32(Format), U32(Pool),                  \
      GIVES(ppCubeTexture, IDirect3DCubeTexture9), AS(shared_handle, pSharedHandle))                                   \
    M(I, STATUS, CreateVertexBuffer, U32(Length), U32(Usage), U32(FVF), U32(Pool),                                     \
      GIVES(ppVertexBuffer, IDirect3DVertexBuffer9), AS(shared_handle, pSharedHandle))                                 \
    M(I, STATUS, CreateIndexBuffer, U32(Length), U32(Usage), U32(Format), U32(Pool),                                   \
      GIVES(ppIndexBuffer, IDirect3DIndexBuffer9), AS(shared_handle, pSharedHandle))                                   \
    M(I, STATUS, CreateRenderTarget, U32(Width), U32(Height), U32(Format), U32(MultiSample), U32(MultisampleQuality),  \
      I32(Lockable), GIVES(ppSurface, IDirect3DSurface9), AS(shared_handle, pSharedHandle))                            \
    M(I, STATUS, CreateDepthStencilSurface, U32(Width), U32(Height), U32(Format), U32(MultiSample),                    \
      U32(MultisampleQuality), I32(Discard), GIVES(ppSurface, IDirect3DSurface9), AS(shared_handle, pSharedHandle))    \
    M(I, STATUS, UpdateSurface, TAKES(src_surface, IDirect3DSurface9), READS(src_rect, RECT),                          \
      TAKES(dst_surface, IDirect3DSurface9), READS(dst_point, POINT))                                                  \
    M(I, STATUS, UpdateTexture, TAKES(pSourceTexture, IDirect3DBaseTexture9),                                          \
      TAKES(pDestinationTexture, IDirect3DBaseTexture9))                                                               \
    M(I, STATUS, GetRenderTargetData, TAKES(pRenderTarget, IDirect3DSurface9), TAKES(pDestSurface, IDirect3DSurface9)) \
    M(I, STATUS, GetFrontBufferData, U32(iSwapChain), TAKES(pDestSurface, IDirect3DSurface9))                          \
    M(I, STATUS, StretchRect, TAKES(src_surface, IDirect3DSurface9), READS(src_rect, RECT),                            \
      TAKES(dst_surface, IDirect3DSurface9), READS(dst_rect, RECT), U32(filter))                                       \
    M(I, STATUS, ColorFill, TAKES(surface, IDirect3DSurface9), READS(rect, RECT), U32(color))                          \
    M(I, STATUS, CreateOffscreenPlainSurface, U32(Width), U32(Height), U32(Format), U32(Pool),                         \
      GIVES(ppSurface, IDirect3DSurface9), AS(shared_handle, pSharedHandle))                                           \
    M(I, STATUS, SetRenderTarget, U32(RenderTargetIndex), TAKES(pRenderTarget, IDirect3DSurface9))                     \
    M(I, STATUS, GetRenderTarget, U32(RenderTargetIndex), GIVES(ppRenderTarget, IDirect3DSurface9))                    \
    M(I, STATUS, SetDepthStencilSurface, TAKES(pNewZStencil, IDirect3DSurface9))                                       \
    M(I, STATUS, GetDepthStencilSurface, GIVES(ppZStencilSurface, IDirect3DSurface9))                                  \
    M(I, STATUS, BeginScene)                                                                                           \
    M(I, STATUS, EndScene)                                                                                             \
    M(I, STATUS, Clear, U32(rect_count), READS_MANY(rects, D3DRECT, 1), U32(flags), U32(color), F32(z), U32(stencil))  \
    M(I, STATUS, SetTransform, U32(state), READS(matrix, D3DMATRIX))                                                   \
    M(I, STATUS, GetTransform, U32(State), WRITES(pMatrix, D3DMATRIX))                                                 \
    M(I, STATUS, MultiplyTransform, U32(state), READS(matrix, D3DMATRIX))                                              \
    M(I, STATUS, SetViewport, READS(viewport, D3DVIEWPORT9))                                                           \
    M(I, STATUS, GetViewport, WRITES(pViewport, D3DVIEWPORT9))                                                         \
    M(I, STATUS, SetMaterial, READS(material, D3DMATERIAL9))                                                           \
    M(I, STATUS, GetMaterial, WRITES(pMaterial, D3DMATERIAL9))                                                         \
    M(I, STATUS, SetLight, U32(index), READS(light, D3DLIGHT9))                                                        \
    M(I, STATUS, GetLight, U32(Index), WRITES(pLight, D3DLIGHT9))                                                      \
    M(I, STATUS, LightEnable, U32(Index), I32(Enable))                                                                 \
    M(I, STATUS, GetLightEnable, U32(Index), WRITES(pEnable, BOOL))                                                    \
    M(I, STATUS, SetClipPlane, U32(index), READS(plane, float[4]))                                                     \
    M(I, STATUS, GetClipPlane, U32(Index), WRITES(pPlane, float[4]))                                                   \
    M(I, STATUS, SetRenderState, U32(State), U32(Value))                                                               \
    M(I, STATUS, GetRenderState, U32(State), WRITES(pValue, DWORD))                                                    \
    M(I, STATUS, CreateStateBlock, U32(Type), GIVES(ppSB, IDirect3DStateBlock9))                                       \
    M(I, STATUS, BeginStateBlock)                                                                                      \
    M(I, STATUS, EndStateBlock, GIVES(ppSB, IDirect3DStateBlock9))                                                     \
    M(I, STATUS, SetClipStatus, READS(clip_status, D3DCLIPSTATUS9))                                                    \
    M(I, STATUS, GetClipStatus, WRITES(pClipStatus, D3DCLIPSTATUS9))                                                   \
    M(I, STATUS, GetTexture, U32(Stage), GIVES(ppTexture, IDirect3DBaseTexture9))                                      \
    M(I, STATUS, SetTexture, U32(Stage), TAKES(pTexture, IDirect3DBaseTexture9))                                       \
    M(I, STATUS, GetTextureStageState, U32(Stage), U32(Type), WRITES(pValue, DWORD))                                   \
    M(I, STATUS, SetTextureStageState, U32(Stage), U32(Type), U32(Value))                                              \
    M(I, STATUS, GetSamplerState, U32(Sampler), U32(Type), WRITES(pValue, DWORD))                                      \
    M(I, STATUS, SetSamplerState, U32(Sampler), U32(Type), U32(Value))                                                 \
    M(I, STATUS, ValidateDevice, WRITES(pNumPasses, DWORD))                                                            \
    M(I, STATUS, SetPaletteEntries, U32(palette_idx), READS(entries, PALETTEENTRY[256]))                               \
    M(I, STATUS, GetPaletteEntries, U32(PaletteNumber), WRITES(pEntries, PALETTEENTRY[256]))                           \
    M(I, STATUS, SetCurrentTexturePalette, U32(PaletteNumber))                                                         \
    M(I, STATUS, GetCurrentTexturePalette, WRITES(PaletteNumber, UINT))                                                \
    M(I, STATUS, SetScissorRect, READS(rect, RECT))                                                                    \
    M(I, STATUS, GetScissorRect, WRITES(pRect, RECT))                                                                  \
    M(I, STATUS, SetSoftwareVertexProcessing, I32(bSoftware))                                                          \
    M(I, NUMBER, GetSoftwareVertexProcessing)                                                                          \
    M(I, STATUS, SetNPatchMode, F32(nSegments))                                                                        \
    M(I, REAL, GetNPatchMode)                                                                                          \
    M(I, STATUS, DrawPrimitive, U32(PrimitiveType), U32(StartVertex), U32(PrimitiveCount))                             \
    M(I, STATUS, DrawIndexedPrimitive, U32(PrimitiveType), I32(BaseVertexIndex), U32(MinVertexIndex),                  \
      U32(NumVertices), U32(startIndex), U32(primCount))                                                               \
    M(I, STATUS, DrawPrimitiveUP, U32(primitive_type), U32(primitive_count), AS(vertices, data), U32(stride))          \
    M(I, STATUS, DrawIndexedPrimitiveUP, U32(primitive_type), U32(min_vertex_idx), U32(vertex_count),                  \
      U32(primitive_count), AS(indices, index_data), U32(index_format), AS(indexed_vertices, data), U32(stride))       \
    M(I, STATUS, ProcessVertices, U32(SrcStartIndex), U32(DestIndex), U32(VertexCount),                                \
      TAKES(pDestBuffer, IDirect3DVertexBuffer9), TAKES(pVertexDecl, IDirect3DVertexDeclaration9), U32(Flags))         \
    M(I, STATUS, CreateVertexDeclaration, AS(elements, elements), GIVES(declaration, IDirect3DVertexDeclaration9))     \
    M(I, STATUS, SetVertexDeclaration, TAKES(pDecl, IDirect3DVertexDeclaration9))                                      \
    M(I, STATUS, GetVertexDeclaration, GIVES(ppDecl, IDirect3DVertexDeclaration9))                                     \
    M(I, STATUS, SetFVF, U32(FVF))                                                                                     \
    M(I, STATUS, GetFVF, WRITES(pFVF, DWORD))                                                                          \
    M(I, VERTEX_SHADER, CreateVertexShader, AS(tokens, byte_code), GIVES(shader, IDirect3DVertexShader9))              \
    M(I, STATUS, SetVertexShader, TAKES(pShader, IDirect3DVertexShader9))                                              \
    M(I, STATUS, GetVertexShader, GIVES(ppShader, IDirect3DVertexShader9))                                             \
    M(I, STATUS, SetVertexShaderConstantF, U32(reg_idx), READS_MANY(data, float[4], 3), U32(count))                    \
    M(I, STATUS, GetVertexShaderConstantF, U32(StartRegister), WRITES_MANY(pConstantData, float[4], 3),                \
      U32(Vector4fCount))                                                                                              \
    M(I, STATUS, SetVertexShaderConstantI, U32(reg_idx), READS_MANY(data, int[4], 3), U32(count))                      \
    M(I, STATUS, GetVertexShaderConstantI, U32(StartRegister), WRITES_MANY(pConstantData, int[4], 3),                  \
      U32(Vector4iCount))                                                                                              \
    M(I, STATUS, SetVertexShaderConstantB, U32(reg_idx), READS_MANY(data, BOOL, 3), U32(count))                        \
    M(I, STATUS, GetVertexShaderConstantB, U32(StartRegister), WRITES_MANY(pConstantData, BOOL, 3), U32(BoolCount))    \
    M(I, STATUS, SetStreamSource, U32(StreamNumber), TAKES(pStreamData, IDirect3DVertexBuffer9), U32(OffsetInBytes),   \
      U32(Stride))                                                                                                     \
    M(I, STATUS, GetStreamSource, U32(StreamNumber), GIVES(ppStreamData, IDirect3DVertexBuffer9),                      \
      WRITES(OffsetInBytes, UINT), WRITES(pStride, UINT))                                                              \
    M(I, STATUS, SetStreamSourceFreq, U32(StreamNumber), U32(Divider))                                                 \
    M(I, STATUS, GetStreamSourceFreq, U32(StreamNumber), WRITES(Divider, UINT))                                        \
    M(I, STATUS, SetIndices, TAKES(pIndexData, IDirect3DIndexBuffer9))                                                 \
    M(I, STATUS, GetIndices, GIVES(ppIndexData, IDirect3DIndexBuffer9))                                                \
    M(I, PIXEL_SHADER, CreatePixelShader, AS(tokens, byte_code), GIVES(shader, IDirect3DPixelShader9))                 \
    M(I, STATUS, SetPixelShader, TAKES(pShader, IDirect3DPixelShader9))                                                \
    M(I, STATUS, GetPixelShader, GIVES(ppShader, IDirect3DPixelShader9))                                               \
    M(I, STATUS, SetPixelShaderConstantF, U32(reg_idx), READS_MANY(data, float[4], 3), U32(count))                     \
    M(I, STATUS, GetPixelShaderConstantF, U32(StartRegister), WRITES_MANY(pConstantData, float[4], 3),                 \
      U32(Vector4fCount))                                                                                              \
    M(I, STATUS, SetPixelShaderConstantI, U32(reg_idx), READS_MANY(data, int[4], 3), U32(count))                       \
    M(I, STATUS, GetPixelShaderConstantI, U32(StartRegister), WRITES_MANY(pConstantData, int[4], 3),                   \
      U32(Vector4iCount))                                                                                              \
    M(I, STATUS, SetPixelShaderConstantB, U32(reg_idx), READS_MANY(data, BOOL, 3), U32(count))                         \
    M(I, STATUS, GetPixelShaderConstantB, U32(StartRegister), WRITES_MANY(pConstantData, BOOL, 3), U32(BoolCount))     \
    M(I, STATUS, DrawRectPatch, U32(handle), READS(segment_count, float[4]), READS(patch_info, D3DRECTPATCH_INFO))     \
    M(I, STATUS, DrawTriPatch, U32(handle), READS(segment_count, float[3]), READS(patch_info, D3DTRIPATCH_INFO))       \
    M(I, STATUS, DeletePatch, U32(Handle))                                                                             \
    M(I, STATUS, CreateQuery, U32(Type), GIVES(ppQuery, IDirect3DQuery9))

#define DEVICE_EX_ROWS(M, I)                                                                                           \
    DEVICE_ROWS(M, I)                                                                                                  \
    M(I, STATUS, SetConvolutionMonoKernel, U32(width), U32(height), READS_MANY(rows, float, 1),                        \
      READS_MANY(columns, float, 2))                                                                                   \
    M(I, STATUS, ComposeRects, TAKES(src_surface, IDirect3DSurface9), TAKES(dst_surface, IDirect3DSurface9),           \
      TAKES(src_descs, IDirect3DVertexBuffer9), U32(rect_count), TAKES(dst_descs, IDirect3DVertexBuffer9),             \
      U32(operation), I32(offset_x), I32(offset_y))                                                                    \
    M(I, STATUS, PresentEx, READS(src_rect, RECT), READS(dst_rect, RECT), AS(handle, dst_window_override),             \
      AS(region, dirty_region), U32(flags))                                                                            \
    M(I, STATUS, GetGPUThreadPriority, WRITES(priority, INT))                                                          \
    M(I, STATUS, SetGPUThreadPriority, I32(priority))                                                                  \
    M(I, STATUS, WaitForVBlank, U32(swapchain_idx))                                                                    \
    M(I, STATUS, CheckResourceResidency, AS(resources, resources), U32(resource_count))                                \
    M(I, STATUS, SetMaximumFrameLatency, U32(max_latency))                                                             \
    M(I, STATUS, GetMaximumFrameLatency, WRITES(max_latency, UINT))                                                    \
    M(I, STATUS, CheckDeviceState, AS(handle, dst_window))                                                             \
    M(I, STATUS, CreateRenderTargetEx, U32(width), U32(height), U32(format), U32(multisample_type),                    \
      U32(multisample_quality), I32(lockable), GIVES(surface, IDirect3DSurface9), AS(shared_handle, shared_handle),    \
      U32(usage))                                                                                                      \
    M(I, STATUS, CreateOffscreenPlainSurfaceEx, U32(width), U32(Height), U32(format), U32(pool),                       \
      GIVES(surface, IDirect3DSurface9), AS(shared_handle, shared_handle), U32(usage))                                 \
    M(I, STATUS, CreateDepthStencilSurfaceEx, U32(width), U32(height), U32(format), U32(multisample_type),             \
      U32(multisample_quality), I32(discard), GIVES(surface, IDirect3DSurface9), AS(shared_handle, shared_handle),     \
      U32(usage))                                                                                                      \
    M(I, STATUS, ResetEx, AS(parameters, parameters), READS(mode, D3DDISPLAYMODEEX))                                   \
    M(I, STATUS, GetDisplayModeEx, U32(swapchain_idx), WRITES(mode, D3DDISPLAYMODEEX),                                 \
      WRITES(rotation, D3DDISPLAYROTATION))

#define CHAIN_ROWS(M, I)                                                                                               \
    UNKNOWN_ROWS(M, I)                                                                                                 \
    M(I, STATUS, Present, READS(src_rect, RECT), READS(dst_rect, RECT), AS(handle, dst_window_override),               \
      AS(region, dirty_region), U32(flags))                                                                            \
    M(I, STATUS, GetFrontBufferData, TAKES(pDestSurface, IDirect3DSurface9))                                           \
    M(I, STATUS, GetBackBuffer, U32(iBackBuffer), U32(Type), GIVES(ppBackBuffer, IDirect3DSurface9))                   \
    M(I, STATUS, GetRasterStatus, WRITES(pRasterStatus, D3DRASTER_STATUS))                                             \
    M(I, STATUS, GetDisplayMode, WRITES(pMode, D3DDISPLAYMODE))                                                        \
    M(I, STATUS, GetDevice, GIVES(ppDevice, IDirect3DDevice9))                                                         \
    M(I, STATUS, GetPresentParameters, AS(chain_parameters, pPresentationParameters))

#define CHAIN_EX_ROWS(M, I)                                                                                            \
    CHAIN_ROWS(M, I)                                                                                                   \
    M(I, STATUS, GetLastPresentCount, WRITES(last_present_count, UINT))                                                \
    M(I, STATUS, GetPresentStats, AS(statistics, stats))                                                               \
    M(I, STATUS, GetDisplayModeEx, WRITES(mode, D3DDISPLAYMODEEX), WRITES(rotation, D3DDISPLAYROTATION))

#define CHILD_ROWS(M, I)                                                                                               \
    UNKNOWN_ROWS(M, I)                                                                                                 \
    M(I, STATUS, GetDevice, GIVES(ppDevice, IDirect3DDevice9))

#define DATA_ROWS(M, I)                                                                                                \
    CHILD_ROWS(M, I)                                                                                                   \
    M(I, STATUS, SetPrivateData, READS(guid, GUID), AS(private_data, data), U32(data_size), U32(flags))                \
    M(I, PRIVATE_DATA, GetPrivateData, READS(refguid, GUID), AS(handle, pData), WRITES(pSizeOfData, DWORD))            \
    M(I, STATUS, FreePrivateData, READS(refguid, GUID))

#define RESOURCE_ROWS(M, I)                                                                                            \
    DATA_ROWS(M, I)                                                                                                    \
    M(I, NUMBER, SetPriority, U32(PriorityNew))                                                                        \
    M(I, NUMBER, GetPriority)                                                                                          \
    M(I, NOTHING, PreLoad)                                                                                             \
    M(I, NUMBER, GetType)

#define SURFACE_ROWS(M, I)                                                                                             \
    RESOURCE_ROWS(M, I)                                                                                                \
    M(I, STATUS, GetContainer, SIZED(required, riid, sizeof(GUID), 0), GIVES(ppContainer, IUnknown))                   \
    M(I, STATUS, GetDesc, WRITES(pDesc, D3DSURFACE_DESC))                                                              \
    M(I, STATUS, LockRect, AS(locked_rect, locked_rect), READS(rect, RECT), U32(flags))                                \
    M(I, UNLOCK, UnlockRect)                                                                                           \
    M(I, NO_GDI, GetDC, AS(handle, phdc))                                                                              \
    M(I, STATUS, ReleaseDC, AS(handle, hdc))

#define VOLUME_ROWS(M, I)                                                                                              \
    DATA_ROWS(M, I)                                                                                                    \
    M(I, STATUS, GetContainer, SIZED(required, riid, sizeof(GUID), 0), GIVES(ppContainer, IUnknown))                   \
    M(I, STATUS, GetDesc, WRITES(pDesc, D3DVOLUME_DESC))                                                               \
    M(I, STATUS, LockBox, AS(locked_box, locked_box), READS(box, D3DBOX), U32(flags))                                  \
    M(I, UNLOCK, UnlockBox)

#define BASE_TEXTURE_ROWS(M, I)                                                                                        \
    RESOURCE_ROWS(M, I)                                                                                                \
    M(I, NUMBER, SetLOD, U32(LODNew))                                                                                  \
    M(I, NUMBER, GetLOD)                                                                                               \
    M(I, NUMBER, GetLevelCount)                                                                                        \
    M(I, STATUS, SetAutoGenFilterType, U32(FilterType))                                                                \
    M(I, NUMBER, GetAutoGenFilterType)                                                                                 \
    M(I, NOTHING, GenerateMipSubLevels)

#define TEXTURE_ROWS(M, I)                                                                                             \
    BASE_TEXTURE_ROWS(M, I)                                                                                            \
    M(I, STATUS, GetLevelDesc, U32(Level), WRITES(pDesc, D3DSURFACE_DESC))                                             \
    M(I, STATUS, GetSurfaceLevel, U32(Level), GIVES(ppSurfaceLevel, IDirect3DSurface9))                                \
    M(I, STATUS, LockRect, U32(level), AS(locked_rect, locked_rect), READS(rect, RECT), U32(flags))                    \
    M(I, UNLOCK, UnlockRect, U32(Level))                                                                               \
    M(I, STATUS, AddDirtyRect, READS(dirty_rect, RECT))

#define CUBE_TEXTURE_ROWS(M, I)                                                                                        \
    BASE_TEXTURE_ROWS(M, I)                                                                                            \
    M(I, STATUS, GetLevelDesc, U32(Level), WRITES(pDesc, D3DSURFACE_DESC))                                             \
    M(I, STATUS, GetCubeMapSurface, U32(FaceType), U32(Level), GIVES(ppCubeMapSurface, IDirect3DSurface9))             \
    M(I, STATUS, LockRect, U32(face), U32(level), AS(locked_rect, locked_rect), READS(rect, RECT), U32(flags))         \
    M(I, UNLOCK, UnlockRect, U32(FaceType), U32(Level))                                                                \
    M(I, STATUS, AddDirtyRect, U32(face), READS(dirty_rect, RECT))

#define VOLUME_TEXTURE_ROWS(M, I)                                                                                      \
    BASE_TEXTURE_ROWS(M, I)                                                                                            \
    M(I, STATUS, GetLevelDesc, U32(Level), WRITES(pDesc, D3DVOLUME_DESC))                                              \
    M(I, STATUS, GetVolumeLevel, U32(Level), GIVES(ppVolumeLevel, IDirect3DVolume9))                                   \
    M(I, STATUS, LockBox, U32(level), AS(locked_box, locked_box), READS(box, D3DBOX), U32(flags))                      \
    M(I, UNLOCK, UnlockBox, U32(Level))                                                                                \
    M(I, STATUS, AddDirtyBox, READS(dirty_box, D3DBOX))

#define BUFFER_ROWS(M, I)                                                                                              \
    RESOURCE_ROWS(M, I)                                                                                                \
    M(I, STATUS, Lock, U32(OffsetToLock), U32(SizeToLock), AS(locked_bytes, ppbData), U32(Flags))                      \
    M(I, STATUS, Unlock)

#define VERTEX_BUFFER_ROWS(M, I)                                                                                       \
    BUFFER_ROWS(M, I)                                                                                                  \
    M(I, STATUS, GetDesc, WRITES(pDesc, D3DVERTEXBUFFER_DESC))

#define INDEX_BUFFER_ROWS(M, I)                                                                                        \
    BUFFER_ROWS(M, I)                                                                                                  \
    M(I, STATUS, GetDesc, WRITES(pDesc, D3DINDEXBUFFER_DESC))

#define DECLARATION_ROWS(M, I)                                                                                         \
    CHILD_ROWS(M, I)                                                                                                   \
    M(I, STATUS, GetDeclaration, AS(declaration, pElement), WRITES(pNumElements, UINT))

#define SHADER_ROWS(M, I)                                                                                              \
    CHILD_ROWS(M, I)                                                                                                   \
    M(I, STATUS, GetFunction, AS(function, pData), WRITES(pSizeOfData, UINT))

#define BLOCK_ROWS(M, I)                                                                                               \
    CHILD_ROWS(M, I)                                                                                                   \
    M(I, STATUS, Capture)                                                                                              \
    M(I, STATUS, Apply)

#define QUERY_ROWS(M, I)                                                                                               \
    CHILD_ROWS(M, I)                                                                                                   \
    M(I, NUMBER, GetType)                                                                                              \
    M(I, NUMBER, GetDataSize)                                                                                          \
    M(I, STATUS, Issue, U32(dwIssueFlags))                                                                             \
    M(I, STATUS, GetData, WRITES_MANY(pData, BYTE, 2), U32(dwSize), U32(dwGetDataFlags))
/* NOLINTEND(bugprone-macro-parentheses) */

const gr_guest_class gr_guest_IDirect3DResource9 = {.name = "IDirect3DResource9", .base = &gr_guest_IUnknown};
const gr_guest_class gr_guest_IDirect3DBaseTexture9 = {.name = "IDirect3DBaseTexture9",
                                                       .base = &gr_guest_IDirect3DResource9};

GR_GUEST_LIBRARY(d3d9, EXPORT_ROWS)
GR_GUEST_CLASS(IDirect3D9, IDirect3D9Ex, IUnknown, DIRECT3D_ROWS)
GR_GUEST_CLASS(IDirect3D9Ex, IDirect3D9Ex, IDirect3D9, DIRECT3D_EX_ROWS)
GR_GUEST_CLASS(IDirect3DDevice9, IDirect3DDevice9Ex, IUnknown, DEVICE_ROWS)
GR_GUEST_CLASS(IDirect3DDevice9Ex, IDirect3DDevice9Ex, IDirect3DDevice9, DEVICE_EX_ROWS)
GR_GUEST_CLASS(IDirect3DSwapChain9, IDirect3DSwapChain9Ex, IUnknown, CHAIN_ROWS)
GR_GUEST_CLASS(IDirect3DSwapChain9Ex, IDirect3DSwapChain9Ex, IDirect3DSwapChain9, CHAIN_EX_ROWS)
GR_GUEST_CLASS(IDirect3DSurface9, IDirect3DSurface9, IDirect3DResource9, SURFACE_ROWS)
GR_GUEST_CLASS(IDirect3DVolume9, IDirect3DVolume9, IUnknown, VOLUME_ROWS)
GR_GUEST_CLASS(IDirect3DTexture9, IDirect3DTexture9, IDirect3DBaseTexture9, TEXTURE_ROWS)
GR_GUEST_CLASS(IDirect3DCubeTexture9, IDirect3DCubeTexture9, IDirect3DBaseTexture9, CUBE_TEXTURE_ROWS)
GR_GUEST_CLASS(IDirect3DVolumeTexture9, IDirect3DVolumeTexture9, IDirect3DBaseTexture9, VOLUME_TEXTURE_ROWS)
GR_GUEST_CLASS(IDirect3DVertexBuffer9, IDirect3DVertexBuffer9, IDirect3DResource9, VERTEX_BUFFER_ROWS)
GR_GUEST_CLASS(IDirect3DIndexBuffer9, IDirect3DIndexBuffer9, IDirect3DResource9, INDEX_BUFFER_ROWS)
GR_GUEST_CLASS(IDirect3DVertexDeclaration9, IDirect3DVertexDeclaration9, IUnknown, DECLARATION_ROWS)
GR_GUEST_CLASS(IDirect3DVertexShader9, IDirect3DVertexShader9, IUnknown, SHADER_ROWS)
GR_GUEST_CLASS(IDirect3DPixelShader9, IDirect3DPixelShader9, IUnknown, SHADER_ROWS)
GR_GUEST_CLASS(IDirect3DStateBlock9, IDirect3DStateBlock9, IUnknown, BLOCK_ROWS)
GR_GUEST_CLASS(IDirect3DQuery9, IDirect3DQuery9, IUnknown, QUERY_ROWS)
