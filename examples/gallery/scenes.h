/* Every scene of the gallery. Each is a function NAME_scene, and its picture is NAME.png. */
#ifndef EXAMPLES_GALLERY_SCENES_H
#define EXAMPLES_GALLERY_SCENES_H

#include "kit.h"

// clang-format off
#define SCENES(X) \
    /* lighting.c */   X(lights) X(materials) X(fog_modes) \
    /* primitives.c */ X(lines) X(point_sprites) X(clip_planes) \
    /* sampling.c */   X(address_modes) X(texture_filters) X(srgb) X(volume_texture) \
    /* formats.c */    X(texture_formats) \
    /* blending.c */   X(blend_modes) X(multisampling) X(alpha_to_coverage) \
    /* mirrors.c */    X(cube_reflection) X(stencil_mirror) X(render_to_texture) \
    /* shadows.c */    X(shadow_volumes) X(shadow_map) \
    /* skinning.c */   X(skinning_fixed) X(skinning_shader) \
    /* combiners.c */  X(texture_stages) X(ps_1_1_bumps) X(ps_1_4_toon) X(normal_mapping) \
    /* model_3.c */    X(fractal) X(vertex_texture) X(instancing) \
    /* passes.c */     X(deferred) X(bloom) \
    /* options.c */    X(fixed_point) X(painter_order)
// clang-format on

#define DECLARE(name) void name##_scene(void);
SCENES(DECLARE)
#undef DECLARE

#endif
