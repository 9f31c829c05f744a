#include "budget/sets.h"

/// Returns the first of `sibling` and those after it that follows its leader in `channel_mask`, or HEED_NONE.
static uint32_t find_channel_follower(const heed_link_forest* links, uint32_t channel_mask, uint32_t sibling) {
    while (sibling != HEED_NONE && !heed_link_forest_follows_in(links, sibling, channel_mask)) {
        sibling = links->nodes[sibling].next_sibling;
    }
    return sibling;
}

/// Lists the set in depth-first order. It uses no stack, since a chain may include every member.
static void set_table_build_set(heed_set_table* sets, const heed_link_forest* links, uint32_t channel_mask,
                                uint32_t root, heed_sparse_set* changed) {
    const heed_link_node* nodes = links->nodes;
    for (uint32_t node = root, next; node != HEED_NONE; node = next) {
        next = find_channel_follower(links, channel_mask, nodes[node].first_follower);
        for (uint32_t ancestor = node; next == HEED_NONE && ancestor != root; ancestor = nodes[ancestor].leader) {
            next = find_channel_follower(links, channel_mask, nodes[ancestor].next_sibling);
        }
        sets->nodes[node] = (heed_set_node){root, next};
        heed_sparse_add(changed, sets->extensions->items[node].member);
    }
}

void heed_set_table_rebuild(heed_set_table* sets, const heed_link_forest* links, uint32_t channel_mask,
                            heed_sparse_set* changed) {
    HEED_FOR_EACH(node, &links->relinked) {
        sets->nodes[node].root = HEED_NONE;
    }
    HEED_FOR_EACH(node, &links->relinked) {
        if (sets->nodes[node].root == HEED_NONE) {
            uint32_t root = node;
            while (heed_link_forest_follows_in(links, root, channel_mask)) {
                root = links->nodes[root].leader;
            }
            set_table_build_set(sets, links, channel_mask, root, changed);
        }
    }
}
