#include "bvh/edit.h"

#include "base/bitset.h"

static heed_bvh_entry make_node_entry(const heed_bvh* bvh, uint32_t node) {
    return (heed_bvh_entry){heed_node_compute_bounds(&bvh->nodes[node]), node};
}

/// Refits the lane that `node` has in its parent. Returns whether the lane changed.
static bool refit_parent_lane(const heed_bvh* bvh, uint32_t node) {
    uint32_t parent = bvh->nodes[node].parent;
    return bvh->callbacks->refit_lane(bvh->owner, parent, heed_node_find_lane(&bvh->nodes[parent], node));
}

/// Distributes a full node's children and `added` between it and a new node, which it returns.
static uint32_t split_full_node(const heed_bvh* bvh, uint32_t node_index, heed_bvh_entry added) {
    heed_box_node* node = &bvh->nodes[node_index];
    heed_bvh_entry entries[HEED_BVH_SPLIT_COUNT] = {[HEED_FANOUT] = added};
    for (uint32_t lane = 0; lane < HEED_FANOUT; lane++) {
        entries[lane] = (heed_bvh_entry){heed_boxes8_get(&node->boxes, lane), node->children[lane]};
    }
    bvh->callbacks->partition_entries(bvh->owner, entries);
    uint32_t sibling = bvh->callbacks->allocate_node(bvh->owner, node->has_leaves);
    node->count = 0;
    for (uint32_t i = 0; i < HEED_BVH_SPLIT_COUNT; i++) {
        bvh->callbacks->attach_child(bvh->owner, i < HEED_BVH_RETAINED_COUNT ? node_index : sibling, entries[i]);
    }
    return sibling;
}

uint32_t heed_bvh_add_child(const heed_bvh* bvh, uint32_t node, heed_bvh_entry entry) {
    if (bvh->nodes[node].count == HEED_FANOUT) {
        return heed_bvh_add_sibling(bvh, node, split_full_node(bvh, node, entry));
    }
    bvh->callbacks->attach_child(bvh->owner, node, entry);
    return node;
}

uint32_t heed_bvh_add_sibling(const heed_bvh* bvh, uint32_t node, uint32_t sibling) {
    if (bvh->nodes[node].parent == HEED_NONE) {
        *bvh->root = bvh->callbacks->allocate_node(bvh->owner, false);
        bvh->callbacks->attach_child(bvh->owner, *bvh->root, make_node_entry(bvh, node));
    } else {
        refit_parent_lane(bvh, node);
    }
    return heed_bvh_add_child(bvh, bvh->nodes[node].parent, make_node_entry(bvh, sibling));
}

/// While the root's only child is a node, that node becomes the root.
static void collapse_root(const heed_bvh* bvh) {
    while (bvh->nodes[*bvh->root].count == 1 && !bvh->nodes[*bvh->root].has_leaves) {
        uint32_t old_root = *bvh->root;
        *bvh->root = bvh->nodes[old_root].children[0];
        bvh->nodes[*bvh->root].parent = HEED_NONE;
        bvh->callbacks->free_node(bvh->owner, old_root);
    }
}

void heed_bvh_remove_leaf(const heed_bvh* bvh, uint32_t node, uint32_t leaf) {
    uint32_t child = leaf;
    while (node != HEED_NONE && bvh->nodes[node].count == 1) {
        child = node;
        node = bvh->nodes[child].parent;
        bvh->callbacks->free_node(bvh->owner, child);
    }
    if (node == HEED_NONE) {
        *bvh->root = HEED_NONE;
        return;
    }
    uint32_t lane = heed_node_find_lane(&bvh->nodes[node], child);
    heed_node_remove(&bvh->nodes[node], lane);
    if (bvh->callbacks->copy_lane != NULL) {
        bvh->callbacks->copy_lane(bvh->owner, node, lane, bvh->nodes[node].count);
    }
    heed_bvh_refit_ancestors(bvh, node);
    collapse_root(bvh);
}

void heed_bvh_refit_ancestors(const heed_bvh* bvh, uint32_t node) {
    while (bvh->nodes[node].parent != HEED_NONE && refit_parent_lane(bvh, node)) {
        node = bvh->nodes[node].parent;
    }
}

void heed_bvh_refit_subtree(const heed_bvh* bvh, uint32_t node) {
    for (uint32_t lane = 0; lane < bvh->nodes[node].count; lane++) {
        if (!bvh->nodes[node].has_leaves) {
            heed_bvh_refit_subtree(bvh, bvh->nodes[node].children[lane]);
        }
        bvh->callbacks->refit_lane(bvh->owner, node, lane);
    }
}
