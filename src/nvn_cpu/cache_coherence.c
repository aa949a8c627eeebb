/* Keeping cached copies and pool memory equal, whichever alias changes. */
#include "nvn_cpu/cache.h"

enum { PAGE_LOG2 = 12 };

/* Gives whether a bit of the range's host pages was set, and sets them all if `mark`. */
static bool visit_pages(gr_nvn_memory *memory, gr_nvn_range range, bool mark) {
    bool found = false;
    while (range.size) {
        gr_nvn_piece piece = gr_nvn_range_take(&range);
        if (!piece.host) continue;
        uintptr_t start = (uintptr_t)piece.host, last = (start + (uintptr_t)piece.size - 1) >> PAGE_LOG2;
        for (uintptr_t page = start >> PAGE_LOG2; page <= last; page++) {
            uint64_t *word = &memory->watched_pages[page % GR_NVN_WATCHED_PAGES / 64], bit = UINT64_C(1) << page % 64;
            found |= (*word & bit) != 0;
            if (mark) *word |= bit;
        }
    }
    return found;
}

/* A copy is watched for writes from its first use in a submit. Until then all its parts are due to be checked. */
static void watch(gr_nvn_memory *memory, gr_nvn_copy *copy) {
    if (copy->watched == memory->submit) return;
    copy->watched = memory->submit;
    copy->current = (gr_nvn_parts){0};
    memory->watched.items[memory->watched.count++] = copy;
    visit_pages(memory, copy->range, true);
}

void gr_nvn_memory_begin_submit(gr_nvn_memory *memory) {
    if (memory->watched.count) memset(memory->watched_pages, 0, sizeof memory->watched_pages);
    memory->watched.count = 0;
    memory->submit++;
}

static void outdate_others(gr_nvn_memory *memory, gr_nvn_range range, const gr_nvn_copy *except) {
    if (!visit_pages(memory, range, false)) return;
    for (size_t i = 0; i < memory->watched.count; i++) {
        gr_nvn_copy *copy = memory->watched.items[i];
        if (copy == except || !gr_nvn_ranges_alias(range, copy->range)) continue;
        copy->current = (gr_nvn_parts){0};
        for (uint32_t p = 0; p < copy->part_count; p++) {
            if (copy->parts[p].checked && gr_nvn_ranges_alias(range, gr_nvn_part_range(copy, p)))
                copy->parts[p].checked = 0;
        }
    }
}

void gr_nvn_cache_outdate(gr_nvn_memory *memory, gr_nvn_range range) { outdate_others(memory, range, NULL); }

static gr_status write_back(gr_nvn_memory *memory, gr_nvn_copy *copy, uint32_t index, gr_error *error) {
    GR_TRY(gr_nvn_part_store(memory, copy, index, error));
    copy->parts[index].dirty = false;
    copy->parts[index].checked = 0;
    copy->current = (gr_nvn_parts){0};
    outdate_others(memory, gr_nvn_part_range(copy, index), copy);
    if (--copy->dirty_count) return GR_OK;
    gr_nvn_copies *dirty = &memory->dirty;
    size_t at = 0;
    while (dirty->items[at] != copy) at++;
    memmove((void *)(dirty->items + at), (void *)(dirty->items + at + 1),
            (--dirty->count - at) * sizeof(gr_nvn_copy *));
    return GR_OK;
}

gr_status gr_nvn_cache_clean(gr_nvn_memory *memory, gr_nvn_copy *copy, gr_error *error) {
    for (uint32_t p = 0; copy->dirty_count && p < copy->part_count; p++) {
        if (copy->parts[p].dirty) GR_TRY(write_back(memory, copy, p, error));
    }
    return GR_OK;
}

gr_status gr_nvn_memory_publish(gr_nvn_memory *memory, gr_error *error) {
    gr_nvn_cache_commit(memory);
    while (memory->dirty.count) GR_TRY(gr_nvn_cache_clean(memory, memory->dirty.items[0], error));
    return GR_OK;
}

gr_status gr_nvn_memory_publish_mapped(gr_nvn_memory *memory, gr_error *error) {
    for (size_t i = memory->dirty.count; i--;) {
        gr_nvn_copy *copy = memory->dirty.items[i];
        if (copy->range.pool->flags & NVN_MEMORY_POOL_FLAGS_CPU_NO_ACCESS) continue;
        GR_TRY(gr_nvn_cache_clean(memory, copy, error));
    }
    return GR_OK;
}

/* From the end of the list, since a copy leaves it with its last dirty part. */
gr_status gr_nvn_cache_settle(gr_nvn_memory *memory, gr_nvn_range range, gr_error *error) {
    for (size_t i = memory->dirty.count; i--;) {
        gr_nvn_copy *copy = memory->dirty.items[i];
        if (!gr_nvn_ranges_alias(range, copy->range)) continue;
        for (uint32_t p = 0; copy->dirty_count && p < copy->part_count; p++) {
            if (copy->parts[p].dirty && gr_nvn_ranges_alias(range, gr_nvn_part_range(copy, p)))
                GR_TRY(write_back(memory, copy, p, error));
        }
    }
    return GR_OK;
}

static gr_status refresh(gr_nvn_memory *memory, gr_nvn_copy *copy, uint32_t index, bool written, gr_error *error) {
    gr_nvn_part *part = &copy->parts[index];
    /* What was rendered to an unmapped page must not be read. */
    if (part->dirty && copy->has_holes && !written) GR_TRY(write_back(memory, copy, index, error));
    if (part->dirty || part->checked == memory->submit) return GR_OK;
    GR_TRY(gr_nvn_cache_settle(memory, gr_nvn_part_range(copy, index), error));
    GR_TRY(gr_nvn_part_load(memory, copy, index, error));
    part->checked = memory->submit;
    return GR_OK;
}

gr_status gr_nvn_cache_use(gr_nvn_memory *memory, gr_nvn_copy *copy, gr_nvn_parts parts, bool written,
                           gr_error *error) {
    watch(memory, copy);
    if (parts.first < copy->current.first || parts.end > copy->current.end || copy->has_holes) {
        for (uint32_t p = parts.first; p < parts.end; p++) GR_TRY(refresh(memory, copy, p, written, error));
        copy->current = parts;
    }
    if (!written) return GR_OK;
    if (!gr_reserve(&memory->changes, &memory->change_capacity, memory->change_count + 1, sizeof *memory->changes))
        return gr_fail(error, GR_ERR_MEMORY, "out of memory for the list of targets");
    memory->changes[memory->change_count++] = (gr_nvn_change){copy, parts};
    return GR_OK;
}

/* Parts become dirty only after the command, or an alias that it also uses would write them back too soon. */
void gr_nvn_cache_commit(gr_nvn_memory *memory) {
    for (size_t i = 0; i < memory->change_count; i++) {
        gr_nvn_copy *copy = memory->changes[i].copy;
        for (uint32_t p = memory->changes[i].parts.first; p < memory->changes[i].parts.end; p++) {
            if (copy->parts[p].dirty) continue;
            copy->parts[p].dirty = true;
            if (!copy->dirty_count++) memory->dirty.items[memory->dirty.count++] = copy;
            outdate_others(memory, gr_nvn_part_range(copy, p), copy);
        }
    }
    memory->change_count = 0;
}
