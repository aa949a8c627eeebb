/* ptx/compile.py makes a kernel of each function that takes a ptx_check. In the PTX, A, B and C are the operands, a, b
 * and c their low words, and ha, hb and hc their low halves. The result is R, r or h. */
#include "ptx_cases.h"

#include <stddef.h>

#define PTX(text, expected) ptx_expect(k, text, (uint64_t)(expected))

typedef uint32_t u32;
typedef uint64_t u64;
__extension__ typedef unsigned __int128 u128;
__extension__ typedef __int128 s128;

static int64_t clamp(int64_t x, int64_t least, int64_t greatest) {
    return x < least ? least : x > greatest ? greatest : x;
}
static u32 clamp_s32(int64_t x) { return (u32)clamp(x, INT32_MIN, INT32_MAX); }
static int64_t least(int64_t x, int64_t y) { return x < y ? x : y; }
static int64_t most(int64_t x, int64_t y) { return x > y ? x : y; }
static int64_t distance(int64_t x, int64_t y) { return x > y ? x - y : y - x; }
static int64_t s24(u32 x) { return (int32_t)(x << 8) >> 8; }
static int64_t s34(u64 x) { return (int64_t)(x << 30) >> 30; } /* what a video instruction holds */
static u64 any_nan(u32 bits) { return isnan(from_single(bits)) ? ANY_SINGLE_NAN : bits; }

/* Each nibble of `selectors` names a byte of b:a, or with its top bit that byte's sign. */
static u32 permute(u32 a, u32 b, u32 selectors) {
    u32 r = 0;
    for (u32 i = 0; i < 4; i++, selectors >>= 4) {
        u32 byte = ((u64)b << 32 | a) >> 8 * (selectors & 7) & 255;
        r |= (selectors & 8 ? (byte >> 7) * 255 : byte) << 8 * i;
    }
    return r;
}

static u32 permute_mode(u32 a, u32 b, u32 c, u64 four_selectors) {
    return permute(a, b, (u32)(four_selectors >> 16 * (c & 3)));
}

static u32 extract(u32 a, u32 first, u32 length, bool is_signed) {
    u32 r = 0, sign = is_signed && length ? a >> least(first + length - 1, 31) & 1 : 0;
    for (u32 i = 0; i < 32; i++) r |= (i < length && first + i < 32 ? a >> (first + i) & 1 : sign) << i;
    return r;
}

static u32 insert(u32 a, u32 b, u32 first, u32 length) {
    for (u32 i = 0; i < length && first + i < 32; i++) b = (b & ~(1u << (first + i))) | (a >> i & 1) << (first + i);
    return b;
}

static u64 reverse(u64 x, int bits) {
    u64 r = 0;
    for (int i = 0; i < bits; i++) r = r << 1 | (x >> i & 1);
    return r;
}

static u32 top_bit(u64 x) { return x ? 63 - (u32)__builtin_clzll(x) : ~0u; }

static void bits(ptx_check *k, u64 A, u64 B, u64 C) {
    u32 a = (u32)A, b = (u32)B, c = (u32)C;
    int32_t sa = (int32_t)a, sb = (int32_t)b;
    u64 pair = (u64)b << 32 | a;
    PTX("lop3.b32 r, a, b, c, 0xca", (a & b) | (~a & c));
    PTX("lop3.b32 r, a, b, c, 0x1e", a ^ (b | c));
    PTX("lop3.b32 r, a, 0x1234, c, 0xb4", a ^ (0x1234 & ~c));
    PTX("lop3.b32 r, a, 0x87654321, c, 0x2d", a ^ (0x87654321 | ~c));
    PTX("not.b32 t, b; and.b32 r, a, t", a & ~b);
    PTX("xor.b32 r, a, 0x87654321", a ^ 0x87654321);
    PTX("and.b32 t, a, b; setp.ne.u32 p, t, 0; selp.b32 r, b, c, p", a & b ? b : c);
    PTX("prmt.b32 r, a, b, c", permute(a, b, c));
    PTX("prmt.b32 r, a, b, 0x5c93", permute(a, b, 0x5c93));
    PTX("prmt.b32.f4e r, a, b, c", permute_mode(a, b, c, 0x6543543243213210));
    PTX("prmt.b32.b4e r, a, b, c", permute_mode(a, b, c, 0x0123701267015670));
    PTX("prmt.b32.rc8 r, a, b, c", permute_mode(a, b, c, 0x3333222211110000));
    PTX("prmt.b32.ecl r, a, b, c", permute_mode(a, b, c, 0x3333322232113210));
    PTX("prmt.b32.ecr r, a, b, c", permute_mode(a, b, c, 0x3210221011100000));
    PTX("prmt.b32.rc16 r, a, b, c", permute_mode(a, b, c, 0x3232101032321010));
    PTX("shf.l.wrap.b32 r, a, b, c", pair << (c & 31) >> 32);
    PTX("shf.l.clamp.b32 r, a, b, c", pair << least(c, 32) >> 32);
    PTX("shf.r.wrap.b32 r, a, b, c", (u32)(pair >> (c & 31)));
    PTX("shf.r.clamp.b32 r, a, b, c", (u32)(pair >> least(c, 32)));
    PTX("shf.l.wrap.b32 r, a, a, 7", a << 7 | a >> 25);
    PTX("shl.b32 r, a, b", b < 32 ? a << b : 0);
    PTX("shr.u32 r, a, b", b < 32 ? a >> b : 0);
    PTX("shr.s32 r, a, b", (u32)(sa >> least(b, 31)));
    PTX("shl.b64 R, A, b", b < 64 ? A << b : 0);
    PTX("shr.u64 R, A, b", b < 64 ? A >> b : 0);
    PTX("shr.s64 R, A, b", (int64_t)A >> least(b, 63));
    PTX("shl.b64 R, A, 37", A << 37);
    PTX("shr.s64 R, A, 5", (int64_t)A >> 5);
    PTX("shr.u64 R, A, 45", A >> 45);
    PTX("bfe.u32 r, a, b, c", extract(a, b & 255, c & 255, false));
    PTX("bfe.s32 r, a, b, c", extract(a, b & 255, c & 255, true));
    PTX("cvt.u32.u64 t, C; shr.u32 u, t, 3; bfi.b32 r, a, b, t, u", insert(a, b, c & 255, c >> 3 & 255));
    PTX("bfi.b32 r, a, b, 5, 9", insert(a, b, 5, 9));
    PTX("brev.b32 r, a", reverse(a, 32));
    PTX("brev.b64 R, B", reverse(B, 64));
    PTX("popc.b64 r, A", __builtin_popcountll(A));
    PTX("clz.b32 r, a", 31 - top_bit(a));
    PTX("clz.b64 r, A", 63 - top_bit(A));
    PTX("bfind.s32 r, a", top_bit(sa < 0 ? ~a : a));
    PTX("bfind.shiftamt.u32 r, a", a ? 31 - top_bit(a) : ~0u);
    PTX("setp.lt.s32 p, a, b; setp.hi.u32 q, b, c; xor.pred s, p, q; selp.b32 r, a, 77, s",
        (sa < sb) != (b > c) ? a : 77);
    PTX("setp.lt.s32 p, a, b; setp.hi.u32 q, b, c; not.pred q, q; or.pred s, p, q; selp.b32 r, 5, c, s",
        sa < sb || b <= c ? 5 : c);
    PTX("setp.lt.s32 s, a, b; setp.le.and.u32 p|q, a, c, !s; selp.b32 t, 1, 2, p; selp.b32 r, b, t, q",
        sa >= sb && a > c ? b
        : sa >= sb        ? 1
                          : 2);
    PTX("set.ge.u32.s32 r, a, b", sa >= sb ? ~0u : 0);
    PTX("set.lo.f32.u32 r, a, b", single(a < b));
    PTX("slct.b32.s32 r, a, b, c", (int32_t)c >= 0 ? a : b);
    PTX("setp.lt.s64 p, A, B; selp.b32 r, 1, 0, p", (int64_t)A < (int64_t)B);
    PTX("setp.ls.u64 p, A, B; selp.b32 r, 1, 0, p", A <= B);
    PTX("setp.eq.u64 p, A, B; selp.b32 r, 1, 0, p", A == B);
    PTX("set.gt.u32.s64 r, A, B", (int64_t)A > (int64_t)B ? ~0u : 0);
    PTX("set.ne.u32.u64 r, A, B", A != B ? ~0u : 0);
}

static void sums(ptx_check *k, u64 A, u64 B, u64 C) {
    u32 a = (u32)A, b = (u32)B, c = (u32)C;
    int64_t sa = (int32_t)a, sb = (int32_t)b, sc = (int32_t)c;
    PTX("add.u32 t, a, b; add.u32 r, t, c", a + b + c);
    PTX("sub.u32 t, c, b; sub.u32 r, t, a", c - b - a);
    PTX("sub.u32 t, a, c; add.u32 r, t, -77", a - c - 77);
    PTX("add.u64 T, A, B; add.u64 R, T, C", A + B + C);
    PTX("sub.u64 T, A, B; sub.u64 R, T, C", A - B - C);
    PTX("sub.u64 T, C, A; add.u64 R, T, B", C - A + B);
    PTX("sub.u64 R, B, C", B - C);
    PTX("add.u64 R, A, 0x1234567887654321", A + 0x1234567887654321);
    PTX("sub.u64 R, 5, A", 5 - A);
    PTX("neg.s64 R, B", -B);
    PTX("abs.s64 R, A", (int64_t)A < 0 ? -A : A);
    PTX("abs.s32 r, a", distance(sa, 0));
    PTX("add.sat.s32 r, a, b", clamp_s32(sa + sb));
    PTX("sub.sat.s32 r, a, b", clamp_s32(sa - sb));
    PTX("add.cc.u32 t, a, b; addc.cc.u32 u, b, c; addc.u32 r, c, 0",
        (u32)(c + (((u64)b + c + (((u64)a + b) >> 32)) >> 32)));
    PTX("sub.cc.u32 t, a, b; subc.cc.u32 u, b, c; subc.u32 r, c, a", c - a - (b < (u64)c + (a < b)));
    PTX("shl.b32 t, a, 5; add.u32 r, t, b", (a << 5) + b);
    PTX("shl.b32 t, b, 3; sub.u32 r, c, t", c - (b << 3));
    PTX("shr.u32 t, a, 9; add.u32 r, t, c", (a >> 9) + c);
    PTX("shl.b64 T, A, 5; add.u64 R, T, B", (A << 5) + B);
    PTX("shl.b64 T, B, 7; sub.u64 R, C, T", C - (B << 7));
    PTX("mad.wide.u32 R, a, 16, C", (u64)a * 16 + C);
    PTX("mad.wide.s32 R, b, 8, C", (u64)(sb * 8) + C);
    PTX("min.s64 R, A, B", least((int64_t)A, (int64_t)B));
    PTX("max.s64 R, A, B", most((int64_t)A, (int64_t)B));
    PTX("min.u64 R, A, B", A < B ? A : B);
    PTX("max.u64 R, A, C", A > C ? A : C);
    PTX("min.s32 r, a, b", (u32)least(sa, sb));
    PTX("max.u32 r, a, b", most(a, b));
    PTX("sad.s32 r, a, b, c", (u32)(distance(sa, sb) + c));
    PTX("cvt.sat.s8.s32 r, a", (u32)clamp(sa, -128, 127));
    PTX("cvt.sat.u16.s32 r, a", clamp(sa, 0, 65535));
    PTX("cvt.sat.s32.u32 r, a", least(a, INT32_MAX));
    PTX("cvt.s32.s8 r, b", (u32)(int8_t)b);
    PTX("cvt.s64.s16 R, hb", (int16_t)b);
    PTX("cvt.sat.s32.s64 r, A", clamp_s32((int64_t)A));
    PTX("mul.lo.u32 r, a, b", a * b);
    PTX("mad.lo.u32 r, a, 0x12345, c", a * 0x12345 + c);
    PTX("mad.lo.u32 r, b, 77, c", b * 77 + c);
    PTX("mul.hi.u32 r, a, b", (u64)a * b >> 32);
    PTX("mul.hi.s32 r, a, b", (u32)(sa * sb >> 32));
    PTX("mad.hi.sat.s32 r, a, c, b", clamp_s32((sa * sc >> 32) + sb));
    PTX("mad.lo.cc.u32 t, b, c, a; madc.hi.u32 r, b, c, a", (u32)((((u64)b * c + a) >> 32) + a));
    PTX("mad.wide.s32 R, a, c, B", (u64)(sa * sc) + B);
    PTX("mul.wide.s16 r, ha, hb", (u32)((int16_t)a * (int16_t)b));
    PTX("mad.wide.u16 r, ha, hc, b", (a & 0xffff) * (c & 0xffff) + b);
    PTX("mul24.lo.s32 r, a, b", (u32)(s24(a) * s24(b)));
    PTX("mul24.hi.u32 r, a, b", (u64)(a & 0xffffff) * (b & 0xffffff) >> 16);
    PTX("mad24.hi.s32 r, a, b, c", (u32)((s24(a) * s24(b) >> 16) + c));
    PTX("mul.lo.u64 R, A, B", A * B);
    PTX("mul.hi.u64 R, A, C", (u128)A * C >> 64);
    PTX("mul.hi.s64 R, B, C", (s128)(int64_t)B * (int64_t)C >> 64);
    PTX("div.u32 r, a, 7", a / 7);
    PTX("or.b32 t, b, 1; div.u32 r, a, t", a / (b | 1));
    PTX("or.b32 t, b, 1; rem.s32 r, c, t", (u32)(sc % (sb | 1)));
    PTX("cvt.rz.f32.u32 r, a", single_from_integer(RZ, a, false));
    PTX("cvt.rm.f32.s64 r, A", single_from_integer(RM, A, true));
    PTX("cvt.rp.f64.u64 R, A", double_from_integer(RP, A, false));
    PTX("cvt.rn.f64.s32 R, a", to_double((double)sa));
    PTX("cvt.rn.f16.s32 h, a", to_half(RN, (double)sa));
    PTX("bfe.s32 t, a, 16, 8; cvt.rn.f32.s32 r, t", single((int8_t)(a >> 16)));
    PTX("shr.u32 t, b, 16; cvt.rn.f32.u32 r, t", single(b >> 16));
}

static void video(ptx_check *k, u64 A, u64 B, u64 C) {
    u32 a = (u32)A, b = (u32)B, c = (u32)C, differences = 0, total = c;
    int64_t sa = (int32_t)a, sb = (int32_t)b, sc = (int32_t)c;
    for (int i = 0; i < 32; i += 8) {
        differences |= (u32)distance(a >> i & 255, b >> i & 255) << i;
        total += (u32)distance((int8_t)(a >> i), (int8_t)(b >> i));
    }
    PTX("vadd.u32.u32.u32 r, a.b1, b.h1", (a >> 8 & 255) + (b >> 16));
    PTX("vadd.s32.s32.u32.sat r, a, b", clamp_s32(sa + b));
    PTX("vsub.u32.s32.s32.sat r, a.h0, b.b3", most((int16_t)a - (sb >> 24), 0));
    PTX("vadd.s32.s32.s32.add r, a.b2, b.b0, c", (u32)((int8_t)(a >> 16) + (int8_t)b) + c);
    PTX("vadd.s32.s32.s32.min r, a.h1, b.h0, c", (u32)least((sa >> 16) + (int16_t)b, sc));
    PTX("vadd.u32.u32.u32 r.h1, a, b, c", (a + b) << 16 | (c & 0xffff));
    PTX("vadd.u32.u32.u32.sat r.b2, a.b0, b.b1, c", insert((u32)least((a & 255) + (b >> 8 & 255), 255), c, 16, 8));
    PTX("vadd.u32.u32.u32 r.b1, a, b, c", insert(a + b, c, 8, 8));
    PTX("vabsdiff.u32.s32.u32 r, a.h1, b.b2", distance(sa >> 16, b >> 16 & 255));
    PTX("vabsdiff.u32.u32.u32.add r, a, b, c", (u32)(distance(a, b) + c));
    PTX("vmin.s32.s32.u32 r, a, b", (u32)least(sa, b));
    PTX("vmax.s32.s32.s32.min r, a, b.h1, c", (u32)least(most(sa, sb >> 16), sc));
    PTX("vmin.u32.u32.u32.max r, a, b, c", most(least(a, b), c));
    PTX("vshl.u32.u32.u32.wrap r, a.h0, b.b0", (a & 0xffff) << (b & 31));
    PTX("vshl.s32.s32.u32.sat.clamp r, a.b0, b", clamp_s32(s34((u64)(int8_t)a << least(b, 32))));
    PTX("vshr.s32.s32.u32.clamp r, a, b", (u32)(sa >> least(b, 32)));
    PTX("vshr.u32.u32.u32.wrap.add r, a, b.b1, c", (a >> (b >> 8 & 31)) + c);
    PTX("vmad.u32.u32.u32 r, a.h0, b.h1, c", (a & 0xffff) * (b >> 16) + c);
    PTX("vmad.s32.s32.s32.sat r, a.h1, b.h0, c", clamp_s32((sa >> 16) * (int16_t)b + sc));
    PTX("vmad.s32.s32.s32 r, -a.b1, b.h0, c", c - (u32)((int8_t)(a >> 8) * (int16_t)b));
    PTX("vmad.s32.s32.s32.shr7 r, a.h0, b.b0, -c", (u32)(((int64_t)(int16_t)a * (int8_t)b - sc) >> 7));
    PTX("vmad.u32.u32.u32.po.shr15 r, a, b, c", (u32)(((u64)a * b + c + 1) >> 15));
    PTX("vset.s32.u32.lt r, a, b", sa < b);
    PTX("vset.u32.u32.ge.add r, a.b1, b.b2, c", c + ((a >> 8 & 255) >= (b >> 16 & 255)));
    PTX("vabsdiff4.u32.u32.u32 r, a, b, c", differences);
    PTX("vabsdiff4.u32.u32.u32.add r.b10, a, b, c", (u32)(c + (differences & 255) + (differences >> 8 & 255)));
    PTX("vabsdiff4.u32.u32.u32 r.b2, a.b4321, b.b5555, c", insert((u32)distance(a >> 24, b >> 8 & 255), c, 16, 8));
    PTX("vset.s32.s32.gt t, a.h1, b.b0; setp.ne.u32 p, t, 0; selp.b32 r, a, c, p", sa >> 16 > (int8_t)b ? a : c);
    PTX("vabsdiff4.s32.s32.s32.add r, a, b, c", total);
}

/* An atomic works on a copy of A in the lane's last slot, which is then read. */
static void memory(ptx_check *k, u64 A, u64 B, u64 C) {
    u32 a = (u32)A, b = (u32)B, c = (u32)C;
    PTX("st.global.b64 [lane+1016], A; atom.global.inc.u32 t, [lane+1016], b; ld.volatile.global.b32 r, [lane+1016]",
        a >= b ? 0 : a + 1);
    PTX("st.global.b64 [lane+1016], A; atom.global.dec.u32 t, [lane+1016], b; ld.volatile.global.b32 r, [lane+1016]",
        a == 0 || a > b ? b : a - 1);
    PTX("st.global.b64 [lane+1016], A; red.global.min.s32 [lane+1016], b; ld.volatile.global.b32 r, [lane+1016]",
        (u32)least((int32_t)a, (int32_t)b));
    PTX("st.global.b64 [lane+1016], A; atom.global.cas.b32 t, [lane+1016], b, c; ld.volatile.global.b32 r, [lane+1016]",
        a == b ? c : a);
    PTX("st.global.b64 [lane+1016], A; atom.global.cas.b64 T, [lane+1016], B, C; ld.volatile.global.b64 R, [lane+1016]",
        A == B ? C : A);
    PTX("st.global.b64 [lane+1016], A; red.global.add.u64 [lane+1016], B; ld.volatile.global.b64 R, [lane+1016]",
        A + B);
    PTX("st.global.b64 [lane+1016], A; atom.global.max.s64 T, [lane+1016], C; ld.volatile.global.b64 R, [lane+1016]",
        most((int64_t)A, (int64_t)C));
    PTX("st.global.b64 [lane+1016], A; st.volatile.global.b8 [lane+1021], b; ld.volatile.global.b64 R, [lane+1016]",
        (A & ~(UINT64_C(255) << 40)) | (B & 255) << 40);
    PTX("st.global.b64 [lane+1016], A; atom.global.exch.b32 r, [lane+1020], b", A >> 32);
    PTX("st.global.b64 [lane+1016], B; ld.volatile.global.s16 r, [lane+1022]", (u32)(int16_t)(B >> 48));
    PTX(".local .align 8 .b8 own[16]; st.local.b64 [own], A; st.local.b64 [own+8], B; and.b32 t, c, 15;"
        "mov.u32 u, own; add.u32 t, t, u; ld.local.s8 r, [t]",
        (u32)(int8_t)((c & 8 ? B : A) >> 8 * (c & 7)));
    PTX(".shared .align 4 .b8 all[256]; mov.u32 u, all; mov.u32 t, %tid.x; mad.lo.u32 u, t, 4, u;"
        "st.shared.b32 [u], a; atom.shared.add.u32 t, [u], b; bar.sync 0; ld.shared.u16 r, [u+2]",
        (a + b) >> 16);
}

static void warps(ptx_check *k, u64 A, u64 B, u64 C) {
    u32 lane = ptx_lane(k) % 32, a = (u32)A & 31, b = (u32)B & 31, c = (u32)C & 31;
    PTX("mov.u32 t, %laneid; shfl.sync.idx.b32 r, t, a, 31, -1", a);
    PTX("mov.u32 t, %laneid; shfl.sync.idx.b32 r, t, b, 0x181f, -1", (lane & 24) | (b & 7));
    PTX("mov.u32 t, %laneid; shfl.sync.up.b32 r, t, b, 0x1000, -1", b <= lane % 16 ? lane - b : lane);
    PTX("mov.u32 t, %laneid; shfl.sync.down.b32 u|p, t, c, 31, -1; selp.b32 r, u, 99, p",
        lane + c < 32 ? lane + c : 99);
    PTX("mov.u32 t, %laneid; shfl.sync.bfly.b32 r, t, 5, 31, -1", lane ^ 5);
    PTX("mov.u32 t, %laneid; setp.lt.u32 p, t, 7; vote.sync.ballot.b32 r, !p, -1", ~127u);
    PTX("mov.u32 t, %laneid; setp.eq.u32 p, t, 7; vote.sync.any.pred q, p, -1; selp.b32 r, 3, 4, q", 3);
    PTX("mov.u32 t, %laneid; setp.ne.u32 p, t, 9; vote.sync.all.pred q, p, -1; selp.b32 r, 3, 4, q", 4);
    PTX("mov.u32 t, %laneid; setp.gt.u32 p, t, 40; vote.sync.uni.pred q, p, -1; selp.b32 r, 3, 4, q", 3);
    PTX("mov.u32 t, %lanemask_lt; mov.u32 u, %lanemask_gt; or.b32 r, t, u", ~(1u << lane));
}

static u32 collatz_steps(u32 n) {
    u32 steps = 0;
    for (; n > 1; steps++) n = n & 1 ? 3 * n + 1 : n / 2;
    return steps;
}

/* Long divisions are subroutines. */
static void branches(ptx_check *k, u64 A, u64 B, u64 C) {
    u32 a = (u32)A, b = (u32)B, c = (u32)C;
    const u32 chosen[] = {a + b, a * c, b ^ c, a >> 3};
    PTX("and.b32 t, c, 3; list: .branchtargets L0, L1, L2, L3; brx.idx t, list; L0: add.u32 r, a, b; bra done;"
        "L1: mul.lo.u32 r, a, c; bra done; L2: xor.b32 r, b, c; bra done; L3: shr.u32 r, a, 3; done: mov.b32 t, r",
        chosen[c & 3]);
    PTX("and.b32 t, a, 15; mov.b32 r, 0; again: setp.le.u32 p, t, 1; @p bra done; add.u32 r, r, 1; and.b32 u, t, 1;"
        "setp.eq.u32 q, u, 0; @q shr.u32 t, t, 1; @q bra again; mad.lo.u32 t, t, 3, 1; bra again; done: mov.b32 t, r",
        collatz_steps(a & 15));
    PTX("or.b64 T, B, 1; div.u64 R, A, T", A / (B | 1));
    PTX("or.b64 T, C, 1; div.u64 R, B, T", B / (C | 1));
    PTX("shr.s64 T, A, 1; or.b64 R, C, 1; rem.s64 R, T, R", ((int64_t)A >> 1) % (int64_t)(C | 1));
}

static void half_floats(ptx_check *k, u64 A, u64 B, u64 C) {
    double a = from_half(A), b = from_half(B), c = from_half(C);
    double x = from_half(A >> 16), y = from_half(B >> 16), z = from_half(C >> 16);
    PTX("add.f16x2 r, a, b", halves(a + b, x + y));
    PTX("sub.sat.f16x2 r, a, b", halves(saturated(a - b), saturated(x - y)));
    PTX("mul.f16x2 r, a, b", halves(a * b, x * y));
    PTX("fma.rn.f16x2 r, a, b, c", halves(a * b + c, x * y + z));
    PTX("neg.f16x2 t, a; neg.f16x2 u, c; fma.rn.sat.f16x2 r, t, b, u",
        halves(saturated(-a * b - c), saturated(-x * y - z)));
    PTX("abs.f16x2 t, a; neg.f16x2 u, c; mul.f16x2 r, t, u", halves(fabs(a) * -c, fabs(x) * -z));
    PTX("add.ftz.f16 h, ha, hb", to_half(RN, flushed_half(flushed_half(a) + flushed_half(b))));
    PTX("mul.ftz.f16 h, ha, hc", to_half(RN, flushed_half(from_half(to_half(RN, flushed_half(a) * flushed_half(c))))));
    PTX("mov.b32 {g, h}, a; fma.rn.f16 h, h, hb, g", to_half(RN, x * b + a));
    PTX("mov.b32 {g, h}, c; add.rn.f16 g, ha, h; mul.rn.f16 h, hb, h; mov.b32 r, {h, g}", halves(b * z, a + z));
    PTX("mov.b32 t, 0xc2003c00; add.f16x2 r, a, t", halves(a + 1, x - 3));
    PTX("mov.b32 t, 0x3c01b555; add.f16x2 r, a, t", halves(a + from_half(0xb555), x + from_half(0x3c01)));
    PTX("mov.b32 t, 0x3800c400; mul.f16x2 r, b, t", halves(b * -4, y * 0.5));
    PTX("mov.b32 t, 0x3c013555; mul.f16x2 r, b, t", halves(b * from_half(0x3555), y * from_half(0x3c01)));
    PTX("mov.b32 t, 0xc2004000; fma.rn.f16x2 r, a, t, c", halves(a * 2 + c, x * -3 + z));
    PTX("mov.b32 t, 0x3c013555; fma.rn.f16x2 r, a, t, c", halves(a * from_half(0x3555) + c, x * from_half(0x3c01) + z));
    PTX("mov.b32 t, 0x3c013555; fma.rn.f16x2 r, a, b, t", halves(a * b + from_half(0x3555), x * y + from_half(0x3c01)));
    PTX("mov.b16 g, 0x3555; fma.rn.f16 h, ha, hb, g", to_half(RN, a * b + from_half(0x3555)));
    PTX("set.lt.f16x2.f16x2 r, a, b", halves(a < b, x < y));
    PTX("set.geu.u32.f16x2 r, a, c", (a < c ? 0 : 0xffff) | (x < z ? 0 : 0xffff0000));
    PTX("mov.b32 t, 0x3c00c000; set.gt.f16x2.f16x2 r, a, t", halves(a > -2, x > 1));
    PTX("setp.le.f16x2 p|q, a, b; selp.b32 t, 1, 0, p; selp.b32 u, 2, 0, q; or.b32 r, t, u", (a <= b) + 2 * (x <= y));
    PTX("setp.eq.ftz.f16 p, ha, hc; selp.b32 r, 3, 4, p", flushed_half(a) == flushed_half(c) ? 3 : 4);
    PTX("cvt.f32.f16 r, ha", single(a));
    PTX("mov.b32 {g, h}, b; cvt.f32.f16 r, h", single(y));
    PTX("cvt.f64.f16 R, hc", to_double(c));
    PTX("cvt.rmi.f16.f16 h, ha", to_half(RN, floor(a)));
    PTX("cvt.rni.s32.f16 r, hb", (u32)exact_integer(RN, b, 32, true, 0));
    PTX("cvt.rzi.u16.f16 h, hb", exact_integer(RZ, b, 16, false, 0));
}

static void single_floats(ptx_check *k, u64 A, u64 B, u64 C) {
    double a = from_single(A), b = from_single(B), c = from_single(C);
    PTX("add.rz.f32 r, a, b", exact_single(RZ, '+', a, b, 0));
    PTX("abs.f32 t, a; sub.rm.f32 r, t, c", exact_single(RM, '+', fabs(a), -c, 0));
    PTX("mul.rp.f32 r, a, b", exact_single(RP, '*', a, b, 0));
    PTX("mul.rn.ftz.f32 r, a, c", flushed_bits(single(flushed(a) * flushed(c))));
    PTX("neg.f32 t, c; fma.rm.f32 r, a, b, t", exact_single(RM, 'f', a, b, -c));
    PTX("fma.rn.sat.f32 r, a, b, c", single(saturated(from_single(exact_single(RN, 'f', a, b, c)))));
    PTX("add.rn.f32 r, a, 0f3eaaaaab", exact_single(RN, '+', a, 1.0f / 3, 0));
    PTX("mul.rn.f32 r, a, 0f3eaaaaab", exact_single(RN, '*', a, 1.0f / 3, 0));
    PTX("fma.rn.f32 r, a, 0f3eaaaaab, c", exact_single(RN, 'f', a, 1.0f / 3, c));
    PTX("fma.rn.f32 r, a, b, 0f3eaaaaab", exact_single(RN, 'f', a, b, 1.0f / 3));
    PTX("min.f32 r, a, b", single(exact_min(a, b)));
    PTX("max.ftz.f32 r, a, b", single(flushed(exact_max(a, b))));
    PTX("set.ltu.f32.f32 r, a, b", single(!(a >= b)));
    PTX("setp.ne.ftz.f32 p, a, c; selp.b32 r, 3, 4, p", islessgreater(flushed(a), flushed(c)) ? 3 : 4);
    PTX("slct.b32.f32 r, a, b, c", (u32)(c >= 0 ? A : B));
    PTX("testp.subnormal.f32 p, a; selp.b32 r, 1, 0, p", a != 0 && flushed(a) == 0);
    PTX("cvt.rpi.f32.f32 r, a", single(ceil(a)));
    PTX("cvt.rz.f16.f32 h, a", to_half(RZ, a));
    PTX("cvt.rn.f16.f32 h, b", to_half(RN, b));
    PTX("cvt.f64.f32 R, a", to_double(a));
    PTX("cvt.rmi.s32.f32 r, a", (u32)exact_integer(RM, a, 32, true, 0));
    PTX("cvt.rni.s16.f32 h, a", (uint16_t)exact_integer(RN, a, 16, true, 0));
    PTX("cvt.rzi.u8.f32 r, a", exact_integer(RZ, a, 8, false, 0));
    PTX("cvt.rpi.u64.f32 R, a", exact_integer(RP, a, 64, false, UINT64_C(1) << 63));
    PTX("cvt.rzi.s64.f32 R, b", exact_integer(RZ, b, 64, true, UINT64_C(1) << 63));
}

/* These refine MUFU's estimate, with subroutines for the hard cases. */
static void single_quotients(ptx_check *k, u64 A, u64 B, u64 C) {
    double a = from_single(A), b = from_single(B), c = from_single(C);
    PTX("div.rn.f32 r, a, b", any_nan(exact_single(RN, '/', a, b, 0)));
    PTX("div.rz.f32 r, c, a", any_nan(exact_single(RZ, '/', c, a, 0)));
    PTX("rcp.rn.f32 r, c", any_nan(exact_single(RN, '/', 1, c, 0)));
    PTX("sqrt.rn.f32 r, a", any_nan(exact_single(RN, 'r', a, 0, 0)));
}

static void double_floats(ptx_check *k, u64 A, u64 B, u64 C) {
    double a = from_double(A), b = from_double(B), c = from_double(C);
    PTX("add.rn.f64 R, A, B", to_double(a + b));
    PTX("abs.f64 T, A; sub.rm.f64 R, T, C", exact_double(RM, '+', fabs(a), -c, 0));
    PTX("mul.rp.f64 R, A, 0d3fd5555555555555", exact_double(RP, '*', a, 1.0 / 3, 0));
    PTX("neg.f64 T, A; fma.rz.f64 R, T, B, C", exact_double(RZ, 'f', -a, b, c));
    PTX("fma.rn.f64 R, A, B, 0d3fd5555555555555", exact_double(RN, 'f', a, b, 1.0 / 3));
    PTX("mul.rn.f64 R, B, 0dc008000000000000", to_double(b * -3));
    PTX("min.f64 R, A, B", to_double(exact_min(a, b)));
    PTX("max.f64 R, A, C", to_double(exact_max(a, c)));
    PTX("set.leu.u32.f64 r, A, B", a > b ? 0 : ~0u);
    PTX("setp.gt.f64 p, A, C; selp.b32 r, 3, 4, p", a > c ? 3 : 4);
    PTX("cvt.rm.f32.f64 r, A", any_nan(to_single(RM, a)));
    PTX("cvt.rn.f16.f64 h, A", to_half(RN, a));
    PTX("cvt.rni.f64.f64 R, A", to_double(nearbyint(a)));
    PTX("cvt.sat.f64.f64 R, B", to_double(saturated(b)));
    PTX("cvt.rzi.s32.f64 r, A", (u32)exact_integer(RZ, a, 32, true, 1u << 31));
    PTX("cvt.rmi.s64.f64 R, A", exact_integer(RM, a, 64, true, UINT64_C(1) << 63));
}

static void double_quotients(ptx_check *k, u64 A, u64 B, u64 C) {
    PTX("div.rn.f64 R, A, B", to_double(from_double(A) / from_double(B)));
    PTX("sqrt.rn.f64 R, C", to_double(sqrt(from_double(C))));
}

const ptx_kernel ptx_kernels[] = {
    {"bits", INTEGERS, bits},
    {"sums", INTEGERS, sums},
    {"video", INTEGERS, video},
    {"memory", INTEGERS, memory},
    {"warps", INTEGERS, warps},
    {"branches", INTEGERS, branches},
    {"half_floats", HALVES, half_floats},
    {"single_floats", SINGLES, single_floats},
    {"single_quotients", SINGLES, single_quotients},
    {"double_floats", DOUBLES, double_floats},
    {"double_quotients", DOUBLES, double_quotients},
    {NULL, INTEGERS, NULL},
};
