// heed_world_set_proxy, and the upkeep of the groups that it makes.
#include "world/proxies.h"

#include "geometry/dvec3.h"

static heed_object_ref locate_linked_slot(const heed_world* world, uint32_t slot) {
    return heed_world_locate(world, (heed_object_id){slot, 0});
}

static uint32_t* get_proxy_link(heed_object_ref object) {
    return &object.store->proxy_links[object.index];
}

/// Also invalidates what is cached about the object's block.
static void set_proxy_link(heed_object_ref object, uint32_t link) {
    *get_proxy_link(object) = link;
    heed_store_invalidate_levels(object.store, object.index / HEED_BLOCK, 0);
}

// ---- Groups ----

static heed_result reserve_proxy_group(heed_world* world) {
    heed_proxy_set* set = &world->proxies;
    HEED_TRY(heed_grow(&world->allocator, &set->siblings, world->slots.capacity, sizeof *set->siblings, 0));
    for (heed_shape shape = 0; shape < HEED_SHAPE_COUNT; shape++) {
        HEED_TRY(heed_store_enable_proxy_links(&world->stores[shape]));
    }
    if (set->count < set->capacity) {
        return HEED_OK;
    }
    uint32_t capacity = heed_next_capacity(set->capacity, set->count + 1);
    HEED_TRY(heed_grow(&world->allocator, &set->groups, capacity, sizeof *set->groups, 0));
    HEED_TRY(heed_bitset_reserve(&world->allocator, &set->stale_groups, capacity));
    for (set->first_free = set->capacity; set->capacity < capacity; set->capacity++) {
        set->groups[set->capacity].parent = set->capacity + 1;
    }
    return HEED_OK;
}

/// The object's own group, which is created if it has none. There must be capacity for that.
static uint32_t acquire_proxy_group(heed_proxy_set* set, heed_object_ref proxy) {
    uint32_t link = *get_proxy_link(proxy);
    if (heed_proxy_link_is_proxy(link)) {
        return heed_proxy_link_get_group(link);
    }
    uint32_t group = set->first_free;
    set->first_free = set->groups[group].parent;
    set->count++;
    set->last_serial = set->last_serial % UINT32_MAX + 1;
    set->groups[group] = (heed_proxy_group){.parent = heed_proxy_set_get_parent(set, link),
                                            .serial = set->last_serial,
                                            .proxy = proxy.store->ids[proxy.index].slot,
                                            .first_child = HEED_NONE};
    set_proxy_link(proxy, heed_make_proxy_link(group, true));
    return group;
}

/// If the group has no child, its proxy becomes an ordinary object. `index` may be HEED_NONE.
static void release_group_if_empty(heed_world* world, uint32_t index) {
    heed_proxy_set* set = &world->proxies;
    if (index == HEED_NONE || set->groups[index].first_child != HEED_NONE) {
        return;
    }
    heed_proxy_group* group = &set->groups[index];
    set_proxy_link(locate_linked_slot(world, group->proxy), heed_make_proxy_link(group->parent, false));
    heed_bitset_remove(&set->stale_groups, index);
    *group = (heed_proxy_group){.parent = set->first_free};
    set->first_free = index;
    set->count--;
}

// ---- Children ----

static void remove_from_siblings(heed_proxy_set* set, uint32_t group, uint32_t slot) {
    heed_proxy_siblings siblings = set->siblings[slot];
    if (siblings.previous != HEED_NONE) {
        set->siblings[siblings.previous].next = siblings.next;
    } else {
        set->groups[group].first_child = siblings.next;
    }
    if (siblings.next != HEED_NONE) {
        set->siblings[siblings.next].previous = siblings.previous;
    }
}

static void add_to_siblings(heed_proxy_set* set, uint32_t group, uint32_t slot) {
    uint32_t next = set->groups[group].first_child;
    set->siblings[slot] = (heed_proxy_siblings){HEED_NONE, next};
    if (next != HEED_NONE) {
        set->siblings[next].previous = slot;
    }
    set->groups[group].first_child = slot;
}

/// Makes the object a child in `parent`, or in no group if that is HEED_NONE.
static void set_parent_group(heed_world* world, heed_object_ref child, uint32_t parent) {
    heed_proxy_set* set = &world->proxies;
    uint32_t link = *get_proxy_link(child), slot = child.store->ids[child.index].slot;
    uint32_t old_parent = heed_proxy_set_get_parent(set, link);
    if (old_parent == parent) {
        return;
    }
    if (old_parent != HEED_NONE) {
        remove_from_siblings(set, old_parent, slot);
    }
    if (parent != HEED_NONE) {
        add_to_siblings(set, parent, slot);
    }
    if (heed_proxy_link_is_proxy(link)) {
        set->groups[heed_proxy_link_get_group(link)].parent = parent;
    } else {
        link = heed_make_proxy_link(parent, false);
    }
    set_proxy_link(child, link);
    release_group_if_empty(world, old_parent);
}

static void invalidate_children_ranges(const heed_world* world, const heed_proxy_group* group) {
    for (uint32_t slot = group->first_child; slot != HEED_NONE; slot = world->proxies.siblings[slot].next) {
        heed_object_ref child = locate_linked_slot(world, slot);
        heed_store_invalidate_draw_range(child.store, child.index / HEED_BLOCK);
    }
}

// ---- heed_world_set_proxy ----

/// Sets `is_listed` in the groups of the children that are proxies themselves. Returns whether there is any.
static bool set_children_listed(heed_world* world, const heed_object_id* children, uint32_t count, bool is_listed) {
    bool has_proxy = false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t link = *get_proxy_link(heed_world_locate(world, heed_object_at(children, i)));
        if (heed_proxy_link_is_proxy(link)) {
            world->proxies.groups[heed_proxy_link_get_group(link)].is_listed = is_listed;
            has_proxy = true;
        }
    }
    return has_proxy;
}

static bool would_make_proxy_cycle(heed_world* world, heed_object_id proxy, const heed_object_id* children,
                                   uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (heed_same_object(heed_object_at(children, i), proxy)) {
            return true;
        }
    }
    const heed_proxy_set* set = &world->proxies;
    if (set->count == 0 || !set_children_listed(world, children, count, true)) {
        return false;
    }
    uint32_t ancestor = heed_proxy_set_get_parent(set, *get_proxy_link(heed_world_locate(world, proxy)));
    while (ancestor != HEED_NONE && !set->groups[ancestor].is_listed) {
        ancestor = set->groups[ancestor].parent;
    }
    set_children_listed(world, children, count, false);
    return ancestor != HEED_NONE;
}

heed_result heed_world_set_proxy(heed_world* world, heed_object_id proxy, float switch_size,
                                 const heed_object_id* children, uint32_t count) {
    HEED_TRY(heed_world_check_ids(world, children, count));
    heed_proxy_set* set = &world->proxies;
    uint32_t group = HEED_NONE;
    if (!heed_same_object(proxy, (heed_object_id){0})) {
        HEED_TRY(heed_world_check_ids(world, &proxy, 1));
        HEED_REQUIRE(switch_size >= 0, HEED_ERROR_SWITCH_SIZE);
        HEED_REQUIRE(!would_make_proxy_cycle(world, proxy, children, count), HEED_ERROR_PROXY_CYCLE);
        HEED_TRY(reserve_proxy_group(world));
        group = acquire_proxy_group(set, heed_world_locate(world, proxy));
        if (set->groups[group].switch_size != switch_size) {
            set->groups[group].switch_size = switch_size;
            invalidate_children_ranges(world, &set->groups[group]);
        }
        heed_bitset_add(&set->stale_groups, group);
    }
    for (uint32_t i = 0; i < count && set->count > 0; i++) {
        set_parent_group(world, heed_world_locate(world, heed_object_at(children, i)), group);
    }
    release_group_if_empty(world, group);
    return HEED_OK;
}

// ---- Changes to objects ----

void heed_world_unlink_proxy(heed_world* world, heed_object_ref object) {
    const heed_proxy_set* set = &world->proxies;
    const uint32_t* link = get_proxy_link(object);
    uint32_t parent = heed_proxy_set_get_parent(set, *link);
    // The link changes when the last child leaves.
    while (heed_proxy_link_is_proxy(*link)) {
        uint32_t child = set->groups[heed_proxy_link_get_group(*link)].first_child;
        set_parent_group(world, locate_linked_slot(world, child), parent);
    }
    set_parent_group(world, object, HEED_NONE);
}

void heed_world_refresh_proxies(heed_world* world) {
    heed_bitset* stale_groups = &world->proxies.stale_groups;
    for (uint32_t i = heed_bitset_next(stale_groups, 0); i != HEED_NONE; i = heed_bitset_next(stale_groups, i + 1)) {
        heed_proxy_group* group = &world->proxies.groups[i];
        heed_object_ref proxy = locate_linked_slot(world, group->proxy);
        heed_sphere sphere = {heed_store_get_center(proxy.store, proxy.index),
                              heed_store_get_detail_radius(proxy.store, proxy.index)};
        uint16_t table = heed_store_get_table(proxy.store, proxy.index);
        bool is_resting = heed_store_is_leaf(proxy.store, proxy.index / HEED_BLOCK);
        bool has_changed = table != group->table || !heed_same_floats(&sphere, &group->sphere, sizeof sphere);
        if (is_resting != group->is_resting || (is_resting && has_changed)) {
            invalidate_children_ranges(world, group);
        }
        group->sphere = sphere;
        group->table = table;
        group->is_resting = is_resting;
        if (is_resting) {
            heed_bitset_remove(stale_groups, i);
        }
    }
}

void heed_world_mark_all_proxies_stale(heed_world* world) {
    heed_proxy_set* set = &world->proxies;
    for (uint32_t i = 0; i < set->capacity; i++) {
        if (set->groups[i].serial != 0) {
            heed_bitset_add(&set->stale_groups, i);
        }
    }
}
