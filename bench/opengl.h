/* An OpenGL 3.3 context with no window. EGL is loaded only now, so that it weighs on no other
 * renderer's process. */
#ifndef BENCH_OPENGL_H
#define BENCH_OPENGL_H

#include <GL/glcorearb.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* clang-format off */
#define OPENGL_FUNCTIONS(X) \
    X(BINDBUFFERBASE, BindBufferBase) X(DRAWARRAYS, DrawArrays) \
    X(BLITFRAMEBUFFER, BlitFramebuffer) X(DRAWBUFFER, DrawBuffer) X(TEXIMAGE2DMULTISAMPLE, TexImage2DMultisample) \
    X(ACTIVETEXTURE, ActiveTexture) X(ATTACHSHADER, AttachShader) X(BINDBUFFER, BindBuffer) \
    X(BINDFRAMEBUFFER, BindFramebuffer) X(BINDTEXTURE, BindTexture) X(BINDVERTEXARRAY, BindVertexArray) \
    X(BLENDFUNC, BlendFunc) X(BUFFERDATA, BufferData) X(CHECKFRAMEBUFFERSTATUS, CheckFramebufferStatus) \
    X(CLEAR, Clear) X(CLEARCOLOR, ClearColor) X(CLIPCONTROL, ClipControl) X(COMPILESHADER, CompileShader) \
    X(CREATEPROGRAM, CreateProgram) X(CREATESHADER, CreateShader) X(DEPTHMASK, DepthMask) X(DISABLE, Disable) \
    X(DRAWRANGEELEMENTS, DrawRangeElements) X(ENABLE, Enable) X(ENABLEVERTEXATTRIBARRAY, EnableVertexAttribArray) \
    X(FRAMEBUFFERTEXTURE2D, FramebufferTexture2D) X(GENBUFFERS, GenBuffers) X(GENFRAMEBUFFERS, GenFramebuffers) \
    X(GENTEXTURES, GenTextures) X(GENVERTEXARRAYS, GenVertexArrays) X(GETPROGRAMINFOLOG, GetProgramInfoLog) \
    X(GETPROGRAMIV, GetProgramiv) X(GETSHADERINFOLOG, GetShaderInfoLog) X(GETSHADERIV, GetShaderiv) \
    X(GETSTRING, GetString) X(GETUNIFORMLOCATION, GetUniformLocation) X(LINKPROGRAM, LinkProgram) \
    X(READPIXELS, ReadPixels) X(SHADERSOURCE, ShaderSource) X(TEXIMAGE2D, TexImage2D) \
    X(TEXPARAMETERI, TexParameteri) X(UNIFORM1I, Uniform1i) X(UNIFORM4FV, Uniform4fv) X(USEPROGRAM, UseProgram) \
    X(VERTEXATTRIBPOINTER, VertexAttribPointer) X(VIEWPORT, Viewport) X(COMPRESSEDTEXIMAGE2D, CompressedTexImage2D) \
    X(GETCOMPRESSEDTEXIMAGE, GetCompressedTexImage) X(GETTEXIMAGE, GetTexImage)
/* clang-format on */

typedef struct opengl {
#define DECLARE(upper, name) PFNGL##upper##PROC name;
    OPENGL_FUNCTIONS(DECLARE)
#undef DECLARE
    void (*(*find)(const char *name))(void); /* any other function */
    void *library, *display;
} opengl;

/* All zero is the system's llvmpipe. */
typedef struct opengl_driver {
    const char *mesa; /* the prefix that another Mesa is installed under */
    bool device;      /* EGL's first device, whatever drives it */
} opengl_driver;

/* Holds for the rest of the process. */
void opengl_choose(opengl_driver driver);

/* Sets the environment for llvmpipe with that many threads and no disk cache. opengl_open does this itself. */
void opengl_configure_mesa(uint32_t threads);

/* Tries the driver in a process of its own, which says on standard error why it failed. */
bool opengl_works(opengl_driver driver);

/* The context becomes current. Unless the device was chosen, any driver but llvmpipe is refused. */
void opengl_open(opengl *gl, uint32_t threads);
void opengl_close(opengl *gl);
void opengl_describe(const opengl *gl, char *text, size_t size);

/* Makes and binds a framebuffer with one BGRA8 target. */
GLuint opengl_color_framebuffer(const opengl *gl, uint32_t width, uint32_t height);

#endif
