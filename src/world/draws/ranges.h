// Keeps the stores' heed_draw_ranges up to date for a list's tables.
#pragma once

#include "detail/list.h"
#include "world/storage/store.h"

typedef struct heed_table_limit {
    float min_size, max_distance, overrun_factor;
} heed_table_limit;

/// The tables that one cache of each store was computed from.
typedef struct heed_table_limits {
    heed_table_limit* items;
    /// Objects with any other table index have no limits.
    uint32_t count;
    /// The tables' hash, and the number of the last call that used them. Both are 0 while the cache is unused.
    uint64_t hash, last_call;
} heed_table_limits;

typedef struct heed_range_selector {
    heed_table_limits limits[HEED_MAX_RANGE_CACHES];
    uint64_t call_count;
    /// The index of the current call's cache.
    uint32_t current;
    /// Converts a `proxy_offset` to the units of a `size_range`, for the current call's camera.
    float offset_scale;
} heed_range_selector;

/// Selects a cache for the list's tables, and brings the ranges of every tree up to date in it.
heed_result heed_update_draw_ranges(heed_range_selector* selector, heed_draw_list* list,
                                    const heed_detail_camera* camera, heed_store stores[HEED_SHAPE_COUNT]);

static inline const heed_range_cache* heed_get_range_cache(const heed_range_selector* selector,
                                                           const heed_store* store) {
    return &store->draw_ranges.caches[selector->current];
}

/// Gathers the boxes, properties and ranges of the children of a tree's node.
HEED_INLINE void heed_get_node_children(const heed_range_selector* selector, const heed_store* store,
                                        uint32_t node_index, heed_node_children* children) {
    const heed_box_node* node = &store->forest.nodes[node_index];
    const heed_range_cache* cache = heed_get_range_cache(selector, store);
    const heed_draw_range* ranges = node->has_leaves ? cache->blocks : cache->nodes;
    *children = (heed_node_children){.boxes = &node->boxes,
                                     .properties = &store->forest.properties[node_index],
                                     .lanes = (uint32_t)heed_low_bits(node->count)};
    for (uint32_t lane = 0; lane < node->count; lane++) {
        heed_draw_range range = ranges[node->children[lane]];
        HEED_ASSERT(range.is_valid);
        children->size_ranges[lane] = range.size_range + range.proxy_offset * selector->offset_scale;
        children->max_distances[lane] = range.max_distance;
        children->unlimited_layers[lane] = range.unlimited_layers;
    }
}

/// Brings the limits of a block that is not a leaf up to date. Different blocks may be done concurrently.
const heed_block_limits* heed_update_block_limits(const heed_range_selector* selector, const heed_store* store,
                                                  uint32_t block);

void heed_range_selector_release(heed_tracked_allocator* allocator, heed_range_selector* selector);
