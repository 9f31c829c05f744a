// Queries by shape. The kernels cull against the shape's box or planes, and what is left gets the exact test.
#include "simd/native.h"

#include "cull/kernels/wide_shapes.h"
#include "geometry/overlap.h"
#include "world/bounds.h"
#include "world/page.h"

enum {
    /// A small query is a chain of cache misses. Going down this many branches at once makes theirs overlap.
    QUERY_NODE_BATCH = 4
};

typedef struct query_region {
    /// Null unless it is a frustum, which is its planes.
    const heed_classifier* planes;
    /// Null unless it is a sphere.
    const heed_sphere* sphere;
    heed_box box;
} query_region;

/// The bounds must be valid, as a world's are.
HEED_INLINE rounded_box convert_valid_bounds(heed_shape shape, const void* bounds) {
    if (shape == HEED_SHAPE_SPHERE) {
        heed_vec3 center = ((const heed_sphere*)bounds)->center;
        return (rounded_box){
            {center.x, center.y, center.z}, {center.x, center.y, center.z}, ((const heed_sphere*)bounds)->radius};
    }
    const heed_box* box = bounds;
    return (rounded_box){{box->min.x, box->min.y, box->min.z}, {box->max.x, box->max.y, box->max.z}, 0};
}

/// Returns those of a block's `candidates` that pass the exact test against `region`.
HEED_INLINE uint64_t filter_by_exact_overlap(rounded_box region, heed_shape shape, const char* bounds,
                                             uint64_t candidates) {
    uint64_t matches = 0;
    while (candidates != 0) {
        uint32_t lane = heed_pop_lowest_bit(&candidates);
        rounded_box object = convert_valid_bounds(shape, bounds + lane * heed_shape_size(shape));
        matches |= (uint64_t)!rounded_boxes_are_disjoint(region, object) << lane;
    }
    return matches;
}

/// Finds the members of a block that touch a sphere or a box.
static uint64_t find_overlapping_members(const query_region* region, const heed_store* store, uint32_t block_index) {
    const heed_block* block = &store->blocks[block_index];
    // If movers are indexed, a leaf's own bounds need not cover its members.
    if (region->sphere == NULL && block->kind == HEED_BLOCK_LEAF && !store->def.indexes_movers &&
        heed_box_covers(region->box, block->summary.bounds)) {
        return block->live;
    }
    const char* bounds = heed_store_get_bounds(store, block_index * HEED_BLOCK);
    uint64_t candidates = store->def.kernels->overlap(store->shape, bounds, &region->box) & block->live;
    if (candidates == 0 || (region->sphere == NULL && store->shape == HEED_SHAPE_BOX)) {
        return candidates;
    }
    rounded_box exact = region->sphere != NULL ? convert_valid_bounds(HEED_SHAPE_SPHERE, region->sphere)
                                               : convert_valid_bounds(HEED_SHAPE_BOX, &region->box);
    return store->shape == HEED_SHAPE_SPHERE ? filter_by_exact_overlap(exact, HEED_SHAPE_SPHERE, bounds, candidates)
                                             : filter_by_exact_overlap(exact, HEED_SHAPE_BOX, bounds, candidates);
}

static uint64_t find_region_matches(const query_region* region, const heed_store* store, uint32_t block) {
    uint64_t live = store->blocks[block].live;
    if (region->planes != NULL) {
        heed_state states[HEED_BLOCK];
        heed_block_masks masks;
        heed_batch batch =
            heed_store_make_batch(store, &store->state_tables.items[HEED_COMBINED_STATE_TABLE], block, 1);
        batch.scales = NULL;
        batch.layers = NULL;
        batch.current = states;
        batch.masks = &masks;
        store->def.kernels->classify_blocks(region->planes, &batch);
        return masks.visible & live;
    }
    return find_overlapping_members(region, store, block);
}

/// The node's children that may hold a match.
static uint64_t find_intersecting_children(const query_region* region, const heed_store* store, uint32_t node_index) {
    static const heed_state no_states[HEED_FANOUT] = {0};
    const heed_box_node* node = &store->forest.nodes[node_index];
    uint64_t lanes = 0;
    if (region->planes != NULL) {
        heed_prover* prove = heed_get_prover(store->def.kernels->name);
        lanes = ~prove(region->planes, &node->boxes, &store->forest.properties[node_index], no_states, HEED_UNDECIDED)
                     .outside;
    } else {
        wide_box box = {wide3_splat(region->box.min), wide3_splat(region->box.max)};
        for (size_t lane = 0; lane < HEED_FANOUT; lane += LANES) {
            wide_box children = {wide3_read(node->boxes.sides[0], lane), wide3_read(node->boxes.sides[1], lane)};
            lanes |= wide_bits(wide_boxes_touch(children, box)) << lane;
        }
    }
    return lanes & heed_low_bits(node->count);
}

HEED_INLINE void prefetch_query_child(const heed_store* store, uint32_t child, bool is_leaf) {
    const char* memory =
        is_leaf ? heed_store_get_bounds(store, child * HEED_BLOCK) : (char*)&store->forest.nodes[child];
    size_t size = is_leaf ? HEED_BLOCK * heed_shape_size(store->shape) : sizeof(heed_box_node);
    for (size_t offset = 0; offset < size; offset += 64) {
        HEED_PREFETCH(memory + offset);
    }
    HEED_PREFETCH(is_leaf ? (const char*)&store->blocks[child] : memory);
}

/// Lists what is under the children, from `first_lane` on, of up to QUERY_NODE_BATCH nodes of one height. Returns false
/// if the page filled up.
static bool query_nodes(heed_pager* pager, const query_region* region, const heed_store* store,
                        const uint32_t* node_indices, uint32_t count, uint32_t first_lane) {
    uint32_t children[QUERY_NODE_BATCH * HEED_FANOUT], child_count = 0;
    bool are_leaves = store->forest.nodes[node_indices[0]].has_leaves;
    for (uint32_t i = 0; i < count; i++) {
        for (uint64_t lanes = find_intersecting_children(region, store, node_indices[i]) & ~heed_low_bits(first_lane);
             lanes != 0;) {
            children[child_count] = store->forest.nodes[node_indices[i]].children[heed_pop_lowest_bit(&lanes)];
            prefetch_query_child(store, children[child_count++], are_leaves);
        }
    }
    bool is_complete = true;
    if (are_leaves) {
        for (uint32_t i = 0; i < child_count && is_complete; i++) {
            is_complete = heed_pager_add(pager, store, children[i], find_region_matches(region, store, children[i]));
        }
    } else {
        for (uint32_t i = 0; i < child_count && is_complete; i += QUERY_NODE_BATCH) {
            is_complete =
                query_nodes(pager, region, store, children + i, heed_min(child_count - i, QUERY_NODE_BATCH), 0);
        }
    }
    return is_complete;
}

static bool query_tree(heed_pager* pager, const query_region* region, const heed_store* store, uint32_t root) {
    uint32_t leaf = pager->index / HEED_BLOCK;
    // A cursor from another kind of query can point anywhere.
    if (leaf >= store->block_capacity || !heed_store_is_leaf(store, leaf)) {
        return root == HEED_NONE || query_nodes(pager, region, store, &root, 1, 0);
    }
    // It goes on from the cursor's leaf, and then from after each of its ancestors.
    const heed_box_node* nodes = store->forest.nodes;
    for (uint32_t child = leaf, node = store->blocks[leaf].parent; node != HEED_NONE;
         child = node, node = nodes[node].parent) {
        uint32_t first_lane = heed_node_find_lane(&nodes[node], child) + !nodes[node].has_leaves;
        if (!query_nodes(pager, region, store, &node, 1, first_lane)) {
            return false;
        }
    }
    return true;
}

static bool query_dynamic_set(heed_pager* pager, const query_region* region, const heed_store* store) {
    uint32_t block = heed_bitset_next(&store->tested_blocks, pager->index != HEED_NONE ? pager->index / HEED_BLOCK : 0);
    while (block != HEED_NONE && heed_pager_add(pager, store, block, find_region_matches(region, store, block))) {
        block = heed_bitset_next(&store->tested_blocks, block + 1);
    }
    return block == HEED_NONE;
}

/// Makes a pass over each of each store's trees, and then over each one's dynamic set.
static heed_result run_region_query(const heed_world* world, const query_region* region, heed_page* page) {
    heed_pager pager;
    HEED_TRY(heed_pager_begin(&pager, world, page));
    for (; pager.pass < (HEED_TREE_COUNT + 1) * HEED_SHAPE_COUNT; heed_pager_next_pass(&pager)) {
        const heed_store* store = &world->stores[pager.pass % HEED_SHAPE_COUNT];
        uint32_t tree = pager.pass / HEED_SHAPE_COUNT;
        bool is_complete;
        if (tree < HEED_TREE_COUNT) {
            is_complete = query_tree(&pager, region, store, store->forest.roots[tree]);
        } else {
            is_complete = query_dynamic_set(&pager, region, store);
        }
        if (!is_complete) {
            break;
        }
    }
    heed_pager_end(&pager);
    return HEED_OK;
}

heed_result heed_world_query_sphere(const heed_world* world, heed_sphere sphere, heed_page* page) {
    HEED_TRY(heed_check_bounds(HEED_SHAPE_SPHERE, &sphere));
    return run_region_query(
        world, &(query_region){.sphere = &sphere, .box = heed_compute_bounding_box(HEED_SHAPE_SPHERE, &sphere)}, page);
}

heed_result heed_world_query_box(const heed_world* world, heed_box box, heed_page* page) {
    HEED_TRY(heed_check_bounds(HEED_SHAPE_BOX, &box));
    return run_region_query(world, &(query_region){.box = box}, page);
}

heed_result heed_world_query_frustum(const heed_world* world, const heed_frustum* frustum, heed_page* page) {
    static const heed_band_table no_bands = {0};
    HEED_REQUIRE(frustum != NULL, HEED_ERROR_NULL_POINTER);
    heed_view view = heed_default_view();
    memcpy(view.planes, frustum->planes, sizeof frustum->planes);
    view.plane_count = 6;
    heed_classifier planes;
    HEED_TRY(heed_make_classifier(&view, &no_bands, &planes));
    return run_region_query(world, &(query_region){.planes = &planes}, page);
}
