// A growing array for results that have no upper bound. It shrinks again some time after a burst.
#pragma once

#include "base/bits.h"
#include "base/memory.h"
#include "base/try.h"

#include <string.h>

typedef struct heed_list {
    void* items;
    uint32_t count, capacity;
    /// The maximum size requested since heed_list_restart last considered shrinking, and the calls to it since then.
    uint32_t peak, restart_count;
} heed_list;

/// Reserves capacity for `additional_count` more items.
static inline heed_result heed_list_reserve(heed_tracked_allocator* allocator, heed_list* list,
                                            uint64_t additional_count, size_t item_size) {
    HEED_REQUIRE(additional_count <= HEED_MAX_OBJECTS - list->count, HEED_ERROR_OUT_OF_MEMORY);
    uint32_t required = list->count + (uint32_t)additional_count;
    if (required > list->capacity) {
        uint32_t capacity = heed_next_capacity(list->capacity, required);
        void* items = heed_allocate(allocator, capacity, item_size);
        HEED_REQUIRE(items != NULL, HEED_ERROR_OUT_OF_MEMORY);
        if (list->count > 0) {
            memcpy(items, list->items, list->count * item_size);
        }
        heed_release(allocator, list->items);
        list->items = items;
        list->capacity = capacity;
    }
    list->peak = heed_max(list->peak, required);
    return HEED_OK;
}

/// Empties the list. It shrinks if mostly unused for SHRINK_INTERVAL calls, though not below `min_capacity`.
static inline void heed_list_restart(heed_tracked_allocator* allocator, heed_list* list, uint32_t min_capacity,
                                     size_t item_size) {
    enum {
        SHRINK_INTERVAL = 32
    };
    list->peak = heed_max(list->peak, list->count);
    list->count = 0;
    if (++list->restart_count < SHRINK_INTERVAL) {
        return;
    }
    uint32_t capacity = heed_max(min_capacity, 2 * list->peak);
    void* items = capacity < list->capacity / 4 ? heed_allocate(allocator, capacity, item_size) : NULL;
    if (items != NULL) {
        heed_release(allocator, list->items);
        list->items = items;
        list->capacity = capacity;
    }
    list->peak = list->restart_count = 0;
}
