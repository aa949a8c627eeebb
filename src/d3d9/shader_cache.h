/* Shaders by the state that they were made from. */
#ifndef GR_D3D9_SHADER_CACHE_H
#define GR_D3D9_SHADER_CACHE_H

#include "d3d9/emit.h"

/* One way of making shaders. What `emit` writes must depend on its key alone. */
typedef struct gr_d3d9_recipe {
    gr_stage stage;
    const char *label;
    void (*emit)(gr_d3d9_emitter *e, const void *key);
} gr_d3d9_recipe;

typedef struct gr_d3d9_variant {
    struct gr_d3d9_variant *next;
    const gr_d3d9_recipe *recipe;
    const void *owner; /* NULL: none */
    gr_shader shader;
    gr_d3d9_needs needs;
    size_t key_size;
    uint8_t key[];
} gr_d3d9_variant;

enum { GR_D3D9_CACHE_BITS = 10, GR_D3D9_CACHE_LIMIT = 4096 };

/* Zeros and a context make an empty cache. */
typedef struct gr_d3d9_shader_cache {
    gr_context *context;
    uint32_t count;
    gr_d3d9_variant *buckets[1 << GR_D3D9_CACHE_BITS];
} gr_d3d9_shader_cache;

/* Finds or makes a shader. `*variant` holds the likeliest answer, or NULL. Keys are compared as bytes. */
gr_status gr_d3d9_cache_get(gr_d3d9_shader_cache *cache, const gr_d3d9_recipe *recipe, const void *key, size_t key_size,
                            const gr_d3d9_variant **variant, gr_error *error);

/* The same for a variant that must not outlive `owner`. */
gr_status gr_d3d9_cache_get_owned(gr_d3d9_shader_cache *cache, const void *owner, const gr_d3d9_recipe *recipe,
                                  const void *key, size_t key_size, const gr_d3d9_variant **variant, gr_error *error);

/* Destroys the variants of `owner`. */
void gr_d3d9_cache_forget(gr_d3d9_shader_cache *cache, const void *owner);

/* Destroys every variant. */
void gr_d3d9_cache_clear(gr_d3d9_shader_cache *cache);

#endif
