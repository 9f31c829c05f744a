// What a store caches about how far away its objects are drawn, so that a traversal can skip those that are too small.
// An entry is recomputed when it is next needed. There is a cache for each set of tables in recent use, and none until
// heed_world_cull_to_draws first runs.
#pragma once

#include "base/bitset.h"
#include "detail/kernel.h"

enum {
    HEED_MAX_RANGE_CACHES = 4
};

/// Bounds on all the objects in a leaf or below a node, as in heed_node_children.
typedef struct heed_draw_range {
    float size_range, max_distance;
    /// A length to add to the distance that `size_range` gives. A child's range is measured from its proxy's centre,
    /// which may be this far from the child.
    float proxy_offset;
    uint32_t unlimited_layers;
    /// If a leaf or node is not valid, neither is its parent.
    bool is_valid;
} heed_draw_range;

typedef struct heed_range_cache {
    /// By block. A block's `is_valid` also covers its limits, which are all that a block outside the trees uses.
    heed_block_limits* limits;
    heed_draw_range* blocks;
    heed_draw_range* nodes;
    /// Entries from these on are not valid.
    uint32_t block_count, node_count;
} heed_range_cache;

typedef struct heed_draw_ranges {
    /// Caches from this on are empty.
    uint32_t count;
    heed_range_cache caches[HEED_MAX_RANGE_CACHES];
} heed_draw_ranges;

static inline void heed_range_cache_invalidate_node(const heed_range_cache* cache, const heed_box_node* nodes,
                                                    uint32_t node) {
    for (; node < cache->node_count && cache->nodes[node].is_valid; node = nodes[node].parent) {
        cache->nodes[node].is_valid = false;
    }
}

static inline void heed_range_cache_invalidate_all(heed_range_cache* cache) {
    cache->block_count = cache->node_count = 0;
}

/// `parent` is HEED_NONE unless the block is a leaf.
static inline void heed_draw_ranges_invalidate_block(const heed_draw_ranges* ranges, const heed_box_node* nodes,
                                                     uint32_t block, uint32_t parent) {
    for (const heed_range_cache* cache = ranges->caches; cache < ranges->caches + ranges->count; cache++) {
        if (block < cache->block_count && cache->blocks[block].is_valid) {
            cache->blocks[block].is_valid = false;
            heed_range_cache_invalidate_node(cache, nodes, parent);
        }
    }
}

static inline void heed_draw_ranges_invalidate_node(const heed_draw_ranges* ranges, const heed_box_node* nodes,
                                                    uint32_t node) {
    for (uint32_t i = 0; i < ranges->count; i++) {
        heed_range_cache_invalidate_node(&ranges->caches[i], nodes, node);
    }
}

static inline void heed_draw_ranges_invalidate_all(heed_draw_ranges* ranges) {
    for (uint32_t i = 0; i < ranges->count; i++) {
        heed_range_cache_invalidate_all(&ranges->caches[i]);
    }
}

static inline void heed_draw_ranges_release(heed_tracked_allocator* allocator, heed_draw_ranges* ranges) {
    for (uint32_t i = 0; i < ranges->count; i++) {
        heed_release(allocator, ranges->caches[i].limits);
        heed_release(allocator, ranges->caches[i].blocks);
        heed_release(allocator, ranges->caches[i].nodes);
    }
}
