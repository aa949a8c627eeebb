/* The shader validator. It checks the order of calls, the version, and the inputs of ps_3_0. Everything else is
 * checked when a shader is created. */
#include "d3d9/exports.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

/* Windows' numbers for its messages. */
enum { OUT_OF_ORDER = 0xeb, LONG_VERSION = 0xef, BAD_VERSION = 0xf0, BAD_INPUT = 0x12c, UNDECLARED_INPUT = 0x167 };
enum { FAULT = 2, PIXEL_INPUTS = 10 };

/* A validator that is BROKEN stays so. */
typedef enum stage { IDLE, BEFORE_VERSION, IN_BODY, BROKEN } stage;

typedef struct validator {
    gr_d3d9_validator com;
    atomic_uint references;
    stage stage;
    gr_d3d9_validator_callback callback;
    void *context;
    DWORD version;
    uint32_t declared_inputs;
    bool faulty;
} validator;

static void report(validator *state, const char *file, int line, uintptr_t id, const char *message) {
    state->faulty = true;
    if (state->callback) state->callback(file, line, FAULT, id, message, state->context);
}

static HRESULT out_of_order(validator *state) {
    report(state, NULL, 0, OUT_OF_ORDER, "the validator was called out of order, or after a fatal error");
    state->stage = BROKEN;
    return E_FAIL;
}

static HRESULT check_version(validator *state, const DWORD *tokens, UINT count) {
    DWORD kind = tokens[0] >> 16, major = D3DSHADER_VERSION_MAJOR(tokens[0]);
    if (count != 1) report(state, NULL, -1, LONG_VERSION, "the version must be a single token");
    if ((kind != 0xfffe && kind != 0xffff) || major < 1 || major > 3)
        report(state, NULL, 0, BAD_VERSION, "the first token is not the version of a vertex or pixel shader");
    state->version = tokens[0];
    state->stage = state->faulty ? BROKEN : IN_BODY;
    return state->faulty ? E_FAIL : S_OK;
}

/* Whether a parameter token names an input register with no relative address. */
static bool is_plain_input(DWORD token) {
    DWORD type =
        (token & D3DSP_REGTYPE_MASK) >> D3DSP_REGTYPE_SHIFT | (token & D3DSP_REGTYPE_MASK2) >> D3DSP_REGTYPE_SHIFT2;
    return type == D3DSPR_INPUT && !(token & D3DSHADER_ADDRESSMODE_MASK);
}

static void check_pixel_inputs(validator *state, const char *file, int line, const DWORD *tokens, UINT count) {
    DWORD opcode = tokens[0] & D3DSI_OPCODE_MASK;
    if (opcode == D3DSIO_COMMENT || opcode == D3DSIO_DEF || opcode == D3DSIO_DEFI || opcode == D3DSIO_DEFB) return;
    for (UINT i = opcode == D3DSIO_DCL ? 2 : 1; i < count; i++) {
        if (!is_plain_input(tokens[i])) continue;
        DWORD number = tokens[i] & D3DSP_REGNUM_MASK;
        uint32_t bit = number < PIXEL_INPUTS ? 1u << number : 0;
        if (opcode != D3DSIO_DCL && !(state->declared_inputs & bit))
            report(state, file, line, UNDECLARED_INPUT, "an input register is read that was not declared");
        else if (!bit)
            report(state, file, line, BAD_INPUT, "ps_3_0 has only the input registers v0 to v9");
        else
            state->declared_inputs |= bit;
    }
}

static HRESULT WINAPI validator_Begin(gr_d3d9_validator *self, gr_d3d9_validator_callback callback, void *context,
                                      uintptr_t flags) {
    validator *state = (validator *)self;
    (void)flags;
    state->callback = callback;
    state->context = context;
    if (state->stage != IDLE) return out_of_order(state);
    state->stage = BEFORE_VERSION;
    state->declared_inputs = 0;
    state->faulty = false;
    return S_OK;
}

/* A fault in the body is reported at once, and fails End. */
static HRESULT WINAPI validator_Instruction(gr_d3d9_validator *self, const char *file, int line, const DWORD *tokens,
                                            UINT count) {
    validator *state = (validator *)self;
    if (state->stage == BROKEN || !tokens || !count) return E_FAIL;
    if (state->stage == IDLE) return out_of_order(state);
    if (state->stage == BEFORE_VERSION) return check_version(state, tokens, count);
    if (state->version == D3DPS_VERSION(3, 0)) check_pixel_inputs(state, file, line, tokens, count);
    return S_OK;
}

static HRESULT WINAPI validator_End(gr_d3d9_validator *self) {
    validator *state = (validator *)self;
    if (state->stage == BROKEN) return E_FAIL;
    if (state->stage != IN_BODY) return out_of_order(state);
    state->stage = IDLE;
    return state->faulty ? E_FAIL : S_OK;
}

static ULONG WINAPI validator_AddRef(gr_d3d9_validator *self) { return ++((validator *)self)->references; }

static ULONG WINAPI validator_Release(gr_d3d9_validator *self) {
    ULONG left = --((validator *)self)->references;
    if (left == 0) free(self);
    return left;
}

static HRESULT WINAPI validator_QueryInterface(gr_d3d9_validator *self, REFIID iid, void **out) {
    if (!out) return E_POINTER;
    bool known = IsEqualGUID(iid, &IID_IUnknown);
    if (known) validator_AddRef(self);
    *out = known ? self : NULL;
    return known ? S_OK : E_NOINTERFACE;
}

static const gr_d3d9_validator_methods methods = {validator_QueryInterface, validator_AddRef,      validator_Release,
                                                  validator_Begin,          validator_Instruction, validator_End};

GR_D3D9_EXPORT gr_d3d9_validator *WINAPI Direct3DShaderValidatorCreate9(void) {
    validator *state = calloc(1, sizeof *state);
    if (!state) return NULL;
    state->com.lpVtbl = &methods;
    atomic_init(&state->references, 1);
    return &state->com;
}
