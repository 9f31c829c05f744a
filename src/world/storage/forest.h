// The storage for a store's trees, which together are its forest. tree.h has the operations on them.
#pragma once

#include "base/bitset.h"
#include "cull/kernel.h"
#include "world/storage/size_class.h"

enum {
    /// An object that is larger than the leaf it would join goes to the next tree, so that it does not stretch the
    /// bounds of many small ones. The last tree takes objects of any size.
    HEED_TREE_COUNT = 5,
    /// A store uses only this many, unless it has proxies, which add two sizes of their own.
    HEED_DEFAULT_TREE_COUNT = 3,
};

typedef struct heed_forest {
    /// By node. A root has no parent, and in each tree all leaves are at one depth.
    heed_box_node* nodes;
    heed_properties8* properties;
    heed_bitset free_nodes;
    uint32_t roots[HEED_TREE_COUNT];
    heed_size_class size_classes[HEED_TREE_COUNT];

    /// Leaves that upkeep must visit, because a member may have moved or the summary is due for a refit.
    heed_bitset dirty_leaves;
    /// Leaves that have lost so many members that merging them with their siblings may free a block.
    heed_bitset thin_leaves;
    /// A ring buffer with the slots of the objects that have moved and must leave the tree, in the order of their
    /// moves.
    uint32_t* moved;
    uint32_t moved_capacity, moved_first, moved_count;
} heed_forest;

static inline uint32_t heed_forest_compute_node_capacity(uint32_t block_count) {
    return block_count > 0 ? block_count / 3 + 4 * HEED_TREE_COUNT : 0;
}

/// Reserves memory for trees over `block_count` blocks. The new nodes are not free until heed_forest_extend.
heed_result heed_forest_reserve(heed_tracked_allocator* allocator, heed_forest* forest, uint32_t block_count,
                                uint32_t moved_capacity);
void heed_forest_extend(heed_forest* forest, uint32_t old_block_count, uint32_t block_count, uint32_t moved_capacity);
void heed_forest_release(heed_tracked_allocator* allocator, heed_forest* forest);
