/* The COM declarations that d3d9.h and ddraw.h need off Windows. An interface is a struct of virtual
 * functions in C++ and a pointer to a table of functions in C; the two have one layout. */
#ifndef GOLDRAST_WIN32_OBJBASE_H
#define GOLDRAST_WIN32_OBJBASE_H

#include "windows.h"

typedef GUID IID;

/* Identifiers are compared by value, so each file may have its own copy and there is nothing to link. */
#define DEFINE_GUID(name, a, b, c, ...) static const GUID name __attribute__((unused)) = {a, b, c, {__VA_ARGS__}}

#define STDMETHODCALLTYPE
#define STDMETHOD(method) STDMETHOD_(HRESULT, method)

#ifdef __cplusplus
#define REFGUID const GUID &
#define IsEqualGUID(a, b) (memcmp(&(a), &(b), sizeof(GUID)) == 0)
#else
#define REFGUID const GUID *
#define IsEqualGUID(a, b) (memcmp(a, b, sizeof(GUID)) == 0)
#endif
#define REFIID REFGUID
#define IsEqualIID IsEqualGUID

#if defined(__cplusplus) && !defined(CINTERFACE)
#define DECLARE_INTERFACE(name) struct name
#define DECLARE_INTERFACE_(name, base) struct name : public base
#define STDMETHOD_(type, method) virtual type method
#define PURE = 0
#define THIS void
#define THIS_
#else
#define DECLARE_INTERFACE(name)                                                                                        \
    typedef struct name {                                                                                              \
        const struct name##Vtbl *lpVtbl;                                                                               \
    } name;                                                                                                            \
    typedef struct name##Vtbl name##Vtbl;                                                                              \
    struct name##Vtbl
#define DECLARE_INTERFACE_(name, base) DECLARE_INTERFACE(name)
#define STDMETHOD_(type, method) type(*method)
#define PURE
#define THIS INTERFACE *This
#define THIS_ INTERFACE *This,
#define IUnknown_QueryInterface(object, iid, out) (object)->lpVtbl->QueryInterface(object, iid, out)
#define IUnknown_AddRef(object) (object)->lpVtbl->AddRef(object)
#define IUnknown_Release(object) (object)->lpVtbl->Release(object)
#endif

DEFINE_GUID(IID_IUnknown, 0, 0, 0, 0xc0, 0, 0, 0, 0, 0, 0, 0x46);

#define INTERFACE IUnknown
DECLARE_INTERFACE(IUnknown) {
    STDMETHOD(QueryInterface)(THIS_ REFIID iid, void **object) PURE;
    STDMETHOD_(ULONG, AddRef)(THIS) PURE;
    STDMETHOD_(ULONG, Release)(THIS) PURE;
};
#undef INTERFACE

#endif
