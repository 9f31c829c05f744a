// The spatial index: a sorted array of blocks, keyed by instance, reach class and cell. It stores only cells that hold
// objects, so a map needs no known size, and an instance costs the others nothing.
#pragma once

#include "base/list.h"
#include "heed/geometry.h"

enum {
    /// An object's reach is how far away an observer can be and still have it in range. Each class has twice the reach
    /// and cell size of the one before, so that a huge object does not bring observers to the cells of small ones.
    HEED_REACH_CLASS_COUNT = 13,
    /// The class of the objects that are always visible, whose reach is infinite.
    HEED_ALWAYS_CLASS = HEED_REACH_CLASS_COUNT - 1,
};

typedef struct heed_cell_key {
    /// From the top: the instance, the reach class, and a bit for objects at rest, which have blocks of their own.
    uint64_t space;
    /// From the top: the coordinates along x, z and y.
    uint64_t cell;
} heed_cell_key;

typedef struct heed_cell_entry {
    heed_cell_key key;
    /// In the grid, a block. In other arrays that are sorted by cell, a slot.
    uint32_t index;
} heed_cell_entry;

typedef struct heed_reach_class {
    double cell_size, cells_per_unit;
    /// Bounds over its objects. A size is the distance from an object's anchor point to the farthest point in it.
    float max_size, min_scale;
} heed_reach_class;

typedef struct heed_grid {
    /// About the range of an ordinary object. Cell sizes are multiples of it.
    float unit;
    double origin[3];
    heed_reach_class classes[HEED_REACH_CLASS_COUNT];
    /// Sorted heed_cell_entry: all blocks, and those that this update has added.
    heed_list entries, new_entries;
    /// Whether earlier searches may have missed blocks other than the new ones.
    bool are_searches_stale;
} heed_grid;

/// What distances depend on, of an observer.
typedef struct heed_viewpoint {
    heed_vec3 position;
    float scale;
    uint32_t ignored_axis; ///< A heed_axis.
    uint32_t instance;
} heed_viewpoint;

/// A cube. An object stays in its block while its anchor point is inside.
typedef struct heed_cell_bounds {
    float center[3], half_size;
} heed_cell_bounds;

static inline bool heed_cell_key_is_equal(heed_cell_key a, heed_cell_key b) {
    return a.space == b.space && a.cell == b.cell;
}

static inline uint32_t heed_cell_key_get_class(heed_cell_key key) {
    return (uint32_t)key.space / 2;
}

static inline bool heed_cell_key_is_resting(heed_cell_key key) {
    return key.space % 2 == 1;
}

/// How far an observer may move before it has to search again.
static inline float heed_grid_get_search_margin(const heed_grid* grid) {
    return grid->unit / 40;
}

/// Adapts the cell sizes to `max_distance`. Returns true if they have changed, and then every object needs a new key.
bool heed_grid_set_range(heed_grid* grid, float max_distance);

/// Moves the cells by `offset`. Returns true if it could not, and then every object needs a new key.
bool heed_grid_shift(heed_grid* grid, heed_vec3 offset);

/// Returns the reach class for an object of this size and distance scale.
uint32_t heed_grid_choose_class(const heed_grid* grid, float size, float scale);

/// Widens a class's bounds to cover an object.
void heed_grid_widen_class(heed_grid* grid, uint32_t reach_class, float size, float scale);

heed_cell_key heed_grid_make_key(const heed_grid* grid, uint32_t instance, uint32_t reach_class, bool is_resting,
                                 heed_vec3 position);

heed_cell_bounds heed_grid_get_cell_bounds(const heed_grid* grid, heed_cell_key key);

/// Returns the index of the first entry from `first` on whose key is at least `key`. It is fastest if that is near.
uint32_t heed_seek_cell_entry(const heed_list* entries, uint32_t first, heed_cell_key key);

/// A stable sort. The list must have capacity for twice its count.
void heed_sort_cell_entries(heed_list* entries);

/// Merges `new_entries` into `entries`, which must have the capacity.
void heed_grid_merge_new_entries(heed_grid* grid);

/// Lists the blocks in `entries` that may have an object within `max_distance` of a viewpoint that is within the search
/// margin of `anchor`. It stops at `capacity` blocks, and returns their count.
uint32_t heed_grid_search(const heed_grid* grid, const heed_list* entries, const heed_viewpoint* anchor,
                          float max_distance, uint32_t* blocks, uint32_t capacity);
