#include "budget/links.h"

heed_result heed_link_forest_reserve(heed_link_forest* forest, heed_tracked_allocator* allocator, uint32_t capacity) {
    HEED_TRY(heed_grow(allocator, &forest->nodes, capacity, sizeof *forest->nodes, 0));
    return heed_sparse_reserve(allocator, &forest->relinked, capacity);
}

void heed_link_forest_release(heed_link_forest* forest, heed_tracked_allocator* allocator) {
    heed_release(allocator, forest->nodes);
    heed_sparse_release(allocator, &forest->relinked);
}

bool heed_link_forest_unlink(heed_link_forest* forest, uint32_t node) {
    heed_link_node* nodes = forest->nodes;
    heed_link_node* follower = &nodes[node];
    if (follower->leader == HEED_NONE) {
        return false;
    }
    if (follower->previous_sibling != HEED_NONE) {
        nodes[follower->previous_sibling].next_sibling = follower->next_sibling;
    } else {
        nodes[follower->leader].first_follower = follower->next_sibling;
    }
    if (follower->next_sibling != HEED_NONE) {
        nodes[follower->next_sibling].previous_sibling = follower->previous_sibling;
    }
    heed_sparse_add(&forest->relinked, follower->leader);
    heed_sparse_add(&forest->relinked, node);
    follower->leader = follower->next_sibling = follower->previous_sibling = HEED_NONE;
    follower->channel_mask = 0;
    return true;
}

bool heed_link_forest_link(heed_link_forest* forest, uint32_t node, uint32_t leader, uint32_t channel_mask) {
    heed_link_node* nodes = forest->nodes;
    heed_link_node* follower = &nodes[node];
    if (follower->leader == leader && follower->channel_mask == channel_mask) {
        return false;
    }
    heed_link_forest_unlink(forest, node);
    follower->leader = leader;
    follower->channel_mask = channel_mask;
    follower->next_sibling = nodes[leader].first_follower;
    if (follower->next_sibling != HEED_NONE) {
        nodes[follower->next_sibling].previous_sibling = node;
    }
    nodes[leader].first_follower = node;
    heed_sparse_add(&forest->relinked, node);
    return true;
}

bool heed_link_forest_isolate(heed_link_forest* forest, uint32_t node) {
    bool was_linked = heed_link_forest_is_linked(forest, node);
    heed_link_forest_unlink(forest, node);
    while (forest->nodes[node].first_follower != HEED_NONE) {
        heed_link_forest_unlink(forest, forest->nodes[node].first_follower);
    }
    return was_linked;
}
