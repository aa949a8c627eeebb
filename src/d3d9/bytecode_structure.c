/* The rules that span instructions: nesting, subroutines, co-issue and the texm sequences. */
#include "base/util.h"
#include "d3d9/bytecode_decoder.h"

typedef struct nest {
    gr_d3d9_instruction *open[GR_D3D9_MAX_NESTING];
    uint32_t depth;
    bool in_subroutine;
} nest;

static uint32_t code_of(const gr_d3d9_instruction *in) { return in->opcode->code; }

static gr_d3d9_instruction *visit(gr_d3d9_decoder *d, uint32_t i) {
    gr_d3d9_instruction *in = &d->bytecode->instructions[i];
    d->at = in->offset;
    d->name = in->opcode->name;
    return in;
}

static gr_status too_deep(const gr_d3d9_decoder *d) {
    return GR_D3D9_MALFORMED(d, "branches, loops and calls nest more than %d deep", GR_D3D9_MAX_NESTING);
}

static gr_status open_block(const gr_d3d9_decoder *d, nest *n, gr_d3d9_instruction *in) {
    if (n->depth == GR_D3D9_MAX_NESTING) return too_deep(d);
    n->open[n->depth++] = in;
    return GR_OK;
}

static bool closes(uint32_t closer, uint32_t opener) {
    if (closer == D3DSIO_ENDREP) return opener == D3DSIO_REP;
    if (closer == D3DSIO_ENDLOOP) return opener == D3DSIO_LOOP;
    return opener == D3DSIO_IF || opener == D3DSIO_IFC || (opener == D3DSIO_ELSE && closer == D3DSIO_ENDIF);
}

static gr_status close_block(const gr_d3d9_decoder *d, nest *n, const gr_d3d9_instruction *in) {
    if (n->depth == 0 || !closes(code_of(in), code_of(n->open[n->depth - 1])))
        return GR_D3D9_MALFORMED(d, "it does not match the innermost open block");
    n->open[--n->depth]->target = (uint32_t)(in - d->bytecode->instructions);
    return GR_OK;
}

/* The innermost open `loop`, or with `any` also `rep`; NULL if there is none. */
static gr_d3d9_instruction *enclosing_loop(const nest *n, bool any) {
    for (uint32_t i = n->depth; i--;)
        if (code_of(n->open[i]) == D3DSIO_LOOP || (any && code_of(n->open[i]) == D3DSIO_REP)) return n->open[i];
    return NULL;
}

static gr_status check_nesting(const gr_d3d9_decoder *d, nest *n, gr_d3d9_instruction *in) {
    switch (code_of(in)) {
    case D3DSIO_IF:
    case D3DSIO_IFC:
    case D3DSIO_REP:
    case D3DSIO_LOOP: return open_block(d, n, in);
    case D3DSIO_ELSE: GR_TRY(close_block(d, n, in)); return open_block(d, n, in);
    case D3DSIO_ENDIF:
    case D3DSIO_ENDREP:
    case D3DSIO_ENDLOOP: return close_block(d, n, in);
    case D3DSIO_BREAK:
    case D3DSIO_BREAKC:
    case D3DSIO_BREAKP: {
        gr_d3d9_instruction *loop = enclosing_loop(n, true);
        if (!loop) return GR_D3D9_MALFORMED(d, "it is outside any loop");
        loop->breaks = true;
        return GR_OK;
    }
    case D3DSIO_RET:
        n->in_subroutine = true;
        if (n->depth == 0) return GR_OK;
        return GR_D3D9_MALFORMED(d, "the %s at token %" PRIu32 " has not ended", n->open[n->depth - 1]->opcode->name,
                                 n->open[n->depth - 1]->offset);
    default: return GR_OK;
    }
}

/* A subroutine may use the aL of its caller's loop. */
static gr_status check_loop_index(const gr_d3d9_decoder *d, const nest *n, const gr_d3d9_instruction *in) {
    bool used = in->destination.indexing == GR_D3D9_BY_LOOP;
    for (size_t i = 0; i < GR_COUNT_OF(in->sources); i++) used |= in->sources[i].indexing == GR_D3D9_BY_LOOP;
    if (!used || n->in_subroutine || enclosing_loop(n, false)) return GR_OK;
    return GR_D3D9_MALFORMED(d, "aL is used outside any loop");
}

static bool can_pair(const gr_d3d9_instruction *in) {
    return in->opcode->family == GR_D3D9_EACH || in->opcode->family == GR_D3D9_SCALAR;
}

/* `in` has `before` instructions before it. */
static gr_status check_neighbours(const gr_d3d9_decoder *d, const gr_d3d9_instruction *in, uint32_t before) {
    bool after_ret = before > 0 && code_of(in - 1) == D3DSIO_RET;
    if (after_ret != (code_of(in) == D3DSIO_LABEL))
        return GR_D3D9_MALFORMED(d, "%s", after_ret ? "only a label may follow a ret" : "a label must follow a ret");
    if (in->coissued && (before == 0 || in[-1].coissued || !can_pair(in) || !can_pair(in - 1)))
        return GR_D3D9_MALFORMED(d, "co-issue needs a pair of arithmetic instructions");
    uint32_t pads = gr_d3d9_pads_before(code_of(in)), pad = pads == 1 ? D3DSIO_TEXM3x2PAD : D3DSIO_TEXM3x3PAD;
    for (uint32_t i = 1; i <= pads; i++)
        if (i > before || code_of(in - i) != pad)
            return GR_D3D9_MALFORMED(d, "it must follow %s", pads == 1 ? "a texm3x2pad" : "two texm3x3pad");
    return GR_OK;
}

typedef struct routine {
    uint16_t label; /* the instruction; 0: none has been seen */
    uint16_t nesting;
} routine;

/* Calls go only forward, so a walk backward knows each routine before its callers, and there is no recursion. */
static gr_status resolve_calls(gr_d3d9_decoder *d) {
    gr_d3d9_bytecode *bytecode = d->bytecode;
    routine routines[GR_D3D9_LABELS] = {0};
    uint32_t cost = 0, depth = 0, deepest = 0;
    for (uint32_t i = bytecode->instruction_count; i--;) {
        gr_d3d9_instruction *in = visit(d, i);
        uint32_t code = code_of(in);
        if (code == D3DSIO_RET) cost = deepest = 0;
        if (code == D3DSIO_ENDIF || code == D3DSIO_ENDREP || code == D3DSIO_ENDLOOP) depth++;
        deepest = gr_max_u32(deepest, depth);
        if (code == D3DSIO_IF || code == D3DSIO_IFC || code == D3DSIO_REP || code == D3DSIO_LOOP) depth--;
        if (code == D3DSIO_LABEL) {
            routine *named = &routines[in->sources[0].index];
            if (named->label) return GR_D3D9_MALFORMED(d, "l%d labels two subroutines", in->sources[0].index);
            *named = (routine){(uint16_t)i, (uint16_t)deepest};
        } else if (code == D3DSIO_CALL || code == D3DSIO_CALLNZ) {
            routine called = routines[in->sources[0].index];
            if (!called.label) return GR_D3D9_MALFORMED(d, "no label l%d follows it", in->sources[0].index);
            in->target = called.label;
            cost += bytecode->instructions[called.label].cost;
            deepest = gr_max_u32(deepest, depth + 1 + called.nesting);
        }
        in->cost = cost += code != D3DSIO_RET;
        if (deepest > GR_D3D9_MAX_NESTING) return too_deep(d);
        if (cost > GR_D3D9_MAX_INSTRUCTIONS)
            return GR_D3D9_MALFORMED(d, "subroutines expand to more than %d instructions", GR_D3D9_MAX_INSTRUCTIONS);
    }
    bytecode->nesting = deepest;
    return GR_OK;
}

gr_status gr_d3d9_check_structure(gr_d3d9_decoder *d) {
    nest n = {0};
    for (uint32_t i = 0; i < d->bytecode->instruction_count; i++) {
        gr_d3d9_instruction *in = visit(d, i);
        GR_TRY(check_neighbours(d, in, i));
        GR_TRY(check_loop_index(d, &n, in));
        GR_TRY(check_nesting(d, &n, in));
    }
    return resolve_calls(d);
}
