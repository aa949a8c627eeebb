/* Status codes, errors and the small types that every other header uses.
 *
 * No public struct ever changes its size. One that ends in `reserved` gains members there, so start it from an
 * initialiser, which leaves those words zero, and never name them. See docs/compatibility.md. */
#ifndef GOLDRAST_BASE_H
#define GOLDRAST_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GR_VERSION "0.1.0"

/* The version of docs/rules.md. Equal input and equal rules give equal bytes. */
#define GR_RULES_VERSION 1

#ifdef __cplusplus
#define GR_LINKAGE extern "C"
#else
#define GR_LINKAGE extern
#endif

#if defined(__GNUC__) && !defined(_WIN32)
#define GR_API GR_LINKAGE __attribute__((visibility("default")))
#else
#define GR_API GR_LINKAGE
#endif

/* A shortage of memory or threads never ends the process, leaks, or gives a wrong picture in silence. Either the
 * library does without, and the bytes are the same; or the call reports it. For work that was put off, the next read,
 * gr_present or gr_finish does. After a report:
 * - a call that makes an object has made none;
 * - textures, buffers and queries that the failed work writes are unspecified until they are written again;
 * - everything can still be used and destroyed, so the frame can be drawn again. A capture or a replay cannot go on. */
typedef enum gr_status {
    GR_OK,
    GR_ERR_INVALID,     /* an argument breaks a rule of the API */
    GR_ERR_UNSUPPORTED, /* a valid request that this build, machine or sink cannot serve */
    GR_ERR_HANDLE,      /* a handle is null, stale or of another kind */
    GR_ERR_MEMORY,      /* an allocation or a thread could not be had */
    GR_ERR_LIMIT,       /* a documented size, count or step limit was passed */
    GR_ERR_IO,          /* a file could not be read or written */
    GR_ERR_CORRUPT,     /* a file's contents are malformed */
} gr_status;

/* Filled by functions that have no context to keep their message in. They all accept NULL. */
typedef struct gr_error {
    gr_status status;
    char message[508];
} gr_error;

GR_API const char *gr_status_name(gr_status status);

/* A rectangle of pixels; (0, 0) is the top left. */
typedef struct gr_rect {
    int32_t x, y;
    uint32_t width, height;
} gr_rect;

/* A box of texels. `z` and `depth` count a volume's slices, or any other texture's layers and faces. */
typedef struct gr_box {
    uint32_t x, y, z;
    uint32_t width, height, depth;
} gr_box;

/* Red, green, blue and alpha: floats, or integers for an integer format. */
typedef union gr_color {
    float f[4];
    uint32_t u[4];
    int32_t i[4];
} gr_color;

/* Passes when `incoming OP stored`. From GR_COMPARE_NEVER on, the value less 1 is a set of
 * outcomes: 1 less, 2 equal, 4 greater. */
typedef enum gr_compare {
    GR_COMPARE_OFF, /* the test is not made */
    GR_COMPARE_NEVER,
    GR_COMPARE_LESS,
    GR_COMPARE_EQUAL,
    GR_COMPARE_LESS_EQUAL,
    GR_COMPARE_GREATER,
    GR_COMPARE_NOT_EQUAL,
    GR_COMPARE_GREATER_EQUAL,
    GR_COMPARE_ALWAYS,
} gr_compare;

/* The instruction set that kernels run on. It changes speed, never a bit of output. */
typedef enum gr_isa {
    GR_ISA_DEFAULT, /* GOLDRAST_ISA, or else the widest that the machine has */
    GR_ISA_SCALAR,  /* the plain one-lane oracle */
    GR_ISA_SSE2,
    GR_ISA_AVX2,
    GR_ISA_AVX512,
    GR_ISA_NEON,
    GR_ISA_COUNT,
} gr_isa;

GR_API const char *gr_isa_name(gr_isa isa);
GR_API bool gr_isa_available(gr_isa isa);

/* A later release may raise these, except for targets, locations and clip planes, which fix layouts and slots. */
enum {
    GR_MAX_THREADS = 256,
    GR_MAX_SIZE = 16384,   /* width and height of a texture */
    GR_MAX_DEPTH = 2048,   /* slices or layers */
    GR_MAX_LEVELS = 15,    /* mip levels */
    GR_MAX_SAMPLES = 8,    /* in a pixel */
    GR_MAX_TARGETS = 8,    /* colour targets of one draw */
    GR_MAX_STREAMS = 16,   /* vertex streams */
    GR_MAX_LOCATIONS = 32, /* four-component vertex attributes, and varyings */
    GR_MAX_CLIP_PLANES = 8,
    GR_MAX_UNIFORM_BLOCKS = 20, /* this and the next three count per stage */
    GR_MAX_TEXTURES = 32,
    GR_MAX_STORAGE_BUFFERS = 16,
    GR_MAX_STORAGE_IMAGES = 8,
};

#endif
