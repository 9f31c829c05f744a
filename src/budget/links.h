// The links from followers to leaders, which form a forest. Its nodes are indexed by extension.
#pragma once

#include "base/sparse_set.h"

typedef struct heed_link_node {
    uint32_t leader, first_follower, next_sibling, previous_sibling;
    /// A bit for each channel in which the node follows `leader`. It is 0 without a leader.
    uint32_t channel_mask;
} heed_link_node;

typedef struct heed_link_forest {
    heed_link_node* nodes;
    /// The nodes whose sets the next update must rebuild.
    heed_sparse_set relinked;
} heed_link_forest;

heed_result heed_link_forest_reserve(heed_link_forest* forest, heed_tracked_allocator* allocator, uint32_t capacity);
void heed_link_forest_release(heed_link_forest* forest, heed_tracked_allocator* allocator);

static inline void heed_link_forest_init_node(heed_link_forest* forest, uint32_t node) {
    forest->nodes[node] = (heed_link_node){HEED_NONE, HEED_NONE, HEED_NONE, HEED_NONE, 0};
}

/// Whether the node has a leader or a follower.
static inline bool heed_link_forest_is_linked(const heed_link_forest* forest, uint32_t node) {
    return forest->nodes[node].leader != HEED_NONE || forest->nodes[node].first_follower != HEED_NONE;
}

/// Whether the node follows its leader in any of the channels in `channel_mask`.
static inline bool heed_link_forest_follows_in(const heed_link_forest* forest, uint32_t node, uint32_t channel_mask) {
    return (forest->nodes[node].channel_mask & channel_mask) != 0;
}

// These three return whether any link changed.

/// Replaces the node's leader. The link must not form a cycle.
bool heed_link_forest_link(heed_link_forest* forest, uint32_t node, uint32_t leader, uint32_t channel_mask);

/// Detaches the node from its leader.
bool heed_link_forest_unlink(heed_link_forest* forest, uint32_t node);

/// Detaches the node from its leader and its followers.
bool heed_link_forest_isolate(heed_link_forest* forest, uint32_t node);
