/* Structures whose 32-bit layout differs from the host's. Window handles stay in the bridge: Direct3D sees NULL. */
#include "d3d9/swap_chain.h"
#include "guest/direct3d.h"

enum { DEFAULT_WIDTH = 640, DEFAULT_HEIGHT = 480, LONGEST_TEXT = 255 };
enum { FOCUS_WORD = 3 }; /* of CreateDevice and CreateDeviceEx */

/* D3DPRESENT_PARAMETERS is seven words, the window, and six more. */
typedef struct guest_parameters {
    uint32_t before[7], window, after[6];
} guest_parameters;

/* D3DADAPTER_IDENTIFIER9 lacks only the padding at its end. */
enum { IDENTIFIER_BYTES = offsetof(D3DADAPTER_IDENTIFIER9, WHQLLevel) + sizeof(DWORD) };
_Static_assert(IDENTIFIER_BYTES == 1100, "the identifier's members lie as on 32-bit Windows");

typedef struct parameters_call {
    D3DPRESENT_PARAMETERS host;
    uint32_t window, focus;
} parameters_call;

static bool succeeded(const gr_guest_frame *frame) { return SUCCEEDED((HRESULT)frame->result.eax); }

static gr_status reserve(gr_guest_frame *frame, uint32_t at, uint32_t guest_size, size_t host_size) {
    GR_TRY(gr_guest_check(frame, at, guest_size, true));
    return gr_guest_scratch(frame, at, host_size);
}

static void write_parameters(gr_guest_frame *frame, uint32_t at, uint32_t window) {
    const uint8_t *host = frame->host[at];
    guest_parameters words = {.window = window};
    memcpy(words.before, host, sizeof words.before);
    memcpy(words.after, host + offsetof(D3DPRESENT_PARAMETERS, Windowed), sizeof words.after);
    gr_guest_write(frame->guest, frame->words[at], &words, sizeof words);
}

static void fill_size(const gr_guest_desc *desc, uint32_t window, D3DPRESENT_PARAMETERS *parameters) {
    if (!parameters->Windowed || (parameters->BackBufferWidth && parameters->BackBufferHeight)) return;
    uint32_t width = 0, height = 0;
    if (!desc->window_size || !desc->window_size(desc->user, window, &width, &height)) {
        width = DEFAULT_WIDTH;
        height = DEFAULT_HEIGHT;
    }
    if (!parameters->BackBufferWidth) parameters->BackBufferWidth = gr_max_u32(width, 1);
    if (!parameters->BackBufferHeight) parameters->BackBufferHeight = gr_max_u32(height, 1);
}

static gr_status enter_parameters(gr_guest_frame *frame, uint32_t at) {
    guest_parameters words = {0};
    GR_TRY(reserve(frame, at, sizeof words, sizeof(parameters_call)));
    gr_guest_read(frame->guest, frame->words[at], &words, sizeof words);
    parameters_call *call = frame->host[at];
    memcpy(&call->host, words.before, sizeof words.before);
    memcpy((uint8_t *)&call->host + offsetof(D3DPRESENT_PARAMETERS, Windowed), words.after, sizeof words.after);
    call->window = words.window;
    call->focus =
        gr_guest_is_a(frame->self->type, &gr_guest_IDirect3D9) ? frame->words[FOCUS_WORD] : frame->self->focus;
    fill_size(&frame->guest->desc, call->window ? call->window : call->focus, &call->host);
    return GR_OK;
}

/* The windows belong to the device or swap chain in the last argument, or in a Reset to `this`. */
static gr_status leave_parameters(gr_guest_frame *frame, uint32_t at) {
    if (!succeeded(frame) || frame->status != GR_OK) return GR_OK;
    const parameters_call *call = frame->host[at];
    uint32_t last = frame->method->words - 1;
    bool creates = frame->method->arguments[last].kind == &gr_guest_gives;
    gr_guest_entry *shown = creates ? gr_guest_entry_of(frame->guest, *(void **)frame->host[last]) : frame->self;
    shown->focus = call->focus;
    shown->window = call->window ? call->window : call->focus;
    write_parameters(frame, at, call->window);
    return GR_OK;
}

static gr_status enter_chain_parameters(gr_guest_frame *frame, uint32_t at) {
    return reserve(frame, at, sizeof(guest_parameters), sizeof(D3DPRESENT_PARAMETERS));
}

static gr_status leave_chain_parameters(gr_guest_frame *frame, uint32_t at) {
    const gr_d3d9_swap_chain *chain = frame->host[0];
    const gr_d3d9_device *device = chain->object.device;
    const gr_guest_entry *shown = device->swap_chain == chain ? gr_guest_entry_of(frame->guest, device) : frame->self;
    if (succeeded(frame)) write_parameters(frame, at, shown ? shown->window : 0);
    return GR_OK;
}

static gr_status enter_creation(gr_guest_frame *frame, uint32_t at) {
    return reserve(frame, at, 4 * sizeof(uint32_t), sizeof(D3DDEVICE_CREATION_PARAMETERS));
}

static gr_status leave_creation(gr_guest_frame *frame, uint32_t at) {
    const D3DDEVICE_CREATION_PARAMETERS *host = frame->host[at];
    const uint32_t words[] = {host->AdapterOrdinal, host->DeviceType, frame->self->focus, host->BehaviorFlags};
    if (succeeded(frame)) gr_guest_write(frame->guest, frame->words[at], words, sizeof words);
    return GR_OK;
}

static gr_status enter_identifier(gr_guest_frame *frame, uint32_t at) {
    return reserve(frame, at, IDENTIFIER_BYTES, sizeof(D3DADAPTER_IDENTIFIER9));
}

static gr_status leave_identifier(gr_guest_frame *frame, uint32_t at) {
    if (succeeded(frame)) gr_guest_write(frame->guest, frame->words[at], frame->host[at], IDENTIFIER_BYTES);
    return GR_OK;
}

/* The guest packs D3DPRESENTSTATS to four bytes. */
static gr_status enter_statistics(gr_guest_frame *frame, uint32_t at) {
    return reserve(frame, at, 7 * sizeof(uint32_t), sizeof(D3DPRESENTSTATS));
}

static gr_status leave_statistics(gr_guest_frame *frame, uint32_t at) {
    const D3DPRESENTSTATS *host = frame->host[at];
    uint32_t words[7] = {host->PresentCount, host->PresentRefreshCount, host->SyncRefreshCount};
    memcpy(words + 3, &host->SyncQPCTime, sizeof host->SyncQPCTime);
    memcpy(words + 5, &host->SyncGPUTime, sizeof host->SyncGPUTime);
    if (succeeded(frame)) gr_guest_write(frame->guest, frame->words[at], words, sizeof words);
    return GR_OK;
}

/* The start of a UTF-16 string, in the host's WCHARs. */
static gr_status enter_text(gr_guest_frame *frame, uint32_t at) {
    GR_TRY(gr_guest_scratch(frame, at, (LONGEST_TEXT + 1) * sizeof(WCHAR)));
    WCHAR *text = frame->host[at];
    uint16_t unit = 1;
    for (uint64_t i = 0; i < LONGEST_TEXT && unit; i++) {
        if (!gr_guest_read(frame->guest, frame->words[at] + i * sizeof unit, &unit, sizeof unit))
            return gr_guest_check(frame, at, (i + 1) * sizeof unit, false);
        text[i] = unit;
    }
    return GR_OK;
}

const gr_guest_kind gr_guest_parameters = {enter_parameters, leave_parameters};
const gr_guest_kind gr_guest_chain_parameters = {enter_chain_parameters, leave_chain_parameters};
const gr_guest_kind gr_guest_creation = {enter_creation, leave_creation};
const gr_guest_kind gr_guest_identifier = {enter_identifier, leave_identifier};
const gr_guest_kind gr_guest_statistics = {enter_statistics, leave_statistics};
const gr_guest_kind gr_guest_text = {enter_text, NULL};
