#include "world/tree/insert.h"

#include "simd/native.h"

#include "cull/kernels/wide_shapes.h"
#include "world/tree/pack.h"
#include "world/tree/tree.h"

enum {
    /// A full leaf passes this many inserted objects to its siblings, which stretches them, before all are repacked.
    MAX_LEAF_OVERFLOWS = 6,
    /// A repack moves this many objects in the time that it takes to insert one.
    REPACK_SPEED = 4,
};

/// Objects to insert into one tree. They go through each step together, so that their cache misses overlap.
typedef struct insertion_batch {
    uint32_t count;
    uint32_t indices[HEED_BLOCK];
    /// The node that each has got to, and in the end its leaf.
    uint32_t targets[HEED_BLOCK];
} insertion_batch;

/// Of the `lanes` of a node, the child that has to grow least to take the box, and of those the one nearest to it.
static uint32_t choose_insertion_child(const heed_box_node* node, heed_box box, uint64_t lanes) {
    float costs[HEED_FANOUT];
    wide3 low = wide3_splat(box.min), high = wide3_splat(box.max);
    wide_float zero = wide_splat(0);
    HEED_UNROLL
    for (size_t lane = 0; lane < HEED_FANOUT; lane += LANES) {
        wide3 below = wide3_sub(wide3_read(node->boxes.sides[0], lane), low);
        wide3 above = wide3_sub(high, wide3_read(node->boxes.sides[1], lane));
        wide3 excess = {wide_max(below.x, above.x), wide_max(below.y, above.y), wide_max(below.z, above.z)};
        wide_float growth =
            wide3_sum((wide3){wide_max(excess.x, zero), wide_max(excess.y, zero), wide_max(excess.z, zero)});
        // Where wide_max meets a NaN, this is NaN too, so every instruction set makes the same choice.
        wide_float center_offset = wide3_size(wide3_sub(below, above));
        wide_write(costs + lane, wide_add(growth, wide_scale(center_offset, 1.0f / 128)));
    }
    // The bits of costs that are not negative rank as they do, and the lane is stored in the lowest three.
    uint32_t best = UINT32_MAX;
    HEED_UNROLL
    for (uint32_t lane = 0; lane < HEED_FANOUT; lane++) {
        uint32_t bits;
        memcpy(&bits, &costs[lane], sizeof bits);
        bits = (heed_min(bits, 0x7F800000) & ~(HEED_FANOUT - 1u)) | lane;
        best = heed_min(best, lanes >> lane & 1 ? bits : UINT32_MAX);
    }
    return node->children[best % HEED_FANOUT];
}

static void choose_insertion_leaves(const heed_store* store, uint32_t root, insertion_batch* batch) {
    const heed_box_node* nodes = store->forest.nodes;
    heed_box boxes[HEED_BLOCK];
    for (uint32_t i = 0; i < batch->count; i++) {
        boxes[i] = heed_store_get_box(store, batch->indices[i]);
        batch->targets[i] = root;
        HEED_PREFETCH(&store->def.slots->items[store->ids[batch->indices[i]].slot]);
    }
    for (uint32_t level = heed_node_count_levels(nodes, root); level-- > 0;) {
        for (uint32_t i = 0; i < batch->count; i++) {
            const heed_box_node* node = &nodes[batch->targets[i]];
            uint32_t child = batch->targets[i] = choose_insertion_child(node, boxes[i], heed_low_bits(node->count));
            for (size_t offset = 0; offset < sizeof *node && level > 0; offset += 64) {
                HEED_PREFETCH((const char*)&nodes[child] + offset);
            }
            HEED_PREFETCH(level == 0 ? &store->blocks[child] : (const void*)node);
        }
    }
}

static float update_size_class(const heed_store* store, heed_size_class* size_class, const insertion_batch* batch) {
    if (!heed_store_has_size_classes(store) || batch->count == 0) {
        return INFINITY;
    }
    for (uint32_t i = 0; i < batch->count; i++) {
        heed_size_class_add(size_class, heed_box_longest_side(heed_store_get_box(store, batch->indices[i])));
    }
    return heed_size_class_get_limit(size_class);
}

/// Moves the objects that are larger than their chosen leaves, or than the tree's size class, to the batch for the next
/// tree.
static void defer_oversized_objects(heed_store* store, uint32_t tree, insertion_batch* batch, insertion_batch* next) {
    float max_size = update_size_class(store, &store->forest.size_classes[tree], batch);
    uint32_t retained_count = 0;
    for (uint32_t i = 0; i < batch->count; i++) {
        float leaf_size = heed_box_longest_side(store->blocks[batch->targets[i]].summary.bounds);
        float size = heed_box_longest_side(heed_store_get_box(store, batch->indices[i]));
        if (size > max_size || (size > leaf_size && leaf_size >= 0)) {
            next->indices[next->count++] = batch->indices[i];
        } else {
            batch->indices[retained_count] = batch->indices[i];
            batch->targets[retained_count++] = batch->targets[i];
        }
    }
    batch->count = retained_count;
}

/// The leaf itself if it has a hole, or else the sibling that suits best, or HEED_NONE if they are due to be repacked.
static uint32_t find_leaf_with_hole(heed_store* store, uint32_t leaf, uint32_t index) {
    heed_block* block = &store->blocks[leaf];
    if (block->live != UINT64_MAX) {
        return leaf;
    }
    const heed_box_node* node = &store->forest.nodes[block->parent];
    uint64_t with_holes = 0;
    for (uint32_t lane = 0; lane < node->count; lane++) {
        with_holes |= (uint64_t)(store->blocks[node->children[lane]].live != UINT64_MAX) << lane;
    }
    if (with_holes == 0 || block->overflow_count == MAX_LEAF_OVERFLOWS) {
        return HEED_NONE;
    }
    block->overflow_count++;
    return choose_insertion_child(node, heed_store_get_box(store, index), with_holes);
}

/// Inserts the objects for which there is capacity, and returns how many. The others stay in the batch, each with the
/// node that must be repacked as its target.
static uint32_t insert_into_holes(heed_store* store, insertion_batch* batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        if (store->blocks[batch->targets[i]].live != UINT64_MAX) {
            heed_store_prefetch(store, heed_store_find_first_hole(store, batch->targets[i]));
        }
        for (uint32_t t = 0; t < store->state_tables.count; t++) {
            HEED_PREFETCH(&store->state_tables.items[t].block_states[batch->targets[i]]);
        }
    }
    uint32_t count = batch->count;
    batch->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t leaf = find_leaf_with_hole(store, batch->targets[i], batch->indices[i]);
        if (leaf != HEED_NONE) {
            heed_tree_insert(store, leaf, batch->indices[i]);
        } else {
            batch->indices[batch->count] = batch->indices[i];
            batch->targets[batch->count++] = store->blocks[batch->targets[i]].parent;
        }
    }
    return count - batch->count;
}

/// Repacks the first object's target node, together with all the objects that are bound for it. Returns the cost.
static uint32_t repack_first_target(heed_store* store, insertion_batch* batch) {
    uint32_t node = batch->targets[0], inserted_indices[HEED_BLOCK], inserted_count = 0, retained_count = 0;
    for (uint32_t i = 0; i < batch->count; i++) {
        if (batch->targets[i] == node) {
            inserted_indices[inserted_count++] = batch->indices[i];
        } else {
            batch->indices[retained_count] = batch->indices[i];
            batch->targets[retained_count++] = batch->targets[i];
        }
    }
    batch->count = retained_count;
    // A repack that failed has still read the leaves, so it is not free.
    return inserted_count +
           heed_max(heed_tree_repack_node(store, node, inserted_indices, inserted_count), HEED_BLOCK) / REPACK_SPEED;
}

/// Starts a tree with the batch's first object. Returns false if there is no free block or node.
static bool create_tree_root(heed_store* store, uint32_t tree, insertion_batch* batch) {
    if (heed_store_count_available_blocks(store) == 0 || store->forest.free_nodes.count == 0) {
        return false;
    }
    store->forest.roots[tree] = heed_tree_allocate_node(store, true);
    heed_tree_repack_node(store, store->forest.roots[tree], batch->indices, 1);
    memmove(batch->indices, batch->indices + 1, --batch->count * sizeof batch->indices[0]);
    return true;
}

uint32_t heed_tree_insert_resting(heed_store* store, uint32_t block, uint64_t lanes, uint32_t budget) {
    insertion_batch batches[2];
    for (batches[0].count = 0; lanes != 0;) {
        uint32_t index = block * HEED_BLOCK + heed_pop_lowest_bit(&lanes);
        store->flags[index] |= HEED_FLAG_IDLE;
        heed_store_prefetch(store, index);
        batches[0].indices[batches[0].count++] = index;
    }
    uint32_t cost = 0;
    for (uint32_t tree = 0; tree < HEED_TREE_COUNT; tree++) {
        insertion_batch *batch = &batches[tree % 2], *next = &batches[(tree + 1) % 2];
        next->count = 0;
        if (batch->count == 0 || (store->forest.roots[tree] == HEED_NONE && !create_tree_root(store, tree, batch))) {
            break;
        }
        choose_insertion_leaves(store, store->forest.roots[tree], batch);
        if (!heed_store_is_last_tree(store, tree)) {
            defer_oversized_objects(store, tree, batch, next);
        }
        cost += insert_into_holes(store, batch);
        while (batch->count > 0 && cost < budget) {
            cost += repack_first_target(store, batch);
        }
    }
    return cost;
}
