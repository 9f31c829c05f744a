// A state table is what a store keeps for one view: each object's state, and the cached results that let an update skip
// it.
#pragma once

#include "base/bits.h"
#include "base/memory.h"
#include "cull/kernel.h"
#include "heed/world.h"

/// Stands in for the shared state of a block or node whose members may differ. Like HEED_STATE_NEW, it has no real
/// band.
#define HEED_STATE_MIXED 0xFFu

/// Whether an update tests a leaf in one view, and what is known of the leaf's position relative to the view's planes.
typedef enum heed_leaf_plan {
    HEED_PLAN_SKIP,
    HEED_PLAN_TEST_UNDECIDED,
    HEED_PLAN_TEST_INSIDE,
    HEED_PLAN_TEST_OUTSIDE,
} heed_leaf_plan;

/// How far the reference point can move before any member of a leaf could change band.
typedef struct heed_safe_distance {
    /// The displacement of the view's heed_safe_distance_tracker at which it expires, or 0 if the leaf has none.
    float expiry;
    /// Where the leaf was when it was measured. The safe distance applies only while that stays the same.
    heed_frustum_class frustum_class;
} heed_safe_distance;

/// What listing a leaf's draws can skip. See draws/level_cache.h.
typedef struct heed_level_cache {
    /// The visible members that stay drawn at their last level without fading, and those that must be measured. The
    /// other members stay undrawn.
    uint64_t steady_lanes, measured_lanes;
    /// The displacement of the view's heed_level_tracker at which it expires, or 0 if the block has no cache.
    double expiry;
} heed_level_cache;

/// One view's states, or the combined ones.
typedef struct heed_state_table {
    heed_state* states;
    /// By block and by node, the state that all members share, or HEED_STATE_MIXED if they are not known to share one.
    /// A mixed child always has a mixed parent. In the combined table, every node is mixed.
    heed_state* block_states;
    heed_state* node_states;
    /// By block, a heed_leaf_plan. Outside an update, all are HEED_PLAN_SKIP.
    uint8_t* plans;
    /// By leaf.
    heed_safe_distance* safe_distances;
    /// By index, the object's last level of detail plus 1, or 0 if it has none. Null until the view's draws are first
    /// listed.
    uint8_t* levels;
    /// By block. Not null if `levels` is not.
    heed_level_cache* level_caches;
} heed_state_table;

/// Invalidates a block's safe distance and its level cache.
static inline void heed_state_table_invalidate_caches(const heed_state_table* state_table, uint32_t block) {
    state_table->safe_distances[block].expiry = 0;
    if (HEED_UNLIKELY(state_table->levels != NULL)) {
        state_table->level_caches[block].expiry = 0;
    }
}

static inline void heed_state_table_invalidate_levels(const heed_state_table* state_table, uint32_t block,
                                                      uint64_t lanes) {
    if (state_table->levels != NULL) {
        state_table->level_caches[block].expiry = 0;
        while (lanes != 0) {
            state_table->levels[block * HEED_BLOCK + heed_pop_lowest_bit(&lanes)] = 0;
        }
    }
}

/// Reserves memory for levels, now and whenever the state table grows.
heed_result heed_state_table_enable_levels(heed_tracked_allocator* allocator, heed_state_table* state_table,
                                           uint32_t block_count);

enum {
    HEED_COMBINED_STATE_TABLE = 0,
    /// Every view may be replaced between two updates, and a removed view keeps its table until the next update.
    HEED_MAX_STATE_TABLES = 1 + 2 * HEED_MAX_VIEWS,
    /// The broad phase takes consecutive views in groups, and has a 32-bit mask for each group.
    HEED_VIEW_GROUP_COUNT = HEED_MAX_VIEWS / 32,
};

/// The combined state table, then one for each view.
typedef struct heed_state_tables {
    uint32_t count;
    heed_state_table items[HEED_MAX_STATE_TABLES];
    /// By group of views and then by block outside the trees, the views in which a member may lack the common state. It
    /// is the broad phase's cache, and says nothing of a block that has gained an object since that last ran.
    uint32_t* uncommon_views[HEED_VIEW_GROUP_COUNT];
} heed_state_tables;

heed_result heed_state_tables_reserve(heed_tracked_allocator* allocator, heed_state_tables* state_tables,
                                      uint32_t block_count, uint32_t node_count);
void heed_state_tables_release(heed_tracked_allocator* allocator, heed_state_tables* state_tables);

/// Appends a state table in which every object is new.
heed_result heed_state_tables_add(heed_tracked_allocator* allocator, heed_state_tables* state_tables,
                                  uint32_t block_count, uint32_t node_count);
void heed_state_tables_remove_last(heed_tracked_allocator* allocator, heed_state_tables* state_tables);
