// Allocates extension records. Only a member with a timed floor, a leader or followers has one, so the others use no
// memory for those. An extension is an index into the arrays of links.h, sets.h and timed_floors.h.
#pragma once

#include "base/bitset.h"

typedef struct heed_extension {
    /// HEED_NONE while the extension is free.
    uint32_t member;
    uint32_t next_free;
} heed_extension;

typedef struct heed_extension_pool {
    heed_extension* items;
    /// By member: its extension, or HEED_NONE.
    uint32_t* indices;
    uint32_t count, capacity;
    /// HEED_NONE if no extension is free.
    uint32_t first_free;
} heed_extension_pool;

heed_result heed_extension_pool_reserve_members(heed_extension_pool* pool, heed_tracked_allocator* allocator,
                                                uint32_t member_capacity);

/// `capacity` must exceed the pool's, and every array that is indexed by extension must already have grown to it.
heed_result heed_extension_pool_grow(heed_extension_pool* pool, heed_tracked_allocator* allocator, uint32_t capacity);
void heed_extension_pool_release(heed_extension_pool* pool, heed_tracked_allocator* allocator);

/// Returns the member's extension, or HEED_NONE. If the pool is unused, this avoids a cache miss.
static inline uint32_t heed_extension_pool_find(const heed_extension_pool* pool, uint32_t member) {
    return pool->count > 0 ? pool->indices[member] : HEED_NONE;
}

/// `member` must have no extension, and one must be free.
uint32_t heed_extension_pool_allocate(heed_extension_pool* pool, uint32_t member);
void heed_extension_pool_free(heed_extension_pool* pool, uint32_t extension);

/// Renumbers a member. `to` must be free.
static inline void heed_extension_pool_move_member(heed_extension_pool* pool, uint32_t from, uint32_t to) {
    uint32_t extension = heed_extension_pool_find(pool, from);
    if (extension != HEED_NONE) {
        pool->indices[from] = HEED_NONE;
        pool->indices[to] = extension;
        pool->items[extension].member = to;
    }
}
