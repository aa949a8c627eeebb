/* The Windows base types that d3d9.h and ddraw.h need, for other systems. Sizes are those of Windows: LONG has 32 bits.
 */
#ifndef GOLDRAST_WIN32_WINDOWS_H
#define GOLDRAST_WIN32_WINDOWS_H

#ifdef _WIN32
#error "On Windows use the system's headers: take goldrast/win32 off the include path"
#endif

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define WINAPI
#define CALLBACK
#define CONST const
#define DUMMYSTRUCTNAME
#define DUMMYUNIONNAME
#define DUMMYUNIONNAME2
#define DUMMYUNIONNAME3
#define DUMMYUNIONNAME4
#define DUMMYUNIONNAME5
#define DUMMYUNIONNAME6
#define DUMMYUNIONNAME7
#define DUMMYUNIONNAME8
#define HMONITOR_DECLARED 1
#define __MSABI_LONG(x) x

#ifndef TRUE
#define TRUE 1
#define FALSE 0
#endif

typedef uint8_t BYTE;
typedef int16_t SHORT;
typedef uint16_t WORD, USHORT;
typedef int32_t INT, LONG, BOOL, WINBOOL, HRESULT;
typedef uint32_t UINT, UINT32, ULONG, DWORD;
typedef int64_t LONGLONG;
typedef uint64_t UINT64, ULONGLONG;
typedef float FLOAT;
typedef wchar_t WCHAR, *LPWSTR;
typedef char *LPSTR;
typedef DWORD *LPDWORD;
typedef LONG *LPLONG;
typedef void *HANDLE, *LPVOID;
typedef struct HWND__ *HWND;
typedef struct HDC__ *HDC;
typedef struct HMONITOR__ *HMONITOR;

typedef union LARGE_INTEGER {
    __extension__ struct {
        DWORD LowPart;
        LONG HighPart;
    };
    LONGLONG QuadPart;
} LARGE_INTEGER;

typedef struct LUID {
    DWORD LowPart;
    LONG HighPart;
} LUID;

typedef struct GUID {
    DWORD Data1;
    WORD Data2, Data3;
    BYTE Data4[8];
} GUID;

typedef struct POINT {
    LONG x, y;
} POINT;

typedef struct RECT {
    LONG left, top, right, bottom;
} RECT, *LPRECT;

typedef struct SIZE {
    LONG cx, cy;
} SIZE, *LPSIZE;

typedef struct PALETTEENTRY {
    BYTE peRed, peGreen, peBlue, peFlags;
} PALETTEENTRY, *LPPALETTEENTRY;

typedef struct RGNDATAHEADER {
    DWORD dwSize, iType, nCount, nRgnSize;
    RECT rcBound;
} RGNDATAHEADER;

typedef struct RGNDATA {
    RGNDATAHEADER rdh;
    char Buffer[1];
} RGNDATA, *LPRGNDATA;

#define ZeroMemory(memory, size) memset(memory, 0, size)

#define MAKE_HRESULT(severity, facility, code) ((HRESULT)((DWORD)(severity) << 31 | (DWORD)(facility) << 16 | (code)))
#define SUCCEEDED(result) ((HRESULT)(result) >= 0)
#define FAILED(result) ((HRESULT)(result) < 0)
#define S_OK ((HRESULT)0)
#define S_FALSE ((HRESULT)1)
#define E_NOTIMPL ((HRESULT)0x80004001)
#define E_NOINTERFACE ((HRESULT)0x80004002)
#define E_POINTER ((HRESULT)0x80004003)
#define E_FAIL ((HRESULT)0x80004005)
#define E_OUTOFMEMORY ((HRESULT)0x8007000e)
#define E_INVALIDARG ((HRESULT)0x80070057)

#endif
