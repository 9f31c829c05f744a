#include "interest/interest.h"

#include "world/ids.h"

static heed_result reserve_link_items(heed_interest* interest) {
    HEED_TRY(heed_objects_reserve_slots(interest));
    return heed_grow(&interest->allocator, &interest->links.items, interest->change_set.slot_capacity,
                     sizeof(heed_link), 0);
}

static void add_linked_slot(heed_links* links, uint32_t slot) {
    if (!heed_links_has(links, slot)) {
        heed_sparse_add(&links->linked, slot);
        links->items[slot] = (heed_link){.first = slot,
                                         .next = HEED_NONE,
                                         .root = slot,
                                         .parent = slot,
                                         .previous_first = slot,
                                         .previous_next = HEED_NONE};
    }
}

heed_result heed_interest_set_links(heed_interest* interest, const heed_object_id* ids, uint32_t count,
                                    heed_object_id other) {
    HEED_TRY(heed_interest_check_ids(interest, ids, count));
    HEED_REQUIRE(heed_same_object(other, (heed_object_id){0}) ||
                     heed_world_has_object(interest->change_set.world, other),
                 HEED_ERROR_NO_SUCH_OBJECT);
    HEED_TRY(reserve_link_items(interest));
    heed_links* links = &interest->links;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = heed_object_at(ids, i).slot;
        add_linked_slot(links, slot);
        links->is_stale |= !heed_same_object(links->items[slot].other, other);
        links->items[slot].other = other;
    }
    return HEED_OK;
}

void heed_links_remove_object(heed_links* links, uint32_t slot) {
    if (heed_links_has(links, slot)) {
        links->items[slot].was_removed = true;
        links->items[slot].other = (heed_object_id){0};
        links->is_stale = true;
    }
}

static uint32_t find_link_root(heed_link* items, uint32_t slot) {
    while (items[slot].root != slot) {
        slot = items[slot].root = items[items[slot].root].root;
    }
    return slot;
}

static void join_linked_slots(void* context, uint32_t follower, uint32_t leader) {
    heed_links* links = context;
    add_linked_slot(links, follower);
    add_linked_slot(links, leader);
    uint32_t a = find_link_root(links->items, follower), b = find_link_root(links->items, leader);
    links->items[heed_max(a, b)].root = heed_min(a, b);
    links->items[follower].parent = leader;
}

/// Appends a slot to its group, after those of its ancestors that are not listed yet.
static void list_with_ancestors(heed_link* items, uint32_t slot) {
    uint32_t first = HEED_NONE, root = find_link_root(items, slot);
    for (uint32_t ancestor = slot; !items[ancestor].is_listed; ancestor = items[ancestor].parent) {
        items[ancestor].is_listed = true;
        items[ancestor].next = first;
        first = ancestor;
    }
    // A root is its group's lowest slot, so it is the first for which this is called.
    uint32_t* link = slot == root ? &items[root].first : &items[items[root].last].next;
    *link = first;
    items[root].last = slot;
}

static void build_link_groups(heed_interest* interest) {
    heed_links* links = &interest->links;
    heed_link* items = links->items;
    HEED_FOR_EACH(slot, &links->linked) {
        heed_link* link = &items[slot];
        link->root = link->parent = slot;
        link->previous_first = link->first;
        link->previous_next = link->next;
        link->is_listed = link->has_group_changed = false;
    }
    if (interest->def.use_budget_leaders) {
        heed_change_set_visit_links(&interest->change_set, join_linked_slots, links);
    }
    HEED_FOR_EACH(slot, &links->linked) {
        if (heed_world_has_object(interest->change_set.world, items[slot].other)) {
            join_linked_slots(links, slot, items[slot].other.slot);
        }
    }
    HEED_FOR_EACH(slot, &links->linked) {
        if (!items[slot].is_listed) {
            list_with_ancestors(items, slot);
        }
    }
}

static void flag_changed_groups(heed_interest* interest) {
    heed_links* links = &interest->links;
    heed_link* items = links->items;
    HEED_FOR_EACH(slot, &links->linked) {
        heed_link *link = &items[slot], *root = &items[find_link_root(items, slot)];
        link->first = root->first;
        root->has_group_changed |=
            link->was_removed || link->first != link->previous_first || link->next != link->previous_next;
    }
    HEED_FOR_EACH(slot, &links->linked) {
        heed_link* link = &items[slot];
        uint32_t location = interest->objects.locations[slot];
        if (items[find_link_root(items, slot)].has_group_changed && location != HEED_NONE) {
            heed_blocks_add_status(&interest->blocks, location, HEED_STATUS_UNRESOLVED);
        }
        link->was_removed = false;
        heed_sparse_put(&links->linked, slot, link->first != slot || link->next != HEED_NONE);
    }
}

static void record_any_link(void* has_links, uint32_t follower, uint32_t leader) {
    (void)follower, (void)leader;
    *(bool*)has_links = true;
}

heed_result heed_links_update(heed_interest* interest) {
    heed_links* links = &interest->links;
    uint64_t revision = interest->def.use_budget_leaders ? heed_change_set_get_link_revision(&interest->change_set) : 0;
    if (!links->is_stale && links->revision == revision) {
        return HEED_OK;
    }
    bool has_links = links->items != NULL;
    if (!has_links && interest->def.use_budget_leaders) {
        heed_change_set_visit_links(&interest->change_set, record_any_link, &has_links);
    }
    if (has_links) {
        HEED_TRY(reserve_link_items(interest));
        build_link_groups(interest);
        flag_changed_groups(interest);
    }
    links->is_stale = false;
    links->revision = revision;
    return HEED_OK;
}
