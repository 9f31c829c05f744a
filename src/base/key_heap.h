// The indexed heap, specialised for 64-bit sort keys. It yields the smallest keys in order without sorting the rest.
#pragma once

#include "base/indexed_heap.h"

typedef struct heed_key_heap {
    /// The caller's array. The minimum is `keys[0]`.
    uint64_t* keys;
    uint32_t count;
} heed_key_heap;

/// Keys sort by `rank`, and then by `value`, which a cast to uint32_t recovers.
static inline uint64_t heed_make_sort_key(uint32_t rank, uint32_t value) {
    return (uint64_t)rank << 32 | value;
}

/// A 31-bit rank that sorts as `value` does. `value` must not be negative.
static inline uint32_t heed_float_to_rank(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits & INT32_MAX;
}

static inline bool heed_key_heap_is_less(const void* context, const void* a, const void* b) {
    (void)context;
    return *(const uint64_t*)a < *(const uint64_t*)b;
}

HEED_INLINE heed_indexed_heap heed_key_heap_describe(const heed_key_heap* heap) {
    return (heed_indexed_heap){.items = heap->keys, .item_size = sizeof *heap->keys, .is_less = heed_key_heap_is_less};
}

/// Stores `key` in the subtree whose root, at `index`, is vacant.
static inline void heed_key_heap_sift_down(heed_key_heap* heap, uint32_t index, uint64_t key) {
    heap->keys[heed_indexed_heap_sift_down(heed_key_heap_describe(heap), heap->count, index, &key)] = key;
}

/// Puts keys that are in any order into heap order, in linear time.
static inline void heed_key_heap_build(heed_key_heap* heap) {
    for (uint32_t index = heap->count / 2; index-- > 0;) {
        heed_key_heap_sift_down(heap, index, heap->keys[index]);
    }
}

/// The array must have capacity for one more key.
static inline void heed_key_heap_push(heed_key_heap* heap, uint64_t key) {
    heed_indexed_heap_push(heed_key_heap_describe(heap), &heap->count, &key);
}

/// Removes and returns the minimum key. The heap must not be empty.
static inline uint64_t heed_key_heap_pop(heed_key_heap* heap) {
    HEED_ASSERT(heap->count > 0);
    uint64_t min_key = heap->keys[0];
    heap->count--;
    heed_key_heap_sift_down(heap, 0, heap->keys[heap->count]);
    return min_key;
}
