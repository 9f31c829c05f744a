// Lets heed_world_fill_draw_list reuse the levels of a leaf's members while the camera stays within a safe distance.
//
// Travel of a fixed fraction of the distance to a leaf changes each size in it by a bounded factor. Levels are
// monotonic in size and in distance, so a member that gets the same steady level at both bounds keeps it in between.
// The results are therefore those that measuring every object would give.
#pragma once

#include "detail/kernel.h"
#include "world/storage/store.h"

/// Decides when the level caches of one view expire. When zeroed, it treats all of them as expired.
typedef struct heed_level_tracker {
    /// The camera of the last call, but with the factor of the last call that invalidated the caches.
    heed_detail_camera camera;
    uint64_t table_hash;
    /// How far the eye and the reference point have moved, accumulated over calls, and how far in the last call.
    double displacement, last_step;
    /// No cache of the view has a greater expiry.
    double max_expiry;
    uint32_t call_count;
    /// Whether the last call may have been followed by fills. If not set, the next call invalidates the caches.
    bool is_tracking;
} heed_level_tracker;

/// Call it before a view is listed. `camera` is null if another view chooses the levels, which invalidates the caches.
void heed_level_tracker_advance(heed_level_tracker* tracker, const heed_detail_camera* camera, uint64_t table_hash);

static inline bool heed_level_cache_is_valid(const heed_level_cache* cache, const heed_level_tracker* tracker) {
    return cache->expiry > tracker->displacement;
}

/// Fills the cache of a block whose levels have just been chosen from `levels`, if it is a leaf whose turn it is and
/// the camera is slow enough for that to save time.
void heed_level_cache_try_fill(heed_level_tracker* tracker, const heed_store* store, uint32_t block,
                               const heed_table_set* tables, const heed_level_block* levels, heed_level_cache* cache);
