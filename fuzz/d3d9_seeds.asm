vs_1_1
dcl_position v0
dcl_normal v1
dcl_blendindices v2
def c95, 1, 0.5, 3, 0
mov a0.x, v2.x
m4x4 oPos, v0, c[a0.x + 4]
m3x3 r0.xyz, v1, c8
dp3 r1, r0, -c12
lit r2, r1
dst r3, r1, r2
expp r4, r3.y
logp r5, r3.z
frc r6.xy, r4
slt r7, r5, c95
sge r8, r6, c95
mad oD0, r7, r8, r2
rcp oFog, r4.x
rsq oPts, r5.x
min oT0, r0, c95
max oD1, r0, c95

vs_2_0
dcl_position v0
defi i0, 3, 1, 2, 0
defb b1, true
mova a0.xy, v0
mov r0, c[a0.y + 1]
loop aL, i0
add r0, r0, c[aL + 2]
endloop
rep i1
call l0
endrep
if b0
sgn r0, r0, r1, r2
else
sincos r1.xy, r0.x, c0, c1
endif
callnz l1, b1
lrp oPos, r0, r1, v0
ret
label l0
crs r1.xyz, r0, v0
call l1
ret
label l1
nrm r2, r1
pow r0, r2.x, r1.y
abs oT1, r0
ret

vs_2_x
dcl_position v0
setp_lt p0, v0, c0
(p0.x) mov r0, v0
(!p0) exp r0, v0.x
rep i0
break_ge r0.x, c1.y
log r0, r0.y
breakp !p0.z
if_ne r0.x, r0.y
break
endif
endrep
m4x3 oPos.xyz, r0, c4
m3x4 oT0, r0, c4
m3x2 oT1.xy, r0, c4

vs_3_0
dcl_position v0
dcl_texcoord0 v1
dcl_texcoord1 v2
dcl_2d s1
dcl_position o0
dcl_texcoord0 o1.xy
dcl_color0 o1.zw
dcl_fog o2.x
dcl_psize o3
texldl r0, v1, s1
loop aL, i3
mov_sat o[aL + 1], v[aL + 1]
callnz l7, !p0.y
endloop
sincos r0.xy, r0_abs.z
mova a0.z, r0.x
mov o[a0.z + 1], v[a0.z]
dp4 o0, r0, v0
ret
label l7
mul r0, -r0_abs, c[aL]
ret

vs_3_sw
dcl_position v0
dcl_position o0
def c8191, 1, 2, 3, 4
defi i100, 255, 0, 1, 0
rep i100
rep i100
add r0, r0, c8191
endrep
endrep
mad o0, r0, c3000, v0

ps_1_1
def c0, 2, -2, 0.5, 1
tex t0
texbem t1, t0
texbeml t2, t0
texcoord t3
dp3_sat r1, t0_bx2, v0_bx2
mul_x2 r0.rgb, 1-t1, t2_bias
+add_d2 r0.a, -t3, c0
cnd r0, r0.a, v1, r1

ps_1_1
tex t0
texm3x3pad t1, t0_bx2
texm3x3pad t2, t0_bx2
texm3x3spec t3, t0_bx2, c0
lrp r0, t0, t3, v0

ps_1_1
tex t0
texm3x3pad t1, t0
texm3x3pad t2, t0
texm3x3vspec t3, t0
mov r0, t3

ps_1_2
tex t0
texreg2ar t1, t0
texreg2gb t2, t1
texreg2rgb t3, t2
cmp r0, t1, t2, t3

ps_1_2
tex t0
texdp3 t1, t0
texdp3tex t2, t0
texkill t3
dp4 r0, t1, t2

ps_1_2
tex t0
texm3x3pad t1, t0
texm3x3pad t2, t0
texm3x3 t3, t0
mov r0, t3

ps_1_3
tex t0
texm3x3pad t1, t0
texm3x3pad t2, t0
texm3x3tex t3, t0
sub r0, t3, t0

ps_1_3
tex t0
texm3x2pad t1, t0
texm3x2depth t2, t0
mov r0, t0

ps_1_3
tex t0
texm3x2pad t1, t0
texm3x2tex t2, t0
mov r0, t2

ps_1_4
texld r0, t0
texcrd r1.xy, t1_dw.xyw
texcrd r5.xyz, t5
bem r1.xy, r1, r0
phase
texkill r1
texld r2, r1_dz
texdepth r5
mad_x8 r0, r2_x2, c7, v1

ps_2_0
dcl t0
dcl_centroid t7.xy
dcl v0
dcl_2d s0
dcl_cube s15
texld r0, t7, s0
texldp r1, t0, s15
texldb_pp r2, r1, s0
texkill r2
dp2add r0, r0, r1, c31.w
mov oC0, r0
mov oC3, v0
mov oDepth, r2.x

ps_2_x
dcl t0
dcl_volume s1
dsx r0, t0
dsy r1, t0
texldd r2, t0, s1, r0, r1
setp_eq p0.xy, r2, c0
if p0.y
(p0) texld r2, r2, s1.wzyx
endif
mov oC1, r2

ps_3_0
dcl vPos.xy
dcl vFace
dcl_texcoord3_centroid v0
dcl_color1 v1.xy
dcl_normal v1.z
dcl_2d s2
defi i0, 2, 0, 1, 0
loop aL, i0
loop aL, i1
if_gt vFace, c223.x
texldl r0, v[aL], s2
else
add r0.xy, r0, vPos
endif
endloop
endloop
mov oC0, r0
