/* Every entry point of NVN: its name, the same in capitals, and the types of its parameters. GR_NVN_FUNC rows start
 * with the result's type. Whoever includes this list defines both macros, and the list undefines them. */
#ifdef GR_NVN_PROC
/* clang-format off */
GR_NVN_PROC(DeviceBuilderSetDefaults, DEVICEBUILDERSETDEFAULTS, NVNdeviceBuilder *)
GR_NVN_PROC(DeviceBuilderSetFlags, DEVICEBUILDERSETFLAGS, NVNdeviceBuilder *, int)
GR_NVN_FUNC(NVNboolean, DeviceInitialize, DEVICEINITIALIZE, NVNdevice *, const NVNdeviceBuilder *)
GR_NVN_PROC(DeviceFinalize, DEVICEFINALIZE, NVNdevice *)
GR_NVN_PROC(DeviceSetDebugLabel, DEVICESETDEBUGLABEL, NVNdevice *, const char *)
GR_NVN_FUNC(PFNNVNGENERICFUNCPTRPROC, DeviceGetProcAddress, DEVICEGETPROCADDRESS, const NVNdevice *, const char *)
GR_NVN_PROC(DeviceGetInteger, DEVICEGETINTEGER, const NVNdevice *, NVNdeviceInfo, int *)
GR_NVN_FUNC(uint64_t, DeviceGetCurrentTimestampInNanoseconds, DEVICEGETCURRENTTIMESTAMPINNANOSECONDS, const NVNdevice *)
GR_NVN_PROC(DeviceSetIntermediateShaderCache, DEVICESETINTERMEDIATESHADERCACHE, NVNdevice *, int)
GR_NVN_FUNC(NVNtextureHandle, DeviceGetTextureHandle, DEVICEGETTEXTUREHANDLE, const NVNdevice *, int, int)
GR_NVN_FUNC(NVNtextureHandle, DeviceGetTexelFetchHandle, DEVICEGETTEXELFETCHHANDLE, const NVNdevice *, int)
GR_NVN_FUNC(NVNimageHandle, DeviceGetImageHandle, DEVICEGETIMAGEHANDLE, const NVNdevice *, int)
GR_NVN_PROC(DeviceInstallDebugCallback, DEVICEINSTALLDEBUGCALLBACK, NVNdevice *, PFNNVNDEBUGCALLBACKPROC, void *,
    NVNboolean)
GR_NVN_FUNC(NVNdebugDomainId, DeviceGenerateDebugDomainId, DEVICEGENERATEDEBUGDOMAINID, const NVNdevice *, const char *)
GR_NVN_PROC(DeviceSetWindowOriginMode, DEVICESETWINDOWORIGINMODE, NVNdevice *, NVNwindowOriginMode)
GR_NVN_PROC(DeviceSetDepthMode, DEVICESETDEPTHMODE, NVNdevice *, NVNdepthMode)
GR_NVN_FUNC(NVNboolean, DeviceRegisterFastClearColor, DEVICEREGISTERFASTCLEARCOLOR, NVNdevice *, const float *,
    NVNformat)
GR_NVN_FUNC(NVNboolean, DeviceRegisterFastClearColori, DEVICEREGISTERFASTCLEARCOLORI, NVNdevice *, const int *,
    NVNformat)
GR_NVN_FUNC(NVNboolean, DeviceRegisterFastClearColorui, DEVICEREGISTERFASTCLEARCOLORUI, NVNdevice *, const uint32_t *,
    NVNformat)
GR_NVN_FUNC(NVNboolean, DeviceRegisterFastClearDepth, DEVICEREGISTERFASTCLEARDEPTH, NVNdevice *, float)
GR_NVN_FUNC(NVNwindowOriginMode, DeviceGetWindowOriginMode, DEVICEGETWINDOWORIGINMODE, const NVNdevice *)
GR_NVN_FUNC(NVNdepthMode, DeviceGetDepthMode, DEVICEGETDEPTHMODE, const NVNdevice *)
GR_NVN_FUNC(uint64_t, DeviceGetTimestampInNanoseconds, DEVICEGETTIMESTAMPINNANOSECONDS, const NVNdevice *,
    const NVNcounterData *)
GR_NVN_PROC(DeviceApplyDeferredFinalizes, DEVICEAPPLYDEFERREDFINALIZES, NVNdevice *, int)
GR_NVN_PROC(DeviceFinalizeCommandHandle, DEVICEFINALIZECOMMANDHANDLE, NVNdevice *, NVNcommandHandle)
GR_NVN_PROC(DeviceWalkDebugDatabase, DEVICEWALKDEBUGDATABASE, const NVNdevice *, NVNdebugObjectType,
    PFNNVNWALKDEBUGDATABASECALLBACKPROC, void *)
GR_NVN_FUNC(NVNseparateTextureHandle, DeviceGetSeparateTextureHandle, DEVICEGETSEPARATETEXTUREHANDLE, const NVNdevice *,
    int)
GR_NVN_FUNC(NVNseparateSamplerHandle, DeviceGetSeparateSamplerHandle, DEVICEGETSEPARATESAMPLERHANDLE, const NVNdevice *,
    int)
GR_NVN_FUNC(NVNboolean, DeviceIsExternalDebuggerAttached, DEVICEISEXTERNALDEBUGGERATTACHED, const NVNdevice *)
GR_NVN_FUNC(NVNqueueGetErrorResult, QueueGetError, QUEUEGETERROR, NVNqueue *, NVNqueueErrorInfo *)
GR_NVN_FUNC(size_t, QueueGetTotalCommandMemoryUsed, QUEUEGETTOTALCOMMANDMEMORYUSED, NVNqueue *)
GR_NVN_FUNC(size_t, QueueGetTotalControlMemoryUsed, QUEUEGETTOTALCONTROLMEMORYUSED, NVNqueue *)
GR_NVN_FUNC(size_t, QueueGetTotalComputeMemoryUsed, QUEUEGETTOTALCOMPUTEMEMORYUSED, NVNqueue *)
GR_NVN_PROC(QueueResetMemoryUsageCounts, QUEUERESETMEMORYUSAGECOUNTS, NVNqueue *)
GR_NVN_PROC(QueueBuilderSetDevice, QUEUEBUILDERSETDEVICE, NVNqueueBuilder *, NVNdevice *)
GR_NVN_PROC(QueueBuilderSetDefaults, QUEUEBUILDERSETDEFAULTS, NVNqueueBuilder *)
GR_NVN_PROC(QueueBuilderSetFlags, QUEUEBUILDERSETFLAGS, NVNqueueBuilder *, int)
GR_NVN_PROC(QueueBuilderSetCommandMemorySize, QUEUEBUILDERSETCOMMANDMEMORYSIZE, NVNqueueBuilder *, size_t)
GR_NVN_PROC(QueueBuilderSetComputeMemorySize, QUEUEBUILDERSETCOMPUTEMEMORYSIZE, NVNqueueBuilder *, size_t)
GR_NVN_PROC(QueueBuilderSetControlMemorySize, QUEUEBUILDERSETCONTROLMEMORYSIZE, NVNqueueBuilder *, size_t)
GR_NVN_FUNC(size_t, QueueBuilderGetQueueMemorySize, QUEUEBUILDERGETQUEUEMEMORYSIZE, const NVNqueueBuilder *)
GR_NVN_PROC(QueueBuilderSetQueueMemory, QUEUEBUILDERSETQUEUEMEMORY, NVNqueueBuilder *, void *, size_t)
GR_NVN_PROC(QueueBuilderSetCommandFlushThreshold, QUEUEBUILDERSETCOMMANDFLUSHTHRESHOLD, NVNqueueBuilder *, size_t)
GR_NVN_FUNC(NVNboolean, QueueInitialize, QUEUEINITIALIZE, NVNqueue *, const NVNqueueBuilder *)
GR_NVN_PROC(QueueFinalize, QUEUEFINALIZE, NVNqueue *)
GR_NVN_PROC(QueueSetDebugLabel, QUEUESETDEBUGLABEL, NVNqueue *, const char *)
GR_NVN_PROC(QueueSubmitCommands, QUEUESUBMITCOMMANDS, NVNqueue *, int, const NVNcommandHandle *)
GR_NVN_PROC(QueueFlush, QUEUEFLUSH, NVNqueue *)
GR_NVN_PROC(QueueFinish, QUEUEFINISH, NVNqueue *)
GR_NVN_PROC(QueuePresentTexture, QUEUEPRESENTTEXTURE, NVNqueue *, NVNwindow *, int)
GR_NVN_FUNC(NVNqueueAcquireTextureResult, QueueAcquireTexture, QUEUEACQUIRETEXTURE, NVNqueue *, NVNwindow *, int *)
GR_NVN_PROC(WindowBuilderSetDevice, WINDOWBUILDERSETDEVICE, NVNwindowBuilder *, NVNdevice *)
GR_NVN_PROC(WindowBuilderSetDefaults, WINDOWBUILDERSETDEFAULTS, NVNwindowBuilder *)
GR_NVN_PROC(WindowBuilderSetNativeWindow, WINDOWBUILDERSETNATIVEWINDOW, NVNwindowBuilder *, NVNnativeWindow)
GR_NVN_PROC(WindowBuilderSetTextures, WINDOWBUILDERSETTEXTURES, NVNwindowBuilder *, int, NVNtexture *const *)
GR_NVN_PROC(WindowBuilderSetPresentInterval, WINDOWBUILDERSETPRESENTINTERVAL, NVNwindowBuilder *, int)
GR_NVN_FUNC(NVNnativeWindow, WindowBuilderGetNativeWindow, WINDOWBUILDERGETNATIVEWINDOW, const NVNwindowBuilder *)
GR_NVN_FUNC(int, WindowBuilderGetPresentInterval, WINDOWBUILDERGETPRESENTINTERVAL, const NVNwindowBuilder *)
GR_NVN_FUNC(NVNboolean, WindowInitialize, WINDOWINITIALIZE, NVNwindow *, const NVNwindowBuilder *)
GR_NVN_PROC(WindowFinalize, WINDOWFINALIZE, NVNwindow *)
GR_NVN_PROC(WindowSetDebugLabel, WINDOWSETDEBUGLABEL, NVNwindow *, const char *)
GR_NVN_FUNC(NVNwindowAcquireTextureResult, WindowAcquireTexture, WINDOWACQUIRETEXTURE, NVNwindow *, NVNsync *, int *)
GR_NVN_FUNC(NVNnativeWindow, WindowGetNativeWindow, WINDOWGETNATIVEWINDOW, const NVNwindow *)
GR_NVN_FUNC(int, WindowGetPresentInterval, WINDOWGETPRESENTINTERVAL, const NVNwindow *)
GR_NVN_PROC(WindowSetPresentInterval, WINDOWSETPRESENTINTERVAL, NVNwindow *, int)
GR_NVN_PROC(WindowSetCrop, WINDOWSETCROP, NVNwindow *, int, int, int, int)
GR_NVN_PROC(WindowGetCrop, WINDOWGETCROP, const NVNwindow *, NVNrectangle *)
GR_NVN_FUNC(NVNboolean, ProgramInitialize, PROGRAMINITIALIZE, NVNprogram *, NVNdevice *)
GR_NVN_PROC(ProgramFinalize, PROGRAMFINALIZE, NVNprogram *)
GR_NVN_PROC(ProgramSetDebugLabel, PROGRAMSETDEBUGLABEL, NVNprogram *, const char *)
GR_NVN_FUNC(NVNboolean, ProgramSetShaders, PROGRAMSETSHADERS, NVNprogram *, int, const NVNshaderData *)
GR_NVN_PROC(MemoryPoolBuilderSetDevice, MEMORYPOOLBUILDERSETDEVICE, NVNmemoryPoolBuilder *, NVNdevice *)
GR_NVN_PROC(MemoryPoolBuilderSetDefaults, MEMORYPOOLBUILDERSETDEFAULTS, NVNmemoryPoolBuilder *)
GR_NVN_PROC(MemoryPoolBuilderSetStorage, MEMORYPOOLBUILDERSETSTORAGE, NVNmemoryPoolBuilder *, void *, size_t)
GR_NVN_PROC(MemoryPoolBuilderSetFlags, MEMORYPOOLBUILDERSETFLAGS, NVNmemoryPoolBuilder *, int)
GR_NVN_FUNC(void *, MemoryPoolBuilderGetMemory, MEMORYPOOLBUILDERGETMEMORY, const NVNmemoryPoolBuilder *)
GR_NVN_FUNC(size_t, MemoryPoolBuilderGetSize, MEMORYPOOLBUILDERGETSIZE, const NVNmemoryPoolBuilder *)
GR_NVN_FUNC(NVNmemoryPoolFlags, MemoryPoolBuilderGetFlags, MEMORYPOOLBUILDERGETFLAGS, const NVNmemoryPoolBuilder *)
GR_NVN_FUNC(NVNboolean, MemoryPoolInitialize, MEMORYPOOLINITIALIZE, NVNmemoryPool *, const NVNmemoryPoolBuilder *)
GR_NVN_PROC(MemoryPoolSetDebugLabel, MEMORYPOOLSETDEBUGLABEL, NVNmemoryPool *, const char *)
GR_NVN_PROC(MemoryPoolFinalize, MEMORYPOOLFINALIZE, NVNmemoryPool *)
GR_NVN_FUNC(void *, MemoryPoolMap, MEMORYPOOLMAP, const NVNmemoryPool *)
GR_NVN_PROC(MemoryPoolFlushMappedRange, MEMORYPOOLFLUSHMAPPEDRANGE, const NVNmemoryPool *, ptrdiff_t, size_t)
GR_NVN_PROC(MemoryPoolInvalidateMappedRange, MEMORYPOOLINVALIDATEMAPPEDRANGE, const NVNmemoryPool *, ptrdiff_t, size_t)
GR_NVN_FUNC(NVNbufferAddress, MemoryPoolGetBufferAddress, MEMORYPOOLGETBUFFERADDRESS, const NVNmemoryPool *)
GR_NVN_FUNC(NVNboolean, MemoryPoolMapVirtual, MEMORYPOOLMAPVIRTUAL, NVNmemoryPool *, int, const NVNmappingRequest *)
GR_NVN_FUNC(size_t, MemoryPoolGetSize, MEMORYPOOLGETSIZE, const NVNmemoryPool *)
GR_NVN_FUNC(NVNmemoryPoolFlags, MemoryPoolGetFlags, MEMORYPOOLGETFLAGS, const NVNmemoryPool *)
GR_NVN_FUNC(NVNboolean, TexturePoolInitialize, TEXTUREPOOLINITIALIZE, NVNtexturePool *, const NVNmemoryPool *,
    ptrdiff_t, int)
GR_NVN_PROC(TexturePoolSetDebugLabel, TEXTUREPOOLSETDEBUGLABEL, NVNtexturePool *, const char *)
GR_NVN_PROC(TexturePoolFinalize, TEXTUREPOOLFINALIZE, NVNtexturePool *)
GR_NVN_PROC(TexturePoolRegisterTexture, TEXTUREPOOLREGISTERTEXTURE, const NVNtexturePool *, int, const NVNtexture *,
    const NVNtextureView *)
GR_NVN_PROC(TexturePoolRegisterImage, TEXTUREPOOLREGISTERIMAGE, const NVNtexturePool *, int, const NVNtexture *,
    const NVNtextureView *)
GR_NVN_FUNC(const NVNmemoryPool *, TexturePoolGetMemoryPool, TEXTUREPOOLGETMEMORYPOOL, const NVNtexturePool *)
GR_NVN_FUNC(ptrdiff_t, TexturePoolGetMemoryOffset, TEXTUREPOOLGETMEMORYOFFSET, const NVNtexturePool *)
GR_NVN_FUNC(int, TexturePoolGetSize, TEXTUREPOOLGETSIZE, const NVNtexturePool *)
GR_NVN_FUNC(NVNboolean, SamplerPoolInitialize, SAMPLERPOOLINITIALIZE, NVNsamplerPool *, const NVNmemoryPool *,
    ptrdiff_t, int)
GR_NVN_PROC(SamplerPoolSetDebugLabel, SAMPLERPOOLSETDEBUGLABEL, NVNsamplerPool *, const char *)
GR_NVN_PROC(SamplerPoolFinalize, SAMPLERPOOLFINALIZE, NVNsamplerPool *)
GR_NVN_PROC(SamplerPoolRegisterSampler, SAMPLERPOOLREGISTERSAMPLER, const NVNsamplerPool *, int, const NVNsampler *)
GR_NVN_PROC(SamplerPoolRegisterSamplerBuilder, SAMPLERPOOLREGISTERSAMPLERBUILDER, const NVNsamplerPool *, int,
    const NVNsamplerBuilder *)
GR_NVN_FUNC(const NVNmemoryPool *, SamplerPoolGetMemoryPool, SAMPLERPOOLGETMEMORYPOOL, const NVNsamplerPool *)
GR_NVN_FUNC(ptrdiff_t, SamplerPoolGetMemoryOffset, SAMPLERPOOLGETMEMORYOFFSET, const NVNsamplerPool *)
GR_NVN_FUNC(int, SamplerPoolGetSize, SAMPLERPOOLGETSIZE, const NVNsamplerPool *)
GR_NVN_PROC(BufferBuilderSetDevice, BUFFERBUILDERSETDEVICE, NVNbufferBuilder *, NVNdevice *)
GR_NVN_PROC(BufferBuilderSetDefaults, BUFFERBUILDERSETDEFAULTS, NVNbufferBuilder *)
GR_NVN_PROC(BufferBuilderSetStorage, BUFFERBUILDERSETSTORAGE, NVNbufferBuilder *, NVNmemoryPool *, ptrdiff_t, size_t)
GR_NVN_FUNC(NVNmemoryPool, BufferBuilderGetMemoryPool, BUFFERBUILDERGETMEMORYPOOL, const NVNbufferBuilder *)
GR_NVN_FUNC(ptrdiff_t, BufferBuilderGetMemoryOffset, BUFFERBUILDERGETMEMORYOFFSET, const NVNbufferBuilder *)
GR_NVN_FUNC(size_t, BufferBuilderGetSize, BUFFERBUILDERGETSIZE, const NVNbufferBuilder *)
GR_NVN_FUNC(NVNboolean, BufferInitialize, BUFFERINITIALIZE, NVNbuffer *, const NVNbufferBuilder *)
GR_NVN_PROC(BufferSetDebugLabel, BUFFERSETDEBUGLABEL, NVNbuffer *, const char *)
GR_NVN_PROC(BufferFinalize, BUFFERFINALIZE, NVNbuffer *)
GR_NVN_FUNC(void *, BufferMap, BUFFERMAP, const NVNbuffer *)
GR_NVN_FUNC(NVNbufferAddress, BufferGetAddress, BUFFERGETADDRESS, const NVNbuffer *)
GR_NVN_PROC(BufferFlushMappedRange, BUFFERFLUSHMAPPEDRANGE, const NVNbuffer *, ptrdiff_t, size_t)
GR_NVN_PROC(BufferInvalidateMappedRange, BUFFERINVALIDATEMAPPEDRANGE, const NVNbuffer *, ptrdiff_t, size_t)
GR_NVN_FUNC(NVNmemoryPool *, BufferGetMemoryPool, BUFFERGETMEMORYPOOL, const NVNbuffer *)
GR_NVN_FUNC(ptrdiff_t, BufferGetMemoryOffset, BUFFERGETMEMORYOFFSET, const NVNbuffer *)
GR_NVN_FUNC(size_t, BufferGetSize, BUFFERGETSIZE, const NVNbuffer *)
GR_NVN_FUNC(uint64_t, BufferGetDebugID, BUFFERGETDEBUGID, const NVNbuffer *)
GR_NVN_PROC(TextureBuilderSetDevice, TEXTUREBUILDERSETDEVICE, NVNtextureBuilder *, NVNdevice *)
GR_NVN_PROC(TextureBuilderSetDefaults, TEXTUREBUILDERSETDEFAULTS, NVNtextureBuilder *)
GR_NVN_PROC(TextureBuilderSetFlags, TEXTUREBUILDERSETFLAGS, NVNtextureBuilder *, int)
GR_NVN_PROC(TextureBuilderSetTarget, TEXTUREBUILDERSETTARGET, NVNtextureBuilder *, NVNtextureTarget)
GR_NVN_PROC(TextureBuilderSetWidth, TEXTUREBUILDERSETWIDTH, NVNtextureBuilder *, int)
GR_NVN_PROC(TextureBuilderSetHeight, TEXTUREBUILDERSETHEIGHT, NVNtextureBuilder *, int)
GR_NVN_PROC(TextureBuilderSetDepth, TEXTUREBUILDERSETDEPTH, NVNtextureBuilder *, int)
GR_NVN_PROC(TextureBuilderSetSize1D, TEXTUREBUILDERSETSIZE1D, NVNtextureBuilder *, int)
GR_NVN_PROC(TextureBuilderSetSize2D, TEXTUREBUILDERSETSIZE2D, NVNtextureBuilder *, int, int)
GR_NVN_PROC(TextureBuilderSetSize3D, TEXTUREBUILDERSETSIZE3D, NVNtextureBuilder *, int, int, int)
GR_NVN_PROC(TextureBuilderSetLevels, TEXTUREBUILDERSETLEVELS, NVNtextureBuilder *, int)
GR_NVN_PROC(TextureBuilderSetFormat, TEXTUREBUILDERSETFORMAT, NVNtextureBuilder *, NVNformat)
GR_NVN_PROC(TextureBuilderSetSamples, TEXTUREBUILDERSETSAMPLES, NVNtextureBuilder *, int)
GR_NVN_PROC(TextureBuilderSetSwizzle, TEXTUREBUILDERSETSWIZZLE, NVNtextureBuilder *, NVNtextureSwizzle,
    NVNtextureSwizzle, NVNtextureSwizzle, NVNtextureSwizzle)
GR_NVN_PROC(TextureBuilderSetDepthStencilMode, TEXTUREBUILDERSETDEPTHSTENCILMODE, NVNtextureBuilder *,
    NVNtextureDepthStencilMode)
GR_NVN_FUNC(size_t, TextureBuilderGetStorageSize, TEXTUREBUILDERGETSTORAGESIZE, const NVNtextureBuilder *)
GR_NVN_FUNC(size_t, TextureBuilderGetStorageAlignment, TEXTUREBUILDERGETSTORAGEALIGNMENT, const NVNtextureBuilder *)
GR_NVN_PROC(TextureBuilderSetStorage, TEXTUREBUILDERSETSTORAGE, NVNtextureBuilder *, NVNmemoryPool *, ptrdiff_t)
GR_NVN_PROC(TextureBuilderSetPackagedTextureData, TEXTUREBUILDERSETPACKAGEDTEXTUREDATA, NVNtextureBuilder *,
    const void *)
GR_NVN_PROC(TextureBuilderSetPackagedTextureLayout, TEXTUREBUILDERSETPACKAGEDTEXTURELAYOUT, NVNtextureBuilder *,
    const NVNpackagedTextureLayout *)
GR_NVN_PROC(TextureBuilderSetStride, TEXTUREBUILDERSETSTRIDE, NVNtextureBuilder *, ptrdiff_t)
GR_NVN_PROC(TextureBuilderSetGLTextureName, TEXTUREBUILDERSETGLTEXTURENAME, NVNtextureBuilder *, uint32_t)
GR_NVN_FUNC(NVNstorageClass, TextureBuilderGetStorageClass, TEXTUREBUILDERGETSTORAGECLASS, const NVNtextureBuilder *)
GR_NVN_FUNC(NVNtextureFlags, TextureBuilderGetFlags, TEXTUREBUILDERGETFLAGS, const NVNtextureBuilder *)
GR_NVN_FUNC(NVNtextureTarget, TextureBuilderGetTarget, TEXTUREBUILDERGETTARGET, const NVNtextureBuilder *)
GR_NVN_FUNC(int, TextureBuilderGetWidth, TEXTUREBUILDERGETWIDTH, const NVNtextureBuilder *)
GR_NVN_FUNC(int, TextureBuilderGetHeight, TEXTUREBUILDERGETHEIGHT, const NVNtextureBuilder *)
GR_NVN_FUNC(int, TextureBuilderGetDepth, TEXTUREBUILDERGETDEPTH, const NVNtextureBuilder *)
GR_NVN_FUNC(int, TextureBuilderGetLevels, TEXTUREBUILDERGETLEVELS, const NVNtextureBuilder *)
GR_NVN_FUNC(NVNformat, TextureBuilderGetFormat, TEXTUREBUILDERGETFORMAT, const NVNtextureBuilder *)
GR_NVN_FUNC(int, TextureBuilderGetSamples, TEXTUREBUILDERGETSAMPLES, const NVNtextureBuilder *)
GR_NVN_PROC(TextureBuilderGetSwizzle, TEXTUREBUILDERGETSWIZZLE, const NVNtextureBuilder *, NVNtextureSwizzle *,
    NVNtextureSwizzle *, NVNtextureSwizzle *, NVNtextureSwizzle *)
GR_NVN_FUNC(NVNtextureDepthStencilMode, TextureBuilderGetDepthStencilMode, TEXTUREBUILDERGETDEPTHSTENCILMODE,
    const NVNtextureBuilder *)
GR_NVN_FUNC(const void *, TextureBuilderGetPackagedTextureData, TEXTUREBUILDERGETPACKAGEDTEXTUREDATA,
    const NVNtextureBuilder *)
GR_NVN_FUNC(ptrdiff_t, TextureBuilderGetStride, TEXTUREBUILDERGETSTRIDE, const NVNtextureBuilder *)
GR_NVN_PROC(TextureBuilderGetSparseTileLayout, TEXTUREBUILDERGETSPARSETILELAYOUT, const NVNtextureBuilder *,
    NVNtextureSparseTileLayout *)
GR_NVN_FUNC(uint32_t, TextureBuilderGetGLTextureName, TEXTUREBUILDERGETGLTEXTURENAME, const NVNtextureBuilder *)
GR_NVN_FUNC(size_t, TextureBuilderGetZCullStorageSize, TEXTUREBUILDERGETZCULLSTORAGESIZE, const NVNtextureBuilder *)
GR_NVN_FUNC(NVNmemoryPool, TextureBuilderGetMemoryPool, TEXTUREBUILDERGETMEMORYPOOL, const NVNtextureBuilder *)
GR_NVN_FUNC(ptrdiff_t, TextureBuilderGetMemoryOffset, TEXTUREBUILDERGETMEMORYOFFSET, const NVNtextureBuilder *)
GR_NVN_PROC(TextureViewSetDefaults, TEXTUREVIEWSETDEFAULTS, NVNtextureView *)
GR_NVN_PROC(TextureViewSetLevels, TEXTUREVIEWSETLEVELS, NVNtextureView *, int, int)
GR_NVN_PROC(TextureViewSetLayers, TEXTUREVIEWSETLAYERS, NVNtextureView *, int, int)
GR_NVN_PROC(TextureViewSetFormat, TEXTUREVIEWSETFORMAT, NVNtextureView *, NVNformat)
GR_NVN_PROC(TextureViewSetSwizzle, TEXTUREVIEWSETSWIZZLE, NVNtextureView *, NVNtextureSwizzle, NVNtextureSwizzle,
    NVNtextureSwizzle, NVNtextureSwizzle)
GR_NVN_PROC(TextureViewSetDepthStencilMode, TEXTUREVIEWSETDEPTHSTENCILMODE, NVNtextureView *,
    NVNtextureDepthStencilMode)
GR_NVN_PROC(TextureViewSetTarget, TEXTUREVIEWSETTARGET, NVNtextureView *, NVNtextureTarget)
GR_NVN_FUNC(NVNboolean, TextureViewGetLevels, TEXTUREVIEWGETLEVELS, const NVNtextureView *, int *, int *)
GR_NVN_FUNC(NVNboolean, TextureViewGetLayers, TEXTUREVIEWGETLAYERS, const NVNtextureView *, int *, int *)
GR_NVN_FUNC(NVNboolean, TextureViewGetFormat, TEXTUREVIEWGETFORMAT, const NVNtextureView *, NVNformat *)
GR_NVN_FUNC(NVNboolean, TextureViewGetSwizzle, TEXTUREVIEWGETSWIZZLE, const NVNtextureView *, NVNtextureSwizzle *,
    NVNtextureSwizzle *, NVNtextureSwizzle *, NVNtextureSwizzle *)
GR_NVN_FUNC(NVNboolean, TextureViewGetDepthStencilMode, TEXTUREVIEWGETDEPTHSTENCILMODE, const NVNtextureView *,
    NVNtextureDepthStencilMode *)
GR_NVN_FUNC(NVNboolean, TextureViewGetTarget, TEXTUREVIEWGETTARGET, const NVNtextureView *, NVNtextureTarget *)
GR_NVN_FUNC(NVNboolean, TextureViewCompare, TEXTUREVIEWCOMPARE, const NVNtextureView *, const NVNtextureView *)
GR_NVN_FUNC(NVNboolean, TextureInitialize, TEXTUREINITIALIZE, NVNtexture *, const NVNtextureBuilder *)
GR_NVN_FUNC(size_t, TextureGetZCullStorageSize, TEXTUREGETZCULLSTORAGESIZE, const NVNtexture *)
GR_NVN_PROC(TextureFinalize, TEXTUREFINALIZE, NVNtexture *)
GR_NVN_PROC(TextureSetDebugLabel, TEXTURESETDEBUGLABEL, NVNtexture *, const char *)
GR_NVN_FUNC(NVNstorageClass, TextureGetStorageClass, TEXTUREGETSTORAGECLASS, const NVNtexture *)
GR_NVN_FUNC(ptrdiff_t, TextureGetViewOffset, TEXTUREGETVIEWOFFSET, const NVNtexture *, const NVNtextureView *)
GR_NVN_FUNC(NVNtextureFlags, TextureGetFlags, TEXTUREGETFLAGS, const NVNtexture *)
GR_NVN_FUNC(NVNtextureTarget, TextureGetTarget, TEXTUREGETTARGET, const NVNtexture *)
GR_NVN_FUNC(int, TextureGetWidth, TEXTUREGETWIDTH, const NVNtexture *)
GR_NVN_FUNC(int, TextureGetHeight, TEXTUREGETHEIGHT, const NVNtexture *)
GR_NVN_FUNC(int, TextureGetDepth, TEXTUREGETDEPTH, const NVNtexture *)
GR_NVN_FUNC(int, TextureGetLevels, TEXTUREGETLEVELS, const NVNtexture *)
GR_NVN_FUNC(NVNformat, TextureGetFormat, TEXTUREGETFORMAT, const NVNtexture *)
GR_NVN_FUNC(int, TextureGetSamples, TEXTUREGETSAMPLES, const NVNtexture *)
GR_NVN_PROC(TextureGetSwizzle, TEXTUREGETSWIZZLE, const NVNtexture *, NVNtextureSwizzle *, NVNtextureSwizzle *,
    NVNtextureSwizzle *, NVNtextureSwizzle *)
GR_NVN_FUNC(NVNtextureDepthStencilMode, TextureGetDepthStencilMode, TEXTUREGETDEPTHSTENCILMODE, const NVNtexture *)
GR_NVN_FUNC(ptrdiff_t, TextureGetStride, TEXTUREGETSTRIDE, const NVNtexture *)
GR_NVN_FUNC(NVNtextureAddress, TextureGetTextureAddress, TEXTUREGETTEXTUREADDRESS, const NVNtexture *)
GR_NVN_PROC(TextureGetSparseTileLayout, TEXTUREGETSPARSETILELAYOUT, const NVNtexture *, NVNtextureSparseTileLayout *)
GR_NVN_PROC(TextureWriteTexels, TEXTUREWRITETEXELS, const NVNtexture *, const NVNtextureView *, const NVNcopyRegion *,
    const void *)
GR_NVN_PROC(TextureWriteTexelsStrided, TEXTUREWRITETEXELSSTRIDED, const NVNtexture *, const NVNtextureView *,
    const NVNcopyRegion *, const void *, ptrdiff_t, ptrdiff_t)
GR_NVN_PROC(TextureReadTexels, TEXTUREREADTEXELS, const NVNtexture *, const NVNtextureView *, const NVNcopyRegion *,
    void *)
GR_NVN_PROC(TextureReadTexelsStrided, TEXTUREREADTEXELSSTRIDED, const NVNtexture *, const NVNtextureView *,
    const NVNcopyRegion *, void *, ptrdiff_t, ptrdiff_t)
GR_NVN_PROC(TextureFlushTexels, TEXTUREFLUSHTEXELS, const NVNtexture *, const NVNtextureView *, const NVNcopyRegion *)
GR_NVN_PROC(TextureInvalidateTexels, TEXTUREINVALIDATETEXELS, const NVNtexture *, const NVNtextureView *,
    const NVNcopyRegion *)
GR_NVN_FUNC(NVNmemoryPool, TextureGetMemoryPool, TEXTUREGETMEMORYPOOL, const NVNtexture *)
GR_NVN_FUNC(ptrdiff_t, TextureGetMemoryOffset, TEXTUREGETMEMORYOFFSET, const NVNtexture *)
GR_NVN_FUNC(int, TextureGetStorageSize, TEXTUREGETSTORAGESIZE, const NVNtexture *)
GR_NVN_FUNC(NVNboolean, TextureCompare, TEXTURECOMPARE, const NVNtexture *, const NVNtexture *)
GR_NVN_FUNC(uint64_t, TextureGetDebugID, TEXTUREGETDEBUGID, const NVNtexture *)
GR_NVN_PROC(SamplerBuilderSetDevice, SAMPLERBUILDERSETDEVICE, NVNsamplerBuilder *, NVNdevice *)
GR_NVN_PROC(SamplerBuilderSetDefaults, SAMPLERBUILDERSETDEFAULTS, NVNsamplerBuilder *)
GR_NVN_PROC(SamplerBuilderSetMinMagFilter, SAMPLERBUILDERSETMINMAGFILTER, NVNsamplerBuilder *, NVNminFilter,
    NVNmagFilter)
GR_NVN_PROC(SamplerBuilderSetWrapMode, SAMPLERBUILDERSETWRAPMODE, NVNsamplerBuilder *, NVNwrapMode, NVNwrapMode,
    NVNwrapMode)
GR_NVN_PROC(SamplerBuilderSetLodClamp, SAMPLERBUILDERSETLODCLAMP, NVNsamplerBuilder *, float, float)
GR_NVN_PROC(SamplerBuilderSetLodBias, SAMPLERBUILDERSETLODBIAS, NVNsamplerBuilder *, float)
GR_NVN_PROC(SamplerBuilderSetCompare, SAMPLERBUILDERSETCOMPARE, NVNsamplerBuilder *, NVNcompareMode, NVNcompareFunc)
GR_NVN_PROC(SamplerBuilderSetBorderColor, SAMPLERBUILDERSETBORDERCOLOR, NVNsamplerBuilder *, const float *)
GR_NVN_PROC(SamplerBuilderSetBorderColori, SAMPLERBUILDERSETBORDERCOLORI, NVNsamplerBuilder *, const int *)
GR_NVN_PROC(SamplerBuilderSetBorderColorui, SAMPLERBUILDERSETBORDERCOLORUI, NVNsamplerBuilder *, const uint32_t *)
GR_NVN_PROC(SamplerBuilderSetMaxAnisotropy, SAMPLERBUILDERSETMAXANISOTROPY, NVNsamplerBuilder *, float)
GR_NVN_PROC(SamplerBuilderSetReductionFilter, SAMPLERBUILDERSETREDUCTIONFILTER, NVNsamplerBuilder *,
    NVNsamplerReduction)
GR_NVN_PROC(SamplerBuilderSetLodSnap, SAMPLERBUILDERSETLODSNAP, NVNsamplerBuilder *, float)
GR_NVN_PROC(SamplerBuilderGetMinMagFilter, SAMPLERBUILDERGETMINMAGFILTER, const NVNsamplerBuilder *, NVNminFilter *,
    NVNmagFilter *)
GR_NVN_PROC(SamplerBuilderGetWrapMode, SAMPLERBUILDERGETWRAPMODE, const NVNsamplerBuilder *, NVNwrapMode *,
    NVNwrapMode *, NVNwrapMode *)
GR_NVN_PROC(SamplerBuilderGetLodClamp, SAMPLERBUILDERGETLODCLAMP, const NVNsamplerBuilder *, float *, float *)
GR_NVN_FUNC(float, SamplerBuilderGetLodBias, SAMPLERBUILDERGETLODBIAS, const NVNsamplerBuilder *)
GR_NVN_PROC(SamplerBuilderGetCompare, SAMPLERBUILDERGETCOMPARE, const NVNsamplerBuilder *, NVNcompareMode *,
    NVNcompareFunc *)
GR_NVN_PROC(SamplerBuilderGetBorderColor, SAMPLERBUILDERGETBORDERCOLOR, const NVNsamplerBuilder *, float *)
GR_NVN_PROC(SamplerBuilderGetBorderColori, SAMPLERBUILDERGETBORDERCOLORI, const NVNsamplerBuilder *, int *)
GR_NVN_PROC(SamplerBuilderGetBorderColorui, SAMPLERBUILDERGETBORDERCOLORUI, const NVNsamplerBuilder *, uint32_t *)
GR_NVN_FUNC(float, SamplerBuilderGetMaxAnisotropy, SAMPLERBUILDERGETMAXANISOTROPY, const NVNsamplerBuilder *)
GR_NVN_FUNC(NVNsamplerReduction, SamplerBuilderGetReductionFilter, SAMPLERBUILDERGETREDUCTIONFILTER,
    const NVNsamplerBuilder *)
GR_NVN_FUNC(float, SamplerBuilderGetLodSnap, SAMPLERBUILDERGETLODSNAP, const NVNsamplerBuilder *)
GR_NVN_FUNC(NVNboolean, SamplerInitialize, SAMPLERINITIALIZE, NVNsampler *, const NVNsamplerBuilder *)
GR_NVN_PROC(SamplerFinalize, SAMPLERFINALIZE, NVNsampler *)
GR_NVN_PROC(SamplerSetDebugLabel, SAMPLERSETDEBUGLABEL, NVNsampler *, const char *)
GR_NVN_PROC(SamplerGetMinMagFilter, SAMPLERGETMINMAGFILTER, const NVNsampler *, NVNminFilter *, NVNmagFilter *)
GR_NVN_PROC(SamplerGetWrapMode, SAMPLERGETWRAPMODE, const NVNsampler *, NVNwrapMode *, NVNwrapMode *, NVNwrapMode *)
GR_NVN_PROC(SamplerGetLodClamp, SAMPLERGETLODCLAMP, const NVNsampler *, float *, float *)
GR_NVN_FUNC(float, SamplerGetLodBias, SAMPLERGETLODBIAS, const NVNsampler *)
GR_NVN_PROC(SamplerGetCompare, SAMPLERGETCOMPARE, const NVNsampler *, NVNcompareMode *, NVNcompareFunc *)
GR_NVN_PROC(SamplerGetBorderColor, SAMPLERGETBORDERCOLOR, const NVNsampler *, float *)
GR_NVN_PROC(SamplerGetBorderColori, SAMPLERGETBORDERCOLORI, const NVNsampler *, int *)
GR_NVN_PROC(SamplerGetBorderColorui, SAMPLERGETBORDERCOLORUI, const NVNsampler *, uint32_t *)
GR_NVN_FUNC(float, SamplerGetMaxAnisotropy, SAMPLERGETMAXANISOTROPY, const NVNsampler *)
GR_NVN_FUNC(NVNsamplerReduction, SamplerGetReductionFilter, SAMPLERGETREDUCTIONFILTER, const NVNsampler *)
GR_NVN_FUNC(NVNboolean, SamplerCompare, SAMPLERCOMPARE, const NVNsampler *, const NVNsampler *)
GR_NVN_FUNC(uint64_t, SamplerGetDebugID, SAMPLERGETDEBUGID, const NVNsampler *)
GR_NVN_PROC(BlendStateSetDefaults, BLENDSTATESETDEFAULTS, NVNblendState *)
GR_NVN_PROC(BlendStateSetBlendTarget, BLENDSTATESETBLENDTARGET, NVNblendState *, int)
GR_NVN_PROC(BlendStateSetBlendFunc, BLENDSTATESETBLENDFUNC, NVNblendState *, NVNblendFunc, NVNblendFunc, NVNblendFunc,
    NVNblendFunc)
GR_NVN_PROC(BlendStateSetBlendEquation, BLENDSTATESETBLENDEQUATION, NVNblendState *, NVNblendEquation, NVNblendEquation)
GR_NVN_PROC(BlendStateSetAdvancedMode, BLENDSTATESETADVANCEDMODE, NVNblendState *, NVNblendAdvancedMode)
GR_NVN_PROC(BlendStateSetAdvancedOverlap, BLENDSTATESETADVANCEDOVERLAP, NVNblendState *, NVNblendAdvancedOverlap)
GR_NVN_PROC(BlendStateSetAdvancedPremultipliedSrc, BLENDSTATESETADVANCEDPREMULTIPLIEDSRC, NVNblendState *, NVNboolean)
GR_NVN_PROC(BlendStateSetAdvancedNormalizedDst, BLENDSTATESETADVANCEDNORMALIZEDDST, NVNblendState *, NVNboolean)
GR_NVN_FUNC(int, BlendStateGetBlendTarget, BLENDSTATEGETBLENDTARGET, const NVNblendState *)
GR_NVN_PROC(BlendStateGetBlendFunc, BLENDSTATEGETBLENDFUNC, const NVNblendState *, NVNblendFunc *, NVNblendFunc *,
    NVNblendFunc *, NVNblendFunc *)
GR_NVN_PROC(BlendStateGetBlendEquation, BLENDSTATEGETBLENDEQUATION, const NVNblendState *, NVNblendEquation *,
    NVNblendEquation *)
GR_NVN_FUNC(NVNblendAdvancedMode, BlendStateGetAdvancedMode, BLENDSTATEGETADVANCEDMODE, const NVNblendState *)
GR_NVN_FUNC(NVNblendAdvancedOverlap, BlendStateGetAdvancedOverlap, BLENDSTATEGETADVANCEDOVERLAP, const NVNblendState *)
GR_NVN_FUNC(NVNboolean, BlendStateGetAdvancedPremultipliedSrc, BLENDSTATEGETADVANCEDPREMULTIPLIEDSRC,
    const NVNblendState *)
GR_NVN_FUNC(NVNboolean, BlendStateGetAdvancedNormalizedDst, BLENDSTATEGETADVANCEDNORMALIZEDDST, const NVNblendState *)
GR_NVN_PROC(ColorStateSetDefaults, COLORSTATESETDEFAULTS, NVNcolorState *)
GR_NVN_PROC(ColorStateSetBlendEnable, COLORSTATESETBLENDENABLE, NVNcolorState *, int, NVNboolean)
GR_NVN_PROC(ColorStateSetLogicOp, COLORSTATESETLOGICOP, NVNcolorState *, NVNlogicOp)
GR_NVN_PROC(ColorStateSetAlphaTest, COLORSTATESETALPHATEST, NVNcolorState *, NVNalphaFunc)
GR_NVN_FUNC(NVNboolean, ColorStateGetBlendEnable, COLORSTATEGETBLENDENABLE, const NVNcolorState *, int)
GR_NVN_FUNC(NVNlogicOp, ColorStateGetLogicOp, COLORSTATEGETLOGICOP, const NVNcolorState *)
GR_NVN_FUNC(NVNalphaFunc, ColorStateGetAlphaTest, COLORSTATEGETALPHATEST, const NVNcolorState *)
GR_NVN_PROC(ChannelMaskStateSetDefaults, CHANNELMASKSTATESETDEFAULTS, NVNchannelMaskState *)
GR_NVN_PROC(ChannelMaskStateSetChannelMask, CHANNELMASKSTATESETCHANNELMASK, NVNchannelMaskState *, int, NVNboolean,
    NVNboolean, NVNboolean, NVNboolean)
GR_NVN_PROC(ChannelMaskStateGetChannelMask, CHANNELMASKSTATEGETCHANNELMASK, const NVNchannelMaskState *, int,
    NVNboolean *, NVNboolean *, NVNboolean *, NVNboolean *)
GR_NVN_PROC(MultisampleStateSetDefaults, MULTISAMPLESTATESETDEFAULTS, NVNmultisampleState *)
GR_NVN_PROC(MultisampleStateSetMultisampleEnable, MULTISAMPLESTATESETMULTISAMPLEENABLE, NVNmultisampleState *,
    NVNboolean)
GR_NVN_PROC(MultisampleStateSetSamples, MULTISAMPLESTATESETSAMPLES, NVNmultisampleState *, int)
GR_NVN_PROC(MultisampleStateSetAlphaToCoverageEnable, MULTISAMPLESTATESETALPHATOCOVERAGEENABLE, NVNmultisampleState *,
    NVNboolean)
GR_NVN_PROC(MultisampleStateSetAlphaToCoverageDither, MULTISAMPLESTATESETALPHATOCOVERAGEDITHER, NVNmultisampleState *,
    NVNboolean)
GR_NVN_FUNC(NVNboolean, MultisampleStateGetMultisampleEnable, MULTISAMPLESTATEGETMULTISAMPLEENABLE,
    const NVNmultisampleState *)
GR_NVN_FUNC(int, MultisampleStateGetSamples, MULTISAMPLESTATEGETSAMPLES, const NVNmultisampleState *)
GR_NVN_FUNC(NVNboolean, MultisampleStateGetAlphaToCoverageEnable, MULTISAMPLESTATEGETALPHATOCOVERAGEENABLE,
    const NVNmultisampleState *)
GR_NVN_FUNC(NVNboolean, MultisampleStateGetAlphaToCoverageDither, MULTISAMPLESTATEGETALPHATOCOVERAGEDITHER,
    const NVNmultisampleState *)
GR_NVN_PROC(MultisampleStateSetRasterSamples, MULTISAMPLESTATESETRASTERSAMPLES, NVNmultisampleState *, int)
GR_NVN_FUNC(int, MultisampleStateGetRasterSamples, MULTISAMPLESTATEGETRASTERSAMPLES, NVNmultisampleState *)
GR_NVN_PROC(MultisampleStateSetCoverageModulationMode, MULTISAMPLESTATESETCOVERAGEMODULATIONMODE, NVNmultisampleState *,
    NVNcoverageModulationMode)
GR_NVN_FUNC(NVNcoverageModulationMode, MultisampleStateGetCoverageModulationMode,
    MULTISAMPLESTATEGETCOVERAGEMODULATIONMODE, const NVNmultisampleState *)
GR_NVN_PROC(MultisampleStateSetCoverageToColorEnable, MULTISAMPLESTATESETCOVERAGETOCOLORENABLE, NVNmultisampleState *,
    NVNboolean)
GR_NVN_FUNC(NVNboolean, MultisampleStateGetCoverageToColorEnable, MULTISAMPLESTATEGETCOVERAGETOCOLORENABLE,
    const NVNmultisampleState *)
GR_NVN_PROC(MultisampleStateSetCoverageToColorOutput, MULTISAMPLESTATESETCOVERAGETOCOLOROUTPUT, NVNmultisampleState *,
    int)
GR_NVN_FUNC(int, MultisampleStateGetCoverageToColorOutput, MULTISAMPLESTATEGETCOVERAGETOCOLOROUTPUT,
    const NVNmultisampleState *)
GR_NVN_PROC(MultisampleStateSetSampleLocationsEnable, MULTISAMPLESTATESETSAMPLELOCATIONSENABLE, NVNmultisampleState *,
    NVNboolean)
GR_NVN_FUNC(NVNboolean, MultisampleStateGetSampleLocationsEnable, MULTISAMPLESTATEGETSAMPLELOCATIONSENABLE,
    const NVNmultisampleState *)
GR_NVN_PROC(MultisampleStateGetSampleLocationsGrid, MULTISAMPLESTATEGETSAMPLELOCATIONSGRID, NVNmultisampleState *,
    int *, int *)
GR_NVN_PROC(MultisampleStateSetSampleLocationsGridEnable, MULTISAMPLESTATESETSAMPLELOCATIONSGRIDENABLE,
    NVNmultisampleState *, NVNboolean)
GR_NVN_FUNC(NVNboolean, MultisampleStateGetSampleLocationsGridEnable, MULTISAMPLESTATEGETSAMPLELOCATIONSGRIDENABLE,
    const NVNmultisampleState *)
GR_NVN_PROC(MultisampleStateSetSampleLocations, MULTISAMPLESTATESETSAMPLELOCATIONS, NVNmultisampleState *, int, int,
    const float *)
GR_NVN_PROC(PolygonStateSetDefaults, POLYGONSTATESETDEFAULTS, NVNpolygonState *)
GR_NVN_PROC(PolygonStateSetCullFace, POLYGONSTATESETCULLFACE, NVNpolygonState *, NVNface)
GR_NVN_PROC(PolygonStateSetFrontFace, POLYGONSTATESETFRONTFACE, NVNpolygonState *, NVNfrontFace)
GR_NVN_PROC(PolygonStateSetPolygonMode, POLYGONSTATESETPOLYGONMODE, NVNpolygonState *, NVNpolygonMode)
GR_NVN_PROC(PolygonStateSetPolygonOffsetEnables, POLYGONSTATESETPOLYGONOFFSETENABLES, NVNpolygonState *, int)
GR_NVN_FUNC(NVNface, PolygonStateGetCullFace, POLYGONSTATEGETCULLFACE, const NVNpolygonState *)
GR_NVN_FUNC(NVNfrontFace, PolygonStateGetFrontFace, POLYGONSTATEGETFRONTFACE, const NVNpolygonState *)
GR_NVN_FUNC(NVNpolygonMode, PolygonStateGetPolygonMode, POLYGONSTATEGETPOLYGONMODE, const NVNpolygonState *)
GR_NVN_FUNC(NVNpolygonOffsetEnable, PolygonStateGetPolygonOffsetEnables, POLYGONSTATEGETPOLYGONOFFSETENABLES,
    const NVNpolygonState *)
GR_NVN_PROC(DepthStencilStateSetDefaults, DEPTHSTENCILSTATESETDEFAULTS, NVNdepthStencilState *)
GR_NVN_PROC(DepthStencilStateSetDepthTestEnable, DEPTHSTENCILSTATESETDEPTHTESTENABLE, NVNdepthStencilState *,
    NVNboolean)
GR_NVN_PROC(DepthStencilStateSetDepthWriteEnable, DEPTHSTENCILSTATESETDEPTHWRITEENABLE, NVNdepthStencilState *,
    NVNboolean)
GR_NVN_PROC(DepthStencilStateSetDepthFunc, DEPTHSTENCILSTATESETDEPTHFUNC, NVNdepthStencilState *, NVNdepthFunc)
GR_NVN_PROC(DepthStencilStateSetStencilTestEnable, DEPTHSTENCILSTATESETSTENCILTESTENABLE, NVNdepthStencilState *,
    NVNboolean)
GR_NVN_PROC(DepthStencilStateSetStencilFunc, DEPTHSTENCILSTATESETSTENCILFUNC, NVNdepthStencilState *, NVNface,
    NVNstencilFunc)
GR_NVN_PROC(DepthStencilStateSetStencilOp, DEPTHSTENCILSTATESETSTENCILOP, NVNdepthStencilState *, NVNface, NVNstencilOp,
    NVNstencilOp, NVNstencilOp)
GR_NVN_FUNC(NVNboolean, DepthStencilStateGetDepthTestEnable, DEPTHSTENCILSTATEGETDEPTHTESTENABLE,
    const NVNdepthStencilState *)
GR_NVN_FUNC(NVNboolean, DepthStencilStateGetDepthWriteEnable, DEPTHSTENCILSTATEGETDEPTHWRITEENABLE,
    const NVNdepthStencilState *)
GR_NVN_FUNC(NVNdepthFunc, DepthStencilStateGetDepthFunc, DEPTHSTENCILSTATEGETDEPTHFUNC, const NVNdepthStencilState *)
GR_NVN_FUNC(NVNboolean, DepthStencilStateGetStencilTestEnable, DEPTHSTENCILSTATEGETSTENCILTESTENABLE,
    const NVNdepthStencilState *)
GR_NVN_FUNC(NVNstencilFunc, DepthStencilStateGetStencilFunc, DEPTHSTENCILSTATEGETSTENCILFUNC,
    const NVNdepthStencilState *, NVNface)
GR_NVN_PROC(DepthStencilStateGetStencilOp, DEPTHSTENCILSTATEGETSTENCILOP, const NVNdepthStencilState *, NVNface,
    NVNstencilOp *, NVNstencilOp *, NVNstencilOp *)
GR_NVN_PROC(VertexAttribStateSetDefaults, VERTEXATTRIBSTATESETDEFAULTS, NVNvertexAttribState *)
GR_NVN_PROC(VertexAttribStateSetFormat, VERTEXATTRIBSTATESETFORMAT, NVNvertexAttribState *, NVNformat, ptrdiff_t)
GR_NVN_PROC(VertexAttribStateSetStreamIndex, VERTEXATTRIBSTATESETSTREAMINDEX, NVNvertexAttribState *, int)
GR_NVN_PROC(VertexAttribStateGetFormat, VERTEXATTRIBSTATEGETFORMAT, const NVNvertexAttribState *, NVNformat *,
    ptrdiff_t *)
GR_NVN_FUNC(int, VertexAttribStateGetStreamIndex, VERTEXATTRIBSTATEGETSTREAMINDEX, const NVNvertexAttribState *)
GR_NVN_PROC(VertexStreamStateSetDefaults, VERTEXSTREAMSTATESETDEFAULTS, NVNvertexStreamState *)
GR_NVN_PROC(VertexStreamStateSetStride, VERTEXSTREAMSTATESETSTRIDE, NVNvertexStreamState *, ptrdiff_t)
GR_NVN_PROC(VertexStreamStateSetDivisor, VERTEXSTREAMSTATESETDIVISOR, NVNvertexStreamState *, int)
GR_NVN_FUNC(ptrdiff_t, VertexStreamStateGetStride, VERTEXSTREAMSTATEGETSTRIDE, const NVNvertexStreamState *)
GR_NVN_FUNC(int, VertexStreamStateGetDivisor, VERTEXSTREAMSTATEGETDIVISOR, const NVNvertexStreamState *)
GR_NVN_FUNC(NVNboolean, CommandBufferInitialize, COMMANDBUFFERINITIALIZE, NVNcommandBuffer *, NVNdevice *)
GR_NVN_PROC(CommandBufferFinalize, COMMANDBUFFERFINALIZE, NVNcommandBuffer *)
GR_NVN_PROC(CommandBufferSetDebugLabel, COMMANDBUFFERSETDEBUGLABEL, NVNcommandBuffer *, const char *)
GR_NVN_PROC(CommandBufferSetMemoryCallback, COMMANDBUFFERSETMEMORYCALLBACK, NVNcommandBuffer *,
    PFNNVNCOMMANDBUFFERMEMORYCALLBACKPROC)
GR_NVN_PROC(CommandBufferSetMemoryCallbackData, COMMANDBUFFERSETMEMORYCALLBACKDATA, NVNcommandBuffer *, void *)
GR_NVN_PROC(CommandBufferAddCommandMemory, COMMANDBUFFERADDCOMMANDMEMORY, NVNcommandBuffer *, const NVNmemoryPool *,
    ptrdiff_t, size_t)
GR_NVN_PROC(CommandBufferAddControlMemory, COMMANDBUFFERADDCONTROLMEMORY, NVNcommandBuffer *, void *, size_t)
GR_NVN_FUNC(size_t, CommandBufferGetCommandMemorySize, COMMANDBUFFERGETCOMMANDMEMORYSIZE, const NVNcommandBuffer *)
GR_NVN_FUNC(size_t, CommandBufferGetCommandMemoryUsed, COMMANDBUFFERGETCOMMANDMEMORYUSED, const NVNcommandBuffer *)
GR_NVN_FUNC(size_t, CommandBufferGetCommandMemoryFree, COMMANDBUFFERGETCOMMANDMEMORYFREE, const NVNcommandBuffer *)
GR_NVN_FUNC(size_t, CommandBufferGetControlMemorySize, COMMANDBUFFERGETCONTROLMEMORYSIZE, const NVNcommandBuffer *)
GR_NVN_FUNC(size_t, CommandBufferGetControlMemoryUsed, COMMANDBUFFERGETCONTROLMEMORYUSED, const NVNcommandBuffer *)
GR_NVN_FUNC(size_t, CommandBufferGetControlMemoryFree, COMMANDBUFFERGETCONTROLMEMORYFREE, const NVNcommandBuffer *)
GR_NVN_PROC(CommandBufferBeginRecording, COMMANDBUFFERBEGINRECORDING, NVNcommandBuffer *)
GR_NVN_FUNC(NVNcommandHandle, CommandBufferEndRecording, COMMANDBUFFERENDRECORDING, NVNcommandBuffer *)
GR_NVN_PROC(CommandBufferCallCommands, COMMANDBUFFERCALLCOMMANDS, NVNcommandBuffer *, int, const NVNcommandHandle *)
GR_NVN_PROC(CommandBufferCopyCommands, COMMANDBUFFERCOPYCOMMANDS, NVNcommandBuffer *, int, const NVNcommandHandle *)
GR_NVN_PROC(CommandBufferBindBlendState, COMMANDBUFFERBINDBLENDSTATE, NVNcommandBuffer *, const NVNblendState *)
GR_NVN_PROC(CommandBufferBindChannelMaskState, COMMANDBUFFERBINDCHANNELMASKSTATE, NVNcommandBuffer *,
    const NVNchannelMaskState *)
GR_NVN_PROC(CommandBufferBindColorState, COMMANDBUFFERBINDCOLORSTATE, NVNcommandBuffer *, const NVNcolorState *)
GR_NVN_PROC(CommandBufferBindMultisampleState, COMMANDBUFFERBINDMULTISAMPLESTATE, NVNcommandBuffer *,
    const NVNmultisampleState *)
GR_NVN_PROC(CommandBufferBindPolygonState, COMMANDBUFFERBINDPOLYGONSTATE, NVNcommandBuffer *, const NVNpolygonState *)
GR_NVN_PROC(CommandBufferBindDepthStencilState, COMMANDBUFFERBINDDEPTHSTENCILSTATE, NVNcommandBuffer *,
    const NVNdepthStencilState *)
GR_NVN_PROC(CommandBufferBindVertexAttribState, COMMANDBUFFERBINDVERTEXATTRIBSTATE, NVNcommandBuffer *, int,
    const NVNvertexAttribState *)
GR_NVN_PROC(CommandBufferBindVertexStreamState, COMMANDBUFFERBINDVERTEXSTREAMSTATE, NVNcommandBuffer *, int,
    const NVNvertexStreamState *)
GR_NVN_PROC(CommandBufferBindProgram, COMMANDBUFFERBINDPROGRAM, NVNcommandBuffer *, const NVNprogram *, int)
GR_NVN_PROC(CommandBufferBindVertexBuffer, COMMANDBUFFERBINDVERTEXBUFFER, NVNcommandBuffer *, int, NVNbufferAddress,
    size_t)
GR_NVN_PROC(CommandBufferBindVertexBuffers, COMMANDBUFFERBINDVERTEXBUFFERS, NVNcommandBuffer *, int, int,
    const NVNbufferRange *)
GR_NVN_PROC(CommandBufferBindUniformBuffer, COMMANDBUFFERBINDUNIFORMBUFFER, NVNcommandBuffer *, NVNshaderStage, int,
    NVNbufferAddress, size_t)
GR_NVN_PROC(CommandBufferBindUniformBuffers, COMMANDBUFFERBINDUNIFORMBUFFERS, NVNcommandBuffer *, NVNshaderStage, int,
    int, const NVNbufferRange *)
GR_NVN_PROC(CommandBufferBindTransformFeedbackBuffer, COMMANDBUFFERBINDTRANSFORMFEEDBACKBUFFER, NVNcommandBuffer *, int,
    NVNbufferAddress, size_t)
GR_NVN_PROC(CommandBufferBindTransformFeedbackBuffers, COMMANDBUFFERBINDTRANSFORMFEEDBACKBUFFERS, NVNcommandBuffer *,
    int, int, const NVNbufferRange *)
GR_NVN_PROC(CommandBufferBindStorageBuffer, COMMANDBUFFERBINDSTORAGEBUFFER, NVNcommandBuffer *, NVNshaderStage, int,
    NVNbufferAddress, size_t)
GR_NVN_PROC(CommandBufferBindStorageBuffers, COMMANDBUFFERBINDSTORAGEBUFFERS, NVNcommandBuffer *, NVNshaderStage, int,
    int, const NVNbufferRange *)
GR_NVN_PROC(CommandBufferBindTexture, COMMANDBUFFERBINDTEXTURE, NVNcommandBuffer *, NVNshaderStage, int,
    NVNtextureHandle)
GR_NVN_PROC(CommandBufferBindTextures, COMMANDBUFFERBINDTEXTURES, NVNcommandBuffer *, NVNshaderStage, int, int,
    const NVNtextureHandle *)
GR_NVN_PROC(CommandBufferBindImage, COMMANDBUFFERBINDIMAGE, NVNcommandBuffer *, NVNshaderStage, int, NVNimageHandle)
GR_NVN_PROC(CommandBufferBindImages, COMMANDBUFFERBINDIMAGES, NVNcommandBuffer *, NVNshaderStage, int, int,
    const NVNimageHandle *)
GR_NVN_PROC(CommandBufferSetPatchSize, COMMANDBUFFERSETPATCHSIZE, NVNcommandBuffer *, int)
GR_NVN_PROC(CommandBufferSetInnerTessellationLevels, COMMANDBUFFERSETINNERTESSELLATIONLEVELS, NVNcommandBuffer *,
    const float *)
GR_NVN_PROC(CommandBufferSetOuterTessellationLevels, COMMANDBUFFERSETOUTERTESSELLATIONLEVELS, NVNcommandBuffer *,
    const float *)
GR_NVN_PROC(CommandBufferSetPrimitiveRestart, COMMANDBUFFERSETPRIMITIVERESTART, NVNcommandBuffer *, NVNboolean, int)
GR_NVN_PROC(CommandBufferBeginTransformFeedback, COMMANDBUFFERBEGINTRANSFORMFEEDBACK, NVNcommandBuffer *,
    NVNbufferAddress)
GR_NVN_PROC(CommandBufferEndTransformFeedback, COMMANDBUFFERENDTRANSFORMFEEDBACK, NVNcommandBuffer *, NVNbufferAddress)
GR_NVN_PROC(CommandBufferPauseTransformFeedback, COMMANDBUFFERPAUSETRANSFORMFEEDBACK, NVNcommandBuffer *,
    NVNbufferAddress)
GR_NVN_PROC(CommandBufferResumeTransformFeedback, COMMANDBUFFERRESUMETRANSFORMFEEDBACK, NVNcommandBuffer *,
    NVNbufferAddress)
GR_NVN_PROC(CommandBufferDrawTransformFeedback, COMMANDBUFFERDRAWTRANSFORMFEEDBACK, NVNcommandBuffer *,
    NVNdrawPrimitive, NVNbufferAddress)
GR_NVN_PROC(CommandBufferDrawArrays, COMMANDBUFFERDRAWARRAYS, NVNcommandBuffer *, NVNdrawPrimitive, int, int)
GR_NVN_PROC(CommandBufferDrawElements, COMMANDBUFFERDRAWELEMENTS, NVNcommandBuffer *, NVNdrawPrimitive, NVNindexType,
    int, NVNbufferAddress)
GR_NVN_PROC(CommandBufferDrawElementsBaseVertex, COMMANDBUFFERDRAWELEMENTSBASEVERTEX, NVNcommandBuffer *,
    NVNdrawPrimitive, NVNindexType, int, NVNbufferAddress, int)
GR_NVN_PROC(CommandBufferDrawArraysInstanced, COMMANDBUFFERDRAWARRAYSINSTANCED, NVNcommandBuffer *, NVNdrawPrimitive,
    int, int, int, int)
GR_NVN_PROC(CommandBufferDrawElementsInstanced, COMMANDBUFFERDRAWELEMENTSINSTANCED, NVNcommandBuffer *,
    NVNdrawPrimitive, NVNindexType, int, NVNbufferAddress, int, int, int)
GR_NVN_PROC(CommandBufferDrawArraysIndirect, COMMANDBUFFERDRAWARRAYSINDIRECT, NVNcommandBuffer *, NVNdrawPrimitive,
    NVNbufferAddress)
GR_NVN_PROC(CommandBufferDrawElementsIndirect, COMMANDBUFFERDRAWELEMENTSINDIRECT, NVNcommandBuffer *, NVNdrawPrimitive,
    NVNindexType, NVNbufferAddress, NVNbufferAddress)
GR_NVN_PROC(CommandBufferMultiDrawArraysIndirectCount, COMMANDBUFFERMULTIDRAWARRAYSINDIRECTCOUNT, NVNcommandBuffer *,
    NVNdrawPrimitive, NVNbufferAddress, NVNbufferAddress, int, ptrdiff_t)
GR_NVN_PROC(CommandBufferMultiDrawElementsIndirectCount, COMMANDBUFFERMULTIDRAWELEMENTSINDIRECTCOUNT,
    NVNcommandBuffer *, NVNdrawPrimitive, NVNindexType, NVNbufferAddress, NVNbufferAddress, NVNbufferAddress, int,
    ptrdiff_t)
GR_NVN_PROC(CommandBufferClearColor, COMMANDBUFFERCLEARCOLOR, NVNcommandBuffer *, int, const float *, int)
GR_NVN_PROC(CommandBufferClearColori, COMMANDBUFFERCLEARCOLORI, NVNcommandBuffer *, int, const int *, int)
GR_NVN_PROC(CommandBufferClearColorui, COMMANDBUFFERCLEARCOLORUI, NVNcommandBuffer *, int, const uint32_t *, int)
GR_NVN_PROC(CommandBufferClearDepthStencil, COMMANDBUFFERCLEARDEPTHSTENCIL, NVNcommandBuffer *, float, NVNboolean, int,
    int)
GR_NVN_PROC(CommandBufferDispatchCompute, COMMANDBUFFERDISPATCHCOMPUTE, NVNcommandBuffer *, int, int, int)
GR_NVN_PROC(CommandBufferDispatchComputeIndirect, COMMANDBUFFERDISPATCHCOMPUTEINDIRECT, NVNcommandBuffer *,
    NVNbufferAddress)
GR_NVN_PROC(CommandBufferSetViewport, COMMANDBUFFERSETVIEWPORT, NVNcommandBuffer *, int, int, int, int)
GR_NVN_PROC(CommandBufferSetViewports, COMMANDBUFFERSETVIEWPORTS, NVNcommandBuffer *, int, int, const float *)
GR_NVN_PROC(CommandBufferSetViewportSwizzles, COMMANDBUFFERSETVIEWPORTSWIZZLES, NVNcommandBuffer *, int, int,
    const NVNviewportSwizzle *)
GR_NVN_PROC(CommandBufferSetScissor, COMMANDBUFFERSETSCISSOR, NVNcommandBuffer *, int, int, int, int)
GR_NVN_PROC(CommandBufferSetScissors, COMMANDBUFFERSETSCISSORS, NVNcommandBuffer *, int, int, const int *)
GR_NVN_PROC(CommandBufferSetDepthRange, COMMANDBUFFERSETDEPTHRANGE, NVNcommandBuffer *, float, float)
GR_NVN_PROC(CommandBufferSetDepthBounds, COMMANDBUFFERSETDEPTHBOUNDS, NVNcommandBuffer *, NVNboolean, float, float)
GR_NVN_PROC(CommandBufferSetDepthRanges, COMMANDBUFFERSETDEPTHRANGES, NVNcommandBuffer *, int, int, const float *)
GR_NVN_PROC(CommandBufferSetTiledCacheAction, COMMANDBUFFERSETTILEDCACHEACTION, NVNcommandBuffer *, NVNtiledCacheAction)
GR_NVN_PROC(CommandBufferSetTiledCacheTileSize, COMMANDBUFFERSETTILEDCACHETILESIZE, NVNcommandBuffer *, int, int)
GR_NVN_PROC(CommandBufferBindSeparateTexture, COMMANDBUFFERBINDSEPARATETEXTURE, NVNcommandBuffer *, NVNshaderStage, int,
    NVNseparateTextureHandle)
GR_NVN_PROC(CommandBufferBindSeparateSampler, COMMANDBUFFERBINDSEPARATESAMPLER, NVNcommandBuffer *, NVNshaderStage, int,
    NVNseparateSamplerHandle)
GR_NVN_PROC(CommandBufferBindSeparateTextures, COMMANDBUFFERBINDSEPARATETEXTURES, NVNcommandBuffer *, NVNshaderStage,
    int, int, const NVNseparateTextureHandle *)
GR_NVN_PROC(CommandBufferBindSeparateSamplers, COMMANDBUFFERBINDSEPARATESAMPLERS, NVNcommandBuffer *, NVNshaderStage,
    int, int, const NVNseparateSamplerHandle *)
GR_NVN_PROC(CommandBufferSetStencilValueMask, COMMANDBUFFERSETSTENCILVALUEMASK, NVNcommandBuffer *, NVNface, int)
GR_NVN_PROC(CommandBufferSetStencilMask, COMMANDBUFFERSETSTENCILMASK, NVNcommandBuffer *, NVNface, int)
GR_NVN_PROC(CommandBufferSetStencilRef, COMMANDBUFFERSETSTENCILREF, NVNcommandBuffer *, NVNface, int)
GR_NVN_PROC(CommandBufferSetBlendColor, COMMANDBUFFERSETBLENDCOLOR, NVNcommandBuffer *, const float *)
GR_NVN_PROC(CommandBufferSetPointSize, COMMANDBUFFERSETPOINTSIZE, NVNcommandBuffer *, float)
GR_NVN_PROC(CommandBufferSetLineWidth, COMMANDBUFFERSETLINEWIDTH, NVNcommandBuffer *, float)
GR_NVN_PROC(CommandBufferSetPolygonOffsetClamp, COMMANDBUFFERSETPOLYGONOFFSETCLAMP, NVNcommandBuffer *, float, float,
    float)
GR_NVN_PROC(CommandBufferSetAlphaRef, COMMANDBUFFERSETALPHAREF, NVNcommandBuffer *, float)
GR_NVN_PROC(CommandBufferSetSampleMask, COMMANDBUFFERSETSAMPLEMASK, NVNcommandBuffer *, int)
GR_NVN_PROC(CommandBufferSetRasterizerDiscard, COMMANDBUFFERSETRASTERIZERDISCARD, NVNcommandBuffer *, NVNboolean)
GR_NVN_PROC(CommandBufferSetDepthClamp, COMMANDBUFFERSETDEPTHCLAMP, NVNcommandBuffer *, NVNboolean)
GR_NVN_PROC(CommandBufferSetConservativeRasterEnable, COMMANDBUFFERSETCONSERVATIVERASTERENABLE, NVNcommandBuffer *,
    NVNboolean)
GR_NVN_PROC(CommandBufferSetConservativeRasterDilate, COMMANDBUFFERSETCONSERVATIVERASTERDILATE, NVNcommandBuffer *,
    float)
GR_NVN_PROC(CommandBufferSetSubpixelPrecisionBias, COMMANDBUFFERSETSUBPIXELPRECISIONBIAS, NVNcommandBuffer *, int, int)
GR_NVN_PROC(CommandBufferCopyBufferToTexture, COMMANDBUFFERCOPYBUFFERTOTEXTURE, NVNcommandBuffer *, NVNbufferAddress,
    const NVNtexture *, const NVNtextureView *, const NVNcopyRegion *, int)
GR_NVN_PROC(CommandBufferCopyTextureToBuffer, COMMANDBUFFERCOPYTEXTURETOBUFFER, NVNcommandBuffer *, const NVNtexture *,
    const NVNtextureView *, const NVNcopyRegion *, NVNbufferAddress, int)
GR_NVN_PROC(CommandBufferCopyTextureToTexture, COMMANDBUFFERCOPYTEXTURETOTEXTURE, NVNcommandBuffer *,
    const NVNtexture *, const NVNtextureView *, const NVNcopyRegion *, const NVNtexture *, const NVNtextureView *,
    const NVNcopyRegion *, int)
GR_NVN_PROC(CommandBufferCopyBufferToBuffer, COMMANDBUFFERCOPYBUFFERTOBUFFER, NVNcommandBuffer *, NVNbufferAddress,
    NVNbufferAddress, size_t, int)
GR_NVN_PROC(CommandBufferClearBuffer, COMMANDBUFFERCLEARBUFFER, NVNcommandBuffer *, NVNbufferAddress, size_t, uint32_t)
GR_NVN_PROC(CommandBufferClearTexture, COMMANDBUFFERCLEARTEXTURE, NVNcommandBuffer *, const NVNtexture *,
    const NVNtextureView *, const NVNcopyRegion *, const float *, int)
GR_NVN_PROC(CommandBufferClearTexturei, COMMANDBUFFERCLEARTEXTUREI, NVNcommandBuffer *, const NVNtexture *,
    const NVNtextureView *, const NVNcopyRegion *, const int *, int)
GR_NVN_PROC(CommandBufferClearTextureui, COMMANDBUFFERCLEARTEXTUREUI, NVNcommandBuffer *, const NVNtexture *,
    const NVNtextureView *, const NVNcopyRegion *, const uint32_t *, int)
GR_NVN_PROC(CommandBufferUpdateUniformBuffer, COMMANDBUFFERUPDATEUNIFORMBUFFER, NVNcommandBuffer *, NVNbufferAddress,
    size_t, ptrdiff_t, size_t, const void *)
GR_NVN_PROC(CommandBufferReportCounter, COMMANDBUFFERREPORTCOUNTER, NVNcommandBuffer *, NVNcounterType,
    NVNbufferAddress)
GR_NVN_PROC(CommandBufferResetCounter, COMMANDBUFFERRESETCOUNTER, NVNcommandBuffer *, NVNcounterType)
GR_NVN_PROC(CommandBufferReportValue, COMMANDBUFFERREPORTVALUE, NVNcommandBuffer *, uint32_t, NVNbufferAddress)
GR_NVN_PROC(CommandBufferSetRenderEnable, COMMANDBUFFERSETRENDERENABLE, NVNcommandBuffer *, NVNboolean)
GR_NVN_PROC(CommandBufferSetRenderEnableConditional, COMMANDBUFFERSETRENDERENABLECONDITIONAL, NVNcommandBuffer *,
    NVNconditionalRenderMode, NVNbufferAddress)
GR_NVN_PROC(CommandBufferSetRenderTargets, COMMANDBUFFERSETRENDERTARGETS, NVNcommandBuffer *, int,
    const NVNtexture *const *, const NVNtextureView *const *, const NVNtexture *, const NVNtextureView *)
GR_NVN_PROC(CommandBufferDiscardColor, COMMANDBUFFERDISCARDCOLOR, NVNcommandBuffer *, int)
GR_NVN_PROC(CommandBufferDiscardDepthStencil, COMMANDBUFFERDISCARDDEPTHSTENCIL, NVNcommandBuffer *)
GR_NVN_PROC(CommandBufferDownsample, COMMANDBUFFERDOWNSAMPLE, NVNcommandBuffer *, const NVNtexture *,
    const NVNtexture *)
GR_NVN_PROC(CommandBufferTiledDownsample, COMMANDBUFFERTILEDDOWNSAMPLE, NVNcommandBuffer *, const NVNtexture *,
    const NVNtexture *)
GR_NVN_PROC(CommandBufferDownsampleTextureView, COMMANDBUFFERDOWNSAMPLETEXTUREVIEW, NVNcommandBuffer *,
    const NVNtexture *, const NVNtextureView *, const NVNtexture *, const NVNtextureView *)
GR_NVN_PROC(CommandBufferTiledDownsampleTextureView, COMMANDBUFFERTILEDDOWNSAMPLETEXTUREVIEW, NVNcommandBuffer *,
    const NVNtexture *, const NVNtextureView *, const NVNtexture *, const NVNtextureView *)
GR_NVN_PROC(CommandBufferBarrier, COMMANDBUFFERBARRIER, NVNcommandBuffer *, int)
GR_NVN_PROC(CommandBufferWaitSync, COMMANDBUFFERWAITSYNC, NVNcommandBuffer *, const NVNsync *)
GR_NVN_PROC(CommandBufferFenceSync, COMMANDBUFFERFENCESYNC, NVNcommandBuffer *, NVNsync *, NVNsyncCondition, int)
GR_NVN_PROC(CommandBufferSetTexturePool, COMMANDBUFFERSETTEXTUREPOOL, NVNcommandBuffer *, const NVNtexturePool *)
GR_NVN_PROC(CommandBufferSetSamplerPool, COMMANDBUFFERSETSAMPLERPOOL, NVNcommandBuffer *, const NVNsamplerPool *)
GR_NVN_PROC(CommandBufferSetShaderScratchMemory, COMMANDBUFFERSETSHADERSCRATCHMEMORY, NVNcommandBuffer *,
    const NVNmemoryPool *, ptrdiff_t, size_t)
GR_NVN_PROC(CommandBufferSaveZCullData, COMMANDBUFFERSAVEZCULLDATA, NVNcommandBuffer *, NVNbufferAddress, size_t)
GR_NVN_PROC(CommandBufferRestoreZCullData, COMMANDBUFFERRESTOREZCULLDATA, NVNcommandBuffer *, NVNbufferAddress, size_t)
GR_NVN_PROC(CommandBufferSetCopyRowStride, COMMANDBUFFERSETCOPYROWSTRIDE, NVNcommandBuffer *, ptrdiff_t)
GR_NVN_PROC(CommandBufferSetCopyImageStride, COMMANDBUFFERSETCOPYIMAGESTRIDE, NVNcommandBuffer *, ptrdiff_t)
GR_NVN_FUNC(ptrdiff_t, CommandBufferGetCopyRowStride, COMMANDBUFFERGETCOPYROWSTRIDE, const NVNcommandBuffer *)
GR_NVN_FUNC(ptrdiff_t, CommandBufferGetCopyImageStride, COMMANDBUFFERGETCOPYIMAGESTRIDE, const NVNcommandBuffer *)
GR_NVN_PROC(CommandBufferDrawTexture, COMMANDBUFFERDRAWTEXTURE, NVNcommandBuffer *, NVNtextureHandle,
    const NVNdrawTextureRegion *, const NVNdrawTextureRegion *)
GR_NVN_FUNC(NVNboolean, ProgramSetSubroutineLinkage, PROGRAMSETSUBROUTINELINKAGE, NVNprogram *, int,
    const NVNsubroutineLinkageMapPtr *)
GR_NVN_PROC(CommandBufferSetProgramSubroutines, COMMANDBUFFERSETPROGRAMSUBROUTINES, NVNcommandBuffer *, NVNprogram *,
    NVNshaderStage, int, int, const int *)
GR_NVN_PROC(CommandBufferBindCoverageModulationTable, COMMANDBUFFERBINDCOVERAGEMODULATIONTABLE, NVNcommandBuffer *,
    const float *)
GR_NVN_PROC(CommandBufferResolveDepthBuffer, COMMANDBUFFERRESOLVEDEPTHBUFFER, NVNcommandBuffer *)
GR_NVN_PROC(CommandBufferPushDebugGroupStatic, COMMANDBUFFERPUSHDEBUGGROUPSTATIC, NVNcommandBuffer *, uint32_t,
    const char *)
GR_NVN_PROC(CommandBufferPushDebugGroupDynamic, COMMANDBUFFERPUSHDEBUGGROUPDYNAMIC, NVNcommandBuffer *, uint32_t,
    const char *)
GR_NVN_PROC(CommandBufferPushDebugGroup, COMMANDBUFFERPUSHDEBUGGROUP, NVNcommandBuffer *, uint32_t, const char *)
GR_NVN_PROC(CommandBufferPopDebugGroup, COMMANDBUFFERPOPDEBUGGROUP, NVNcommandBuffer *)
GR_NVN_PROC(CommandBufferPopDebugGroupId, COMMANDBUFFERPOPDEBUGGROUPID, NVNcommandBuffer *, uint32_t)
GR_NVN_PROC(CommandBufferInsertDebugMarkerStatic, COMMANDBUFFERINSERTDEBUGMARKERSTATIC, NVNcommandBuffer *, uint32_t,
    const char *)
GR_NVN_PROC(CommandBufferInsertDebugMarkerDynamic, COMMANDBUFFERINSERTDEBUGMARKERDYNAMIC, NVNcommandBuffer *, uint32_t,
    const char *)
GR_NVN_PROC(CommandBufferInsertDebugMarker, COMMANDBUFFERINSERTDEBUGMARKER, NVNcommandBuffer *, const char *)
GR_NVN_FUNC(PFNNVNCOMMANDBUFFERMEMORYCALLBACKPROC, CommandBufferGetMemoryCallback, COMMANDBUFFERGETMEMORYCALLBACK,
    const NVNcommandBuffer *)
GR_NVN_FUNC(void *, CommandBufferGetMemoryCallbackData, COMMANDBUFFERGETMEMORYCALLBACKDATA, const NVNcommandBuffer *)
GR_NVN_FUNC(NVNboolean, CommandBufferIsRecording, COMMANDBUFFERISRECORDING, const NVNcommandBuffer *)
GR_NVN_FUNC(NVNboolean, SyncInitialize, SYNCINITIALIZE, NVNsync *, NVNdevice *)
GR_NVN_PROC(SyncFinalize, SYNCFINALIZE, NVNsync *)
GR_NVN_PROC(SyncSetDebugLabel, SYNCSETDEBUGLABEL, NVNsync *, const char *)
GR_NVN_PROC(QueueFenceSync, QUEUEFENCESYNC, NVNqueue *, NVNsync *, NVNsyncCondition, int)
GR_NVN_FUNC(NVNsyncWaitResult, SyncWait, SYNCWAIT, const NVNsync *, uint64_t)
GR_NVN_FUNC(NVNboolean, QueueWaitSync, QUEUEWAITSYNC, NVNqueue *, const NVNsync *)
GR_NVN_PROC(EventBuilderSetDefaults, EVENTBUILDERSETDEFAULTS, NVNeventBuilder *)
GR_NVN_PROC(EventBuilderSetStorage, EVENTBUILDERSETSTORAGE, NVNeventBuilder *, const NVNmemoryPool *, int64_t)
GR_NVN_FUNC(NVNboolean, EventInitialize, EVENTINITIALIZE, NVNevent *, const NVNeventBuilder *)
GR_NVN_PROC(EventFinalize, EVENTFINALIZE, NVNevent *)
GR_NVN_FUNC(uint32_t, EventGetValue, EVENTGETVALUE, const NVNevent *)
GR_NVN_PROC(EventSignal, EVENTSIGNAL, NVNevent *, NVNeventSignalMode, uint32_t)
GR_NVN_PROC(CommandBufferWaitEvent, COMMANDBUFFERWAITEVENT, NVNcommandBuffer *, const NVNevent *, NVNeventWaitMode,
    uint32_t)
GR_NVN_PROC(CommandBufferSignalEvent, COMMANDBUFFERSIGNALEVENT, NVNcommandBuffer *, const NVNevent *,
    NVNeventSignalMode, NVNeventSignalLocation, int, uint32_t)
/* clang-format on */
#undef GR_NVN_PROC
#undef GR_NVN_FUNC
#endif
