#include "d3d9/shader_cache.h"

#include "base/error.h"
#include "base/util.h"

#include <stdlib.h>

static size_t bucket_of(const uint8_t *key, size_t size) {
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    uint64_t hash = 0, word;
    for (; size >= sizeof word; size -= sizeof word, key += sizeof word) {
        memcpy(&word, key, sizeof word);
        hash = (hash ^ hash >> 32 ^ word) * golden_ratio;
    }
    while (size--) hash = (hash ^ *key++) * golden_ratio;
    return (size_t)(hash >> (64 - GR_D3D9_CACHE_BITS));
}

static bool matches(const gr_d3d9_variant *variant, const gr_d3d9_recipe *recipe, const void *key, size_t key_size) {
    return variant->recipe == recipe && variant->key_size == key_size && !memcmp(variant->key, key, key_size);
}

static gr_status compile(gr_context *context, const void *key, gr_d3d9_variant *variant, gr_error *error) {
    const gr_d3d9_recipe *recipe = variant->recipe;
    gr_d3d9_emitter e = gr_d3d9_emit_start(recipe->stage);
    if (!e.ir) return gr_fail(error, GR_ERR_MEMORY, "%s: out of memory", recipe->label);
    recipe->emit(&e, key);
    variant->needs = e.needs;

    gr_status status;
    if (e.too_many_inputs) {
        status = gr_fail(error, GR_ERR_LIMIT, "%s: reads more than %d semantics", recipe->label, GR_D3D9_LOCATIONS);
    } else {
        status = gr_shader_create(context, &(gr_shader_desc){.ir = e.ir, .label = recipe->label}, &variant->shader);
        if (status != GR_OK) gr_error_set(error, status, "%s", gr_context_message(context));
    }
    gr_ir_destroy(e.ir);
    return status;
}

/* An owner's variants share a bucket, so that it can find them all. */
static gr_d3d9_variant **owner_bucket(gr_d3d9_shader_cache *cache, const void *owner) {
    return &cache->buckets[bucket_of((const uint8_t *)&owner, sizeof owner)];
}

gr_status gr_d3d9_cache_get(gr_d3d9_shader_cache *cache, const gr_d3d9_recipe *recipe, const void *key, size_t key_size,
                            const gr_d3d9_variant **variant, gr_error *error) {
    return gr_d3d9_cache_get_owned(cache, NULL, recipe, key, key_size, variant, error);
}

gr_status gr_d3d9_cache_get_owned(gr_d3d9_shader_cache *cache, const void *owner, const gr_d3d9_recipe *recipe,
                                  const void *key, size_t key_size, const gr_d3d9_variant **variant, gr_error *error) {
    if (*variant && matches(*variant, recipe, key, key_size)) return GR_OK;
    gr_d3d9_variant **bucket = owner ? owner_bucket(cache, owner) : &cache->buckets[bucket_of(key, key_size)];
    for (*variant = *bucket; *variant; *variant = (*variant)->next)
        if (matches(*variant, recipe, key, key_size)) return GR_OK;

    gr_d3d9_variant *made = malloc(sizeof *made + key_size);
    if (!made) return gr_fail(error, GR_ERR_MEMORY, "%s: out of memory", recipe->label);
    *made = (gr_d3d9_variant){.next = *bucket, .recipe = recipe, .owner = owner, .key_size = key_size};
    memcpy(made->key, key, key_size);
    gr_status status = compile(cache->context, key, made, error);
    if (status != GR_OK) {
        free(made);
        return status;
    }
    *variant = *bucket = made;
    cache->count++;
    return GR_OK;
}

static void remove_variant(gr_d3d9_shader_cache *cache, gr_d3d9_variant **link) {
    gr_d3d9_variant *variant = *link;
    *link = variant->next;
    (void)gr_shader_destroy(cache->context, variant->shader);
    free(variant);
    cache->count--;
}

void gr_d3d9_cache_forget(gr_d3d9_shader_cache *cache, const void *owner) {
    for (gr_d3d9_variant **link = owner_bucket(cache, owner); *link;) {
        if ((*link)->owner == owner)
            remove_variant(cache, link);
        else
            link = &(*link)->next;
    }
}

void gr_d3d9_cache_clear(gr_d3d9_shader_cache *cache) {
    for (size_t i = 0; i < GR_COUNT_OF(cache->buckets); i++)
        while (cache->buckets[i]) remove_variant(cache, &cache->buckets[i]);
}
