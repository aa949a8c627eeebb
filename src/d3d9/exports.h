/* The functions of d3d9.dll that d3d9.h does not declare. */
#ifndef GR_D3D9_EXPORTS_H
#define GR_D3D9_EXPORTS_H

#include <d3d9.h>
#include <stdint.h>

#ifdef _WIN32
#define GR_D3D9_EXPORT /* by d3d9.def */
#else
#define GR_D3D9_EXPORT __attribute__((visibility("default")))
#endif

/* The shader assemblers of D3DX and d3dcompiler pass each instruction through one of these as they make it. */
typedef struct gr_d3d9_validator gr_d3d9_validator;

typedef HRESULT(WINAPI *gr_d3d9_validator_callback)(const char *file, int line, uintptr_t severity, uintptr_t id,
                                                    const char *message, void *context);

typedef struct gr_d3d9_validator_methods {
    HRESULT(WINAPI *QueryInterface)(gr_d3d9_validator *self, REFIID iid, void **out);
    ULONG(WINAPI *AddRef)(gr_d3d9_validator *self);
    ULONG(WINAPI *Release)(gr_d3d9_validator *self);
    HRESULT(WINAPI *Begin)
    (gr_d3d9_validator *self, gr_d3d9_validator_callback callback, void *context, uintptr_t flags);
    HRESULT(WINAPI *Instruction)(gr_d3d9_validator *self, const char *file, int line, const DWORD *tokens, UINT count);
    HRESULT(WINAPI *End)(gr_d3d9_validator *self);
} gr_d3d9_validator_methods;

struct gr_d3d9_validator {
    const gr_d3d9_validator_methods *lpVtbl;
};

gr_d3d9_validator *WINAPI Direct3DShaderValidatorCreate9(void);

#ifdef _WIN32
void WINAPI DebugSetLevel(void);
void WINAPI DebugSetMute(void);
BOOL WINAPI Direct3D9EnableMaximizedWindowedModeShim(BOOL enable);
void WINAPI PSGPError(void *vertices, UINT error, UINT detail);
void WINAPI PSGPSampleTexture(void *vertices, UINT sampler, const void *coordinates, UINT count, const void *colors);
#endif

#endif
