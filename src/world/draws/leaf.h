// Up to 64 objects that heed_world_cull_to_draws tests together.
#pragma once

#include "world/draws/pass.h"

/// A leaf of a tree, or a temporary one.
typedef struct heed_draw_leaf {
    heed_draw_block block;
    const heed_properties* properties;
    /// The objects' indices in their store are `indices` or, if that is null, consecutive from `first_index`.
    const uint32_t* indices;
    uint32_t first_index;
} heed_draw_leaf;

/// The views that may see one leaf, and which of its lanes each does.
typedef struct heed_leaf_tests {
    uint32_t count;
    heed_view_test items[HEED_MAX_VIEWS];
    /// Each test's position among its item's.
    uint16_t visits[HEED_MAX_VIEWS];
    uint64_t visible[HEED_MAX_VIEWS];
} heed_leaf_tests;

HEED_INLINE uint32_t heed_draw_leaf_get_object(const heed_draw_leaf* leaf, uint32_t lane) {
    return leaf->indices != NULL ? leaf->indices[lane] : leaf->first_index + lane;
}
