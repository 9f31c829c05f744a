#include "world/draws/ranges.h"

#include "geometry/dvec3.h"
#include "world/draws/output.h"
#include "world/storage/object_ref.h"

#include <string.h>

/// The camera factor that decides which of an object's two limits its leaf records. Any choice is correct, and this is
/// about that of a 60 degree lens.
#define TYPICAL_CAMERA_FACTOR 2

/// The range of no objects. Every point is beyond it.
#define EMPTY_DRAW_RANGE ((heed_draw_range){-INFINITY, -INFINITY, 0, 0, true})

// ---- Selecting a cache ----

static heed_table_limit make_table_limit(const heed_level_table* table) {
    // The slack outweighs the rounding of the level kernel's own product with the hysteresis factor.
    float min_size = heed_level_table_get_min_size(table) / table->overrun_factor * (1 - HEED_SLACK);
    float max_distance = table->max_distance * (table->fade_duration_ns > 0 ? HEED_FADE_OVERRUN : 1);
    return (heed_table_limit){min_size >= FLT_MIN ? min_size : 0, max_distance, table->overrun_factor};
}

/// Whether `tables` only adds tables to those of `limits`, as streaming does. The cached ranges then still hold.
static bool are_limits_a_prefix(const heed_table_limits* limits, const heed_table_set* tables) {
    bool is_prefix = limits->count > 0 && limits->count <= tables->count;
    for (uint32_t i = 0; i < limits->count && is_prefix; i++) {
        heed_table_limit limit = make_table_limit(&tables->items[i]);
        is_prefix = heed_same_floats(&limit, &limits->items[i], sizeof limit);
    }
    return is_prefix;
}

/// The cache that has these tables, or else the one that the list used last, or else the least recently used.
static uint32_t find_range_cache(const heed_range_selector* selector, const heed_draw_list* list) {
    uint32_t own = HEED_NONE, oldest = 0;
    for (uint32_t i = 0; i < HEED_MAX_RANGE_CACHES; i++) {
        const heed_table_limits* limits = &selector->limits[i];
        if (limits->last_call > 0 && limits->hash == list->tables.hash) {
            return i;
        }
        own = limits->last_call > 0 && limits->hash == list->last_culled_hash ? i : own;
        oldest = limits->last_call < selector->limits[oldest].last_call ? i : oldest;
    }
    return own != HEED_NONE ? own : oldest;
}

static heed_result select_range_cache(heed_range_selector* selector, heed_draw_list* list,
                                      heed_store stores[HEED_SHAPE_COUNT]) {
    const heed_table_set* tables = &list->tables;
    uint32_t index = selector->current = find_range_cache(selector, list);
    heed_table_limits* limits = &selector->limits[index];
    if (limits->last_call == 0 || limits->hash != tables->hash) {
        HEED_TRY(heed_grow(stores->def.allocator, &limits->items, tables->count, sizeof *limits->items, 0));
        if (!are_limits_a_prefix(limits, tables)) {
            for (heed_shape shape = 0; shape < HEED_SHAPE_COUNT; shape++) {
                heed_range_cache_invalidate_all(&stores[shape].draw_ranges.caches[index]);
            }
        }
        for (uint32_t i = 0; i < tables->count; i++) {
            limits->items[i] = make_table_limit(&tables->items[i]);
        }
        limits->count = tables->count;
    }
    limits->hash = list->last_culled_hash = tables->hash;
    limits->last_call = ++selector->call_count;
    return HEED_OK;
}

void heed_range_selector_release(heed_tracked_allocator* allocator, heed_range_selector* selector) {
    for (uint32_t i = 0; i < HEED_MAX_RANGE_CACHES; i++) {
        heed_release(allocator, selector->limits[i].items);
    }
}

// ---- Computing ranges ----

const heed_block_limits* heed_update_block_limits(const heed_range_selector* selector, const heed_store* store,
                                                  uint32_t block) {
    const heed_table_limits* limits = &selector->limits[selector->current];
    const heed_range_cache* cache = heed_get_range_cache(selector, store);
    heed_block_limits* result = &cache->limits[block];
    if (cache->blocks[block].is_valid) {
        return result;
    }
    uint16_t scratch[HEED_BLOCK];
    const uint16_t* tables = heed_store_get_block_tables(store, block, scratch);
    for (size_t lane = 0; lane < HEED_BLOCK; lane++) {
        heed_table_limit limit = {0, INFINITY, 1};
        if (tables[lane] < limits->count) {
            limit = limits->items[tables[lane]];
        }
        result->min_sizes[lane] = limit.min_size;
        result->max_distances[lane] = limit.max_distance;
    }
    cache->blocks[block].is_valid = true;
    return result;
}

/// The range within which the object's proxy lets it be drawn. Its `size_range` is infinite if there is no such bound.
static heed_draw_range compute_proxy_range(const heed_table_limits* limits, const heed_store* store, uint32_t index) {
    heed_draw_range range = {.size_range = INFINITY};
    uint32_t parent = heed_proxy_set_get_parent(store->def.proxies, store->proxy_links[index]);
    if (parent == HEED_NONE) {
        return range;
    }
    const heed_proxy_group* group = &store->def.proxies->groups[parent];
    // A table that has yet to be added will not invalidate the ranges.
    if (group->is_resting && (group->table < limits->count || group->table == HEED_NO_TABLE)) {
        double overrun_factor = group->table < limits->count ? limits->items[group->table].overrun_factor : 1;
        double offset =
            heed_object_ref_compute_distance((heed_object_ref){(heed_store*)store, index}, group->sphere.center);
        range.size_range = heed_round_up((group->sphere.radius + FLT_MIN) * overrun_factor / group->switch_size);
        range.proxy_offset = heed_round_up(offset);
    }
    return range;
}

static heed_draw_range update_leaf_range(const heed_range_selector* selector, const heed_store* store, uint32_t leaf) {
    heed_draw_range* range = &heed_get_range_cache(selector, store)->blocks[leaf];
    if (range->is_valid) {
        return *range;
    }
    const heed_block_limits* block_limits = heed_update_block_limits(selector, store, leaf);
    heed_draw_range result = EMPTY_DRAW_RANGE;
    for (uint64_t live = store->blocks[leaf].live; live != 0;) {
        uint32_t lane = heed_pop_lowest_bit(&live), index = leaf * HEED_BLOCK + lane;
        // The added radius makes the range infinite for a point that is drawn at any size.
        float size_range = (heed_store_get_detail_radius(store, index) + FLT_MIN) / block_limits->min_sizes[lane];
        float max_distance = block_limits->max_distances[lane];
        if (store->proxy_links != NULL) {
            heed_draw_range proxy = compute_proxy_range(&selector->limits[selector->current], store, index);
            if (proxy.size_range * TYPICAL_CAMERA_FACTOR + proxy.proxy_offset <
                heed_min_float(max_distance, size_range * TYPICAL_CAMERA_FACTOR)) {
                size_range = proxy.size_range;
                result.proxy_offset = heed_max_float(result.proxy_offset, proxy.proxy_offset);
            }
        }
        // Each object counts towards one bound only, or its looser limit would cancel the other objects' tighter ones.
        if (max_distance < size_range * TYPICAL_CAMERA_FACTOR) {
            result.max_distance = heed_max_float(result.max_distance, max_distance);
        } else if (size_range < INFINITY) {
            result.size_range = heed_max_float(result.size_range, size_range);
        } else {
            result.unlimited_layers |= store->layers[index];
        }
    }
    store->blocks[leaf].has_cached_results = true;
    return *range = result;
}

static heed_draw_range update_node_range(const heed_range_selector* selector, const heed_store* store, uint32_t index) {
    heed_draw_range* range = &heed_get_range_cache(selector, store)->nodes[index];
    if (range->is_valid) {
        return *range;
    }
    const heed_box_node* node = &store->forest.nodes[index];
    *range = EMPTY_DRAW_RANGE;
    for (uint32_t lane = 0; lane < node->count; lane++) {
        heed_draw_range child = node->has_leaves ? update_leaf_range(selector, store, node->children[lane])
                                                 : update_node_range(selector, store, node->children[lane]);
        range->size_range = heed_max_float(range->size_range, child.size_range);
        range->max_distance = heed_max_float(range->max_distance, child.max_distance);
        range->proxy_offset = heed_max_float(range->proxy_offset, child.proxy_offset);
        range->unlimited_layers |= child.unlimited_layers;
    }
    return *range;
}

/// Gives every block and node an entry. The new ones are not valid.
static heed_result extend_range_cache(heed_store* store, uint32_t index) {
    heed_range_cache* cache = &store->draw_ranges.caches[index];
    store->draw_ranges.count = heed_max(store->draw_ranges.count, index + 1);
    uint32_t block_count = store->block_capacity, node_count = heed_forest_compute_node_capacity(block_count);
    if (cache->block_count == block_count) {
        return HEED_OK;
    }
    HEED_TRY(heed_grow(store->def.allocator, &cache->limits, block_count, sizeof *cache->limits, 0));
    HEED_TRY(heed_grow(store->def.allocator, &cache->blocks, block_count, sizeof *cache->blocks, 0));
    HEED_TRY(heed_grow(store->def.allocator, &cache->nodes, node_count, sizeof *cache->nodes, 0));
    memset(cache->blocks + cache->block_count, 0, (block_count - cache->block_count) * sizeof *cache->blocks);
    memset(cache->nodes + cache->node_count, 0, (node_count - cache->node_count) * sizeof *cache->nodes);
    cache->block_count = block_count;
    cache->node_count = node_count;
    return HEED_OK;
}

heed_result heed_update_draw_ranges(heed_range_selector* selector, heed_draw_list* list,
                                    const heed_detail_camera* camera, heed_store stores[HEED_SHAPE_COUNT]) {
    HEED_TRY(select_range_cache(selector, list, stores));
    // No size depends on distance under an orthographic camera.
    selector->offset_scale = camera->is_orthographic ? 0 : 1 / camera->factor;
    for (heed_store* store = stores; store < stores + HEED_SHAPE_COUNT; store++) {
        HEED_TRY(extend_range_cache(store, selector->current));
        for (uint32_t tree = 0; tree < HEED_TREE_COUNT; tree++) {
            if (store->forest.roots[tree] != HEED_NONE) {
                update_node_range(selector, store, store->forest.roots[tree]);
            }
        }
    }
    return HEED_OK;
}
