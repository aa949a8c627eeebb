/* Definitions of the many entry points that differ only in a name. `Object` is as in "nvnQueueFinalize". */
#ifndef GR_NVN_ACCESSORS_H
#define GR_NVN_ACCESSORS_H

#include "nvn_cpu/entry.h"
#include "nvn_cpu/object.h"

#define GR_NVN_FINALIZER(Object, opaque_type, kind)                                                                    \
    static void finalize_##Object(__typeof__(opaque_type) *opaque) {                                                   \
        gr_nvn_finalize("nvn" #Object "Finalize", kind, opaque);                                                       \
    }

#define GR_NVN_LIFE(Object, opaque_type, kind)                                                                         \
    GR_NVN_FINALIZER(Object, opaque_type, kind)                                                                        \
    static void label_##Object(__typeof__(opaque_type) *opaque, const char *label) {                                   \
        gr_nvn_set_label("nvn" #Object "SetDebugLabel", kind, opaque, label);                                          \
    }
#define GR_NVN_LIFE_ENTRIES(Object)                                                                                    \
    GR_NVN_ENTRY(Object##Finalize, finalize_##Object), GR_NVN_ENTRY(Object##SetDebugLabel, label_##Object)

/* The rest is for builders and state objects, whose contents are a `state_type`. */

/* A setter that does `member = converted` if `valid`. Both may use `value`, and `valid` also `entry`. */
#define GR_NVN_SETTER(Object, opaque_type, state_type, Name, type, member, valid, converted)                           \
    static void set_##Object##Name(__typeof__(opaque_type) *opaque, type value) {                                      \
        const char *entry = "nvn" #Object "Set" #Name;                                                                 \
        state_type state;                                                                                              \
        if (!GR_NVN_LOAD(entry, state, opaque) || !(valid)) return;                                                    \
        state.member = converted;                                                                                      \
        GR_NVN_STORE(opaque, state);                                                                                   \
    }

#define GR_NVN_GETTER(Object, opaque_type, state_type, Name, type, member)                                             \
    static type get_##Object##Name(__typeof__(opaque_type) *opaque) {                                                  \
        state_type state;                                                                                              \
        GR_NVN_LOAD("nvn" #Object "Get" #Name, state, opaque);                                                         \
        return (type)state.member;                                                                                     \
    }

#define GR_NVN_PLAIN(Object, opaque_type, state_type, Name, type, member)                                              \
    GR_NVN_SETTER(Object, opaque_type, state_type, Name, type, member, true, value)                                    \
    GR_NVN_GETTER(Object, const opaque_type, state_type, Name, type, member)

#define GR_NVN_FLAG(Object, opaque_type, state_type, Name, member)                                                     \
    GR_NVN_SETTER(Object, opaque_type, state_type, Name, NVNboolean, member, true, value != 0)                         \
    GR_NVN_GETTER(Object, const opaque_type, state_type, Name, NVNboolean, member)

#define GR_NVN_RANGED(Object, opaque_type, state_type, Name, type, member, low, high)                                  \
    GR_NVN_SETTER(Object, opaque_type, state_type, Name, type, member,                                                 \
                  gr_nvn_in_range(NULL, entry, "the value", value, low, high), (uint32_t)value)                        \
    GR_NVN_GETTER(Object, const opaque_type, state_type, Name, type, member)

#define GR_NVN_SET_ENTRY(Object, Name) GR_NVN_ENTRY(Object##Set##Name, set_##Object##Name)
#define GR_NVN_GET_ENTRY(Object, Name) GR_NVN_ENTRY(Object##Get##Name, get_##Object##Name)
#define GR_NVN_ACCESS_ENTRIES(Object, Name) GR_NVN_SET_ENTRY(Object, Name), GR_NVN_GET_ENTRY(Object, Name)

/* For a getter's results, any of which may be left out. */
#define GR_NVN_GIVE(pointer, value) ((pointer) ? (void)(*(pointer) = (__typeof__(*(pointer)))(value)) : (void)0)

#endif
