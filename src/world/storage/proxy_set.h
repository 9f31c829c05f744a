// Which objects stand in for which. A group is a proxy together with its children, and lasts while it has a child.
//
// Each object has a link, in its store's `proxy_links`. A proxy's link names its own group, whose `parent` is the group
// that the proxy is a child in. Any other object's link names the group that it is a child in, or is HEED_NONE.
#pragma once

#include "base/bitset.h"
#include "heed/geometry.h"

static inline uint32_t heed_make_proxy_link(uint32_t group, bool is_proxy) {
    return group != HEED_NONE ? group * 2 + is_proxy : HEED_NONE;
}

/// The link must not be HEED_NONE.
static inline uint32_t heed_proxy_link_get_group(uint32_t link) {
    return link / 2;
}

static inline bool heed_proxy_link_is_proxy(uint32_t link) {
    return link % 2 == 1 && link != HEED_NONE;
}

typedef struct heed_proxy_group {
    /// The proxy's size on screen is that of this sphere. With `table` and `is_resting`, it is as of the last
    /// heed_world_refresh_proxies.
    heed_sphere sphere;
    float switch_size;
    /// A group, or HEED_NONE. In a free group, it is the next free one.
    uint32_t parent;
    /// Tells the group from earlier ones that had its index. It is 0 in a free group.
    uint32_t serial;
    uint16_t table;
    /// Whether the proxy is in a tree. Only then do its children's draw ranges depend on it.
    bool is_resting;
    /// Set only during a call, to detect a cycle.
    bool is_listed;
    /// Slots.
    uint32_t proxy, first_child;
} heed_proxy_group;

/// The slots of a child's neighbours in its group's list, or HEED_NONE.
typedef struct heed_proxy_siblings {
    uint32_t previous, next;
} heed_proxy_siblings;

typedef struct heed_proxy_set {
    heed_proxy_group* groups;
    uint32_t count, capacity;
    /// Valid while `count` is less than `capacity`.
    uint32_t first_free;
    uint32_t last_serial;
    /// By slot.
    heed_proxy_siblings* siblings;
    /// The groups whose proxy may have changed since the last refresh, which includes every proxy outside the trees.
    heed_bitset stale_groups;
} heed_proxy_set;

static inline void heed_proxy_set_release(heed_tracked_allocator* allocator, heed_proxy_set* set) {
    heed_release(allocator, set->groups);
    heed_release(allocator, set->siblings);
    heed_release(allocator, set->stale_groups.words);
}

/// The group that an object with this link is a child in, or HEED_NONE.
static inline uint32_t heed_proxy_set_get_parent(const heed_proxy_set* set, uint32_t link) {
    if (link == HEED_NONE) {
        return HEED_NONE;
    }
    uint32_t group = heed_proxy_link_get_group(link);
    return heed_proxy_link_is_proxy(link) ? set->groups[group].parent : group;
}
