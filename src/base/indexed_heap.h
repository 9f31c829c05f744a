// A binary min-heap over the caller's array. It reports each item's index, so that any item can be updated or removed.
//
// The functions are always inlined. With a heed_indexed_heap whose size and callbacks are constants, they compile to
// the same code as a heap written for that item type.
#pragma once

#include "base/assert.h"
#include "base/compiler.h"

#include <string.h>

/// Describes a heap, and is passed by value. The caller owns the array and the item count.
typedef struct heed_indexed_heap {
    void* items;
    size_t item_size;
    /// Passed to both callbacks.
    void* context;
    /// A strict ordering of the items.
    bool (*is_less)(const void* context, const void* a, const void* b);
    /// Optional. Called whenever `item` is stored at `index`.
    void (*set_index)(void* context, const void* item, uint32_t index);
} heed_indexed_heap;

HEED_INLINE void* heed_indexed_heap_get_item(heed_indexed_heap heap, uint32_t index) {
    return (char*)heap.items + index * heap.item_size;
}

HEED_INLINE void heed_indexed_heap_store(heed_indexed_heap heap, uint32_t index, const void* item) {
    memcpy(heed_indexed_heap_get_item(heap, index), item, heap.item_size);
    if (heap.set_index != NULL) {
        heap.set_index(heap.context, item, index);
    }
}

/// Moves the vacancy at `index` towards the root until `item` belongs in it, and returns its new index.
HEED_INLINE uint32_t heed_indexed_heap_sift_up(heed_indexed_heap heap, uint32_t index, const void* item) {
    while (index > 0) {
        uint32_t parent = (index - 1) / 2;
        if (!heap.is_less(heap.context, item, heed_indexed_heap_get_item(heap, parent))) {
            break;
        }
        heed_indexed_heap_store(heap, index, heed_indexed_heap_get_item(heap, parent));
        index = parent;
    }
    return index;
}

/// Moves the vacancy at `index` towards the leaves until `item` belongs in it, and returns its new index.
HEED_INLINE uint32_t heed_indexed_heap_sift_down(heed_indexed_heap heap, uint32_t count, uint32_t index,
                                                 const void* item) {
    for (uint32_t child; (child = 2 * index + 1) < count; index = child) {
        // A child without a sibling is compared with itself, which avoids a branch.
        const void* sibling = heed_indexed_heap_get_item(heap, child + (child + 1 < count));
        child += heap.is_less(heap.context, sibling, heed_indexed_heap_get_item(heap, child));
        if (!heap.is_less(heap.context, heed_indexed_heap_get_item(heap, child), item)) {
            break;
        }
        heed_indexed_heap_store(heap, index, heed_indexed_heap_get_item(heap, child));
    }
    return index;
}

/// Adds a copy of `item`, and increments `*count`. The array must have capacity for it.
HEED_INLINE void heed_indexed_heap_push(heed_indexed_heap heap, uint32_t* count, const void* item) {
    heed_indexed_heap_store(heap, heed_indexed_heap_sift_up(heap, (*count)++, item), item);
}

/// Replaces the item at `index` with a copy of `item`, which must not point to one of the heap's `count` items.
HEED_INLINE void heed_indexed_heap_replace(heed_indexed_heap heap, uint32_t count, uint32_t index, const void* item) {
    HEED_ASSERT(index < count);
    index = heed_indexed_heap_sift_up(heap, index, item);
    heed_indexed_heap_store(heap, heed_indexed_heap_sift_down(heap, count, index, item), item);
}

/// Removes the item at `index`, and decrements `*count`.
HEED_INLINE void heed_indexed_heap_remove(heed_indexed_heap heap, uint32_t* count, uint32_t index) {
    HEED_ASSERT(index < *count);
    uint32_t last = --*count;
    if (index != last) {
        heed_indexed_heap_replace(heap, last, index, heed_indexed_heap_get_item(heap, last));
    }
}
