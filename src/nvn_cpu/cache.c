/* The set of cached copies: finding, making and evicting them. */
#include "nvn_cpu/cache.h"

#include <stdlib.h>

/* What a copy counts for besides its bytes, so that the budget bounds their number too. */
enum { OVERHEAD = 16 << 10 };

static gr_nvn_copy **bucket_of(gr_nvn_memory *memory, const gr_nvn_copy_key *key) {
    return &memory->buckets[gr_nvn_cache_hash(key, sizeof *key) % GR_NVN_BUCKETS];
}

static bool make_room(gr_nvn_copies *list, size_t count) {
    return gr_reserve(&list->items, &list->capacity, count, sizeof(gr_nvn_copy *));
}

static gr_status create_texture(gr_nvn_memory *memory, gr_nvn_copy *copy, const char *label) {
    const gr_nvn_layout *layout = &copy->key.layout;
    bool long_row = copy->key.form == GR_NVN_FORM_LONG_ROW;
    gr_texture_desc desc = {.width = long_row ? gr_min_u32(layout->width, GR_MAX_SIZE) : layout->width,
                            .height = long_row ? gr_nvn_divide_up(layout->width, GR_MAX_SIZE) : layout->height,
                            .depth = layout->depth * layout->layers,
                            .kind = (gr_texture_kind)copy->key.kind,
                            .format =
                                copy->key.form == GR_NVN_FORM_STENCIL ? GR_FORMAT_R8_UINT : (gr_format)copy->key.format,
                            .levels = layout->levels,
                            .samples = layout->samples,
                            .label = label};
    /* The core also keeps a compressed texture decoded. */
    if (layout->element_width > 1)
        copy->cost += copy->key.size / layout->element_bytes * layout->element_width * layout->element_height * 4;
    return gr_texture_create(memory->context, &desc, &copy->texture);
}

static gr_status create_object(gr_nvn_memory *memory, gr_nvn_copy *copy, const char *label) {
    if (copy->key.form != GR_NVN_FORM_BUFFER) return create_texture(memory, copy, label);
    gr_buffer_desc desc = {.size = (uint32_t)copy->key.size, .label = label};
    return gr_buffer_create(memory->context, &desc, &copy->buffer);
}

static bool has_holes(gr_nvn_range range) {
    while (range.size) {
        if (!gr_nvn_range_take(&range).host) return true;
    }
    return false;
}

static gr_status create(gr_nvn_memory *memory, const gr_nvn_copy_key *key, const gr_nvn_object *owner,
                        gr_nvn_copy **made, gr_error *error) {
    gr_nvn_range range;
    GR_TRY(gr_nvn_range_at(&memory->space, key->address, key->size, "storage", &range, error));
    const char *label = (owner ? owner : &range.pool->object)->label;
    uint32_t part_count = key->form == GR_NVN_FORM_BUFFER ? gr_nvn_divide_up((uint32_t)key->size, GR_NVN_BUFFER_PART)
                                                          : key->layout.levels * key->layout.layers;
    size_t count = memory->all.count + 1;
    bool room =
        make_room(&memory->all, count) && make_room(&memory->dirty, count) && make_room(&memory->watched, count);
    gr_nvn_copy *copy = room ? calloc(1, sizeof *copy + part_count * sizeof(gr_nvn_part)) : NULL;
    if (!copy) return gr_fail(error, GR_ERR_MEMORY, "out of memory for a copy of \"%s\"", label);
    *copy = (gr_nvn_copy){.key = *key,
                          .range = range,
                          .owner = owner ? owner->id : 0,
                          .cost = key->size + OVERHEAD,
                          .part_count = part_count,
                          .has_holes = has_holes(range)};
    gr_status status = create_object(memory, copy, label);
    if (status != GR_OK) {
        free(copy);
        return gr_fail(error, status, "%s", gr_context_message(memory->context));
    }
    memory->all.items[memory->all.count++] = copy;
    memory->cost += copy->cost;
    *made = copy;
    return GR_OK;
}

gr_status gr_nvn_cache_get(gr_nvn_memory *memory, const gr_nvn_copy_key *key, const gr_nvn_object *owner,
                           gr_nvn_copy **copy, gr_error *error) {
    gr_nvn_copy **bucket = bucket_of(memory, key), *found = *bucket;
    while (found && memcmp(&found->key, key, sizeof *key) != 0) found = found->next;
    if (!found) {
        GR_TRY(create(memory, key, owner, &found, error));
        found->next = *bucket;
        *bucket = found;
    }
    found->used = memory->command;
    *copy = found;
    return GR_OK;
}

static void destroy(gr_nvn_memory *memory, gr_nvn_copy *copy) {
    gr_nvn_copy **link = bucket_of(memory, &copy->key);
    while (*link != copy) link = &(*link)->next;
    *link = copy->next;
    if (copy->texture.id)
        gr_texture_destroy(memory->context, copy->texture);
    else
        gr_buffer_destroy(memory->context, copy->buffer);
    memory->cost -= copy->cost;
    free(copy);
}

static void unlist_doomed(gr_nvn_copies *list) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (!list->items[i]->doomed) list->items[kept++] = list->items[i];
    }
    list->count = kept;
}

static void destroy_doomed(gr_nvn_memory *memory) {
    unlist_doomed(&memory->dirty);
    unlist_doomed(&memory->watched);
    size_t kept = 0;
    for (size_t i = 0; i < memory->all.count; i++) {
        gr_nvn_copy *copy = memory->all.items[i];
        if (copy->doomed)
            destroy(memory, copy);
        else
            memory->all.items[kept++] = copy;
    }
    memory->all.count = kept;
}

/* The copies go even if they cannot be written back, since their memory is going. */
static gr_status drop(gr_nvn_memory *memory, gr_nvn_range range, gr_nvn_id owner, gr_error *error) {
    gr_status result = GR_OK;
    gr_nvn_cache_commit(memory);
    for (size_t i = 0; i < memory->all.count; i++) {
        gr_nvn_copy *copy = memory->all.items[i];
        gr_nvn_range own = copy->range;
        bool meets =
            own.pool == range.pool && own.offset < range.offset + range.size && range.offset < own.offset + own.size;
        copy->doomed = meets || (owner && copy->owner == owner);
        gr_status status = copy->doomed ? gr_nvn_cache_clean(memory, copy, error) : GR_OK;
        if (status != GR_OK) result = status;
    }
    destroy_doomed(memory);
    return result;
}

gr_status gr_nvn_cache_drop_range(gr_nvn_memory *memory, gr_nvn_range range, gr_error *error) {
    return drop(memory, range, 0, error);
}

gr_status gr_nvn_cache_drop_owner(gr_nvn_memory *memory, gr_nvn_id owner, gr_error *error) {
    return drop(memory, (gr_nvn_range){0}, owner, error);
}

/* Memory holds only the resolved pixels of a multisampled copy. A dirty one waits for the next write-back, which
 * has a caller to report to. */
static bool can_evict(const gr_nvn_memory *memory, const gr_nvn_copy *copy) {
    return copy->key.layout.samples <= 1 && !copy->dirty_count && copy->used != memory->command;
}

/* Each round evicts the older half of the time that is left. It aims below the budget, so that it runs seldom. */
void gr_nvn_cache_trim(gr_nvn_memory *memory) {
    if (memory->cost <= memory->budget) return;
    while (memory->cost > memory->budget / 4 * 3) {
        uint64_t oldest = memory->command;
        for (size_t i = 0; i < memory->all.count; i++) {
            const gr_nvn_copy *copy = memory->all.items[i];
            if (can_evict(memory, copy) && copy->used < oldest) oldest = copy->used;
        }
        if (oldest == memory->command) return;
        for (size_t i = 0; i < memory->all.count; i++) {
            gr_nvn_copy *copy = memory->all.items[i];
            copy->doomed = can_evict(memory, copy) && copy->used <= oldest + (memory->command - oldest) / 2;
        }
        destroy_doomed(memory);
    }
}

void gr_nvn_cache_free(gr_nvn_memory *memory) {
    for (size_t i = 0; i < memory->all.count; i++) destroy(memory, memory->all.items[i]);
    free((void *)memory->all.items);
    free((void *)memory->dirty.items);
    free((void *)memory->watched.items);
    free(memory->changes);
}
