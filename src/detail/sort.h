// Sorts one view's draws into batches, with a counting sort whose cost follows the draws and not the tables.
#pragma once

#include "detail/tables.h"

/// Draws before sorting, as parallel arrays.
typedef struct heed_unsorted_draws {
    uint32_t* buckets;
    uint32_t* indices;
    /// Written only if a table has a fade.
    float* fades;
} heed_unsorted_draws;

/// Working memory, which is all zeros between sorts. Concurrent sorts need one each.
typedef struct heed_draw_sorter {
    /// By bucket, its count and then its write position.
    uint32_t* cursors;
    /// For each group of 64 buckets, whether any of them has a draw.
    uint8_t* used_groups;
} heed_draw_sorter;

/// The arrays that a sort writes. Each has capacity for the result, and `fades` for one more.
typedef struct heed_sorted_draws {
    heed_draw_batch* batches;
    uint32_t* indices;
    float* fades;
} heed_sorted_draws;

/// Grows the arrays to `capacity` draws, and keeps their contents.
heed_result heed_unsorted_draws_reserve(heed_tracked_allocator* allocator, heed_unsorted_draws* draws, size_t capacity);
void heed_unsorted_draws_release(heed_tracked_allocator* allocator, heed_unsorted_draws* draws);

static inline heed_unsorted_draws heed_unsorted_draws_offset(heed_unsorted_draws draws, size_t offset) {
    return (heed_unsorted_draws){draws.buckets + offset, draws.indices + offset, draws.fades + offset};
}

heed_result heed_draw_sorter_reserve(heed_tracked_allocator* allocator, heed_draw_sorter* sorter,
                                     uint32_t bucket_count);
void heed_draw_sorter_release(heed_tracked_allocator* allocator, heed_draw_sorter* sorter);

/// Sorts the `count` draws at `positions` in `input`, or its first `count` if `positions` is null. The sort is stable.
/// Returns the number of batches.
uint32_t heed_sort_draws(const heed_draw_sorter* sorter, const heed_table_set* tables, heed_unsorted_draws input,
                         const uint32_t* positions, uint32_t count, heed_sorted_draws output);
