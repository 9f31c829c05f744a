// A set of small integers that is iterated in ascending order.
#pragma once

#include "base/bits.h"
#include "base/memory.h"
#include "base/try.h"

#include <string.h>

/// No such index.
#define HEED_NONE UINT32_MAX

typedef struct heed_bitset {
    uint64_t* words;
    uint32_t word_count;
    uint32_t count;
    /// No member is below this.
    uint32_t lower_bound;
} heed_bitset;

static inline heed_result heed_bitset_reserve(heed_tracked_allocator* allocator, heed_bitset* set, uint32_t limit) {
    uint32_t word_count = heed_divide_up(limit, 64);
    HEED_TRY(heed_grow(allocator, &set->words, word_count, sizeof *set->words, 0));
    set->word_count = heed_max(set->word_count, word_count);
    return HEED_OK;
}

static inline bool heed_bitset_has(const heed_bitset* set, uint32_t index) {
    return (set->words[index / 64] & heed_bit(index)) != 0;
}

static inline void heed_bitset_add(heed_bitset* set, uint32_t index) {
    set->count += !heed_bitset_has(set, index);
    set->words[index / 64] |= heed_bit(index);
    set->lower_bound = heed_min(set->lower_bound, index);
}

static inline void heed_bitset_remove(heed_bitset* set, uint32_t index) {
    set->count -= heed_bitset_has(set, index);
    set->words[index / 64] &= ~heed_bit(index);
}

static inline void heed_bitset_clear(heed_bitset* set) {
    if (set->count > 0) {
        memset(set->words, 0, set->word_count * sizeof *set->words);
        set->count = 0;
    }
}

/// The smallest member that is at least `index`, or HEED_NONE.
static inline uint32_t heed_bitset_next(const heed_bitset* set, uint32_t index) {
    uint64_t skipped_bits = heed_low_bits(index % 64);
    for (uint32_t word = index / 64; word < set->word_count && set->count > 0; word++, skipped_bits = 0) {
        if ((set->words[word] & ~skipped_bits) != 0) {
            return word * 64 + heed_lowest_bit(set->words[word] & ~skipped_bits);
        }
    }
    return HEED_NONE;
}

/// The smallest member, or HEED_NONE. It raises `lower_bound`, so a repeated call takes constant time.
static inline uint32_t heed_bitset_first(heed_bitset* set) {
    return set->lower_bound = heed_bitset_next(set, set->lower_bound);
}
