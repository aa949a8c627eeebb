/* The texture stages, against the formulas of D3DTEXTUREOP. */
#include "canvas.h"
#include "support/random.h"

#include <math.h>
#include <string.h>

TestSuite(fixed_stages, .init = canvas_open, .fini = canvas_close);

/* Indexed by D3DTA_DIFFUSE to D3DTA_CONSTANT. */
typedef double registers[D3DTA_CONSTANT + 1][4];

static double argument(registers in, DWORD which, int c) {
    double value = in[which & D3DTA_SELECTMASK][which & D3DTA_ALPHAREPLICATE ? 3 : c];
    return which & D3DTA_COMPLEMENT ? 1 - value : value;
}

static double operate(registers in, DWORD op, const DWORD arguments[3], int c) {
    double a0 = argument(in, arguments[0], c), a1 = argument(in, arguments[1], c), a2 = argument(in, arguments[2], c);
    double alpha = argument(in, arguments[1], 3), dot = 0;
    for (int i = 0; i < 3; i++)
        dot += 4 * (argument(in, arguments[1], i) - 0.5) * (argument(in, arguments[2], i) - 0.5);
    const double results[] = {
        [D3DTOP_SELECTARG1] = a1,
        [D3DTOP_SELECTARG2] = a2,
        [D3DTOP_MODULATE] = a1 * a2,
        [D3DTOP_MODULATE2X] = 2 * a1 * a2,
        [D3DTOP_MODULATE4X] = 4 * a1 * a2,
        [D3DTOP_ADD] = a1 + a2,
        [D3DTOP_ADDSIGNED] = a1 + a2 - 0.5,
        [D3DTOP_ADDSIGNED2X] = 2 * (a1 + a2 - 0.5),
        [D3DTOP_SUBTRACT] = a1 - a2,
        [D3DTOP_ADDSMOOTH] = a1 + a2 - a1 * a2,
        [D3DTOP_BLENDDIFFUSEALPHA] = a1 * in[D3DTA_DIFFUSE][3] + a2 * (1 - in[D3DTA_DIFFUSE][3]),
        [D3DTOP_BLENDTEXTUREALPHA] = a1 * in[D3DTA_TEXTURE][3] + a2 * (1 - in[D3DTA_TEXTURE][3]),
        [D3DTOP_BLENDFACTORALPHA] = a1 * in[D3DTA_TFACTOR][3] + a2 * (1 - in[D3DTA_TFACTOR][3]),
        [D3DTOP_BLENDTEXTUREALPHAPM] = a1 + a2 * (1 - in[D3DTA_TEXTURE][3]),
        [D3DTOP_BLENDCURRENTALPHA] = a1 * in[D3DTA_CURRENT][3] + a2 * (1 - in[D3DTA_CURRENT][3]),
        [D3DTOP_MODULATEALPHA_ADDCOLOR] = a1 + alpha * a2,
        [D3DTOP_MODULATECOLOR_ADDALPHA] = a1 * a2 + alpha,
        [D3DTOP_MODULATEINVALPHA_ADDCOLOR] = (1 - alpha) * a2 + a1,
        [D3DTOP_MODULATEINVCOLOR_ADDALPHA] = (1 - a1) * a2 + alpha,
        [D3DTOP_DOTPRODUCT3] = dot,
        [D3DTOP_MULTIPLYADD] = a0 + a1 * a2,
        [D3DTOP_LERP] = a0 * a1 + (1 - a0) * a2,
    };
    return fmin(fmax(results[op], 0), 1);
}

/* Sets a random operation and its arguments. Those that tie two stages together have tests of their own. */
static DWORD random_operation(rng *r, DWORD stage, bool alpha, DWORD arguments[3]) {
    static const DWORD states[2][3] = {{D3DTSS_COLORARG0, D3DTSS_COLORARG1, D3DTSS_COLORARG2},
                                       {D3DTSS_ALPHAARG0, D3DTSS_ALPHAARG1, D3DTSS_ALPHAARG2}};
    for (int i = 0; i < 3; i++) {
        arguments[i] = rng_one_in(r, 3) ? D3DTA_CURRENT : rng_below(r, D3DTA_CONSTANT + 1);
        if (rng_one_in(r, 4)) arguments[i] |= D3DTA_COMPLEMENT;
        if (rng_one_in(r, 4)) arguments[i] |= D3DTA_ALPHAREPLICATE;
        canvas_stage(stage, states[alpha][i], arguments[i]);
    }
    DWORD op;
    do op = D3DTOP_SELECTARG1 + rng_below(r, D3DTOP_LERP - 1);
    while (op == D3DTOP_PREMODULATE || op == D3DTOP_BUMPENVMAP || op == D3DTOP_BUMPENVMAPLUMINANCE ||
           (alpha && op > D3DTOP_PREMODULATE && op < D3DTOP_MULTIPLYADD));
    canvas_stage(stage, alpha ? D3DTSS_ALPHAOP : D3DTSS_COLOROP, op);
    return op;
}

static D3DCOLOR random_register(rng *r, double out[4]) {
    D3DCOLOR color = rng_bits(r);
    canvas_unpack(color, out);
    return color;
}

static void random_stage(rng *r, DWORD stage, bool last, registers in) {
    D3DCOLOR texel = random_register(r, in[D3DTA_TEXTURE]);
    canvas_texture(stage, D3DFMT_A8R8G8B8, 1, 1, &texel, sizeof texel);
    canvas_stage(stage, D3DTSS_CONSTANT, random_register(r, in[D3DTA_CONSTANT]));
    DWORD target = !last && rng_one_in(r, 3) ? D3DTA_TEMP : D3DTA_CURRENT, color[3], alpha[3];
    canvas_stage(stage, D3DTSS_RESULTARG, target);
    DWORD color_op = random_operation(r, stage, false, color), alpha_op = random_operation(r, stage, true, alpha);
    double result[4];
    for (int c = 0; c < 4; c++) result[c] = operate(in, color_op, color, c);
    if (color_op != D3DTOP_DOTPRODUCT3) result[3] = operate(in, alpha_op, alpha, 3);
    memcpy(in[target], result, sizeof result);
}

Test(fixed_stages, random_cascades_follow_the_formulas) {
    for (int number = 0; number < 300; number++) {
        rng r = {number};
        registers in = {{0}};
        D3DCOLOR colors[2];
        colors[0] = random_register(&r, in[D3DTA_DIFFUSE]);
        colors[1] = random_register(&r, in[D3DTA_SPECULAR]);
        canvas_unpack(colors[0], in[D3DTA_CURRENT]);
        canvas_state(D3DRS_TEXTUREFACTOR, random_register(&r, in[D3DTA_TFACTOR]));
        DWORD count = 1 + rng_below(&r, number % 2 ? 8 : 2);
        for (DWORD stage = 0; stage < count; stage++) random_stage(&r, stage, stage + 1 == count, in);
        if (count < 8) canvas_stage(count, D3DTSS_COLOROP, D3DTOP_DISABLE);
        bool specular = rng_one_in(&r, 5);
        canvas_state(D3DRS_SPECULARENABLE, specular);
        for (int c = 0; c < 3 && specular; c++) in[D3DTA_CURRENT][c] += in[D3DTA_SPECULAR][c];

        canvas_fill_with(D3DFVF_XYZ | D3DFVF_DIFFUSE | D3DFVF_SPECULAR, 0, colors, sizeof colors);
        EXPECT_MIDDLE(canvas_pack(in[D3DTA_CURRENT]), number);
    }
}

Test(fixed_stages, a_missing_texture_ends_the_cascade) {
    canvas_stage(1, D3DTSS_COLOROP, D3DTOP_SELECTARG1);
    canvas_stage(1, D3DTSS_COLORARG1, D3DTA_TFACTOR);
    canvas_fill(0, 0x80402010);
    EXPECT_MIDDLE(0x80402010, 0);

    canvas_stage(0, D3DTSS_COLOROP, D3DTOP_SELECTARG2); /* its alpha still names the texture, and is skipped */
    canvas_fill(0, 0x80402010);
    EXPECT_MIDDLE(0x80ffffff, 1);
}

Test(fixed_stages, premodulate_multiplies_by_the_next_texture) {
    const D3DCOLOR texel = 0xff80ff00;
    canvas_texture(1, D3DFMT_A8R8G8B8, 1, 1, &texel, sizeof texel);
    canvas_stage(0, D3DTSS_COLOROP, D3DTOP_PREMODULATE);
    canvas_stage(0, D3DTSS_COLORARG1, D3DTA_DIFFUSE);
    canvas_stage(1, D3DTSS_COLOROP, D3DTOP_SELECTARG2);
    canvas_fill(0, 0xff808080);
    EXPECT_MIDDLE(0xff408000, 0);
}

Test(fixed_stages, a_bump_map_moves_and_dims_the_next_look_up) {
    const int8_t texel[4] = {64, -32, 102, 0};
    const double du = 64 / 127.0, dv = -32 / 127.0, luminance = 0.4 * 1.5 + 0.1;
    const float coordinates[4] = {0, 0, 0.5f, 0.25f}, matrix[4] = {0.2f, 0.4f, -0.6f, 0.1f};
    canvas_texture(0, D3DFMT_X8L8V8U8, 1, 1, texel, sizeof texel);
    canvas_show_coordinates(1);
    for (int i = 0; i < 4; i++) canvas_float_stage(0, D3DTSS_BUMPENVMAT00 + i, matrix[i]);
    canvas_float_stage(0, D3DTSS_BUMPENVLSCALE, 1.5f);
    canvas_float_stage(0, D3DTSS_BUMPENVLOFFSET, 0.1f);
    for (int dimmed = 0; dimmed < 2; dimmed++) {
        canvas_stage(0, D3DTSS_COLOROP, dimmed ? D3DTOP_BUMPENVMAPLUMINANCE : D3DTOP_BUMPENVMAP);
        canvas_fill_with(D3DFVF_XYZ | D3DFVF_TEX2, 0, coordinates, sizeof coordinates);
        double scale = dimmed ? luminance : 1;
        const double color[4] = {scale * (0.5 + 0.2 * du - 0.6 * dv), scale * (0.25 + 0.4 * du + 0.1 * dv), 0, 1};
        EXPECT_MIDDLE(canvas_pack(color), dimmed);
    }
}
