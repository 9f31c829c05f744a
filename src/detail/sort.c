#include "detail/sort.h"

#include "base/try.h"
#include "simd/native.h"

#include <string.h>

enum {
    SORT_GROUP_BUCKETS = 64,
    /// With at most this many groups, scanning them all is quicker than marking the used ones.
    SORT_MAX_SCANNED_GROUPS = 8,
};

heed_result heed_unsorted_draws_reserve(heed_tracked_allocator* allocator, heed_unsorted_draws* draws,
                                        size_t capacity) {
    HEED_TRY(heed_grow(allocator, &draws->buckets, capacity, sizeof *draws->buckets, 0));
    HEED_TRY(heed_grow(allocator, &draws->indices, capacity, sizeof *draws->indices, 0));
    return heed_grow(allocator, &draws->fades, capacity, sizeof *draws->fades, 0);
}

void heed_unsorted_draws_release(heed_tracked_allocator* allocator, heed_unsorted_draws* draws) {
    heed_release(allocator, draws->buckets);
    heed_release(allocator, draws->indices);
    heed_release(allocator, draws->fades);
}

heed_result heed_draw_sorter_reserve(heed_tracked_allocator* allocator, heed_draw_sorter* sorter,
                                     uint32_t bucket_count) {
    uint32_t group_count = heed_divide_up(bucket_count, SORT_GROUP_BUCKETS);
    HEED_TRY(heed_grow(allocator, &sorter->cursors, group_count, SORT_GROUP_BUCKETS * sizeof *sorter->cursors, 0));
    return heed_grow(allocator, &sorter->used_groups, group_count, 1, 0);
}

void heed_draw_sorter_release(heed_tracked_allocator* allocator, heed_draw_sorter* sorter) {
    heed_release(allocator, sorter->cursors);
    heed_release(allocator, sorter->used_groups);
}

HEED_INLINE void count_bucket_draws(const heed_draw_sorter* sorter, const uint32_t* buckets, const uint32_t* positions,
                                    uint32_t count, bool marks_groups) {
    uint32_t* cursors = sorter->cursors;
    uint8_t* used_groups = sorter->used_groups;
    HEED_UNROLL
    for (size_t i = 0; i < count; i++) {
        uint32_t bucket = buckets[positions != NULL ? positions[i] : i];
        cursors[bucket]++;
        if (marks_groups) {
            used_groups[bucket / SORT_GROUP_BUCKETS] = true;
        }
    }
}

static uint64_t find_used_buckets(const uint32_t counts[SORT_GROUP_BUCKETS]) {
    uint64_t empty = 0;
    for (size_t first = 0; first < SORT_GROUP_BUCKETS; first += BYTE_LANES) {
        wide_mask are_empty[STEP];
        FOR_STEP(i) {
            are_empty[i] = wide_int_equal(wide_as_int(wide_load(counts + first + i * LANES)), wide_int_splat(0));
        }
        empty |= wide_step_bits(are_empty) << first;
    }
    return ~empty;
}

/// The first used group from `group` on, or `group_count`.
static uint32_t find_used_group(const heed_draw_sorter* sorter, uint32_t group, uint32_t group_count) {
    if (group_count <= SORT_MAX_SCANNED_GROUPS) {
        return group;
    }
    const uint8_t* found = memchr(sorter->used_groups + group, true, group_count - group);
    return found != NULL ? (uint32_t)(found - sorter->used_groups) : group_count;
}

/// Turns each count into its bucket's first position, and returns the number of batches.
static uint32_t write_draw_batches(const heed_draw_sorter* sorter, const heed_table_set* tables, uint32_t group_count,
                                   heed_draw_batch* batches) {
    uint32_t batch_count = 0, position = 0;
    for (uint32_t group = find_used_group(sorter, 0, group_count); group < group_count;
         group = find_used_group(sorter, group + 1, group_count)) {
        uint32_t* cursors = sorter->cursors + group * SORT_GROUP_BUCKETS;
        const heed_bucket_info* infos = tables->buckets + group * SORT_GROUP_BUCKETS;
        for (uint64_t used = find_used_buckets(cursors); used != 0;) {
            size_t bucket = heed_pop_lowest_bit(&used);
            uint32_t count = cursors[bucket];
            batches[batch_count++] =
                (heed_draw_batch){position, count, infos[bucket].table, infos[bucket].level, infos[bucket].is_fading};
            cursors[bucket] = position;
            position += count;
        }
    }
    return batch_count;
}

HEED_INLINE void scatter_draws(uint32_t* cursors, heed_unsorted_draws input, const uint32_t* positions, uint32_t count,
                               heed_sorted_draws output, bool has_fades) {
    HEED_UNROLL
    for (size_t i = 0; i < count; i++) {
        size_t source = positions != NULL ? positions[i] : i;
        uint32_t bucket = input.buckets[source], position = cursors[bucket]++;
        output.indices[position] = input.indices[source];
        if (has_fades) {
            // The fades of steady objects are unspecified, so they all go to one cache line.
            output.fades[bucket % 2 == 1 ? position : count] = input.fades[source];
        }
    }
}

HEED_INLINE uint32_t sort_draws_inline(const heed_draw_sorter* sorter, const heed_table_set* tables,
                                       heed_unsorted_draws input, const uint32_t* positions, uint32_t count,
                                       heed_sorted_draws output) {
    uint32_t group_count = heed_divide_up(tables->bucket_count, SORT_GROUP_BUCKETS);
    if (group_count > SORT_MAX_SCANNED_GROUPS) {
        count_bucket_draws(sorter, input.buckets, positions, count, true);
    } else {
        count_bucket_draws(sorter, input.buckets, positions, count, false);
    }
    uint32_t batch_count = write_draw_batches(sorter, tables, group_count, output.batches);
    if (tables->has_fades) {
        scatter_draws(sorter->cursors, input, positions, count, output, true);
    } else {
        scatter_draws(sorter->cursors, input, positions, count, output, false);
    }
    for (uint32_t group = find_used_group(sorter, 0, group_count); group < group_count;
         group = find_used_group(sorter, group + 1, group_count)) {
        memset(sorter->cursors + group * SORT_GROUP_BUCKETS, 0, SORT_GROUP_BUCKETS * sizeof *sorter->cursors);
        sorter->used_groups[group] = false;
    }
    return batch_count;
}

uint32_t heed_sort_draws(const heed_draw_sorter* sorter, const heed_table_set* tables, heed_unsorted_draws input,
                         const uint32_t* positions, uint32_t count, heed_sorted_draws output) {
    if (count == 0) {
        return 0;
    }
    if (positions == NULL) {
        return sort_draws_inline(sorter, tables, input, NULL, count, output);
    }
    return sort_draws_inline(sorter, tables, input, positions, count, output);
}
