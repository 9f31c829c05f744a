#pragma once

#include "world/draws/leaf.h"

/// Those of `lanes` that have HEED_FLAG_ALWAYS_VISIBLE.
uint64_t heed_find_always_visible(const heed_store* store, const heed_draw_leaf* leaf, uint64_t lanes);

/// Applies flags, layers, occlusion and lights to the results of the planes. Returns the lanes that any view sees.
uint64_t heed_refine_visible_lanes(const heed_draw_pass* pass, const heed_store* store, const heed_draw_leaf* leaf,
                                   uint64_t in_range, heed_draw_testers* testers, heed_leaf_tests* tests);
