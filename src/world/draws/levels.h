// Chooses the levels of a leaf's objects in heed_world_cull_to_draws, with the history that the list keeps.
#pragma once

#include "world/draws/leaf.h"

/// One thread's part in a call's timed fades.
typedef struct heed_fade_frame {
    /// As from heed_fade_clock_get_elapsed_ns.
    int64_t elapsed_ns;
    /// As in heed_fade_clock, over the leaves so far.
    float nearest_distance;
} heed_fade_frame;

/// Reserves the history that the list's tables need, for every slot of the world.
heed_result heed_draw_list_reserve_history(heed_draw_list* list, uint32_t slot_capacity);

/// Writes the leaf's output block, and returns which of `lanes` are drawn.
uint64_t heed_choose_leaf_levels(const heed_draw_pass* pass, const heed_store* store, const heed_draw_leaf* leaf,
                                 uint64_t lanes, const heed_block_measurements* measurements, heed_fade_frame* frame,
                                 heed_unsorted_draws output);
