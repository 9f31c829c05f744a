// Plans the blocks outside the trees, for the views that use the mover grid. A mover is a *candidate* in a view if its
// cell has the view's bit, or if it lacks the view's common state. Candidates are gathered and classified, and only a
// block in which one changes is planned for the usual test. So the results never depend on the grid.
#pragma once

#include "world/world.h"

/// Plans the work list's blocks from `begin` up to `end`, and returns how many candidates it tested. Calls for separate
/// ranges may run at the same time.
uint64_t heed_broad_phase_plan_blocks(const heed_world* world, uint32_t begin, uint32_t end);

/// Leaves out the batch's scales and layers if `properties`, which cover its objects, show that they have no effect.
static inline void heed_batch_omit_unused_columns(heed_batch* batch, const heed_properties* properties,
                                                  const heed_classifier* classifier) {
    if (properties->min_scale == 1 && properties->max_scale == 1) {
        batch->scales = NULL;
    }
    if (heed_properties_all_match_layers(properties, classifier->layers) &&
        !(properties->overrides & HEED_OVERRIDE_ALWAYS_VISIBLE)) {
        batch->layers = NULL;
    }
}
