// A grid over the objects outside the trees, which each update makes anew. In a view that sees little, most of them
// share one state, the view's *common state*. A cell has the view's bit unless an object in it is proved to keep that.
#pragma once

#include "world/kernel.h"
#include "world/view_set.h"

typedef struct heed_mover_grid {
    heed_grid_axis axes[3];
    /// The proofs hold only for objects whose properties these cover.
    heed_properties properties;
    /// By group of HEED_GRID_VIEW_COUNT consecutive views, a bit for each view that uses the grid in this update.
    uint32_t group_views[HEED_VIEW_GROUP_COUNT];
    /// Those of them whose common state adds nothing to a combined state.
    uint32_t neutral_views[HEED_VIEW_GROUP_COUNT];
    /// How many views use the grid.
    uint32_t view_count;
    /// By group and then by cell, a mask of views.
    uint32_t (*cell_views)[HEED_GRID_CELL_COUNT + 1];
} heed_mover_grid;

heed_result heed_mover_grid_reserve(heed_tracked_allocator* allocator, heed_mover_grid* grid, uint32_t view_count);

/// Fits the grid to the movers, marks its cells, and sets each view's `broad_phase`. The classifiers must be current.
void heed_mover_grid_build(heed_mover_grid* grid, const heed_store stores[HEED_SHAPE_COUNT],
                           const heed_view_set* views);
