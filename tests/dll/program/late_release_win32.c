/* A DLL that releases an object from its destructor, after the system has ended the process's other threads. */
#include <unknwn.h>

static IUnknown *held;

__declspec(dllexport) void release_at_exit(IUnknown *object) { held = object; }

BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, void *reserved) {
    (void)module, (void)reserved;
    static const char last_words[] = "released at exit\n";
    if (reason == DLL_PROCESS_DETACH && held && held->lpVtbl->Release(held) == 0)
        WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), last_words, sizeof last_words - 1, &(DWORD){0}, NULL);
    return TRUE;
}
