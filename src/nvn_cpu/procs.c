/* The pointers that an application calls through. Nothing else in the library uses this file, and its definitions
 * are weak, because many applications bring their own. */
#include <goldrast/nvn.h>

#ifdef _WIN32
#define WEAK
#else
#define WEAK __attribute__((weak))
#endif

#define GR_NVN_PROC(name, NAME, ...) WEAK PFNNVN##NAME##PROC pfnc_nvn##name;
#define GR_NVN_FUNC(result, ...) GR_NVN_PROC(__VA_ARGS__)
#include <goldrast/nvn_procs.h>

WEAK void nvnLoadCProcs(const NVNdevice *device, PFNNVNDEVICEGETPROCADDRESSPROC get_address) {
#define GR_NVN_PROC(name, NAME, ...) pfnc_nvn##name = (PFNNVN##NAME##PROC)get_address(device, "nvn" #name);
#define GR_NVN_FUNC(result, ...) GR_NVN_PROC(__VA_ARGS__)
#include <goldrast/nvn_procs.h>
}

void gr_nvn_load(void) {
    nvnLoadCProcs(NULL, (PFNNVNDEVICEGETPROCADDRESSPROC)nvnBootstrapLoader("nvnDeviceGetProcAddress"));
}
