// Top-k selection: yields keys in ascending order, and leaves those beyond about the first k unordered until needed.
#pragma once

#include "base/key_heap.h"

enum {
    /// This many partitions usually suffice, and the limit keeps bad pivots from making the selection quadratic.
    HEED_TOP_K_MAX_PARTITIONS = 6,
    /// The same for heed_top_k_split, which needs a closer result.
    HEED_TOP_K_MAX_SPLIT_PARTITIONS = 32,
};

typedef struct heed_top_k {
    heed_key_heap selected;
    /// Not in heap order. No key here is less than any in `selected`.
    heed_key_heap remainder;
} heed_top_k;

/// Moves the keys below `pivot` to the front, without branching on them, and returns their count.
static inline uint32_t heed_top_k_partition(uint64_t* keys, uint32_t count, uint64_t pivot) {
    uint32_t below_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t key = keys[i];
        keys[i] = keys[below_count];
        keys[below_count] = key;
        below_count += key < pivot;
    }
    return below_count;
}

/// Moves the smallest of the `count` keys to the front, in no order, and returns their count. That is at least `k`,
/// which must not exceed `count`, and rarely over an eighth more.
static inline uint32_t heed_top_k_split(uint64_t* keys, uint32_t count, uint32_t k) {
    uint32_t begin = 0, end = count;
    for (uint32_t pass = 0; pass < HEED_TOP_K_MAX_SPLIT_PARTITIONS && end - k > k / 8; pass++) {
        // Multiples of the golden ratio spread the pivots' indices over the range.
        uint32_t fraction = (pass + 1) * 0x9E3779B9u;
        uint64_t pivot = keys[begin + (uint32_t)((uint64_t)(end - begin) * fraction >> 32)];
        uint32_t split = begin + heed_top_k_partition(keys + begin, end - begin, pivot);
        if (split >= k) {
            end = split;
        } else {
            begin = split;
        }
    }
    return end;
}

/// Reorders the `count` keys in place. `k` is the expected number of pops, and affects only the speed.
static inline heed_top_k heed_top_k_select(uint64_t* keys, uint32_t count, uint32_t k) {
    uint32_t selected_count = count;
    for (uint32_t pass = 0; pass < HEED_TOP_K_MAX_PARTITIONS && selected_count / 3 > k; pass++) {
        uint64_t pivot = keys[selected_count * (uint64_t)(pass + 1) / (HEED_TOP_K_MAX_PARTITIONS + 2)];
        uint32_t below_count = heed_top_k_partition(keys, selected_count, pivot);
        if (below_count > k) {
            selected_count = below_count;
        }
    }
    heed_top_k selection = {{keys, selected_count}, {keys + selected_count, count - selected_count}};
    heed_key_heap_build(&selection.selected);
    return selection;
}

static inline bool heed_top_k_is_empty(const heed_top_k* selection) {
    return selection->selected.count == 0 && selection->remainder.count == 0;
}

/// Removes and returns the minimum key. The selection must not be empty.
static inline uint64_t heed_top_k_pop(heed_top_k* selection) {
    if (selection->selected.count == 0) {
        selection->selected = selection->remainder;
        selection->remainder.count = 0;
        heed_key_heap_build(&selection->selected);
    }
    return heed_key_heap_pop(&selection->selected);
}
