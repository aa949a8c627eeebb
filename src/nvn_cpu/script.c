#include "nvn_cpu/script.h"
#include "base/memory.h"

void *gr_nvn_script_grow(gr_nvn_script *script, size_t size) {
    if (size > SIZE_MAX / 4 || !gr_reserve(&script->bytes, &script->capacity, script->size + size + 1, 1)) return NULL;
    script->size += size;
    return memset(script->bytes + script->size - size, 0, size);
}

gr_status gr_nvn_commands_find(gr_nvn_device *device, NVNcommandHandle handle, gr_nvn_commands **commands,
                               gr_error *error) {
    *commands = gr_nvn_find(GR_NVN_COMMANDS, handle);
    if (*commands && (*commands)->object.device == device) return GR_OK;
    return gr_fail(error, GR_ERR_HANDLE,
                   "command handle 0x%" PRIx64 " was not recorded on this device, has been finalized, or has had its "
                   "memory recorded over",
                   handle);
}

/* Claims are sorted and never overlap. */
static size_t first_ending_after(const gr_nvn_device *device, uint64_t address) {
    size_t low = 0, high = device->claim_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (device->claims[middle].end > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

bool gr_nvn_claim_memory(gr_nvn_device *device, gr_nvn_claim claim) {
    if (!gr_reserve(&device->claims, &device->claim_capacity, device->claim_count + 1, sizeof claim)) return false;
    gr_nvn_claim *claims = device->claims;
    size_t first = first_ending_after(device, claim.start), end = first;
    for (; end < device->claim_count && claims[end].start < claim.end; end++) {
        gr_nvn_object *old = gr_nvn_find(GR_NVN_COMMANDS, claims[end].commands);
        if (old && old->id != claim.commands) gr_nvn_destroy(old);
    }
    memmove(claims + first + 1, claims + end, (device->claim_count - end) * sizeof claim);
    claims[first] = claim;
    device->claim_count = device->claim_count - (end - first) + 1;
    return true;
}
