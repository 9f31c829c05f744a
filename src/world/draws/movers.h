// Turns a batch of blocks outside the trees into temporary leaves, so that each view tests only the movers near it.
#pragma once

#include "world/draws/pass.h"

/// A copy of up to 64 objects. The unused lanes repeat the last object.
typedef struct heed_temporary_leaf {
    _Alignas(64) char bounds[HEED_BLOCK * sizeof(heed_box)];
    /// Each object's index in its store.
    const uint32_t* indices;
    uint32_t count;
} heed_temporary_leaf;

typedef struct heed_mover_scratch {
    heed_temporary_leaf leaves[HEED_FANOUT];
    /// The indices of the objects that are within their limits. One array is sorted into the other.
    uint32_t indices[2][HEED_MOVER_BATCH + HEED_BLOCK];
    uint8_t cells[HEED_MOVER_BATCH];
} heed_mover_scratch;

/// The objects of an item that are large and near enough to be drawn.
typedef struct heed_mover_set {
    /// Neighbours are mostly adjacent. The array is in the scratch.
    const uint32_t* indices;
    uint32_t count;
    /// Covers all of them.
    heed_properties properties;
} heed_mover_set;

heed_mover_set heed_select_movers(const heed_draw_pass* pass, const heed_draw_item* item, heed_mover_scratch* scratch);

/// Copies `count` objects, from 1 to 64, and returns a box around them.
heed_box heed_fill_temporary_leaf(const heed_draw_pass* pass, const heed_store* store, const uint32_t* indices,
                                  uint32_t count, heed_temporary_leaf* leaf);
