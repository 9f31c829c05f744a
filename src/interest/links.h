// Joins the interest's own links and the budgets' into groups of objects that enter and leave sets together.
#pragma once

#include "base/sparse_set.h"
#include "heed/interest.h"

typedef struct heed_link {
    /// As given to heed_interest_set_links, and perhaps stale.
    heed_object_id other;
    /// As of the last update: the first slot of its group, and the next one or HEED_NONE. An object comes after the one
    /// that it is linked to.
    uint32_t first, next;
    /// The slot's object has been removed since then, so its group has changed even if the slot has been reused.
    bool was_removed;

    // These are used while the groups are built.
    bool is_listed, has_group_changed;
    /// `root` is the union-find forest, and `parent` the slot that this one follows. Only a root has a valid `last`.
    uint32_t root, parent, last, previous_first, previous_next;
} heed_link;

typedef struct heed_links {
    /// By slot. Null until there is a link, and valid only for the slots in `linked`.
    heed_link* items;
    heed_sparse_set linked;
    bool is_stale;
    /// The revision of the budgets' links that the groups include.
    uint64_t revision;
} heed_links;

static inline bool heed_links_has(const heed_links* links, uint32_t slot) {
    return heed_sparse_has(&links->linked, slot);
}

/// An object without links is a group of its own.
static inline uint32_t heed_links_get_first(const heed_links* links, uint32_t slot) {
    return heed_links_has(links, slot) ? links->items[slot].first : slot;
}

static inline uint32_t heed_links_get_next(const heed_links* links, uint32_t slot) {
    return heed_links_has(links, slot) ? links->items[slot].next : HEED_NONE;
}

void heed_links_remove_object(heed_links* links, uint32_t slot);

/// Rebuilds the groups if any link has changed, and flags the objects of those that differ as unresolved. Every object
/// must be in a block.
heed_result heed_links_update(heed_interest* interest);
