/* The names and types of Metal that src/gpu uses, so that clang can check that code without Apple's SDK. check.py
 * compares them with metal-cpp. Nothing is built from this: enumerators are here by name alone, without their values.
 */
#include <stdint.h>

#define nil ((void *)0)
#define YES 1
#define NO 0
#define ENUM(name, ...) typedef enum name : NSUInteger { __VA_ARGS__ } name
#define OPTIONS(name, ...)                                                                                             \
    typedef NSUInteger name;                                                                                           \
    enum : name { __VA_ARGS__ }

typedef _Bool BOOL;
typedef unsigned long NSUInteger;

__attribute__((objc_root_class))
@interface NSObject
+ (instancetype)alloc;
- (instancetype)init;
@end

/* clang-format off */
typedef struct { NSUInteger location, length; } NSRange;
typedef struct { NSUInteger x, y, z; } MTLOrigin;
typedef struct { NSUInteger width, height, depth; } MTLSize;
typedef struct { NSUInteger x, y, width, height; } MTLScissorRect;
typedef struct { double originX, originY, width, height, znear, zfar; } MTLViewport;
typedef struct { double red, green, blue, alpha; } MTLClearColor;

ENUM(NSStringEncoding, NSUTF8StringEncoding);
ENUM(MTLPixelFormat, MTLPixelFormatBGRA8Unorm, MTLPixelFormatBGRA8Unorm_sRGB, MTLPixelFormatRGBA8Unorm,
    MTLPixelFormatRGBA8Unorm_sRGB, MTLPixelFormatRG8Unorm, MTLPixelFormatR8Unorm, MTLPixelFormatRGB10A2Unorm,
    MTLPixelFormatBGR10A2Unorm, MTLPixelFormatRGB10A2Uint, MTLPixelFormatRG11B10Float, MTLPixelFormatRGB9E5Float,
    MTLPixelFormatB5G6R5Unorm, MTLPixelFormatBGR5A1Unorm, MTLPixelFormatA1BGR5Unorm, MTLPixelFormatR16Unorm,
    MTLPixelFormatRG16Unorm, MTLPixelFormatRGBA16Unorm, MTLPixelFormatR8Snorm, MTLPixelFormatRG8Snorm,
    MTLPixelFormatRGBA8Snorm, MTLPixelFormatR16Snorm, MTLPixelFormatRG16Snorm, MTLPixelFormatRGBA16Snorm,
    MTLPixelFormatR16Float, MTLPixelFormatRG16Float, MTLPixelFormatRGBA16Float, MTLPixelFormatR32Float,
    MTLPixelFormatRG32Float, MTLPixelFormatRGBA32Float, MTLPixelFormatR8Uint, MTLPixelFormatRG8Uint,
    MTLPixelFormatRGBA8Uint, MTLPixelFormatR16Uint, MTLPixelFormatRG16Uint, MTLPixelFormatRGBA16Uint,
    MTLPixelFormatR32Uint, MTLPixelFormatRG32Uint, MTLPixelFormatRGBA32Uint, MTLPixelFormatR8Sint,
    MTLPixelFormatRG8Sint, MTLPixelFormatRGBA8Sint, MTLPixelFormatR16Sint, MTLPixelFormatRG16Sint,
    MTLPixelFormatRGBA16Sint, MTLPixelFormatR32Sint, MTLPixelFormatRG32Sint, MTLPixelFormatRGBA32Sint,
    MTLPixelFormatDepth16Unorm, MTLPixelFormatDepth32Float, MTLPixelFormatDepth32Float_Stencil8, MTLPixelFormatStencil8,
    MTLPixelFormatBC1_RGBA, MTLPixelFormatBC1_RGBA_sRGB, MTLPixelFormatBC2_RGBA, MTLPixelFormatBC2_RGBA_sRGB,
    MTLPixelFormatBC3_RGBA, MTLPixelFormatBC3_RGBA_sRGB, MTLPixelFormatBC4_RUnorm, MTLPixelFormatBC5_RGUnorm,
    MTLPixelFormatBC4_RSnorm, MTLPixelFormatBC5_RGSnorm, MTLPixelFormatBC6H_RGBUfloat, MTLPixelFormatBC6H_RGBFloat,
    MTLPixelFormatBC7_RGBAUnorm, MTLPixelFormatBC7_RGBAUnorm_sRGB, MTLPixelFormatInvalid);
ENUM(MTLTextureType, MTLTextureType2DMultisample, MTLTextureType2D, MTLTextureType2DMultisampleArray,
    MTLTextureType2DArray, MTLTextureTypeCube, MTLTextureTypeCubeArray, MTLTextureType3D);
OPTIONS(MTLTextureUsage, MTLTextureUsageShaderRead, MTLTextureUsagePixelFormatView, MTLTextureUsageRenderTarget);
ENUM(MTLStorageMode, MTLStorageModePrivate);
ENUM(MTLHazardTrackingMode, MTLHazardTrackingModeTracked);
OPTIONS(MTLResourceOptions, MTLResourceStorageModeShared, MTLResourceHazardTrackingModeTracked);
ENUM(MTLGPUFamily, MTLGPUFamilyApple7);
ENUM(MTLCompareFunction, MTLCompareFunctionAlways, MTLCompareFunctionNever, MTLCompareFunctionLess,
    MTLCompareFunctionEqual, MTLCompareFunctionLessEqual, MTLCompareFunctionGreater, MTLCompareFunctionNotEqual,
    MTLCompareFunctionGreaterEqual);
ENUM(MTLSamplerMinMagFilter, MTLSamplerMinMagFilterNearest, MTLSamplerMinMagFilterLinear);
ENUM(MTLSamplerMipFilter, MTLSamplerMipFilterNotMipmapped, MTLSamplerMipFilterNearest, MTLSamplerMipFilterLinear);
ENUM(MTLSamplerAddressMode, MTLSamplerAddressModeRepeat, MTLSamplerAddressModeMirrorRepeat,
    MTLSamplerAddressModeClampToEdge, MTLSamplerAddressModeClampToBorderColor, MTLSamplerAddressModeMirrorClampToEdge);
ENUM(MTLSamplerBorderColor, MTLSamplerBorderColorTransparentBlack, MTLSamplerBorderColorOpaqueBlack,
    MTLSamplerBorderColorOpaqueWhite);
ENUM(MTLLanguageVersion, MTLLanguageVersion2_3);
ENUM(MTLBlendFactor, MTLBlendFactorZero, MTLBlendFactorOne, MTLBlendFactorSourceColor,
    MTLBlendFactorOneMinusSourceColor, MTLBlendFactorSourceAlpha, MTLBlendFactorOneMinusSourceAlpha,
    MTLBlendFactorDestinationColor, MTLBlendFactorOneMinusDestinationColor, MTLBlendFactorDestinationAlpha,
    MTLBlendFactorOneMinusDestinationAlpha, MTLBlendFactorBlendColor, MTLBlendFactorOneMinusBlendColor,
    MTLBlendFactorBlendAlpha, MTLBlendFactorOneMinusBlendAlpha, MTLBlendFactorSourceAlphaSaturated,
    MTLBlendFactorSource1Color, MTLBlendFactorOneMinusSource1Color, MTLBlendFactorSource1Alpha,
    MTLBlendFactorOneMinusSource1Alpha);
ENUM(MTLBlendOperation, MTLBlendOperationAdd, MTLBlendOperationSubtract, MTLBlendOperationReverseSubtract,
    MTLBlendOperationMin, MTLBlendOperationMax);
OPTIONS(MTLColorWriteMask, MTLColorWriteMaskRed, MTLColorWriteMaskGreen, MTLColorWriteMaskBlue, MTLColorWriteMaskAlpha,
    MTLColorWriteMaskNone);
ENUM(MTLStencilOperation, MTLStencilOperationKeep, MTLStencilOperationZero, MTLStencilOperationReplace,
    MTLStencilOperationIncrementClamp, MTLStencilOperationDecrementClamp, MTLStencilOperationInvert,
    MTLStencilOperationIncrementWrap, MTLStencilOperationDecrementWrap);
ENUM(MTLLoadAction, MTLLoadActionClear, MTLLoadActionLoad);
ENUM(MTLStoreAction, MTLStoreActionStore);
ENUM(MTLCullMode, MTLCullModeNone, MTLCullModeBack, MTLCullModeFront);
ENUM(MTLDepthClipMode, MTLDepthClipModeClamp, MTLDepthClipModeClip);
ENUM(MTLTriangleFillMode, MTLTriangleFillModeLines, MTLTriangleFillModeFill);
ENUM(MTLWinding, MTLWindingClockwise, MTLWindingCounterClockwise);
ENUM(MTLPrimitiveType, MTLPrimitiveTypeTriangle, MTLPrimitiveTypeLine, MTLPrimitiveTypePoint);
ENUM(MTLIndexType, MTLIndexTypeUInt32);
ENUM(MTLVisibilityResultMode, MTLVisibilityResultModeCounting, MTLVisibilityResultModeDisabled);
OPTIONS(MTLBlitOption, MTLBlitOptionNone, MTLBlitOptionStencilFromDepthStencil, MTLBlitOptionDepthFromDepthStencil);
/* clang-format on */

@interface NSString : NSObject
+ (NSString *)stringWithCString:(const char *)a encoding:(NSStringEncoding)b;
- (const char *)UTF8String;
@end

@interface NSError : NSObject
- (NSString *)localizedDescription;
@end

@protocol MTLBuffer
- (void *)contents;
@end

@protocol MTLTexture
- (id<MTLTexture>)newTextureViewWithPixelFormat:(MTLPixelFormat)a;
- (id<MTLTexture>)newTextureViewWithPixelFormat:(MTLPixelFormat)a
                                    textureType:(MTLTextureType)b
                                         levels:(NSRange)c
                                         slices:(NSRange)d;
@end

@protocol MTLSamplerState
@end

@protocol MTLFunction
@end

@protocol MTLRenderPipelineState
@end

@protocol MTLDepthStencilState
@end

@protocol MTLComputePipelineState
- (NSUInteger)maxTotalThreadsPerThreadgroup;
@end

@protocol MTLLibrary
- (id<MTLFunction>)newFunctionWithName:(NSString *)a;
@end

@interface MTLTextureDescriptor : NSObject
- (void)setTextureType:(MTLTextureType)a;
- (void)setPixelFormat:(MTLPixelFormat)a;
- (void)setWidth:(NSUInteger)a;
- (void)setHeight:(NSUInteger)a;
- (void)setDepth:(NSUInteger)a;
- (void)setArrayLength:(NSUInteger)a;
- (void)setMipmapLevelCount:(NSUInteger)a;
- (void)setSampleCount:(NSUInteger)a;
- (void)setStorageMode:(MTLStorageMode)a;
- (void)setHazardTrackingMode:(MTLHazardTrackingMode)a;
- (void)setUsage:(MTLTextureUsage)a;
@end

@interface MTLSamplerDescriptor : NSObject
- (void)setMinFilter:(MTLSamplerMinMagFilter)a;
- (void)setMagFilter:(MTLSamplerMinMagFilter)a;
- (void)setMipFilter:(MTLSamplerMipFilter)a;
- (void)setSAddressMode:(MTLSamplerAddressMode)a;
- (void)setTAddressMode:(MTLSamplerAddressMode)a;
- (void)setRAddressMode:(MTLSamplerAddressMode)a;
- (void)setMaxAnisotropy:(NSUInteger)a;
- (void)setCompareFunction:(MTLCompareFunction)a;
- (void)setLodMinClamp:(float)a;
- (void)setLodMaxClamp:(float)a;
- (void)setBorderColor:(MTLSamplerBorderColor)a;
@end

@interface MTLCompileOptions : NSObject
- (void)setLanguageVersion:(MTLLanguageVersion)a;
- (void)setFastMathEnabled:(BOOL)a;
- (void)setPreserveInvariance:(BOOL)a;
@end

@interface MTLRenderPipelineColorAttachmentDescriptor : NSObject
- (void)setPixelFormat:(MTLPixelFormat)a;
- (void)setWriteMask:(MTLColorWriteMask)a;
- (void)setBlendingEnabled:(BOOL)a;
- (void)setSourceRGBBlendFactor:(MTLBlendFactor)a;
- (void)setDestinationRGBBlendFactor:(MTLBlendFactor)a;
- (void)setRgbBlendOperation:(MTLBlendOperation)a;
- (void)setSourceAlphaBlendFactor:(MTLBlendFactor)a;
- (void)setDestinationAlphaBlendFactor:(MTLBlendFactor)a;
- (void)setAlphaBlendOperation:(MTLBlendOperation)a;
@end

@interface MTLRenderPipelineColorAttachmentDescriptorArray : NSObject
- (MTLRenderPipelineColorAttachmentDescriptor *)objectAtIndexedSubscript:(NSUInteger)a;
@end

@interface MTLRenderPipelineDescriptor : NSObject
- (MTLRenderPipelineColorAttachmentDescriptorArray *)colorAttachments;
- (void)setDepthAttachmentPixelFormat:(MTLPixelFormat)a;
- (void)setStencilAttachmentPixelFormat:(MTLPixelFormat)a;
- (void)setRasterSampleCount:(NSUInteger)a;
- (void)setAlphaToCoverageEnabled:(BOOL)a;
- (void)setVertexFunction:(id<MTLFunction>)a;
- (void)setFragmentFunction:(id<MTLFunction>)a;
@end

@interface MTLStencilDescriptor : NSObject
- (void)setStencilFailureOperation:(MTLStencilOperation)a;
- (void)setDepthStencilPassOperation:(MTLStencilOperation)a;
- (void)setDepthFailureOperation:(MTLStencilOperation)a;
- (void)setStencilCompareFunction:(MTLCompareFunction)a;
- (void)setReadMask:(uint32_t)a;
- (void)setWriteMask:(uint32_t)a;
@end

@interface MTLDepthStencilDescriptor : NSObject
- (void)setDepthCompareFunction:(MTLCompareFunction)a;
- (void)setDepthWriteEnabled:(BOOL)a;
- (void)setFrontFaceStencil:(MTLStencilDescriptor *)a;
- (void)setBackFaceStencil:(MTLStencilDescriptor *)a;
@end

@interface MTLRenderPassAttachmentDescriptor : NSObject
- (void)setTexture:(id<MTLTexture>)a;
- (void)setLevel:(NSUInteger)a;
- (void)setSlice:(NSUInteger)a;
- (void)setDepthPlane:(NSUInteger)a;
- (void)setLoadAction:(MTLLoadAction)a;
- (void)setStoreAction:(MTLStoreAction)a;
@end

@interface MTLRenderPassColorAttachmentDescriptor : MTLRenderPassAttachmentDescriptor
- (void)setClearColor:(MTLClearColor)a;
@end

@interface MTLRenderPassDepthAttachmentDescriptor : MTLRenderPassAttachmentDescriptor
- (void)setClearDepth:(double)a;
@end

@interface MTLRenderPassStencilAttachmentDescriptor : MTLRenderPassAttachmentDescriptor
- (void)setClearStencil:(uint32_t)a;
@end

@interface MTLRenderPassColorAttachmentDescriptorArray : NSObject
- (MTLRenderPassColorAttachmentDescriptor *)objectAtIndexedSubscript:(NSUInteger)a;
@end

@interface MTLRenderPassDescriptor : NSObject
+ (MTLRenderPassDescriptor *)renderPassDescriptor;
- (MTLRenderPassColorAttachmentDescriptorArray *)colorAttachments;
- (MTLRenderPassDepthAttachmentDescriptor *)depthAttachment;
- (MTLRenderPassStencilAttachmentDescriptor *)stencilAttachment;
- (void)setRenderTargetWidth:(NSUInteger)a;
- (void)setRenderTargetHeight:(NSUInteger)a;
- (void)setDefaultRasterSampleCount:(NSUInteger)a;
- (void)setVisibilityResultBuffer:(id<MTLBuffer>)a;
@end

@protocol MTLCommandEncoder
- (void)endEncoding;
@end

@protocol MTLRenderCommandEncoder <MTLCommandEncoder>
- (void)setViewport:(MTLViewport)a;
- (void)setScissorRect:(MTLScissorRect)a;
- (void)setRenderPipelineState:(id<MTLRenderPipelineState>)a;
- (void)setDepthStencilState:(id<MTLDepthStencilState>)a;
- (void)setDepthClipMode:(MTLDepthClipMode)a;
- (void)setTriangleFillMode:(MTLTriangleFillMode)a;
- (void)setCullMode:(MTLCullMode)a;
- (void)setFrontFacingWinding:(MTLWinding)a;
- (void)setDepthBias:(float)a slopeScale:(float)b clamp:(float)c;
- (void)setBlendColorRed:(float)a green:(float)b blue:(float)c alpha:(float)d;
- (void)setStencilFrontReferenceValue:(uint32_t)a backReferenceValue:(uint32_t)b;
- (void)setVertexBuffer:(id<MTLBuffer>)a offset:(NSUInteger)b atIndex:(NSUInteger)c;
- (void)setVertexTexture:(id<MTLTexture>)a atIndex:(NSUInteger)b;
- (void)setVertexSamplerState:(id<MTLSamplerState>)a atIndex:(NSUInteger)b;
- (void)setFragmentBuffer:(id<MTLBuffer>)a offset:(NSUInteger)b atIndex:(NSUInteger)c;
- (void)setFragmentTexture:(id<MTLTexture>)a atIndex:(NSUInteger)b;
- (void)setFragmentSamplerState:(id<MTLSamplerState>)a atIndex:(NSUInteger)b;
- (void)setVisibilityResultMode:(MTLVisibilityResultMode)a offset:(NSUInteger)b;
- (void)drawIndexedPrimitives:(MTLPrimitiveType)a
                   indexCount:(NSUInteger)b
                    indexType:(MTLIndexType)c
                  indexBuffer:(id<MTLBuffer>)d
            indexBufferOffset:(NSUInteger)e
                instanceCount:(NSUInteger)f;
- (void)drawPrimitives:(MTLPrimitiveType)a
           vertexStart:(NSUInteger)b
           vertexCount:(NSUInteger)c
         instanceCount:(NSUInteger)d;
@end

@protocol MTLComputeCommandEncoder <MTLCommandEncoder>
- (void)setComputePipelineState:(id<MTLComputePipelineState>)a;
- (void)setBuffer:(id<MTLBuffer>)a offset:(NSUInteger)b atIndex:(NSUInteger)c;
- (void)setTexture:(id<MTLTexture>)a atIndex:(NSUInteger)b;
- (void)setSamplerState:(id<MTLSamplerState>)a atIndex:(NSUInteger)b;
- (void)dispatchThreadgroups:(MTLSize)a threadsPerThreadgroup:(MTLSize)b;
@end

@protocol MTLBlitCommandEncoder <MTLCommandEncoder>
- (void)copyFromBuffer:(id<MTLBuffer>)a
           sourceOffset:(NSUInteger)b
      sourceBytesPerRow:(NSUInteger)c
    sourceBytesPerImage:(NSUInteger)d
             sourceSize:(MTLSize)e
              toTexture:(id<MTLTexture>)f
       destinationSlice:(NSUInteger)g
       destinationLevel:(NSUInteger)h
      destinationOrigin:(MTLOrigin)i
                options:(MTLBlitOption)j;
- (void)copyFromTexture:(id<MTLTexture>)a
                 sourceSlice:(NSUInteger)b
                 sourceLevel:(NSUInteger)c
                sourceOrigin:(MTLOrigin)d
                  sourceSize:(MTLSize)e
                    toBuffer:(id<MTLBuffer>)f
           destinationOffset:(NSUInteger)g
      destinationBytesPerRow:(NSUInteger)h
    destinationBytesPerImage:(NSUInteger)i
                     options:(MTLBlitOption)j;
- (void)copyFromTexture:(id<MTLTexture>)a
            sourceSlice:(NSUInteger)b
            sourceLevel:(NSUInteger)c
           sourceOrigin:(MTLOrigin)d
             sourceSize:(MTLSize)e
              toTexture:(id<MTLTexture>)f
       destinationSlice:(NSUInteger)g
       destinationLevel:(NSUInteger)h
      destinationOrigin:(MTLOrigin)i;
@end

@protocol MTLCommandBuffer
- (id<MTLRenderCommandEncoder>)renderCommandEncoderWithDescriptor:(MTLRenderPassDescriptor *)a;
- (id<MTLComputeCommandEncoder>)computeCommandEncoder;
- (id<MTLBlitCommandEncoder>)blitCommandEncoder;
- (void)commit;
- (void)waitUntilCompleted;
- (NSError *)error;
@end

@protocol MTLCommandQueue
- (id<MTLCommandBuffer>)commandBuffer;
@end

@protocol MTLDevice
- (NSString *)name;
- (BOOL)supportsFamily:(MTLGPUFamily)a;
- (BOOL)supportsTextureSampleCount:(NSUInteger)a;
- (BOOL)supports32BitFloatFiltering;
- (BOOL)supportsBCTextureCompression;
- (id<MTLCommandQueue>)newCommandQueue;
- (id<MTLBuffer>)newBufferWithLength:(NSUInteger)a options:(MTLResourceOptions)b;
- (id<MTLTexture>)newTextureWithDescriptor:(MTLTextureDescriptor *)a;
- (id<MTLSamplerState>)newSamplerStateWithDescriptor:(MTLSamplerDescriptor *)a;
- (id<MTLLibrary>)newLibraryWithSource:(NSString *)a options:(MTLCompileOptions *)b error:(NSError **)c;
- (id<MTLRenderPipelineState>)newRenderPipelineStateWithDescriptor:(MTLRenderPipelineDescriptor *)a error:(NSError **)b;
- (id<MTLDepthStencilState>)newDepthStencilStateWithDescriptor:(MTLDepthStencilDescriptor *)a;
- (id<MTLComputePipelineState>)newComputePipelineStateWithFunction:(id<MTLFunction>)a error:(NSError **)b;
@end

id<MTLDevice> MTLCreateSystemDefaultDevice(void) __attribute__((ns_returns_retained));
