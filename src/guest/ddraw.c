/* DirectDraw's rows of the method table, its structures' 32-bit layouts, and its calls back into the guest. */
#include "ddraw/driver.h"
#include "guest/rows.h"

/* The guest's DDSURFACEDESC and DDSURFACEDESC2 differ from the host's only in lpSurface, which no method here uses. */
enum { DESC_HEAD = 36, DESC_TAIL = 40, DESC_SIZE = 108, DESC2_SIZE = 124 };

/* Compilers disagree on the padding at the end of DDDEVICEIDENTIFIER2, so it is left alone. */
enum { IDENTIFIER_SIZE = offsetof(DDDEVICEIDENTIFIER2, dwWHQLLevel) + sizeof(DWORD) };

/* Gives its size. */
static uint32_t narrow_desc(const void *host, uint8_t bytes[DESC2_SIZE]) {
    uint32_t size = *(const DWORD *)host == sizeof(DDSURFACEDESC) ? DESC_SIZE : DESC2_SIZE;
    memset(bytes, 0, DESC2_SIZE);
    memcpy(bytes, host, DESC_HEAD);
    memcpy(bytes, &size, sizeof size);
    memcpy(bytes + DESC_TAIL, (const char *)host + offsetof(DDSURFACEDESC2, ddckCKDestBlt) - sizeof(DDCOLORKEY),
           size - DESC_TAIL);
    return size;
}

/* A filter's fields all lie in the shorter structure. */
static gr_status enter_filter(gr_guest_frame *frame, uint32_t at) {
    GR_TRY(gr_guest_check(frame, at, DESC_SIZE, false));
    GR_TRY(gr_guest_scratch(frame, at, sizeof(DDSURFACEDESC2)));
    DDSURFACEDESC2 *filter = frame->host[at];
    gr_guest_read(frame->guest, frame->words[at], filter, DESC_HEAD);
    gr_guest_read(frame->guest, (uint64_t)frame->words[at] + DESC_TAIL + 4 * sizeof(DDCOLORKEY),
                  &filter->ddpfPixelFormat, sizeof(DDPIXELFORMAT));
    return GR_OK;
}

static gr_status read_size(gr_guest_frame *frame, uint32_t at, uint32_t *size) {
    GR_TRY(gr_guest_check(frame, at, sizeof *size, false));
    gr_guest_read(frame->guest, frame->words[at], size, sizeof *size);
    return GR_OK;
}

/* With any other size the host's is 0, and the method refuses. */
static gr_status enter_mode(gr_guest_frame *frame, uint32_t at) {
    uint32_t size = 0;
    GR_TRY(read_size(frame, at, &size));
    GR_TRY(gr_guest_scratch(frame, at, sizeof(DDSURFACEDESC2)));
    if (size != DESC_SIZE && size != DESC2_SIZE) return GR_OK;
    *(DWORD *)frame->host[at] = size == DESC_SIZE ? sizeof(DDSURFACEDESC) : sizeof(DDSURFACEDESC2);
    return gr_guest_check(frame, at, size, true);
}

static gr_status leave_mode(gr_guest_frame *frame, uint32_t at) {
    uint8_t bytes[DESC2_SIZE];
    if (frame->result.eax == DD_OK)
        gr_guest_write(frame->guest, frame->words[at], bytes, narrow_desc(frame->host[at], bytes));
    return GR_OK;
}

/* The host gets a whole structure of its own, so that nothing can change dwSize after the check. */
static gr_status enter_caps(gr_guest_frame *frame, uint32_t at) {
    uint32_t size = 0;
    GR_TRY(read_size(frame, at, &size));
    GR_TRY(gr_guest_scratch(frame, at, sizeof(DDCAPS)));
    *(DWORD *)frame->host[at] = size;
    return size <= sizeof(DDCAPS) ? gr_guest_check(frame, at, size, true) : GR_OK;
}

static gr_status leave_caps(gr_guest_frame *frame, uint32_t at) {
    const DDCAPS *caps = frame->host[at];
    if (frame->result.eax == DD_OK) gr_guest_write(frame->guest, frame->words[at], caps, caps->dwSize);
    return GR_OK;
}

static gr_status enter_identifier(gr_guest_frame *frame, uint32_t at) {
    GR_TRY(gr_guest_check(frame, at, IDENTIFIER_SIZE, true));
    return gr_guest_scratch(frame, at, sizeof(DDDEVICEIDENTIFIER2));
}

static gr_status leave_identifier(gr_guest_frame *frame, uint32_t at) {
    gr_guest_write(frame->guest, frame->words[at], frame->host[at], IDENTIFIER_SIZE);
    return GR_OK;
}

/* The DDCREATE_ numbers mean the primary driver, as NULL does. */
static gr_status enter_driver(gr_guest_frame *frame, uint32_t at) {
    frame->host[at] = NULL;
    return frame->words[at] <= DDCREATE_EMULATIONONLY ? GR_OK : gr_guest_borrow(frame, at, sizeof(GUID), false);
}

static gr_status enter_version(gr_guest_frame *frame, uint32_t at) {
    GR_TRY(gr_guest_check(frame, at, sizeof(uint32_t), true));
    return gr_guest_scratch(frame, at, sizeof(void *));
}

/* The result is either version of the interface, or NULL. */
static gr_status leave_version(gr_guest_frame *frame, uint32_t at) {
    IDirectDraw7 *object = *(void **)frame->host[at];
    uint32_t address = 0;
    gr_status status = GR_OK;
    if (object) {
        bool seventh = memcmp(object, &(const void *){&gr_ddraw_methods}, sizeof(void *)) == 0;
        status = gr_guest_give(frame, object, seventh ? &gr_guest_IDirectDraw7 : &gr_guest_IDirectDraw, &address);
    }
    gr_guest_write(frame->guest, frame->words[at], &address, sizeof address);
    return status;
}

static gr_status enter_callback(gr_guest_frame *frame, uint32_t at) {
    if (frame->guest->desc.call) return GR_OK;
    return gr_guest_blame(frame, at, GR_ERR_UNSUPPORTED, "cannot be called, since gr_guest_desc.call is NULL");
}

static const gr_guest_kind gr_guest_dd_filter = {enter_filter, NULL}, gr_guest_dd_mode = {enter_mode, leave_mode},
                           gr_guest_dd_caps = {enter_caps, leave_caps}, gr_guest_dd_driver = {enter_driver, NULL},
                           gr_guest_dd_version = {enter_version, leave_version},
                           gr_guest_dd_identifier = {enter_identifier, leave_identifier},
                           gr_guest_dd_callback = {enter_callback, NULL};

/* Calls the function in word `at`, and frees `block`, which its arguments point into. 0, to cancel, on a failure. */
static uint32_t call_guest(gr_guest_frame *frame, uint32_t at, uint32_t block, const uint32_t *words, uint32_t count) {
    const gr_guest_desc *desc = &frame->guest->desc;
    uint32_t eax = 0;
    if (!block)
        frame->status = gr_guest_blame(frame, at, GR_ERR_MEMORY, "has no room in guest memory for its arguments");
    else if (!desc->call(desc->user, frame->words[at], words, count, &eax))
        frame->status = gr_guest_blame(frame, at, GR_ERR_INVALID, "is not a function that the host could call");
    gr_guest_free(frame->guest, block);
    return frame->status == GR_OK ? eax : 0;
}

static HRESULT pass_mode(gr_guest_frame *frame, const void *mode) {
    uint8_t bytes[DESC2_SIZE];
    uint32_t block = gr_guest_allocate(frame->guest, bytes, narrow_desc(mode, bytes));
    return (HRESULT)call_guest(frame, 4, block, (uint32_t[]){block, frame->words[3]}, 2);
}

static HRESULT WINAPI pass_IDirectDraw_mode(DDSURFACEDESC *mode, void *frame) { return pass_mode(frame, mode); }
static HRESULT WINAPI pass_IDirectDraw7_mode(DDSURFACEDESC2 *mode, void *frame) { return pass_mode(frame, mode); }

/* The only driver has no identifier or monitor, and its names are ASCII. A guest's wide character has two bytes. */
static BOOL pass_driver(gr_guest_frame *frame, const char *description, const char *name, uint32_t width,
                        uint32_t count) {
    enum { ROOM = 64 };
    char bytes[2][ROOM] = {{0}};
    for (size_t i = 0; description[i] && (i + 1) * width < ROOM; i++) bytes[0][i * width] = description[i];
    for (size_t i = 0; name[i] && (i + 1) * width < ROOM; i++) bytes[1][i * width] = name[i];
    uint32_t block = gr_guest_allocate(frame->guest, bytes, sizeof bytes);
    return (BOOL)call_guest(frame, 1, block, (uint32_t[]){0, block, block + ROOM, frame->words[2], 0}, count);
}

/* All four enumerations run through a narrow one of the host's, whose wide characters need not be the guest's. */
#define PASS_DRIVER(suffix, width, count, ...)                                                                         \
    static BOOL WINAPI pass_driver##suffix(GUID *driver, char *description, char *name, __VA_ARGS__) {                 \
        (void)driver;                                                                                                  \
        return pass_driver(frame, description, name, width, count);                                                    \
    }
PASS_DRIVER(A, 1, 4, void *frame)
PASS_DRIVER(W, 2, 4, void *frame)
PASS_DRIVER(ExA, 1, 5, void *frame, HMONITOR monitor __attribute__((unused)))
PASS_DRIVER(ExW, 2, 5, void *frame, HMONITOR monitor __attribute__((unused)))

/* NOLINTBEGIN(bugprone-macro-parentheses,performance-no-int-to-ptr): rows, and words that the host only tests for 0 */
#define AS_FRAME(at) frame
#define AS_OPAQUE(at) (void *)(uintptr_t)frame->words[at]
#define AS_NULL(at) NULL
#define FRAME(label) (AS_FRAME, .name = #label)
#define OPAQUE_WORD(label) (AS_OPAQUE, .name = #label)
#define IGNORED(label) (AS_NULL, .name = #label)
#define CHOOSE_CALLBACK(function, at) frame->words[at] ? function : NULL
#define AS_IDirectDraw_MODES(at) CHOOSE_CALLBACK(pass_IDirectDraw_mode, at)
#define AS_IDirectDraw7_MODES(at) CHOOSE_CALLBACK(pass_IDirectDraw7_mode, at)
#define CALLS(value) (value, .name = "callback", .kind = &gr_guest_dd_callback)

#define SHARED_ROWS(M, I)                                                                                              \
    M(I, STATUS, QueryInterface, READS(riid, GUID), AS(dd_version, ppvObject))                                         \
    M(I, NUMBER, AddRef)                                                                                               \
    M(I, NUMBER, Release)                                                                                              \
    M(I, STATUS, Compact)                                                                                              \
    M(I, STATUS, CreateClipper, U32(flags), AS(dd_version, clipper), IGNORED(outer))                                   \
    M(I, STATUS, CreatePalette, U32(flags), IGNORED(colors), AS(dd_version, palette), IGNORED(outer))                  \
    M(I, STATUS, CreateSurface, IGNORED(desc), AS(dd_version, surface), IGNORED(outer))                                \
    M(I, STATUS, DuplicateSurface, IGNORED(surface), AS(dd_version, copy))                                             \
    M(I, STATUS, EnumDisplayModes, U32(flags), AS(dd_filter, filter), FRAME(context), CALLS(AS_##I##_MODES))           \
    M(I, STATUS, EnumSurfaces, U32(flags), IGNORED(desc), IGNORED(context), IGNORED(callback))                         \
    M(I, STATUS, FlipToGDISurface)                                                                                     \
    M(I, STATUS, GetCaps, AS(dd_caps, driver), AS(dd_caps, emulation))                                                 \
    M(I, STATUS, GetDisplayMode, AS(dd_mode, desc))                                                                    \
    M(I, STATUS, GetFourCCCodes, WRITES(count, DWORD), IGNORED(codes))                                                 \
    M(I, STATUS, GetGDISurface, AS(dd_version, surface))                                                               \
    M(I, STATUS, GetMonitorFrequency, WRITES(frequency, DWORD))                                                        \
    M(I, STATUS, GetScanLine, WRITES(line, DWORD))                                                                     \
    M(I, STATUS, GetVerticalBlankStatus, WRITES(in_blank, BOOL))                                                       \
    M(I, STATUS, Initialize, IGNORED(driver))                                                                          \
    M(I, STATUS, RestoreDisplayMode)                                                                                   \
    M(I, STATUS, SetCooperativeLevel, OPAQUE_WORD(window), U32(flags))                                                 \
    M(I, STATUS, WaitForVerticalBlank, U32(flags), IGNORED(event))

#define FIRST_ROWS(M, I)                                                                                               \
    SHARED_ROWS(M, I)                                                                                                  \
    M(I, STATUS, SetDisplayMode, U32(width), U32(height), U32(bits))

#define SEVENTH_ROWS(M, I)                                                                                             \
    SHARED_ROWS(M, I)                                                                                                  \
    M(I, STATUS, SetDisplayMode, U32(width), U32(height), U32(bits), U32(rate), U32(flags))                            \
    M(I, STATUS, GetAvailableVidMem, READS(caps, DDSCAPS2), WRITES(total, DWORD), WRITES(free, DWORD))                 \
    M(I, STATUS, GetSurfaceFromDC, IGNORED(dc), AS(dd_version, surface))                                               \
    M(I, STATUS, RestoreAllSurfaces)                                                                                   \
    M(I, STATUS, TestCooperativeLevel)                                                                                 \
    M(I, STATUS, GetDeviceIdentifier, AS(dd_identifier, identifier), U32(flags))                                       \
    M(I, STATUS, StartModeTest, IGNORED(modes), U32(count), U32(flags))                                                \
    M(I, STATUS, EvaluateMode, U32(flags), WRITES(seconds, DWORD))

#define AS_DRIVERS_A(at) CHOOSE_CALLBACK(pass_driverA, at)
#define AS_DRIVERS_W(at) CHOOSE_CALLBACK(pass_driverW, at)
#define AS_DRIVERS_EX_A(at) CHOOSE_CALLBACK(pass_driverExA, at)
#define AS_DRIVERS_EX_W(at) CHOOSE_CALLBACK(pass_driverExW, at)
#define NARROW(call) STATUS(DirectDrawEnumerateA(AS_DRIVERS_W(1), frame))
#define NARROW_RETURNS GR_GUEST_STATUS
#define NARROW_EX(call) STATUS(DirectDrawEnumerateExA(AS_DRIVERS_EX_W(1), frame, frame->words[3]))
#define NARROW_EX_RETURNS GR_GUEST_STATUS

#define EXPORT_ROWS(M, I)                                                                                              \
    M(I, STATUS, DirectDrawCreate, AS(dd_driver, driver), AS(dd_version, ddraw), OPAQUE_WORD(outer))                   \
    M(I, STATUS, DirectDrawCreateEx, AS(dd_driver, driver), AS(dd_version, ddraw), READS(iid, GUID),                   \
      OPAQUE_WORD(outer))                                                                                              \
    M(I, STATUS, DirectDrawEnumerateA, CALLS(AS_DRIVERS_A), FRAME(context))                                            \
    M(I, NARROW, DirectDrawEnumerateW, CALLS(AS_DRIVERS_W), FRAME(context))                                            \
    M(I, STATUS, DirectDrawEnumerateExA, CALLS(AS_DRIVERS_EX_A), FRAME(context), U32(flags))                           \
    M(I, NARROW_EX, DirectDrawEnumerateExW, CALLS(AS_DRIVERS_EX_W), FRAME(context), U32(flags))

GR_GUEST_CLASS(IDirectDraw, IDirectDraw, IUnknown, FIRST_ROWS)
GR_GUEST_CLASS(IDirectDraw7, IDirectDraw7, IUnknown, SEVENTH_ROWS)
GR_GUEST_LIBRARY(ddraw, EXPORT_ROWS)
/* NOLINTEND(bugprone-macro-parentheses,performance-no-int-to-ptr) */
