/* Arguments whose length is not simply another argument. Sums and products are made in 64 bits. */
#include "d3d9/bytecode.h"
#include "d3d9/declaration.h"
#include "d3d9/shader.h"
#include "guest/direct3d.h"

enum { END_STREAM = 0xff };

/* A parameter has its top bit set, so only a comment or a definition can hold what looks like the end token. */
static uint32_t tokens_to_skip(uint32_t token) {
    if (token >> 31) return 0;
    switch (token & D3DSI_OPCODE_MASK) {
    case D3DSIO_COMMENT: return token >> D3DSI_COMMENTSIZE_SHIFT;
    case D3DSIO_DEF:
    case D3DSIO_DEFI: return 5;
    case D3DSIO_DEFB: return 2;
    default: return 0;
    }
}

/* The decoder may read a malformed shader differently, so it gets a copy and the length of that. */
static gr_status enter_tokens(gr_guest_frame *frame, uint32_t at) {
    uint64_t size = 0;
    for (uint32_t token = 0; token != D3DSIO_END && size < GR_D3D9_MAX_TOKENS * sizeof token;) {
        if (!gr_guest_read(frame->guest, frame->words[at] + size, &token, sizeof token))
            return gr_guest_check(frame, at, size + sizeof token, false);
        bool is_version = size == 0;
        size += sizeof token * (1 + (uint64_t)tokens_to_skip(token));
        if (is_version && token >> 17 != 0x7fff) break;
    }
    GR_TRY(gr_guest_check(frame, at, size, false));
    GR_TRY(gr_guest_scratch(frame, at, (size_t)size));
    frame->copied[at] = (uint32_t)size;
    gr_guest_read(frame->guest, frame->words[at], frame->host[at], frame->copied[at]);
    return GR_OK;
}

void gr_guest_create_shader(gr_guest_frame *frame, bool pixel) {
    GR_D3D9_DEVICE_METHOD(frame->host[0]);
    device->monitor.function = pixel ? "device_CreatePixelShader" : "device_CreateVertexShader";
    frame->result.eax =
        (uint32_t)gr_d3d9_shader_create(device, pixel ? GR_STAGE_FRAGMENT : GR_STAGE_VERTEX, frame->host[1],
                                        frame->copied[1] / sizeof(DWORD), (void **)frame->host[2]);
}

/* GetFunction writes nothing unless the next argument offers room for it all. */
static gr_status enter_function(gr_guest_frame *frame, uint32_t at) {
    const gr_d3d9_shader *shader = frame->host[0];
    uint32_t size = shader->bytecode->token_count * (uint32_t)sizeof(DWORD);
    uint32_t room = 0;
    gr_guest_read(frame->guest, frame->words[at + 1], &room, sizeof room);
    if (room >= size) return gr_guest_borrow(frame, at, size, true);
    return gr_guest_scratch(frame, at, size);
}

/* Direct3D looks no further than the place of the last possible end. */
static gr_status enter_elements(gr_guest_frame *frame, uint32_t at) {
    GR_TRY(gr_guest_scratch(frame, at, (MAXD3DDECLLENGTH + 1) * sizeof(D3DVERTEXELEMENT9)));
    D3DVERTEXELEMENT9 *elements = frame->host[at];
    for (uint64_t i = 0; i <= MAXD3DDECLLENGTH; i++) {
        if (!gr_guest_read(frame->guest, frame->words[at] + i * sizeof *elements, &elements[i], sizeof *elements))
            return gr_guest_check(frame, at, (i + 1) * sizeof *elements, false);
        if (elements[i].Stream == END_STREAM) break;
    }
    return GR_OK;
}

static gr_status enter_declaration(gr_guest_frame *frame, uint32_t at) {
    const gr_d3d9_declaration *declaration = frame->host[0];
    return gr_guest_borrow(frame, at, (uint64_t)declaration->count * sizeof(D3DVERTEXELEMENT9), true);
}

/* Both UP draws start with the primitive type, and have the count of primitives just before the first pointer. */
static uint64_t element_count(const gr_guest_frame *frame, uint32_t at) {
    gr_d3d9_draw_call call = {.type = frame->words[1], .primitive_count = frame->words[at - 1]};
    return call.primitive_count ? gr_d3d9_element_count(&call) : 0;
}

static gr_status borrow_array(gr_guest_frame *frame, uint32_t at, uint64_t count, uint32_t stride) {
    uint64_t size;
    return gr_guest_borrow(frame, at, __builtin_mul_overflow(count, stride, &size) ? UINT64_MAX : size, false);
}

static gr_status enter_vertices(gr_guest_frame *frame, uint32_t at) {
    return borrow_array(frame, at, element_count(frame, at), frame->words[at + 1]);
}

static gr_status enter_indices(gr_guest_frame *frame, uint32_t at) {
    uint32_t format = frame->words[at + 1];
    return borrow_array(frame, at, element_count(frame, at),
                        format == D3DFMT_INDEX16   ? 2
                        : format == D3DFMT_INDEX32 ? 4
                                                   : 0);
}

/* An index past MinVertexIndex + NumVertices reads nothing. */
static gr_status enter_indexed_vertices(gr_guest_frame *frame, uint32_t at) {
    enum { MIN_VERTEX = 2, VERTICES, PRIMITIVES };
    uint64_t count = frame->words[PRIMITIVES] ? (uint64_t)frame->words[MIN_VERTEX] + frame->words[VERTICES] : 0;
    return borrow_array(frame, at, count, frame->words[at + 1]);
}

static gr_status enter_region(gr_guest_frame *frame, uint32_t at) {
    RGNDATAHEADER header = {0};
    gr_guest_read(frame->guest, frame->words[at], &header, sizeof header);
    return gr_guest_borrow(frame, at, sizeof header + (uint64_t)header.nCount * sizeof(RECT), false);
}

const gr_guest_kind gr_guest_tokens = {enter_tokens, NULL};
const gr_guest_kind gr_guest_function = {enter_function, gr_guest_give_back};
const gr_guest_kind gr_guest_elements = {enter_elements, NULL};
const gr_guest_kind gr_guest_declaration = {enter_declaration, gr_guest_give_back};
const gr_guest_kind gr_guest_vertices = {enter_vertices, NULL};
const gr_guest_kind gr_guest_indices = {enter_indices, NULL};
const gr_guest_kind gr_guest_indexed_vertices = {enter_indexed_vertices, NULL};
const gr_guest_kind gr_guest_region = {enter_region, NULL};
