// The costs that a view's `occlusion_limit` counts. They are counted and not timed, so every machine hides the same
// objects.
#pragma once

#include <stdint.h>

/// In work units. Each takes about 10 ns on a desktop CPU, and up to 30 if the occluders are not in cache.
enum {
    /// The unit of `occlusion_limit`.
    HEED_UNITS_PER_STEP = 8,

    /// In the object tests that heed_count_jobs takes.
    HEED_TESTS_PER_UNIT = 16,

    HEED_COST_OF_NODE = 6,
    HEED_COST_OF_BOX = 3,
    HEED_COST_OF_OCCLUDER = 8,
    /// A packet and each polygon in it are charged when they are selected, for projecting and indexing them too.
    HEED_COST_OF_PACKET = 16,
    HEED_COST_OF_POLYGON = 5,
    HEED_COST_OF_CLIPPING = 20,
    /// For each row of tiles that a polygon reaches.
    HEED_COST_OF_TILE_ROW = 1,

    /// For each eight objects.
    HEED_COST_OF_FOOTPRINTS = 4,
    /// A search for a polygon over a point, each 2,048 bits that it reads of the index, and each polygon that it tries.
    HEED_COST_OF_SEARCH = 3,
    HEED_COST_OF_BITSETS = 1,
    HEED_COST_OF_CANDIDATE = 1,
    HEED_COST_OF_SPLIT = 4,
};

/// A view's `occlusion_limit` in work units.
static inline int64_t heed_convert_limit_to_units(uint32_t limit) {
    return limit > 0 ? (int64_t)limit * HEED_UNITS_PER_STEP : (int64_t)1 << 48;
}

/// Leaves in `credit` the part that is for the regions of a tree, and returns the rest.
static inline int64_t heed_withhold_credit(int64_t* credit) {
    int64_t withheld = *credit / 2;
    *credit -= withheld;
    return withheld;
}

/// The work units that drawing may take. The tests get the rest. A high limit is mostly for many objects, so drawing's
/// fraction falls from three quarters to a quarter as the limit rises.
static inline int64_t heed_compute_drawing_credit(uint32_t limit) {
    int64_t units = heed_convert_limit_to_units(limit), extra = heed_convert_limit_to_units(10000);
    return units / 4 + (units / 2 < extra ? units / 2 : extra);
}
