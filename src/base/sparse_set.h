// A set of integers, as a bitset with two levels. Iterating in ascending order skips the empty words, so that stays
// quick when there are few members in a large range.
#pragma once

#include "base/assert.h"
#include "base/bitset.h"

typedef struct heed_sparse_set {
    /// A bit for each integer, and in `summary` a bit for each word that is not zero.
    uint64_t *words, *summary;
    uint32_t count;
    /// Every member is below this.
    uint32_t limit;
} heed_sparse_set;

static inline heed_result heed_sparse_reserve(heed_tracked_allocator* allocator, heed_sparse_set* set, uint32_t limit) {
    HEED_TRY(heed_grow(allocator, &set->words, heed_divide_up(limit, 64), sizeof *set->words, 0));
    return heed_grow(allocator, &set->summary, heed_divide_up(limit, 64 * 64), sizeof *set->summary, 0);
}

static inline void heed_sparse_release(heed_tracked_allocator* allocator, heed_sparse_set* set) {
    heed_release(allocator, set->words);
    heed_release(allocator, set->summary);
}

static inline bool heed_sparse_has(const heed_sparse_set* set, uint32_t index) {
    return index < set->limit && (set->words[index / 64] & heed_bit(index)) != 0;
}

static inline void heed_sparse_add(heed_sparse_set* set, uint32_t index) {
    set->count += (set->words[index / 64] & heed_bit(index)) == 0;
    set->words[index / 64] |= heed_bit(index);
    set->summary[index / (64 * 64)] |= heed_bit(index / 64);
    set->limit = heed_max(set->limit, index + 1);
}

/// Returns whether it was a member.
static inline bool heed_sparse_remove(heed_sparse_set* set, uint32_t index) {
    if (!heed_sparse_has(set, index)) {
        return false;
    }
    set->words[index / 64] &= ~heed_bit(index);
    set->summary[index / (64 * 64)] &= set->words[index / 64] != 0 ? UINT64_MAX : ~heed_bit(index / 64);
    set->limit = --set->count > 0 ? set->limit : 0;
    return true;
}

static inline void heed_sparse_put(heed_sparse_set* set, uint32_t index, bool is_member) {
    if (is_member) {
        heed_sparse_add(set, index);
    } else {
        heed_sparse_remove(set, index);
    }
}

/// The smallest member that is at least `index`, or HEED_NONE.
static inline uint32_t heed_sparse_next(const heed_sparse_set* set, uint32_t index) {
    if (index >= set->limit) {
        return HEED_NONE;
    }
    uint64_t remaining_bits = set->words[index / 64] >> index % 64;
    if (remaining_bits != 0) {
        return index + heed_lowest_bit(remaining_bits);
    }
    uint32_t word = index / 64, group = word / 64;
    const uint32_t last_group = (set->limit - 1) / (64 * 64);
    uint64_t nonzero_words = set->summary[group] & (UINT64_MAX << 1 << word % 64);
    while (nonzero_words == 0) {
        if (group == last_group) {
            return HEED_NONE;
        }
        nonzero_words = set->summary[++group];
    }
    word = group * 64 + heed_lowest_bit(nonzero_words);
    HEED_ASSERT(set->words[word] != 0);
    return word * 64 + heed_lowest_bit(set->words[word]);
}

/// Loops over the members in ascending order. The body may add and remove members, and the loop visits any that it adds
/// above `index`.
// NOLINTBEGIN(bugprone-macro-parentheses): `index` is declared here
#define HEED_FOR_EACH(index, set)                                                                                      \
    for (uint32_t index = heed_sparse_next(set, 0); index != HEED_NONE; index = heed_sparse_next(set, index + 1))
// NOLINTEND(bugprone-macro-parentheses)

static inline void heed_sparse_clear(heed_sparse_set* set) {
    for (uint32_t group = 0, group_count = heed_divide_up(set->limit, 64 * 64); group < group_count; group++) {
        while (set->summary[group] != 0) {
            set->words[group * 64 + heed_pop_lowest_bit(&set->summary[group])] = 0;
        }
    }
    set->count = set->limit = 0;
}
