// The structural edits of a hierarchy whose leaves are all at one depth. It grows by splits from the leaves up, as an
// R-tree does (Guttman, "R-Trees: A Dynamic Index Structure for Spatial Searching", 1984).
#pragma once

#include "bvh/node.h"

enum {
    /// A split distributes the children of a full node and one more.
    HEED_BVH_SPLIT_COUNT = HEED_FANOUT + 1,
    /// How many of them stay in the node. The others move to its new sibling.
    HEED_BVH_RETAINED_COUNT = HEED_BVH_SPLIT_COUNT / 2,
};

/// A child, which is a leaf or a node, and its bounds.
typedef struct heed_bvh_entry {
    heed_box box;
    uint32_t child;
} heed_bvh_entry;

/// The operations that depend on the hierarchy's owner, which stores the leaves, the free nodes and any data by lane.
typedef struct heed_bvh_callbacks {
    /// Returns an empty node with no parent. It cannot fail, and must not reallocate the array of nodes.
    uint32_t (*allocate_node)(void* owner, bool has_leaves);
    void (*free_node)(void* owner, uint32_t node);
    /// Appends `entry` to a node that is not full, and sets the child's parent.
    void (*attach_child)(void* owner, uint32_t node, heed_bvh_entry entry);
    /// Recomputes a lane from its child. Returns whether the lane changed.
    bool (*refit_lane)(void* owner, uint32_t node, uint32_t lane);
    /// Optional. Copies the owner's data for `source_lane` to `lane`.
    void (*copy_lane)(void* owner, uint32_t node, uint32_t lane, uint32_t source_lane);
    /// Reorders `entries` so that the first HEED_BVH_RETAINED_COUNT are compact in space, and so are the others.
    void (*partition_entries)(void* owner, heed_bvh_entry entries[HEED_BVH_SPLIT_COUNT]);
} heed_bvh_callbacks;

/// A temporary handle to one hierarchy. It owns nothing.
typedef struct heed_bvh {
    heed_box_node* nodes;
    /// Points at the root's index, which is HEED_NONE in an empty hierarchy. It may be null for a refit.
    uint32_t* root;
    const heed_bvh_callbacks* callbacks;
    void* owner;
} heed_bvh;

/// Adds `entry` to `node`, splitting it and its ancestors while they are full. Returns the highest node that gained a
/// child. The lanes above that node are not refitted.
uint32_t heed_bvh_add_child(const heed_bvh* bvh, uint32_t node, heed_bvh_entry entry);

/// As heed_bvh_add_child, for adding `sibling` to the parent of `node`. The two nodes must have the same height.
uint32_t heed_bvh_add_sibling(const heed_bvh* bvh, uint32_t node, uint32_t sibling);

/// Removes `leaf` from `node`, refits the ancestors, and frees the nodes that this makes empty or redundant.
void heed_bvh_remove_leaf(const heed_bvh* bvh, uint32_t node, uint32_t leaf);

/// Refits the lanes above `node` after its own have changed. It stops at the first lane that does not change.
void heed_bvh_refit_ancestors(const heed_bvh* bvh, uint32_t node);

/// Refits every lane of `node` and of its descendants.
void heed_bvh_refit_subtree(const heed_bvh* bvh, uint32_t node);
