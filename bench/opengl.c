#include "opengl.h"

#include "support.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static opengl_driver chosen;

void opengl_choose(opengl_driver driver) { chosen = driver; }

static void *symbol(const opengl *gl, const char *name) {
    void *address = dlsym(gl->library, name);
    if (!address) die("libEGL has no %s", name);
    return address;
}

#define EGL(name) ((__typeof__(&(name)))symbol(gl, #name))

void opengl_configure_mesa(uint32_t threads) {
    char count[16];
    (void)snprintf(count, sizeof count, "%u", threads);
    setenv("LP_NUM_THREADS", count, 1);
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    setenv("GALLIUM_DRIVER", "llvmpipe", 1);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
}

/* Without error checks, as a program that cares for speed would ask. */
static void make_context(opengl *gl, EGLenum platform, void *native) {
    static const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                                        3,
                                        EGL_CONTEXT_MINOR_VERSION,
                                        3,
                                        EGL_CONTEXT_OPENGL_NO_ERROR_KHR,
                                        EGL_TRUE,
                                        EGL_NONE};
    gl->display = EGL(eglGetPlatformDisplay)(platform, native, NULL);
    if (!gl->display || !EGL(eglInitialize)(gl->display, NULL, NULL) || !EGL(eglBindAPI)(EGL_OPENGL_API))
        die("no headless EGL display (error 0x%x); install Mesa's EGL and drivers", (unsigned)EGL(eglGetError)());
    EGLContext context = EGL(eglCreateContext)(gl->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    if (!context || !EGL(eglMakeCurrent)(gl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        die("no OpenGL 3.3 context (EGL error 0x%x)", (unsigned)EGL(eglGetError)());
    gl->find = EGL(eglGetProcAddress);
#define LOAD(upper, name) gl->name = (PFNGL##upper##PROC)gl->find("gl" #name);
    OPENGL_FUNCTIONS(LOAD)
#undef LOAD
}

/* The libraries of a conda prefix find each other by their own search paths. */
static void load_egl(opengl *gl) {
    char path[4096] = "libEGL.so.1";
    if (chosen.mesa) {
        (void)snprintf(path, sizeof path, "%s/share/glvnd/egl_vendor.d", chosen.mesa);
        setenv("__EGL_VENDOR_LIBRARY_DIRS", path, 1);
        unsetenv("__EGL_VENDOR_LIBRARY_FILENAMES");
        (void)snprintf(path, sizeof path, "%s/lib/libEGL.so.1", chosen.mesa);
    }
    gl->library = dlopen(path, RTLD_LAZY);
    if (!gl->library) die("%s", dlerror());
}

static void open_device(opengl *gl) {
    load_egl(gl);
    PFNEGLQUERYDEVICESEXTPROC query = (PFNEGLQUERYDEVICESEXTPROC)EGL(eglGetProcAddress)("eglQueryDevicesEXT");
    EGLDeviceEXT device = NULL;
    EGLint count = 0;
    if (!query || !query(1, &device, &count) || !count) die("EGL lists no device");
    make_context(gl, EGL_PLATFORM_DEVICE_EXT, device);
}

/* The loader falls back on the system's libraries without a word. */
static int refuse_other_mesa(struct dl_phdr_info *library, size_t size, void *unused) {
    (void)size, (void)unused;
    const char *path = library->dlpi_name;
    bool is_mesa = strstr(path, "/libEGL_mesa") || strstr(path, "/libgallium") || strstr(path, "_dri.so");
    if (is_mesa && strncmp(path, chosen.mesa, strlen(chosen.mesa)) != 0)
        die("%s was loaded, which is not under %s", path, chosen.mesa);
    return 0;
}

static void open_llvmpipe(opengl *gl, uint32_t threads) {
    opengl_configure_mesa(threads);
    load_egl(gl);
    make_context(gl, EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY);
    const char *driver = (const char *)gl->GetString(GL_RENDERER);
    if (!driver || !strstr(driver, "llvmpipe")) die("EGL gave \"%s\", not llvmpipe", driver ? driver : "");
    if (chosen.mesa) dl_iterate_phdr(refuse_other_mesa, NULL);
}

void opengl_open(opengl *gl, uint32_t threads) {
    if (chosen.device)
        open_device(gl);
    else
        open_llvmpipe(gl, threads);
}

void opengl_close(opengl *gl) {
    EGL(eglMakeCurrent)(gl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    EGL(eglTerminate)(gl->display);
}

bool opengl_works(opengl_driver driver) {
    (void)fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        opengl gl = {0};
        opengl_choose(driver);
        opengl_open(&gl, 1);
        _exit(0);
    }
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) >= 0 && status == 0;
}

void opengl_describe(const opengl *gl, char *text, size_t size) {
    (void)snprintf(text, size, "%s, OpenGL %s", gl->GetString(GL_RENDERER), gl->GetString(GL_VERSION));
}

/* Given an unsized internal format, Mesa keeps the layout of the data: BGRA8, which has llvmpipe's fast paths. Without
 * a filter that needs no mip levels, it would allocate them. */
GLuint opengl_color_framebuffer(const opengl *gl, uint32_t width, uint32_t height) {
    GLuint color = 0, framebuffer = 0;
    gl->GenTextures(1, &color);
    gl->BindTexture(GL_TEXTURE_2D, color);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, (GLsizei)width, (GLsizei)height, 0, GL_BGRA, GL_UNSIGNED_BYTE, NULL);
    gl->GenFramebuffers(1, &framebuffer);
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, color, 0);
    return framebuffer;
}
