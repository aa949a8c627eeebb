/* A driver may allow only 4,096 allocations. So small objects share slabs, each cut into blocks of one power of two,
 * which is also their alignment. Buffers and images never share one, so the granularity between them cannot matter. */
#include "gpu/vulkan.h"

#include <stdlib.h>

enum { SMALLEST_BLOCK = 256, LARGEST_BLOCK = 4 << 20, LARGEST_SLAB = 32 << 20, FIRST_SLAB_BLOCKS = 4 };

/* The slabs for one kind and size of block. Each has twice the blocks of the last. */
typedef struct gr_vulkan_shelf {
    struct gr_vulkan_shelf *next;
    uint32_t type;
    bool mapped;
    VkDeviceSize block_size;
    VkDeviceMemory *slabs;
    size_t slab_count, slab_capacity;
    gr_vulkan_block *spare; /* has room for every block, so that releasing cannot fail */
    size_t spare_count, spare_capacity, block_count;
} gr_vulkan_shelf;

/* Vulkan promises a coherent type for every buffer, and some type for every image. */
static uint32_t choose_type(const gr_gpu_device *device, uint32_t allowed, bool mapped) {
    uint32_t needed = mapped ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT : 0;
    uint32_t liked = mapped ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    uint32_t first = UINT32_MAX;
    GR_EACH_BIT(type, allowed) {
        uint32_t has = device->memory.memoryTypes[type].propertyFlags;
        if ((has & needed) != needed) continue;
        if (has & liked) return type;
        first = gr_min_u32(first, type);
    }
    return first;
}

static bool allocate_whole(gr_gpu_device *device, uint32_t type, VkDeviceSize size, bool mapped,
                           gr_vulkan_block *block) {
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, size, type};
    VkDeviceMemory memory;
    void *bytes = NULL;
    if (!GR_VULKAN_CALL(device, AllocateMemory, &info, NULL, &memory)) return false;
    if (mapped && !GR_VULKAN_CALL(device, MapMemory, memory, 0, VK_WHOLE_SIZE, 0, &bytes)) {
        device->FreeMemory(device->handle, memory, NULL);
        return false;
    }
    *block = (gr_vulkan_block){.memory = memory, .bytes = bytes};
    return true;
}

static gr_vulkan_shelf *find_shelf(gr_gpu_device *device, uint32_t type, bool mapped, VkDeviceSize block_size) {
    gr_vulkan_shelf *shelf = device->shelves;
    for (; shelf; shelf = shelf->next)
        if (shelf->type == type && shelf->mapped == mapped && shelf->block_size == block_size) return shelf;
    if (!(shelf = gr_vulkan_calloc(device, sizeof *shelf))) return NULL;
    *shelf = (gr_vulkan_shelf){.next = device->shelves, .type = type, .mapped = mapped, .block_size = block_size};
    return device->shelves = shelf;
}

static bool add_slab(gr_gpu_device *device, gr_vulkan_shelf *shelf) {
    size_t count = shelf->block_count + FIRST_SLAB_BLOCKS, most = (size_t)(LARGEST_SLAB / shelf->block_size);
    if (count > most) count = most;
    if (!gr_reserve(&shelf->slabs, &shelf->slab_capacity, shelf->slab_count + 1, sizeof(VkDeviceMemory)) ||
        !gr_reserve(&shelf->spare, &shelf->spare_capacity, shelf->block_count + count, sizeof *shelf->spare))
        return gr_backend_fail(device, GR_ERR_MEMORY, "out of memory for a list of Vulkan memory");
    gr_vulkan_block slab;
    if (!allocate_whole(device, shelf->type, count * shelf->block_size, shelf->mapped, &slab)) return false;
    shelf->slabs[shelf->slab_count++] = slab.memory;
    shelf->block_count += count;
    while (count--) {
        VkDeviceSize offset = count * shelf->block_size;
        shelf->spare[shelf->spare_count++] =
            (gr_vulkan_block){slab.memory, offset, slab.bytes ? slab.bytes + offset : NULL, shelf};
    }
    return true;
}

bool gr_vulkan_allocate(gr_gpu_device *device, const VkMemoryRequirements *needs, bool mapped, gr_vulkan_block *block) {
    uint32_t type = choose_type(device, needs->memoryTypeBits, mapped);
    VkDeviceSize size = SMALLEST_BLOCK;
    while (size < needs->size || size < needs->alignment) size *= 2;
    if (size > LARGEST_BLOCK) return allocate_whole(device, type, needs->size, mapped, block);

    gr_vulkan_shelf *shelf = find_shelf(device, type, mapped, size);
    if (!shelf || (!shelf->spare_count && !add_slab(device, shelf))) return false;
    *block = shelf->spare[--shelf->spare_count];
    return true;
}

void gr_vulkan_release(gr_gpu_device *device, const gr_vulkan_block *block) {
    if (block->shelf)
        block->shelf->spare[block->shelf->spare_count++] = *block;
    else
        device->FreeMemory(device->handle, block->memory, NULL);
}

void gr_vulkan_free_shelves(gr_gpu_device *device) {
    for (gr_vulkan_shelf *shelf; (shelf = device->shelves); free(shelf)) {
        device->shelves = shelf->next;
        for (size_t i = 0; i < shelf->slab_count; i++) device->FreeMemory(device->handle, shelf->slabs[i], NULL);
        free(shelf->slabs);
        free(shelf->spare);
    }
}
