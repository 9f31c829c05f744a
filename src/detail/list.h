// A draw list: the tables, and the results of the last call that filled it.
#pragma once

#include "detail/fade_clock.h"
#include "detail/history.h"
#include "detail/sort.h"

/// One view's part of a list's results.
typedef struct heed_view_draws {
    heed_sorted_draws arrays;
    uint32_t batch_count, count;
    /// Null unless the list has user data and was filled from a world.
    uint64_t* user_data;
} heed_view_draws;

struct heed_draw_list {
    heed_tracked_allocator allocator;
    bool has_user_data;
    heed_table_set tables;

    /// For the calls that list one view. `unsorted` has capacity for `capacity` draws and one more block.
    heed_unsorted_draws unsorted;
    uint32_t unsorted_count, capacity;
    heed_draw_sorter sorter;

    /// The results of all views share these arrays.
    heed_result_buffer batches, indices, fades, user_data;
    heed_view_draws* views;
    uint32_t view_count;

    /// The history of heed_world_cull_to_draws, by object slot and by proxy group. Each array is null until a call
    /// needs it. A fade offset is valid if the object's level record says so.
    heed_level_record* level_records;
    int64_t* fade_offsets_ns;
    heed_switch_record* switch_records;
    heed_fade_clock fade_clock;
    uint32_t call_index;
    /// The hash that the tables had in the last heed_world_cull_to_draws.
    uint64_t last_culled_hash;
};

/// Lets the list have batches of HEED_FADE_OUT and HEED_FADE_IN, until its tables are replaced.
heed_result heed_draw_list_enable_fade_buckets(heed_draw_list* list);

/// Reserves capacity to append a block of draws to `unsorted`.
heed_result heed_draw_list_reserve_block(heed_draw_list* list);

/// Replaces the results by those of one view, sorted from `unsorted`. They stay as they were if this fails.
heed_result heed_draw_list_sort_unsorted(heed_draw_list* list, bool with_user_data);

/// Replaces the results by unwritten arrays for `view_count` views, of which view i has `counts[i]` draws. They stay as
/// they were if this fails.
heed_result heed_draw_list_allocate_results(heed_draw_list* list, const uint32_t* counts, uint32_t view_count,
                                            bool with_user_data);
