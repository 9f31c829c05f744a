// Packs objects into new, compact leaves: those under one node during upkeep, or a whole store's in
// heed_world_optimize.
#pragma once

#include "bvh/partition.h"
#include "world/storage/store.h"

/// The maximum number of objects that a newly packed leaf gets. The other indices are left for later insertions.
enum {
    HEED_LEAF_FILL = 56
};

/// Repacks the objects in a node's leaves, together with up to 64 inserted objects from the dynamic set, and splits the
/// node if they need more than eight leaves. Returns how many objects it packed, or 0 if there are too few free blocks
/// or nodes.
uint32_t heed_tree_repack_node(heed_store* store, uint32_t node, const uint32_t* inserted_indices,
                               uint32_t inserted_count);

/// Copies every object of `source` into `store`, which must be empty and have capacity for as many blocks and rows.
/// `items` is scratch, with capacity for all the objects.
void heed_tree_pack_store(heed_store* store, heed_store* source, heed_item* items);
