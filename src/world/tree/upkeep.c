#include "world/tree/upkeep.h"

#include "simd/native.h"
#include "world/tree/insert.h"
#include "world/tree/pack.h"
#include "world/tree/reorder.h"
#include "world/tree/tree.h"

enum {
    /// The sweep goes round the dynamic set once in this many updates. An object rests once three sweeps in a row find
    /// that it has not moved.
    SWEEP_PERIOD = 16,
    /// The sweep gets the whole upkeep budget once it has been behind for this many consecutive updates.
    SWEEP_RAMP_UPDATES = 4 * SWEEP_PERIOD,
    /// Below this many objects to a block, on average for a node's leaves, blocks are merged.
    THIN_BLOCK = 50,
    /// A node with fewer objects than this sends them to the dynamic set, to be inserted among their neighbours. Its
    /// few leaves could not all be well filled, and the pool would run out of blocks.
    THIN_NODE = 168,
    /// The costs of a refit and of a merge, as the number of objects that could be moved in the same time.
    REFIT_COST = 4,
    MERGE_COST = 96,
    /// If movers are indexed, the limits of the budget in 64ths of the objects, and its rise in one update.
    MIN_BUDGET_64THS = 8,
    MAX_BUDGET_64THS = 96,
    BUDGET_STEP_64THS = 4,
};

static uint32_t count_block_objects(const heed_store* store, uint32_t block) {
    return heed_count_bits(store->blocks[block].live);
}

/// Indexed movers get a larger budget, because the tree is only useful if upkeep keeps pace with them.
static uint32_t get_upkeep_budget(const heed_store* store) {
    if (!store->def.indexes_movers) {
        return store->def.upkeep_budget;
    }
    uint64_t share = (uint64_t)store->object_count * (MIN_BUDGET_64THS + store->extra_budget_64ths) / 64;
    return heed_max(store->def.upkeep_budget, HEED_BLOCK + (uint32_t)share);
}

// ---- The trees ----

static void evict_object(heed_store* store, uint32_t index) {
    heed_store_relocate(store, heed_store_find_dynamic_index(store), index);
    store->move_log.eviction_count++;
}

/// Takes up to 64 queued objects to the dynamic set, in the order in which they moved. Returns how many entries of the
/// queue it used.
static uint32_t evict_moved_objects(heed_store* store, uint32_t budget) {
    heed_forest* forest = &store->forest;
    uint32_t count = heed_min(heed_min(budget, HEED_BLOCK), forest->moved_count);
    count = heed_min(count, forest->moved_capacity - forest->moved_first);
    const uint32_t* slots = forest->moved + forest->moved_first;
    for (uint32_t i = 0; i < count; i++) {
        HEED_PREFETCH(&store->def.slots->items[slots[i]]);
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = heed_store_find_slot(store, slots[i]);
        if (index != HEED_NONE) {
            heed_store_prefetch(store, index);
            HEED_PREFETCH(&store->blocks[index / HEED_BLOCK]);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = heed_store_find_slot(store, slots[i]);
        // The object may have left the tree since it was queued, and its slot may even have a new object.
        if (index == HEED_NONE || !(store->flags[index] & HEED_FLAG_QUEUED)) {
            continue;
        }
        if (heed_store_has_dynamic_capacity(store)) {
            evict_object(store, index);
        } else {
            store->flags[index] &= (uint8_t)~HEED_FLAG_QUEUED;
            heed_bitset_add(&forest->dirty_leaves, index / HEED_BLOCK);
        }
    }
    forest->moved_first = (forest->moved_first + count) % forest->moved_capacity;
    forest->moved_count -= count;
    return count;
}

/// The indices of a block whose flags have all of `bits`.
static uint64_t find_flagged_lanes(const heed_store* store, uint32_t block, uint8_t bits) {
    uint64_t lanes = 0;
    for (uint32_t i = 0; i < HEED_BLOCK; i += BYTE_LANES) {
        wide_byte flags = wide_byte_and(wide_byte_read(store->flags + block * HEED_BLOCK + i), wide_byte_splat(bits));
        lanes |= wide_byte_bits(wide_byte_equal(flags, wide_byte_splat(bits))) << i;
    }
    return store->blocks[block].live & lanes;
}

/// Moves some of a leaf's members to the dynamic set, while there is free capacity. Returns how many.
static uint32_t evict_leaf_objects(heed_store* store, uint32_t leaf, uint64_t lanes) {
    uint32_t count = 0;
    for (; lanes != 0 && heed_store_has_dynamic_capacity(store); count++) {
        evict_object(store, leaf * HEED_BLOCK + heed_pop_lowest_bit(&lanes));
    }
    return count;
}

/// Merges a thin leaf with its siblings if that is worth it, and returns the cost. The leaf may be freed.
static uint32_t merge_leaf(heed_store* store, uint32_t leaf) {
    uint32_t parent = store->blocks[leaf].parent, count = 0, cost = 1;
    const heed_box_node* node = &store->forest.nodes[parent];
    for (uint32_t lane = 0; lane < node->count; lane++) {
        count += count_block_objects(store, node->children[lane]);
    }
    heed_bitset_remove(&store->forest.thin_leaves, leaf);
    if (count < THIN_NODE && node->parent != HEED_NONE) {
        cost += evict_leaf_objects(store, leaf, store->blocks[leaf].live);
    } else if (count > 0 && count < node->count * THIN_BLOCK && heed_divide_up(count, HEED_LEAF_FILL) < node->count &&
               heed_tree_repack_node(store, parent, NULL, 0) > 0) {
        return MERGE_COST;
    }
    if (store->blocks[leaf].live == 0) {
        heed_tree_remove_leaf(store, leaf);
    }
    return cost;
}

/// Returns the cost.
static uint32_t evict_and_refit_leaf(heed_store* store, uint32_t leaf) {
    heed_block* block = &store->blocks[leaf];
    uint32_t cost = 1 + evict_leaf_objects(store, leaf, block->live & ~find_flagged_lanes(store, leaf, HEED_FLAG_IDLE));
    if (block->live == 0) {
        heed_tree_remove_leaf(store, leaf);
        return cost;
    }
    if (block->removal_count == HEED_REFIT_DUE) {
        heed_tree_refit_leaf(store, leaf);
        cost += REFIT_COST;
    }
    // Without capacity, a member that has moved may be left over for another try.
    if (heed_store_has_dynamic_capacity(store)) {
        heed_bitset_remove(&store->forest.dirty_leaves, leaf);
    }
    return count_block_objects(store, leaf) < HEED_LEAF_FILL / 2 ? cost + merge_leaf(store, leaf) : cost;
}

/// The part of the budget that matches how far a pool has fallen below its reserve.
static uint32_t scale_budget_by_shortage(uint32_t budget, uint32_t free_count, uint32_t capacity) {
    uint32_t reserve = 2 * HEED_FANOUT + capacity / 8;
    return (uint32_t)(((uint64_t)budget * (reserve - heed_min(reserve, free_count)) + reserve - 1) / reserve);
}

/// A thin leaf wastes only blocks and nodes, so merges wait until those run short. Their pace then rises with the
/// shortage, until it matches the rate at which leaves get thin. A fixed pace would merge the whole backlog in a burst.
static uint32_t compute_merge_budget(const heed_store* store) {
    uint32_t budget = get_upkeep_budget(store), block_count = store->block_capacity;
    return heed_max(scale_budget_by_shortage(budget, heed_store_count_available_blocks(store), block_count),
                    scale_budget_by_shortage(budget, store->forest.free_nodes.count,
                                             heed_forest_compute_node_capacity(block_count)));
}

void heed_upkeep_evict_and_refit(heed_store* store) {
    heed_forest* forest = &store->forest;
    uint32_t budget = get_upkeep_budget(store);
    uint64_t spent = 0;
    // Evictions need the blocks that merges free, so they must leave merges a part of the budget.
    uint32_t merge_budget = forest->thin_leaves.count > 0 ? compute_merge_budget(store) : 0;
    uint32_t eviction_budget = budget - merge_budget / 2;
    // The queue comes first, since it keeps the order of the moves, but the leaves are never left out altogether. They
    // take over as blocks run short, because the queue thins all leaves and empties none.
    uint32_t queue_budget = eviction_budget;
    if (forest->dirty_leaves.count > 0) {
        queue_budget -= heed_max(eviction_budget / 8, merge_budget / 2);
    }
    while (forest->moved_count > 0 && spent < queue_budget) {
        spent += evict_moved_objects(store, queue_budget - (uint32_t)spent);
    }
    for (uint32_t remaining_count = forest->dirty_leaves.count;
         remaining_count > 0 && forest->dirty_leaves.count > 0 && spent < eviction_budget; remaining_count--) {
        spent += evict_and_refit_leaf(store, heed_advance_block_cursor(&forest->dirty_leaves, &store->dirty_cursor));
    }
    for (uint64_t end = spent + compute_merge_budget(store);
         forest->thin_leaves.count > 0 && spent < end && spent < budget;) {
        spent += merge_leaf(store, heed_advance_block_cursor(&forest->thin_leaves, &store->merge_cursor));
    }
    store->peak_upkeep_cost = spent;
    heed_reorder_dynamic_set(store, spent < budget ? budget - (uint32_t)spent : 0);
}

// ---- The dynamic set ----

/// Counts another sweep for each member.
static void increment_idle_counts(heed_store* store, uint32_t block) {
    uint8_t* flags = store->flags + block * HEED_BLOCK;
    wide_byte idle = wide_byte_splat(HEED_FLAG_IDLE);
    for (uint32_t i = 0; i < HEED_BLOCK; i += BYTE_LANES) {
        wide_byte aged = wide_byte_read(flags + i);
        wide_byte was_resting = wide_byte_equal(wide_byte_and(aged, idle), idle);
        wide_byte_write(flags + i, wide_byte_add(aged, wide_byte_and_not(wide_byte_splat(1), was_resting)));
    }
}

/// Returns the cost.
static uint32_t sweep_block(heed_store* store, uint32_t block, uint32_t budget) {
    increment_idle_counts(store, block);
    uint64_t ready =
        store->def.indexes_movers ? store->blocks[block].live : find_flagged_lanes(store, block, HEED_FLAG_IDLE);
    uint32_t cost = ready != 0 ? heed_tree_insert_resting(store, block, ready, budget) : 0;
    // This is done only if it will empty the block. Otherwise members would be moved back and forth.
    if (store->blocks[block].kind == HEED_BLOCK_DYNAMIC && store->hole_count >= 2 * HEED_BLOCK &&
        heed_store_should_fill_holes(store) && count_block_objects(store, block) < THIN_BLOCK) {
        cost += heed_store_compact_block(store, block);
    }
    return cost;
}

/// Objects that stop together are stored together, so the sweep meets them in bursts. To spread those out, it spends a
/// quarter of the budget when it is on time, and more in each consecutive update that it is behind.
static uint32_t compute_sweep_budget(const heed_store* store) {
    uint32_t budget = get_upkeep_budget(store), min_budget = heed_max(budget / 4, heed_min(budget, HEED_BLOCK));
    if (store->def.indexes_movers) {
        return budget;
    }
    return min_budget + (uint32_t)((uint64_t)(budget - min_budget) * store->late_sweep_count / SWEEP_RAMP_UPDATES);
}

/// Returns the cost.
static uint64_t sweep_dynamic_set(heed_store* store) {
    uint32_t period = store->def.indexes_movers ? 1 : SWEEP_PERIOD, round = period * store->dynamic_blocks.count;
    store->sweep_credit = heed_min(store->sweep_credit + store->dynamic_blocks.count, round);
    uint32_t budget = compute_sweep_budget(store);
    uint64_t spent = 0;
    for (; store->sweep_credit >= period && store->dynamic_blocks.count > 0 && spent < budget;
         store->sweep_credit -= period) {
        uint32_t block = heed_advance_block_cursor(&store->dynamic_blocks, &store->sweep_cursor);
        spent += sweep_block(store, block, budget - (uint32_t)spent);
    }
    bool is_late = store->sweep_credit >= period && spent >= budget;
    store->late_sweep_count = is_late ? heed_min(store->late_sweep_count + 1, SWEEP_RAMP_UPDATES) : 0;
    return spent;
}

/// Fast movers leave their leaves more often than a fixed budget allows for. So the budget rises in each update whose
/// refit pass or sweep used most of it, and otherwise falls. It rises gradually, to spread out one mass teleport.
static void adapt_upkeep_budget(heed_store* store) {
    uint32_t budget = get_upkeep_budget(store);
    if (store->peak_upkeep_cost > budget - budget / 4) {
        store->extra_budget_64ths =
            heed_min(store->extra_budget_64ths + BUDGET_STEP_64THS, MAX_BUDGET_64THS - MIN_BUDGET_64THS);
    } else {
        store->extra_budget_64ths -= store->extra_budget_64ths > 0;
    }
}

void heed_upkeep_sweep(heed_store* store) {
    // Insertion waits until no leaf is dirty. Stretched bounds would send movers to the wrong leaves, where they would
    // stay.
    if (!store->def.indexes_movers || store->forest.dirty_leaves.count == 0 ||
        !heed_store_has_dynamic_capacity(store)) {
        uint64_t cost = sweep_dynamic_set(store);
        store->peak_upkeep_cost = cost > store->peak_upkeep_cost ? cost : store->peak_upkeep_cost;
    }
    if (store->def.indexes_movers) {
        adapt_upkeep_budget(store);
    }
}
