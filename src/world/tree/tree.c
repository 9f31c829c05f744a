#include "world/tree/tree.h"

#include "bvh/edit.h"
#include "bvh/partition.h"

#include <string.h>

// ---- One node ----

static heed_summary get_lane_summary(const heed_forest* forest, uint32_t node, uint32_t lane) {
    const heed_properties8* lanes = &forest->properties[node];
    return (heed_summary){heed_boxes8_get(&forest->nodes[node].boxes, lane),
                          {lanes->min_scale[lane], lanes->max_scale[lane], lanes->any_layers[lane],
                           lanes->all_layers[lane], lanes->overrides[lane]}};
}

static void set_lane_summary(heed_forest* forest, uint32_t node, uint32_t lane, const heed_summary* summary) {
    heed_properties8* lanes = &forest->properties[node];
    heed_boxes8_set(&forest->nodes[node].boxes, lane, summary->bounds);
    lanes->min_scale[lane] = summary->properties.min_scale;
    lanes->max_scale[lane] = summary->properties.max_scale;
    lanes->any_layers[lane] = summary->properties.any_layers;
    lanes->all_layers[lane] = summary->properties.all_layers;
    lanes->overrides[lane] = (uint8_t)summary->properties.overrides;
}

static heed_summary summarize_node(const heed_forest* forest, uint32_t node) {
    heed_summary summary = HEED_NO_SUMMARY;
    for (uint32_t lane = 0; lane < forest->nodes[node].count; lane++) {
        heed_summary child = get_lane_summary(forest, node, lane);
        summary = heed_summary_union(&summary, &child);
    }
    return summary;
}

/// If movers are indexed, a leaf's bounds have a margin, so that objects near its edge do not leave it in every frame.
static heed_box add_leaf_margin(const heed_store* store, heed_box box) {
    float margin = store->def.indexes_movers ? heed_box_longest_side(box) / 32 : 0;
    if (!(margin > 0 && margin < INFINITY)) {
        return box;
    }
    return (heed_box){{box.min.x - margin, box.min.y - margin, box.min.z - margin},
                      {box.max.x + margin, box.max.y + margin, box.max.z + margin}};
}

/// Also stores the result in the block.
static heed_summary summarize_leaf(heed_store* store, uint32_t leaf) {
    heed_block* block = &store->blocks[leaf];
    heed_box bounds = HEED_NO_BOX;
    for (uint64_t live = block->live; live != 0;) {
        bounds = heed_box_union(bounds, heed_store_get_box(store, leaf * HEED_BLOCK + heed_pop_lowest_bit(&live)));
    }
    // Properties that all members share cannot get tighter, and reading three more columns would double the time.
    heed_properties properties = block->summary.properties;
    if (properties.min_scale != properties.max_scale || properties.any_layers != properties.all_layers ||
        properties.overrides != 0) {
        properties = HEED_NO_PROPERTIES;
        for (uint64_t live = block->live; live != 0;) {
            properties = heed_properties_union(
                properties, heed_store_get_properties(store, leaf * HEED_BLOCK + heed_pop_lowest_bit(&live)));
        }
    }
    block->removal_count = 0;
    // Margins are kept within the old bounds, or each refit would add one to the last.
    heed_box old = block->summary.bounds, loose = add_leaf_margin(store, bounds);
    if (old.min.x <= old.max.x) {
        heed_box kept = {{heed_max_float(loose.min.x, old.min.x), heed_max_float(loose.min.y, old.min.y),
                          heed_max_float(loose.min.z, old.min.z)},
                         {heed_min_float(loose.max.x, old.max.x), heed_min_float(loose.max.y, old.max.y),
                          heed_min_float(loose.max.z, old.max.z)}};
        loose = heed_box_union(bounds, kept);
    }
    return block->summary = (heed_summary){loose, properties};
}

static heed_summary summarize_child(heed_store* store, uint32_t node, uint32_t child) {
    return store->forest.nodes[node].has_leaves ? summarize_leaf(store, child) : summarize_node(&store->forest, child);
}

uint32_t heed_tree_allocate_node(heed_store* store, bool has_leaves) {
    heed_forest* forest = &store->forest;
    HEED_ASSERT(forest->free_nodes.count > 0);
    uint32_t node_index = heed_bitset_first(&forest->free_nodes);
    heed_bitset_remove(&forest->free_nodes, node_index);
    forest->nodes[node_index] = (heed_box_node){.parent = HEED_NONE, .has_leaves = has_leaves};
    heed_draw_ranges_invalidate_node(&store->draw_ranges, forest->nodes, node_index);
    for (uint32_t i = 0; i < store->state_tables.count; i++) {
        store->state_tables.items[i].node_states[node_index] = HEED_STATE_MIXED;
    }
    return node_index;
}

void heed_tree_attach(heed_store* store, uint32_t node_index, uint32_t child) {
    heed_forest* forest = &store->forest;
    heed_box_node* node = &forest->nodes[node_index];
    heed_summary summary = summarize_child(store, node_index, child);
    heed_node_append(node, child, summary.bounds);
    set_lane_summary(forest, node_index, node->count - 1, &summary);
    if (node->has_leaves) {
        store->blocks[child].parent = node_index;
    } else {
        forest->nodes[child].parent = node_index;
    }
}

// ---- Propagating changes to ancestors ----

void heed_tree_invalidate_node_states(const heed_store* store, const heed_state_table* state_table, uint32_t node) {
    while (node != HEED_NONE && state_table->node_states[node] != HEED_STATE_MIXED) {
        state_table->node_states[node] = HEED_STATE_MIXED;
        node = store->forest.nodes[node].parent;
    }
}

void heed_tree_invalidate_shared_states(heed_store* store, uint32_t node) {
    heed_draw_ranges_invalidate_node(&store->draw_ranges, store->forest.nodes, node);
    for (uint32_t i = 0; i < store->state_tables.count; i++) {
        heed_tree_invalidate_node_states(store, &store->state_tables.items[i], node);
    }
}

/// Makes the summaries in a leaf's ancestors cover `added` too.
static void widen_leaf_ancestors(heed_store* store, uint32_t leaf, heed_summary added) {
    heed_forest* forest = &store->forest;
    for (uint32_t child = leaf, node = store->blocks[leaf].parent; node != HEED_NONE;
         child = node, node = forest->nodes[node].parent) {
        uint32_t lane = heed_node_find_lane(&forest->nodes[node], child);
        heed_summary summary = get_lane_summary(forest, node, lane);
        if (heed_summary_covers(&summary, &added)) {
            return;
        }
        summary = heed_summary_union(&summary, &added);
        set_lane_summary(forest, node, lane, &summary);
    }
}

static void widen_leaf(heed_store* store, uint32_t leaf, heed_summary added) {
    store->blocks[leaf].summary = heed_summary_union(&store->blocks[leaf].summary, &added);
    widen_leaf_ancestors(store, leaf, added);
}

// ---- The callbacks of bvh/edit.h, whose owner is the store ----

static uint32_t allocate_forest_node(void* owner, bool has_leaves) {
    return heed_tree_allocate_node(owner, has_leaves);
}

static void free_forest_node(void* owner, uint32_t node) {
    heed_store* store = owner;
    heed_bitset_add(&store->forest.free_nodes, node);
}

static void attach_forest_child(void* owner, uint32_t node, heed_bvh_entry entry) {
    heed_tree_attach(owner, node, entry.child);
}

static bool refit_forest_lane(void* owner, uint32_t node, uint32_t lane) {
    heed_store* store = owner;
    heed_summary summary = summarize_child(store, node, store->forest.nodes[node].children[lane]);
    heed_summary old = get_lane_summary(&store->forest, node, lane);
    set_lane_summary(&store->forest, node, lane, &summary);
    return !heed_summary_covers(&summary, &old) || !heed_summary_covers(&old, &summary);
}

static void copy_forest_lane(void* owner, uint32_t node, uint32_t lane, uint32_t source_lane) {
    heed_store* store = owner;
    heed_summary summary = get_lane_summary(&store->forest, node, source_lane);
    set_lane_summary(&store->forest, node, lane, &summary);
}

/// A median split. The entries are always nodes, since pack.c splits a node of leaves by repacking their objects.
static void partition_forest_entries(void* owner, heed_bvh_entry entries[HEED_BVH_SPLIT_COUNT]) {
    const heed_store* store = owner;
    heed_bvh_entry unordered[HEED_BVH_SPLIT_COUNT];
    heed_item items[HEED_BVH_SPLIT_COUNT];
    for (uint32_t i = 0; i < HEED_BVH_SPLIT_COUNT; i++) {
        unordered[i] = entries[i];
        // The centre is not finite if the bounds have overflowed, or if all the leaves have just been emptied.
        heed_vec3 center = heed_box_center(heed_node_compute_bounds(&store->forest.nodes[entries[i].child]));
        items[i] = heed_make_item(isfinite(center.x + center.y + center.z) ? center : (heed_vec3){0}, i);
    }
    heed_partition(items, HEED_BVH_SPLIT_COUNT, 2, 1);
    for (uint32_t i = 0; i < HEED_BVH_SPLIT_COUNT; i++) {
        entries[i] = unordered[items[i].value];
    }
}

static heed_bvh make_forest_bvh(heed_store* store, uint32_t* root) {
    static const heed_bvh_callbacks callbacks = {.allocate_node = allocate_forest_node,
                                                 .free_node = free_forest_node,
                                                 .attach_child = attach_forest_child,
                                                 .refit_lane = refit_forest_lane,
                                                 .copy_lane = copy_forest_lane,
                                                 .partition_entries = partition_forest_entries};
    return (heed_bvh){store->forest.nodes, root, &callbacks, store};
}

// ---- Refitting ----

void heed_tree_refit_ancestors(heed_store* store, uint32_t node) {
    heed_bvh bvh = make_forest_bvh(store, NULL);
    heed_bvh_refit_ancestors(&bvh, node);
}

void heed_tree_refit_leaf(heed_store* store, uint32_t leaf) {
    uint32_t parent = store->blocks[leaf].parent;
    if (refit_forest_lane(store, parent, heed_node_find_lane(&store->forest.nodes[parent], leaf))) {
        heed_tree_refit_ancestors(store, parent);
    }
}

void heed_tree_refit_all(heed_store* store) {
    heed_bvh bvh = make_forest_bvh(store, NULL);
    for (uint32_t tree = 0; tree < HEED_TREE_COUNT; tree++) {
        if (store->forest.roots[tree] != HEED_NONE) {
            heed_bvh_refit_subtree(&bvh, store->forest.roots[tree]);
        }
    }
}

// ---- Growing and shrinking ----

static uint32_t* find_tree_root(heed_forest* forest, uint32_t node) {
    while (forest->nodes[node].parent != HEED_NONE) {
        node = forest->nodes[node].parent;
    }
    uint32_t tree = 0;
    while (forest->roots[tree] != node) {
        tree++;
        HEED_ASSERT(tree < HEED_TREE_COUNT);
    }
    return &forest->roots[tree];
}

bool heed_tree_can_split(const heed_store* store, uint32_t node) {
    // At worst every level splits, and there is a new root.
    uint32_t needed = 1;
    for (; node != HEED_NONE; node = store->forest.nodes[node].parent) {
        needed++;
    }
    return store->forest.free_nodes.count >= needed;
}

void heed_tree_add_sibling(heed_store* store, uint32_t node, uint32_t sibling) {
    heed_bvh bvh = make_forest_bvh(store, find_tree_root(&store->forest, node));
    heed_tree_invalidate_shared_states(store, node);
    heed_bvh_refit_ancestors(&bvh, heed_bvh_add_sibling(&bvh, node, sibling));
}

void heed_tree_remove_leaf(heed_store* store, uint32_t leaf) {
    uint32_t parent = store->blocks[leaf].parent;
    heed_bvh bvh = make_forest_bvh(store, find_tree_root(&store->forest, parent));
    heed_store_free_block(store, leaf);
    heed_bvh_remove_leaf(&bvh, parent, leaf);
}

// ---- Objects ----

HEED_INLINE void invalidate_cached_results(heed_store* store, uint32_t leaf) {
    if (store->blocks[leaf].has_cached_results) {
        store->blocks[leaf].has_cached_results = false;
        heed_store_invalidate_draw_range(store, leaf);
        for (uint32_t i = 0; i < store->state_tables.count; i++) {
            heed_state_table_invalidate_caches(&store->state_tables.items[i], leaf);
        }
    }
}

static void request_leaf_refit(heed_store* store, uint32_t leaf) {
    store->blocks[leaf].removal_count = HEED_REFIT_DUE;
    heed_bitset_add(&store->forest.dirty_leaves, leaf);
}

void heed_tree_mark_moved(heed_store* store, uint32_t index) {
    uint32_t leaf = index / HEED_BLOCK;
    const heed_summary* summary = &store->blocks[leaf].summary;
    heed_box box = heed_store_get_box(store, index);
    invalidate_cached_results(store, leaf);
    heed_store_mark_block_changed(store, leaf);
    heed_store_mark_proxy_stale(store, index);
    if (HEED_UNLIKELY(!heed_box_covers(summary->bounds, box))) {
        // If movers are indexed, only the nodes above are widened. The leaf keeps its own bounds, so that the next
        // member to move outside them is noticed too.
        heed_summary moved = {box, summary->properties};
        if (store->def.indexes_movers) {
            widen_leaf_ancestors(store, leaf, moved);
        } else {
            widen_leaf(store, leaf, moved);
        }
        request_leaf_refit(store, leaf);
    } else if (store->def.indexes_movers) {
        return;
    }

    heed_forest* forest = &store->forest;
    uint8_t flags = store->flags[index] & (uint8_t)~HEED_FLAG_IDLE;
    if (forest->moved_count == forest->moved_capacity) {
        heed_bitset_add(&forest->dirty_leaves, leaf);
    } else if (!(flags & HEED_FLAG_QUEUED)) {
        uint32_t end = forest->moved_first + forest->moved_count++;
        forest->moved[end < forest->moved_capacity ? end : end - forest->moved_capacity] = store->ids[index].slot;
        flags |= HEED_FLAG_QUEUED;
    }
    store->flags[index] = flags;
}

void heed_tree_mark_properties_changed(heed_store* store, uint32_t index) {
    uint32_t block = index / HEED_BLOCK;
    if (heed_store_is_leaf(store, block)) {
        invalidate_cached_results(store, block);
        heed_store_mark_block_changed(store, block);
        widen_leaf(store, block, (heed_summary){HEED_NO_BOX, heed_store_get_properties(store, index)});
        request_leaf_refit(store, block);
    } else {
        heed_store_widen_properties(store, index);
    }
}

void heed_tree_insert(heed_store* store, uint32_t leaf, uint32_t old_index) {
    uint32_t index = heed_store_find_first_hole(store, leaf);
    heed_summary object = {heed_store_get_box(store, old_index), heed_store_get_properties(store, old_index)};
    heed_store_relocate(store, index, old_index);
    invalidate_cached_results(store, leaf);
    if (!heed_summary_covers(&store->blocks[leaf].summary, &object)) {
        widen_leaf(store, leaf, object);
    }
    for (uint32_t i = 0; i < store->state_tables.count; i++) {
        const heed_state_table* state_table = &store->state_tables.items[i];
        if (state_table->block_states[leaf] != state_table->states[index]) {
            state_table->block_states[leaf] = HEED_STATE_MIXED;
            heed_tree_invalidate_node_states(store, state_table, store->blocks[leaf].parent);
        }
    }
}
