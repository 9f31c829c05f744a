// The sets of one channel, as of the last update. A leader and its followers form a set, which is identified by its
// root: the member that has no leader in that channel. A member without an extension is a set of one.
#pragma once

#include "budget/extension_pool.h"
#include "budget/links.h"

/// A set is a list of extensions that starts at its root, with each leader before its followers.
typedef struct heed_set_node {
    uint32_t root, next;
} heed_set_node;

typedef struct heed_set_table {
    const heed_extension_pool* extensions;
    /// By extension.
    heed_set_node* nodes;
} heed_set_table;

static inline void heed_set_table_init_node(heed_set_table* sets, uint32_t extension) {
    sets->nodes[extension] = (heed_set_node){.root = extension, .next = HEED_NONE};
}

/// Returns the root of the member's set.
static inline uint32_t heed_set_table_get_root(const heed_set_table* sets, uint32_t member) {
    uint32_t extension = heed_extension_pool_find(sets->extensions, member);
    return extension != HEED_NONE ? sets->extensions->items[sets->nodes[extension].root].member : member;
}

/// Returns the member after `member` in its set, or HEED_NONE.
static inline uint32_t heed_set_table_get_next(const heed_set_table* sets, uint32_t member) {
    uint32_t extension = heed_extension_pool_find(sets->extensions, member);
    if (extension == HEED_NONE || sets->nodes[extension].next == HEED_NONE) {
        return HEED_NONE;
    }
    return sets->extensions->items[sets->nodes[extension].next].member;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `member` is declared here
#define HEED_FOR_SET(sets, member, root)                                                                               \
    for (uint32_t member = (root); member != HEED_NONE; member = heed_set_table_get_next(sets, member))
// NOLINTEND(bugprone-macro-parentheses)

/// Rebuilds the sets of `links->relinked` from the links in `channel_mask`, and adds their members to `changed`.
void heed_set_table_rebuild(heed_set_table* sets, const heed_link_forest* links, uint32_t channel_mask,
                            heed_sparse_set* changed);
