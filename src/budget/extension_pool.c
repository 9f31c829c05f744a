#include "budget/extension_pool.h"

#include "base/assert.h"

static void extension_pool_push_free(heed_extension_pool* pool, uint32_t extension) {
    pool->items[extension] = (heed_extension){.member = HEED_NONE, .next_free = pool->first_free};
    pool->first_free = extension;
}

heed_result heed_extension_pool_reserve_members(heed_extension_pool* pool, heed_tracked_allocator* allocator,
                                                uint32_t member_capacity) {
    return heed_grow(allocator, &pool->indices, member_capacity + 1, sizeof *pool->indices, 0xFF);
}

heed_result heed_extension_pool_grow(heed_extension_pool* pool, heed_tracked_allocator* allocator, uint32_t capacity) {
    HEED_ASSERT(capacity > pool->capacity);
    HEED_TRY(heed_grow(allocator, &pool->items, capacity, sizeof *pool->items, 0));
    for (uint32_t extension = capacity; extension-- > pool->capacity;) {
        extension_pool_push_free(pool, extension);
    }
    pool->capacity = capacity;
    return HEED_OK;
}

void heed_extension_pool_release(heed_extension_pool* pool, heed_tracked_allocator* allocator) {
    heed_release(allocator, pool->items);
    heed_release(allocator, pool->indices);
}

uint32_t heed_extension_pool_allocate(heed_extension_pool* pool, uint32_t member) {
    uint32_t extension = pool->first_free;
    HEED_ASSERT(extension != HEED_NONE && pool->indices[member] == HEED_NONE);
    pool->first_free = pool->items[extension].next_free;
    pool->items[extension] = (heed_extension){.member = member, .next_free = HEED_NONE};
    pool->indices[member] = extension;
    pool->count++;
    return extension;
}

void heed_extension_pool_free(heed_extension_pool* pool, uint32_t extension) {
    pool->indices[pool->items[extension].member] = HEED_NONE;
    pool->count--;
    extension_pool_push_free(pool, extension);
}
